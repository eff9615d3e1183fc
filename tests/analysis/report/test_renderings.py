"""Users' text stays text in every format."""

import csv
import io
import shutil
import subprocess

import pandas as pd
import pytest
from lxml import etree, html
from pypdf import PdfReader
from python_calamine import CalamineWorkbook

from analysis.report import charts
from analysis.report.building import report_of
from analysis.report.downloads import contents
from analysis.report.scope import Scope
from analysis.report.structure import Report, Table

PHRASES = ["=SUM(A1)", "<b>", "50% & more", "关键词", r"\input{x}", "[a]", "$x_1^2$", "http://x.org", "Ключ 😀"]


@pytest.fixture
def report():
    frame = pd.DataFrame({"phrase": PHRASES, "score": [-0.5, float("nan"), float("inf"), *range(6)]})
    chart = charts.bars(PHRASES[:-1], [0.5] * 8, "Share")
    return Report("<i>t</i>", "a|b_c", [Table("odd", "Odd & <i>", "It is 100% odd.", frame, chart=chart)])


def test_csv_guards_formulas_but_not_numbers(report):
    rows = list(csv.reader(io.StringIO(contents(report, "csv").decode("utf-8-sig"))))
    assert rows[:5] == [["phrase", "score"], ["'=SUM(A1)", "-0.5"], ["<b>", ""], ["50% & more", ""], ["关键词", "0.0"]]


def test_a_workbook_holds_texts_and_numbers(report):
    rows = list(
        CalamineWorkbook.from_filelike(io.BytesIO(contents(report, "xlsx")))
        .get_sheet_by_name("odd", load_merged_cells=False)
        .iter_rows()
    )
    assert [row[0] for row in rows[1:]] == PHRASES
    assert rows[1][1] == -0.5


def test_the_web_page_is_escaped_and_needs_no_other_file(report):
    page = html.fromstring(contents(report, "html").decode())
    assert page.xpath("//td[1]/text()") == PHRASES
    assert page.xpath("//svg") and not page.xpath("//b | //i | //script | //link | //img | //body//*[@style]")
    assert "url(" not in page.findtext(".//style")


@pytest.mark.slow
def test_charts_keep_their_labels(report):
    assert set(PHRASES[:-1]) <= set(etree.fromstring(contents(report, "svg")).itertext())
    assert "50% & more" in PdfReader(io.BytesIO(contents(report, "pdf"))).pages[0].extract_text()


def test_a_phrase_cannot_steer_the_terminal():
    table = Table("t", "T", "", pd.DataFrame({"phrase": ["\x1b[2Jgone"]}))
    assert b"\x1b" not in contents(Report("r", "s", [table]), "txt")


def typeset(engine, source, folder):
    if not shutil.which(engine) or not shutil.which("pdftotext"):
        pytest.skip(f"needs {engine} and pdftotext")
    if subprocess.run(["kpsewhich", "adjustbox.sty", "c70gbsn.fd"], capture_output=True).returncode:
        pytest.skip("needs LaTeX's adjustbox package and its Chinese font gbsn")
    (folder / "report.tex").write_bytes(source)
    run = subprocess.run(
        [engine, "-halt-on-error", "-interaction=nonstopmode", "report"], cwd=folder, capture_output=True
    )
    assert run.returncode == 0, run.stdout.decode(errors="replace")[-1500:]
    return subprocess.run(["pdftotext", "report.pdf", "-"], cwd=folder, capture_output=True, text=True).stdout


@pytest.mark.parametrize("engine", ["pdflatex", "xelatex"])
@pytest.mark.slow
def test_latex_compiles_and_keeps_each_phrase(report, engine, tmp_path):
    text = typeset(engine, contents(report, "tex"), tmp_path)
    assert [phrase for phrase in PHRASES[:-1] if phrase not in text] == []


@pytest.mark.parametrize("design", ["checklist", "set-rating"])
def test_a_whole_report_compiles(judged, awkward_corpus, design, tmp_path):
    study = judged(corpus=awkward_corpus, design=design)
    text = typeset("pdflatex", contents(report_of(Scope.of(study)), "tex"), tmp_path)
    assert "Datasheet" in text and "These votes are simulated" in text
