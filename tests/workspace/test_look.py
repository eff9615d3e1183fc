"""Every page of the workspace, empty and full, under axe and the content security policy."""

import pytest

from judging.simulation import simulate
from tests.support.factories import make_study
from tests.support.pages import assert_accessible
from tests.support.researchers import Researcher, csv_file
from workspace.models import Upload

LONG = "a-name-without-any-space-" * 2


@pytest.fixture
def check(page, live_server):
    complaints = []
    page.on("console", lambda message: "Content Security" in message.text and complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("request", lambda sent: sent.url.startswith(live_server.url) or complaints.append(sent.url))

    def check(*paths):
        for path in paths:
            assert page.goto(live_server.url + path).ok, path
            page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
            assert_accessible(page)
            assert not complaints, path

    return check


@pytest.fixture
def admin(page, live_server):
    admin = Researcher("ada", is_superuser=True)
    page.context.add_cookies([{"name": "sessionid", "value": admin.client.session.session_key, "url": live_server.url}])
    return admin


def test_the_pages_that_need_no_account(check):
    check("/", "/sign-in/", "/api/docs")


def test_the_pages_of_a_new_account(check, admin):
    check("/studies/", "/corpora/", "/jobs/", "/upload/", "/account/", "/account/researchers/")


def test_the_pages_of_a_corpus_and_a_study(check, admin):
    study = make_study(LONG, owner=admin.user, sources=["author", LONG], recruiter="invitation")
    simulate(study, 4, 2)
    study.judges.update(recruiter_id=LONG)
    study.invitations.create(name=LONG)
    make_study("plain", study.corpus, sources=["author"], owner=admin.user)
    admin.upload(csv_file())
    corpus, settings = f"/corpora/{study.corpus}/", f"/studies/{LONG}/settings/"
    job = admin.api().post(f"corpora/{study.corpus}/extract", methods=["tf"]).json()
    check("/studies/", f"/upload/{Upload.objects.get().pk}/", f"/jobs/{job['id']}/", f"/new-study/{study.corpus}/")
    check(corpus, f"{corpus}documents/{study.corpus.documents.first().pk}/", f"{corpus}extract/", f"{corpus}train/")
    check(settings, "/studies/plain/settings/", f"{settings}plan/", f"{settings}delete/")
    check(f"/studies/{LONG}/experts/")
