"""A study's grades as a file: a table, TREC qrels, or a corpus to train on."""

import json
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal
from urllib.parse import quote

from extraction.common.options import option
from extraction.common.spreadsheets import csv_text
from extraction.common.wording import count
from extraction.errors import Note, UserError
from extraction.models import Document
from extraction.text.normal import normalise

if TYPE_CHECKING:  # the command's help and the API's description need only the options
    from analysis.grades import Grades

ENDINGS = {"csv": "csv", "qrels": "qrels", "annif": "jsonl"}
HIGHEST_LEVEL = 100


@dataclass(frozen=True)
class GradesWanted:
    format: Literal["csv", "qrels", "annif"] = option(
        "csv", "", "Format", "A table, TREC qrels, or a training corpus in Annif's JSON Lines."
    )
    gains: str = option(
        "",
        "",
        "Gains",
        "What each point of the scale is worth, from the worst to the best, such as 0,0,1. "
        "The default is even steps from 0 to 1.",
    )
    criterion: str = option("", "", "Criterion", "The criterion to use, if there are several.")


@dataclass(frozen=True)
class Row:
    document: str
    phrase: str
    grade: float
    votes: int
    final: int  # 1 where the study's owner set the grade
    uri: str  # empty unless the phrase is a subject of the corpus's vocabulary


def grades_file(grades: "Grades", format: str) -> tuple[str, list[Note]]:
    """The documents are in the corpus's order, each with its best phrases first."""
    from analysis.stored_votes import any_of

    table, corpus = grades.table, grades.study.corpus
    if table.empty:
        raise UserError(f"{grades.study} has no votes that count, so there are no grades yet.")
    table = table.sort_values(["document", "grade", "key"], ascending=[True, False, True])
    documents = Document.objects.filter(pk__in=any_of(table["document"].to_numpy(int))).order_by("pk")
    ids, uris = dict(documents.values_list("pk", "key")), {key: s.uri for key, s in corpus.subjects_by_label.items()}
    cells = zip(*(table[name].tolist() for name in ("document", "phrase", "grade", "votes", "final")), strict=True)
    rows = [
        Row(ids[document], phrase, round(grade, 12), votes, int(final), uris.get(normalise(phrase), ""))
        for document, phrase, grade, votes, final in cells
    ]
    if format == "csv":
        header = ["document", "phrase", "grade", "votes", *(["uri"] if uris else [])]
        header += ["final"] if table["final"].any() else []  # last, so that it moves no other column
        return csv_text([header, *([getattr(row, name) for name in header] for row in rows)]), grades.notes
    if format == "qrels":
        text, note = qrels(rows)
    elif grades.study.lacks_texts():
        raise UserError(f"{grades.study} came from an archive without texts, so there is nothing to train on.")
    else:
        text, note = annif(rows, {each.key: f"{each.title}\n\n{each.text}".strip() for each in documents})
    return text, [*grades.notes, note]


def qrels(rows: list[Row]) -> tuple[str, Note]:
    """trec_eval takes only whole numbers. Multiplying all grades by one number changes no nDCG."""
    grades = {row.grade for row in rows}
    exact = (top for top in range(1, HIGHEST_LEVEL) if all(abs(top * g - round(top * g)) < 1e-6 for g in grades))
    top = next(exact, HIGHEST_LEVEL)

    def word(text: str) -> str:
        return re.sub(r"\s", lambda space: quote(space[0]), text)

    lines = (
        f"{word(row.document)} 0 {word(row.uri or normalise(row.phrase))} {round(top * row.grade)}\n" for row in rows
    )
    return "".join(lines), Note(f"Qrels hold whole numbers, so a grade of 1 is written as {top}.")


def annif(rows: list[Row], texts: dict[str, str]) -> tuple[str, Note]:
    subjects: dict[str, list[dict[str, str]]] = {}
    for row in rows:
        if row.grade > 0.5:
            subjects.setdefault(row.document, []).append({"uri": row.uri} if row.uri else {"label": row.phrase})
    if not subjects:
        raise UserError("No phrase has a grade above 0.5, so there is nothing to train on.")
    lines = (json.dumps({"document_id": key, "text": texts[key], "subjects": found}) for key, found in subjects.items())
    said = f"{len(subjects):,} of {count(len(texts), 'document')} have phrases with a grade above 0.5."
    return "".join(f"{line}\n" for line in lines), Note(f"{said} Give the file a name that ends in .jsonl.")
