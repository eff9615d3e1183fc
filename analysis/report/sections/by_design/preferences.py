"""The tables of a study in which judges choose between two sets."""

from analysis.report import charts
from analysis.report.structure import Table
from analysis.report.subject import Subject
from analysis.stats import preferences


def tables(subject: Subject) -> list[Table]:
    votes = subject.votes
    if not votes.design.paired:
        return []
    pairs = preferences.head_to_head(votes)
    rates, kappa = preferences.win_rates(votes, pairs), pairs[["source", "other", "repeated", "kappa"]]
    no_kappa = "Kappa needs two judges who saw the same pair on the same document, and some variation in choices."
    met = len(pairs) == len(votes.sources) * (len(votes.sources) - 1) // 2
    return [
        Table(
            "win_rates",
            "Win rates",
            "The share of comparisons that each source won, with the same weight for each opponent. The summary's "
            "share gives each page the same weight, so the two differ if some pairs met more often than others.",
            rates,
            subject.no_votes,
            charts.bars(votes.setup.labels, rates["win_rate"], "Win rate"),
            note=""
            if met or not len(votes)
            else "Some pairs have not been compared yet, so the win rates are not all against the same sources.",
            headings={"n": "Pages"},
        ),
        Table(
            "head_to_head",
            "Head to head",
            "For each pair, how often judges preferred the first source, the second, or neither.",
            pairs.drop(columns=["repeated", "kappa"]),
            subject.no_votes,
            headings={"n": "Pages", "other": "Against"},
        ),
        Table(
            "kappa",
            "Kappa",
            "How well judges agree on the same pair and document: 1 is perfect agreement, and 0 is chance.",
            kappa,
            subject.no_votes or (no_kappa if kappa["kappa"].isna().all() else ""),
            headings={"other": "Against", "repeated": "Documents judged twice or more", "kappa": "Fleiss' kappa"},
        ),
    ]
