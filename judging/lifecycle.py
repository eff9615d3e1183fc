"""A study's state: opening, pausing, closing and deleting."""

from extraction.errors import UserError
from extraction.models import Corpus
from judging.dispatch import admission, quotas
from judging.models import Study
from judging.sources import purge

BATCH = 500


def open_study(study: Study) -> None:
    study.refresh_from_db()
    study.refuse_if_imported("be opened")
    if study.lacks_texts():
        raise UserError(f"{study} came from an archive without texts, so judges would have nothing to read.")
    with study.locked():
        if not quotas.is_complete(study):
            was_closed = study.state == Study.State.CLOSED
            study.change(state=Study.State.OPEN, closed_because="", reopened=study.reopened or was_closed)
        elif study.closed_because == Study.Reason.QUOTA:
            raise UserError(
                f"{study} cannot be opened, because every document has all the submissions that it needs. "
                "To collect more, create a new study. Excluding a submission also makes room for a new one."
            )
        else:  # it has no place for a newcomer, but judges who have started may finish their share again
            study.change(state=Study.State.CLOSED, closed_because=Study.Reason.QUOTA)


def pause(study: Study) -> None:
    study.refresh_from_db()
    if study.state not in (Study.State.OPEN, Study.State.PAUSED):
        raise UserError(f"Only an open study can be paused, and {study} is {study.get_state_display().lower()}.")
    study.change(state=Study.State.PAUSED)


def close(study: Study) -> None:
    study.change(state=Study.State.CLOSED, closed_because=Study.Reason.HAND)


def delete_study(study: Study) -> None:
    """Hide it, then delete it in short batches, so that other studies' judges never wait."""
    Study.objects.filter(pk=study.pk).update(state=Study.State.BUILDING, public_token=None)
    for related in (study.model_answers, study.answers, study.judges, study.items):
        while batch := list(related.values_list("pk", flat=True)[:BATCH]):
            related.model.objects.filter(pk__in=batch).only("pk").delete()
    Study.objects.filter(pk=study.pk).delete()
    for corpus in Corpus.objects.filter(pk=study.corpus_id, ready=True):
        purge(corpus)


def maintain() -> None:
    """Regular maintenance, which the background worker calls."""
    quotas.expire_reservations()
    quotas.close_complete_studies()
    admission.forget_networks()
