"""An added phrase has its judge's best grade wherever grades are used, and no part in the study's own results."""

import pytest

from analysis.cleansing.excluding import exclude_phrases
from extraction.errors import UserError
from judging.exclusions import exclude, withdraw
from judging.setup.creation import create_study
from judging.setup.options import Options
from tests.analysis.test_grades import graded
from tests.judging.rounds.test_sources import keyjury, tables
from tests.judging.rounds.test_top_up import pages, top_up
from tests.support.factories import cast_votes, make_study, store_corpus
from tests.support.researchers import Researcher, run_jobs
from workspace.archive import export_study, import_study

pytestmark = pytest.mark.django_db
LISTS = {"a": ["oil price", "gas"], "b": ["gas", "tennis"], "later": ["Coal", "gas"]}


def pilot(size=1, owner=None, **options):
    corpus = store_corpus([{"text": "oil", "lists": LISTS}] * size, owner=owner)
    return make_study("pilot", corpus, sources=["a", "b"], owner=owner, **{"add_phrases": True} | options)


def add(study, *phrases, judge="ann", vote=lambda phrase: phrase == "gas"):
    judge = cast_votes(study, vote, judge)
    judge.answers.update(indispensable=list(phrases))
    return judge


def test_it_has_the_best_grade_on_every_criterion_and_is_averaged_with_later_votes():
    options = {"design": "phrase-rating", "criterion": ["Fit [1-5]: Does it fit?", "Form [0-2]: Is it a noun?"]}
    study = pilot(**options)
    add(study, "coal", vote=lambda phrase: [1, 0])
    assert graded(study, criterion="Fit")["coal"] == graded(study, criterion="Form")["coal"] == (1, 1)
    cast_votes(
        create_study("next", study.corpus, ["later"], Options(**options), continues=study).study, lambda _: [3, 0]
    )
    assert graded(study, criterion="Fit")["coal"] == (0.75, 2)


def test_a_judge_has_one_vote_on_a_phrase_in_all_its_forms():
    study = pilot(merge_inflections=True, indispensable=True)
    add(study, "gas", "oil prices", "mine", "mines")
    assert graded(study) == {"oil price": (0, 1), "gas": (1, 1), "tennis": (0, 1), "mine": (1, 1)}


def test_phrases_that_were_typed_only_as_indispensable_have_no_grade():
    add(study := pilot(add_phrases=False, indispensable=True), "coal")
    assert "coal" not in graded(study)


def test_exclusions_and_withdrawals_apply():
    study = pilot(2)
    add(study, "coal", "peat")
    exclude(study, "Careless", judges=[add(study, "coal", "golf", judge="bob")])
    withdraw(study, add(study, "coal", "chess", judge="cy"))
    exclude_phrases(study, ["Peat"], "Wrong", document="d1")
    rows = [tuple(row.values()) for row in tables("report", "pilot")["added_phrases"]]
    assert rows == [("d1", "coal", 1), ("d2", "coal", 1), ("d2", "peat", 1)]
    exclude_phrases(study, ["peat"], "Wrong")
    assert graded(study) == {"oil price": (0, 1), "gas": (1, 1), "tennis": (0, 1), "coal": (1, 1)}
    with pytest.raises(UserError, match="no phrase 'coal' from a"):
        exclude_phrases(study, ["coal"], "Wrong", source="a")


def test_it_counts_in_recall_in_exported_grades_and_in_a_later_sources_win():
    add(pilot(12), "coal")
    found = tables("evaluate", "news", "--judged-by", "pilot", "--top", "2")
    scores = {row["source"]: (row["judged"], row["precision"], row["recall"]) for row in found["judged_scores"]}
    assert scores == {"a": (1, 0.5, 0.5), "b": (1, 0.5, 0.5), "later": (1, 1, 1)}
    assert [row["winner"] for row in found["judged_pairs"] if row["source"] == "later"] == ["later", "later"]
    assert "d1,coal,1" in keyjury("export_grades", "pilot")


def test_the_studys_own_results_stay_the_same_also_in_a_votes_file(tmp_path):
    add(study := pilot(3))
    before = tables("report", "pilot")
    study.answers.update(indispensable=["coal"])
    after = tables("report", "pilot")
    assert {name for name in after if after[name] != before[name]} - {"notes", "datasheet"} == {"added_phrases"}
    (tmp_path / "votes.csv").write_text(keyjury("export_votes", "pilot"), "utf-8")
    from_file = tables("report", "--votes", str(tmp_path / "votes.csv"))
    assert from_file["comparisons"] == after["comparisons"] and "indispensable" not in {*after, *from_file}


def test_pooled_rounds_list_their_added_phrases_together():
    add(study := pilot(), "coal")
    later = create_study("next", study.corpus, ["a", "b"], Options(add_phrases=True), continues=study).study
    add(later, "Coal", judge="bob")
    found = tables("report", "pilot", "next", "--pool")
    assert (
        found["added_phrases"] == [{"document": "d1", "phrase": "coal", "judges": 2}] and "indispensable" not in found
    )


def test_a_top_up_asks_for_it_only_until_it_has_enough_votes():
    study = pilot(2)
    add(study, "coal")
    add(study, "coal", judge="bob").answers.filter(item__document__key="d2").update(indispensable=[])
    asked = top_up(source="later")
    assert list(pages(asked)) == ["d2"] and "coal" in pages(asked)["d2"] and asked.options.per_document == 2


def test_an_archive_keeps_it(tmp_path):
    add(study := pilot(), "coal")
    export_study(study, tmp_path / "study.zip")
    assert graded(import_study(tmp_path / "study.zip", "copy"))["coal"] == (1, 1)


def test_the_owner_sees_it_as_text():
    owner = Researcher("olga")
    add(pilot(owner=owner.user), "<b>coal</b>")
    owner.open("/studies/pilot/?page=details"), run_jobs()
    assert owner.open("/studies/pilot/?page=details").all("//tr[contains(., 'coal')]/*/text()") == [
        "d1",
        "<b>coal</b>",
        "1",
    ]
