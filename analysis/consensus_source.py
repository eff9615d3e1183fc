"""A study's consensus as a source, for `evaluate --gold`."""

from functools import partial

from django.db.models import Q

from analysis.report.sections.agreement import consensus
from analysis.stored_votes import EVERY_ANSWER, criteria_of
from extraction.errors import UserError
from extraction.models import Run
from judging.criteria import position_in, signed
from judging.derived import Derived, store_derived
from judging.models import Study


def save_consensus(study: Study, name: str = "consensus", threshold: float = 0.5, criterion: str = "") -> Run:
    at = position_in(study, criterion)
    make = partial(consensus_phrases, study, EVERY_ANSWER, threshold, at)
    return store_derived(study, name, "consensus", make, threshold=threshold, criterion=at)


def consensus_phrases(study: Study, part: Q, threshold: float, criterion: int) -> Derived:
    """Each judged document's phrases that are likelier than the threshold, best first; a list may be empty."""
    if not 0 <= threshold < 1:
        raise UserError(f"The threshold must be at least 0 and less than 1, not {threshold:g}.")
    votes = criteria_of(study, part=part)[criterion].votes
    if votes.setup.unit != "phrase":
        raise UserError(f"{study} judged whole sets. A consensus comes from a checklist or a phrase-rating study.")
    if not len(votes):
        raise UserError(f"{study} has no votes that count, so there is no consensus yet.")
    table = consensus(votes)
    chosen = table[table["probability"] > threshold]
    if chosen.empty:
        raise UserError(f"No phrase has a probability above {threshold:g}. Lower the threshold, or collect more votes.")
    lists: dict[str, list[str]] = {key: [] for key in votes.documents}
    for key, phrase in zip(chosen["document"], chosen["phrase"], strict=True):
        lists[key].append(phrase)
    documents = study.items.order_by("document").values_list("document", "document__key")
    rows = [(pk, lists[key]) for pk, key in documents if key in lists]
    return Derived(f"submissions:{len(votes)}|threshold:{threshold:g}{signed(study, criterion)}", rows)
