"""The options with which every command that reads a votes file lets the user say what the file means."""

from argparse import ArgumentParser
from typing import Any

from extraction.common.command import refuse_unused
from judging.designs.catalogue import DESIGNS

ABSENT = ["empty", "not-shown"]


def add_meaning(parser: ArgumentParser, design_and_scale: bool = True) -> None:
    add = parser.add_argument_group("what a votes file means").add_argument
    if design_and_scale:
        add("--design", choices=DESIGNS, default="", help="The design, if the votes do not show it.")
        add("--scale", default="", help="From worst to best: a range, or labels such as N,I,Y (default: 0-10).")
        add("--language", default="", metavar="CODE", help="The language of the phrases, for stems (default: en).")
    add("--missing", action="append", default=[], metavar="VALUE", help="A value that stands for no vote, such as -99.")
    add("--yes", default="", metavar="VALUE", help="The value that stands for ticked or preferred (default: 1).")
    add("--absent", choices=ABSENT, default="", help="Why a source has no row in some submissions.")
    add("--decimal-comma", action="store_true", help="A value such as 3,5 is one number.")


def meaning_in(options: dict[str, Any], has_file: object, *only_for_files: str) -> dict[str, Any]:
    """The fields of `Meaning`."""
    for name in ("missing", "yes", "absent", "decimal_comma", *only_for_files):
        refuse_unused(options, name, has_file, "a votes file")
    if "language" in options:
        refuse_unused(options, "language", has_file, "a votes file")
    names = ("design", "scale", "language", "missing", "yes", "absent", "decimal_comma")
    return {name: options[name] for name in names if options.get(name)}
