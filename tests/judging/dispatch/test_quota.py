"""A crowd fills its quota exactly, whatever its judges do, and a panel can always finish."""

import random
from collections import Counter

import pytest
from django.db import connection
from django.db.models import Q
from django.test.utils import CaptureQueriesContext

from extraction.errors import UserError
from judging import exclusions, lifecycle
from judging.dispatch import quotas, recruiting
from judging.dispatch.payments import payments
from judging.models import Study
from tests.judging.dispatch.test_allocation import judgements, time_passes
from tests.support.factories import make_corpus, make_study
from tests.support.judges import Visitor

pytestmark = pytest.mark.django_db

FULL = "All places are taken"
# Documents, judgements per document, and documents per judge.
SHAPES = [(6, 2, 4), (3, 2, 2), (4, 3, 3), (5, 3, 3), (6, 1, 2), (4, 2, 4), (5, 4, 4), (3, 2, 1)]
PROLIFIC = {"recruiter": "prolific", "completion_code": "C0DE"}


def press(judge, page, action):
    return judge.send(page, page.form(action=action))


def recruit(study, name):
    return Visitor(study, f"?PROLIFIC_PID={name}")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(32))
def test_a_crowd_of_the_size_bought_fills_the_quota_exactly_in_any_order(seed):
    rng = random.Random(seed)
    size, quota, share = SHAPES[seed % len(SHAPES)]
    balance = {"ask": ["Language: A | B"], "balance": True} if rng.random() < 0.5 else {}
    study = make_study(size=size, per_document=quota, per_judge=share, **balance)
    actions = ["answer"] if seed < len(SHAPES) else ["answer", "answer", "twice", "skip", "skip", "stop"]
    pages = dict.fromkeys(Visitor(study) for _ in range(size * quota // share))
    while pages:
        judge, action = rng.choice(list(pages)), rng.choice(actions)
        if (page := pages[judge]) is None:
            page = judge.start(**{"about-0": rng.choice("AB")})
            assert page.document, page.text
        elif action in ("skip", "stop"):
            page = press(judge, page, action)
        else:
            page = [judge.answer(page) for _ in range(2 if action == "twice" else 1)][-1]
        pages[judge] = page if page.document else None
        if not page.document and action != "stop":
            del pages[judge]
    assert (judgements(study), study.state) == ([quota] * size, "closed")
    assert set(study.judges.values_list("done", flat=True)) == {share}


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.slow
def test_the_counts_stay_true_through_old_pages_lapses_and_exclusions(seed):
    rng = random.Random(seed)
    options = [{"per_document": 2, "per_judge": 3}, {"per_document": 2}, {"per_judge": 3}][seed % 3]
    study = make_study(size=5, **options, **PROLIFIC)
    shown = {recruit(study, f"p{number}"): [] for number in range(5)}
    for _ in range(45):
        judge, chance = rng.choice(list(shown)), rng.random()
        if chance < 0.06:
            time_passes()
            lifecycle.maintain()
        elif chance < 0.1:
            exclusions.exclude(study, "careless", judges=study.judges.all()[:1])
        elif chance < 0.3 or not shown[judge]:
            shown[judge].append(judge.start())
        else:
            page = rng.choice(shown[judge][-3:])
            action = rng.choice([None, None, None, "skip", "stop"])
            shown[judge].append(press(judge, page, action) if action else judge.answer(page))
        assert all(page.status == 200 for page in shown[judge])
        shown[judge] = [page for page in shown[judge] if page.document]
        judgements(study)
    for judge in shown:
        judge.finish()
    assert min(study.judges.values_list("done", flat=True)) >= study.share
    assert not study.items.filter(places__held_until=quotas.QUEUED).exists()


def test_a_skipped_document_is_exchanged_while_later_judges_can_still_judge_it():
    study = make_study(size=4, per_document=3, per_judge=2)
    Visitor(study).finish()
    judge = Visitor(study)
    page = judge.start()
    press(judge, page, "skip")
    seen = judge.finish()
    assert len(seen) == 2 and page.document not in seen


@pytest.mark.slow
@pytest.mark.parametrize("at_once", [True, False])
@pytest.mark.parametrize("seed", range(8))
def test_answering_a_skipped_document_after_back_never_leaves_the_quota_short(seed, at_once):
    """If nobody else acts between Skip and Back, it is filled exactly."""
    rng = random.Random(seed)
    size, quota, share = SHAPES[seed % len(SHAPES)]
    study = make_study(size=size, per_document=quota, per_judge=share)
    crowd, skipped = [Visitor(study) for _ in range(size * quota // share)], {}
    while crowd:
        judge = rng.choice(crowd)
        if judge in skipped:
            judge.answer(skipped.pop(judge))
        elif not (page := judge.start()).document:
            crowd.remove(judge)
        elif rng.random() < 0.5:
            judge.answer(page)
        else:
            press(judge, page, "skip")
            skipped[judge] = page
            if at_once:
                judge.answer(skipped.pop(judge))
    counts = judgements(study)
    assert (counts[0], study.state) == (quota, "closed")
    assert not at_once or (counts[-1], set(study.judges.values_list("done", flat=True))) == (quota, {share})


@pytest.mark.parametrize(("share", "counts", "done"), [(2, [1, 1, 1, 1], [2, 2]), (1, [1, 2], [2, 1])])
def test_a_skipped_document_that_went_to_another_judge_is_swapped_or_else_judged_twice(share, counts, done):
    study = make_study(size=2 * share, per_document=1, per_judge=share)
    first, second = Visitor(study), Visitor(study)
    page = first.start()
    press(first, page, "skip")
    if second.start().document == page.document and share > 1:  # it is to be reserved, but not yet shown
        press(second, second.open(), "skip")
    first.answer(page)
    first.finish(), second.finish()
    assert (judgements(study), study.state) == (counts, "closed")
    assert list(study.judges.order_by("id").values_list("done", flat=True)) == done


def test_a_begun_share_is_kept_after_stop_until_it_lapses():
    study = make_study(size=3, per_document=1, per_judge=3)
    judge = Visitor(study)
    press(judge, judge.answer(judge.start()), "stop")
    assert FULL in Visitor(study).open().text
    assert judge.open().document and FULL in Visitor(study).open().text
    time_passes()
    assert Visitor(study).start().document


@pytest.mark.parametrize("share", [0, 1])
def test_stopping_before_any_answer_gives_the_place_to_one_judge_only(share):
    study = make_study(size=1, per_document=1, per_judge=share)
    first, second = Visitor(study), Visitor(study)
    press(first, first.start(), "stop")
    assert first.open().document and FULL in second.open().text
    press(first, first.open(), "stop")
    assert second.start().document and not first.open().document


def test_a_judge_is_asked_to_come_back_while_a_document_is_only_reserved():
    study = make_study(size=2, per_document=1)
    walker, judge = Visitor(study), Visitor(study)
    walker.start()
    page = judge.answer(judge.start())
    assert "nothing left" not in page.text and "later" in page.text
    time_passes()
    assert len(judge.finish()) == 1 and (judgements(study), study.state) == ([1, 1], "closed")


@pytest.mark.parametrize("options", [{"per_document": 1}, {"panel": 1}])
def test_a_full_study_never_says_that_it_is_open(options):
    study = make_study(size=2, **options)
    Visitor(study).finish()
    with pytest.raises(UserError, match="every document has all the submissions"):
        lifecycle.open_study(study)
    lifecycle.close(study)
    lifecycle.open_study(study)
    assert (study.state, study.closed_because, study.reopened) == ("closed", "quota", False)
    study.change(state="open", closed_because="")
    lifecycle.maintain()
    assert Study.objects.get().state == "closed"


@pytest.mark.slow
@pytest.mark.parametrize("leaver", range(3))
@pytest.mark.parametrize("answered", [0, 1])
def test_a_replacement_gets_the_work_of_the_judge_who_left(leaver, answered):
    study = make_study(per_document=2, per_judge=4, **PROLIFIC)
    pages = {judge: judge.start() for judge in (recruit(study, f"p{number}") for number in range(3))}
    gone = list(pages)[leaver]
    page = pages.pop(gone)
    if answered:
        gone.answer(page)
    replacement = recruit(study, "new")
    pages[replacement] = replacement.start()
    for _ in range(4):
        pages = {judge: judge.answer(page) for judge, page in pages.items()}
    assert all("C0DE" in page.text for page in pages.values())
    assert (judgements(study)[0], study.state) == (2, "closed")


@pytest.mark.parametrize("options", [{"per_document": 1}, {"panel": 1}])
def test_a_replacement_gets_work_without_a_share_too(options):
    study = make_study(size=1, **options, **PROLIFIC)
    recruit(study, "gone").start()
    assert recruit(study, "new").finish() == ["d1"] and Study.objects.get().state == "closed"


def test_lifting_an_exclusion_gives_a_judge_at_work_their_share_back():
    study = make_study(size=4, per_document=1, per_judge=4)
    judge = Visitor(study)
    judge.answer(judge.start())
    exclusions.lift(study, exclusions.exclude(study, "by mistake", judges=study.judges.all()))
    assert FULL in Visitor(study).start().text
    assert len(judge.finish()) == 3 and judgements(study) == [1] * 4


def test_replacements_do_not_pile_up_on_the_page_of_a_judge_who_left():
    study = make_study(size=6, per_document=1, per_judge=1, **PROLIFIC)
    left = recruit(study, "leaver").start().document
    assert all(recruit(study, f"p{number}").finish() for number in range(5))
    assert [recruit(study, f"late{number}").start().document for number in range(4)].count(left) == 1


def test_judges_who_hold_only_their_open_document_keep_their_share():
    """That is how the first release stored a study in mid-run."""
    study = make_study(per_document=2, per_judge=4)
    crowd = [Visitor(study), Visitor(study)]
    for visitor in crowd:
        visitor.answer(visitor.answer(visitor.start()))
        judge = study.judges.latest("id")
        quotas.release(study, judge, judge.places.filter(step__gt=judge.step))
    assert len(Visitor(study).finish()) == 4 and FULL in Visitor(study).start().text
    assert [len(visitor.finish()) for visitor in crowd] == [2, 2]
    assert (judgements(study), study.state) == ([2] * 6, "closed")


def test_a_submission_takes_the_same_few_statements_at_any_size():
    counts = []
    for size, share in [(6, 3), (250, 240)]:
        study = make_study(f"of{size}", make_corpus(size, name=f"of{size}"), per_document=2, per_judge=share)
        judge = Visitor(study)
        page = judge.start()
        with CaptureQueriesContext(connection) as statements:
            judge.answer(page)
        counts.append(len([one for one in statements if "SAVEPOINT" not in one["sql"]]))
        assert sum(judgements(study)) == 1
    assert counts == [15, 15]


@pytest.mark.slow
@pytest.mark.parametrize("how", ["stop", "walk away", "exclude the judge", "exclude the submission"])
def test_a_seat_comes_free_and_the_panel_closes_when_it_has_finished(how):
    study = make_study(size=3, panel=2)
    tester, member = Visitor(study), Visitor(study)
    page = tester.start()
    member.finish()
    assert FULL in Visitor(study).open().text
    if how == "stop":
        press(tester, page, "stop")
    elif how == "walk away":
        time_passes()
    else:
        tester.answer(page)
        answer = study.answers.latest("id")
        target = {"judges": [answer.judge]} if how == "exclude the judge" else {"answers": [answer]}
        exclusions.exclude(study, "my own test", **target)
    second = Visitor(study)
    second.start()
    if how in ("stop", "walk away"):
        assert not tester.open().document
    assert len(second.finish()) == 3 and Study.objects.get().state == "closed"
    exclusions.withdraw(Study.objects.get(), study.judges.latest("id"))
    assert len(Visitor(study).finish()) == 3


@pytest.mark.slow
@pytest.mark.parametrize("share", [0, 4])
def test_substitutes_judge_the_documents_on_which_members_submissions_are_excluded(share):
    study = make_study(size=4, panel=2, per_judge=share, recruiter="invitation")
    first, second, third, fourth, fifth = (
        Visitor(study, f"?invitation={each.token}") for each in recruiting.invite(study, list("ABCDE"))
    )
    documents = first.finish()
    second.finish()
    lost = Q(item__position=3) | Q(item__position=1, judge__recruiter_id="A")
    exclusions.exclude(study, "too fast", answers=study.answers.filter(lost))
    assert study.state == "open" and not first.open().document
    assert third.finish() == [documents[1], documents[3]] and Study.objects.get().state == "open"
    assert fourth.start().document == documents[3] and FULL in fifth.open().text
    fourth.finish()
    assert Counter(exclusions.counted(study).values_list("item__position", flat=True)) == dict.fromkeys(range(4), 2)
    assert Study.objects.get().state == "closed"
    assert [row["complete"] for row in payments(study) if row["judge"]] == [True] * 4


def test_lifting_the_exclusion_of_a_submission_closes_the_panel_again():
    study = make_study(size=2, panel=1)
    Visitor(study).finish()
    made = exclusions.exclude(study, "too fast", answers=study.answers.all()[:1])
    assert study.state == "open"
    exclusions.lift(study, made)
    assert study.state == "closed"


def test_a_member_who_has_answered_keeps_their_seat_after_stop():
    study = make_study(size=2, panel=1)
    member = Visitor(study)
    press(member, member.answer(member.start()), "stop")
    time_passes()
    assert FULL in Visitor(study).open().text and len(member.finish()) == 1


@pytest.mark.parametrize("how", ["excluded", "lapsed"])
def test_a_late_submission_without_a_seat_is_kept_but_displaces_nobody(how):
    study = make_study(size=2, panel=2)
    tester, first, second = (Visitor(study) for _ in range(3))
    page = tester.start()
    if how == "excluded":
        page = tester.answer(page)
        exclusions.exclude(study, "my own test", answers=study.answers.all())
    else:
        time_passes()
    assert first.start().document and second.start().document
    assert not tester.open().document and not tester.answer(page).document
    assert [len(judge.finish()) for judge in (first, second)] == [2, 2]
    assert exclusions.counted(study).count() == 4 and study.answers.count() == 5 + (how == "excluded")
    assert Study.objects.get().state == "closed"


@pytest.mark.parametrize(
    "options",
    [{"size": 3, "panel": 2}, {"size": 5, "panel": 2, "per_judge": 3}, {"size": 3, "per_document": 2, "per_judge": 3}],
)
def test_a_skipped_document_comes_round_again_and_the_page_says_why(options):
    study = make_study(**options)
    documents, judge = Visitor(study).finish(), Visitor(study)
    skipped = judge.start()
    page = press(judge, skipped, "skip")
    for _ in range(2):
        assert "You skipped this" not in page.text
        page = judge.answer(page)
    for again in (page, press(judge, page, "skip")):
        assert again.document == skipped.document and "You skipped this" in again.text
    assert Study.objects.get().state == "open" and not judge.answer(again).document
    assert sorted(study.answers.values_list("item__document__key", flat=True)) == sorted(documents * 2)
    assert Study.objects.get().state == "closed"
