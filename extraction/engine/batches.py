"""Runs any number of methods over a stream of documents, which it tokenises once."""

import logging
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import starmap
from tempfile import SpooledTemporaryFile
from typing import Any

from extraction.common.progress import Progress, silent
from extraction.engine.frequencies import SPOOL_BYTES, Frequencies, FrequencyCounter
from extraction.engine.workers import Mapper
from extraction.errors import UserError
from extraction.methods.task import Task
from extraction.text.batch import Batch, divide
from extraction.text.tokens import Text

# One document's phrases from each task.
Lists = tuple[list[str], ...]

logger = logging.getLogger(__name__)


class MethodFailed(UserError):
    """Its arguments are the cause and the number of the task, so that the other tasks can be run without it."""

    def __str__(self) -> str:
        return str(self.args[0])


def run(
    texts: Iterable[Text], tasks: Sequence[Task], size: int, mapper: Mapper = starmap, progress: Progress = silent
) -> Iterator[Lists]:
    """Yields each of the `size` documents' lists, in the order of the texts. All tasks have the same language."""
    counting = {number: task for number, task in enumerate(tasks) if hasattr(task.method.load(), "counted")}
    done, total = 0, 2 * size if counting else size

    # A slow method takes few documents at a time, so that its progress shows and it can be cancelled.
    few = [task.method.load().AT_A_TIME for task in tasks if hasattr(task.method.load(), "AT_A_TIME")]
    groups = divide(texts, min(few, default=None))

    def advance(documents: int) -> None:
        nonlocal done
        done += documents
        progress(done, total)

    def count_first() -> Iterator[tuple[bytes, list[Task]]]:
        """Document frequencies need the whole corpus, so tokenised batches wait in a temporary file until then."""
        with SpooledTemporaryFile(SPOOL_BYTES) as spool, ExitStack() as stack:
            tallies = {number: stack.enter_context(closing(FrequencyCounter())) for number in counting}
            lengths = []
            for packed, tables in mapper(_count, ((group, counting) for group in groups)):
                lengths.append(spool.write(packed))
                for tally, table in zip(tallies.values(), tables, strict=True):
                    tally.add(table)
                advance(tables[0].documents)
            for tally in tallies.values():
                tally.add_up()
            spool.seek(0)
            for batch, length in enumerate(lengths):
                informed = {number: replace(counting[number], frequencies=tallies[number][batch]) for number in tallies}
                yield spool.read(length), [informed.get(number, task) for number, task in enumerate(tasks)]

    for lists in mapper(_rank, count_first() if counting else ((group, tasks) for group in groups)):
        yield from lists
        advance(len(lists))


def _count(texts: list[Text], tasks: dict[int, Task]) -> tuple[bytes, list[Frequencies]]:
    batch = Batch(texts, next(iter(tasks.values())).language)
    tables = [
        _attempt(number, task.method.load().counted, batch.for_model(task.state), task.parameters)
        for number, task in tasks.items()
    ]
    return pickle.dumps(batch), tables


def _rank(documents: list[Text] | bytes, tasks: Sequence[Task]) -> list[Lists]:
    batch = pickle.loads(documents) if isinstance(documents, bytes) else Batch(documents, tasks[0].language)
    lists = [
        _attempt(number, task.method.load().rank, batch.for_model(task.state), task)
        for number, task in enumerate(tasks)
    ]
    return list(zip(*lists, strict=True))


def _attempt(number: int, step: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return step(*arguments)
    except UserError as error:
        raise MethodFailed(str(error), number, command=error.command) from error
    except Exception as error:
        logger.exception("%s failed", step.__module__)
        raise MethodFailed(
            f"The method failed with an internal error ({type(error).__name__}). See the log.", number
        ) from error
