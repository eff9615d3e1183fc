from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from extraction.common.command import KeyJuryCommand, names, positive
from judging.models import Study


def rates(text: str) -> dict[str, float]:
    try:
        found = {name.strip(): float(rate) for name, _, rate in (pair.rpartition("=") for pair in names(text))}
    except ValueError:
        raise ArgumentTypeError(f"{text!r} should look like author=0.4,random=0.1") from None
    if len(found) < len(names(text)):
        raise ArgumentTypeError(f"{text!r} names a source twice")
    return found


class Command(KeyJuryCommand):
    help = "Fill a study with simulated votes. The study is permanently marked as simulated."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--submissions", type=positive, required=True)
        parser.add_argument("--judges", type=positive, required=True)
        parser.add_argument(
            "--rates",
            type=rates,
            help="How good each source is, from 0 to 1: its tick rate, or its mean rating as a share of the scale. "
            "Default: author=0.4,random=0.1, and 0.2 for any other. "
            "In a top-up, earlier phrases are by default as good as they were judged.",
        )
        parser.add_argument("--seed", type=int, default=0)

    def handle(self, slug: str, submissions: int, judges: int, **options: Any) -> None:
        from judging.simulation import simulate

        study = Study.named(slug)
        with self.progress("Simulating") as progress:
            stored = simulate(study, submissions, judges, options["rates"], options["seed"], progress)
        self.stdout.write(f"Stored {stored:,} simulated submissions in {slug}.")
        if stored < submissions:
            why = study.get_closed_because_display() or "it had no more documents for these judges"
            self.say(f"The study accepted no more submissions: {why}.")
