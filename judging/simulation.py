"""Made-up judges. They are admitted, assigned and stored by the same code as real ones."""

import random
from collections import defaultdict, deque
from dataclasses import replace
from functools import cache
from itertools import product
from statistics import fmean

from django.db import transaction

from extraction.common.progress import Progress, silent
from extraction.errors import UserError
from judging.designs.assignment import Assignment, Unit
from judging.designs.questionnaire import Questionnaire
from judging.dispatch import admission, fields, identity, quotas, recruiting
from judging.dispatch.next_document import assignment_at, next_position
from judging.dispatch.rounds import version_keys
from judging.dispatch.submission import submit
from judging.exclusions import counted
from judging.models import Judge, Study
from judging.setup.pooling import duplicate_key
from judging.setup.top_up import voted_rounds
from judging.signals import batch_stored

DEFAULT_RATES = {"author": 0.4, "random": 0.1}
OTHER_RATE = 0.2
DECOY_RATE = 0.05

Repeats = dict[tuple[int, int], float]  # a rate for each item's id and phrase's index


def simulate(
    study: Study,
    submissions: int,
    judges: int,
    rates: dict[str, float] | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> int:
    """Judges work in turn until the submissions are in, or the study has no more for them. Returns how many are."""
    names = study.source_names()
    check(study, names, submissions, judges, rates or {})
    by_position = [(DEFAULT_RATES | (rates or {})).get(name, OTHER_RATE) for name in names]
    repeats = repeat_rates(study, rates or {}) if study.options.top_up else {}
    study.change(simulated=True)
    options, rng = study.options, random.Random(f"{seed} {study.judges.count()}")
    steered = options.retire or options.close_when_decided or options.fixed_size
    waiting = deque(newcomer(study, rng) for _ in range(judges))
    if options.assign_by:
        waiting = deque(as_experts(study, list(waiting)))
    stored = steered_at = 0
    left = options.fixed_size - study.answers.count()
    while waiting and stored < submissions:
        goal = min(submissions, stored + (10 if steered else 200), left if stored < left else submissions)
        with transaction.atomic():
            while waiting and stored < goal:
                judge = simulate_submission(study, waiting.popleft(), by_position, repeats, rng, str(seed))
                if judge:
                    stored += 1
                    waiting.append(judge)
        # Steering reads the whole study, so a large one is steered less often; a fixed size is met exactly.
        if steered and (stored >= steered_at * 1.02 or stored in (submissions, left) or not waiting):
            steered_at = stored
            batch_stored.send(sender=Study, study=study)
            study.refresh_from_db()
        progress(stored, submissions)
    for judge in waiting:
        quotas.release_judge(study, judge)
    return stored


def check(study: Study, names: list[str], submissions: int, judges: int, rates: dict[str, float]) -> None:
    if study.judges.filter(simulated=False, done__gt=0).exists():
        raise UserError(f"{study} holds real votes, so simulated ones cannot be added. Simulate in a new study.")
    if study.state == Study.State.CLOSED:
        raise UserError(f"{study} is closed. Open it first, or simulate in a new study.")
    for name, rate in rates.items():
        if name not in names:
            raise UserError(f"{study} has no source {name!r}; it has {', '.join(names)}.")
        if not 0 <= rate <= 1:
            raise UserError(f"The rate of {name} must be from 0 to 1, not {rate}.")
    share = study.share or study.size
    if submissions > judges * share:
        raise UserError(
            f"{judges:,} judges with {share:,} documents each cannot make {submissions:,} submissions. Add judges."
        )


def newcomer(study: Study, rng: random.Random) -> Judge:
    about = {question: rng.choice(choices or [""]) for question, choices in study.options.questions}
    return Judge(code=f"sim{rng.getrandbits(48):012x}", about=about, simulated=True)


def as_experts(study: Study, newcomers: list[Judge]) -> list[Judge]:
    """They play the invited experts. If those are too few, more are invited, and the fields are dealt out to them."""
    names = list(study.invitations.order_by("id").values_list("name", flat=True))
    known, missing = list(fields.items_by_field(study)), len(newcomers) - len(names)
    for number in range(missing):
        names.append(f"Simulated expert {len(names) + 1}")
        recruiting.invite(study, names[-1:], known[number::missing] or [known[number % len(known)]])
    experts = identity.invited_judges(study, names[: len(newcomers)])
    for expert, made_up in zip(experts, newcomers, strict=True):
        if not expert.pk:
            expert.about, expert.simulated = made_up.about, True
    return experts


def repeat_rates(study: Study, given: dict[str, float]) -> Repeats:
    """A top-up's earlier phrases stay as good as they were judged, unless an earlier source of theirs has a rate."""
    rounds = [each for each in voted_rounds(study) if each != study]
    key, grades = cache(duplicate_key(study.options, study.corpus)), defaultdict(list)
    for each in rounds:
        designs = Questionnaire(each.options).designs
        rows = counted(each).values_list("item__document", "item__phrases", "shown", "values")
        for document, phrases, shown, values in rows.iterator():
            for (index, design), value in zip(product(shown, designs), values, strict=True):
                grades[document, key(phrases[index])].append((value - design.low) / (design.high - design.low))
    earlier, found = {version for each in rounds for version in version_keys(each)}, {}
    named = {at: given.get(run.name) for at, run in enumerate(study.runs()) if run.version_key in earlier}
    for item in study.items.all():
        for index, phrase in enumerate(item.phrases):
            chosen = [rate for at, rate in named.items() if rate is not None and index in item.lists[at]]
            if rates := chosen or grades[item.document_id, key(phrase)]:
                found[item.pk, index] = fmean(rates)
    return found


def simulate_submission(
    study: Study, judge: Judge, rates: list[float], repeats: Repeats, rng: random.Random, key: str
) -> Judge | None:
    """One answer. None when the judge is turned away or has finished."""
    if study.state == Study.State.CLOSED and not study.serves(judge):
        return None
    try:
        judge = judge if judge.pk else admission.enrol(study, judge)
    except admission.StudyFull:
        return None
    position = next_position(study, judge)
    if position is None:
        return None
    assignment = replace(assignment_at(study, judge.code, judge.step, position), key=key)
    questionnaire = Questionnaire(study.options)
    units = questionnaire.units(assignment)
    quality = unit_rates(assignment, study.options.design_description.unit, units, rates, repeats)
    replies = [design.simulate_reply(units, quality, rng) for design in questionnaire.designs]
    submit(judge, assignment, questionnaire.record(assignment, units, replies), round(rng.lognormvariate(3.4, 0.4), 1))
    return judge


def unit_rates(
    assignment: Assignment, kind: str, units: list[Unit], rates: list[float], repeats: Repeats
) -> list[float]:
    """What several sources offer is as good as they are on average."""
    found = []
    for unit in units:
        sources, known = unit.members or assignment.sources, None
        if kind == "phrase" and unit.members:
            sources = [at for at in assignment.sources if unit.members[0] in assignment.item.lists[at]]
            known = repeats.get((assignment.item.pk, unit.members[0]))
        rate = sum(rates[at] for at in sources) / len(sources) if known is None else known
        found.append(DECOY_RATE if unit.decoy else rate)
    return found
