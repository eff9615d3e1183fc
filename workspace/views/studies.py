"""The list of studies, and making or changing one."""

from dataclasses import fields, replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from judging.setup import editing
from judging.setup.options import Options
from judging.setup.presets import PRESETS
from judging.setup.starting_point import starting_point
from judging.sources import names_in_corpus
from workspace import access
from workspace.forms.study import StudyForm, WordingForm
from workspace.jobs import starting
from workspace.views.common import Request, follow, mistakes_on, page_of, posted


def home(request: HttpRequest) -> HttpResponse:
    return redirect("studies") if request.user.is_authenticated else render(request, "workspace/home.html")


def index(request: Request) -> HttpResponse:
    page = page_of(request, access.studies(request.user))
    context = {"page": page, "has_corpus": bool(page) or access.corpora(request.user).exists()}
    return render(request, "workspace/studies.html", context)


def choose_corpus(request: Request) -> HttpResponse:
    page = page_of(request, access.corpora(request.user))
    if page.paginator.count == 1:
        return redirect("study-form", page[0].name)
    return render(request, "workspace/choose_corpus.html", {"page": page})


def new(request: Request, name: str) -> HttpResponse:
    """`?preset=` starts from a published study, and `?like=` or `?continues=` from one of the researcher's."""
    corpus = access.corpus_or_404(request.user, name)
    available = list(corpus.sources())
    like, continues = (request.GET.get(key, "").replace("\0", "") for key in ("like", "continues"))
    earlier = access.study_or_404(request, continues, change=True) if continues else None
    model = earlier or (access.study_or_404(request, like) if like else None)
    preset = request.GET.get("preset", "")
    wanted, options = starting_point(
        {}, preset if preset in PRESETS and not model else "", None if earlier else model, earlier
    )
    if model and model.corpus == corpus:
        ticked, missing = wanted, []
    else:
        wanted = model.source_names() if model else wanted
        ticked, missing = available, [source for source in wanted if source not in available]
    form = StudyForm(posted(request), corpus, ticked, options, model, is_round=bool(earlier))
    if options.sample:
        form.fields[
            "sample"
        ].help_text = "Empty means all documents. If you type other ids and keep this size, all of those ids are used."
    if form.is_valid():
        with mistakes_on(form):
            slug, sources, draft = form.cleaned_data["slug"], form.cleaned_data["sources"], "draft" in request.POST
            chosen = form.chosen()
            if chosen.documents not in ([], options.documents) and chosen.sample == options.sample:
                chosen = replace(chosen, sample=0)  # that was the size of the earlier choice of documents
            job = starting.create_study(request.user, slug, corpus, sources, chosen, draft, model, earlier)
            return follow(request, job)
    context = {
        "corpus": corpus,
        "owner": access.owns(request.user, corpus),
        "form": form,
        "presets": PRESETS,
        "available": available,
        "missing": missing,
        "model": model,
        "earlier": earlier,
    }
    return render(request, "workspace/new_study.html", context)


def edit(request: Request, slug: str) -> HttpResponse:
    """Every option of a draft, or the wording of any other study."""
    study = access.study_or_404(request, slug, change=True)
    # A draft's form is still taken as one if the study has opened meanwhile, so that no change is dropped in silence.
    whole = "whole" in request.POST or editing.is_editable(study)
    if not (whole and access.may_see_corpus(request, study)):
        wording = WordingForm(posted(request), study.options)
        if wording.is_valid():
            with mistakes_on(wording):
                return follow(request, starting.edit_study(request.user, study, wording.cleaned_data))
        return render(request, "workspace/edit_wording.html", {"study": study, "form": wording})
    form = StudyForm(
        posted(request), study.corpus, names_in_corpus(study), study.options, study, is_round=bool(study.series)
    )
    del form.fields["slug"]
    if form.is_valid():
        with mistakes_on(form):
            options = replace(form.chosen(), top_up=study.options.top_up)
            given = {option.name: getattr(options, option.name) for option in fields(Options)}
            return follow(request, starting.edit_study(request.user, study, given, form.cleaned_data["sources"]))
    return render(request, "workspace/edit_draft.html", {"study": study, "form": form})
