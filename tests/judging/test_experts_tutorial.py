"""docs/experts-tutorial.md in Chromium, with four simulated experts who share one browser, as its reader's do."""

import csv
import json
import re
import shlex

import pytest
from playwright.sync_api import expect

from judging.models import Study
from tests.judging.rounds.test_sources import keyjury
from tests.support.installation import ROOT
from tests.support.pages import assert_accessible
from tests.support.researchers import Researcher
from tests.test_docs import tokens
from tests.workspace.test_in_a_browser import press, sign_in

TUTORIAL = ROOT / "docs" / "experts-tutorial.md"
RIGHT = {
    "F1": {"Soil erosion", "Cover crops", "Wheat"},
    "F2": {"Irrigation", "Drought", "Wheat"},
    "F3": {"Pollination", "Orchards", "Beekeeping"},
    "E1": {"Corrosion", "Bridges", "Concrete"},
    "E2": {"Wind turbines", "Sensors", "Material fatigue"},
    "E3": {"Recycling", "Concrete", "Railways"},
}


def run(block):
    lines = block.replace("\\\n", "").splitlines()
    return "".join(keyjury(*shlex.split(line.partition(" > ")[0])[1:]) for line in lines)


def submit(page):
    with page.expect_navigation():
        press(page, "Submit")


def grade_by_keyboard(page, name):
    record, subjects = page.inner_text("#document-id"), page.locator(".rated > legend").all_inner_texts()
    right = RIGHT[record] - ({"Wheat"} if (name, record) == ("Ben", "F1") else set())
    page.get_by_role("radio").first.focus()
    page.keyboard.type("".join("3" if subject in right else "1" for subject in subjects))
    submit(page)
    return record


def correct_and_add(page):
    press(page, "My answers")
    press(page, "F1")
    press(page, "What “Wheat” means")
    expect(page.get_by_text("A cereal that is grown for flour.")).to_be_visible()
    page.keyboard.press("Escape")
    wheat = page.get_by_role("group", name="Wheat")
    expect(wheat.get_by_label("Right")).to_be_checked()
    wheat.get_by_label("Related").check()
    missing = page.get_by_role("group", name="Is a subject missing?")
    missing.get_by_role("searchbox").fill("Trifolium")
    missing.get_by_role("checkbox", name="Clover").check()
    submit(page)


def settle(page):
    press(page, "Experts")
    assert all(name in page.inner_text("main") for name in ("Ann", "Ben", "Cem", "Dana"))
    press(page, "Disagreements")
    expect(page.locator(".disputed li")).to_contain_text(["Wheat Wrong (1 vote) · Related (1 vote)"])
    press(page, "Related")
    expect(page.get_by_text("Final grade: Related")).to_be_visible()
    assert_accessible(page)
    press(page, "Record of final grades")
    expect(page.get_by_text("Set by ada")).to_be_visible()
    assert_accessible(page)


def test_the_tutorial_ends_in_judged_scores_and_a_gold_standard(page, live_server, monkeypatch):
    monkeypatch.chdir(ROOT)
    importing, inviting, scoring, exporting = (token.content for token in tokens(TUTORIAL) if token.type == "fence")
    run(importing)
    links = dict(re.findall(r"(\w+)\thttps?://[^/]+(\S+)", run(inviting)))
    for name, field in {"Ann": "F", "Ben": "F", "Cem": "E", "Dana": "E"}.items():
        page.goto(live_server.url + links[name])
        press(page, "Start")
        assert {grade_by_keyboard(page, name) for _ in range(3)} == {f"{field}{number}" for number in (1, 2, 3)}
    page.goto(live_server.url + links["Ann"])
    correct_and_add(page)
    assert Study.named("subjects").answers.count() == 12

    sign_in(page, live_server.url, Researcher("ada", is_superuser=True).user.username)
    page.goto(live_server.url + re.search(r"<http://127\.0\.0\.1:8000(.*?)>", TUTORIAL.read_text("utf-8"))[1])
    settle(page)

    assert all(heading in run(scoring) for heading in ("Precision", "Recall", "nDCG"))
    scores = json.loads(run(f"{scoring.strip()} --format json"))["tables"]["judged_scores"]
    assert [row["source"] for row in scores] == ["alpha", "beta", "gamma"]
    # alpha lacks the added Clover and has half a point for Wheat in F1, and it lacks Railways in E3.
    assert scores[0]["precision"] == pytest.approx((2.5 + 4 * 3 + 2) / 18)
    assert scores[0]["recall"] == pytest.approx((2.5 / 3.5 + 4 + 2 / 3) / 6)

    vocabulary = csv.DictReader((ROOT / "fixtures" / "library" / "subjects.csv").read_text("utf-8").splitlines())
    labels, records = {row["uri"]: row["label"] for row in vocabulary}, map(json.loads, run(exporting).splitlines())
    gold = {each["document_id"]: {labels[subject["uri"]] for subject in each["subjects"]} for each in records}
    assert gold == RIGHT | {"F1": {"Soil erosion", "Cover crops", "Clover"}}
