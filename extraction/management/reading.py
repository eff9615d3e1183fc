"""The options and output that the two import commands share."""

from argparse import ArgumentParser
from typing import TYPE_CHECKING

from extraction.common.arguments import add_options
from extraction.common.command import KeyJuryCommand
from extraction.corpora.options import Columns

if TYPE_CHECKING:
    from extraction.corpora.survey import Summary


class ReadingCommand(KeyJuryCommand):
    def add_reading_arguments(self, parser: ArgumentParser, without: tuple[str, ...] = ()) -> None:
        parser.add_argument("--preview", action="store_true", help="Show how the file is read, and store nothing.")
        add_options(parser, Columns, **dict.fromkeys(without))

    def show_preview(self, summary: "Summary") -> None:
        lines = [line for line in summary.lines() if line not in summary.first_lists()]
        for sample in summary.samples:
            fields = {"id": sample.key, "title": sample.title, "split": sample.split, "text": sample.text}
            pairs = [*fields.items(), *((source, " | ".join(phrases)) for source, phrases in sample.lists.items())]
            lines += ["", *(f"{name}: {' '.join(value.split())}" for name, value in pairs if value)]
        self.stdout.write("\n".join(lines))
        self.say("Nothing was stored.")
