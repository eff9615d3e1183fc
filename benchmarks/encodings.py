"""How often a CSV file in an 8-bit or Asian encoding is read correctly, refused, or misread.

python -m benchmarks.encodings [--seed 1]. The sentences are Django's own messages and their translations.
"""

import argparse
import gettext
import random
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import django

from benchmarks.common import print_table
from extraction.corpora.files import read_text
from extraction.errors import UserError

WESTERN = {"cp1252": ["en", "de", "fr", "es", "pt", "it", "nl", "sv", "da", "fi"]}
OTHERS = {"cp1250": ["cs", "pl", "hu"], "cp1251": ["ru", "uk"], "cp1253": ["el"], "cp1254": ["tr"], "cp1257": ["lt"]}
OTHERS |= {"gb18030": ["zh_Hans"], "cp932": ["ja"], "cp949": ["ko"], "mac-roman": ["de", "fr"]}
OTHERS |= {"cp850": ["de", "fr"], "iso-8859-2": ["pl"], "euc-jp": ["ja"]}
IN_ENGLISH = ["café", "£5", "naïve", "Müller’s", "1990–95", "25°C", "Zürich", "“quoted”", "résumé", "São Paulo", "µm"]


@cache
def sentences(language):
    found = set()
    for path in Path(django.__file__).parent.glob(f"**/locale/{language.replace('en', 'de')}/LC_MESSAGES/*.mo"):
        with path.open("rb") as file:
            catalogue = gettext.GNUTranslations(file)._catalog
        found |= set(catalogue if language == "en" else catalogue.values())
    return sorted(text for text in found if isinstance(text, str) and len(text) > 25 and not set(text) & set("%\n\4"))


def files(encodings, only_keywords, rows, each, rng):
    """Either whole texts in the language, or English texts where some rows have one keyword in it."""
    english = [text for text in sentences("en") if text.isascii()]
    for encoding, languages in encodings.items():
        for language in languages:
            own = [text for text in sentences(language) if text.encode(encoding, "replace").decode(encoding) == text]
            words = [word for text in own for word in text.split() if not word.isascii()]
            for _ in range(each):
                text = "id,text,keywords\r\n"
                for row in range(rows):
                    foreign = only_keywords and (row == 0 or rng.random() < 0.5)
                    keyword = rng.choice(IN_ENGLISH if language == "en" else words) if foreign else "word"
                    text += f'{row},"{" ".join(rng.sample(english if only_keywords else own, 2))}",{keyword}\r\n'
                if not text.isascii():
                    yield text, text.encode(encoding)


def outcome(text, data):
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        Path(file.name).write_bytes(data)
        try:
            return "right" if read_text(file.name) == text.replace("\r\n", "\n") else "wrong"
        except UserError:
            return "refused"


def results(seed, each):
    rng = random.Random(seed)
    for name, encodings in (("Windows-1252", WESTERN), ("Twelve others", OTHERS)):
        for kind, only_keywords in (("Texts", False), ("Only keywords", True)):
            for rows in (3, 30):
                found = Counter(outcome(*file) for file in files(encodings, only_keywords, rows, each, rng))
                yield [name, kind, rows, found.total(), found["right"], found["refused"], found["wrong"]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--quick", action="store_true", help="Two files of each kind and language, and not 20.")
    options = parser.parse_args()
    header = ["Encoding", "Not in ASCII", "Rows", "Files", "Right", "Refused", "Misread"]
    print_table("Encodings", header, list(results(options.seed, 2 if options.quick else 20)))


if __name__ == "__main__":
    main()
