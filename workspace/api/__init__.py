"""The JSON API. Django loads every URL to print one link, so django-ninja, which is slow to import, is kept out."""

from django.http import HttpRequest, JsonResponse
from django.http.response import HttpResponseBase
from django.urls import Resolver404, resolve
from django.views.decorators.csrf import csrf_exempt


@csrf_exempt  # it takes tokens, never cookies
def dispatch(request: HttpRequest, rest: str) -> HttpResponseBase:
    try:
        match = resolve(f"/{rest.removesuffix('/') or 'docs'}", "workspace.api.urls")
    except Resolver404:
        return JsonResponse({"detail": "There is no such call. The page api/docs lists them."}, status=404)
    request.resolver_match = match
    return match.func(request, **match.kwargs)
