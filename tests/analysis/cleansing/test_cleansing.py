import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from analysis.cleansing import excluding
from analysis.report.renderings import render
from analysis.report.sections import crowd
from analysis.report.structure import Report
from analysis.report.subject import Subject
from judging.simulation import simulate
from tests.support.factories import make_study, store_corpus, votes_of
from tests.support.judges import Visitor

pytestmark = pytest.mark.django_db


def run(*arguments):
    out = StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=StringIO())
    return out.getvalue()


def tables(*arguments):
    return json.loads(run(*arguments, "--format", "json"))["tables"]


def ticks(study):
    return votes_of(study).scores.groupby("source")["total"].sum().tolist()


def section(study):
    found = crowd.tables(Subject(study.slug, votes_of(study), study, votes_of(study, cleansed=False)))
    return " ".join(render(Report("", "", found), "text").split())


def test_the_table_of_judges_puts_the_flagged_first(study, careless):
    first, *others = tables("judges", "trial")["judges"]
    assert (first["judge"], first["flags"], first["mean_vote"]) == (careless.code, "ticks everything", 1)
    assert [(row["flags"], row["agreement"], row["submissions"]) for row in others] == [("", 1, 5)] * 3


def test_a_votes_file_gives_the_same_flags(study, careless, tmp_path):
    (tmp_path / "votes.csv").write_text(run("export_votes", "trial"))
    rows = tables("judges", "--votes", tmp_path / "votes.csv")["judges"]
    assert [(row["flags"], row["median_seconds"]) for row in rows] == [("ticks everything", None)] + [("", None)] * 3


@pytest.mark.parametrize("design", ["checklist", "phrase-rating", "set-rating", "set-preference"])
def test_every_design_has_a_table_of_judges_from_its_first_moment(design):
    study = make_study(design=design, attention_checks=True)
    assert "There are no submissions yet" in run("judges", "trial")
    assert run("exclude", "trial", "--rule", "flagged") == "Made 0 new exclusions.\n"
    simulate(study, 24, 4)
    rows = tables("judges", "trial")["judges"]
    assert sum(row["checks"] for row in rows) == 24
    assert sum(row["checks_passed"] for row in rows) == study.answers.filter(attentive=True).count()


def test_a_judge_who_always_takes_the_left_set_is_flagged():
    study = make_study(design="set-preference", size=12)
    Visitor(study).finish()
    assert tables("judges", "trial")["judges"][0]["flags"] == "always left"


def test_flagged_judges_count_until_excluded_and_again_once_lifted(study, careless):
    assert "1 of 4 judges" in section(study) and "their votes count" in section(study)
    assert tables("exclude", "trial", "--rule", "flagged", "--dry-run")["findings"][0]["judge"] == careless.code
    assert ticks(study) == [45, 20]
    assert run("exclude", "trial", "--rule", "flagged") == "Made 1 new exclusion.\n"
    assert run("exclude", "trial", "--rule", "flagged") == "Made 0 new exclusions.\n"
    assert ticks(study) == [30, 0]
    assert "All are excluded" in section(study) and careless.code not in section(study)
    run("exclude", "trial", "--lift-rule", "flagged")
    assert ticks(study) == [45, 20]
    (entry,) = tables("exclude", "trial", "--list")["exclusions"]
    assert entry["reason"] == "Flagged as careless (ticks everything)" and entry["lifted"]


def test_a_judge_a_submission_and_a_phrase_are_excluded_by_hand(study, judge):
    first, second = judge("grain"), judge("harvest", "exports of")
    run("exclude", "trial", "--judge", first.code, "--reason", "A test run")
    assert ticks(study) == [10, 5]
    slip = second.answers.get(item__document__key="d1")
    run("exclude", "trial", "--submission", slip.pk, "--reason", "A slip")
    assert ticks(study) == [8, 4]
    run("exclude", "trial", "--phrase", "Exports  of", "--document", "d2", "--source", "random", "--reason", "Cut off")
    assert ticks(study) == [8, 3]
    record = tables("exclude", "trial", "--list")["exclusions"]
    targets = [
        "“exports of” in document d2 from random",
        f"submission {slip.pk} by judge {second.code}",
        f"judge {first.code}",
    ]
    assert [entry["target"] for entry in record] == targets
    run("exclude", "trial", "--lift", ",".join(entry["number"] for entry in record))
    assert ticks(study) == [15, 5]


@pytest.mark.parametrize(("source", "left"), [("", [5, 5]), ("random", [10, 5])])
def test_the_grammar_rule_unticks_fragments_for_all_sources_or_one(study, judge, source, left, monkeypatch):
    monkeypatch.setattr(excluding, "BATCH", 1)
    judge("grain", "exports of", "which ended", "the weather")
    assert run("exclude", "trial", "--rule", "ungrammatical", "--source", source) == "Made 2 new exclusions.\n"
    assert ticks(study) == left
    assert run("exclude", "trial", "--lift-rule", "ungrammatical") == "Lifted 2 exclusions. Those votes count again.\n"


def test_lifting_names_an_exclusion_that_still_keeps_those_votes_out(study, judge):
    first, second = judge("grain"), judge("grain")
    slip = first.answers.first()
    excluding.exclude_submissions(study, [slip.pk], "slip")
    excluding.exclude_judges(study, [first.code, second.code], "asleep")
    for document in ("d1", "d2", ""):
        excluding.exclude_phrases(study, ["grain"], "typo", document)

    def lift(**which):
        return str(excluding.lift(study, [study.exclusions.in_force().get(**which).pk]))

    assert lift(answer=slip).endswith(f"because judge {first.code} is still excluded.")
    excluding.exclude_submissions(study, [slip.pk], "slip")
    assert lift(judge=first).endswith(f"because submission {slip.pk} by judge {first.code} is still excluded.")
    assert lift(item__document__key="d1").endswith("because “grain” is still excluded.")
    assert lift(phrase="grain", item=None).endswith("because “grain” in document d2 is still excluded.")
    assert lift(answer=slip) == lift(judge=second) == "Lifted 1 exclusion. Those votes count again."


def test_the_grammar_rule_is_for_single_english_phrases():
    lists = {"author": ["Ernte"], "random": ["die Ernte war"]}
    german = store_corpus([{"text": "Die Ernte war besser als erwartet. " * 9, "lists": lists}])
    make_study("texts", german, sources=list(lists))
    make_study("pages", language="de")
    make_study("sets", design="set-rating")
    for slug, message in [("texts", "only English"), ("pages", "only English"), ("sets", "whole sets")]:
        with pytest.raises(CommandError, match=message):
            run("exclude", slug, "--rule", "ungrammatical")


def test_a_script_is_pointed_out_and_excluded_without_the_lecture_hall(study, judge):
    hall = [judge("grain", pages=3, address="198.51.100.1") for _ in range(5)]
    assert "5 judges came in 1 burst" in section(study) and "suggests a script" not in section(study)
    script = [judge("the weather", pages=1, address="198.51.100.2") for _ in range(6)]
    judge("grain", pages=1)
    assert "11 judges came in 2 bursts" in section(study) and "In 1 burst nearly every judge left" in section(study)
    assert not any(one.code in section(study) for one in hall + script)
    with pytest.raises(CommandError, match="Use --burst"):
        run("exclude", "trial", "--rule", "burst")
    run("exclude", "trial", "--rule", "burst", "--burst", tables("judges", "trial")["bursts"][1]["burst"])
    assert ticks(study) == [16, 0]
    assert "The votes of 5 of them still count" in section(study)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--judge", "nobody", "--reason", "x"], "no judge 'nobody'"),
        (["--submission", "9" * 30, "--reason", "x"], "no submission"),
        (["--phrase", "grian", "--reason", "x"], "shows no phrase 'grian'"),
        (["--phrase", "grain", "--source", "random", "--reason", "x"], "shows no phrase 'grain' from random"),
        (["--phrase", "grain", "--document", "d9", "--reason", "x"], "no document 'd9'"),
        (["--phrase", "grain", "--reason", " "], "needs a --reason"),
        (["--phrase", "grain", "--reason", "x" * 501], "at most 500"),
        (["--phrase", "grain", "--reason", "x", "--dry-run"], "--dry-run can be used only with --rule"),
        (["--rule", "flagged", "--source", "random"], "--source can be used only with"),
        (["--rule", "ungrammatical", "--source", "bert"], "has no source 'bert'"),
        (["--rule", "burst", "--burst", "nobody"], "no burst"),
        (["--lift", "7"], "no exclusion 7"),
    ],
)
def test_a_mistake_is_named_and_excludes_nothing(study, arguments, message):
    with pytest.raises(CommandError, match=message):
        run("exclude", "trial", *arguments)
    assert not study.exclusions.exists()


def test_another_studys_submission_is_out_of_reach(study, judge):
    make_study("other")
    with pytest.raises(CommandError, match="no submission"):
        run("exclude", "other", "--submission", judge("grain").answers.first().pk, "--reason", "x")
