"""Whether the other convention would put the sources in another order."""

from itertools import permutations

from analysis.evaluation.conventions import Convention
from analysis.evaluation.means import TIE, MeanScores, figure, means_of
from analysis.evaluation.measuring import Case, Measured
from extraction.common.wording import count


def other_order(summaries: list[MeanScores], other: Convention, measured: Measured) -> str:
    """A sentence that names the first pair that changes places, or nothing."""
    swaps = []
    for summary in summaries:
        ours, theirs = summary.of("f1"), figure(means_of(measured[summary.case]), "f1", other)
        swaps += [
            (summary.case, summary.names[ahead], summary.names[behind])
            for ahead, behind in permutations(range(len(summary.names)), 2)
            if theirs[ahead] - theirs[behind] > TIE and ours[behind] - ours[ahead] > TIE
        ]
    if not swaps:
        return ""
    case, ahead, behind = swaps[0]
    several = len({summary.case.match for summary in summaries}) > 1
    where = label(case) + (f" under the rule {case.match}" if several else "")
    more = f" It also reverses {count(len(swaps) - 1, 'other comparison')}." if len(swaps) > 1 else ""
    swap = f"it puts {ahead} above {behind} in {where}"
    return f"The {other.name} convention would order the sources differently: {swap}.{more}"


def label(case: Case) -> str:
    """Such as "present F1@5"."""
    return f"{case.phrases} F1@{case.top}".removeprefix("all ")
