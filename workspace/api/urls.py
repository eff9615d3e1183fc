import re
from functools import cache
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied, RequestDataTooBig, SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.urls import path, reverse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, ValidationError
from ninja.security import HttpBearer

from extraction import __version__
from extraction.common.wording import listing
from extraction.errors import UserError
from workspace.api import corpora, exclusions, final_grades, jobs, judges, keeping, model_judges, studies
from workspace.api.docs import DocsPage
from workspace.models import Token


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if holder := Token.holder(token):
            request.user = holder
            refuse_unknown_options(request)
        return holder


@cache
def described() -> dict[str, Any]:
    return api.get_openapi_schema(path_prefix="/")["paths"]


def refuse_unknown_options(request: HttpRequest) -> None:
    """Ninja ignores them, so a misspelt option would give another analysis without a word."""
    if request.GET and request.resolver_match:
        route = re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", request.resolver_match.route)
        parameters = described()[f"/{route}"][str(request.method).lower()]["parameters"]
        known = [each["name"] for each in parameters if each["in"] == "query"]
        if unknown := [name for name in request.GET if name not in known]:
            takes = listing(known) if known else "none"
            raise UserError(f"This call's address has no option {unknown[0]!r}. It takes {takes}.")


class API(NinjaAPI):
    def get_root_path(self, path_params: dict[str, Any]) -> str:
        return reverse("api", args=[""])


api = API(title="KeyJury", version=__version__, auth=Bearer(), docs=DocsPage())
for module in (corpora, studies, keeping, judges, exclusions, final_grades, model_judges, jobs):
    api.add_router("", module.router)


def refuse(kind: type[Exception], status: int, detail: str = "") -> None:
    """Every refusal is one sentence under `detail`."""
    api.add_exception_handler(kind, lambda _, error: JsonResponse({"detail": detail or str(error)}, status=status))


refuse(MultiPartParserError, 400, "The upload could not be read. Send it as multipart/form-data.")
refuse(SuspiciousOperation, 400, "The request has too many fields or files.")
refuse(AuthenticationError, 401, "Send the header `Authorization: Bearer TOKEN`, with a token from your Account page.")
refuse(PermissionDenied, 403, "This is shared with you as read-only. Only its owner can change it.")
refuse(Http404, 404, "This does not exist, or it is not shared with you.")
refuse(RequestDataTooBig, 413, "JSON can be up to 2.5 MB. Send more as a file, to the call that ends in /upload.")
refuse(UserError, 422)


@api.exception_handler(ValidationError)
def invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    if tuple(error.errors[0]["loc"]) == ("body", "body") and error.errors[0]["type"] == "missing":
        return JsonResponse({"detail": "This call needs a JSON body. To give no options, send {}."}, status=422)
    faults = [f"{'.'.join(map(str, each['loc'][2:] or each['loc'][-1:]))}: {each['msg']}." for each in error.errors[:5]]
    return JsonResponse({"detail": " ".join(faults)}, status=422)


urlpatterns = [path("", api.urls)]
