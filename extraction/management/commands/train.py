import shlex
from argparse import ArgumentParser
from typing import Any

from extraction.common.arguments import add_options
from extraction.common.command import KeyJuryCommand, researcher
from extraction.common.options import given_values
from extraction.models import Corpus
from extraction.options import Training


class Command(KeyJuryCommand):
    help = "Train a method on a corpus's keyphrases. The model's name then works as a method of `extract`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="The name of the model, and of the sources that it makes.")
        parser.add_argument("--corpus", required=True)
        parser.add_argument("--owner", metavar="USERNAME", help="The researcher who will own the model.")
        add_options(parser, Training, name=None)

    def handle(self, corpus: str, owner: str | None, **arguments: Any) -> None:
        from extraction.pipeline import language_notes
        from extraction.training import train

        stored, options = Corpus.named(corpus), Training(**given_values(Training, arguments))
        with self.progress("Training") as progress:
            model = train(stored, options, researcher(owner), progress)
        self.say(f"Trained {model.name} on {len(model.trained_on):,} documents ({model.signature}).")
        self.say(f"Use it with `keyjury extract CORPUS --methods {shlex.quote(model.name)}`.")
        self.say_notes(language_notes(stored))
