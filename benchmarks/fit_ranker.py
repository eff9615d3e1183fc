"""Rebuilds the shipped ranker's coefficients from the train and dev splits of four public sets."""

import argparse
import json
import re
from dataclasses import replace
from itertools import cycle

import numpy as np

from extraction.methods import METHODS
from extraction.methods.supervised.examples import examples
from extraction.methods.supervised.ranker import network
from extraction.methods.supervised.ranker.learning import Labelled, label
from extraction.methods.supervised.ranker.model import Network
from extraction.methods.supervised.ranker.phrases import Phrases
from extraction.methods.supervised.ranker.untagged import UntaggedPhrases
from extraction.methods.supervised.shipped import SHIPPED, UNTAGGED
from extraction.text.fingerprint import fingerprint
from extraction.text.tokens import Text
from tests.support.keyphrase_sets import load

SETS = ("inspec", "semeval2010", "cstr", "kpcrowd")
OPENING_CHARACTERS = (2000, 3000, 4500, 7000, 12_000)
# Each document is met twice: in its whole set, and alone or in a small corpus, as the library often has it.
SMALL_CORPORA = (1, 1, 1, 1, 1, 1, 1, 1, 2, 4, 10, 25)
HIDDEN_UNITS = 12
PENALTY = 0.015
STEPS = 120
Documents = list[tuple[tuple[str, str], list[str]]]


def training_documents(name: str) -> Documents:
    known, held_out = load(name, "train", "dev"), set(load(name, "test").texts)
    return [document for document in zip(known.texts, known.keyphrases, strict=True) if document[0] not in held_out]


def as_corpus(documents: Documents, find=Phrases) -> list[Labelled]:
    texts, keyphrases = zip(*documents, strict=True)
    return label(examples([Text("", *text) for text in texts], keyphrases), METHODS["ranker"].with_defaults({}), find)


def as_corpora(documents: Documents, find=Phrases) -> list[Labelled]:
    parts, sizes = as_corpus(documents, find), cycle(SMALL_CORPORA)
    while documents:
        size = next(sizes)
        parts, documents = parts + as_corpus(documents[:size], find), documents[size:]
    return parts


def openings(papers: Documents) -> Documents:
    """Papers cut short after their headers: no set has authors' keyphrases for texts as long as a news story."""
    cut = []
    for ((_, text), keyphrases), size in zip(papers, cycle(OPENING_CHARACTERS)):
        header = re.search(r"abstract\W*", text[:2000], re.IGNORECASE)
        cut.append((("", text[header.end() if header else 0 :][:size]), keyphrases))
    return cut


def as_an_author_would(part: Labelled) -> Labelled:
    """KPCrowd's crowd marked 49 phrases a story, mostly single words. Longer and recurring ones count for more."""
    single = 0.1 * (1 + part.columns["capitalised"])
    weight = np.where(part.phrases.length == 1, single, 1) * part.phrases.count.clip(max=4) ** 1.5
    return replace(part, worth=part.worth * weight)


def for_english(sets: dict[str, Documents]) -> list[tuple[list[Labelled], float]]:
    return [
        (as_corpora(sets["inspec"]), 1.0),
        (as_corpora(sets["semeval2010"]), 1.0),
        (as_corpora(sets["cstr"]), 0.5),
        (list(map(as_an_author_would, as_corpora(sets["kpcrowd"]))), 0.35),
        (as_corpora(openings(sets["semeval2010"])), 0.2),
        (as_corpora(openings(sets["cstr"])), 0.1),
    ]


def for_other_languages(sets: dict[str, Documents]) -> list[tuple[list[Labelled], float]]:
    """English texts, read without tags. News counts most: without grammar, single words and names are the safest."""
    news = [(("" if number % 2 else title, text), keys) for number, ((title, text), keys) in enumerate(sets["kpcrowd"])]
    chosen = [(news, 1.0), (sets["inspec"][:400], 0.08), (sets["semeval2010"][:25], 0.04)]
    return [(as_corpora(documents, UntaggedPhrases), weight) for documents, weight in chosen]


def fit_afresh(corpora: list[tuple[list[Labelled], float]]) -> Network:
    """One model for corpora that count for the given weights, whatever their sizes."""
    names = list(corpora[0][0][0].columns)
    values = (np.concatenate([part.columns[name] for parts, _ in corpora for part in parts]) for name in names)
    # A rare trait is not blown up to the spread of a common one, so the penalty holds it back more.
    centre, scale = np.array([(column.mean(), max(column.std(), 0.25)) for column in values]).round(3).T
    start = np.random.default_rng(0).normal(0, 0.05, (len(names) + 2, HIDDEN_UNITS + 1))
    model = Network(names, centre, scale, start)
    join = network.TrainingSet.join
    training_set = join(join((part.training_set(model) for part in parts), weight) for parts, weight in corpora)
    return replace(model, weights=network.fit(training_set, start, 0 * start, PENALTY, STEPS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--untagged", action="store_true", help="the model for languages other than English")
    untagged = parser.parse_args().untagged
    sets = {name: training_documents(name) for name in SETS}
    model = fit_afresh((for_other_languages if untagged else for_english)(sets))
    # The English model's list serves both, as the other one learns from some of the same documents.
    trained_on = sorted({fingerprint(*text) for documents in sets.values() for text, _ in documents})
    text = json.dumps(model.pack() | ({} if untagged else {"trained_on": trained_on}), indent=1)
    path = UNTAGGED if untagged else SHIPPED
    # One line for each list.
    path.write_text(re.sub(r"\[[^][]*\]", lambda row: " ".join(row[0].split()), text) + "\n")
    print(f"Wrote {model.weights.size:,} weights for {len(model.names)} features to {path}.")


if __name__ == "__main__":
    main()
