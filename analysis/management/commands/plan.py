from argparse import ArgumentParser
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from analysis.management.meaning import add_meaning, meaning_in
from analysis.report.structure import FORMATS
from extraction.common.command import KeyJuryCommand, positive, refuse_unused
from judging.designs import DESIGNS
from judging.models import Study


class Command(KeyJuryCommand):
    help = "Estimate how many judges a study needs, and what they cost. It can start from a pilot study."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("study", nargs="?", metavar="SLUG", help="Plan for this study as it is set up. Options override it.")
        add(
            "--difference",
            type=float,
            required=True,
            help="The difference to detect: a share of ticked phrases, such as 0.08, or rating points.",
        )
        add("--pay", "--hourly-pay", type=float, help="Pay per hour, in any currency.")
        add("--seconds", type=float, help="Seconds per submission (default: the pilot study's median, or 60).")
        pilot = parser.add_mutually_exclusive_group()
        pilot.add_argument(
            "--pilot", metavar="SLUG", help="Take the design and the variance of the votes from this study."
        )
        pilot.add_argument("--votes", type=Path, metavar="FILE", help="Use this votes file as the pilot.")
        add("--design", choices=list(DESIGNS), help="default: checklist")
        add("--scale", help="The scale of a rating design (default: 0-10).")
        add("--top", type=positive, help="Phrases per source, if there is no pilot (default: 5).")
        add("--sources", type=positive, metavar="N", help="The number of sources (default: the pilot's, or 3).")
        add(
            "--sources-per-page",
            type=positive,
            metavar="N",
            help="Sources per page (default: the pilot study's, or all).",
        )
        add(
            "--documents",
            type=positive,
            metavar="N",
            help="The number of documents available (default: no limit).",
        )
        add("--per-judge", type=positive, metavar="N", help="Documents per judge (default: 20; for a panel, all).")
        add("--per-document", type=positive, metavar="N", help="The most judges per document (default: no limit).")
        add("--fixed", action="store_true", default=None, help="Plan for a fixed size, and not for a live verdict.")
        add("--panel", type=positive, metavar="N", help="Plan for a fixed panel of this many experts.")
        add("--power", type=float, default=0.8, help="The probability of detecting the difference (default: 0.8).")
        add("--format", choices=FORMATS, default="text")
        add(
            "--criterion",
            default="",
            metavar="NAME",
            help="Plan for this one (default: the one that needs most).",
        )
        add_meaning(parser, "design", "scale", "language")

    def handle(self, *args: Any, **options: Any) -> None:
        from analysis.planning import PlanInputs, plan_study
        from analysis.report.renderings import render
        from analysis.votes_file.reading import read_criteria

        inputs = PlanInputs(**{field.name: options[field.name] for field in fields(PlanInputs)})
        meaning, study = meaning_in(options, options["votes"]), options["study"] and Study.named(options["study"])
        refuse_unused(options, "criterion", study or options["pilot"] or options["votes"], "a study or a pilot")
        if options["votes"]:
            pilot = read_criteria(options["votes"], **meaning)
            report = plan_study(replace(inputs, design=None, scale=None), study, pilot)
        else:
            report = plan_study(inputs, study, Study.named(options["pilot"]) if options["pilot"] else ())
        self.stdout.write(render(report, options["format"]), ending="")
