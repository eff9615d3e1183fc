"""The judges' comments, for the study's owner and colleagues."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from judging.comments import as_rows, comments_of
from workspace.access import study_or_404
from workspace.views.common import page_of, spreadsheet


def comments(request: HttpRequest, slug: str) -> HttpResponse:
    study, sought = study_or_404(request, slug), request.GET.get("q", "").strip()
    page = page_of(request, comments_of(study, sought))
    return render(request, "workspace/results/comments.html", {"study": study, "page": page, "sought": sought})


def comments_file(request: HttpRequest, slug: str) -> HttpResponse:
    found = comments_of(study_or_404(request, slug), request.GET.get("q", ""))
    return spreadsheet(f"{slug}-comments.csv", as_rows(found))
