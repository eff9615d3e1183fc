"""Corpora and runs are written in batches under a hidden row (`ready` false), then published by one update."""

import copy
import secrets
from collections.abc import Iterable, Sequence
from functools import cached_property

from django.db import models
from django.db.models import Q

from extraction.common.ownership import Owned, OwnedQuerySet
from extraction.corpora import AUTHOR as AUTHOR
from extraction.corpora.splits import matching
from extraction.errors import UserError
from extraction.text.languages.codes import ENGLISH, language_name
from extraction.text.normal import normalise

KEY_BYTES = 120


class Corpus(Owned):
    name = models.SlugField(max_length=60)
    former_name = models.CharField(max_length=60, default="", help_text="In its archive, if that name was taken here.")
    ready = models.BooleanField(default=False)
    format = models.CharField(max_length=40, default="")
    size = models.PositiveIntegerField(default=0)
    digest = models.CharField(max_length=64, default="", help_text="Of the ids and texts, for signatures.")
    language = models.CharField(max_length=3, default=ENGLISH, help_text="Its ISO 639 code.")
    vocabulary = models.CharField(max_length=12, default="", help_text="A digest of its subjects, if it has any.")

    objects = OwnedQuerySet["Corpus"].as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name"], condition=Q(ready=True), name="one_corpus_a_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def cited_name(self) -> str:
        """For reports, which must read the same wherever a study is imported."""
        return self.former_name or self.name

    @classmethod
    def named(cls, name: str) -> "Corpus":
        corpus = cls.objects.filter(name=name, ready=True).first()
        if corpus is None:
            known = ", ".join(cls.objects.filter(ready=True).order_by("name").values_list("name", flat=True)[:20])
            raise UserError(
                f"There is no corpus named {name!r}; there is {known or 'none yet'}.",
                command="Add one with `keyjury import_corpus`.",
            )
        return corpus

    @property
    def language_name(self) -> str:
        return language_name(self.language)

    @cached_property
    def subjects_by_label(self) -> dict[str, "VocabularySubject"]:
        """The subjects of its controlled vocabulary, by their normalised labels."""
        subjects = self.subjects.defer("definition", "synonyms", "broader") if self.vocabulary else []
        return {normalise(subject.label): subject for subject in subjects}

    def signature_parts(self) -> dict[str, str]:
        """What changes results besides its documents. For English without a vocabulary, there is nothing."""
        parts = {"language": "" if self.language == ENGLISH else self.language, "vocabulary": self.vocabulary}
        return {name: value for name, value in parts.items() if value}

    def splits(self) -> list[str]:
        return sorted(self.documents.exclude(split="").values_list("split", flat=True).distinct())

    def in_split(self, split: str) -> models.QuerySet["Document"]:
        """The documents of that split, however the corpus spells it; without a name, all of them."""
        if not split:
            return self.documents.all()
        known = self.splits()
        if not (found := matching(known, split)):
            raise UserError(f"The corpus {self.name!r} has no split {split!r}; it has {', '.join(known) or 'none'}.")
        return self.documents.filter(split__in=found)

    def versions(self) -> list["Run"]:
        """Every version of every source, oldest first. Of a version's runs, the newest covers the most documents."""
        runs = self.runs.filter(ready=True, deleted=False).order_by("id")
        return list({(run.name, run.version): run for run in runs}.values())

    def sources(self) -> dict[str, "Run"]:
        """The newest version of each source."""
        return {run.name: run for run in self.versions()}

    def source(self, name: str, kept: Iterable["Run"] = ()) -> "Run":
        """`mine` is the newest version, and `mine@v1` the first. A study's runs are found in `kept` even if deleted."""
        versions = self.versions()
        newest = {run.name: run for run in versions}
        if found := ({run.full_name: run for run in [*kept, *versions]} | newest).get(name):
            return found
        if others := [run.full_name for run in versions if run.name == name.rpartition("@")[0]]:
            raise UserError(f"The corpus {self.name!r} has no version {name!r}; it has {', '.join(others)}.")
        if labelled := [run.name for run in newest.values() if run.label == name]:
            raise UserError(f"Tables show that source as {name!r}, but its name is {labelled[0]!r}. Use that.")
        raise UserError(
            f"The corpus {self.name!r} has no source {name!r}; it has {', '.join(newest) or 'none'}.",
            command="Add one with `keyjury extract` or `keyjury import_keyphrases`.",
        )


class VocabularySubject(models.Model):
    """Lists of phrases hold a subject as its label, so no two subjects of a corpus have the same normalised label."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="subjects")
    uri = models.TextField()
    label = models.TextField()
    definition = models.TextField(default="")
    synonyms = models.JSONField(default=list)
    broader = models.JSONField(default=list, help_text="The labels of its broader terms.")


class SubjectKey(models.Model):
    """An entry in the index of the subjects' labels and synonyms. See `subjects.py`."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="subject_keys", db_index=False)
    subject = models.ForeignKey(
        VocabularySubject, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    key = models.BinaryField(
        max_length=KEY_BYTES, help_text="Bytes sort alike in every database, whatever its collation."
    )

    class Meta:
        indexes = [models.Index(fields=["corpus", "key"])]


class Document(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="documents")
    key = models.CharField(max_length=255, help_text="The id that the document has in the user's files.")
    title = models.TextField(default="")
    text = models.TextField(default="")
    split = models.CharField(max_length=40, default="")
    extra = models.JSONField(default=dict, help_text="Further columns, by which results can be split.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "key"], name="one_document_a_key")]


def new_version_key() -> str:
    return secrets.token_hex(6)


class Run(models.Model):
    """One source's ranked phrases for a corpus. Its phrases never change: new ones make a new run.

    A new run is a new version of its source, unless it repeats all the lists of the run before it.
    """

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="runs")
    name = models.CharField(max_length=60)
    label = models.CharField(max_length=60, help_text="How tables show the source, such as Reuters for author.")
    version = models.PositiveIntegerField(default=1)
    version_key = models.CharField(
        max_length=12, default=new_version_key, help_text="Identifies the version, also when renamed or archived."
    )
    method = models.CharField(max_length=40, default="", help_text="Such as tfidf, imported or consensus.")
    parameters = models.JSONField(default=dict, help_text="What its method was given.")
    signature = models.TextField(help_text="One line: method, parameters, seed and version.")
    trained_on = models.JSONField(default=list, help_text="Fingerprints of the documents that its model has seen.")
    ready = models.BooleanField(default=False)
    deleted = models.BooleanField(default=False, help_text="It is kept only for the studies that use it.")
    created = models.DateTimeField(auto_now_add=True)

    @property
    def full_name(self) -> str:
        return f"{self.name}@v{self.version}"

    @property
    def language_model(self) -> str:
        """The name of the language model that wrote its phrases, if the method llm made it."""
        return str(self.parameters.get("model", "")) if self.method == "llm" else ""

    def called(self, name: str, label: str) -> "Run":
        """A copy to show under another name. It must not be saved."""
        run = copy.copy(self)
        run.name, run.label = name, label
        return run

    def with_version(self) -> "Run":
        if self.name.endswith(f"@v{self.version}"):
            return self
        return self.called(self.full_name, f"{self.label} v{self.version}")


def told_apart(runs: Sequence[Run]) -> list[Run]:
    """Where the list has several versions of one source, their names say which is which."""
    return [
        run.with_version() if any(o.name == run.name and o.version != run.version for o in runs) else run
        for run in runs
    ]


class PhraseList(models.Model):
    """A run covers a document when it has a list for it, even an empty one."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="lists", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="lists")
    phrases = models.JSONField(help_text="Best first.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "document"], name="one_list_a_document")]


class TrainedModel(Owned):
    name = models.CharField(max_length=60, unique=True)
    method = models.CharField(max_length=40)
    parameters = models.JSONField(default=dict)
    state = models.JSONField(help_text="What was learned, as plain data.")
    signature = models.TextField()
    trained_on = models.JSONField(default=list, help_text="Fingerprints of the training documents.")

    objects = OwnedQuerySet["TrainedModel"].as_manager()


class ModelReply(models.Model):
    """What a language model gave for a document. It is kept so that the method llm asks nothing twice."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    request = models.CharField(max_length=32, help_text="A digest of the model's name, the prompt and the settings.")
    phrases = models.JSONField(default=list)
    failure = models.CharField(max_length=10, default="", help_text="A key of FAILURES.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["request", "document"], name="one_reply_a_request")]


class NameLease(models.Model):
    """Tells the other servers of a PostgreSQL database that a name is being written. See `common/name_locks.py`."""

    key = models.CharField(max_length=64, primary_key=True, help_text="A digest of the name.")
    holder = models.TextField(help_text="The writer's machine and data folder.")
    expires = models.DateTimeField()
