from itertools import islice
from typing import Any

from django.db import migrations

from extraction.subjects import key_rows


def index_subjects(apps: Any, editor: Any) -> None:
    key, alias = apps.get_model("extraction", "SubjectKey"), editor.connection.alias
    for corpus in apps.get_model("extraction", "Corpus").objects.using(alias).exclude(vocabulary=""):
        rows = key_rows(corpus.pk, list(corpus.subjects.values_list("pk", "uri", "label", "synonyms")))
        while batch := [key(corpus_id=pk, subject_id=subject, key=text) for pk, subject, text in islice(rows, 5000)]:
            key.objects.using(alias).bulk_create(batch)


class Migration(migrations.Migration):
    dependencies = [("extraction", "0007_meaning_of_subjects")]
    operations = [migrations.RunPython(index_subjects, migrations.RunPython.noop)]
