"""A study and what it is made of."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING, Self

from django.db import connection, models, transaction
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from extraction.common.ownership import Owned, OwnedQuerySet
from extraction.errors import UserError
from extraction.models import Corpus, Document, Run
from judging.setup.options import Options

if TYPE_CHECKING:
    from judging.models.judges import Judge


def new_secret() -> str:
    return secrets.token_hex(16)


class StudyQuerySet(OwnedQuerySet["Study"]):
    def ready(self) -> Self:
        """Without those that are being written or deleted."""
        return self.exclude(state=Study.State.BUILDING)

    def ordinary(self) -> Self:
        """Without top-ups."""
        return self.exclude(settings__has_key="top_up")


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
    different_people = models.BooleanField(default=False, help_text="Judges at one address count one by one.")
    retired = models.JSONField(default=list, help_text="Positions of the sources no longer shown.")
    simulated = models.BooleanField(default=False)
    public_token = models.CharField(max_length=32, null=True, unique=True, help_text="Of the read-only link.")
    round = models.PositiveIntegerField(default=1, help_text="One more than that of the study which it continues.")
    series = models.CharField(max_length=32, default="", help_text="If it has other rounds, the first one's secret.")
    imported = models.JSONField(
        null=True, help_text="If its votes came from a file: the fields of their Setup that no option holds."
    )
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

    def rounds_so_far(self) -> list["Study"]:
        """The study and the rounds that there were when it was made."""
        return list(self.rounds().filter(round__lte=self.round, created__lte=self.created))

    def refuse_if_top_up(self, action: str) -> None:
        """For whatever needs each source's whole list. `action` follows "it cannot"."""
        if self.options.top_up:
            raise UserError(
                f"{self} is a top-up, whose pages hold only parts of the sources' lists, so it cannot {action}. "
                "Use an ordinary round for that."
            )

    def require_phrase_votes(self) -> None:
        if self.options.design_description.unit != "phrase":
            raise UserError(f"The judges of {self} voted on whole sets of phrases, so single phrases have no grades.")

    def refuse_if_imported(self, action: str) -> None:
        """Its phrases are spelled as in the file, which could show a judge their source."""
        if self.imported:
            raise UserError(f"The votes of {self} came from a file, so it cannot {action}. Start a next round instead.")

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

    @contextmanager
    def locked(self) -> Iterator[None]:
        """A transaction that makes others wait for this study. On SQLite, every transaction makes all others wait."""
        with transaction.atomic():
            Study.objects.select_for_update(no_key=True).filter(pk=self.pk).exists()
            yield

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

    @property
    def gets_replacements(self) -> bool:
        """Prolific and SONA count the places themselves, and send someone new when a judge has left."""
        return self.options.recruiter in ("prolific", "sona")

    def was_sent(self, judge: "Judge") -> bool:
        """Such a judge gets work even when no place is free."""
        return self.gets_replacements and not judge.simulated

    @property
    def closed_by_itself(self) -> bool:
        return self.state == self.State.CLOSED and self.closed_because != self.Reason.HAND

    def serves(self, judge: "Judge") -> bool:
        """A judge who has started may finish their share after the study has closed by itself."""
        return self.state == self.State.OPEN or (self.closed_by_itself and bool(self.options.per_judge and judge.pk))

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

    @staticmethod
    def update_statistics() -> None:
        """Until PostgreSQL knows how many items a new study has, it sorts them all for each judge, index or no."""
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("ANALYZE judging_item (study_id, position, document_id, load, judged)")
