"""What stands before every judging view: the rate limit, the study's language, and a soft landing for faults."""

import logging
from collections.abc import Callable
from functools import wraps
from urllib.parse import urlsplit

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.utils import translation

from extraction.errors import first_line
from judging.dispatch.admission import TooManyNewJudges
from judging.models import Judge, Study
from judging.serving import pages, rate_limit, tickets

logger = logging.getLogger(__name__)


def log_fault(slug: str, error: Error) -> None:
    logger.error("A judge of %s was asked to try again: %s", slug, first_line(error))


def from_another_site(request: HttpRequest) -> bool:
    origin = request.META.get("HTTP_ORIGIN")
    return origin is not None and origin.partition("://")[2] not in (
        request.get_host(),
        urlsplit(settings.KEYJURY_URL).netloc,
    )


def try_again(request: HttpRequest, kind: str, status: int) -> HttpResponse:
    language = request.POST.get("language", "")
    if language not in dict(settings.LANGUAGES):
        language = translation.get_language_from_request(request)
    with translation.override(language):
        return pages.retry(kind, request.POST, status)


def judging_view(
    view: Callable[[HttpRequest, Study, Judge | None], HttpResponse],
) -> Callable[[HttpRequest, str], HttpResponse]:
    """The view gets the judge that the cookie names, who is unsaved until their first post; None without a cookie."""

    # Django's CSRF check is not among these: tickets do its job, without ever throwing an answer away.
    @wraps(view)
    def guarded(request: HttpRequest, slug: str) -> HttpResponse:
        if request.content_type == "multipart/form-data":
            request.upload_handlers = []  # judges send no files, so none may reach the disk
        if rate_limit.over_rate(request):
            return try_again(request, "crowded", 429)
        if request.method == "POST" and from_another_site(request):
            return HttpResponse("This form was sent from another site.", content_type="text/plain", status=403)
        try:
            study, judge = tickets.study_and_judge(request, slug)
            with translation.override(study.options.page_language):
                return view(request, study, judge)
        except TooManyNewJudges:
            return try_again(request, "crowded", 429)
        except Error as error:
            log_fault(slug, error)
            return try_again(request, "fault", 503)

    return guarded
