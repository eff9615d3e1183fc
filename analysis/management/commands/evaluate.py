from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from analysis.evaluation.settings import EMBEDDED, TABLES, Settings
from analysis.report.structure import FORMATS, Report
from extraction.common.arguments import add_options
from extraction.common.command import KeyJuryCommand, names, refuse_unused
from extraction.common.options import given_values
from extraction.errors import UserError
from extraction.models import Corpus
from judging.models import Study


class Command(KeyJuryCommand):
    help = (
        "Score sources against a gold source, or by a study's votes. It gives precision, recall and paired tests, "
        "with F1 and accuracy for a gold source, and nDCG for votes."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add(
            "corpora",
            nargs="+",
            metavar="CORPUS",
            help="Write CORPUS:STUDY to score only the documents judged in that study.",
        )
        add_options(parser, Settings)
        add("--study", metavar="SLUG", help="Score only the documents judged in this study.")
        add(
            "--figure",
            type=Path,
            metavar="FILE",
            help="Save a chart of accuracy by corpus and source, as .svg, .pdf or .png.",
        )
        add("--format", choices=FORMATS, help="default: text")
        add(
            "--paper",
            action="store_true",
            help="The table for a paper, as LaTeX: present and absent F1@5 and F1@M in the generation convention.",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from analysis.evaluation.scoring import evaluate
        from analysis.report.renderings import render

        path = options["figure"]
        if path and path.suffix.lower() not in (".svg", ".pdf", ".png"):
            raise UserError(f"The figure's name must end in .svg, .pdf or .png, not {path.name!r}.")
        subjects, corpora = [], names(",".join(options["corpora"])) or options["corpora"]
        refuse_unused(options, "study", any(":" not in name for name in corpora), "a CORPUS that names no study itself")
        for argument in corpora:
            name, _, slug = argument.partition(":")
            slug = slug or options["study"]
            subjects.append((Corpus.named(name), Study.named(slug) if slug else None))
        refuse_unused(options, "paper", options["table"] in (None, "paper"), "no other --table")
        judged = bool(options["judged_by"])
        for name in ("paper", "figure"):
            refuse_unused(options, name, not judged, "a gold source")
        table = "paper" if options["paper"] else options["table"]
        format = options["format"] or ("latex" if options["paper"] else "text")
        refuse_unused(options, "top", table not in EMBEDDED, "other tables, because this one scores whole lists")
        needed = table or ("scores" if format == "text" and not judged else "")
        settings = replace(Settings(**given_values(Settings, options)), table=needed).completed()
        with self.progress("Scoring") as progress:
            report = evaluate(subjects, settings, progress)
        if path:
            from analysis.report.renderings.figures import figure

            chart = next(each.chart for each in report.tables if each.chart)
            path.write_bytes(figure(chart, path.suffix[1:].lower()))
        if table:
            report = report.only(table)
        elif format == "text" and not judged:
            report = overview(report, settings)
        if format != "text":
            for note in report.notes:
                self.say(note)
        self.stdout.write(render(report, format), ending="")
        if report.command:
            self.say(report.command)


def overview(report: Report, settings: Settings) -> Report:
    """What fits a screen: one row for each source, and the names of the other tables."""
    shown = ["f1" if settings.presence or len(settings.tops) > 1 else "scores"]
    if settings.semantic:
        shown += EMBEDDED
    others = ", ".join(name for name in TABLES if name not in shown)
    advice = f"{report.command}\nOther tables, for --table: {others}.".strip()
    return replace(report, tables=[table for table in report.tables if table.name in shown], command=advice)
