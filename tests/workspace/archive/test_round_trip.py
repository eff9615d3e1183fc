import io
import json
import os
import threading
import zipfile
from io import StringIO

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection

from extraction.errors import UserError
from extraction.importing import import_corpus
from extraction.models import Corpus, Document
from extraction.options import Extraction
from extraction.pipeline import extract
from judging.dispatch.payments import payments
from judging.dispatch.recruiting import invite
from judging.exclusions import exclude, lift
from judging.models import Judge, Study
from judging.setup.creation import create_study
from judging.setup.options import Options
from judging.simulation import simulate
from tests.support.factories import make_study, store_corpus
from tests.support.installation import SAMPLE, Installation, scratch_database
from workspace.archive import export_study, import_study
from workspace.archive.schema import PARTS, CorpusRow, StudyRow

pytestmark = pytest.mark.django_db


def report(slug):
    out = StringIO()
    call_command("report", slug, "--format", "json", stdout=out, stderr=StringIO())
    return json.loads(out.getvalue())


def members(study, **options):
    data = io.BytesIO()
    export_study(study, data, **options)
    with zipfile.ZipFile(data) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def moved(study, tmp_path, slug="again", **options):
    export_study(study, tmp_path / "study.zip", **options)
    return import_study(tmp_path / "study.zip", slug)


@pytest.mark.parametrize(
    "options",
    [
        {"indispensable": True, "attention_checks": True},
        {"design": "phrase-rating", "per_document": 4, "per_judge": 3, "ask": ["Language: English | Other"]},
        {"design": "set-rating", "sources_per_page": 2},
        {"design": "set-preference"},
    ],
    ids=lambda options: options.get("design", "checklist"),
)
def test_an_imported_study_gives_the_same_report(tmp_path, options):
    corpus = import_corpus(SAMPLE, "sample").corpus
    extract(corpus, Extraction(["random", "tf"], jobs=1))
    study = create_study("first", corpus, ["tf", "author", "random"], Options(sample=12, **options)).study
    simulate(study, 30, 10)
    answer = study.answers.last()
    exclude(study, "careless", judges=[study.judges.first()], answers=[answer], by="r")
    exclude(study, "fragment", phrases=[(answer.item_id, answer.item.phrases[0])], source=study.sources.last())
    lift(study, exclude(study, "by mistake", judges=[study.judges.last()]))

    again = moved(study, tmp_path)
    assert report("again") == report("first")
    assert (again.corpus.name, again.state, again.simulated) == ("sample-2", study.state, True)
    assert {**members(again), "study.json": ""} == {**members(study), "study.json": ""}


def test_every_field_is_archived_or_withheld_on_purpose():
    withheld = {"id", "owner", "study", "corpus", "ready", "network", "secret", "public_token", "revision", "size"}
    withheld |= {"token", "series", "deleted", "corpus_digest"}  # the digest is in the manifest
    for model, row in [(Study, StudyRow), *((part.model, part.row) for part in PARTS)]:
        assert {field.name for field in model._meta.concrete_fields} - withheld == set(row.model_fields)
    local = {"created", "former_name"}
    assert {field.name for field in Corpus._meta.concrete_fields} - withheld - local == set(CorpusRow.model_fields)


def test_an_archive_holds_no_secret_and_recruiters_ids_only_when_asked(tmp_path):
    study = make_study(recruiter="invitation", completion_code="PAYME", return_url="https://example.org/?t=CREDIT")
    study.change(public_token="PUBLICTOKEN")
    (invitation,) = invite(study, ["RECRUIT"])
    Judge.objects.create(study=study, code="j1", recruiter_id="RECRUIT", network="ADDRESSHASH")
    secrets = [study.secret, invitation.token, "PUBLICTOKEN", "PAYME", "CREDIT", "ADDRESSHASH"]
    for asked in (False, True):
        everything = "".join(members(study, recruiter_ids=asked).values())
        assert not [secret for secret in secrets if secret in everything]
        assert ("RECRUIT" in everything) == asked
    again = moved(study, tmp_path)
    assert (again.state, again.public_token) == ("paused", None) and again.secret != study.secret


def test_the_list_of_whom_to_pay_travels_only_with_recruiters_ids(tmp_path):
    study = make_study(recruiter="prolific")
    study.interruptions.create(recruiter_id="RECRUIT", reason="withdrawn", started=True, submissions=3, seconds=90)
    assert "RECRUIT" not in "".join(members(study).values())
    (row,) = payments(moved(study, tmp_path, recruiter_ids=True))
    assert [row] == payments(study) and (row["submissions"], row["minutes"]) == (3, 1.5)


def test_texts_can_be_left_out(tmp_path):
    extra = {"year": "1987", "abstract": "PRIVATE " * 20}
    lists = {"author": ["oil"], "mine": ["gas"]}
    corpus = store_corpus([{"title": "PRIVATE", "text": "PRIVATE oil", "extra": extra, "lists": lists}] * 3)
    study = make_study(corpus=corpus, sources=list(lists))
    simulate(study, 6, 3)
    assert "PRIVATE" not in "".join(members(study, texts=False).values())
    again = moved(study, tmp_path, texts=False)
    assert again.state == "paused" and again.corpus.documents.first().extra == {"year": "1987"}
    first, second = report("trial"), report("again")
    differing = {name for name in first["tables"] if first["tables"][name] != second["tables"].get(name)}
    assert differing <= {"coverage", "notes"} and second["tables"]["selections"]


def test_an_imported_study_takes_new_judges_and_has_its_owner(tmp_path, client):
    export_study(make_study(), tmp_path / "a.zip")
    owner = User.objects.create(username="r")
    again = import_study(tmp_path / "a.zip", "again", owner)
    assert again.owner == again.corpus.owner == owner
    assert b'name="phrase"' in client.get("/s/again/").content


def test_a_slug_that_is_taken_is_refused(tmp_path):
    with pytest.raises(UserError, match="exists already"):
        moved(make_study(), tmp_path, slug=None)
    assert Corpus.objects.count() == 1


def test_a_file_that_cannot_be_written_says_why(tmp_path):
    with pytest.raises(UserError, match="cannot be written: No such file"):
        export_study(make_study(), tmp_path / "missing" / "a.zip")


@pytest.mark.django_db(transaction=True)
def test_votes_that_arrive_during_an_export_neither_wait_nor_get_into_it(tmp_path):
    study = make_study()
    simulate(study, 4, 2)

    def vote():
        simulate(study, 3, 1, seed=1)
        connection.close()

    class Slow(io.BytesIO):
        def write(self, data):
            if not self.getvalue():
                voter = threading.Thread(target=vote)
                voter.start()
                voter.join()
            return super().write(data)

    export_study(study, file := Slow())
    (tmp_path / "a.zip").write_bytes(file.getvalue())
    assert (study.answers.count(), import_study(tmp_path / "a.zip", "again").answers.count()) == (7, 4)


@pytest.mark.django_db(transaction=True)
def test_what_a_killed_import_left_is_cleared_by_the_next(tmp_path):
    study = make_study()
    half = moved(study, tmp_path)
    half.change(state=Study.State.BUILDING)
    Corpus.objects.filter(pk=half.corpus_id).update(ready=False)
    import_corpus(SAMPLE, "trial-corpus-2")  # wants the hidden corpus's name while the hidden study still holds it
    import_study(tmp_path / "study.zip", "again")
    assert (Study.objects.count(), Corpus.objects.count(), Document.objects.count()) == (2, 3, 6 + 40 + 6)


@pytest.mark.slow
def test_a_study_moves_to_the_other_database(tmp_path):
    server = os.environ.get("TEST_POSTGRES_URL")
    if connection.vendor == "sqlite" and not server:
        pytest.skip("needs PostgreSQL at TEST_POSTGRES_URL or DATABASE_URL")
    study = make_study(size=10)
    simulate(study, 40, 8)
    call_command("export_study", "trial", str(tmp_path / "a.zip"), stderr=StringIO())
    with scratch_database(server if connection.vendor == "sqlite" else None) as url:
        other = Installation(tmp_path / "home", url)
        other.run("import_study", tmp_path / "a.zip")
        assert json.loads(other.run("report", "trial", "--format", "json").stdout) == report("trial")
