"""What a judge can learn about a subject, and how they add a missing phrase, without JavaScript."""

import pytest

from extraction.errors import UserError
from judging.designs import DESIGNS
from judging.setup.options import Practice
from tests.support.experts import Expert
from tests.support.factories import make_study
from tests.support.judges import Visitor
from tests.support.researchers import Researcher
from tests.support.subjects import library_study

pytestmark = pytest.mark.django_db
ON_PHRASES = ["checklist", "phrase-rating"]


def as_it_stands(page, **fields):
    """What a browser would send."""
    data = {}
    for name, value in page.all("//form[@id='answer']")[0].form_values():
        data.setdefault(name, []).append(value)
    return data | fields


def results(page):
    return page.all("//*[@id='found']//input[@name='missing']/@value")


@pytest.mark.parametrize("design", DESIGNS)
def test_a_subject_has_its_meaning_as_text_and_only_a_web_address_is_a_link(design):
    page = Visitor(library_study(design=design)).open()
    target = page.all("//button[@aria-label='What “Frost” means']/@popovertarget")[0]
    (meaning,) = page.all(f"//*[@id='{target}']")
    said = " ".join(" ".join(meaning.itertext()).split())
    assert said == "Frost Air below <b>zero</b>. Synonyms: Rime Broader term: Weather https://example.org/1 Close"
    assert sorted(page.all("//*[@popover]//a/@href")) == ["https://example.org/0", "https://example.org/1"]


def test_no_meaning_is_shown_beside_a_source_with_free_phrases():
    page = Visitor(library_study({"one": ["Coffee", "Frost"], "free": ["cold snap"]})).open()
    assert len(page.phrases) == 3
    assert not page.all("//*[@popover or @popovertarget]") and "example.org" not in page.response.content.decode()


@pytest.mark.parametrize("design", ON_PHRASES)
def test_typed_phrases_are_stored_once_each_and_change_no_score(design):
    study = make_study(size=1, design=design, add_phrases=True)
    for missing in ("", " Washington,  D.C.\r\n\r\nOil\noil"):
        page = (judge := Visitor(study)).open()
        judge.send(page, page.anything() | {"missing": missing})
    plain, adding = study.answers.order_by("pk")
    assert (plain.indispensable, adding.indispensable) == ([], ["Washington, D.C.", "oil"])
    assert sorted(plain.scores) == sorted(adding.scores)


@pytest.mark.parametrize(
    ("missing", "message"),
    [("AMBER d1n0", "is already on this page"), ("x" * 101, "100 char"), ("\n".join(map(str, range(31))), "most 30")],
)
def test_a_refused_phrase_keeps_the_ratings_and_the_text(missing, message):
    study = make_study(size=1, design="phrase-rating", add_phrases=True)
    page = (judge := Visitor(study)).open()
    again = judge.send(page, page.anything() | {"missing": missing})
    assert message in again.error and not study.answers.exists()
    assert len(again.all("//input[@checked]")) == 15 and again.all("//textarea/text()") == [missing]


def test_nothing_is_added_unless_the_study_asks_for_it():
    study = make_study(size=1)
    page = (judge := Visitor(study)).open()
    judge.send(page, page.anything() | {"missing": "oil"})
    assert not page.all("//*[@name='missing']") and study.answers.get().indispensable is None
    with pytest.raises(UserError, match="judges single phrases"):
        make_study("sets", design="set-rating", add_phrases=True)
    practising = make_study("practice", add_phrases=True, practice=[Practice("Frost.", ["frost"], ["tennis"])])
    page = Visitor(practising).start()
    assert "frost" in page.phrases and not page.all("//*[@name='missing']")


@pytest.mark.parametrize("design", ON_PHRASES)
def test_searches_keep_the_votes_the_comment_and_the_subjects_that_are_ticked(design):
    study = library_study(design=design, add_phrases=True, comments=True)
    page = (judge := Visitor(study)).open()
    page = judge.send(page, page.anything() | {"comment": "Hard.", "action": "search", "query": "senc"})
    assert results(page) == ["Green tea"] and not page.error and not study.answers.exists()
    page = judge.send(page, as_it_stands(page, missing="Green tea", action="search", query="t"))
    assert results(page) == ["Teapot"]  # Trade is on the page
    judge.send(page, as_it_stands(page))
    assert study.answers.values_list("indispensable", "comment").get() == (["Green tea"], "Hard.")


def test_only_subjects_can_be_added_and_a_typed_name_is_not_lost_in_silence():
    study = library_study(add_phrases=True)
    page = (judge := Visitor(study)).open()
    assert "“Cocoa” is not in the vocabulary" in judge.send(page, page.anything() | {"missing": "Cocoa"}).error
    again = judge.send(page, page.anything() | {"query": "Harvest"})
    assert "results of your search" in again.error and results(again) == ["Harvest"] and not study.answers.exists()
    judge.send(again, as_it_stands(again, missing="HARVEST"))
    assert study.answers.get().indispensable == ["Harvest"]


@pytest.mark.parametrize("options", [{"design": "phrase-rating"}, {"indispensable": True}])
@pytest.mark.parametrize("make", [library_study, make_study])
def test_added_phrases_survive_a_correction_until_the_judge_removes_them(make, options):
    study = make(recruiter="invitation", add_phrases=True, comments=True, **options)
    first = (ann := Expert(study, "Ann")).start()
    ann.send(first, first.anything() | {"missing": ["Harvest", "Teapot"]})
    page = ann.reopen(first.document)
    page = ann.send(page, as_it_stands(page, action="search", query="tea"))
    ann.send(page, as_it_stands(page, comment="Changed."))
    assert study.answers.values_list("indispensable", "comment").get() == (["Harvest", "Teapot"], "Changed.")
    page = ann.reopen(first.document)
    ann.send(page, as_it_stands(page, missing="Teapot"))
    assert study.answers.get().indispensable == ["Teapot"]


def test_the_owner_can_search_in_the_preview():
    owner = Researcher("olga")
    study = library_study(add_phrases=True, owner=owner.user)
    page = owner.open(f"/studies/{study.slug}/settings/preview/")
    assert results(owner.press(page, "Search", query="harv")) == ["Harvest"]
