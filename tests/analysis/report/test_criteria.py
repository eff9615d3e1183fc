import csv
import io
import json

import pandas as pd
import pytest
from django.core.management import CommandError
from lxml import html
from scipy import stats

from analysis.cleansing.judges import over_criteria
from analysis.consensus_source import save_consensus
from analysis.report.building import of_file
from analysis.report.scope import Scope
from analysis.steering import steer
from analysis.votes_file.writing import votes_as_json
from analysis.withdrawal import MAKERS
from extraction.errors import UserError
from judging.best_individual import best_individual
from judging.exclusions import exclude
from judging.signals import batch_stored
from judging.simulation import simulate
from tests.analysis.report.test_votes_file import comparable
from tests.support.factories import make_study

TWO = ["Fit: Does it fit?", "Style: Is it well put?"]
SCALED = ["Fit [1-5]: Does it fit?", "Style [0-10]: Is it well put?"]
HEADER = "submission,judge,document,source,phrase,value,criterion,model"
RATINGS = {
    "fit": {"a": (5, 4, 5), "b": (3, 3, 1), "c": (1, 2, 2)},
    "style": {"a": (2, 1, 4), "b": (5, 4, 4), "c": (1, 3, 1)},
}


def rows_by(judge, criteria=RATINGS, model=0):
    return [
        f"{judge}{document},{judge},d{document},{source},,{value},{criterion},{model}"
        for criterion in criteria
        for source, values in RATINGS[criterion].items()
        for document, value in enumerate(values)
    ]


@pytest.fixture
def rated(votes_file):
    return votes_file(*rows_by("j"), *rows_by("k"), header=HEADER)


def test_each_criterion_has_the_figures_of_a_file_of_its_own(tables, votes_file, rated):
    whole = tables("--votes", rated)
    alone = tables("--votes", votes_file(*rows_by("j", ["style"]), *rows_by("k", ["style"]), header=HEADER, name="one"))
    chosen = tables("--votes", rated, "--criterion", "STYLE")
    for name in ("comparisons", "summary", "agreement", "ratings", "friedman"):
        assert [row for row in whole[name] if row["criterion"] == "style"] == alone[name] == chosen[name]
    assert [row["criterion"] for row in whole["verdicts"]] == ["fit", "style"]
    with pytest.raises(CommandError, match="Choose from fit, style"):
        tables("--votes", rated, "--criterion", "taste")


def test_the_summary_is_wide_for_people_and_long_for_programs(keyjury, rated):
    latex = keyjury("report", "--votes", rated, "--table", "summary", "--format", "latex")
    assert latex.count(r"\begin{tabular}") == 1
    assert r"Source & fit & style \\" in latex
    assert r"a & \textbf{4.67} & 2.33" in latex
    rows = csv.DictReader(io.StringIO(keyjury("report", "--votes", rated, "--table", "summary", "--format", "csv")))
    means = {(row["criterion"], row["source"]): float(row["mean"]) for row in rows}
    assert means == pytest.approx({(c, s): sum(v) / 3 for c in RATINGS for s, v in RATINGS[c].items()})


def test_correlations_agree_with_scipy(tables, rated):
    (row,) = tables("--votes", rated, "--table", "criteria_correlations")["criteria_correlations"]
    fit, style = (pd.DataFrame(RATINGS[name]) for name in RATINGS)
    assert (row["criterion"], row["other_criterion"], row["lists"]) == ("fit", "style", 9)
    assert row["rho"] == pytest.approx(stats.spearmanr(fit.stack(), style.stack()).statistic)
    assert row["tau"] == pytest.approx(stats.kendalltau(fit.mean(), style.mean()).statistic)


def test_a_models_rows_are_kept_apart_and_change_nothing(tables, votes_file, rated):
    before = tables("--votes", rated)
    odd = "j0,gpt,d9,other,,70,fit,1"  # with a person's submission id, and a source and a value of its own
    path = votes_file(odd, *rows_by("j"), *rows_by("gpt", model="TRUE"), *rows_by("k"), header=HEADER)
    after = tables("--votes", path)
    assert [name for name in before if after[name] != before[name]] == ["notes"]  # which describe the model's tables
    fit, style = of_file(path).apart()
    assert (len(fit.models["gpt"]), len(style.models["gpt"])) == (4, 3)
    assert fit.models["gpt"].sources == ["a", "b", "c", "other"]
    with pytest.raises(UserError, match="line 2: only language models voted"):
        of_file(votes_file(*rows_by("gpt", model=1), header=HEADER))


def test_summeval_reads_as_four_criteria(public_data):
    parts = of_file(public_data / "data/studies/summeval.csv.gz").apart()
    assert [part.criterion for part in parts] == ["coherence", "consistency", "fluency", "relevance"]
    assert {(len(part.votes.judges), len(part.votes), len(part.models)) for part in parts} == {(3, 300, 6)}


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", [{"criterion": TWO}, {"criterion": SCALED, "design": "set-rating", "sources_per_page": 2}], ids=str
)
def test_a_study_reports_and_exports_each_criterions_own_votes(judged, keyjury, tables, tmp_path, options):
    study = judged(submissions=12, judges=3, **options)
    exclude(study, "asleep", answers=[study.answers.earliest("id")])
    stored = (
        pd.DataFrame(
            [row for answer in study.answers.order_by("id")[1:] for row in answer.scores],
            columns=["at", "n", "Fit", "Style"],
        )
        .groupby("at")
        .sum()
    )
    names = study.source_names()
    means = {(name, names[at]): stored[name][at] / stored["n"][at] for name in ("Fit", "Style") for at in stored.index}
    found = tables("trial")
    assert {(row["criterion"], row["source"]): row["mean"] for row in found["summary"]} == pytest.approx(means)
    votes = pd.DataFrame(json.loads("".join(votes_as_json(Scope.of(study)))))
    assert votes.groupby(["criterion", "source"])["value"].mean().to_dict() == pytest.approx(means)
    assert len(found["exclusions"]) == 1
    assert "For “Style”, they were asked “Is it well put?”" in str(found["datasheet"])
    (tmp_path / "votes.csv").write_bytes(keyjury("export_votes", "trial").encode())
    assert comparable(tables("--votes", tmp_path / "votes.csv")) == comparable(found)


@pytest.mark.slow
def test_the_dashboard_switches_between_criteria_and_links_to_each_ones_tables(judged, client, owner):
    study = judged(submissions=6, judges=3, criterion=TWO, design="set-preference")
    client.force_login(owner)
    page = html.fromstring(client.get("/studies/trial/?page=details").text)
    ids = page.xpath("//@id")
    assert len(ids) == len(set(ids))
    assert page.xpath("//*[@id='criteria']/a//text()") == ["All criteria", "Fit", "Style"]
    (link,) = page.xpath("//*[@id='win_rates-2']//a[text()='CSV']/@href")
    rows = csv.DictReader(io.StringIO(client.get(f"/studies/trial/{link}").content.decode("utf-8-sig")))
    assert {row["criterion"] for row in rows} == {"Style"}
    document = client.get(f"/studies/trial/documents/{study.answers.first().item.position}/").content.decode()
    assert 'id="document-1"' in document and 'id="document-2"' in document


@pytest.mark.parametrize(("option", "after"), [("retire", ([2], "open")), ("close_when_decided", ([], "closed"))])
def test_steering_waits_for_every_criterion(db, monkeypatch, option, after):
    monkeypatch.setattr(batch_stored, "send", lambda **_: None)
    study = make_study(size=40, criterion=TWO, **{option: True})
    rates = {"author": 0.95, "synonym": 0.95 if option == "retire" else 0.5, "random": 0.0}
    simulate(study, 120, 60, rates)
    answers = list(study.answers.all())

    def steered(style):
        for answer in answers:
            answer.scores = [[at, shown, fit, style(fit)] for at, shown, fit, _ in answer.scores]
        study.answers.bulk_update(answers, ["scores"])
        steer(study)
        study.refresh_from_db()
        return study.retired, study.state

    assert steered(lambda fit: 2) == ([], "open")
    assert steered(lambda fit: fit) == after


def test_a_flag_needs_half_of_the_criteria():
    flags = [(["disagrees"], ["disagrees"]), (["disagrees"], []), ([], ["rates all alike"])]
    judges = over_criteria([pd.DataFrame({"judge": ["j", "k"], "submissions": 4, "flags": each}) for each in flags])
    assert judges.to_dict("list") == {"judge": ["j", "k"], "submissions": [4, 4], "flags": [["disagrees"], []]}


def consensus_of(study, criterion=""):
    return save_consensus(Scope.of(study, criterion=criterion))


@pytest.mark.parametrize(("kind", "save"), [("consensus", consensus_of), ("best-individual", best_individual)])
def test_a_saved_source_comes_from_the_chosen_criterion(judged, kind, save):
    study = judged(size=1, submissions=3, judges=3, criterion=TWO)
    phrases = study.items.get().phrases
    for answer in study.answers.all():
        answer.values = [int(index == liked) for index in answer.shown for liked in (3, 8)]
        answer.save()
    with pytest.raises(UserError, match="Choose from Fit, Style"):
        save(study)
    run = save(study, criterion="style")
    assert run.lists.get().phrases[0] == phrases[8]
    assert MAKERS[kind]([study], run).lists[0][1][0] == phrases[8]  # as after a withdrawal


def test_a_pilot_gives_the_plan_of_the_criterion_that_needs_most(judged, keyjury):
    judged(criterion=SCALED, design="set-rating")

    def plan(*arguments):
        output = keyjury("plan", "--pilot", "trial", "--difference", 0.5, "--format", "json", *arguments)
        return json.loads(output)["tables"]["plan"]

    (fit,), (style,) = (plan("--criterion", name) for name in ("Fit", "Style"))
    assert fit["submissions"] != style["submissions"]
    assert plan() == [max(fit, style, key=lambda row: row["submissions"])]
