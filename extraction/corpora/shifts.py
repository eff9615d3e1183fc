"""A sign that lists have landed on the neighbours of their documents. It is a warning, since it can mislead."""

from collections.abc import Mapping, Sequence

from extraction.common.wording import count

ENOUGH_MORE = 2  # times as many phrases in a neighbour's text as in a document's own


def shifted_lists(lists: Mapping[str, list[str]], texts: Sequence[tuple[str, str]]) -> list[str]:
    """A warning where the phrases fit other documents better. `texts` has the ids and texts of consecutive ones."""
    lowered = [text.lower() for _, text in texts]

    def fitting(step: int) -> int:
        return sum(
            phrase.lower() in lowered[place + step]
            for place, (key, _) in enumerate(texts)
            if 0 <= place + step < len(texts)
            for phrase in lists.get(key, [])[:20]
        )

    own = fitting(0)
    for step, neighbour in ((1, "next"), (-1, "previous")):
        if (other := fitting(step)) > ENOUGH_MORE * own + 1:
            return [
                f"The lists may be off by one document: in a sample, {count(other, 'phrase')} occur in the text of "
                f"the {neighbour} document, and only {own:,} in their own. Check the ids or the order of the lines."
            ]
    return []
