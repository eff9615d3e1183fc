"""Files that can mean two things are refused with a question, and each answer gives the right votes."""

import pandas as pd
import pytest

from analysis.votes_file.columns import HEADER
from extraction.errors import UserError
from tests.support.factories import read_votes


def scores(votes):
    """Each source's mean vote, and the number of pages that showed it."""
    sums = votes.scores.groupby("source").agg(total=("total", "sum"), shown=("shown", "sum"), pages=("shown", "size"))
    return {votes.sources[at]: (row.total / row.shown, row.pages) for at, row in sums.iterrows()}


def sets(*pages, phrase=""):
    return [
        f"{number},j{number},d,{source},{phrase and phrase + source},{value}"
        for number, page in enumerate(pages)
        for source, value in zip("abc", page, strict=False)
    ]


@pytest.mark.parametrize("phrase", ["", "x"])
@pytest.mark.parametrize("code", ["-99", "-1", "9", "99", "999", "9999", "NA"])
def test_a_code_for_a_missing_vote_is_never_a_rating(votes_file, code, phrase):
    path = votes_file(*sets((code, 1), (5, 2), (4, 3), (code, code), phrase=phrase))
    with pytest.raises(UserError, match=f"line 2: .*{code}") as refusal:
        read_votes(path)
    assert "--missing" in refusal.value.command
    votes = read_votes(path, missing=[code])
    assert (scores(votes), len(votes)) == ({"a": (4.5, 2), "b": (2, 3)}, 3)
    assert votes.setup.excluded == "The results leave out 3 missing votes."


@pytest.mark.parametrize("values", [range(0, 101, 10), range(0, 101, 25), (0, 1, 2), (3, 9), range(1, 10)])
def test_usual_scales_raise_no_question(votes_file, values):
    assert scores(read_votes(votes_file(*sets(*zip(values)))))["a"][0] == pytest.approx(sum(values) / len(values))


def test_a_stated_scale_keeps_a_value_that_looks_like_a_code(votes_file):
    assert scores(read_votes(votes_file(*sets((-1, 1), (0, 1))), scale="-1-1")) == {"a": (-0.5, 2), "b": (1, 2)}


def test_1_and_2_can_be_yes_and_no_or_ratings(votes_file, tables):
    path = votes_file(*sets((1, 2), (1, 2), phrase="x"))
    with pytest.raises(UserError, match="only the values 1 and 2"):
        read_votes(path)
    for answer, expected in [(["--yes", 1], [1, 0]), (["--yes", 2], [0, 1]), (["--scale", "1-2"], [1, 2])]:
        rows = tables("--votes", path, "--table", "summary", *answer)["summary"]
        assert {row["source"]: row["mean"] for row in rows} == dict(zip("ab", expected, strict=True))
    with pytest.raises(UserError, match="does not have the value '3'"):
        read_votes(path, yes="3")
    with pytest.raises(UserError, match="line 3: this is a third value"):
        read_votes(votes_file(*sets((1, 9), (1, 2), (2, 1), phrase="x")), yes="1")


def test_labels_are_read_as_values_from_worst_to_best(votes_file, tables):
    path = votes_file(*sets(("Y", "n"), (" i", "N"), phrase="x"))
    with pytest.raises(UserError, match=r"line 2: .* not 'Y'") as refusal:
        read_votes(path)
    assert "--scale N,I,Y" in refusal.value.command
    rows = tables("--votes", path, "--table", "summary", "--scale", "N,I,Y")["summary"]
    assert {row["source"]: row["mean"] for row in rows} == {"a": 1.5, "b": 0}
    with pytest.raises(UserError, match="line 4: the value must be one of N, Y, not 'i'"):
        read_votes(path, scale="N,Y")
    setup = read_votes(votes_file(*sets("NI", phrase="x")), scale="N,I,Y").setup
    assert (setup.design, setup.low, setup.high) == ("phrase-rating", 0, 2)


@pytest.mark.parametrize("scale", ["", "1-5"])
def test_a_comma_among_whole_numbers_is_a_question(votes_file, scale):
    path = votes_file(*sets((3, 4), ('"1,2"', 5)))
    with pytest.raises(UserError, match="line 4: is '1,2' one number with a decimal comma, or two values"):
        read_votes(path, scale=scale)
    assert scores(read_votes(path, scale=scale, decimal_comma=True))["a"] == (2.1, 2)
    assert scores(read_votes(votes_file(*sets(('"3,5"', 4), ('"1,5"', '"2,5"'))), scale=scale))["a"] == (2.5, 2)


def test_the_tib_grades_are_read_with_their_labels(public_data):
    path = public_data / "data" / "studies" / "tib" / "votes.csv"
    rows = pd.read_csv(path)
    expected = rows["value"].map({"N": 0, "I": 1, "Y": 2}).groupby(rows["source"]).mean().to_dict()
    assert {name: mean for name, (mean, _) in scores(read_votes(path, scale="N,I,Y")).items()} == expected


@pytest.mark.parametrize("other", [(1, 3, 2), (1, 1, 3), (1, 1, 2), (1, 2.5, 2.5), (1, 1, 1)])
def test_ranks_can_be_turned_round_also_with_ties(votes_file, other):
    path = votes_file(*sets(*[(1, 2, 3), other] * 2))
    with pytest.raises(UserError, match="Are these ranks"):
        read_votes(path)
    assert [scores(read_votes(path, scale=scale))["a"][0] for scale in ("3-1", "1-3")] == [3, 1]


def test_many_ratings_that_use_a_whole_short_scale_are_not_ranks(votes_file):
    rows = [f"{page},j,d{page},s{source:02},,{source % 5 + 1}" for page in range(3) for source in range(12)]
    assert scores(read_votes(votes_file(*rows)))["s04"] == (5, 3)


def test_a_file_of_only_ticks_is_questioned(votes_file):
    with pytest.raises(UserError, match="only what the judges chose"):
        read_votes(votes_file(*sets(*[(1, 1)] * 5, phrase="x")))


def test_pages_that_show_two_of_three_sources_are_not_read_as_empty_lists(votes_file):
    path = votes_file("1,j,d,a,x,1", "1,j,d,b,y,0", "2,j,e,a,x,1", "2,j,e,c,z,0", "3,j,f,b,y,1", "3,j,f,c,z,0")
    with pytest.raises(UserError, match="no row in 3 of 3 submissions"):
        read_votes(path)
    assert scores(read_votes(path, absent="not-shown")) == {"a": (1, 2), "b": (0.5, 2), "c": (0, 2)}
    assert scores(read_votes(path, absent="empty")) == {"a": (1, 3), "b": (0.5, 3), "c": (0, 3)}


def test_a_source_that_has_a_full_list_or_none_may_not_have_been_shown(votes_file):
    pages = ["ab"] * 7 + ["a"] * 5
    rows = [f"{n},j,d{n},{name},{name}{at},{at}" for n, names in enumerate(pages) for name in names for at in range(2)]
    with pytest.raises(UserError, match="no row in 5 of 12 submissions"):
        read_votes(votes_file(*rows))


def test_an_empty_list_is_empty_for_every_judge(votes_file):
    complete = ["1,j,d,a,x,1", "1,j,d,b,y,0", "2,j,e,a,x,1", "2,j,e,b,y,0"]
    assert scores(read_votes(votes_file(*complete, "3,k,f,a,x,1")))["b"] == (0, 3)
    with pytest.raises(UserError, match="Was it not shown"):
        read_votes(votes_file(*complete, "3,k,d,a,x,1"))


def test_an_edited_export_is_read_like_any_other_file(votes_file):
    rest = "," * (len(HEADER) - 7)
    header, first, second = ",".join(HEADER), f"1,j,007,01,café,1,01;2{rest}", f"1,j,007,2,NA,0,01;2{rest}"
    expected = {"01": (1, 1), "2": (0, 1)}
    for between in ([], [""], [",,,"], [header]):
        assert scores(read_votes(votes_file(first, *between, second, header=header))) == expected
    path = votes_file(first, second, header=header)
    path.write_bytes(path.read_text("utf-8").encode("cp1252"))
    assert read_votes(path).wording["text"].tolist() == ["café", "NA"]
    with pytest.raises(UserError, match="line 4: this submission already has"):
        read_votes(votes_file(first, "", first, header=header))
    with pytest.raises(UserError, match="line 3: this row has"):
        read_votes(votes_file(first, second.replace("NA", "1,000") + "x", header=header))


def test_a_scale_that_nobody_stated_is_not_printed_and_does_not_hide_good_phrases(votes_file, keyjury, tables):
    path = votes_file(*sets((5, 1), (4, 2), (5, 3), phrase="x"))
    assert "0 to 10" not in keyjury("report", "--votes", path)
    assert "Mean rating (1 to 5)" in keyjury("report", "--votes", path, "--scale", "1-5")
    found = tables("--votes", path)["consensus"]
    assert found == tables("--votes", path, "--scale", "1-5")["consensus"]
    assert [(row["phrase"], row["probability"] > 0.5) for row in found] == [("xa", True), ("xb", False)]
