"""The alt-test on votes files, against a literal reading of the paper and against its published figures."""

import numpy as np
import pytest
from scipy import stats

from analysis.report.building import of_file
from analysis.report.sections.model_trust import standing_in

HEADER = "submission,judge,document,source,phrase,value,model"


@pytest.fixture
def report(votes_file, tables):
    """From each judge's votes on one phrase for each document. NaN is no vote, and the judge m is a model."""

    def run(votes, *options):
        rows = [
            f"{judge}-{at},{judge},d{at},a,p,{value:g},{int(judge == 'm')}"
            for judge, values in votes.items()
            for at, value in enumerate(values)
            if not np.isnan(value)
        ]
        found = tables("--votes", votes_file(*rows, header=HEADER), "--table", "model_agreement", *options)
        return found["model_agreement"][0] | {"sentence": found["notes"][0]["text"]}

    return run


def literally(people, model, rated, epsilon):
    def score(vote, others):
        return -np.sqrt(np.mean((vote - others) ** 2)) if rated else np.mean(vote == others)

    p, advantages = [], []
    for person, own in enumerate(people):
        wins = []
        for item in np.flatnonzero(~np.isnan(own + model) & (np.isfinite(people).sum(axis=0) > 1)):
            others = np.delete(people[:, item], person)
            theirs, its = (score(vote, others[~np.isnan(others)]) for vote in (own[item], model[item]))
            wins.append((theirs >= its, its >= theirs))
        if len(wins) >= 30:
            theirs, its = np.array(wins, float).T
            p.append(stats.ttest_1samp(theirs - its, epsilon, alternative="less").pvalue)
            advantages.append(its.mean())
    steps = np.arange(1, len(p) + 1)
    passed = steps[np.sort(p) <= 0.05 * steps / len(p) / np.sum(1 / steps)]
    return len(p), passed.max(initial=0) / len(p), np.mean(advantages)


def noisy(random, truth, errors, top=1):
    return np.where(random.random(len(truth)) < errors, random.integers(top + 1, size=len(truth)), truth) * 1.0


@pytest.mark.parametrize("seed", range(6))
def test_it_equals_a_literal_reading_of_the_paper(seed, report):
    random, top, epsilon = np.random.default_rng(seed), [1, 4][seed % 2], [0.1, 0.15, 0.2][seed % 3]
    truth = random.integers(top + 1, size=120)
    votes = np.array([noisy(random, truth, errors, top) for errors in (0.1, 0.2, 0.4, 0.6, 0.7, 0.3, 0.35)])
    votes[random.random(votes.shape) < np.array([[0.3]] * 5 + [[0.85], [0.1]])] = np.nan
    design = ["--design", "phrase-rating", "--scale", "0..4"] * (top > 1)
    row = report(dict(zip("abcdefm", votes, strict=True)), "--epsilon", epsilon, *design)
    expected = literally(votes[:-1], votes[-1], top > 1, epsilon)
    assert (row["people_tested"], row["winning_rate"], row["advantage"]) == pytest.approx(expected)
    assert row["people_tested"] == 5


def test_the_votes_that_it_asks_for_settle_it(report):
    random = np.random.default_rng(1)
    truth = random.integers(2, size=40)
    votes = {judge: noisy(random, truth, 0.3) for judge in "abcm"}
    row = report(votes, "--epsilon", 0.1)
    assert row["sentence"].startswith(f"It would take about {row['more_votes']} more votes by people to tell whether")
    enough = int(np.ceil(1 + row["more_votes"] / 120))
    outcomes = [
        report({judge: np.tile(own, times) for judge, own in votes.items()}, "--epsilon", 0.1)["stands_in"]
        for times in (max(1, enough - 2), enough)
    ]
    assert outcomes[0] == "too early"
    assert outcomes[1] in ("yes", "no")


@pytest.mark.slow
def test_each_outcome_has_its_sentence(report):
    truth = np.arange(100) % 2
    rare = {judge: (np.arange(100) % 20 == 0) | (np.arange(100) == at) for at, judge in enumerate("abc", 1)}
    cases = {
        "The model m could stand in for a person here.": dict.fromkeys("abm", truth),
        "The model m could not stand in for a person here.": {"a": truth, "b": truth, "m": 1 - truth},
        "passed the alt-test, but agreed with people too little": rare | {"m": np.zeros(100)},
        "at least 20 more votes": {"a": truth, "b": truth[:10], "m": truth},
        "at least 40 more votes": {"a": truth[:10], "b": truth[:10], "m": truth},
        "voted on fewer than 30 items": {"a": truth, "b": truth, "m": truth[:29]},
    }
    for sentence, votes in cases.items():
        assert sentence in report(votes)["sentence"]


def test_the_documents_with_the_largest_gap_come_first(votes_file, tables):
    rows = [f"{judge}{at},{judge},d{at},a,,{value},0" for judge, value in (("x", 1), ("y", 3)) for at in range(3)]
    rows += [f"m{at},m,d{at},a,,{value},1" for at, value in enumerate([3, 2, 5])] + ["m0,m,d0,only-its,,4,1"]
    found = tables("--votes", votes_file(*rows, header=HEADER), "--design", "set-rating", "--scale", "1..5")
    assert [(row["document"], row["gap"]) for row in found["model_documents"]] == [("d2", 3), ("d0", 1)]
    assert [(row["source"], row["people_mean"]) for row in found["model_summary"]] == [("only-its", None), ("a", 2)]


@pytest.mark.parametrize("further", ["person", "model"])
def test_sources_are_compared_on_the_documents_that_both_judged(further, votes_file, tables):
    """The model copies the person. The further documents, which only one of them judged, favour the other source."""
    rows = [
        f"{judge}{at},{judge},d{at},{source},,{5 if (source == 'a') == (at < 2) else 1},{int(judge == 'model')}"
        for judge in ("person", "model")
        for at in range(6 if judge == further else 2)
        for source in "ab"
    ]
    found = tables("--votes", votes_file(*rows, header=HEADER), "--design", "set-rating", "--scale", "1..5")
    assert (found["model_agreement"][0]["tau"], found["model_disagreements"]) == (1, [])
    assert any("with 2 in common" in note["text"] for note in found["notes"])


def test_an_undecided_test_says_when_agreement_is_too_low(report):
    people = {judge: np.arange(40) % 10 < 1 + at for at, judge in enumerate("abc")}
    row = report(people | {"m": np.zeros(40)}, "--epsilon", 0.1)
    assert row["stands_in"] == "too close to tell"
    assert row["sentence"].endswith("but so far agreement with people is too low for a yes.")


def test_summeval_gives_the_published_figures(public_data):
    subject = of_file(public_data / "data/studies/summeval.csv.gz")
    [table] = standing_in.tables(subject, subject.apart())
    together = table.frame[table.frame["criterion"].isna()].set_index("model")
    assert together["advantage"].round(2).to_dict() == {
        "gemini_flash": 0.46,
        "gemini_pro": 0.44,
        "gpt-4o": 0.48,
        "gpt-4o-mini": 0.54,
        "llama-31": 0.58,
        "mistral-v03": 0.62,
    }
    assert set(together["winning_rate"]) == {0}
