"""Several criteria at a glance: their summaries side by side, and how they correlate."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from analysis.report import charts
from analysis.report.sections.automatic import judged_scores
from analysis.report.sections.summary import FIGURES, about_lengths, without_winner
from analysis.report.structure import Chart, Heading, Table
from analysis.report.subject import Subject
from analysis.stats.automatic import kendall
from analysis.stats.verdict.sentence import Wording
from extraction.common.wording import count

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FEWEST = 3  # lists or sources, for a correlation


def summary(parts: Sequence[Subject], summaries: Sequence[Table]) -> Table:
    """From each criterion's own summary. The data stay long, and people get a row for each source."""
    frames = [table.frame.assign(criterion=table.criterion) for table in summaries if table.frame is not None]
    views = [table.view.set_index("source") for table in summaries if table.view is not None]
    # Criteria may have different scales, so the sources are ordered by their mean rank.
    places = pd.concat([frame.set_index("source")["mean"].rank(ascending=False) for frame in frames], axis=1)
    order = places.mean(axis=1).sort_values(kind="stable").index
    scales = [part.votes.setup.scale for part in parts]
    design, one_scale = parts[0].votes.design, len(set(scales)) == 1
    columns: dict[Heading | str, list] = {"source": order.tolist()}
    for part, view, scale in zip(parts, views, scales, strict=True):
        name = part.criterion if one_scale or not scale else f"{part.criterion} ({scale})"
        columns[Heading(name)] = [view["mean"].get(source) for source in order]
    if unequal := [(part, view) for part, view in zip(parts, views, strict=True) if "good" in view]:
        columns["offered"] = [unequal[0][1]["offered"].get(source) for source in order]
        for part, view in unequal:
            columns[Heading(f"Good: {part.criterion}")] = [view["good"].get(source) for source in order]
    marks = {cell.mark for view in views for cell in view["mean"]}
    scopes = {Wording(part.verdict, part.votes.setup).scope for part in parts}
    scope = scopes.pop() if len(scopes) == 1 else "for the judges or documents that its verdict names"
    alphas = [
        f"{frame['criterion'].iloc[0]} {alpha:z.2f}" for frame in frames if pd.notna(alpha := frame["alpha"].iloc[0])
    ]
    legend = [
        "Bold: the best score on that criterion, among the sources that no other beats.",
        f"† Significantly worse than the best, {scope}." if "†" in marks else "",
        f"‡ Significantly worse than the best, {scope} and in general." if "‡" in marks else "",
        about_lengths(unequal[0][0]) if unequal else "",
        without_winner([part.verdict for part in parts]),
        f"Agreement between judges (Krippendorff’s α): {', '.join(alphas)}." if alphas else "",
    ]
    scale = f" ({scales[0]})" if scales[0] and one_scale else ""
    sizes = {
        f" ({count(len(part.verdict.submitted), 'submission')} by {count(len(part.votes.judges), 'judge')})"
        for part in parts
    }
    size = sizes.pop() if len(sizes) == 1 else ""
    return Table(
        "summary",
        "Summary",
        f"{design.score_heading}{scale} of each source on each criterion{size}. Each criterion has its own verdict, "
        "with its own error rate of 5%.",
        pd.concat(frames, ignore_index=True),
        parts[0].no_votes,
        chart(parts, [frame.set_index("source").reindex(order) for frame in frames]),
        note="" if parts[0].no_votes else " ".join(filter(None, legend)),
        view=pd.DataFrame(columns, dtype=object),
        digits=max(table.digits for table in summaries),
        whole=True,
    )


def chart(parts: Sequence[Subject], frames: list[pd.DataFrame]) -> Chart:
    """A row for each source, with an interval for each criterion. Different scales are stretched to run from 0 to 1."""
    figures, axis = [frame[FIGURES].to_numpy().T for frame in frames], parts[0].votes.design.score_heading
    scales = [(part.votes.setup.low, part.votes.setup.high) for part in parts]
    if len(set(scales)) > 1:
        figures = [(each - low) / (high - low) for each, (low, high) in zip(figures, scales, strict=True)]
        axis += " (each scale from 0 to 1)"
    labels = [parts[0].labels[source] for source in frames[0].index]
    names = charts.shortened([part.criterion for part in parts], 12)

    def draw(axes: "Axes") -> None:
        for at, (values, low, high) in enumerate(figures):
            rows = np.arange(len(labels)) + 0.7 * ((at + 0.5) / len(parts) - 0.5)
            colour, marker = charts.COLOURS[at % len(charts.COLOURS)], charts.MARKERS[at % len(charts.MARKERS)]
            axes.hlines(rows, low, high, color=colour, linewidth=2)
            axes.plot(values, rows, marker, color=colour, label=f" {names[at]}")
        charts.label_rows(axes, labels)
        charts.legend(axes)
        axes.set_xlabel(axis)
        axes.locator_params(axis="x", nbins=5)

    height = charts.rows_height(len(labels) * (0.4 + len(parts) / 4) + len(parts) / 3)
    return Chart(draw, f"Chart of the table: {axis.lower()}, with an interval for each source and criterion.", height)


def correlations(subject: Subject) -> Table:
    grids = {
        each.name: pd.DataFrame(judged_scores(each.votes), each.votes.documents, list(each.votes.sources))
        for each in subject.criteria
    }
    rows = []
    for one, other in combinations(grids, 2):
        both = np.stack([grid.to_numpy() for grid in grids[one].align(grids[other], join="inner")])
        seen = ~np.isnan(both).any(axis=0)
        lists = pd.DataFrame(both[:, seen].T.round(12))
        rho = lists.corr("spearman", min_periods=FEWEST).iloc[0, 1]
        judged = seen.any(axis=0)
        means = np.where(seen, both, 0).sum(axis=1)[:, judged] / seen.sum(axis=0)[judged]
        tau = kendall(means[:1], means[1:])[0] if judged.sum() >= FEWEST else np.nan
        rows.append((one, other, len(lists), rho, tau))
    return Table(
        "criteria_correlations",
        "How the criteria correlate",
        "Spearman’s ρ compares the mean scores of single lists (one source on one document). Kendall’s τ compares "
        "the order of the sources. A value near 1 means that the two criteria tell much the same story.",
        pd.DataFrame(rows, columns=["criterion", "other_criterion", "lists", "rho", "tau"]),
        subject.no_votes,
        headings={"rho": "ρ (lists)", "tau": "τ (sources)"},
        digits=2,
    )


def scores(summary: Table) -> Table:
    """One criterion's summary, with its intervals and ranks. The wide summary has no room for them."""
    return replace(summary, name="intervals", title=f"Scores and intervals ({summary.criterion})")
