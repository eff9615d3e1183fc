from argparse import ArgumentParser
from typing import Any

from extraction.common.command import KeyJuryCommand, researcher


class Command(KeyJuryCommand):
    help = "Add a study and its votes from an archive. export_study writes one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE")
        parser.add_argument("--slug", metavar="SLUG", help="A new name for the study.")
        parser.add_argument("--owner", metavar="USER", help="The researcher who will own it (default: all superusers).")

    def handle(self, *args: Any, **options: Any) -> None:
        from workspace.archive import import_study, summary

        with self.progress("Importing") as progress:
            study = import_study(options["file"], options["slug"], researcher(options["owner"]), progress)
        if study.state == study.State.PAUSED and study.options.recruiter:
            self.say("An archive holds no completion code, return address or invitations, which recruited judges need.")
        self.say(summary(study))
