"""The queue of jobs: adding, cancelling and running them, and noticing those whose worker died."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import DatabaseError, InterfaceError, connection
from django.db.models import Case, F, Value, When
from django.utils import timezone

from extraction.errors import UserError
from workspace import accounts
from workspace.jobs import tasks
from workspace.models import Job

logger = logging.getLogger(__name__)

BEAT = 1.0  # seconds between a running job's signs of life
SILENCE = timedelta(seconds=45)  # after which its worker counts as dead; twice the longest wait for SQLite's lock
MAX_UNFINISHED = 20
# These mostly wait for a model server, perhaps for hours. Each runs beside the other jobs, one per researcher.
REMOTE = [tasks.model_judge.__name__, tasks.extract_remotely.__name__]

STOPPED = "The server stopped while this was running. Run it again to finish it."
FAULT = "This failed through a fault on the server ({}). The server's log has the details."
FAILED_OR_CANCELLED = Case(When(cancelled=True, then=Value("cancelled")), default=Value("failed"))


class Cancelled(Exception):
    pass


def add(
    owner: User, title: str, task: Callable[..., tasks.Data], quick: bool = False, notice: str = "", **arguments: Any
) -> Job:
    """Quick work is done here and now, so that it neither waits behind a long job nor fails later.

    A `notice` is the job's note until it has an outcome.
    """
    job = Job(owner=owner, title=title, kind=task.__name__, arguments=arguments)
    job.outcome = {"notes": [notice]} if notice else {}
    if quick:
        job.state, job.outcome = "done", task(**arguments)
    elif owner.jobs.filter(state__in=Job.UNFINISHED).count() >= MAX_UNFINISHED:
        raise UserError(f"You have {MAX_UNFINISHED} unfinished jobs. Wait for one to finish, or cancel one.")
    job.save()
    return job


def again(job: Job) -> Job:
    if job.state not in ("failed", "cancelled"):
        raise UserError("Only a job that failed or was cancelled can be run again.")
    return add(job.owner, job.title, getattr(tasks, job.kind), **job.arguments)


def cancel(job: Job) -> None:
    """A waiting job ends at once, and a running one at its next report of progress."""
    Job.objects.filter(pk=job.pk, state="waiting").update(cancelled=True, state="cancelled")
    Job.objects.filter(pk=job.pk, state="running").update(cancelled=True)


class Heartbeat(threading.Thread):
    """Stores a running job's progress from a thread of its own, since the work may be silent for minutes."""

    def __init__(self, job: Job) -> None:
        super().__init__(daemon=True)
        self.job = job
        self.over = threading.Event()
        self.wanted = True

    def progress(self, done: int, total: int | None) -> None:
        if not self.wanted:
            raise Cancelled
        self.job.done, self.job.total = done, total

    def run(self) -> None:
        live = Job.objects.filter(pk=self.job.pk, state="running")
        while not self.over.wait(BEAT):
            try:
                live.update(done=self.job.done, total=self.job.total, heartbeat=timezone.now())
                self.wanted = live.filter(cancelled=False).exists()
            except (DatabaseError, InterfaceError):
                connection.close()  # the next beat connects afresh
        with suppress(DatabaseError):
            connection.close()


def run_next() -> bool:
    """Run the oldest waiting job to its end, or only start a remote one. False if there was none."""
    waiting = Job.objects.filter(state="waiting")
    asking = Job.objects.filter(state="running", kind__in=REMOTE).values("owner")
    job = waiting.exclude(kind__in=REMOTE, owner__in=asking).order_by("id").first()  # this takes no write lock
    if job is None:
        return False
    if not job.owner.is_active:
        cancel(job)
    # Another server's worker, or a cancellation, may get there first: the row count decides.
    if waiting.filter(pk=job.pk).update(state="running", heartbeat=timezone.now()):
        if job.kind in REMOTE:
            threading.Thread(target=run_aside, args=[job], daemon=True).start()
        else:
            run(job)
    return True


def run_aside(job: Job) -> None:
    try:
        run(job)
    finally:
        connection.close()


def run(job: Job) -> None:
    row, heartbeat = Job.objects.filter(pk=job.pk), Heartbeat(job)
    heartbeat.start()
    try:
        outcome = getattr(tasks, job.kind)(progress=heartbeat.progress, **job.arguments)
    except (UserError, Cancelled) as error:
        row.update(state=FAILED_OR_CANCELLED, error=str(error) or F("error"))
    except Exception as error:
        logger.exception("Job %s failed", job.pk)
        row.update(state=FAILED_OR_CANCELLED, error=FAULT.format(type(error).__name__))
    else:
        if User.objects.filter(pk=job.owner_id, is_active=False).exists():  # disabled after the last progress report
            accounts.pause_studies(job.owner)
        row.update(state="done", outcome=outcome, error="")
    finally:
        heartbeat.over.set()
        heartbeat.join()


def recover() -> None:
    """Fail the jobs whose worker died. They are not restarted, since a job that took all the memory would again."""
    silent = Job.objects.filter(state="running", heartbeat__lt=timezone.now() - SILENCE)
    if silent.exists():  # an idle worker takes no write lock
        silent.update(state=FAILED_OR_CANCELLED, error=STOPPED)
