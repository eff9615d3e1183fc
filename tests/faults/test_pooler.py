"""Behind PgBouncer in transaction mode, as hosted PostgreSQL often is."""

import json
import subprocess
import time
import uuid
from contextlib import contextmanager

import pytest

from tests.released.files import backup_of
from tests.support.cluster import PGBOUNCER
from tests.support.crowd import CLEAN, Crowd, open_studies, query, stored
from tests.support.installation import SAMPLE, Installation, wait_until

pytestmark = pytest.mark.skipif(not PGBOUNCER, reason="needs PgBouncer")


@pytest.fixture(scope="module")
def pooled(cluster):
    with cluster.pooler() as url:
        yield url


def test_a_study_runs_from_import_to_report_and_backup(cluster, pooled, tmp_path):
    site = open_studies(Installation(tmp_path / "home", pooled))
    with site.serve("--workers", 1, KEYJURY_RATE_LIMIT="0") as server, Crowd(site, server.port) as crowd:
        crowd.goes_on()
    assert not crowd.setbacks and crowd.audit() == CLEAN

    ((answers,),) = query(site, "SELECT SUM(done) FROM judging_judge WHERE study_id = 1")
    assert (
        json.loads(site.run("report", "free", "--format", "json").stdout)["tables"]["counts"][0]["submissions"]
        == answers
    )
    assert len(site.run("keyphrases", "news", "--source", "tf").stdout.splitlines()) == 40

    site.run("backup", tmp_path / "copy")
    cluster.execute("CREATE DATABASE restored OWNER keyjury")
    restored = Installation(tmp_path / "home", pooled.removesuffix("keyjury") + "restored")
    restored.run("restore", tmp_path / "copy")
    assert stored(restored) == stored(site)


def test_a_released_dump_leaves_the_pooled_sessions_usable(cluster, pooled, tmp_path):
    cluster.execute("CREATE DATABASE released OWNER keyjury")
    site = Installation(tmp_path / "home", pooled.removesuffix("keyjury") + "released")
    assert "with 63 " in site.run("restore", backup_of("postgresql", tmp_path)).stderr


HOLD = """
import time
from datetime import timedelta
from extraction.common import name_locks
name_locks.LEASE, name_locks.RENEWAL = timedelta(seconds={lease}), 0.2
with name_locks.reserved("corpus 'held'"):
    print(flush=True)
    time.sleep(600)
"""


@contextmanager
def writer(site, lease):
    """One that holds the name of a corpus, and is killed when the block ends."""
    command = [*site.program, "shell", "--verbosity", "0", "--command", HOLD.format(lease=lease)]
    with subprocess.Popen(command, env=site.env, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline()
            yield
        finally:
            process.kill()


@pytest.fixture
def strict(cluster):
    """A new database behind a pooler that has two connections, and ends any transaction that idles for a second."""
    cluster.execute(f"CREATE DATABASE {(name := f'strict_{uuid.uuid4().hex}')} OWNER keyjury")
    with cluster.pooler(size=2, idle_transaction_timeout=1) as url:
        yield cluster.url.removesuffix("keyjury") + name, url.removesuffix("keyjury") + name


def test_a_name_stays_reserved_for_as_long_as_its_writer_lives(strict, tmp_path):
    first, second = (Installation(tmp_path / home, strict[0]) for home in ("first", "second"))
    first.env["DATABASE_URL"] = second.env["DATABASE_URL"] = strict[1]
    importing = ["import_corpus", SAMPLE, "--name", "held"]
    with writer(first, lease=4):
        time.sleep(5)  # past the pooler's timeout, and past the first lease
        for site in (first, second):
            assert "being made right now" in site.run(*importing, check=False).stderr
        second.run("import_corpus", SAMPLE, "--name", "other")
    wait_until(lambda: not query(second, "SELECT 1 FROM extraction_namelease WHERE expires > now()"))
    second.run(*importing)
    assert not query(second, "SELECT 1 FROM extraction_namelease")


def test_a_rerun_in_the_same_place_does_not_wait_for_a_dead_writers_lease(strict, tmp_path):
    site = Installation(tmp_path / "home", strict[0])
    site.env["DATABASE_URL"] = strict[1]
    with writer(site, lease=600):
        pass
    site.run("import_corpus", SAMPLE, "--name", "held")
