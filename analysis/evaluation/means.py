"""From each document's scores to a corpus's figures, with their intervals and paired tests."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from analysis.evaluation.conventions import CONVENTIONS, Convention
from analysis.evaluation.measuring import VALUES, Case, Measured, share
from analysis.evaluation.selection import Selection
from analysis.evaluation.settings import Settings
from analysis.stats import resampling

Row = dict[str, Any]
Means = dict[str, np.ndarray]  # by the names in VALUES; the last axis is selection.runs
SIGNIFICANT = 0.05
TIE = 1e-12  # figures that are closer than this differ only by rounding


def figure(means: Means, measure: str, convention: Convention) -> np.ndarray:
    """Every figure follows from means over the documents, so one resampling of those serves them all."""
    match measure:
        case "f1" if convention.f1_of_means:
            return share(2 * means["precision"] * means["recall"], means["precision"] + means["recall"])
        case "micro_precision":
            return share(means["credit"], means["given"])
        case "micro_recall":
            return share(means["credit"], means["wanted"])
        case "micro_f1":
            return share(2 * means["credit"], means["given"] + means["wanted"])
    return means[measure]


def named(array: np.ndarray, names: list[str] = VALUES) -> Means:
    return dict(zip(names, np.moveaxis(array, -1, 0), strict=True))


def means_of(values: np.ndarray) -> Means:
    return named(values.mean(axis=0) if len(values) else np.full(values.shape[1:], np.nan))


@dataclass(frozen=True, eq=False)
class MeanScores:
    """The figures of one case."""

    selection: Selection
    convention: Convention
    case: Case
    documents: int
    means: Means
    resampled: Means  # in each bootstrap resample
    flipped: Means  # with each document's sign drawn at random; only for the values that are tested

    @property
    def names(self) -> list[str]:
        return [run.name for run in self.selection.sources]

    def of(self, measure: str) -> np.ndarray:
        return figure(self.means, measure, self.convention)

    def interval(self, measure: str, at: int) -> tuple[float, float]:
        return resampling.interval(figure(self.resampled, measure, self.convention)[:, at])

    def row(self, source: str, **figures: Any) -> Row:
        case = {"top": self.case.top, "match": self.case.match, "phrases": self.case.phrases}
        return {"corpus": self.selection.name, "source": source, **case, **figures, "convention": self.convention.name}

    def by_chance(self, measure: str, one: int, other: int) -> np.ndarray:
        """The difference between two sources, if chance decides in each document which list is whose."""
        swapped = {}
        for name, flipped in self.flipped.items():
            lead = np.outer(flipped[:, one] - flipped[:, other], [1, -1])
            swapped[name] = (self.means[name][one] + self.means[name][other] + lead) / 2
        first, second = figure(swapped, measure, self.convention).T
        return first - second

    def pairs(self, measure: str) -> Iterator[Row]:
        """Each pair of sources, the better one first."""
        if self.documents < 2 or len(self.names) < 2:
            return
        means, resampled, rows = self.of(measure), figure(self.resampled, measure, self.convention), []
        for one, other in combinations(np.argsort(-means[: len(self.names)], kind="stable"), 2):
            difference = means[one] - means[other]
            low, high = resampling.interval(resampled[:, one] - resampled[:, other])
            p = resampling.p_value(difference, self.by_chance(measure, one, other))
            figures = {"measure": measure, "difference": difference, "low": low, "high": high, "p": p}
            rows.append((self.names[one], {"other": self.names[other], **figures}))
        adjusted = resampling.holm(np.array([figures["p"] for _, figures in rows]))
        yield from (self.row(name, **figures, holm_p=p) for (name, figures), p in zip(rows, adjusted, strict=True))

    @cached_property
    def best(self) -> list[str]:
        """The sources with the highest F1. There is none if all are level."""
        scores = self.of("f1")[: len(self.names)]
        best = [name for name, score in zip(self.names, scores, strict=True) if score >= scores.max() - TIE]
        return best if len(best) < len(self.names) else []

    @cached_property
    def winner(self) -> str | None:
        """The source whose F1 is significantly higher than that of every other one."""
        beaten = [row for row in self.pairs("f1") if [row["source"]] == self.best and row["holm_p"] < SIGNIFICANT]
        return self.best[0] if self.best and len(beaten) == len(self.names) - 1 else None


def summarise(selection: Selection, measured: Measured, settings: Settings) -> list[MeanScores]:
    convention, seed = CONVENTIONS[settings.convention], settings.seed
    for_f1 = ["precision", "recall"] if convention.f1_of_means else ["f1"]
    tested = for_f1 if settings.brief else [*for_f1, "accuracy"]
    resampled = drawn(measured, for_f1 if settings.brief else VALUES, resampling.bootstrap_means, seed)
    flipped = drawn(measured, tested, resampling.flipped_means, seed) if len(selection.sources) > 1 else {}
    return [
        MeanScores(selection, convention, case, len(values), means_of(values), resampled[case], flipped.get(case, {}))
        for case, values in measured.items()
    ]


def drawn(
    measured: Measured, names: list[str], draw: Callable[[np.ndarray, int], np.ndarray], seed: int
) -> dict[Case, Means]:
    """Cases with equally many documents would get the same random draws, so these are made only once."""
    found: dict[Case, Means] = {}
    columns = [VALUES.index(name) for name in names]
    for size in {len(values) for values in measured.values()}:
        cases = [case for case, values in measured.items() if len(values) == size]
        together = np.stack([measured[case][:, :, columns] for case in cases], axis=1)
        means = np.full((1, *together.shape[1:]), np.nan)  # one document has no interval
        if size > 1:
            means = draw(together.reshape(size, -1), seed).reshape(-1, *together.shape[1:])
        found |= {case: named(means[:, at], names) for at, case in enumerate(cases)}
    return found
