"""The options and output that the two import commands share."""

from argparse import ArgumentParser
from typing import TYPE_CHECKING, Any

from extraction.common.command import KeyJuryCommand

if TYPE_CHECKING:
    from extraction.corpora.survey import Summary
    from extraction.corpora.tabular.columns import Columns


class ReadingCommand(KeyJuryCommand):
    roles: list[str]

    def add_reading_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--preview", action="store_true", help="Show how the file is read, and store nothing.")
        for role in self.roles:
            parser.add_argument(f"--{role}-column", default="", metavar="NAME", help=f"The column with the {role}.")
        parser.add_argument(
            "--separator",
            default="",
            help="What separates the phrases in a cell: semicolon, comma, line, bar, dot, tab, period, slash, dash "
            "or none.",
        )
        parser.add_argument("--sheet", default="", metavar="NAME", help="The sheet to read from a workbook.")
        parser.add_argument(
            "--encoding", default="", metavar="NAME", help="The encoding of files that are not UTF-8, such as cp1250."
        )
        parser.add_argument(
            "--as-written",
            action="store_true",
            help="Keep every phrase whole, even if the lists look like a chat reply, a printout or scores.",
        )
        parser.add_argument(
            "--skip-bad-files",
            action="store_true",
            help="Leave out the files that cannot be read, and import the rest.",
        )

    def columns(self, options: dict[str, Any]) -> "Columns":
        from extraction.corpora.tabular.columns import Columns

        named = {role: options[f"{role}_column"] for role in self.roles}
        others = {name: options[name] for name in ("separator", "sheet", "encoding", "as_written", "skip_bad_files")}
        return Columns(
            **named,
            **others,
            systems=options.get("systems"),
            language=options.get("language", ""),
            vocabulary=options.get("vocabulary", ""),
        )

    def show_preview(self, summary: "Summary") -> None:
        lines = [line for line in summary.lines() if line not in summary.first_lists()]
        for sample in summary.samples:
            fields = {"id": sample.key, "title": sample.title, "split": sample.split, "text": sample.text}
            pairs = [*fields.items(), *((source, " | ".join(phrases)) for source, phrases in sample.lists.items())]
            lines += ["", *(f"{name}: {' '.join(value.split())}" for name, value in pairs if value)]
        self.stdout.write("\n".join(lines))
        self.say("Nothing was stored.")
