"""The dashboard and the public page, each with the address that it polls."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache

from analysis import verdict_rules
from analysis.models import Snapshot
from analysis.report import snapshots
from judging.models import Study
from workspace.access import may_see_corpus, other_rounds, owns, study_or_404


def results(request: HttpRequest, study: Study, snapshot: Snapshot, public: bool) -> str:
    if public:
        return snapshot.public_html
    snapshot.refresh_from_db(fields=["html", "corpus_html"])
    return snapshot.corpus_html if snapshot.corpus_html and may_see_corpus(request, study) else snapshot.html


def controls(request: HttpRequest, study: Study) -> dict[str, bool]:
    """Which buttons the reader gets. New votes can change that while the page is open."""
    excluded = study.exclusions.in_force().exclude(judge=None).values("judge")
    return {
        "may_change": owns(request.user, study),
        "shared_address": verdict_rules.counted_as_one(study).exclude(pk__in=excluded).exists(),
        "final_on_request": verdict_rules.final_on_request(study),
    }


def page(request: HttpRequest, study: Study, public: bool = False) -> HttpResponse:
    snapshot, fresh = snapshots.for_page(study)
    context = {
        "study": study,
        "snapshot": snapshot,
        "fresh": fresh,
        "results": results(request, study, snapshot, public),
    }
    if public:
        return render(request, "workspace/results/public.html", context)
    context |= {"other_rounds": other_rounds(request, study), **controls(request, study)}
    return render(request, "workspace/results/dashboard.html", context)


def news(request: HttpRequest, study: Study, public: bool = False) -> HttpResponse:
    """No content while the reader has the newest snapshot."""
    snapshot, fresh = snapshots.for_poll(study)
    headers = {"Results-Version": snapshot.version, "Results-Fresh": str(int(fresh))}
    if snapshot.version in ("", request.GET.get("seen")):
        return HttpResponse(status=204, headers=headers)
    parts = ["live_state"] if public else ["live_state", "final_analysis", "one_address"]
    context = {"study": study, **({} if public else controls(request, study))}
    outside = "".join(render_to_string(f"workspace/parts/{name}.html", context, request).strip() for name in parts)
    return HttpResponse(results(request, study, snapshot, public) + outside, headers=headers)


@never_cache
def dashboard(request: HttpRequest, slug: str) -> HttpResponse:
    return page(request, study_or_404(request, slug))


@never_cache
def dashboard_news(request: HttpRequest, slug: str) -> HttpResponse:
    return news(request, study_or_404(request, slug))


@never_cache
def public(request: HttpRequest, token: str) -> HttpResponse:
    return page(request, get_object_or_404(Study, public_token=token), public=True)


@never_cache
def public_news(request: HttpRequest, token: str) -> HttpResponse:
    return news(request, get_object_or_404(Study, public_token=token), public=True)
