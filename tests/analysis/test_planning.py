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
    (row,) = tables["plan"]
    return row, " ".join(note["text"] for note in tables["notes"])


def test_a_plan_gives_one_answer_and_the_change_that_saves_most():
    given = ["--difference", 0.1, "--seconds", 90, "--pay", 12, "--documents", 500]
    live, said = plan(*given, "--per-judge", 10)
    assert live["submissions"] == 10 * live["judges"]
    assert live["cost"] == pytest.approx(live["submissions"] * 90 / 3600 * 12)
    assert f"10.0 percentage points takes {live['judges']} judges with 10 documents each" in said
    fixed, then = plan(*given, "--per-judge", 10, "--fixed")
    assert f"To save most, fix the study's size in advance. It then takes {fixed['judges']} judges" in said
    halved = plan(*given, "--per-judge", 5, "--fixed")[0]
    assert f"give each judge 5 documents. It then takes {halved['judges']} judges" in then
    assert halved["submissions"] < fixed["submissions"] < live["submissions"]


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("options", "typed"),
    [
        ({"per_judge": 4, "top": "3"}, "--per-judge 4 --top 3"),
        ({"fixed_size": 50, "sources_per_page": 2}, "--fixed --sources-per-page 2"),
        ({"panel": 3}, "--panel 3"),
        ({"per_document": 1}, "--per-document 1"),
        ({"design": "set-rating", "criterion": ["A [0-1]: A?", "B [0-2]: B?"]}, "--design set-rating --scale 0-2"),
    ],
)
def test_a_study_is_planned_as_it_is_set_up(options, typed):
    make_study(size=40, **options)
    found, expected = plan("trial", "--difference", 0.3), plan("--difference", 0.3, "--documents", 40, *typed.split())
    assert found[0] == expected[0] | {"criterion": "B" if "criterion" in options else None}
    assert found[0] != plan("--difference", 0.3, "--documents", 40)[0]


@pytest.mark.django_db
def test_a_study_that_retires_sources_is_not_told_to_fix_its_size():
    make_study(size=40, retire=True)
    assert "To save most, give each" in plan("trial", "--difference", 0.3)[1]


def test_without_a_pay_there_is_no_cost():
    assert plan("--difference", 0.1)[0]["cost"] is None


def test_a_scale_changes_only_the_unit_of_the_difference():
    wide = plan("--design", "set-rating", "--difference", 1)[0]
    assert plan("--design", "set-rating", "--scale", "1-5", "--difference", 0.4)[0] == wide


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("--difference 0.08 --documents 50", "To detect it, fix the study's size"),
        ("--difference 0.1 --panel 2 --per-judge 10 --fixed", "use more documents. It then takes a panel of 2"),
        ("--difference 0.1 --documents 100 --per-document 1 --fixed", "and 1 judge per document"),
        ("--difference 0.0005 --documents 6", "A large study with these settings can detect a difference of"),
        ("--difference 0.0005", "over 1,000,000"),
    ],
)
def test_a_difference_out_of_reach_gets_a_way_out(given, words):
    row, said = plan(*given.split())
    assert row["judges"] is None and words in said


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


@pytest.mark.django_db
def test_a_plan_out_of_reach_gives_one_number_of_documents_and_no_terms_that_do_not_apply():
    make_study(size=15, panel=3, criterion=["A: A?", "B: B?"])
    row, said = plan("trial", "--difference", 0.08)
    assert row["judges"] is None and "use more documents. It then takes a panel of 3" in said
    assert "needs most" not in said and "Hours" not in said
