"""A model is scored, and judged, only on documents that it did not learn from."""

from collections.abc import Iterable

from django.db.models import QuerySet

from extraction.common.wording import listing
from extraction.errors import UserError
from extraction.models import Document, Run
from extraction.stored_texts import document_sizes, fingerprints


def learned_by_source(runs: Iterable[Run], documents: QuerySet[Document], chosen: set[int]) -> dict[str, set[int]]:
    """For each source that has any: the chosen documents whose text its model was trained on."""
    trained = {run.name: set(run.trained_on) for run in runs if run.trained_on}
    if not trained:
        return {}
    marks = fingerprints({pk: size for pk, size in document_sizes(documents).items() if pk in chosen})
    seen = {name: {pk for pk, mark in marks.items() if mark in known} for name, known in trained.items()}
    return {name: ids for name, ids in seen.items() if ids}


def to_leave_out(seen: dict[str, set[int]], chosen: set[int]) -> set[int]:
    """What any model learned from is left out for every source, so that they are compared on the same documents."""
    learned = set().union(*seen.values())
    if learned and learned == chosen:
        raise UserError(
            f"All of these documents were used to train {listing(seen)}, so the results would be unfair. "
            "Choose other documents or sources, or train a model that holds some documents back.",
            command="Use --split or --sources, or `keyjury train --hold-back 20`.",
        )
    return learned
