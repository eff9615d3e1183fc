"""The background worker: researchers' jobs in one thread, and regular chores in another, so that neither waits."""

import logging
import os
import threading
import time
from collections.abc import Callable

from django.db import Error, connection

from extraction.errors import first_line
from workspace import uploads
from workspace.jobs import queue
from workspace.jobs.priority import lower_priority

logger = logging.getLogger(__name__)

PAUSE = 0.5  # seconds between rounds


def attempt(chore: Callable[[], object]) -> object:
    """A failure ends neither the worker nor the other chores."""
    try:
        return chore()
    except Error as error:
        logger.warning("%s will be tried again: %s", chore.__name__, first_line(error))
        connection.close()
    except Exception:
        logger.exception("%s failed", chore.__name__)
    time.sleep(5 * PAUSE)
    return None


def run_maintenance(parent: int) -> None:
    from analysis import steering, withdrawal
    from analysis.report import snapshots
    from judging import erasing, lifecycle

    study_chores = (lifecycle.maintain, steering.steer_all, snapshots.refresh_watched, withdrawal.follow_corrections)
    while os.getppid() == parent:
        for chore in (*study_chores, queue.recover, uploads.discard_old, erasing.finish_erasing):
            attempt(chore)
        time.sleep(PAUSE)
    os._exit(0)  # the server was killed, and its successor starts a worker of its own


def work(parent: int) -> None:
    lower_priority()
    chores = threading.Thread(target=run_maintenance, args=[parent], daemon=True)
    chores.start()
    while chores.is_alive():
        if not attempt(queue.run_next):
            time.sleep(PAUSE)
