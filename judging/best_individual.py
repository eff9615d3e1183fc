"""A source made of the phrases that did best in an earlier study (Jones and Paynter 2003, section 3.7)."""

from collections import defaultdict
from statistics import fmean

from django.db.models import Q

from extraction.errors import UserError
from extraction.models import Run
from extraction.text.normal import normalise
from judging.criteria import position_in, signed
from judging.derived import Derived, store_derived
from judging.exclusions import ExcludedPhrases, counted
from judging.models import Item, Study

KIND = "best-individual"
Vote = tuple[int, list[int]]  # its value, and the sources that were on its page


def best_individual(study: Study, source_name: str = KIND, criterion: str = "") -> Run:
    study.refuse_if_top_up("give the best phrases")
    at = position_in(study, criterion)
    return store_derived([study], source_name, KIND, lambda: best_phrases(study, Q(), at), criterion=at)


def best_phrases(study: Study, part: Q, criterion: int) -> Derived:
    """Each judged document's phrases by mean vote; of two equal ones, that which a source ranked higher."""
    if study.options.design_description.unit != "phrase":
        raise UserError(f"{study} judged whole sets. The best phrases come from a checklist or a phrase-rating study.")
    votes: dict[int, dict[int, list[Vote]]] = defaultdict(lambda: defaultdict(list))
    submissions, criteria = 0, len(study.options.by_criterion)
    answers = counted(study).filter(part).values_list("item", "shown", "values", "scores")
    for pk, shown, values, scores in answers.iterator():
        submissions += 1
        drawn = [source for source, *_ in scores]
        for index, value in zip(shown, values[criterion::criteria], strict=True):
            votes[pk][index].append((value, drawn))
    if not submissions:
        raise UserError(f"{study} has no votes yet, so the best phrases are not known.")

    excluded, ticks = ExcludedPhrases(study), study.options.design_description.ticked
    items = study.items.select_related("document").only("study", "phrases", "lists", "document__key")
    lists = [
        (item.document_id, ranked(item, votes[item.pk], excluded, ticks))
        for item in items.order_by("document").iterator()
        if item.pk in votes
    ]
    return Derived(f"submissions:{submissions}{signed(study, criterion)}", lists)


def ranked(item: Item, votes: dict[int, list[Vote]], excluded: ExcludedPhrases, ticks: bool) -> list[str]:
    """As in the report, a vote stands if its page had a source for which the phrase is not excluded."""
    order = []
    for index, given in votes.items():
        phrase = normalise(item.phrases[index])
        ranks = {
            source: offer.index(index)
            for source, offer in enumerate(item.lists)
            if index in offer and not excluded.covers(phrase, item.document.key, source)
        }
        if standing := [value for value, drawn in given if ranks.keys() & drawn]:
            # An excluded tick counts as unticked, and an excluded rating as not given.
            mean = sum(standing) / len(given) if ticks else fmean(standing)
            order.append((-mean, min(ranks.values()), index))
    return [item.phrases[index] for _, _, index in sorted(order)]
