"""The public corpora, read in place just as `keyjury import_corpus` reads them."""

from dataclasses import dataclass
from functools import cache
from statistics import mean

from extraction.corpora import AUTHOR
from extraction.corpora.files import files_of
from extraction.corpora.formats import read_corpus
from extraction.corpora.options import Columns
from extraction.corpora.survey import Survey
from extraction.text.match import rule_named
from extraction.text.scores import score
from tests.support.data import REUTERS, data_folder

ARCHIVES = {"reuters": REUTERS, "portuguese": "data/keyphrases/portuguese.zip"}


@dataclass(frozen=True)
class KeyphraseSet:
    texts: list[tuple[str, str]]
    keyphrases: list[list[str]]


@cache
def load(name: str, *splits: str) -> KeyphraseSet:
    """`reuters`, or a file of data/keyphrases; all of it, unless splits are named."""
    with files_of(data_folder() / ARCHIVES.get(name, f"data/keyphrases/{name}.jsonl.gz")) as files:
        survey = Survey(read_corpus(files, Columns(skip_bad_files=name == "portuguese")))
        documents = [document for document in survey.documents() if not splits or document.split in splits]
    gold = survey.finish()[0][AUTHOR]
    return KeyphraseSet([(d.title, d.text) for d in documents], [gold.get(d.key) or [] for d in documents])


def mean_f1(lists, golds, top=10, language="en"):
    """F1 of the top phrases, matched by stems, over the documents that have gold phrases."""
    scores = [
        score(phrases, gold, rule_named("stem", language), top) for phrases, gold in zip(lists, golds, strict=True)
    ]
    return mean(found.f1 for found in scores if found)
