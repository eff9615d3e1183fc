"""One analysis of several rounds, and comparisons that keep versions apart."""

import json

import pandas as pd
import pytest
from django.core.management import CommandError

from analysis.report.building import of_study, subject_of
from analysis.report.scope import Scope
from extraction.storing import store_run
from judging.models import Study
from judging.setup.editing import edit_study
from judging.simulation import simulate
from tests.judging.rounds.test_next_round import next_round
from tests.judging.rounds.test_sources import keyjury, tables
from tests.support.factories import make_study

pytestmark = pytest.mark.django_db


def two_rounds(**options):
    """The same four simulated judges do both rounds, and the second has a new version of `random`."""
    pilot = make_study("pilot", sample=3, **options)
    simulate(pilot, 12, 4)
    store_run(pilot.corpus, "random", "again", [(each.pk, list("vwxyz")) for each in pilot.corpus.documents.all()])
    main = next_round(pilot, sample=0)
    simulate(main, 12, 4)
    return pilot, main


@pytest.mark.parametrize("design", ["checklist", "phrase-rating", "set-rating", "set-preference"])
def test_the_pooled_means_are_those_of_the_votes_and_sources_meet_only_on_shared_pages(design, tmp_path):
    two_rounds(design=design)
    frames = []
    for slug, name in (("pilot", "random@v1"), ("main", "random@v2")):
        (tmp_path / slug).write_text(keyjury("export_votes", slug))
        frames.append(pd.read_csv(tmp_path / slug).replace({"source": {"random": name}}))
    votes = pd.concat(frames)
    found = tables("report", "pilot", "main", "--pool")
    if design != "set-preference":  # its summary has win rates
        means = {row["source"]: row["mean"] for row in found["summary"]}
        assert means == pytest.approx(votes.groupby("source")["value"].mean().to_dict())
    pages = votes.groupby("source")["submission"].agg(set)
    assert len(found["comparisons"]) == 6
    assert all(row["n"] == len(pages[row["source"]] & pages[row["other"]]) for row in found["comparisons"])


@pytest.mark.parametrize("design", ["checklist", "set-rating"])
def test_a_judge_does_not_agree_with_themselves(design):
    pilot = make_study("pilot", size=3, design=design)
    simulate(pilot, 3, 1)
    store_run(pilot.corpus, "random", "again", [(each.pk, ["other"]) for each in pilot.corpus.documents.all()])
    main = next_round(pilot)
    simulate(main, 3, 1)
    subject = subject_of(Scope.of(pilot, main, pool=True))
    assert (len(subject.votes), len(subject.votes.judges), len(subject.tally.sizes)) == (6, 1, 0)


def test_a_pooled_analysis_claims_no_fixed_size():
    pilot, _ = two_rounds(fixed_size=12)
    assert of_study(pilot).verdict.final
    report = json.loads(keyjury("report", "main", "--pool", "--format", "json"))
    assert "p" not in report["tables"]["comparisons"][0] and "fixed" not in json.dumps(report).lower()
    with pytest.raises(CommandError, match="cannot have a final analysis"):
        keyjury("report", "main", "--pool", "--final")


def test_a_comparison_keeps_versions_apart():
    two_rounds()
    rows = {(row["study"], row["source"]) for row in tables("report", "pilot", "main")["side_by_side"]}
    assert {("pilot", "random@v1"), ("main", "random@v2"), ("pilot", "author"), ("main", "author")} <= rows


def test_archived_rounds_give_the_same_pooled_report(tmp_path):
    two_rounds()
    for slug in ("main", "pilot"):
        keyjury("export_study", slug, tmp_path / slug)
        keyjury("import_study", tmp_path / slug, "--slug", f"{slug}-again")
    original, imported = (
        tables("report", "pilot", "main", "--pool"),
        tables("report", "main-again", "pilot-again", "--pool"),
    )
    assert [original[name] == imported[name] for name in ("comparisons", "summary", "datasheet")] == [True] * 3


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"question": "Which are short?"}, "the question is .* “Which are short\\?”"),
        ({"design": "set-preference"}, "the design is"),
        ({"scale": "1-5"}, "the scale"),
        ({"criterion": ["Coverage: All topics?"]}, "the criteria are none in one and Coverage"),
        ({"top": "3"}, "phrases per source"),
    ],
)
def test_rounds_that_asked_different_questions_are_refused_with_the_reason(change, reason):
    next_round(make_study("pilot", design="set-rating"), **change)
    with pytest.raises(CommandError, match=reason):
        keyjury("report", "pilot", "main", "--pool")
    assert Study.named("main").round == 2


def test_rounds_without_votes_can_be_pooled():
    next_round(make_study("pilot"))
    assert [row["submissions"] for row in tables("report", "main", "--pool")["rounds"]] == [0, 0]


def text_of(*arguments):
    return " ".join(keyjury("report", *arguments).split())


def test_it_is_too_early_only_while_a_round_is_open():
    two_rounds(design="set-rating")
    keyjury("study", "pilot", "close")
    assert "too early" in text_of("main", "--pool", "--table", "verdicts")
    keyjury("study", "main", "close")
    text = text_of("main", "--pool", "--table", "verdicts")
    assert "votes cannot tell" in text and "too early" not in text and "would help" not in text


def test_an_interval_that_reaches_the_end_of_the_scale_is_still_an_interval():
    simulate(make_study("pilot", size=3, design="set-rating", scale="1-5"), 6, 2)
    assert "[1.00, 5.00]" in text_of("pilot", "--table", "summary")


def test_the_methods_paragraph_tells_each_round_truly():
    pilot = make_study("pilot", size=3, design="set-rating", show_in_text=True)
    simulate(pilot, 6, 2)
    keyjury("edit_study", "pilot", "--question", "How good is it?")
    second = next_round(Study.named("pilot"), show_in_text=False)
    keyjury("create_study", "last", "--continues", second.slug, "--show-in-text")
    text = text_of("last", "--pool", "--table", "methods")
    assert text.count("How good is it?") == 1 and text.count("Judges could see how often") == 2
    assert "The wording was corrected during round 1, after 6 submissions." in text
    assert text.count("Krippendorff") == 1


@pytest.mark.slow
@pytest.mark.parametrize("corrected", ["pilot", "main"])
@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ({"question": "Wich fit?"}, {"question": "Which fit?"}),
        ({"criterion": ["Fit: Wich fit?"]}, {"criterion": ["Fit: Which fit?"]}),
    ],
)
def test_a_correction_in_one_round_leaves_the_question_the_same(corrected, wrong, right):
    pilot = make_study("pilot", size=2, **wrong)
    simulate(pilot, 2, 1)
    pilot.change(simulated=False)  # simulated votes never count towards a quota
    next_round(pilot)
    edit_study(Study.named(corrected), right)
    third = next_round(Study.named("main"), "third", per_document=2)
    assert list(third.items.values_list("judged", flat=True)) == [1, 1]
    assert len(tables("report", "third", "--pool")["rounds"]) == 3
    assert "corrected in some rounds only" in text_of("third", "--pool")


@pytest.mark.parametrize("per_page", [0, 3])
def test_pages_that_showed_every_source_count_for_a_round_with_fewer(per_page):
    pilot = make_study("pilot", size=2, sources_per_page=per_page)
    simulate(pilot, 2, 1)
    pilot.change(simulated=False)
    main = next_round(pilot, sources=pilot.source_names()[:2], per_document=2, sources_per_page=per_page and 2)
    assert list(main.items.values_list("judged", flat=True)) == [1, 1]


def test_a_new_question_in_a_draft_is_no_correction():
    pilot = make_study("pilot")
    next_round(pilot).change(state="draft")
    assert "cannot be pooled with pilot" in edit_study(Study.named("main"), {"question": "Short?"}).notes[0].text
