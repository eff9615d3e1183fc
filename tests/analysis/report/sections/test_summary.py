"""The table `summary`, and the bold and marks that any table can have."""

import re

import numpy as np
import pandas as pd
import pytest
from lxml import html
from pytest import approx

from analysis.report.building import of_file, report_of
from analysis.report.renderings import render
from analysis.report.scope import Scope
from analysis.report.structure import Marked, Range, Report, Table
from tests.analysis.report.test_renderings import typeset


@pytest.fixture
def rated(votes_file):
    """Three judges rate four sources on 40 documents. The two good ones are alike, and far above the others."""
    noise, levels = np.random.default_rng(0), {"poor": 2, "good_a": 8, "fair": 5, "good_b": 8}
    pages = [(judge, document) for document in range(40) for judge in "xyz"]
    rows = [
        f"{number},{judge},{document},{source},,{level + noise.integers(-2, 3)}"
        for number, (judge, document) in enumerate(pages, 1)
        for source, level in levels.items()
    ]
    return votes_file(*rows)


def test_the_summary_follows_the_verdict_with_plain_means_ranks_and_agreement(rated, tables):
    found = tables("--votes", rated)
    assert list(found)[:3] == ["verdicts", "summary", "comparisons"]
    rows, means = found["summary"], pd.read_csv(rated).groupby("source")["value"].mean().sort_values(ascending=False)
    assert [row["source"] for row in rows] == list(means.index)
    assert [row["mean"] for row in rows] == approx(list(means))
    assert [(row["rank_low"], row["rank_high"]) for row in rows] == [(1, 2), (1, 2), (3, 3), (4, 4)]
    assert all(row["low"] < row["mean"] < row["high"] and row["criterion"] is None for row in rows)
    assert {row["alpha"] for row in rows} == {found["agreement"][0]["alpha"]}


def test_its_latex_has_the_best_in_bold_and_marks_what_is_significant(rated, tmp_path):
    report = report_of(Scope.of(), files=[of_file(rated)], table="summary")
    source = render(report, "latex")
    body = source.split(r"\midrule", 1)[1].split(r"\bottomrule")[0].strip().splitlines()
    assert [r"\textbf" in line for line in body] == [True, False, False, False, False, False]
    assert [line == r"\midrule" for line in body] == [False, False, True, False, True, False]
    assert [line.split()[0] for line in body if "dag{}" in line] == ["fair", "poor"]
    text = " ".join(typeset("pdflatex", source.encode(), tmp_path).split())
    assert "Significantly worse than the best, for these 3 judges" in text
    assert f"= {report.tables[0].frame['alpha'][0]:.2f} (interval)" in text


def test_with_one_submission_nothing_is_marked_as_significant(votes_file, keyjury):
    text = " ".join(keyjury("report", "--votes", votes_file("1,x,d,a,,7", "1,x,d,b,,3"), "--table", "summary").split())
    assert "a **7.00** – 1–2 b 3.00 – 1–2" in text
    assert "No source is significantly better" in text and "nothing was judged twice" in text


def test_ten_real_systems_take_ten_short_rows(public_data, keyjury):
    text = keyjury("report", "--votes", public_data / "data/studies/wmt23-ende.csv", "--table", "summary")
    rows = [line for line in text.splitlines() if re.search(r"\[.*, .*\]", line)]
    assert len(rows) == 10 and max(map(len, rows)) < 80
    assert rows[0].startswith("ONLINE-W ") and rows[-1].endswith(" 10")


def test_any_table_can_have_bold_marks_and_ranges():
    view = pd.DataFrame({"x": [Marked(0.5, best=True), Marked(-0.25, mark="<†")], "y": [Range(-0.5, 1.0), Range(2, 2)]})
    report = Report("r", "s", [Table("t", "T", "", view=view, digits=2)])
    page = html.fromstring(render(report, "html"))
    assert (page.xpath("//td[@class='number']/strong/text()"), page.xpath("//td/sup/text()")) == (["0.50"], ["<†"])
    assert "**0.50**  [-0.50, 1.00]\n -0.25<†              2" in render(report, "text")
    latex = render(report, "latex")
    assert r"\textbf{0.50} & {[}$-$0.50, 1.00{]} \\" in latex
    assert r"$-$0.25\rlap{\textsuperscript{\textless{}\dag{}}} & 2 \\" in latex


def test_sources_that_never_met_are_not_called_alike(votes_file, keyjury):
    text = " ".join(keyjury("report", "--votes", votes_file("1,x,d,a,,7", "2,x,d,b,,3"), "--table", "summary").split())
    assert "have not been tested against each other" in text and "No source is significantly" not in text


@pytest.mark.parametrize(("name", "more"), [("wmt23-ende.csv", []), ("tib/votes.csv", ["--scale", "N,I,Y"])])
def test_real_studies_fit_the_terminal(public_data, keyjury, name, more):
    text = keyjury("report", "--votes", public_data / "data/studies" / name, *more)
    assert max(map(len, text.splitlines())) <= 100


def test_a_short_list_does_not_pass_for_the_winner_where_no_test_is_possible(public_data, tables):
    found = tables("--votes", public_data / "data/studies/tib/votes.csv", "--scale", "N,I,Y")
    assert "system2 is the most precise, and system3 finds the most good" in found["verdicts"][0]["verdict"]
    assert [row["offered"] for row in found["summary"]] == approx([3.5, 20, 20], abs=0.1)


def test_sources_that_were_never_tested_have_no_ranks_and_no_table_of_pairs_is_offered(votes_file, keyjury):
    apart = votes_file("1,x,d,a,p,7", "1,x,d,a,q,5", "2,y,d,b,r,3")
    text = " ".join(keyjury("report", "--votes", apart, "--absent", "not-shown").split())
    assert "Source Mean rating 95% interval Offered Good ---" in text
    assert "paired tests" not in text and "comparisons" not in text


def test_the_verdict_says_that_it_is_the_final_one(rated, keyjury):
    assert "\nFinal verdict\n" in keyjury("report", "--votes", rated, "--final")
    assert "\nVerdict\n" in keyjury("report", "--votes", rated)


def test_studies_side_by_side_fit_the_terminal(rated, keyjury):
    text = keyjury("report", "--votes", rated, rated)
    assert "Sources by study" in text and max(map(len, text.splitlines())) <= 100
