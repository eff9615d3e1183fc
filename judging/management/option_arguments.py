"""A study's options as command-line arguments."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from extraction.common.arguments import add_options
from extraction.common.options import given_values
from judging.setup.options import Options

FILES = {
    "documents": "Only the documents whose ids this file lists. You can also give the ids themselves, as in 1,2,3.",
    "practice": "Practice items as JSON Lines or a sheet: text, suitable, unsuitable; optionally title, feedback.",
}


def add_option_arguments(parser: ArgumentParser) -> None:
    files = {name: {"metavar": "FILE", "help": text} for name, text in FILES.items()}
    add_options(parser, Options, **files)


def given_options(arguments: dict[str, Any]) -> dict[str, Any]:
    from judging.setup import option_files

    given = given_values(Options, arguments)
    if "documents" in given:
        given["documents"] = option_files.read_ids(given["documents"])
    for name in given.keys() & {"consent", "instructions"}:
        given[name] = option_files.read_wording(given[name])
    if "practice" in given:
        given["practice"] = option_files.read_practice(Path(given["practice"]))
    return given
