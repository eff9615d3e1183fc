import re

import pytest
from django.core.management import CommandError

from analysis.report.structure import FORMATS
from judging.designs import DESIGNS
from judging.exclusions import exclude, lift
from judging.simulation import simulate
from tests.support.factories import make_study, store_corpus, votes_of
from tests.support.judges import Visitor

LISTS = {"author": ["oil", "gas"], "synonym": ["fuel", "oil"], "random": ["which ended"]}


@pytest.fixture
def ticked(db):
    """Three judges tick the same document."""
    study = make_study(corpus=store_corpus([{"text": "On oil and gas.", "lists": LISTS}]))
    for phrases in (["oil", "which ended"], ["oil", "gas"], ["fuel"]):
        visitor = Visitor(study)
        page = visitor.start()
        visitor.send(page, page.tick(*phrases))
    return study


def selected(rows):
    return [row["selected"] for row in rows]


def test_a_shared_phrase_counts_for_both_sources_and_is_one_ballot(ticked, tables):
    found = tables("trial")
    assert [(row["available"], row["possible"], row["selected"]) for row in found["selections"]] == [
        (2, 6, 3),
        (2, 6, 3),
        (1, 3, 1),
    ]
    assert [row["count"] for row in found["cooccurrence"]] == [3, 2, 0, 2, 3, 0, 0, 0, 1]
    assert (len(votes_of(ticked).ballots), votes_of(ticked).ballots["value"].sum()) == (12, 5)


def test_one_documents_votes_are_listed_by_submission(ticked, keyjury):
    lines = [" ".join(line.split()) for line in keyjury("report", "trial", "--document", "d1").splitlines()]
    assert {"author oil 2 0.667 1 1 0", "author All of its phrases 3 1.000 1 2 0"} <= set(lines)


def test_exclusions_are_applied_stated_and_reversible(ticked, tables, keyjury):
    before = tables("trial")
    made = exclude(ticked, "asleep", answers=[ticked.answers.latest("id")])
    made += exclude(ticked, "a fragment", phrases=[(None, "Which  Ended")], rule="ungrammatical")
    made += exclude(
        ticked, "only here", phrases=[(ticked.items.get().pk, "oil")], source=ticked.sources.get(position=1)
    )
    found = tables("trial")
    assert selected(found["selections"]) == [3, 0, 0]
    assert selected(found["before_after"]) == [3, 3, 1, 3, 0, 0]
    assert {row["reason"] for row in found["exclusions"]} == {"asleep", "a fragment", "only here"}
    assert "1 phrase by the rule “ungrammatical”" in str(found["datasheet"])
    for format in FORMATS:
        assert "1 of 3 submissions left out and 3 ticks removed" in keyjury(
            "report", "trial", "--table", "anova", "--format", format
        )
    lift(ticked, made)
    assert tables("trial") == before


def test_an_excluded_phrase_is_not_rated_zero(judged, tables):
    study = judged(corpus=store_corpus([{"text": "Oil.", "lists": LISTS}]), design="phrase-rating", submissions=4)
    exclude(study, "a slip", phrases=[(None, "gas")])
    assert [row["n"] for row in tables("trial")["ratings"][:3]] == [4, 8, 4]


@pytest.mark.slow
@pytest.mark.parametrize("design", DESIGNS)
def test_no_votes_and_one_vote_give_sentences_and_the_verdict_comes_first(keyjury, design):
    study = make_study(design=design)
    assert "there are no votes yet." in keyjury("report", "trial")
    for _ in range(2):
        for format in FORMATS:
            assert not re.search(r"\b(nan|NaN|inf|None)\b(?! was)|<NA>", keyjury("report", "trial", "--format", format))
        assert keyjury("report", "trial").split("\n===")[0].endswith("Verdict")
        assert "Side by side" in keyjury("report", "trial", "trial")
        simulate(study, 1, 1)


@pytest.mark.parametrize("design", ["checklist", "set-preference"])
def test_results_split_by_a_column_or_by_an_answer(judged, tables, design):
    documents = [{"text": "Oil.", "lists": LISTS, "extra": {"Desk": desk}} for desk in ("farm", "farm", "mine", "")]
    study = judged(corpus=store_corpus(documents), design=design, ask=["Language: English | Other"])
    rows = tables("trial", "--by", "desk")["split"]
    on_page = 3 if design == "checklist" else 2
    sizes = {
        group: sum(row["submissions"] for row in rows if row["group"] == group) / on_page
        for group in ("farm", "mine", "(none)")
    }
    assert sizes == {"farm": 12, "mine": 6, "(none)": 6}
    english = study.answers.filter(judge__about__Language="English").values_list("scores", flat=True)
    rows = [row for row in tables("trial", "--by", "Language")["split"] if row["group"] == "English"]
    assert sum(row["votes"] for row in rows) == sum(shown for scores in english for _, shown, _ in scores) > 0
    if design == "checklist":
        assert rows[0]["score"] == sum(scores[0][2] for scores in english) / (2 * len(english))


def test_the_record_says_who_judged_and_holds_no_secret(judged, tables):
    study = judged(design="set-rating", language="de", scale="1-5", completion_code="C0DE", ask=["Age: young | old"])
    found = tables("trial")
    (paragraph,) = [row["text"] for row in found["notes"] if row["about"] == "methods"]
    for fact in (
        "simulated, not people",
        "24 submissions by 6 judges",
        "from 1 to 5",
        "“Wie gut",
        "No vote was excluded",
    ):
        assert fact in paragraph
    assert {"Asked of judges: Age", "Signature", "Time for a submission"} <= {row["item"] for row in found["datasheet"]}
    for secret in ("C0DE", study.secret, *study.judges.values_list("code", flat=True)):
        assert secret not in str(found)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Name a study"),
        (["other"], "no study named"),
        (["trial", "--gold", "kea"], "no source 'kea'"),
        (["trial", "--table", "x"], "Choose from verdicts"),
        (["trial", "--by", "age"], "cannot be split by 'age'"),
        (["trial", "--document", "d9"], "no document 'd9'"),
        (["trial", "--output", "x.doc"], "must end in"),
        (["trial", "--output", "x.svg"], "Use --table"),
        (["--votes", "absent.csv"], "absent.csv"),
    ],
)
def test_a_mistake_names_its_cause(ticked, keyjury, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        keyjury("report", *arguments)
