from argparse import ArgumentParser
from collections.abc import Sequence
from typing import Any

from extraction.common.command import KeyJuryCommand
from extraction.common.spreadsheets import csv_text
from extraction.errors import UserError
from judging.dispatch import corrections, fields, progress
from judging.models import Study


class Command(KeyJuryCommand):
    help = "Show the progress of each invited expert and each field, or hand over what an expert has left."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--hand-over", metavar="NAME", help="Give this expert's remaining documents to others.")
        parser.add_argument(
            "--to",
            action="append",
            default=[],
            metavar="NAME",
            help="Who gets them; repeat it for several (default: the other experts of each field).",
        )
        parser.add_argument("--corrections", action="store_true", help="Write every corrected vote as CSV instead.")

    def handle(self, slug: str, hand_over: str | None, to: list[str], **options: Any) -> None:
        study = Study.named(slug)
        if to and not hand_over:
            raise UserError("Say whose documents to hand over, with --hand-over NAME.")
        if hand_over:
            self.say(fields.hand_over(study, hand_over, to))
        if options["corrections"]:
            self.stdout.write(csv_text(corrections.history_rows(study)), ending="")
            return
        experts = progress.of_experts(study, list(study.invitations.order_by("id")))
        if not experts:
            self.say(f"{study} has no invited experts. Invite them with `keyjury invite {study} NAME...`.")
        self.table(
            [
                row._asdict()
                | {"covers": "all" if row.covers is None else ", ".join(row.covers) or "none"}
                | {"last_submission": row.last_submission.date() if row.last_submission else ""}
                for row in experts
            ]
        )
        self.table([row._asdict() for row in progress.of_fields(study)])
        for warning in progress.field_warnings(study):
            self.say(warning)

    def table(self, rows: Sequence[dict[str, Any]]) -> None:
        if rows:
            lines = [list(rows[0]), *(list(row.values()) for row in rows)]
            self.stdout.write("".join("\t".join(map(str, line)) + "\n" for line in lines) + "\n")
