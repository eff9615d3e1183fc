import pytest
from playwright.sync_api import expect

from judging.exclusions import exclude
from judging.simulation import simulate
from tests.support.factories import make_study
from tests.support.pages import assert_accessible

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def signed_in(page, live_server, client, owner):
    client.force_login(owner)
    page.context.add_cookies(
        [{"name": "sessionid", "value": client.cookies["sessionid"].value, "url": live_server.url}]
    )
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    yield page
    page.goto("about:blank")  # stops the polling before the database is emptied
    assert complaints == []


def test_new_votes_appear_without_moving_the_reader(signed_in, live_server, judged):
    page, study = signed_in, judged()
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{live_server.url}/studies/trial/?page=details")
    table = page.locator("#selections-table")
    table.focus()
    page.evaluate("document.getElementById('selections').scrollIntoView()")
    table.evaluate("box => box.scrollLeft = 60")
    place = page.locator("#selections").bounding_box()["y"]
    simulate(study, 3, 1)
    exclude(study, "asleep", answers=[study.answers.first()])  # which adds a notice above and tables below
    expect(page.locator("#count-submissions")).to_have_text("26", timeout=30_000)
    expect(table).to_be_focused()
    assert table.evaluate("box => box.scrollLeft") == 60
    assert page.locator("#selections").bounding_box()["y"] == pytest.approx(place, abs=1)
    updated = page.inner_text("#results")
    page.reload()
    assert page.inner_text("#results") == updated


def test_charts_turn_with_the_colour_scheme(signed_in, live_server, judged):
    judged()
    signed_in.emulate_media(color_scheme="dark")
    signed_in.goto(f"{live_server.url}/studies/trial/")
    fills = signed_in.evaluate("[...document.querySelectorAll('.chart text')].map(text => getComputedStyle(text).fill)")
    assert set(fills) == {signed_in.evaluate("getComputedStyle(document.body).color")}


def test_every_page_is_accessible(signed_in, live_server, judged, owner):
    study = judged(ask=["Language: English | Other"])
    make_study("empty", owner=owner, design="set-rating").change(public_token="t0ken")
    pages = [
        "",
        "?page=details",
        "?page=for-your-paper",
        "documents/",
        f"documents/{study.answers.first().item.position}/",
        "tables/cooccurrence/",
        "compare/?with=empty",
    ]
    for path in ["studies/empty/", "results/t0ken/", *(f"studies/trial/{each}" for each in pages)]:
        signed_in.goto(f"{live_server.url}/{path}")
        assert_accessible(signed_in)


def test_the_live_page_says_when_the_study_closes(signed_in, live_server, judged):
    study = judged(submissions=2, design="set-preference")
    signed_in.goto(f"{live_server.url}/studies/trial/")
    expect(signed_in.locator("h1")).to_contain_text("Open")
    study.change(state="closed", closed_because="hand")
    expect(signed_in.locator("h1")).to_contain_text("Closed", timeout=30_000)
    expect(signed_in.get_by_role("link", name="Final analysis")).to_be_visible()


def test_the_live_page_offers_to_count_judges_at_one_address_apart(signed_in, live_server, judged):
    study = judged(submissions=4, judges=4, design="set-preference")
    signed_in.goto(f"{live_server.url}/studies/trial/")
    study.judges.update(origin=study.judges.first().code)
    study.change()
    signed_in.get_by_role("button", name="They are different people").click(timeout=30_000)
    expect(signed_in.get_by_text("now count as different people")).to_be_visible()


def test_scores_are_in_view_together_with_their_rows_name(signed_in, live_server, judged):
    page = signed_in
    judged(size=1, submissions=12, judges=12)

    def in_view(table, heading):
        box, cell = page.locator(table), page.locator(f"{table} thead th").get_by_text(heading, exact=True)
        box, cell = box.bounding_box(), cell.bounding_box()
        return box["x"] <= cell["x"] + 1 and cell["x"] + cell["width"] <= box["x"] + box["width"] + 1

    for path, table, name, score in [
        ("documents/0/", "#document-table", "Phrase", "Mean"),
        ("compare/?by=presence", "#split-table", "Source", "Share ticked"),
    ]:
        page.goto(f"{live_server.url}/studies/trial/{path}")
        for width in (1280, 390):
            page.set_viewport_size({"width": width, "height": 800})
            assert in_view(table, name) and in_view(table, score)
        assert page.locator(table).evaluate("box => { box.scrollLeft = box.scrollWidth; return box.scrollLeft }")
        assert in_view(table, name)


def test_verdicts_side_by_side_are_read_on_a_phone_without_scrolling(signed_in, live_server, judged):
    judged()
    judged("other")
    signed_in.set_viewport_size({"width": 390, "height": 800})
    signed_in.goto(f"{live_server.url}/studies/trial/compare/?with=other")
    assert signed_in.locator("#verdicts-table").evaluate("box => box.scrollWidth - box.clientWidth") == 0
    assert_accessible(signed_in)
