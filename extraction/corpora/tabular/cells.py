"""A column of keyphrase lists, as people type them into cells and as programs print them."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from html.entities import name2codepoint
from itertools import islice
from typing import Any

from extraction.corpora.files import printable
from extraction.corpora.records import one_line
from extraction.corpora.tabular import replies
from extraction.corpora.tabular.printed import InnerList, items_of, printed_list
from extraction.corpora.tabular.scores import without_scores
from extraction.corpora.tabular.tables import unguard
from extraction.errors import UserError
from extraction.text.normal import normalise

# Strongest first: a cell with two of these is divided by the earlier.
SEPARATORS = {"semicolon": ";；", "line": "\n\r", "bar": "|", "dot": "·•", "tab": "\t", "comma": ",，、", "none": ""}
# These also occur within phrases, as in "St. Louis" and "Art -- History", so they separate only if the user says so.
ON_REQUEST = {"period": r"\.(?:\s++|$)", "slash": "/", "dash": r"\s(?:--?|[–—])\s"}
EXCEL_ERRORS = (
    *("#N/A", "#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#SPILL!", "#CALC!"),
    *("#NV", "#WERT!", "#BEZUG!", "#NOM?", "#VALEUR!"),  # German and French
    *("#N/D", "#¿NOMBRE?", "#¡VALOR!", "#¡REF!", "#NOME?", "#VALOR!"),  # Spanish and Portuguese
    *("#PUUTTUU!", "#NIMI?", "#ARVO!", "#VIITTAUS!"),  # Finnish
)
MISSING = ("nan", "NaN", "None", "<NA>", *EXCEL_ERRORS)  # what pandas, Python and Excel write for a missing value
MAX_PHRASE, MAX_CELL = 1000, 200_000  # characters

MARKS = {name: re.compile(f"[{marks}]") for name, marks in SEPARATORS.items() if marks}
MARKS["dot"] = re.compile(r"\s[·•]\s")  # without spaces it belongs to a Catalan word or a formula
# Not the commas of "1,2-diol", of "trade (oil, gas)" or of a phrase in quotes.
BETWEEN_COMMAS = re.compile(r'(?:\s*+"[^"]{0,200}+")?(?:\([^()]{0,200}+\)|(?<=\d),(?=\d)|[^,，、])*+')
QUOTE = re.compile("[\"'“”«]")
SUBJECT = re.compile(r"<[a-zA-Z][-+.\w]*+:[^\s<>]*+>")
ENTITY = re.compile(r"&(#\d{1,7}|#x[\da-fA-F]{1,6}|[a-zA-Z]{2,8});")
# What generators write between and around their phrases. `<digit>` and `<unk>` stand for words, and stay.
MARKER = re.compile(
    r"<(?:/?s|eos|peos|bos|sos|sep|pad|null|blank|extra_id_\d++|\|\w++\|)>|\[(?:sep|pad|cls|eos|peos|bos)\]", re.I
)
CHAT_MARKER = re.compile(r"<(?:[|｜][\w▁]++[|｜]|end_of_turn)>")
CLOSING_MARKERS = re.compile(rf"(?:{CHAT_MARKER.pattern}\s*+){{1,500}}+$")
DIVIDING_MARKER = re.compile(r"[<\[]sep[>\]]", re.IGNORECASE)

ET_CETERA = re.compile(r"(?:^|,? )(?:etc|usw|jne)(?:\.{0,3}|…)$|^(?:…|\.{3}|(?:and )?so on)\.?$")  # ETC is a phrase


class InnerListsError(UserError):
    choice = "as_written"  # the field of `Columns` that answers it


class Parts(tuple[Any, ...]):
    """Cells that make one list together, such as a document's present and absent keyphrases."""


def divide_column(cells: Sequence[tuple[str, Any]], separator: str = "", inner_lists: str = "") -> list[list[str]]:
    """The phrases of each (where, cell), best first and each once. One way of reading holds for the whole column."""
    if separator and separator not in (known := SEPARATORS | ON_REQUEST):
        raise UserError(f"{separator!r} is not a known separator. Choose from {', '.join(known)}.")
    if labelled := {
        place: (where, Parts(found))
        for place, (where, cell) in enumerate(cells)
        if isinstance(cell, str) and len(cell) <= MAX_CELL and (found := replies.labelled_parts(cell)) is not None
    }:
        cells = [labelled.get(place, pair) for place, pair in enumerate(cells)]
    if any(type(cell) is Parts for _, cell in cells):
        groups = [(where, cell if type(cell) is Parts else (cell,)) for where, cell in cells]
        parts = [(where, part) for where, group in groups for part in group]
        divided = iter(divide_column(parts, separator, inner_lists))
        return [joined(islice(divided, len(group)), where) for where, group in groups]
    places = [where for where, _ in cells]
    lists: list[Any] = [_listed(cell, where) for where, cell in cells]
    if _are_whole_outputs(cells, lists):
        lists = [cell[0] if cell else "" for cell in lists]
    if _has_bullets(cells, lists):  # then "1. cocoa" is a list of one
        lists = [[replies.bullet_item(cell)] if _is_one_bullet(cell) else cell for cell in lists]
    separator = separator or _separator(places, lists)
    inner_lists = inner_lists or _inner_lists(places, lists)
    full_stops = separator != "none" and _ends_in_full_stops(lists)
    for place, cell in enumerate(lists):
        if isinstance(cell, str):
            lists[place] = divide(_without_full_stop(cell) if full_stops else cell, separator)
        else:
            lists[place] = [item if type(item) is str else _of_inner(item, inner_lists) for item in cell]
        lists[place] = _without_etc(_without_markers(lists[place]))
    lists = without_scores(lists)
    for place, where in enumerate(places):  # in place, since a column can be very long
        lists[place] = clean_phrases(lists[place], where)
    return lists


def joined(lists: Iterable[list[str]], where: str) -> list[str]:
    return clean_phrases([phrase for phrases in lists for phrase in phrases], where)


def clean_phrases(phrases: Iterable[str], where: str) -> list[str]:
    unique: dict[str, str] = {}
    for phrase in phrases:
        if phrase.isascii() and phrase.isprintable():  # most are, and need no Unicode tables
            phrase = " ".join(phrase.split()) if "  " in phrase else phrase.strip()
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


def divide(cell: str, separator: str) -> list[str]:
    if separator == "none":
        return [cell]
    if separator == "line":
        parts = [line.strip().rstrip(";,") for line in cell.splitlines()]
    elif separator == "comma":
        parts = list(filter(None, BETWEEN_COMMAS.findall(cell)))
        if len(parts) > 2 or (len(parts) == 2 and parts[1].startswith((' and "', " and “"))):
            parts[-1] = parts[-1].removeprefix(" and ")
    elif separator in ON_REQUEST:
        parts = re.split(ON_REQUEST[separator], cell)
    else:
        parts = MARKS[separator].split(cell)
    if "**" in cell:
        parts = [replies.without_emphasis(part.strip()) for part in parts]
    return [replies.unquoted(part.strip()) for part in parts] if QUOTE.search(cell) else parts


def own_separator(cell: str) -> str:
    """The separator that one cell shows, if any."""
    if ";" in cell or "；" in cell:
        ends_lines = "\n" in cell and not re.search(r"[;；][ \t]*+\S", cell)
        return "line" if ends_lines else "semicolon"
    if DIVIDING_MARKER.search(cell):
        return "semicolon"
    name = next((name for name, mark in MARKS.items() if mark.search(cell)), "")
    return "" if name == "comma" and len(divide(cell, name)) < 2 else name


def _separator(places: list[str], cells: list[Any]) -> str:
    """The one that most cells show. A cell that is plainly a list by another one is refused, and changes nothing."""
    shown = [own_separator(cell) if isinstance(cell, str) else "" for cell in cells]
    votes = Counter(filter(None, shown))
    if not votes:
        return "none"
    best = max(SEPARATORS, key=votes.__getitem__)
    for where, cell, own in zip(places, cells, shown, strict=True):
        if own in ("", best) or (best != "comma" and MARKS[best].search(cell)):
            continue
        # Commas also occur inside phrases, as in "Schiller, Friedrich".
        if own == "comma" and len(divide(cell, own)) <= (3 if votes[best] * 2 >= len(cells) else 2):
            continue
        raise UserError(
            f"{where}: {printable(cell, 60)!r} seems to be separated by {own}, and other lists by {best}. "
            "Use one separator throughout, or choose the separator.",
            command=f"Use --separator {best}.",
        )
    return best


def _inner_lists(places: list[str], cells: list[Any]) -> str:
    """A word has no spaces, so inner lists that often hold some are spellings. Otherwise only the user knows."""
    inner = [
        (where, item)
        for where, cell in zip(places, cells, strict=True)
        if not isinstance(cell, str)
        for item in cell
        if type(item) is InnerList
    ]
    unclear = [(where, item) for where, item in inner if not any(" " in part for part in item)]
    if len(unclear) > 0.9 * len(inner):
        where, item = unclear[0]
        raise InnerListsError(
            f"{where}: the inner list {printable(str(list(item)), 60)} could be the words of one phrase, or several "
            "spellings of it. Write each phrase as one text.",
        )
    return "spellings"


def _of_inner(item: InnerList, inner_lists: str) -> str:
    return " ".join(item) if inner_lists == "words" else item[0]


def _without_markers(phrases: list[str]) -> list[str]:
    whole = " ".join(phrases)
    if ("<" not in whole and "[" not in whole and ";" not in whole) or not (MARKER.search(whole) or ";" in phrases):
        return phrases
    # A list of single words with separators among them is a generator's output, word by word.
    if len(whole.split()) == len(phrases) and any(word == ";" or DIVIDING_MARKER.fullmatch(word) for word in phrases):
        phrases = whole.split(";")
    return [part for phrase in phrases for part in MARKER.split(phrase)]


def _without_etc(phrases: list[str]) -> list[str]:
    """Only at the end. Dots within a list show that a program has shortened it, and they get a warning."""
    if phrases and ET_CETERA.search(last := phrases[-1].strip()):
        return [*phrases[:-1], *filter(None, [ET_CETERA.sub("", last)])]
    return phrases


def _are_whole_outputs(cells: Sequence[tuple[str, Any]], lists: list[Any]) -> bool:
    """Whether each list holds just one text, with all the phrases in it, as a generator's `batch_decode` gives."""
    if any(type(items) is not list or len(items) > 1 for items in lists) or any(type(c) is tuple for _, c in cells):
        return False
    texts = [items[0] for items in lists if items]
    return all(type(text) is str for text in texts) and sum(";" in text for text in texts) > max(1, len(texts) / 2)


def _is_one_bullet(cell: Any) -> bool:
    return isinstance(cell, str) and "\n" not in cell and bool(replies.BULLET.match(cell))


def _has_bullets(cells: Sequence[tuple[str, Any]], lists: list[Any]) -> bool:
    pairs = zip(cells, lists, strict=True)
    return any(type(items) is list and type(cell) is str and replies.listed_items(cell) for (_, cell), items in pairs)


def _ends_in_full_stops(cells: list[Any]) -> bool:
    """Whether the lists are written like sentences."""
    endings = [cell[-1] == "." for cell in cells if isinstance(cell, str) and cell]
    return sum(endings) > max(1, 0.8 * len(endings))


def _without_full_stop(cell: str) -> str:
    return cell[:-1] if re.search(r'(?:[^\W_]{2}|[\d"”*)])\.$', cell[-3:]) else cell  # not that of "U.S."


def _listed(cell: Any, where: str) -> str | list[Any]:
    """The items of a cell that spells out its own list; otherwise the cell."""
    if not isinstance(cell, str):
        return items_of(cell, where)
    if len(cell) > MAX_CELL:
        raise UserError(
            f"{where}: this list of phrases is over the limit of {MAX_CELL:,} characters. Check the column."
        )
    if "<" in cell:  # the bars of `<|im_end|>` are not separators
        cell = CHAT_MARKER.sub("<eos>", CLOSING_MARKERS.sub("", cell))
    cell = replies.without_wrapping(unguard(cell.replace("_x000D_", "").strip()))  # as openpyxl reads a return
    if SUBJECT.match(cell):
        return [_subject_label(line, where) for line in cell.splitlines() if line.strip()]
    if (items := printed_list(cell, where)) is not None:
        return items
    if "&" in cell:  # the semicolon of `&amp;` separates nothing
        cell = ENTITY.sub(_character, cell)
    if cell[:1] + cell[-1:] in ("[]", "{}") and cell.count(cell[0]) == 1 and not MARKER.fullmatch(cell):
        return cell if cell == "[digit]" else cell[1:-1]
    return _reply_items(cell, where) or cell


def _reply_items(cell: str, where: str) -> list[str] | None:
    items = replies.listed_items(cell)
    if items and replies.has_two_levels(cell):
        raise UserError(
            f"{where}: {printable(cell, 60)!r} has two levels, so it is unclear which parts are phrases and which are "
            "headings or explanations. Keep only the phrases."
        )
    if items and len(items) > 1 and all(item.endswith(".") for item in items):
        return [replies.unquoted(_without_full_stop(item)) for item in items]
    return items


def _character(entity: re.Match[str]) -> str:
    known = entity[1] in name2codepoint or entity[1] == "apos" or entity[1][0] == "#"
    return html.unescape(entity[0]) if known else entity[0]


def _subject_label(line: str, where: str) -> str:
    """Annif writes a subject as `<URI>`, a tab and its label, and perhaps a tab and a score."""
    label = SUBJECT.sub("", line).strip().split("\t")[0]
    if not label:
        raise UserError(f"{where}: the subject {printable(line, 80)} has no label. Put a tab and its label after it.")
    return label
