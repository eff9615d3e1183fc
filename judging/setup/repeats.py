"""Which earlier phrases a top-up's page repeats, to measure how much more lenient its judges are."""

import random
from collections.abc import Collection, Sequence


def choose_repeats(
    asked: Collection[str],
    offered: Collection[str],
    earlier: Sequence[Collection[str]],
    judged: Collection[str],
    rng: random.Random,
) -> list[str]:
    """One repeat for each phrase without votes, on one document's page. All phrases are given by their keys.

    `asked` are the phrases that need votes, and `offered` are all those of the top-up's sources. `earlier` has each
    earlier source's phrases, oldest source first, and `judged` are the phrases that have votes.

    The first choice are the phrases that the most similar earlier source offers and the new ones do not, because
    those two are then judged side by side where they differ. Grades play no part: a phrase that was chosen for
    a high grade would tend to get a lower one next time, and the judges would seem stricter than they are.
    """
    ours, spare = set(offered), sorted(set(judged).difference(asked))
    closest = max(reversed(earlier), key=lambda theirs: len(ours.intersection(theirs)), default=())
    rng.shuffle(spare)
    spare.sort(key=lambda phrase: (phrase in ours, phrase not in closest))
    return spare[: max(1, len(set(asked).difference(judged)))]
