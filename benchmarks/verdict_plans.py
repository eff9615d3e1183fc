"""Whether a plan keeps its promise."""

from collections.abc import Iterator
from zlib import crc32

import numpy as np

from tests.support.simulated.plans import Case, outcomes

CASES = {
    "No pilot": Case(None),
    "No pilot, half the difference": Case(None, (0.33, 0.27, 0.27), documents=5000),
    "No pilot, a panel of 3": Case(None, members=3),
    "Pilot of 200 by 20 judges": Case(),
    "Pilot of 200, only two sources": Case(rates=(0.36, 0.24)),
    "Pilot of 50 by 5 judges": Case((50, 5, 25), documents=2000),
    "Pilot of 1,000 by 100 judges": Case((1000, 100, 300)),
    "Pilot of 200, tastes of 1.0": Case(taste=1.0, documents=5000),
    "Pilot of 200, two of four sources poor": Case(rates=(0.46, 0.34, 0.03, 0.03)),
    "Pilot of 200, set ratings": Case(design="set-rating", documents=2000),
    "Pilot of 200, preferences": Case(rates=(0.4, 0.2, 0.2), design="set-preference", documents=2000),
    "Pilot of 150, a panel of 3": Case((150, 3, 50), members=3),
}


def plans(studies: int) -> Iterator[list[str]]:
    """The median submissions planned for 80% power, and the studies of the planned size that end with the winner."""
    studies = studies * 10 // 3  # they are quick, and the shares lie close together
    yield ["Plan", "Live", "Fixed size", "Plans that found no size"]
    for name, case in CASES.items():
        rng, cells, run = np.random.default_rng(crc32(name.encode())), [], 0
        for final in (False, True):
            sizes, won = zip(*outcomes(case, final, studies, rng), strict=True)
            cells.append(f"{np.median([size.submissions for size in sizes]):,.0f} ({np.mean(won):.0%})")
            run += len(won)
        yield [name, *cells, f"{1 - run / (2 * studies):.0%}"]
