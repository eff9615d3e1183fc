from argparse import ArgumentParser
from typing import Any

from analysis.report.scope import command_scope
from extraction.common.command import KeyJuryCommand


class Command(KeyJuryCommand):
    help = "Save the judges' consensus as a gold source. `evaluate --gold` then scores the judged sources against it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slugs", nargs="+", metavar="SLUG")
        parser.add_argument("--pool", action="store_true", help="Use these studies together, or all the rounds of one.")
        parser.add_argument("--source", default="consensus", metavar="NAME", help="its name (default: consensus)")
        parser.add_argument(
            "--threshold",
            type=float,
            default=0.5,
            help="Keep the phrases whose probability is above this (default: 0.5).",
        )
        parser.add_argument(
            "--criterion", default="", metavar="NAME", help="The criterion to use, if there are several."
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from analysis.consensus_source import save_consensus

        scope = command_scope(options["slugs"], options["pool"], criterion=options["criterion"])
        run = save_consensus(scope, options["source"], options["threshold"])
        self.say(
            f"Saved the source {run.name}. To score against it, run: "
            f"keyjury evaluate {scope.study.corpus.name} --gold {run.name}"
        )
