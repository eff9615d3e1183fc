"""Every answer that a judge saw acknowledged is stored exactly once, whatever happens to the server."""

import re
import select
import signal
import socket
import sys
from contextlib import ExitStack, contextmanager

import pytest

from keyphrase_site.front import MAX_WAITING
from tests.support.blows import Service, heavy_work, is_alive, write_corpus
from tests.support.crowd import CLEAN, Audit, Crowd
from tests.support.http_judges import Browser
from tests.support.installation import wait_until

REST = "HTTP/1.1\r\nHost: localhost\r\n\r\n"  # of a request, after its path


def test_killed_workers_lose_no_answer(studies, service):
    with Crowd(studies, service.port, pause=0) as crowd:
        for _ in range(3):
            service.kill_worker()
            crowd.goes_on()
    assert crowd.setbacks
    assert crowd.audit() == CLEAN


def test_a_killed_server_loses_no_answer(studies, service):
    with Crowd(studies, service.port, pause=0) as crowd:
        for _ in range(2):
            service.kill_everything()
            crowd.goes_on()
    assert crowd.setbacks
    assert crowd.audit() == CLEAN


def test_the_audit_notices_an_altered_answer(studies, service):
    with Crowd(studies, service.port) as crowd:
        pass
    judge, document, ticked = crowd.acknowledged.pop()
    crowd.acknowledged.append((judge, document, ticked | {"never ticked"}))
    assert crowd.audit() == Audit(lost=1, extra=1)


def test_a_killed_background_worker_is_replaced_and_does_its_chores(studies, service):
    with Crowd(studies, service.port) as crowd:
        service.kill_worker("background")
    assert (crowd.setbacks, crowd.audit()) == ([], CLEAN)
    assert "background worker died" in service.server.log.read_text()
    service.does_chores()


def test_heavy_work_refuses_no_judge(studies, service, tmp_path):
    with Crowd(studies, service.port, size=4, pause=0.4) as crowd:
        for command in heavy_work(write_corpus(tmp_path / "large.jsonl", 3000)).values():
            studies.run(*command)
    assert (crowd.setbacks, crowd.audit()) == ([], CLEAN)


@contextmanager
def frozen(processes):
    for process in processes:
        process.suspend()
    try:
        yield
    finally:
        for process in processes:
            process.resume()


def sent(stack, port, text):
    """Gives what the server will answer, as a file."""
    connection = stack.enter_context(socket.create_connection(("127.0.0.1", port), timeout=60))
    connection.sendall(text.encode())
    return stack.enter_context(connection.makefile("rb"))


def test_judges_go_on_while_no_researcher_is_answered(studies, service):
    """Far more requests wait than the server has threads. One judge's connection was a researcher's before."""
    both = Browser(service.port)
    assert both.request("/sign-in/")[0] == 200
    assert both.request("/s/free/")[0] == 200
    with ExitStack() as stack:
        with frozen(service.workers("researchers")):
            waiting = [sent(stack, service.port, f"GET /studies/ {REST}") for _ in range(40)]
            with Crowd(studies, service.port) as crowd:
                assert [both.request(path)[0] for path in ("/s/free/", "/static/judge.js", "/healthz")] == [200] * 3
        assert {answer.readline() for answer in waiting} == {b"HTTP/1.1 302 Found\r\n"}
    assert (crowd.setbacks, crowd.audit()) == ([], CLEAN)


def test_too_many_waiting_researchers_are_asked_to_come_back(service):
    with ExitStack() as stack:
        with frozen(service.workers("researchers")):
            waiting = [sent(stack, service.port, f"GET /studies/ {REST}") for _ in range(2 * MAX_WAITING + 1)]
            assert select.select(waiting, [], [], 60)[0]
            assert Browser(service.port).request("/s/free/")[0] == 200
        assert {answer.readline().split()[1] for answer in waiting} == {b"302", b"503"}


def test_requests_that_are_sent_together_are_answered_in_order(service):
    text = "".join(f"GET {path} {REST}" for path in ("/healthz", "/studies/", "/s/free/", "/studies/"))
    with ExitStack() as stack:
        answer = sent(stack, service.port, f"{text}GET /s/none/ HTTP/1.0\r\nHost: localhost\r\n\r\n").read()
    assert re.findall(rb"HTTP/1\.. (\d+)", answer) == [b"200", b"302", b"200", b"302", b"404"]


def test_killed_researchers_workers_are_replaced_and_judges_do_not_notice(studies, service):
    with Crowd(studies, service.port) as crowd:
        for _ in range(2):
            service.kill_worker("researchers")
        assert Browser(service.port).request("/sign-in/")[0] == 200
    assert (crowd.setbacks, crowd.audit()) == ([], CLEAN)


@pytest.mark.parametrize("kind", ["judges", "researchers"])
def test_a_killed_gunicorn_is_replaced(service, kind):
    workers = service.workers(kind)
    workers[0].parent().kill()
    wait_until(lambda: not any(map(is_alive, workers)) and len(service.workers(kind)) == 2)
    assert [Browser(service.port).request(path)[0] for path in ("/s/free/", "/sign-in/")] == [200, 200]


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux, to limit the files of a running process")
def test_a_full_disk_keeps_the_answer_on_the_page(studies, service):
    with Crowd(studies, service.port) as crowd:
        if studies.env["DATABASE_URL"]:  # test_postgresql.py fills that server's disk; ours then needs no room at all
            service.limit_files(0)
            crowd.goes_on()
        else:
            with crowd.refused():
                service.limit_files(100_000)  # SQLite's log gets there in a few answers
            assert "asked to try again" in service.server.log.read_text()
        service.limit_files()
        crowd.goes_on()
    assert crowd.audit() == CLEAN


@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM", "SIGINT"])
def test_no_process_outlives_the_server(studies, name):
    with Service(studies) as service:
        processes = service.processes()
        service.server.process.send_signal(signal.Signals[name])
        wait_until(lambda: not any(map(is_alive, processes)))
        assert service.server.process.wait(60) == (-9 if name == "SIGKILL" else 0)
    assert len(processes) == 7
    assert "Traceback" not in service.server.log.read_text()
