"""Real processes, killed half-way."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

import psutil
import psycopg2
import pytest
from distributed import Client, LocalCluster

from extraction import methods, pipeline
from extraction.engine.workers import workers
from extraction.errors import UserError
from extraction.options import Extraction
from extraction.text import batch
from tests.support.factories import store_corpus
from tests.support.installation import ROOT, SAMPLE, free_port, wait_until

STORIES = [json.loads(line) for line in SAMPLE.read_text().splitlines()]


@contextmanager
def started(command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.django_db
@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_same_output_as_one_core(monkeypatch):
    monkeypatch.setattr(batch, "BATCH_DOCUMENTS", 1)
    corpus = store_corpus([{"title": story["title"], "text": story["text"], "lists": {}} for story in STORIES])
    names = ["ranker", "tfidf", "random"]
    alone = pipeline.extract(corpus, Extraction(names, jobs=1)).runs

    with LocalCluster(n_workers=0, host="127.0.0.1", processes=True, dashboard_address=None) as cluster:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        command += ["--nthreads", "1", "--no-nanny", "--no-dashboard", "--host", "127.0.0.1"]
        with started(command, cwd=ROOT) as victim, started(command, cwd=ROOT), Client(cluster) as client:
            client.wait_for_workers(2, timeout=120)

            def kill_half_way(done, total):
                if done >= total // 3:
                    victim.kill()

            spread = pipeline.extract(
                corpus, Extraction(names, cluster=cluster.scheduler_address), progress=kill_half_way
            ).runs
            assert victim.wait(10) == -signal.SIGKILL

    for one, other in zip(alone, spread, strict=True):
        assert dict(one.lists.values_list("document", "phrases")) == dict(
            other.lists.values_list("document", "phrases")
        )


def test_a_missing_cluster_or_extra_is_named(monkeypatch):
    monkeypatch.setattr("extraction.engine.workers.CONNECT_SECONDS", 0.2)
    with pytest.raises(UserError, match="No Dask scheduler answers"):
        methods.extract(["oil"], cluster=f"tcp://127.0.0.1:{free_port()}")
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(UserError, match=r"keyjury\[dask\]"):
        methods.extract(["oil"], cluster="tcp://127.0.0.1:1")


def test_a_local_worker_that_dies_is_reported():
    with pytest.raises(UserError, match="A worker was killed"), workers(2) as mapper:
        list(mapper(os._exit, [(1,)]))


def count(installation, query):
    url = installation.env["DATABASE_URL"]
    with closing(
        psycopg2.connect(url) if url else sqlite3.connect(next(installation.home.glob("*.sqlite3")))
    ) as database:
        cursor = database.cursor()
        cursor.execute(f"SELECT COUNT(*) FROM {query}")
        return cursor.fetchone()[0]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_killed_extraction_leaves_no_source_and_no_worker_and_a_rerun_finishes_it(installation, tmp_path):
    size = 30_000
    lines = (json.dumps({"text": STORIES[number % len(STORIES)]["title"]}) for number in range(size))
    (tmp_path / "many.jsonl").write_text("\n".join(lines))
    installation.run("import_corpus", tmp_path / "many.jsonl", "--name", "many")

    command = ["extract", "many", "--methods", "random"]
    with started([*installation.program, *command, "--jobs", "2"], env=installation.env) as process:
        wait_until(lambda: count(installation, "extraction_phraselist"), 120)
        children = psutil.Process(process.pid).children()
    assert 0 < count(installation, "extraction_phraselist") < size
    assert count(installation, "extraction_run WHERE ready") == 0
    assert len(children) >= 2
    wait_until(lambda: not any(map(is_alive, children)))

    installation.run(*command)
    assert count(installation, "extraction_run") == count(installation, "extraction_run WHERE ready") == 1
    assert count(installation, "extraction_phraselist") == size
