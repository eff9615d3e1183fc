"""A study's documents, and each one's votes beside its text."""

from urllib.parse import urlencode

from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from analysis.cleansing.submissions import describe, for_listing
from analysis.report.scope import Scope
from judging.exclusions import counted
from judging.serving.text_layout import blocks
from workspace.access import owns, study_or_404
from workspace.views.common import page_of, part_of
from workspace.views.results.reports import links


def documents(request: HttpRequest, slug: str) -> HttpResponse:
    """The judged ones, most judged first."""
    study, sought = study_or_404(request, slug), request.GET.get("q", "").replace("\0", "").strip()
    answers = counted(study)
    if sought:
        matching = study.items.filter(Q(document__key=sought) | Q(document__title__icontains=sought))
        answers = answers.filter(item__in=matching)
    tallies = answers.values_list("item").annotate(submissions=Count("id")).order_by("-submissions", "item")
    page = page_of(request, tallies, size=50)
    items = study.items.select_related("document").only("position", "study", "document__key", "document__title")
    found = items.in_bulk([item for item, _ in page])
    rows = [(found[item], submissions) for item, submissions in page]
    return render(
        request, "workspace/results/documents.html", {"study": study, "page": page, "rows": rows, "sought": sought}
    )


def document(request: HttpRequest, slug: str, position: int) -> HttpResponse:
    from analysis.report.building import document_report, on_document
    from analysis.report.renderings.page import card
    from analysis.report.sections.document import COLUMNS

    study = study_or_404(request, slug)
    text = get_object_or_404(study.items.select_related("document"), position=position).document
    scope = Scope.of(study)
    subject = on_document(scope, text.key)
    page, across = part_of(request, len(subject.votes), COLUMNS)
    report, query = document_report(subject, text.key, across), urlencode({"document": text.key, "page": page.number})
    context = {"document": text, "blocks": blocks(text.text), "page": page, "report": report}
    context |= {**links(scope), "query": f"?{query}", "cards": [card(table, report.labels) for table in report.tables]}
    answers = for_listing(study.answers.filter(pk__in=subject.votes.submissions["id"].iloc[across].tolist()))
    context |= {"submissions": [describe(study, each) for each in answers], "may_change": owns(request.user, study)}
    return render(request, "workspace/results/document.html", context)
