"""What KeyJury knows of each language. A language is its ISO 639 code, such as "de"."""

import re

from extraction.errors import UserError

ENGLISH = "en"
UNKNOWN = "und"


def _pairs(listed: str) -> dict[str, str]:
    return dict(pair.split() for pair in listed.split(","))


STEMMED = _pairs("""
    ar Arabic, ca Catalan, cs Czech, da Danish, de German, el Greek, en English, eo Esperanto, es Spanish, et Estonian,
    eu Basque, fa Persian, fi Finnish, fr French, ga Irish, hi Hindi, hu Hungarian, hy Armenian, id Indonesian,
    it Italian, lt Lithuanian, ne Nepali, nl Dutch, no Norwegian, pl Polish, pt Portuguese, ro Romanian, ru Russian,
    sr Serbian, st Sotho, sv Swedish, ta Tamil, tr Turkish, yi Yiddish
""")
NAMES = STEMMED | _pairs("""
    af Afrikaans, bg Bulgarian, bn Bengali, br Breton, gl Galician, gu Gujarati, ha Hausa, he Hebrew, hr Croatian,
    ja Japanese, ko Korean, ku Kurdish, la Latin, lb Luxembourgish, lo Lao, lv Latvian, mr Marathi, ms Malay, sk Slovak,
    sl Slovenian, so Somali, sw Swahili, th Thai, tl Tagalog, uk Ukrainian, ur Urdu, vi Vietnamese, yo Yoruba,
    zh Chinese, zu Zulu
""")
# Libraries' catalogues use the three-letter codes of ISO 639-2.
_ALIASES = """
    ara ar, dan da, dut nl, nld nl, eng en, fin fi, fre fr, fra fr, ger de, deu de, hun hu, ita it, nor no, nob no,
    nno no, nb no, nn no, por pt, rum ro, ron ro, rus ru, spa es, swe sv, chi zh, zho zh, jpn ja, pol pl, cze cs,
    ces cs, tur tr, gre el, ell el, ukr uk, cat ca, est et, heb he, hin hi, kor ko
"""
_CODES = {name.lower(): code for code, name in NAMES.items()} | _pairs(_ALIASES)

CAPITALISES_NOUNS = frozenset({"de", "lb"})
UNSPACED = frozenset({"ja", "lo", "th", "zh"})

# Short words that lose their vowel and join the next word with an apostrophe, as in "l'économie".
_ELIDED = {
    "fr": "c|d|j|l|m|n|s|t|qu|jusqu|lorsqu|puisqu|quoiqu",
    "it": "c|d|l|m|n|s|t|v|un|all|dall|dell|nell|sull|coll|quell|quest|gl|anch|dov|com|senz|tutt|nessun",
    "ca": "d|l|m|n|s|t",
}
ELISIONS = {code: re.compile(rf"(?<![\w'’])(?:{words})['’]", re.IGNORECASE) for code, words in _ELIDED.items()}


def language_code(given: str) -> str:
    """The code for "pt", "pt-BR", "por" or "Portuguese"."""
    code = re.split("[-_]", given.strip().lower())[0]
    if not re.fullmatch("[a-z]{2,3}", code := _CODES.get(code, code)):
        raise UserError(f"{given!r:.40} is not a language code. Give an ISO 639 code, such as en, de or pt.")
    return code


def language_name(code: str) -> str:
    return NAMES.get(code) or ("an unknown language" if code == UNKNOWN else f"the language {code!r}")


def no_stemmer(code: str) -> str:
    """What a user must know where the language has no stemmer; otherwise nothing."""
    if code in STEMMED:
        return ""
    return f"KeyJury has no stemmer for {language_name(code)}, so words match only if they are exactly the same."
