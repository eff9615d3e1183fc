"""The tables of Hussey et al. (2012), sections VIII to XI. A source counts only on the pages that drew it."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd
from scipy import special

from analysis.stats.votes import Votes
from extraction.text.match import Rule


def ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """NaN, which every rendering shows as undefined, where the whole is zero."""
    return part / np.where(whole == 0, np.nan, whole)


def selections(votes: Votes, available: Sequence[int] | None = None) -> pd.DataFrame:
    def by_source(values: pd.Series | None) -> np.ndarray:
        return np.bincount(votes.scores["source"], values, len(votes.sources)).astype(int)

    pages, possible, selected = by_source(None), by_source(votes.scores["shown"]), by_source(votes.scores["total"])
    return pd.DataFrame(
        {
            "source": votes.sources,
            "available": available,
            "submissions": pages,
            "possible": possible,
            "selected": selected,
            "submissions_with_selection": by_source(votes.scores["total"] > 0),
            "mean_selected": ratio(selected, pages),
            "judged_precision": ratio(selected, possible),
        }
    )


def together(votes: Votes, column: str) -> np.ndarray:
    """[source, other]: the source's sum of a column of `scores`, over the pages that drew the other too."""
    grid = votes.matrix(votes.scores[column])
    return np.nan_to_num(grid).T @ ~np.isnan(grid)


def cooccurrence(votes: Votes, rule: Rule) -> pd.DataFrame:
    """Ticked phrases of each source that match one that the other offered on the page; null if the two never met."""
    size = len(votes.sources)
    is_ticked = votes.phrases["value"].to_numpy() > 0
    ticked = votes.phrases.loc[is_ticked, ["submission", "source", "phrase"]].reset_index(drop=True)
    found = offered_equal(votes, is_ticked, rule) if rule.by_equality else offered_alike(votes, ticked, rule)
    row, other = np.divmod(np.flatnonzero(found), size)
    pair = ticked["source"].to_numpy(np.intp)[row] * size + other
    counts = np.bincount(pair, minlength=size * size).reshape(size, size).astype(float)
    drawn = ~np.isnan(votes.matrix(1))
    if len(votes):
        counts[drawn.T.astype(float) @ drawn == 0] = np.nan
    return pd.DataFrame(
        {
            "source": np.repeat(votes.sources, size),
            "other": np.tile(votes.sources, size),
            "count": pd.array(counts.ravel(), "Int64"),
            "share": ratio(counts, together(votes, "total")).ravel(),
        }
    )


def offered_equal(votes: Votes, is_ticked: np.ndarray, rule: Rule) -> np.ndarray:
    """For each ticked row and each source: whether that source offered a phrase with the same key on the page."""
    cells = votes.cells
    if rule.name != "exact":  # phrase codes already follow the exact rule
        text, distinct = pd.factorize(votes.wording["text"].to_numpy())
        keys = pd.factorize(np.array([rule.key(phrase) for phrase in distinct], object))[0][text]
        submission, phrase = (votes.phrases[name].to_numpy(np.int64) for name in ("submission", "phrase"))
        cells = pd.factorize(submission * len(keys) + keys[phrase])[0]
    ticked = cells[is_ticked]
    row = np.full(int(cells.max(initial=0)) + 1, len(ticked), np.int32)  # the last row takes what nobody ticked
    row[ticked] = np.arange(len(ticked), dtype=np.int32)
    offered = np.zeros((len(ticked) + 1, len(votes.sources)), bool)
    offered[row[cells], votes.phrases["source"].to_numpy()] = True
    return offered[row[ticked]]


def offered_alike(votes: Votes, ticked: pd.DataFrame, rule: Rule) -> np.ndarray:
    """The same for the rules that have to compare phrases two at a time."""
    texts = votes.wording["text"].tolist()
    rule.prepare(texts)
    keys = [rule.key(text) for text in texts]
    pages: list[list[tuple[int, int]]] = [[] for _ in range(len(votes))]
    for submission, source, phrase in votes.phrases[["submission", "source", "phrase"]].to_numpy().tolist():
        pages[submission].append((source, phrase))

    @cache
    def offering(phrase: int, page: tuple[tuple[int, int], ...]) -> list[int]:
        return [source for source, other in page if rule.is_match(rule.similarity(keys[phrase], keys[other]))]

    found = np.zeros((len(ticked), len(votes.sources)), bool)
    for row, (submission, phrase) in enumerate(ticked[["submission", "phrase"]].to_numpy().tolist()):
        found[row, offering(phrase, tuple(pages[submission]))] = True
    return found


def precision_recall(votes: Votes, pairs: pd.DataFrame, gold: str) -> pd.DataFrame:
    """From the co-occurrences with the gold source, over the pages that drew both."""
    at, possible = votes.sources.index(gold), together(votes, "shown")
    matched = pairs["count"][pairs["other"] == gold].to_numpy(float, na_value=np.nan)
    precision, recall = ratio(matched, possible[:, at]), ratio(matched, possible[at])
    f1 = np.where(precision + recall == 0, 0, ratio(2 * precision * recall, precision + recall))
    return pd.DataFrame({"source": votes.sources, "precision": precision, "recall": recall, "f1": f1})


def anova(votes: Votes) -> pd.DataFrame:
    """One-way, over each submission's ticks for each source that its page drew."""
    ticks = votes.scores["total"]
    means = ticks.groupby(votes.scores["source"]).transform("mean")
    groups = votes.scores["source"].nunique()
    squares = np.array([((means - ticks.mean()) ** 2).sum(), ((ticks - means) ** 2).sum()], float)
    df = np.array([max(groups - 1, 0), len(ticks) - groups])
    between, within = ratio(squares, df)
    f = between / within if within > 0 else np.nan
    return pd.DataFrame(
        {
            "term": ["between", "within", "total"],
            "sum_squares": [*squares, squares.sum()] if len(ticks) else np.nan,
            "df": [*df, df.sum()],
            "mean_square": [between, within, np.nan],
            "f": [f, np.nan, np.nan],
            "p": [special.fdtrc(*df, f), np.nan, np.nan],
        }
    )
