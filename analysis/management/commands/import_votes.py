from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from analysis.management.meaning import add_meaning, meaning_in
from analysis.votes_file.options import Meaning
from extraction.common.command import KeyJuryCommand, researcher
from extraction.models import Corpus


class Command(KeyJuryCommand):
    help = "Make a closed study from votes that were collected elsewhere. It reads the files of `report --votes`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--corpus", required=True, help="The corpus that has the file's documents.")
        parser.add_argument("--owner", metavar="USER", help="The researcher who will own it (default: all superusers).")
        add_meaning(parser, "language")

    def handle(self, slug: str, file: Path, **options: Any) -> None:
        corpus, owner = Corpus.named(options["corpus"]), researcher(options["owner"])

        from analysis.votes_file.importing import import_votes, summary

        with self.progress("Importing") as progress:
            study, notes = import_votes(slug, corpus, file, Meaning(**meaning_in(options, file)), owner, progress)
        self.say(summary(study))
        self.say_notes(notes)
