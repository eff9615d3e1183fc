from argparse import ArgumentParser
from typing import Any

from extraction.common.command import KeyJuryCommand, positive
from judging.model_judging.from_file import export_tasks
from judging.models import Study


class Command(KeyJuryCommand):
    help = (
        "Write a study's blind pages for a language model, as JSON Lines. "
        "Each line has an id, the messages and the response_format. import_model_votes reads the answers."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument(
            "--limit", type=positive, default=0, metavar="N", help="Only N documents, first those that people judged."
        )
        parser.add_argument("--remaining", default="", metavar="NAME", help="Only the tasks that this model has left.")

    def handle(self, slug: str, limit: int, remaining: str, **options: Any) -> None:
        for line in export_tasks(Study.named(slug), limit, remaining):
            self.stdout.write(line, ending="")
