import csv

import pytest

from extraction.importing import import_corpus
from extraction.models import Corpus, TrainedModel
from extraction.storing import store_run
from judging.simulation import simulate
from tests.support.factories import make_corpus, make_study, store_corpus
from tests.support.installation import SAMPLE
from tests.support.researchers import run_jobs
from workspace import browsing
from workspace.models import Job

HALF_RIGHT = {"title": "<b>Cocoa</b>", "text": "Rain.", "lists": {"author": ["cocoa", "rain"], "mine": ["rains", "x"]}}


def test_the_page_shows_the_scores_under_the_chosen_rule(ada):
    store_corpus([HALF_RIGHT], owner=ada.user)
    page = ada.press(ada.open("/corpora/news/"), "Score", top="2")
    assert "0.500" in page.all("//*[@id='scores']//td/text()")
    page = ada.press(page, "Score", match="exact")
    assert "0.500" not in page.all("//*[@id='scores']//td/text()")
    assert "mine,2,exact,all,1,0.0" in ada.client.get(page.all("//*[@id='scores']//a[.='CSV']/@href")[0]).text


def test_the_page_and_the_api_give_the_papers_table(ada):
    store_corpus([HALF_RIGHT | {"text": "Rain ."}], owner=ada.user)
    page = ada.open("/corpora/news/")
    latex = ada.client.get(page.all("//a[.='Table for a paper (LaTeX)']/@href")[0]).text
    assert "generation convention" in latex and r"mine & 0.3333 & 1.0000 & 0.0000 & 0.0000" in latex
    page = ada.press(page, "Score", convention="generation", table="f1", top="O")
    assert page.all("//*[@id='f1']//td/text()") == ["mine", "0.5000", "1.0000", "0.0000"]
    assert "F1@O" in ada.client.get(page.all("//*[@id='f1']//a[.='LaTeX']/@href")[0]).text
    assert "not a cut-off" in ada.press(page, "Score", top="many").error
    found = ada.api().get("corpora/news/scores", table="paper").json()
    assert [row["f1"] for row in found["tables"]["paper"]] == pytest.approx([1 / 3, 1, 0, 0])
    assert "convention:generation" in found["signature"]
    for mistake in ({"table": "x"}, {"convention": "x"}, {"top": "0"}, {"top": "1,2,3,4,5,6"}):
        assert ada.api().get("corpora/news/scores", **mistake).status_code in (400, 422)


def test_the_page_and_the_api_score_two_versions_side_by_side(ada):
    corpus = store_corpus([HALF_RIGHT], owner=ada.user)
    store_run(corpus, "mine", "better", [(corpus.documents.get().pk, ["cocoa", "rain"])])
    page = ada.press(ada.open("/corpora/news/"), "Score", sources=["mine@v1", "mine"])
    rows = csv.DictReader(ada.client.get(page.all("//*[@id='scores']//a[.='CSV']/@href")[0]).text.splitlines())
    assert {row["source"]: float(row["f1"]) for row in rows} == {"mine@v1": 0.5, "mine@v2": 1}
    assert "mine v1" in ada.client.get(page.all("//a[.='Table for a paper (LaTeX)']/@href")[0]).text
    for sources in ("mine@v1,mine@v2", ["mine@v1", "mine@v2"]):
        rows = ada.api().get("corpora/news/scores", sources=sources, match="exact,stem").json()["tables"]["scores"]
        assert {(row["source"], row["match"]): row["f1"] for row in rows} == {
            ("mine@v1", "exact"): 0,
            ("mine@v1", "stem"): 0.5,
            ("mine@v2", "exact"): 1,
            ("mine@v2", "stem"): 1,
        }
    assert ada.api().get("corpora/news/scores", sources="mine@v3").status_code == 422


def test_a_corpus_too_large_to_score_in_a_page_points_to_the_command(ada, monkeypatch):
    monkeypatch.setattr(browsing, "MAX_SCORED", 5)
    make_corpus(owner=ada.user)
    assert "ask your admin to score" in ada.open("/corpora/news/").error


def test_a_document_shows_every_sources_phrases_side_by_side_as_text(ada):
    store_corpus([HALF_RIGHT, {"title": "Rates", "lists": {"author": []}}], owner=ada.user)
    page = ada.open("/corpora/news/?search=cocoa")
    (link,) = page.all("//article//a")
    page = ada.open(link.get("href"))
    assert page.all("//h1/text()") == ["<b>Cocoa</b>"]
    assert [column.xpath(".//dt/text() | .//li/text()") for column in page.all("//dl[@class='sources']/div")] == [
        ["author", "cocoa", "rain"],
        ["mine", "rains", "x"],
    ]
    assert "author No phrases mine Not covered" in ada.open(page.all("//a[@rel='next']/@href")[0]).text


def test_a_source_downloads_as_csv(ada):
    store_corpus([HALF_RIGHT], owner=ada.user)
    link = ada.open("/corpora/news/").all("//a[@aria-label='mine as CSV']/@href")[0]
    assert "d1,1,rains" in ada.client.get(link).getvalue().decode()


def test_a_trained_model_extracts_for_its_owner_alone(ada, ben):
    corpus = import_corpus(SAMPLE, "news", owner=ada.user).corpus
    ada.press(ada.open("/corpora/news/train/"), "Train", name="own", method="kea", parameters="min_words=2")
    run_jobs()
    assert len(TrainedModel.objects.get(owner=ada.user).trained_on) == 30
    ada.press(ada.open("/corpora/news/extract/"), "Extract", methods=["own", "tf"], top="3")
    run_jobs()
    assert {len(each.phrases) for each in corpus.source("tf").lists.all()} == {3}
    assert {"own", "tf"} <= set(ada.open("/corpora/news/").all("//*[@id='scores']//td/text()"))

    make_corpus(name="bens", owner=ben.user)
    assert ben.api().post("corpora/bens/extract", methods=["own"]).status_code == 422
    ada.press(ada.press(ada.open("/corpora/"), "Delete own"), "Delete permanently")
    assert not TrainedModel.objects.exists() and "own" in Corpus.named("news").sources()


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"methods": []}, "Choose at least one"),
        ({"parameters": "min_words"}, "an equals sign"),
        ({"parameters": "min_words=many"}, "must be a whole number"),
        ({"methods": ["embedding"], "parameters": "model=mine"}, "only on the server"),
        ({"source": "author"}, "corpus's own"),
    ],
)
def test_a_mistaken_extraction_starts_no_job(ada, typed, message):
    make_corpus(owner=ada.user)
    page = ada.press(ada.open("/corpora/news/extract/"), "Extract", **{"methods": ["tf"], **typed})
    assert message in page.text and not Job.objects.exists()


@pytest.mark.slow
@pytest.mark.parametrize("url", ["/studies/", "/corpora/", "/jobs/", "/corpora/news/", "/studies/s0/settings/"])
def test_a_page_takes_as_many_queries_for_much_as_for_little(ada, ben, django_assert_max_num_queries, url):
    corpus, api, counts = make_corpus(30, owner=ada.user), ada.api(), set()
    for number in range(3):
        api.post("studies", slug=f"s{number}", corpus="news", sources=["author", "random"], sample=4)
        simulate(corpus.studies.latest("id"), 3, 2)
        make_study(f"shared{number}", size=2, owner=ben.user).shared_with.add(ada.user)
        make_corpus(1, name=f"more{number}", owner=ada.user)
        ada.open(url)  # scores and judged ranges are worked out once
        with django_assert_max_num_queries(30 if url == "/corpora/news/" else 20) as queries:
            assert ada.open(url).status == 200
        counts.add(len(queries))
    assert len(counts) == 1


def test_lists_are_paged(ada):
    corpus = make_corpus(12, owner=ada.user)
    for number in range(26):
        make_study(f"s{number}", corpus, owner=ada.user, sample=1)
    first = ada.open("/studies/")
    assert len(first.all("//a[@class='name']")) == 25
    assert ada.open("/studies/" + first.all("//a[@rel='next']/@href")[0]).all("//a[@class='name']/text()") == ["s0"]
    assert len(ada.open("/corpora/news/?page=2").all("//article")) == 2
    assert ada.open("/studies/?page=nonsense").status == 200
