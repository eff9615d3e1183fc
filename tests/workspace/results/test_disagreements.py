"""Where judges differ, and what the owner's final grade does and does not change."""

import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from io import StringIO
from threading import Barrier

import pytest
from django.core.management import call_command
from django.db import connection

from analysis.disagreements import Disagreements
from analysis.grades import grades_of
from analysis.models import FinalGrade
from extraction.errors import UserError
from judging.exclusions import exclude, lift, withdraw
from judging.lifecycle import delete_study
from judging.models import Study
from judging.setup.creation import create_study
from tests.support.factories import cast_votes, make_study, store_corpus
from workspace.archive import export_study, import_study

PAGE, API = "/studies/trial/disagreements/", "studies/trial/final-grades"
RATING = {"design": "phrase-rating", "scale": "Wrong,Related,Right"}
LISTS = {"alpha": ["oil", "<b>gas</b>"], "omega": ["coal", "tin"], "late": ["oil", "zinc"]}


def pilot(owner, size=1, **options):
    corpus = store_corpus([{"text": "Prices rose.", "lists": LISTS}] * size, owner=owner.user)
    return make_study(corpus=corpus, sources=["alpha", "omega"], owner=owner.user, top="2", **options)


def judged(owner, size=1):
    study = pilot(owner, size, **RATING)
    cast_votes(study, {"oil": 2, "<b>gas</b>": 1, "coal": 2, "tin": 1}.get, "ann")
    cast_votes(study, {"oil": 0, "<b>gas</b>": 2, "coal": 2, "tin": 1}.get, "bob")
    return study


def top_up(study, slug="next"):
    options = replace(study.options, top_up=True)
    return create_study(slug, study.corpus, ["late"], options, owner=study.owner, continues=study).study


def printed(*arguments):
    call_command(*arguments, stdout=(out := StringIO()), stderr=StringIO())
    return out.getvalue()


def scores(slug="trial"):
    return json.loads(printed("evaluate", "news", "--judged-by", slug, "--format", "json"))


def grade(study, phrase, **choices):
    return grades_of(study, **choices).table.set_index("phrase")["grade"][phrase]


def phrases(page):
    return [each.text_content() for each in page.all("//li[starts-with(@id, 'row-')]//strong")]


def test_the_widest_disagreement_is_first_beside_its_text_and_without_sources(ada):
    judged(ada)
    page = ada.open(PAGE)
    assert phrases(page) == ["oil", "<b>gas</b>"]
    assert "Prices rose." in page.text and "Wrong (1 vote) · Right (1 vote)" in page.text
    assert not any(source.encode() in ada.client.get(PAGE).content for source in ("alpha", "omega"))
    assert phrases(ada.open(f"{PAGE}?document=d1")) == ["oil", "<b>gas</b>", "coal", "tin"]
    assert ada.api().get("studies/trial/disagreements", limit=1).json() == {
        "items": [{"document": "d1", "phrase": "oil", "votes": {"0": 1, "2": 1}, "final": None}],
        "count": 2,
    }


def test_the_list_follows_the_votes(ada):
    study = pilot(ada, size=21)
    assert "No phrase has votes that differ" in ada.open(PAGE).text
    cast_votes(study, lambda phrase: 0)
    bob = cast_votes(study, lambda phrase: int(phrase == "tin"), "bob")
    assert [len(phrases(ada.open(f"{PAGE}?page={number}"))) for number in (1, 2)] == [20, 1]
    exclude(study, "Careless", judges=[bob])
    assert phrases(ada.open(PAGE)) == []


def test_a_final_grade_is_set_changed_and_undone_on_the_record(ada):
    study = judged(ada)
    ada.press(ada.open(PAGE), "Right")
    page = ada.press(ada.open(PAGE), "Right")
    assert "Final grade: Right ada" in page.text and grade(study, "oil") == 1
    ada.press(page, "Related")
    assert grade(study, "oil", gains="0,0.2,1") == 0.2
    assert ada.api().get("studies/trial/disagreements").json()["items"][0]["final"] == 1
    record = ada.press(ada.open(f"{PAGE}record/"), "Undo")
    assert record.text.count("Undone by ada") == 2 and grade(study, "oil", gains="0,0.2,1") == 0.5
    assert [(each["value"], each["by"]) for each in ada.api().get(API).json()["items"]] == [(1, "ada"), (2, "ada")]


@pytest.mark.slow
def test_final_grades_change_the_judged_winner_but_not_the_votes_or_the_report(ada):
    judged(ada, size=10)
    api, corpus_page = ada.api(), "/corpora/news/?judged_by=trial"

    def fixed():
        return printed("export_votes", "trial"), json.loads(printed("report", "trial", "--format", "json"))["tables"]

    def settle(value):
        for number in range(1, 11):
            for phrase in ("OIL", "<b>gas</b>"):
                assert api.post(API, document=f"d{number}", phrase=phrase, value=value).status_code == 204

    def winner(report):
        pairs = report["tables"]["judged_pairs"]
        return next(row["winner"] for row in pairs if {row["source"], row["other"]} == {"alpha", "omega"})

    before, unchanged = scores(), fixed()
    assert "final grade" not in ada.open(corpus_page).text
    settle(2)
    after = scores()
    assert (winner(before), winner(after)) == ("omega", "alpha")
    assert after["tables"]["judged_scores"][0]["precision"] == 1 and "final_grades:20@" in after["signature"]
    assert "final grade of 20 phrases" in ada.open(corpus_page).text
    assert fixed() == unchanged
    settle(None)
    assert scores() == before


def test_a_final_grade_is_not_corrected_for_leniency_and_is_no_sign_of_it(ada):
    study = pilot(ada, size=3, design="phrase-rating", scale="0-10")
    cast_votes(study, lambda phrase: 4)
    cast_votes(later := top_up(study), lambda phrase: 6)

    def corrected():
        report = scores("next")["tables"]["judged_scores"]
        return next(row["corrected"] for row in report if row["source"] == "late")

    assert corrected() == pytest.approx(0.4)
    for phrase, value, expected in [("<b>gas</b>", 0, 0.4), ("zinc", 10, 0.7)]:
        for number in (1, 2, 3):
            Disagreements(later).settle(f"d{number}", phrase, value, "ada")
        assert corrected() == pytest.approx(expected)


def test_a_final_grade_holds_in_every_round_for_those_who_may_see_its_own(ada, ben):
    study = judged(ada)
    cast_votes(later := top_up(study), lambda phrase: 0)
    later.shared_with.add(ben.user)
    ada.api().post("studies/next/final-grades", document="d1", phrase="<b>gas</b>", value=2)
    assert grade(study, "<b>gas</b>") == grade(later, "<b>gas</b>") == 1
    assert "Wrong (1 vote) · Related (1 vote) · Right (1 vote)" in ada.open(PAGE).text
    assert [ben.api().get(f"studies/next/{end}").json()["count"] for end in ("disagreements", "final-grades")] == [0, 0]
    delete_study(later)
    assert grade(study, "<b>gas</b>") == 1
    delete_study(study)
    assert not FinalGrade.objects.exists()


def test_each_criterion_has_its_own(ada):
    study = pilot(ada, criterion=["Fit: Does it fit?", "Form: Is it well formed?"])
    cast_votes(study, lambda phrase: [1, 1])
    cast_votes(study, lambda phrase: [int(phrase != "oil"), int(phrase != "tin")], "bob")
    assert phrases(ada.open(PAGE)) == ["oil"]
    assert phrases(ada.press(ada.open(f"{PAGE}?criterion=Form"), "No")) == ["tin"]
    assert (grade(study, "tin", criterion="Fit"), grade(study, "tin", criterion="Form")) == (1, 0)
    assert "several criteria" in ada.api().post(API, document="d1", phrase="tin", value=1).json()["detail"]


def test_an_excluded_phrase_stays_excluded(ada):
    cast_votes(study := pilot(ada), lambda phrase: 1)
    Disagreements(study).settle("d1", "oil", 1, "ada")
    made = exclude(study, "Too general", phrases=[(None, "oil")])
    assert grade(study, "oil") == 0
    lift(study, made)
    assert grades_of(study).table["final"].sum() == 1


def test_an_added_phrase_can_be_overruled_and_leaves_the_record_with_its_last_judge(ada):
    study = pilot(ada, **RATING, add_phrases=True)
    judges = [cast_votes(study, lambda phrase: 1, name) for name in ("ann", "bob")]
    study.answers.update(indispensable=["My secret"])
    for phrase in ("my secret", "oil"):
        Disagreements(study).settle("d1", phrase, 0, "ada")
    withdraw(study, judges[0])
    assert grade(study, "My secret") == 0
    withdraw(study, judges[1])
    assert [each.phrase for each in FinalGrade.objects.all()] == ["oil"]


@pytest.mark.slow
def test_a_top_ups_cached_leaderboard_follows_a_final_grade(ada):
    study = pilot(ada, size=10, **RATING)
    cast_votes(study, lambda phrase: 1)
    cast_votes(top_up(study), lambda phrase: 1)
    assert "No source is significantly better" in ada.open("/studies/next/").text
    for number in range(1, 11):
        ada.api().post(API, document=f"d{number}", phrase="zinc", value=2)
    assert "late is the best source" in ada.open("/studies/next/").text


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"value": 3}, "0 (Wrong), 1 (Related) and 2 (Right)"),
        ({"phrase": "zinc"}, "'zinc' has no votes"),
        ({"document": "d9"}, "No document with the id 'd9'"),
    ],
)
def test_a_mistake_names_its_cause_and_changes_nothing(ada, wrong, cause):
    judged(ada)
    sent = {"document": "d1", "phrase": "oil", "value": 1} | wrong
    assert cause in ada.api().post(API, **sent).json()["detail"]
    assert cause in ada.landed(ada.client.post(PAGE, sent, follow=True), PAGE).text
    assert not FinalGrade.objects.exists()


def test_a_colleague_reads_but_cannot_set_a_grade(ada, ben):
    judged(ada).shared_with.add(ben.user)
    page, sent = ben.open(PAGE), {"document": "d1", "phrase": "oil", "value": 1}
    assert phrases(page) and not page.all("//main//button")
    assert ben.client.post(PAGE, sent).status_code == ben.api().post(API, **sent).status_code == 403


def test_votes_on_sets_have_no_disagreements(ada):
    pilot(ada, design="set-rating")
    assert "Disagreements" not in ada.open("/studies/trial/judges/").text
    assert "whole sets" in ada.open(PAGE).text


def test_an_archive_keeps_the_record_and_refuses_a_grade_outside_the_scale(ada, tmp_path):
    study = judged(ada)
    for value in (0, 2):
        Disagreements(study).settle("d1", "oil", value, "ada")
    export_study(study, tmp_path / "good.zip")
    copy, columns = import_study(tmp_path / "good.zip", "copy"), ["value", "by", "created", "undone", "undone_by"]
    assert grade(copy, "oil") == 1
    assert [*Disagreements(copy).record().values(*columns)] == [*Disagreements(study).record().values(*columns)]

    with zipfile.ZipFile(tmp_path / "good.zip") as good, zipfile.ZipFile(tmp_path / "bad.zip", "w") as bad:
        for name in good.namelist():
            bad.writestr(name, good.read(name).replace(b'"value": 2', b'"value": 7'))
    with pytest.raises(UserError, match="line 2: the grade is outside the scale"):
        import_study(tmp_path / "bad.zip", "bad")


@pytest.mark.django_db(transaction=True)
def test_grades_set_at_once_from_two_rounds_leave_one_in_force(ada):
    study = judged(ada)
    later, together = top_up(study), Barrier(2, timeout=30)

    def settle(each, value):
        try:
            found = Disagreements(Study.named(each.slug))
            for phrase in ("oil", "coal", "tin"):
                together.wait()
                found.settle("d1", phrase, value, "ada")
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(settle, [study, later], [0, 2]))
    assert sorted(FinalGrade.objects.filter(undone=None).values_list("phrase", flat=True)) == ["coal", "oil", "tin"]
    assert FinalGrade.objects.count() == 6


def test_the_results_lead_to_the_judged_scores_which_a_corpus_without_gold_shows_first(ada, ben):
    judged(ada).shared_with.add(ben.user)
    link = "//a[. = 'Precision, recall and nDCG']/@href"
    for address in (ada.open("/studies/trial/").all(link)[0], "/corpora/news/"):
        assert "Judged scores" in ada.open(address).all("string(//*[@id='scoring']//h2)")
    assert "gold phrases" in ada.open("/corpora/news/?gold=alpha").text
    assert not ben.open("/studies/trial/").all(link)  # he may not see the corpus
