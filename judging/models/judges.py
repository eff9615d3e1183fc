"""The people who judge, and their submissions."""

from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from judging.models.studies import Item, Source, Study, new_secret


class Judge(models.Model):
    """Stored from their first post, so a link preview is no judge."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="judges", db_index=False)
    code = models.CharField(max_length=100, help_text="Their name in cookies and tables. Random, unless imported.")
    created = models.DateTimeField(default=timezone.now)
    step = models.PositiveIntegerField(default=0, help_text="Documents answered or skipped.")
    done = models.PositiveIntegerField(default=0, help_text="Documents answered.")
    practised = models.PositiveSmallIntegerField(default=0)
    consent = models.TextField(default="", help_text="The wording agreed to, at the time in created.")
    about = models.JSONField(default=dict, help_text="Their answers to the study's questions, by question.")
    recruiter_id = models.CharField(max_length=100, default="")
    simulated = models.BooleanField(default=False)
    withdrawn = models.BooleanField(default=False)
    network = models.CharField(max_length=16, default="", help_text="A keyed hash of the address, kept an hour.")
    neighbours = models.PositiveIntegerField(default=0, help_text="Judges from that address in the hour before.")
    origin = models.CharField(max_length=100, default="", help_text="The code of the first in that run of judges.")

    has_just_corrected = False  # for the page that follows a correction

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "code"], name="one_judge_a_code")]
        indexes = [models.Index(fields=["network"], condition=~Q(network=""), name="judges_by_network")]

    def refresh_progress(self) -> None:
        self.refresh_from_db(fields=["step", "done", "withdrawn"])

    def is_excluded(self) -> bool:
        return self.exclusions.in_force().exists()

    def next_places(self) -> "PlaceQuerySet":
        """What is reserved for them, in the order in which it will be shown."""
        return self.places.held().filter(step__gte=self.step).order_by("step")


class Invitation(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="invitations")
    token = models.CharField(max_length=32, default=new_secret, db_index=True)
    name = models.CharField(max_length=100, help_text="Becomes the judge's recruiter id.")
    covers = models.JSONField(null=True, help_text="The fields whose documents they can get; null for all.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_invitation_a_name")]


class Duty(models.Model):
    """A document given to an expert, in a study with fields. It never lapses."""

    invitation = models.ForeignKey(Invitation, models.CASCADE, related_name="duties", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="+")
    passed = models.BooleanField(default=False, help_text="They passed it on, so they are not given it again.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["invitation", "item"], name="one_duty_an_item")]


class Interruption(models.Model):
    """The latest thing that kept a recruited judge from their work. It takes no place, and outlasts a withdrawal."""

    class Reason(models.TextChoices):
        DRAFT = "draft"
        PAUSED = "paused"
        CLOSED = "closed"
        FULL = "full"
        RESTORED = "restored"  # from a backup that was made before they started
        WITHDRAWN = "withdrawn"

    study = models.ForeignKey(Study, models.CASCADE, related_name="interruptions", db_index=False)
    recruiter_id = models.CharField(max_length=100)
    reason = models.CharField(max_length=10, choices=Reason)
    started = models.BooleanField(default=False, help_text="Whether they had pressed Start.")
    submissions = models.PositiveIntegerField(default=0, help_text="How many a withdrawal deleted.")
    seconds = models.FloatField(default=0, help_text="The time that those took.")
    complete = models.BooleanField(default=False, help_text="Whether those had earned the completion code.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "recruiter_id"], name="one_interruption_a_recruit")]


class PlaceQuerySet(models.QuerySet["Place"]):
    def held(self) -> Self:
        return self.filter(held_until__isnull=False)


class Place(models.Model):
    """An item handed to a judge in a study that allocates its documents."""

    judge = models.ForeignKey(Judge, models.CASCADE, related_name="places", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="places")
    step = models.PositiveIntegerField()
    held_until = models.DateTimeField(null=True, help_text="Null once answered, skipped or lapsed.")

    objects = PlaceQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["judge", "item"], name="one_place_an_item"),
            models.UniqueConstraint(fields=["judge", "step"], name="one_place_a_step"),
        ]
        indexes = [models.Index(fields=["held_until"], condition=Q(held_until__isnull=False), name="held_places")]


class Answer(models.Model):
    """One submission. Only an invited judge can change it. Its id is its number in tables and exports."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="answers", db_index=False)
    judge = models.ForeignKey(Judge, models.PROTECT, related_name="answers", db_index=False)
    item = models.ForeignKey(Item, models.PROTECT, related_name="answers")
    step = models.PositiveIntegerField(help_text="From 0: where it came in the judge's sequence.")
    created = models.DateTimeField(default=timezone.now)
    seconds = models.FloatField(help_text="From sending the page to receiving the answer, on the server's clock.")
    shown = models.JSONField(help_text="In page order: indexes into item.phrases, or in set designs source positions.")
    values = models.JSONField(help_text="For each of shown, a vote for each criterion: 1, 0 or a rating.")
    scores = models.JSONField(help_text="For each source drawn: [position, votes, their sum for each criterion].")
    attentive = models.BooleanField(null=True, help_text="Whether the attention check was passed, if there was one.")
    indispensable = models.JSONField(null=True, help_text="Phrases marked or typed in, as text, where asked for.")
    comment = models.TextField(default="", db_default="")
    repeat = models.PositiveIntegerField(
        default=0, db_default=0, help_text="The judge's earlier submissions on this item. Only imported ones have any."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["judge", "item", "repeat"], name="one_answer_a_document")]
        indexes = [
            models.Index(fields=["study", "id"]),
            models.Index(fields=["study", "id"], condition=~Q(comment=""), name="answers_with_comments"),
        ]


class FormerAnswer(models.Model):
    """What a submission said until its judge corrected it. It counts in no result."""

    answer = models.ForeignKey(Answer, models.CASCADE, related_name="history")
    until = models.DateTimeField(default=timezone.now)
    shown = models.JSONField()
    values = models.JSONField()
    scores = models.JSONField()
    indispensable = models.JSONField(null=True)
    comment = models.TextField(default="")


class ExclusionQuerySet(models.QuerySet["Exclusion"]):
    def in_force(self) -> Self:
        return self.filter(lifted=None)


class Exclusion(models.Model):
    """A reason laid over the votes of a judge, a submission or a phrase. It is lifted, never deleted."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="exclusions")
    judge = models.ForeignKey(Judge, models.CASCADE, null=True, related_name="exclusions")
    answer = models.ForeignKey(Answer, models.CASCADE, null=True, related_name="exclusions")
    phrase = models.TextField(default="", help_text="Normalised. Counts as unticked, or in ratings as not shown.")
    item = models.ForeignKey(Item, models.CASCADE, null=True, related_name="+", help_text="The phrase only here.")
    source = models.ForeignKey(Source, models.CASCADE, null=True, related_name="+", help_text="Only for this source.")
    rule = models.CharField(max_length=40, default="", help_text="Empty when made by hand.")
    reason = models.TextField()
    by = models.CharField(max_length=150, default="", help_text="The researcher's user name.")
    created = models.DateTimeField(default=timezone.now)
    lifted = models.DateTimeField(null=True)

    objects = ExclusionQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="exclusion_has_one_target",
                condition=Q(judge__isnull=False, answer=None, phrase="")
                | Q(judge=None, answer__isnull=False, phrase="")
                | (Q(judge=None, answer=None) & ~Q(phrase="")),
            )
        ]
