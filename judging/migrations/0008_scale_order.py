import re
from typing import Any

from django.db import migrations
from django.db.migrations.state import StateApps

BEST = re.compile(r"(very |sehr )?(good|great|excellent|best|perfect|yes|gut|ja)", re.IGNORECASE)


def with_stated_order(settings: dict[str, Any]) -> dict[str, Any]:
    """Before the order of labels was stored, they ran from best to worst if only the first was a word of praise."""
    labels = [label.strip() for label in re.split(r"[,|/]", str(settings.get("scale", ""))) if label.strip()]
    if labels and not settings.get("scale_order") and BEST.fullmatch(labels[0]) and not BEST.fullmatch(labels[-1]):
        return settings | {"scale_order": "best-first"}
    return settings


def state_orders(apps: StateApps, schema_editor: Any) -> None:
    studies = apps.get_model("judging", "Study").objects.using(schema_editor.connection.alias)
    for pk, settings in list(studies.values_list("pk", "settings")):
        studies.filter(pk=pk).update(settings=with_stated_order(settings))


class Migration(migrations.Migration):
    dependencies = [("judging", "0007_withdrawn_when_complete")]

    operations = [migrations.RunPython(state_orders, migrations.RunPython.noop)]
