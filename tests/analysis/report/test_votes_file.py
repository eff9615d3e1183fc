import csv
import io
from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.votes_file import writing
from analysis.votes_file.columns import COLUMNS, FURTHER
from analysis.votes_file.reading import join_sources, split_sources
from extraction.common.spreadsheets import csv_text
from extraction.errors import UserError
from judging.exclusions import exclude
from tests.support.factories import read_votes

NEED_THE_STUDY = {
    "coverage",
    "datasheet",
    "notes",
    "automatic",
    "automatic_shown",
    "before_after",
    "exclusions",
    "flags",
}
SOURCES = ["author", "synonym", "random", "tf"]


def comparable(found):
    return {
        name: [
            {key: value for key, value in row.items() if key not in ("available", "frequency_index")} for row in rows
        ]
        for name, rows in found.items()
        if name not in NEED_THE_STUDY
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"indispensable": True, "attention_checks": True},
        {"sources_per_page": 2, "fixed_size": 24},
        {"design": "phrase-rating", "scale": "good-so-so-bad"},
        {"design": "phrase-rating", "scale": "0-1", "panel": 6},
        {"design": "set-rating", "scale": "1-5", "sources_per_page": 3},
        {"design": "set-preference"},
    ],
    ids=str,
)
def test_an_export_reads_back_to_the_studys_figures(
    judged, awkward_corpus, keyjury, tables, tmp_path, monkeypatch, options
):
    monkeypatch.setattr(writing, "BATCH", 7)
    study, path = judged(corpus=awkward_corpus, sources=SOURCES, **options), tmp_path / "votes.csv"

    def read_back(*arguments):
        path.write_bytes(keyjury("export_votes", "trial", *arguments).encode())
        return tables("--votes", path)

    whole = comparable(tables("trial"))
    assert comparable(read_back()) == whole
    exclude(study, "careless", judges=[study.judges.earliest("id")])
    exclude(study, "no phrase", phrases=[(None, "<b>")], source=study.sources.get(position=1))
    exclude(study, "no phrases", phrases=[(item.pk, each) for item in study.items.all()[:1] for each in item.phrases])
    cleansed = read_back()
    assert comparable(cleansed) == comparable(tables("trial")) != whole
    assert "exclusions applied" in str(cleansed["notes"])
    assert "simulated" in str(cleansed["notes"])
    assert comparable(read_back("--uncleansed")) == whole


def test_recruiters_ids_are_exported_only_when_asked_for(judged, keyjury):
    judged().judges.update(recruiter_id="prolific-123")
    assert "prolific-123" not in keyjury("export_votes", "trial")
    rows = list(csv.DictReader(io.StringIO(keyjury("export_votes", "trial", "--recruiter-ids"))))
    assert list(rows[0])[:6] == COLUMNS
    assert (len(rows), {row["recruiter_id"] for row in rows}) == (24 * 15, {"prolific-123"})


def test_a_file_as_a_spreadsheet_saves_it_gives_the_same_votes(tables, votes_file, tmp_path):
    clean = votes_file("2,j,007,a,café,6.5", "2,j,007,b,NA,1", "10,k,007,a,café,3", "10,k,007,b,NA,2")
    saved = tmp_path / "saved.csv"
    lines = [
        "My votes",
        "",
        "Value;Submission;JUDGE;Document;Source;Phrase",
        "3.0;10;k;007;a;café\xa0",
        "2;10;k;007;b;NA",
    ]
    saved.write_bytes("\r\n".join([*lines, ";;;;;", "6,5;2; j ;007;a;café ", "1;2;j;007;b;NA"]).encode("utf-16"))
    assert tables("--votes", saved, "--decimal-comma") == tables("--votes", clean)
    assert read_votes(saved, decimal_comma=True).submissions["id"].tolist() == ["2", "10"]


def test_two_apostrophes_are_one_phrase_unless_a_study_showed_both(votes_file, judged, keyjury):
    assert len(read_votes(votes_file("1,j,d,a,l'eau,1", "1,j,d,b,l\u2019eau,1", "1,j,d,b,x,0")).wording) == 2
    item = judged(size=1, submissions=2).items.get()
    item.phrases[:2] = "l'eau", "l\u2019eau"
    item.save()
    header, *rows = keyjury("export_votes", "trial").splitlines()
    assert len(read_votes(votes_file(*rows, header=header)).wording) == len(item.phrases)


def test_a_name_is_the_same_however_its_accents_are_encoded(votes_file):
    votes = read_votes(votes_file("1,é,é,é,x,1", "1,é,é,b,y,0", "2,e\u0301,e\u0301,e\u0301,x,1", "2,é,é,b,y,0"))
    assert (list(votes.judges), list(votes.documents), sorted(votes.sources)) == (["é"], ["é"], ["b", "é"])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,j,d,a,x,0", "line 3: this submission already has that vote"),
        ("1,k,d,a,y,1", "line 3: submission 1 already belongs to the judge j"),
        ("2,j,e,a,y,", "line 3: the value is empty"),
        ("2,j,e,a,y,nan", "line 3: the value must be a number"),
        ("2,j,e,A,y,1", "line 3: one source is spelled in two ways"),
        ("1,j,e,a,y,1", "line 3: submission 1 already belongs to the document d"),
        ("2,,e,a,y,1", "line 3: the judge is empty"),
        ("2,j,e,a,,1", "line 3: the phrase is empty"),
    ],
)
def test_a_faulty_row_is_named(votes_file, row, cause):
    with pytest.raises(UserError, match=cause):
        read_votes(votes_file("1,j,d,a,x,1", row))


def test_a_file_that_is_no_votes_file_says_what_it_lacks(votes_file):
    with pytest.raises(UserError, match="no column phrase, value"):
        read_votes(votes_file("1,j,d,a", header="submission,judge,document,source"))
    with pytest.raises(UserError, match="holds no votes"):
        read_votes(votes_file())
    with pytest.raises(UserError, match="must be from 1 to 5"):
        read_votes(votes_file("1,j,d,a,x,7"), scale="1-5")


@given(st.lists(st.text(min_size=1).filter(lambda name: name == name.strip()), min_size=1))
def test_any_names_of_sources_survive_their_cell(names):
    assert split_sources(join_sources(names)) == names


CELLS = st.sampled_from(
    ["", "1", "0", "a", "b", "a;b", "7.5", "-1", "[", '["a"]', "{}", "1e99", "²", "checklist", "1-5"]
)


@st.composite
def valid_rows(draw):
    """The rows of a file of ratings, of phrases or of whole sets."""
    phrases = st.sampled_from(["oil", "crude oil", "NA"]) if draw(st.booleans()) else st.just("")
    voted_on = st.tuples(st.sampled_from("123"), st.sampled_from("abc"), phrases)
    votes = draw(st.dictionaries(voted_on, st.sampled_from(["0", "1", "7.5", "10"]), min_size=1))
    return [[n, f"j{n}", "d", source, phrase, value] for (n, source, phrase), value in votes.items()]


def totals_read(folder, header, rows):
    (folder / "random.csv").write_text(csv_text([header, *rows]), encoding="utf-8")
    votes = read_votes(folder / "random.csv", scale="0-10", absent="empty")
    scores = votes.scores[votes.scores["shown"] > 0].itertuples()
    return {(votes.submissions["id"][row.submission], votes.sources[row.source]): row.total for row in scores}


def totals_written(rows):
    totals = defaultdict(float)
    for submission, _, _, source, _, value, *_ in rows:
        if value:
            totals[submission, source] += float(value)
    return totals


@pytest.mark.slow
@given(valid_rows())
def test_valid_rows_give_their_totals(tmp_path_factory, rows):
    assert totals_read(tmp_path_factory.getbasetemp(), COLUMNS, rows) == totals_written(rows)


@pytest.mark.slow
@given(valid_rows(), st.sampled_from(FURTHER), st.integers(0, 6), CELLS)
def test_one_odd_cell_gives_the_right_totals_or_an_error_that_says_where(tmp_path_factory, rows, further, column, cell):
    rows = [[*row, ""] for row in rows]
    rows[0][column] = cell
    try:
        totals = totals_read(tmp_path_factory.getbasetemp(), [*COLUMNS, further], rows)
    except UserError as error:
        assert "random.csv" in str(error) or repr(cell) in str(error)
    else:
        assert totals == totals_written(rows)


def test_full_width_digits_name_the_same_submission(votes_file):
    assert len(read_votes(votes_file("1,ann,d1,a,oil,1", "１,ann,d1,a,gas,0"))) == 1
