"""Server CPU for one judgement (the post, then the next page), beside bare Django and Potato."""

import argparse
import os
import random
import re
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

import psycopg2

from benchmarks import potato
from benchmarks.common import cpu_seconds, print_table
from extraction.corpora.files import files_of
from extraction.corpora.formats import read_corpus
from extraction.corpora.tabular.columns import Columns
from judging.setup.presets import PRESETS
from tests.support.data import REUTERS, data_folder
from tests.support.http_judges import Browser, Judge
from tests.support.installation import ROOT, Installation, scratch_database

BARE = "Bare Django"
CRITERIA = [word for written in PRESETS["criteria"].options.criterion for word in ("--criterion", written)]
STUDIES = {
    "Checklist": [],
    "Phrase rating": ["--design", "phrase-rating"],
    "Set rating": ["--design", "set-rating"],
    "Set preference": ["--design", "set-preference"],
    "Checklist with a quota and attention checks": ["--per-document", 3, "--per-judge", 1000, "--attention-checks"],
    "Checklist holding many submissions": [],
    "Checklist, one judge far along": [],
    "Checklist, three criteria": CRITERIA,
    "Phrase rating, three criteria": ["--design", "phrase-rating", *CRITERIA],
    "Set rating, three criteria": ["--preset", "criteria"],
    "Set preference, three criteria": ["--design", "set-preference", *CRITERIA],
}
JUDGES = 8


def backends(url):
    """PostgreSQL's processes for this database, whose work is part of a judgement's cost."""
    if not url:
        return []
    with closing(psycopg2.connect(url)) as connection, connection.cursor() as cursor:
        cursor.execute(
            "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
        return [pid for (pid,) in cursor]


def cost(process, url, judges, count):
    """Milliseconds of CPU a judgement."""
    before = cpu_seconds(process.pid, backends(url))
    for turn in range(count):
        judges[turn % len(judges)].judge()
    return (cpu_seconds(process.pid, backends(url)) - before) * 1000 / count


def first_visit(port, path):
    browser = Browser(port)
    page = browser.request(path)[1]
    files = [page, *(browser.request(asset)[1] for asset in re.findall(r'"(/static/[^"]+)"', page))]
    return f"{sum(len(file.encode()) for file in files) / 1000:.1f} KB in {len(files)} requests"


def serve_bare(home, url):
    bare = Installation(home, None, [sys.executable, "-m", "benchmarks.bare"], PYTHONPATH=str(ROOT))
    return bare.serve(DATABASE_URL=url or "")


def contestants(stack, folder, server_url, quick):
    """For each: its server's process, its database's URL and its judges, warmed up."""
    rng, scale = random.Random(0), 20 if quick else 1
    url = stack.enter_context(scratch_database(server_url))
    ours = Installation(folder / "ours", url, KEYJURY_RATE_LIMIT="1000000")
    ours.run("import_corpus", data_folder() / REUTERS, "--name", "reuters")
    ours.run("extract", "reuters")
    for number, options in enumerate(STUDIES.values()):
        ours.run("create_study", f"s{number}", "--corpus", "reuters", "--sources", "author,synonym,random", *options)
    ours.run("simulate", "s5", "--submissions", 100_000 // scale, "--judges", 2000)
    server = stack.enter_context(ours.serve())

    bare_url = stack.enter_context(scratch_database(server_url))
    floor = stack.enter_context(serve_bare(folder / "bare", bare_url))
    found = {BARE: (floor.process, bare_url, [Judge(floor.port, "/healthz", rng) for _ in range(JUDGES)])}
    for number, name in enumerate(STUDIES):
        found[name] = (
            server.process,
            url,
            [Judge(server.port, f"/s/s{number}/", rng) for _ in range(1 if number == 6 else JUDGES)],
        )
    for name, contestant in found.items():
        cost(*contestant, 5000 // scale if "far along" in name else 100)
    return found, first_visit(server.port, "/s/s0/")


def potato_cost(folder, count):
    with files_of(data_folder() / REUTERS) as files:
        records = read_corpus(files, Columns()).records
        documents = [{"id": record.key, "text": f"{record.title}\n{record.text}"} for record in records]
    with potato.serve(folder / "potato", documents) as (process, port):
        judges = [potato.Judge(port, f"judge{number}") for number in range(JUDGES)]
        cost(process, None, judges, JUDGES)
        return cost(process, None, judges, count)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    quick = parser.parse_args().quick
    rounds, count = (3, 200) if quick else (5, 600)
    servers = {"SQLite": None} | ({"PostgreSQL": url} if (url := os.environ.get("TEST_POSTGRES_URL")) else {})
    with tempfile.TemporaryDirectory() as temporary:
        peer = potato_cost(Path(temporary), count // 5)
        for database, server_url in servers.items():
            with ExitStack() as stack:
                found, visit = contestants(stack, Path(temporary) / database, server_url, quick)
                # In turns, so that a busy moment on the machine falls on all alike.
                turns = [[cost(*contestant, count) for contestant in found.values()] for _ in range(rounds)]
            costs = dict(zip(found, map(median, zip(*turns, strict=True)), strict=True)) | {"Potato 2.12.1": peer}
            rows = [
                [name, f"{ms:.2f}", f"{ms / costs[BARE]:.2f}", f"{ms / costs['Checklist']:.2f}"]
                for name, ms in costs.items()
            ]
            print_table(f"A judgement on {database}", ["", "CPU, ms", "× bare Django", "× the checklist"], rows)
    print(f"\nA first visit: {visit}.")


if __name__ == "__main__":
    main()
