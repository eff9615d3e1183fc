"""Every design's description. Other code reads these, and never tests a design's name. Nothing here needs Django."""

from dataclasses import dataclass
from typing import Literal


@dataclass
class Description:
    name: str
    page: str  # its subclass of `base.Design`, as module:class
    unit: Literal["phrase", "set"]  # what is voted on
    vote: Literal["tick", "rating", "choice"]  # 0 or 1; a point of the study's scale; at most one of two sets
    summary: str  # in the form for a new study
    task: str  # what judges did, in the methods paragraph; it may hold {scale}
    score: str  # what the verdict compares
    score_heading: str
    other_tests: str = ""  # the last sentence of the methods paragraph
    indispensable: bool = False  # whether its page can ask for indispensable phrases

    def __post_init__(self) -> None:
        self.ticked, self.rated, self.paired = (self.vote == kind for kind in ("tick", "rating", "choice"))
        self.ticks_phrases = self.ticked and self.unit == "phrase"

    def difference(self, figure: float) -> str:
        return f"{figure:,.2f} rating points" if self.rated else f"{100 * figure:,.1f} percentage points"


_RANKS = "Friedman's test with Siegel and Castellan's comparisons, and Kendall's W, are reported for comparison only."
_ALL = [
    Description(
        "checklist",
        "judging.designs.checklist:Checklist",
        unit="phrase",
        vote="tick",
        summary="Tick the suitable phrases",
        task="ticked the suitable ones among the sources' pooled phrases, or none",
        score="share of phrases ticked",
        score_heading="Share ticked",
        other_tests="A one-way ANOVA of ticks per submission is reported for comparison only.",
        indispensable=True,
    ),
    Description(
        "phrase-rating",
        "judging.designs.rating:PhraseRating",
        unit="phrase",
        vote="rating",
        summary="Rate each phrase on a scale",
        task="rated each of the sources' pooled phrases {scale}",
        score="mean rating of a phrase",
        score_heading="Mean rating",
        other_tests=_RANKS,
    ),
    Description(
        "set-rating",
        "judging.designs.rating:SetRating",
        unit="set",
        vote="rating",
        summary="Rate each source’s phrases as a whole",
        task="rated each source's set of phrases {scale}",
        score="rating of a set",
        score_heading="Mean rating",
        other_tests=_RANKS,
    ),
    Description(
        "set-preference",
        "judging.designs.preference:SetPreference",
        unit="set",
        vote="choice",
        summary="Choose the better of two sets",
        task="chose the better of two sources' sets, or neither",
        score="share of pages won",
        score_heading="Share of pages won",
        other_tests="Win rates and Fleiss' kappa are descriptive.",
    ),
]
DESIGNS = {design.name: design for design in _ALL}
