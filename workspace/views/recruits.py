"""The list of whom to pay. It names people, so only the study's owner sees it."""

from typing import Any

from django.http import HttpResponse

from analysis.report.downloads import attachment
from extraction.common.spreadsheets import csv_text
from judging.dispatch.payments import payments
from workspace.access import study_or_404
from workspace.views.common import Request


def spreadsheet(name: str, rows: list[Any]) -> HttpResponse:
    return HttpResponse(csv_text(rows).encode("utf-8-sig"), "text/csv; charset=utf-8", headers=attachment(name))


def payments_file(request: Request, slug: str) -> HttpResponse:
    rows = payments(study_or_404(request, slug, change=True))
    header = [row.keys() for row in rows[:1]]
    return spreadsheet(f"{slug}-payments.csv", [*header, *(row.values() for row in rows)])
