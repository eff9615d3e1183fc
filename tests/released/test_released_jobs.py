"""Jobs in every state come through the upgrade from release 805f39f."""

import json
import os
import sqlite3
from contextlib import closing

import pytest

from tests.released.files import backup_of
from tests.support.installation import Installation, scratch_database

READ = """
import json
from workspace.models import Job
print(json.dumps([[job.kind, job.state, job.arguments["settings"]["methods"], job.outcome, f"{job.created:%F %T}"]
                  for job in Job.objects.order_by("id")]))
"""


@pytest.mark.parametrize(
    ("first", "states"), [("FAILED", ["failed", "cancelled"]), ("RUNNING", ["running", "cancelled"])]
)
@pytest.mark.slow
def test_jobs_keep_their_state_arguments_and_outcome(tmp_path, first, states):
    backup = backup_of("sqlite", tmp_path)
    with closing(sqlite3.connect(backup)) as database, database:
        database.execute(
            "UPDATE django_tasks_database_dbtaskresult SET status = IIF(status = 'READY', 'FAILED', ?)", [first]
        )
        database.execute("UPDATE workspace_job SET cancelled = 1 WHERE id = 2")
    with scratch_database(os.environ.get("DATABASE_URL")) as url:
        installation = Installation(tmp_path / "home", url)
        installation.run("restore", backup)
        jobs = json.loads(installation.run("shell", "--no-imports", "--command", READ).stdout)
    outcome = {"summary": "Added tfidf.", "notes": [], "corpus": "news"}
    assert jobs == [
        ["extract", states[0], ["tfidf"], outcome, "2027-01-02 13:15:29"],
        ["extract", states[1], ["cvalue"], {}, "2027-01-02 13:15:29"],
    ]
