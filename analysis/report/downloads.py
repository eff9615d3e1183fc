"""A report, one of its tables or one of its charts as a file."""

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header

from analysis.report.renderings import render
from analysis.report.structure import Report
from extraction.errors import UserError

FILES = {
    "txt": "text/plain; charset=utf-8",
    "json": "application/json",
    "csv": "text/csv; charset=utf-8",
    "tex": "application/x-tex; charset=utf-8",
    "html": "text/html; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
    "png": "image/png",
}
BYTE_ORDER_MARK = "\ufeff"  # without it, Excel reads CSV in the computer's own code page
CHARTS = ("svg", "pdf", "png")


def contents(report: Report, ending: str) -> bytes:
    """A chart's ending takes a report of one table."""
    if ending == "xlsx":
        from analysis.report.renderings.sheets import workbook

        return workbook(report)
    if ending in CHARTS:
        from analysis.report.renderings.figures import figure

        drawn = {table.key: table.chart for table in report.tables if table.chart and not table.missing}
        if not drawn:
            raise UserError(f"There is no chart to save. {report.tables[0].missing}".strip())
        if len(drawn) > 1:
            raise UserError(f"A file holds one chart. Choose from {', '.join(drawn)}.", command="Use --table.")
        return figure(drawn.popitem()[1], ending, " ".join(report.notes))
    text = render(report, {"txt": "text", "tex": "latex"}.get(ending, ending))
    return ((BYTE_ORDER_MARK if ending == "csv" else "") + text).encode()


def download(report: Report, stem: str, format: str, table: str = "") -> HttpResponse:
    """`format` is a file ending. Raises Http404 for a table, chart or format that there is not."""
    if format not in FILES:
        raise Http404
    try:
        body = contents(report.only(table) if table else report, format)
    except UserError as error:
        raise Http404 from error
    name = "-".join(filter(None, [stem, table, "simulated" if report.simulated else ""]))
    return HttpResponse(body, FILES[format], headers=attachment(f"{name}.{format}"))


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": str(content_disposition_header(True, name))}
