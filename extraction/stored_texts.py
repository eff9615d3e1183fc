"""Reading a stored corpus's texts for a method."""

from collections.abc import Iterator, Mapping

from django.db.models import QuerySet
from django.db.models.functions import Length

from extraction.errors import UserError
from extraction.models import Document
from extraction.text.fingerprint import fingerprint
from extraction.text.tokens import Text

READ_CHARACTERS = 4_000_000
READ_DOCUMENTS = 900


def document_sizes(documents: QuerySet[Document]) -> dict[int, int]:
    """Characters by primary key, in the order of import."""
    return dict(documents.order_by("pk").values_list("pk", Length("title") + Length("text")))


def read_texts(sizes: Mapping[int, int]) -> Iterator[Text]:
    """Short queries: a cursor left open would keep SQLite from trimming its log, and from letting this writer in."""
    page: list[int] = []
    characters = 0
    for number, (pk, size) in enumerate(sizes.items(), 1):
        page.append(pk)
        characters += size
        if characters >= READ_CHARACTERS or len(page) == READ_DOCUMENTS or number == len(sizes):
            rows = Document.objects.filter(pk__in=page).values_list("pk", "key", "title", "text")
            texts = {pk: Text(*row) for pk, *row in rows}
            if len(texts) < len(page):
                raise UserError("The corpus was deleted while it was being read.")
            yield from map(texts.__getitem__, page)
            page, characters = [], 0


def fingerprints(sizes: Mapping[int, int]) -> dict[int, str]:
    return {pk: fingerprint(text.title, text.text) for pk, text in zip(sizes, read_texts(sizes), strict=True)}
