"""Files that could be misread are read correctly, or refused with a question."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest

from extraction.errors import UserError
from tests.support.forms import delimited, lines, read, read_lists, save, zipped

ARCHIVE = Path(__file__).parents[2] / "released" / "82a375a" / "checklist.zip"
LISTS = {"1": ["cocoa harvest", "late rain"], "2": ["central bank", "Web 2.0"]}
NOTATIONS = [
    "[['{}', 0.9], ['{}', 0.8]]",
    "{{'{}': 0.93, '{}': 0.81}}",
    '{{"keyphrases": ["{}", "{}"], "reason": "They are central"}}',
    "[u'{}', u'{}']",
    "1.{}\n2.{}",
    "1. {}; 2. {}",
    '- "{}"\n- "{}"',
    "  - {}\n  - {}",
    "'{}', '{}'",
    "« {} », « {} »",
    "{} · {}",
    "• {} • {}",
    "• {}\n• {}",
    "{}، {}",
    "{}؛ {}",
    "<s>{}<sep>{}</s><pad>",
    "{} [SEP] {}",
    "{}, {}<|im_end|>",
    "- {}\n- {}<end_of_turn>",
    "{}_x000D_\n{}",
]
DOUBTFUL = {
    "scores": [
        "{} (0.93); {} (0.81)",
        "{}:0.93; {}:1e-05",
        "{} [score: 0.9], {} [score: 0.8]",
        "{} (93%) | {} (81%)",
        "{} (0,93); {} (0,81)",
        "{}\t0.93\n{}\t0.81",
        "0.93 {}\n0.81 {}",
        "{}, 0.93, {}, 0.81",
        "1. {} (0.9)\n2. {} (0.8)",
        '["{} (0.9)", "{} (0.8)"]',
    ],
    "a printout": [
        "['{}' '{}']",
        "[{}, {}]",
        "[({}, 0.93), ({}, 0.81)]",
        'c("{}", "{}", NA)',
        "c(`{}` = 0.93, `{}` = 0.81)",
        '[1] "{}" "{}"',
        "array(['{}', '{}'], dtype=object)",
        "[('{}', np.float32(0.9)), ('{}', np.float32(0.8))]",
        "Index(['{}', '{}'], dtype='object')",
        "{{'{}', '{}'}}",
    ],
    "a chat reply": [
        "Sure! Here are the keyphrases:\n\n1. {}\n2. {}\n\nLet me know if you need more!",
        "Hier sind die Schlüsselwörter:\n{}\n{}",
        "Hier sind die Schlüsselwörter: {}, {}",
        "1. {}\n2. {}\n\nDas sind alle",
        "- **{}**: the main topic\n- **{}:** another",
        "1. {}\n   - {}",
        "<think>Read.</think>{}, {}",
        '```json\n["{}", "{}"]\n```',
        "| # | Phrase |\n|---|---|\n| 1 | {} |\n| 2 | {} |",
        "1. {} 2. {}",
        "Keywords: {}, {}",
        "The keyphrases are: {}, {}",
        "Present: {} / Absent: {}",
        "<keyphrases>{}, {}</keyphrases>",
    ],
    "nested lists": ['[["{}", "{}"]]', "[['{}', '0.9'], ['{}', '0.8']]"],
    "sentences": ["This text is about {} and {}."],
    "labels": ["['P', 'U']", "True|False"],
    "whole lists": ["['{} ; {}']"],
    "markup": ["<b>{}</b>; <b>{}</b>"],
}


def output(tmp_path, *cells, **choices):
    table = [["id", "keyphrases"], *enumerate(cells, 1)]
    return read_lists(save(tmp_path, "k.csv", delimited(table)), [str(n + 1) for n in range(len(cells))], **choices)


@pytest.mark.parametrize("notation", NOTATIONS)
def test_a_programs_notation_is_not_part_of_its_phrases(tmp_path, notation):
    lists, summary = output(tmp_path, *(notation.format(*phrases) for phrases in LISTS.values()))
    assert (lists, summary.warnings) == (LISTS, [])


@pytest.mark.parametrize(("kind", "notation"), [(kind, each) for kind, found in DOUBTFUL.items() for each in found])
def test_lists_that_look_like_something_else_stop_the_import(tmp_path, kind, notation):
    with pytest.raises(UserError, match=rf"k\.csv, line 2: .* looks like {kind}\.") as refusal:
        output(tmp_path, *(notation.format(*phrases) for phrases in LISTS.values()))
    assert refusal.value.command == "Use --as-written."


@pytest.mark.parametrize(
    ("cell", "phrases"),
    [
        ("cocoa (0.93); rain (0.81)", ["cocoa (0.93)", "rain (0.81)"]),
        ("Keywords: cocoa, rain", ["Keywords: cocoa", "rain"]),
        ('[["cocoa harvest", "late rain"]]', ["cocoa harvest", "late rain"]),
        ("['cocoa' 'rain']", ["['cocoa' 'rain']"]),
        ("P; U", ["P", "U"]),
    ],
)
def test_once_confirmed_every_phrase_is_kept_whole(tmp_path, cell, phrases):
    assert output(tmp_path, cell, as_written=True)[0] == {"1": phrases}


@pytest.mark.parametrize("cell", ["I'm sorry, but I cannot help with that", "oil (0.9), gas (0.8)", "['oil' 'gas']"])
def test_one_such_list_among_many_stops_the_import(tmp_path, cell):
    with pytest.raises(UserError, match=r"line 52: .* looks like"):
        output(tmp_path, *["cocoa, rain"] * 50, cell)


def test_phrases_that_only_resemble_a_notation_stay_and_get_no_warning(tmp_path):
    phrases = ["past and present: essays", "IEEE 802.11", "H/sub infinity / control", "absent fathers", "ETC"]
    lists, summary = output(tmp_path, "; ".join(phrases))
    assert (lists, summary.warnings) == ({"1": phrases}, [])


@pytest.mark.parametrize("reader", [read, read_lists])
@pytest.mark.parametrize("name", ["d.txt", "d.csv"])
@pytest.mark.parametrize("table", ['"text" "keywords"\n"1" "It fell." "a; b"\n', '"id" "text"\n7 "It\nfell."\n'])
def test_a_table_with_spaces_between_its_cells_is_refused(tmp_path, reader, name, table):
    with pytest.raises(UserError, match=r"in R with write\.csv"):
        reader(save(tmp_path, name, table))


def test_a_formula_that_keeps_an_ids_zeros_gives_the_id(tmp_path):
    path = save(tmp_path, "d.csv", 'id,text,keywords\n="007",Oil,a\n"=""008""",Gas,b\n')
    assert read(path)[1]["author"] == read_lists(path, ["007", "008"])[0] == {"007": ["a"], "008": ["b"]}


def test_a_title_may_have_two_lines(tmp_path):
    (joined,), *_ = read(save(tmp_path, "a.txt", "Tidal Power for\nIsland Grids\nA. Author"))
    assert (joined.title, joined.text) == ("Tidal Power for Island Grids", "A. Author")


@pytest.mark.parametrize(("separator", "cell"), [("period", "{}. {}."), ("slash", "{} / {}"), ("dash", "{} -- {}")])
def test_a_mark_that_phrases_also_hold_can_be_chosen(tmp_path, separator, cell):
    cells = [cell.format(*phrases) for phrases in LISTS.values()]
    with pytest.raises(UserError, match="Choose the separator"):
        output(tmp_path, *cells)
    assert output(tmp_path, *cells, separator=separator)[0] == LISTS


@pytest.mark.parametrize("data", [pd.Series(LISTS), pd.DataFrame.from_dict(LISTS, orient="index")])
def test_pandas_need_not_name_its_columns(tmp_path, data):
    assert read_lists(save(tmp_path, "k.csv", data.to_csv()), list(LISTS))[0] == LISTS


def test_the_quotes_of_r_never_become_part_of_ids_and_phrases(tmp_path):
    table = '"id"\t"text"\t"keywords"\n"a"\t"He said \\"no\\" twice."\t"rain; oil"\n'
    with pytest.raises(UserError, match="line 2: a cell has an unmatched quote"):
        read(save(tmp_path, "d.tsv", table))


@pytest.mark.parametrize(
    "header",
    [
        "Identifiant;Titre;Résumé;Mots-clés",
        "id;Título;Resumo;Palavras-chave",
        "id;Título;Resumen;Palabras clave",
        "Nr.;Titel;Zusammenfassung;Schlüsselwörter",
        "id;Otsikko;Tiivistelmä;Avainsanat",
    ],
)
def test_columns_may_be_named_in_the_languages_of_the_judges_pages(tmp_path, header):
    (document,), lists, _ = read(save(tmp_path, "d.csv", f"{header}\nx;Oil;It fell.;a, b\n"))
    assert (document.title, document.text, lists) == ("Oil", "It fell.", {"author": {"x": ["a", "b"]}})


def test_the_rows_of_hugging_faces_viewer_keep_their_ids(tmp_path):
    rows = {"rows": [{"row_idx": 0, "row": {"id": "x", "text": "It fell.", "keyphrases": ["a", "b"]}}]}
    assert read(save(tmp_path, "d.json", json.dumps(rows)))[1] == {"author": {"x": ["a", "b"]}}


def test_a_first_row_of_data_is_not_offered_as_a_header(tmp_path):
    with pytest.raises(UserError, match="seems to have no header"):
        read_lists(save(tmp_path, "k.csv", "a,oil; gas\nb,rain\nc,cocoa\n"), list("abc"))


def test_numbers_that_belong_to_phrases_stay(tmp_path):
    phrases = ["Web 2.0", "IEEE 802.11", "Apollo (11)", "1. FC Köln", "1984", "rain"]
    assert output(tmp_path, "; ".join(phrases))[0] == {"1": phrases}


@pytest.mark.parametrize("odd", ["a; b", "a|b", "a\nb", "a,R;D,b"])
@pytest.mark.parametrize("usual", ["x,y,z", "x, y"])
def test_one_odd_cell_is_named_and_never_changes_the_others(tmp_path, odd, usual):
    with pytest.raises(UserError, match=r"line 4: .* and other lists by comma"):
        output(tmp_path, usual, usual, odd, usual)


def test_the_semicolon_of_an_entity_separates_nothing(tmp_path):
    assert output(tmp_path, "a,R&amp;D", "b,c")[0] == {"1": ["a", "R&amp;D"], "2": ["b", "c"]}


@pytest.mark.parametrize("blank", ["nan", "None", "NA", "#N/A", "#NV", "#VIITTAUS!", "null"])
def test_a_missing_value_is_no_list(tmp_path, blank):
    lists, summary = output(tmp_path, "a; b", blank, "[]")
    assert lists == {"1": ["a", "b"], "3": []} and f"where it says {blank}: 2." in summary.notes[0]


def test_null_is_no_list(tmp_path):
    path = save(tmp_path, "k.jsonl", lines([{"id": 1, "keyphrases": []}, {"id": 2, "keyphrases": None}]))
    assert read_lists(path, ["1", "2"])[0] == {"1": []}


@pytest.mark.parametrize(
    ("column", "values", "order"),
    [
        ("rank", [3, 1, 2], "bca"),
        ("rank", [3, 1.5, 1.5], "bca"),
        ("position", [2, 0, 1], "bca"),
        ("position", [20, 0, 7], "abc"),
        ("rank", [0.21, 0.15, 0.01], "abc"),
        ("rank", [1, 0.5, 0], "abc"),
        ("rank", [1, 4, 9], "abc"),
        ("rank", [0.1, 0.3, 0.2], None),
        ("rank", [9, 4, 1], None),
    ],
)
def test_only_a_column_that_counts_sorts_the_rows(tmp_path, column, values, order):
    path = save(tmp_path, "k.csv", delimited([["id", "phrase", column], *zip("111", "abc", values, strict=True)]))
    if order:
        assert read_lists(path, ["1"])[0] == {"1": list(order)}
    else:
        with pytest.raises(UserError, match="unclear whether high or low is best"):
            read_lists(path, ["1"])


@pytest.mark.parametrize(
    ("cell", "kind"),
    [
        ("The text is about cocoa and rain.", "sentences"),
        ("rain; oil; cocoa (0.93)", "scores"),
        ("0.93 rain; 0.81 oil", "scores"),
        ("rain; …; oil", "markup"),
        ("rain / oil / gas", "whole lists"),
        ("<b>rain</b>; oil", "markup"),
        ("rain; cocoa har...", "markup"),
    ],
)
def test_odd_phrases_get_a_warning(tmp_path, cell, kind):
    (warning,) = output(tmp_path, "a; b; c; d", "e; f", "g; h", cell)[1].warnings
    assert f"may be {kind}" in warning and "line 5" in warning


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("k.csv", "id,keyword\n1,a\n,b\n", "line 3: the document's id is missing"),
        ("k.csv", ",0,1\n1,oil,0.93\n", "looks like scores"),
        ("k.json", '```json\n{"1": ["a"]}\n```', "line 1, column 1: this is not valid JSON"),
        ("1.html", "<li>a</li>", "not a kind of file that holds keyphrases"),
        ("k", {"1.pdf": "a", "2.pdf": "b"}, "Found no keyphrases"),
    ],
)
def test_an_output_is_refused_where_it_would_need_a_guess(tmp_path, name, content, message):
    with pytest.raises(UserError, match=message):
        read_lists(save(tmp_path, name, content), ["1", "2"])


FRAME = pd.DataFrame({"text": ["a", "b"]})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("d.csv", FRAME.to_csv()),
        ("d.csv", "Unnamed: 0,text\n0,a\n1,b\n"),
        ("d.json", FRAME.to_json()),
        ("d.json", FRAME.to_json(orient="split")),
        ("d.parquet", FRAME.to_parquet()),
    ],
    ids=range(5),
)
def test_a_frames_index_gives_the_ids(tmp_path, name, content):
    documents, _, summary = read(save(tmp_path, name, content))
    assert ([document.key for document in documents], summary.notes) == (["0", "1"], [])


def test_invented_ids_are_reported(tmp_path):
    assert "Invented ids for 2 documents" in read(save(tmp_path, "d.csv", "text\na\nb\n"))[2].notes[0]


STRAY = 'id,text,keywords\nd1,"Up,a\nd2,Down,b\nd3,A pipe of 5",c\n'


def test_stray_quotes_never_join_rows(tmp_path):
    documents, lists, _ = read(save(tmp_path, "d.tsv", STRAY.replace(",", "\t")))
    assert ([d.text for d in documents], lists["author"]["d1"]) == (['"Up', "Down", 'A pipe of 5"'], ["a"])
    with pytest.raises(UserError, match="line 2: a cell has an unmatched quote"):
        read(save(tmp_path, "d.csv", STRAY))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Přístav byl celý týden zavřený, řekl ředitel společnosti.", "cp1250"),
        ("Урожай пшеницы в этом году был хорошим, и цены снизились.", "cp1251"),
        ("Źródła energii odnawialnej są coraz tańsze, więc ich udział rośnie.", "iso-8859-2"),
        ("今年の小麦の収穫は良く、価格は下がった。", "euc-jp"),
        ("今年の小麦の収穫は良く、価格は下がった。", "iso-2022-jp"),
        ("LaTeX has ties such as ~{ab~}.", "utf-8"),
        ("Die Ernte war größer als früher – für alle Höfe.", "cp1252"),
        ("Später Regen hilft der Ernte in Österreich, und die Preise für Öl sind größer.", "cp850"),
        ("今年的小麦收成很好，价格因此下降了。", "gb18030"),
    ],
    ids=range(9),
)
def test_an_encoding_is_recognised_by_its_own_letters(tmp_path, text, encoding):
    assert read(save(tmp_path, "d.csv", delimited([["id", "text"], [1, text]], encoding)))[0][0].text == text


def test_a_detected_encoding_is_shown_with_its_words_and_can_be_overruled(tmp_path):
    files = {"a.txt": "Die Ernte war größer als früher.".encode("cp1252"), "b.txt": "café"}
    (warning,) = read(save(tmp_path, "d", files))[2].warnings
    assert re.match(r"Read a\.txt as \S+, which gives the words größer, früher", warning)
    documents, _, summary = read(tmp_path / "d", encoding="windows-1251")
    assert [document.text for document in documents] == ["Die Ernte war grцЯer als frьher.", "café"]
    assert "as windows-1251, which gives the words grцЯer" in summary.notes[0]
    with pytest.raises(UserError, match="'hex' is not a known encoding"):
        read(tmp_path / "d", encoding="hex")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("d.jsonl", lines([{"text": "a"}] * 2) + b'{"text": "caf\xe9"}\n'),
        ("d.csv", "text\ncafé in Zürich\n".encode("utf-8-sig") + b"caf\xe9\n"),
    ],
)
def test_a_stray_byte_in_utf_8_is_named(tmp_path, name, content):
    with pytest.raises(UserError, match="line 3: a character here is not valid UTF-8"):
        read(save(tmp_path, name, content))


@pytest.mark.parametrize(
    "head", ['<meta charset="iso-8859-2">', '<meta http-equiv=Content-Type content="text/html; charset=ISO-8859-2">']
)
def test_a_page_is_read_as_it_declares(tmp_path, head):
    assert read(save(tmp_path, "a.html", f"{head}<p>łódź</p>".encode("iso-8859-2")))[0][0].text == "łódź"


def test_invisible_characters_and_citations_leave_words_whole(tmp_path):
    page = "<p>tur&shy;bi&#8203;nes on the grid<sup><a href=#r>[4]</a></sup>, 5 m<sup>2</sup>, می\u200cرود</p>"
    assert read(save(tmp_path, "a.html", page))[0][0].text == "turbines on the grid, 5 m2, می\u200cرود"


@pytest.mark.parametrize(
    "groups",
    [
        "<kwd-group><kwd>tides, island grid</kwd></kwd-group>",
        '<kwd-group kwd-group-type="npg-subject"><kwd>Energy</kwd></kwd-group>'
        "<kwd-group><kwd>tides · island grid</kwd></kwd-group>",
        "<kwd-group><kwd>Energy</kwd></kwd-group>"
        '<kwd-group kwd-group-type="author"><kwd>tides</kwd><kwd>island grid</kwd></kwd-group>',
    ],
)
def test_jats_gives_only_the_authors_words(tmp_path, groups):
    text = "<p>A grid<xref><sup>3</sup></xref> or grid<sup><xref>4</xref>,<xref>5</xref></sup>"
    text += " (see <xref>Fig. 1</xref>)</p>"
    article = f"<article><front><article-meta><abstract>{text}</abstract>{groups}</article-meta></front></article>"
    (document,), lists, _ = read(save(tmp_path, "a.xml", article))
    assert (document.text, lists) == ("A grid or grid (see Fig. 1)", {"author": {"a": ["tides", "island grid"]}})


def test_all_faulty_files_are_named_and_can_be_left_out(tmp_path):
    files = {"a.txt": "One", "a.key": "word " * 300, "b.pdf": "Not a PDF", "c.txt": "Three", "c.key": "x"}
    with pytest.raises(UserError, match=r"2 files cannot be read.\na\.key: .*\nb\.pdf is damaged"):
        read(save(tmp_path, "d", files))
    _, lists, summary = read(tmp_path / "d", skip_bad_files=True)
    assert lists == {"author": {"c": ["x"]}} and "Left out 2 files with faults. a.key" in summary.warnings[0]


def test_the_two_faulty_key_files_of_the_portuguese_set_are_named(public_data):
    path = public_data / "data/keyphrases/portuguese.zip"
    with pytest.raises(UserError, match=r"2 files cannot be read.\nkeys/.*Nr13\.key: .*\nkeys/.*Nr14\.key: "):
        read(path)
    assert len(read(path, skip_bad_files=True)[0]) == 108


EXPORT = "id\ttitle\tabstract\n1\tOil\tIt fell.\n2\tGas\tIt rose.\n"


@pytest.mark.parametrize("name", ["savedrecs.txt", "export.tsv", "export.csv"])
@pytest.mark.parametrize("notes", [["a note.txt"], ["a note.txt", "z.md"]])
def test_a_table_beside_notes_is_never_a_document(tmp_path, name, notes):
    documents, _, summary = read(save(tmp_path, "d", {name: EXPORT} | dict.fromkeys(notes, "Exported in May.")))
    assert [document.title for document in documents] == ["Oil", "Gas"] and "a note.txt" in summary.warnings[0]


@pytest.mark.parametrize("name", ["export.txt", "export.tsv"])
def test_a_table_with_unknown_names_is_asked_about(tmp_path, name):
    with pytest.raises(UserError, match="has no column for the text"):
        read(save(tmp_path, "d", {name: "a\tb\n1\tIt fell.\n", "note.txt": "Exported in May."}))


def test_prose_and_keys_that_name_columns_are_no_tables(tmp_path):
    files = {"a.txt": "We read these:\ntitle, abstract\nThen we stopped.", "keys/a.txt": "text; title"}
    assert read(save(tmp_path, "d", files))[1] == {"author": {"a": ["text", "title"]}}


def test_a_list_that_never_varies_is_no_systems_own(tmp_path):
    path = save(tmp_path, "d.csv", "id,text,keywords,system,answer\n1,Oil,a; b,x,c\n1,Oil,a; b,y,e\n")
    with pytest.raises(UserError, match="line 3: the id '1' is already used"):
        read(path)


@pytest.mark.parametrize("first", [0, 1])
def test_a_table_may_have_a_row_for_each_document_and_system(tmp_path, first):
    table = [["id", "text", "system", "keyphrases"], [1, "Oil", "author", "a; b"], [1, "Oil", "GPT", "a; b"]]
    table += [[2, "Gas", "GPT", "c; d"], [2, "Gas", "author", "e"]]
    path = save(tmp_path, "d.csv", delimited(row[first:] for row in table))
    documents, lists, _ = read(path)
    assert [(document.key, document.text) for document in documents] == [("1", "Oil"), ("2", "Gas")]
    assert lists == {"author": {"1": ["a", "b"], "2": ["e"]}, "GPT": {"1": ["a", "b"], "2": ["c", "d"]}}


def test_such_a_table_may_repeat_the_authors_list_and_gives_one_systems_output(tmp_path):
    table = "id,text,keywords,model,prediction\n1,Oil,a; b,x,c; d\n1,Oil,a; b,y,e; f\n"
    path = save(tmp_path, "d.csv", table)
    assert read(path)[1] == {"author": {"1": ["a", "b"]}, "x": {"1": ["c", "d"]}, "y": {"1": ["e", "f"]}}
    assert read_lists(path, ["1"], "y")[0] == {"1": ["e", "f"]}


@pytest.mark.parametrize("reader", [read, read_lists])
@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.docx", zipped({"word/document.xml": "<w/>", "[Content_Types].xml": "<t/>"}), "is a Word file"),
        ("s.zip", ARCHIVE.read_bytes(), "s.zip is a study's archive"),
        ("b.jsonl", lines([{"id": "batch_req_1", "custom_id": "1", "response": {"body": {}}}]), "an OpenAI Batch"),
    ],
    ids=range(3),
)
def test_a_file_of_another_kind_is_named(tmp_path, reader, name, content, message):
    with pytest.raises(UserError, match=message):
        reader(save(tmp_path, name, content))


def test_openalex_gives_titles_and_only_its_keywords_as_a_source(tmp_path):
    record = {
        "id": "https://openalex.org/W1",
        "display_name": "Tides",
        "abstract": "Tidal power feeds the grid.",
        "authorships.is_corresponding": "True|False",
        "authorships.institutions.type": "education|company",
        "keywords.id": "https://openalex.org/keywords/tide|https://openalex.org/keywords/grid",
        "keywords.display_name": "Tidal power|Grid, electrical",
        "keywords.score": "0.61|0.45",
        "indexed_in": "crossref|pubmed",
    }
    (document,), lists, _ = read(save(tmp_path, "works.csv", delimited([record, record.values()])))
    assert document.title == "Tides"
    assert lists == {"keywords.display_name": {record["id"]: ["Tidal power", "Grid, electrical"]}}
