from argparse import ArgumentParser
from typing import Any

from analysis.cleansing import excluding
from analysis.report.structure import FORMATS, Report, Table
from extraction import __version__
from extraction.common.command import KeyJuryCommand, names, positive, refuse_unused
from extraction.common.wording import count
from extraction.errors import UserError
from judging.models import Study


def numbers(text: str) -> list[int]:
    return [positive(name) for name in names(text)]


class Command(KeyJuryCommand):
    help = (
        "Exclude judges, submissions or phrases, by hand or by rule. "
        "Each exclusion is recorded with its reason, and can be lifted."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        one = parser.add_mutually_exclusive_group(required=True).add_argument
        one("--judge", type=names, action="extend", metavar="A,B", help="as `keyjury judges` names them")
        one(
            "--submission",
            type=numbers,
            action="extend",
            metavar="1,2",
            help="The submissions' numbers, as in the votes file.",
        )
        one("--phrase", action="append", help="A phrase to exclude. Can be repeated.")
        one(
            "--rule",
            choices=excluding.RULES,
            help="Exclude flagged judges, a burst's judges, or ungrammatical phrases.",
        )
        one("--lift", type=numbers, action="extend", metavar="1,2", help="Lift (undo) these exclusions.")
        one("--lift-rule", choices=excluding.RULES, help="Lift every exclusion that this rule made.")
        one("--list", action="store_true", help="List the exclusions.")
        add = parser.add_argument
        add("--reason", default="", help="The reason for the exclusion. It is required, except with --rule.")
        add("--source", default="", help="With --phrase or --rule ungrammatical: exclude only for this source.")
        add("--document", default="", help="With --phrase: exclude only in this document.")
        add("--burst", default="", help="with --rule burst: which one, as `keyjury judges` names it")
        add("--dry-run", action="store_true", help="With --rule: print what the rule finds, and exclude nothing.")
        add("--format", choices=FORMATS, default="text", help="of --list and --dry-run")

    def handle(self, *args: Any, **options: Any) -> None:
        study, rule = Study.named(options["slug"]), options["rule"]
        # An option that was passed over would exclude more than its user meant.
        for name, applies, company in [
            ("source", options["phrase"] or rule == "ungrammatical", "--phrase or --rule ungrammatical"),
            ("document", options["phrase"], "--phrase"),
            ("burst", rule == "burst", "--rule burst"),
            ("dry_run", rule, "--rule"),
            ("format", options["list"] or options["dry_run"], "--list or --dry-run"),
            ("reason", not (options["list"] or options["lift"] or options["lift_rule"]), "a new exclusion"),
        ]:
            refuse_unused(options, name, applies, company)
        if options["list"]:
            self.show(study, "exclusions", "Every exclusion, newest first.", history(study), options["format"])
        elif options["dry_run"]:
            meaning = f"What the rule {rule} finds. Nothing was excluded."
            self.show(study, "findings", meaning, findings(study, options), options["format"])
        elif options["lift"] or options["lift_rule"]:
            lifted = excluding.lift(study, options["lift"] or [], options["lift_rule"] or "")
            self.stdout.write(str(lifted))
        else:
            self.stdout.write(f"Made {count(exclude(study, options), 'new exclusion')}.")
            self.say(f"`keyjury exclude {study} --list` lists the exclusions, and --lift undoes one.")

    def show(self, study: Study, name: str, meaning: str, rows: list[dict[str, Any]], format: str) -> None:
        import pandas as pd

        from analysis.report.renderings import render

        table = Table(name, name.capitalize(), meaning, pd.DataFrame(rows), "" if rows else "There are none.")
        report = Report(f"Cleansing of {study}", f"keyjury:{__version__} | {study}", [table], simulated=study.simulated)
        self.stdout.write(render(report, format), ending="")


def exclude(study: Study, options: dict[str, Any]) -> int:
    reason = options["reason"].strip()
    if options["rule"] == "flagged":
        return excluding.exclude_flagged(study, reason)
    if options["rule"] == "burst":
        return excluding.exclude_burst(study, options["burst"], reason)
    if options["rule"] == "ungrammatical":
        from analysis.cleansing.fragments import exclude_fragments

        return exclude_fragments(study, options["source"], reason=reason)
    if not reason:
        raise UserError("An exclusion by hand needs a --reason, which the report will give.")
    if options["phrase"]:
        return excluding.exclude_phrases(study, options["phrase"], reason, options["document"], options["source"])
    if options["submission"]:
        return excluding.exclude_submissions(study, options["submission"], reason)
    return excluding.exclude_judges(study, options["judge"] or [], reason)


def findings(study: Study, options: dict[str, Any]) -> list[dict[str, Any]]:
    if options["rule"] == "flagged":
        return [{"judge": code, "flags": ", ".join(flags)} for code, flags in excluding.flagged_judges(study).items()]
    if options["rule"] == "burst":
        return [{"judge": one.code, "submissions": one.done} for one in excluding.burst_judges(study, options["burst"])]
    from analysis.cleansing.fragments import fragments

    return [{"phrase": phrase.text, "fault": phrase.fault} for phrase in fragments(study, options["source"])]


def history(study: Study) -> list[dict[str, Any]]:
    return [
        {
            "number": str(exclusion.pk),
            "target": excluding.target_of(exclusion),
            "reason": exclusion.reason,
            "rule": exclusion.rule or None,
            "by": exclusion.by or None,
            "made": f"{exclusion.created:%Y-%m-%d %H:%M} UTC",
            "lifted": exclusion.lifted and f"{exclusion.lifted:%Y-%m-%d %H:%M} UTC",
        }
        for exclusion in excluding.history(study)
    ]
