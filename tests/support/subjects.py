"""A small library with a controlled vocabulary."""

from extraction.models import VocabularySubject
from extraction.storing import index_subjects
from tests.support.factories import make_study, store_corpus

LABELS = ["Coffee", "Frost", "Green tea", "Harvest", "Teapot", "Trade"]
MEANINGS = {
    "Frost": {"definition": "Air below <b>zero</b>.", "synonyms": ["Rime"], "broader": ["Weather"]},
    "Green tea": {"synonyms": ["Sencha"]},
    "Trade": {"uri": "javascript:alert(1)"},
}


def library_study(lists=None, labels=LABELS, **options):
    """One document. Its page has Coffee, Frost and Trade, unless `lists` gives each source's phrases."""
    lists = lists or {"one": ["Coffee", "Frost"], "other": ["Frost", "Trade"]}
    corpus = store_corpus([{"text": "Frost hit the coffee harvest.", "lists": lists}])
    corpus.vocabulary = "digest"
    corpus.save()
    VocabularySubject.objects.bulk_create(
        VocabularySubject(corpus=corpus, label=label, **{"uri": f"https://example.org/{at}"} | MEANINGS.get(label, {}))
        for at, label in enumerate(labels)
    )
    index_subjects(corpus)
    return make_study(corpus=corpus, sources=list(lists), **options)
