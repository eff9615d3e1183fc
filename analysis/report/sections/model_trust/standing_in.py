"""Whether each language model could stand in for a person: on each criterion, and on all of them together."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from analysis.report.sections.model_trust import Beside, models_of
from analysis.report.structure import Table
from analysis.report.subject import Subject
from analysis.stats.automatic import kendall
from analysis.stats.model_trust.alt_test import FEWEST_ITEMS, AltTest
from extraction.common.wording import count, listing

STAND_IN = "stand in for a person here"
TOO_LOW = "no, agreement is too low"
UNDECIDED = ("too early", "too close to tell")
# Each outcome's sentence. The gaps are for the models' names and for a number of votes.
SENTENCES = {
    "yes": f"{{models}} could {STAND_IN}",
    "no": f"{{models}} could not {STAND_IN}",
    TOO_LOW: f"{{models}} passed the alt-test, but agreed with people too little to {STAND_IN}",
    "too early": f"it would take about {{votes}} by people to tell whether {{models}} could {STAND_IN}",
    "too close to tell": f"even many more votes are unlikely to tell whether {{models}} could {STAND_IN}",
    "too few votes": f"it would take at least {{votes}} by people to test whether {{models}} could {STAND_IN}",
    "too few items": f"{{models}} voted on fewer than {FEWEST_ITEMS} items, which is too few for the alt-test",
}
FIGURES = ["tau", "winning_rate", "advantage", "alpha", "people_alpha"]
HEADINGS = {
    "model": "Language model",
    "stands_in": "Could stand in",
    "tau": "τ (sources)",
    "alpha": "α with people",
    "people_alpha": "α between people",
}


def tables(subject: Subject, parts: Sequence[Subject]) -> list[Table]:
    """`parts` are the criteria that the report is about."""
    by_model: dict[str, dict[str, Beside]] = defaultdict(dict)
    for part in parts:
        for model in models_of(part):
            by_model[model.name][part.criterion] = model
    if not by_model:
        return []
    rows, leading = [], []
    for criteria in by_model.values():
        each = [row([model], name, subject.epsilon) for name, model in criteria.items() if name]
        together = [row([*criteria.values()], None, subject.epsilon)] if len(parts) == len(subject.criteria) else []
        rows += together + each
        refused = [found["criterion"] for found in each if found["stands_in"].startswith("no")]
        leading.append(((together + each)[0], refused))
    frame = pd.DataFrame(rows).astype(dict.fromkeys(FIGURES, float) | {"more_votes": "Int64"})
    view = frame[["model", "criterion", "stands_in", "winning_rate", "advantage", "alpha", "people_alpha", "tau"]]
    several = len(parts) > 1
    too_low = ""
    if any(found["stands_in"] in (TOO_LOW, *UNDECIDED) and agrees_too_little(found) for found in rows):
        too_low = " Agreement is too low where the model’s α is at most 0, or at most half of people’s."
    return [
        Table(
            "model_agreement",
            "Language models against people",
            "The alt-test leaves out each person in turn, and asks whether the model matches the other people about as "
            f"well as that person does (margin ε = {subject.epsilon:g}). The winning rate is the share of people for "
            "whom it does, and a model passes at 0.5.",
            frame,
            headline=headline(leading, several),
            note="The advantage is the share of items on which the model matches the others at least as well as the "
            "person. Krippendorff’s α is agreement on single votes, on the items that the model voted on: 1 is "
            "perfect, and 0 is chance. Kendall’s τ compares the model’s order of the sources with people’s, on the "
            f"documents that both judged. The test takes the people who share {FEWEST_ITEMS} or more items with the "
            f"model and another person.{too_low}",
            view=view if several else view.drop(columns="criterion").drop_duplicates("model"),
            headings=HEADINGS,
            blanks={"criterion": "All together"},
            digits=2,
            grouped=several,
            whole=True,
        )
    ]


def row(criteria: Sequence[Beside], criterion: str | None, epsilon: float) -> dict[str, Any]:
    """For several criteria together, the alphas are their means, and tau compares the sources' mean scores."""
    test = AltTest([each.matched for each in criteria], epsilon)
    alphas = pd.DataFrame([(each.matched.alpha, each.matched.people_alpha) for each in criteria], dtype=float)
    alpha, people_alpha = alphas.mean()
    scaled = [each.shared.means / (each.people.setup.high - each.people.setup.low) for each in criteria]
    means = sum(scaled[1:], scaled[0]).to_numpy().T
    figures = {
        "model": criteria[0].name,
        "criterion": criterion,
        "tau": kendall(means[:1], means[1:])[0],
        "winning_rate": test.winning_rate,
        "advantage": test.advantage,
        "alpha": alpha,
        "people_alpha": people_alpha,
        "people_tested": len(test.people),
        "epsilon": epsilon,
    }
    return figures | {"stands_in": outcome(test, agrees_too_little(figures)), "more_votes": test.more_votes}


def agrees_too_little(figures: dict[str, Any]) -> bool:
    """Where most phrases are not ticked, a model that ticks nothing passes the test. Its alpha shows that."""
    return bool(figures["alpha"] <= np.fmax(0, figures["people_alpha"] / 2))


def outcome(test: AltTest, too_little: bool) -> str:
    """A key of SENTENCES."""
    if test.passes:
        return TOO_LOW if too_little else "yes"
    if test.passes is False:
        return "no"
    if len(test.people):
        return "too early" if test.more_votes else "too close to tell"
    return "too few votes" if test.more_votes else "too few items"


def headline(leading: Sequence[tuple[dict[str, Any], list[str]]], several: bool) -> str:
    """One sentence, from each model's first row and the criteria that it failed. Like outcomes share a clause."""
    models = defaultdict(list)
    for found, refused in leading:
        exception = f", but not on {listing(refused)}" if refused and found["stands_in"] == "yes" else ""
        if found["stands_in"] in UNDECIDED and agrees_too_little(found):
            exception = ", but so far agreement with people is too low for a yes"
        models[found["stands_in"], found["more_votes"] or 0, exception].append(found["model"])
    clauses = [
        SENTENCES[key].format(models=named(names), votes=count(votes, "more vote")) + exception
        for (key, votes, exception), names in sorted(models.items(), key=lambda each: [*SENTENCES].index(each[0][0]))
    ]
    sentence = "; ".join(clauses)
    if several:
        return f"On all criteria together, {sentence}."
    return f"{sentence[0].upper()}{sentence[1:]}."


def named(models: Sequence[str]) -> str:
    return f"the {'models' if len(models) > 1 else 'model'} {listing(models)}"
