"""The charts' style, and the few kinds of chart that the tables share."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from analysis.report.structure import Chart
from extraction.common.wording import plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# static/report.css gives each of these colours its counterpart for dark pages.
INK, MUTED, LINE, PAPER = "#1c2226", "#7c858c", "#d9d8d1", "#ffffff"
COLOURS = ["#0b6a6b", "#c2571a", "#5b5fc7", "#8a7400", "#b03a7c", "#2f7fc1"]
ACCENT = COLOURS[0]
MARKERS = "os^Dv"
CORNERS = [(-0.48, -0.46), (0.48, -0.46), (0.48, 0.46), (-0.48, 0.46)]
# Narrow enough that 11-point text stays legible on a phone, or in one column of a paper.
WIDTH = 4.5
GAPS = " _/-"
# A word with the gaps after it. A run of letters that is too long for a label counts as several words.
PIECE = re.compile(f"[^{GAPS}]{{1,18}}[{GAPS}]*|[{GAPS}]+")


def shortened(labels: Sequence[str], width: int = 18) -> list[str]:
    """Labels of about this width that differ wherever the full ones do: whole words go, the shared ones first."""
    pieces = [PIECE.findall(plain(label)) for label in labels]
    vocabularies = [{piece.strip(GAPS) for piece in each} for each in pieces]

    def fitted(words: list[str]) -> str:
        def joined(kept: Collection[int]) -> str:
            text = "".join(word if at in kept else "…" for at, word in enumerate(words))
            return re.sub(f"[{GAPS}]*…+", "…", text)

        def likeness(at: int) -> list[int]:
            """How much the labels that also have this word resemble this one, the nearest first."""
            own = {word.strip(GAPS) for word in words}
            return sorted((len(own & other) for other in vocabularies if words[at].strip(GAPS) in other), reverse=True)

        if len("".join(words)) <= width:
            return "".join(words)
        rarest, *others = sorted(range(len(words)), key=likeness)
        kept = [rarest]
        for at in others:
            if len(joined([*kept, at])) <= width:
                kept.append(at)
        return joined(kept)

    while len(set(found := list(map(fitted, pieces)))) < len(set(map("".join, pieces))):
        width += 2
    return found


def rows_height(rows: float) -> float:
    """The height of a chart with this many rows and one axis below them."""
    return 0.8 + 0.32 * rows


def label_rows(axes: "Axes", labels: Sequence[str]) -> None:
    """One row for each label, from the top down, over a vertical grid."""
    axes.set_yticks(range(len(labels)), shortened(labels))
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.grid(axis="x")


def legend(axes: "Axes", columns: int = 3) -> None:
    axes.figure.legend(loc="outside upper center", ncols=columns)


def bars(labels: Sequence[str], values: ArrayLike, axis: str, low: float = 0, high: float | None = None) -> Chart:
    """One bar for each label, with its figure. Without `high` the values are shares."""
    figures = np.asarray(values, float)
    form = "{:.1%}" if high is None else "{:.2f}"
    texts = ["" if np.isnan(value) else form.format(value) for value in figures]

    def draw(axes: "Axes") -> None:
        drawn = axes.barh(range(len(labels)), np.nan_to_num(figures - low), 0.62, low, color=ACCENT)
        axes.bar_label(drawn, texts, padding=4)
        label_rows(axes, labels)
        axes.set_xlabel(axis)
        axes.locator_params(axis="x", nbins=5)
        if high is None:
            axes.set_xlim(0, 1.25 * max(0.05, np.nan_to_num(figures).max()))
            axes.set_xticks([tick for tick in axes.get_xticks() if tick <= min(1, axes.get_xlim()[1])])
            axes.xaxis.set_major_formatter(lambda share, _: f"{100 * share:.3g}%")
        else:
            axes.set_xlim(low, high)

    said = ", ".join(f"{label} {text}" for label, text in zip(labels, texts, strict=True) if text)
    return Chart(draw, f"Bar chart. {axis}: {said}.", rows_height(len(labels)))


def intervals(labels: Sequence[str], figures: np.ndarray, axis: str) -> Chart:
    """A dot on a line for each label. The columns of `figures` are the value and the two ends of its interval."""
    values, low, high = figures.T

    def draw(axes: "Axes") -> None:
        axes.hlines(range(len(labels)), low, high, color=ACCENT, linewidth=2)
        axes.plot(values, range(len(labels)), "o", color=ACCENT, ms=7)
        label_rows(axes, labels)
        axes.set_xlabel(axis)
        axes.locator_params(axis="x", nbins=5)

    return Chart(draw, f"Chart of the table: {axis.lower()}, with each source's interval.", rows_height(len(labels)))


def log_bars(labels: Sequence[str], series: Mapping[str, ArrayLike], axis: str) -> Chart:
    """For each label, one bar of each series, on a logarithmic scale."""

    def draw(axes: "Axes") -> None:
        step = 0.78 / len(series)
        for at, (name, values) in enumerate(series.items()):
            offset = (at - (len(series) - 1) / 2) * step
            axes.barh(np.arange(len(labels)) + offset, values, step * 0.88, label=name, color=COLOURS[at])
        powers = 1 + int(np.log10(max(1, np.max(np.array(list(series.values()), float)))))
        axes.set_xlim(0.7, 10**powers)
        axes.set_xscale("log", subs=[])
        ticks = [10**power for power in range(0, powers + 1, 1 + powers // 5)]
        axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
        label_rows(axes, labels)
        axes.set_xlabel(f"{axis} (log scale)")
        legend(axes)

    description = f"Bar chart on a log scale of the table's columns {', '.join(series)}."
    return Chart(draw, description, rows_height(1 + len(labels) * len(series) / 2))


def lines(x: ArrayLike, series: Mapping[str, ArrayLike], across: str, up: str) -> Chart:
    """A line for each series, told apart by marker as well as by colour."""

    def draw(axes: "Axes") -> None:
        for at, (name, values) in enumerate(zip(shortened(list(series)), series.values(), strict=True)):
            style: dict[str, Any] = {"color": COLOURS[at % len(COLOURS)], "marker": MARKERS[at % len(MARKERS)]}
            # Matplotlib leaves a label that starts with an underscore out of the legend.
            axes.plot(x, values, label=f" {name}", linestyle="--" if at >= len(COLOURS) else "-", **style)
        axes.update_datalim([(np.min(x), 0)])  # a line that floats above zero would magnify small differences
        axes.autoscale_view()
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)
        axes.locator_params(axis="y", nbins=5)
        axes.set(xlabel=across, ylabel=up)
        axes.grid(axis="y")
        legend(axes, columns)

    columns = 3 if max(map(len, series)) <= 10 else 2
    description = f"Line chart of the table: {up.lower()} by {across.lower()}, with a line for each source."
    return Chart(draw, description, 2.7 + 0.25 * -(-len(series) // columns))


def heat_map(
    rows: Sequence[str], columns: Sequence[str], counts: np.ndarray, shades: np.ndarray, across: str, up: str
) -> Chart:
    """Each cell shows its count, on a shade from 0 to 1."""
    slanted = sum(map(len, shortened(columns))) > 30

    def draw(axes: "Axes") -> None:
        from matplotlib.collections import PolyCollection

        size = min(11, 330 / len(columns) / max(3, len(f"{np.nanmax(counts):.0f}")))
        cells = list(zip(*np.nonzero(~np.isnan(counts)), strict=True))
        squares = [[(x + dx, y + dy) for dx, dy in CORNERS] for y, x in cells]
        # Transparency, not a lighter colour, so that the scale holds on a dark page too.
        opacity = [0.05 + 0.5 * shades[cell] for cell in cells]
        axes.add_collection(PolyCollection(squares, facecolors=ACCENT, alpha=opacity, linewidths=0))
        for y, x in cells:
            axes.text(x, y, f"{counts[y, x]:.0f}", ha="center", va="center", size=size, in_layout=False)
        slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
        axes.set_xticks(range(len(columns)), shortened(columns), **slant)
        label_rows(axes, rows)
        axes.grid(False)
        axes.spines["bottom"].set_visible(False)
        axes.set(xlim=(-0.5, len(columns) - 0.5), xlabel=across, ylabel=up)

    return Chart(draw, "Heat map of the table's counts.", rows_height(len(rows) + (3 if slanted else 1)))
