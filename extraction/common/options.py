"""An action's options are the fields of a dataclass. Its command, its form and its API call are built from them.

`arguments.py` builds the command, `workspace/forms/fields.py` the form, and `workspace/api/schemas.py` the call.
"""

from dataclasses import MISSING, Field, field, fields
from typing import Any, Literal, get_args, get_origin

from extraction.errors import UserError

REQUIRED = MISSING
Names = tuple[str, ...]  # written with commas in a command, and ticked on a page
Parameters = dict[str, str | float | int | bool]  # of a method


def option(
    default: Any,
    group: str,
    label: str,
    help: str,
    *,
    least: int | None = None,
    most: int | None = None,
    flag: str = "",
    command_only: bool = False,
    secret: bool = False,
) -> Any:
    """`most` limits pages and the API, but not the command. `flag` is for a command that uses another name.

    Only a study's owner sees a secret option: it stays out of reports and archives.
    """
    metadata = {"group": group, "label": label, "help": help, "least": least, "most": most}
    metadata |= {"flag": flag, "command_only": command_only, "secret": secret}
    if isinstance(default, list | dict):
        return field(default_factory=type(default), metadata=metadata)
    return field(default=default, metadata=metadata)


def default_of(option: Field) -> Any:
    return option.default if option.default_factory is MISSING else option.default_factory()


def choices_of(option: Field) -> tuple[str, ...]:
    return get_args(option.type) if get_origin(option.type) is Literal else ()


def web_options(kind: Any) -> list[Field]:
    """Those that pages and the API offer."""
    return [option for option in fields(kind) if not option.metadata["command_only"]]


def flag_of(option: Field) -> str:
    return option.metadata["flag"] or option.name.replace("_", "-")


def mistake(kind: Any, text: str, *values: object) -> UserError:
    """`text` names an option of `kind` as `{per_judge}`, which a form shows as its label. `values` fill each `{}`."""
    flags = {each.name: flag_of(each) for each in fields(kind)}
    labels = {each.name: f"“{each.metadata['label']}”" for each in fields(kind)}
    return UserError(text.format(*values, **flags), on_form=text.format(*values, **labels))


def read_parameters(written: list[str]) -> Parameters:
    found: Parameters = {}
    for name, equals, value in (each.partition("=") for each in written):
        name, value = name.strip().replace("-", "_"), value.strip()
        if not equals:
            raise UserError(f"Write the parameter {name} as its name, an equals sign and its value: NAME=VALUE.")
        if found.setdefault(name, value) != value:
            raise UserError(f"The parameter {name} is given twice, with different values. Give it once.")
    return found


def given_values(kind: Any, arguments: dict[str, Any]) -> dict[str, Any]:
    """The options that a command or a form was given. The others are None there, and keep their defaults."""
    given = {each: arguments[each.name] for each in fields(kind) if arguments.get(each.name) is not None}
    return {each.name: read_parameters(value) if each.type == Parameters else value for each, value in given.items()}
