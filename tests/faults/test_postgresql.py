"""The same count when PostgreSQL itself fails. These tests have a server of their own to harm."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.blows import Service
from tests.support.crowd import CLEAN, Crowd, open_studies, stored
from tests.support.http_judges import Browser
from tests.support.installation import Installation


@pytest.fixture(scope="module")
def site(cluster, tmp_path_factory):
    return open_studies(Installation(tmp_path_factory.mktemp("postgresql"), cluster.url))


@pytest.fixture(scope="module")
def service(site):
    with Service(site) as service:
        yield service


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_a_restart_or_a_crash_loses_no_answer(cluster, site, service, mode):
    with Crowd(site, service.port) as crowd:
        with crowd.refused():
            cluster.stop(mode)
        assert Browser(service.port).request("/healthz")[0] == 503
        cluster.start()
        crowd.goes_on()
    assert "cut off" not in crowd.setbacks
    assert crowd.audit() == CLEAN
    service.does_chores()


def test_threads_that_log_a_fault_at_once_all_answer(cluster, service):
    def statuses(browser):
        return {browser.request("/s/free/")[0] for _ in range(200)}

    cluster.stop()
    try:
        with ThreadPoolExecutor(16) as threads:
            assert list(threads.map(statuses, [Browser(service.port) for _ in range(16)])) == [{503}] * 16
    finally:
        cluster.start()


@pytest.mark.skipif(not shutil.which("prlimit"), reason="needs prlimit, to limit the files of a running process")
def test_a_full_disk_loses_no_answer(cluster, site, service):
    with Crowd(site, service.port) as crowd:
        with crowd.refused():
            cluster.limit_files(100_000)
        cluster.stop("immediate")
        cluster.start()
        crowd.goes_on()
    assert "File too large" in (cluster.folder / "log").read_text()
    assert crowd.audit() == CLEAN


def test_a_backup_needs_no_superuser(cluster, site, service, tmp_path):
    with Crowd(site, service.port):
        pass
    site.run("backup", tmp_path / "copy")
    cluster.execute("CREATE DATABASE restored OWNER keyjury")
    url = cluster.url.removesuffix("keyjury") + "restored"
    site.run("restore", tmp_path / "copy", DATABASE_URL=url)
    assert stored(Installation(tmp_path / "home", url)) == stored(site)
