"""The phrases that judges have added, as they count in grades."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from extraction.text.normal import normalise
from judging.exclusions import ExcludedPhrases, counted
from judging.models import Study


class Added(NamedTuple):
    submission: int
    judge: int
    document: int
    key: str
    phrase: str


def added_phrases(study: Study, key: Callable[[str], str]) -> Iterator[Added]:
    """A judge has one vote on a phrase, so one that their page showed, in any form, is not among these."""
    if not study.options.add_phrases:
        return
    excluded, answers = ExcludedPhrases(study), counted(study).exclude(indispensable=[]).order_by("id")
    columns = ["id", "judge", "item__document", "item__document__key", "item__phrases", "shown", "indispensable"]
    for submission, judge, document, document_key, pool, shown, phrases in answers.values_list(*columns).iterator():
        taken = {"", *(key(pool[index]) for index in shown)}
        for phrase in phrases or []:
            if key(phrase) not in taken and not excluded.covers(normalise(phrase), document_key, None):
                taken.add(key(phrase))
                yield Added(submission, judge, document, key(phrase), phrase)
