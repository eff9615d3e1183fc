"""What is analysed stays the same in every link, download, command and API call."""

import csv
import io
from urllib.parse import urljoin

import pytest
from lxml import html

from analysis.models import Snapshot
from analysis.report import snapshots
from extraction.storing import store_run
from judging import lifecycle
from judging.exclusions import withdraw
from judging.simulation import simulate
from tests.judging.rounds.test_next_round import next_round
from tests.judging.rounds.test_sources import keyjury, tables
from tests.support.factories import make_study
from tests.workspace.results.test_dashboard import submissions

pytestmark = pytest.mark.django_db

CRITERIA = ["Fit: Does it fit?", "Style: Is it well written?"]


@pytest.fixture
def visit(client, owner, monkeypatch):
    """Opens a page, whose links are then whole addresses."""
    monkeypatch.setattr("analysis.report.renderings.figures.inline_svg", lambda chart, name: "<svg></svg>")
    client.force_login(owner)

    def opened(address):
        response = client.get(address)
        assert response.status_code == 200
        page = html.fromstring(response.text, base_url=address)
        page.make_links_absolute(address)
        return page

    return opened


def link(page, text, within="main"):
    return page.xpath(f"(//*[@id='{within}']|//{within})//a[normalize-space()=$text]/@href", text=text)[0]


def sent(page, button, **changes):
    """The address to which this button's form leads."""
    (form,) = page.xpath("//form[.//button[.=$text]]", text=button)
    return urljoin(page.base_url, form.get("action", "")).partition("?")[0], dict(form.form_values()) | changes


@pytest.fixture
def rounds(owner):
    """The second round has a new version of `random`, on documents that the same judges have partly seen."""
    pilot = make_study("pilot", owner=owner, sample=3, criterion=CRITERIA, ask=["Language: English | Other"])
    simulate(pilot, 12, 4)
    store_run(pilot.corpus, "random", "again", [(each.pk, list("vwxyz")) for each in pilot.corpus.documents.all()])
    main = next_round(pilot, sample=0)
    main.change(owner=owner)
    simulate(main, 16, 4)
    return pilot, main


@pytest.mark.slow
def test_every_link_of_the_pooled_page_stays_in_the_pool(rounds, visit, client):
    page = visit(link(visit(link(visit("/studies/main/"), "All rounds pooled")), "Style"))
    for address in page.xpath("//a[contains(@href, '/download/') or contains(@href, '/tables/')]/@href"):
        assert address.endswith("?with=pilot&pool=1&criterion=Style")
    paper = visit(link(page, "For your paper"))
    assert "which gave 28 submissions" in " ".join(client.get(link(paper, "Text", "methods")).text.split())

    table = visit(link(page, "Change the gold source or match rule", "precision_recall-2"))
    response = client.get(*sent(table, "Show", gold="random@v2"))
    saved = client.get(link(html.fromstring(response.text), "LaTeX").replace(".tex", ".json")).json()
    expected = tables("report", "main", "--pool", "--criterion", "Style", "--gold", "random@v2")
    assert saved["tables"]["precision_recall"] == expected["precision_recall"]


def test_pooled_rounds_are_live_and_forget_a_judge_who_withdraws(rounds, visit, client):
    results = visit("/studies/main/?pool=1").get_element_by_id("results")
    simulate(rounds[0], 1, 5)
    snapshots.refresh_watched()
    assert submissions(client.get(f"{results.get('data-news')}&seen={results.get('data-version')}")) == 29
    snapshots.forget(rounds[0])
    assert Snapshot.objects.get().html == ""


@pytest.mark.slow
@pytest.mark.parametrize("by", ["Language", "presence"])
def test_the_pooled_split_counts_the_votes_of_both_rounds(rounds, visit, client, by):
    def votes(*arguments):
        return sum(row["votes"] for row in tables("report", *arguments, "--by", by, "--table", "split")["split"])

    assert votes("main", "--pool") == votes("pilot") + votes("main")
    page = visit(link(visit("/studies/main/?pool=1"), "Split or compare"))
    assert "random v1" in client.get(*sent(page, "Split", by=by)).text


def test_pooled_votes_give_the_pooled_figures_again(rounds, visit, client, tmp_path):
    exported = keyjury("export_votes", "main", "--pool")
    saved = (
        client.get(*sent(visit("/studies/main/?pool=1&page=for-your-paper"), "Votes as CSV"))
        .getvalue()
        .decode("utf-8-sig")
    )
    assert saved.split(",") == exported.split(",")
    (tmp_path / "votes.csv").write_text(exported, newline="")
    pooled, read = tables("report", "main", "--pool"), tables("report", "--votes", tmp_path / "votes.csv")
    for name in ("comparisons", "summary", "agreement", "consensus"):
        assert read[name] == [pytest.approx(row) for row in pooled[name]]
    one = keyjury("export_votes", "main", "--pool", "--criterion", "style")
    assert {row["criterion"] for row in csv.DictReader(io.StringIO(one))} == {"Style"}


def test_a_pooled_consensus_uses_both_rounds_also_after_a_withdrawal(rounds, django_capture_on_commit_callbacks):
    def saved():
        lists = main.corpus.source("consensus").lists.values_list("document__key", "phrases")
        return {(key, phrase) for key, phrases in lists for phrase in phrases}

    def likely():
        rows = tables("report", "main", "--pool", "--criterion", "Style")["consensus"]
        return {(row["document"], row["phrase"]) for row in rows if row["probability"] > 0.3}

    pilot, main = rounds
    keyjury("consensus", "main", "--pool", "--criterion", "Style", "--threshold", "0.3")
    before = saved()
    assert before == likely()
    scored = tables("evaluate", main.corpus.name, "--gold", "consensus", "--sources", "random@v1,random@v2")
    assert [row["source"] for row in scored["scores"]] == ["random@v2"]  # v1 was shown for only half of the documents
    with django_capture_on_commit_callbacks(execute=True):
        withdraw(pilot, pilot.judges.first())
    assert before != saved() == likely()


def test_the_final_analysis_reaches_every_criterion_and_every_download(judged, visit, client):
    study = judged(criterion=CRITERIA)
    lifecycle.close(study)
    page = visit(link(visit("/studies/trial/"), "Final analysis"))
    assert "This is the final analysis" in page.text_content()
    page = visit(link(page, "For your paper"))
    saved = client.get(link(page, "Web page")).text
    assert saved.count("This is the final analysis") == 2 and "t tests in a single final analysis" in saved
    assert "t tests in a single final analysis" in " ".join(client.get(link(page, "Text", "methods")).text.split())
    summary = client.get(link(page, "JSON")).json()["tables"]["summary"]
    assert summary == tables("report", "trial", "--final")["summary"] != tables("report", "trial")["summary"]
    assert visit("/studies/trial/tables/comparisons/?final=1").text_content().count("This is the final") == 2

    study.change(state="open", closed_because="")
    again = visit("/studies/trial/?final=1")
    assert "because it is not closed" in again.text_content()
    assert link(again, "Back to the live verdict") == "/studies/trial/"


def test_the_criterion_is_in_the_address_also_of_the_public_page(judged, visit, client):
    judged(criterion=CRITERIA).change(public_token="t0ken")
    judged("other")
    for start in ("/studies/trial/", "/results/t0ken/"):
        page = visit(link(visit(start), "Style"))
        assert page.xpath("//*[@id='criteria']/*[@aria-current]//text()") == ["Style"]
        assert page.xpath("//section[starts-with(@id, 'comparisons')]/@id") == ["comparisons-2"]
    assert submissions(client.get("/results/t0ken/?with=other&pool=1")) == 24
    assert client.get("/results/t0ken/?criterion=x").status_code == 404


def test_a_colleague_does_not_get_the_owners_gold_source(judged, visit, client, django_user_model):
    study = judged(sources=["synonym", "random"])
    store_run(study.corpus, "secret", "", [(each.pk, ["a"]) for each in study.corpus.documents.all()])
    assert "has no source" not in visit("/studies/trial/?gold=secret").text_content()
    study.shared_with.add(colleague := django_user_model.objects.create_user("ben"))
    client.force_login(colleague)
    assert "has no source 'secret'" in visit("/studies/trial/?gold=secret&sees_corpus=1").text_content()
