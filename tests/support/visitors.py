"""Filling in the researchers' forms over real HTTP."""

import re
from urllib.parse import urljoin, urlsplit

import requests
from lxml import html

from tests.support.installation import PASSWORD


def visitor():
    session = requests.Session()
    session.trust_env = False  # no proxy stands between a test and its own server
    return session


def send(session, page, **fields):
    """Submit the form on the page that has these fields."""
    form = next(form for form in html.fromstring(page.text).forms if set(fields) <= set(form.inputs.keys()))
    origin = "{}://{}".format(*urlsplit(page.url))
    data = dict(form.form_values()) | fields
    return session.post(urljoin(page.url, form.action or ""), data, headers={"Origin": origin})


def sign_in(session, url, password=PASSWORD):
    """The page at `url`, by way of the sign-in page."""
    page = send(session, session.get(url), username="researcher", password=password)
    assert (page.status_code, page.url) == (200, url)
    return page


def new_token(session, base, name="script"):
    """The header for the API, made on the account page of whoever is signed in."""
    page = send(session, session.get(f"{base}account/"), name=name)
    return {"Authorization": "Bearer " + re.search(r"kj_[\w-]+", page.text)[0]}
