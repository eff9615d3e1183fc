"""Experts correct their answers while the server is killed. They send again whatever got no reply."""

import csv
import io
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from itertools import pairwise
from random import Random

from tests.support.http_judges import Judge, answer_to
from tests.support.installation import wait_until


def test_a_killed_server_neither_loses_nor_doubles_a_correction(studies, service):
    studies.run(
        "create_study",
        "experts",
        "--corpus",
        "news",
        "--sources",
        "author,tf",
        "--recruiter",
        "invitation",
        "--comments",
    )
    links = dict(line.split("\t") for line in studies.run("invite", "experts", "Ann", "Bo", "Cy").stdout.splitlines())
    acknowledged, setbacks, stop = dict.fromkeys(links, 0), [], threading.Event()

    def work(name):
        judge = Judge(service.port, links[name][links[name].index("/s/") :], Random(0))
        judge.judge()
        (address,) = re.findall(r'href="([^"]*document=\d+)"', judge.request("/s/experts/answers/")[1])
        form = answer_to(judge.request(address)[1], judge.rng)

        def sent():
            try:
                return judge.request("/s/experts/", [*form, ("comment", acknowledged[name] + 1)])[0] == 302
            except (OSError, HTTPException):
                setbacks.append(name)

        while not stop.is_set():
            wait_until(sent, 180)
            acknowledged[name] += 1

    def go_on():
        before = dict(acknowledged)
        wait_until(lambda: all(acknowledged[name] > before[name] + 3 for name in links))

    with ThreadPoolExecutor(3) as pool:
        working = [pool.submit(work, name) for name in links]
        try:
            go_on()
            service.kill_everything()
            go_on()
        finally:
            stop.set()
    assert [each.result() for each in working] == [None] * 3 and setbacks
    history = list(csv.DictReader(io.StringIO(studies.run("experts", "experts", "--corrections").stdout)))
    for name, last in acknowledged.items():
        comments = [(row["before"], row["after"]) for row in history if (row["name"], row["kind"]) == (name, "comment")]
        assert comments == list(pairwise(["", *map(str, range(1, last + 1))]))
    table = csv.DictReader(io.StringIO(studies.run("experts", "experts").stdout), delimiter="\t")
    assert {row["name"]: (row["done"], int(row["corrections"])) for row in table} == {
        name: ("1", last) for name, last in acknowledged.items()
    }
