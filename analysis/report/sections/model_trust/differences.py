"""How each language model's votes on one criterion differ from people's: by source, position, length and document."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import permutations

import numpy as np
import pandas as pd

from analysis.report.sections.model_trust import Beside, models_of
from analysis.report.structure import Range, Table
from analysis.report.subject import Subject
from analysis.stats.model_trust import bias
from analysis.stats.verdict import Verdict, decide
from analysis.stats.verdict.pages import Pages
from analysis.stats.verdict.rules import Rules
from analysis.stats.verdict.scores import scores
from analysis.stats.votes import Votes
from extraction.common.wording import count

DOCUMENTS = 10  # for each model
NOT_COMPARED = "No two sources have votes from both a model and people on the same documents yet."


def tables(subject: Subject) -> list[Table]:
    models = models_of(subject)
    if not models:
        return []
    setup = subject.votes.setup
    verdicts = [plain_verdict(each.model) for each in models]
    found = [
        sources(subject, models, verdicts),
        pairs(subject, models, verdicts),
        *([position(subject, models)] if setup.unit == "set" else []),
        length(subject, models),
        documents(subject, models),
    ]
    digits = 2 if subject.votes.design.rated else 3
    return [replace(table, digits=digits, headings={"model": "Language model", **table.headings}) for table in found]


def plain_verdict(votes: Votes) -> Verdict:
    """A study's rules, such as a panel or a fixed size, hold neither for a model nor for a part of people's votes."""
    return decide(Pages.of(votes), votes.sources, Rules(votes.setup.low, votes.setup.high))


def with_interval(frame: pd.DataFrame) -> pd.DataFrame:
    """A view with one column in place of `low` and `high`."""
    ends = zip(frame["low"], frame["high"], strict=True)
    cells = [None if pd.isna(low) else Range(low, high) for low, high in ends]
    return frame.assign(low=cells).drop(columns="high").rename(columns={"low": "95% interval"})


def sources(subject: Subject, models: Sequence[Beside], verdicts: Sequence[Verdict]) -> Table:
    rows = [
        {"model": model.name, **asdict(score)}
        | {"source": verdict.names[score.source], "people_mean": model.means["people"].iloc[score.source]}
        for model, verdict in zip(models, verdicts, strict=True)
        for score in sorted(scores(verdict), key=lambda score: (score.mean is None, -(score.mean or 0)))
    ]
    frame = pd.DataFrame(rows).astype(dict.fromkeys(["mean", "low", "high"], float))
    ranks = [Range(*ends) for ends in frame[["rank_low", "rank_high"]].to_numpy().tolist()]
    view = with_interval(frame).assign(rank_low=ranks).drop(columns="rank_high")
    one_order = [
        f"The scores of {model.name} leave out {count(pages, 'page')} whose reverse order has no votes."
        for model in models
        if (pages := len(model.asked) - len(model.model))
    ]
    other_documents = [
        f"The scores of {model.name} are for {count(len(model.model.documents), 'document')} and people’s for "
        f"{len(model.people.documents):,}, with {len(model.shared.people.documents):,} in common."
        for model in models
        if len(model.people) and model.shared is not model
    ]
    return Table(
        "model_summary",
        "Sources as language models judge them",
        f"Each source’s score ({subject.votes.design.score_heading.lower()}) from a model and from people. "
        "A model’s votes never enter people’s results.",
        frame,
        note=" ".join(one_order + other_documents),
        view=view,
        headings={"mean": "Model’s score", "rank_low": "Rank", "people_mean": "People’s score"},
        grouped=True,
    )


def pairs(subject: Subject, models: Sequence[Beside], verdicts: Sequence[Verdict]) -> Table:
    rows = []
    for model, verdict in zip(models, verdicts, strict=True):
        shared = model.shared
        sides = (
            subject.verdict if shared.people is model.people else plain_verdict(shared.people),
            verdict if shared.model is model.model else plain_verdict(shared.model),
        )
        by_people, by_model = ({frozenset((win.source, win.other)) for win in each.given.wins} for each in sides)
        names, means, found = verdict.names, shared.means.to_numpy(), []
        for a, b in permutations(range(len(names)), 2):
            people, own = (means[a] - means[b]).round(12)
            if people >= 0 >= own and people != own:
                found.append((model.name, names[a], names[b], people, {a, b} in by_people, own, {a, b} in by_model))
        rows += sorted(found, key=lambda row: (not row[4], -row[3]))
    columns = ["model", "source", "other", "people_difference", "people_decided", "model_difference", "model_decided"]
    compared = any(len(model.shared.means.dropna()) > 1 for model in models)
    reason = "No pair of sources is ordered differently." if compared else NOT_COMPARED
    return Table(
        "model_disagreements",
        "Pairs that language models order differently",
        "The first source’s score minus the second’s, where a model and people do not put the two in the same order. "
        "Only documents that both judged are counted. A difference that is not significant may be chance.",
        pd.DataFrame(rows, columns=columns),
        "" if rows else reason,
        headings={
            "people_difference": "People’s difference",
            "people_decided": "Significant for people",
            "model_difference": "Model’s difference",
            "model_decided": "Significant for the model",
        },
        grouped=True,
    )


def position(subject: Subject, models: Sequence[Beside]) -> Table:
    frame = pd.DataFrame({"model": model.name, **bias.position(model.asked)._asdict()} for model in models)
    gain = (
        "A set’s share of wins on the left minus its share on the right."
        if subject.votes.design.paired
        else "A set’s rating in the earlier of its two places minus its rating in the later one."
    )
    return Table(
        "model_position_bias",
        "Language models’ position bias",
        f"{gain} Above 0, the model favours what comes first. Asking in both orders cancels this in its scores.",
        frame,
        "" if frame["sets"].any() else "These votes do not show the same sets in two orders.",
        view=with_interval(frame),
        headings={"sets": "Sets in both orders", "changed": "Share of votes changed"},
    )


def length(subject: Subject, models: Sequence[Beside]) -> Table:
    design, rows = subject.votes.design, []
    sets = subject.once(set_lengths, lambda: set_lengths(subject)) if design.unit == "set" else {}
    for model in models:
        items = model.matched.items
        if design.unit == "phrase":
            lengths = items["phrase"].map(len).to_numpy(float)
        else:
            names = np.array(model.model.sources, object)
            first, second = (
                np.array([sets.get(key) for key in zip(items["document"], names[items[side]], strict=True)], float)
                for side in ("source", "other")
            )
            lengths = first - second if design.paired else first
        rows.append({"model": model.name, **bias.length(model.matched, lengths, design.paired)._asdict()})
    frame = pd.DataFrame(rows)
    reason = f"It needs {design.unit}s of different lengths, with different votes, from both a model and people."
    if design.unit == "set" and not sets:
        reason = "A votes file does not hold the sets’ phrases, so their lengths are unknown."
    return Table(
        "model_length_bias",
        "Language models’ length bias",
        f"Spearman’s ρ between a {design.unit}’s length in characters and its vote. The bias is the model’s ρ minus "
        f"people’s. Above 0, the model favours long {design.unit}s more than people do.",
        frame,
        "" if frame["bias"].notna().any() else reason,
        view=with_interval(frame),
        headings={"people_rho": "People’s ρ", "model_rho": "Model’s ρ"},
    )


def set_lengths(subject: Subject) -> dict[tuple[str, str], int]:
    """The characters in each set, by document and source."""
    lengths = {}
    for each in subject.rounds or [subject]:
        if study := each.study:
            items = study.items.filter(pk__in=study.model_answers.values("item"))
            for document, phrases, lists in items.values_list("document__key", "phrases", "lists"):
                for source, offered in zip(each.votes.sources, lists, strict=True):
                    lengths[document, source] = sum(len(phrases[at]) for at in offered)
    return lengths


def documents(subject: Subject, models: Sequence[Beside]) -> Table:
    design, frames = subject.votes.design, []
    for model in models:
        found = model.matched.by_document().rename(columns={"people": "people_mean", "model": "model_mean"})
        found = found[found["gap"] > 0].sort_values(["gap", "votes"], ascending=False, kind="stable")
        found.insert(0, "model", model.name)
        frames.append(found.head(DOCUMENTS))
    frame = pd.concat([each for each in frames if len(each)] or frames[:1], ignore_index=True)
    shared = any(len(model.matched.votes) for model in models)
    reason = "No vote differs from people’s." if shared else "No person has voted on the same items as a model yet."
    what = "choices (2 for the opposite choice)" if design.paired else f"{design.unit}s"
    return Table(
        "model_documents",
        "Documents where language models differ most",
        f"The gap is the mean distance between a model’s vote and people’s mean vote, over a document’s {what}.",
        frame.drop(columns=["people_mean", "model_mean"]) if design.paired else frame,
        "" if len(frame) else reason,
        headings={"votes": "People’s votes", "people_mean": "People’s mean", "model_mean": "Model’s mean"},
        grouped=True,
    )
