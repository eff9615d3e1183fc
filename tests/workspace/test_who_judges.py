import pytest

from judging.models import Study
from tests.support.experts import field_study
from tests.support.factories import make_study

FORM = "/new-study/trial-corpus/"
CROWD = {"recruiter": "prolific", "completion_code": "C0DE"}
OPEN = {"per_judge": 2, "lapse_minutes": 5, "close_when_decided": True}
EVERYTHING = {**CROWD, **OPEN, "per_document": 2, "assign_by": "field"}


@pytest.fixture
def corpus(ada):
    study = field_study(owner=ada.user)
    study.corpus.name = "trial-corpus"
    study.corpus.save()
    return study.corpus


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ({"who": "anyone", "panel": "-1"}, {**OPEN, "per_document": 2}),
        ({"who": "crowd", "panel": 3}, {**CROWD, **OPEN, "per_document": 2}),
        ({"who": "experts", "panel": 3}, {"recruiter": "invitation", "assign_by": "field", "per_document": 2}),
        (
            {"who": "experts", "assign_by": "", "per_document": "", "panel": 3},
            {"recruiter": "invitation", "panel": 3, "per_judge": 2},
        ),
    ],
)
def test_only_the_options_that_fit_the_answer_take_effect(ada, corpus, typed, stored):
    ada.press(ada.open(FORM), "Create and open", slug="new", **EVERYTHING | typed)
    assert Study.named("new").settings == stored


@pytest.mark.parametrize(("design", "adds"), [("phrase-rating", True), ("set-rating", False)])
def test_phrases_can_be_added_only_where_single_phrases_are_judged(ada, corpus, design, adds):
    ada.press(ada.open(FORM), "Create and open", slug="new", design=design, add_phrases="on")
    assert Study.named("new").options.add_phrases == adds


@pytest.mark.slow
@pytest.mark.parametrize("start", ["like", "continues"])
@pytest.mark.parametrize(
    ("options", "who"),
    [
        ({"panel": 2}, "anyone"),
        ({"recruiter": "invitation", "assign_by": "field", "per_document": 2, "retire": True}, "experts"),
        ({"recruiter": "invitation", "per_judge": 2, "lapse_minutes": 5000, "fixed_size": 8}, "experts"),
        ({"recruiter": "prolific"}, "crowd"),
        ({"completion_code": "C0DE"}, "crowd"),
    ],
)
def test_a_copy_and_a_next_round_start_with_the_right_answer_and_keep_every_option(ada, corpus, start, options, who):
    model = make_study("model", corpus, owner=ada.user, **options)
    page = ada.open(f"{FORM}?{start}=model")
    assert page.all("//input[@name='who'][@checked]/@value") == [who]
    ada.press(page, "Create and open", slug="new")
    assert Study.named("new").settings == ({} if start == "like" and "completion_code" in options else model.settings)


def test_a_draft_for_experts_can_become_one_for_anyone(ada):
    field_study(owner=ada.user, draft=True)
    ada.press(ada.open("/studies/trial/settings/edit/"), "Save the draft", who="anyone")
    assert Study.named("trial").settings == {"per_document": 1}


def test_without_javascript_the_form_shows_only_what_fits(ada, corpus, browser, live_server):
    def visible():
        names = ["recruiter", "assign_by", "per_document", "per_judge", "panel", "add_phrases"]
        return [name for name in names if page.locator(f"[name={name}]").is_visible()]

    with browser.new_context(java_script_enabled=False) as context:
        context.add_cookies([{"name": "sessionid", "value": ada.client.session.session_key, "url": live_server.url}])
        page = context.new_page()
        page.goto(live_server.url + FORM)
        assert visible() == ["per_document", "per_judge", "add_phrases"]
        page.get_by_label("A paid crowd").check()
        assert visible() == ["recruiter", "per_document", "per_judge", "add_phrases"]
        page.get_by_label("My own experts").check()
        assert visible() == ["assign_by", "per_document", "per_judge", "panel", "add_phrases"]
        page.fill("[name=panel]", "-1")
        page.select_option("[name=assign_by]", "field")
        page.check("[value=set-rating]")
        assert visible() == ["assign_by", "per_document"]
        page.fill("[name=slug]", "new")
        page.get_by_text("Create and open").click()
        page.wait_for_url("**/studies/new/settings/")
    assert Study.named("new").options.assign_by == "field"
