from argparse import ArgumentParser
from typing import Any

from django.utils import timezone

from extraction.common.command import KeyJuryCommand, researcher
from extraction.errors import UserError
from workspace.models import Token


class Command(KeyJuryCommand):
    help = "Print a new API token for a researcher. It is shown only once, and their Account page can revoke it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user", metavar="USER")

    def handle(self, user: str, **options: Any) -> None:
        owner = researcher(user)
        if not (owner and owner.is_active):
            raise UserError(f"The account {user!r} is disabled, so its token would not work.")
        self.stdout.write(Token.issue(owner, f"Command line, {timezone.now():%Y-%m-%d %H:%M:%S} UTC"))
