from argparse import ArgumentParser
from typing import Any

from extraction.common.command import KeyJuryCommand
from judging.dispatch import progress, recruiting
from judging.models import Study


class Command(KeyJuryCommand):
    help = "Print a personal link for each invited judge. Without names, print those made before."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("names", nargs="*", metavar="NAME")
        parser.add_argument(
            "--covers",
            action="append",
            default=[],
            metavar="VALUE",
            help="A field of these experts, in a study with --assign-by; repeat it for several (default: all).",
        )

    def handle(self, slug: str, names: list[str], covers: list[str], **options: Any) -> None:
        study = Study.named(slug)
        for invitation in recruiting.invite(study, names, covers) or study.invitations.order_by("id"):
            self.stdout.write(f"{invitation.name}\t{recruiting.invitation_link(invitation)}")
        for warning in progress.field_warnings(study) + progress.idle_warnings(study, names):
            self.say(warning)
