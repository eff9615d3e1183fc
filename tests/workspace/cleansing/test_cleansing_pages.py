import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from judging.exclusions import exclude
from judging.simulation import simulate
from tests.support.factories import make_study
from tests.support.judges import Page
from tests.support.pages import assert_accessible
from workspace.views.results import cleansing

PAGES = ["study-judges", "study-cleansing", "study-review"]


def url(name, *more):
    return reverse(name, args=["trial", *more])


@pytest.fixture
def visit(client, owner):
    client.force_login(owner)

    def request(path, data=None):
        return Page(client.get(path) if data is None else client.post(path, data, follow=True), path)

    return request


def in_force(study):
    return list(study.exclusions.filter(lifted=None).order_by("id").values_list("phrase", "source__position", "by"))


def test_only_the_owner_changes_anything_and_strangers_see_nothing(client, study, careless):
    reads = [*map(url, PAGES), url("study-judge", careless.code)]
    writes = [*reads, url("study-rule"), url("study-lift")]
    data = {"flagged": "", "all": "", "judge": "", "judge-reason": "x", "rule": "flagged"}
    assert {client.get(path).url.partition("?")[0] for path in writes} == {reverse("login")}
    colleague = User.objects.create_user("colleague")
    client.force_login(colleague)
    assert (
        {client.get(path).status_code for path in reads}
        == {client.post(path, data).status_code for path in writes}
        == {404}
    )
    study.shared_with.add(colleague)
    assert all(not Page(client.get(path), path).all("//main//button") for path in reads)
    assert {client.get(path).status_code for path in reads} == {200}
    assert {client.post(path, data).status_code for path in writes} == {403}
    assert not study.exclusions.exists()


def test_the_public_page_names_no_judge(client, study, careless, judge):
    for _ in range(5):
        judge("grain", pages=1, address="198.51.100.2")
    exclude(study, "A test run", judges=[careless])
    study.change(public_token="t" * 32)
    shown = client.get(reverse("public-study", args=[study.public_token]), {"page": "quality"}).content.decode()
    assert "Many judges from one address" in shown
    assert not any(code in shown for code in study.judges.values_list("code", flat=True))


@pytest.mark.parametrize("design", ["checklist", "phrase-rating", "set-rating", "set-preference"])
def test_the_pages_work_in_every_design_with_and_without_votes(visit, owner, design):
    study = make_study(design=design, owner=owner)
    assert [visit(url(name)).status for name in PAGES] == [200] * 3
    simulate(study, 8, 2)
    for page in [*(visit(url(name)) for name in PAGES), visit(url("study-judge", study.judges.first().code))]:
        assert page.status == 200 and "nan" not in page.text.lower().split() and "None" not in page.text.split()


def test_lists_are_paged(visit, study, careless, monkeypatch):
    monkeypatch.setattr(cleansing, "PER_PAGE", 3)
    assert [len(visit(f"{url('study-judges')}?page={n}").all("//tbody/tr")) for n in (1, 2)] == [3, 1]
    assert len(visit(url("study-review") + "?every=1&page=2").phrases) == 3


def test_a_mistake_keeps_what_was_entered(visit, study):
    form = {"phrase": "", "phrase-phrase": "grian", "phrase-reason": "Off topic"}
    page = visit(url("study-cleansing"), form)
    assert "shows no phrase" in page.error and page.all("//input[@name='phrase-reason']/@value") == ["Off topic"]
    assert "Made 1 new exclusion" in visit(url("study-cleansing"), form | {"phrase-phrase": "grain"}).text
    assert in_force(study) == [("grain", None, "owner")]


def test_the_review_hides_sources_and_follows_the_reviewer(visit, study, careless):
    page = visit(url("study-review") + "?source=random")
    assert list(page.phrases.values()) == ["<b>bold</b>", "exports of", "which ended"]
    assert not page.all("//fieldset//b") and "random" not in page.all("//fieldset")[0].text_content()
    visit(url("study-review"), {"phrase": ["exports of", "the weather", "grain", "never shown"], "source": "random"})
    assert in_force(study) == [("exports of", 1, "owner"), ("the weather", 1, "owner")]


def test_a_reviewed_page_leads_to_the_next_for_the_same_sources(visit, study, careless, monkeypatch):
    monkeypatch.setattr(cleansing, "PER_PAGE", 2)
    first = visit(url("study-review"))
    second = visit(url("study-review"), first.form(phrase=["exports of"], source="random"))
    assert (list(second.phrases.values()), second.all("//option[@selected]/@value")) == (["which ended"], ["random"])
    assert "Record of exclusions" in visit(url("study-review"), first.form(all="", source="")).text
    assert [(phrase, source) for phrase, source, _ in in_force(study)] == [
        ("exports of", 1),
        ("<b>bold</b>", None),
        ("exports of", None),
        ("which ended", None),
    ]


def test_a_researcher_cleanses_a_study_in_the_browser(page, live_server, client, owner, study, careless, judge):
    for _ in range(5):
        judge("grain", pages=1, address="198.51.100.2")
    client.force_login(owner)
    page.context.add_cookies(
        [{"name": name, "value": one.value, "url": live_server.url} for name, one in client.cookies.items()]
    )
    page.goto(live_server.url + url("study-judges"))
    assert_accessible(page)
    page.get_by_role("button", name="Exclude the burst").click()
    page.get_by_role("link", name=careless.code).click()
    assert_accessible(page)
    page.get_by_label("Reason").first.fill("Ticked it all")
    page.get_by_role("button", name="Exclude the judge").click()
    page.get_by_role("button", name="Lift").click()
    page.get_by_role("link", name="Flagged judges").click()
    page.get_by_role("button", name="Exclude 1 flagged judge").click()
    page.goto(live_server.url + url("study-review"))
    assert_accessible(page)
    page.get_by_label("exports of").uncheck()
    page.get_by_role("button", name="Exclude the ticked phrases").click()
    page.locator(".notice").filter(has_text="Came in a burst").get_by_role("button", name="Lift all").click()
    assert_accessible(page)
    rules = study.exclusions.filter(lifted=None).order_by("id").values_list("rule", flat=True)
    assert list(rules) == ["flagged", "ungrammatical", "ungrammatical"]
    assert study.exclusions.exclude(lifted=None).count() == 6
