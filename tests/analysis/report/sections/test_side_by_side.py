from analysis.report.building import report_of
from analysis.report.renderings.cells import cells
from analysis.report.scope import Scope


def test_one_table_has_a_row_for_each_source_and_a_column_for_each_study(judged):
    studies = judged(), judged("other", sources=["author", "tfidf"], design="set-rating")
    (table,) = report_of(Scope.of(*studies), "scores_by_study").tables
    grid = cells(table, {})
    assert grid.headings == ["Source", "trial", "other"]
    shown = {source: figures for source, *figures in grid.rows}
    assert list(shown) == ["author", "synonym", "random", "tfidf"] and shown["tfidf"][0] == shown["random"][1] == "–"
    for at, study in enumerate(studies):
        summary = report_of(Scope.of(study), "summary").tables[0].frame
        assert [shown[source][at] for source in summary["source"]] == [f"{mean:.3f}" for mean in summary["mean"]]
    assert sorted(column for (_, column), cell in grid.marked.items() if cell.best) == [1, 2]
