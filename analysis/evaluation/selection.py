"""Which documents and sources of a corpus are scored."""

import re
from dataclasses import dataclass

from django.db.models import QuerySet
from django.db.models.functions import Left

from analysis.evaluation.conventions import CONVENTIONS
from analysis.evaluation.settings import BASELINE, Settings
from extraction.common.wording import count, listing
from extraction.errors import Note, UserError
from extraction.learned import learned_by_source, to_leave_out
from extraction.models import Corpus, Document, Run, told_apart
from extraction.text.languages.codes import no_stemmer
from judging.derived import is_comparable, shown_depths, shown_versions
from judging.exclusions import counted
from judging.models import Study

SAMPLE = 20  # documents that show whether the texts are tokenised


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
    depths: dict[int, int]  # for these documents, only so many phrases of each source are scored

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
    documents = in_scope(corpus, study, settings.split)
    scope = set(documents.values_list("id", flat=True))
    chosen = scope.intersection(gold.lists.exclude(phrases=[]).values_list("document", flat=True))
    if not chosen:
        raise UserError(f"None of these documents of {corpus.name!r} has phrases from the gold source {gold.name!r}.")
    sources, learned, on_training = apart_from_training(sources, documents, chosen, settings)
    notes += on_training
    scope, chosen = scope - learned, chosen - learned
    listed = {run.name: set(run.lists.values_list("document", flat=True)) for run in sources}
    if settings.covered:
        scope, chosen = scope.intersection(*listed.values()), chosen.intersection(*listed.values())
        if not chosen:
            raise UserError(
                "No document with gold phrases has a list from every source.",
                command="Name fewer --sources, or leave out --covered.",
            )

    if "stem" in settings.match and (text := no_stemmer(corpus.language)):
        notes.append(Note(text))
    for name, ids in listed.items():
        if missing := len(chosen - ids):
            text = f"{name} has no list for {missing:,} of {count(len(chosen), 'document')}, which score zero."
            notes.append(Note(text, command="To leave out documents without a list, use --split or --covered."))
    convention = CONVENTIONS[settings.convention]
    if convention.all_documents:
        if without := len(scope - chosen):
            notes.append(Note(f"{without:,} of the {len(scope):,} documents have no gold phrases, and score zero."))
        chosen = scope
    if convention.tokenised and settings.presence and not is_tokenised(corpus, sorted(chosen)[:SAMPLE]):
        text = (
            "This convention expects spaces around punctuation, and these texts have none. "
            "A phrase that touches a comma or a full stop therefore counts as absent."
        )
        notes.append(Note(text, command="--convention keyjury finds phrases in ordinary text."))
    depths = {}
    if shown := shown_depths(gold):
        depths = {pk: shown[key] for pk, key in documents.values_list("pk", "key") if key in shown}
        most = count(max(shown.values()), "phrase")
        notes.append(Note(f"Each list is cut to the length that the judges of {gold.name} saw, at most {most}."))
    name = f"{corpus.name}:{study.slug}" if study else corpus.name
    return Selection(name, corpus, gold, sources, baseline, sorted(chosen), len(scope), notes, depths)


def shown_to_judges(gold: Run, sources: list[Run]) -> tuple[list[Run], list[Note]]:
    """A gold source that is made from votes can score only the sources that its judges saw."""
    shown = [run for run in sources if is_comparable(run, gold)]
    if shown == sources:
        return sources, []
    if not shown_versions(gold) and "shown" not in gold.parameters:
        raise UserError(
            f"{gold.name} is made from the votes of a study that has been deleted, so it is not known which sources "
            "its judges saw. To score against it anyway, download its keyphrases and import them as a new source."
        )
    unseen = listing(run.with_version().name if run.version > 1 else run.name for run in sources if run not in shown)
    where = " for every judged document" if "pooled" in gold.parameters else ""
    why = (
        f"{gold.name} is made from the votes of a study that did not show {unseen}{where}. "
        "A phrase that no judge saw would count as wrong, however good it is."
    )
    if not shown:
        raise UserError(f"There is no source to score: {why} Choose another gold source, or have these judged.")
    return shown, [Note(f"Left out: {unseen}. The gold source {why}")]


def apart_from_training(
    sources: list[Run], documents: QuerySet[Document], chosen: set[int], settings: Settings
) -> tuple[list[Run], set[int], list[Note]]:
    """The sources that can be scored, and the documents to leave out for all of them because a model learned them."""
    seen = learned_by_source(sources, documents, chosen)
    if settings.allow_trained:
        text = "{} was trained on {:,} of the documents, which makes its scores too high."
        return sources, set(), [Note(text.format(name, len(ids))) for name, ids in seen.items()]
    notes = []
    # A model that learned every document must not keep the others from being scored, unless it was asked for.
    others = [run for run in sources if seen.get(run.name) != chosen]
    if others and not settings.sources:
        for name in [run.name for run in sources if run not in others]:
            notes.append(Note(f"{name} is not scored, because it was trained on all of these documents."))
            del seen[name]
        sources = others
    if learned := to_leave_out(seen, chosen):
        text = f"Left out for all sources: {count(len(learned), 'document')} used to train {listing(seen)}."
        notes.append(Note(text))
    return sources, learned, notes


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
