"""Whatever is typed into a form or sent to the API gets an answer, never a fault."""

from itertools import cycle

import pytest

from judging.simulation import simulate
from tests.support.factories import make_study
from tests.support.researchers import csv_file, run_jobs
from workspace.models import Job, Upload

TYPED = ["", "a\0b", "9" * 400, "-1", "nan", "1e-320", "可可 <b>'%s\r\n=1", "²", "0"]
SENT = [*TYPED, None, 10**30, 1.5, [], ["\0"], [None], {"a\0": "\0"}, "\ud800"]
SETTINGS = "/studies/trial/settings/"


@pytest.fixture
def study(ada):
    study = make_study(size=3, owner=ada.user, recruiter="invitation")
    simulate(study, 3, 1)
    return study


def assert_no_job_faults():
    run_jobs()
    assert not Job.objects.filter(error__contains="fault on the server").exists()


@pytest.mark.parametrize(
    ("url", "button", "valid"),
    [
        ("/new-study/trial-corpus/", "Create and open", {"slug": "second"}),
        ("/upload/{upload}/", "Read it again", {}),
        ("/corpora/trial-corpus/", "Score", {}),
        ("/corpora/trial-corpus/", "Find", {}),
        ("/corpora/trial-corpus/extract/", "Extract", {"methods": "tf"}),
        ("/corpora/trial-corpus/train/", "Train", {"name": "own", "method": "kea"}),
        (SETTINGS, "Share", {}),
        ("/studies/trial/experts/", "Create invitations", {}),
        (f"{SETTINGS}plan/", "Plan", {"difference": "0.9"}),
        (f"{SETTINGS}copy/", "Create the copy", {}),
        ("/account/", "Create a token", {}),
    ],
)
@pytest.mark.slow
def test_a_form_answers_anything_typed_into_it(ada, study, url, button, valid):
    ada.upload(csv_file())
    page = ada.open(url.format(upload=Upload.objects.get().pk))
    (form,) = page.all(f"//form[.//button[normalize-space()='{button}']]")
    names, values = sorted(set(form.inputs.keys()) - {"csrfmiddlewaretoken"}), cycle(TYPED)
    for name in names:
        for _ in range(len(TYPED) if len(names) < 12 else 2):
            assert ada.press(page, button, **valid | {name: next(values)}).status == 200
            study.corpus.studies.filter(slug="second").delete()
    assert_no_job_faults()


@pytest.mark.parametrize(
    ("path", "valid"),
    [
        ("corpora", {"name": "new", "documents": [{"text": "Text"}]}),
        ("corpora/trial-corpus/sources", {"name": "new", "keyphrases": [{"id": "d1", "keyphrases": []}]}),
        ("corpora/trial-corpus/extract", {"methods": ["tf"], "source": "", "seed": 0, "parameters": {}}),
        ("corpora/trial-corpus/train", {"name": "own", "method": "kea", "gold": "author", "split": ""}),
        ("studies", {"slug": "new", "corpus": "trial-corpus", "sources": ["author"], "margin": 0, "practice": []}),
    ],
)
def test_the_api_answers_anything_sent_to_it(ada, study, path, valid):
    api = ada.api()
    for name in valid:
        for value in SENT:
            assert api.post(path, **valid | {name: value}).status_code in (201, 202, 404, 422)
    assert_no_job_faults()
