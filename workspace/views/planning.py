"""How many judges a study needs."""

from typing import Any

from django import forms
from django.http import HttpResponse, QueryDict
from django.shortcuts import render

from judging.designs import design_of
from judging.models import Study
from workspace.access import study_or_404
from workspace.views.common import Request, mistakes_on


class PlanForm(forms.Form):
    difference = forms.FloatField(label="Difference to detect", min_value=0)
    pay = forms.FloatField(label="Pay per hour", min_value=0, required=False)
    per_judge = forms.IntegerField(label="Documents per judge", min_value=1, max_value=100_000, required=False)
    seconds = forms.FloatField(
        label="Seconds per submission",
        min_value=1,
        required=False,
        help_text="The default is the pilot’s median, or 60 without a pilot.",
    )
    pilot = forms.BooleanField(
        label="Use this study as the pilot",
        required=False,
        help_text="Use its votes, instead of typical values, to estimate how much judges and documents vary.",
    )

    def __init__(self, study: Study, data: QueryDict | None = None) -> None:
        options, rated = study.options, study.options.design_description.rated
        widest = max(page.high - page.low for page in map(design_of, options.by_criterion))
        initial = {"difference": widest / 10, "per_judge": options.per_judge or (None if options.panel else 20)}
        super().__init__(None if data is None else {**initial, **data.dict()}, initial=initial)
        self.fields["difference"].help_text = "In rating points." if rated else "0.1 is 10 percentage points."


def plan(request: Request, slug: str, name: str = "", ending: str = "") -> HttpResponse:
    from analysis.planning import PlanInputs, plan_study
    from analysis.report.downloads import download
    from analysis.report.renderings.page import card

    study = study_or_404(request, slug)
    form = PlanForm(study, request.GET)
    context: dict[str, Any] = {"study": study, "form": form, "query": f"?{request.GET.urlencode()}"}
    if form.is_valid():
        with mistakes_on(form):
            given = dict(form.cleaned_data)
            pilot = study if given.pop("pilot") else ()
            report = plan_study(PlanInputs(**given), study, pilot)
            if ending:
                return download(report, slug, ending, name)
            context["report"] = report
            context["cards"] = [card(table, {}) for table in report.tables]
    return render(request, "workspace/plan.html", context)
