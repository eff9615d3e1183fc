import io
import json
import statistics

import pytest
from django.core.management import CommandError, call_command

from analysis.report.scope import Scope
from analysis.votes_file.writing import export_votes
from judging.simulation import simulate
from tests.support.factories import make_study


def plan(*arguments):
    out = io.StringIO()
    call_command("plan", *map(str, arguments), "--format", "json", stdout=out)
    tables = json.loads(out.getvalue())["tables"]
    return *tables["plan"], tables["notes"][0]["text"]


def test_a_plan_gives_judges_submissions_and_their_cost():
    live, fixed, sentence = plan("--difference", 0.1, "--per-judge", 10, "--seconds", 90, "--pay", 12)
    assert live["submissions"] == 10 * live["judges"] > fixed["submissions"]
    assert live["cost"] == pytest.approx(live["submissions"] * 90 / 3600 * 12)
    assert f"10.0 percentage points takes {live['judges']} judges" in sentence


def test_without_a_pay_there_is_no_cost():
    assert plan("--difference", 0.1)[0]["cost"] is None


def test_a_scale_changes_only_the_unit_of_the_difference():
    wide = plan("--design", "set-rating", "--difference", 1)[0]
    assert plan("--design", "set-rating", "--scale", "1-5", "--difference", 0.4)[0] == wide


def test_an_empty_row_is_explained():
    live, fixed, sentence = plan("--difference", 0.08, "--documents", 50)
    assert live["judges"] is None and fixed["judges"]
    assert sentence.endswith("in a fixed-size study. It is out of reach for a live study.")


@pytest.mark.parametrize(("more", "words"), [(["--documents", 6], "use more documents"), ([], "over 1,000,000")])
def test_a_gap_out_of_reach_gets_a_sentence(more, words):
    live, fixed, sentence = plan("--difference", 0.0005, *more)
    assert (live["judges"], fixed["judges"]) == (None, None)
    assert words in sentence


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--difference 8", "0.08 is 8 percentage points"),
        ("--difference nan", "above 0"),
        ("--difference 0.1 --power 80", "power must be"),
        ("--difference 0.1 --pay -1", "hourly pay"),
        ("--difference 0.1 --pay inf", "hourly pay"),
        ("--difference 0.1 --seconds 0", "seconds must be"),
        ("--difference 0.1 --sources 1", "2 to 50 sources"),
        ("--difference 0.1 --sources-per-page 1", "2 or more"),
        ("--difference 0.1 --scale 1-5", "Only rating designs"),
        (f"--difference 0.1 --documents {10**400}", "documents must be"),
    ],
    ids=lambda value: value[:40],
)
def test_a_mistake_is_named(arguments, words):
    with pytest.raises(CommandError, match=words):
        plan(*arguments.split())


@pytest.mark.django_db
def test_a_pilot_gives_the_spread_and_the_reading_time(tmp_path):
    study = make_study(size=30)
    simulate(study, 200, 20, dict.fromkeys(["author", "synonym", "random"], 0.03))
    live = plan("--difference", 0.05, "--pilot", "trial")[0]
    # Rare ticks by judges without tastes vary far less than is assumed.
    assert live["submissions"] < plan("--difference", 0.05)[0]["submissions"] / 4
    seconds = statistics.median(study.answers.values_list("seconds", flat=True))
    assert live["hours"] == pytest.approx(live["submissions"] * seconds / 3600)
    (tmp_path / "votes.csv").write_text("".join(export_votes(Scope.of(study))), newline="")
    assert plan("--difference", 0.05, "--votes", tmp_path / "votes.csv")[0]["submissions"] == live["submissions"]


@pytest.mark.django_db
@pytest.mark.parametrize(("submissions", "words"), [(0, "needs 20 submissions"), (20, "no two sources whose")])
def test_a_pilot_that_shows_no_spread_is_refused(submissions, words):
    simulate(make_study(), submissions, 10, dict.fromkeys(["author", "synonym", "random"], 0))
    with pytest.raises(CommandError, match=words):
        plan("--difference", 0.1, "--pilot", "trial")
