"""A panel keeps its verdict when its judges change."""

import numpy as np
import pytest

from analysis.report.scope import Scope
from analysis.stats.verdict import verdict_of
from analysis.stats.verdict.pages import Pages
from analysis.votes_file.writing import export_votes
from judging.exclusions import exclude
from tests.support.factories import make_study, read_votes, votes_of
from tests.support.judges import Visitor

pytestmark = pytest.mark.django_db


def finished_panel():
    study = make_study(size=4, panel=2)
    for _ in range(2):
        Visitor(study).finish()
    return study


def test_a_substitute_completes_the_documents_that_lost_a_submission(tmp_path):
    study = finished_panel()
    exclude(study, "too fast", answers=study.answers.all()[:1])
    assert len(verdict_of(votes_of(study)).rows) == 3
    assert len(Visitor(study).finish()) == 1
    study.refresh_from_db()
    (tmp_path / "votes.csv").write_text("".join(export_votes(Scope.of(study))), newline="")
    for votes in (votes_of(study), votes_of(study, cleansed=False), read_votes(tmp_path / "votes.csv")):
        verdict = verdict_of(votes)
        assert verdict.final and len(verdict.rows) == 4


def test_the_verdict_waits_for_the_judge_who_replaces_a_member():
    study = finished_panel()
    exclude(study, "careless", judges=study.judges.all()[:1])
    Visitor(study).finish()
    exclude(study, "too fast", answers=study.answers.order_by("-pk")[:1])
    verdict = verdict_of(votes_of(study))
    assert (verdict.rules.panel, len(verdict.rows)) == (2, 3)


def test_every_judge_of_a_document_counts_in_its_mean():
    judge, document = np.array([0, 0, 0, 1, 1, 2]), np.array([0, 1, 2, 0, 1, 0])
    pages, rows = Pages(judge, document, np.ones((1, 6)), np.array([[1.0, 2, 9, 2, 3, 6]])).of_panel(2)
    assert pages.total.tolist() == [[2.5, 3]] and rows.tolist() == [4, 5]
