"""The pages Judges and Cleansing. Colleagues may read them; only the study's owner changes anything."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from analysis import verdict_rules
from analysis.cleansing import excluding
from analysis.cleansing.bursts import bursts_of
from analysis.cleansing.submissions import describe, for_listing
from extraction.common.wording import count
from extraction.errors import UserError
from judging.exclusions import ExcludedPhrases
from judging.models import Study
from workspace.access import owns, study_or_404
from workspace.forms.cleansing import JudgeForm, PhraseForm, ReasonForm, SubmissionForm, source_choices
from workspace.views.common import mistakes_on, mistakes_shown, page_of

PER_PAGE = 50
MOST_BURSTS = 20


def study_for(request: HttpRequest, slug: str) -> Study:
    return study_or_404(request, slug, change=request.method == "POST")


def show(request: HttpRequest, study: Study, template: str, **context: Any) -> HttpResponse:
    owner = owns(request.user, study)
    return render(request, f"workspace/cleansing/{template}.html", {"study": study, "may_change": owner, **context})


def announce(request: HttpRequest, study: Study, made: int) -> None:
    if made == 1:
        target = excluding.target_of(excluding.history(study)[0])
        messages.success(request, f"Made 1 new exclusion: {target}. The results no longer count those votes.")
    elif made:
        messages.success(request, f"Made {count(made, 'new exclusion')}. The results no longer count those votes.")
    else:
        messages.info(request, "There was nothing new to exclude.")


def attempt(request: HttpRequest, study: Study, exclude: Callable[[str], int]) -> None:
    with mistakes_shown(request):
        announce(request, study, exclude(request.user.get_username()))


def accepted(request: HttpRequest, *forms: ReasonForm) -> bool:
    """Acts on the form that was sent. A mistake stays on it, with what was entered."""
    for form in forms:
        if form.is_valid():
            with mistakes_on(form):
                announce(request, form.study, form.exclude(request.user.get_username()))
                return True
    return False


def records(frame: Any) -> list[dict[str, Any]]:
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def judges(request: HttpRequest, slug: str) -> HttpResponse:
    from analysis.cleansing.judges import judges_of

    study = study_for(request, slug)
    table = judges_of(study)
    page, flagged = page_of(request, range(len(table)), size=PER_PAGE), table["flags"].astype(bool)
    figures = {"flagged": flagged.sum(), "excluded": table["excluded"].sum()}
    figures["pending"] = (flagged & ~table["excluded"]).sum()
    bursts = sorted(bursts_of(study), key=lambda burst: burst.excluded - burst.judges)
    rows = records(table.iloc[list(page)])
    shown = {"bursts": bursts[:MOST_BURSTS], "more_bursts": len(bursts[MOST_BURSTS:])}
    shown["shared_address"] = verdict_rules.at_one_address(study).exists()
    return show(request, study, "judges", page=page, rows=rows, **shown, **figures)


def judge(request: HttpRequest, slug: str, code: str) -> HttpResponse:
    from analysis.cleansing.judges import judges_of

    study = study_for(request, slug)
    one = get_object_or_404(study.judges, code=code.replace("\0", ""))
    form = JudgeForm(study, request.POST, code)
    if accepted(request, form):
        return redirect(request.get_full_path())
    page, table = page_of(request, for_listing(one.answers.all()), size=PER_PAGE), judges_of(study)
    found = {"rows": records(table[table["judge"] == code]), "exclusion": one.exclusions.in_force().first()}
    submissions = [describe(study, answer) for answer in page]
    return show(request, study, "judge", judge=one, page=page, submissions=submissions, judge_form=form, **found)


@require_POST
def exclude_submission(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """From its document's page or its judge's, to which the researcher returns."""
    study = study_for(request, slug)
    answer = get_object_or_404(study.answers.select_related("judge", "item"), pk=number)
    reason = request.POST.get("reason", "").replace("\0", "")
    attempt(request, study, lambda by: excluding.exclude_submissions(study, [number], reason, by))
    if "from_document" in request.POST:
        back = reverse("study-document", args=[slug, answer.item.position])
    else:
        back = reverse("study-judge", args=[slug, answer.judge.code])
    return redirect(f"{back}?{request.GET.urlencode()}".rstrip("?"))


def record(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_for(request, slug)
    forms: dict[str, ReasonForm] = {"submission_form": SubmissionForm(study, request.POST)}
    if study.options.design_description.unit == "phrase":
        forms["phrase_form"] = PhraseForm(study, request.POST)
    if accepted(request, *forms.values()):
        return redirect(request.path)
    in_force = dict(study.exclusions.in_force().values_list("rule").annotate(Count("id")))
    rules = [(rule, label, in_force[rule]) for rule, label in excluding.RULES.items() if rule in in_force]
    page = page_of(request, excluding.history(study), size=PER_PAGE)
    rows = [(exclusion, excluding.target_of(exclusion)) for exclusion in page]
    return show(request, study, "cleansing", page=page, rows=rows, rules=rules, **forms)


def review(request: HttpRequest, slug: str) -> HttpResponse:
    """The list is the same whichever source it will be applied to, so the reviewer cannot tell whose a phrase is."""
    from analysis.cleansing.fragments import chosen_phrases, exclude_fragments

    study = study_for(request, slug)
    if request.method == "POST":
        reviewed = None if "all" in request.POST else set(request.POST.getlist("phrase"))
        attempt(request, study, lambda by: exclude_fragments(study, request.POST.get("source", ""), reviewed, by=by))
        if reviewed is None or "then" not in request.POST:
            return redirect("study-cleansing", slug)
        # Onward, never back: the same page would mark again what the reviewer has just spared.
        query = request.GET.copy()
        query["page"], query["source"] = request.POST["then"], request.POST.get("source", "")
        return redirect(f"{request.path}?{query.urlencode()}")
    try:
        phrases = chosen_phrases(study)
    except UserError as error:
        return show(request, study, "review", refusal=str(error))
    found = [phrase for phrase in phrases if phrase.fault]
    page = page_of(request, phrases if request.GET.get("every") else found, size=PER_PAGE)
    excluded = ExcludedPhrases(study)
    out = {phrase.text for phrase in page if excluded.covers(phrase.text, None, None)}
    figures = {"found": len(found), "total": len(phrases)}
    return show(request, study, "review", page=page, excluded=out, choices=source_choices(study), **figures)


@require_POST
def apply_rule(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_for(request, slug)
    if "burst" in request.POST:
        attempt(request, study, lambda by: excluding.exclude_burst(study, request.POST["burst"], by=by))
    elif "different_people" in request.POST:
        messages.success(request, verdict_rules.set_different_people(study, request.POST["different_people"] == "1"))
        return redirect("study", slug)
    elif "flagged" in request.POST:
        attempt(request, study, lambda by: excluding.exclude_flagged(study, by=by))
    return redirect("study-judges", slug)


@require_POST
def lift(request: HttpRequest, slug: str) -> HttpResponse:
    study, number, rule = study_for(request, slug), request.POST.get("number", ""), request.POST.get("rule", "")
    if not (rule in excluding.RULES or (not rule and number.isdecimal() and len(number) < 19)):
        return HttpResponseBadRequest("Name an exclusion or a rule.", content_type="text/plain")
    with mistakes_shown(request):
        messages.success(request, str(excluding.lift(study, [] if rule else [int(number)], rule)))
    return redirect(f"{reverse('study-cleansing', args=[slug])}?{request.GET.urlencode()}".rstrip("?"))
