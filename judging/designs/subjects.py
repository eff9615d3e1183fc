"""What a page shows of a controlled vocabulary. None of it may tell one source's phrases from another's."""

from functools import lru_cache

from extraction.models import Corpus, VocabularySubject
from extraction.subjects import search, subjects_labelled
from extraction.text.normal import normalise
from judging.designs.assignment import Assignment
from judging.models import Study

MOST_FOUND = 15


@lru_cache(maxsize=256)
def corpus_facts(corpus: int, secret: str) -> tuple[str, str]:
    """Its language and vocabulary, which never change. A study's secret is in the key because an id can return."""
    return Corpus.objects.values_list("language", "vocabulary").get(pk=corpus)


def has_vocabulary(study: Study) -> bool:
    return bool(corpus_facts(study.corpus_id, study.secret)[1])


def meanings(assignment: Assignment) -> dict[str, VocabularySubject]:
    """By phrase. There are none unless every phrase that the document could show, even a decoy, is a subject."""
    if not has_vocabulary(assignment.study):
        return {}
    phrases = {*assignment.item.phrases, *assignment.item.decoys}
    subjects = subjects_labelled(assignment.study.corpus_id, phrases)
    return subjects if len(subjects) == len(phrases) else {}


def found(study: Study, query: str, on_page: list[str]) -> list[VocabularySubject]:
    """Without what the page has, or a search would show which of its phrases are subjects."""
    taken = set(map(normalise, on_page))
    subjects = search(study.corpus_id, query, MOST_FOUND + len(taken))
    return [subject for subject in subjects if normalise(subject.label) not in taken][:MOST_FOUND]
