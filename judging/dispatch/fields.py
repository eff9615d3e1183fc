"""Sharing each field's documents among the experts who cover it.

An expert's documents are stored as duties, which never lapse. `share_out` is the only code that makes them. It runs
after anything that changes what a document lacks: an invitation, a hand-over, a pass, an exclusion or a withdrawal.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from extraction.common.wording import count, listing
from extraction.errors import UserError
from extraction.models import Corpus
from extraction.text.normal import normalise
from judging.dispatch import identity, rounds
from judging.models import Answer, Duty, Invitation, Item, Judge, Study

BLANK = "(none)"  # the field of a document without a value
MAX_FIELDS = 200
BATCH = 500


@dataclass
class Expert:
    invitation: Invitation
    judge: Judge  # unsaved until they start
    available: bool  # neither excluded nor withdrawn
    done: set[int] = field(default_factory=set)  # these four hold items' ids
    passed: set[int] = field(default_factory=set)
    elsewhere: set[int] = field(default_factory=set)  # answered in another round
    to_do: set[int] = field(default_factory=set)

    def covers(self, name: str) -> bool:
        """Another round may spell the field differently."""
        return self.invitation.covers is None or normalise(name) in map(normalise, self.invitation.covers)

    def can_take(self, item: int) -> bool:
        return self.available and not any(item in had for had in (self.done, self.passed, self.elsewhere, self.to_do))


def columns_of(corpus: Corpus) -> list[str]:
    """Those that could name a field."""
    found: set[str] = set()
    for extra, split in corpus.documents.values_list("extra", "split").distinct().iterator():
        found.update(extra, ["split"] if split else [])
    return sorted(found)


def column_named(corpus: Corpus, name: str) -> str:
    known = columns_of(corpus)
    for column in [name, *known]:
        if column in known and normalise(column) == normalise(name):
            return column
    offer = f"Choose from {listing(known)}." if known else "Import it with a column that gives each document's field."
    raise UserError(f"{corpus} has no further column {name!r}. {offer}")


def check_number(study: Study) -> None:
    if study.options.assign_by and (number := len(items_by_field(study))) > MAX_FIELDS:
        raise UserError(
            f"The column {study.options.assign_by!r} has {number:,} different values, but a study can have at most "
            f"{MAX_FIELDS} fields. Choose another column."
        )


def items_by_field(study: Study) -> dict[str, list[int]]:
    """Values that differ only in case or spacing are one field, as in a split of the results."""
    names: dict[str, str] = {}
    found = defaultdict(list)
    for item, extra, split in study.items.order_by("position").values_list("pk", "document__extra", "document__split"):
        value = " ".join({"split": split, **extra}.get(study.options.assign_by, "").split())
        found[names.setdefault(normalise(value), value or BLANK)].append(item)
    return dict(sorted(found.items()))


def fields_named(study: Study, values: Sequence[str]) -> list[str]:
    """As the study spells them."""
    if not study.options.assign_by:
        raise UserError(f"{study} has no fields.", command="Create a study with --assign-by COLUMN.")
    known = {normalise(name): name for name in items_by_field(study)}
    for value in values:
        if normalise(value) not in known:
            raise UserError(f"{study} has no field {value!r}. Its fields are {listing(known.values())}.")
    return sorted({known[normalise(value)] for value in values})


def experts_of(study: Study) -> list[Expert]:
    """Oldest invitation first."""
    invitations = list(study.invitations.order_by("pk"))
    judges = identity.invited_judges(study, [each.name for each in invitations])
    gone = set(Judge.objects.filter(study__in=study.rounds(), withdrawn=True).values_list("code", flat=True))
    gone |= set(study.exclusions.in_force().values_list("judge__code", flat=True))
    experts = {
        each.pk: Expert(each, judge, judge.code not in gone) for each, judge in zip(invitations, judges, strict=True)
    }
    by_judge = {expert.judge.pk: expert for expert in experts.values()}
    for judge_id, item in study.answers.filter(judge__in=by_judge).values_list("judge", "item"):
        by_judge[judge_id].done.add(item)
    for invitation, item, passed in Duty.objects.filter(invitation__in=experts).values_list(
        "invitation", "item", "passed"
    ):
        if item not in (expert := experts[invitation]).done:
            (expert.passed if passed else expert.to_do).add(item)
    if study.series:
        every = set(study.items.values_list("pk", flat=True))
        for expert in experts.values():
            new = rounds.new_items(study, expert.judge, study.items.order_by("position"), study.size)
            expert.elsewhere = every - {item.pk for item in new}
            expert.to_do -= expert.elsewhere
    return list(experts.values())


def wanting(study: Study) -> QuerySet[Any]:
    """The items that need more submissions, each with that number as `wanted`. `judged` has those of other rounds."""
    excluded = study.exclusions.in_force()
    counts = ~Q(answers__in=excluded.exclude(answer=None).values("answer"))
    counts &= ~Q(answers__judge__in=excluded.exclude(judge=None).values("judge"))
    wanted = study.options.per_document - F("judged") - Count("answers", filter=counts)
    return study.items.values("pk").annotate(wanted=wanted).filter(wanted__gt=0)


def lacking(study: Study, experts: list[Expert]) -> Counter[int]:
    """For each item, how many more experts it needs. The number is negative where it has too many."""
    lack = Counter(dict(wanting(study).values_list("pk", "wanted")))
    lack.subtract(item for expert in experts if expert.available for item in expert.to_do)
    return lack


def share_out(study: Study, anew: Callable[[str], bool] = lambda name: False, preferred: Collection[str] = ()) -> None:
    """Give each document the experts that it lacks, always one with the fewest documents of its field.

    In the fields for which `anew` holds, the documents of experts who have not started are shared again too.
    The `preferred` experts come before all others.
    """
    if not study.options.assign_by:
        return
    by_field, rng = items_by_field(study), random.Random(study.options.seed)
    with study.locked():
        experts = experts_of(study)
        before = [set(expert.to_do) for expert in experts]
        for expert, (name, items) in product(experts, by_field.items()):
            # An expert who no longer covers a field gives up its documents, even if they have started.
            if anew(name) and not (expert.judge.pk and expert.covers(name)):
                expert.to_do.difference_update(items)
        lack = lacking(study, experts)
        take_back_surplus(experts, lack)
        for name, items in by_field.items():
            team = {each.invitation.name: each for each in experts if each.covers(name)}
            load = {who: len((each.done | each.to_do).intersection(items)) for who, each in team.items()}
            for item in (item for item in items if lack[item] > 0):
                able = [who for who, each in team.items() if each.can_take(item)]
                rng.shuffle(able)  # so that the same experts are not always paired
                able.sort(key=lambda who: (who not in preferred, load[who]))
                for who in able[: lack[item]]:
                    team[who].to_do.add(item)
                    load[who] += 1
        for expert, had in zip(experts, before, strict=True):
            store_duties(expert, had)


def take_back_surplus(experts: list[Expert], lack: Counter[int]) -> None:
    """After a lifted exclusion or a late submission, whoever got the document last does not have to judge it."""
    if min(lack.values(), default=0) >= 0:
        return
    by_invitation = {expert.invitation.pk: expert for expert in experts if expert.available}
    duties = Duty.objects.filter(invitation__in=by_invitation).order_by("-pk")
    for invitation, item in duties.values_list("invitation", "item"):
        if lack[item] < 0 and item in by_invitation[invitation].to_do:
            by_invitation[invitation].to_do.remove(item)
            lack[item] += 1


def store_duties(expert: Expert, before: set[int]) -> None:
    dropped = sorted(before - expert.to_do)
    for start in range(0, len(dropped), BATCH):
        expert.invitation.duties.filter(item__in=dropped[start : start + BATCH]).delete()
    Duty.objects.bulk_create(Duty(invitation=expert.invitation, item_id=item) for item in sorted(expert.to_do - before))


def duties_of(study: Study, judge: Judge) -> QuerySet[Duty]:
    """Those that the judge has not answered."""
    answered = Answer.objects.filter(judge=judge.pk or 0, item=OuterRef("item"))
    return Duty.objects.filter(~Exists(answered), invitation__study=study, invitation__name=judge.recruiter_id)


def documents_left(study: Study, judge: Judge) -> QuerySet[Item]:
    return Item.objects.filter(pk__in=duties_of(study, judge).filter(passed=False).values("item")).order_by("position")


def next_position(study: Study, judge: Judge) -> int | None:
    """Each skip moves the judge one further along their list, and after its end the skipped documents come round."""
    skipped = judge.step - judge.done
    left = rounds.new_items(study, judge, documents_left(study, judge), skipped + 1)
    return left[skipped % len(left)].position if left else None


def pass_on(study: Study, judge: Judge, item: Item) -> None:
    """The document is outside the expert's competence, so it goes to another expert of its field."""
    with study.locked():
        duties_of(study, judge).filter(item=item).update(passed=True)
        share_out(study)


def hand_over(study: Study, name: str, recipients: Sequence[str]) -> str:
    """Share what an expert has left among the recipients, who then cover those fields, or among the other experts.

    Unless the expert is one of the recipients, they get no more documents. Gives a sentence about who got them.
    """
    fields_named(study, [])
    by_field = items_by_field(study)
    with study.locked():
        experts = {expert.invitation.name: expert for expert in experts_of(study)}
        for each in [name, *recipients]:
            if each not in experts:
                raise UserError(f"{study} has no expert named {each!r}. Invite them first, or check the spelling.")
        giver = experts[name]
        moved = {each for each, items in by_field.items() if giver.to_do.intersection(items)}
        for taker in (experts[each] for each in recipients):
            if not taker.available:
                raise UserError(f"{taker.invitation.name} is excluded or has withdrawn. Choose another expert.")
            if taker.invitation.covers is not None:
                taker.invitation.covers = sorted(moved.union(taker.invitation.covers))
                taker.invitation.save()
        if name not in recipients:
            giver.invitation.covers = []
            giver.invitation.save()
        duties_of(study, giver.judge).filter(passed=False).delete()
        share_out(study, preferred=recipients)
        got = {
            each.invitation.name: len(each.to_do - experts[each.invitation.name].to_do) for each in experts_of(study)
        }
    gains = [f"{who} gets {number:,}" for who, number in got.items() if number] or ["No other expert gets any"]
    return f"{name} had {count(len(giver.to_do), 'document')} left. {listing(gains)}."
