from datetime import timedelta
from unittest.mock import Mock

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone
from django.views.defaults import server_error

from judging.models import Study
from tests.support.factories import make_study
from tests.support.installation import PASSWORD
from tests.support.researchers import Api, Researcher, run_jobs
from workspace import accounts
from workspace.jobs import queue, tasks
from workspace.models import Job, Token

NEW = "another-long-phrase"


def sign_in(name, password):
    return Client().post("/sign-in/", {"username": name, "password": password})


def test_five_wrong_passwords_lock_that_name_for_a_while_and_store_no_address(ada, ben):
    assert [sign_in("ada", "wrong-guess").status_code for _ in range(5)] == [200, 200, 200, 200, 429]
    assert "15 minutes" in sign_in("ada", PASSWORD).text
    assert sign_in("ben", PASSWORD).url == "/studies/"
    attempt = AccessAttempt.objects.get()
    assert attempt.ip_address is None and "wrong-guess" not in attempt.post_data
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert sign_in("ada", PASSWORD).url == "/studies/"


def test_the_home_page_reveals_nothing(ada, client):
    make_study("secret-trial", owner=ada.user)
    home = client.get("/")
    assert home.status_code == 200 and "secret" not in home.text and "/sign-in/" in home.text
    assert ada.open("/").url == "/studies/"


def test_signing_out_ends_the_session(ada):
    ada.press(ada.open("/studies/"), "Sign out")
    assert ada.open("/studies/").url.startswith("/sign-in/")


def test_an_admin_adds_an_ordinary_researcher_and_can_disable_them(ada):
    admin = Researcher("root", is_superuser=True)
    page = admin.press(
        admin.open("/account/researchers/"), "Add researcher", username="cy", password1=NEW, password2=NEW
    )
    assert sign_in("cy", NEW).url == "/studies/" and not User.objects.get(username="cy").is_superuser
    assert ada.open("/account/researchers/").status == 403
    assert ada.client.post(f"/account/researchers/{admin.user.pk}/").status_code == 403

    api = ada.api()
    page = admin.press(page, "Disable ada")
    assert api.get("studies").status_code == 401 and ada.open("/studies/").url.startswith("/sign-in/")
    admin.press(page, "Enable ada")
    assert api.get("studies").status_code == 401 and ada.open("/studies/").url.startswith("/sign-in/")
    assert sign_in("ada", PASSWORD).url == "/studies/" and admin.open("/studies/").url == "/studies/"


def test_an_account_that_was_disabled_in_another_way_starts_afresh_too(ada):
    admin, api = Researcher("root", is_superuser=True), ada.api()
    admin.client.post(f"/account/researchers/{ada.user.pk}/", {"enable": ""})  # as from a page that is out of date
    assert api.get("studies").status_code == 200
    User.objects.filter(username="ada").update(is_active=False)
    admin.press(admin.open("/account/researchers/"), "Enable ada")
    assert api.get("studies").status_code == 401 and ada.open("/studies/").url.startswith("/sign-in/")


@pytest.fixture
def queued(ada, monkeypatch):
    """A job that opens a study, and a function that is called in the middle of it."""

    def open_study(progress):
        meanwhile()
        make_study(owner=ada.user)
        return {}

    meanwhile = Mock()
    monkeypatch.setattr(tasks, "open_study", open_study, raising=False)
    return queue.add(ada.user, "A study", open_study), meanwhile


@pytest.mark.parametrize("way", ["page", "database"])
def test_a_disabled_researchers_waiting_study_is_not_made(ada, queued, way):
    admin = Researcher("root", is_superuser=True)
    if way == "page":
        admin.press(admin.press(admin.open("/account/researchers/"), "Disable ada"), "Enable ada")
    else:
        User.objects.filter(username="ada").update(is_active=False)
    run_jobs()
    assert Job.objects.get().state == "cancelled" and not Study.objects.exists()


def test_a_study_that_is_finished_after_its_owner_was_disabled_is_paused(ada, queued):
    _, meanwhile = queued
    meanwhile.side_effect = lambda: accounts.disable(ada.user)
    run_jobs()
    assert Study.objects.get().state == Study.State.PAUSED


def test_a_researcher_changes_their_password_and_stays_signed_in(ada):
    page, typed = ada.open("/account/password/"), {"new_password1": NEW, "new_password2": NEW}
    assert "incorrectly" in ada.press(page, "Change password", old_password="wrong", **typed).text
    assert ada.press(page, "Change password", old_password=PASSWORD, **typed).url == "/account/"
    assert (sign_in("ada", PASSWORD).status_code, sign_in("ada", NEW).status_code) == (200, 302)


def test_a_token_is_shown_once_stored_hashed_and_revoked(ada):
    page = ada.press(ada.open("/account/"), "Create a token", name="notebook")
    (secret,) = page.all("//input[@id='token']/@value")
    assert Api(secret).get("studies").status_code == 200
    assert secret not in str(Token.objects.values().get()) + ada.client.get("/account/").text
    assert Api(Token.objects.get().digest).get("studies").status_code == 401
    ada.press(ada.press(page, "Revoke notebook"), "Revoke the token")
    assert Api(secret).get("studies").status_code == 401


@pytest.mark.django_db
def test_errors_have_pages_of_their_own(client, rf):
    strict = Client(enforce_csrf_checks=True)
    for response, status, words in [
        (client.get("/", headers={"Host": "elsewhere.invalid"}), 400, "KEYJURY_URL"),
        (strict.post("/sign-in/"), 403, "send that again"),
        (client.get("/nowhere/"), 404, "nothing here"),
        (server_error(rf.get("/")), 500, "went wrong"),
    ]:
        assert response.status_code == status and words in response.text and "research.css" in response.text
