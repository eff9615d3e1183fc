from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any

from extraction.common.command import KeyJuryCommand
from judging import lifecycle
from judging.dispatch import recruiting
from judging.models import Study

ACTIONS: dict[str, Callable[[Study], None]] = {
    "open": lifecycle.open_study,
    "pause": lifecycle.pause,
    "close": lifecycle.close,
}


class Command(KeyJuryCommand):
    help = "List the studies, or open, pause or close one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", nargs="?")
        parser.add_argument("action", nargs="?", choices=ACTIONS)

    def handle(self, slug: str | None, action: str | None, **options: Any) -> None:
        studies = [Study.named(slug)] if slug else Study.objects.ready().order_by("slug")
        if not studies:
            self.say("There is no study yet. Add one with `keyjury create_study`.")
        for study in studies:
            if action:
                ACTIONS[action](study)
            votes = f"{study.answers.count():,} {'simulated submissions' if study.simulated else 'submissions'}"
            self.stdout.write("\t".join([study.slug, study.state, votes, recruiting.judges_link(study)]))
