"""An action's options as command-line arguments."""

from argparse import Action, ArgumentError, ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import Field, fields
from functools import partial
from typing import Any, get_origin

from extraction.common.command import SwitchOnce, names, whole_number
from extraction.common.options import REQUIRED, Names, Parameters, choices_of, default_of


class SetOnce(Action):
    """Collects NAME=VALUE pairs in a dict."""

    def __call__(self, parser: ArgumentParser, namespace: Namespace, pair: Any, option: str | None = None) -> None:
        earlier, (name, value) = getattr(namespace, self.dest) or {}, pair
        if earlier.get(name, value) != value:
            raise ArgumentError(self, f"{name} is given twice, with different values. Give it once.")
        setattr(namespace, self.dest, earlier | {name: value})


def name_and_value(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"write {text!r} as NAME=VALUE; `keyjury methods` lists the names")
    return name.strip().replace("-", "_"), value


def argument_for(option: Field) -> dict[str, Any]:
    """The keywords of `add_argument`. There is no default, so a command can tell what the user gave."""
    text, default, least = option.metadata["help"], default_of(option), option.metadata["least"]
    kind: dict[str, Any] = {"metavar": "TEXT"}
    if option.type is bool:
        kind = {"action": SwitchOnce}
    elif choices_of(option):
        kind = {"choices": [choice for choice in choices_of(option) if choice]}
    elif option.type == Parameters:
        kind, text = {"action": SetOnce, "type": name_and_value, "metavar": "NAME=VALUE"}, f"{text} Can be repeated."
    elif get_origin(option.type) is list:
        kind, text = {"action": "append", "metavar": "TEXT"}, f"{text} Can be repeated."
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
            flag = option.metadata["flag"] or option.name.replace("_", "-")
            groups[group].add_argument(f"--{flag}", dest=option.name, **keywords)


def given_values(kind: Any, arguments: dict[str, Any]) -> dict[str, Any]:
    return {each.name: arguments[each.name] for each in fields(kind) if arguments.get(each.name) is not None}
