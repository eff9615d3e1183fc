from argparse import ArgumentParser
from typing import Any

from extraction.common.command import KeyJuryCommand
from judging.models import Study


class Command(KeyJuryCommand):
    help = "Write a study and its votes to one archive. import_study reads it on any installation."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("file", metavar="FILE", help="The ZIP file to write.")
        parser.add_argument("--all-rounds", action="store_true", help="Add its other rounds. A top-up always has them.")
        parser.add_argument("--no-texts", action="store_true", help="Leave out the documents' titles and texts.")
        parser.add_argument(
            "--recruiter-ids", action="store_true", help="Keep judges' Prolific, SONA, invited or imported names."
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from workspace.archive import export_study

        study, texts = Study.named(options["slug"]), not options["no_texts"]
        whole = options["all_rounds"] or study.options.top_up
        export_study(study, options["file"], texts, options["recruiter_ids"], True, study.rounds() if whole else [])
        rounds = " and its other rounds" if whole and study.series else ""
        self.say(f"Wrote {study}{rounds} to {options['file']}, {'with' if texts else 'without'} the documents' texts.")
        if study.series and not whole:
            self.say("To add its other rounds, use --all-rounds.")
