"""Versions of sources, renaming, deleting and more documents: none of them changes a study."""

import json
import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from extraction.models import Corpus, Document, PhraseList
from judging.lifecycle import delete_study
from judging.models import Study
from tests.support.judges import Visitor

pytestmark = pytest.mark.django_db


def keyjury(*arguments):
    out, err = StringIO(), StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=err)
    return out.getvalue() or err.getvalue()


def tables(*arguments):
    return json.loads(keyjury(*arguments, "--format", "json"))["tables"]


@pytest.fixture
def save(tmp_path):
    def write(ids, phrases, text=False):
        rows = [{"id": key, "keyphrases": phrases} | ({"text": f"Oil and gas {key}."} if text else {}) for key in ids]
        (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return tmp_path / "rows.jsonl"

    return write


@pytest.fixture
def study(save):
    keyjury("import_corpus", save("ab", ["oil"], text=True), "--name", "news")
    keyjury("import_keyphrases", "news", save("ab", ["gas"]), "--source", "mine")
    keyjury("create_study", "pilot", "--corpus", "news", "--sources", "author,mine")
    Visitor(Study.named("pilot")).finish()
    return Study.named("pilot")


def listed():
    return [line.split("\t")[:3] for line in keyjury("source", "news").splitlines()]


def phrases(slug):
    return Study.named(slug).items.first().phrases


def test_two_versions_are_not_compared_each_list_with_every_other(save):
    """PostgreSQL's statistics do not know the new lists yet, so for a join it would choose a loop within a loop."""
    path = save(map(str, range(1000)), ["oil"], text=True)
    keyjury("import_corpus", path, "--name", "news")
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE extraction_phraselist")
        with CaptureQueriesContext(connection) as queries:
            assert "stays at version 1" in keyjury("import_keyphrases", "news", path, "--source", "author")
        reads = [query["sql"] for query in queries if re.match(r'\(?SELECT .*"extraction_phraselist"', query["sql"])]
        assert reads
        for sql in reads if connection.vendor == "postgresql" else []:
            cursor.execute(f"EXPLAIN ANALYZE {sql}")
            assert not re.search(r"Removed by Join Filter: \d{5}", str(cursor.fetchall()))


def test_new_phrases_make_a_new_version_and_the_same_phrases_do_not(study, save):
    assert "stays at version 1" in keyjury("import_keyphrases", "news", save("ab", ["gas"]), "--source", "mine")
    assert "version 2 of mine" in keyjury("import_keyphrases", "news", save("a", ["oil"]), "--source", "mine")
    assert listed()[1:] == [["mine", "v2", "1 of 2 documents"], ["mine", "v1", "2 of 2 documents"]]
    assert "oil" in keyjury("keyphrases", "news", "--source", "mine")
    assert "gas" in keyjury("keyphrases", "news", "--source", "mine@v1")
    with pytest.raises(CommandError, match="it has mine@v1, mine@v2"):
        keyjury("keyphrases", "news", "--source", "mine@v3")


def test_a_copy_keeps_its_versions_unless_told_otherwise(study, save):
    keyjury("import_keyphrases", "news", save("ab", ["coal"]), "--source", "mine")
    keyjury("create_study", "copy", "--like", "pilot")
    keyjury("create_study", "newer", "--like", "pilot", "--sources", "author,mine")
    keyjury("create_study", "both", "--corpus", "news", "--sources", "mine@v1,mine")
    assert [phrases(slug) for slug in ("copy", "newer", "both")] == [["gas", "oil"], ["coal", "oil"], ["coal", "gas"]]
    assert Study.named("copy").source_names() == ["author", "mine"]
    assert Study.named("both").source_names() == ["mine@v1", "mine@v2"]


def test_evaluate_scores_the_versions_that_a_studys_judges_saw(study, save):
    def scores(*options):
        return {row["source"]: row["f1"] for row in tables("evaluate", "news", "--top", "1", *options)["scores"]}

    keyjury("import_keyphrases", "news", save("ab", ["oil"]), "--source", "mine")
    assert (scores(), scores("--study", "pilot")) == ({"mine": 1}, {"mine": 0})
    assert scores("--sources", "mine@v1,mine") == {"mine@v1": 0, "mine@v2": 1}
    keyjury("import_keyphrases", "news", save("ab", ["gas"]), "--source", "author")
    assert (scores("--sources", "mine@v1"), scores("--study", "pilot")) == ({"mine": 1}, {"mine": 0})


@pytest.mark.slow
def test_a_study_keeps_its_report_and_archive_whatever_happens_to_the_corpus(study, save, tmp_path):
    before = keyjury("report", "pilot", "--format", "json")
    keyjury("source", "news", "mine", "rename", "ours")
    keyjury("import_keyphrases", "news", save("ab", ["coal"]), "--source", "author")
    keyjury("import_corpus", save("c", ["oil"], text=True), "--name", "news", "--append")
    assert "keep its phrases" in keyjury("source", "news", "ours", "delete")
    assert {row[0] for row in listed()} == {"author"}
    assert keyjury("report", "pilot", "--format", "json") == before
    keyjury("export_study", "pilot", tmp_path / "pilot.zip")
    keyjury("import_study", tmp_path / "pilot.zip", "--slug", "again")
    assert keyjury("report", "again", "--format", "json") == before
    keyjury("create_study", "main", "--continues", "pilot")
    assert phrases("main") == ["gas", "oil"]


def test_a_deleted_sources_phrases_go_once_no_study_uses_them(study, save):
    keyjury("import_keyphrases", "news", save("ab", ["coal"]), "--source", "mine")
    keyjury("source", "news", "mine@v2", "delete")
    assert "gas" in keyjury("keyphrases", "news", "--source", "mine")
    keyjury("source", "news", "mine", "delete")
    assert PhraseList.objects.count() == 4
    delete_study(study)
    assert PhraseList.objects.count() == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("mine rename author", "already"),
        ("mine rename a,b", "valid"),
        ("mine rename", "rename NEW"),
        ("x delete", "no source"),
    ],
)
def test_a_mistaken_change_of_a_source_is_refused(study, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        keyjury("source", "news", *arguments.split())
    assert [row[0] for row in listed()] == ["author", "mine"]


def test_appending_extends_the_files_sources_and_names_the_others(study, save):
    said = keyjury("import_corpus", save("cd", ["coal"], text=True), "--name", "news", "--append")
    assert "The 2 new documents have no phrases from mine" in said
    assert listed() == [["author", "v1", "4 of 4 documents"], ["mine", "v1", "2 of 4 documents"]]
    assert "stays at version 1" in keyjury("import_keyphrases", "news", save("abcd", ["gas"]), "--source", "mine")
    keyjury("create_study", "main", "--continues", "pilot")
    assert (Study.named("pilot").size, Study.named("main").size) == (2, 4)


def test_a_clashing_id_adds_nothing(study, save):
    with pytest.raises(CommandError, match=r"1 document with the same id \(b\)"):
        keyjury("import_corpus", save("cb", ["coal"], text=True), "--name", "news", "--append")
    assert (Document.objects.count(), [corpus.size for corpus in Corpus.objects.all()]) == (2, [2])


def test_an_earlier_version_is_extended_to_added_documents(study, save):
    keyjury("import_keyphrases", "news", save("ab", ["coal"]), "--source", "mine")
    keyjury("import_corpus", save("c", ["oil"], text=True), "--name", "news", "--append")
    assert "extends mine@v1" in keyjury("import_keyphrases", "news", save("c", ["gas"]), "--source", "mine@v1")
    with pytest.raises(CommandError, match="cannot extend it"):
        keyjury("import_keyphrases", "news", save("ac", ["tin"]), "--source", "mine@v1")
    assert "stays at version 2" in keyjury("import_keyphrases", "news", save("ab", ["coal"]), "--source", "mine")
    assert listed()[1:] == [["mine", "v2", "2 of 3 documents"], ["mine", "v1", "3 of 3 documents"]]
    keyjury("create_study", "main", "--continues", "pilot", "--unjudged")
    assert (Study.named("main").size, phrases("main")) == (1, ["gas", "oil"])
    assert {row["source"] for row in tables("report", "main", "--pool")["summary"]} == {"author", "mine"}


def test_a_version_is_no_new_name(study, save):
    for command in [
        ["import_keyphrases", "news", save("a", ["oil"]), "--source", "mine@v2"],
        ["extract", "news", "--methods", "random", "--source", "other@v1"],
        ["source", "news", "mine", "rename", "mine@v1"],
        ["train", "mine@v1", "--method", "kea", "--corpus", "news"],
    ]:
        with pytest.raises(CommandError, match="cannot be a new name"):
            keyjury(*command)
