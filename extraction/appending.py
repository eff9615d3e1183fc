"""Adding documents to a corpus. They appear all at once, together with the keyphrases that their file has."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from extraction.common.progress import Progress, silent
from extraction.common.wording import count, listing
from extraction.corpora.options import Columns
from extraction.corpora.records import Record, some
from extraction.corpora.survey import Summary
from extraction.errors import UserError
from extraction.importing import Imported, imported_lists, imported_run, surveyed
from extraction.models import Corpus
from extraction.storing import corpus_extension, store_documents, store_runs, version_notes

Lists = dict[str, list[str]]  # by document id


def preview_documents(
    corpus: Corpus, path: str | Path, columns: Columns | None = None, progress: Progress = silent
) -> Summary:
    with surveyed(path, columns, progress, corpus) as survey:
        added = sum(1 for _ in refusing_clashes(corpus, survey.documents()))
    lists, summary = survey.finish()
    summary.notes += lacking_notes(corpus, lists, added)
    return summary


def append_documents(
    corpus: Corpus, path: str | Path, columns: Columns | None = None, progress: Progress = silent
) -> Imported:
    with surveyed(path, columns, progress, corpus) as survey, corpus_extension(corpus) as extension:
        corpus.refresh_from_db()
        documents = refusing_clashes(corpus, survey.documents())
        added = store_documents(extension, ((d.key, d.title, d.text, d.split, d.extra) for d in documents))
        lists, summary = survey.finish()
        earlier = corpus.sources()
        whole = {name: imported_lists(earlier.get(name)) | found for name, found in lists.items()}
        new = [
            imported_run(name, found, earlier[name].label if name in earlier else name) for name, found in whole.items()
        ]

        def move_documents() -> None:
            digest = hashlib.sha256(corpus.digest.encode() + survey.digest.digest()).hexdigest()
            if not Corpus.objects.filter(pk=corpus.pk, ready=True).update(size=corpus.size + len(added), digest=digest):
                raise UserError(f"The corpus {corpus} has been deleted.")
            extension.documents.update(corpus=corpus)

        keys = dict(corpus.documents.values_list("key", "pk")) | added
        rows = ((pk, [found.get(key) for found in whole.values()]) for key, pk in keys.items())
        runs = store_runs(corpus, new, rows, together_with=move_documents)
    corpus.refresh_from_db()
    summary.notes += [note.text for note in version_notes(runs, earlier)] + lacking_notes(corpus, lists, len(added))
    return Imported(corpus, summary)


def refusing_clashes(corpus: Corpus, documents: Iterable[Record]) -> Iterator[Record]:
    taken, clashes = set(corpus.documents.values_list("key", flat=True)), []
    for document in documents:
        if document.key in taken:
            clashes.append(document.key)
        elif not clashes:
            yield document
    if clashes:
        raise UserError(
            f"{corpus} already has {count(len(clashes), 'document')} with the same id ({some(clashes)}), so nothing "
            "was added. Leave those documents out, or give them new ids. A file without ids is numbered from 1."
        )


def lacking_notes(corpus: Corpus, lists: dict[str, Lists], added: int) -> list[str]:
    lacking = [name for name in corpus.sources() if name not in lists]
    if not lacking:
        return []
    return [
        f"The {count(added, 'new document')} {'has' if added == 1 else 'have'} no phrases from {listing(lacking)}. "
        "A study takes only the documents that all its sources cover, so extract or import those sources again, "
        "for the whole corpus."
    ]
