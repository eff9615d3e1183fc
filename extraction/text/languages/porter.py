"""The stemmer of Porter (1980), with the changes that NLTK's `PorterStemmer` makes to it by default.

Published figures use NLTK's stems, and a test checks that these are the same. Importing NLTK takes longer than
stemming a large corpus, because it loads SciPy and scikit-learn. PyStemmer's "porter" gives other stems.
"""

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


def _endings(rules: str) -> dict[str, str]:
    """What takes the place of each ending, with the longest endings first."""
    pairs = (rule.partition(":") for rule in rules.split())
    return {ending: new for ending, _, new in sorted(pairs, key=lambda pair: -len(pair[0]))}


_STEP_2 = _endings("""
    ational:ate tional:tion enci:ence anci:ance izer:ize bli:ble entli:ent eli:e ousli:ous ization:ize ation:ate
    ator:ate alism:al iveness:ive fulness:ful ousness:ous aliti:al iviti:ive biliti:ble fulli:ful
""")
_STEP_3 = _endings("icate:ic ative alize:al iciti:ic ical:ic ful ness")
_STEP_4 = _endings("al ance ence er ic able ible ant ement ment ent ou ism ate iti ous ive ize")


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
    word = _replace(_replace(word, _STEP_2, 1), _STEP_3, 1)
    word = _replace(word, {"ion": ""} if word.endswith(("sion", "tion")) else _STEP_4, 2)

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


def _replace(word: str, endings: dict[str, str], least: int) -> str:
    """Replaces the longest ending, if the rest of the word has at least that measure."""
    if not word.endswith(tuple(endings)):
        return word
    ending = next(filter(word.endswith, endings))
    rest = word.removesuffix(ending)
    return rest + endings[ending] if _measure(rest) >= least else word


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
