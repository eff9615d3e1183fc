"""The toy design's page, and a study's whole life with it. test_additions.py runs this in a process of its own."""

import io
import json

import pytest
from django.core.management import call_command
from jinja2 import ChoiceLoader, DictLoader

from analysis.report.structure import FORMATS
from judging.designs.base import Design, Reply
from judging.models import Study
from judging.serving.pages import environment
from tests.judging.designs.toy_catalogue import COPIES
from tests.support.factories import SOURCES, make_corpus, make_study
from tests.support.judges import Visitor
from tests.support.researchers import Researcher, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)
TEMPLATE = """{% extends "question.jinja" %}{% block fields %}{% for unit in units %}
<label><input type="checkbox" name="phrase" value="{{ unit.token }}">{{ unit.phrases[0] }}</label>
{% endfor %}{% endblock %}"""


class Approval(Design):
    template = "approval.jinja"
    question = "Which sets do you approve?"
    instructions = "Tick them."

    def read(self, units, form):
        return Reply([int(unit.token in form.getlist("phrase")) for unit in units])

    def simulate_reply(self, units, rates, rng):
        return Reply([int(rng.random() < rate) for rate in rates])


def keyjury(*arguments):
    out = io.StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=io.StringIO())
    return out.getvalue()


def tables(*arguments):
    return json.loads(keyjury("report", *arguments, "--format", "json"))["tables"]


def test_a_new_design_goes_from_the_form_to_the_archive(tmp_path):
    jinja, ada = environment("en"), Researcher("ada")
    jinja.loader = ChoiceLoader([DictLoader({Approval.template: TEMPLATE}), jinja.loader])
    make_corpus(owner=ada.user)
    form = ada.open("/new-study/")
    assert "Approve whole sets" in form.text
    ada.press(form, "Create and open", slug="toy", design="approval")
    study = Study.named("toy")

    judge = Visitor(study)
    page = judge.start()
    assert Approval.question in page.text
    judge.send(page, page.tick(next(phrase for phrase in page.phrases if phrase.startswith("amber"))))
    assert study.answers.get().scores == [[0, 1, 1], [1, 1, 0], [2, 1, 0]]

    twin = make_study("twin", study.corpus, design="approval", owner=ada.user, attention_checks=True)
    keyjury("simulate", "twin", "--submissions", 30, "--judges", 6)
    assert twin.answers.count() == 30
    for format in FORMATS:
        assert "synonym" in keyjury("report", "twin", "--format", format)
    text = " ".join(keyjury("report", "twin", "--format", "latex").split())
    assert "share of sets approved" in text and "approved or rejected each set" in text
    assert tables("toy", "twin")["side_by_side"]
    assert "percentage points" in keyjury("plan", "--design", "approval", "--difference", 0.2)
    assert "share of sets approved" in ada.open("/studies/twin/").text
    for path in ("judges/", f"judges/{twin.judges.first().code}/", "documents/0/", "cleansing/", "settings/"):
        assert ada.open(f"/studies/twin/{path}").status == 200, path
    assert ada.client.get("/studies/twin/download/report.xlsx").status_code == 200

    original = tables("twin")
    (tmp_path / "votes.csv").write_text(keyjury("export_votes", "twin"), encoding="utf-8")
    assert tables("--votes", tmp_path / "votes.csv")["comparisons"] == original["comparisons"]
    keyjury("export_study", "twin", tmp_path / "twin.zip")
    keyjury("import_study", tmp_path / "twin.zip", "--slug", "again")
    assert tables("again")["comparisons"] == original["comparisons"]


@pytest.mark.parametrize(("copy", "name"), COPIES.items())
def test_a_design_gives_the_same_report_under_another_name(copy, name):
    corpus, reports = make_corpus(size=3), []
    for design in (copy, name):
        make_study(design, corpus, design=design)
        keyjury("simulate", design, "--submissions", 9, "--judges", 3)
        reports.append(tables(design) | {"datasheet": "left out, since its signature names the design"})
    assert reports[0] == reports[1]


def test_a_new_option_reaches_every_interface_and_record(tmp_path):
    ada = Researcher("ada")
    corpus = make_corpus(size=2, owner=ada.user)
    keyjury("create_study", "command", "--corpus", corpus.name, "--sources", "author,random", "--mascot", "owl")
    ada.press(ada.open("/new-study/"), "Create and open", slug="form", mascot="owl")
    ada.api().post("studies", slug="api", corpus=corpus.name, sources=SOURCES, mascot="owl")
    run_jobs()
    keyjury("export_study", "form", tmp_path / "form.zip")
    keyjury("import_study", tmp_path / "form.zip", "--slug", "archive")
    assert {study.slug: study.options.mascot for study in Study.objects.all()} == dict.fromkeys(
        ["command", "form", "api", "archive"], "owl"
    )
    sheet = {row["item"]: row["answer"] for row in tables("archive")["datasheet"]}
    assert sheet["Options"] == "Mascot: owl" and "|mascot:owl|" in sheet["Signature"]
