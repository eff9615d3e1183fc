"""Choosing a study's documents by their ids, or as those that are not yet judged."""

import pytest
from django.core.management import CommandError

from judging.models import Study
from tests.judging.rounds.test_next_round import Browser
from tests.judging.rounds.test_sources import keyjury, tables
from tests.support.factories import make_study, store_corpus

pytestmark = pytest.mark.django_db


def ids(slug):
    return set(Study.named(slug).items.values_list("document__key", flat=True))


def create(documents):
    keys = ["1", "2", "3", "4", "Smith, 2004", "my paper"]
    store_corpus([{"key": key, "text": "Oil", "lists": {"a": ["oil"], "b": ["gas"]}} for key in keys])
    keyjury("create_study", "trial", "--corpus", "news", "--sources", "a,b", "--documents", documents)
    return Study.named("trial").options.documents


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        *((typed, ["1", "2", "3"]) for typed in ["1, 2, 3", "1,2,3,", "1; 2; 3", "1 2 3 1", '"1","2","3"']),
        ("Smith, 2004", ["Smith, 2004"]),
        ("my paper, 4", ["my paper", "4"]),
    ],
)
def test_ids_can_be_typed_on_one_line(typed, expected):
    assert create(typed) == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.csv", "1, 2, 3\n"), ("a.csv", "1\n2, 3"), ("a.txt", "1,2\r\n3\r\n"), ("a.csv", "id\n1, 2, 3\n")],
)
def test_a_file_can_list_several_ids_on_a_line(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert create(tmp_path / name) == ["1", "2", "3"]


def test_a_table_without_an_id_column_is_not_taken_for_a_list(tmp_path):
    (tmp_path / "a.csv").write_text("1,4\n2,3\n")
    with pytest.raises(CommandError, match="no column named id"):
        create(tmp_path / "a.csv")


def test_each_round_can_take_the_documents_that_no_round_has_judged():
    Browser(make_study(documents=["d1", "d2"])).finish()
    keyjury("create_study", "second", "--continues", "trial", "--unjudged", "--sample", 3, "--draft")
    keyjury("edit_study", "second", "--sample", 2)
    keyjury("study", "second", "open")
    Browser(Study.named("second")).finish()
    keyjury("create_study", "third", "--continues", "second")
    assert ids("second") | ids("third") == {"d3", "d4", "d5", "d6"}
    assert "not judged in earlier rounds" in str(tables("report", "second", "--table", "methods"))
    Browser(Study.named("third")).finish()
    with pytest.raises(CommandError, match="All of these documents have been judged"):
        keyjury("create_study", "fourth", "--continues", "third")
    keyjury("create_study", "apart", "--like", "third")
    with pytest.raises(CommandError, match="Only a next round"):
        keyjury("create_study", "alone", "--like", "third", "--unjudged")
