"""One study's link, state and settings."""

import io
from contextlib import suppress
from ipaddress import ip_address
from tempfile import TemporaryFile
from typing import Any
from urllib.parse import urljoin, urlsplit

from django import forms
from django.contrib import messages
from django.db.models import Max
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from extraction.common.wording import count
from judging.best_individual import best_individual
from judging.derived import free_name
from judging.dispatch import corrections, recruiting
from judging.dispatch.payments import payments
from judging.exclusions import counted
from judging.models import Study, new_secret
from judging.serving import preview as judges_preview
from judging.setup import editing
from workspace import access
from workspace.forms.fields import slug_field
from workspace.jobs import starting
from workspace.scope import scope_in
from workspace.views.common import (
    Request,
    ask_first,
    change_sharing,
    follow,
    mistakes_on,
    mistakes_shown,
    page_of,
    posted,
    spreadsheet,
)
from workspace.views.planning import PlanForm


def reach(link: str) -> str:
    """Who can open a link: this `computer`, this `network`, or as far as can be told, `anyone`."""
    host = urlsplit(link).hostname or ""
    with suppress(ValueError):
        address = ip_address(host)
        if address.is_loopback or address.is_unspecified:
            return "computer"
        return "anyone" if address.is_global else "network"
    if host == "localhost" or host.endswith(".localhost"):
        return "computer"
    return "network" if "." not in host or host.endswith((".local", ".internal", ".lan")) else "anyone"


def settings_url(study: Study) -> str:
    return reverse("study-settings", args=[study.slug])


def page(request: Request, slug: str) -> HttpResponse:
    study = access.study_or_404(request, slug)
    owner, link = access.owns(request.user, study), recruiting.judges_link(study, request)
    context = {
        "study": study,
        "owner": owner,
        "link": link,
        "reach": reach(link),
        "takes_corrections": corrections.are_taken(study),
        "sources": study.sources.select_related("run").defer("run__trained_on"),
        "editable": editing.is_editable(study),
        "wordings": editing.wordings(study),
        "rounds": study.rounds().visible_to(request.user) if study.series else [],
        "plan": PlanForm(study),
        "options": access.visible_options(request.user, study).chosen(secrets=True),
        "sees_corpus": access.may_see_corpus(request, study),
        "has_best": study.options.design_description.unit == "phrase" and access.owns(request.user, study.corpus),
    }
    if owner and study.public_token:
        context["public_link"] = urljoin(link, reverse("public-study", args=[study.public_token]))
    if owner and study.options.recruiter:
        context["payments"] = page_of(request, payments(study), "payments")
    return render(request, "workspace/settings.html", context)


def payments_file(request: Request, slug: str) -> HttpResponse:
    """It names people, so only the study's owner gets it."""
    rows = payments(access.study_or_404(request, slug, change=True))
    return spreadsheet(f"{slug}-payments.csv", [*rows[:1], *(row.values() for row in rows)])


def qr_code(request: Request, slug: str) -> HttpResponse:
    import segno

    picture = io.BytesIO()
    code = segno.make_qr(recruiting.judges_link(access.study_or_404(request, slug), request), error="m")
    code.save(picture, kind="svg", scale=8, light="#fff")
    return HttpResponse(picture.getvalue(), "image/svg+xml")


def preview(request: Request, slug: str) -> HttpResponse:
    return judges_preview.preview(request, access.study_or_404(request, slug), reverse("study-settings", args=[slug]))


def confirmation_for(study: Study, state: str) -> tuple[str, str, str] | None:
    """What to ask before a change of state that costs a study of fixed size its final analysis."""
    size, is_closed = study.options.fixed_size, study.state == Study.State.CLOSED
    if not size or study.reopened:
        return None
    cost = "gives up the more precise final analysis of its fixed size, and this cannot be undone."
    if state == Study.State.CLOSED and not is_closed and (done := counted(study).count()) < size:
        loss = f"It has {done:,} of its {count(size, 'submission')}. Closing it now {cost} To take a break, pause it."
        return f"Close {study} early?", loss, "Close it early"
    if state == Study.State.OPEN and is_closed:
        return f"Open {study} again?", f"Opening it again {cost}", "Open it again"
    return None


@require_POST
def change_state(request: Request, slug: str) -> HttpResponse:
    study, state = access.study_or_404(request, slug, change=True), request.POST.get("state", "")
    if (words := confirmation_for(study, state)) and (asking := ask_first(request, *words, settings_url(study))):
        return asking
    with mistakes_shown(request):
        starting.change_state(study, state)
        messages.success(request, f"{study} is now {study.state}.")
    return redirect("study-settings", slug)


@require_POST
def share(request: Request, slug: str) -> HttpResponse:
    change_sharing(request, access.study_or_404(request, slug, change=True))
    return redirect("study-settings", slug)


@require_POST
def publish(request: Request, slug: str) -> HttpResponse:
    study = access.study_or_404(request, slug, change=True)
    if "revoke" in request.POST:
        loss = "The link stops working wherever it was shared or printed. A new link would have another address."
        if asking := ask_first(request, "Revoke the read-only link?", loss, "Revoke the link", settings_url(study)):
            return asking
        study.change(public_token=None)
        messages.success(request, "The results are private again, and their link no longer works.")
    elif not study.public_token:
        study.change(public_token=new_secret())
        messages.success(request, "The results are published. Their link is below.")
    return redirect("study-settings", slug)


@require_POST
def save_best(request: Request, slug: str) -> HttpResponse:
    from analysis.consensus_source import save_consensus

    study = access.study_or_404(request, slug)
    corpus = access.corpus_or_404(request.user, study.corpus.name, change=True)
    with mistakes_shown(request):
        criterion = request.POST.get("criterion", "")
        if "consensus" in request.POST:
            run = save_consensus(scope_in(request, study), free_name(study, "consensus"))
        else:
            run = best_individual(study, free_name(study, "best-individual"), criterion)
        messages.success(request, f"The corpus {corpus} has a new source, {run.name}.")
    return redirect("study-settings", slug)


class CopyForm(forms.Form):
    slug = slug_field("Name of the copy")


def copy(request: Request, slug: str) -> HttpResponse:
    study, form = access.study_or_404(request, slug, change=True), CopyForm(posted(request))
    if form.is_valid():
        with mistakes_on(form):
            return follow(request, starting.copy_study(request.user, study, form.cleaned_data["slug"]))
    return render(request, "workspace/copy_study.html", {"study": study, "form": form})


def newest_submission(study: Study) -> int:
    return study.answers.aggregate(newest=Max("id"))["newest"] or 0


def archive_file(request: Request, study: Study, texts: bool, all_rounds: bool) -> FileResponse:
    from workspace.archive import export_study

    file = TemporaryFile()  # noqa: SIM115 - the response streams it, then closes it
    rounds = list(study.rounds().owned_by(request.user)) if all_rounds or study.options.top_up else []
    export_study(study, file, texts=texts, sees_corpus=access.may_see_corpus(request, study), rounds=rounds)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{study.slug}.zip")


def archive(request: Request, slug: str) -> FileResponse:
    study = access.study_or_404(request, slug, change=True)
    newest = newest_submission(study)
    response = archive_file(request, study, request.GET.get("texts") != "no", request.GET.get("rounds") == "all")
    request.session[f"archived-{study.pk}"] = newest
    return response


class DeleteForm(forms.Form):
    """No vote is deleted that the researcher does not know of, or believes to be in their archive."""

    def __init__(self, data: Any, study: Study, archived: int | None) -> None:
        super().__init__(data)
        self.study, self.archived, self.newest = study, archived, newest_submission(study)
        if archived is not None and (late := study.answers.filter(pk__gt=archived).count()):
            lack = f"The archive that you downloaded lacks {count(late, 'newer submission')}."
            self.fields["unsaved"] = forms.BooleanField(
                label="Delete the newer submissions too",
                help_text=f"{lack} Download it again, or tick this box.",
                error_messages={"required": "Nothing was deleted."},
            )
            self.use_required_attribute = False  # a new download makes the box needless
        if self.newest or study.model_judges.exists():
            self.fields["name"] = forms.CharField(label=f"To confirm, type {study}")

    def clean_name(self) -> None:
        if self.cleaned_data["name"] != self.study.slug:
            raise forms.ValidationError("That is not this study’s name. Nothing was deleted.")

    def clean(self) -> None:
        if self.data.get("seen", str(self.newest)) != str(self.newest) and self.archived != self.newest:
            raise forms.ValidationError("Judges sent new votes while this page was open. Nothing was deleted.")


def delete(request: Request, slug: str) -> HttpResponse:
    study = access.study_or_404(request, slug, change=True)
    form = DeleteForm(posted(request), study, request.session.get(f"archived-{study.pk}"))
    if form.is_valid():
        with mistakes_on(form):
            return follow(request, starting.delete_study(request.user, study, form.newest))
    context = {"study": study, "form": form, "submissions": study.answers.count(), "newest": form.newest}
    return render(request, "workspace/delete_study.html", context)
