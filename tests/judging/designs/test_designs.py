from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from judging.designs import DESIGNS
from judging.models import Answer
from tests.support.factories import make_study, store_corpus
from tests.support.judges import Visitor

pytestmark = pytest.mark.django_db

TWINS = {
    "text": "The rain fell on the wheat.",
    "lists": {"author": ["wheat", "rain"], "synonym": ["Rain", "wheat"], "random": ["fell on"]},
}


def test_identical_sets_are_rated_once_and_count_for_each_source():
    judge = Visitor(make_study(corpus=store_corpus([TWINS]), design="set-rating"))
    page = judge.open()
    assert sorted(page.groups.values()) == [["fell on"], ["rain", "wheat"]]
    assert not page.all("//input[@checked]") and not page.all("//details[@open]")
    judge.send(page, page.form(**{name: 9 if "rain" in phrases else 0 for name, phrases in page.groups.items()}))
    assert Answer.objects.get().scores == [[0, 1, 9], [1, 1, 9], [2, 1, 0]]


def test_sets_come_in_an_order_drawn_for_each_judge():
    study = make_study(size=1, design="set-rating")
    firsts = Counter(next(iter(Visitor(study).open().groups.values()))[0] for _ in range(90))
    assert len(firsts) == 3 and min(firsts.values()) >= 10


@pytest.mark.parametrize("design", ["set-rating", "phrase-rating"])
@pytest.mark.parametrize(("wrong", "message"), [("", "Still missing: 1"), ("11", "not on the scale"), ("1.5", "scale")])
def test_an_incomplete_or_out_of_range_rating_keeps_the_others(design, wrong, message):
    judge = Visitor(make_study(design=design))
    page = judge.open()
    first, *others = page.groups
    again = judge.send(page, page.form(**dict.fromkeys(others, "7"), **{first: wrong}))
    assert message in again.error and not again.all("//details[not(@open)]")
    assert again.all("//input[@checked]/@name") == others
    assert again.all("//*[contains(@class, 'unrated')]//input/@name")[0] == first
    assert not Answer.objects.exists()


def test_good_so_so_bad_scores_two_one_and_zero():
    judge = Visitor(make_study(corpus=store_corpus([TWINS]), design="phrase-rating", scale="good-so-so-bad"))
    page = judge.open()
    values = {box.getparent().text_content(): box.get("value") for box in page.all("//input[@type='radio']")}
    chosen = {"wheat": "Good", "rain": "So-so", "fell on": "Bad"}
    judge.send(page, page.form(**{name: values[chosen[phrases[0]]] for name, phrases in page.groups.items()}))
    assert Answer.objects.get().scores == [[0, 2, 3], [1, 2, 3], [2, 1, 0]]


def test_a_preference_sets_two_different_sets_on_either_side():
    study = make_study(corpus=store_corpus([TWINS]), design="set-preference")
    sides = {tuple(*Visitor(study).open().groups.values()) for _ in range(30)}
    assert sides == {("fell on", "rain", "wheat"), ("rain", "wheat", "fell on")}


@pytest.mark.parametrize(("choice", "values"), [("left", [1, 0]), ("right", [0, 1]), ("neither", [0, 0])])
def test_a_preference_is_credited_to_the_source_on_that_side(choice, values):
    judge = Visitor(make_study(design="set-preference"))
    page = judge.open()
    ((name, phrases),) = page.groups.items()
    assert "choose" in judge.send(page, page.form()).error
    judge.send(page, page.form(**{name: choice}))
    answer = Answer.objects.get()
    assert answer.values == values
    assert [answer.item.phrases[index] for at in answer.shown for index in answer.item.lists[at]] == phrases
    assert sorted(answer.scores) == sorted([at, 1, value] for at, value in zip(answer.shown, values, strict=True))


def test_a_page_keeps_its_drawn_sources_when_one_is_retired_meanwhile():
    study = make_study(sources=list("abcdef"), sources_per_page=3)
    judge = Visitor(study)
    page = judge.open()
    shown = sorted({"abcdef".index(phrase[0]) for phrase in page.phrases})
    study.change(retired=shown)
    following = judge.answer(page)
    assert [score[0] for score in Answer.objects.get().scores] == shown
    assert {"abcdef".index(phrase[0]) for phrase in following.phrases} == set(range(6)) - set(shown)


@pytest.mark.parametrize("design", DESIGNS)
def test_an_attention_check_counts_for_no_source(design):
    study = make_study(size=2, design=design, attention_checks=True)
    judge = Visitor(study)
    page = judge.open()
    foreign = "d2n" if page.document == "d1" else "d1n"
    if design == "checklist":
        data = page.tick(*[phrase for phrase in page.phrases if foreign in phrase])
    elif design == "set-preference":
        real, check = page.groups
        data = page.form(**{real: "neither", check: "left" if foreign in page.groups[check][0] else "right"})
    else:
        data = page.form(**{name: 10 * (foreign in phrases[0]) for name, phrases in page.groups.items()})
    judge.send(page, data)
    answer = Answer.objects.get()
    assert answer.attentive is False and not any(answer.values) and not any(total for *_, total in answer.scores)


def test_leaving_the_decoy_unticked_passes_the_check():
    judge = Visitor(make_study(attention_checks=True))
    page = judge.open()
    assert len(page.phrases) == 16 and list(page.phrases) == sorted(page.phrases)
    judge.send(page, page.form(none="1"))
    assert Answer.objects.get().attentive is True


def test_a_study_speaks_its_language_and_its_own_wording():
    document = {"text": "Text", "lists": dict.fromkeys("ab", ("Zug", "Äpfel", "Straße", "Strauch", "Apfel", "Ball"))}
    corpus = store_corpus([document])
    judge = Visitor(
        make_study(corpus=corpus, sources="ab", language="de", top="all", keep_spelling=True, question="Wie?")
    )
    page = judge.open()
    assert list(page.phrases) == ["Apfel", "Äpfel", "Ball", "Straße", "Strauch", "Zug"]
    assert page.all("/html/@lang") == ["de"] and "Wie?" in page.text and "Keines davon passt" in page.text
    assert "mindestens ein Schlagwort" in judge.send(page, page.form()).error


@pytest.mark.slow
@pytest.mark.parametrize("design", DESIGNS)
def test_any_post_gets_a_page_and_never_a_crash(design):
    study = make_study(design=design, size=200, indispensable=design == "checklist", attention_checks=True)
    judge = Visitor(study)

    @settings(suppress_health_check=list(HealthCheck))
    @given(st.data())
    def post(data):
        page = judge.open()
        names = st.sampled_from(["phrase", "none", "indispensable", "missing", "action", "ticket", *page.groups])
        likely = st.sampled_from(["skip", "left", "0", "-1", "١", "\0", *page.phrases.values()])
        noise = data.draw(st.dictionaries(names, st.lists(likely | st.text(), max_size=3)))
        assert judge.send(page, page.anything() | noise).status in (200, 403)

    post()
    assert all(0 <= value <= 10 for answer in Answer.objects.all() for value in answer.values)
