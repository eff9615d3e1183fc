from argparse import ArgumentParser
from typing import Any

from analysis.grades_file import GradesWanted, grades_file
from extraction.common.arguments import add_options
from extraction.common.command import KeyJuryCommand
from extraction.common.options import given_values
from judging.models import Study


class Command(KeyJuryCommand):
    help = "Write one grade for each document and phrase. It uses the votes of a study and all its rounds."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        add_options(parser, GradesWanted)

    def handle(self, slug: str, **options: Any) -> None:
        study, wanted = Study.named(slug), GradesWanted(**given_values(GradesWanted, options))

        from analysis.grades import grades_of

        text, notes = grades_file(grades_of(study, wanted.criterion, wanted.gains), wanted.format)
        self.stdout.write(text, ending="")
        self.say_notes(notes)
