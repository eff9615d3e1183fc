"""A study's consensus as a source, for `evaluate --gold`."""

from collections.abc import Sequence
from functools import partial

from django.db.models import Q

from analysis.report.building import subject_of
from analysis.report.scope import Scope
from analysis.report.sections.agreement import consensus
from analysis.stored_votes import EVERY_ANSWER
from extraction.errors import UserError
from extraction.models import Run
from judging.criteria import criterion_names, position_in, signed
from judging.derived import Derived, store_derived
from judging.models import Item, Study


def save_consensus(scope: Scope, name: str = "consensus", threshold: float = 0.5) -> Run:
    studies, at = list(dict.fromkeys(scope.studies)), position_in(scope.study, scope.criterion)
    if len(studies) > 1 and not scope.pool:
        raise UserError("A consensus is made from one study, or from several that are pooled.", command="Add --pool.")
    if len({study.corpus_id for study in studies}) > 1:
        raise UserError("A consensus is saved in one corpus, and these studies are of different corpora.")
    scope.study.refuse_if_top_up("give a consensus")
    make = partial(consensus_phrases, studies, EVERY_ANSWER, threshold, at)
    return store_derived(studies, name, "consensus", make, threshold=threshold, criterion=at)


def consensus_phrases(studies: Sequence[Study], part: Q, threshold: float, criterion: int) -> Derived:
    """Each judged document's phrases that are likelier than the threshold, best first; a list may be empty."""
    if not 0 <= threshold < 1:
        raise UserError(f"The threshold must be at least 0 and less than 1, not {threshold:g}.")
    study, subject = studies[0], subject_of(Scope.of(*studies, pool=len(studies) > 1), part)
    votes = subject.apart(criterion_names(study)[criterion])[0].votes
    if votes.setup.unit != "phrase":
        raise UserError(f"{study} judged whole sets. A consensus comes from a checklist or a phrase-rating study.")
    if not len(votes):
        raise UserError(f"{subject.name} has no votes that count, so there is no consensus yet.")
    table = consensus(votes)
    chosen = table[table["probability"] > threshold]
    if chosen.empty:
        raise UserError(f"No phrase has a probability above {threshold:g}. Lower the threshold, or collect more votes.")
    lists: dict[str, list[str]] = {key: [] for key in votes.documents}
    for key, phrase in zip(chosen["document"], chosen["phrase"], strict=True):
        lists[key].append(phrase)
    documents = (
        Item.objects.filter(study__in=studies).order_by("document").values_list("document", "document__key").distinct()
    )
    rows = [(pk, lists[key]) for pk, key in documents if key in lists]
    return Derived(f"submissions:{len(votes)}|threshold:{threshold:g}{signed(study, criterion)}", rows)
