"""Errors and notes for the user.

Their text names the cause, and a way out that holds on a page, in the API and in Python alike. Advice that names a
flag or a command goes in `command`, which only the command line prints.
"""

import sys
from dataclasses import dataclass


class UserError(Exception):
    """A mistake that the user can correct. `on_form` is its text for a form, where that differs."""

    def __init__(self, *args: object, command: str = "", on_form: str = "") -> None:
        super().__init__(*args)
        self.command, self.on_form = command, on_form


@dataclass(frozen=True)
class Note:
    """Something that the user should know about work that succeeded."""

    text: str
    warning: bool = False
    command: str = ""


def missing_extra(feature: str, extra: str) -> UserError:
    """The message names the running Python, because a plain `pip` may belong to another one."""
    return UserError(f"{feature} needs an optional extra: {sys.executable} -m pip install 'keyjury[{extra}]'")


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
