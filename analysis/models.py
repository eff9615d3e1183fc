from django.db import models
from django.utils import timezone

from judging.models import Study


class Snapshot(models.Model):
    """One view of the results as last rendered, shared by everyone who is looking. It can be deleted at any time."""

    key = models.CharField(max_length=64, primary_key=True, help_text="A digest of the view.")
    study = models.ForeignKey(Study, models.CASCADE, related_name="+")
    view = models.JSONField(help_text="What the background worker needs to render it again.")
    version = models.CharField(max_length=80, default="")
    begun = models.DateTimeField(null=True, help_text="When its rendering began; it holds every vote before then.")
    watched = models.DateTimeField(default=timezone.now, db_index=True, help_text="When someone last looked.")
    awaited = models.DateTimeField(null=True, help_text="Since when a reader has been waiting for a newer one.")
    claimed = models.DateTimeField(null=True, help_text="When someone began to render the next one.")
    html = models.TextField(default="")
