"""What the results pages show, and that their downloads hold the same."""

import csv
import io

import pytest

from judging.exclusions import exclude
from tests.support.factories import make_study
from tests.workspace.results.test_dashboard import tree

pytestmark = pytest.mark.usefixtures("signed_in_without_charts")


@pytest.fixture
def signed_in_without_charts(client, owner, monkeypatch):
    monkeypatch.setattr("analysis.report.renderings.figures.inline_svg", lambda chart, name: "")
    client.force_login(owner)


def saved(client, link):
    return list(csv.DictReader(io.StringIO(client.get(link).content.decode("utf-8-sig"))))


def test_the_first_page_has_the_verdicts_and_each_main_table_once_and_computes_no_other(judged, client, monkeypatch):
    judged(criterion=["Fit: Does it fit?", "Style: Is it well put?"])
    monkeypatch.delattr("analysis.report.sections.agreement.dawid_skene")
    page = tree(client.get("/studies/trial/"))
    main = ["summary", "comparisons", "cooccurrence", "precision_recall", "anova"]
    assert list(dict.fromkeys(page.xpath("//section/@data-table"))) == ["verdicts", *main]
    assert page.xpath("//section[@data-table != 'verdicts']/@id") == main
    assert page.xpath("//*[@id='comparisons']//tr[@class='group']//text()") == ["Fit", "Style"]
    assert len(page.xpath("//*[@id='comparisons']//thead//th")) == 5
    (link,) = page.xpath("//*[@id='comparisons']//a[.='CSV']/@href")
    rows = saved(client, f"/studies/trial/{link}")
    assert len(rows) == 6 and {"criterion", "winner", "given_low"} <= rows[0].keys()


def test_no_card_is_empty(owner, client):
    make_study(owner=owner, criterion=["Fit: Does it fit?", "Style: Is it well put?"])
    first, details = (tree(client.get("/studies/trial/", {"page": name})) for name in ("", "details"))
    assert first.xpath("//*[@id='results']/section//h2/text()") == ["Verdict (Fit and Style)"]
    assert "Waiting for the first vote" in first.text_content()
    assert details.xpath("//*[@id='results']/section/@id") == ["coverage"]


def test_the_public_page_the_saved_report_and_the_list_of_studies_have_the_same_headline(judged, client):
    judged(submissions=60, judges=12, size=20).change(public_token="t0ken")
    paths = ["/studies/trial/", "/results/t0ken/", "/studies/trial/download/report.html"]
    assert [tree(client.get(path)).xpath("//*[@class='headline']/text()") for path in paths] == [
        ["author is best."]
    ] * 3
    (link,) = tree(client.get("/studies/")).xpath("//@data-fetch")
    assert tree(client.get(link)).xpath("//strong/text()") == ["author is best."]


def test_side_by_side_shows_every_source(judged, client):
    sources = ["author", "synonym", "random", "tf", "tfidf"]
    judged(sources=sources)
    judged("other", sources=sources)
    page = tree(client.get("/studies/trial/compare/?with=other"))
    assert page.xpath("//*[@id='side_by_side']//tr[@class='group']//text()") == sources


def test_a_documents_csv_has_every_submission_and_its_latex_those_of_the_page(judged, client):
    judged(size=1, submissions=14, judges=14)
    page = tree(client.get("/studies/trial/documents/0/?page=2"))
    shown = page.xpath("//*[@id='document']//th[starts-with(., '#')]/text()")
    (link,), (latex,) = page.xpath("//a[.='CSV']/@href"), page.xpath("//a[.='LaTeX']/@href")
    columns = [name for name in saved(client, link)[0] if name.startswith("#")]
    assert len(columns) == 14 and columns[12:] == shown
    assert f"Sum & Mean & \\{shown[0]} & \\{shown[1]} \\\\" in client.get(latex).text


def test_the_download_under_ratings_has_its_rows(judged, client):
    judged(design="set-rating")
    table = tree(client.get("/studies/trial/?page=details")).get_element_by_id("ratings")
    rows = saved(client, f"/studies/trial/{table.xpath('.//a[.=$text]/@href', text='CSV')[0]}")
    assert [row["source"] for row in rows] == table.xpath(".//td[1]/text()")
    assert [float(row["mean"]) for row in rows] == pytest.approx(list(map(float, table.xpath(".//td[3]/text()"))), 1e-3)


def test_a_gold_source_can_be_chosen_where_there_is_no_author(judged, client):
    judged(sources=["experts", "tf"])
    for name in ("", "details"):
        (link,) = tree(client.get("/studies/trial/", {"page": name})).xpath("//*[@id='not-shown']//a/@href")
        assert tree(client.get(f"/studies/trial/{link}")).xpath("//*[@id='gold']/*/@value") == ["", "experts", "tf"]
        chosen = tree(client.get(f"/studies/trial/{link}?gold=experts"))
        assert "tf" in chosen.xpath("//table//text()")


def test_excluded_votes_are_not_called_no_votes_yet(judged, client):
    study = judged()
    exclude(study, "a trial run", judges=list(study.judges.all()))
    for path in ("", "documents/"):
        text = client.get(f"/studies/trial/{path}").text
        assert "All of the votes are excluded" in text
        assert not [words for words in ("no votes yet", "first vote", "judged yet") if words in text]


def test_the_public_page_shows_no_phrase_and_the_owner_is_told_what_it_shows(judged, client):
    study = judged()
    assert "does not show the documents’ texts, the judged phrases" in client.get("/studies/trial/settings/").text
    study.change(public_token="t0ken")
    assert " d1n" in client.get("/studies/trial/?page=quality").text
    assert " d1n" not in client.get("/results/t0ken/?page=quality").text
