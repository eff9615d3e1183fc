import time

import pytest
from django.db import OperationalError

from judging import lifecycle
from judging.models import Answer, Judge
from tests.support.factories import SOURCES, make_study, store_corpus
from tests.support.judges import Visitor

pytestmark = pytest.mark.django_db

SHARED = {
    "title": "OIL RISES",
    "text": "OPEC cut oil output. Oil rose, and oil stocks too.",
    "lists": {"author": ["Oil", "opec"], "synonym": ["OIL", "Fuel"], "random": ["oil stocks", "rose"]},
}


@pytest.fixture
def study():
    return make_study()


def test_a_judge_sees_each_document_once_and_is_thanked(study):
    judge = Visitor(study)
    assert sorted(judge.finish()) == [f"d{number}" for number in range(1, 7)]
    assert "nothing left for you" in judge.open().text
    assert "Answers saved: 6" in judge.open().text


def test_judges_get_documents_in_different_orders(study):
    assert len({tuple(Visitor(study).finish()) for _ in range(6)}) > 1


def test_a_shared_phrase_is_shown_once_in_the_texts_spelling_and_counts_for_both():
    judge = Visitor(make_study(corpus=store_corpus([SHARED])))
    page = judge.open()
    assert list(page.phrases) == ["fuel", "oil", "oil stocks", "OPEC", "rose"]
    judge.send(page, page.tick("oil", "OPEC"))
    assert Answer.objects.get().scores == [[0, 2, 2], [1, 2, 1], [2, 2, 0]]


def test_no_source_is_named_in_a_page_or_its_headers(study):
    response = Visitor(study).open().response
    sent = response.serialize().decode() + response.cookies.output()
    assert not [source for source in SOURCES if source in sent.lower()]


def test_checkbox_values_say_nothing_from_one_judge_to_the_next():
    study = make_study(size=1)
    assert not set(Visitor(study).open().phrases.values()) & set(Visitor(study).open().phrases.values())


def test_a_shuffled_page_differs_by_judge_and_survives_a_reload():
    study = make_study(size=1, shuffle=True)
    judge = Visitor(study)
    order = list(judge.open().phrases)
    assert order == list(judge.open().phrases) != list(Visitor(study).open().phrases)
    page = judge.open()
    judge.send(page, page.tick(order[0]))
    answer = Answer.objects.get()
    assert [answer.item.phrases[index] for index in answer.shown] == order
    assert answer.values == [1] + [0] * 14


def test_a_page_has_the_security_headers_and_its_link_may_lack_the_last_slash(study, client):
    response = client.get(study.judges_path.rstrip("/"), follow=True)
    assert "default-src 'self'" in response["Content-Security-Policy"] and response["X-Frame-Options"] == "DENY"
    assert client.get(study.judges_path, headers={"Host": "other.example"}).status_code == 400


def test_a_visit_stores_nothing(study):
    Visitor(study).open()
    assert not Judge.objects.exists()


def test_a_double_click_stores_one_answer(study):
    judge = Visitor(study)
    page = judge.open()
    first, second = judge.answer(page), judge.answer(page)
    assert (Answer.objects.count(), Judge.objects.get().done) == (1, 1)
    assert first.document == second.document != page.document
    assert "already answered" not in second.text


def test_going_back_to_change_an_answer_keeps_the_first_and_says_so(study):
    judge = Visitor(study)
    page = judge.open()
    judge.answer(page)
    assert "already answered" in judge.send(page, page.form(none="1")).text
    assert sum(Answer.objects.get().values) == 1
    assert "already answered" not in judge.open().text


def test_a_skipped_document_can_still_be_answered_from_its_tab(study):
    judge = Visitor(study)
    page = judge.open()
    following = judge.send(page, page.form(action="skip"))
    assert following.document != page.document and not Answer.objects.exists()
    assert judge.answer(page).document == following.document
    assert Answer.objects.get().item.document.key == page.document


def test_an_answer_is_kept_a_week_later_though_the_study_has_closed(study, monkeypatch):
    judge = Visitor(study)
    page = judge.open()
    lifecycle.close(study)
    later = time.time() + 7 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    assert "closed" in judge.answer(page).text
    assert Answer.objects.get().seconds == pytest.approx(7 * 86400, abs=60)


def test_a_lost_cookie_costs_one_more_click_and_no_answer(study):
    judge = Visitor(study)
    page = judge.open()
    judge.client.cookies.clear()
    again = judge.answer(page)
    assert again.status == 403 and not Answer.objects.exists()
    assert "1 done" in judge.send(again, again.form()).text
    assert sum(Answer.objects.get().values) == 1


@pytest.mark.parametrize(
    ("ticks", "fields", "message"),
    [(0, {}, "at least one"), (2, {"none": "1"}, "only one"), (2, {"extra": "0123456789ab"}, "does not offer")],
)
def test_a_bad_answer_is_explained_and_keeps_its_ticks(study, ticks, fields, message):
    judge = Visitor(study)
    page = judge.open()
    chosen = list(page.phrases)[:ticks]
    data = page.tick(*chosen, **fields)
    data["phrase"] += [data.pop("extra")] if "extra" in data else []
    again = judge.send(page, data)
    assert message in again.error
    assert (again.document, again.ticked) == (page.document, chosen)
    assert not Answer.objects.exists()


def test_a_forged_or_foreign_form_stores_nothing(study):
    judge = Visitor(study)
    page = judge.open()
    assert judge.send(page, page.anything() | {"ticket": "j0.0.0.0.0:forged"}).status == 403
    assert judge.client.post(page.url, page.anything(), headers={"Origin": "https://example.org"}).status_code == 403
    assert not Answer.objects.exists()


@pytest.mark.parametrize("failing", ["judging.dispatch.submission.store", "judging.serving.tickets.study_and_judge"])
def test_a_database_fault_asks_again_with_the_answer_in_place(study, monkeypatch, failing):
    def fail(*arguments):
        raise OperationalError("database or disk is full")

    judge = Visitor(study)
    page = judge.open()
    with monkeypatch.context() as patch:
        patch.setattr(failing, fail)
        again = judge.answer(page)
    assert again.status == 503
    judge.send(again, dict(again.all("//form")[0].form_values()))
    assert Answer.objects.get().values == [1] + [0] * 14


def test_stopping_says_how_many_are_saved_and_the_judge_can_carry_on(study):
    judge = Visitor(study)
    page = judge.answer(judge.open())
    assert "Answers saved: 1" in judge.send(page, page.form(action="stop")).text
    assert judge.open().document == page.document


def test_only_an_open_study_serves_documents():
    study = make_study(draft=True)
    assert "not open yet" in Visitor(study).open().text
    lifecycle.open_study(study)
    assert Visitor(study).open().document
    lifecycle.pause(study)
    assert "paused" in Visitor(study).open().text


def test_users_text_stays_text():
    markup = "<script>alert(1)</script>"
    document = {"key": markup, "title": markup, "text": markup, "lists": dict.fromkeys(SOURCES, (markup,))}
    page = Visitor(make_study(corpus=store_corpus([document]), title=markup, question=markup)).open()
    assert markup not in page.response.content.decode()
    assert (page.document, list(page.phrases)) == (markup, [markup])


def test_indispensable_phrases_are_marked_or_typed_and_count_as_ticked():
    judge = Visitor(make_study(corpus=store_corpus([SHARED]), indispensable=True))
    page = judge.open()
    too_many = judge.send(page, page.tick("oil", missing="a\nb\nc\nd\ne\nf"))
    assert "at most five" in too_many.error and "e f" in too_many.text
    judge.send(page, page.tick("oil", indispensable=[page.phrases["OPEC"]], missing="output cut\r\n\r\nopec"))
    answer = Answer.objects.get()
    assert (answer.indispensable, answer.scores[0]) == (["output cut", "OPEC"], [0, 2, 2])


@pytest.mark.parametrize("terms", [["Washington, D.C."], ["1,3-butadiene", "TL;DR", "oil, crude"]])
def test_punctuation_never_splits_a_typed_term(terms):
    judge = Visitor(make_study(indispensable=True))
    page = judge.open()
    judge.send(page, page.form(none="1", missing="\r\n".join(terms)))
    assert Answer.objects.get().indispensable == terms


def test_a_sixth_star_is_refused():
    judge = Visitor(make_study(indispensable=True))
    page = judge.open()
    again = judge.send(page, page.form(indispensable=list(page.phrases.values())[:6]))
    assert "at most five" in again.error and len(again.all("//input[@name='indispensable'][@checked]")) == 6


@pytest.mark.parametrize("design", ["checklist", "phrase-rating", "set-rating", "set-preference"])
def test_a_judgement_takes_a_fixed_few_queries(design, django_assert_num_queries):
    judge = Visitor(make_study(design=design))
    page = judge.answer(judge.open())
    # One read for the post and two for the next page. PostgreSQL stores with one statement, and SQLite with two.
    with django_assert_num_queries(11):  # seven reads, two writes, and a savepoint around those
        judge.answer(page)
