"""Sources made from a study's votes. One takes the place of no source but its own earlier version."""

from collections.abc import Callable
from typing import NamedTuple

from extraction.errors import UserError
from extraction.models import PhraseList, Run
from extraction.storing import as_json, insert, store_run
from judging.models import Source, Study
from judging.serving.locking import locked


class Derived(NamedTuple):
    details: str  # for the signature
    lists: list[tuple[int, list[str]]]  # each document's primary key, and its phrases


def origin(study: Study, kind: str) -> str:
    return f"{kind}|study:{study}|"


def is_free(study: Study, name: str, kind: str) -> bool:
    earlier = study.corpus.sources().get(name)
    return earlier is None or earlier.signature.startswith(origin(study, kind))


def free_name(study: Study, kind: str) -> str:
    return kind if is_free(study, kind, kind) else f"{kind}-{study}"[:60]


def signature(study: Study, kind: str, made: Derived) -> str:
    return origin(study, kind) + made.details + "|simulated" * study.simulated


def withdrawals(study: Study) -> int:
    return study.judges.filter(withdrawn=True).count()


def store_derived(study: Study, name: str, kind: str, make: Callable[[], Derived]) -> Run:
    if not is_free(study, name, kind):
        raise UserError(
            f"{study.corpus} has another source named {name!r}. Choose a new name.", command="Use --source."
        )
    before, made = withdrawals(study), make()
    label = (name + " (simulated)" * study.simulated)[:60]
    run = store_run(study.corpus, name, signature(study, kind, made), made.lists, label=label)
    if withdrawals(study) != before:  # a judge withdrew after the votes were read
        remake(study, run, kind, make)
    return run


def remake(study: Study, run: Run, kind: str, make: Callable[[], Derived]) -> None:
    """Replace a run's lists after a withdrawal. If the votes that are left give none, it is deleted unless in use."""
    while True:
        before = withdrawals(study)
        try:
            made = make()
        except UserError:
            made = None
        with locked(study):
            if withdrawals(study) != before:  # one more judge withdrew after the votes were read
                continue
            run.lists.all().delete()
            row = Run.objects.filter(pk=run.pk)
            if made is None and Source.objects.filter(run=run).exists():
                row.update(signature=f"{run.signature}|emptied")
            elif made is None:
                row.delete()
            elif row.update(signature=signature(study, kind, made)):
                rows = ((run.pk, document, as_json(phrases)) for document, phrases in made.lists)
                insert(PhraseList, ["run_id", "document_id", "phrases"], rows)
            return
