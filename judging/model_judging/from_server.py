"""Asking the server for a model's votes. A second run carries on where the first one stopped."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import ceil
from typing import Any

from extraction.common.progress import Progress, silent
from extraction.common.wording import count
from extraction.errors import Note, UserError
from extraction.llm.asking import Result, ask_all
from extraction.llm.failures import NO_REPLY, described, is_settled
from extraction.llm.server import named_server
from extraction.llm.settings import Settings, checked_name
from judging.model_judging import storing
from judging.model_judging.pages import Pages, Task
from judging.models import Study

RECORDED = ("temperature", "max_tokens", "context")
REFRESH = 5.0  # seconds between two renderings of the dashboard
SAMPLED_PAGES = 1000  # from which a quick notice is estimated


class ModelRun:
    def __init__(self, study: Study, given: Mapping[str, Any]) -> None:
        """`given` has the fields of `Settings`, and perhaps a `name` and a `limit`. Nothing is sent or stored yet."""
        self.server, self.study, self.settings = named_server(), study, Settings.of(given)
        self.pages, self.name = Pages(study), checked_name(given.get("name") or self.settings.model)
        self.items = self.pages.item_keys(given.get("limit", 0))
        self.read_record()
        self.refreshed = time.monotonic()

    def read_record(self) -> None:
        recorded = {name: getattr(self.settings, name) for name in RECORDED}
        self.judge = storing.judge_for(self.pages, self.name, self.settings.model, recorded)
        self.earlier = storing.stored_failures(self.judge)

    def unasked(self, items: Sequence[int]) -> Iterator[Task]:
        """Documents with a failure come last, so that a text which breaks the server cannot block the rest."""
        failed = {item for (item, _), failure in self.earlier.items() if failure}
        for task in self.pages.tasks(sorted(items, key=failed.__contains__)):
            if not is_settled(self.earlier.get(task.key, NO_REPLY), self.settings.retry):
                yield task

    def size(self, step: int = 1) -> tuple[int, int]:
        """The requests that are left, and their tokens. With a step, both are estimated from a sample."""
        sample = self.items[::step]
        tokens = [task.request.tokens for task in self.unasked(sample)]
        return len(tokens) * len(self.items) // len(sample), sum(tokens) * len(self.items) // len(sample)

    def notice(self) -> str:
        """Quick enough for a page, however large the study is."""
        step = ceil(len(self.items) * len(list(self.pages.tasks(self.items[:1]))) / SAMPLED_PAGES) or 1
        requests, tokens = self.size(step)
        if step == 1:
            return self.server.notice(self.settings.model, requests, tokens)
        if not requests:  # the sample has been asked, but perhaps not every document
            return f"Any pages that are left will be sent to {self.server.url} with their documents' texts."
        return f"{self.server.notice(self.settings.model, requests, tokens)} Both figures come from a sample."

    def run(self, progress: Progress = silent, announce: Callable[[str], None] = print) -> tuple[str, list[Note]]:
        with storing.exclusively(self.study, self.name):
            self.read_record()  # another run may have ended since
            total, tokens = self.size()
            announce(self.server.notice(self.settings.model, total, tokens))
            if total:
                self.judge.save()
            try:
                requests = ((task, task.request) for task in self.unasked(self.items))
                problem = ask_all(self.server, self.settings, requests, self.store, lambda done: progress(done, total))
                if not self.judge.answers.filter(failure="").exists():
                    failures = self.judge.failures()
                    said = (
                        f"{self.name} gave no votes on {count(sum(failures.values()), 'page')}: {described(failures)}."
                    )
                    raise UserError(f"{said} {problem}".strip())
            finally:
                if not self.judge.answers.filter(failure="").exists():  # so that the next run asks again
                    self.judge.delete()
                storing.announce_change(self.study)
        return storing.summary(self.judge, problem)

    def store(self, results: list[tuple[Task, Result]]) -> None:
        storing.store(self.judge, [each for found in results for each in storing.answers_to(self.pages, *found)])
        if time.monotonic() > self.refreshed + REFRESH:
            self.refreshed = time.monotonic()
            storing.announce_change(self.study)
