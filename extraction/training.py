"""Training a method on a stored corpus's own keyphrases."""

from math import ceil
from random import Random
from typing import Any

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from extraction import methods
from extraction.common.name_locks import reserved
from extraction.common.progress import Progress, silent
from extraction.corpora.records import some
from extraction.corpora.splits import matching, standard_name
from extraction.errors import UserError
from extraction.methods.catalogue import METHODS, trainable
from extraction.models import AUTHOR, Corpus, TrainedModel
from extraction.options import Training
from extraction.pipeline import signature
from extraction.stored_texts import document_sizes, fingerprints, read_texts
from extraction.storing import check_new_name
from extraction.text.fingerprint import fingerprint, short_digest


def train(corpus: Corpus, options: Training, owner: User | None = None, progress: Progress = silent) -> TrainedModel:
    """With no split named, a corpus is trained on its `train` split, or on all documents if it has no splits."""
    from extraction.methods.supervised.examples import check_size

    name, method, seed = options.name, options.method, options.seed
    settled = check(corpus, options)
    with reserved(f"model {name!r}"):
        split = _choose_split(corpus, options.split)
        documents = corpus.in_split(split)
        lists = corpus.source(options.gold).lists.filter(document__in=documents).values_list("document", "phrases")
        keyphrases = {document: phrases for document, phrases in lists if phrases}
        sizes = {document: size for document, size in document_sizes(documents).items() if document in keyphrases}
        if options.hold_back:
            sizes = _not_held_back(sizes, options.hold_back)
        if 0 < options.sample < len(sizes):
            sizes = {pk: sizes[pk] for pk in sorted(Random(seed).sample(sorted(sizes), options.sample))}
        check_size(sum(sizes.values()))

        texts = [(text.title, text.text) for text in read_texts(sizes)]
        model = methods.train(
            texts,
            [keyphrases[pk] for pk in sizes],
            method,
            seed,
            language=corpus.language,
            progress=progress,
            **settled,
        )
        origin = {
            "corpus": f"{corpus.name}:{corpus.digest[:12]}",
            "split": split or "all",
            "gold": options.gold,
            **corpus.signature_parts(),
        }
        origin["examples"] = short_digest([[fingerprint(*text) for text in texts], [keyphrases[pk] for pk in sizes]])
        try:
            with transaction.atomic():
                return TrainedModel.objects.create(
                    name=name,
                    method=method,
                    parameters=model.parameters,
                    state=model.state,
                    signature=signature(method, {**model.parameters, **origin, "documents": len(texts), "seed": seed}),
                    trained_on=[fingerprint(*text) for text in texts],
                    owner=owner,
                )
        except IntegrityError as error:
            raise _name_taken(name) from error


def check(corpus: Corpus, options: Training) -> dict[str, Any]:
    """The mistakes that can be found before any work. Returns the method's parameters."""
    name = options.name
    if check_new_name(name) in (*METHODS, AUTHOR):
        raise UserError(f"{name!r} is a built-in source. Give the model a name of its own, such as {name}-mine.")
    if TrainedModel.objects.filter(name=name).exists():
        raise _name_taken(name)
    corpus.source(options.gold)
    return trainable(options.method).with_defaults(options.parameters)


def _not_held_back(sizes: dict[int, int], percentage: int) -> dict[int, int]:
    """The texts decide, and no seed. So two models hold back the same documents, and copies stay together."""
    marks = fingerprints(sizes)
    distinct = sorted(set(marks.values()))
    kept = set(distinct[ceil(len(distinct) * percentage / 100) :])
    if distinct and not kept:
        raise UserError(f"Holding back {percentage}% leaves no document to learn from. Hold back fewer.")
    return {pk: size for pk, size in sizes.items() if marks[pk] in kept}


def _name_taken(name: str) -> UserError:
    return UserError(f"A model named {name!r} exists already, and is never overwritten. Choose another name.")


def _choose_split(corpus: Corpus, wanted: str) -> str:
    """Nothing for all documents. Those are the default only where none of them may be meant for testing."""
    known = corpus.splits()
    if wanted:
        return "" if wanted.lower() == "all" and not matching(known, "all") else wanted.lower()
    if matching(known, "train"):
        return "train"
    if known:
        raise UserError(
            f"It is not clear which split of {corpus.name!r} is for training; it has {some(known)}. "
            "Choose one of them as the split, or choose 'all'."
        )
    for extra in corpus.documents.exclude(extra={}).values_list("extra", flat=True):
        for column, value in extra.items():
            if standard_name(value) == "train":
                raise UserError(
                    f"The column {column!r} of {corpus.name!r} says {value!r}, but was not imported as the split. "
                    "Import the corpus again with that column as the split, or choose 'all' as the split."
                )
    return ""
