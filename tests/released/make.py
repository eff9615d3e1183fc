"""Stores a little of everything with a release's own code, and notes what that release reads back. See README.md."""

import gzip
import json
import os
import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import django
from results import command, extracted, rows, studies, tables

from tests.support.http_judges import answer_to, document_of
from tests.support.model_server import reply_to

MODELS = {f"old-{method}": method for method in ("kea", "kea-kf", "extractor", "ranker", "tagassist")}
CRITERIA = ["--criterion", "Topic: Is it a main topic?", "--criterion", "Form: Is it well formed?"]
STUDIES = {
    "checklist": ["--indispensable", "--attention-checks", "--title", "Größe, 大小 & size"],
    "phrases": ["--design", "phrase-rating"],
    "labels": ["--design", "phrase-rating", "--scale", "Good,Very good,Outstanding"],
    "sets": ["--design", "set-rating", "--scale", "1-5"],
    "preference": ["--design", "set-preference"],
    "quota": ["--per-document", 3, "--per-judge", 4, "--recruiter", "prolific", "--completion-code", "DONE42"],
    "panel": ["--design", "set-rating", "--panel", 4, "--recruiter", "invitation", "--consent", "I agree."],
    "criteria": ["--design", "phrase-rating", "--scale", "Good,So-so,Bad", "--scale-order", "best-first", *CRITERIA],
    "subjects": ["--corpus", "subjects", "--language", "de"],
}
rng = random.Random(0)


class Visitor:
    def __init__(self, slug, link):
        from django.test import Client

        self.client, self.path = Client(headers={"host": "localhost"}), f"/s/{slug}/"
        self.open(link)

    def open(self, link):
        self.link, self.page = link, self.client.get(link).text
        self.form = answer_to(self.page, rng)
        self.form += [(name, "1") for name in ("consent", "comment") if f'name="{name}"' in self.page]

    def send(self):
        response = self.client.post(self.link, urlencode(self.form), "application/x-www-form-urlencoded")
        assert response.status_code == 302, response.text
        self.open(self.path)

    def judge(self, documents):
        for _ in range(documents + (not document_of(self.page))):
            self.send()
        return self


def add_jobs():
    """A finished job and a waiting one. Gives their owner's API token."""
    from django.contrib.auth.models import User
    from django.test import Client

    from workspace.jobs import queue
    from workspace.models import Token

    token = Token.issue(User.objects.create_superuser("researcher", password="correct-horse-staple"), "scripts")
    client = Client(headers={"host": "localhost", "authorization": f"Bearer {token}"})
    for method in ("tfidf", "cvalue"):
        queue.run_next()
        assert client.post("/api/corpora/news/extract", {"methods": [method]}, "application/json").status_code == 202
    return token


def add_subjects(sample, scratch):
    """The same texts with a vocabulary, and called German, so that another language's stems are stored."""
    documents = [json.loads(line) for line in sample.read_text().splitlines()]
    labels = sorted({phrase.lower() for document in documents for phrase in document["keyphrases"]})
    uris = {label: f"http://example.org/{number}" for number, label in enumerate(labels)}
    for document in documents:
        document["subjects"] = [{"uri": uris[phrase.lower()]} for phrase in document.pop("keyphrases")]
    vocabulary, corpus = scratch / "subjects.tsv", scratch / "documents.jsonl"
    vocabulary.write_text("".join(f"<{uri}>\t{label}\n" for label, uri in uris.items()))
    corpus.write_text("\n".join(map(json.dumps, documents)))
    command("import_corpus", corpus, "--name", "subjects", "--vocabulary", vocabulary, "--language", "de")
    command("train", "old-german", "--method", "kea-kf", "--corpus", "subjects")
    command("extract", "subjects", "--methods", "tf,random,old-german", "--top", 5, "--jobs", 1)


def add_model_votes(slug, scratch):
    tasks = map(json.loads, command("export_tasks", slug).splitlines())
    answers = [{"id": task["id"], "reply": reply_to(task, lambda *_: rng.random() < 0.5)} for task in tasks]
    (scratch / "answers.json").write_text(json.dumps(answers))
    command("import_model_votes", slug, scratch / "answers.json", "--model", "coin")


def fill(scratch):
    """Gives the links of the invitations, and for each study a judge who has a page open."""
    from django.conf import settings

    sample = settings.ASSETS / "fixtures" / "sample.jsonl"
    command("import_corpus", sample, "--name", "news")
    add_subjects(sample, scratch)
    command("extract", "news", "--methods", "tf,random", "--top", 5, "--jobs", 1)
    for name, method in MODELS.items():
        command("train", name, "--method", method, "--corpus", "news")
    common = ["--sources", "author,tf,random", "--top", 3, "--sample", 4]
    for slug, options in STUDIES.items():
        corpus = [] if "--corpus" in options else ["--corpus", "news"]
        command("create_study", slug, *corpus, *common, *options)
    invited = [line.partition("/s/") for line in command("invite", "panel", "a", "b", "c", "d").splitlines()]
    links = {
        "panel": [f"/s/{rest}" for _, _, rest in invited],
        "quota": [f"/s/quota/?PROLIFIC_PID={number:024x}" for number in (1, 2, 3)],
    }
    waiting = {}
    for slug in STUDIES:
        for link, documents in zip(links.get(slug, [f"/s/{slug}/"] * 3), (4, 3, 2), strict=False):
            waiting[slug] = Visitor(slug, link).judge(documents)
    command("extract", "news", "--methods", "tfidf", "--source", "tf", "--top", 5, "--jobs", 1)  # a second version
    command("create_study", "round-two", "--continues", "criteria", "--comments", *common)
    returning = waiting["round-two"] = waiting.pop("criteria")
    returning.path = "/s/round-two/"
    returning.open(returning.path)
    returning.judge(1)
    votes = rows("export_votes", "checklist")
    ticked = next(vote for vote in reversed(votes) if vote["value"] == "1")
    command("exclude", "checklist", "--submission", votes[0]["submission"], "--reason", "A test answer")
    command(
        "exclude", "checklist", "--phrase", ticked["phrase"], "--source", ticked["source"], "--reason", "A fragment"
    )
    command("exclude", "phrases", "--judge", rows("export_votes", "phrases")[0]["judge"], "--reason", "Careless")
    command("consensus", "checklist")
    command("edit_study", "phrases", "--question", "How good is each phrase?")
    add_model_votes("criteria", scratch)
    return links["panel"], waiting


def main(folder, scratch):
    os.environ.update(DJANGO_SETTINGS_MODULE="keyphrase_site.settings", KEYJURY_HOME=str(scratch))
    django.setup()
    from django.db import connection

    def keep(name, contents):
        (folder / f"{name}.gz").write_bytes(gzip.compress(contents, mtime=0))

    command("migrate")
    invitations, waiting = fill(scratch)
    expected = {"token": add_jobs(), "invitations": invitations, "studies": studies([*STUDIES, "round-two"])}
    expected["payments"] = rows("payments", "quota")
    command("backup", scratch / "backup")
    keep(f"{connection.vendor}.backup", (scratch / "backup").read_bytes())
    if connection.vendor == "sqlite":
        for slug in expected["studies"]:
            command("export_study", slug, folder / f"{slug}.zip")
        (folder / "votes.csv").write_text(command("export_votes", "criteria"))
        expected["votes file"] = tables("--votes", folder / "votes.csv")

    # The rest happens after the backup, so today's code can do it again.
    expected["extracted"], expected["open pages"] = extracted(MODELS), {}
    for slug, judge in waiting.items():
        page = {"cookies": {name: cookie.value for name, cookie in judge.client.cookies.items()}, "form": judge.form}
        judge.send()
        votes = [vote for vote in rows("export_votes", slug) if vote not in expected["studies"][slug]["votes"]]
        expected["open pages"][slug] = {**page, "votes": votes}
    keep(f"{connection.vendor}.json", json.dumps(expected).encode())


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
