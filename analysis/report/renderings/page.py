"""Tables as HTML: cards for the dashboard and other pages, and the whole report as one file that needs no other."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from analysis.report.renderings.cells import Cells, cells, excerpt, left_out
from analysis.report.structure import Marked, Report, Table

STYLESHEETS = ["base.css", "research.css", "report.css"]
BESIDE = 56  # characters across: a table up to this width fits beside its chart
ONE_LINE = 24  # characters, up to which a column never wraps


@dataclass(frozen=True)
class Card:
    table: Table
    grid: Cells | None
    markup: str  # the <table>
    chart: str  # the <svg>

    @property
    def cut(self) -> str:
        return left_out(self.table, self.grid)

    @property
    def wide(self) -> bool:
        if not self.grid:
            return False
        words = [max(heading.split() or [""], key=len) for heading in self.grid.headings]
        widths = [max(map(len, column)) for column in zip(words, *self.grid.rows, strict=True)]
        return sum(2 + min(width, ONE_LINE) for width in widths) > BESIDE  # longer texts wrap


def card(table: Table, labels: dict[str, str], part: slice = slice(None)) -> Card:
    grid, chart = cells(table, labels, part), ""
    if table.chart and not table.missing:
        from analysis.report.renderings.figures import inline_svg

        chart = mark_safe(inline_svg(table.chart, table.key))
    return Card(table, grid, grid_html(grid, table.grouped) if grid else "", chart)


def grid_html(grid: Cells, grouped: bool) -> SafeString:
    """Built here because a template takes ten times as long for each cell.

    The first column stays in view while the rest scrolls, so it must name the row. Groups become subheadings for that.
    """
    kinds = []
    for numeric, *column in zip(grid.numeric, *grid.rows, strict=True):
        long = max(map(len, column)) > ONE_LINE
        kinds.append(' class="number"' if numeric else ' dir="auto"' + (' class="long"' if long else ""))
    columns = range(grouped, len(kinds))
    head = "".join(f"<th{kinds[at]}>{escape(grid.headings[at])}</th>" for at in columns)
    body = []
    for number, texts in enumerate(grid.rows):
        if grouped and (not number or texts[0] != grid.rows[number - 1][0]):
            name = f'<th colspan="{len(columns)}" scope="rowgroup"><bdi>{escape(texts[0])}</bdi></th>'
            body.append(("</tbody><tbody>" if number else "") + f'<tr class="group">{name}</tr>')
        row = "".join(f"<td{kinds[at]}>{with_mark(texts[at], grid.marked.get((number, at)))}</td>" for at in columns)
        body.append(f'<tr class="break">{row}</tr>' if number in grid.breaks else f"<tr>{row}</tr>")
    return mark_safe(f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(body)}</tbody></table>")


def with_mark(text: str, marked: Marked | None) -> str:
    markup = f"<strong>{escape(text)}</strong>" if marked and marked.best else escape(text)
    return f'{markup}<sup class="mark">{escape(marked.mark)}</sup>' if marked and marked.mark else markup


def in_parts(report: Report, rows: Callable[[Table], slice]) -> list[tuple[str, list[Card]]]:
    """The cards under the headings of the report's parts."""
    return [(part, [card(table, report.labels, rows(table)) for table in tables]) for part, tables in report.parts()]


def render(report: Report) -> str:
    css = "\n".join(Path(str(finders.find(name))).read_text("utf-8") for name in STYLESHEETS)
    parts = in_parts(report, lambda table: excerpt(report, table, 2_000))
    return render_to_string("report/file.html", {"report": report, "parts": parts, "css": mark_safe(css)})
