"""One analysis of several rounds."""

from collections.abc import Sequence
from dataclasses import replace

from analysis.criteria import CriterionVotes
from analysis.report.subject import Subject
from analysis.report.versions import told_apart
from analysis.stats.merging import merged
from analysis.stats.votes import Setup, Votes
from extraction.errors import UserError
from judging.models import Study
from judging.setup.comparing import differences, matching_names


def in_order(studies: Sequence[Study]) -> list[Study]:
    """The studies to pool, oldest first. Refuses those whose votes do not mean the same."""
    ordered = sorted(dict.fromkeys(studies), key=lambda study: (study.round, study.created))
    if len(ordered) < 2:
        raise UserError(f"There is no other round to pool with {ordered[0]}.")
    first, *others = ordered
    for other in others:
        reasons = differences(first, other)
        if first.corpus.cited_name != other.corpus.cited_name:
            reasons.append("they use different corpora")
        if first.simulated != other.simulated and both_voted(first, other):
            reasons.append("only one of them is simulated")
        if reasons:
            raise UserError(
                f"{first} and {other} cannot be pooled, because {reasons[0]}. Compare them side by side instead.",
                command="Leave --pool out.",
            )
    return ordered


def both_voted(first: Study, other: Study) -> bool:
    return first.answers.exists() and other.answers.exists()


def named_as(lead: Study, first: Study, subject: Subject) -> Subject:
    """With the lead's names for its criteria. Every round has been found to match the first one."""
    in_first, in_lead = matching_names(subject.studies[0], first), matching_names(first, lead)
    return subject.on(*(replace(each, name=in_lead[in_first[each.name]]) for each in subject.criteria))


def pooled(subjects: Sequence[Subject], lead: Study) -> Subject:
    """Where a criterion's name was corrected in only some rounds, it has the name that `lead` gives it."""
    rounds = told_apart([named_as(lead, subjects[0].studies[0], each) for each in subjects], one_name=True)
    by_name = [{each.name: each for each in subject.criteria} for subject in rounds]
    criteria = []
    for name in by_name[-1]:
        parts, judged = [each[name].votes for each in by_name], [each[name].models for each in by_name]
        votes = merged(parts, pooled_setup(rounds, parts))
        models = {
            model: merged([own[model] for own in judged if model in own], replace(votes.setup, simulated=False))
            for model in dict.fromkeys(model for own in judged for model in own)
        }
        votes = replace(votes, setup=replace(votes.setup, panel=one_panel(parts, votes)))
        criteria.append(CriterionVotes(name, votes, models=models))
    whole = Subject(" + ".join(each.name for each in rounds), criteria[0].votes, gold=rounds[-1].gold, rounds=rounds)
    return whole.on(*criteria)


def pooled_setup(rounds: Sequence[Subject], parts: list[Votes]) -> Setup:
    """It has no fixed size and no final analysis, because the results of one round may have led to the next."""
    setups, last = [votes.setup for votes in parts], parts[-1].setup
    labels = {name: label for setup in setups for name, label in zip(setup.sources, setup.labels, strict=True)}
    excluded = [f"{each.name}: {setup.excluded}" for each, setup in zip(rounds, setups, strict=True) if setup.excluded]
    return Setup(
        last.design,
        last.low,
        last.high,
        list(labels),
        list(labels.values()),
        max(setup.longest for setup in setups),
        margin=last.margin,
        closed_because=last.closed_because if all(setup.closed_because for setup in setups) else "",
        simulated=any(setup.simulated for setup in setups),
        excluded=" ".join(excluded),
        language=last.language,
        pooled=True,
        only_added=any(setup.only_added for setup in setups),
        subjects=frozenset().union(*(setup.subjects for setup in setups)),
    )


def one_panel(parts: list[Votes], whole: Votes) -> int:
    """The size of the panel that judged every round, with each document in one round only. Otherwise 0."""
    size = parts[0].setup.panel
    same = all(votes.setup.panel == size for votes in parts) and len(whole.judges) <= size
    return size if same and sum(len(votes.documents) for votes in parts) == len(whole.documents) else 0
