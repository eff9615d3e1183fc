"""An action's options as command-line arguments."""

from argparse import ArgumentParser
from dataclasses import Field, fields
from functools import partial
from typing import Any, get_origin

from extraction.common.command import SwitchOnce, names, whole_number
from extraction.common.options import REQUIRED, Names, Parameters, choices_of, default_of, flag_of


def argument_for(option: Field) -> dict[str, Any]:
    """The keywords of `add_argument`. There is no default, so a command can tell what the user gave."""
    text, default, least = option.metadata["help"], default_of(option), option.metadata["least"]
    kind: dict[str, Any] = {"metavar": "TEXT"}
    if option.type is bool:
        kind = {"action": SwitchOnce}
    elif choices_of(option):
        kind = {"choices": [choice for choice in choices_of(option) if choice]}
    elif option.type == Parameters or get_origin(option.type) is list:
        kind = {"action": "append", "metavar": "NAME=VALUE" if option.type == Parameters else "TEXT"}
        text += " Can be repeated."
    elif option.type in (Names, Names | None):
        kind = {"type": lambda text: tuple(names(text)), "metavar": "A,B"}
    elif least is not None:
        kind = {"type": partial(whole_number, least=least), "metavar": "N"}
    elif option.type in (int, float):
        kind = {"type": option.type, "metavar": "N"}
    if default is REQUIRED:
        kind["required"] = True
    elif default:
        text += f" Default: {','.join(default) if option.type == Names else default}."
    return {**kind, "help": text.replace("%", "%%")}


def add_options(parser: ArgumentParser, kind: Any, **special: dict[str, Any] | None) -> None:
    """`special` gives an option other keywords of `add_argument`, or with None leaves it to the command."""
    groups: dict[str, Any] = {"": parser}
    for option in fields(kind):
        if (keywords := special.get(option.name, argument_for(option))) is not None:
            if (group := option.metadata["group"]) not in groups:
                groups[group] = parser.add_argument_group(group)
            groups[group].add_argument(f"--{flag_of(option)}", dest=option.name, **keywords)
