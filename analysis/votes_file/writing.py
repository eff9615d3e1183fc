"""A study's votes as CSV, with all that `reading` needs to give the same figures again, or as JSON."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

import msgspec
import numpy as np
import pandas as pd
from django.db.models import CharField, F, QuerySet, Value
from django.db.models.functions import Cast

from analysis.criteria import CriterionVotes
from analysis.model_votes import submission_id
from analysis.report.building import subject_of
from analysis.report.scope import Scope
from analysis.stats.votes import ATTENTIVE, PLACE, SAME_ADDRESS, Votes
from analysis.stored_votes import columns
from analysis.votes_file.columns import ABOUT_MODELS, COLUMNS, HEADER
from analysis.votes_file.reading import join_sources
from extraction.common.spreadsheets import csv_lines, csv_text
from extraction.common.wording import count
from extraction.text.normal import normalise
from judging.models import Answer, ModelAnswer, Study

BATCH = 20_000  # rows in one piece of text
JSON_FIELDS = [*COLUMNS, "simulated", "criterion", "model"]

# Gives the text of some neighbouring columns in each row. It takes their names and their values.
Encoder = Callable[[list[str], list[list]], list[str]]


class Column(NamedTuple):
    codes: np.ndarray  # one for each row
    values: list  # one for each code


def criteria_in(scope: Scope, cleansed: bool) -> list[CriterionVotes]:
    return [part.criteria[0] for part in subject_of(scope, cleansed=cleansed).apart(scope.criterion)]


def export_votes(scope: Scope, cleansed: bool = True, recruiter_ids: bool = False) -> Iterator[str]:
    """The file, piece by piece. The votes are read at once, so a mistake in the scope shows before the first piece."""
    return csv_pieces(scope, criteria_in(scope, cleansed), cleansed, recruiter_ids)


def csv_pieces(scope: Scope, criteria: list[CriterionVotes], cleansed: bool, recruiter_ids: bool) -> Iterator[str]:
    """One criterion after another, and within each, people's rows before models'."""
    study = scope.study
    optional = {"criterion": study.options.criteria, "recruiter_id": recruiter_ids, "uri": study.corpus.vocabulary}
    optional |= dict.fromkeys(ABOUT_MODELS, criteria[0].models)
    header = HEADER + [name for name, wanted in optional.items() if wanted]
    yield csv_text([header])

    def encode(names: list[str], values: list[list]) -> list[str]:
        # The empty cell adds a comma, and keeps a single empty value from being quoted.
        lines = csv_lines(zip(*values, [""] * len(values[0]), strict=True))
        return [f"{line[:-3]}\r\n" for line in lines] if names[-1] == header[-1] else [line[:-2] for line in lines]

    before_import = [each.imported["excluded"] for each in scope.studies if each.imported]
    excluded = " ".join([*before_import, applied(scope) if cleansed else ""]).strip()
    details = {name: details_of(scope, votes, recruiter_ids, name) for name, votes in voters(criteria[0])}
    for criterion in criteria:
        for model, votes in voters(criterion):
            found = vote_columns(votes, criterion.name)
            found["uri"] = uri_column(study, found["phrase"])
            pages = found["submission"].codes
            found |= {name: Column(pages, values) for name, values in (details[model] | page_values(votes)).items()}
            found |= model_columns(votes, pages, model) if criterion.models else {}
            carried = asdict(replace(votes.setup, excluded=excluded, subjects=frozenset()))
            del carried["subjects"]  # the column uri shows which phrases they are
            if not votes.setup.scale_assumed:  # only imported votes can lack a stated scale
                del carried["scale_assumed"]
            setup = "" if model else json.dumps(carried, ensure_ascii=False)
            found["setup"] = Column((np.arange(len(pages)) == 0).astype(np.uint8), ["", setup])
            found["indispensable"] = terms_column(votes, pages)
            yield from joined(found, header, encode)


def voters(criterion: CriterionVotes) -> list[tuple[str, Votes]]:
    """People's votes, under an empty name, and then each language model's."""
    return [("", criterion.votes), *criterion.models.items()]


def model_columns(votes: Votes, pages: np.ndarray, model: str) -> dict[str, Column]:
    blank = Column(pages, [None] * len(votes))
    found = {"model": Column(pages, [int(bool(model))] * len(votes)), PLACE: blank, ATTENTIVE: blank}
    if model:
        found[ATTENTIVE] = Column(pages, [None if each is None else int(each) for each in votes.submissions[ATTENTIVE]])
    if PLACE in votes.scores:  # there is one row for each set
        places = votes.scores[PLACE].to_numpy()
        found[PLACE] = Column(places, list(range(places.max() + 1)))
    return found


def votes_as_json(scope: Scope, cleansed: bool = True) -> Iterator[str]:
    return json_pieces(scope.study, criteria_in(scope, cleansed))


def json_pieces(study: Study, criteria: list[CriterionVotes]) -> Iterator[str]:
    """A list of objects with the JSON_FIELDS, and with a vocabulary also `uri`, piece by piece."""
    fields = [*JSON_FIELDS, "uri"] if study.corpus.vocabulary else JSON_FIELDS

    def encode(names: list[str], values: list[list]) -> list[str]:
        start, end = "{" if names[0] == fields[0] else "", "}" if names[-1] == fields[-1] else ""
        objects = (msgspec.json.encode(dict(zip(names, row, strict=True))) for row in zip(*values, strict=True))
        return [f",{start}{each[1:-1].decode()}{end}" for each in objects]

    yield "["
    comma = 1  # the length of the one before the first object
    for criterion in criteria:
        for model, votes in voters(criterion):
            found = vote_columns(votes, criterion.name)
            for name, value in {"simulated": votes.setup.simulated, "model": bool(model)}.items():
                found[name] = Column(found["submission"].codes, [value] * len(votes))
            found["uri"] = uri_column(study, found["phrase"])
            for piece in joined(found, fields, encode):
                yield piece[comma:]
                comma = 0
    yield "]"


def uri_column(study: Study, phrases: Column) -> Column:
    subjects = study.corpus.subjects_by_label
    found = (subjects.get(normalise(phrase)) for phrase in phrases.values) if subjects else ()
    return Column(phrases.codes, [subject and subject.uri for subject in found])


def applied(scope: Scope) -> str:
    in_force = sum(study.exclusions.in_force().count() for study in scope.studies)
    return f"These votes were exported with {count(in_force, 'exclusion')} applied." if in_force else ""


def joined(found: dict[str, Column], names: Sequence[str], encode: Encoder) -> Iterator[str]:
    """The rows as text. Each distinct value is encoded once, together with its neighbours that have the same codes."""
    parts = []
    for _, group in groupby(names, lambda name: id(found[name].codes)):
        together = list(group)
        texts = encode(together, [found[name].values for name in together])
        parts.append((found[together[0]].codes, np.array(texts, object)))
    for start in range(0, len(parts[0][0]), BATCH):
        grid = np.column_stack([texts[codes[start : start + BATCH]] for codes, texts in parts])
        yield "".join(grid.ravel().tolist())


def vote_columns(votes: Votes, criterion: str) -> dict[str, Column]:
    """The columns that every format has. The codes of `submission` are each row's submission code."""
    by_phrase = votes.setup.unit == "phrase"
    cast = votes.phrases if by_phrase else votes.scores.assign(phrase=-1, rank=-1, value=votes.scores["total"])
    # A page that is left without a phrase is still a submission: it gets a row with no value.
    bare = np.flatnonzero(np.bincount(cast["submission"], minlength=len(votes)) == 0)
    places = np.searchsorted(cast["submission"], bare)

    def column(codes: np.ndarray | pd.Series, values: list, in_bare_rows: object = -1) -> Column:
        return Column(np.insert(np.asarray(codes, np.int32), places, in_bare_rows), values)  # type: ignore[call-overload]

    submission = column(cast["submission"], votes.submissions["id"].tolist(), bare)
    first_sources = votes.scores["source"].to_numpy()[np.searchsorted(votes.scores["submission"], bare)]
    value, values = pd.factorize(cast["value"].to_numpy().astype(np.int32, copy=False))
    text, texts = pd.factorize(votes.wording["text"].to_numpy())  # many documents have the same phrase
    return {
        "submission": submission,
        "judge": Column(submission.codes, votes.judges[votes.submissions["judge"]].tolist()),
        "document": Column(submission.codes, votes.documents[votes.submissions["document"]].tolist()),
        "source": column(cast["source"], list(votes.sources), first_sources),
        "phrase": column(np.append(text, -1)[cast["phrase"]], [*texts.tolist(), ""]),
        "value": column(value, [*values.tolist(), None]),
        "rank": column(cast["rank"], [*range(cast["rank"].to_numpy().max(initial=0) + 1), None]),
        "criterion": Column(submission.codes, [criterion or None] * len(votes)),
    }


def page_values(votes: Votes) -> dict[str, list]:
    """By submission code."""
    setup = votes.setup
    listed = cache(lambda drawn: join_sources([votes.sources[code] for code in drawn]))
    drawn = tuple(votes.scores["source"].tolist())
    ends = np.searchsorted(votes.scores["submission"], range(len(votes) + 1)).tolist()
    scale = "" if setup.scale_assumed else f"{setup.low:g}-{setup.high:g}"
    constant = {"design": setup.design, "scale": scale, "simulated": int(setup.simulated)}
    return {
        "sources": [listed(drawn[start:end]) for start, end in pairwise(ends)],
        SAME_ADDRESS: votes.submissions[SAME_ADDRESS].tolist(),
        **{name: [value] * len(votes) for name, value in constant.items()},
    }


def details_of(scope: Scope, votes: Votes, recruiter_ids: bool, model: str) -> dict[str, list]:
    """By submission code. One that was imported, or withdrawn since the votes were read, has empty cells."""
    rows: QuerySet = ModelAnswer.objects.all() if model else Answer.objects.all()
    answers = rows.filter(study__in=[each for each in scope.studies if not each.imported]).annotate(
        time=Cast("created", CharField()),  # in UTC, and much faster than a datetime
        recruit=F("judge__recruiter_id") if recruiter_ids and not model else Value(""),
    )
    ids, times, seconds, recruits = columns(answers, ["id", "time", "seconds", "recruit"])
    ids = list(map(submission_id, ids)) if model else ids
    found = {
        "submitted": [f"{time[:10]}T{time[11:19]}Z" for time in times],
        "seconds": [round(took, 1) for took in seconds],
        "recruiter_id": recruits,
    }
    at = pd.Index(ids).get_indexer(pd.Index(votes.submissions["id"].tolist()))
    return {name: np.array([*values, ""], object)[at].tolist() for name, values in found.items()}


def terms_column(votes: Votes, pages: np.ndarray) -> Column:
    """Indispensable terms stand in a submission's first row."""
    marked = {at: terms for at, terms in enumerate(votes.submissions["indispensable"].tolist()) if terms is not None}
    codes = np.zeros(len(pages), np.int32)
    codes[np.searchsorted(pages, list(marked))] = range(1, len(marked) + 1)
    return Column(codes, ["", *(json.dumps(terms, ensure_ascii=False) for terms in marked.values())])
