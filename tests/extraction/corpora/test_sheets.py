import pytest

from extraction.corpora.files import one_file
from extraction.corpora.tabular.columns import ColumnError
from extraction.corpora.tabular.tables import table_of
from extraction.errors import UserError
from tests.support.forms import delimited, lines, read, read_lists, save, workbook

TEXT = "Cocoa prices rose after heavy rain in the south."


def test_one_sheet_holds_documents_systems_and_further_columns(tmp_path):
    table = [
        ["id", "text", "Keywords", "GPT-4", "KeyBERT", "yake", "Authors", "Place", "Year", "Seen"],
        [
            1,
            TEXT,
            "cocoa",
            "cocoa prices; weather",
            "['rain', 'south']",
            "heavy rain, prices",
            "Ng, A.; Li, B.",
            "Leeds, England",
            2003,
            "2020-01-02",
        ],
        [2.5, TEXT, "", "", "[]", "cocoa, rose", "Roe, C.; Poe, D.", "Cork, Ireland", 2004, ""],
    ]
    documents, lists, summary = read(save(tmp_path, "d.xlsx", workbook(table)))
    assert lists == {
        "author": {"1": ["cocoa"], "2.5": []},
        "GPT-4": {"1": ["cocoa prices", "weather"], "2.5": []},
        "KeyBERT": {"1": ["rain", "south"], "2.5": []},
        "yake": {"1": ["heavy rain", "prices"], "2.5": ["cocoa", "rose"]},
    }
    assert documents[1].extra == {"Authors": "Roe, C.; Poe, D.", "Place": "Cork, Ireland", "Year": "2004"}
    assert summary.roles["GPT-4"] == "source GPT-4" and summary.roles["Year"] == "kept"


def test_the_user_can_name_every_column(tmp_path):
    path = save(tmp_path, "d.csv", f"Liste\nKennung;Kopf;Rumpf;Wörter;text;A\nk;T;{TEXT};a, b;x;c\n")
    choices = {"id": "kennung", "title": "Kopf", "text": "Rumpf", "keyphrases": "Wörter", "separator": "none"}
    (document,), lists, _ = read(path, **choices, systems=["A"])
    assert (document.key, document.title, document.text, document.extra) == ("k", "T", TEXT, {"text": "x"})
    assert lists == {"author": {"k": ["a, b"]}, "A": {"k": ["c"]}}


def test_web_of_science_has_no_quoting_and_its_id_is_keywords_plus(tmp_path):
    export = "PT\tAU\tTI\tDE\tID\tAB\tWC\tUT\n"
    export += 'J\tNg, A; Li, B\t"Green" cocoa\tcocoa; rain\tCROPS; YIELD\tText.\tFood; Farms\tWOS:1\t\n'
    (document,), lists, _ = read(save(tmp_path, "savedrecs.txt", export.encode("utf-16")))
    assert (document.key, document.title) == ("WOS:1", '"Green" cocoa')
    assert lists == {"author": {"WOS:1": ["cocoa", "rain"]}, "Keywords Plus": {"WOS:1": ["CROPS", "YIELD"]}}


def test_scopus_lists_that_are_not_keywords_stay_further_columns(tmp_path):
    header = ["Title", "Abstract", "Author Keywords", "Index Keywords", "Tradenames", "DOI", "EID"]
    row = ["T", "[No abstract available]", "a; b", "c; d", "e; f", "10.1/x", "2-s2.0-1"]
    (document,), lists, _ = read(save(tmp_path, "scopus.csv", delimited([header, row], "utf-8-sig")))
    assert (document.key, document.text, list(lists)) == ("2-s2.0-1", "", ["author", "Index Keywords"])


@pytest.mark.parametrize(("second", "keys"), [("10.1/b", ["10.1/a", "10.1/b"]), ("", ["1", "2"])])
def test_a_doi_is_the_id_only_if_every_row_has_one(tmp_path, second, keys):
    documents, *_ = read(save(tmp_path, "d.csv", f"doi,text\n10.1/a,One\n{second},Two\n"))
    assert [document.key for document in documents] == keys


def test_stemmed_keys_are_no_source(tmp_path):
    record = {"text": TEXT, "author_keyphrases_stemmed": [["cocoa price"], ["rain"]], "system_a": ["rain", "south"]}
    assert list(read(save(tmp_path, "d.jsonl", lines([record])))[1]) == ["system_a"]


def test_only_the_text_is_needed(tmp_path):
    for name, content in [("d.jsonl", lines([{"text": "One, two"}])), ("d.csv", "text\nOne, two\n")]:
        (document,), lists, _ = read(save(tmp_path, name, content))
        assert (document.key, document.text, lists) == ("1", "One, two", {})


def test_files_named_for_splits_give_them(tmp_path):
    files = {"train.jsonl": lines([{"text": "a"}]), "test.jsonl": lines([{"text": "b"}])}
    assert {d.text: d.split for d in read(save(tmp_path, "d", files))[0]} == {"a": "train", "b": "test"}


@pytest.mark.parametrize("content", ["a,b\n1,Hello\n", '"a","b"\n"1","2"\n'])
def test_an_unknown_text_column_is_asked_for(tmp_path, content):
    with pytest.raises(ColumnError, match="no column for the text") as refusal:
        read(save(tmp_path, "d.csv", content))
    assert refusal.value.header == ["a", "b"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("d.csv", "", "d.csv is empty"),
        ("d.csv", "id,text\n", "no documents"),
        ("d.csv", 'id,text\n1,"a\nb"\n2,one, two\n', "d.csv, line 4: this row has 3 cells"),
        ("d.csv", 'id,text\n1,fine\n2,"never closed\n3,x\n', "d.csv, line 3: a cell has an unmatched quote"),
        ("d.csv", "id,text\n1,a\n1,b\n", "line 3: the id '1' is already used at d.csv, line 2"),
        ("d.csv", "id,text\n1,a\n,b\n", "line 3: the id is empty"),
        ("d.csv", "id,text,Text\n1,a,b\n", "two columns named 'text'"),
        ("d.csv", f"id,text\n{'x' * 256},a\n", "line 2: the id .* is over 255"),
        ("d.csv", 'id,text,keywords\n1,a,x; y\n2,b,"p, q, r, s"\n', "line 3: .* comma, and other lists by semicolon"),
        ("d.csv", "id,text,keywords\n1,a,\"['x', 'y\"\n", "line 2: .* looks like a printout"),
        ("d.csv", bytes(range(1, 256)) * 2, "not a kind of file"),
        ("d.xlsx", workbook(A=[["text"], ["a"]], B=[["text"], ["b"]]), "on the sheets A, B"),
        ("d.xlsx", workbook([["text"], *[[]] * 900_000, [*[None] * 99, "a"]]), "stray cells far from the table"),
        ("d.xlsx", workbook([["id", "text"], [1, "a"], [], [1, "b"]], top=2, left=1), "row 6: .* at d.xlsx, row 4"),
        ("d.xlsx", workbook([["text"], ["a"]])[:-200], "damaged"),
        ("d.jsonl", '{"text": "a"}\n\n{"text": "b\n', "d.jsonl, line 3, column 10: this is not valid JSON"),
        ("d.jsonl", '{"text": "a"}\n[1]\n', "d.jsonl, line 2: expected an object"),
        ("d.jsonl", 'oops\n{"text": "a"}\n', "d.jsonl, line 1"),
        ("d.jsonl", '{"text": "a"}\n{"id": "b"}\n', "line 2: the field 'text' is missing"),
        ("d.json", '{"meta": {}, "results": [{"id": 1, "wording": "a"}]}', "no column for the text.* id, wording"),
        ("d.jsonl", '{"text": ["a", 1]}\n', "line 1: a title or text must be plain text"),
        ("d.jsonl", '{"text": "a", "keyphrases": [[[1]]]}\n', "line 1: .* is not a phrase"),
        (
            "d.jsonl",
            '{"id": 1, "text": "a", "keyphrases": "x"}\n{"id": 1, "text": "a", "keyphrases": "x"}',
            "already used",
        ),
        ("d.json", "[" * 100_000, "nested too deeply"),
        ("d.docx", b"PK", "d.docx is a Word file"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 60 else "",
)
def test_bad_input_names_its_place_and_cause(tmp_path, name, content, message):
    with pytest.raises(UserError, match=message):
        read(save(tmp_path, name, content))


def test_a_sheet_can_be_named(tmp_path):
    path = save(tmp_path, "d.xlsx", workbook(A=[["text"], ["a"]], B=[["text"], ["b"]]))
    assert read(path, sheet="b")[0][0].text == "b"


def test_documents_and_an_output_may_share_a_workbook(tmp_path):
    sheets = {"Output": [["id", "rank", "phrase"], ["a", 1, "x"]], "Texts": [["id", "text"], ["a", TEXT]]}
    path = save(tmp_path, "d.xlsx", workbook(**sheets))
    assert (read(path)[0][0].text, read_lists(path, ["a"])[0]) == (TEXT, {"a": ["x"]})


def test_a_document_past_the_limit_is_refused(tmp_path):
    assert len(read(save(tmp_path, "a.txt", "x" * 12_000_000))[0][0].text) == 12_000_000
    with pytest.raises(UserError, match="over the limit of 12,000,000 characters"):
        read(save(tmp_path, "b.txt", "x" * 12_000_001))


def test_any_table_can_be_read_by_the_names_expected(tmp_path):
    with one_file(save(tmp_path, "v.csv", "Votes, May\n\nJudge;Value\nj,1;0\n;\nk\n")) as file:
        table = table_of(file, ["judge", "value"])
        assert (table.index("value"), table.index("phrase"), table.where(4)) == (1, None, "v.csv, line 4")
        assert list(table.rows()) == [(4, ["j,1", "0"]), (6, ["k", ""])]


def test_unknown_and_missing_ids_are_reported(tmp_path):
    lists, summary = read_lists(save(tmp_path, "k.csv", "id,keywords\na,x; y\nb,\nzz,x\n"), ["a", "b", "c"])
    assert lists == {"a": ["x", "y"], "b": []}
    assert [note.rpartition(": ")[2] for note in summary.warnings] == ["zz.", "c."]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,keywords\nq,x\n", "No id in k.csv is in the corpus: its ids are q, and the corpus has a, 07, 007"),
        ("id,keywords\n7,x\n", "'7' could be any of 07, 007"),
        ("id,keywords\na,x\nA,y\n", "'a' and 'A' both seem to mean"),
        ("id,keywords\na,x; y\na,z; w\n", "line 3: the id 'a' already has a list at k.csv, line 2"),
        ('id,keywords\na,"x, y"\n07,"p, q"\na,z\n', "line 4: the id 'a' already has a list"),
        ("id,text,keywords,yake\na,Text,x; y,p; q\n", "no clear column for mine"),
        ("id,one,two\na,x,y\n", "no clear column"),
        ("id,text\na,x\n", "no clear column"),
        ("keywords\nx\n", "no column for the document"),
        ("id,system,phrase\na,p,x\na,q,y\n", "holds the systems p, q"),
        ("id,rank,phrase\na,first,x\n", "line 2: the rank 'first' is not a number"),
        ("id,keywords\na,<http://example.org/1>\n", "has no label"),
    ],
)
def test_an_ambiguous_output_is_refused(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        read_lists(save(tmp_path, "k.csv", content), ["a", "07", "007"])
