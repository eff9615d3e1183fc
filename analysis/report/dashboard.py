"""One page of the report as the live part of the dashboard, and of the public page."""

from dataclasses import replace
from typing import Any

from django.template.loader import render_to_string

from analysis.report.building import report_of
from analysis.report.first_look import first_look, not_shown
from analysis.report.pages import pages_of
from analysis.report.renderings.cells import readable
from analysis.report.renderings.page import card
from analysis.report.snapshots import HEADLINE, View
from analysis.report.structure import Table
from extraction.errors import UserError

WHOLE, EXCERPT = 36, 9  # a table of more rows than the first shows the second, and has pages of its own


def rows_shown(table: Table) -> slice:
    frame = readable(table)
    return slice(EXCERPT if frame is not None and len(frame) > WHOLE and not table.whole else None)


def rendered(view: View) -> str:
    """Links are relative, so it does not matter who renders it, or under which path."""
    scope, pages = view.scope, pages_of(view.scope.studies)
    first = next(iter(pages.values()))
    page = replace(first, sections=first.sections[:1]) if view.page == HEADLINE else pages.get(view.page, first)
    try:
        report = report_of(scope, page=page)
    except UserError as error:  # such as a final analysis of a study that has just been opened again
        return render_to_string("report/notes.html", {"error": error})
    tables = [table for table in report.tables if not (view.public and table.private)]
    if view.page == HEADLINE:
        return render_to_string("report/headline.html", {"tables": first_look(tables)})
    without_votes = report.counts.get("submissions") == 0
    top_up = scope.study.options.top_up  # its leaderboard does not wait for its own votes
    context: dict[str, Any] = {
        "report": report,
        "parts": [("", [card(table, report.labels, rows_shown(table)) for table in first_look(tables)])],
        "not_shown": {} if without_votes and page is first and not top_up else not_shown(tables),
        "pages": [(each.title, scope.on_page("" if each is first else name)) for name, each in pages.items()],
        "page": page.title,
        "public": view.public,
        "links": not view.public,
        "top_up": top_up,
        "query": scope.query,
        "all_excluded": without_votes and any(study.answers.exists() for study in scope.studies),
        "waiting": without_votes and any(study.state != "closed" for study in scope.studies),
    }
    return render_to_string("report/live.html", context)
