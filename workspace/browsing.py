"""Looking into a corpus, for its page and the API."""

from collections.abc import Iterable

from django.contrib.auth.models import User

from analysis.evaluation.settings import Settings
from analysis.report.structure import Report
from extraction.errors import UserError
from extraction.models import Corpus, Document, PhraseList, Run
from judging.models import Study

# Scores are worked out within a request, so these keep it to seconds. `keyjury evaluate` takes any size.
MAX_SCORED = 50_000
MAX_SCORED_BY_MEANING = 1_000
MAX_CUT_OFFS = 5

Lists = list[tuple[Run, list[str] | None]]


def with_phrases(documents: Iterable[Document], sources: dict[str, Run]) -> list[tuple[Document, Lists]]:
    """Each document with every source's phrases, or None where the source does not cover it."""
    documents = list(documents)
    rows = PhraseList.objects.filter(document__in=documents, run__in=sources.values())
    found = {(document, run): phrases for document, run, phrases in rows.values_list("document", "run", "phrases")}
    return [(each, [(run, found.get((each.pk, run.pk))) for run in sources.values()]) for each in documents]


def scores(corpus: Corpus, settings: Settings, user: User) -> Report:
    """One table. Judged scores use only the rounds that the user may see."""
    from analysis.evaluation.scoring import corpus_scores

    settings = settings.completed()
    if len(settings.tops) > MAX_CUT_OFFS:
        raise UserError(f"Up to {MAX_CUT_OFFS} cut-offs can be scored here at a time.")
    if settings.judged_by:
        visible = Study.objects.visible_to(user).ready()
        if not (study := visible.filter(corpus=corpus, slug=settings.judged_by).first()):
            raise UserError(f"This corpus has no study named {settings.judged_by!r}.")
        return corpus_scores(corpus, settings, list(study.rounds().visible_to(user)))
    by_meaning = "semantic" in settings.match or settings.semantic
    limit = MAX_SCORED_BY_MEANING if by_meaning else MAX_SCORED
    if corpus.in_split(settings.split).count() > limit:
        raise UserError(
            f"{'With embeddings, up' if by_meaning else 'Up'} to {limit:,} documents can be scored here. "
            "Choose a smaller split, or ask your admin to score this corpus."
        )
    return corpus_scores(corpus, settings)
