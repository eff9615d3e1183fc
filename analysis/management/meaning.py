"""The options with which every command that reads a votes file lets the user say what the file means."""

from argparse import ArgumentParser
from typing import Any

from analysis.votes_file.options import Meaning
from extraction.common.arguments import add_options
from extraction.common.options import given_values
from extraction.errors import UserError


def add_meaning(parser: ArgumentParser, *without: str) -> None:
    add_options(parser, Meaning, **dict.fromkeys(without))


def meaning_in(options: dict[str, Any], has_file: object, *only_for_files: str) -> dict[str, Any]:
    """The fields of `Meaning`."""
    for name in ("missing", "yes", "absent", "decimal_comma", "language", *only_for_files):
        if options.get(name) and not has_file:
            raise UserError(f"--{name.replace('_', '-')} can be used only with a votes file.")
    return {name: value for name, value in given_values(Meaning, options).items() if value}
