from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from lxml import html

from analysis.models import Snapshot
from analysis.report import dashboard, snapshots
from analysis.report.scope import Scope
from judging.exclusions import exclude
from judging.simulation import simulate
from tests.judging.rounds.test_sources import keyjury
from tests.support.factories import make_study

PAGES = [
    "",
    "news/",
    "headline/",
    "tables/consensus/",
    "compare/",
    "documents/",
    "documents/0/",
    "download/report.json",
    "download/votes.csv",
]


@pytest.fixture
def study(judged, client, owner):
    client.force_login(owner)
    return judged(size=9, ask=["Language: English | Other"])


@pytest.fixture
def renderings(monkeypatch):
    """The views rendered so far. Charts are left out, as they take most of the time."""
    done, render = [], dashboard.rendered
    monkeypatch.setattr("analysis.report.renderings.figures.inline_svg", lambda chart, name: "")
    monkeypatch.setattr(dashboard, "rendered", lambda view: done.append(view) or render(view))
    return done


def view_of(study):
    return snapshots.View(Scope.of(study, sees_corpus=True))


def tree(response):
    assert response.status_code == 200
    return html.fromstring(response.content.decode())


def submissions(response):
    return int(tree(response).get_element_by_id("count-submissions").text)


def poll(client):
    return client.get("/studies/trial/news/", {"seen": Snapshot.objects.get().version})


def test_a_table_that_no_page_shows_is_downloaded_whole(study, client):
    downloaded = client.get("/studies/trial/download/verdicts.csv").content.decode("utf-8-sig")
    assert downloaded.split() == keyjury("report", "trial", "--table", "verdicts", "--format", "csv").split()


def test_only_those_who_may_see_a_study_reach_its_pages(study, client, django_user_model, renderings):
    def statuses():
        return {client.get(f"/studies/trial/{page}").status_code for page in PAGES}

    stranger = django_user_model.objects.create_user("eve")
    make_study("own", owner=stranger)
    client.logout()
    assert statuses() == {302}
    client.force_login(stranger)
    assert statuses() == {404}
    assert client.get("/studies/own/compare/?with=trial").status_code == 404
    assert client.get("/studies/own/download/report.csv?with=trial").status_code == 404
    study.shared_with.add(stranger)
    assert client.get("/studies/trial/").status_code == 200
    assert statuses() == {200}
    assert client.get("/studies/trial/download/votes.csv?recruiter_ids=1").status_code == 403


def test_an_unchanged_dashboard_is_rendered_once(study, client, renderings, django_assert_num_queries):
    client.get("/studies/trial/")
    with django_assert_num_queries(11):
        assert submissions(client.get("/studies/trial/")) == 24
    seen = Snapshot.objects.get().version
    with django_assert_num_queries(6):
        assert client.get("/studies/trial/news/", {"seen": seen}).status_code == 204
    snapshots.refresh_watched()
    assert len(renderings) == 1


def test_a_reload_shows_new_votes_and_exclusions_at_once(study, client, renderings):
    client.get("/studies/trial/")
    simulate(study, 1, 1)
    assert submissions(client.get("/studies/trial/")) == 25
    exclude(study, "asleep", answers=[study.answers.first()])
    assert submissions(client.get("/studies/trial/")) == 24


def test_a_poll_leaves_the_rendering_to_the_worker(study, client, renderings):
    seen = tree(client.get("/studies/trial/")).get_element_by_id("results").get("data-version")
    simulate(study, 1, 1)
    assert [poll(client).status_code for _ in range(3)] == [204] * 3
    snapshots.refresh_watched()
    assert submissions(client.get("/studies/trial/news/", {"seen": seen})) == 25
    assert len(renderings) == 2


def test_a_poll_renders_when_no_worker_does_or_the_worker_died(study, client, renderings):
    client.get("/studies/trial/")
    simulate(study, 1, 1)
    Snapshot.objects.update(awaited=timezone.now() - snapshots.PATIENCE, claimed=timezone.now())
    assert poll(client).status_code == 204
    Snapshot.objects.update(claimed=timezone.now() - snapshots.LEASE)
    assert submissions(poll(client)) == 25


def test_the_worker_passes_over_a_study_that_nobody_watches(study, client, renderings):
    client.get("/studies/trial/")
    simulate(study, 1, 1)
    Snapshot.objects.update(watched=timezone.now() - timedelta(minutes=1))
    snapshots.refresh_watched()
    assert len(renderings) == 1


def test_of_two_who_find_it_stale_one_renders(study):
    seen = snapshots.watch(view_of(study))
    assert [snapshots.claim(view_of(study), seen), snapshots.claim(view_of(study), seen)] == [True, False]


def test_a_large_study_opens_at_once_and_says_that_it_is_behind(study, client, renderings, monkeypatch):
    monkeypatch.setattr(snapshots, "SMALL", 10)
    client.get("/studies/trial/")
    simulate(study, 1, 1)
    response = client.get("/studies/trial/")
    assert submissions(response) == 24
    assert "being counted" in response.text
    Snapshot.objects.update(awaited=timezone.now() - snapshots.PATIENCE)
    assert submissions(client.get("/studies/trial/")) == 25


def test_readers_do_not_all_render_a_large_study_at_once(study, client, renderings, monkeypatch):
    monkeypatch.setattr(snapshots, "SMALL", 10)
    snapshots.claim(view_of(study), snapshots.watch(view_of(study)))
    assert "being counted" in client.get("/studies/trial/").text
    assert renderings == []


def test_rendering_takes_no_more_queries_for_more_votes(study, renderings, django_assert_max_num_queries):
    simulate(study, 200, 40)
    with django_assert_max_num_queries(32):
        dashboard.rendered(view_of(study))


def test_the_public_page_names_no_judge_and_ends_with_its_token(study, client, renderings):
    judge = study.judges.first()
    exclude(study, f"{judge.code} is Bob Miller", judges=[judge])
    study.change(public_token="t0ken")
    client.logout()
    link = reverse("public-study", args=["t0ken"])
    pages = ["", "news/", "?page=details", "?page=quality", "?page=for-your-paper"]
    for response in (client.get(link + page) for page in pages):
        assert submissions(response) == 20
        assert "4 of 24 submissions left out" in response.text
        for private in ("Bob Miller", "download/", "documents/", *study.judges.values_list("code", flat=True)):
            assert private not in response.text
    study.change(public_token=None)
    assert {client.get(url).status_code for url in (link, f"{link}news/", "/results/None/")} == {404}


@pytest.mark.slow
def test_every_link_on_the_dashboard_leads_somewhere(study, client):
    links = []
    for name in ("", "details", "quality", "for-your-paper"):
        page = tree(client.get("/studies/trial/", {"page": name}))
        page.make_links_absolute("/studies/trial/")
        links += page.xpath("//*[@id='selections' or @id='methods' or @id='take-away']//a/@href")
        links += page.xpath("//*[@id='results']//a[contains(@href, '/tables/')]/@href")
    links += page.xpath("//*[@id='pages']/a/@href")
    assert {link.rpartition(".")[2] for link in links} >= {"csv", "xlsx", "tex", "svg", "pdf", "html", "json", "txt"}
    assert [link for link in links if client.get(link).status_code != 200] == []
    assert "trial-anova-simulated.tex" in client.get("/studies/trial/download/anova.tex")["Content-Disposition"]


def test_long_tables_are_paged(study, client):
    judged_documents = study.answers.values("item").distinct().count()
    rows = [
        len(tree(client.get(f"/studies/trial/tables/consensus/?page={page}")).xpath("//tbody/tr")) for page in (1, 2)
    ]
    assert rows == [100, 15 * judged_documents - 100]


def test_a_document_stands_beside_its_votes(study, client):
    item = study.answers.first().item
    found = tree(client.get("/studies/trial/documents/", {"q": item.document.key}))
    (link,) = found.xpath("//tbody//a/@href")
    page = tree(client.get(link))
    assert item.document.text in page.xpath("string(//article)")
    assert len(page.xpath("//thead//th[starts-with(., '#')]")) == item.answers.count()
    assert client.get(page.xpath("//a[.='CSV']/@href")[0]).text.count("\n") == 1 + 15 + 3


def test_studies_are_split_and_compared_on_a_page(study, client, judged):
    judged("other", design="set-rating")
    assert "Results by “Language”" in client.get("/studies/trial/compare/?by=Language").text
    page = tree(client.get("/studies/trial/compare/?with=other"))
    assert b"phrase_rank" in client.get(page.xpath("//*[@id='sets_and_phrases']//a[.='CSV']/@href")[0]).content


@pytest.mark.parametrize(
    "page",
    [
        *["?page=nothing", "news/?page=nothing"],
        *["tables/nothing/", "tables/anova/?match=x", "tables/anova/?gold=%00", "compare/?by=x", "documents/99/"],
        *["download/anova.svg", "download/anova.exe", "download/report.csv?document=x", f"documents/{10**30}/"],
    ],
)
def test_a_wrong_address_is_no_server_error(study, client, page):
    assert client.get(f"/studies/trial/{page}").status_code in (400, 404)


def test_a_reader_gets_the_earlier_page_while_another_is_slow_to_render(study, client, renderings, monkeypatch):
    monkeypatch.setattr(snapshots, "WAIT", timedelta(0))
    client.get("/studies/trial/")
    simulate(study, 1, 1)
    Snapshot.objects.update(claimed=timezone.now())
    response = client.get("/studies/trial/")
    assert submissions(response) == 24 and "being counted" in response.text
