"""Judges stay the same people from round to round."""

from dataclasses import replace
from http.cookies import SimpleCookie

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from extraction.errors import UserError
from extraction.storing import store_run
from judging import exclusions, lifecycle
from judging.dispatch.payments import payments
from judging.dispatch.recruiting import invite
from judging.models import Answer, Judge, Study
from judging.setup.creation import create_study
from judging.setup.options import Practice
from tests.support.factories import SOURCES, make_corpus, make_study
from tests.support.judges import Page, Visitor

pytestmark = pytest.mark.django_db
PRACTICE = [Practice("Rain fell.", ["rain"], ["sun"])]


class PathClient(Client):
    """Like a browser, and unlike Django's client, it sends a cookie only to its own path."""

    def __init__(self):
        super().__init__()
        self.jar = {}

    def request(self, **request):
        self.cookies = SimpleCookie(
            {name: value for (path, name), value in self.jar.items() if request["PATH_INFO"].startswith(path)}
        )
        response = super().request(**request)
        self.jar |= {(cookie["path"], name): cookie.value for name, cookie in response.cookies.items()}
        return response


class Browser(Visitor):
    def __init__(self, study, query=""):
        self.client, self.url = PathClient(), study.judges_path + query

    def open(self, url=None):
        response = self.client.get(url or self.url, follow=True)
        return Page(response, response.request["PATH_INFO"])

    def at(self, study, query=""):
        self.url = study.judges_path + query
        return self


def pilot_study(**options):
    return make_study("pilot", make_corpus(5), documents=["d1", "d2"], **options)


def next_round(earlier, slug="main", sources=SOURCES, **changes):
    options = replace(earlier.options, **{"documents": [], **changes})
    return create_study(slug, earlier.corpus, sources, options, continues=earlier).study


@pytest.mark.parametrize("options", [{}, {"per_document": 1}, {"per_judge": 5}, {"panel": 1}])
def test_a_judge_is_the_same_person_and_gets_only_the_new_pages(options):
    pilot = pilot_study(**options)
    judge = Browser(pilot)
    assert sorted(judge.finish()) == ["d1", "d2"]
    main = next_round(pilot)
    assert sorted(judge.at(main).finish()) == ["d3", "d4", "d5"]
    assert Judge.objects.values("code").distinct().count() == 1
    assert (Study.named("main").state == "closed") == ("per_document" in options or "panel" in options)


def test_a_newcomer_gets_every_page_and_a_third_round_still_knows_the_first_ones_judge():
    pilot = pilot_study()
    first = Browser(pilot)
    first.finish()
    main = next_round(pilot)
    assert len(Browser(main).finish()) == 5
    assert len(first.at(next_round(main, "last")).finish()) == 3
    assert Judge.objects.values("code").distinct().count() == 2


@pytest.mark.parametrize(
    ("order", "options"), [((0, 1), {}), ((1, 0), {}), ((2, 0, 1), {}), ((1,), {"per_document": 2})]
)
def test_a_person_who_opens_the_links_before_submitting_stays_one_judge(order, options):
    rounds = [pilot_study(**options)]
    rounds.append(next_round(rounds[0]))
    rounds.append(next_round(rounds[1], "last"))
    judge = Browser(rounds[0])
    for number in order:
        judge.at(rounds[number]).open()
    assert sum(len(judge.at(study).finish()) for study in rounds) == 5
    assert Judge.objects.values("code").distinct().count() == 1


def test_a_person_who_opened_the_next_round_as_a_draft_stays_one_judge():
    pilot = pilot_study()
    main = next_round(pilot)
    main.change(state="draft")
    judge = Browser(main)
    judge.open()
    judge.at(pilot).finish()
    lifecycle.open_study(main)
    assert len(judge.at(main).finish()) == 3 and Judge.objects.values("code").distinct().count() == 1


def test_after_a_withdrawal_the_next_person_is_a_new_judge_in_every_round():
    pilot = pilot_study()
    main = next_round(pilot)
    judge = Browser(pilot)
    judge.open()
    judge.at(main).finish()
    exclusions.withdraw(main, main.judges.get())
    assert "You have withdrawn" in judge.open().text
    assert judge.answer(judge.open()).document
    judge.at(pilot).finish()
    assert Judge.objects.filter(withdrawn=False).values("code").distinct().count() == 1


def test_where_sources_are_drawn_only_the_same_draw_is_a_repeat():
    pilot = make_study("pilot", make_corpus(40), design="set-preference")
    judge = Browser(pilot)
    judge.finish()
    main = next_round(pilot)
    assert 10 < len(judge.at(main).finish()) < 40
    pages = [(answer.item.document_id, *sorted(answer.shown)) for answer in Answer.objects.all()]
    assert len(set(pages)) == len(pages)


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"per_document": 2}, {"panel": 2}])
def test_a_later_rounds_page_reads_none_of_the_judges_other_answers(options):
    corpus = make_corpus(80)
    pilot = make_study("pilot", corpus, documents=[f"d{number}" for number in range(1, 41)], **options)
    judge = Browser(pilot)
    judge.finish()
    page = judge.at(next_round(pilot)).start()
    with CaptureQueriesContext(connection) as statements:
        assert judge.answer(page).document
    assert not [one for one in statements if one["sql"].startswith("SELECT") and '"scores"' in one["sql"]]


def test_a_new_version_makes_a_new_page():
    pilot = pilot_study()
    judge = Browser(pilot)
    judge.finish()
    store_run(pilot.corpus, "random", "again", [(each.pk, ["other"]) for each in pilot.corpus.documents.all()])
    assert len(judge.at(next_round(pilot)).finish()) == 5


def test_the_old_link_leads_on_but_never_past_a_completion_code():
    pilot = pilot_study()
    judge = Browser(pilot)
    judge.finish()
    next_round(pilot)
    assert judge.open().url == "/s/main/"

    paid = make_study("paid", pilot.corpus, documents=["d1"], completion_code="PAID1")
    judge = Browser(paid)
    judge.finish()
    next_round(paid, "more", completion_code="PAID2")
    page = judge.open()
    assert "PAID1" in page.text and "PAID2" not in page.text
    assert page.all("//a[.='Go to the next round']/@href") == ["/s/more/"]


def test_an_invitation_carries_on_without_consent_questions_or_practice_unless_they_changed():
    pilot = pilot_study(recruiter="invitation", consent="I agree.", ask=["Age: young | old"], practice=PRACTICE)
    link = f"?invitation={invite(pilot, ['Ada'])[0].token}"
    judge = Browser(pilot, link)
    practice = judge.start(consent="1", **{"about-0": "old"})
    judge.send(practice, practice.anything())
    judge.finish()
    lifecycle.close(pilot)
    main = next_round(pilot)

    elsewhere = Browser(pilot, link)
    welcome = elsewhere.open()
    assert welcome.url == "/s/main/" and "I agree." not in welcome.text and "Age" not in welcome.text
    assert elsewhere.send(welcome, welcome.form()).document in ("d3", "d4", "d5")
    assert list(main.judges.values_list("recruiter_id", "consent", "about")) == [("Ada", "I agree.", {"Age": "old"})]

    last = next_round(main, "last", consent="I agree to more.", practice=[replace(PRACTICE[0], text="Rain again.")])
    judge = Browser(last, link)
    assert "agree" in judge.start().error
    assert "Rain again." in judge.start(consent="1").text


def test_each_round_pays_for_its_own_work():
    pilot = pilot_study(recruiter="prolific", per_judge=2, completion_code="ONE")
    Browser(pilot, "?PROLIFIC_PID=p1").finish()
    main = next_round(pilot, per_judge=4, completion_code="TWO")
    assert "ONE" in Browser(pilot, "?PROLIFIC_PID=p1").open().text
    judge = Browser(main, "?PROLIFIC_PID=p1")
    assert len(judge.finish()) == 3
    assert "TWO" in judge.open().text
    rows = [row for study in (pilot, main) for row in payments(study)]
    assert [(row["submissions"], row["status"]) for row in rows] == [(2, "complete"), (3, "complete")]
    assert rows[0]["judge"] == rows[1]["judge"]
    page = judge.open("/s/main/withdraw/")
    page.url = "/s/main/"
    assert "TWO" in judge.send(page, page.form(action="withdraw")).text
    assert [row["status"] for study in (pilot, main) for row in payments(study)] == ["complete", "complete"]


@pytest.mark.parametrize("started", [True, False])
def test_a_withdrawal_deletes_the_votes_of_every_round_and_keeps_the_pay(started):
    pilot = pilot_study(recruiter="prolific")
    Browser(pilot, "?PROLIFIC_PID=p1").finish()
    main = next_round(pilot)
    judge = Browser(main, "?PROLIFIC_PID=p1")
    judge.finish() if started else judge.open()
    page = judge.open("/s/main/withdraw/")
    assert "other rounds" in page.text
    page.url = "/s/main/"
    assert "You have withdrawn" in judge.send(page, page.form(action="withdraw")).text
    assert not Answer.objects.exists() and not Judge.objects.exclude(recruiter_id="").exists()
    assert [row["submissions"] for study in (pilot, main) for row in payments(study)] == [2, 3][: 1 + started]


def test_a_study_outside_the_rounds_learns_nothing_of_a_judge():
    pilot = pilot_study()
    judge = Browser(pilot)
    judge.finish()
    next_round(pilot)
    make_study("other", pilot.corpus)
    assert judge.client.get("/s/pilot/recognise/?round=other").status_code == 404


def test_a_round_needs_the_same_corpus():
    pilot = pilot_study()
    with pytest.raises(UserError, match="same corpus"):
        create_study("main", make_corpus(name="other"), SOURCES, pilot.options, continues=pilot)
