from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

import pandas as pd

from analysis.criteria import CriterionVotes
from analysis.report.structure import EPSILON
from analysis.stats.agreement import Tally, units_and_values
from analysis.stats.checklist import cooccurrence
from analysis.stats.verdict import Verdict, verdict_of
from analysis.stats.votes import Votes
from extraction.text.match import Rule, rule_named
from judging.criteria import position
from judging.models import Study

Result = TypeVar("Result")


@dataclass(frozen=True)
class Subject:
    """What a report is about. Each section is a function from this to a list of tables.

    With several criteria, `votes` are those of the first. Most sections get the criteria one at a time, from `apart`.
    """

    name: str
    votes: Votes  # with exclusions applied
    study: Study | None = None  # None for a votes file, and for pooled rounds
    uncleansed: Votes | None = None  # only where exclusions are in force
    gold: str = "author"  # it need not be among the sources
    match: str = "exact"
    by: str = ""  # what the results are split by
    sees_corpus: bool = False  # whether the reader may see sources that the study was not made with
    criterion: str = ""  # the name of the criterion that `votes` are on, if there are criteria
    models: dict[str, Votes] = field(default_factory=dict)  # each language model's own votes on it
    epsilon: float = EPSILON  # the alt-test's margin in a model's favour
    others: Sequence[CriterionVotes] = ()  # the further criteria
    rounds: Sequence["Subject"] = ()  # what a pooled analysis is made from
    shared: dict = field(default_factory=dict)  # see `once`

    @property
    def criteria(self) -> list[CriterionVotes]:
        return [CriterionVotes(self.criterion, self.votes, self.uncleansed, self.models), *self.others]

    @property
    def studies(self) -> list[Study]:
        """Its study, or those that are pooled. A votes file has none."""
        return [each.study for each in self.rounds or [self] if each.study]

    def on(self, *criteria: CriterionVotes) -> "Subject":
        """The same subject with these criteria in place of its own."""
        first, others = criteria[0], criteria[1:]
        return replace(
            self,
            criterion=first.name,
            votes=first.votes,
            uncleansed=first.uncleansed,
            models=first.models,
            others=others,
        )

    def changed(self, change: Callable[[Votes], Votes]) -> "Subject":
        """With this change to people's votes on every criterion, before and after exclusions."""
        return self.on(
            *(
                replace(each, votes=change(each.votes), uncleansed=each.uncleansed and change(each.uncleansed))
                for each in self.criteria
            )
        )

    def apart(self, wanted: str = "") -> list["Subject"]:
        """A subject for each criterion, or only for the one of this name."""
        criteria = self.criteria
        if not (wanted or self.others):
            return [self]
        if wanted:
            criteria = [criteria[position([each.name for each in criteria], wanted, self.name)]]
        return [self.on(each) for each in criteria]

    def rule(self, name: str = "") -> Rule:
        """A match rule for the language and the vocabulary of these votes; by default the report's own."""
        return rule_named(name or self.match, self.votes.setup.language, self.votes.setup.subjects)

    @cached_property
    def verdict(self) -> Verdict:
        return verdict_of(self.votes)

    @property
    def labels(self) -> dict[str, str]:
        setups = [each.votes.setup for each in self.criteria]
        return {name: label for setup in setups for name, label in zip(setup.sources, setup.labels, strict=True)}

    @property
    def no_votes(self) -> str:
        """What a table says in place of its figures while there are none."""
        if len(self.votes):
            return ""
        if self.uncleansed:
            return "All of the votes are excluded."
        return "There are no votes." if self.study and self.study.state == "closed" else "There are no votes yet."

    @cached_property
    def tally(self) -> Tally:
        """The votes that were given on the same thing, from which agreement follows."""
        return Tally(*units_and_values(self.votes))

    def once(self, key: Hashable, make: Callable[[], Result]) -> Result:
        """For what several sections or criteria need."""
        if key not in self.shared:
            self.shared[key] = make()
        return self.shared[key]

    def cooccurrence(self) -> pd.DataFrame:
        return self.once((cooccurrence, self.votes, self.match), lambda: cooccurrence(self.votes, self.rule()))

    @property
    def uneven(self) -> str:
        if len(self.votes.scores) == len(self.votes) * len(self.votes.sources):
            return ""
        return "Not every source was on every page: each figure counts only the pages that showed its source."
