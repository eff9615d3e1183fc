"""The faults themselves, dealt to a server of our own while a crowd judges. Tests and the benchmark share them."""

import json
import os
import random
import resource
import signal
from contextlib import ExitStack, suppress

import psutil

from tests.support.crowd import query
from tests.support.installation import SAMPLE, free_port, wait_until

KINDS = ["judges", "researchers", "background"]


def kind_of(worker):
    if "worker" in worker.cmdline():
        return "background"
    return "researchers" if worker.nice() > os.nice(0) else "judges"


class Service:
    """A server that comes back on the same port, as under systemd."""

    def __init__(self, installation, rate_limit="0"):  # a crowd without pauses is faster than any hall of people
        self.installation, self.port, self.stack, self.rate_limit = installation, free_port(), ExitStack(), rate_limit

    def __enter__(self):
        serving = self.installation.serve("--workers", 2, port=self.port, KEYJURY_RATE_LIMIT=self.rate_limit)
        self.server = self.stack.enter_context(serving)
        wait_until(lambda: [len(self.workers(kind)) for kind in KINDS] == [2, 2, 1])
        return self

    def __exit__(self, *details):
        self.stack.close()

    def workers(self, *kinds):
        """The web workers are the children of two gunicorn masters."""
        found = []
        for child in self.processes():
            with suppress(psutil.NoSuchProcess):
                is_master = child.ppid() == self.server.process.pid and kind_of(child) != "background"
                if is_alive(child) and not is_master and kind_of(child) in kinds:
                    found.append(child)
        return found

    def processes(self):
        return psutil.Process(self.server.process.pid).children(recursive=True)

    def kill_worker(self, kind="judges"):
        """The oldest, which has most of the judges' connections. Returns when it has been replaced."""
        before = self.workers(kind)
        min(before, key=psutil.Process.create_time).kill()
        wait_until(lambda: set(self.workers(kind)) - set(before) and len(self.workers(kind)) == len(before))

    def kill_everything(self):
        processes = self.processes()
        os.killpg(self.server.process.pid, signal.SIGKILL)
        wait_until(lambda: not any(map(is_alive, processes)))
        self.stack.close()
        self.__enter__()

    def does_chores(self):
        """Wait until the background worker has released places that ran out long ago."""
        held = "FROM judging_place WHERE held_until IS NOT NULL"
        overdue = f"UPDATE judging_place SET held_until = '2000-01-01' WHERE id IN (SELECT id {held}) RETURNING 1"
        assert query(self.installation, overdue)
        wait_until(lambda: not query(self.installation, f"SELECT 1 {held}"))

    def limit_files(self, size=resource.RLIM_INFINITY):
        """As a full disk: no write may reach beyond that place in any file. Without a size there is room again."""
        for process in self.workers(*KINDS):
            process.rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def write_corpus(path, size):
    """Documents made of the sample's sentences."""
    rng, items = random.Random(0), [json.loads(line) for line in SAMPLE.read_text().splitlines()]
    sentences = [sentence for item in items for sentence in item["text"].split(". ")]
    with path.open("w") as file:
        for _ in range(size):
            text = ". ".join(rng.sample(sentences, 8))
            print(json.dumps({"text": text, "keyphrases": rng.choice(items)["keyphrases"]}), file=file)
    return path


def heavy_work(corpus):
    """Commands that write or read a great deal, in an order in which they can run."""
    return {
        "import": ["import_corpus", corpus, "--name", "large"],
        "extraction": ["extract", "large", "--methods", "tf,random"],
        "new study": ["create_study", "large", "--corpus", "large", "--sources", "author,tf,random"],
        "export of a study": ["export_study", "large", "large.zip"],
        "export of the live votes": ["export_votes", "free"],
        "backup": ["backup", "large.backup"],
    }
