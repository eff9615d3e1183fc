"""One pass over what a reader gives: it checks, cleans and counts. A preview and an import make the same pass."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from extraction.common.progress import Progress, silent
from extraction.common.wording import count
from extraction.corpora import AUTHOR
from extraction.corpora.files import printable
from extraction.corpora.keyword_lines import take_keyword_lines
from extraction.corpora.lists import phrase_lists
from extraction.corpora.records import Reading, Record, clean, one_line, some
from extraction.corpora.tabular.cells import Cell, divide_column
from extraction.corpora.vocabulary import Vocabulary
from extraction.errors import UserError
from extraction.text.languages.codes import ENGLISH, language_name, no_stemmer
from extraction.text.languages.detection import SAMPLE_DOCUMENTS, detect

MAX_KEY, MAX_SPLIT = 255, 40
SAMPLES, SAMPLE_CHARACTERS = 5, 400
OPENING_CHARACTERS = 5000  # from which the language is detected
FIRST_LISTS, FIRST_PHRASES = 3, 8
BLANK_LINES = re.compile(r"\s*\n")


@dataclass
class Summary:
    """What was understood."""

    format: str
    size: int
    header: list[str] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    sources: dict[str, int] = field(default_factory=dict)  # documents with at least one phrase
    samples: list[Record] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def first_lists(self) -> list[str]:
        """A line for each source, in which a misread shows at a glance."""
        lines = []
        for source in self.sources:
            lists = [(sample.key, sample.lists[source]) for sample in self.samples if sample.lists.get(source)]
            shown = [f"{printable(key, 40)}: {_shown(phrases)}" for key, phrases in lists[:FIRST_LISTS]]
            lines += [f"The first lists of {source} are {', '.join(shown)}."] if shown else []
        return lines

    def lines(self) -> list[str]:
        lines = [f"Read {count(self.size, 'document')} ({self.format})."]
        if self.roles:
            lines.append(f"Columns: {some((f'{name} ({role})' for name, role in self.roles.items()), 20)}.")
        lines += [f"The source {name} has phrases for {number:,} of them." for name, number in self.sources.items()]
        return lines + self.first_lists() + self.notes + [f"Warning: {warning}" for warning in self.warnings]


def _shown(phrases: list[str]) -> str:
    shown = [printable(phrase, 60) for phrase in phrases[:FIRST_PHRASES]]
    return f"[{' | '.join([*shown, '…'] if len(phrases) > FIRST_PHRASES else shown)}]"


class Survey:
    """Documents stream through. Only their keyphrase cells are held, since a whole column decides its separator."""

    def __init__(
        self, reading: Reading, progress: Progress = silent, language: str = "", vocabulary: Vocabulary | None = None
    ) -> None:
        self.reading, self.progress, self.vocabulary = reading, progress, vocabulary
        self.language = language  # if none is given, `finish` detects it
        self.openings: list[str] = []
        self.digest = hashlib.sha256()
        self.seen: dict[str, tuple[str, int]] = {}
        self.cells: dict[str, dict[str, list[Cell]]] = defaultdict(dict)
        self.keyword_lines: dict[str, Cell] = {}
        self.samples: list[Record] = []
        self.splits: Counter[str] = Counter()
        self.title_only = self.empty = 0

    def documents(self) -> Iterator[Record]:
        for done, record in enumerate(self.reading.records):
            if done % 100 == 0 or len(record.text) > 20_000:
                self.progress(done, self.reading.total and max(done, self.reading.total))
            _clean(record)
            is_new = self._is_new(record)
            for source, cell in record.lists.items():
                if self._adds(record.key, source, cell):
                    self.cells[source].setdefault(record.key, []).append((record.lists_where or record.where, cell))
            if is_new:
                self._admit(record)
                yield record
        if self.empty == len(self.seen):
            raise UserError("Found no documents with a title or a text. Check the file and its columns.")
        self.reading.note_encodings()

    def _is_new(self, record: Record) -> bool:
        """A document comes again, with the same text or none, where a table has a row for each phrase or system."""
        content = hash((record.title, record.text))
        if record.key not in self.seen:
            self.seen[record.key] = record.where, content
            return True
        first, first_content = self.seen[record.key]
        adds = any(self._adds(record.key, source, cell) for source, cell in record.lists.items())
        if adds and self.reading.header and content in (first_content, hash(("", ""))):
            return False
        raise UserError(
            f"{record.where}: the id {record.key!r} is already used at {first}. Give each document its own id, "
            "or repeat exactly the same title and text with another list."
        )

    def _adds(self, key: str, source: str, cell: object) -> bool:
        earlier = self.cells[source].get(key)
        return not earlier or (bool(cell) and cell != earlier[0][1])

    def _admit(self, record: Record) -> None:
        record.text, taken = take_keyword_lines(record.text, str(record.lists.get(AUTHOR, "")))
        if taken:
            self.keyword_lines[record.key] = record.where, taken[0]
        self.digest.update(f"{record.key}\0{record.title}\0{record.text}\0".encode())
        self.splits[record.split] += 1
        if len(self.openings) < SAMPLE_DOCUMENTS:
            self.openings.append(f"{record.title[:OPENING_CHARACTERS]} {record.text[:OPENING_CHARACTERS]}")
        self.title_only += bool(record.title and not record.text)
        self.empty += not (record.title or record.text)
        if len(self.samples) < SAMPLES:
            cut = f"{record.text[:SAMPLE_CHARACTERS]}…" if len(record.text) > SAMPLE_CHARACTERS else record.text
            self.samples.append(replace(record, text=cut))

    def _settle_language(self) -> list[str]:
        notes = []
        if not self.language:
            self.language = detect(self.openings)
            if self.language != ENGLISH:
                notes.append(
                    f"The documents seem to be in {language_name(self.language)} ({self.language}). "
                    "If that is wrong, import them again and choose their language."
                )
        notes += filter(None, [no_stemmer(self.language)])
        return notes + (self.vocabulary.choose_labels(self.language) if self.vocabulary else [])

    def finish(self) -> tuple[dict[str, dict[str, list[str]]], Summary]:
        """Once the documents are through: each source's lists by document, and the summary."""
        notes, keys = self.reading.notes, list(self.seen)
        notes += self._settle_language()
        self.seen.clear()  # what is no longer needed makes room for the lists
        lists = {
            source: phrase_lists(self.cells.pop(source), source, self.reading, self.vocabulary)
            for source in list(self.cells)
        }
        if invented := self.reading.invented_ids:
            notes.append(
                f"Invented ids for {count(invented, 'document')} that had none: their row numbers, counted from 1. "
                "A system's output must use these ids, or have exactly one line for each document."
            )
        if self.keyword_lines:
            notes.append(f"Removed the keyword line from {count(len(self.keyword_lines), 'text')}.")
        if not any(lists.get(AUTHOR, {}).values()):
            lists.pop(AUTHOR, None)
            if self.keyword_lines:
                lists[AUTHOR] = {key: _keywords(*line) for key, line in self.keyword_lines.items()}
                notes.append(f"The phrases of those lines became the source {AUTHOR}.")
        if AUTHOR in lists:
            author = lists.pop(AUTHOR)
            lists = {AUTHOR: {key: author.get(key, []) for key in keys}, **lists}
            several = sum(len(phrases) >= 5 for phrases in author.values())
            notes.insert(0, f"Documents with five or more {AUTHOR} keyphrases: {several:,}.")
        if splits := [f"{name} {number:,}" for name, number in self.splits.items() if name]:
            notes.append(f"Splits: {some(splits)}.")
        if self.title_only:
            notes.append(f"Documents with only a title, on which they are judged: {self.title_only:,}.")
        if self.empty:
            notes.append(f"Documents with no text, which are never shown to judges: {self.empty:,}.")
        return lists, summarise(self.reading, len(keys), lists, self.samples)


def summarise(reading: Reading, size: int, lists: dict[str, dict[str, list[str]]], samples: list[Record]) -> Summary:
    for sample in samples:
        sample.lists = {source: found[sample.key] for source, found in lists.items() if sample.key in found}
    sources = {source: sum(map(bool, found.values())) for source, found in lists.items()}
    return Summary(
        reading.format, size, reading.header, reading.roles, sources, samples, reading.notes, reading.warnings
    )


def _keywords(where: str, line: str) -> list[str]:
    """Each paper has its own separator, and wraps its line where the page ends."""
    line = re.sub("[·•]", ";", line)
    return divide_column([(where, " ".join(line.split()) if re.search("[;,]", line) else line)])[0]


def _clean(record: Record) -> None:
    record.key, record.title, record.split = one_line(record.key), one_line(record.title), one_line(record.split)
    for name, value, limit in (("id", record.key, MAX_KEY), ("split", record.split, MAX_SPLIT)):
        if len(value) > limit:
            raise UserError(f"{record.where}: the {name} {printable(value, 40)!r} is over {limit} characters long.")
    if not record.key:
        raise UserError(f"{record.where}: the id is empty. Give every document one.")
    text = clean(record.text).rstrip()
    blank = BLANK_LINES.match(text)  # the first line keeps its indent, since it may head a table
    record.text = text[blank.end() :] if blank else text
    record.extra = {name: clean(value) for name, value in record.extra.items()}
