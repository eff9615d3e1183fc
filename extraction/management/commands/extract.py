from argparse import ArgumentParser
from typing import Any

from extraction.common.arguments import add_options
from extraction.common.command import KeyJuryCommand, refuse_unused
from extraction.common.options import given_values
from extraction.errors import UserError
from extraction.models import Corpus
from extraction.options import Extraction


class Command(KeyJuryCommand):
    help = (
        "Extract keyphrases from a corpus. Each method's phrases become a source of the same name. "
        "`keyjury methods` lists the methods."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("corpus")
        add_options(parser, Extraction)

    def handle(self, corpus: str, **arguments: Any) -> None:
        from extraction.pipeline import extract

        options = Extraction(**given_values(Extraction, arguments))
        refuse_unused(arguments, "jobs", not options.cluster, "local workers, and not with --cluster")
        with self.progress("Extracting") as progress:
            extracted = extract(Corpus.named(corpus), options, progress, self.say)
        for run in extracted.runs:
            self.say(f"Stored {run.name} for {run.lists.count():,} documents ({run.signature}).")
        self.say_notes(extracted.notes)
        if extracted.failures:
            raise UserError(" ".join(extracted.failures))
