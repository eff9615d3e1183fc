import pytest

from analysis import steering
from analysis.stats.verdict import verdict_of
from analysis.steering import steer, steer_all
from analysis.stored_votes import criteria_of
from judging import lifecycle
from judging.exclusions import exclude
from judging.signals import batch_stored
from judging.simulation import simulate
from tests.support.factories import make_study, votes_of

pytestmark = pytest.mark.django_db

APART = {"author": 0.9, "synonym": 0.5, "random": 0.05}
FOUR = {"author": 0.9, "synonym": 0.6, "tf": 0.3, "random": 0.0}


@pytest.fixture(autouse=True)
def no_rest(monkeypatch):
    monkeypatch.setattr(steering, "turns", {})
    monkeypatch.setattr(steering, "REST", 0)


@pytest.fixture
def unsteered(monkeypatch):
    """Simulated votes arrive as real ones do: nothing happens until the worker comes by."""
    monkeypatch.setattr(batch_stored, "send", lambda **_: None)


def state(study):
    study.refresh_from_db()
    return study.state, study.closed_because


def test_a_study_closes_once_every_pair_is_decided():
    study = make_study(size=50, close_when_decided=True)
    assert simulate(study, 400, 100, APART) < 100
    assert state(study) == ("closed", "decided")
    assert all(pair.winner is not None for pair in verdict_of(votes_of(study)).general.comparisons)


@pytest.mark.parametrize(("margin", "expected"), [(0, ("open", "")), (0.25, ("closed", "decided"))])
def test_equal_sources_close_a_study_only_within_a_margin(margin, expected):
    study = make_study(size=50, close_when_decided=True, margin=margin)
    simulate(study, 120, 100, {"author": 0.8, "synonym": 0.2, "random": 0.2})
    assert state(study) == expected


def test_a_study_with_one_source_has_nothing_to_decide():
    study = make_study(sources=["author"], close_when_decided=True, retire=True)
    simulate(study, 10, 10)
    assert (state(study), study.retired) == (("open", ""), [])


def test_beaten_sources_are_no_longer_shown_but_two_always_are():
    study = make_study(size=50, sources=FOUR, retire=True, sources_per_page=3)
    simulate(study, 200, 100, FOUR)
    assert (state(study), sorted(study.retired)) == (("open", ""), [2, 3])
    assert [score[0] for score in study.answers.latest("id").scores] == [0, 1]


def test_a_study_that_retires_closes_once_one_source_is_left_unbeaten():
    study = make_study(size=50, retire=True, close_when_decided=True)
    simulate(study, 400, 100, {"author": 0.9, "synonym": 0.1, "random": 0.1})
    assert state(study) == ("closed", "decided")


def test_a_source_returns_when_exclusions_undo_its_defeat():
    study = make_study(size=50, retire=True)
    simulate(study, 60, 60, APART)
    assert study.retired == [2]
    exclude(study, "a script", answers=study.answers.order_by("id")[3:])
    steer_all()
    study.refresh_from_db()
    assert study.retired == []


def test_a_study_closes_at_its_fixed_size_and_reopens_for_excluded_answers():
    study = make_study(fixed_size=20)
    assert simulate(study, 60, 30) == 20
    assert state(study) == ("closed", "size")
    exclude(study, "careless", answers=study.answers.all()[:2])
    steer_all()
    assert (state(study), study.reopened) == (("open", ""), False)
    simulate(study, 2, 2)
    assert state(study) == ("closed", "size")
    assert verdict_of(votes_of(study)).final


@pytest.mark.parametrize("options", [{"fixed_size": 20}, {"close_when_decided": True}])
def test_a_reopened_study_stays_open(options):
    study = make_study(size=50, **options)
    simulate(study, 400, 100, APART)
    lifecycle.open_study(study)
    steer_all()
    assert state(study) == ("open", "")
    assert not verdict_of(votes_of(study)).final


@pytest.mark.slow
@pytest.mark.parametrize("options", [{"fixed_size": 20}, {"close_when_decided": True}])
def test_the_worker_closes_a_study_that_asked_for_it_and_no_other(unsteered, options):
    asked, plain, paused = (
        make_study("a", size=50, **options),
        make_study("b", size=50),
        make_study("c", size=50, **options),
    )
    for study in (asked, plain, paused):
        simulate(study, 80, 80, APART)
    lifecycle.pause(paused)
    steer_all()
    assert [state(study)[0] for study in (asked, plain, paused)] == ["closed", "open", "paused"]


def test_an_unchanged_study_costs_one_query_and_a_plain_one_none(django_assert_num_queries):
    simulate(make_study("steered", retire=True), 5, 5)
    make_study("plain")
    steer_all()
    with django_assert_num_queries(2):
        steer_all()


def test_a_study_that_fails_does_not_keep_the_others_from_their_turn(unsteered, caplog):
    broken, sound = make_study("broken", retire=True), make_study("sound", fixed_size=5)
    for study in (broken, sound):
        simulate(study, 5, 5)
    broken.answers.update(scores=[[0]])
    steer_all()
    assert "Could not steer the study broken" in caplog.text
    assert state(sound) == ("closed", "size")


def test_what_a_researcher_does_during_a_turn_stands(unsteered, monkeypatch):
    study = make_study(size=50, close_when_decided=True)
    simulate(study, 80, 80, APART)

    def pausing_meanwhile(loaded):
        lifecycle.pause(type(study).objects.get(pk=study.pk))
        return criteria_of(loaded)

    monkeypatch.setattr("analysis.stored_votes.criteria_of", pausing_meanwhile)
    steer(study)
    assert state(study) == ("paused", "")
