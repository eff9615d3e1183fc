"""Excluding votes by hand or by rule, and taking that back. The command and the pages both come through here."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from django.db.models import Q, QuerySet

from analysis.cleansing.bursts import bursts_of
from extraction.common.wording import count
from extraction.errors import UserError
from extraction.text.normal import normalise
from judging import exclusions
from judging.added import added_phrases
from judging.models import Answer, Exclusion, Judge, Source, Study

RULES = {
    "flagged": "Flagged as careless",
    "burst": "Came in a burst from one address",
    "ungrammatical": "Not a grammatical phrase",
}
BATCH = 2000  # exclusions a transaction: judges wait for the database meanwhile
LONGEST_REASON = 500
Target = TypeVar("Target")


def batches(targets: Sequence[Target]) -> Iterator[Sequence[Target]]:
    return (targets[start : start + BATCH] for start in range(0, len(targets), BATCH))


def record(study: Study, kind: str, targets: Sequence, reason: str, **details: Any) -> int:
    """`kind` is judges, answers or phrases. Returns how many were not excluded already."""
    if len(reason) > LONGEST_REASON:
        raise UserError(f"Give the reason in at most {LONGEST_REASON} characters.")
    made = 0
    for part in batches(targets):
        details[kind] = part
        made += len(exclusions.exclude(study, reason, **details))
    return made


def exclude_judges(study: Study, codes: Sequence[str], reason: str, by: str = "") -> int:
    judges = list(study.judges.filter(code__in=codes))
    if unknown := set(codes) - {judge.code for judge in judges}:
        raise UserError(f"{study} has no judge {min(unknown)!r}.", command=f"`keyjury judges {study}` lists them.")
    return record(study, "judges", judges, reason, by=by)


def exclude_submissions(study: Study, numbers: Sequence[int], reason: str, by: str = "") -> int:
    answers = list(study.answers.filter(pk__in=[number for number in numbers if number < 2**63]))
    if unknown := set(numbers) - {answer.pk for answer in answers}:
        raise UserError(f"{study} has no submission {min(unknown)}. Its votes file gives their numbers.")
    return record(study, "answers", answers, reason, by=by)


def exclude_phrases(
    study: Study, phrases: Sequence[str], reason: str, document: str = "", source: str = "", by: str = ""
) -> int:
    """Everywhere, or only in one document or for one source."""
    check_phrase_design(study)
    only, items = source_named(study, source), study.items.all()
    item = None
    if document:
        items = items.filter(document__key=document)
        if (item := items.values_list("id", flat=True).first()) is None:
            raise UserError(f"{study} has no document {document!r}.")
    # A slip of the pen must not leave a researcher believing that a phrase is out.
    unknown = {normalise(phrase) for phrase in phrases}
    if not only:
        here = set(items.values_list("document", flat=True))
        unknown -= {each.key for each in added_phrases(study, normalise) if each.document in here}
    for pool, lists in items.values_list("phrases", "lists").iterator():
        unknown -= set(map(normalise, [pool[index] for index in lists[only.position]] if only else pool))
        if not unknown:
            return record(study, "phrases", [(item, phrase) for phrase in phrases], reason, source=only, by=by)
    where = (f" from {source}" if source else "") + (f" for the document {document}" if document else "")
    raise UserError(f"{study} shows no phrase {min(unknown)!r}{where}. Give it as the judges saw it.")


def check_phrase_design(study: Study) -> None:
    if study.options.design_description.unit != "phrase":
        raise UserError(f"In {study} judges vote on whole sets, so a single phrase cannot be excluded.")


def source_named(study: Study, name: str) -> Source | None:
    sources = {source.name: source for source in study.sources.all()}
    if name and name not in sources:
        raise UserError(f"{study} has no source {name!r}; it has {', '.join(sources)}.")
    return sources.get(name)


def flagged_judges(study: Study) -> dict[str, list[str]]:
    """Their flags, by judge."""
    from analysis.cleansing.judges import judges_of

    judges = judges_of(study)
    return {code: flags for code, flags in zip(judges["judge"], judges["flags"], strict=True) if flags}


def exclude_flagged(study: Study, reason: str = "", by: str = "") -> int:
    flagged = flagged_judges(study)
    by_reason: dict[str, list[Judge]] = {}
    for judge in study.judges.order_by("id"):
        if judge.code in flagged:
            why = f"{reason or RULES['flagged']} ({', '.join(flagged[judge.code])})"
            by_reason.setdefault(why, []).append(judge)
    return sum(record(study, "judges", judges, why, rule="flagged", by=by) for why, judges in by_reason.items())


def burst_judges(study: Study, origin: str = "") -> list[Judge]:
    """Of the burst that began with this judge. Without one, of the only burst: a hall must not go with a script."""
    origins = [burst.origin for burst in bursts_of(study)]
    if origin and origin not in origins:
        raise UserError(f"{study} has no burst {origin!r}.", command=f"`keyjury judges {study}` lists them.")
    if not origin and len(origins) > 1:
        raise UserError(
            f"{study} has {len(origins)} bursts. Choose one.", command="Use --burst. `keyjury judges` lists them."
        )
    return list(study.judges.filter(origin__in=[origin] if origin else origins, withdrawn=False).order_by("id"))


def exclude_burst(study: Study, origin: str = "", reason: str = "", by: str = "") -> int:
    return record(study, "judges", burst_judges(study, origin), reason or RULES["burst"], rule="burst", by=by)


@dataclass(frozen=True)
class Lifted:
    count: int
    remaining: Exclusion | None  # one in force that covers some of the same votes

    def __str__(self) -> str:
        said = f"Lifted {count(self.count, 'exclusion')}."
        if self.remaining:
            return f"{said} Not all of those votes count again, because {target_of(self.remaining)} is still excluded."
        return f"{said} Those votes count again." if self.count else said


def lift(study: Study, numbers: Sequence[int] = (), rule: str = "") -> Lifted:
    """The exclusions with these numbers, and all that a rule made."""
    chosen = list(study.exclusions.filter(pk__in=[number for number in numbers if number < 2**63]))
    if unknown := set(numbers) - {exclusion.pk for exclusion in chosen}:
        raise UserError(
            f"{study} has no exclusion {min(unknown)}.", command=f"`keyjury exclude {study} --list` shows them."
        )
    chosen += study.exclusions.in_force().filter(rule=rule) if rule else []
    return Lifted(sum(exclusions.lift(study, part) for part in batches(chosen)), overlapping(study, chosen))


def overlapping(study: Study, lifted: Sequence[Exclusion]) -> Exclusion | None:
    """An exclusion in force of the same judge, of one of their submissions, or of the same phrase."""
    in_force = history(study).filter(lifted=None)
    places = defaultdict(list)
    for part in batches(lifted):
        judges = [each.judge_id for each in part if each.judge_id]
        answers = [each.answer_id for each in part if each.answer_id]
        theirs = study.answers.filter(pk__in=answers).values("judge")
        same = Q(judge__in=judges) | Q(judge__in=theirs) | Q(answer__in=answers) | Q(answer__judge__in=judges)
        if found := in_force.filter(same).first():
            return found
        for each in part:
            places[normalise(each.phrase)].append((each.item_id, each.source_id))
    for pk, phrase, *place in in_force.exclude(phrase="").values_list("pk", "phrase", "item", "source"):
        for other in places[normalise(phrase)]:
            # None stands for every document, or for every source.
            if all(a == b or None in (a, b) for a, b in zip(place, other, strict=True)):
                return in_force.get(pk=pk)
    return None


def history(study: Study) -> QuerySet[Exclusion]:
    """Newest first, the lifted ones too."""
    related = study.exclusions.select_related("judge", "item__document", "source__run", "answer__judge")
    unneeded = ["item__document__text", "item__phrases", "item__lists", "source__run__trained_on", "judge__consent"]
    return related.defer(*unneeded).order_by("-id")


def submission_name(answer: Answer) -> str:
    return f"submission {answer.pk} by judge {answer.judge.code}"


def target_of(exclusion: Exclusion) -> str:
    if exclusion.judge:
        return f"judge {exclusion.judge.code}"
    if exclusion.answer:
        return submission_name(exclusion.answer)
    document = f" in document {exclusion.item.document.key}" if exclusion.item else ""
    return f"“{exclusion.phrase}”{document}" + (f" from {exclusion.source.name}" if exclusion.source else "")
