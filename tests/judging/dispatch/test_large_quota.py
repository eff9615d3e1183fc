"""A crowd fills a larger quota exactly, at any pace."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from judging import exclusions, lifecycle
from judging.dispatch import admission, quotas, reservation, shares, submission
from judging.dispatch.next_document import assignment_at, next_position
from judging.models import Judge, Place, Study
from judging.simulation import newcomer, simulate_submission
from tests.judging.dispatch.test_allocation import judgements, time_passes
from tests.support.factories import make_study

pytestmark = pytest.mark.django_db

# Documents, judgements per document, and documents per judge.
SHAPES = [(42, 2, 7), (32, 2, 4), (48, 3, 6), (30, 1, 10), (24, 3, 2)]


def answer(study, judge, rng):
    return simulate_submission(study, judge, [0.5] * 3, {}, rng, "key")


def skip(study, judge):
    position = next_position(study, judge)
    submission.skip(judge, assignment_at(study, judge.code, judge.step, position))


def held(judge):
    return Place.objects.filter(judge=judge).exclude(held_until=None).count()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_a_crowd_fills_it_exactly_at_any_pace(seed):
    rng = random.Random(seed)
    size, quota, share = SHAPES[seed % len(SHAPES)]
    study = make_study(size=size, per_document=quota, per_judge=share)
    crowd = [newcomer(study, rng) for _ in range(size * quota // share)]
    pace = {judge.code: rng.choice([1, 1, 30, 1000] if seed % 2 else [1]) for judge in crowd}
    disliked = set(rng.sample(range(size), seed % 3 * 2))  # everyone skips these once
    skipped = set()
    while crowd:
        (judge,) = rng.choices(crowd, [pace[judge.code] for judge in crowd])
        if not judge.pk:
            admission.enrol(study, judge)
            pace[judge.code] = rng.choice(list(pace.values()))
        elif (page := (judge.code, next_position(study, judge)))[1] in disliked and page not in skipped:
            skipped.add(page)
            skip(study, judge)
        else:
            assert answer(study, judge, rng)
        crowd = [judge for judge in crowd if judge.done < share]
    assert (judgements(study), study.state) == ([quota] * size, "closed")


def test_a_start_reserves_the_whole_share():
    rng, study = random.Random(0), make_study(size=100, per_document=2, per_judge=20)
    crowd = [admission.enrol(study, newcomer(study, rng)) for _ in range(10)]
    assert set(map(held, crowd)) == {20} and not admission.has_room(study)
    late = newcomer(study, rng)
    with pytest.raises(admission.StudyFull):
        admission.enrol(study, late)
    assert late.pk is None and study.judges.count() == 10
    exclusions.exclude(study, "careless", judges=crowd[:1])
    assert admission.enrol(study, late).pk and not admission.has_room(study)
    time_passes()
    lifecycle.maintain()
    assert admission.has_room(study)


def test_a_judge_who_has_every_free_document_exchanges_one():
    rng, study = random.Random(0), make_study(size=3, per_document=2, per_judge=2)
    crowd = [Judge.objects.create(study=study, code=code) for code in "abc"]
    items = list(study.items.order_by("position"))
    for judge, positions in zip(crowd, [(0, 1), (1, 0), (2,)], strict=True):
        quotas.hold(study, judge, [items[at] for at in positions], 0)
        quotas.start_turn(study, judge)
    shares.complete_shares(study)
    assert list(map(held, crowd)) == [2, 2, 2]
    assert all(answer(study, judge, rng) for judge in crowd * 2) and judgements(study) == [2, 2, 2]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
def test_a_crowd_that_holds_only_part_of_its_shares_fills_it_exactly(seed):
    """That is how release 82a375a stored a large study in mid-run."""
    rng = random.Random(seed)
    size, quota, share = SHAPES[seed]
    study = make_study(size=size, per_document=quota, per_judge=share)
    crowd = [newcomer(study, rng) for _ in range(size * quota // share)]
    for judge in crowd[: len(crowd) - seed % 2 * 3]:
        judge.study = study
        judge.save()
        reservation.reserve(study, judge, rng.randint(1, share // 2))
        quotas.start_turn(study, judge)
    while crowd:
        assert answer(study, rng.choice(crowd), rng)
        crowd = [judge for judge in crowd if judge.done < share]
    assert (judgements(study), study.state) == ([quota] * size, "closed")


@pytest.mark.parametrize(("share", "done"), [(10, [0] * 3 + [10] * 30), (0, None)])
@pytest.mark.django_db(transaction=True)
@pytest.mark.slow
def test_judges_at_the_same_moment_fill_it_exactly(share, done):
    study = make_study(size=150, per_document=2, per_judge=share)

    def work(seed):
        rng, own = random.Random(seed), Study.objects.get()
        judge = Judge(code=f"judge{seed}", network="hall")
        try:
            while answer(own, judge, rng):
                if judge.done == 3 and seed < 4:
                    skip(own, judge)
            return judge.done
        finally:
            connection.close()

    with ThreadPoolExecutor(12) as pool:
        found = sorted(pool.map(work, range(33)))
    assert (judgements(study), study.state) == ([2] * 150, "closed") and found == (done or found)
    assert len(set(study.judges.values_list("origin", flat=True))) == 1


def test_excluding_a_judge_takes_the_same_statements_however_much_they_did():
    rng, study = random.Random(0), make_study(size=30, per_document=2, per_judge=20)
    counts = []
    for done in (2, 12):
        judge = newcomer(study, rng)
        assert all(answer(study, judge, rng) for _ in range(done))
        with CaptureQueriesContext(connection) as statements:
            exclusions.exclude(study, "careless", judges=[judge])
        counts.append(len(statements))
    assert counts[0] == counts[1] and sum(judgements(study)) == 0
