"""What the researchers' views share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Page, Paginator
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.html import format_html

from analysis.report.downloads import FILES, attachment
from extraction.common.ownership import Owned
from extraction.common.spreadsheets import csv_text
from extraction.errors import UserError
from workspace import access
from workspace.jobs import tasks
from workspace.models import Job

PER_PAGE = 25


class Request(HttpRequest):
    """A signed-in researcher's request: urls.py puts every view that takes one behind the sign-in."""

    user: User


def page_of(request: HttpRequest, rows: Any, parameter: str = "page", size: int = PER_PAGE) -> Page:
    return Paginator(rows, size).get_page(request.GET.get(parameter))


def part_of(request: HttpRequest, total: int, size: int) -> tuple[Page, slice]:
    """For the rows or columns of a frame."""
    page = page_of(request, range(total), size=size)
    return page, slice((page.number - 1) * size, page.number * size)


def spreadsheet(name: str, rows: Iterable[Any]) -> HttpResponse:
    return HttpResponse(csv_text(rows).encode("utf-8-sig"), FILES["csv"], headers=attachment(name))


def posted(request: HttpRequest) -> Any:
    """A form's data; None, which leaves it unbound, on a first visit."""
    return request.POST if request.method == "POST" else None


@contextmanager
def mistakes_on(form: BaseForm) -> Iterator[None]:
    """A user's mistake goes above the form, which keeps what they entered."""
    try:
        yield
    except UserError as error:
        form.add_error(None, error.on_form or str(error))


@contextmanager
def mistakes_shown(request: HttpRequest) -> Iterator[None]:
    """A user's mistake goes to the top of the next page."""
    try:
        yield
    except UserError as error:
        messages.error(request, str(error))


def ask_first(request: HttpRequest, question: str, loss: str, button: str, back: str) -> HttpResponse | None:
    """A page that says what an action would lose, and sends the same form again. None once it has been confirmed."""
    if "confirmed" in request.POST:
        return None
    fields = [
        (name, value) for name, values in request.POST.lists() if name != "csrfmiddlewaretoken" for value in values
    ]
    context = {"question": question, "loss": loss, "button": button, "back": back, "fields": fields}
    return render(request, "workspace/confirm.html", context)


def follow(request: HttpRequest, job: Job) -> HttpResponse:
    """Go to what the job made, or to its own page while there is nothing yet."""
    if job.state != "done":
        return redirect(job)
    summary, notes, warnings = job.outcome["summary"], job.outcome["notes"], job.outcome.get("warnings", [])
    if job.kind == tasks.import_upload.__name__:  # its preview has shown the notes, and its own page keeps them
        summary, notes = format_html('{} <a href="{}">Details</a>', summary, job.get_absolute_url()), warnings
    if "upload" not in job.outcome:  # a preview speaks for itself
        messages.success(request, summary)
    for note in notes:
        messages.add_message(request, messages.WARNING if note in warnings else messages.INFO, note)
    return redirect(job.result_url)


def change_sharing(request: Request, thing: Owned) -> None:
    """Handles the forms of parts/sharing.html."""
    if "remove" in request.POST:
        thing.shared_with.remove(*[user for user in thing.shared_with.all() if user.username == request.POST["remove"]])
        messages.success(request, f"No longer shared with {request.POST['remove']}.")
        return
    with mistakes_shown(request):
        colleague = access.share(thing, request.POST.get("username", "").strip().replace("\0", ""))
        messages.success(request, f"{colleague.username} can now read this, but not change it.")
