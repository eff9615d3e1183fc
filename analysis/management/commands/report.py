from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from analysis.management.meaning import add_meaning, meaning_in
from analysis.report.downloads import FILES, contents
from analysis.report.renderings import render
from analysis.report.scope import command_scope
from analysis.report.structure import EPSILON, FORMATS
from extraction.common.command import KeyJuryCommand, positive, refuse_unused
from extraction.errors import UserError
from extraction.text.match import RULES

CHOICES = ["pool", "criterion", "final", "gold", "match", "by", "epsilon"]


class Command(KeyJuryCommand):
    help = "Print the verdict and main tables of a study or votes file. Give several to compare them side by side."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("slugs", nargs="*", metavar="SLUG")
        add("--votes", type=Path, nargs="+", action="extend", default=[], metavar="FILE", help="A votes file.")
        add("--gold", default="", metavar="SOURCE", help="The source for precision and recall (default: author).")
        add("--match", choices=RULES, default="exact", help="When two phrases count as the same (default: exact).")
        add("--format", choices=FORMATS, default="text")
        add("--table", default="", metavar="NAME", help="Only this table, with all of its rows.")
        add("--by", default="", metavar="NAME", help="Split by a column of the documents or a question to judges.")
        add("--document", metavar="ID", help="Only the votes on this document, submission by submission.")
        add(
            "--output",
            type=Path,
            metavar="FILE",
            help=f"Save to a file, in the format of its extension: {', '.join(FILES)}.",
        )
        add("--pool", action="store_true", help="One analysis of these studies, or of all the rounds of one.")
        add("--criterion", default="", metavar="NAME", help="Only this criterion, if there are several.")
        add("--panel", type=positive, default=0, metavar="N", help="For a votes file by a fixed panel of N experts.")
        add(
            "--final",
            action="store_true",
            help="The final analysis, with p-values, of finished data whose size did not depend on the results.",
        )
        add(
            "--epsilon",
            type=float,
            default=EPSILON,
            metavar="E",
            help=f"The alt-test's margin in favour of a language model as a judge (default: {EPSILON}).",
        )
        add_meaning(parser)

    def handle(self, slugs: list[str], votes: list[Path], output: Path | None, **options: Any) -> None:
        if not slugs and not votes:
            raise UserError("Name a study, or a votes file with --votes.")
        described, document = [options[name] for name in ("design", "scale", "panel")], options["document"]
        if not votes and any(described):
            raise UserError(
                "--design, --scale and --panel can be used only with a votes file. A study has its own settings."
            )
        if document is not None and (len(slugs) + len(votes) > 1 or options["by"] or options["table"]):
            raise UserError("--document takes one study or votes file, and neither --by nor --table.")
        meaning = meaning_in(options, votes)
        ending = output.suffix[1:].lower() if output else ""
        if output and ending not in FILES:
            raise UserError(f"The name after --output must end in one of .{', .'.join(FILES)}.")
        fitting = {"txt": "text", "tex": "latex"}.get(ending, ending)
        if output and "format" in options["given"] and options["format"] != fitting:
            raise UserError(
                f"--format {options['format']} does not fit {output.name}, whose extension sets the format."
            )
        if files := [slug for slug in slugs if "." in slug]:
            raise UserError(f"{files[0]} is not the name of a study. For a votes file, use --votes {files[0]}.")
        scope = command_scope(slugs, **{name: options[name] for name in CHOICES})

        from analysis.report.building import document_report, of_file, on_document, report_of, within
        from analysis.report.renderings.text import first_page
        from analysis.report.sections.pairs import ASK_FOR_FINAL

        refuse_unused(options, "pool", not votes and document is None, "whole studies, not --votes or --document")
        refuse_unused(options, "final", document is None, "a report of all documents. Leave --document out")
        read = [of_file(path, options["panel"], **meaning) for path in votes]
        rated = any(each.votes.design.rated for subject in read for each in subject.criteria)
        refuse_unused(options, "scale", rated, "a votes file of ratings. If these are ratings, add --design")
        alone = scope.pool or len(slugs) + len(votes) == 1
        refuse_unused(options, "epsilon", document is None and alone, "the report of one study or file")
        if document is None:
            report = report_of(scope, options["table"], read)
            if any(ASK_FOR_FINAL in table.note for table in report.tables):
                self.say("To ask for the final analysis, add --final.")
        else:
            subject = within(scope, read[0]) if read else on_document(scope, document)
            report = document_report(subject, document, criterion=scope.criterion)
        if output:
            output.write_bytes(contents(report, ending))
            self.say(f"Saved {output}.")
        elif options["format"] == "text" and document is None and not options["table"]:
            self.stdout.write(first_page(report), ending="")
        else:
            self.stdout.write(render(report, options["format"]), ending="")
