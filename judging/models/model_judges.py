"""Language models that judge, and their replies."""

from django.db import models
from django.db.models import Count
from django.utils import timezone

from judging.models.studies import Item, Study


class ModelJudge(models.Model):
    """A language model beside the jury. It is no Judge, so nothing that counts or pays people can find it."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="model_judges", db_index=False)
    name = models.CharField(max_length=200, help_text="Its name in tables and exports.")
    created = models.DateTimeField(default=timezone.now)
    model = models.CharField(max_length=200, help_text="Its name on the server.")
    prompt = models.TextField(help_text="The system message.")
    settings = models.JSONField(default=dict, help_text="Such as the temperature. Empty if a file held the answers.")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_model_a_name")]

    def __str__(self) -> str:
        return self.name

    def failures(self) -> dict[str, int]:
        """How many pages gave no votes, by a key of FAILURES."""
        return dict(self.answers.exclude(failure="").values_list("failure").annotate(Count("id")).order_by("failure"))


class ModelAnswer(models.Model):
    """A model's reply to one page. With a failure it has no votes. Otherwise they are stored as an Answer's are."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="model_answers")
    judge = models.ForeignKey(ModelJudge, models.CASCADE, related_name="answers", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="model_answers")
    page = models.PositiveIntegerField(help_text="From 0: which of the item's pages, for all draws and orders.")
    created = models.DateTimeField(default=timezone.now)
    seconds = models.FloatField(default=0)
    failure = models.CharField(max_length=10, default="", help_text="A key of FAILURES.")
    shown = models.JSONField(default=list)
    values = models.JSONField(default=list)
    scores = models.JSONField(default=list)
    places = models.JSONField(default=list, help_text="In set designs, for each of shown: where it stood, from 1.")
    attentive = models.BooleanField(null=True)
    indispensable = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["judge", "item", "page"], name="one_model_answer_a_page")]
