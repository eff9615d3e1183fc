"""Whoever has the completion code or SONA's credit token can claim the reward, so only the owner sees them."""

from urllib.parse import urljoin, urlsplit

import pytest
from django.test import Client
from django.urls import resolve, reverse
from lxml import html

from judging.models import Study
from judging.simulation import simulate
from tests.support.factories import make_study

SONA = "https://school.example/credit?credit_token=S3CRET-TOKEN&survey_code=XXXX"
OWNERS = ["/studies/trial/settings/", "/api/studies/trial", "/new-study/trial-corpus/?like=trial"]
LIKE = OWNERS[2]


@pytest.fixture
def study(ada, ben):
    study = make_study(size=2, owner=ada.user, recruiter="sona", return_url=SONA, completion_code="S3CRET-CODE")
    study.shared_with.add(ben.user)
    study.corpus.shared_with.add(ben.user)
    return study


def read(researcher, url):
    response = (researcher.api() if url.startswith("/api/") else researcher).client.get(url, follow=True)
    assert response.status_code == 200, url
    return response.getvalue()


@pytest.mark.parametrize("url", OWNERS[:2])
def test_only_the_owner_sees_them_among_the_options(study, ada, ben, url):
    assert b"S3CRET-TOKEN" in read(ada, url) and b"S3CRET-CODE" in read(ada, url)
    assert b"S3CRET" not in read(ben, url) and b"sona" in read(ben, url)


def test_no_copy_inherits_them(study, ada):
    assert b"S3CRET" not in read(ada, LIKE) and b"S3CRET-CODE" in read(ada, LIKE.replace("like", "continues"))
    page = ada.client.post("/studies/trial/settings/copy/", {"slug": "copy"}, follow=True)
    assert Study.named("copy").settings == {"recruiter": "sona"} and b"no credit on SONA" in page.content


@pytest.mark.slow
def test_no_preview_result_or_public_page_holds_them(study, ben):
    simulate(study, 4, 2)
    study.change(public_token="public")
    urls = [f"/studies/trial/settings/preview/?page={number}" for number in range(4)]
    urls += [
        "/studies/",
        "/studies/trial/",
        "/studies/trial/?page=for-your-paper",
        *(f"/studies/trial/download/report.{ending}" for ending in ("json", "html", "tex")),
    ]
    urls += ["/api/studies", *(f"/api/studies/trial/{end}" for end in ("report", "votes", "votes.csv"))]
    assert [url for url in urls if b"S3CRET" in read(ben, url)] == []
    public = Client().get(reverse("public-study", args=["public"]), {"page": "for-your-paper"})
    assert public.status_code == 200 and b"S3CRET" not in public.content
    for action in ("copy/", "archive/"):
        assert ben.client.get(f"/studies/trial/settings/{action}").status_code == 403


@pytest.mark.slow
@pytest.mark.parametrize("recruiter", ["", "invitation", "prolific", "sona"])
def test_no_page_that_a_colleague_can_reach_holds_them(ada, ben, recruiter):
    study = make_study(size=2, owner=ada.user, recruiter=recruiter, return_url=SONA, completion_code="S3CRET-CODE")
    study.shared_with.add(ben.user)
    study.corpus.shared_with.add(ben.user)
    simulate(study, 2, 1)
    waiting, views = {"/studies/", *OWNERS}, set()
    while waiting:
        url = waiting.pop()
        response = (ben.api() if url.startswith("/api/") else ben).client.get(url, follow=True)
        content = response.getvalue()
        assert b"S3CRET" not in content, url
        if response["Content-Type"].startswith("text/html") and content:
            links = {urljoin(url, link).partition("#")[0] for link in html.fromstring(content).xpath("//a/@href")}
            for link in sorted(link for link in links if link.startswith("/") and "/download/" not in link):
                if (view := resolve(urlsplit(link).path).view_name) not in views:  # one page of each kind
                    views.add(view)
                    waiting.add(link)
    assert "study-preview" in views and len(views) > 10
