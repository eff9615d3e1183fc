from typing import Any

from django.db import migrations


def drop_the_choice(apps: Any, schema_editor: Any) -> None:
    """Waiting imports and kept uploads hold the reading options, of which `inner_lists` is gone."""
    for model, field in (("Job", "arguments"), ("Upload", "preview")):
        rows = apps.get_model("workspace", model).objects.filter(**{f"{field}__columns__has_key": "inner_lists"})
        for row in list(rows):
            del getattr(row, field)["columns"]["inner_lists"]
            row.save(update_fields=[field])


class Migration(migrations.Migration):
    dependencies = [("workspace", "0004_upload_vocabulary")]

    operations = [migrations.RunPython(drop_the_choice, migrations.RunPython.noop)]
