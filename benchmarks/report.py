"""The report, the dashboard and the exports, with all of Reuters in the study: `python -m benchmarks.report`.

Every figure comes from a process of its own, so that its peak memory is that of one job.
"""

import argparse
import json
import os
import random
import resource
import sys
import tempfile
import time
import urllib.request
from functools import partial

from benchmarks.common import print_table
from tests.support.data import REUTERS, data_folder
from tests.support.installation import ROOT, Installation, scratch_database

DESIGNS = ["checklist", "phrase-rating", "set-rating", "set-preference"]
PAGES_A_JUDGE = 20
ELEVEN = "synonym,random,tf,tfidf,cvalue,ncvalue,sncvalue,extractor,bc,keygraph,ranker"


def fill(slug, submissions):
    """Random votes, stored directly: judging them one by one would take minutes."""
    from judging.designs import design_of
    from judging.models import Answer, Judge, Study

    study, rng = Study.named(slug), random.Random(0)
    design, items = design_of(study.options), list(study.items.all())
    sources = range(study.sources.count())
    study.change(simulated=True, public_token=slug)

    def vote(source):
        return design.low + sum(rng.random() < 0.4 / 2 ** (source % 3) for _ in range(design.high - design.low))

    def votes_on(units, drawn):
        votes = {unit: vote(source) for source in drawn for unit in units[source]}
        if len(drawn) == 2 and all(votes.values()):
            votes[rng.choice(drawn)] = 0
        return votes

    def answer(judge, step, item):
        drawn = sorted(rng.sample(sources, 2)) if design.description.paired else sources
        units = {at: item.lists[at] if design.description.unit == "phrase" else [at] for at in drawn}
        criteria = [votes_on(units, drawn) for _ in study.options.by_criterion]
        scores = [[at, len(units[at]), *(sum(map(votes.get, units[at])) for votes in criteria)] for at in drawn]
        values = [votes[unit] for unit in criteria[0] for votes in criteria]
        marks = {"shown": list(criteria[0]), "values": values, "scores": scores}
        return Answer(study=study, judge=judge, item=item, step=step, seconds=rng.lognormvariate(3.4, 0.4), **marks)

    codes = [f"j{number}" for number in range(int(submissions) // PAGES_A_JUDGE)]
    judges = Judge.objects.bulk_create(
        Judge(study=study, code=code, done=PAGES_A_JUDGE, simulated=True) for code in codes
    )
    for start in range(0, len(judges), 200):
        pages = (
            (judge, *page) for judge in judges[start:][:200] for page in enumerate(rng.sample(items, PAGES_A_JUDGE))
        )
        Answer.objects.bulk_create(answer(*page) for page in pages)


def exclude_some(slug):
    """One judge in twenty, and a common phrase."""
    from judging.exclusions import exclude
    from judging.models import Study

    study = Study.named(slug)
    exclude(study, "careless", judges=list(study.judges.order_by("id"))[::20], phrases=[(None, "said")])


def call_in(installation, function, *arguments):
    """One of this module's functions, on that installation's database."""
    code = f"from benchmarks.report import {function}; {function}(*{list(map(str, arguments))})"
    return installation.run("shell", "--no-imports", "-c", code, PYTHONPATH=str(ROOT)).stdout


def jobs(slug):
    from django.contrib.auth.models import User
    from django.test import Client

    from analysis.report import snapshots
    from analysis.report.building import report_of
    from analysis.report.renderings import render
    from analysis.report.scope import Scope
    from analysis.votes_file.writing import export_votes, votes_as_json
    from judging.models import Study

    study, client = Study.named(slug), Client(SERVER_NAME="localhost")
    client.force_login(User.objects.get())

    def export():
        with open(f"{slug}.csv", "w", encoding="utf-8", newline="") as file:
            file.writelines(export_votes(Scope.of(study)))

    def get(path):
        assert client.get(f"/studies/{slug}/{path}").status_code in (200, 204)

    view = snapshots.View(Scope.of(study, sees_corpus=True))
    snapshots.watch(view)
    return {
        "dashboard": lambda: snapshots.refresh(view),
        "page": lambda: get(""),
        "poll": lambda: get(f"news/?seen={snapshots.watch(view).version}"),
        "documents": lambda: get("documents/"),
        "document": lambda: get("documents/0/"),
        "json": lambda: render(report_of(Scope.of(study)), "json"),
        "export": export,
        "api": lambda: sum(len(piece.encode()) for piece in votes_as_json(Scope.of(study))),
    }


def reading(slug):
    """Apart from the other jobs, whose libraries would count as its memory."""
    from analysis.votes_file.reading import read_criteria

    return lambda: read_criteria(f"{slug}.csv")[0].votes.phrases


def measure(slug, job, repeats):
    """The least CPU time of some runs."""
    work, times = reading(slug) if job == "read" else jobs(slug)[job], []
    for _ in range(int(repeats)):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    print(json.dumps([min(times), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024]))


def delay(installation, url, slug):
    """Seconds from a stored vote to its arrival at a page that polls as the dashboard does; the worst of three."""

    def poll(seen=""):
        with urllib.request.urlopen(f"{url}/results/{slug}/news/?seen={seen}") as response:
            return response.headers["Results-Version"]

    urllib.request.urlopen(f"{url}/results/{slug}/").close()
    delays = []
    for _ in range(3):
        seen = poll()
        installation.run("simulate", slug, "--submissions", 1, "--judges", 1)
        start = time.monotonic()
        time.sleep(1)
        while poll(seen) == seen:
            time.sleep(1)
        delays.append(time.monotonic() - start)
    return max(delays)


def benchmark(installation, sizes):
    call = partial(call_in, installation)

    def row(name, design, job, repeats, unit="s"):
        found = [json.loads(call("measure", f"{design}-{size}", job, repeats)) for size in sizes]
        times = [f"{seconds:.2f} s" if unit == "s" else f"{1000 * seconds:.1f} ms" for seconds, _ in found]
        return [name, *times, f"{found[1][0] / found[0][0]:.1f}×", f"{found[1][1]:.0f} MB"]

    installation.add_researcher()
    installation.run("import_corpus", data_folder() / REUTERS, "--name", "reuters")
    installation.run("extract", "reuters", "--methods", ELEVEN)
    for design in DESIGNS:
        for size in sizes:
            options = ["--corpus", "reuters", "--sources", "author,synonym,random", "--design", design]
            installation.run("create_study", f"{design}-{size}", *options)
            call("fill", f"{design}-{size}", size)
    for size in sizes:
        four = [f"--criterion=C{number}: Is it good?" for number in range(4)]
        installation.run("create_study", f"four-{size}", "--corpus=reuters", "--sources=author,synonym,random", *four)
        call("fill", f"four-{size}", size)
        installation.run("create_study", f"twelve-{size}", "--corpus=reuters", f"--sources=author,{ELEVEN}")
        call("fill", f"twelve-{size}", size)
        call("exclude_some", f"twelve-{size}")
    rows = [row(f"Rendering the first page: {design}", design, "dashboard", 3) for design in DESIGNS]
    rows += [
        row("Twelve sources and exclusions", "twelve", "dashboard", 1),
        row("Opening an unchanged dashboard", "checklist", "page", 20, "ms"),
        row("Polling an unchanged dashboard", "checklist", "poll", 20, "ms"),
        row("The list of judged documents", "checklist", "documents", 5, "ms"),
        row("One document's votes", "checklist", "document", 5, "ms"),
        row("The first page with four criteria", "four", "dashboard", 2),
        row("The whole report as JSON", "checklist", "json", 2),
        row("The same with four criteria", "four", "json", 2),
        row("Exporting the votes", "checklist", "export", 2),
        row("The API's votes", "checklist", "api", 2),
        row("Reading that file", "checklist", "read", 2),
    ]
    with installation.serve() as server:
        delays = [delay(installation, server.url, f"checklist-{size}") for size in sizes]
    rows.append(["A new vote shows (wall time)", *(f"{seconds:.1f} s" for seconds in delays), "", ""])
    header = ["CPU time", *(f"{size:,} submissions" for size in sizes), "Growth", "Peak memory"]
    return header, rows


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a tenth of the votes")
    parser.add_argument("--postgres", action="store_true", help="on the server that TEST_POSTGRES_URL names")
    options = parser.parse_args()
    if options.postgres and not os.environ.get("TEST_POSTGRES_URL"):
        sys.exit("Set TEST_POSTGRES_URL.")
    server = os.environ["TEST_POSTGRES_URL"] if options.postgres else None
    with tempfile.TemporaryDirectory() as home, scratch_database(server) as url:
        installation = Installation(home, url, OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
        sizes = [1_000, 10_000] if options.quick else [10_000, 100_000]
        print_table(f"The report on {'PostgreSQL' if url else 'SQLite'}", *benchmark(installation, sizes))


if __name__ == "__main__":
    main()
