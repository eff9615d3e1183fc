import io
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest
from django.core.management import call_command
from django.db import OperationalError, connection

from judging import lifecycle
from judging.designs import DESIGNS
from judging.models import FormerAnswer, Study
from tests.support.experts import Expert, field_study
from tests.support.factories import make_study
from tests.support.judges import Visitor
from workspace.archive import export_study, import_study

pytestmark = pytest.mark.django_db
CRITERIA = ["Fit: Does it fit?", "Tone: Is it polite?"]


def invited_study(**options):
    return make_study(**{"recruiter": "invitation", "size": 3} | options)


def choose(page, at):
    """The first (0) or last (-1) choice of each question."""
    names = dict.fromkeys(page.all("//input[@type='radio' or contains(@name, 'phrase') and @type='checkbox']/@name"))
    return {name: [page.all(f"//input[@name='{name}']/@value")[at]] for name in names}


def filled_in(page):
    return {box.name: page.all(f"//input[@name='{box.name}'][@checked]/@value") for box in page.all("//*[@checked]")}


def output(*arguments):
    out = io.StringIO()
    call_command(*arguments, stdout=out, stderr=io.StringIO())
    return out.getvalue()


def one_answer(study, at=0):
    ann = Expert(study, "Ann")
    page = ann.start()
    ann.send(page, page.form(**choose(page, at)))
    return ann, page


@pytest.mark.parametrize("criteria", [[], CRITERIA])
@pytest.mark.parametrize("design", DESIGNS)
def test_a_reopened_page_shows_the_votes_and_replaces_them(design, criteria):
    study = invited_study(design=design, criterion=criteria, sources_per_page=2)
    _, first = one_answer(study)
    before, version = study.answers.get(), study.version()
    later = Expert(study, "Ann")
    later.open()
    page = later.reopen(first.document)
    assert page.document == first.document and filled_in(page) == choose(first, 0)
    assert not {"author", "synonym", "random"} & set(page.text.split())

    for _ in range(2):  # a double click
        following = later.send(page, page.form(**choose(page, -1)))
    assert "Your change is saved" in following.text and "Your change" not in later.open().text
    assert filled_in(later.reopen(first.document)) == choose(page, -1)
    after, former = study.answers.get(), FormerAnswer.objects.get()
    assert (after.pk, after.judge.done) == (before.pk, 1) and former.values == before.values != after.values
    assert Study.named("trial").version() != version


def test_a_correction_reaches_the_export_the_signature_and_the_archive(tmp_path):
    study = invited_study(design="set-rating", scale="1-5")
    ann, first = one_answer(study)
    report = output("report", "trial", "--format", "json")
    page = ann.reopen(first.document)
    ann.send(page, page.form(**choose(page, -1)))
    assert {line.split(",")[5] for line in output("export_votes", "trial").splitlines()[1:]} == {"5"}
    assert report.partition("|votes:")[2][:12] not in output("report", "trial", "--format", "json")
    export_study(study, tmp_path / "study.zip")
    answer = import_study(tmp_path / "study.zip", "again").answers.get()
    assert (answer.values, answer.history.get().values) == ([5] * 3, [1] * 3)
    ann.send(page, page.form(action="withdraw"))
    assert not FormerAnswer.objects.filter(answer__study=study) and FormerAnswer.objects.count() == 1


def test_stars_typed_phrases_and_the_comment_come_back_and_the_attention_check_stands():
    study = invited_study(indispensable=True, comments=True, attention_checks=True)
    ann = Expert(study, "Ann")
    page = ann.start()
    own = [phrase for phrase in page.phrases if page.document in phrase][:2]
    decoy = next(phrase for phrase in page.phrases if page.document not in phrase)
    extras = {"indispensable": [page.phrases[own[0]]], "missing": "wind power", "comment": "Hard one"}
    ann.send(page, page.tick(*own, decoy, **extras))
    page = ann.reopen(page.document)
    assert page.ticked == own and filled_in(page)["indispensable"] == extras["indispensable"]
    assert page.all("//textarea/text()") == ["wind power", "Hard one"]
    ann.send(page, page.tick(*own, **extras))
    assert not FormerAnswer.objects.exists()
    ann.send(page, page.form(none="1"))
    answer = study.answers.get()
    assert (answer.attentive, answer.comment, answer.history.get().comment) == (False, "", "Hard one")
    assert filled_in(ann.reopen(page.document)) == {"none": ["1"]}


@pytest.mark.parametrize(
    ("options", "total", "named"),
    [({}, 3, 2), ({"panel": 2}, 3, 2), ({"per_judge": 2}, 2, 1), ({"per_document": 1}, 3, 1)],
)
def test_the_list_has_what_is_done_and_what_is_left(options, total, named):
    ann, first = one_answer(invited_study(**options))
    page = ann.open(ann.open().all("//a[. = 'My answers']/@href")[0])
    assert f"1 of {total} done" in page.text and page.all("//*[@id='done']//a/bdi[1]/text()") == [first.document]
    to_do = page.all("//*[@id='to-do']//bdi[1]/text()")
    assert len(to_do) == named and ann.open().document in to_do


def test_only_an_invited_judge_has_a_list_and_it_is_their_own():
    study = invited_study()
    ann, first = one_answer(study)
    address = ann.reopen(first.document).url
    assert Visitor(study).open(ann.answers_url).status == 403
    bo = Expert(study, "Bo")
    bo.start()
    assert not bo.answers().all("//*[@id='done']") and not filled_in(bo.open(address))
    anyone = Visitor(make_study("open"))
    assert "My answers" not in anyone.answer(anyone.start()).text
    assert anyone.client.get("/s/open/answers/").status_code == 404


def test_a_second_tab_keeps_its_votes_and_asks_before_it_replaces_an_answer():
    study = invited_study()
    ann, tab = one_answer(study)
    stored = study.answers.get().values
    asked = ann.send(tab, tab.form(**choose(tab, -1)))
    assert "Press Submit to replace" in asked.error and study.answers.get().values == stored
    ann.send(asked, asked.form(**filled_in(asked)))
    assert filled_in(ann.open(tab.all("//form/@data-address")[0])) == choose(tab, -1)  # the Back button
    assert FormerAnswer.objects.get().values == stored


def test_the_last_submission_can_be_corrected_until_the_owner_closes_the_study():
    study = field_study(["Law"])
    ann, first = one_answer(study)
    assert Study.named("trial").closed_because == "quota"
    page = ann.reopen(first.document)
    ann.send(page, page.form(**choose(page, -1)))
    lifecycle.close(study)
    assert "Your change was not saved" in ann.send(page, page.form(none="1")).text
    assert "cannot change" in ann.answers().text and FormerAnswer.objects.count() == 1


def test_a_fault_leaves_the_old_answer_whole_and_the_new_one_on_the_page():
    study = invited_study()
    ann, first = one_answer(study)
    stored, page = study.answers.get().values, ann.reopen(first.document)
    with patch.object(Study, "change", side_effect=OperationalError("server closed the connection")):
        failed = ann.send(page, page.form(**choose(page, -1)))
    assert failed.status == 503 and study.answers.get().values == stored and not FormerAnswer.objects.exists()
    ann.send(failed, failed.form(**filled_in(failed)))
    assert study.answers.get().values != stored


@pytest.mark.django_db(transaction=True)
def test_corrections_at_one_moment_are_each_kept_once():
    study = invited_study()
    ann, first = one_answer(study)
    page = ann.reopen(first.document)
    forms = [page.tick(phrase) for phrase in list(page.phrases)[1:7]]

    def post(form):
        tab = Visitor(study)
        tab.client.cookies.update(ann.client.cookies)
        try:
            return tab.client.post(study.judges_path, form).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(post, forms)) == {302}
        versions = [*FormerAnswer.objects.values_list("values", flat=True), study.answers.get().values]
        assert sorted(values.index(1) for values in versions) == list(range(7))
        assert set(pool.map(post, [page.form(none="1")] * 6)) == {302}
    assert FormerAnswer.objects.count() == 7
