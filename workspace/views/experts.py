"""The owner's page of invited experts. It names people and holds their links, so nobody else sees it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from judging.dispatch import corrections, fields, progress, recruiting
from judging.models import FormerAnswer, Study
from workspace.access import study_or_404
from workspace.forms.fields import Lines, Ticked
from workspace.views.common import Request, mistakes_on, page_of, spreadsheet
from workspace.views.settings import reach

MAX_NAMES = 1000  # at a time


class InviteForm(forms.Form):
    names = Lines(
        label="Experts to invite",
        help_text="Enter one name per line. Each expert gets a personal link that works on any device. "
        "Names do not appear in results or in the exported votes.",
    )

    def __init__(self, data: Any, field_names: list[str]) -> None:
        super().__init__(data)
        if field_names:
            self.fields["covers"] = Ticked(
                label="Their fields",
                help_text="If you tick none, a new expert covers all of them. To change an expert’s fields, "
                "enter their name again. Their link stays the same.",
                choices=[(name, name) for name in field_names],
                required=False,
            )

    def clean_names(self) -> list[str]:
        if len(self.cleaned_data["names"]) > MAX_NAMES:
            raise forms.ValidationError(f"Invite up to {MAX_NAMES:,} judges at a time.")
        return self.cleaned_data["names"]


class HandOverForm(forms.Form):
    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data)
        names = [(name, name) for name in study.invitations.order_by("id").values_list("name", flat=True)]
        self.fields["giver"] = forms.ChoiceField(label="From", choices=[("", "Choose an expert"), *names])
        self.fields["recipients"] = Ticked(
            label="To",
            help_text="If you tick nobody, the documents go to the other experts of each field. The first expert "
            "gets no more documents, unless you tick them too.",
            choices=names,
            required=False,
        )


def page(request: Request, slug: str) -> HttpResponse:
    study = study_or_404(request, slug, change=True)
    if study.options.recruiter != "invitation":
        raise Http404
    by_field, hands_over = progress.of_fields(study), "hand-over" in request.POST
    invites = request.method == "POST" and not hands_over
    inviting = InviteForm(request.POST if invites else None, [each.field for each in by_field])
    handing = HandOverForm(request.POST if hands_over else None, study)
    if inviting.is_valid():
        with mistakes_on(inviting):
            invited = recruiting.invite(study, inviting.cleaned_data["names"], inviting.cleaned_data.get("covers", ()))
            messages.success(request, "The links are listed below. Send each expert their own link.")
            for warning in progress.idle_warnings(study, [each.name for each in invited]):
                messages.warning(request, warning)
            return redirect("study-experts", slug)
    if handing.is_valid():
        with mistakes_on(handing):
            chosen = handing.cleaned_data
            messages.success(request, fields.hand_over(study, chosen["giver"], chosen["recipients"]))
            return redirect("study-experts", slug)
    invitations = page_of(request, study.invitations.order_by("id"))
    links = [recruiting.invitation_link(each, request) for each in invitations]
    context = {
        "study": study,
        "page": invitations,
        "experts": list(zip(progress.of_experts(study, list(invitations)), links, strict=True)),
        "fields": by_field,
        "lacking": [each.field for each in by_field if each.lacking_experts],
        "inviting": inviting,
        "handing": handing,
        "is_local": reach(recruiting.address(study, request)) == "computer",
        "has_corrections": FormerAnswer.objects.filter(answer__study=study).exists(),
    }
    return render(request, "workspace/experts.html", context)


def invitations_file(request: Request, slug: str) -> HttpResponse:
    invitations = study_or_404(request, slug, change=True).invitations.order_by("id")
    rows = [(each.name, recruiting.invitation_link(each, request)) for each in invitations]
    return spreadsheet(f"{slug}-invitations.csv", [("name", "link"), *rows])


def corrections_file(request: Request, slug: str) -> HttpResponse:
    return spreadsheet(f"{slug}-corrections.csv", corrections.history_rows(study_or_404(request, slug, change=True)))
