"""Which studies get the final analysis, and who counts as one person: in the command, the pages and the API."""

import io
import json

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from analysis.report.building import of_study
from analysis.report.scope import Scope
from analysis.report.sections import exclusions
from analysis.report.sections.verdict import headline
from analysis.stats.verdict import verdict_of
from analysis.steering import steer
from analysis.votes_file.writing import export_votes
from judging import lifecycle
from judging.exclusions import exclude
from judging.models import Study
from judging.signals import batch_stored
from judging.simulation import simulate
from tests.released.files import FOLDER
from tests.support.factories import make_study
from tests.support.judges import Visitor

pytestmark = pytest.mark.django_db

RATES = {"author": 0.9, "random": 0.1}


def verdict(*arguments):
    """The pair's row, and all that is said about it."""
    out = io.StringIO()
    call_command("report", *map(str, arguments), "--format", "json", stdout=out)
    tables = json.loads(out.getvalue())["tables"]
    notes = [note["text"] for note in tables["notes"] if note["about"] in (None, "verdicts", "comparisons")]
    return tables["comparisons"][0], " ".join([tables["verdicts"][0]["verdict"], *notes])


def exported(study, folder):
    study.refresh_from_db()
    (folder / "votes.csv").write_text("".join(export_votes(Scope.of(study))), newline="")
    return "--votes", folder / "votes.csv"


@pytest.mark.slow
@pytest.mark.parametrize("options", [{"per_document": 3}, {"panel": 3}])
def test_a_completed_quota_or_panel_gets_the_final_analysis_and_so_does_its_export(options, tmp_path):
    study = make_study(size=20, sources=RATES, **options)
    simulate(study, 60, 3, RATES)
    row, said = verdict("trial")
    assert (row["given"], row["given_winner"]) == ("judges", "author") and row["given_p"] < 0.001
    assert "This is the final analysis, of 60 submissions" in said
    assert verdict(*exported(study, tmp_path)) == (row, said)
    exclude(study, "careless", judges=study.judges.all()[:1])
    row, said = verdict("trial")
    assert "p" not in row and "final analysis follows when every document has its submissions" in said


@pytest.mark.slow
@pytest.mark.parametrize("options", [{"per_document": 3}, {"panel": 3}])
def test_the_verdict_before_cleansing_is_the_one_that_was_shown(options):
    study = make_study(size=20, sources=RATES, **options)
    simulate(study, 60, 3, {"author": 0.5, "random": 0.4})
    shown = of_study(Study.named("trial"))
    exclude(study, "careless", judges=study.judges.all()[:1])
    after = of_study(Study.named("trial"))
    assert exclusions.tables(after)[0].note == f"The verdict before cleansing: {headline(shown)}"
    assert (verdict_of(after.uncleansed).general, after.verdict.final) == (shown.verdict.general, False)


def test_a_quota_that_votes_can_cut_short_gets_no_final_analysis():
    simulate(make_study(size=10, sources=RATES, per_document=2, close_when_decided=True), 20, 2, RATES)
    assert "p" not in verdict("trial")[0]


def test_a_study_that_was_closed_by_hand_gets_the_final_analysis_only_on_request(ada):
    study = make_study(owner=ada.user, size=20, sources=RATES)
    simulate(study, 60, 3, RATES)
    lifecycle.close(study)
    live, said = verdict("trial")
    final = verdict("trial", "--final")[0]
    assert "p" not in live and "ask for the final analysis" in said
    assert live["given_low"] < final["given_low"]
    assert ada.api().get("studies/trial/report", final=True).json()["tables"]["comparisons"] == [final]
    link = ada.open("/studies/trial/").all("//a[.='Final analysis']/@href")[0]
    assert "This is the final analysis" in ada.open(link).text


@pytest.mark.django_db(transaction=True)
def test_an_archive_from_an_earlier_release_keeps_its_rules():
    call_command("import_study", FOLDER / "quota.zip", stdout=io.StringIO(), stderr=io.StringIO())
    assert list(Study.objects.values_list("different_people", flat=True)) == [True]


def test_a_votes_file_says_when_final_applies(tmp_path):
    study = make_study(size=20, sources=RATES)
    simulate(study, 40, 2, RATES)
    assert "ask for the final analysis" in verdict(*exported(study, tmp_path))[1]
    row, said = verdict(*exported(study, tmp_path), "--final")
    assert row["given_p"] < 0.001 and "ask for the final analysis" not in said


@pytest.mark.parametrize(
    ("options", "close", "reason"),
    [
        ({}, False, "it is not closed"),
        ({"fixed_size": 500}, True, "did not end at the size"),
        ({"close_when_decided": True}, False, "its votes decided when it closed"),
    ],
)
def test_final_is_refused_where_the_size_may_depend_on_the_votes(options, close, reason):
    study = make_study(size=40, sources=RATES, **options)
    simulate(study, 60, 60, RATES)
    if close:
        lifecycle.close(study)
    with pytest.raises(CommandError, match=reason):
        verdict("trial", "--final")


@pytest.fixture
def windows(ada, monkeypatch):
    """A study that closes when decided, with twelve judges from one address who all prefer one source."""
    monkeypatch.setattr(batch_stored, "send", lambda **_: None)
    study = make_study(owner=ada.user, size=40, sources=RATES, close_when_decided=True)
    simulate(study, 120, 12, RATES)
    study.judges.update(origin=study.judges.earliest("pk").code)
    return study


def test_judges_at_one_address_are_one_person_until_one_click(ada, windows, tmp_path):
    row, said = verdict("trial")
    assert (row["winner"], row["given_winner"]) == (None, "author")
    assert (
        "author is best." in said
        and "holds for these 12 judges, but" in said
        and "12 judges came from one address" in said
    )
    assert "that claim is withheld for 1 pair" in said
    assert verdict(*exported(windows, tmp_path))[0] == row
    steer(windows)
    assert windows.state == "open"

    page = ada.press(ada.open("/studies/trial/"), "They are different people")
    assert "now count as different people" in page.text and not page.all("//*[@id='one-address']")
    assert verdict("trial")[0]["winner"] == verdict(*exported(windows, tmp_path))[0]["winner"] == "author"
    steer(windows)
    assert windows.closed_because == "decided"

    ada.press(ada.open("/studies/trial/judges/"), "Count them as one person")
    assert verdict("trial")[0]["winner"] is None


def test_the_command_and_the_api_say_who_is_one_person_too(ada, ben, windows):
    call_command("judges", "trial", "--different-people", stdout=io.StringIO(), stderr=io.StringIO())
    assert verdict("trial")[0]["winner"] == "author"
    assert ben.api().post("studies/trial/judges", different_people=False).status_code == 404
    assert ada.api().post("studies/trial/judges", different_people=False).json()["different_people"] is False
    assert verdict("trial")[0]["winner"] is None


def test_recruited_judges_at_one_address_are_different_people(windows):
    windows.change(settings={"recruiter": "invitation"})
    assert verdict("trial")[0]["winner"] == "author"


def test_two_real_windows_at_one_address_count_as_one_and_a_third_elsewhere_does_not():
    study = make_study(sources=RATES)
    for address in ("192.0.2.1", "192.0.2.1", "192.0.2.2"):
        visitor = Visitor(study, REMOTE_ADDR=address)
        visitor.answer(visitor.open())
    assert "2 judges came from one address" in verdict("trial")[1]


@pytest.mark.parametrize("elsewhere", [(0.2, 0.8), (0.7, 0.3)])
def test_a_shared_address_changes_no_figure_about_these_judges_and_can_only_withhold(elsewhere, tmp_path):
    def row(address):
        rng, lines = np.random.default_rng(0), ["submission,judge,document,source,phrase,value,same_address_as"]
        for page in range(120 * 8):
            judge = page // 8
            for source, rate in zip(("good", "bad"), (0.7, 0.3) if judge < 90 else elsewhere, strict=True):
                start, first = f"{page},j{judge},d{page % 200},{source}", address if 0 < judge < 90 else ""
                lines += [f"{start},{source} {rank},{int(rng.random() < rate)},{first}" for rank in range(5)]
        (tmp_path / "votes.csv").write_text("\n".join(lines))
        return verdict("--votes", tmp_path / "votes.csv", "--final")

    (apart, _), (shared, said) = row(""), row("j0")
    assert "good is best." in said and shared["given_winner"] == apart["winner"] == "good"
    same = [name for name in apart if name.startswith("given") or name in ("source", "difference", "n")]
    assert [shared[name] for name in same] == [apart[name] for name in same]
    assert shared["low"] <= apart["low"] and shared["high"] >= apart["high"] and shared["p"] >= apart["p"]
    assert (shared["winner"], "withheld" in said) == ((None, True) if elsewhere[0] < 0.5 else ("good", False))
