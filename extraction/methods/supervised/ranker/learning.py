"""Fitting the ranker to a user's corpus, starting from the shipped model."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from extraction.common.progress import Progress
from extraction.methods.supervised.examples import Examples, need_both
from extraction.methods.supervised.ranker import corpus, memory, network
from extraction.methods.supervised.ranker.model import Columns, Network, describe, phrases_of
from extraction.methods.supervised.ranker.phrases import Phrases
from extraction.methods.supervised.shipped import shipped
from extraction.methods.task import Model
from extraction.text.arrays import changes

# Adapting pulls towards the shipped model with the force of this many documents, so a few cannot spoil it.
PRIOR_DOCUMENTS = 25
ADAPTING_STEPS = 50
MOST_BATCHES = 12
CUT_OFF = 10


@dataclass(frozen=True)
class Labelled:
    phrases: Phrases
    columns: Columns
    labels: np.ndarray
    # What finding each keyphrase adds to its document's F1.
    worth: np.ndarray

    def training_set(self, model: Network, more: Columns | None = None) -> network.TrainingSet:
        return network.TrainingSet(
            model.inputs(self.columns | (more or {})), changes(self.phrases.document), self.worth
        )

    def chances(self, model: Network) -> np.ndarray:
        """How likely the model thinks each candidate is a keyphrase, given how many its document has."""
        odds, document = np.exp(model.scores(self.columns)), self.phrases.document
        return (odds / np.bincount(document, odds)[document] * np.bincount(document, self.labels)[document]).clip(max=1)


def label(
    examples: list[Examples], parameters: dict[str, Any], find: Callable[..., Phrases] = phrases_of
) -> list[Labelled]:
    """The examples are one corpus, as far as document frequencies go."""
    found = [find(part.batch, parameters) for part in examples]
    frequencies = corpus.counted(found)
    labelled = []
    for part, phrases in zip(examples, found, strict=True):
        labels = part.labels(phrases.first, phrases.length)
        worth = labels / (CUT_OFF + np.bincount(part.document, minlength=len(part.batch))[phrases.document])
        labelled.append(Labelled(phrases, describe(phrases, frequencies), labels, worth))
    return labelled


def learn(examples: list[Examples], parameters: dict[str, Any], seed: int, progress: Progress) -> Model:
    parts = label(examples[:: -(-len(examples) // MOST_BATCHES)], parameters)
    labels = [part.labels for part in parts]
    need_both(np.concatenate(labels))
    model = Network.unpack(shipped(examples[0].batch.language))
    chances = [part.chances(model) for part in parts]
    remembered = memory.remember([part.phrases for part in parts], labels, chances)
    recalled = [memory.recall(part.phrases, remembered, own) for part, *own in zip(parts, labels, chances, strict=True)]

    model = model.with_inputs(list(recalled[0]))
    training_set = network.TrainingSet.join(
        part.training_set(model, more) for part, more in zip(parts, recalled, strict=True)
    )
    penalty = PRIOR_DOCUMENTS / training_set.opens.sum()
    weights = network.fit(training_set, model.weights, model.weights, penalty, ADAPTING_STEPS, progress)
    return Model("ranker", parameters, {**replace(model, weights=weights).pack(), "memory": remembered})
