"""The browser keeps an unsent answer for its judge and document, until it is stored or they withdraw. In Chromium."""

import pytest

from judging.designs import DESIGNS
from judging.models import Answer
from tests.judging.rounds.test_next_round import next_round, pilot_study
from tests.judging.serving.test_browser import fill, submit, visit
from tests.judging.serving.test_slips import PHONE, ticks
from tests.support.experts import Expert
from tests.support.factories import make_study

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport=PHONE) as context:
        yield context.new_page()


def begin(page):
    fill(page)
    page.get_by_label("Comment").fill("Too <b>short</b>,\nI think")
    return entered(page)


def entered(page):
    chosen = page.locator("input:checked:visible").evaluate_all("all => all.map(one => [one.name, one.value])")
    return chosen, page.get_by_label("Comment").input_value()


def drafts(page):
    return page.evaluate("localStorage.length")


def reopen(page, url):
    again = page.context.new_page()
    page.close()
    again.goto(url)
    return again


@pytest.mark.parametrize("design", DESIGNS)
def test_an_answer_outlasts_its_tab_and_is_removed_once_stored(page, live_server, design):
    study = make_study(design=design, top="1", size=1, comments=True)
    visit(page, live_server, study)
    before = begin(page)
    page = reopen(page, live_server.url + study.judges_path)
    assert entered(page) == before and drafts(page) == 1
    submit(page)
    assert Answer.objects.get().comment == before[1] and drafts(page) == 0
    page.go_back()
    page.wait_for_timeout(300)  # the browser puts its remembered ticks back
    assert drafts(page) == 0
    page.reload()
    page.get_by_label("Comment").fill("This cannot be stored")
    assert drafts(page) == 0


def test_typed_ratings_and_cleared_ticks_are_kept_too(page, live_server):
    visit(page, live_server, make_study("rated", design="phrase-rating", scale="1-5"))
    page.locator(".scale input").first.focus()
    page.keyboard.type("54")
    page = reopen(page, page.url)
    assert page.locator(":checked").evaluate_all("all => all.map(one => one.value)") == ["5", "4"]
    visit(page, live_server, make_study(criterion=["Fit: Does it fit?", "Tone: Is it polite?"]))
    for name in ("phrase", "c2-phrase", "c2-none"):
        page.locator(f"[name={name}]").first.check()
    page = reopen(page, page.url)
    assert page.locator(":checked").evaluate_all("all => all.map(box => box.name)") == ["phrase", "c2-none"]


@pytest.mark.parametrize("script", [True, False], ids=["script", "no script"])
@pytest.mark.parametrize("way", ["go_back", "reload"])
def test_an_answer_outlasts_a_network_cut(browser, live_server, script, way):
    with browser.new_context(viewport=PHONE, java_script_enabled=script) as context:
        page = context.new_page()
        visit(page, live_server, make_study(design="phrase-rating", top="1", comments=True))
        fill(page), submit(page)
        before = begin(page)
        context.set_offline(True)
        with page.expect_event("framenavigated"):
            page.get_by_role("button", name="Submit").click()
        page.wait_for_load_state()
        context.set_offline(False)
        getattr(page, way)()
        if way == "go_back":
            assert entered(page) == before
            submit(page)
        assert [answer.comment for answer in Answer.objects.order_by("id")] == ["", before[1]]


def test_an_answer_stays_with_its_judge_and_document(page, live_server):
    study = make_study(recruiter="prolific", size=2, comments=True)
    link = f"{live_server.url}{study.judges_path}?PROLIFIC_PID="
    page.goto(link + "ann")
    submit(page, "Start")
    skipped = page.url
    begin(page), submit(page, "Skip"), submit(page, "Skip")
    assert entered(page) == ([], "")
    before = begin(page)
    page.goto(link + "ben")
    submit(page, "Start")
    for _ in range(2):
        assert entered(page) == ([], "")
        fill(page), submit(page)
    page.goto(link + "ann")
    assert entered(page) == before
    page.goto(skipped)
    fill(page), submit(page)
    assert entered(page) == before and drafts(page) == 1


def test_an_answer_outlasts_a_break_but_not_a_withdrawal(page, live_server):
    visit(page, live_server, make_study(comments=True))
    fill(page), submit(page)
    before = begin(page)
    submit(page, "Stop"), submit(page, "Stop")
    page.get_by_role("link", name="Continue").click()
    assert entered(page) == before
    submit(page, "Stop"), submit(page, "Stop")
    page.get_by_role("link", name="Withdraw").click()
    submit(page, "Withdraw")
    assert drafts(page) == 0
    page.get_by_role("link", name="Start as a new judge").click()
    assert ticks(page) == 0


def test_the_last_answer_of_a_round_is_removed_when_its_link_leads_on(page, live_server):
    pilot = pilot_study(per_judge=1)
    visit(page, live_server, pilot)
    submit(page, "Start")
    next_round(pilot)
    fill(page)
    assert drafts(page) == 1
    submit(page)
    assert "/s/main/" in page.url and drafts(page) == 0


def test_a_draft_never_covers_an_answer_that_was_stored_from_another_device(page, live_server):
    study = make_study(recruiter="invitation", size=1, comments=True)
    elsewhere = Expert(study, "Ann")
    other = elsewhere.start()
    page.goto(live_server.url + elsewhere.url)
    begin(page)
    elsewhere.send(other, other.form(none="1", comment="Stored"))
    page.reload()
    assert entered(page) == ([["none", "1"]], "Stored")
    page.get_by_role("link", name="My answers").click()
    page.get_by_role("link", name="d1").click()
    assert entered(page) == ([["none", "1"]], "Stored")
