"""docs/rounds-tutorial.md, with three simulated annotators who follow their invitations."""

import re
import shlex

import pytest

from judging.models import Judge, Study
from tests.judging.rounds.test_next_round import Browser
from tests.judging.rounds.test_sources import keyjury, tables
from tests.support.installation import ROOT
from tests.test_docs import tokens

pytestmark = pytest.mark.django_db


def rate_all(annotator, **welcome):
    page = annotator.start(**welcome)
    while page.document:
        names = dict.fromkeys(page.all("//input[@type='radio']/@name"))
        page = annotator.send(page, page.form(**{name: str(1 + at % 5) for at, name in enumerate(names)}))
        assert not page.error


@pytest.mark.slow
def test_the_tutorial_ends_in_one_pooled_table_of_three_criteria(tmp_path, monkeypatch):
    (tmp_path / "fixtures").symlink_to(ROOT / "fixtures")
    monkeypatch.chdir(tmp_path)
    fences = [token.content for token in tokens(ROOT / "docs" / "rounds-tutorial.md") if token.type == "fence"]
    for line in "".join(fences).replace("\\\n", "").splitlines():
        _, *arguments = shlex.split(line)
        printed = keyjury(*arguments)
        if arguments[0] == "invite":
            annotators = [Browser(Study.named("pilot"), link) for link in re.findall(r"\?invitation=\w+", printed)]
            rate_all(annotators[0], consent="1")
        elif arguments[0] == "edit_study":
            for annotator in annotators[1:]:
                rate_all(annotator, consent="1")
        elif "--continues" in arguments:
            for annotator in annotators:
                rate_all(annotator)

    assert [(study.state, study.answers.count()) for study in Study.named("main").rounds()] == [
        ("closed", 12),
        ("closed", 36),
    ]
    assert Judge.objects.values("code").distinct().count() == 3
    latex = (tmp_path / "summary.tex").read_text("utf-8")
    assert latex.count(r"\begin{tabular") == 1
    assert all(name in latex for name in ("Faithfulness", "Coverage", "Variety", "mine v1", "mine v2", "random"))
    sheet = {row["item"]: row["answer"] for row in tables("report", "main", "--pool")["datasheet"]}
    assert "4 submissions" in sheet["Round 1: Wording 1"] and "topcis" in sheet["Round 1: Wording 1"]
    assert "8 submissions" in sheet["Round 1: Wording 2"]
