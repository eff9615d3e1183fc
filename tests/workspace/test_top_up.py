"""A top-up in the pages and the API: from a source's judged range to the leaderboard."""

import pytest

from extraction.storing import store_run
from judging import exclusions, lifecycle
from judging.models import Study
from judging.simulation import simulate
from tests.judging.rounds.test_sources import keyjury, tables
from tests.judging.rounds.test_top_up import add_version, pilot, top_up
from tests.support.factories import make_corpus, make_study
from workspace import judged_ranges

RATES = {"author": 0.0, "synonym": 0.0, "mine": 1.0}


def rows(page):
    return [" ".join(row.text_content().split()) for row in page.all("//*[@id='judged']//li")]


def headline(researcher, slug="next"):
    return researcher.open(f"/studies/{slug}/").all("//p[@class='headline']/text()")


@pytest.fixture
def clear(ada):
    """Nobody liked the pilot's phrases, and `mine` has one new phrase for each of twelve documents."""
    corpus = make_corpus(12, ["author", "synonym"], owner=ada.user)
    study = make_study("pilot", corpus, sources=["author", "synonym"], owner=ada.user, per_document=1)
    simulate(study, 12, 1, {"author": 0, "synonym": 0})
    add_version(corpus, [f"d{number}" for number in range(1, 13)])
    return study


def test_from_the_corpus_page_to_a_winner(ada, clear):
    page = ada.open("/corpora/news/")
    assert rows(page)[0] == "mine 0.000 to 0.200 Can still be best 80% of its phrases are judged Top up mine"
    (link,) = page.all("//*[@id='judged']//a[contains(@class, 'button')]/@href")
    form = ada.open(link)
    assert "needs 24 votes on 12 documents" in form.text and Study.objects.count() == 1
    ada.press(form, "Create and open", slug="next")
    study = Study.named("next")
    assert rows(ada.open("/corpora/news/"))[0].endswith("judged Being judged in next")

    assert headline(ada) == ["0 of 12 submissions so far. Winners are named when all are in."]
    simulate(study, 11, 1, RATES)
    assert headline(ada) == ["11 of 12 submissions so far. Winners are named when all are in."]
    report = ada.api().get("studies/next/report").json()["tables"]
    assert {pair["winner"] for pair in report["judged_pairs"]} == {None}
    assert [report["leaderboard"][0][name] for name in ("low", "high")] == pytest.approx([11 / 60, 0.2])

    simulate(study, 1, 1, RATES)
    assert headline(ada) == ["mine is the best source."]
    report = ada.api().get("studies/next/report").json()["tables"]
    assert report == tables("report", "next") and not report.keys() & {"comparisons", "summary", "selections"}
    assert [(row["source"], row["wins"], row["best"]) for row in report["leaderboard"]] == [
        ("mine", 2, True),
        ("author", 0, False),
        ("synonym", 0, False),
    ]
    assert "mine is the best" in ada.open("/studies/next/headline/").text
    assert "Top up" not in "".join(rows(ada.open("/corpora/news/")))


def test_the_ranges_say_when_a_source_scores_zero_for_want_of_lists(ada, clear):
    store_run(clear.corpus, "partial", "new", [(clear.corpus.documents.first().pk, ["one"])])
    (card,) = ada.open("/corpora/news/").all("//*[@id='judged']")
    assert "partial has no list for 11 of 12 documents, which score zero." in card.text_content()


def test_the_page_and_the_api_take_a_cut_off(ada, clear):
    store_run(clear.corpus, "other", "new", [(each.pk, ["one", "two"]) for each in clear.corpus.documents.all()])
    assert ada.api().get("studies/pilot/top-up?sources=other&top=1").json()["votes"] == 24
    ada.press(ada.open("/studies/pilot/settings/top-up/?sources=other&top=1"), "Create and open", slug="next")
    assert Study.named("next").options.top == "1"


@pytest.mark.slow
def test_the_leaderboard_and_its_signature_follow_the_earlier_round(ada, clear):
    simulate(top_up(), 12, 1, RATES)
    before = ada.api().get("studies/next/report").json()
    assert headline(ada) == ["mine is the best source."]
    shown = ada.open("/studies/next/").all("//*[@id='results']/@data-version")
    exclusions.exclude(Study.named("pilot"), "careless", answers=clear.answers.all()[:3])
    after = ada.api().get("studies/next/report").json()
    assert ada.open("/studies/next/").all("//*[@id='results']/@data-version") != shown
    assert after["signature"] != before["signature"] and after["tables"]["leaderboard"][0]["judged"] < 1


@pytest.mark.slow
def test_a_later_top_up_does_not_change_a_finished_leaderboard(ada, clear):
    simulate(top_up(), 12, 1, RATES)
    before = tables("report", "next")["leaderboard"]
    add_version(clear.corpus, ["d1", "d2"], phrase="another idea")
    assert "needs 4 votes" in ada.open(ada.open("/corpora/news/").all("//*[@id='judged']//li/a/@href")[0]).text
    simulate(top_up(slug="third"), 1, 1, seed=1)
    assert tables("report", "next")["leaderboard"] == before
    assert len(tables("report", "third")["leaderboard"]) == 4


@pytest.mark.slow
def test_every_page_of_a_top_up_with_criteria_and_exclusions_opens(ada):
    pilot(owner=ada.user, design="phrase-rating", criterion=["Fit: Does it fit?", "Form: Is it well formed?"])
    study = top_up()
    simulate(study, 4, 2)
    exclusions.exclude(study, "careless", answers=study.answers.all()[:1])
    pages = ["", "?page=details", "?page=quality", "?page=for-your-paper", "?criterion=Form", "tables/leaderboard/"]
    for address in (*pages, "settings/", "documents/", "documents/0/", "judges/", "cleansing/review/", "compare/"):
        page = ada.open(f"/studies/next/{address}")
        assert page.status == 200 and "is better" not in page.text and "All of its" not in page.text, address
    assert ada.open("/studies/next/").all("//*[@data-table='leaderboard']/@id") == ["leaderboard-1", "leaderboard-2"]
    assert "repeats of phrases" in keyjury("report", "next", "--table", "methods").replace("\n", " ")
    for ending in ("html", "tex", "xlsx", "csv"):
        assert ada.client.get(f"/studies/next/download/report.{ending}").status_code == 200


def test_a_top_up_outlives_its_earlier_round_without_a_winner(ada, clear):
    top_up()
    lifecycle.delete_study(clear)
    assert "None of these documents has votes" in ada.open("/studies/next/").text


@pytest.mark.slow
def test_the_api_counts_and_creates_for_the_owner_alone(ada, ben):
    study = pilot(owner=ada.user)
    study.shared_with.add(ben.user)
    study.corpus.shared_with.add(ben.user)
    cost = ada.api().get("studies/pilot/top-up", sources="mine").json()
    assert [cost[name] for name in ("documents", "votes", "full_documents", "full_votes")] == [2, 8, 4, 84]
    assert ben.api().get("studies/pilot/top-up", sources="mine").status_code == 403
    assert ben.open("/studies/pilot/settings/top-up/").status == 403
    assert "Top up" not in "".join(rows(ben.open("/corpora/news/")))
    assert "no top-up is needed" in ada.open("/studies/pilot/settings/top-up/?sources=author").text
    assert ada.api().post("studies", slug="next", continues="pilot", sources=["mine"], top_up=True).status_code == 201
    assert Study.named("next").size == 2


def test_the_corpus_page_shows_no_unshared_votes_and_does_not_wait_for_many(ada, ben, clear, monkeypatch):
    clear.corpus.shared_with.add(ben.user)
    assert not ben.open("/corpora/news/").all("//*[@id='judged']")
    monkeypatch.setattr(judged_ranges, "QUICK_ANSWERS", 5)
    page = ada.open("/corpora/news/")
    assert not rows(page)
    (later,) = page.all("//@data-fetch")
    assert len(rows(ada.open(later))) == 3 and ben.client.get(later).content == b""
    assert len(rows(ada.open("/corpora/news/?judged=1"))) == 3


def test_the_corpus_page_marks_simulated_votes_and_opens_when_all_are_excluded(ada, clear):
    assert ada.open("/corpora/news/").all("//*[@id='judged']/h2/span/text()") == ["Simulated"]
    exclusions.exclude(clear, "careless", judges=clear.judges.all())
    page = ada.open("/corpora/news/")
    assert page.status == 200 and not rows(page)
