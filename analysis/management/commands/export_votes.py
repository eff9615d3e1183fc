from argparse import ArgumentParser
from typing import Any

from analysis.report.scope import command_scope
from extraction.common.command import KeyJuryCommand


class Command(KeyJuryCommand):
    help = "Write a study's votes as CSV. `keyjury report --votes` reads the file back."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slugs", nargs="+", metavar="SLUG")
        parser.add_argument(
            "--pool", action="store_true", help="One file of these studies, or of all the rounds of one."
        )
        parser.add_argument(
            "--criterion", default="", metavar="NAME", help="Only this criterion, if there are several."
        )
        parser.add_argument("--uncleansed", action="store_true", help="Write every vote, including the excluded ones.")
        parser.add_argument(
            "--recruiter-ids", action="store_true", help="Add each judge's Prolific, SONA or invited id."
        )

    def handle(self, slugs: list[str], uncleansed: bool, recruiter_ids: bool, **options: Any) -> None:
        scope = command_scope(slugs, options["pool"], criterion=options["criterion"])

        from analysis.votes_file.writing import applied, export_votes

        for piece in export_votes(scope, not uncleansed, recruiter_ids):
            self.stdout.write(piece, ending="")
        if any(study.simulated for study in scope.studies):
            self.say("These votes are simulated.")
        if not uncleansed and (note := applied(scope)):
            self.say(f"{note} --uncleansed gives every vote.")
