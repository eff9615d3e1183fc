"""Which differences in spelling do not count."""

import unicodedata

APOSTROPHES = "'’‘‛ʼʻ`´′"
HYPHENS = "-‐‑‒–—―−"
# A soft hyphen, a space without width, a word joiner, a byte order mark, and the marks of direction.
_INVISIBLE = "\u00ad\u200b\u2060\ufeff\u200e\u200f"
_PUNCTUATION = str.maketrans(
    dict.fromkeys(APOSTROPHES, "'")
    | dict.fromkeys(HYPHENS, "-")
    | dict.fromkeys("“”„‟", '"')
    | dict.fromkeys(_INVISIBLE, "")
)
# Programs that do not know Turkish confuse its two letters i when they change the case. Romanian is written with a
# comma or a cedilla under s and t, and many keyboards lack the French œ. The last pair is what NFKC makes of "´".
_SAME = [("ı", "i"), ("i\u0307", "i"), ("ș", "ş"), ("ț", "ţ"), ("œ", "oe"), (" \u0301", "'")]


def normalise(phrase: str) -> str:
    """The form in which phrases are compared. Two phrases with the same form match, and judges see them once.

    It ignores letter case, spacing, Unicode's variants, and the kinds of apostrophe, hyphen and quotation mark.
    """
    if phrase.isascii() and "`" not in phrase:
        return " ".join(phrase.lower().split())
    form = plain_punctuation(caseless(plain_punctuation(phrase)))
    for variant, usual in _SAME:
        form = form.replace(variant, usual)
    return caseless(form)


def plain_punctuation(text: str) -> str:
    """With the apostrophe, hyphen and quotation mark of a typewriter, and without invisible characters."""
    return text.translate(_PUNCTUATION)


def caseless(text: str) -> str:
    """Unicode-normalised, in lower case, with single spaces. Stored hashes depend on it, so it must not change."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())
