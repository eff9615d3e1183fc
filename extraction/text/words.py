"""What a word is. Extraction, scores, reports and judges' pages all build on `letters`."""

import re

from extraction.text.normal import normalise

# These are parts of character classes. Chinese, Japanese, Thai and Lao put no space between words; Korean does.
HAN_AND_KANA = "\u2e80-\u312f\u3190-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
HANGUL = "\u1100-\u11ff\u3130-\u318f\uac00-\ud7af"
THAI_AND_LAO = "\u0e00-\u0eff"
WITHOUT_SPACES = HAN_AND_KANA + THAI_AND_LAO
# Parts of words that Python does not count as letters: accents, and the vowel signs of Hebrew, Arabic and India.
_MARKS = "\u0300-\u036f\u05b0-\u05bd\u05c1\u05c2\u064b-\u065f\u0670\u0900-\u0963\u0971-\u0df3"


def letters(but: str = "") -> str:
    """The pattern for a run of letters, digits and accents. It ends where one of the scripts in `but` begins."""
    if not but:
        return rf"[\w{_MARKS}]++"  # the same, and quicker
    return rf"(?:[^\W{but}]++|[{_MARKS}])++"


# In a script without spaces, each character counts as a word. Thai and Lao vowel signs are not in \w.
_WORD = re.compile(rf"{letters(but=WITHOUT_SPACES)}|[\w{THAI_AND_LAO}]")


def words(text: str) -> list[str]:
    """The text's words in the form in which they are compared, without its punctuation."""
    return _WORD.findall(normalise(text))
