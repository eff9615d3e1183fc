"""What a request asks to have analysed, among the studies that its sender may see."""

import math
from collections.abc import Sequence
from typing import Any

from django.http import Http404, HttpRequest

from analysis.report.scope import Scope
from extraction.errors import UserError
from judging.models import Study
from workspace.access import may_see_corpus, other_rounds, study_or_404

MOST_COMPARED = 5


def scope_for(
    request: HttpRequest, study: Study, others: Sequence[str] = (), pool: bool = False, **choices: Any
) -> Scope:
    """Pooling without the names of other studies takes the study's other rounds."""
    if len(others) > MOST_COMPARED and not pool:
        raise UserError(f"Choose at most {MOST_COMPARED} other studies.")
    studies = [study, *(study_or_404(request, slug) for slug in others)]
    if pool and not others:
        studies += other_rounds(request, study)
    return Scope(tuple(studies), pool, sees_corpus=all(may_see_corpus(request, each) for each in studies), **choices)


def scope_in(request: HttpRequest, study: Study) -> Scope:
    """Reads what `Scope.parameters` wrote, from the address or from a posted form."""
    asked = request.POST if request.method == "POST" else request.GET
    if any("\0" in value for _, values in asked.lists() for value in values):
        raise Http404
    choices: dict[str, Any] = {name: asked[name] for name in ("criterion", "gold", "match", "by") if asked.get(name)}
    choices |= {name: asked.get(name) in ("1", "true") for name in ("pool", "final")}
    if asked.get("epsilon"):
        try:
            choices["epsilon"] = float(asked.get("epsilon", ""))
        except ValueError:
            choices["epsilon"] = math.nan  # which the scope refuses, in its own words
    return scope_for(request, study, asked.getlist("with"), **choices)
