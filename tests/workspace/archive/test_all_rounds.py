"""One archive holds a study's rounds, so that others can score their own systems by its votes."""

import json
import zipfile
from io import StringIO

import pytest
from django.core.management import call_command

from extraction.errors import UserError
from extraction.models import Corpus
from extraction.storing import store_run
from judging.exclusions import exclude
from judging.lifecycle import delete_study
from judging.models import Answer, Study
from tests.support.factories import cast_votes, make_corpus, make_study
from tests.support.forms import save, zipped
from workspace.archive import import_study

pytestmark = pytest.mark.django_db


def keyjury(*arguments):
    call_command(*map(str, arguments), stdout=(out := StringIO()), stderr=StringIO())
    return out.getvalue()


def vote(slug, judge):
    return cast_votes(Study.named(slug), lambda phrase: sum(map(ord, phrase + judge)) % 3 + 1, judge)


@pytest.fixture
def archive(ada, tmp_path):
    """Of a pilot, a second round on other documents, and a top-up."""
    corpus = make_corpus(sources=["author", "a", "b"], owner=ada.user)
    rating = {"design": "phrase-rating", "scale": "1-3"}
    make_study("pilot", corpus, sources=["author", "a"], owner=ada.user, documents=["d1", "d2", "d3"], **rating)
    vote("pilot", "ann")
    exclude(Study.named("pilot"), "Careless", judges=[vote("pilot", "bo")])
    keyjury("create_study", "second", "--continues", "pilot", "--unjudged", "--owner", "ada")
    vote("second", "ann")
    keyjury("create_study", "third", "--continues", "second", "--sources", "b", "--top-up", "--owner", "ada")
    vote("third", "cy")
    keyjury("export_study", "second", tmp_path / "all.zip", "--all-rounds")
    return tmp_path / "all.zip"


def use_the_collection():
    """What a reader of the paper does: upload a system, score it, top it up, and score it again."""
    corpus = Corpus.named("news")
    keys = corpus.documents.order_by("pk").values_list("pk", "key")
    store_run(corpus, "mine", "mine", [(pk, [f"birch {key}n0", f"new {key}", f"cedar {key}n1"]) for pk, key in keys])
    scores = ["evaluate", "news", "--judged-by", "pilot", "--format", "json"]
    seen = [keyjury(*scores), *(keyjury("report", slug, "--format", "json") for slug in ("pilot", "third"))]
    keyjury("create_study", "fourth", "--continues", "pilot", "--sources", "mine", "--top-up")
    vote("fourth", "dee")
    return [*seen, keyjury(*scores), keyjury("export_grades", "pilot")]


@pytest.mark.slow
def test_another_installation_gets_the_same_scores_and_the_same_top_up(archive):
    at_home = use_the_collection()
    for study in Study.objects.all():
        delete_study(study)
    Corpus.objects.all().delete()
    assert [each.slug for each in import_study(archive).rounds()] == ["pilot", "second", "third"]
    assert use_the_collection() == at_home
    judged = [
        {row["source"]: row["judged"] for row in json.loads(at_home[at])["tables"]["judged_scores"]} for at in (0, 3)
    ]
    assert [each["mine"] for each in judged] == [pytest.approx(2 / 3), 1]


def test_rounds_whose_names_are_taken_get_a_number_and_stay_apart_from_the_originals(archive):
    again = import_study(archive, "again")
    assert [each.slug for each in again.rounds()] == ["pilot-2", "again", "third-2"]
    assert again.corpus.name == "news-2" and Study.named("pilot").rounds().count() == 3


def test_damage_in_the_last_round_stores_none_of_them(archive, tmp_path):
    with zipfile.ZipFile(archive) as whole:
        files = {name: whole.read(name) for name in whole.namelist()} | {"round-2-answers.jsonl": b"{}\n"}
    before = [model.objects.count() for model in (Study, Corpus, Answer)]
    with pytest.raises(UserError, match=r"round-2-answers\.jsonl, line 1"):
        import_study(save(tmp_path, "bad.zip", zipped(files)), "again")
    assert [model.objects.count() for model in (Study, Corpus, Answer)] == before


def test_a_download_has_only_the_rounds_that_its_reader_owns(archive, ada, ben, tmp_path):
    def rounds_in(response):
        with zipfile.ZipFile(save(tmp_path, "got.zip", b"".join(response.streaming_content))) as got:
            return [each["study"]["slug"] for each in json.loads(got.read("study.json"))["rounds"]]

    assert rounds_in(ada.api().get("studies/pilot/archive")) == []
    assert rounds_in(ada.api().get("studies/pilot/archive", all_rounds=True)) == ["second", "third"]
    assert rounds_in(ada.client.get("/studies/third/settings/archive/")) == ["pilot", "second"]  # a top-up needs them
    Study.named("second").change(owner=ben.user)
    assert rounds_in(ada.client.get("/studies/pilot/settings/archive/?rounds=all")) == ["third"]
