"""The lock on a study. Judges hold it as briefly as possible, and on PostgreSQL they share it where they can.

On a busy server, a thread waits a few milliseconds for its turn after each reply from PostgreSQL. That takes longer
than the statements do, and a crowd would queue behind it. So under the lock, a statement whose result nobody reads is
not sent by itself. It goes with the next one that is read, or with the commit.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from django.db import connection, transaction

from judging.models import Study
from judging.serving.queries import execute

Result = TypeVar("Result")

STUDIES, ADDRESSES = 1, 2  # the first half of an advisory lock's key
AT_ONCE = 64  # the most requests that are expected to share the lock: four servers with sixteen threads each


class NotAlone(Exception):
    """The work has come to a step that needs the study for itself."""


@dataclass
class Hold:
    """A wrapper for Django's `execute` while the lock is held. It puts the unsent statements before the next one."""

    shared: bool
    unsent: list[str] = field(default_factory=list)
    parameters: list[Any] = field(default_factory=list)

    def __call__(self, send: Callable[..., Any], sql: str, parameters: Sequence[Any] | None, *rest: Any) -> Any:
        if self.unsent:
            sql, parameters = "; ".join([*self.unsent, sql]), [*self.parameters, *(parameters or [])]
            self.unsent, self.parameters = [], []
        return send(sql, parameters, *rest)


def current_hold() -> Hold | None:
    return next((wrapper for wrapper in connection.execute_wrappers if isinstance(wrapper, Hold)), None)


def is_shared() -> bool:
    return (hold := current_hold()) is not None and hold.shared


def write(sql: str, *parameters: Any) -> None:
    """Every later statement sees its effect, but under the lock it may be sent only with the next one."""
    if hold := current_hold():
        hold.unsent.append(sql)
        hold.parameters += parameters
    else:
        execute(sql, *parameters)


@contextmanager
def locked(study: Study, shared: bool = False) -> Iterator[None]:
    """A transaction that makes others wait for this study. On SQLite, every transaction makes all others wait."""
    if connection.vendor != "postgresql":
        with transaction.atomic():
            yield
        return
    need_alone()
    outermost, outer = not connection.in_atomic_block, current_hold()
    hold = outer or Hold(shared)
    with transaction.atomic(), nullcontext() if outer else connection.execute_wrapper(hold):
        if not shared:
            write("SELECT 1 FROM judging_study WHERE id = %s FOR NO KEY UPDATE", study.pk)
        # Those who share a row's lock can keep everyone else out for ever. An advisory lock has a fair queue.
        write(f"SELECT pg_advisory_xact_lock{'_shared' * shared}(%s, %s)", STUDIES, study.pk)
        yield
        if hold.unsent:  # "AND CHAIN" leaves an empty transaction for Django to end
            execute("COMMIT AND CHAIN" if outermost else "SELECT 1")


def with_others(study: Study, work: Callable[[], Result], worth_trying: bool) -> Result:
    """Do the work while sharing the lock. If it calls `need_alone`, it is rolled back and done again alone."""
    if worth_trying and connection.vendor == "postgresql" and not connection.in_atomic_block:
        with suppress(NotAlone), locked(study, shared=True):
            return work()
    with locked(study):
        return work()


def need_alone() -> None:
    if is_shared():
        raise NotAlone
