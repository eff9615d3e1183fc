"""Storing a submission while something else happens to the database."""

import threading
import time

import pytest
from django.db import connection, transaction

from judging import exclusions
from tests.support.factories import make_study
from tests.support.judges import Visitor

WAITING = "SELECT 1 FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"


def someone_waits():
    with connection.cursor() as cursor:
        cursor.execute(WAITING)
        return cursor.fetchall()


@pytest.mark.django_db(transaction=True)
def test_a_submission_that_meets_a_withdrawal_is_not_kept():
    study = make_study()
    visitor = Visitor(study)
    page = visitor.answer(visitor.open())

    def send():
        visitor.client.post(page.url, page.anything())
        connection.close()

    sender = threading.Thread(target=send)
    with transaction.atomic():
        exclusions.withdraw(study, study.judges.get())
        sender.start()
        while connection.vendor == "postgresql" and sender.is_alive() and not someone_waits():
            time.sleep(0.01)
    sender.join()
    assert not study.answers.exists() and study.judges.get().done == 0


@pytest.mark.django_db(transaction=True)
def test_a_judge_does_not_notice_a_connection_that_was_lost_between_requests():
    visitor = Visitor(make_study())
    page = visitor.open()
    if connection.vendor == "postgresql":  # SQLite has no connection to lose
        connection.connection.close()
    connection.health_check_done = False  # as at the start of a request, which the test client leaves out
    assert "1 done" in visitor.answer(page).text
