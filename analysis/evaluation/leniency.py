"""Putting a top-up's votes on the scale of the earlier pages, by the phrases that it repeats."""

from collections.abc import Collection

import numpy as np
import pandas as pd

# Two ways to correct a vote. Judges may add the same amount to every grade, or multiply the odds of every grade.
# These differ where the repeats are nearer to an end of the scale than the new phrases, so a winner needs both.
CORRECTED = ["shifted", "by_odds"]


def tied_pages(votes: pd.DataFrame, top_ups: Collection[int]) -> pd.DataFrame:
    """Each page's votes, and the phrases that top-ups add to it, as that page's judge would have graded them.

    Takes round, submission, document, phrase (a code that belongs to one document), gain and cast.
    Gives the same with CORRECTED, where `round` is the one whose votes are used.
    """
    votes = votes.assign(**dict.fromkeys(CORRECTED, votes["gain"]))
    pages = votes[~votes["round"].isin(top_ups)]
    for number in sorted(top_ups):
        own = votes[votes["round"] == number]
        alone = own[~own["document"].isin(pages["document"])]  # its earlier votes have been withdrawn or excluded
        pages = pd.concat([pages, added(pages, own), alone], ignore_index=True)
    return pages


def added(pages: pd.DataFrame, top_up: pd.DataFrame) -> pd.DataFrame:
    """Each document is corrected by its own repeats, so a test over documents includes the correction's noise."""
    now = top_up.groupby(["round", "document", "phrase"], as_index=False).agg({"gain": "mean", "cast": "all"})
    again = pages["phrase"].map(now[now["cast"]].set_index("phrase")["gain"])
    repeats = pages.assign(again=again)[again.notna() & pages["cast"]]
    means = repeats.groupby(["submission", "document"], as_index=False)[["again", *CORRECTED]].mean()
    new = means.merge(now, on="document").merge(
        pages[["submission", "phrase"]], how="left", on=["submission", "phrase"], indicator=True
    )
    new = new[new["_merge"] == "left_only"]
    gain, again, shifted, by_odds = new[["gain", "again", *CORRECTED]].to_numpy(float).T
    return new[pages.columns].assign(shifted=gain - again + shifted, by_odds=with_same_odds(gain, again, by_odds))


def with_same_odds(gain: np.ndarray, again: np.ndarray, before: np.ndarray) -> np.ndarray:
    """Divides the odds of the new phrases' mean by the repeats' odds ratio.

    Each phrase gets its share of the result, to first order (the delta method), so that it keeps its noise.
    """
    values = np.array([gain, again, before])
    means = (values.sum(axis=1).clip(0, len(gain)) + 0.5) / (len(gain) + 1)  # never 0 or 1
    odds = means / (1 - means)
    corrected = 1 / (1 + odds[1] / (odds[0] * odds[2]))
    slopes = np.array([1, -1, 1]) * corrected * (1 - corrected) / (means * (1 - means))
    return corrected + slopes @ (values - means[:, None])
