"""Reserving a name while its corpus, source, model or study is written.

A hidden row may belong to a writer who is at work, or to one who was killed. A lock in the data folder tells them
apart: it ends with its process, so a rerun after a crash can clear the leftovers at once.

PostgreSQL may have writers with other data folders, so there a writer also keeps a lease. PostgreSQL's own locks would
not do, because a pooler such as PgBouncer keeps them only in a transaction, which takes one of its few connections.
"""

import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from hashlib import sha256

from django.conf import settings
from django.db import Error, IntegrityError, connection, transaction
from django.db.models import Q
from django.db.models.functions import Now
from filelock import FileLock, Timeout

from extraction.errors import UserError
from extraction.models import NameLease

LEASE = timedelta(minutes=2)  # after which a writer with another data folder counts as dead
RENEWAL = 10.0  # seconds


class Reserved(UserError):
    def __init__(self, thing: str) -> None:
        super().__init__(f"The {thing} is being made right now. Wait until it is finished, or choose another name.")


@contextmanager
def reserved(*things: str) -> Iterator[None]:
    """Each thing is named as a message would name it, such as "study 'trial'"."""
    with ExitStack() as stack:
        for thing in things:
            stack.enter_context(_file_lock(thing))
            if connection.vendor == "postgresql":
                stack.enter_context(_lease(thing))
        yield


def check_free(thing: str) -> None:
    with _file_lock(thing):
        if connection.vendor == "postgresql" and NameLease.objects.filter(_held_elsewhere(), key=_key(thing)).exists():
            raise Reserved(thing)


def is_reserved(thing: str) -> bool:
    try:
        check_free(thing)
    except Reserved:
        return True
    return False


def _key(thing: str) -> str:
    return sha256(thing.encode()).hexdigest()


def _here() -> str:
    return f"{socket.gethostname()}:{settings.KEYJURY_HOME}"


def _held_elsewhere() -> Q:
    """For whoever has the file lock, a lease from this data folder is a dead writer's."""
    return Q(expires__gt=Now()) & ~Q(holder=_here())


@contextmanager
def _file_lock(thing: str) -> Iterator[None]:
    try:
        lock = FileLock(settings.KEYJURY_HOME / "locks" / _key(thing)).acquire(timeout=0)
    except Timeout:
        raise Reserved(thing) from None
    with lock:
        yield


@contextmanager
def _lease(thing: str) -> Iterator[None]:
    key, holder, over = _key(thing), _here(), threading.Event()
    ours = NameLease.objects.filter(key=key, holder=holder)

    def renew() -> None:
        while not over.wait(RENEWAL):
            with suppress(Error):  # it lasts for several more tries
                ours.update(expires=Now() + LEASE)
            connection.close()

    NameLease.objects.filter(key=key).exclude(_held_elsewhere()).delete()
    try:
        with transaction.atomic():  # of two writers who start at once, the primary key lets one in
            NameLease.objects.create(key=key, holder=holder, expires=Now() + LEASE)
    except IntegrityError:
        raise Reserved(thing) from None
    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        over.set()
        with suppress(Error):  # then it expires
            ours.delete()
