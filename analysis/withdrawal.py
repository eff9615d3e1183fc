"""When a judge withdraws, their votes also leave all that was made from them: saved sources and stored dashboards.

Saved sources follow corrections too.
"""

from datetime import datetime
from functools import partial

from django.db import transaction
from django.db.models import Q

from analysis.report import snapshots
from extraction.models import PhraseList, Run
from extraction.text.normal import normalise
from judging import best_individual, erasing
from judging.derived import Derived, correction_mark, is_made_from, remake, studies_of
from judging.models import FormerAnswer, Study


def consensus_again(studies: list[Study], run: Run) -> Derived:
    from analysis.consensus_source import consensus_phrases

    threshold, criterion = run.parameters["threshold"], run.parameters["criterion"]
    return consensus_phrases(studies, Q(created__lte=run.created), threshold, criterion)


def best_again(studies: list[Study], run: Run) -> Derived:
    return best_individual.best_phrases(studies[0], Q(created__lte=run.created), run.parameters["criterion"])


# Each reads only the votes from before the source was saved, so that it does not gain later ones unnoticed.
MAKERS = {"consensus": consensus_again, best_individual.KIND: best_again}


def forget_added_phrases(study: Study) -> None:
    """The record of final grades would keep a phrase that only the withdrawn judge had added."""
    for final in study.final_grades.select_related("item"):
        if final.phrase not in final.item.phrases:
            added = final.item.answers.values_list("indispensable", flat=True)
            if normalise(final.phrase) not in {normalise(phrase) for phrases in added for phrase in phrases or []}:
                final.delete()


def remove_traces(study: Study, since: datetime | None) -> None:
    """The deleting is part of the withdrawal's transaction. Making the sources again is slower, and follows it."""
    forget_added_phrases(study)
    snapshots.forget(study)
    # Once more, for a dashboard whose rendering began before the withdrawal was committed.
    transaction.on_commit(lambda: snapshots.forget(study), robust=True)
    stale = []
    for kind, make in MAKERS.items() if since else []:
        runs = study.corpus.runs.filter(ready=True, created__gte=since)
        for run in [run for run in runs if is_made_from(run, study, kind)]:
            PhraseList.objects.filter(run=run).delete()
            studies = studies_of(run)
            stale.append((studies, run, kind, partial(make, studies, run)))

    def make_again() -> None:
        for studies, run, kind, make in stale:
            remake(studies, run, kind, make)

    transaction.on_commit(erasing.erase_log, robust=True)
    transaction.on_commit(make_again, robust=True)


def follow_corrections() -> None:
    """The background worker's round, so that no judge waits for it and a killed server only delays it."""
    corrected = FormerAnswer.objects.values("answer__study__corpus")
    for run in Run.objects.filter(ready=True, method__in=MAKERS, parameters__has_key="study", corpus__in=corrected):
        if not run.signature.endswith(correction_mark(run)) and (studies := studies_of(run)):
            remake(studies, run, run.method, partial(MAKERS[run.method], studies, run))
