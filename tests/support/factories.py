"""Small corpora and studies for tests, written straight to the database."""

import numpy as np
from django.db.models import F

from analysis.stored_votes import criteria_of
from analysis.votes_file.reading import read_criteria
from extraction.models import Corpus, Document, PhraseList, Run
from judging.models import Answer, Judge
from judging.setup.creation import create_study
from judging.setup.options import Options

SOURCES = ["author", "synonym", "random"]
WORDS = ["amber", "birch", "cedar", "delta", "ember", "fjord", "grove", "heath", "inlet", "jetty", "knoll", "ledge"]


def store_corpus(documents, name="news", owner=None):
    """Each document is a dict of Document's fields and `lists`, its phrases by source."""
    corpus = Corpus.objects.create(name=name, ready=True, size=len(documents), owner=owner)
    runs = {}
    for number, document in enumerate(documents, 1):
        fields = {"key": f"d{number}", **document}
        lists = fields.pop("lists")
        stored = Document.objects.create(corpus=corpus, **fields)
        for source, phrases in lists.items():
            if source not in runs:
                runs[source] = Run.objects.create(
                    corpus=corpus, name=source, label=source, signature=source, ready=True
                )
            PhraseList.objects.create(run=runs[source], document=stored, phrases=phrases)
    return corpus


def make_corpus(size=6, sources=SOURCES, name="news", owner=None):
    """Five phrases from each source, none shared: source s offers `WORDS[s] d3n0`, `WORDS[s] d3n1`, ... for d3."""
    documents = []
    for number in range(1, size + 1):
        lists = {source: [f"{WORDS[s]} d{number}n{rank}" for rank in range(5)] for s, source in enumerate(sources)}
        text = ". ".join(phrase for phrases in lists.values() for phrase in phrases)
        documents.append({"title": f"Story {number}", "text": text, "lists": lists})
    return store_corpus(documents, name, owner)


def make_study(slug="trial", corpus=None, size=6, sources=SOURCES, owner=None, draft=False, **options):
    corpus = corpus or make_corpus(size, sources, name=f"{slug}-corpus", owner=owner)
    return create_study(slug, corpus, list(sources), Options(**options), owner=owner, draft=draft).study


def votes_of(study, cleansed=True, criterion=""):
    (votes,) = [each.votes for each in criteria_of(study, cleansed) if each.name == criterion]
    return votes


def read_votes(path, **meaning):
    """People's votes in a file without criteria."""
    return read_criteria(path, **meaning)[0].votes


def cast_votes(study, value_of, judge="ann", items=None, sources=None):
    """One judge's submissions. `value_of(phrase)` is a vote, or a list with one for each criterion."""
    judge, _ = Judge.objects.get_or_create(study=study, code=judge)
    items, answers = study.items.all() if items is None else items, []
    for step, item in enumerate(items):
        lists = {at: offer for at, offer in enumerate(item.lists) if sources is None or at in sources}
        given = {index: np.atleast_1d(value_of(item.phrases[index])) for index in sorted(set().union(*lists.values()))}
        nothing = np.zeros(len(study.options.by_criterion), int)
        scores = [[at, len(offer), *sum(map(given.get, offer), nothing).tolist()] for at, offer in lists.items()]
        votes = {"shown": list(given), "values": [int(vote) for each in given.values() for vote in each]}
        answers.append(Answer(study=study, judge=judge, item=item, step=step, seconds=30, scores=scores, **votes))
    Answer.objects.bulk_create(answers)
    study.items.filter(pk__in=[item.pk for item in items]).update(judged=F("judged") + 1)
    return judge
