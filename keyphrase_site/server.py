"""Gunicorn, with web workers for judges and for researchers, and one background worker beside them."""

import io
import logging
import os
import socket
import subprocess
import sys
import time
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import connections
from django.urls import reverse
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from extraction.errors import UserError
from keyphrase_site import web_workers
from keyphrase_site.web_workers import JudgesWorker, ResearchersWorker

logger = logging.getLogger(__name__)

LOOPBACK = ("127.0.0.1", "localhost", "::1")
THREADS = 4  # each keeps a database connection; threads let idle browser connections wait without holding a worker
RESTART_PAUSE = 3  # seconds, so that a background worker that cannot start does not spin


class Application(BaseApplication):
    def __init__(self, config: dict[str, Any]) -> None:
        self.config = config
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.config.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from judging.serving.pages import load_templates
        from keyphrase_site.wsgi import application

        reverse("judge", args=["any"])  # loads every view before the fork, so that no judge waits for it
        load_templates()
        connections.close_all()  # a connection must not be shared with the forked workers
        return application


class Supervisor(Arbiter):
    background: subprocess.Popen[bytes] | None = None
    started = float("-inf")

    def __init__(self, app: Application) -> None:
        JudgesWorker.channel, ResearchersWorker.channel = web_workers.channel()
        super().__init__(app)

    def spawn_worker(self) -> int:
        """Of the kind that there are fewer of, so a worker that died is replaced by one like it."""
        running = [type(worker) for worker in self.WORKERS.values()]
        self.worker_class = min(JudgesWorker, ResearchersWorker, key=running.count)
        return super().spawn_worker()

    def manage_workers(self) -> None:
        """Gunicorn calls this every second."""
        super().manage_workers()
        if self.background and (self.background.poll() is None or time.monotonic() < self.started + RESTART_PAUSE):
            return
        if self.background:
            logger.warning("The background worker died, and is started again.")
        command = [sys.executable, "-m", "keyphrase_site", "worker", "--parent", str(os.getpid())]
        self.background = subprocess.Popen(command, env=environment())
        self.started = time.monotonic()

    def stop(self, graceful: bool = True) -> None:
        if self.background:
            self.background.terminate()
        super().stop(graceful)


def environment() -> dict[str, str]:
    """The worker must run this very code, also from a checkout that is not installed, whatever folder it is run in."""
    path = os.pathsep.join(filter(None, [str(settings.PACKAGE.parent), os.environ.get("PYTHONPATH")]))
    return {**os.environ, "PYTHONPATH": path, "PYTHONSAFEPATH": "1"}


def without_queries(record: logging.LogRecord) -> bool:
    """Gunicorn logs the address of a failed request, whose query may hold a recruiter's id."""
    if isinstance(record.args, tuple):
        record.args = tuple(part.partition("?")[0] if isinstance(part, str) else part for part in record.args)
    return True


def netloc(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def base_address(host: str, port: int) -> str:
    shown = socket.gethostname() if host in ("0.0.0.0", "::") else host
    return f"{settings.KEYJURY_URL.rstrip('/')}/" if settings.KEYJURY_URL else f"http://{netloc(shown, port)}/"


def check_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        cause = str(error).partition(" (")[0]
        raise UserError(f"Cannot listen on {netloc(host, port)}: {cause}. Choose another --port or --host.") from None


def configuration(host: str, port: int, workers: int | None = None) -> dict[str, Any]:
    return {
        "bind": netloc(host, port),
        "workers": workers or min(os.cpu_count() or 1, 4),
        "worker_class": web_workers.WebWorker,
        "threads": THREADS,
        "preload_app": True,
        "keepalive": 75,  # seconds; longer than a proxy's own wait, so that it never sends down a closing connection
        "graceful_timeout": 10,
        "control_socket_disable": True,
        "loglevel": "error",  # its warnings about malformed requests hold addresses
    }


def serve(host: str, port: int, workers: int | None = None) -> None:
    if host not in LOOPBACK and not settings.KEYJURY_URL:
        settings.ALLOWED_HOSTS = ["*"]  # opened to a network on purpose, under whatever name this machine has there
    call_command("check", stdout=io.StringIO())  # problems raise
    logging.getLogger("gunicorn.error").addFilter(without_queries)
    config = configuration(host, port, workers)
    config["workers"] *= 2  # as many for researchers as for judges
    Supervisor(Application(config)).run()
