import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from judging import exclusions, lifecycle
from judging.dispatch import quotas
from judging.dispatch.next_document import walk
from judging.models import Place
from tests.support.factories import make_study
from tests.support.judges import Visitor

pytestmark = pytest.mark.django_db


def judgements(study):
    """Answers that count, for each document; the items' own counters must agree."""
    counts = Counter(exclusions.counted(study).values_list("item", flat=True))
    held = Counter(Place.objects.exclude(held_until=None).values_list("item", flat=True))
    items = list(study.items.all())
    assert [(item.judged, item.load) for item in items] == [(counts[i.pk], counts[i.pk] + held[i.pk]) for i in items]
    study.refresh_from_db()
    return sorted(item.judged for item in items)


def time_passes():
    Place.objects.filter(held_until__lt=quotas.QUEUED).update(held_until=timezone.now() - timedelta(seconds=1))


@given(st.text(), st.integers(1, 400))
def test_every_walk_visits_every_document_once(code, size):
    assert sorted(walk(code, step, size) for step in range(size)) == list(range(size))


def test_a_study_closes_by_itself_when_every_document_has_its_judgements():
    study = make_study(per_document=3, per_judge=2)
    assert [len(Visitor(study).finish()) for _ in range(10)] == [2] * 9 + [0]
    assert (judgements(study), study.state, study.closed_because) == ([3] * 6, "closed", "quota")


def test_order_and_first_language_are_balanced():
    study = make_study(per_document=8, per_judge=2, ask=["First language: English | Other"], balance=True)
    languages = ["English"] * 16 + ["Other"] * 8
    random.Random(0).shuffle(languages)
    for language in languages:
        Visitor(study).finish(**{"about-0": language})
    firsts = Counter(study.answers.filter(step=0).values_list("item", flat=True))
    others = Counter(answer.item_id for answer in study.answers.all() if "Other" in answer.judge.about.values())
    assert len(firsts) == 6 and set(firsts.values()) <= {3, 4, 5}
    assert len(others) == 6 and set(others.values()) <= {2, 3}


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_fifty_judges_at_once_fill_the_quota_exactly():
    study = make_study(size=20, per_document=3, per_judge=2)

    def work(_):
        try:
            return len(Visitor(study).finish())
        finally:
            connection.close()

    with ThreadPoolExecutor(50) as pool:
        shares = list(pool.map(work, range(50)))
    assert sorted(shares) == [0] * 20 + [2] * 30
    assert (judgements(study), study.state) == ([3] * 20, "closed")


def test_a_walker_holds_a_place_until_it_lapses_and_can_still_finish_their_share():
    study = make_study(size=2, per_document=1, per_judge=2)
    walker, other = Visitor(study), Visitor(study)
    page = walker.start()
    assert "All places are taken" in other.open().text
    time_passes()
    assert len(other.finish()) == 2
    assert (judgements(study), study.state) == ([1, 1], "closed")
    assert walker.open().document == page.document
    assert len(walker.finish()) == 2
    assert judgements(study) == [2, 2]


def test_skipping_does_not_finish_a_share():
    study = make_study(size=3, per_judge=2, completion_code="C0DE")
    judge = Visitor(study)
    page = judge.answer(judge.start())
    for _ in range(5):
        page = judge.send(page, page.form(action="skip"))
    assert "C0DE" in judge.answer(page).text and judgements(study) == [0, 1, 1]


def test_a_script_that_only_takes_places_is_reported_and_can_be_turned_out():
    study = make_study(per_document=1)
    before = study.version()
    for _ in range(6):
        Visitor(study).start()
    study.refresh_from_db()
    assert "All places are taken" in Visitor(study).open().text and study.version() != before
    call_command("exclude", study.slug, "--rule", "burst")
    assert len(Visitor(study).finish()) == 6


def test_link_previews_take_no_place():
    study = make_study(size=1, per_document=1)
    for _ in range(5):
        Visitor(study).open()
    assert Visitor(study).finish() == ["d1"]


def test_skipping_or_stopping_frees_the_place_at_once():
    study = make_study(size=1, per_document=1)
    for action in ("skip", "stop"):
        judge = Visitor(study)
        page = judge.start()
        judge.send(page, page.form(action=action))
        assert page.document and judgements(study) == [0]
    assert Visitor(study).finish() == ["d1"]


def test_an_exclusion_reopens_its_places_and_lifting_it_takes_them_again():
    study = make_study(size=2, per_document=1)
    Visitor(study).finish()
    made = exclusions.exclude(study, "careless", judges=study.judges.all())
    assert (judgements(study), study.state) == ([0, 0], "open")
    assert exclusions.exclude(study, "again", judges=study.judges.all()) == []
    exclusions.exclude(study, "too fast", answers=study.answers.all()[:1])
    assert exclusions.lift(study, made) == 1
    assert (judgements(study), study.answers.count(), study.exclusions.count()) == ([0, 1], 2, 2)
    assert len(Visitor(study).finish()) == 1
    assert (judgements(study), study.state) == ([1, 1], "closed")


def test_an_excluded_judges_later_answers_fill_no_quota():
    study = make_study(size=2, per_document=1)
    judge = Visitor(study)
    page = judge.answer(judge.start())
    exclusions.exclude(study, "careless", judges=study.judges.all())
    judge.answer(page)
    assert judgements(study) == [0, 0]


def test_closing_by_hand_is_not_undone_by_an_exclusion():
    study = make_study(size=2, per_document=1)
    Visitor(study).finish()
    lifecycle.close(study)
    exclusions.exclude(study, "careless", judges=study.judges.all())
    assert (judgements(study), study.state) == ([0, 0], "closed")


def test_withdrawing_deletes_the_answers_reopens_their_places_and_blocks_a_late_post():
    study = make_study(size=3, per_document=1, ask=["Age"])
    judge = Visitor(study)
    pending = judge.answer(judge.answer(judge.start(**{"about-0": "34"})))
    page = judge.open(study.judges_path + "withdraw/")
    page.url = page.all("//form/@action")[0]
    assert "have been deleted" in judge.send(page, page.form(action="withdraw")).text
    judge.answer(pending)
    assert (judgements(study), study.answers.count(), study.judges.get().about) == ([0, 0, 0], 0, {})


def test_a_panel_is_closed_to_others_and_shares_one_order():
    study = make_study(panel=2, sources=list("abcd"), sources_per_page=2)
    first, second, third = (Visitor(study).finish() for _ in range(3))
    assert first == second and len(first) == 6 and third == []
    assert len({(answer.item_id, *(s[0] for s in answer.scores)) for answer in study.answers.all()}) == 6
