"""The table of a study's judges. It names them, so it is for researchers only and no part of the report."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
import pandas as pd

from analysis.cleansing.bursts import bursts_of
from analysis.report.structure import Table
from analysis.stats.careless import describe_judges
from analysis.stats.votes import Votes
from analysis.stored_votes import columns, criteria_of, decoded
from judging.models import Study


def assess(study: Study, criteria: Sequence[Votes]) -> pd.DataFrame:
    """From the uncleansed votes on each criterion, so that excluding one judge never flags the next."""
    if study.imported:  # neither the times nor the order on the page are known
        return over_criteria([describe_judges(votes) for votes in criteria])
    sided = criteria[0].design.paired
    ids, seconds, attentive, values = columns(study.answers.all(), ["id", "seconds", "attentive"], ["values"])
    sides = [1, 2] @ np.array(list(decoded(values))).reshape(-1, 2, len(criteria)) if sided else None
    found = []
    for at, votes in enumerate(criteria):
        side = np.nan if sides is None else sides[:, at]
        traces = pd.DataFrame({"seconds": seconds, "attentive": attentive, "side": side}, index=ids, dtype=float)
        traces = traces.reindex(votes.submissions["id"].to_numpy(int)).reset_index(drop=True)
        found.append(describe_judges(votes, traces))
    return over_criteria(found)


def over_criteria(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """One row for each judge, with the means of their figures. A flag needs half of the criteria that they judged.

    A flag on any one criterion would multiply the false flags, and one on all would miss too many careless judges.
    """
    if len(tables) == 1:
        return tables[0]
    rows = pd.concat(tables, ignore_index=True)
    flags = defaultdict(list)
    for judge, found in zip(rows["judge"], rows.pop("flags"), strict=True):
        flags[judge].append(found)
    how = {name: "max" if rows[name].dtype.kind == "i" else "mean" for name in rows.columns.drop("judge")}
    judges = rows.groupby("judge", sort=False).agg(how).reset_index()
    return judges.assign(
        flags=[
            [flag for flag, times in Counter(chain(*flags[judge])).items() if 2 * times >= len(flags[judge])]
            for judge in judges["judge"]
        ]
    )


@lru_cache(maxsize=4)
def assessed(study: Study, version: str) -> pd.DataFrame:
    """Remembered, since a researcher turns the pages of one and the same table."""
    return assess(study, [each.votes for each in criteria_of(study, cleansed=False)])


def excluded_judges(study: Study) -> set[str]:
    return set(study.exclusions.in_force().exclude(judge=None).values_list("judge__code", flat=True))


def judges_of(study: Study) -> pd.DataFrame:
    """Those who have answered, the flagged first."""
    judges = assessed(study, study.version())
    origins = {burst.origin for burst in bursts_of(study)}
    burst = {code: origin for code, origin in study.judges.values_list("code", "origin") if origin in origins}
    names = judges["judge"]
    judges = judges.assign(burst=names.map(burst.get), excluded=names.isin(excluded_judges(study)))
    return flagged_first(judges.join(background(study), on="judge"))


def background(study: Study) -> pd.DataFrame:
    """By judge: when they consented, and what they said about themselves."""
    options, rows = study.options, {}
    if options.consent or options.ask:
        for code, created, about in study.judges.values_list("code", "created", "about"):
            consent = {"consented": created.isoformat(timespec="seconds")} if options.consent else {}
            rows[code] = consent | {f"asked: {question}": about.get(question) for question, _ in options.questions}
    return pd.DataFrame(rows.values(), index=pd.Index(rows, dtype=str))


def flagged_first(judges: pd.DataFrame) -> pd.DataFrame:
    return judges.iloc[np.argsort([-len(flags) for flags in judges["flags"]], kind="stable")]


def judges_table(judges: pd.DataFrame) -> Table:
    return Table(
        "judges",
        "Judges",
        "“Same answer” is the share of a judge's submissions that give the same answer throughout. “Agreement” "
        "is their correlation with other judges. A flag is only a warning, and does not exclude anyone.",
        judges.assign(flags=[", ".join(flags) for flags in judges["flags"]]),
        "" if len(judges) else "There are no submissions yet.",
        digits=2,
    )
