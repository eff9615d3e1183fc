"""What people read in a report: labels, formats and sentences."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from analysis.report.building import report_of
from analysis.report.charts import bars, shortened
from analysis.report.downloads import contents
from analysis.report.renderings.cells import cells
from analysis.report.renderings.figures import figure
from analysis.report.scope import Scope
from judging.exclusions import exclude

T5 = ["T5-large finetuned on KP20k (beam 10)", "T5-large finetuned on OpenKP (beam 10)"]


def grids(report):
    return {table.name: cells(table, report.labels) for table in report.tables}


@given(st.lists(st.text("ab_ ", min_size=1, max_size=40), unique=True, min_size=1, max_size=5))
def test_labels_that_differ_still_differ_when_shortened(labels):
    assert len(set(shortened(labels, 8))) == len(labels)


def test_a_label_keeps_the_word_that_tells_it_from_its_nearest_neighbour():
    labels = ["GPT4-5shot_with_ONLINE-W", "GPT4-5shot_with_refA", "ONLINE-W", "refA"]
    assert shortened(labels, 16) == ["GPT4…ONLINE-W", "GPT4-5shot…refA", "ONLINE-W", "refA"]


@pytest.mark.parametrize("width", [8, 12, 18])
def test_a_label_is_never_cut_inside_the_word_that_differs(width):
    models, shots = ["gpt-4o-mini", "llama-3.1-8b-instruct", "llama-3.1-70b-instruct"], ["few", "zero"]
    found = shortened([f"{model}-{shot}-shot" for model in models for shot in shots], width)
    assert all(shot in label for shot, label in zip(shots * 3, found, strict=True)), found


def test_a_pdf_chart_embeds_truetype_fonts():
    pdf = figure(bars(["author", "Ελληνικά"], [0.4, 0.2], "Share ticked"), "pdf", "Simulated votes")
    assert b"/FontFile2" in pdf and b"/Type3" not in pdf


def test_every_chart_keeps_the_words_that_tell_sources_apart_and_states_exclusions(judged):
    study = judged()
    for source, label in zip(study.sources.all(), T5, strict=False):
        source.label = label
        source.save()
    exclude(study, "asleep", answers=[study.answers.first()])
    report = report_of(Scope.of(study))
    for name in ("comparisons", "summary", "cooccurrence", "score_by_rank"):
        text = " ".join(" ".join(etree.fromstring(contents(report.only(name), "svg")).itertext()).split())
        assert "KP20k" in text and "OpenKP" in text, name
        assert "1 of 24 submissions left out" in text and "simulated" in text


@pytest.mark.parametrize("design", ["checklist", "phrase-rating"])
def test_a_sources_name_never_decides_a_format_or_a_heading(judged, design):
    names = ["top_p", "p", "source", "mean"]
    odd = grids(report_of(Scope.of(judged("odd", sources=names, design=design))))
    for name in ("score_by_rank", "coverage", "cooccurrence" if design == "checklist" else "document_ratings"):
        assert odd[name].headings[-4:] == names and all(odd[name].numeric[-4:])
    assert {len(text) for row in odd["score_by_rank"].rows for text in row[1:] if text != "10.000"} == {len("0.000")}


def test_each_f1_is_labelled_and_the_gold_source_is_not_scored_against_itself(judged, keyjury):
    found = grids(report_of(Scope.of(judged())))
    assert found["precision_recall"].headings[-1] == "Hussey’s F1 (ticked phrases)"
    assert [row[0] for row in found["precision_recall"].rows] == ["synonym", "random"]
    assert found["automatic"].rows[1][0] == "Automatic F1 (exact)"
    assert "F1 on the corpus" in keyjury("evaluate", "trial-corpus")
    lines = keyjury("report", "trial", "trial").splitlines()
    assert [line.split()[0] for line in lines if "Hussey’s F1" in line] == ["synonym", "random"]


def test_the_text_report_prints_the_consensus_only_when_asked(judged, keyjury):
    judged()
    assert keyjury("report", "trial").count(" d1n") == 0
    assert keyjury("report", "trial", "--table", "consensus").count(" d1n") == 15


def test_the_terminal_shows_the_first_page_within_its_width_and_a_saved_report_is_whole(judged, keyjury, tmp_path):
    judged(sources=["author", *(f"a-system-with-a-long-name-{at}" for at in range(5))], submissions=8)
    text = keyjury("report", "trial")
    assert max(map(len, text.splitlines())) <= 100
    titles = re.findall(r"(.*)\n=+\n", text)
    assert titles == ["Verdict", "Summary", "Pairs", "Co-occurrence", "Precision and recall", "ANOVA"]
    assert "datasheet" in text.partition("Further tables:")[2]
    keyjury("report", "trial", "--output", tmp_path / "all.txt")
    assert "Datasheet\n===" in (tmp_path / "all.txt").read_text("utf-8")


def test_the_methods_paragraph_counts_the_judged_documents_and_gives_agreement(judged, tables):
    study = judged(size=30, submissions=20, judges=10)
    found, documents = tables("trial"), study.answers.values("item").distinct().count()
    (paragraph,) = [row["text"] for row in found["notes"] if row["about"] == "methods"]
    assert f"on {documents} documents, the judged part of 30 documents" in paragraph
    assert f"Krippendorff’s α = {found['agreement'][0]['alpha']:z.2f} (nominal)" in paragraph


def test_a_judge_who_withdrew_from_an_excluded_burst_is_not_said_to_count(judged, tables):
    study = judged()
    study.judges.update(origin="first")
    gone, *others = study.judges.all()
    gone.answers.all().delete()
    study.judges.filter(pk=gone.pk).update(withdrawn=True)
    exclude(study, "a script", judges=others)
    assert report_of(Scope.of(study), table="bursts").tables[0].meaning.endswith("All are excluded.")
