"""A top-up asks only about the phrases with too few votes, and nothing takes its pages for whole lists."""

import pytest
from django.core.management import CommandError

from analysis.grades import grades_of
from extraction.errors import UserError
from extraction.storing import store_run
from extraction.text.normal import normalise
from judging import exclusions
from judging.models import Study
from judging.setup.creation import copy_study
from judging.setup.top_up import vote_counts
from judging.simulation import simulate
from tests.judging.rounds.test_next_round import Browser
from tests.judging.rounds.test_sources import keyjury, tables
from tests.support.factories import make_corpus, make_study

pytestmark = pytest.mark.django_db


def add_version(corpus, changed=("d1", "d2"), name="mine", phrase="NEW idea"):
    """The lists of `synonym`, with another last phrase for some documents."""
    rows = corpus.source("synonym").lists.values_list("document", "document__key", "phrases")
    lists = [(pk, [*phrases[:4], phrase] if key in changed else phrases) for pk, key, phrases in rows]
    return store_run(corpus, name, phrase, lists)


def pilot(judges=2, owner=None, **options):
    """Four documents, each judged by every judge, and a new source that changes one phrase of two of them."""
    study = make_study(
        "pilot", make_corpus(4, ["author", "synonym"], owner=owner), 4, ["author", "synonym"], owner, **options
    )
    simulate(study, 4 * judges, judges)
    add_version(study.corpus)
    return Study.named("pilot")


def top_up(*arguments, slug="next", earlier="pilot", source="mine"):
    keyjury("create_study", slug, "--continues", earlier, "--sources", source, "--top-up", *arguments)
    return Study.named(slug)


def pages(study):
    return {item.document.key: item.phrases for item in study.items.all()}


def test_a_page_has_the_new_phrase_and_the_one_that_it_replaced_spelled_and_ordered_alike():
    pilot(per_document=2)
    study = top_up()
    assert pages(study) == {"d1": ["birch d1n4", "new idea"], "d2": ["birch d2n4", "new idea"]}
    assert study.source_names() == ["mine", "author", "synonym"]
    page = Browser(study).start()
    assert list(page.phrases) == pages(study)[page.document]
    assert "mine" not in page.response.content.decode().split()


def test_the_cost_is_told_first_and_is_what_the_round_then_takes():
    pilot(per_document=2, criterion=["Fit: Does it fit?", "Form: Is it well formed?"])
    said = keyjury("create_study", "next", "--continues", "pilot", "--sources", "mine", "--top-up", "--dry-run")
    assert "needs 16 votes on 2 documents, with 2 judges for each" in said
    assert "3 sources would need 168 votes on 4 documents" in said
    assert Study.objects.count() == 1
    study = top_up()
    simulate(study, 10, 5)
    assert sum(len(answer.values) for answer in study.answers.all()) == 16
    assert Study.named("next").closed_because == "quota"


@pytest.mark.parametrize(
    "options", [{}, {"panel": 3}, {"per_document": 3, "sample": 4}, {"fixed_size": 12, "indispensable": True}]
)
def test_it_has_an_end_whatever_ended_the_earlier_round(options):
    pilot(3, **options)
    study = top_up()
    assert study.settings == {"top_up": True, "per_document": 3}
    assert simulate(study, 10, 5) == 6 and Study.named("next").state == "closed"


def test_documents_without_votes_are_left_out_and_phrases_with_too_few_are_asked_again():
    study = make_study("pilot", make_corpus(4, ["author", "synonym"]), sources=["author", "synonym"], per_document=2)
    simulate(study, 1, 1)
    add_version(study.corpus, changed=["d1", "d2", "d3", "d4"])
    ((key, phrases),) = pages(top_up()).items()
    assert key == study.answers.get().item.document.key
    assert phrases == [*(f"birch {key}n{rank}" for rank in range(5)), "new idea"]


def test_a_chain_asks_for_nothing_twice_and_keeps_every_source():
    corpus = pilot(per_document=2).corpus
    simulate(top_up(), 4, 2)
    with pytest.raises(CommandError, match="Every phrase of mine has at least 2 votes already"):
        top_up(slug="again", earlier="next")
    add_version(corpus, changed=["d2", "d3"], phrase="new idea")
    third = top_up(slug="third")
    assert list(pages(third)) == ["d3"]
    assert third.source_names() == ["mine@v2", "author", "synonym", "mine@v1"]


def test_a_returning_judge_gets_its_pages_and_then_the_whole_pages_of_an_ordinary_round():
    study = make_study("pilot", make_corpus(4, ["author", "synonym"]), sources=["author", "synonym"], per_document=1)
    judge = Browser(study)
    assert len(judge.finish()) == 4
    add_version(study.corpus)
    assert sorted(judge.at(top_up()).finish()) == ["d1", "d2"]
    keyjury("create_study", "whole", "--continues", "next")
    whole = Study.named("whole")
    assert whole.settings == study.settings and not whole.items.filter(judged__gt=0).exists()
    assert len(judge.at(whole).finish()) == 4
    assert len({each.judges.get().code for each in study.corpus.studies.all()}) == 1
    assert {row["mean"] is not None for row in tables("report", "whole", "--pool")["summary"]} == {True}


@pytest.mark.parametrize("design", ["checklist", "phrase-rating"])
def test_votes_are_counted_as_the_grades_count_them(design):
    study = pilot(3, design=design)
    simulate(top_up(), 3, 3)
    exclusions.exclude(study, "test", answers=study.answers.all()[:2], phrases=[(None, "birch d1n0")])
    exclusions.exclude(study, "test", phrases=[(None, "birch d2n0")], source=study.sources.first())
    cast, others = vote_counts(list(Study.named("pilot").rounds()), normalise)
    counts = {pk: each + others[pk] for pk, each in cast.items()}
    table = grades_of(Study.named("pilot")).table
    expected = {(row.document, row.key): row.votes for row in table.itertuples()}
    assert {(pk, key): votes for pk, each in counts.items() for key, votes in each.items()} == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--sample", 2], "does not take sample"),
        (["--question", "Is it short?"], "must ask the same as pilot"),
        (["--merge-inflections"], "merges inflections"),
        (["--design", "set-rating"], "judges whole sets"),
    ],
)
def test_refusals(arguments, message):
    pilot()
    with pytest.raises(CommandError, match=message):
        top_up(*arguments)
    assert Study.objects.count() == 1


def test_it_needs_an_earlier_study_with_votes():
    study = make_study("pilot")
    with pytest.raises(CommandError, match="no votes that count"):
        top_up(source="random")
    with pytest.raises(CommandError, match="Use --continues"):
        keyjury("create_study", "next", "--corpus", study.corpus, "--sources", "random", "--top-up")


def test_nothing_takes_its_pages_for_whole_lists(tmp_path):
    pilot()
    simulate(top_up(), 4, 2)
    (tmp_path / "votes.csv").write_text(keyjury("export_votes", "next"))
    for arguments in (
        ["report", "--votes", tmp_path / "votes.csv"],
        ["report", "next", "pilot"],
        ["report", "pilot", "next", "--pool"],
        ["report", "next", "--by", "presence"],
        ["consensus", "next"],
        ["plan", "--pilot", "next", "--difference", 0.1],
        ["export_tasks", "next"],
    ):
        with pytest.raises(CommandError, match="only parts of the sources' lists"):
            keyjury(*arguments)
    with pytest.raises(UserError, match="cannot be copied"):
        copy_study(Study.named("next"), "copy")
    with pytest.raises(CommandError, match="no other round to pool"):
        keyjury("report", "pilot", "--pool")
    keyjury("create_study", "alike", "--like", "next")
    assert {len(offer) for item in Study.named("alike").items.all() for offer in item.lists} == {5}


def test_a_draft_keeps_its_pages():
    pilot()
    before = pages(top_up("--draft"))
    keyjury("edit_study", "next", "--per-judge", 1)
    assert pages(Study.named("next")) == before and Study.named("next").options.top_up
    with pytest.raises(CommandError, match="chosen when it is created"):
        keyjury("edit_study", "next", "--sources", "mine,author")


@pytest.mark.parametrize("design", ["checklist", "phrase-rating"])
def test_an_excluded_phrase_is_never_a_repeat(design):
    """Its earlier votes say nothing about leniency, and it would get new ones that count."""
    exclusions.exclude(pilot(per_document=2, design=design), "test", phrases=[(None, "birch d1n4")])
    page = pages(top_up())["d1"]
    assert "birch d1n4" not in page and "new idea" in page and len(page) == 2
