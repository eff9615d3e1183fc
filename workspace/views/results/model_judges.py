"""A study's language models: asking one, importing one's answers, and what each has given."""

from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from analysis.report.downloads import attachment
from extraction.llm import server
from judging.model_judging import from_file, storing
from workspace import access, uploads
from workspace.forms.model_judges import AnswersForm, AskForm
from workspace.jobs import starting
from workspace.views.common import Request, ask_first, follow, mistakes_on, mistakes_shown


def page(request: Request, slug: str) -> HttpResponse:
    study = access.study_or_404(request, slug, change=request.method == "POST")
    importing = "import" in request.POST
    ask = AskForm(request.POST if request.method == "POST" and not importing else None)
    answers = AnswersForm(request.POST if importing else None, request.FILES if importing else None, "file_%s")
    if ask.is_valid():
        with mistakes_on(ask):
            notice = starting.model_notice(study, ask.given())
            question = f"Send the texts to {ask.cleaned_data['model']}?"
            if first := ask_first(request, question, notice, "Send the texts", request.path):
                return first
            return follow(request, starting.model_judge(request.user, study, ask.given()))
    if answers.is_valid():
        given = answers.cleaned_data
        with mistakes_on(answers), uploads.received(request.user, given["file"]) as upload:
            return follow(request, starting.import_model_votes(upload, study, given["model"], given["name"]))
    context = {
        "study": study,
        "owner": access.owns(request.user, study),
        "judges": [(judge, *storing.summary(judge)) for judge in study.model_judges.all()],
        "unavailable": server.unavailable(),
        "ask": ask,
        "answers": answers,
    }
    return render(request, "workspace/results/models.html", context)


def tasks_file(request: Request, slug: str) -> HttpResponseBase:
    study = access.study_or_404(request, slug, change=True)
    with mistakes_shown(request):
        lines = from_file.export_tasks(study, remaining=request.GET.get("remaining", "").replace("\0", ""))
        headers = attachment(f"{slug}-tasks.jsonl")
        return StreamingHttpResponse(lines, "application/jsonl; charset=utf-8", headers=headers)
    return redirect("study-models", slug)


@require_POST
def delete(request: Request, slug: str) -> HttpResponse:
    study, name = access.study_or_404(request, slug, change=True), request.POST.get("name", "").replace("\0", "")
    loss, back = "To get them back, you would have to ask the model again.", reverse("study-models", args=[slug])
    if first := ask_first(request, f"Delete the votes of {name}?", loss, "Delete permanently", back):
        return first
    with mistakes_shown(request):
        storing.delete_votes(study, name)
        messages.success(request, f"The votes of {name} are deleted.")
    return redirect(back)
