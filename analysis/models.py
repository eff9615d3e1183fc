from functools import reduce
from operator import or_

from django.db import models
from django.utils import timezone

from judging.models import Item, Study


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


class FinalGrade(models.Model):
    """The owner's decision on a phrase, which takes the place of its votes' mean. It stays on record when undone."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="final_grades")
    item = models.ForeignKey(Item, models.CASCADE, related_name="+")
    criterion = models.PositiveSmallIntegerField(help_text="Its position in the study.")
    phrase = models.TextField()
    value = models.IntegerField(help_text="A point of the scale, like a vote.")
    by = models.CharField(max_length=150, help_text="The researcher's user name.")
    created = models.DateTimeField(default=timezone.now)
    undone = models.DateTimeField(null=True)
    undone_by = models.CharField(max_length=150, default="")

    @classmethod
    def of(cls, rounds: dict[Study, int]) -> models.QuerySet["FinalGrade"]:
        """Oldest first. Takes each round with the position of one criterion in it."""
        asked = (models.Q(study=study, criterion=criterion) for study, criterion in rounds.items())
        return cls.objects.filter(reduce(or_, asked, models.Q(pk=None))).order_by("created", "id")
