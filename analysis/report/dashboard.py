"""The report as the live part of the dashboard, and of the public page."""

from typing import Any

from django.template.loader import render_to_string

from analysis.report.building import report_of
from analysis.report.renderings.cells import readable
from analysis.report.renderings.page import card, in_parts
from analysis.report.snapshots import View
from analysis.report.structure import Table
from extraction.errors import UserError

WHOLE, EXCERPT = 36, 9  # a table of more rows than the first shows the second, and has pages of its own


def rows_shown(table: Table) -> slice:
    frame = readable(table)
    return slice(EXCERPT if frame is not None and len(frame) > WHOLE and not table.whole else None)


def rendered(view: View) -> str:
    """Links are relative, so it does not matter who renders it, or under which path."""
    scope = view.scope
    try:
        report = report_of(scope)
    except UserError as error:  # such as a final analysis of a study that has just been opened again
        return render_to_string("report/notes.html", {"error": error})
    cards = [
        card(table, report.labels, rows_shown(table)) for table in report.tables if not (view.public and table.private)
    ]
    context: dict[str, Any] = {
        "report": report,
        "parts": in_parts(report, cards),
        "public": view.public,
        "links": not view.public,
        "query": scope.query,
        "closed": all(study.state == "closed" for study in scope.studies),
        "all_excluded": not report.counts.get("submissions") and any(each.answers.exists() for each in scope.studies),
    }
    if len(scope.studies) == 1 and not view.public:
        newest = scope.study.answers.order_by("-id")[:20]
        documents = newest.values_list("item__position", "item__document__key", "item__document__title")
        context["latest"] = list(dict.fromkeys(documents))[:5]
    return render_to_string("report/results.html", context)
