"""An archive may come from anyone. It is stored whole and sound, or refused with its place and cause."""

import json
import random
import zipfile
from io import StringIO

import pytest
from django.core.management import call_command

from extraction.errors import UserError
from extraction.models import Corpus, Document
from judging.exclusions import exclude
from judging.lifecycle import delete_study
from judging.models import Answer, Study
from judging.simulation import simulate
from tests.support.factories import make_study
from tests.support.forms import lines, save, zipped
from workspace.archive import export_study, import_study

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def parts(tmp_path):
    """Each file of a good archive, as a list of rows."""
    study = make_study(size=2, per_document=3)
    simulate(study, 4, 2)
    exclude(study, "careless", answers=[study.answers.first()])
    export_study(study, tmp_path / "good.zip")
    with zipfile.ZipFile(tmp_path / "good.zip") as archive:
        texts = {name: archive.read(name) for name in archive.namelist()}
    return {
        name: [json.loads(line) for line in ([text] if name == "study.json" else text.splitlines())]
        for name, text in texts.items()
    }


def load(tmp_path, parts):
    files = {name: lines(rows, ensure_ascii=True) for name, rows in parts.items()}
    return import_study(save(tmp_path, "a.zip", zipped(files)), "again")


def changed(parts, path, value):
    copy = target = json.loads(json.dumps(parts))
    for step in path[:-1]:
        target = target[step]
    target[path[-1]] = value
    return copy


def stored():
    return [model.objects.count() for model in (Study, Corpus, Document, Answer)]


FAULTS = [
    (["study.json", 0, "version"], 3, "version 3 of the archive format"),
    (["study.json", 0, "format"], "other", "not a study's archive"),
    (["study.json", 0, "study", "settings", "design"], "other", "study.json: design"),
    (["study.json", 0, "study", "settings", "return_url"], "https://example.org/", "option return_url is unknown"),
    (["study.json", 0, "study", "retired"], [0, 1, 2], "retired sources"),
    (["study.json", 0, "study", "simulated"], False, "a real study has a simulated judge"),
    (["study.json", 0, "rows", "answers.jsonl"], 5, "answers.jsonl: 5 lines were expected"),
    (["documents.jsonl", 1, "text"], None, "documents.jsonl, line 2: text"),
    (["items.jsonl", 0, "lists", 0, 0], 99, "items.jsonl, line 1: a list names a phrase"),
    (["answers.jsonl", 2, "judge"], 99, "answers.jsonl, line 3: there is no judge 99"),
    (["answers.jsonl", 0, "values", 0], 7, "outside the scale"),
    (["answers.jsonl", 0, "scores", 0, 2], 99, "not the sums of the votes"),
    (["exclusions.jsonl", 0, "judge"], 0, "exclusions.jsonl holds rows that repeat or contradict"),
]


def test_a_fault_is_named_and_nothing_is_stored(tmp_path, parts):
    before = stored()
    twice = (["answers.jsonl", 1], parts["answers.jsonl"][0], "rows that repeat")
    for path, value, message in [*FAULTS, twice]:
        with pytest.raises(UserError, match=message):
            load(tmp_path, changed(parts, path, value))
        assert stored() == before


def test_what_is_no_archive_is_refused(tmp_path, parts):
    good = (tmp_path / "good.zip").read_bytes()
    for content, message in [
        (b"id,text", "not a study's archive"),
        (good[:-50], "damaged"),
        (zipped({"../a": ""}), "outside"),
    ]:
        with pytest.raises(UserError, match=message):
            import_study(save(tmp_path, "a.zip", content))
    with pytest.raises(UserError, match=r"judges\.jsonl is missing"):
        load(tmp_path, {name: rows for name, rows in parts.items() if name != "judges.jsonl"})


def paths(value, path=()):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value[:2]) if type(value) is list else ():
        yield (*path, key)
        yield from paths(inner, (*path, key))


VALUES = [
    None,
    True,
    -1,
    0,
    1,
    3,
    2**31 - 1,
    2**70,
    0.5,
    float("nan"),
    "",
    "a\0",
    "\ud800",
    "x" * 300,
    [],
    [0],
    [[]],
    {},
]
VALUES += [{"a": None}, "0001-01-01T00:00:00+14:00"]


@pytest.mark.slow
def test_any_changed_value_is_refused_or_gives_a_working_study(tmp_path, parts, client):
    rng, outcomes = random.Random(0), set()
    for path in rng.choices([path for path in paths(parts) if len(path) > 1], k=60):
        try:
            study = load(tmp_path, changed(parts, path, rng.choice(VALUES)))
        except UserError as error:
            outcomes.add("refused")
            assert str(error).isprintable()
        else:
            outcomes.add("stored")
            call_command("report", "again", "--format", "json", stdout=StringIO(), stderr=StringIO())
            assert client.get("/s/again/").status_code < 500
            delete_study(study)
    assert outcomes == {"refused", "stored"}
