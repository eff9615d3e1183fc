"""Nothing that was made from a withdrawn judge's votes keeps them."""

import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection

from analysis import consensus_source
from analysis.consensus_source import save_consensus
from analysis.evaluation.scoring import corpus_scores
from analysis.evaluation.settings import Settings
from analysis.models import Snapshot
from analysis.report import snapshots
from analysis.report.scope import Scope
from judging import erasing
from judging.best_individual import best_individual
from judging.exclusions import withdraw
from tests.support.factories import make_study
from tests.support.judges import Visitor

pytestmark = pytest.mark.django_db(transaction=True)
NAME = "Wilhelmina Quarrington"


def judge_of(study, *phrases, **fields):
    visitor = Visitor(study)
    page = visitor.start()
    visitor.send(page, page.tick(*phrases, **fields))
    return study.judges.latest("id")


def lists(study, name):
    return [row.phrases for row in study.corpus.source(name).lists.all()]


def test_every_saved_version_is_made_again_from_the_other_votes_of_its_time():
    study = make_study(size=1)
    judge_of(study, "amber d1n0")
    expected = [
        run.lists.get().phrases for run in (save_consensus(Scope.of(study), threshold=0.3), best_individual(study))
    ]
    leaver = judge_of(study, "cedar d1n4", "cedar d1n3")
    runs = [save_consensus(Scope.of(study), threshold=0.3), best_individual(study)]
    runs += [save_consensus(Scope.of(study), threshold=0.3), best_individual(study, "best")]
    assert all("cedar d1n4" in run.lists.get().phrases[:3] for run in runs)
    scores = corpus_scores(study.corpus, Settings(gold="consensus")).tables[0].frame
    judge_of(study, "birch d1n2")
    withdraw(study, leaver)
    assert [run.lists.get().phrases for run in runs] == expected * 2
    assert "submissions:1|threshold:0.3" in study.corpus.source("consensus").signature
    assert not corpus_scores(study.corpus, Settings(gold="consensus")).tables[0].frame.equals(scores)


def test_a_source_with_no_votes_left_is_deleted_or_emptied_if_a_study_uses_it():
    study = make_study(size=1)
    leaver = judge_of(study, "cedar d1n4")
    save_consensus(Scope.of(study)), best_individual(study)
    later = make_study("later", study.corpus, sources=["author", "best-individual"])
    withdraw(study, leaver)
    assert "consensus" not in study.corpus.sources() and lists(study, "best-individual") == []
    assert Visitor(later).finish() == ["d1"]


def test_a_judge_who_withdraws_while_a_source_is_saved_is_left_out(monkeypatch):
    study, read = make_study(size=1), consensus_source.consensus_phrases
    judge_of(study, "amber d1n0")
    leaver = judge_of(study, "cedar d1n4")

    def interrupted(*given):
        made = read(*given)
        withdraw(study, leaver)
        return made

    monkeypatch.setattr(consensus_source, "consensus_phrases", interrupted)
    save_consensus(Scope.of(study), threshold=0.3)
    assert lists(study, "consensus") == [["amber d1n0"]]


def test_the_stored_dashboard_is_emptied_even_if_it_is_being_rendered(monkeypatch):
    study = make_study(size=1)
    leaver = judge_of(study, "cedar d1n4")
    view = snapshots.View(Scope.of(study))
    old = snapshots.for_page(view)[0].html
    assert 'id="summary"' in old
    monkeypatch.setattr("analysis.report.dashboard.rendered", lambda *_: withdraw(study, leaver) or old)
    snapshots.refresh(view)
    assert Snapshot.objects.get().html == ""
    monkeypatch.undo()
    assert "there are no votes yet" in snapshots.for_page(view)[0].html


def stored_bytes():
    database = Path(connection.settings_dict["NAME"])
    # Read by another process: closing a file here would drop this process's locks on it.
    return subprocess.run(["cat", database, f"{database}-wal"], capture_output=True, check=True).stdout


if connection.vendor == "sqlite":

    @pytest.fixture
    def named():
        study = make_study(size=1, ask=["Your name"])
        visitor = Visitor(study)
        page = visitor.open()
        (field,) = page.all("//input[not(@type='hidden')]/@name")
        visitor.answer(visitor.send(page, page.form(**{field: NAME})))
        assert NAME.encode() in stored_bytes()
        return study, study.judges.get()

    def test_what_they_typed_leaves_the_database_file_and_its_log(named):
        withdraw(*named)
        assert NAME.encode() not in stored_bytes()

    def test_a_long_read_only_delays_that(named):
        with closing(sqlite3.connect(connection.settings_dict["NAME"])) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT * FROM judging_judge").fetchall()
            withdraw(*named)
            erasing.finish_erasing()
            assert NAME.encode() in stored_bytes()
        erasing.finish_erasing()
        assert NAME.encode() not in stored_bytes() and not erasing.reminder().exists()
