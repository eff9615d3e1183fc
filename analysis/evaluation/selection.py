"""Which documents and sources of a corpus are scored."""

import re
from dataclasses import dataclass

import numpy as np
from django.db.models import QuerySet
from django.db.models.functions import Left

from analysis.evaluation.settings import BASELINE, Settings
from analysis.stored_votes import any_of
from extraction.common.wording import count, listing
from extraction.errors import Note, UserError
from extraction.models import Corpus, Document, Run, told_apart
from extraction.text.fingerprint import fingerprint
from extraction.text.languages.codes import no_stemmer
from judging.derived import is_comparable, shown_versions
from judging.exclusions import counted
from judging.models import Study

# Published corpora repeat a few training texts in their test split. Up to this share is left out; more is refused.
MAX_TRAINED_SHARE = 0.01
SAMPLE = 20  # documents that show whether the texts are tokenised


class TrainedOn(UserError):
    def __init__(self, seen: dict[str, int], total: int) -> None:
        self.sources = list(seen)
        self.cause = listing(f"{name} was trained on {number:,}" for name, number in seen.items())
        self.cause += f" of these {count(total, 'document')}"
        super().__init__(
            f"The source {self.cause}, which would make its scores too high. "
            "(A ranker is also trained on the built-in ranker's data sets.) Choose other documents or other sources.",
            command="Use --split or --sources, or pass --allow-trained.",
        )


@dataclass(frozen=True)
class Selection:
    name: str
    corpus: Corpus
    gold: Run
    sources: list[Run]
    baseline: Run | None
    documents: list[int]  # those that count under the convention
    total: int  # with those that have no gold phrases
    notes: list[Note]

    @property
    def runs(self) -> list[Run]:
        """The sources, and the baseline if it is not one of them."""
        return list(dict.fromkeys(filter(None, [*self.sources, self.baseline])))


def select(corpus: Corpus, study: Study | None, settings: Settings) -> Selection:
    # With a study, a source's name means the version that its judges saw.
    available = study.reachable_sources(sees_corpus=True) if study else corpus.sources()
    names = [settings.gold, *(settings.sources or [name for name in available if name != settings.gold])]
    gold, *sources = told_apart([available.get(name) or corpus.source(name) for name in names])
    sources = list(dict.fromkeys(sources))
    if not sources:
        raise UserError(
            f"The corpus {corpus.name!r} has no source to score against {gold.name!r}.",
            command="Add one with `keyjury extract` or `keyjury import_keyphrases`.",
        )
    sources, notes = shown_to_judges(gold, sources)
    baseline = available.get(BASELINE)
    if baseline and not is_comparable(baseline, gold):
        baseline = None
    scope = set(in_scope(corpus, study, settings.split).values_list("id", flat=True))
    listed = {run.name: set(run.lists.values_list("document", flat=True)) for run in sources}
    if settings.covered and not (scope := scope.intersection(*listed.values())):
        raise UserError(
            "No document has a list from every source.", command="Name fewer --sources, or leave out --covered."
        )
    chosen = scope.intersection(gold.lists.exclude(phrases=[]).values_list("document", flat=True))
    if not chosen:
        raise UserError(f"None of these documents of {corpus.name!r} has phrases from the gold source {gold.name!r}.")

    notes += [Note(text)] if "stem" in settings.matches and (text := no_stemmer(corpus.language)) else []
    seen = seen_in_training(sources, chosen)
    overlap = set().union(*seen.values())
    if settings.allow_trained:
        notes += [
            Note(f"{name} was trained on {len(ids):,} of the documents, which makes its scores too high.")
            for name, ids in seen.items()
        ]
    elif len(overlap) > MAX_TRAINED_SHARE * len(chosen):
        raise TrainedOn({name: len(ids) for name, ids in seen.items()}, len(chosen))
    elif overlap:
        notes.append(
            Note(f"Left out for all sources: {count(len(overlap), 'document')} used to train {listing(seen)}.")
        )
        scope, chosen = scope - overlap, chosen - overlap
    for name, ids in listed.items():
        if missing := len(chosen - ids):
            text = f"{name} has no list for {missing:,} of {count(len(chosen), 'document')}, which score zero."
            notes.append(Note(text, command="To leave out documents without a list, use --split or --covered."))
    if settings.convention.all_documents:
        if without := len(scope - chosen):
            notes.append(Note(f"{without:,} of the {len(scope):,} documents have no gold phrases, and score zero."))
        chosen = scope
    if settings.convention.tokenised and settings.presence and not is_tokenised(corpus, sorted(chosen)[:SAMPLE]):
        text = (
            "This convention expects spaces around punctuation, and these texts have none. "
            "A phrase that touches a comma or a full stop therefore counts as absent."
        )
        notes.append(Note(text, command="--convention keyjury finds phrases in ordinary text."))
    name = f"{corpus.name}:{study.slug}" if study else corpus.name
    return Selection(name, corpus, gold, sources, baseline, sorted(chosen), len(scope), notes)


def shown_to_judges(gold: Run, sources: list[Run]) -> tuple[list[Run], list[Note]]:
    """A gold source that is made from votes can score only the sources that its judges saw."""
    shown = [run for run in sources if is_comparable(run, gold)]
    if shown == sources:
        return sources, []
    if not shown_versions(gold):
        raise UserError(
            f"{gold.name} is made from the votes of a study that has been deleted, so it is not known which sources "
            "its judges saw. To score against it anyway, download its keyphrases and import them as a new source."
        )
    unseen = listing(run.with_version().name if run.version > 1 else run.name for run in sources if run not in shown)
    why = (
        f"{gold.name} is made from the votes of a study that did not show {unseen}. "
        "A phrase that no judge saw would count as wrong, however good it is."
    )
    if not shown:
        raise UserError(f"There is no source to score: {why} Choose another gold source, or have these judged.")
    return shown, [Note(f"Left out: {unseen}. The gold source {why}")]


def is_tokenised(corpus: Corpus, documents: list[int]) -> bool:
    """Whether most of the commas and full stops that end a word stand alone."""
    texts = " ".join(corpus.documents.filter(pk__in=documents).values_list(Left("text", 2000), flat=True))
    before = re.findall(r"(.)(?:[.,](?!\S)|[。，])", texts)
    return 2 * before.count(" ") >= len(before)


def in_scope(corpus: Corpus, study: Study | None, split: str) -> QuerySet[Document]:
    documents = corpus.in_split(split)
    if study:
        if study.corpus_id != corpus.pk:
            raise UserError(f"The study {study.slug!r} is of the corpus {study.corpus.name!r}, not {corpus.name!r}.")
        documents = documents.filter(pk__in=counted(study).values("item__document"))
        if not documents.exists():
            raise UserError(f"None of these documents has been judged in the study {study.slug!r} yet.")
    return documents


def seen_in_training(runs: list[Run], chosen: set[int]) -> dict[str, set[int]]:
    """For each source that has any: the chosen documents whose text its model was trained on."""
    trained = {run.name: set(run.trained_on) for run in runs if run.trained_on}
    if not trained:
        return {}
    texts = Document.objects.filter(pk__in=any_of(np.fromiter(chosen, int))).values_list("id", "title", "text")
    prints = {pk: fingerprint(title, text) for pk, title, text in texts.iterator(200)}
    seen = {name: {pk for pk, mark in prints.items() if mark in known} for name, known in trained.items()}
    return {name: ids for name, ids in seen.items() if ids}
