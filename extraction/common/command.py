"""What every KeyJury command shares: results on standard output, messages on standard error, no tracebacks."""

from argparse import Action, ArgumentError, ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError, CommandParser

from extraction.common.progress import Progress
from extraction.errors import Note, UserError


class StoreOnce(Action):
    """Refuses a second value, which argparse would put in place of the first. `given` lists what the user gave."""

    def __call__(self, parser: ArgumentParser, namespace: Namespace, values: Any, option: str | None = None) -> None:
        if self.dest in namespace.given and getattr(namespace, self.dest) != values:
            advice = (
                "Give it once, with commas between the values." if isinstance(values, list | tuple) else "Give it once."
            )
            raise ArgumentError(self, f"it is given twice, with different values. {advice}")
        namespace.given |= {self.dest}
        setattr(namespace, self.dest, values)


class SwitchOnce(BooleanOptionalAction):
    """Refuses an option together with its opposite, such as `--shuffle --no-shuffle`."""

    def __call__(self, parser: ArgumentParser, namespace: Namespace, values: Any, option: str | None = None) -> None:
        earlier = getattr(namespace, self.dest)
        super().__call__(parser, namespace, values, option)
        if earlier not in (None, getattr(namespace, self.dest)):
            raise ArgumentError(self, "these contradict each other. Give only one of them.")


class KeyJuryCommand(BaseCommand):
    # The checks load every URL and view, which would double the start-up time. `serve` runs them.
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    def add_base_argument(self, parser: CommandParser, *args: Any, **kwargs: Any) -> None:
        """Django calls this before `add_arguments`, so every option of every command is stored once."""
        parser.register("action", None, StoreOnce)
        parser.set_defaults(given=frozenset(), settings=None, pythonpath=None)
        if args[0] not in ("--settings", "--pythonpath"):  # they would come too late to have any effect
            super().add_base_argument(parser, *args, **kwargs)

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        # With abbreviations, one command's option could be taken for another: --source for --sources-per-page.
        parser = super().create_parser(prog_name, subcommand, allow_abbrev=False, **kwargs)
        if parser.called_from_command_line:  # a mistake gets one line, not the whole usage
            parser.error = lambda message: parser.exit(2, f"{parser.prog}: {message} (see --help)\n")  # type: ignore[method-assign]
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except UserError as error:
            raise CommandError(f"{error} {error.command}".strip()) from error

    def say(self, message: str) -> None:
        self.stderr.write(message, style_func=str)

    def say_notes(self, notes: list[Note]) -> None:
        for note in notes:
            text = f"{note.text} {note.command}".strip()
            self.say(f"Warning: {text}" if note.warning else text)

    @contextmanager
    def progress(self, description: str) -> Iterator[Progress]:
        from rich import console, progress

        terminal = console.Console(stderr=True)
        with progress.Progress(console=terminal, transient=True, disable=not terminal.is_terminal) as bar:
            task = bar.add_task(description, total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total)


def names(text: str) -> list[str]:
    """An argument such as `author,synonym,random`."""
    return [name.strip() for name in text.split(",") if name.strip()]


def whole_number(text: str, least: int) -> int:
    if not text.isdecimal() or int(text) < least:
        raise ArgumentTypeError(f"{text!r} is not a whole number of {least} or more")
    return int(text)


def positive(text: str) -> int:
    return whole_number(text, 1)


def refuse_unused(options: dict[str, Any], name: str, used: object, requirement: str) -> None:
    """Refuses an option that would have no effect, because the user who gave it expects one."""
    if (name in options["given"] or options[name] is True) and not used:
        raise UserError(f"--{name.replace('_', '-')} can be used only with {requirement}.")


def researcher(username: str | None) -> User | None:
    """The account named by `--owner`."""
    if username is None:
        return None
    user = User.objects.filter(username=username).first()
    if user is None:
        raise UserError(
            f"There is no researcher named {username!r}.", command="Add one with `keyjury createsuperuser`."
        )
    return user
