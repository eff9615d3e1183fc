"""A language model's votes beside people's votes on the same items. An item is a phrase, a set or a pair of sets."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from analysis.stats.agreement import Level, Tally, set_votes
from analysis.stats.votes import PLACE, ROUND, Votes
from extraction.text.normal import caseless

ITEM = ["document", "phrase", "source", "other"]  # "" or -1 where the design does not use one


def draws(votes: Votes) -> np.ndarray:
    """For each submission, a code for its round, its document and the sources that it showed."""
    drawn = pd.DataFrame(~np.isnan(votes.matrix(votes.scores["shown"])))
    keys = drawn.join(votes.submissions.filter(["document", ROUND]))
    return keys.groupby(list(keys.columns)).ngroup().to_numpy()


def in_both_orders(model: Votes) -> Votes:
    """Without the pages whose reverse order gave no votes, since their position bias would not cancel.

    A model that was never asked in two orders keeps all its pages.
    """
    if PLACE not in model.scores:
        return model
    draw, places = draws(model), pd.DataFrame(model.matrix(model.scores[PLACE]))
    twice = np.bincount(draw)[draw] > 1
    return model.only(twice | (places.nunique(axis=1) < 2).to_numpy()) if twice.any() else model


def by_item(votes: Votes) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The items, and the votes on them: item, judge, value."""
    if votes.setup.unit == "phrase":
        items = votes.wording.assign(phrase=votes.wording["text"].map(caseless), source=-1, other=-1)
        cast = votes.ballots.rename(columns={"phrase": "item"})
    else:
        cast = set_votes(votes)
        cast = cast.assign(item=pd.factorize(cast["unit"])[0], phrase="")
        items = cast.drop_duplicates("item")
    items = items[ITEM].assign(document=votes.documents[items["document"].to_numpy(int)])
    return items.reset_index(drop=True), cast[["item", "judge", "value"]].astype({"value": float})


@dataclass(frozen=True, eq=False)
class Matched:
    """`items` are those that the model voted on: ITEM, and its one vote in `model`.

    `votes` are people's votes on these items: item, judge (a code in `judges`), value, and again `model`.
    """

    items: pd.DataFrame
    votes: pd.DataFrame
    judges: np.ndarray
    level: Level

    @classmethod
    def of(cls, people: Votes, model: Votes) -> "Matched":
        """A model's repeated votes become one: the mean rating, or the tick or choice that most of them favour."""
        items, cast = by_item(model)
        items = items.assign(model=cast.groupby("item")["value"].mean()).groupby(ITEM, as_index=False)["model"].mean()
        if not model.design.rated:
            items["model"] = np.sign(items["model"]) if model.design.paired else (items["model"] > 0.5) * 1.0
        theirs, votes = by_item(people)
        found = pd.MultiIndex.from_frame(items[ITEM]).get_indexer(pd.MultiIndex.from_frame(theirs))
        votes = votes.assign(item=found[votes["item"].to_numpy(int)])
        votes = votes[votes["item"] >= 0].drop_duplicates(["item", "judge"], ignore_index=True)
        votes["model"] = items["model"].to_numpy()[votes["item"].to_numpy(int)]
        return cls(items, votes, people.judges, "interval" if model.design.rated else "nominal")

    @cached_property
    def alpha(self) -> float | None:
        """Krippendorff's alpha between the model and one person. Each vote by a person makes one such pair."""
        pairs = np.tile(np.arange(len(self.votes)), 2)
        return Tally(pairs, self.votes[["value", "model"]].to_numpy().T.ravel()).krippendorff_alpha(self.level)

    @cached_property
    def people_alpha(self) -> float | None:
        """Krippendorff's alpha between people, on the same items."""
        return Tally(self.votes["item"].to_numpy(), self.votes["value"].to_numpy()).krippendorff_alpha(self.level)

    def by_document(self) -> pd.DataFrame:
        """Means over each document's items: people's vote, the model's vote, and the `gap` between the two."""
        items = self.items.join(self.votes.groupby("item")["value"].agg(people="mean", votes="size"), how="inner")
        grouped = items.assign(gap=(items["model"] - items["people"]).abs()).groupby("document", as_index=False)
        means = {name: (name, "mean") for name in ("gap", "people", "model")}
        return grouped.agg(items=("gap", "size"), votes=("votes", "sum"), **means)
