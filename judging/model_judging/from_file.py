"""A model's votes without a server: its pages go out as a file, and its answers come back as one."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from extraction.common.progress import Progress, silent
from extraction.corpora.files import one_file
from extraction.errors import Note, UserError
from extraction.llm.asking import Result
from extraction.llm.failures import FAILURES, NO_REPLY, Failed
from extraction.llm.messages import Request, checked, error_in, reply_in
from extraction.llm.settings import checked_name
from judging.model_judging import storing
from judging.model_judging.pages import Pages
from judging.models import ModelAnswer, Study

FORM = 'Each line must look like {"id": "the id of a task", "reply": the model\'s reply}.'
UNKNOWN = "with an id of no task in this study, perhaps because its wording has changed"


def export_tasks(study: Study, limit: int = 0, remaining: str = "") -> Iterator[str]:
    """JSON Lines. Apart from its id, a line is the body of a request for a chat completion, without the model.

    With a model's name as `remaining`, only the tasks on which it has no votes.
    """
    pages = Pages(study)
    stored = storing.stored_failures(storing.named(study, remaining)) if remaining else {}
    tasks = (task for task in pages.tasks(pages.item_keys(limit)) if stored.get(task.key) != "")
    return (json.dumps({"id": task.id, **task.request.body()}, ensure_ascii=False) + "\n" for task in tasks)


def import_votes(
    study: Study, path: str | Path, model: str, name: str = "", progress: Progress = silent
) -> tuple[str, list[Note]]:
    """Nothing is stored unless the whole file belongs to this study. Votes that are stored already stay."""
    pages, model, name = Pages(study), checked_name(model), checked_name(name or model)
    with one_file(path) as file:
        given = AnswersFile(file.text())
    if not given.replies:
        raise UserError(f"{file} holds no answers. {given.bad_lines()} {FORM}")
    with storing.exclusively(study, name):
        judge = storing.judge_for(pages, name, model, {})
        earlier, unread, kept = storing.stored_failures(judge), dict(given.replies), 0
        answers: list[ModelAnswer] = []
        failed: list[tuple[int, str]] = []
        for task in pages.tasks(pages.item_keys()):
            progress(len(given.replies) - len(unread), len(given.replies))
            if task.id not in unread:
                continue
            line, reply = unread.pop(task.id)
            if earlier.get(task.key) == "":
                kept += 1
                continue
            answers += storing.answers_to(pages, task, result_of(reply, task.request))
            if answers[-1].failure:
                failed.append((line, FAILURES[answers[-1].failure]))
        given.faults += [(line, UNKNOWN) for line, _ in unread.values()]
        foreign = bool(given.faults)
        given.faults += failed
        if foreign:
            raise UserError(f"Nothing was imported from {file}. {given.bad_lines()} {FORM}")
        if all(answer.failure for answer in answers) and "" not in earlier.values():
            raise UserError(f"No reply in {file} fits the schema in its task's response_format. {given.bad_lines()}")
        judge.save()
        storing.store(judge, answers)
        storing.announce_change(study)
    said, notes = storing.summary(judge, given.bad_lines())
    if kept:
        notes.append(Note(f"It had votes for {kept:,} of these tasks already. The earlier votes were kept."))
    return said, notes


class AnswersFile:
    """JSON Lines, or one JSON list. Reading goes on after a fault, so that every bad line can be named at once."""

    def __init__(self, text: str) -> None:
        self.replies: dict[str, tuple[int, Any]] = {}  # by task, with the line
        self.faults: list[tuple[int, str]] = []
        if (whole := parsed(text)) is None:
            lines = [(number, line.strip("\ufeff \t\r")) for number, line in enumerate(text.split("\n"), 1)]
            self.unit = "line"
            records = [(number, parsed(line)) for number, line in lines if line and not line.startswith("```")]
        else:
            self.unit = "answer"
            records = list(enumerate(whole if isinstance(whole, list) else [whole], 1))
        for number, record in records:
            match record:
                case {"id": str(task), "reply": reply}:
                    first, known = self.replies.setdefault(task.strip(), (number, reply))
                    if known != reply:
                        self.faults += [(each, "with two different replies for one task") for each in (first, number)]
                case None:
                    self.faults.append((number, "with no valid JSON"))
                case _:
                    self.faults.append((number, "without an id or a reply"))

    def bad_lines(self) -> str:
        """A sentence for each cause, such as `Lines with no valid JSON: 2, 5 to 9.`"""
        by_cause = defaultdict(list)
        for number, cause in sorted(set(self.faults)):
            by_cause[cause].append(number)
        return " ".join(f"{self.unit.title()}s {cause}: {ranges(numbers)}." for cause, numbers in by_cause.items())


def ranges(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)


def parsed(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


def result_of(reply: Any, request: Request) -> Result:
    """A reply is the model's object, its text, or the server's whole response. Null stands for none."""
    if reply is None:
        return Result({}, NO_REPLY)
    whole = isinstance(reply, dict) and isinstance(reply.get("choices"), list)
    try:
        return Result(reply_in(reply, request) if whole else checked(reply, request))
    except Failed as failed:
        return Result({}, NO_REPLY if error_in(reply, 200) else failed.kind)
