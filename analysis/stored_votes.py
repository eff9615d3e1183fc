"""The one bridge from the database to pandas."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from typing import Any

import msgspec
import numpy as np
import pandas as pd
from django.db import connection
from django.db.models import Q, QuerySet, TextField
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast

from analysis.criteria import CriterionVotes
from analysis.stats.votes import PHRASE_COLUMNS, SAME_ADDRESS, Setup, Votes, no_phrases, tally
from analysis.verdict_rules import analysis_before_cleansing, analysis_of, counted_as_one
from extraction.common.wording import count
from extraction.text.arrays import ranges
from extraction.text.normal import normalise
from judging.criteria import criterion_names
from judging.designs import design_of
from judging.exclusions import ExcludedPhrases, uncounted
from judging.models import Item, Judge, Study

EVERY_ANSWER = Q()


def criteria_of(study: Study, cleansed: bool = True, part: Q = EVERY_ANSWER) -> list[CriterionVotes]:
    """The votes on each criterion. A study without criteria gives one, whose name is empty."""
    criteria = []
    for name, every in zip(criterion_names(study), all_votes(study, part), strict=True):
        votes = cleanse(study, every, part) if cleansed else every
        criteria.append(CriterionVotes(name, votes, None if votes is every else every))
    return criteria


def all_votes(study: Study, part: Q) -> list[Votes]:
    """By criterion, without exclusions. A submission's id is its Answer's, and a judge's name their code."""
    setups = setups_of(study)
    # One statement reads every answer, so votes that arrive meanwhile cannot make the frames disagree.
    texts = ["scores", "indispensable", *(["shown", "values"] if setups[0].unit == "phrase" else [])]
    ids, judges, items, scores, marked, *marks = columns(
        study.answers.filter(part).order_by("id"), ["id", "judge", "item"], texts
    )
    voters = Q(pk__in=any_of(np.array(judges, np.int64)))
    codes = dict(Judge.objects.filter(voters).values_list("id", "code"))
    origins = dict(counted_as_one(study).filter(voters).values_list("id", "origin"))
    details = {
        "id": ids,
        "judge": [codes[judge] for judge in judges],
        "indispensable": list(decoded(marked)),
        SAME_ADDRESS: [origins.get(judge, "") for judge in judges],
    }
    return from_columns(setups, details, items, scores, marks)


def from_columns(
    setups: list[Setup], details: dict[str, list], items: list[int], scores: list[str], marks: list[list[str]]
) -> list[Votes]:
    """By criterion. `details` are columns of the submissions, and `marks` are those of shown and values."""
    item_ids = np.array(items, np.int64)
    keys = dict(Item.objects.filter(pk__in=any_of(item_ids)).values_list("id", "document__key"))
    submissions = pd.DataFrame(details | {"document": [keys[item] for item in items]}, dtype=object)
    numbers, lengths = flattened(list(chain(*sorted(rows))) for rows in decoded(scores))
    figures = numbers.reshape(-1, 2 + len(setups))  # source, shown, and a total for each criterion
    submission = np.repeat(np.arange(len(items), dtype=np.int32), lengths // figures.shape[1])
    drawn = pd.DataFrame({"submission": submission, "source": figures[:, 0], "shown": figures[:, 1]})
    shared = Votes.assemble(setups[0], submissions, drawn)
    read_phrases = cache(lambda: phrase_rows(item_ids, drawn, marks[0], marks[1], len(setups)))

    def load(criterion: int) -> tuple[pd.DataFrame, np.ndarray]:
        rows, values, phrases = read_phrases()
        return rows.assign(value=values[:, criterion]), phrases

    return [
        replace(
            shared,
            setup=setup,
            scores=shared.scores.assign(total=figures[:, 2 + at].astype(float)),
            load_phrases=partial(load, at) if setup.unit == "phrase" and items else no_phrases,
        )
        for at, setup in enumerate(setups)
    ]


def setups_of(study: Study) -> list[Setup]:
    """One for each criterion. They differ only in their scales."""
    options, designs = study.options, list(map(design_of, study.options.by_criterion))
    names, labels, longest = columns(study.sources.all(), ["name", "label", "longest"])
    first = Setup(
        options.design,
        designs[0].low,
        designs[0].high,
        list(names),
        list(labels),
        max(longest),
        options.panel,
        options.fixed_size,
        options.margin,
        study.reopened,
        str(study.closed_because),
        study.retired,
        study.simulated,
        analysis=analysis_before_cleansing(study),
        language=study.corpus.language,
        subjects=frozenset(study.corpus.subjects_by_label),
        top_up=options.top_up,
        only_added=options.add_phrases and not options.indispensable,
    )
    return [replace(first, low=design.low, high=design.high, **study.imported or {}) for design in designs]


def cleanse(study: Study, votes: Votes, part: Q) -> Votes:
    """Lays the exclusions in force over uncleansed votes; gives the same object back if there are none."""
    if not study.exclusions.in_force().exists():
        return votes
    kept = votes.only(
        ~np.isin(votes.submissions["id"].to_numpy(np.int64), columns(uncounted(study).filter(part), ["id"])[0])
    )
    left_out = len(votes) - len(kept)
    parts = [f"{left_out:,} of {count(len(votes), 'submission')} left out"] if left_out else []
    kept, removed = without_phrases(kept, ExcludedPhrases(study))
    said = f"Exclusions are applied: {' and '.join(parts + removed) or 'none touches these votes'}."
    said = f"{votes.setup.excluded} {said}".strip()  # imported votes can already lack some
    panel = panel_left(study, len(kept.judges))
    return replace(kept, setup=replace(kept.setup, excluded=said, panel=panel, analysis=analysis_of(study)))


def without_phrases(votes: Votes, excluded: ExcludedPhrases) -> tuple[Votes, list[str]]:
    """The votes without those on excluded phrases, and a few words on how many these were."""
    if not excluded.phrases or votes.setup.unit != "phrase":
        return votes, []
    rows, struck = votes.phrases, excluded_rows(votes, excluded)
    if votes.design.ticked:  # an excluded phrase loses its tick, but a rating is left out
        left = rows.assign(value=rows["value"].where(~struck, 0))
        said = f"{count(int(rows['value'][struck].sum()), 'tick')} removed"
    else:
        left = rows[~struck].reset_index(drop=True)
        said = f"{count(int(struck.sum()), 'rating')} of phrases removed"
    scores = votes.scores.assign(**tally(votes.scores, left, len(votes.sources)))
    return replace(votes, scores=scores, load_phrases=lambda: (left, votes.wording["text"].to_numpy())), [said]


def panel_left(study: Study, judges: int) -> int:
    """A panel's verdict needs documents that all its members judged, so an excluded one is gone until replaced."""
    panel = study.options.panel
    return min(panel, max(1, judges, panel - study.exclusions.in_force().exclude(judge=None).count()))


def excluded_rows(votes: Votes, excluded: ExcludedPhrases) -> np.ndarray:
    """Which rows of `phrases` are excluded."""
    struck = np.zeros((len(votes.wording), len(votes.sources)), bool)
    wording = votes.wording.assign(text=votes.wording["text"].map(cache(normalise)))
    for code, document, phrase in wording[wording["text"].isin(excluded.phrases)].itertuples():
        struck[code] = [excluded.covers(phrase, votes.documents[document], at) for at in range(len(votes.sources))]
    return struck[votes.phrases["phrase"], votes.phrases["source"]]


def phrase_rows(
    item_ids: np.ndarray, drawn: pd.DataFrame, shown: Sequence[str], values: Sequence[str], criteria: int
) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """Joins each answer's marks to its item's lists, without a Python step for each vote.

    Gives the rows without their values, the values with a column for each criterion, and the phrases' texts.
    """
    ids, pools, lists = columns(
        Item.objects.filter(pk__in=any_of(item_ids)).order_by("id"), ["id"], ["phrases", "lists"]
    )
    pools = list(decoded(pools))
    item = np.searchsorted(ids, item_ids)
    pool_sizes = np.fromiter(map(len, pools), np.int32)
    offered, list_sizes = flattened(chain.from_iterable(decoded(lists)))

    # Each submission gets a stretch of `marks` as long as its item's pool.
    stretch = starts(pool_sizes[item])
    marks = np.full((pool_sizes[item].sum(), criteria), -1, np.int32)
    index, lengths = flattened(decoded(shown))
    marks[np.repeat(stretch, lengths) + index] = flattened(decoded(values))[0].reshape(-1, criteria)

    submission, source = drawn["submission"].to_numpy(), drawn["source"].to_numpy()
    listed = item[submission] * (len(list_sizes) // len(ids)) + source
    sizes = list_sizes[listed]
    submission = np.repeat(submission, sizes)
    rank = ranges(np.zeros_like(sizes), sizes)
    index = offered[ranges(starts(list_sizes)[listed], sizes)]
    phrase = starts(pool_sizes)[item][submission] + index
    data = [submission, np.repeat(source, sizes), phrase, rank + 1]
    texts = np.fromiter(chain.from_iterable(pools), object)
    rows = pd.DataFrame(dict(zip(PHRASE_COLUMNS[:-1], data, strict=True)), copy=False)
    marks = marks[stretch[submission] + index]
    cast = marks[:, 0] >= 0  # an imported submission may lack some votes
    return (rows, marks, texts) if cast.all() else (rows[cast].reset_index(drop=True), marks[cast], texts)


def any_of(ids: np.ndarray) -> RawSQL:
    """For `pk__in`, as one parameter however many ids there are."""
    listed = json.dumps(np.unique(ids).tolist())
    if connection.vendor == "sqlite":
        return RawSQL("SELECT value FROM json_each(%s)", [listed])
    return RawSQL("SELECT json_array_elements_text(%s::json)::bigint", [listed])


def columns(rows: QuerySet, fields: list[str], as_text: Sequence[str] = ()) -> list[list]:
    """A query's result by column. The JSON fields in `as_text` are left for `decoded`, which is faster than the ORM."""
    found = list(rows.values_list(*fields, *(Cast(name, TextField()) for name in as_text)))
    return [[row[at] for row in found] for at in range(len(fields) + len(as_text))]


def decoded(texts: Iterable[str | None]) -> Iterator[Any]:
    return (text and msgspec.json.decode(text) for text in texts)


def flattened(lists: Iterable[list[int]]) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of the lists end to end, and how many each list holds."""
    numbers, lengths = [], []
    for each in lists:
        numbers += each
        lengths.append(len(each))
    return np.array(numbers, np.int32), np.array(lengths, np.int32)


def starts(sizes: np.ndarray) -> np.ndarray:
    return sizes.cumsum() - sizes
