"""500 judges behind one address arrive within a minute, and each submits every ten seconds, while researchers are busy.

The targets: the judges' p95 is under 100 ms, no judge waits 2 s, and the researchers' median wait is under 2 s.
The server has its default settings and limits, and shares the machine with this program and with PostgreSQL.
"""

import argparse
import random
import re
import statistics
import tempfile
import time
import uuid
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import chain, cycle
from typing import NamedTuple

from benchmarks.common import cpu_seconds, print_table
from benchmarks.report import call_in
from tests.support.blows import write_corpus
from tests.support.cluster import own_cluster
from tests.support.crowd import query
from tests.support.data import REUTERS, data_folder
from tests.support.http_judges import Judge
from tests.support.installation import SAMPLE, Installation
from tests.support.visitors import new_token, sign_in, visitor

EVERY = 10  # seconds between a judge's submissions
DATABASES = ["SQLite", "PostgreSQL"]
STUDIES = {"open": [], "quota": ["--per-document", 3, "--per-judge", 40]}
DOWNLOADS = ["download/report.xlsx", "download/votes.csv", "download/report.html", "settings/archive/"]


class Size(NamedTuple):
    judges: int
    arrival: int  # seconds within which they arrive
    submissions: int  # of each judge
    large_sources: int  # of the study that the researchers read
    large_submissions: int


FULL, QUICK = Size(500, 60, 12, 20, 4_000), Size(20, 5, 2, 3, 200)


class Waits:
    def __init__(self):
        self.seconds, self.errors = defaultdict(list), Counter()

    @contextmanager
    def timing(self, kind, due):
        """From when it was due, so that a slow server cannot thin out its own load."""
        time.sleep(max(0, due - time.monotonic()))
        try:
            yield
        except Exception as error:
            self.errors[f"{kind}: {error!r}"] += 1
        else:
            self.seconds[kind].append(time.monotonic() - due)

    def all(self):
        return list(chain(*self.seconds.values()))


def judge(server, slug, arrival, submissions, rng, waits):
    """A first visit includes the page's styles and scripts, and a submission includes the next page."""
    with waits.timing("First visit", arrival):
        browser = Judge(server.port, f"/s/{slug}/", rng)
        assert {browser.request(asset)[0] for asset in re.findall(r'"(/static/[^"]+)"', browser.page)} == {200}
    for number in range(1, submissions + 1):
        with waits.timing("Submission", arrival + EVERY * number):
            browser.judge()


def researchers(server, slug, upload):
    """What each of them does again and again, with its kind."""
    sign_in(session := visitor(), f"{server.url}/studies/")
    token, choices = new_token(session, f"{server.url}/", slug), cycle([True, False])

    def call(path, method="GET", **options):
        with visitor() as browser:
            answer = browser.request(method, f"{server.url}/{path}", headers=token, cookies=session.cookies, **options)
        assert answer.status_code < 300, f"{path}: {answer.status_code}"

    def upload_and_create():
        name = uuid.uuid4().hex
        call(f"api/corpora/{name}/upload", "POST", files={"file": ("corpus.jsonl", upload.read_bytes())})
        call("api/studies", "POST", json={"slug": name, "corpus": "small", "sources": ["author", "random1"]})

    def change():  # so that the large study needs a new dashboard
        call("api/studies/large/judges", "POST", json={"different_people": next(choices)})

    return [
        *[("Results page", partial(call, f"studies/{study}/")) for study in ("large", slug)] * 5,
        *[("Download", partial(call, f"studies/large/{path}")) for path in DOWNLOADS] * 2,
        *[("API", partial(call, f"api/studies/large/{path}")) for path in ("report", "votes")],
        ("Corpus page", partial(call, "corpora/news/")),
        ("Public page", partial(call, "results/large/")),
        ("Upload and new study", upload_and_create),
        ("Change", change),
    ]


def research(kind, work, end, waits):
    while (due := time.monotonic() + 1) < end:
        with waits.timing(kind, due):
            work()


def run(server, slug, size, work):
    """The judges' waits, and the researchers'."""
    start, judging, researching = time.monotonic() + 1, Waits(), Waits()
    end = start + size.arrival + EVERY * size.submissions
    with ThreadPoolExecutor(size.judges + len(work)) as people:
        for rng in map(random.Random, range(size.judges)):
            people.submit(judge, server, slug, start + rng.uniform(0, size.arrival), size.submissions, rng, judging)
        for kind, piece in work:
            people.submit(research, kind, piece, end, researching)
    return judging, researching


def prepare(installation, size):
    """Gives a file to upload."""
    installation.run("import_corpus", data_folder() / REUTERS if size is FULL else SAMPLE, "--name", "news")
    installation.run("extract", "news", "--methods", "synonym,random")
    installation.add_researcher()
    upload = write_corpus(installation.home / "small.jsonl", size.large_submissions // 4)
    installation.run("import_corpus", upload, "--name", "small")
    sources = {seed: f"random{seed}" for seed in range(1, size.large_sources)}
    for seed, name in sources.items():
        installation.run("extract", "small", "--methods", "random", "--seed", seed, "--source", name, "--top", 5)
    installation.run("create_study", "large", "--corpus", "small", "--sources", ",".join(["author", *sources.values()]))
    call_in(installation, "fill", "large", size.large_submissions)
    return upload


def measure(installation, slug, size, upload):
    """A row for the judges' table, and the median wait of each kind of researcher."""
    quota = STUDIES[slug]
    if quota and size is QUICK:  # the sample has too few documents for the full quota
        quota = ["--per-document", 10, "--per-judge", 10]
    installation.run("create_study", slug, "--corpus", "news", "--sources", "author,synonym,random", *quota)
    with installation.serve() as server:
        work, began, before = researchers(server, slug, upload), time.monotonic(), cpu_seconds(server.process.pid)
        judging, researching = run(server, slug, size, work)
        cores = (cpu_seconds(server.process.pid) - before) / (time.monotonic() - began)
    errors = judging.errors + researching.errors
    for error, times in errors.most_common(3):
        print(f"{times} times {error}")
    sql = f"SELECT COUNT(*) FROM judging_answer JOIN judging_study s ON s.id = study_id WHERE slug = '{slug}'"
    submissions, visits = (
        statistics.quantiles(judging.seconds[kind], n=100, method="inclusive") for kind in ("Submission", "First visit")
    )
    row = [f"{len(judging.seconds['Submission']):,}", f"{query(installation, sql)[0][0]:,}", errors.total()]
    row += [f"{seconds * 1000:,.0f}" for seconds in (submissions[49], submissions[94], visits[94], max(judging.all()))]
    kinds = {"All requests": researching.all(), **dict(sorted(researching.seconds.items()))}
    return [*row, f"{cores:.2f}"], {kind: f"{statistics.median(waits):.2f}" for kind, waits in kinds.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="20 judges on the sample, for 25 seconds.")
    parser.add_argument("--database", choices=DATABASES, help="Default: both.")
    parser.add_argument("--study", choices=STUDIES, help="Default: both.")
    arguments = parser.parse_args()
    size, rows, medians = QUICK if arguments.quick else FULL, [], {}
    for name in [arguments.database] if arguments.database else DATABASES:
        with tempfile.TemporaryDirectory() as home, own_cluster() if name == "PostgreSQL" else nullcontext() as cluster:
            installation = Installation(home, cluster and cluster.url, KEYJURY_RATE_LIMIT="")
            upload = prepare(installation, size)
            for slug in [arguments.study] if arguments.study else STUDIES:
                row, medians[f"{name}, {slug}"] = measure(installation, slug, size, upload)
                rows.append([name, slug, *row])
    header = ["Database", "Study", "Submissions", "Stored", "Errors", "Median, ms", "p95", "First visit, p95"]
    header += ["Slowest", "Server's cores"]
    print_table(f"The waits of {size.judges} judges", header, rows)
    kinds = dict.fromkeys(chain(*medians.values()))
    rows = [[kind, *(column.get(kind, "failed") for column in medians.values())] for kind in kinds]
    print_table("The researchers' median waits, in seconds", ["", *medians], rows)


if __name__ == "__main__":
    main()
