"""A lecture hall: 500 judges behind one address, each answering every five seconds, while ten dashboards are open.

Meanwhile researchers do all that could hold them up: ten read a study of 20 sources and 4,000 submissions, eight
download from it, and others open a corpus page, call the API, read the public page, upload and start quick jobs.
The server has its default settings and limits, and shares the machine with the judges and with PostgreSQL.
"""

import argparse
import random
import re
import statistics
import tempfile
import threading
import time
import uuid
from collections import Counter, defaultdict
from contextlib import contextmanager, nullcontext
from itertools import count, cycle

from benchmarks.common import cpu_seconds, print_table
from benchmarks.report import call_in
from tests.support.blows import write_corpus
from tests.support.cluster import own_cluster
from tests.support.crowd import query
from tests.support.data import REUTERS, data_folder
from tests.support.http_judges import Judge, document_of
from tests.support.installation import SAMPLE, Installation
from tests.support.visitors import new_token, sign_in, visitor

EVERY = 5  # seconds between a judge's answers; all arrive within the first five
STUDIES = {
    "open": [],
    "quota": ["--per-document", 3, "--per-judge", 40],
    "filled": ["--sample", 4000, "--per-document", 3, "--per-judge", 24],  # 500 judges fill it in two minutes
}

DATABASES = ["SQLite", "PostgreSQL"]
DOWNLOADS = ["download/report.xlsx", "download/votes.csv", "download/report.html", "settings/archive/"]


class Researchers:
    """Each piece of work is one researcher's, who begins it again a second after it has ended."""

    def __init__(self, server, upload, name):
        self.url, self.upload, self.session = server.url, upload, visitor()
        sign_in(self.session, f"{self.url}/studies/")
        self.token = new_token(self.session, f"{self.url}/", name)
        self.choices = cycle([True, False])

    def call(self, path, method="GET", **options):
        with visitor() as browser:
            browser.cookies.update(self.session.cookies)
            answer = browser.request(method, f"{self.url}/{path}", headers=self.token, **options)
        assert answer.status_code < 300, f"{path}: {answer.status_code} {answer.text[:200]}"

    def reader(self, path):
        return lambda: self.call(path)

    def quick_jobs(self):
        """An upload that is imported within its request, and a study that is made of it in the same way."""
        name = uuid.uuid4().hex
        self.call(f"api/corpora/{name}/upload", "POST", files={"file": ("corpus.jsonl", self.upload)})
        self.call("api/studies", "POST", json={"slug": name, "corpus": "small", "sources": ["author", "random0"]})

    def outdate(self):
        """So that the large study's readers need a new dashboard."""
        self.call("api/studies/large/judges", "POST", json={"different_people": next(self.choices)})

    def work(self):
        downloads = [("Download", self.reader(f"studies/large/{path}")) for path in DOWNLOADS]
        return [
            *[("Dashboard", self.reader("studies/large/"))] * 10,
            *downloads * 2,
            ("Corpus page", self.reader("corpora/news/")),
            ("API", self.reader("api/studies/large/report")),
            ("API", self.reader("api/studies/large/votes")),
            ("Public page", self.reader("results/large/")),
            ("Upload and quick job", self.quick_jobs),
            ("Change", self.outdate),
        ]


class Hall:
    def __init__(self, server, slug, seconds):
        self.port, self.slug, self.dashboard = server.port, slug, f"{server.url}/studies/{slug}/"
        self.start = time.monotonic() + 1
        self.end = self.start + EVERY + seconds
        self.times, self.errors = defaultdict(list), []

    @contextmanager
    def turn(self, kind, due):
        """Timed from when it was due, so that a slow server cannot thin out its own load."""
        time.sleep(max(0, due - time.monotonic()))
        try:
            yield
            self.times[kind].append(time.monotonic() - due)
        except Exception as error:
            self.errors.append(f"{kind}: {error!r}")

    def judge(self, seed):
        rng = random.Random(seed)
        arrival, judge = self.start + rng.uniform(0, EVERY), None
        with self.turn("arrival", arrival):
            judge = Judge(self.port, f"/s/{self.slug}/", rng)
            assert {judge.request(asset)[0] for asset in re.findall(r'"(/static/[^"]+)"', judge.page)} == {200}
        for number in count(1):
            if judge is None or not document_of(judge.page) or (due := arrival + EVERY * number) > self.end:
                return
            with self.turn("judgement", due):
                judge.judge()

    def watch(self, seed, browser):
        """Poll as static/report.js does, and reload the page once."""
        seen, changed, reload = "", None, random.Random(seed).uniform(self.start, self.end)
        while (due := time.monotonic() + 1) < self.end:
            if reload and due > reload:
                with self.turn("reload", due):
                    browser.get(self.dashboard).raise_for_status()
                due = changed = time.monotonic()
                reload = None
            with self.turn("poll", due):
                news = browser.get(f"{self.dashboard}news/", params={"seen": seen})
                news.raise_for_status()
                seen = news.headers["Results-Version"]
                if news.status_code == 200 and due > self.start + EVERY:
                    self.times["news"].append(due - (changed or due))
                    changed = due

    def research(self, kind, work):
        while (due := time.monotonic() + 1) < self.end:
            with self.turn(kind, due):
                work()

    def run(self, judges, researchers, work):
        threads = [threading.Thread(target=self.judge, args=[seed]) for seed in range(judges)]
        threads += [threading.Thread(target=self.watch, args=seat) for seat in enumerate(researchers)]
        threads += [threading.Thread(target=self.research, args=each) for each in work]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()


def milliseconds(times, *percentiles):
    cuts = [*statistics.quantiles(times, n=100, method="inclusive"), max(times)]
    return [f"{cuts[percentile - 1] * 1000:,.0f}" for percentile in percentiles]


def add_large_study(installation, quick):
    """Gives a file to upload, just small enough for a quick job."""
    upload = write_corpus(installation.home / "small.jsonl", 100 if quick else 1_000)
    installation.run("import_corpus", upload, "--name", "small")
    names = [f"random{seed}" for seed in range(3 if quick else 19)]
    for seed, name in enumerate(names):
        installation.run("extract", "small", "--methods", "random", "--seed", seed, "--source", name, "--top", 5)
    installation.run("create_study", "large", "--corpus", "small", "--sources", ",".join(["author", *names]))
    call_in(installation, "fill", "large", 200 if quick else 4_000)
    return upload.read_bytes()


def measure(installation, quick, seconds, studies, alone):
    judges, dashboards, seconds = (30, 2, 10) if quick else (500, 10, seconds)
    installation.run("import_corpus", SAMPLE if quick else data_folder() / REUTERS, "--name", "news")
    installation.run("extract", "news", "--methods", "synonym,random")
    installation.add_researcher()
    upload = None if alone else add_large_study(installation, quick)
    for slug in studies:
        options = STUDIES[slug]
        options = ["--per-document", 30, "--per-judge", 10] if quick and options else options
        installation.run("create_study", slug, "--corpus", "news", "--sources", "author,synonym,random", *options)
        with installation.serve() as server:
            researchers = [visitor() for _ in range(dashboards)]
            for browser in researchers:
                sign_in(browser, f"{server.url}/studies/{slug}/")
            work = [] if alone else Researchers(server, upload, slug).work()
            hall, before = Hall(server, slug, seconds), cpu_seconds(server.process.pid)
            hall.run(judges, researchers, work)
            cores = (cpu_seconds(server.process.pid) - before) / (time.monotonic() - hall.start)
        for kind in dict(work):
            if times := hall.times[kind]:
                print(f"{slug}, {kind}: {len(times)} finished, with a median of {statistics.median(times):.1f} s")
        for error, times in Counter(hall.errors).most_common(3):
            print(f"{times} times {error}")
        if slug == "filled":
            sql = "SELECT judged, COUNT(*) FROM judging_item JOIN judging_study s ON s.id = study_id"
            filled = query(installation, f"{sql} WHERE slug = 'filled' GROUP BY judged")
            print("Documents by their number of submissions:", dict(filled))
        sql = f"SELECT COUNT(*) FROM judging_answer JOIN judging_study s ON s.id = study_id WHERE slug = '{slug}'"
        yield [
            slug,
            f"{len(hall.times['judgement']):,}",
            f"{query(installation, sql)[0][0]:,}",
            len(hall.errors),
            *milliseconds(hall.times["judgement"], 50, 95, 99, 100),
            *milliseconds(hall.times["arrival"], 95),
            *milliseconds(hall.times["poll"], 95),
            f"{max(hall.times['news'], default=0):.1f}",
            f"{cores:.2f}",
        ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="30 judges on the sample, for 10 seconds.")
    parser.add_argument("--seconds", type=int, default=125, help="Default: 125, to span a whole minute's rate limit.")
    parser.add_argument("--database", choices=DATABASES, help="Default: both.")
    parser.add_argument("--study", choices=STUDIES, help="Default: all.")
    parser.add_argument("--alone", action="store_true", help="Researchers only watch the ten dashboards.")
    arguments = parser.parse_args()
    quick = arguments.quick
    if not quick:
        data_folder()
    studies, rows = [arguments.study] if arguments.study else STUDIES, []
    for name in [arguments.database] if arguments.database else DATABASES:
        with tempfile.TemporaryDirectory() as home, own_cluster() if name == "PostgreSQL" else nullcontext() as cluster:
            installation = Installation(home, cluster and cluster.url, KEYJURY_RATE_LIMIT="")
            rows += [[name, *row] for row in measure(installation, quick, arguments.seconds, studies, arguments.alone)]
    header = ["Database", "Study", "Judgements", "Stored", "Errors", "Median, ms", "p95", "p99", "Slowest"]
    header += ["First visit, p95", "Poll, p95", "Longest between updates, s", "Server's cores"]
    print_table(f"{30 if quick else 500} judges behind one address: the post and the next page", header, rows)


if __name__ == "__main__":
    main()
