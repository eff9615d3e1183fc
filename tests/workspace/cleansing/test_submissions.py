"""A submission has one number everywhere, and is excluded from where it is shown."""

import pytest

from analysis.cleansing.excluding import exclude_phrases
from judging.best_individual import best_individual
from judging.exclusions import counted
from judging.simulation import simulate
from tests.support.factories import make_study
from tests.support.pages import assert_accessible
from tests.support.researchers import Researcher


@pytest.fixture
def ada(db):
    return Researcher("ada")


@pytest.fixture
def judged(ada):
    study = make_study(size=3, owner=ada.user)
    simulate(study, 9, 3)
    return study


def test_a_document_shows_the_numbers_that_cleansing_takes(ada, judged):
    answers = judged.answers.filter(item__position=1).order_by("id")
    page = ada.open("/studies/trial/documents/1/")
    headings = [each.text_content() for each in page.all("//thead//th")]
    assert [each for each in headings if "#" in each] == [f"#{answer.pk}" for answer in answers]
    rows = ada.client.get("/studies/trial/download/document.json", {"document": answers[0].item.document.key}).json()
    assert {row["submission"] for row in rows["tables"]["document"]} == {answer.pk for answer in answers}
    typed = {"submission-number": answers[2].pk, "submission-reason": "Sent by mistake"}
    page = ada.press(ada.open("/studies/trial/cleansing/"), "Exclude the submission", **typed)
    assert f"exclusion: submission {answers[2].pk} by judge {answers[2].judge.code}" in page.text


@pytest.mark.parametrize("start", ["documents/1/", "judges/{}/"])
def test_a_submission_is_excluded_where_it_is_shown(ada, judged, start):
    judge = judged.judges.latest("id")
    path = "/studies/trial/" + start.format(judge.code)
    answer = judge.answers.get(item__position=1) if "documents" in start else judge.answers.earliest("id")
    button = f"Exclude this submission by judge {judge.code}"
    assert "needs a reason" in ada.press(ada.open(path), button, reason=" ").text
    page = ada.press(ada.open(path), button, reason="Sent by mistake")
    assert page.url.startswith(path) and f"submission {answer.pk} by judge {judge.code}" in page.text
    assert set(judged.answers.all()) - set(counted(judged)) == {answer}


def test_only_the_owner_excludes_and_only_in_that_study(ada, judged):
    ben, number = Researcher("ben"), judged.answers.first().pk
    judged.shared_with.add(ben.user)
    make_study("own", owner=ben.user)
    assert "Exclude" not in ben.open("/studies/trial/documents/1/").text
    sent = [
        ben.client.post(f"/studies/{slug}/cleansing/submissions/{number}/", {"reason": "x"})
        for slug in ("trial", "own")
    ]
    assert [response.status_code for response in sent] == [403, 404] and not judged.exclusions.exists()


@pytest.mark.parametrize("design", ["phrase-rating", "set-rating", "set-preference"])
def test_a_judges_page_shows_what_each_vote_was_for(ada, design):
    study = make_study(design=design, owner=ada.user)
    simulate(study, 1, 1)
    answer = study.answers.get()
    item, page = answer.item, ada.open(f"/studies/trial/judges/{answer.judge.code}/")
    units = [[at] if design == "phrase-rating" else item.lists[at] for at in answer.shown]
    votes = ["First", "Second"] if design == "set-preference" else answer.values
    expected = [
        f"{vote}: {'; '.join(item.phrases[at] for at in unit)}" for vote, unit in zip(votes, units, strict=True)
    ]
    assert [row.text_content() for row in page.all(f"//*[@id='submission-{answer.pk}']//li")] == expected


def test_best_individual_keeps_a_phrase_that_is_excluded_for_one_of_its_sources_only(study, judge):
    judge("exports of", "which ended")

    def best():
        return {row.document.key: row.phrases for row in best_individual(study).lists.all()}

    exclude_phrases(study, ["exports of", "which ended"], "Fragments", source="random")
    assert best()["d1"][0] == "exports of" and "which ended" not in best()["d1"]
    exclude_phrases(study, ["exports of"], "A fragment", document="d1", source="author")
    assert "exports of" not in best()["d1"] and best()["d2"][0] == "exports of"


def test_a_submission_is_excluded_from_its_document_in_the_browser(page, live_server, ada):
    study = make_study(size=1, design="set-rating", owner=ada.user)
    simulate(study, 3, 3)
    answer = study.answers.latest("id")
    cookies = ada.client.cookies.items()
    page.context.add_cookies([{"name": name, "value": one.value, "url": live_server.url} for name, one in cookies])
    page.goto(f"{live_server.url}/studies/trial/documents/0/")
    row = page.locator(f"#submission-{answer.pk}")
    row.get_by_text(f"Exclude submission {answer.pk}").click()
    assert_accessible(page)
    row.get_by_label("Reason").fill("Our own test")
    row.get_by_role("button").click()
    page.get_by_text(f"submission {answer.pk} by judge {answer.judge.code}").wait_for()
    assert study.exclusions.get().answer == answer
