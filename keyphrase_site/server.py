"""What `keyjury serve` runs: gunicorn on the public port, a second one for researchers, and the background worker."""

import gc
import io
import logging
import multiprocessing
import os
import resource
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any
from wsgiref.types import WSGIApplication

from django.conf import settings
from django.core.management import call_command
from django.db import connections
from django.urls import reverse
from gevent import monkey
from gunicorn.app.base import BaseApplication
from gunicorn.workers.ggevent import GeventWorker

from extraction.errors import UserError
from judging.serving.pages import load_templates
from keyphrase_site import front
from keyphrase_site.wsgi import application
from workspace.jobs.priority import lower_priority

logger = logging.getLogger(__name__)

LOOPBACK = ("127.0.0.1", "localhost", "::1")
OPEN_FILES = 10_000  # for each process; macOS allows 256 unless it is asked, and Linux 1,024
RESEARCHERS_THREADS = 16  # shared among their workers; each keeps a database connection
RESTART_PAUSE = 2  # seconds, so that a process that cannot start does not spin


class Gunicorn(BaseApplication):
    def __init__(self, listener: socket.socket, make_application: Callable[[], WSGIApplication], **config: Any) -> None:
        self.make_application = make_application
        self.config = {
            "bind": f"fd://{listener.detach()}",
            "graceful_timeout": 10,
            "control_socket_disable": True,
            "loglevel": "error",  # its warnings about malformed requests hold addresses
            "when_ready": lambda arbiter: threading.Thread(target=stop_with, args=[os.getppid()], daemon=True).start(),
            **config,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.config.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIApplication:
        return self.make_application()


class FrontWorker(GeventWorker):
    def patch(self) -> None:
        """Only the sockets. Judges are served in real threads, which can wait forever for one of gevent's locks."""
        monkey.patch_socket()
        self.sockets: list[Any] = [socket.socket(fileno=each.detach()) for each in self.sockets]


def stop_with(parent: int) -> None:
    """Also when that process is killed, so that its successor finds the port free."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os.kill(os.getpid(), signal.SIGQUIT)


def run_public_server(public: socket.socket, private: socket.socket, workers: int) -> None:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    files = OPEN_FILES if most == resource.RLIM_INFINITY else min(OPEN_FILES, most)
    resource.setrlimit(resource.RLIMIT_NOFILE, (files, most))
    Gunicorn(
        public,
        partial(front.Front, application, private.getsockname()),
        workers=workers,
        worker_class=FrontWorker,
        worker_connections=files // 2,
        keepalive=front.SILENCE,  # with gevent, this is also the time that a request's headers may take
    ).run()


def run_researchers_server(public: socket.socket, private: socket.socket, workers: int) -> None:
    public.close()
    lower_priority()
    threads = max(RESEARCHERS_THREADS // workers, 2)
    Gunicorn(
        private,
        partial(front.reading_to_the_end, application),
        workers=workers,
        worker_class="gthread",
        threads=threads,
        worker_connections=threads,  # further requests wait for the first free thread of any worker
        keepalive=0,
    ).run()


def run_background_worker() -> None:
    """A new Python, as macOS needs for jobs. It runs this very code, also from a checkout that is not installed."""
    path = os.pathsep.join(filter(None, [str(settings.PACKAGE.parent), os.environ.get("PYTHONPATH")]))
    command = [sys.executable, "-m", "keyphrase_site", "worker", "--parent", str(os.getppid())]
    os.execve(sys.executable, command, {**os.environ, "PYTHONPATH": path, "PYTHONSAFEPATH": "1"})


def keep_running(parts: dict[str, Callable[[], None]]) -> None:
    """Run each part in a process of its own, and start it again when it dies, until Ctrl-C or SIGTERM."""

    def start(name: str) -> multiprocessing.process.BaseProcess:
        process = multiprocessing.get_context("fork").Process(target=parts[name], name=name)
        process.start()
        return process

    for number in (signal.SIGTERM, signal.SIGINT):  # a script that starts this in the background has SIGINT ignored
        signal.signal(number, signal.default_int_handler)
    running = {name: start(name) for name in parts}
    with suppress(KeyboardInterrupt):
        while True:
            time.sleep(RESTART_PAUSE)
            for name in parts:
                if not running[name].is_alive():
                    logger.warning("The %s died, and is started again.", name)
                    running[name] = start(name)
    for process in running.values():
        process.terminate()


def worth_logging(record: logging.LogRecord) -> bool:
    """A visitor who fell silent is no error. A failed request is one, but its query may hold a recruiter's id."""
    if isinstance(record.args, tuple):
        record.args = tuple(part.partition("?")[0] if isinstance(part, str) else part for part in record.args)
    return not (record.exc_info and isinstance(record.exc_info[1], TimeoutError))


def netloc(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def base_address(host: str, port: int) -> str:
    shown = socket.gethostname() if host in ("0.0.0.0", "::") else host
    return f"{settings.KEYJURY_URL.rstrip('/')}/" if settings.KEYJURY_URL else f"http://{netloc(shown, port)}/"


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048, dualstack_ipv6=host == "::")
    except (OSError, OverflowError) as error:
        cause = str(error).partition(" (")[0]
        raise UserError(f"Cannot listen on {netloc(host, port)}: {cause}. Choose another --port or --host.") from None


def check_free(host: str, port: int) -> None:
    listen(host, port).close()


def serve(host: str, port: int, workers: int | None = None) -> None:
    if host not in LOOPBACK and not settings.KEYJURY_URL:
        settings.ALLOWED_HOSTS = ["*"]  # opened to a network on purpose, under whatever name this machine has there
    call_command("check", stdout=io.StringIO())  # problems raise
    logging.getLogger("gunicorn.error").addFilter(worth_logging)
    reverse("judge", args=["any"])  # loads every view before the fork, so that no judge waits for it
    load_templates()
    connections.close_all()  # a connection must not be shared with the forked processes
    gc.freeze()  # the forked processes then share this memory
    workers = workers or min(os.cpu_count() or 1, 4)
    # This process holds both ports, so requests wait in line while a server is started again.
    with listen(host, port) as public, listen("127.0.0.1", 0) as private:
        keep_running(
            {
                "public server": partial(run_public_server, public, private, workers),
                "researchers' server": partial(run_researchers_server, public, private, workers),
                "background worker": run_background_worker,
            }
        )
    for process in multiprocessing.active_children():
        process.join()  # the requests that are under way may finish
