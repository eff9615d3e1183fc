"""As plain text. The whole report never wraps a cell, so that a wide table survives a pipe."""

from dataclasses import replace
from textwrap import fill, wrap

from rich.cells import cell_len

from analysis.report.first_look import first_look
from analysis.report.renderings.cells import Cells, cells, excerpt, left_out
from analysis.report.structure import Report
from extraction.common.wording import count, plain

ROWS, LISTING_ROWS = 100, 5
WIDTH, NARROWEST = 100, 24  # of the terminal, and of a column that wraps


def first_page(report: Report) -> str:
    """What the terminal shows unasked. It fits the width, and names the other tables."""
    shown = first_look(report.parts()[0][1])
    others = dict.fromkeys(table.name for table in report.tables if not table.missing)
    page = replace(report, tables=shown, command="")
    if names := ", ".join(name for name in others if name not in [table.name for table in shown]):
        page = replace(
            page, command=f"Further tables: {names}. Show one with --table NAME, or save all with --output FILE."
        )
    return render(page, fit=True)


def render(report: Report, fit: bool = False) -> str:
    blocks = [[paragraph(f"{report.title}{counted(report)}"), *map(paragraph, report.notes)]]
    for part, tables in report.parts():
        if part:
            blocks.append([f"# {part.upper()}"])
        for table in tables:
            said = [table.headline, table.meaning, table.missing]
            blocks.append([plain(table.title), "=" * cell_len(table.title), *map(paragraph, filter(None, said))])
            if grid := cells(table, report.labels, excerpt(report, table, LISTING_ROWS if table.listing else ROWS)):
                blocks += fitted(grid) if fit else [aligned(grid)]
            after = [left_out(table, grid), table.prose, table.note]
            blocks += [[paragraph(text)] for text in after if text]
    if fit and report.command:
        blocks.append([paragraph(report.command)])
    signature = f"Signature: {plain(report.signature)}"
    blocks.append([paragraph(signature) if fit else signature])
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def counted(report: Report) -> str:
    return (
        f" ({', '.join(count(number, noun[:-1]) for noun, number in report.counts.items())})" if report.counts else ""
    )


def paragraph(text: str) -> str:
    return fill(plain(text), WIDTH, break_on_hyphens=False)


def fitted(grid: Cells) -> list[list[str]]:
    """Blocks of lines within the width. A last column of words wraps, and further columns of figures follow below."""
    everything = list(range(len(grid.headings)))

    def width(columns: list[int]) -> int:
        return max(map(cell_len, aligned(grid.only(columns))))

    if width(everything) <= WIDTH or len(everything) == 1:
        return [aligned(grid)]
    if not grid.numeric[-1]:
        start = width(everything[:-1]) + 2
        indent = start if WIDTH - start >= NARROWEST else 4
        lines = []
        for left, words in zip(aligned(grid.only(everything[:-1])), aligned(grid.only(everything[-1:])), strict=True):
            first, *more = wrap(words if words.strip("-") else words[: WIDTH - indent], WIDTH - indent) or [""]
            if indent == start:
                lines.append(left + " " * (start - cell_len(left)) + first)
            else:
                lines, more = [*lines, left], [first, *more]
            lines += [" " * indent + line for line in more]
        return [lines]
    names = everything[: max(1, grid.numeric.index(True))]
    blocks = [names]
    for at in everything[len(names) :]:
        if blocks[-1] != names and width([*blocks[-1], at]) > WIDTH:
            blocks.append(names)
        blocks[-1] = [*blocks[-1], at]
    return [aligned(grid.only(columns)) for columns in blocks]


def aligned(grid: Cells) -> list[str]:
    columns = []
    for at, right in enumerate(grid.numeric):
        texts = [plain(grid.headings[at]), *with_marks(grid, at)]
        width = max(map(cell_len, texts))
        gaps = [" " * (width - cell_len(text)) for text in texts]
        heading, *body = (gap + text if right else text + gap for gap, text in zip(gaps, texts, strict=True))
        column = [heading]
        for row, text in enumerate(body):
            column += (["-" * width] if row == 0 or row in grid.breaks else []) + [text]
        columns.append(column)
    return ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]


def with_marks(grid: Cells, at: int) -> list[str]:
    """One column's texts. Bold is written **thus**, and the digits stay in line whatever follows them."""
    ends = {row: ("**" if each.best else "", each.mark) for (row, column), each in grid.marked.items() if column == at}
    room = max((cell_len(bold + mark) for bold, mark in ends.values()), default=0)
    texts = []
    for number, row in enumerate(grid.rows):
        bold, mark = ends.get(number, ("", ""))
        texts.append(f"{bold}{plain(row[at])}{bold + mark:<{room}}")
    return texts
