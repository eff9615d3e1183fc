"""A recruited judge gets either work, or a way back, and stays on the list of whom to pay."""

import pytest

from judging import lifecycle
from judging.dispatch import payments as paying
from judging.dispatch import recruiting
from judging.models import Answer, Judge
from judging.serving import tickets
from tests.support.factories import make_study
from tests.support.judges import Visitor

pytestmark = pytest.mark.django_db

PROLIFIC = "https://app.prolific.com/submissions/complete?cc="
SONA = "https://school.example/webstudy_credit.aspx?experiment_id=1&credit_token=T0KEN&survey_code=XXXX"
COMPLETED, NO_CODE = (["C0DE"], [PROLIFIC + "C0DE"]), ([], ["https://app.prolific.com/"])
STOPS = {"paused": lifecycle.pause, "closed": lifecycle.close}


def prolific(**options):
    return make_study(**{"recruiter": "prolific", "completion_code": "C0DE", "per_judge": 2} | options)


def recruit(study, name="ann"):
    return Visitor(study, f"?{recruiting.parameter(study)}={name}")


def way_back(page):
    return page.all("//*[@class='code']/text()"), page.all("//a[@class='button']/@href")


def listed(study, *columns):
    columns = columns or ("status", "interruption", "submissions")
    return {row["recruiter_id"]: tuple(row[name] for name in columns) for row in paying.payments(study)}


def withdraw(visitor, study):
    page = visitor.open(f"{study.judges_path}withdraw/")
    page.url = study.judges_path
    return page, visitor.send(page, page.form(action="withdraw"))


def restore_empty_backup(study):
    study.answers.all().delete()
    study.judges.all().delete()
    study.items.update(load=0, judged=0, tally={})


@pytest.fixture
def clock(monkeypatch):
    """Seconds that a test can move on."""
    now = [2e9]
    monkeypatch.setattr(tickets.time, "time", lambda: now[0])
    return now


@pytest.mark.parametrize("state", STOPS)
def test_whoever_consents_as_the_study_stops_gets_the_code_and_keeps_their_id(state):
    study = prolific(consent="We publish it.")
    judge = recruit(study)
    welcome = judge.open()
    STOPS[state](study)
    assert "agree" in judge.send(welcome, welcome.form()).error
    assert way_back(judge.send(welcome, welcome.form(consent="1"))) == COMPLETED
    assert way_back(judge.open(study.judges_path)) == way_back(recruit(study).open()) == COMPLETED
    assert listed(study) == {"ann": ("incomplete", state, 0)} and not Judge.objects.exists()

    lifecycle.open_study(study)
    judge.url = study.judges_path
    assert len(judge.finish(consent="1")) == 2
    assert listed(study) == {"ann": ("complete", state, 2)}


@pytest.mark.parametrize("answered", [0, 1])
@pytest.mark.parametrize("state", STOPS)
def test_a_judge_at_work_gets_the_code_when_the_study_stops(state, answered):
    study = prolific()
    judge = recruit(study)
    page = judge.start()
    if answered:
        judge.answer(page)
    STOPS[state](study)
    assert way_back(judge.open()) == COMPLETED
    assert listed(study) == {"ann": ("incomplete", state, answered)}


@pytest.mark.parametrize("state", [*STOPS, "draft"])
def test_a_latecomer_gets_a_way_back_but_not_the_completion_code(state):
    study = prolific(draft=state == "draft")
    if state in STOPS:
        STOPS[state](study)
    page = recruit(study).open()
    assert way_back(page) == NO_CODE and b"C0DE" not in page.response.content
    assert "return the study on Prolific" in page.text
    assert listed(study) == {"ann": ("not started", state, 0)} and not Judge.objects.exists()


def test_a_made_up_id_does_not_reveal_sonas_credit_token():
    study = make_study(recruiter="sona", return_url=SONA)
    lifecycle.close(study)
    page = recruit(study).open()
    assert way_back(page) == ([], ["https://school.example/"]) and b"T0KEN" not in page.response.content


def test_made_up_ids_cannot_fill_the_list(monkeypatch):
    monkeypatch.setattr(paying, "MAX_INTERRUPTIONS", 2)
    study = prolific()
    worker = recruit(study)
    worker.start()
    lifecycle.close(study)
    assert [way_back(recruit(study, name).open()) for name in "xyz"] == [NO_CODE] * 3
    assert way_back(worker.open()) == COMPLETED and set(listed(study)) == {"ann", "x", "y"}


def test_whoever_loses_the_last_seat_while_reading_the_welcome_gets_the_code():
    study = make_study(recruiter="invitation", completion_code="C0DE", panel=1)
    slow, quick = (recruit(study, each.token) for each in recruiting.invite(study, ["ann", "ben"]))
    welcome = slow.open()
    quick.start()
    assert way_back(slow.send(welcome, welcome.form())) == (["C0DE"], [])
    assert listed(study)["ann"] == ("incomplete", "full", 0)


def test_skipping_everything_gives_a_way_back_but_not_the_completion_code():
    judge = recruit(prolific(size=1, per_judge=0))
    page = judge.start()
    assert way_back(judge.send(page, page.form(action="skip"))) == NO_CODE


@pytest.mark.parametrize("cookie_lost", [False, True])
def test_a_judge_whom_a_restored_backup_lacks_keeps_their_id(cookie_lost):
    study = make_study(recruiter="sona", return_url=SONA, per_judge=1)
    judge = recruit(study, "30039")
    page = judge.start()
    restore_empty_backup(study)
    if cookie_lost:
        judge.client.cookies.clear()
        page = judge.answer(page)
    page = judge.send(page, page.form()) if cookie_lost else judge.answer(page)
    assert way_back(page) == ([], [SONA.replace("XXXX", "30039")])
    assert listed(study) == {"30039": ("complete", "restored", 1)}


def test_an_invited_judge_who_reloads_after_a_restore_starts_again_under_their_name():
    study = make_study(recruiter="invitation", size=1)
    (invitation,) = recruiting.invite(study, ["Dr. Müller: 専門家"])
    judge = recruit(study, invitation.token)
    judge.start()
    restore_empty_backup(study)
    judge.url = study.judges_path
    assert len(judge.finish()) == 1 and listed(study) == {"Dr. Müller: 専門家": ("complete", "", 1)}


def test_following_the_link_gives_a_stored_judge_their_missing_id():
    study = prolific()
    recruit(study).finish()
    study.judges.update(recruiter_id="")
    recruit(study).open()
    assert listed(study) == {"ann": ("complete", "", 2)}


def test_a_reload_keeps_the_clock_running_and_a_break_does_not_count(clock):
    study = prolific()
    judge = recruit(study)
    judge.start()
    for _ in range(2):
        clock[0] += 60
        page = judge.open()
    page = judge.answer(page)
    judge.send(page, page.form(action="stop"))
    assert judge.client.cookies.pop(tickets.SHOWN)["max-age"] == 0
    clock[0] += 900
    page = judge.open()
    clock[0] += 30
    judge.answer(page)
    assert list(Answer.objects.order_by("id").values_list("seconds", flat=True)) == [120, 30]
    assert listed(study, "minutes") == {"ann": (2.5,)}


@pytest.mark.parametrize(
    ("answered", "back", "status"), [(1, NO_CODE, "incomplete"), (2, COMPLETED, "complete")], ids=["half", "all"]
)
def test_withdrawing_deletes_the_answers_and_keeps_the_pay(answered, back, status, clock):
    study = prolific()
    judge = recruit(study)
    page = judge.start()
    for _ in range(answered):
        clock[0] += 60
        page = judge.answer(page)
    question, notice = withdraw(judge, study)
    assert "keeps your id" in question.text and not Answer.objects.exists()
    judge.send(question, question.form(action="withdraw"))  # a double click
    assert way_back(notice) == way_back(recruit(study).open()) == back
    assert listed(study, "status", "interruption", "submissions", "minutes", "judge") == {
        "ann": (status, "withdrawn", answered, answered, "")
    }
    assert study.judges.get().recruiter_id == ""
    judge.url = recruit(study, "ben").url
    assert len(judge.finish()) == 2


def test_after_a_withdrawal_the_next_person_at_the_computer_can_start():
    study = make_study()
    computer = Visitor(study)
    computer.answer(computer.open())
    assert "Start as a new judge" in withdraw(computer, study)[1].text
    assert "1 done" in computer.answer(computer.open()).text
    assert Answer.objects.get().judge == study.judges.get(withdrawn=False)


@pytest.mark.parametrize("answered", [0, 1])
@pytest.mark.parametrize(
    ("options", "address"),
    [({}, "https://app.prolific.com/"), ({"recruiter": "sona", "return_url": SONA}, "https://school.example/")],
)
def test_whoever_stops_with_an_unfinished_share_is_told_so_and_can_leave_or_continue(options, address, answered):
    study = prolific(**options)
    judge = recruit(study)
    page = judge.answer(judge.start()) if answered else judge.start()
    page = judge.send(page, page.form(action="stop"))
    assert "not finished yet" in page.text and "C0DE" not in page.text
    assert way_back(page) == ([], [study.judges_path]) and address in page.all("//a/@href")
    assert len(judge.finish()) == 2 - answered and "C0DE" in judge.open(f"{study.judges_path}stop/").text


@pytest.mark.parametrize("closed", [False, True])
def test_whoever_declines_is_asked_to_return_the_study_and_nothing_is_stored(closed):
    study = prolific(consent="We publish it.", ask=["Age"])
    judge = recruit(study)
    welcome = judge.open()
    if closed:
        lifecycle.close(study)
    assert welcome.all("//button[@value='decline']/text()") == ["I do not agree"]
    page = judge.send(welcome, welcome.form(action="decline", consent="1", **{"about-0": "30"}))
    assert way_back(page) == NO_CODE and "return the study on Prolific" in page.text
    assert not Judge.objects.exists() and not listed(study)


def test_whoever_declines_after_agreeing_is_offered_a_withdrawal():
    judge = recruit(prolific(consent="We publish it."))
    welcome = judge.open()
    judge.send(welcome, welcome.form(consent="1"))
    assert "Withdraw from this study?" in judge.send(welcome, welcome.form(action="decline")).text


@pytest.mark.parametrize("answered", [2, 1], ids=["finished", "cut short"])
def test_a_withdrawal_never_takes_back_the_completion_code(answered):
    study = prolific()
    judge = recruit(study)
    page = judge.start()
    for _ in range(answered):
        page = judge.answer(page)
    lifecycle.close(study)
    assert way_back(judge.open()) == way_back(withdraw(judge, study)[1]) == COMPLETED
    assert judge.client.get(f"{study.judges_path}stop/").url == study.judges_path  # which says that they withdrew
    assert listed(study) == {"ann": ("complete", "withdrawn", answered)}
