"""The options of automatic scoring, for the command, the corpus page and the API."""

from dataclasses import dataclass, replace
from typing import Literal

from analysis.evaluation.conventions import CONVENTIONS, GENERATION, KEYJURY
from extraction.common.options import Names, mistake, option
from extraction.common.wording import listing
from extraction.errors import UserError
from extraction.models import AUTHOR
from extraction.text.match import RULES

BASELINE = "random"
# A cut-off is a number or one of these. "all" and "M" mean the whole list, and "O" the number of gold phrases.
NAMED_TOPS = {"all": "all", "m": "M", "o": "O"}
Top = int | str

TABLES = {
    "scores": "Scores",
    "accuracy": "Hussey’s accuracy",
    "differences": "Paired tests",
    "intervals": "Intervals",
    "f1": "F1 side by side",
    "paper": "For a paper",
    "micro": "Micro-averages",
    "ranking": "MAP and nDCG",
    "semantic": "Semantic scores",
    "variety": "Variety",
}
JUDGED_TABLES = {"judged_scores": "Judged scores", "judged_pairs": "Paired tests of judged precision"}
FOR_GOLD = ("gold", "convention", "match", "presence", "semantic")  # options that judged scores do not use
FOR_VOTES = ("gains", "criterion")
EMBEDDED = ("semantic", "variety")  # the tables that need the embedding model
BRIEF = ("scores", "accuracy", "f1", "paper", *EMBEDDED)  # those that need no resampling but that of F1
MORE = "Sources and other options"


@dataclass(frozen=True)
class Settings:
    """What to score, and how. Every cut-off is scored under every rule."""

    judged_by: str = option(
        "", "", "Judged by", "Score by the votes of this study and its rounds, instead of against a gold source."
    )
    gold: str = option(AUTHOR, "", "Gold source", "The source to score against, such as a study's saved consensus.")
    split: str = option("", "", "Split", "Score only the documents of this split, such as test.")
    top: str = option(
        "",
        "",
        "Cut-offs",
        "One or more cut-offs, such as 5,10,M,O. M or all is the whole list, and O is the number of gold phrases. "
        "The default is 10, or 5,M for the generation convention and the paper's table. "
        "For judged scores it is the study's number of phrases per source.",
    )
    convention: Literal["", *CONVENTIONS] = option(  # type: ignore[valid-type]
        "",
        "",
        "Convention",
        "How precision, recall and F1 are computed. The default is keyjury, except for the paper's table. "
        "Papers on keyphrase generation use generation, which also scores present and absent phrases separately.",
    )
    table: Literal["", *TABLES, *JUDGED_TABLES] = option("", "", "Table", "Give only this table.")  # type: ignore[valid-type]
    sources: Names = option(
        (),
        MORE,
        "Sources",
        "The sources to score. You can compare versions, such as mine@v1 and mine@v2. "
        "The default is the newest version of every source.",
    )
    gains: str = option(
        "",
        MORE,
        "Gains",
        "For judged scores, what each point of the scale is worth, from the worst to the best, such as 0,0,1. "
        "The default is even steps from 0 to 1.",
    )
    criterion: str = option("", MORE, "Criterion", "For judged scores, the criterion, if the study has several.")
    match: Names = option(("stem",), MORE, "Match rules", f"One or more of {', '.join(RULES)}.")
    presence: bool = option(
        False, MORE, "Score present and absent phrases separately", "A phrase is present if it occurs in the text."
    )
    covered: bool = option(
        False,
        MORE,
        "Only documents that every source covers",
        "Score only the documents for which every source has a list. Otherwise a missing list scores zero.",
    )
    seed: int = option(0, MORE, "Seed", "The random seed for the intervals and tests.", least=0, most=2**32 - 1)
    semantic: bool = option(
        False, MORE, "Semantic", "Also give KPEval's semantic scores and its measures of variety.", command_only=True
    )
    allow_trained: bool = option(
        False, MORE, "Allow trained", "Also score a model on its own training documents.", command_only=True
    )

    def completed(self) -> "Settings":
        """What the user left empty follows from the table and the convention."""
        for name in FOR_GOLD if self.judged_by else FOR_VOTES:
            if getattr(self, name) != getattr(Settings, name):
                rule = "cannot be used" if self.judged_by else "can be used only"
                raise mistake(Settings, f"{{{name}}} {rule} with {{judged_by}}.")
        if self.table and (self.table in JUDGED_TABLES) != bool(self.judged_by):
            raise mistake(Settings, "The tables that go with {judged_by} are {}.", listing(JUDGED_TABLES))
        if self.judged_by:
            return self
        as_in_papers = self.table == "paper" or self.convention == GENERATION.name
        return replace(
            self,
            top=self.top or ("5,M" if as_in_papers else "10"),
            convention=self.convention or (GENERATION if as_in_papers else KEYJURY).name,
            presence=self.presence or as_in_papers,
            semantic=self.semantic or self.table in EMBEDDED,
        )

    @property
    def tops(self) -> tuple[Top, ...]:
        return tuple(dict.fromkeys(map(cut_off, self.top.replace(",", " ").split())))

    @property
    def brief(self) -> bool:
        return self.table in BRIEF


def cut_off(word: str) -> Top:
    if word.lower() in NAMED_TOPS:
        return NAMED_TOPS[word.lower()]
    if not word.isdecimal() or len(word) > 15 or int(word) < 1:
        raise UserError(f"{word!r:.40} is not a cut-off. Give a whole number of 1 or more, or M, O or all.")
    return int(word)
