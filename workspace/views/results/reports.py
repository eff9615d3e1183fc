"""One table in full, comparisons, and downloads. The query string holds the scope."""

from dataclasses import replace
from itertools import chain

from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.text import slugify

from analysis.grades_file import ENDINGS, GradesWanted, grades_file
from analysis.report import downloads
from analysis.report.scope import Scope
from analysis.report.structure import Report
from extraction.errors import UserError
from extraction.models import AUTHOR
from extraction.text.match import usable_rules
from judging.models import Study
from workspace.access import rounds_in_reach, study_or_404
from workspace.scope import scope_in
from workspace.views.common import part_of

ROWS = 100


def links(scope: Scope) -> dict[str, object]:
    """What a page needs so that its links and forms keep the scope."""
    base = reverse("study", args=[scope.study.slug])
    return {"study": scope.study, "scope": scope, "links": True, "base": base, "query": scope.query}


def refused(request: HttpRequest, study: Study, error: UserError, template: str = "table") -> HttpResponse:
    context = {**links(Scope.of(study)), "error": error}
    return render(request, f"workspace/results/{template}.html", context, status=400)


def table(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    """With several criteria, a table's name gives that table for each of them."""
    from analysis.report.building import report_of
    from analysis.report.renderings.cells import readable
    from analysis.report.renderings.page import card

    study = study_or_404(request, slug)
    try:
        scope = scope_in(request, study)
        report = report_of(scope, name)
    except UserError as error:
        return refused(request, study, error)
    frames = [frame for frame in map(readable, report.tables) if frame is not None]
    page, part = part_of(request, max(map(len, frames), default=0), ROWS)
    sources = {name: run.label for name, run in study.reachable_sources(scope.sees_corpus).items()}
    context = {
        "report": report,
        "table": report.tables[0],
        "back": scope.on_page(slugify(report.tables[0].page)),
        "cards": [card(each, report.labels, part) for each in report.tables],
        "page": page,
        "rules": usable_rules(),
        "sources": report.labels if scope.pool else sources,
        "gold": scope.gold or AUTHOR,
    }
    return render(request, "workspace/results/table.html", links(scope) | context)


def compare(request: HttpRequest, slug: str) -> HttpResponse:
    from analysis.report.building import report_of
    from analysis.report.dashboard import rows_shown
    from analysis.report.renderings.page import in_parts
    from analysis.report.sections.split import choices

    study = study_or_404(request, slug)
    try:
        scope = scope_in(request, study)
    except UserError as error:
        return refused(request, study, error)
    others = Study.objects.visible_to(request.user).ready().ordinary().exclude(pk=study.pk)
    context = links(scope) | {
        "splits": choices(scope.studies if scope.pool else [study]),
        "others": others.order_by("-id").values_list("slug", flat=True)[:50],
        "chosen": [each.slug for each in scope.studies[1:]],
        "back": replace(scope, by="", studies=scope.studies if scope.pool else (study,)).query,
    }
    if scope.by or (len(scope.studies) > 1 and not scope.pool):
        try:
            report = report_of(scope, "split" if scope.by else "")
        except UserError as error:
            return render(request, "workspace/results/compare.html", {**context, "error": error}, status=400)
        context |= {"report": report, "parts": in_parts(report, rows_shown)}
    return render(request, "workspace/results/compare.html", context)


def download(request: HttpRequest, slug: str, name: str, ending: str) -> HttpResponse | StreamingHttpResponse:
    """`name` is a table's, or `report` for all of them, or `votes`. A table is saved as the page shows it."""
    from analysis.report.renderings.cells import as_shown

    study, wanted = study_or_404(request, slug), "" if name == "report" else name
    if ending not in downloads.FILES:
        raise Http404
    try:
        scope = scope_in(request, study)
        if (name, ending) == ("votes", "csv"):
            return votes(request, scope)
        spreadsheet = ending in ("csv", "xlsx")
        report = to_download(request, scope, wanted, spreadsheet)
        if wanted and spreadsheet:
            report = replace(report, tables=[as_shown(each) for each in report.tables])
        return downloads.download(report, scope.name, ending, wanted)
    except UserError as error:
        raise Http404 from error


def to_download(request: HttpRequest, scope: Scope, table: str, spreadsheet: bool) -> Report:
    """A spreadsheet has room for all of a document's submissions. A printed table has those of one page."""
    from analysis.report.building import document_report, on_document, report_of
    from analysis.report.sections.document import COLUMNS

    if (key := request.GET.get("document")) is None:
        return report_of(scope, table)
    subject = on_document(scope, key)
    across = slice(None) if spreadsheet else part_of(request, len(subject.votes), COLUMNS)[1]
    return document_report(subject, key, across, scope.criterion)


def votes(request: HttpRequest, scope: Scope) -> StreamingHttpResponse:
    from analysis.votes_file.writing import export_votes

    recruiter_ids, uncleansed = (request.GET.get(name) == "1" for name in ("recruiter_ids", "uncleansed"))
    if recruiter_ids:  # only the owner may know who the judges are
        for study in scope.studies:
            study_or_404(request, study.slug, change=True)
    words = [scope.name, "votes"]
    if uncleansed:
        words.append("uncleansed")
    if any(study.simulated for study in scope.studies):
        words.append("simulated")
    pieces = chain([downloads.BYTE_ORDER_MARK], export_votes(scope, not uncleansed, recruiter_ids))
    return StreamingHttpResponse(pieces, downloads.FILES["csv"], headers=downloads.attachment(f"{'-'.join(words)}.csv"))


def grades(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    wanted = GradesWanted(**{name: request.GET[name] for name in vars(GradesWanted()) if name in request.GET})  # type: ignore[arg-type]
    if wanted.format not in ENDINGS:
        raise Http404
    try:
        return grades_download(request, study, wanted, downloads.BYTE_ORDER_MARK if wanted.format == "csv" else "")
    except UserError as error:
        return refused(request, study, error)


def grades_download(request: HttpRequest, study: Study, wanted: GradesWanted, start: str = "") -> HttpResponse:
    """From the rounds that the reader may see."""
    from analysis.grades import grades_of

    found = grades_of(study, wanted.criterion, wanted.gains, rounds_in_reach(request, study))
    simulated = "-simulated" if any(each.simulated for each in found.rounds) else ""
    name, kind = f"{study}-grades{simulated}.{ENDINGS[wanted.format]}", "csv" if wanted.format == "csv" else "txt"
    text = start + grades_file(found, wanted.format)[0]
    return HttpResponse(text, downloads.FILES[kind], headers=downloads.attachment(name))
