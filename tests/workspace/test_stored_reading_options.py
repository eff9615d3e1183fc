"""Release 82a375a stored the option `inner_lists` with each import from the API."""

from importlib import import_module
from io import BytesIO

from django.apps import apps
from django.contrib.auth.models import User

from extraction.models import Corpus
from workspace import uploads
from workspace.jobs import tasks
from workspace.models import Job


def test_a_waiting_import_and_a_kept_upload_still_run(db):
    owner, columns = User.objects.create(username="ada"), {"separator": "comma", "inner_lists": ""}
    upload = uploads.store(owner, "d.csv", BytesIO(b"id,text\n1,Oil\n"))
    upload.preview = {"columns": columns}
    upload.save()
    arguments = {"upload": upload.pk, "name": "d", "columns": columns}
    job = Job.objects.create(owner=owner, kind="import_upload", arguments=arguments)
    import_module("workspace.migrations.0005_no_inner_lists").drop_the_choice(apps, None)
    job.refresh_from_db()
    upload.refresh_from_db()
    assert upload.preview["columns"] == {"separator": "comma"}
    tasks.import_upload(**job.arguments)
    assert Corpus.named("d").size == 1
