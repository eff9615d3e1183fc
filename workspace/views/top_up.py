"""What a top-up would cost, and creating it."""

from itertools import count
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render

from judging.models import Study
from judging.setup.creation import preview_top_up
from judging.setup.starting_point import starting_point
from judging.setup.validation import MAX_NUMBER
from workspace import access
from workspace.forms.fields import slug_field
from workspace.forms.study import source_choices
from workspace.jobs import starting
from workspace.views.common import Request, follow, mistakes_on, posted


class TopUpForm(forms.Form):
    sources = forms.MultipleChoiceField(
        label="New sources",
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose the sources to top up."},
    )
    top = forms.IntegerField(
        label="Phrases per source",
        help_text="The sources are compared at this cut-off. The default is as many as in the earlier round.",
        min_value=1,
        max_value=MAX_NUMBER,
        required=False,
    )
    per_document = forms.IntegerField(
        label="Votes for each phrase",
        help_text="The default is as many as in the earlier round.",
        min_value=1,
        max_value=MAX_NUMBER,
        required=False,
    )

    def __init__(self, data: Any, earlier: Study) -> None:
        super().__init__(data)
        self.fields["sources"].choices = source_choices(earlier.corpus, earlier)  # type: ignore[attr-defined]


class NameForm(forms.Form):
    slug = slug_field()


def free_name(earlier: Study) -> str:
    """It is part of the judges' link, so it names no source."""
    first = earlier.rounds()[0].slug[:50]
    names = (f"{first}-{number}" for number in count(earlier.round + 1))
    return next(name for name in names if not Study.objects.filter(slug=name).exists())


def new(request: Request, slug: str) -> HttpResponse:
    """The address holds the choices, so the round that is created is the one whose cost was shown."""
    earlier = access.study_or_404(request, slug, change=True)
    corpus = access.corpus_or_404(request.user, earlier.corpus.name)
    form, naming = (
        TopUpForm(request.GET or None, earlier),
        NameForm(posted(request), initial={"slug": free_name(earlier)}),
    )
    context: dict[str, Any] = {"earlier": earlier, "form": form, "naming": naming}
    if form.is_valid():
        sources, top, quota = (form.cleaned_data[name] for name in ("sources", "top", "per_document"))
        given = {"top_up": True, "top": str(top or ""), "per_document": quota}
        _, options = starting_point({name: value for name, value in given.items() if value}, continues=earlier)
        if naming.is_valid():
            with mistakes_on(naming):
                name, draft = naming.cleaned_data["slug"], "draft" in request.POST
                job = starting.create_study(request.user, name, corpus, sources, options, draft, continues=earlier)
                return follow(request, job)
        with mistakes_on(form):
            context["top_up"] = preview_top_up(earlier, sources, options)
    return render(request, "workspace/top_up.html", context)
