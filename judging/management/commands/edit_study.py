from argparse import ArgumentParser
from typing import Any

from extraction.common.command import KeyJuryCommand, names
from extraction.errors import UserError
from judging.management.option_arguments import add_option_arguments, given_options
from judging.models import Study


class Command(KeyJuryCommand):
    help = (
        "Change a draft's options, or correct a study's wording. "
        "Once a study has opened, only --title, --question, --instructions and the words of a --criterion can change. "
        "To correct a criterion's name, give all the criteria in their order."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--sources", type=names, help="A draft's sources, such as author,mine@v1,random.")
        parser.add_argument(
            "--reset", type=names, default=[], metavar="A,B", help="Options to set back to their defaults."
        )
        add_option_arguments(parser)

    def handle(self, slug: str, sources: list[str] | None, reset: list[str], **arguments: Any) -> None:
        from judging.setup.editing import edit_study, summary
        from judging.setup.options import Options

        defaults = {name.replace("_", "-"): (name, value) for name, value in vars(Options()).items()}
        if unknown := [name for name in reset if name not in defaults]:
            raise UserError(f"There is no option {unknown[0]!r} to reset. Name options as in --reset sample,ask.")
        given = dict(defaults[name] for name in reset) | given_options(arguments)
        if not given and sources is None:
            raise UserError("Say what to change, as in --question TEXT.")
        with self.progress("Pooling phrases") as progress:
            made = edit_study(Study.named(slug), given, sources, progress)
        self.say(summary(made))
        self.say_notes(made.notes)
