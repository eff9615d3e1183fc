"""The stemmer of Porter (1980), with the changes that NLTK's `PorterStemmer` makes to it by default.

Published figures use NLTK's stems, and a test checks that these are the same. Importing NLTK takes longer than
stemming a large corpus, because it loads SciPy and scikit-learn. PyStemmer's "porter" gives other stems.
"""

from collections.abc import Callable

_IRREGULAR = {
    **{word: word for word in ("sky", "news", "inning", "outing", "canning", "howe", "proceed", "exceed", "succeed")},
    "skies": "sky",
    "dying": "die",
    "lying": "lie",
    "tying": "tie",
    "innings": "inning",
    "outings": "outing",
    "cannings": "canning",
}


def _step(least: int, rules: str) -> Callable[[str], str]:
    """It replaces a word's longest ending, if the rest has at least that measure. A rule is "old:new", or "old"."""
    new = dict(rule.partition(":")[::2] for rule in rules.split())
    endings = tuple(sorted(new, key=len, reverse=True))

    def step(word: str) -> str:
        if not word.endswith(endings):
            return word
        ending = next(filter(word.endswith, endings))
        rest = word.removesuffix(ending)
        return rest + new[ending] if _measure(rest) >= least else word

    return step


_step_2 = _step(
    1,
    """
    ational:ate tional:tion enci:ence anci:ance izer:ize bli:ble entli:ent eli:e ousli:ous ization:ize ation:ate
    ator:ate alism:al iveness:ive fulness:ful ousness:ous aliti:al iviti:ive biliti:ble fulli:ful
""",
)
_step_3 = _step(1, "icate:ic ative alize:al iciti:ic ical:ic ful ness")
_without_ion = _step(2, "ion")
_step_4 = _step(2, "al ance ence er ic able ible ant ement ment ent ou ism ate iti ous ive ize")


def porter_stem(word: str) -> str:
    """The stem of a word in lower case."""
    if len(word) <= 2 or word in _IRREGULAR:
        return _IRREGULAR.get(word, word)
    word = _without_tense(_singular(word))
    if word.endswith("y") and len(word) > 2 and _shape(word)[-2] == "c":
        word = word[:-1] + "i"

    if word.endswith("alli") and _measure(word[:-4]):
        word = word[:-2]
    if word.endswith("logi") and _measure(word[:-3]):
        word = word[:-1]
    word = _step_3(_step_2(word))
    word = _without_ion(word) if word.endswith(("sion", "tion")) else _step_4(word)

    if word.endswith("e") and _measure(word[:-1]) and not _is_short(word[:-1]):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word[:-1]) > 1 else word


def _singular(word: str) -> str:
    if word.endswith("sses") or (word.endswith("ies") and len(word) != 4):
        return word[:-2]
    return word if word.endswith("ss") else word.removesuffix("s")


def _without_tense(word: str) -> str:
    if word.endswith("ied"):
        return word[:-1] if len(word) == 4 else word[:-2]
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) else word
    rest = word.removesuffix("ed" if word.endswith("ed") else "ing")
    if rest == word or "v" not in _shape(rest):
        return word
    if rest[-2:] == 2 * rest[-1] and _shape(rest)[-1] == "c":
        return rest if rest[-1] in "lsz" else rest[:-1]
    return rest + "e" if rest.endswith(("at", "bl", "iz")) or _is_short(rest) else rest


def _shape(word: str) -> str:
    """A "c" for each consonant and a "v" for each vowel. After a consonant, y is a vowel."""
    shape = ""
    for letter in word:
        shape += "v" if letter in "aeiou" or (letter == "y" and shape.endswith("c")) else "c"
    return shape


def _measure(word: str) -> int:
    return _shape(word).count("vc")


def _is_short(word: str) -> bool:
    """One short syllable, as in "hop", which needs the e of "hope"."""
    shape = _shape(word)
    return shape == "vc" or (shape.count("vc") == 1 and shape.endswith("cvc") and word[-1] not in "wxy")
