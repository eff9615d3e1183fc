"""The address that each document's page has for the Back button."""

import pytest

from judging.models import Answer
from tests.support.factories import make_study
from tests.support.judges import Visitor

pytestmark = pytest.mark.django_db

BROWSER = {"Accept": "text/html"}


def address(page):
    return page.all("//form/@data-address")[0]


def test_an_address_returns_to_its_document_even_after_the_last_answer():
    judge = Visitor(make_study(size=1, per_document=1))
    page = judge.start()
    assert not judge.answer(page).document
    again = judge.open(address(page))
    assert (again.document, again.phrases) == (page.document, page.phrases)
    judge.send(again, again.form(none="1"))
    assert sum(Answer.objects.get().values) == 1


def test_an_address_names_nobody_and_is_only_the_studys_link_to_others():
    study = make_study()
    judge, other = Visitor(study), Visitor(study)
    page = judge.open()
    judge.answer(page)
    assert study.judges.get().code not in address(page)
    following = other.answer(other.open())
    for url in (address(page), study.judges_path + "?page=0.999", study.judges_path + "?page=%00:é"):
        assert other.open(url).phrases == following.phrases


def test_only_a_browser_without_the_script_is_redirected_and_never_in_a_loop(client):
    study = make_study()
    assert client.get(study.judges_path).status_code == 200
    url = client.get(study.judges_path, headers=BROWSER).url
    assert client.get(url, headers=BROWSER).status_code == 200
    client.cookies.clear()
    assert client.get(url, headers=BROWSER).status_code == 200
    client.cookies["scripted"] = "1"
    assert client.get(study.judges_path, headers=BROWSER).status_code == 200


def test_a_recruited_judge_can_use_their_addresses():
    judge = Visitor(make_study(recruiter="prolific", completion_code="C0DE"), "?PROLIFIC_PID=" + "a" * 24)
    page = judge.start()
    judge.answer(page)
    assert judge.open(address(page)).document == page.document


@pytest.mark.parametrize("action", ["", "skip", "stop"])
@pytest.mark.parametrize("size", [1, 2], ids=["last document", "earlier document"])
def test_every_change_to_a_stored_answer_is_reported_and_a_repeat_is_not(action, size):
    judge = Visitor(make_study(size=size, indispensable=True))
    page = judge.open()
    judge.answer(page)
    stored, same = list(Answer.objects.values()), page.anything()
    for changed in (page.form(none="1"), same | {"indispensable": same["phrase"]}, same | {"missing": "frost"}):
        assert "first answer was kept" in judge.send(page, changed | {"action": action}).text
    assert "first answer was kept" not in judge.send(page, same | {"action": action}).text
    assert list(Answer.objects.values()) == stored
