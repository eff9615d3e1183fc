"""For the terminal. A cell is never wrapped or cut, so a wide table survives a pipe."""

from textwrap import fill

from rich.cells import cell_len

from analysis.report.renderings.cells import Cells, cells, excerpt, left_out
from analysis.report.structure import Report
from extraction.common.wording import count, plain

ROWS, LISTING_ROWS = 100, 5


def render(report: Report) -> str:
    blocks = [[plain(f"{report.title}{counted(report)}"), *map(paragraph, report.notes)]]
    for part, tables in report.parts():
        if part:
            blocks.append([f"# {part.upper()}"])
        for table in tables:
            said = [table.headline, table.meaning, table.missing]
            blocks.append([plain(table.title), "=" * cell_len(table.title), *map(paragraph, filter(None, said))])
            if grid := cells(table, report.labels, excerpt(report, table, LISTING_ROWS if table.listing else ROWS)):
                blocks.append(aligned(grid))
            after = [left_out(table, grid), table.prose, table.note]
            blocks += [[paragraph(text)] for text in after if text]
    blocks.append([f"Signature: {plain(report.signature)}"])
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def counted(report: Report) -> str:
    return (
        f" ({', '.join(count(number, noun[:-1]) for noun, number in report.counts.items())})" if report.counts else ""
    )


def paragraph(text: str) -> str:
    return fill(plain(text), 100, break_on_hyphens=False)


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
