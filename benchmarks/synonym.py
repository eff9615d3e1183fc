"""Readings of the Synonym method, against Table VI and the two example lists of Hussey et al. (2012).

The survey has a plain implementation of its own, since most of its readings are not worth offering in KeyJury.
"""

import argparse
import gzip
import re
from itertools import product

import numpy as np
from scipy.sparse import diags_array
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.common import print_table
from extraction.methods import extract
from extraction.text import roget
from extraction.text.languages.stems import stem
from extraction.text.languages.stopwords import STOP_WORDS
from extraction.text.match import rule_named
from extraction.text.scores import score
from tests.support.data import data_folder
from tests.support.keyphrase_sets import load

PAPER = (4.82, 50.59, 34.31)
EXAMPLES = {
    69: ["oil", "fuel", "lubrication", "calefaction", "remedy"],
    10172: ["agreement", "concord", "assent", "uniformity", "expedience"],
}
FIGURES = ["Reuters, all", "Five topics or more", "PMC", "Distance", "Example heads"]
# The powers of a word's number of heads, and of a head's number of entries, that multiply a vote.
WEIGHTS = {"÷ heads": (-1, 0), "÷ entries": (0, -1), "none": (0, 0), "× heads": (1, 0), "× entries": (0, 1)}
SECOND_PASSES = {"none": 0, "the best 5 vote": 5, "all vote": 2000}


def documents(step):
    """The examples, every `step`th Reuters article, those with five topics or more, and PMC."""
    reuters, pmc = (list(zip(load(name).texts, load(name).keyphrases, strict=True)) for name in ("reuters", "pmc"))
    examples = [(reuters[number - 1][0], heads) for number, heads in EXAMPLES.items()]
    return [examples, reuters[::step], [pair for pair in reuters if len(pair[1]) >= 5], pmc]


def is_hit(heads, gold, rule):
    return bool(gold) and score(heads, gold, rule).accuracy == 1


def figures(lists, sets):
    lists, rule = iter(lists), rule_named("substring")
    examples = sum(len({*next(lists)} & {*heads}) for _, heads in sets[0])
    matched = [[is_hit(next(lists), gold, rule) for _, gold in part] for part in sets[1:]]
    accuracies = np.array([100 * np.mean(part) for part in matched])
    return [*accuracies.round(1), abs(accuracies - PAPER).sum().round(1), examples]


def offered():
    sets, rows = documents(1), [["The paper", *np.round(PAPER, 1), 0, 10]]
    texts = [text for part in sets for text, _ in part]
    for changes in (
        {},
        {"size": "entries"},
        {"merge": "no"},
        {"lookup": "inside"},
        {"lookup": "inside", "merge": "no"},
    ):
        name = ", ".join(f"`{key}={value}`" for key, value in changes.items()) or "The defaults"
        rows.append([name, *figures(extract(texts, "synonym", 5, **changes), sets)])
    print_table("KeyJury's `synonym`: accuracy in per cent, top 5, substring", ["Reading", *FIGURES], rows)


def printed_index(names):
    heads = {name: set() for name in names}
    with gzip.open(data_folder() / "data/roget/10681-index.txt.gz", "rt", encoding="latin-1") as lines:
        for line in lines:
            if not line.startswith(" "):
                entry = line.strip().lower()
            elif (name := line.strip().rpartition(" ")[0].partition(",")[0].lower()) in heads:
                heads[name].add(entry)
    return heads


def runs(words):
    return [" ".join(words[at : at + length]) for length in (1, 2, 3) for at in range(len(words) - length + 1)]


def voters(text):
    words = re.findall("[a-z]+", text.lower())
    return runs(words) + [stem(word) for word in words if stem(word) != word]


def every_reading(texts):
    """Yields each reading's choices, and its five heads for each text."""
    body = roget.load()
    names, editions = np.array(list(body)), {"body": body, "index": printed_index(body)}
    lookups = {"whole": list, "inside": lambda entries: [run for entry in entries for run in runs(entry.split())]}
    counter = CountVectorizer(analyzer=list).fit(map(lookups["inside"], [*body.values(), *editions["index"].values()]))
    phrases = [phrase.split() for phrase in counter.get_feature_names_out()]
    words, is_stop = np.array(list(map(len, phrases))), np.array([{*phrase} <= STOP_WORDS for phrase in phrases])
    counts, own_names = counter.transform(map(voters, texts)), counter.transform(map(voters, names))
    for edition, lookup in product(editions, lookups):
        listed = counter.transform(map(lookups[lookup], editions[edition].values())).T
        heads, entries = listed.sum(axis=1).A1.clip(1.0), np.maximum(list(map(len, editions[edition].values())), 1.0)
        for stop, (weight, powers) in product(("no", "yes"), WEIGHTS.items()):
            by_phrase = words * heads ** powers[0] * (~is_stop | (stop == "yes"))
            votes = diags_array(by_phrase) @ listed @ diags_array(entries ** powers[1])
            first = (counts @ votes).toarray()
            place = np.argsort(-first, kind="stable").argsort()
            for second, voting in SECOND_PASSES.items():
                scores = (first * (place < voting)) @ (own_names @ votes) if voting else first
                ranked = zip(np.argsort(-scores, kind="stable")[:, :5], scores, strict=True)
                yield [edition, lookup, stop, weight, second], [names[top[row[top] > 0]] for top, row in ranked]


def survey():
    sets = documents(20)
    texts = [" ".join(text) for part in sets for text, _ in part]
    rows = [[*choices, *figures(lists, sets)] for choices, lists in every_reading(texts)]
    header = ["Thesaurus", "Lookup", "Stop words vote", "Weight", "Second pass", *FIGURES]
    single = [row for row in rows if sum(a != b for a, b in zip(row[:5], rows[0], strict=False)) <= 1]
    print_table("One choice changed at a time; every 20th Reuters article", header, single)
    print_table(f"The closest of {len(rows)} readings", header, sorted(rows, key=lambda row: row[-2])[:3])
    print_table("The closest to the examples", header, sorted(rows, key=lambda row: -row[-1])[:3])
    print_table("The highest on PMC", header, sorted(rows, key=lambda row: -row[-3])[:1])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out the survey")
    quick = parser.parse_args().quick
    offered()
    if not quick:
        survey()


if __name__ == "__main__":
    main()
