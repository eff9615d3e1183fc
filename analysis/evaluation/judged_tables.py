"""The tables of judged scores."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from analysis.evaluation.judged_lists import JudgedLists
from analysis.evaluation.judged_pairs import intervals, wins
from analysis.evaluation.means import SIGNIFICANT, Row
from analysis.evaluation.sections import HEADINGS, table
from analysis.evaluation.settings import JUDGED_TABLES
from analysis.report.structure import Marked, Table
from extraction.common.wording import count

SCORES = (
    "How good each source’s first phrases are, by the judges’ votes. “Judged” is the share of them that have votes. "
    "Precision counts the others as wrong, and its maximum counts them as right."
)
CORRECTED = "Only the corrected precision and the paired tests allow for stricter or more lenient judges in a top-up."
DAGGER = "† means that the source wins against every other."
PAIRS = (
    "The first source’s precision minus the second’s. The 95% interval includes every grade that the unjudged "
    "phrases could get. A winner holds for these judges, whatever those grades are "
    f"(paired randomisation test, Holm’s p < {SIGNIFICANT})."
)
SEPARATE = (
    "For {}, the votes on the two sources came from separate pages in most documents. No winner is named there, "
    "because the judges may have been stricter on some pages than on others."
)


def judged_tables(judged: JudgedLists, names: list[str], tops: list[int], seed: int, topped_up: bool) -> list[Table]:
    scores, pairs = [], []
    for top in tops:
        figures = judged.scores(top).assign(source=names, top=top)
        figures = figures.sort_values("corrected" if topped_up else "precision", ascending=False, kind="stable")
        scores.append(figures[["source", "top", *figures.columns[:-2]]])
        place = {name: at for at, name in enumerate(figures["source"])}
        pairs += sorted(compared(judged, names, top, seed), key=lambda row: (place[row["source"]], place[row["other"]]))
    frame = pd.concat(scores)
    separate = sum(row.pop("separate") for row in pairs)
    why = SEPARATE.format(f"{separate:,} of {count(len(pairs), 'comparison')}") if separate else ""
    paired = table("judged_pairs", PAIRS, pairs, JUDGED_TABLES["judged_pairs"], note=why, blanks={"winner": "none"})
    return [scores_table(frame if topped_up else frame.drop(columns="corrected"), pairs, why), paired]


def compared(judged: JudgedLists, names: list[str], top: int, seed: int) -> Iterator[Row]:
    if judged.size < 2 or len(names) < 2:
        return
    pairs = judged.pairs(top)
    for pair, (low, high), won in zip(pairs, intervals(pairs, seed), wins(pairs, seed), strict=True):
        row = {"source": names[pair.first], "other": names[pair.second], "top": top, "difference": pair.difference}
        winner = names[pair.first] if won and low > 0 else None
        yield row | {"low": low, "high": high, "winner": winner, "separate": pair.separate and not winner}


def scores_table(frame: pd.DataFrame, pairs: list[Row], note: str) -> Table:
    meaning, figure = (f"{SCORES} {CORRECTED}", "corrected") if "corrected" in frame else (SCORES, "precision")
    plain = table("judged_scores", meaning, frame.to_dict("records"), JUDGED_TABLES["judged_scores"], whole=True)
    assert plain.view is not None
    cells, others = [], frame["source"].nunique() - 1
    for source, top, value in frame[["source", "top", figure]].itertuples(index=False):
        best = 0 < others == sum(row["winner"] == source and row["top"] == top for row in pairs)
        cells.append(Marked(value, best, "†" if best else ""))
    marks = DAGGER if any(cell.best for cell in cells) else ""
    headings = HEADINGS | {"precision_max": "Maximum precision", "corrected": "Corrected precision"}
    view = plain.view.assign(**{figure: cells})
    return replace(plain, view=view, headings=headings, note=f"{marks} {note}".strip())
