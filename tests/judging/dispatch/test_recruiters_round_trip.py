"""From a stand-in for Prolific and SONA, through a real server, and back. Every request stays on loopback."""

import csv
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urljoin, urlsplit

import pytest
import requests
from lxml import html

from tests.support.installation import SAMPLE, Installation, scratch_database
from tests.support.visitors import send


class Platform(BaseHTTPRequestHandler):
    """Fills in the study's link, and records who comes back. Like the real ones, it knows people by a cookie."""

    def do_GET(self):
        address, server = urlsplit(self.path), self.server
        query = dict(parse_qsl(address.query))
        if address.path == "/take-part":
            link = server.link.replace("%SURVEY_CODE%", query["who"])
            link = link.replace("{{%PROLIFIC_PID%}}", f"{query['who']}&STUDY_ID=60d9&SESSION_ID=0a1b")
            self.send_response(302)
            self.send_header("Location", link)
            self.send_header("Set-Cookie", f"who={query['who']}; Path=/submissions")
        else:
            if address.path == "/submissions/complete":
                server.returned[self.headers["Cookie"].removeprefix("who=")] = query["cc"]
            elif address.path == "/webstudy_credit.aspx" and query["credit_token"] == "T0KEN":
                server.returned[query["survey_code"]] = "credit"
            self.send_response(200)
        self.end_headers()

    def log_message(self, *arguments):
        pass


class Participant(requests.Session):
    def __init__(self, platform, who):
        super().__init__()
        self.trust_env, self.platform = False, platform
        self.page = self.get(f"{platform.url}/take-part", params={"who": who})

    def send(self, request, **options):
        assert urlsplit(request.url).hostname == "127.0.0.1", request.url
        return super().send(request, **options)

    def press(self, **fields):
        self.page = send(self, self.page, **fields)
        assert self.page.status_code == 200, self.page.text
        return self

    def start(self):
        return self.press(consent="1")

    def answer(self):
        return self.press(none="1")

    def go_back(self):
        (link,) = html.fromstring(self.page.text).xpath("//a[@class='button']/@href")
        link = urljoin(self.page.url, link).replace("https://app.prolific.com", self.platform.url)
        assert link.startswith(self.platform.url)
        self.get(link).raise_for_status()


@pytest.fixture
def platform():
    with ThreadingHTTPServer(("127.0.0.1", 0), Platform) as server:
        server.url, server.returned = f"http://127.0.0.1:{server.server_port}", {}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def create_study(installation, *options):
    """The link as it is printed for the recruiter's form, without its host."""
    installation.run("import_corpus", SAMPLE, "--name", "sample")
    study = ["trial", "--corpus", "sample", "--sources", "author", "--sample", 2, "--consent", "We publish it."]
    link = installation.run("create_study", *study, "--per-judge", 2, *options).stdout.strip()
    return link[link.index("/s/") :]


def payments(installation):
    rows = csv.DictReader(installation.run("payments", "trial").stdout.splitlines())
    return {row["recruiter_id"]: (row["submissions"], row["status"], row["interruption"]) for row in rows}


def test_prolific_gets_a_code_only_from_those_who_started(installation, platform):
    link = create_study(installation, "--recruiter", "prolific", "--completion-code", "C0DE")
    with installation.serve("--workers", 1) as server:
        platform.link = server.url + link
        Participant(platform, "phone-then-laptop").start().answer()
        Participant(platform, "phone-then-laptop").answer().go_back()
        cut_short, reading = Participant(platform, "cut-short").start(), Participant(platform, "reading")
        installation.run("study", "trial", "close")
        cut_short.answer().go_back()
        reading.start().go_back()
        Participant(platform, "late").go_back()
    assert platform.returned == {
        "phone-then-laptop": "C0DE",
        "cut-short": "C0DE",
        "reading": "C0DE",
    }
    assert payments(installation) == {
        "phone-then-laptop": ("2", "complete", ""),
        "cut-short": ("1", "incomplete", "closed"),
        "reading": ("0", "incomplete", "closed"),
        "late": ("0", "not started", "closed"),
    }


def test_prolifics_replacement_takes_over_from_a_judge_who_left(installation, platform):
    link = create_study(installation, "--recruiter", "prolific", "--completion-code", "C0DE", "--per-document", 1)
    with installation.serve("--workers", 1) as server:
        platform.link = server.url + link
        Participant(platform, "left").start()
        Participant(platform, "replacement").start().answer().answer().go_back()
    assert platform.returned == {"replacement": "C0DE"}
    assert payments(installation) == {"left": ("0", "incomplete", ""), "replacement": ("2", "complete", "")}


def test_sona_credits_those_who_worked_even_across_a_restore(installation, platform, tmp_path):
    credit = f"{platform.url}/webstudy_credit.aspx?experiment_id=1&credit_token=T0KEN&survey_code=XXXX"
    link = create_study(installation, "--recruiter", "sona", "--return-url", credit)
    with installation.serve("--workers", 1) as server:
        platform.link = server.url + link
        Participant(platform, "1001").start().answer().answer().go_back()
        installation.run("backup", tmp_path / "backup")
        after_backup = Participant(platform, "1002").start()

    with scratch_database(os.environ.get("DATABASE_URL")) as database:
        restored = Installation(tmp_path / "restored", database)
        restored.run("restore", tmp_path / "backup")
        with restored.serve("--workers", 1, port=server.port):
            after_backup.answer().answer().go_back()
            restored.run("study", "trial", "pause")
            Participant(platform, "1003").go_back()
        assert platform.returned == {"1001": "credit", "1002": "credit"}
        assert payments(restored) == {
            "1001": ("2", "complete", ""),
            "1002": ("2", "complete", "restored"),
            "1003": ("0", "not started", "paused"),
        }
