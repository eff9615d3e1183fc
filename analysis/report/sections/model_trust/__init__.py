"""Language models against people. Only these tables read a model's votes, and each of them says so."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from analysis.report.subject import Subject
from analysis.stats.model_trust.matching import Matched, in_both_orders
from analysis.stats.votes import Votes


@dataclass(frozen=True, eq=False)
class Beside:
    """One model beside the people, on one criterion."""

    name: str
    people: Votes
    asked: Votes  # all of the model's votes

    @cached_property
    def model(self) -> Votes:
        return in_both_orders(self.asked)

    @cached_property
    def matched(self) -> Matched:
        return Matched.of(self.people, self.model)

    @cached_property
    def shared(self) -> "Beside":
        """On only the documents that both judged, since other documents can put the sources in another order."""
        both = set(self.people.documents) & set(self.model.documents)
        if len(both) == len(self.people.documents) == len(self.model.documents):
            return self
        return Beside(self.name, on_documents(self.people, both), on_documents(self.model, both))

    @cached_property
    def means(self) -> pd.DataFrame:
        """Each source's plain mean vote, or NaN. In a votes file, a model may have further sources after people's."""
        sides = {"people": self.people, "model": self.model}
        sums = {side: votes.scores.groupby("source")[["total", "shown"]].sum() for side, votes in sides.items()}
        means = pd.DataFrame({side: each["total"] / each["shown"] for side, each in sums.items()}, dtype=float)
        return means.reindex(range(len(self.model.sources))).set_axis(list(self.model.sources))


def on_documents(votes: Votes, documents: set[str]) -> Votes:
    return votes.only(pd.Index(votes.documents).isin(documents)[votes.submissions["document"].to_numpy(int)])


def models_of(part: Subject) -> list[Beside]:
    """For a subject of one criterion. They are kept, because several tables use them."""
    found = [Beside(name, part.votes, votes) for name, votes in part.models.items()]
    return part.shared.setdefault((Beside, part.votes), found)


def own_phrases(subject: Subject) -> list[str]:
    """A warning for each source that a judging model wrote itself."""
    warnings = []
    for each in subject.rounds or [subject]:
        if each.study and any(criterion.models for criterion in each.criteria):
            writers = [run.language_model.casefold() for run in each.study.runs()]
            warnings += [
                f"Warning: the language model {judge.name} judged the source {label}, which it wrote itself. "
                "Models tend to prefer their own phrases. People's results are not affected."
                for judge in each.study.model_judges.all()
                for writer, label in zip(writers, each.votes.setup.labels, strict=True)
                if writer and writer == judge.model.casefold()
            ]
    return list(dict.fromkeys(warnings))
