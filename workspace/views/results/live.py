"""The dashboard and the public page, each with the address that it polls."""

from dataclasses import replace
from typing import cast

from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache

from analysis import verdict_rules
from analysis.report import snapshots
from analysis.report.scope import Scope
from analysis.report.snapshots import View
from extraction.errors import UserError
from judging.criteria import criterion_names
from judging.models import Study
from workspace.access import corpora, other_rounds, owns, study_or_404
from workspace.scope import scope_in
from workspace.views.results.reports import refused


def view_in(request: HttpRequest, scope: Scope, public: bool = False) -> View:
    if name := request.GET.get("page", ""):
        from analysis.report.pages import PAGES

        if name not in [page.name for page in PAGES]:
            raise Http404
    return View(scope, public, name)


def controls(request: HttpRequest, view: View) -> dict[str, object]:
    """Which buttons the reader gets. New votes can change that while the page is open."""
    scope, study = view.scope, view.scope.study
    excluded = study.exclusions.in_force().exclude(judge=None).values("judge")
    return {
        "may_change": owns(request.user, study),
        "shared_address": verdict_rules.counted_as_one(study).exclude(pk__in=excluded).exists(),
        "final_on_request": not (scope.pool or scope.final) and all(map(verdict_rules.final_on_request, scope.studies)),
        "other_analysis": replace(scope, final=not scope.final),
    }


def by_criterion(view: View) -> dict[str, str]:
    """The same page for all criteria together and for each one, if there is a choice."""
    names = criterion_names(view.scope.study)
    queries = {name: replace(view.scope, criterion=name).on_page(view.page) for name in ["", *names]}
    return queries if len(names) > 1 else {}


def page(request: HttpRequest, view: View) -> HttpResponse:
    scope, (snapshot, fresh) = view.scope, snapshots.for_page(view)
    context = {"study": scope.study, "scope": scope, "snapshot": snapshot, "fresh": fresh}
    context |= {"by_criterion": by_criterion(view), "here": scope.on_page(view.page)}
    if view.public:
        return render(request, "workspace/results/public.html", context)
    context |= controls(request, view)
    context["downloads"] = scope.on_page("for-your-paper")
    if scope.study.options.design_description.unit == "phrase":
        context["scored_corpus"] = corpora(cast(User, request.user)).filter(pk=scope.study.corpus_id).first()
    context["in_order"] = sorted(scope.studies, key=lambda study: (study.round, study.created))
    if len(scope.studies) > 1:
        context["one_study"] = replace(scope, studies=(scope.study,), pool=False, gold="")
    elif other_rounds(request, scope.study):
        context["all_rounds"] = replace(scope, pool=True, final=False, gold="")
    return render(request, "workspace/results/dashboard.html", context)


def news(request: HttpRequest, view: View) -> HttpResponse:
    """No content while the reader has the newest snapshot."""
    scope, (snapshot, fresh) = view.scope, snapshots.for_poll(view)
    headers = {"Results-Version": snapshot.version, "Results-Fresh": str(int(fresh))}
    if snapshot.version in ("", request.GET.get("seen")):
        return HttpResponse(status=204, headers=headers)
    parts = ["live_state"] if view.public else ["live_state", "final_analysis", "one_address"]
    context = {"study": scope.study, "scope": scope, **({} if view.public else controls(request, view))}
    outside = "".join(render_to_string(f"workspace/parts/{name}.html", context, request).strip() for name in parts)
    return HttpResponse(snapshot.html + outside, headers=headers)


@never_cache
def dashboard(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    try:
        return page(request, view_in(request, scope_in(request, study)))
    except UserError as error:
        return refused(request, study, error)


@never_cache
def dashboard_news(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        return news(request, view_in(request, scope_in(request, study_or_404(request, slug))))
    except UserError as error:
        raise Http404 from error


@never_cache
def headline(request: HttpRequest, slug: str) -> HttpResponse:
    """The list of studies fetches these one by one, so that it need not wait for any."""
    snapshot, _ = snapshots.for_page(View(Scope.of(study_or_404(request, slug)), page=snapshots.HEADLINE))
    return HttpResponse(snapshot.html)


def public_view(request: HttpRequest, token: str) -> View:
    """A visitor chooses only a page and a criterion, so they can reach no other study, and cause little work."""
    study, criterion = get_object_or_404(Study, public_token=token), request.GET.get("criterion", "")
    if criterion not in ("", *criterion_names(study)):
        raise Http404
    return view_in(request, Scope.of(study, criterion=criterion), public=True)


@never_cache
def public(request: HttpRequest, token: str) -> HttpResponse:
    return page(request, public_view(request, token))


@never_cache
def public_news(request: HttpRequest, token: str) -> HttpResponse:
    return news(request, public_view(request, token))
