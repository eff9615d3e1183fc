"""Lists that look like something else than keyphrases. Nothing is repaired: the import stops, or it warns."""

import re
from collections.abc import Sequence
from textwrap import dedent

from extraction.common.wording import count
from extraction.corpora.files import printable
from extraction.corpora.tabular.cells import BULLET, ENTITY, MARKER, Cell
from extraction.errors import UserError

ITEM = rf"(?:{BULLET.pattern})"
KEYPHRASES = r"key[ -]?(?:words|phrases|terms)|(?:schlüssel|schlag)wörter|mots[ -]clés|pala[bv]ras[ -]c[lh]ave"
# One cell of these stops the import.
PRINTOUT = re.compile(
    r"""\s*+(?:[\[({][\[({\s]*+(?:[ub]?["']|np\.|[-\d.]++, *+["'])|\[1\] "|(?:character|set)\(0?\)"""
    r"""|(?:c|list|(?:np\.)?array|Index|dict_keys|Counter)\((?:[\[{"`)]|\w++ = )|\[[^\[\]]*+\]\s*+$(?<!\[digit\]))"""
)
SCORED_LIST = re.compile(r"[^\W\d] ?[(:] ?0\.\d++\)?\s*+[;,|\n][^;,|\n]{1,100}[(:] ?0\.\d")
CHAT_MARK = re.compile(r"```|\*\*\w[^*\n]*+\*\*|</(?:think|answer|key\w++)>|:\s*?\n\s*+\S|：\s*?\n\s*+\S")
CHAT_LINE = re.compile(  # searched with a line break before the cell
    r"\n(?:Here (?:are|is) (?:the|some|a|\d)|Sure[,!]|Certainly[,!:]|I(?:['’]m| am) (?:sorry|unable)"
    r"|I can(?:not|['’]t) (?:help|provide|extract)|I hope th|Let me know|\|[-:| ]++$"
    rf"|(?i:(?:present|absent|(?=[^\n\t:;,]*+:).{{0,80}}?(?:{KEYPHRASES})(?: are)?) ?:)"
    rf"|{ITEM}.*+\n(?:{ITEM}.*+\n\s*+(?!{ITEM})\S|[ \t]++{ITEM})"
    rf"|(?<=\A\n)(?:(?!{ITEM}).++\n++{ITEM}.*+\n{ITEM}|\(?1[.)] [^,;|\n]*? \(?2[.)] ))",
    re.MULTILINE,
)
SCORE = r"(?:[a-z]++[:=] ?)?-?\d{1,3}(?:[.,]\d++)?(?:e-\d++)?%?"
# These are sometimes right, so they stop the import only if half of the phrases are so. Fewer get a warning.
KINDS = {
    "scores": re.compile(
        r"(?:^|[\s(\[:=,])-?0[.,]\d{2,}|^-?\d++\.\d++(?:e-\d++)?$|\d\.\d{4}"
        rf"|[(\[]{SCORE}[)\]]$|(?:[:=|]|, | [-–—] )\s*+{SCORE}\)?$"
    ),
    "sentences": re.compile(r"^(?:\S++ ){12}|^(?:\S++ ){4}.*[.!?:]$|\w(?::| [-–—]) \w++ \w++ \w"),
    "whole lists": re.compile(
        r"(?:^|\s)[^\s&;]++ ?; ?\S| (?:\||--) |\w{4}\. \w.*\w{4}\.(?: |$)| #\w|\w, [^,]++, \w|^\w++_\w++ \w++_"
        r"|^(?!.*/su[bp] ).* / "  # Inspec writes a subscript as "H/sub infinity / control"
    ),
    "markup": re.compile(
        rf"<(?!digit>|unk>)[/|]?[a-zA-Z][^<>]{{0,60}}+>|{ENTITY}|`|@@|##|▁|Ã[\xa0-\xbf]|â€|\\[nu]|^(?:[-*•]|\d\d?[.)]) "
        r"|^[\[{][^\]}]*+$|^[^\[{]*+[\]}]$|^['\"].*['\"]$|(?:\.\.\.|…|\betc\.)$"
    ),
}
# What data sets say about each word or each keyphrase: B-KEY, P, absent, true, NOUN.
LABEL = re.compile(
    r"\d|[BIOPRMU]|[BIESLU][-_][A-Z]+|(?i:present|absent|reordered|mixed|unseen|true|false|yes|no)"
    r"|NOUN|PROPN|VERB|ADJ|ADV|ADP|DET|PRON|AUX|PUNCT|NUM|PART|[CS]CONJ|NNP?S?|VB[DGNPZ]?|JJ|DT|IN|RB|CC|CD|TO|[.,]"
)
ADVICE = {
    "a printout": "Save each list as JSON, or with semicolons between its phrases.",
    "a chat reply": "Save only the phrases, with semicolons between them.",
    "nested lists": "Save each phrase as one text: join its words, or keep one of its spellings.",
    "labels": "Choose the column that holds the keyphrases.",
    "scores": "Save the phrases without their scores, best first.",
    "sentences": "Check the column, and save only the phrases.",
    "whole lists": "Choose the separator, or save each phrase as an item of its own.",
    "markup": "Save the phrases as plain text.",
}


class Doubt(UserError):
    choice = "as_written"  # the field of `Columns` that answers it

    def __init__(self, where: str, shown: object, kind: str) -> None:
        super().__init__(
            f"{where}: {printable(str(shown).strip(), 80)!r} looks like {kind}. {ADVICE[kind]} "
            "If these are your phrases, keep them as written.",
            command="Use --as-written.",
        )


def check_cells(cells: Sequence[Cell]) -> None:
    """Before they are split."""
    for where, cell in cells:
        if isinstance(cell, str):
            if PRINTOUT.match(cell) and not MARKER.fullmatch(cell.strip()):
                raise Doubt(where, cell, "a printout")
            if "0." in cell and SCORED_LIST.search(cell):
                raise Doubt(where, cell, "scores")
            if _is_chat(dedent(cell.replace("\r\n", "\n")).strip() if "\n" in cell else cell.strip()):
                raise Doubt(where, cell, "a chat reply")
        elif list in map(type, cell):
            raise Doubt(where, cell, "nested lists")
        elif _is_chat("\t".join(cell)):
            raise Doubt(where, cell, "a chat reply")


def _is_chat(text: str) -> bool:
    return bool(CHAT_MARK.search(text) or CHAT_LINE.search(f"\n{text}"))


def are_labels(phrases: Sequence[str]) -> bool:
    return bool(phrases) and sum(bool(LABEL.fullmatch(phrase)) for phrase in phrases[:1000]) > 0.8 * len(phrases[:1000])


def check_phrases(source: str, lists: Sequence[tuple[str, list[str]]], as_written: bool) -> list[str]:
    """Returns the warnings. `lists` has the place and the phrases of each cell."""
    phrases = [phrase for _, found in lists for phrase in found]
    if not as_written and are_labels(phrases):
        where, first = next(pair for pair in lists if pair[1])
        raise Doubt(where, "; ".join(first), "labels")
    # Most phrases are a few plain words, and are spared the patterns.
    unusual = [
        (where, phrase)
        for where, found in lists
        for phrase in found
        if len(phrase) > 40 or not phrase.replace(" ", "").isalpha()
    ]
    warnings = []
    for kind, pattern in KINDS.items():
        if odd := [(where, phrase) for where, phrase in unusual if pattern.search(phrase)]:
            where, phrase = odd[0]
            if not as_written and len(odd) * 2 >= len(phrases):
                raise Doubt(where, phrase, kind)
            warnings.append(
                f"The source {source} has {count(len(odd), 'phrase')} that may be {kind}, such as "
                f"{printable(phrase, 60)!r} ({where})."
            )
    return warnings
