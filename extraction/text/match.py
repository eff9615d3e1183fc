"""When two phrases count as the same. `evaluate`, the report and the training of methods all use these rules."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from extraction.errors import UserError
from extraction.text import can_embed
from extraction.text.languages.codes import ENGLISH, STEMMED, language_code, language_name
from extraction.text.languages.stems import stem_phrase
from extraction.text.normal import normalise

RULES = {
    "exact": "the phrases are equal",
    "stem": "their stems are equal, word by word",
    "substring": "one is inside the other",
    "graded": "equal phrases score 1, and one that starts or ends the other 0.5 to 0.9",
    "semantic": "phrases score the cosine of their embeddings",
}
# Any two phrases have some cosine. Where only yes or no will do, as in accuracy, they match from this one up.
SAME_MEANING = 0.7


def usable_rules() -> dict[str, str]:
    """Those that can run on this installation."""
    return {name: meaning for name, meaning in RULES.items() if name != "semantic" or can_embed()}


class Rule:
    """Phrases match when their keys are equal. The other rules loosen `similarity`."""

    name = "exact"
    by_equality = True

    def __init__(self, language: str = ENGLISH) -> None:
        self.language = language

    @property
    def meaning(self) -> str:
        return RULES[self.name]

    def key(self, phrase: str) -> str:
        """The form that the rule compares. Phrases with one key are repeats."""
        return normalise(phrase)

    def keys(self, phrases: Iterable[str], top: int | None = None) -> list[str]:
        """The first `top`, in order, without repeats or blanks."""
        found: dict[str, None] = {}
        for key in filter(None, map(self.key, phrases)):
            found[key] = None
            if len(found) == top:
                break
        return list(found)

    def prepare(self, phrases: Iterable[str]) -> None:
        """Optional: name the phrases to come, so that a rule can work on them in batches."""

    def similarity(self, key: str, gold: str) -> float:
        """From 0 to 1, for two keys."""
        return float(key == gold)

    def is_match(self, similarity: float) -> bool:
        return similarity > 0

    def table(self, keys: Sequence[str], gold: Sequence[str]) -> list[list[float]]:
        """The similarity of each key (a row) to each gold key."""
        return [[self.similarity(key, other) for other in gold] for key in keys]


class Stem(Rule):
    name = "stem"

    @property
    def meaning(self) -> str:
        name = language_name(self.language)
        if self.language not in STEMMED:
            return f"{RULES['exact']}, because KeyJury has no stemmer for {name}"
        return f"their {'Porter' if self.language == ENGLISH else name} stems are equal, word by word"

    def key(self, phrase: str) -> str:
        return stem_phrase(phrase, self.language)


class Substring(Rule):
    """Hussey et al. (2012), section IV: by characters, so that "know" matches "knowledge"."""

    name = "substring"
    by_equality = False

    def similarity(self, key: str, gold: str) -> float:
        return float(key in gold or gold in key)


class Graded(Rule):
    """Schutz (2008), as Hussey et al. report it in section XII."""

    name = "graded"
    by_equality = False

    def similarity(self, key: str, gold: str) -> float:
        if key in gold:
            return 1.0 if key == gold else 0.9 if gold.endswith(key) else 0.5 if gold.startswith(key) else 0.0
        return 0.8 if key.endswith(gold) else 0.7 if key.startswith(gold) else 0.0


class Semantic(Rule):
    name = "semantic"
    by_equality = False

    def __init__(self, language: str = ENGLISH) -> None:
        if language != ENGLISH:
            raise UserError(f"The rule semantic works only in English, not in {language_name(language)}.")
        super().__init__(language)
        self.vectors: dict[str, Any] = {}

    def prepare(self, phrases: Iterable[str]) -> None:
        from extraction.text.embeddings import embed

        if new := [key for key in self.keys(phrases) if key not in self.vectors]:
            self.vectors.update(zip(new, embed(new), strict=True))

    def similarity(self, key: str, gold: str) -> float:
        if key == gold:
            return 1.0
        if key not in self.vectors or gold not in self.vectors:
            self.prepare([key, gold])
        return min(max(float(self.vectors[key] @ self.vectors[gold]), 0.0), 1.0)

    def is_match(self, similarity: float) -> bool:
        return similarity >= SAME_MEANING


class Subjects(Rule):
    """Two subjects of a vocabulary match only if they are the same one, however alike their labels are.

    No two subjects share a label, so equal labels mean equal URIs. Any other phrase is left to the rule `inner`.
    """

    by_equality = False
    # It opens a subject's key. No other key starts with a space.
    MARK = " "

    def __init__(self, inner: Rule, labels: Collection[str]) -> None:
        super().__init__(inner.language)
        self.name, self.inner, self.labels = inner.name, inner, labels

    @property
    def meaning(self) -> str:
        return f"two subjects have the same URI; for other phrases, {self.inner.meaning}"

    def key(self, phrase: str) -> str:
        label = normalise(phrase)
        return self.MARK + label if label in self.labels else self.inner.key(phrase)

    def prepare(self, phrases: Iterable[str]) -> None:
        self.inner.prepare(phrases)

    def similarity(self, key: str, gold: str) -> float:
        if key.startswith(self.MARK) and gold.startswith(self.MARK):
            return float(key == gold)
        return self.inner.similarity(self._inner_key(key), self._inner_key(gold))

    def is_match(self, similarity: float) -> bool:
        return self.inner.is_match(similarity)

    def _inner_key(self, key: str) -> str:
        return self.inner.key(key) if key.startswith(self.MARK) else key


def rule_named(name: str, language: str = ENGLISH, labels: Collection[str] = ()) -> Rule:
    """`labels` are those of a controlled vocabulary, normalised."""
    for kind in (Rule, Stem, Substring, Graded, Semantic):
        if kind.name == name:
            rule = kind(language_code(language))
            return Subjects(rule, labels) if labels else rule
    raise UserError(f"There is no match rule {name!r}. Choose from {', '.join(RULES)}.")
