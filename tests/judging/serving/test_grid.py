"""A page for 40 subjects, in Chromium."""

import pytest
from playwright.sync_api import expect

from judging.dispatch.recruiting import invite
from tests.judging.serving.test_browser import submit, visit
from tests.support.pages import assert_accessible
from tests.support.subjects import library_study

pytestmark = pytest.mark.django_db(transaction=True)
FORTY = [f"Subject number {number}" for number in range(10, 50)]
RATING = {"design": "phrase-rating", "scale": "Wrong,Irrelevant,Correct", "scale_order": "worst-first"}
CRITERIA = {"design": "phrase-rating", "criterion": ["Fit [1-5]: Does it fit?", "Form [Poor,Fair,Good]: Is it good?"]}


@pytest.mark.parametrize(
    ("options", "keys", "values"),
    [
        (RATING, "cWi3", [2, 0, 1, 2] * 10),
        ({"design": "phrase-rating"}, "0x7", [0, 10, 7] * 13 + [0]),
        (CRITERIA, "4g1p", [4, 2, 1, 0] * 20),
    ],
)
def test_each_phrase_takes_one_line_and_one_key_beside_the_text(page, live_server, options, keys, values):
    study = library_study({"one": FORTY[:25], "other": FORTY[15:]}, FORTY, top="all", **options)
    page.set_viewport_size({"width": 1280, "height": 800})
    visit(page, live_server, study)
    assert max(page.locator(".rated").evaluate_all("rows => rows.map(row => row.offsetHeight)")) < 40
    typed = (keys * 40)[: len(values)]
    page.keyboard.type(typed[:-1])
    expect(page.locator("article p").last).to_be_in_viewport()
    expect(page.locator(".labels")).to_be_in_viewport()
    submit(page)
    page.keyboard.type(typed[-1])  # from the error message, it goes to the rating that is missing
    submit(page)
    answer = study.answers.get()
    assert answer.values == values and [answer.item.phrases[index] for index in answer.shown] == FORTY


@pytest.mark.parametrize("options", [RATING, CRITERIA, {"indispensable": True, "show_in_text": True}])
def test_the_grid_a_meaning_and_a_search_are_accessible(page, live_server, options):
    visit(page, live_server, library_study(add_phrases=True, **options))
    page.fill("#query", "tea")
    expect(page.locator("#found label")).to_have_count(2)
    assert_accessible(page)
    page.get_by_role("button", name="What “Frost” means").click()
    page.keyboard.press("1")
    assert not page.locator(":checked").count()
    assert_accessible(page)


def test_searching_while_typing_keeps_ratings_and_ticks_even_after_a_reload(page, live_server):
    study = library_study(add_phrases=True, **RATING)
    visit(page, live_server, study)
    page.keyboard.type("cwisencha")  # after the last rating, the keys go to the search
    page.locator("#found").get_by_label("Green tea").check()
    page.fill("#query", "harv")
    page.keyboard.press("Enter")
    page.locator("#found").get_by_label("Harvest").check()
    page.reload()
    expect(page.locator("#added label")).to_have_text(["Green tea", "Harvest"])
    page.route("**/s/**", lambda route: route.abort())
    page.fill("#query", "tea")
    expect(page.locator("#found")).to_contain_text("cannot be reached")
    page.unroute("**/s/**")
    page.fill("#query", "")
    submit(page)
    assert study.answers.values_list("values", "indispensable").get() == ([2, 0, 1], ["Green tea", "Harvest"])


def test_a_subject_that_is_ticked_during_a_search_is_not_offered_again(page, live_server):
    visit(page, live_server, library_study(add_phrases=True, **RATING))
    page.fill("#query", "harv")
    expect(page.locator("#found label")).to_have_count(1)
    held = []
    page.route("**/s/**", lambda route: held.append(route))
    with page.expect_request("**/s/**"):
        page.keyboard.press("Enter")
    page.locator("#found").get_by_label("Harvest").check()
    held[0].continue_()
    expect(page.locator("#added label")).to_have_text(["Harvest"])
    assert not page.locator("#found label").count()


def test_a_phone_without_javascript_rates_looks_up_and_adds(browser, live_server):
    study = library_study(add_phrases=True, **RATING)
    with browser.new_context(java_script_enabled=False, viewport={"width": 390, "height": 780}) as context:
        visit(page := context.new_page(), live_server, study)
        for row, label in zip(page.locator(".rated").all(), ["Correct", "Wrong", "Irrelevant"], strict=True):
            point = row.get_by_role("radio", name=label, exact=True)
            point.check()
            assert min(point.bounding_box()["width"], point.bounding_box()["height"]) >= 44
        page.get_by_role("button", name="What “Frost” means").click()
        expect(page.get_by_text("Rime")).to_be_visible()
        page.get_by_role("button", name="Close").click()
        page.fill("#query", "sencha")
        with page.expect_navigation():
            page.keyboard.press("Enter")
        page.get_by_role("checkbox", name="Green tea").check()
        submit(page)
    assert study.answers.values_list("values", "indispensable").get() == ([2, 0, 1], ["Green tea"])


def test_back_after_a_correction_shows_the_corrected_answer(page, live_server):
    study = library_study(recruiter="invitation", **RATING)
    (invitation,) = invite(study, ["Ann"])
    page.goto(f"{live_server.url}{study.judges_path}?invitation={invitation.token}")
    submit(page, "Start")
    page.keyboard.type("www")
    submit(page)
    page.goto(f"{live_server.url}{study.judges_path}answers/")
    page.locator("#done a").click()
    page.get_by_role("radio", name="Correct").first.check()
    submit(page)
    page.go_back()
    page.get_by_role("radio", name="Irrelevant").last.check()
    submit(page)
    assert study.answers.get().values == [2, 0, 1]
