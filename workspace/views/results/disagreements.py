"""The phrases on which judges differ, beside their texts, and the record of final grades."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render

from analysis.disagreements import Disagreements
from extraction.errors import UserError
from judging.criteria import criterion_names
from judging.serving.text_layout import blocks
from judging.setup.comparing import questions
from workspace import access
from workspace.views.common import Request, mistakes_shown, page_of
from workspace.views.results.reports import refused

OPENING = 10_000  # characters of each text, where a page has several


class GradeForm(forms.Form):
    document = forms.CharField(strip=False)
    phrase = forms.CharField()
    value = forms.IntegerField(required=False)
    row = forms.IntegerField(required=False)


def disagreements(request: Request, slug: str, record: bool = False) -> HttpResponse:
    study = access.study_or_404(request, slug, change=request.method == "POST")
    names = criterion_names(study)
    try:
        found = Disagreements(study, request.GET.get("criterion") or names[0], access.rounds_in_reach(request, study))
        if request.method == "POST":
            return settle(request, found)
        context = on_record(request, found) if record else beside_texts(request, found)
    except UserError as error:
        return refused(request, study, error)
    context |= {"study": study, "found": found, "may_change": access.owns(request.user, study)}
    context["question"] = questions(study.options)[found.criterion]
    context["criteria"] = {name: urlencode({"criterion": name}) for name in names} if len(names) > 1 else {}
    return render(request, f"workspace/results/{'final_grades' if record else 'disagreements'}.html", context)


def record(request: Request, slug: str) -> HttpResponse:
    return disagreements(request, slug, record=True)


def settle(request: Request, found: Disagreements) -> HttpResponse:
    """It leads back to the phrase's row, or to the message at the top."""
    form = GradeForm(request.POST)
    with mistakes_shown(request):
        if not form.is_valid():
            raise UserError("The form was not complete. Please choose the grade again.")
        row = form.cleaned_data.pop("row")
        found.settle(**form.cleaned_data, by=request.user.username)
        return redirect(f"{request.get_full_path()}#row-{row}")
    return redirect(request.get_full_path())


def beside_texts(request: Request, found: Disagreements) -> dict[str, Any]:
    only = request.GET.get("document", "").replace("\0", "")
    ranked = found.ranked(only)
    page = page_of(request, range(len(ranked)), size=200 if only else 20)
    groups: dict[int, dict[str, Any]] = {}
    for number, each in enumerate(found.described(ranked.iloc[list(page)]), page.start_index()):
        if each.document.pk not in groups:
            text = each.document.text if only else each.document.text[:OPENING]
            shortened = text != each.document.text
            groups[each.document.pk] = {"document": each.document, "blocks": blocks(text + "…" if shortened else text)}
        votes = [(found.labels[value], votes) for value, votes in each.votes.items()]
        groups[each.document.pk].setdefault("rows", []).append((number, each, votes))
    return {"page": page, "groups": groups.values(), "only": only}


def on_record(request: Request, found: Disagreements) -> dict[str, Any]:
    page = page_of(request, found.record())
    return {"page": page, "rows": [(each, found.labels[each.value]) for each in page]}
