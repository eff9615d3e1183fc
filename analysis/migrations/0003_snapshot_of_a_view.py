import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

BEGUN = "When its rendering began; it holds every vote before then."
AWAITED = "Since when a reader has been waiting for a newer one."


class Migration(migrations.Migration):
    """Snapshots are only a cache, so the old ones are dropped."""

    dependencies = [("analysis", "0002_snapshot_corpus_html")]

    operations = [
        migrations.DeleteModel("Snapshot"),
        migrations.CreateModel(
            "Snapshot",
            [
                (
                    "key",
                    models.CharField(
                        help_text="A digest of the view.", max_length=64, primary_key=True, serialize=False
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="judging.study"
                    ),
                ),
                ("view", models.JSONField(help_text="What the background worker needs to render it again.")),
                ("version", models.CharField(default="", max_length=80)),
                ("begun", models.DateTimeField(help_text=BEGUN, null=True)),
                (
                    "watched",
                    models.DateTimeField(
                        db_index=True, default=django.utils.timezone.now, help_text="When someone last looked."
                    ),
                ),
                ("awaited", models.DateTimeField(help_text=AWAITED, null=True)),
                ("claimed", models.DateTimeField(help_text="When someone began to render the next one.", null=True)),
                ("html", models.TextField(default="")),
            ],
        ),
    ]
