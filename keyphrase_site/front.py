"""The WSGI application on the public port. It does all the waiting for visitors, and keeps researchers from judges.

Each connection has a greenlet, which costs almost nothing while it waits. A request goes on only when all of it has
arrived: a judge's to one of a few threads, and any other to the researchers' server, which runs at low priority. The
response is taken whole before it is sent. So a slow or silent visitor never holds a thread or a database connection.
"""

from collections.abc import Iterable, Iterator
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO
from wsgiref.types import InputStream, StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import is_hop_by_hop

import gevent
from django.conf import settings
from gevent.lock import BoundedSemaphore
from gevent.threadpool import ThreadPool

from workspace.middleware import MAX_UPLOAD

FOR_JUDGES = ("/s/", "/static/", "/healthz")
THREADS = 4  # for judges; each keeps a database connection
SILENCE = 20  # seconds, after which a visitor who sends or reads nothing is dropped
MAX_WAITING = 100  # researchers' requests
CHUNK = 2**16  # bytes

CUT_OFF = "Only a part of this request arrived, so nothing was stored. Reload this page to send it again."
TOO_LARGE = "This form is too large, so nothing was stored."
BUSY = "The server is busy. Wait a few seconds, then reload this page."
FAILED = "The server could not finish this request. Reload this page to try again."


class Refused(Exception):
    def __init__(self, status: str, text: str) -> None:
        self.status, self.text = status, text


class Front:
    def __init__(self, django: WSGIApplication, researchers: tuple[str, int]) -> None:
        self.django, self.researchers = django, researchers
        self.threads, self.waiting = ThreadPool(THREADS), BoundedSemaphore(MAX_WAITING)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterator[bytes]:
        environ["gunicorn.socket"].settimeout(SILENCE)
        serve = self.serve_judge if environ["PATH_INFO"].startswith(FOR_JUDGES) else self.serve_researcher
        try:
            yield from serve(environ, start_response)
        except Refused as refusal:
            start_response(refusal.status, [("Content-Type", "text/plain; charset=utf-8")])
            yield refusal.text.encode()

    def serve_judge(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterator[bytes]:
        if not receive(environ, BytesIO(), settings.DATA_UPLOAD_MAX_MEMORY_SIZE):
            raise Refused("413 Content Too Large", TOO_LARGE)
        yield from chunks(BytesIO(self.threads.apply(self.call_django, (environ, start_response))))

    def call_django(self, environ: WSGIEnvironment, start_response: StartResponse) -> bytes:
        with closing(self.django(environ, start_response)) as response:  # type: ignore[type-var]
            return b"".join(response)

    def serve_researcher(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterator[bytes]:
        with spool() as body, spool() as content:
            # A request that is too large goes on without its body, and `size_limit` explains the refusal.
            fits = receive(environ, body, MAX_UPLOAD)
            if self.waiting.locked():
                raise Refused("503 Service Unavailable", BUSY)
            try:
                with self.waiting, closing(HTTPConnection(*self.researchers)) as server:
                    method, address = environ["REQUEST_METHOD"], environ["RAW_URI"]
                    server.request(method, address, chunks(body) if fits else None, headers(environ))
                    with server.getresponse() as response:
                        content.writelines(chunks(response))
            except (OSError, HTTPException):  # the worker died, or the disk is full
                raise Refused("503 Service Unavailable", FAILED) from None
            kept = [(name, value) for name, value in response.getheaders() if not is_hop_by_hop(name)]
            start_response(f"{response.status} {response.reason}", kept)
            content.seek(0)
            yield from chunks(content)


def spool() -> IO[bytes]:
    return SpooledTemporaryFile(max_size=16 * CHUNK)


def chunks(stream: InputStream) -> Iterator[bytes]:
    while chunk := stream.read(CHUNK):
        yield chunk
        if len(chunk) == CHUNK:
            gevent.idle()  # a large transfer gives way to every other connection


def receive(environ: WSGIEnvironment, body: IO[bytes], limit: int) -> bool:
    """Read the request's whole body, and put it in the place of the connection. False if it is over the limit."""
    promised = int(environ.get("CONTENT_LENGTH") or 0)
    if promised > limit:
        return False
    for chunk in chunks(environ["wsgi.input"]):
        body.write(chunk)
        if body.tell() > limit:  # one that is sent in chunks promises no length
            break
    size = body.tell()
    if size < promised:  # Django would take the fields that did arrive for the whole form
        raise Refused("400 Bad Request", CUT_OFF)
    body.seek(0)
    environ.update({"wsgi.input": body, "CONTENT_LENGTH": str(size)})
    return size <= limit


def headers(environ: WSGIEnvironment) -> dict[str, str]:
    """The request's headers, without those that concern only the visitor's connection."""
    sent = {
        key.removeprefix("HTTP_").replace("_", "-"): value
        for key, value in environ.items()
        if key.startswith(("HTTP_", "CONTENT_"))
    }
    return {name: value for name, value in sent.items() if not is_hop_by_hop(name) and name != "EXPECT"}


def reading_to_the_end(django: WSGIApplication) -> WSGIApplication:
    """For the researchers' server. If it left a body unread, the connection would be reset and the response lost."""

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        response = django(environ, start_response)
        if int(environ.get("CONTENT_LENGTH", 0)) <= MAX_UPLOAD:
            while environ["wsgi.input"].read(CHUNK):
                pass
        return response

    return application
