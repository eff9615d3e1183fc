"""Intervals and paired tests over documents. Rows are documents; every column is resampled in the same draw."""

from collections.abc import Iterator

import numpy as np

RESAMPLES = 2000
FLIPS = 9999
FEWEST_DOCUMENTS = 5
CELLS = 2_000_000  # of weights at a time, which bounds the memory


def batches(total: int, rows: int) -> Iterator[int]:
    size = max(1, CELLS // rows)
    for start in range(0, total, size):
        yield min(size, total - start)


def bootstrap_means(values: np.ndarray, seed: int = 0, resamples: int = RESAMPLES) -> np.ndarray:
    """The columns' means in each resample of the rows."""
    random, rows = np.random.default_rng(seed), len(values)
    means = []
    for size in batches(resamples, rows):
        drawn = random.integers(rows, size=(size, rows)) + rows * np.arange(size)[:, None]
        means.append(np.bincount(drawn.ravel(), minlength=size * rows).reshape(size, rows) @ values / rows)
    return np.concatenate(means)


def observed_and_resampled(values: np.ndarray) -> np.ndarray:
    """The columns' means as observed, and then in each resample if there are enough rows for an interval."""
    again = [bootstrap_means(values, resamples=1000)] if len(values) >= FEWEST_DOCUMENTS else []
    return np.vstack([values.mean(axis=0), *again])


def interval(resampled: np.ndarray) -> tuple[float, float]:
    """The 95% percentile interval, over the resamples in which the figure is defined."""
    defined = resampled[~np.isnan(resampled)]
    if not len(defined):
        return np.nan, np.nan
    low, high = np.quantile(defined, [0.025, 0.975])
    return float(low), float(high)


def flipped_means(values: np.ndarray, seed: int = 0) -> np.ndarray:
    """The columns' means with each row's sign drawn at random.

    Flipping a row's difference swaps its two sources, so one column minus another gives that pair's difference
    as chance alone would make it.
    """
    random, rows = np.random.default_rng(seed), len(values)
    total, means = values.sum(axis=0), []
    for size in batches(FLIPS, rows):
        bits = np.unpackbits(np.frombuffer(random.bytes(size * rows // 8 + 1), np.uint8), count=size * rows)
        means.append((2 * (bits.reshape(size, rows).astype(float) @ values) - total) / rows)
    return np.concatenate(means)


def p_value(observed: float, by_chance: np.ndarray) -> float:
    """Two-sided. The observed arrangement counts as one of the draws, so p is never zero."""
    return (np.count_nonzero(np.abs(by_chance) >= abs(observed) - 1e-12) + 1) / (len(by_chance) + 1)


def holm(p: np.ndarray) -> np.ndarray:
    """The p-values adjusted for their number (Holm 1979)."""
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)
