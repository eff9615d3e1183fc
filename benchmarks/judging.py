"""Server CPU for one submission (the post, then the next page), beside Potato."""

import argparse
import os
import random
import re
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

import psycopg2

from benchmarks import potato
from benchmarks.common import cpu_seconds, print_table
from extraction.corpora.files import files_of
from extraction.corpora.formats import read_corpus
from extraction.corpora.options import Columns
from judging.setup.presets import PRESETS
from tests.support.data import REUTERS, data_folder
from tests.support.http_judges import Browser, Judge
from tests.support.installation import Installation, scratch_database

POTATO = "Potato 2.12.1"
CROWDED, FAR_ALONG = "Checklist holding many submissions", "Checklist, one judge far along"
CRITERIA = [word for written in PRESETS["criteria"].options.criterion for word in ("--criterion", written)]
STUDIES = {
    "Checklist": [],
    "Phrase rating": ["--design", "phrase-rating"],
    "Set rating": ["--design", "set-rating"],
    "Set preference": ["--design", "set-preference"],
    "Checklist with a quota and attention checks": ["--per-document", 3, "--per-judge", 1000, "--attention-checks"],
    CROWDED: [],
    FAR_ALONG: [],
    "Checklist, three criteria": CRITERIA,
    "Phrase rating, three criteria": ["--design", "phrase-rating", *CRITERIA],
    "Set rating, three criteria": ["--preset", "criteria"],
    "Set preference, three criteria": ["--design", "set-preference", *CRITERIA],
}
JUDGES = 8


def backends(url):
    """PostgreSQL's processes for this database, whose work is part of a submission's cost."""
    if not url:
        return []
    with closing(psycopg2.connect(url)) as connection, connection.cursor() as cursor:
        cursor.execute(
            "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
        return [pid for (pid,) in cursor]


def cost(process, url, judges, count):
    """Milliseconds of CPU per submission."""
    for judge in judges:  # the server drops a connection that is idle during the others' turns
        judge.connection.close()
    before = cpu_seconds(process.pid, backends(url))
    for turn in range(count):
        judges[turn % len(judges)].judge()
    return (cpu_seconds(process.pid, backends(url)) - before) * 1000 / count


def first_visit(port, path):
    browser = Browser(port)
    page = browser.request(path)[1]
    files = [page, *(browser.request(asset)[1] for asset in re.findall(r'"(/static/[^"]+)"', page))]
    return f"{sum(len(file.encode()) for file in files) / 1000:.1f} KB in {len(files)} requests"


def start_keyjury(stack, folder, server_url, names, scale):
    """For each study: its server's process, its database's URL and its judges, warmed up. Also the server's port."""
    rng, url = random.Random(0), stack.enter_context(scratch_database(server_url))
    ours = Installation(folder, url, KEYJURY_RATE_LIMIT="1000000")
    ours.run("import_corpus", data_folder() / REUTERS, "--name", "reuters")
    ours.run("extract", "reuters", "--methods", "synonym,random")
    slugs = {name: f"s{number}" for number, name in enumerate(names)}
    for name, slug in slugs.items():
        ours.run("create_study", slug, "--corpus", "reuters", "--sources", "author,synonym,random", *STUDIES[name])
    if CROWDED in slugs:
        ours.run("simulate", slugs[CROWDED], "--submissions", 100_000 // scale, "--judges", 2000)
    server, found = stack.enter_context(ours.serve()), {}
    for name, slug in slugs.items():
        judges = [Judge(server.port, f"/s/{slug}/", rng) for _ in range(1 if name == FAR_ALONG else JUDGES)]
        found[name] = server.process, url, judges
        cost(*found[name], 5000 // scale if name == FAR_ALONG else 100)
    return found, server.port


def start_potato(stack, folder):
    with files_of(data_folder() / REUTERS) as files:
        records = read_corpus(files, Columns()).records
        documents = [{"id": record.key, "text": f"{record.title}\n{record.text}"} for record in records]
    process, port = stack.enter_context(potato.serve(folder, documents))
    contestant = process, None, [potato.Judge(port, f"judge{number}") for number in range(JUDGES)]
    cost(*contestant, JUDGES)
    return contestant


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="Fewer and shorter turns.")
    parser.add_argument("--checklist", action="store_true", help="Only the plain checklist and Potato.")
    arguments = parser.parse_args()
    rounds, count, scale = (3, 200, 20) if arguments.quick else (5, 600, 1)
    names = ["Checklist"] if arguments.checklist else list(STUDIES)
    servers = {"SQLite": None} | ({"PostgreSQL": url} if (url := os.environ.get("TEST_POSTGRES_URL")) else {})
    with tempfile.TemporaryDirectory() as temporary, ExitStack() as stack:
        peer = start_potato(stack, Path(temporary, "potato"))
        for database, server_url in servers.items():
            with ExitStack() as ours:
                found, port = start_keyjury(ours, Path(temporary, database), server_url, names, scale)
                visit = first_visit(port, "/s/s0/")
                # In turns, so that a busy moment on the machine falls on all alike.
                turns = [
                    [*(cost(*contestant, count) for contestant in found.values()), cost(*peer, count // 10)]
                    for _ in range(rounds)
                ]
            costs = dict(zip([*found, POTATO], map(median, zip(*turns, strict=True)), strict=True))
            rows = [[name, f"{ms:.2f}", f"{costs[POTATO] / ms:.1f}"] for name, ms in costs.items()]
            print_table(f"A submission on {database}", ["", "CPU, ms", "Potato's time ÷ this"], rows)
    print(f"\nA first visit: {visit}.")


if __name__ == "__main__":
    main()
