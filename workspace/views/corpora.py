from collections.abc import Iterable
from itertools import chain
from typing import Any

from django.contrib import messages
from django.db.models import Count, Q
from django.db.models.functions import Left
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from analysis.report.downloads import BYTE_ORDER_MARK, FILES, attachment, download
from extraction.methods.catalogue import METHODS, TRAINABLE
from judging.sources import listed_versions
from workspace import access, browsing
from workspace.forms.corpus import ExtractForm, ScoresForm, TrainForm
from workspace.jobs import starting
from workspace.judged_ranges import judged_ranges
from workspace.views.common import (
    Request,
    ask_first,
    change_sharing,
    follow,
    mistakes_on,
    mistakes_shown,
    page_of,
    posted,
)

SEARCH_WORDS = 20


def index(request: Request) -> HttpResponse:
    corpora = access.corpora(request.user).annotate(
        source_count=Count("runs__name", distinct=True, filter=Q(runs__ready=True, runs__deleted=False))
    )
    context = {"page": page_of(request, corpora), "models": page_of(request, access.models(request.user), "models")}
    return render(request, "workspace/corpora.html", context)


def detail(request: Request, name: str) -> HttpResponse:
    corpus = access.corpus_or_404(request.user, name)
    sources, search = corpus.sources(), request.GET.get("search", "").strip().replace("\0", "")
    documents = corpus.documents.defer("text", "extra").annotate(opening=Left("text", 300)).order_by("id")
    if search:
        words = (Q(title__icontains=word) | Q(text__icontains=word) for word in search.split()[:SEARCH_WORDS])
        documents = documents.filter(Q(key=search) | Q(*words))
    page = page_of(request, documents, size=10)
    form = ScoresForm(request.GET, corpus, sources, request.user)
    context = {
        "corpus": corpus,
        "owner": access.owns(request.user, corpus),
        "sources": sources.values(),
        "versions": listed_versions(corpus),
        "studies": access.studies(request.user).filter(corpus=corpus)[:5],
        "search": search,
        "page": page,
        "documents": browsing.with_phrases(page, sources),
        "form": form,
        "judged": judged_ranges(request.user, corpus, "judged" in request.GET),
    }
    if form.applies and form.is_valid():
        from analysis.report.renderings.page import card

        with mistakes_on(form):
            report = browsing.scores(corpus, form.chosen(), request.user)
            context |= {"card": card(report.tables[0], report.labels), "query": form.query()}
    return render(request, "workspace/corpus.html", context)


def judged(request: Request, name: str) -> HttpResponse:
    """The part of the corpus's page that it does not wait for."""
    found = judged_ranges(request.user, access.corpus_or_404(request.user, name), wanted=True)
    return render(request, "workspace/parts/judged_ranges.html", {"judged": found}) if found else HttpResponse()


def scores_file(request: Request, name: str, table: str, ending: str) -> HttpResponse:
    corpus = access.corpus_or_404(request.user, name)
    query = request.GET.copy()
    query["table"] = table
    form = ScoresForm(query, corpus, corpus.sources(), request.user)
    if form.is_valid() and form.cleaned_data["table"] == table:
        with mistakes_on(form):
            return download(browsing.scores(corpus, form.chosen(), request.user), corpus.name, ending, table)
    raise Http404


def source_file(request: Request, name: str, number: int) -> HttpResponseBase:
    from extraction.exporting import keyphrase_lines

    run = get_object_or_404(access.corpus_or_404(request.user, name).runs, pk=number, ready=True, deleted=False)
    pieces = chain([BYTE_ORDER_MARK], keyphrase_lines(run, "csv"))
    return StreamingHttpResponse(pieces, FILES["csv"], headers=attachment(f"{name}-{run.name}.csv"))


def document(request: Request, name: str, number: int) -> HttpResponse:
    corpus = access.corpus_or_404(request.user, name)
    shown = get_object_or_404(corpus.documents, pk=number)
    others = corpus.documents.values_list("pk", flat=True)
    context = {
        "corpus": corpus,
        "document": shown,
        "extra": list(shown.extra.items()),
        "lists": browsing.with_phrases([shown], corpus.sources())[0][1],
        "previous": others.filter(pk__lt=number).order_by("-pk").first(),
        "next": others.filter(pk__gt=number).order_by("pk").first(),
    }
    return render(request, "workspace/document.html", context)


def parameter_help(methods: Iterable[str]) -> list[tuple[str, dict[str, Any]]]:
    def offered(name: str) -> dict[str, Any]:
        parameters = METHODS[name].parameters
        return {key: each for key, each in parameters.items() if (name, key) not in starting.ADMIN_PARAMETERS}

    return [(name, offered(name)) for name in methods if METHODS[name].parameters]


def extract(request: Request, name: str) -> HttpResponse:
    corpus = access.corpus_or_404(request.user, name, change=True)
    unusable = starting.unusable_methods()
    foreign = [name for name, method in METHODS.items() if not method.works_in(corpus.language)]
    offered = {
        name: line for name, line in starting.methods_for(request.user).items() if name not in unusable + foreign
    }
    form = ExtractForm(posted(request), offered, request.GET.getlist("methods"))
    if form.is_valid():
        with mistakes_on(form):
            notice = starting.extraction_notice(request.user, corpus, form.chosen())
            if notice and (first := ask_first(request, "Send the texts?", notice, "Send the texts", request.path)):
                return first
            return follow(request, starting.extract(request.user, corpus, form.chosen()))
    usable = [method for method in METHODS if method not in unusable + foreign]
    context = {"corpus": corpus, "form": form, "help": parameter_help(usable), "unusable": unusable, "foreign": foreign}
    return render(request, "workspace/extract.html", context)


def train(request: Request, name: str) -> HttpResponse:
    corpus = access.corpus_or_404(request.user, name)
    form = TrainForm(posted(request), corpus)
    if form.is_valid():
        with mistakes_on(form):
            return follow(request, starting.train(request.user, corpus, form.chosen()))
    return render(request, "workspace/train.html", {"corpus": corpus, "form": form, "help": parameter_help(TRAINABLE)})


@require_POST
def delete_model(request: Request, number: int) -> HttpResponse:
    model = get_object_or_404(access.models(request.user), pk=number)
    loss = "To get it back, you would have to train it again. The sources that it extracted are kept."
    if page := ask_first(request, f"Delete the model {model.name}?", loss, "Delete permanently", reverse("corpora")):
        return page
    model.delete()
    messages.success(request, f"The model {model.name} is deleted. The sources that it extracted are kept.")
    return redirect("corpora")


@require_POST
def share(request: Request, name: str) -> HttpResponse:
    change_sharing(request, access.corpus_or_404(request.user, name, change=True))
    return redirect("corpus", name)


def delete(request: Request, name: str) -> HttpResponse:
    corpus = access.corpus_or_404(request.user, name, change=True)
    users = corpus.studies.ready().count()
    if request.method == "POST" and not users:
        with mistakes_shown(request):
            return follow(request, starting.delete_corpus(request.user, corpus))
    page = page_of(request, access.studies(request.user).filter(corpus=corpus))
    context = {"corpus": corpus, "users": users, "page": page, "unseen": users - page.paginator.count}
    return render(request, "workspace/delete_corpus.html", context)
