"""Phrases that a judge adds because no source offered them. They are stored with the indispensable ones."""

from collections.abc import Iterable

from django.http import QueryDict
from django.utils.translation import gettext

from extraction.subjects import subjects_labelled
from extraction.text.normal import normalise
from judging.designs.assignment import Assignment, Unit
from judging.designs.base import Invalid
from judging.designs.subjects import has_vocabulary
from judging.setup.options import Options

MAX_INDISPENSABLE = 5
MAX_ADDED = 30
MAX_TYPED_LENGTH = 100


def distinct(phrases: Iterable[str]) -> list[str]:
    """Each once, in its last spelling."""
    return list({normalise(phrase): phrase for phrase in phrases}.values())


def entered(form: QueryDict) -> list[str]:
    """One phrase on each line or in each checkbox. Punctuation belongs to the phrase, as in "Washington, D.C."."""
    lines = "\n".join(form.getlist("missing")).replace("\0", " ").splitlines()
    return [" ".join(line.split()) for line in lines if normalise(line)]


def typed(form: QueryDict, options: Options) -> list[str]:
    """The missing phrases of a study that asks for indispensable ones. With add_phrases, `added` checks them."""
    phrases = entered(form)
    if not options.add_phrases and (len(phrases) > MAX_INDISPENSABLE or too_long(phrases)):
        raise Invalid(gettext("Please type at most five missing phrases, one per line, of up to 100 characters each."))
    return phrases


def too_long(phrases: list[str]) -> bool:
    return any(len(phrase) > MAX_TYPED_LENGTH for phrase in phrases)


def can_add(assignment: Assignment) -> bool:
    """Not in a practice item."""
    return assignment.study.options.add_phrases and assignment.item.position >= 0


def added(form: QueryDict, units: list[Unit], assignment: Assignment) -> list[str]:
    """Those that are not on the page. With a vocabulary, they are the labels of subjects. Raises Invalid."""
    study, shown = assignment.study, {normalise(unit.phrases[0]) for unit in units}
    phrases, by_search = distinct(entered(form)), has_vocabulary(study)
    if len(phrases) > MAX_ADDED or (too_long(phrases) and not by_search):
        message = gettext("Please add at most %(count)s phrases, of up to 100 characters each.")
        raise Invalid(message % {"count": MAX_ADDED})
    new = [phrase for phrase in phrases if normalise(phrase) not in shown]
    if (repeated := [phrase for phrase in phrases if phrase not in new]) and not study.options.indispensable:
        message = gettext("“%(phrase)s” is already on this page. Please judge it there, and do not add it.")
        raise Invalid(message % {"phrase": repeated[0]})
    if not by_search:
        return new
    # A judge may think that typing a subject's name has added it.
    if form.get("query", "").strip() not in ("", form.get("searched", "").strip()):
        raise Invalid(
            gettext("Please look at the results of your search, tick what you want to add, and send it again.")
        )
    subjects = subjects_labelled(study.corpus_id, new)
    if unknown := [phrase for phrase in new if phrase not in subjects]:
        message = gettext("“%(phrase)s” is not in the vocabulary. Please search for a subject instead.")
        raise Invalid(message % {"phrase": unknown[0][:MAX_TYPED_LENGTH]})
    return [subjects[phrase].label for phrase in new]
