"""A top-up after each kind of study, and together with simulation, withdrawals, models' votes and files."""

import json

import pytest
from django.core.management import CommandError

from extraction.storing import store_run
from judging import exclusions
from judging.dispatch import fields
from judging.lifecycle import delete_study
from judging.models import Study
from judging.simulation import simulate
from tests.judging.rounds.test_next_round import Browser
from tests.judging.rounds.test_sources import keyjury, tables
from tests.judging.rounds.test_top_up import add_version, pilot, top_up
from tests.support.experts import Expert, field_study, lists_of
from tests.support.factories import cast_votes, make_corpus, make_study
from tests.support.model_server import reply_to

pytestmark = pytest.mark.django_db
ALL = [f"d{number}" for number in range(1, 13)]


def by_people(**options):
    """Ann liked all of `author` and nothing of `synonym`. `mine` changes one phrase of each of twelve documents."""
    study = make_study("pilot", make_corpus(12, ["author", "synonym"]), sources=["author", "synonym"], **options)
    cast_votes(study, lambda phrase: int("amber" in phrase))
    add_version(study.corpus, ALL)
    return study


def board(slug="next"):
    rows = tables("report", slug)["leaderboard"]
    return {row["source"]: (round(row["low"], 3), round(row["high"], 3), row["wins"]) for row in rows}


def test_it_can_compare_at_a_lower_cut_off_than_the_earlier_round():
    study = by_people()
    store_run(
        study.corpus, "other", "new", [(each.pk, ["one", "two", "three"]) for each in study.corpus.documents.all()]
    )
    later = top_up("--top", 2, source="other")
    assert all({"one", "two"} < set(item.phrases) and len(item.phrases) == 4 for item in later.items.all())
    cast_votes(later, lambda phrase: int("birch" not in phrase))
    assert board() == {"other": (1, 1, 1), "author": (1, 1, 1), "synonym": (0, 0, 0)}


def test_the_leaderboard_keeps_documents_that_an_earlier_source_has_no_list_for():
    corpus = make_corpus(12, ["author", "synonym"])
    first = corpus.documents.get(key="d1")
    store_run(corpus, "early", "early", [(first.pk, ["old idea"])])
    study = make_study("pilot", corpus, sources=["synonym", "early"])
    cast_votes(study, lambda phrase: 0)
    keyjury("create_study", "main", "--continues", "pilot", "--sources", "synonym,author", "--unjudged")
    cast_votes(Study.named("main"), lambda phrase: 0)
    add_version(corpus, ALL)
    later = top_up()
    cast_votes(later, lambda phrase: int(phrase == "new idea"))
    found = board()
    assert found["mine"] == (0.2, 0.2, 1) and found["early"] == (0, round(11 / 12, 3), 0)
    assert "early has no list for 11 of 12 documents, where it counts" in " ".join(keyjury("report", "next").split())


def test_an_earlier_source_comes_with_the_lists_that_it_has_gained_since():
    corpus = make_corpus(3, ["author", "synonym"])
    lists = [(each.pk, ["old idea"]) for each in corpus.documents.order_by("pk")]
    store_run(corpus, "early", "early", lists[:1])
    cast_votes(make_study("pilot", corpus, sources=["synonym", "early"]), lambda phrase: 1)
    store_run(corpus, "early", "early", lists)
    keyjury("create_study", "main", "--continues", "pilot", "--unjudged")
    cast_votes(Study.named("main"), lambda phrase: 1)
    add_version(corpus)
    top_up()
    assert board()["early"] == (0.2, 0.2, 0)


@pytest.mark.parametrize("before", [0, 1])
def test_a_corrected_precision_stays_between_0_and_1(before):
    """The new judge reverses the vote on each repeat, and gives the new phrase the earlier vote."""
    study = make_study("pilot", make_corpus(12, ["author", "synonym"]), sources=["author", "synonym"])
    cast_votes(study, lambda phrase: before)
    add_version(study.corpus, ALL)
    cast_votes(top_up(), lambda phrase: before if phrase == "new idea" else 1 - before)
    assert board()["mine"][:2] == (before, before)


def test_a_collection_without_texts_can_score_a_source_but_cannot_be_topped_up(tmp_path):
    by_people()
    keyjury("export_study", "pilot", tmp_path / "public.zip", "--no-texts")
    keyjury("import_study", tmp_path / "public.zip", "--slug", "public")
    add_version(corpus := Study.named("public").corpus)
    assert len(tables("evaluate", corpus.name, "--judged-by", "public")["judged_scores"]) == 3
    with pytest.raises(CommandError, match="judges would have nothing to read"):
        top_up(earlier="public")


def test_with_fields_it_goes_to_the_same_experts_and_to_a_new_one():
    study = field_study(("Physics", "Physics", "Law", "Art"))
    for name, field in {"Ann": "Physics", "Bo": "Law", "Cy": "Art"}.items():
        Expert(study, name, field).finish()
    add_version(study.corpus, ["d1", "d2", "d3"])
    later = top_up(earlier="trial")
    assert lists_of(later) == {"Ann": {"d1", "d2"}, "Bo": {"d3"}, "Cy": set()}
    assert sorted(Expert(later, "Ann").finish()) == ["d1", "d2"]
    assert "2 of 3 submissions so far" in keyjury("report", "next")
    newcomer = Expert(later, "Di", "Law")
    fields.hand_over(later, "Bo", ["Di"])
    assert newcomer.finish() == ["d3"]
    assert Study.named("next").state == "closed" and board()["mine"][0] == board()["mine"][1]


def test_an_invited_panel_returns_by_its_first_links():
    study = make_study("pilot", make_corpus(4), recruiter="invitation", panel=2)
    members = [Expert(study, name) for name in ("Ann", "Bo")]
    for member in members:
        member.finish()
    add_version(study.corpus)
    later = top_up()
    for member in members:
        browser = Browser(study, member.url.removeprefix(study.judges_path))
        assert sorted(browser.finish()) == ["d1", "d2"]
    assert Study.named("next").state == "closed"
    assert {judge.code for judge in later.judges.all()} == {judge.code for judge in study.judges.all()}


@pytest.mark.parametrize("options", [{"attention_checks": True}, {"per_judge": 3}, {"sources_per_page": 2}])
def test_one_changed_document_needs_no_further_option(options):
    study = make_study("pilot", make_corpus(3), **options)
    cast_votes(study, lambda phrase: 1)
    add_version(study.corpus, ["d1"])
    assert Browser(top_up()).finish() == ["d1"] and Study.named("next").state == "closed"


@pytest.mark.slow
def test_a_simulated_top_up_of_real_votes_has_a_leaderboard_and_changes_nothing_else():
    study = by_people()
    before = tables("evaluate", "news", "--judged-by", "pilot")["judged_scores"]
    simulate(top_up(), 12, 1, {"mine": 1})
    assert board() == {"author": (1, 1, 2), "mine": (0.2, 0.2, 1), "synonym": (0, 0, 0)}
    assert "simulated" in keyjury("report", "next")
    assert tables("evaluate", study.corpus, "--judged-by", "pilot")["judged_scores"] == before
    assert top_up(slug="real", earlier="next").size == 12
    assert board("real")["mine"] == (0, 0.2, 0)


def test_simulated_judges_who_like_the_repeats_too_give_no_winner():
    by_people()
    simulate(top_up(), 12, 1, {"mine": 1, "synonym": 1})
    pairs = tables("report", "next")["judged_pairs"]
    assert [pair["winner"] for pair in pairs if {pair["source"], pair["other"]} == {"mine", "synonym"}] == [None]


def test_a_withdrawal_takes_back_the_winner_until_another_judge_has_voted():
    by_people()
    later = top_up()
    simulate(later, 12, 1, {"mine": 1})
    exclusions.withdraw(later, later.judges.get())
    assert board()["mine"] == (0, 0.2, 0) and Study.named("next").state == "open"
    simulate(Study.named("next"), 12, 1, {"mine": 1}, seed=1)
    assert board()["mine"] == (0.2, 0.2, 1)


def test_a_models_votes_neither_shorten_a_top_up_nor_reach_its_leaderboard(tmp_path):
    by_people()
    keyjury("create_study", "whole", "--continues", "pilot", "--sources", "mine,synonym")
    tasks = [json.loads(line) for line in keyjury("export_tasks", "whole").splitlines()]
    replies = [{"id": task["id"], "reply": reply_to(task, lambda *_: True)} for task in tasks]
    (tmp_path / "replies.json").write_text(json.dumps(replies))
    keyjury("import_model_votes", "whole", tmp_path / "replies.json", "--model", "m")
    assert Study.named("whole").model_answers.count() == 12
    assert top_up().size == 12 and board()["mine"] == (0, 0.2, 0)


@pytest.mark.slow
def test_the_ordinary_verdict_is_the_same_with_and_without_top_ups():
    study = pilot(per_document=2)
    keyjury("create_study", "main", "--continues", "pilot", "--per-document", 4)
    simulate(Study.named("main"), 8, 2)
    before = [tables("report", "pilot"), tables("report", "main", "--pool")], keyjury("export_votes", "main", "--pool")
    simulate(top_up(), 8, 4, {"mine": 1, "synonym": 1})
    add_version(study.corpus, phrase="another idea")
    simulate(top_up(slug="third"), 8, 4)
    after = [tables("report", "pilot"), tables("report", "main", "--pool")], keyjury("export_votes", "main", "--pool")
    assert after == before


def test_a_round_that_continues_the_pilot_later_leaves_a_finished_leaderboard_alone():
    corpus = by_people().corpus
    cast_votes(top_up(), lambda phrase: 0)
    add_version(corpus, ALL, phrase="another idea")
    cast_votes(top_up(slug="third"), lambda phrase: int("another" in phrase))
    before = board("third")
    keyjury("create_study", "main", "--continues", "pilot")
    cast_votes(Study.named("main"), lambda phrase: 1, "bob")
    assert board("third") == before and before["mine@v2"] == (0.2, 0.2, 2)


def test_its_files_read_back_give_no_verdict_from_its_pages(tmp_path):
    by_people()
    cast_votes(top_up(), lambda phrase: int("idea" in phrase))
    (tmp_path / "votes.csv").write_text(keyjury("export_votes", "next"))
    with pytest.raises(CommandError, match="only parts of the sources' lists"):
        keyjury("import_votes", "again", tmp_path / "votes.csv", "--corpus", "news")
    keyjury("export_study", "next", tmp_path / "next.zip")
    keyjury("import_study", tmp_path / "next.zip", "--slug", "copy")
    assert "comparisons" not in tables("report", "copy")
    assert board("copy") == board("next")
    delete_study(Study.named("pilot-2"))
    # Without the pilot, only the two phrases of each page are known.
    assert board("copy") == {"mine": (0.2, 1, 1), "author": (0, 1, 0), "synonym": (0, 0.8, 0)}


def test_votes_from_elsewhere_can_be_topped_up(tmp_path):
    corpus = make_corpus(2, ["author", "synonym"])
    lines = ["submission,judge,document,source,phrase,value"]
    for key in ("d1", "d2"):
        for source, word in {"author": "amber", "synonym": "birch"}.items():
            lines += [f"{key},ann,{key},{source},{word} {key}n{rank},{rank % 2}" for rank in range(5)]
    (tmp_path / "votes.csv").write_text("\n".join(lines))
    keyjury("import_votes", "pilot", tmp_path / "votes.csv", "--corpus", "news")
    add_version(corpus)
    assert sorted(Browser(top_up()).finish()) == ["d1", "d2"]
    assert [Study.named(slug).state for slug in ("pilot", "next")] == ["closed", "closed"]
    assert {row["judged"] for row in tables("report", "next")["leaderboard"]} == {1}
