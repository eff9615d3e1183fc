"""Every address that names a researcher's thing is found from the URL lists, so a new one cannot be forgotten."""

import re

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from judging.models import Study
from judging.simulation import simulate
from tests.support.factories import make_study
from tests.support.researchers import Researcher, csv_file
from workspace.api.urls import api
from workspace.models import Job, Token, Upload

OPEN = {"", "sign-in/", "sign-out/"}
BODIES = {
    "documents": {"documents": [{"id": "x", "text": "x"}]},
    "rename": {"source": "author", "name": "x"},
    "sources/delete": {"source": "author"},
    "sources": {"name": "x", "keyphrases": [{"id": "d1", "keyphrases": []}]},
    "extract": {"methods": ["tf"]},
    "train": {"name": "x", "method": "kea"},
    "state": {"state": "closed"},
    "judges": {"different_people": True},
    "invitations": {"names": ["x"]},
    "hand-over": {"name": "x"},
    "exclusions/judges": {"judges": [], "reason": "x"},
    "exclusions/submissions": {"submissions": [], "reason": "x"},
    "exclusions/phrases": {"phrases": [], "reason": "x"},
    "final-grades": {"document": "d1", "phrase": "x", "value": 1},
    "models": {"model": "x"},
    "models/estimate": {"model": "x"},
    "models/delete": {"name": "x"},
    "extract/estimate": {"methods": ["tf"]},
}


def routes(patterns, prefix=""):
    for each in patterns:
        route = prefix + str(each.pattern)
        yield from routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


@pytest.fixture
def addresses(ada):
    """The pages and the API calls for one of each of Ada's things."""
    study = make_study(owner=ada.user, recruiter="invitation")
    simulate(study, 4, 2)
    study.judges.update(recruiter_id="Ann-Example")
    ada.upload(csv_file())
    ada.api().post("corpora/trial-corpus/extract", methods=["tf"])
    numbers = {"documents": study.corpus.documents, "sources": study.corpus.runs, "upload": Upload.objects}
    numbers |= {"jobs": Job.objects, "tokens": Token.objects}
    known = {"slug": "trial", "name": "trial-corpus", "table": "scores", "ending": "csv"}

    def fill(route):
        route = re.sub(r"<slug:name>(?=\.)|(?<=tables/)<slug:name>", "selections", route)
        for kind, rows in numbers.items():
            route = re.sub(rf"{kind}/(<int:number>|{{number}})", f"{kind}/{rows.first().pk}", route)
        return "/" + re.sub(r"[<{](?:\w+:)?(\w+)[>}]", lambda found: known.get(found[1], "1"), route.lstrip("/"))

    every = routes(get_resolver("workspace.urls").url_patterns)
    pages = {fill(route): "<" in route for route in every if route not in OPEN and not re.search("api/|token>", route)}
    calls = [
        (method, fill(path), "{" in path and path != "/api/corpora/{name}/upload")
        for path, methods in api.get_openapi_schema()["paths"].items()
        for method in methods
    ]
    assert len(pages) > 40 and len(calls) > 15
    return pages, calls


def call(client, method, url):
    if method == "get":
        return client.get(url, {"difference": 0.1} if url.endswith("/plan") else {})
    if url.endswith("upload"):
        return client.post(url, {"file": csv_file(), "source": "x", "model": "x", "slug": "x"})
    ending = max((name for name in BODIES if url.endswith(f"/{name}")), key=len, default="")
    return client.post(url, BODIES.get(ending, {}), "application/json")


def test_a_visitor_is_sent_to_sign_in_and_a_cookie_is_no_token(ada, addresses):
    pages, calls = addresses
    for url in pages:
        for response in (Client().get(url), Client().post(url)):
            assert response.status_code == 405 or response.url.startswith("/sign-in/"), url
    for method, url, _ in calls:
        assert call(ada.client, method, url).status_code == 401, url


@pytest.mark.parametrize("superuser", [False, True])
def test_another_researcher_finds_none_of_it(addresses, superuser):
    (pages, calls), other = addresses, Researcher("other", is_superuser=superuser)
    for url, names_a_thing in pages.items():
        if not names_a_thing:
            assert "trial" not in other.open(url).text, url
        elif "researchers" not in url:
            statuses = {other.client.post(url).status_code}
            page = other.open(url)  # a button's address leads to a page above it
            assert page.status == 404 or (page.url in ("/studies/", "/account/") and "trial" not in page.text), url
            assert statuses <= {404, 405}, url
    client = other.api().client
    for method, url, names_a_thing in calls:
        if names_a_thing:
            assert call(client, method, url).status_code == 404, url
        elif method == "get":
            assert call(client, method, url).json()["items"] == []
    assert other.api().post("studies", slug="x", corpus="trial-corpus", sources=["author"]).status_code == 404


def test_a_colleague_can_read_but_not_change_until_it_is_unshared(ada, ben, addresses):
    pages = [
        ada.press(ada.open(url), "Share", username="ben")
        for url in ("/studies/trial/settings/", "/corpora/trial-corpus/")
    ]
    for url in ("/studies/", "/studies/trial/", "/studies/trial/settings/", "/corpora/trial-corpus/"):
        page = ben.open(url)
        assert page.status == 200 and "trial" in page.text and "Ann-Example" not in page.text
    for action in ("state/", "share/", "publish/", "best/", "copy/", "archive/", "delete/", "payments.csv"):
        assert ben.client.post(f"/studies/trial/settings/{action}", {"state": "closed"}).status_code == 403
    for action in ("keyphrases/", "votes/", "extract/", "share/", "delete/"):
        assert ben.client.post(f"/corpora/trial-corpus/{action}").status_code == 403
    client = ben.api().client
    for url in (
        *(f"studies/trial/{end}" for end in ("state", "invitations", "experts/hand-over", "consensus", "delete")),
        *(url.removeprefix("/api/") for _, url, _ in addresses[1] if "/exclusions/" in url),
        *(f"corpora/trial-corpus/{end}" for end in ("sources", "sources/upload", "extract", "delete")),
    ):
        assert call(client, "post", f"/api/{url}").status_code == 403, url
    for end in ("invitations", "experts", "corrections", "payments", "archive"):
        assert client.get(f"/api/studies/trial/{end}").status_code == 403
    for end in ("judges", "exclusions"):
        response = client.get(f"/api/studies/trial/{end}")
        assert response.status_code == 200 and "Ann-Example" not in response.text
    assert Study.named("trial").state == "open" and client.get("/api/studies/trial/votes").status_code == 200

    for page in pages:
        ada.press(page, "Remove ben")
        assert ben.open(page.url).status == 404


def test_sharing_with_an_unknown_name_says_so(ada):
    make_study(owner=ada.user)
    assert (
        "no researcher named 'nobody'"
        in ada.press(ada.open("/studies/trial/settings/"), "Share", username="nobody").text
    )


def test_what_the_command_line_made_belongs_to_the_admins(ada):
    make_study()
    assert Researcher("root", is_superuser=True).open("/studies/trial/settings/").status == 200
    assert ada.open("/studies/trial/settings/").status == 404
