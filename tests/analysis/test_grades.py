"""A phrase has one grade over a study and its rounds."""

import pytest

from analysis.grades import grades_of
from extraction.errors import UserError
from judging.exclusions import exclude, withdraw
from judging.setup.creation import create_study
from judging.setup.options import Options
from judging.simulation import simulate
from tests.support.factories import cast_votes, make_study, store_corpus

pytestmark = pytest.mark.django_db
RATING = {"design": "phrase-rating", "scale": "1-3"}


def pilot(**options):
    lists = {"a": ["Oil prices", "gas"], "b": ["oil price", "gas"], "c": ["OIL PRICES", "coal"]}
    return make_study(corpus=store_corpus([{"text": "oil prices", "lists": lists}]), sources=["a", "b"], **options)


def next_round(study, slug="next", **options):
    return create_study(slug, study.corpus, ["c"], Options(**options), continues=study).study


def graded(study, **choices):
    return {row.phrase: (row.grade, row.votes) for row in grades_of(study, **choices).table.itertuples()}


def test_a_grade_is_the_mean_gain_over_all_rounds():
    study = pilot(**RATING)
    assert graded(study) == {}
    cast_votes(study, lambda phrase: 2)
    cast_votes(later := next_round(study, **RATING, top="2"), lambda phrase: 3)
    expected = {"oil prices": (0.75, 2), "oil price": (0.5, 1), "gas": (0.5, 1), "coal": (1, 1)}
    assert graded(study) == graded(later) == expected
    assert graded(study, gains="0,0,1")["oil prices"] == (0.5, 2)
    assert graded(study, among=[])["oil prices"] == (0.5, 1)


def test_inflections_are_one_phrase_where_the_study_merges_them():
    study = pilot(merge_inflections=True)
    cast_votes(study, lambda phrase: 1)
    cast_votes(next_round(study, merge_inflections=True), lambda phrase: 0)
    assert graded(study)["oil price"] == (0.5, 2)


@pytest.mark.parametrize(
    "other", [{"scale": "1-5"}, {"question": "Is it short?"}, {"design": "checklist", "scale": "0-10"}]
)
def test_a_round_that_asks_something_else_is_left_out(other):
    study = pilot(**RATING)
    cast_votes(study, lambda phrase: 3)
    cast_votes(next_round(study, **RATING | other), lambda phrase: 1)
    assert graded(study)["oil prices"] == (1, 1)
    assert "next is left out, because its question" in grades_of(study).notes[0].text
    assert not grades_of(study, among=[]).notes


def test_a_criterion_is_found_in_each_round_by_its_name():
    study = pilot(criterion=["Fit: Does it fit?", "Form: Is it well formed?"])
    cast_votes(study, lambda phrase: [1, 0])
    cast_votes(next_round(study, criterion=["Form: Is it well formed?", "Use: Is it useful?"]), lambda phrase: [1, 0])
    assert graded(study, criterion="form")["oil prices"] == (0.5, 2)
    assert graded(study, criterion="Fit")["oil prices"] == (1, 1)
    with pytest.raises(UserError, match="several criteria"):
        grades_of(study)


def test_simulated_votes_count_only_until_people_vote():
    study = pilot()
    simulate(study, 1, 1)
    later = next_round(study)
    assert "gas" in graded(later) and grades_of(later).notes[0].text == "These votes are simulated."
    cast_votes(later, lambda phrase: 1)
    assert graded(study) == {"oil prices": (1, 1), "coal": (1, 1)}


@pytest.mark.parametrize(("options", "top", "gas"), [({}, 1, (0, 1)), (RATING, 3, None)])
def test_exclusions_and_withdrawals_apply(options, top, gas):
    study = pilot(**options)
    cast_votes(study, lambda phrase: top)
    exclude(study, "Careless", judges=[cast_votes(study, lambda phrase: top - 1, "bob")])
    withdraw(study, cast_votes(study, lambda phrase: top - 1, "cy"))
    exclude(study, "Only for one source", phrases=[(None, "gas")], source=study.sources.first())
    assert set(graded(study).values()) == {(1, 1)}
    exclude(study, "Too general", phrases=[(None, "Gas")])
    assert graded(study).get("gas") == gas


@pytest.mark.parametrize("gains", ["0,1", "0,1,2", "1,0.5,0", "0,nan,1", "no,no,yes"])
def test_wrong_gains_are_refused(gains):
    with pytest.raises(UserError, match="3 numbers from 0 to 1"):
        grades_of(pilot(**RATING), gains=gains)


def test_votes_on_sets_give_no_grades():
    with pytest.raises(UserError, match="whole sets"):
        grades_of(pilot(design="set-rating"))
