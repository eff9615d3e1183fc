"""False winners, power and cost of top-ups, and the speed of judged scores: `python -m benchmarks.top_up [PART]`.

A simulated phrase has a quality from a normal distribution. A judge ticks it if its quality, their leniency and some
noise add up to more than 0. The repeats, the correction and the tests are the product's own.
"""

import argparse
import json
import os
import random
import tempfile
from dataclasses import replace
from io import StringIO
from itertools import product

import django
import numpy as np
import pandas as pd
from django.core.management import call_command

from benchmarks.common import print_table
from judging.setup.repeats import choose_repeats
from tests.support.data import DATA, data_folder
from tests.support.installation import Installation

TOP, STUDIES, JUDGES = 10, 1000, 10
JUDGES_SD = 0.3
SYSTEMS = ["system1", "system2", "system3"]


class Series:
    """A study and its top-ups. A source is an array of documents by ranks, and a phrase is a column of `quality`."""

    def __init__(self, documents, rng):
        self.rng, self.quality = rng, np.empty((documents, 0))
        self.sources, self.votes = [], []
        self.judged = [set() for _ in range(documents)]

    def phrases(self, mean=0.0):
        documents, known = self.quality.shape
        self.quality = np.hstack([self.quality, self.rng.normal(mean, 1, (documents, TOP))])
        return np.tile(known + np.arange(TOP), (documents, 1))

    def changed(self, source, where, mean=0.0):
        """`where` is each phrase's chance of being replaced, or says which ranks are."""
        return np.where(self.rng.random(source.shape) < where, self.phrases(mean), source)

    def study(self, *sources):
        self.sources += [source.tolist() for source in sources]
        return self.vote([set().union(*lists) for lists in zip(*self.sources, strict=True)], 0)

    def top_up(self, source, leniency):
        pages, rng = [], random.Random(int(self.rng.integers(2**32)))
        for own, judged, *earlier in zip(source.tolist(), self.judged, *self.sources, strict=True):
            asked = [phrase for phrase in own if phrase not in judged]
            pages.append(asked and asked + choose_repeats(asked, own, earlier, judged, rng))
        self.sources.append(source.tolist())
        return self.vote(pages, leniency)

    def vote(self, pages, leniency):
        """One judge for each page. Gives the numbers of votes and of documents read."""
        for judged, page in zip(self.judged, pages, strict=True):
            judged.update(page)
        document = np.repeat(np.arange(len(pages)), list(map(len, pages)))
        key, number = np.array([phrase for page in pages for phrase in page], int), len(self.votes)
        felt = self.quality[document, key] + self.rng.normal(leniency, JUDGES_SD, JUDGES)[document % JUDGES]
        votes = {"round": number, "submission": number * len(pages) + document, "document": document, "key": key}
        self.votes.append(pd.DataFrame(votes | {"gain": 1.0 * (felt > self.rng.normal(size=len(key))), "cast": True}))
        return len(key), len(set(document))

    def lists(self):
        from analysis.evaluation.judged_lists import JudgedLists

        offered, votes = np.array(self.sources), pd.concat(self.votes, ignore_index=True)
        source, document, rank = np.indices(offered.shape).reshape(3, -1)
        lists = pd.DataFrame({"source": source, "document": document, "key": offered.ravel(), "rank": rank})
        graded = votes.groupby(["document", "key"], as_index=False).agg(grade=("gain", "mean"))
        return JudgedLists(lists, len(offered), votes, graded, range(1, len(self.votes)))


def pair_of(lists, one, other):
    return lists.pages.compare(lists.offers(TOP), one, other, TOP)


def has_winner(*pairs):
    from analysis.evaluation.judged_pairs import intervals, wins

    won = wins(pairs, 0)
    return won.any() and (intervals(pairs, 0)[won, 0] > 0).any()


def plain_reuse(lists, one, other):
    pair, offers = pair_of(lists, one, other), lists.offers(TOP).astype(int)
    lead = np.bincount(lists.documents, (offers[one] - offers[other]) * lists.grades) / TOP
    lead = np.sign(lead.sum()) * lead[:, None]
    return replace(pair, worst=lead, best=lead)


def shares(outcomes):
    return [len(outcomes), *(f"{share:.1%}" for share in np.mean(outcomes, axis=0))]


def leniency(studies, rng):
    """False winners between a new version and a baseline, all of equal quality."""
    yield ["Documents", "Phrases changed", "Leniency", "Studies", "Plain reuse", "Corrected"]
    for documents, share, lenient in [(50, 0.5, -0.5), (50, 0.5, 0), (50, 0.5, 0.5), (200, 0.1, 0.5)]:
        outcomes = []
        for _ in range(studies):
            series = Series(documents, rng)
            series.study(base := series.phrases(), old := series.changed(base, 0.5))
            series.top_up(series.changed(old, share), lenient)
            lists = series.lists()
            outcomes.append([has_winner(plain_reuse(lists, 0, 2)), has_winner(pair_of(lists, 0, 2))])
        yield [documents, share, lenient, *shares(outcomes)]


def ceiling(studies, rng):
    """False winners on 200 documents, where the repeats are much worse or better than the new phrases."""
    yield ["Quality of the repeats", "Leniency", "Studies", "Subtraction alone", "Corrected"]
    for mean, lenient in [(-1.5, 0.5), (1.5, 0.5)]:
        outcomes, rank = [], np.arange(TOP)
        for _ in range(studies // 2):
            series = Series(200, rng)
            series.study(
                base := series.phrases(), old := series.changed(series.changed(base, rank < 7), rank < 5, mean)
            )
            series.top_up(series.changed(old, rank < 5), lenient)
            pair = pair_of(series.lists(), 0, 2)
            subtracted = replace(pair, worst=pair.worst[:, :1], best=pair.best[:, :1])
            outcomes.append([has_winner(subtracted), has_winner(pair)])
        yield [mean, lenient, *shares(outcomes)]


def chain(studies, rng):
    """False winners after five top-ups on 50 documents. Each changes three tenths of the phrases."""
    yield ["Leniency of each round", "Studies", "Plain reuse", "Corrected", "Any of the 21 pairs"]
    for rounds in [(-0.2, -0.4, -0.6, -0.8, -1), (0, 0, 0, 0, 0), (0.2, 0.4, 0.6, 0.8, 1)]:
        outcomes = []
        for _ in range(studies):
            series = Series(50, rng)
            series.study(base := series.phrases(), version := series.changed(base, 0.5))
            for lenient in rounds:
                series.top_up(version := series.changed(version, 0.3), lenient)
            lists = series.lists()
            tests = [[plain_reuse(lists, 1, 6)], [pair_of(lists, 1, 6)], lists.pairs(TOP)]
            outcomes.append([has_winner(*pairs) for pairs in tests])
        yield [", ".join(map(str, rounds)), *shares(outcomes)]


def power(studies, rng):
    """A version that changes a tenth of its phrases on 200 documents, against a new study of both versions."""
    yield ["Gain", "Leniency", "Studies", "Winners: top-up", "Winners: new study", "Votes", "Documents read"]
    for gain, lenient in [(0.5, -0.5), (0.5, 0.5)]:
        outcomes = []
        for _ in range(studies // 2):
            series, afresh = Series(200, rng), Series(200, rng)
            series.study(old := series.phrases())
            cost = series.top_up(new := series.changed(old, 0.1, gain), lenient)
            afresh.quality = series.quality + lenient
            full = afresh.study(old, new)
            outcomes.append(
                [*(has_winner(*each.lists().pairs(TOP)) for each in (series, afresh)), *np.divide(cost, full)]
            )
        yield [gain, lenient, *shares(outcomes)]


def keyjury(*arguments):
    call_command(*map(str, arguments), stdout=(out := StringIO()), stderr=StringIO())
    return out.getvalue()


def tib_study(slug, systems, top=20):
    """Some systems' grades from the TIB study, as a study of their own."""
    from extraction.models import Corpus
    from judging.models import Study

    tib = data_folder() / "data/studies/tib"
    if not Corpus.objects.filter(name="tib").exists():
        keyjury("import_corpus", tib / "documents.csv", "--name", "tib", "--vocabulary", tib / "subjects.csv")
        for name in SYSTEMS:
            keyjury("import_keyphrases", "tib", tib / f"{name}.csv", "--source", name)
    votes = pd.read_csv(tib / "votes.csv")
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        votes[votes["source"].isin(systems) & (votes["rank"] <= top)].to_csv(file.name, index=False)
        keyjury("import_votes", slug, file.name, "--corpus", "tib", "--scale", "N,I,Y")
    return Study.named(slug)


def scores_of(study, source, *options):
    printed = keyjury("evaluate", "tib", "--judged-by", study.slug, "--sources", source, *options, "--format", "json")
    return json.loads(printed)["tables"]["judged_scores"][0]


def published(*_):
    """Precision at 5 in the TIB study."""
    yield ["Grades", "Gains", *SYSTEMS]
    if DATA:
        own = {name: tib_study(name, [name]) for name in SYSTEMS}
        for grades, studies in {"Its own": own, "All": dict.fromkeys(SYSTEMS, tib_study("all", SYSTEMS))}.items():
            for gains in ("0,1,1", "0,0,1"):
                rows = [scores_of(studies[name], name, "--top", 5, "--gains", gains) for name in SYSTEMS]
                yield [grades, gains, *(f"{row['precision']:.3f}" for row in rows)]


def real(*_):
    """The TIB study with each system left out in turn, and then topped up, against a new study of all three."""
    from judging.setup.top_up import plan_top_up

    yield ["Left out", "Phrases per source", "Already judged", "Votes", "Of a new study", "Documents read"]
    for top, name in product((5, 20), SYSTEMS if DATA else []):
        study = tib_study(f"without-{name}-{top}", set(SYSTEMS) - {name}, top)
        cost = plan_top_up(study, [study.corpus.source(name)], replace(study.options, top_up=True)).cost
        judged, saving = f"{scores_of(study, name)['judged']:.0%}", f"{cost.votes / cost.full_votes:.0%}"
        yield [name, top, judged, cost.votes, saving, f"{cost.documents} of {cost.full_documents}"]


def speed(studies, rng):
    """Judged scores of ten sources at two cut-offs, as a whole command."""
    from tests.support.factories import cast_votes, make_study, store_corpus

    yield ["Documents", "Votes", "CPU seconds"]
    sources, documents = [f"system{number}" for number in range(10)], []
    for number in range(min(studies, 1000)):
        words = [f"phrase {number} {word}" for word in range(60)]
        documents.append({"text": "Text", "lists": {name: rng.permutation(words)[:TOP].tolist() for name in sources}})
    study = make_study(corpus=store_corpus(documents), sources=sources, top=str(TOP))
    for judge in ("ann", "bob"):
        cast_votes(study, lambda phrase: rng.integers(2), judge)
    for _ in range(3):
        start = sum(os.times()[2:4])  # of child processes
        Installation(os.environ["KEYJURY_HOME"]).run("evaluate", "news", "--judged-by", "trial", "--top", "5,10")
        seconds = sum(os.times()[2:4]) - start
        yield [study.size, sum(map(len, study.answers.values_list("values", flat=True))), f"{seconds:.1f}"]


def main():
    parts = {part.__name__: part for part in (leniency, ceiling, chain, power, published, real, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--studies", type=int, default=STUDIES, help="For each row. Some take half.")
    parser.add_argument("--quick", action="store_const", const=20, dest="studies", help="Only 20 studies.")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(DJANGO_SETTINGS_MODULE="keyphrase_site.settings", KEYJURY_HOME=home, DATABASE_URL="")
        django.setup()
        call_command("migrate", verbosity=0)
        for name in arguments.parts or parts:
            header, *rows = parts[name](arguments.studies, np.random.default_rng(arguments.seed))
            print_table(parts[name].__doc__, header, rows)


if __name__ == "__main__":
    main()
