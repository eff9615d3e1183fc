"""The phrases in a column of cells. A JSON or Python list is taken literally, and any other cell is split."""

import ast
import json
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from html.entities import name2codepoint
from typing import Any

from extraction.corpora.files import printable
from extraction.corpora.records import one_line
from extraction.corpora.tabular.tables import fold, unguard
from extraction.corpora.tabular.workbooks import as_text
from extraction.errors import UserError
from extraction.text.normal import normalise

EXCEL_ERRORS = (
    *("#N/A", "#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#SPILL!", "#CALC!"),
    *("#NV", "#WERT!", "#BEZUG!", "#NOM?", "#VALEUR!"),  # German and French
    *("#N/D", "#¿NOMBRE?", "#¡VALOR!", "#¡REF!", "#NOME?", "#VALOR!"),  # Spanish and Portuguese
    *("#PUUTTUU!", "#NIMI?", "#ARVO!", "#VIITTAUS!"),  # Finnish
)
MISSING = ("nan", "NaN", "None", "<NA>", *EXCEL_ERRORS)  # what pandas, Python and Excel write for a missing value
MAX_PHRASE, MAX_CELL = 1000, 200_000  # characters

ENTITY = rf"&(?:#\w{{1,7}}|apos|{'|'.join(name2codepoint)});"
SEMICOLONS, COMMAS = ";；؛፤\u037e", ",，、､،፣"
IN_QUOTES = r'(?:\s*+"[^"]{0,200}+")?+'
# What lies between two separators, strongest first: a cell that has two of these is split by the earlier.
BETWEEN = {
    "semicolon": re.compile(rf"{IN_QUOTES}(?:[^{SEMICOLONS}&]++|{ENTITY}|&)*+"),
    "line": re.compile(r"[^\n\r]++"),
    "bar": re.compile(r"[^|｜]++"),
    "dot": re.compile(r"(?:[^·•]++|(?<=\S)[·•]|[·•](?!\s))++"),  # without spaces it belongs to a word or a formula
    "tab": re.compile(r"[^\t]++"),
    # Not the commas of "1,2-diol" or of "trade (oil, gas)".
    "comma": re.compile(rf"{IN_QUOTES}(?:[^({COMMAS}]++|\((?:[^()]{{0,200}}+\))?|(?<=\d),(?=\d))*+"),
}
# These also occur within phrases, as in "St. Louis" and "Art -- History", so they separate only if the user says so.
ON_REQUEST = {"period": r"\.(?:\s++|$)|。", "slash": "/", "dash": r"\s(?:--?|[–—])\s", "none": r"(?!)"}
# What generators write between and around their phrases. `<digit>` and `<unk>` stand for words, and stay.
MARKER = re.compile(
    r"<(?:/?s|eos|peos|bos|sos|sep|pad|null|blank|end_of_turn|extra_id_\d++|\|\w++\|)>|\[(?:sep|pad|cls|eos|peos|bos)\]",
    re.IGNORECASE,
)
DIVIDING_MARKER, MARKED = re.compile(r"[<\[]sep[>\]]", re.IGNORECASE), "\x1e"
BULLET = re.compile(r"(?:[-*•–+]|\(?\d{1,3}[.)])[ \t]++|\d{1,2}(?:、|\.(?=[^\W\d]))")
QUOTES = {'""', "''", "“”", "„“", "””", "‘’", "«»", "»«", "「」"}
STRING = re.compile(r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\"""", re.DOTALL)
SUBJECT = re.compile(r"<[a-zA-Z][-+.\w]*+:[^\s<>]*+>")
PHRASE_FIELDS = ["keyphrase", "keyword", "phrase", "term", "label", "text", "name", "word"]

Cell = tuple[str, Any]  # where it is, and what it holds


class Parts(tuple[Any, ...]):
    """Cells that make one list together, such as a document's present and absent keyphrases."""


def literal(cell: Any) -> Any:
    """The value of a cell that is written in JSON or Python. Any other cell stays as it is."""
    if not isinstance(cell, str) or not cell.lstrip().startswith(("[", "{", "(")):
        return cell
    with suppress(ValueError, RecursionError):
        return json.loads(cell, parse_constant=lambda name: None)
    # NumPy prints no commas, and Python would run its strings together.
    if not re.search(r"\0\s*+\0", STRING.sub("\0", cell)):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            with warnings.catch_warnings(action="ignore"):  # about backslashes in the user's phrases
                value = ast.literal_eval(cell.strip())
            return value if isinstance(value, list | tuple | dict) else cell
    return cell


def listed(cell: Any, where: str) -> str | list[Any]:
    """The items of a cell that spells out its own list, or else its text. An item is a phrase or an inner list."""
    if isinstance(cell, str) and len(cell) > MAX_CELL:
        raise UserError(f"{where}: this list is over the limit of {MAX_CELL:,} characters. Check the column.")
    cell = literal(cell)
    if isinstance(cell, str):
        cell = unguard(cell.replace("_x000D_", ""))  # as openpyxl reads a return
        return _subject_labels(cell, where) if SUBJECT.match(cell.lstrip()) else cell
    if isinstance(cell, dict):
        lists = [inner for name, inner in cell.items() if fold(str(name)) in ("keyphrases", "keywords", "results")]
        cell = lists[0] if len(lists) == 1 and isinstance(lists[0], list) else [cell]
        if len(cell) == 1 and isinstance(cell[0], dict) and all(map(_is_number, cell[0].values())):
            cell = list(cell[0])  # phrases with their scores
    return [item if type(item) is str else _item(item, where) for item in cell if item is not None]


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float)


def _item(item: Any, where: str) -> str | list[str]:
    if _is_number(item):
        return as_text(item)
    if isinstance(item, dict):
        fields = {fold(str(key)): value for key, value in item.items()}
        if phrase := next((fields[name] for name in PHRASE_FIELDS if isinstance(fields.get(name), str)), None):
            return phrase
        if "uri" in item:
            return _subject_labels(f"<{item['uri']}>", where)[0]
    elif isinstance(item, list | tuple):
        texts = [part for part in item if isinstance(part, str)]
        if len(texts) == len(item):
            return texts[0] if len(texts) == 1 else texts
        if len(texts) == 1 and len(item) == 2 and any(map(_is_number, item)):
            return texts[0]
    raise UserError(f"{where}: {printable(repr(item), 60)} is not a phrase. Give each phrase as text.")


def _subject_labels(cell: str, where: str) -> list[str]:
    """Annif writes a subject as `<URI>`, a tab and its label, and perhaps further columns."""
    labels = []
    for line in filter(str.strip, cell.splitlines()):
        if not (label := SUBJECT.sub("", line).strip().split("\t")[0]):
            raise UserError(
                f"{where}: the subject {printable(line.split()[0].strip('<>'), 80)} has no label. "
                "Import the corpus together with its vocabulary.",
                command="Use `keyjury import_corpus` with --vocabulary FILE.",
            )
        labels.append(label)
    return labels


def divide_column(cells: Sequence[Cell], separator: str = "") -> list[list[str]]:
    """The phrases of each cell that `listed` gave. One separator holds for the whole column."""
    if separator and separator not in (known := [*BETWEEN, *ON_REQUEST]):
        raise UserError(f"{separator!r} is not a known separator. Choose from {', '.join(known)}.")
    texts = {place: _marked(cell) for place, (_, cell) in enumerate(cells) if isinstance(cell, str)}
    separator = separator or _separator([(cells[place][0], text) for place, text in texts.items()])
    divided = {place: divide(text, separator) for place, text in texts.items()}
    # Only among lists with bullets is "1. FC Köln" a list of one.
    has_bullets = any(len(parts) > 1 and all(map(BULLET.match, parts)) for parts in divided.values())
    lists = []
    for place, (where, cell) in enumerate(cells):
        if (parts := divided.pop(place, None)) is None:
            flat = (phrase for item in cell for phrase in ([item] if isinstance(item, str) else item))
            lists.append(clean_phrases((phrase for phrase in flat if not MARKER.fullmatch(phrase)), where))
            continue
        if has_bullets and all(map(BULLET.match, parts)):
            parts = [BULLET.sub("", part, 1) for part in parts]
        lists.append(clean_phrases(map(_unquoted, parts), where))
    return lists


def _marked(cell: str) -> str:
    return MARKER.sub(MARKED, DIVIDING_MARKER.sub(";", cell)).strip() if "<" in cell or "[" in cell else cell.strip()


def _unquoted(phrase: str) -> str:
    quoted = phrase[0] + phrase[-1] in QUOTES and len(phrase) > 1 and phrase[0] not in phrase[1:-1]
    return phrase[1:-1] if quoted else phrase


def divide(cell: str, separator: str) -> list[str]:
    parts = BETWEEN[separator].findall(cell) if separator in BETWEEN else re.split(ON_REQUEST[separator], cell)
    if separator == "line":
        parts = [line.rstrip(";, ") for line in parts]
    return list(filter(None, map(str.strip, MARKED.join(parts).split(MARKED))))


def own_separator(cell: str) -> str:
    """The separator that one cell shows, if any. With a phrase a line, a semicolon belongs to its phrase."""
    if "\n" in cell and len(lines := divide(cell, "line")) > 1:
        with_semicolon = sum(_shows(line, "semicolon") for line in lines)
        if with_semicolon * 2 < len(lines) or all(map(BULLET.match, lines)):
            return "line"
    return next((name for name in BETWEEN if _shows(cell, name)), "")


def _shows(cell: str, separator: str) -> bool:
    return bool(cell) and not BETWEEN[separator].fullmatch(cell)


def _separator(cells: list[Cell]) -> str:
    """The one that most cells show. A cell that is plainly a list by another one is refused, and changes nothing."""
    shown = [own_separator(cell) for _, cell in cells]
    votes = Counter(filter(None, shown))
    if not votes:
        return "none"
    best = max(BETWEEN, key=votes.__getitem__)
    for (where, cell), own in zip(cells, shown, strict=True):
        if own in ("", best) or (best != "comma" and _shows(cell, best)) or len(parts := divide(cell, own)) < 2:
            continue
        # Commas also occur inside phrases, as in "Schiller, Friedrich".
        if own != "comma" or len(parts) > (3 if votes[best] * 2 >= len(cells) else 2):
            raise UserError(
                f"{where}: {printable(cell, 60)!r} seems to be separated by {own}, and other lists by {best}. "
                "Use one separator throughout, or choose the separator.",
                command=f"Use --separator {best}.",
            )
    return best


def clean_phrases(phrases: Iterable[str], where: str) -> list[str]:
    """In their order, and each once."""
    unique: dict[str, str] = {}
    for phrase in phrases:
        if phrase.isascii() and phrase.isprintable():  # most are, and need no Unicode tables
            phrase = " ".join(phrase.split())
            unique.setdefault(phrase.lower(), phrase)
        else:
            phrase = one_line(phrase)
            unique.setdefault(normalise(phrase), phrase)
        if len(phrase) > MAX_PHRASE:
            raise UserError(
                f"{where}: the phrase {printable(phrase, 40)!r} is over the limit of {MAX_PHRASE:,} characters. "
                "Check that these are keyphrases, and how they are separated."
            )
    unique.pop("", None)
    return list(unique.values())
