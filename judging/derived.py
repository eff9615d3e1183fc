"""Sources made from a study's votes. One takes the place of no source but its own earlier version."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef

from extraction.errors import UserError
from extraction.models import PhraseList, Run
from extraction.storing import as_json, insert, store_run
from judging.models import Answer, FormerAnswer, Item, Source, Study


class Derived(NamedTuple):
    details: str  # for the signature
    lists: list[tuple[int, list[str]]]  # each document's primary key, and its phrases


def is_made_from(run: Run, study: Study, kind: str) -> bool:
    return run.method == kind and study.slug in slugs_of(run)


def slugs_of(run: Run) -> list[str]:
    """The study whose votes it is made from, and any that were pooled with it."""
    return [run.parameters["study"], *run.parameters.get("pooled", [])]


def studies_of(run: Run) -> list[Study]:
    """Those that still exist, in the same order."""
    found = Study.objects.ready().filter(corpus=run.corpus_id, slug__in=slugs_of(run))
    return sorted(found, key=lambda study: slugs_of(run).index(study.slug))


def is_free(study: Study, name: str, kind: str) -> bool:
    earlier = study.corpus.sources().get(name)
    return earlier is None or is_made_from(earlier, study, kind)


def free_name(study: Study, kind: str) -> str:
    return kind if is_free(study, kind, kind) else f"{kind}-{study}"[:60]


def signature(studies: Sequence[Study], kind: str, made: Derived) -> str:
    simulated = "|simulated" if any(study.simulated for study in studies) else ""
    return f"{kind}|study:{'+'.join(study.slug for study in studies)}|{made.details}{simulated}"


def shown_versions(run: Run) -> set[str] | None:
    """For a source made from votes, the version keys of the sources that its judges saw. For any other, None."""
    if "study" not in run.parameters:
        return None
    if "shown" in run.parameters:
        return set(run.parameters["shown"])
    shown = Source.objects.filter(study__slug=run.parameters["study"], study__corpus=run.corpus_id)
    return set(shown.values_list("run__version_key", flat=True))


def depths_in(studies: Sequence[Study]) -> dict[str, int]:
    """For each judged document's key, the most phrases that judges saw of one source."""
    answered = Exists(Answer.objects.filter(item=OuterRef("pk")))
    rows = Item.objects.filter(answered, study__in=studies).values_list("document__key", "lists")
    return dict(sorted((key, max(map(len, lists))) for key, lists in rows))  # of several rounds, the most


def shown_throughout(studies: Sequence[Study]) -> list[str]:
    """The version keys of the sources that these rounds showed for every judged document."""
    covered: dict[str, set[str]] = defaultdict(set)
    for study in studies:
        judged = depths_in([study])
        for run in study.runs():
            covered[run.version_key].update(judged)
    every = set().union(*covered.values())
    return [version for version, documents in covered.items() if documents == every]


def shown_depths(gold: Run) -> dict[str, int]:
    """Later phrases of a list were not shown, so this gold source would count them as wrong. Empty for other kinds."""
    if "study" not in gold.parameters:
        return {}
    return gold.parameters.get("depths") or depths_in(studies_of(gold))


def changes(studies: Sequence[Study]) -> tuple[int, int]:
    """The numbers of withdrawals and of corrections."""
    withdrawals = sum(study.judges.filter(withdrawn=True).count() for study in studies)
    return withdrawals, FormerAnswer.objects.filter(answer__study__in=studies).count()


def correction_mark(run: Run) -> str:
    """How its signature must end, if its votes have been corrected since it was saved."""
    own = FormerAnswer.objects.filter(answer__study__corpus=run.corpus_id, answer__study__slug__in=slugs_of(run))
    number = own.filter(answer__created__lte=run.created, until__gte=run.created).count()
    return f"|corrections:{number}" if number else ""


def store_derived(
    studies: Sequence[Study], name: str, kind: str, make: Callable[[], Derived], **parameters: Any
) -> Run:
    """The parameters are stored with the studies' names, so that the source can be made again after a withdrawal."""
    study, *pooled = studies
    if not is_free(study, name, kind):
        raise UserError(
            f"{study.corpus} has another source named {name!r}. Choose a new name.", command="Use --source."
        )
    before, made = changes(studies), make()
    label = (f"{name} (simulated)" if any(each.simulated for each in studies) else name)[:60]
    # What was shown must still be known when the study has been deleted.
    parameters |= {"study": study.slug, "shown": shown_throughout(studies)}
    parameters["depths"] = depths_in(studies)
    if pooled:
        parameters["pooled"] = [each.slug for each in pooled]
    run = store_run(
        study.corpus, name, signature(studies, kind, made), made.lists, label=label, method=kind, parameters=parameters
    )
    if changes(studies) != before:  # the votes changed after they were read
        remake(studies, run, kind, make)
    return run


def remake(studies: Sequence[Study], run: Run, kind: str, make: Callable[[], Derived]) -> None:
    """Replace a run's lists after a withdrawal or a correction. If the votes give none, it is deleted unless in use."""
    while True:
        before, mark = changes(studies), correction_mark(run)
        try:
            made = make()
        except UserError:
            made = None
        with studies[0].locked():
            if changes(studies) != before:  # the votes changed again after they were read
                continue
            run.lists.all().delete()
            row = Run.objects.filter(pk=run.pk)
            if made is None and Source.objects.filter(run=run).exists():
                row.update(signature=f"{run.signature}|emptied{mark}")
            elif made is None:
                row.delete()
            elif row.update(signature=signature(studies, kind, made) + mark):
                rows = ((run.pk, document, as_json(phrases)) for document, phrases in made.lists)
                insert(PhraseList, ["run_id", "document_id", "phrases"], rows)
            return


def is_comparable(run: Run, gold: Run) -> bool:
    """A gold source that is made from votes holds only phrases that were shown, so it would punish other sources."""
    shown = shown_versions(gold)
    return shown is None or run.version_key in shown
