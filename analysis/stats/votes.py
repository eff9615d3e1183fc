"""A study's votes as integer-coded frames: what every statistic takes, whether they came from a study or a file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from extraction.text.languages.codes import ENGLISH
from judging.designs.catalogue import DESIGNS, Description

# A column of `submissions`: the name of an earlier judge at the same address, if the two count as one person.
SAME_ADDRESS = "same_address_as"
ROUND = "round"  # a column of `submissions` where rounds are pooled
# Only a language model's votes have these two, and those from a votes file may lack them.
ATTENTIVE = "attentive"  # a column of `submissions`: whether the attention check was passed, or None
PLACE = "place"  # a column of `scores` in set designs: where the set stood on the page, from 1
PHRASE_COLUMNS = ["submission", "source", "phrase", "rank", "value"]

# A "live" analysis may be read at any time. So may an "interim" one, which saves most of its error rate for the
# "final" analysis. That is made once, at a size that did not depend on the votes.
Analysis = Literal["live", "interim", "final"]

# Gives a frame of PHRASE_COLUMNS, ordered by submission, source and rank, and the text of each phrase code in it.
PhraseLoader = Callable[[], tuple[pd.DataFrame, np.ndarray]]


@dataclass(frozen=True)
class Setup:
    """What the statistics need to know about the study. A votes export carries it along."""

    design: str
    low: float
    high: float
    sources: list[str]  # a source's code is its place here
    labels: list[str]  # as people read them, such as Reuters for author
    longest: int  # the longest list that any source may offer
    panel: int = 0
    fixed_size: int = 0
    margin: float = 0.0
    reopened: bool = False
    closed_because: str = ""
    retired: list[int] = field(default_factory=list)
    simulated: bool = False
    excluded: str = ""  # a sentence on what cleansing took out of these votes
    analysis: Analysis = "live"  # of a study without a fixed_size
    language: str = ENGLISH  # of the phrases
    subjects: frozenset[str] = frozenset()  # the normalised labels of a controlled vocabulary
    pooled: bool = False  # in pooled rounds a judge may have voted on the same thing twice
    top_up: bool = False  # its pages held only parts of the sources' lists
    only_added: bool = False  # the submissions' `indispensable` holds added phrases, and none that were starred
    scale_assumed: bool = False  # nobody stated the scale, so low and high are only bounds that are wide enough

    @property
    def scale(self) -> str:
        """Such as `1 to 5`. It is empty unless these are ratings on a known scale."""
        return f"{self.low:g} to {self.high:g}" if DESIGNS[self.design].rated and not self.scale_assumed else ""

    @property
    def unit(self) -> str:
        return DESIGNS[self.design].unit


def no_phrases() -> tuple[pd.DataFrame, np.ndarray]:
    return pd.DataFrame(np.empty((0, 5), np.int32), columns=PHRASE_COLUMNS), np.empty(0, object)


@dataclass(frozen=True, eq=False)
class Votes:
    """Codes run from 0 without gaps. Submissions are numbered in the order in which they arrived."""

    setup: Setup
    submissions: pd.DataFrame  # by submission code: id, judge, document, indispensable (a list of texts, or None)
    # It may also have SAME_ADDRESS.
    judges: np.ndarray  # the name of each judge code
    documents: np.ndarray  # the id of each document code
    scores: (
        pd.DataFrame
    )  # a row for each submission and drawn source: submission, source, shown, total, judge, document
    load_phrases: PhraseLoader

    @classmethod
    def assemble(
        cls, setup: Setup, submissions: pd.DataFrame, scores: pd.DataFrame, load_phrases: PhraseLoader = no_phrases
    ) -> "Votes":
        """Takes judges and documents by name, and scores without them."""
        judge, judges = pd.factorize(submissions["judge"].to_numpy(object))
        document, names = pd.factorize(submissions["document"].to_numpy(object))
        # Shorter ids first puts 9 before 10.
        order = np.array(sorted(range(len(names)), key=lambda code: (len(names[code]), names[code])), int)
        document = np.argsort(order)[document]
        at = scores["submission"].to_numpy()
        return cls(
            setup,
            submissions.assign(judge=judge, document=document).reset_index(drop=True),
            judges,
            names[order],
            scores.assign(judge=judge[at], document=document[at]).reset_index(drop=True),
            load_phrases,
        )

    def __len__(self) -> int:
        return len(self.submissions)

    @property
    def design(self) -> Description:
        return DESIGNS[self.setup.design]

    @property
    def sources(self) -> Sequence[str]:
        return self.setup.sources

    @cached_property
    def people(self) -> np.ndarray:
        """For each submission, a code for the person behind it: its judge, or all the judges at one address."""
        judge = self.submissions["judge"].to_numpy(np.intp)
        if SAME_ADDRESS not in self.submissions:
            return judge
        earlier = self.submissions[SAME_ADDRESS].fillna("").to_numpy(object)
        return pd.factorize(np.where(earlier == "", self.judges[judge], earlier))[0]

    @cached_property
    def _coded_phrases(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        rows, texts = self.load_phrases()
        at = rows["submission"].to_numpy()
        judge, document = (self.submissions[name].to_numpy(np.int32)[at] for name in ("judge", "document"))
        phrase, former = pd.factorize(rows["phrase"].to_numpy())
        home = np.empty(len(former), np.int32)
        home[phrase] = document
        wording = pd.DataFrame({"document": home, "text": pd.Series(texts[former], dtype=object)})
        return rows.assign(phrase=phrase, judge=judge, document=document).reset_index(drop=True), wording

    @property
    def phrases(self) -> pd.DataFrame:
        """A row for each phrase shown and each source that offered it: PHRASE_COLUMNS, judge and document.

        Built on first use, and empty in set designs. A phrase code belongs to one document; ranks start at 1.
        """
        return self._coded_phrases[0]

    @property
    def wording(self) -> pd.DataFrame:
        """The document and the text of each phrase code."""
        return self._coded_phrases[1]

    @cached_property
    def cells(self) -> np.ndarray:
        """For each row of `phrases`, a small number that is the same for the rows of one phrase in one submission."""
        return self.phrases.groupby(["submission", "phrase"], sort=False).ngroup().to_numpy()

    def approved(self) -> np.ndarray:
        """For each of the `ballots`: whether it is a tick, or a rating above the middle of the scale."""
        values, low, high = self.ballots["value"].to_numpy(), self.setup.low, self.setup.high
        if self.setup.scale_assumed and len(values):
            low, high = min(values.min(), 1), values.max()  # a scale seldom starts above 1
        return values > (low + high) / 2

    @cached_property
    def ballots(self) -> pd.DataFrame:
        """`phrases` with a shared phrase once: submission, judge, document, phrase, value."""
        rows = self.phrases[["submission", "judge", "document", "phrase", "value"]]
        # Cleansing can untick a phrase for one of its sources alone; the judge's tick stands for the others.
        rows = rows.assign(value=rows["value"].groupby(self.cells).transform("max"))
        # In pooled rounds a judge's first vote on a phrase stands, or they would agree with themselves.
        repeated = rows.duplicated(["judge", "phrase"]) if self.setup.pooled else pd.Series(self.cells).duplicated()
        return rows[~repeated].reset_index(drop=True)

    def matrix(self, values: ArrayLike) -> np.ndarray:
        """One value for each row of `scores`, as submissions by sources, with NaN where a source was not drawn."""
        grid = np.full((len(self), len(self.sources)), np.nan)
        grid[self.scores["submission"].to_numpy(), self.scores["source"].to_numpy()] = values
        return grid

    def only(self, keep: np.ndarray) -> "Votes":
        """The submissions for which `keep` is true, coded afresh."""
        if keep.all():
            return self
        renumbered = (np.cumsum(keep) - 1).astype(np.int32)

        def narrow(frame: pd.DataFrame) -> pd.DataFrame:
            frame = frame[keep[frame["submission"].to_numpy()]]
            return frame.assign(submission=renumbered[frame["submission"].to_numpy()])

        kept = self.submissions[keep].reset_index(drop=True)
        judge, judges = pd.factorize(kept["judge"].to_numpy())
        documents, document = np.unique(kept["document"].to_numpy(), return_inverse=True)
        scores = narrow(self.scores)
        at = scores["submission"].to_numpy()
        return replace(
            self,
            submissions=kept.assign(judge=judge, document=document),
            judges=self.judges[judges],
            documents=self.documents[documents],
            scores=scores.assign(judge=judge[at], document=document[at]),
            load_phrases=lambda: (narrow(self.phrases[PHRASE_COLUMNS]), self.wording["text"].to_numpy()),
        )


def tally(drawn: pd.DataFrame, rows: pd.DataFrame, sources: int) -> dict[str, np.ndarray]:
    """`shown` and `total` for each submission and source in `drawn`, from the votes in `rows`."""
    wanted, cast = (
        frame["submission"].to_numpy(np.int64) * sources + frame["source"].to_numpy() for frame in (drawn, rows)
    )
    size = int(wanted.max(initial=0)) + 1
    return {
        "shown": np.bincount(cast, minlength=size)[wanted],
        "total": np.bincount(cast, rows["value"].to_numpy(float), size)[wanted].astype(float),
    }
