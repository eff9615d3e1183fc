"""Hussey's cleansing (section XI): take the votes off what is not a grammatical phrase."""

from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from analysis.cleansing.excluding import RULES, check_phrase_design, record, source_named
from analysis.cleansing.grammar import fault
from analysis.stored_votes import criteria_of
from extraction.errors import UserError
from extraction.text.languages.codes import ENGLISH
from extraction.text.languages.detection import detect
from extraction.text.normal import caseless
from judging.models import Study


class Phrase(NamedTuple):
    text: str  # in lower case
    fault: str
    sources: set[int]  # by position; the review never shows them


def check_english(study: Study) -> None:
    sample = study.items.order_by("position").values_list("document__title", "document__text")[:30]
    seems = detect([f"{title} {text}" for title, text in sample])
    if {study.options.page_language, study.corpus.language, seems} != {ENGLISH}:
        raise UserError(f"The grammar rule knows only English, which {study} is not in. Exclude phrases by hand.")


def chosen_phrases(study: Study) -> list[Phrase]:
    """Every phrase that has been ticked or rated so far, in alphabetical order."""
    check_phrase_design(study)
    check_english(study)
    return remembered_phrases(study, study.version())


@lru_cache(maxsize=2)
def remembered_phrases(study: Study, version: str) -> list[Phrase]:
    criteria = [each.votes for each in criteria_of(study, cleansed=False)]
    votes = criteria[0]  # every criterion has the same rows
    ticked = np.any([each.phrases["value"] > 0 for each in criteria], axis=0)
    rows = votes.phrases[ticked] if votes.design.ticked else votes.phrases
    pairs = np.unique(rows["phrase"].to_numpy(np.int64) * len(votes.sources) + rows["source"].to_numpy())
    codes, sources = np.divmod(pairs, len(votes.sources))
    found: dict[str, Phrase] = {}
    for text, source in zip(votes.wording["text"].to_numpy()[codes], sources.tolist(), strict=True):
        key = caseless(text)
        if key not in found:
            found[key] = Phrase(key, fault(text), set())
        found[key].sources.add(source)
    return sorted(found.values())


def fragments(study: Study, source: str = "", reviewed: Collection[str] | None = None) -> list[Phrase]:
    """What the rule finds, or in its place what a reviewer chose; of one source, if it is named."""
    only = source_named(study, source)
    phrases = [phrase for phrase in chosen_phrases(study) if only is None or only.position in phrase.sources]
    return [phrase for phrase in phrases if (phrase.fault if reviewed is None else phrase.text in reviewed)]


def exclude_fragments(
    study: Study, source: str = "", reviewed: Collection[str] | None = None, reason: str = "", by: str = ""
) -> int:
    targets = [(None, phrase.text) for phrase in fragments(study, source, reviewed)]
    reason = reason or RULES["ungrammatical"] + ("" if reviewed is None else ", on review")
    return record(study, "phrases", targets, reason, source=source_named(study, source), rule="ungrammatical", by=by)
