"""Judges' comments, and each criterion's votes, as researchers see them."""

import csv
import io

import pytest
from django.core.management import call_command
from django.test import Client

from analysis.cleansing.submissions import describe
from judging.exclusions import exclude
from judging.simulation import simulate
from tests.support.factories import make_study
from tests.support.judges import Visitor
from tests.support.researchers import Researcher

pytestmark = pytest.mark.django_db
COMMENT = "=1+1 Ärger <b>with</b>\nthe text (100%)"


@pytest.fixture
def ada():
    return Researcher("ada")


@pytest.fixture
def study(ada):
    return make_study(size=1, comments=True, owner=ada.user)


def comment_on(study, comment):
    judge = Visitor(study)
    page = judge.open()
    return judge, judge.send(page, page.anything() | {"comment": comment})


def exported(*flags):
    out = io.StringIO()
    call_command("comments", "trial", *flags, stdout=out)
    return list(csv.DictReader(io.StringIO(out.getvalue())))


def test_a_comment_is_shown_found_and_exported_until_its_judge_withdraws(ada, study):
    judge, _ = comment_on(study, COMMENT.replace("\n", "\r\n") + " \0")
    comment_on(study, "Fine"), comment_on(study, " ")
    first, second, _ = study.answers.order_by("id")
    exclude(study, "Careless", judges=[second.judge])
    for path in ("documents/0/", f"judges/{first.judge.code}/", "comments/?q=ärger+(100%25"):
        assert ada.open(f"/studies/trial/{path}").all("//blockquote/text()") == [COMMENT], path
    assert [(row["comment"], row["excluded"]) for row in exported()] == [("Fine", "1"), (f"'{COMMENT}", "0")]
    assert exported("--search", "fine text") == exported("--search", ".*") == []
    assert b"Fine" not in ada.client.get("/studies/trial/comments.csv?q=text").content
    (found,) = ada.api().get("studies/trial/comments", search="ÄRGER").json()["items"]
    assert (found["submission"], found["document"], found["comment"]) == (first.pk, "d1", COMMENT)

    page = judge.open(study.judges_path + "withdraw/")
    judge.client.post(study.judges_path, page.form(action="withdraw"))
    assert [row["comment"] for row in exported()] == ["Fine"]


def test_comments_reach_neither_the_public_nor_other_researchers(study):
    comment_on(study, "My own words")
    study.change(public_token="token")
    public = Client().get("/results/token/")
    assert public.status_code == 200 and b"own words" not in public.content
    eve = Researcher("eve")
    assert {eve.client.get(f"/studies/trial/comments{end}").status_code for end in ("/", ".csv")} == {404}
    assert eve.api().get("studies/trial/comments").status_code == 404


def test_a_comment_is_never_lost_in_silence(study):
    judge, page = comment_on(study, "x" * 2001)
    assert "2001 characters" in page.error and page.ticked and page.all("//textarea/text()") == ["x" * 2001]
    warned = judge.send(page, page.form(comment="Garbled", action="skip"))
    assert "saved only with an answer" in warned.error and warned.all("//textarea/text()") == ["Garbled"]
    assert judge.send(warned, warned.form(comment="Garbled", action="skip")).document is None
    assert not study.answers.exists()


def test_a_study_without_the_option_stores_no_comment():
    study = make_study(size=1)
    comment_on(study, "Unasked")
    assert study.answers.get().comment == ""


@pytest.mark.parametrize(
    ("design", "values", "expected"),
    [
        ("set-rating", [4, 0, 7, 1], ["Fit 4 · Tone 0", "Fit 7 · Tone 1"]),
        ("set-preference", [0, 1, 0, 0], ["Fit: Chose neither set", "Tone: Chose the first set", "First", "Second"]),
        ("checklist", [1, 0, 1, 0], ["Fit: Ticked 2 of 2: amber d1n0; birch d1n0", "Tone: Ticked 0 of 2"]),
    ],
)
def test_a_submission_is_described_for_each_criterion(design, values, expected):
    study = make_study(size=1, sources=["a", "b"], top="1", design=design, criterion=["Fit: A?", "Tone: B?"])
    simulate(study, 1, 1)
    study.answers.update(values=values)
    lines = [": ".join(vote) for vote in describe(study, study.answers.get()).votes]
    assert [line[: len(start)] for line, start in zip(lines, expected, strict=True)] == expected
