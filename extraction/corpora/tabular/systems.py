"""Which further columns of a table hold a system's keyphrases, to judge by their names and first rows."""

import re
from typing import Any

from extraction.corpora import AUTHOR
from extraction.corpora.doubts import are_labels
from extraction.corpora.tabular.cells import divide_column, listed, literal
from extraction.corpora.tabular.tables import InputTable, fold
from extraction.errors import UserError

OPENALEX = "https://openalex.org/W"  # how its ids begin
SYSTEM_NAME = re.compile(r"key[\W_]*(word|phrase|term)|index[\W_]*terms|^predictions?$", re.IGNORECASE)
# Lists of other things. These are whole words of a column's name, so `LinkRank` is not among them.
OTHER_LISTS = re.compile(
    r"((co)?author|affiliation|address|reference|categor(y|ie)|countr(y|ie)|place|people|(file|user|sur)?name|url|link"
    r"|e?mail|editor|language|note|comment|date|abstract|summar(y|ie)|description|token|word|sentence|lemma)(e?s)?"
)


def guess_systems(table: InputTable, free: list[int], text: int) -> list[int]:
    if table.index("ut") is not None and table.index("de") is not None:
        return [place for place in free if fold(table.columns[place]) == "id"]
    # Bibliographic exports hold many lists that are not keyphrases, and call those that are keywords.
    bibliographic = table.index("eid", "ut unique wos id", "source title") is not None
    bibliographic |= any(str(cell).startswith(OPENALEX) for row in table.first_rows[:1] for cell in row)
    free = [place for place in free if not holds_labels(table, place)]
    return [place for place in free if _is_system(table.columns[place], place, text, table.first_rows, bibliographic)]


def holds_labels(table: InputTable, place: int) -> bool:
    """Whether a column holds lists such as B, I, O."""
    lists = [items for row in table.first_rows if isinstance(items := literal(row[place]), list)]
    labels = are_labels([str(item).upper() for items in lists for item in items[:100]])
    return labels and "key" not in table.columns[place].lower()


def _is_system(name: str, place: int, text: int, rows: list[list[Any]], by_name_only: bool) -> bool:
    rows = [row for row in rows if row[place]]
    lists = []
    for row in rows:
        try:
            lists += divide_column([("", listed(row[place], ""))])
        except UserError:
            lists.append([])
    phrases = [phrase for phrases in lists for phrase in phrases]
    worded = [phrase for phrase in phrases if _is_worded(phrase)]
    # Stems are not fit to show.
    if not phrases or len(worded) < 0.8 * len(phrases) or are_labels(phrases) or "stemmed" in fold(name):
        return False
    if SYSTEM_NAME.search(name):
        return True
    if by_name_only or sum(len(phrases) > 1 for phrases in lists) * 2 < len(lists):
        return False
    echoes = _shares_words_with_texts(lists, [row[text] for row in rows])
    if any(isinstance(row[place], dict) for row in rows):  # phrases with their scores, or any other figures
        return echoes
    words = re.findall(r"[a-z]{2,}", name.lower())
    last = re.findall(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}s?(?![a-z])", name)[-1:]
    if last and OTHER_LISTS.fullmatch(last[0].lower()):
        return fold(name) == AUTHOR and echoes
    # "Leeds, England" has a comma too, so commas need more evidence than semicolons or brackets.
    marked = any(not isinstance(row[place], str) or re.search(r"[;；、|\n]|^\[|^c\(", row[place]) for row in rows)
    return echoes or (marked and not any(map(OTHER_LISTS.fullmatch, words)))


def _is_worded(phrase: str) -> bool:
    return len(phrase.split()) <= 8 and bool(re.search(r"[^\W\d]", phrase)) and not re.search(r"://|\w@\w", phrase)


def _shares_words_with_texts(lists: list[list[str]], texts: list[Any]) -> bool:
    """Whether many of the phrases take a word from their document."""
    echoes = []
    for phrases, text in zip(lists, texts, strict=True):
        words = set(re.findall(r"\w{3,}", str(text)[:50_000].lower()))
        echoes += [not words.isdisjoint(re.findall(r"\w{3,}", phrase.lower())) for phrase in phrases]
    return sum(echoes) >= 0.3 * len(echoes)
