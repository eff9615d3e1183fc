import secrets
from functools import cached_property
from hashlib import sha256
from typing import Self

from django.db import models
from django.db.models import Count, F, Q
from django.urls import reverse
from django.utils import timezone

from extraction.common.ownership import Owned, OwnedQuerySet
from extraction.errors import UserError
from extraction.models import Corpus, Document, Run
from judging.setup.options import Options


def new_secret() -> str:
    return secrets.token_hex(16)


class StudyQuerySet(OwnedQuerySet["Study"]):
    def ready(self) -> Self:
        """Without those that are being written or deleted."""
        return self.exclude(state=Study.State.BUILDING)


class Study(Owned):
    """Once it has opened, its options, sources and items are frozen. Only its state and its wording can change."""

    class State(models.TextChoices):
        BUILDING = "building"  # hidden while its items are written
        DRAFT = "draft"
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    class Reason(models.TextChoices):
        HAND = "hand", "closed by a researcher"
        QUOTA = "quota", "every document has its judgements"
        SIZE = "size", "it reached its fixed size"
        DECIDED = "decided", "the verdict is in"

    slug = models.SlugField(max_length=60, unique=True)
    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="studies")
    corpus_digest = models.CharField(max_length=64, default="", help_text="As it was when the study was made.")
    settings = models.JSONField(help_text="The Options that differ from their defaults.")
    size = models.PositiveIntegerField(help_text="How many items it has.")
    secret = models.CharField(max_length=32, default=new_secret, help_text="Signs its cookies and pages.")
    state = models.CharField(max_length=10, choices=State, default=State.BUILDING)
    closed_because = models.CharField(max_length=10, choices=Reason, default="")
    reopened = models.BooleanField(default=False, help_text="Opened again by hand, which forfeits a fixed size.")
    final_at_quota = models.BooleanField(default=True, help_text="A quota or a panel brings the final analysis.")
    different_people = models.BooleanField(default=False, help_text="Judges at one address count one by one.")
    retired = models.JSONField(default=list, help_text="Positions of the sources no longer shown.")
    simulated = models.BooleanField(default=False)
    public_token = models.CharField(max_length=32, null=True, unique=True, help_text="Of the read-only link.")
    round = models.PositiveIntegerField(default=1, help_text="One more than that of the study which it continues.")
    series = models.CharField(max_length=32, default="", help_text="If it has other rounds, the first one's secret.")
    revision = models.PositiveIntegerField(default=0, help_text="Counts every change but a new answer.")

    objects = StudyQuerySet.as_manager()

    def __str__(self) -> str:
        return self.slug

    @classmethod
    def named(cls, slug: str) -> "Study":
        study = cls.objects.ready().filter(slug=slug).first()
        if study is None:
            raise UserError(f"There is no study named {slug!r}.", command="Add it with `keyjury create_study`.")
        return study

    @cached_property
    def options(self) -> Options:
        return Options.load(self.settings)

    @cached_property
    def judges_path(self) -> str:
        return reverse("judge", args=[self.slug])

    @property
    def judges_secret(self) -> str:
        """Signs a judge's identity, which holds in every round."""
        return self.series or self.secret

    def rounds(self) -> StudyQuerySet:
        """The study and its other rounds, oldest first."""
        same = Q(series=self.series) if self.series else Q(pk=self.pk)
        return Study.objects.ready().filter(same).order_by("round", "created")

    def source_names(self) -> list[str]:
        """By position."""
        return list(self.sources.values_list("name", flat=True))

    def runs(self) -> list[Run]:
        """Its sources by position, under the names that they had when it was made."""
        return [source.run.called(source.name, source.label) for source in self.sources.select_related("run")]

    def reachable_sources(self, sees_corpus: bool) -> dict[str, Run]:
        """The sources that the study was made with. A reader who may see the corpus reaches its other sources too."""
        own = {run.name: run for run in self.runs()}
        versions = {run.version_key for run in own.values()}
        others = self.corpus.sources().values() if sees_corpus else []
        return own | {run.name: run for run in others if run.name not in own and run.version_key not in versions}

    def change(self, **fields: object) -> None:
        self.change_if({}, **fields)

    def change_if(self, condition: dict[str, object], **fields: object) -> None:
        Study.objects.filter(pk=self.pk, **condition).update(revision=F("revision") + 1, **fields)
        self.refresh_from_db()

    @property
    def share(self) -> int:
        """Documents for each judge; 0 if they may do as many as they like."""
        return min(self.options.per_judge, self.size)

    def share_done(self, judge: "Judge") -> bool:
        return 0 < self.share <= judge.done

    def serves(self, judge: "Judge") -> bool:
        """A judge who has started may finish their share after the study has closed by itself."""
        by_itself = self.state == self.State.CLOSED and self.closed_because != self.Reason.HAND
        return self.state == self.State.OPEN or (by_itself and bool(self.options.per_judge and judge.pk))

    def lacks_texts(self) -> bool:
        """Whether it came from an archive without texts."""
        return self.items.filter(position=0, document__title="", document__text="").exists()

    def version(self) -> str:
        """Changes whenever the results may have, at a cost that does not grow with the votes."""
        # Answers can commit out of order on PostgreSQL, so the newest id alone would miss a straggler.
        newest = list(self.answers.order_by("-id").values_list("id", flat=True)[:64])
        started = self.options.allocated and self.judges.count()  # a burst can take places and never answer
        return sha256(f"{self.secret} {self.revision} {newest} {started}".encode()).hexdigest()[:16]


class Source(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="sources")
    position = models.PositiveSmallIntegerField()
    run = models.ForeignKey(Run, models.PROTECT, related_name="+")
    name = models.CharField(max_length=80, help_text="It stays if the corpus's source is renamed.")
    label = models.CharField(max_length=80)
    available = models.PositiveIntegerField(help_text="Its phrases over the study's documents.")
    longest = models.PositiveIntegerField(help_text="Its longest list.")

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["study", "position"], name="one_source_a_position")]


class FormerWording(models.Model):
    """What a study said to its judges until a correction."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="former_wordings")
    options = models.JSONField(help_text="Every option that can be corrected, as it was.")
    until = models.DateTimeField(default=timezone.now)


class Item(models.Model):
    """A document in a study, with the sources' phrases pooled and spelled as judges see them."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="items", db_index=False)
    position = models.PositiveIntegerField(help_text="From 0, in shuffled order.")
    document = models.ForeignKey(Document, models.PROTECT, related_name="+")
    phrases = models.JSONField(help_text="Each once, in alphabetical order.")
    lists = models.JSONField(help_text="For each source, by position: indexes into phrases, best first.")
    decoys = models.JSONField(default=list, help_text="Phrases of an unrelated document, for attention checks.")

    # Kept only in studies that allocate their documents.
    judged = models.PositiveIntegerField(default=0, help_text="Answers that count.")
    load = models.PositiveIntegerField(default=0, help_text="Those, and the places held.")
    tally = models.JSONField(default=dict, help_text="The load by presentation order and by group of judges.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "position"], name="one_item_a_position")]
        indexes = [models.Index(fields=["study", "load", "position"]), models.Index(fields=["study", "judged"])]


class Judge(models.Model):
    """Stored from their first post, so a link preview is no judge."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="judges", db_index=False)
    code = models.CharField(max_length=16, help_text="Random; their name in cookies, tables and exports.")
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
    origin = models.CharField(max_length=16, default="", help_text="The code of the first in that run of judges.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "code"], name="one_judge_a_code")]
        indexes = [models.Index(fields=["network"], condition=~Q(network=""), name="judges_by_network")]


class Invitation(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="invitations")
    token = models.CharField(max_length=32, default=new_secret, db_index=True)
    name = models.CharField(max_length=100, help_text="Becomes the judge's recruiter id.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_invitation_a_name")]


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

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "recruiter_id"], name="one_interruption_a_recruit")]


class Place(models.Model):
    """An item handed to a judge in a study that allocates its documents."""

    judge = models.ForeignKey(Judge, models.CASCADE, related_name="places", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="places")
    step = models.PositiveIntegerField()
    held_until = models.DateTimeField(null=True, help_text="Null once answered, skipped or lapsed.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["judge", "item"], name="one_place_an_item"),
            models.UniqueConstraint(fields=["judge", "step"], name="one_place_a_step"),
        ]
        indexes = [models.Index(fields=["held_until"], condition=Q(held_until__isnull=False), name="held_places")]


class Answer(models.Model):
    """One submission. It is written once and never edited; its id is its number in tables and exports."""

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

    class Meta:
        constraints = [models.UniqueConstraint(fields=["judge", "item"], name="one_answer_a_document")]
        indexes = [
            models.Index(fields=["study", "id"]),
            models.Index(fields=["study", "id"], condition=~Q(comment=""), name="answers_with_comments"),
        ]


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


# `in_force` for one judge, as plain SQL for the judging path, where the ORM is too slow.
COUNT_EXCLUSIONS_OF_JUDGE = "SELECT COUNT(*) FROM judging_exclusion WHERE judge_id = %s AND lifted IS NULL"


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
