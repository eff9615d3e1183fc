"""From a file to a corpus, a source or a study: upload, preview, import."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify

from workspace import access, uploads
from workspace.forms.corpus import ArchiveForm, CorpusForm, DocumentsForm, KeyphrasesForm, ReadingForm, VotesForm
from workspace.jobs import starting, tasks
from workspace.models import Upload
from workspace.views.common import Request, follow, mistakes_on, posted


def read(file: Upload, name: str, columns: dict[str, Any]) -> HttpResponse:
    job = starting.preview(file, name, columns)
    return redirect(job) if job else redirect("upload", file.pk)


def upload(request: Request, name: str = "") -> HttpResponse:
    """Documents, or with a corpus's name, keyphrases for it."""
    corpus = access.corpus_or_404(request.user, name, change=True) if name else None
    form = (KeyphrasesForm if corpus else CorpusForm)(posted(request), request.FILES or None)
    if form.is_valid():
        with mistakes_on(form):
            if corpus:
                starting.check_name(form.cleaned_data["source"], corpus)
            file = uploads.receive(request.user, form.cleaned_data["file"], corpus)
            uploads.add_vocabulary(file, form.cleaned_data.get("vocabulary", [None])[0] or None)
            return read(file, form.cleaned_data.get("source") or slugify(file.name.partition(".")[0])[:60], {})
    return render(request, "workspace/upload.html", {"form": form, "corpus": corpus})


def append(request: Request, name: str) -> HttpResponse:
    corpus = access.corpus_or_404(request.user, name, change=True)
    form = DocumentsForm(posted(request), request.FILES or None)
    if form.is_valid():
        with mistakes_on(form):
            return read(uploads.receive(request.user, form.cleaned_data["file"], extends=corpus), corpus.name, {})
    return render(request, "workspace/upload.html", {"form": form, "extends": corpus})


def no_longer_kept(request: Request, number: int) -> HttpResponse:
    """Where Back leads, once the file has been imported, discarded or kept for too long."""
    imports = request.user.jobs.filter(kind=tasks.import_upload.__name__, state="done")
    if job := imports.filter(arguments__upload=number).first():
        messages.info(request, "That file has been imported already.")
        return redirect(job.result_url)
    messages.info(request, "That file is no longer kept. Upload it again.")
    return redirect("corpus-new")


def preview(request: Request, number: int) -> HttpResponse:
    if not Upload.objects.filter(pk=number).exists():
        return no_longer_kept(request, number)
    file = get_object_or_404(request.user.uploads.exclude(preview={}), pk=number)
    if "discard" in request.POST:
        uploads.discard(file.pk)
        if file.extends:
            return redirect("corpus-append", file.extends.name)
        return redirect("source-new", file.corpus.name) if file.corpus else redirect("corpus-new")
    form = ReadingForm(posted(request), file)
    form.fields["name"].disabled = bool(file.extends)
    if form.is_valid():
        with mistakes_on(form):
            name = form.cleaned_data["name"]
            # Only what the preview showed is imported. A source's name can pick its column, so it counts as a change.
            changed = set(form.changed_data) - (set() if file.corpus else {"name"})
            if not changed and "import" in request.POST:
                return follow(request, starting.import_upload(file, name, file.preview["columns"]))
            if file.corpus:
                starting.check_name(name, file.corpus)
            if "import" in request.POST:
                messages.info(request, "You changed how the file is read. Check the new preview, then import it.")
            return read(file, name, form.columns() if changed - {"name"} else file.preview["columns"])
    return render(request, "workspace/preview.html", {"form": form, "upload": file, "preview": file.preview})


def archive(request: Request) -> HttpResponse:
    form = ArchiveForm(posted(request), request.FILES or None)
    if form.is_valid():
        with mistakes_on(form), uploads.received(request.user, form.cleaned_data["file"][:1]) as file:
            return follow(request, starting.import_study(file, form.cleaned_data["slug"]))
    return render(request, "workspace/import_study.html", {"form": form})


def votes(request: Request, name: str) -> HttpResponse:
    corpus = access.corpus_or_404(request.user, name, change=True)
    form = VotesForm(posted(request), request.FILES or None)
    if form.is_valid():
        with mistakes_on(form), uploads.received(request.user, form.cleaned_data["file"][:1]) as file:
            return follow(request, starting.import_votes(file, corpus, form.cleaned_data["slug"], form.meaning()))
    return render(request, "workspace/import_votes.html", {"form": form, "corpus": corpus})
