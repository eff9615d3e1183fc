"""A controlled vocabulary as SKOS or in Annif's TSV or CSV form, and how a list names its subjects by their URIs."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from extraction.common.wording import count
from extraction.corpora.files import File, encoding_notes, one_file, printable
from extraction.corpora.records import one_line, some
from extraction.corpora.skos import FORMATS, Facts, concepts
from extraction.corpora.tabular.cells import MAX_PHRASE, literal
from extraction.corpora.tabular.tables import table_of, unguard
from extraction.errors import UserError
from extraction.text.languages.codes import ENGLISH, language_name
from extraction.text.normal import normalise

URI = r"[a-zA-Z][-+.\w]*+:[^\s<>\"]++"
BRACKETED = re.compile(rf"<({URI})>")
PLAIN = re.compile(r"(?:https?://|urn:)[^\s<>\";|]++")
COLUMN = re.compile(
    r"(?:(?P<label>(?:pref[ _]?)?label)|(?P<synonyms>synonyms?|alt(?:ernate|ernative)?[ _]?labels?)"
    r"|(?P<definition>definition|description|scope[ _]?note)|(?P<broader>broader(?:[ _]?terms?)?))"
    r"(?:[ _@-](?P<language>[a-z]{2,3})(?:-\w+)?)?",
    re.IGNORECASE,
)
TSV_ADVICE = "Give a URI, a tab and a label on each line"
KINDS = ("label", "synonyms", "definition", "broader")

Names = dict[str, str]  # one subject's labels by language. The key is "" where the file does not say which.


def uris_in(cell: str) -> list[str]:
    """The subjects that a text names by URI, in order. If it is a list of phrases, there are none."""
    if BRACKETED.match(cell := cell.strip()):
        return BRACKETED.findall(cell)
    return [] if PLAIN.sub("", cell).strip(" \t\n;|") else [uri.rstrip(",") for uri in PLAIN.findall(cell)]


class Vocabulary:
    """`labels` has each URI's label. No two are the same, even apart from letter case, so a label names one subject."""

    def __init__(self, names: Mapping[str, Names], notes: Sequence[str] = (), facts: Mapping[str, Facts] = {}) -> None:
        self.names, self.notes, self.facts, self.language = names, notes, facts, ""
        self.labels: dict[str, str] = {}

    def choose_labels(self, language: str) -> list[str]:
        """Takes the labels in that language where there are any. Returns notes for the user."""
        self.language = language
        labels = {uri: names.get(self._language_among(names), uri) for uri, names in self.names.items()}
        uses = Counter(map(normalise, labels.values()))
        shared = {uri: label for uri, label in labels.items() if uses[normalise(label)] > 1}
        labels |= {uri: f"{label} ({re.split('[/#:]', uri.rstrip('/'))[-1]})" for uri, label in shared.items()}
        uses = Counter(map(normalise, labels.values()))
        self.labels = {
            uri: f"{label} [{number}]" if uses[normalise(label)] > 1 else label
            for number, (uri, label) in enumerate(labels.items(), 1)
        }
        notes = [f"The vocabulary has {count(len(labels), 'subject')}.", *self.notes]
        if deprecated := [uri for uri, label in labels.items() if label == uri]:
            notes.append(f"Subjects without a label are deprecated, and are left out of lists: {some(deprecated, 3)}.")
        if lacking := [uri for uri, names in self.names.items() if names and not names.keys() & {language, ""}]:
            notes.append(
                f"Subjects with no label in {language_name(language)}, which are shown with another label: "
                f"{some(lacking, 3)}."
            )
        if shared:
            examples = some((self.labels[uri] for uri in shared), 4)
            notes.append(f"Some subjects share a label, so the end of each URI was added to it: {examples}.")
        return notes

    def _language_among(self, offered: Mapping[str, object]) -> str:
        return next((code for code in (self.language, "", ENGLISH, *offered) if code in offered), "")

    def subjects(self) -> Iterator[tuple[str, str, str, list[str], list[str]]]:
        """Each one's URI, label, definition, synonyms and broader terms, in the language of `choose_labels`."""
        for uri, label in sorted(self.labels.items()):
            synonyms, definitions, broader = (self.facts[uri].get(kind, {}) for kind in KINDS[1:])
            languages = dict.fromkeys([self.language, "", self._language_among(self.names[uri])])
            terms = [self.labels.get(term, term) for term in broader.get(self._language_among(broader), [])]
            yield (
                uri,
                label,
                " ".join(definitions.get(self._language_among(definitions), [])),
                list(dict.fromkeys(name for code in languages for name in synonyms.get(code, []) if name != label)),
                [term for term in terms if not uris_in(term)],  # a URI without a label would tell a judge nothing
            )

    def labelled(self, cell: Any, where: str) -> Any:
        """The cell, with the label of each subject that it names by URI."""
        cell = literal(cell)
        if isinstance(cell, dict) and isinstance(cell.get("results"), list):
            cell = cell["results"]
        if isinstance(cell, str):
            return [self._label(uri, where) for uri in uris_in(cell)] or cell
        return [self._item(item, where) for item in cell] if isinstance(cell, list | tuple) else cell

    def _item(self, item: Any, where: str) -> Any:
        if isinstance(item, dict) and isinstance(item.get("uri"), str):
            return self._label(item["uri"].strip("<>"), where)
        uris = uris_in(item) if isinstance(item, str) else []
        return self._label(uris[0], where) if len(uris) == 1 else item

    def _label(self, uri: str, where: str) -> str | None:
        """None for a deprecated subject, which has no label, and which Annif leaves out too."""
        if uri not in self.labels:
            raise UserError(
                f"{where}: the vocabulary lacks the URI {printable(uri)}. "
                "Use the vocabulary that these subjects were taken from, or remove them."
            )
        return None if self.labels[uri] == uri else self.labels[uri]

    @cached_property
    def _by_label(self) -> dict[str, str]:
        return {normalise(label): label for label in self.labels.values()}

    def _spelling(self, phrase: str) -> str | None:
        return self.labels.get(phrase) or self._by_label.get(normalise(phrase))

    def spelled(self, lists: list[list[str]]) -> list[list[str]]:
        """Each subject in the vocabulary's own spelling."""
        return [list(dict.fromkeys(self._spelling(phrase) or phrase for phrase in phrases)) for phrases in lists]

    def others(self, lists: list[tuple[str, list[str]]]) -> list[tuple[str, list[str]]]:
        """Only the phrases that are no subjects."""
        return [(where, [phrase for phrase in phrases if not self._spelling(phrase)]) for where, phrases in lists]


def read_vocabulary(path: str | Path) -> Vocabulary:
    names: dict[str, Names] = {}
    known: dict[str, Facts] = {}
    notes: list[str] = []
    with one_file(path) as file:
        for where, uri, facts in _rows(file, notes):
            uri = uri.strip().strip("<>")
            if not re.fullmatch(URI, uri) or one_line(uri) != uri:
                raise UserError(f"{where}: {printable(uri, 60)!r} is not a URI. Give each subject a URI.")
            _merge(facts, known.setdefault(uri, {}))
            labels = {code: texts[0] for code, texts in _merge(facts, {}).get("label", {}).items()}
            synonyms = [text for texts in known[uri].get("synonyms", {}).values() for text in texts]
            if max(map(len, [uri, *labels.values(), *synonyms])) > MAX_PHRASE:
                raise UserError(f"{where}: this subject is over the limit of {MAX_PHRASE:,} characters.")
            if names.setdefault(uri, labels) != labels:
                raise UserError(f"{where}: {printable(uri)} is listed again with another label. List each URI once.")
        if not any(names.values()):
            way_out = "Each must be a skos:Concept with a skos:prefLabel" if file.suffix in FORMATS else TSV_ADVICE
            raise UserError(f"{file} holds no subjects with labels. {way_out}.")
        return Vocabulary(names, notes + encoding_notes(file.origin), known)


def _merge(facts: Facts, into: Facts) -> Facts:
    """Leaves out empty texts and repeats. A table can give a subject one row for each synonym."""
    for kind, by_language in facts.items():
        for code, texts in by_language.items():
            for text in filter(None, map(one_line, texts)):
                if text not in (kept := into.setdefault(kind, {}).setdefault(code, [])):
                    kept.append(text)
    return into


def _texts(kind: str, cell: str) -> list[str]:
    """A comma divides nothing, because it is part of a name such as "Curie, Marie"."""
    cell = unguard(cell)
    if kind in ("label", "definition"):
        return [cell]
    if isinstance(items := literal(cell), list):
        return [str(item) for item in items]
    return uris_in(cell) or re.split(r"[|;\n]", cell)


def _unquoted(cell: str) -> str:
    """Annif writes no quotes, but a spreadsheet and R do."""
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*+"', cell) else cell


def _rows(file: File, notes: list[str]) -> Iterator[tuple[str, str, Facts]]:
    if file.suffix in FORMATS:
        yield from ((f"{file}, {printable(uri, 80)}", uri, facts) for uri, facts in concepts(file))
        return
    if file.suffix not in (".xlsx", ".xls", ".ods"):
        first = next(filter(str.strip, file.lines()), "")
        if "\t" in first and re.match(f'"?<?{URI}', first.strip()):
            for number, line in enumerate(file.lines(), 1):
                if line.strip():
                    uri, label, *_ = [*map(_unquoted, line.rstrip("\n").split("\t")), ""]
                    yield f"{file}, line {number}", uri, {"label": {"": _texts("label", label)}}
            return
    table = table_of(file, ["uri", "notation", "label"])
    found = {at: match for at, name in enumerate(table.columns) if (match := COLUMN.fullmatch(name))}
    columns = {at: (next(filter(match.group, KINDS)), (match["language"] or "").lower()) for at, match in found.items()}
    if (place := table.index("uri")) is None or not any(match["label"] for match in found.values()):
        raise UserError(
            f"{file} is not a vocabulary. {TSV_ADVICE}, "
            "or a table with the columns uri and label (or label_en, label_fi and so on), or SKOS as .ttl or .rdf."
        )
    known = {*columns, place, table.index("notation")}
    if unread := [name for at, name in enumerate(table.columns) if name and at not in known]:
        notes.append(f"Columns of {file} that were not read: {some(unread)}. It can have uri, {', '.join(KINDS)}.")
    for number, cells in table.rows():
        facts: Facts = {}
        for at, (kind, code) in columns.items():
            facts.setdefault(kind, {}).setdefault(code, []).extend(_texts(kind, cells[at]))
        yield table.where(number), cells[place], facts
