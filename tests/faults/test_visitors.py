"""Visitors whose connection breaks, or who are slow or silent, harm neither the votes nor other people."""

import json
import random
import re
import select
import socket
from contextlib import ExitStack, suppress
from http.client import HTTPResponse
from urllib.parse import urlencode

import psutil
import pytest

from keyphrase_site.front import SILENCE
from tests.support.crowd import CLEAN, Crowd, stored
from tests.support.http_judges import Browser, answer_to
from tests.support.installation import wait_until
from tests.support.visitors import new_token, sign_in, visitor

FORM = "Content-Type: application/x-www-form-urlencoded"


def head(line, *headers):
    return "\r\n".join([f"{line} HTTP/1.1", "Host: localhost", *headers, "", ""])


def connect(port, text):
    connection = socket.socket()
    connection.settimeout(60)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)  # so that an unread response soon fills it
    connection.connect(("127.0.0.1", port))
    connection.sendall(text.encode())
    return connection


def status_on(connection):
    with HTTPResponse(connection) as response:
        response.begin()
        response.read()
        return response.status


@pytest.fixture(scope="module")
def token(studies, service):
    studies.add_researcher()
    sign_in(session := visitor(), f"{service.server.url}/studies/")
    return new_token(session, f"{service.server.url}/")


@pytest.mark.parametrize("chunked", [False, True])
def test_a_post_that_is_cut_off_is_not_stored_and_the_whole_one_is(studies, service, chunked):
    browser, before = Browser(service.port), stored(studies)
    body = urlencode(answer_to(browser.request("/s/free/")[1], random.Random(0)))
    part = body.rpartition("&")[0]  # without the last of three ticks
    length = "Transfer-Encoding: chunked" if chunked else f"Content-Length: {len(body)}"
    start = head("POST /s/free/", FORM, length, f"Cookie: judge={browser.cookies['judge']}")

    with connect(service.port, start + (f"{len(part):x}\r\n{part}\r\n" if chunked else part)) as connection:
        connection.shutdown(socket.SHUT_WR)
        assert re.match(rb"HTTP/1.1 400|$", connection.recv(100))
    assert stored(studies) == before

    with connect(service.port, start + (f"{len(body):x}\r\n{body}\r\n0\r\n\r\n" if chunked else body)) as connection:
        assert status_on(connection) == 302
    assert [len(ticked) for _, _, ticked in stored(studies) - before] == [3]


def test_a_researchers_request_that_is_cut_off_changes_nothing(service, token):
    body = json.dumps({"name": "cut", "documents": [{"text": "Grain ships wait."}]})
    start = head("POST /api/corpora", f"Authorization: {token['Authorization']}", f"Content-Length: {len(body) + 1}")
    with connect(service.port, start + body) as connection:
        connection.shutdown(socket.SHUT_WR)
        assert status_on(connection) == 400
    assert Browser(service.port).request("/api/corpora/cut", **token)[0] == 404


@pytest.mark.parametrize(("path", "status"), [("/api/corpora", 401), ("/s/free/", 413)])
def test_a_large_request_gets_its_refusal(service, path, status):
    assert Browser(service.port).request(path, "x" * 20_000_000)[0] == status


def test_an_upload_over_the_limit_is_refused_before_it_is_sent(service):
    status, page = Browser(service.port).request("/upload/", "", **{"Content-Length": "250000001"})
    assert status == 413 and "Compress it" in page


def test_an_address_and_headers_reach_the_researchers_server_as_they_were_sent(service):
    with (
        connect(service.port, head("GET /studies/?q=%C3%A9%2F&x=a+b")) as connection,
        HTTPResponse(connection) as response,
    ):
        response.begin()
        assert response.headers["Location"] == "/sign-in/?next=/studies/%3Fq%3D%25C3%25A9%252F%26x%3Da%2Bb"
    assert Browser(service.port).request("/sign-in/", Host="elsewhere.example")[0] == 400


def open_to(service, clients):
    """The number of these connections that the server still holds."""
    ports, held = {client.getsockname()[1] for client in clients}, 0
    for worker in service.workers("judges"):
        with suppress(psutil.NoSuchProcess):
            held += sum(bool(each.raddr) and each.raddr.port in ports for each in worker.net_connections())
    return held


def test_silent_visitors_hold_up_nobody_and_are_dropped(studies, service, token, tmp_path):
    """There are more of each kind than the server has threads, and all are still there when the others are served."""
    lines = [{"text": f"{number} {'Grain ships wait. ' * 10_000}"} for number in range(40)]
    (tmp_path / "wordy.jsonl").write_text("\n".join(map(json.dumps, lines)))
    studies.run("import_corpus", tmp_path / "wordy.jsonl", "--name", "wordy")
    download = "/api/corpora/wordy/documents"
    status, text = Browser(service.port).request(download, **token)
    assert status == 200 and len(text) > 7_000_000
    unread = [head(f"GET {download}", f"Authorization: {token['Authorization']}"), head("GET /static/judge.css") * 1000]

    silent = ["", head("GET /s/free/")]  # a browser's idle connections, before and after a page
    for path in ("/s/free/", "/sign-in/"):
        start = head(f"POST {path}", FORM, "Content-Length: 100")
        silent += [start[:30], start, f"{start}phrase=a&"]

    with ExitStack() as stack:
        clients = [stack.enter_context(connect(service.port, text)) for text in unread for _ in range(17)]
        wait_until(lambda: len(select.select(clients, [], [], 0)[0]) == len(clients))
        quiet = [stack.enter_context(connect(service.port, text)) for text in silent for _ in range(20)]
        with Crowd(studies, service.port, size=2, pause=0) as crowd:
            assert Browser(service.port).request("/sign-in/")[0] == 200
        assert open_to(service, quiet) == len(quiet) and open_to(service, clients)
        wait_until(lambda: not open_to(service, clients + quiet), 3 * SILENCE)
    assert (crowd.setbacks, crowd.audit()) == ([], CLEAN)
    assert "TimeoutError" not in service.server.log.read_text()
