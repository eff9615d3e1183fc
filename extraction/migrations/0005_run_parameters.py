import json
import re
from contextlib import suppress
from typing import Any

from django.db import migrations, models


def method_in(signature: str) -> str:
    return re.split("[ |]", signature)[0][:40]


def parameters_in(signature: str) -> dict[str, object]:
    """Earlier releases kept a run's parameters only in its signature. Their archives are read with this too."""
    if study := re.match(r"[-\w]+\|study:([^|]+)", signature):
        criterion = re.search(r"\|criterion:(\d+)", signature)
        threshold = re.search(r"\|threshold:(\d(?:\.\d+)?(?:e-\d+)?)", signature)
        found = {"study": study[1], "criterion": int(criterion[1]) - 1 if criterion else 0}
        return found | ({"threshold": float(threshold[1])} if threshold else {})
    found = {}
    for name, text in re.findall(r' (\w+)=("(?:[^"\\]|\\.)*"|\S*)', signature):
        if name == "corpus":  # what follows describes the data
            break
        found[name] = {"True": True, "False": False}.get(text, text)
        if text.startswith('"') or (name != "model" and re.fullmatch(r"-?[\d.]+", text)):
            with suppress(ValueError):
                found[name] = json.loads(text)
    return found


def store_parameters(apps: Any, schema_editor: Any) -> None:
    runs = apps.get_model("extraction", "Run").objects.using(schema_editor.connection.alias)
    for pk, signature in list(runs.values_list("id", "signature")):
        runs.filter(pk=pk).update(method=method_in(signature), parameters=parameters_in(signature))


class Migration(migrations.Migration):
    dependencies = [("extraction", "0004_language_models")]

    operations = [
        migrations.AddField(
            model_name="run",
            name="method",
            field=models.CharField(default="", help_text="Such as tfidf, imported or consensus.", max_length=40),
        ),
        migrations.AddField(
            model_name="run",
            name="parameters",
            field=models.JSONField(default=dict, help_text="What its method was given."),
        ),
        migrations.RunPython(store_parameters, migrations.RunPython.noop),
    ]
