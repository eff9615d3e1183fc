"""Many requests, several at a time. Each result is handed over as it arrives, so that none is lost or asked twice."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from extraction.errors import UserError
from extraction.llm.failures import NO_REPLY, Failed, Rejected
from extraction.llm.messages import Request
from extraction.llm.server import Server
from extraction.llm.settings import Settings

Key = TypeVar("Key")

BEAT = 0.5  # seconds, at most, between two chances to cancel
GRACE = 2.0  # seconds for which replies under way are still awaited after a cancellation
GIVE_UP = 20  # requests in a row without a reply
MESSAGES = 3  # how many different messages of the server are passed on


class Result(NamedTuple):
    reply: dict[str, Any]  # empty after a failure
    failure: str = ""
    seconds: float = 0
    detail: str = ""  # what the server said about the failure
    rejected: bool = False


def ask_all(
    server: Server,
    settings: Settings,
    requests: Iterable[tuple[Key, Request]],
    store: Callable[[list[tuple[Key, Result]]], None],
    progress: Callable[[int], None],
) -> str:
    """`progress` gets the number of results so far, and cancels by raising. Both are called in this thread.

    Returns what the server said about the requests that failed.
    """
    from anyio.from_thread import start_blocking_portal

    from extraction.llm.client import Client

    client, waiting = Client(server, settings), iter(requests)
    running: dict[Future[Result], Key] = {}
    done, unanswered, working = 0, 0, False
    details: list[str] = []

    def problem() -> str:
        return f"There was a problem with {server.url}. {' '.join(details[-MESSAGES:])}" if details else ""

    async def attempt(request: Request) -> Result:
        start = time.monotonic()
        try:
            return Result(await client.ask(request), seconds=time.monotonic() - start)
        except Failed as failed:
            return Result({}, failed.kind, time.monotonic() - start, failed.detail, isinstance(failed, Rejected))

    def collect(finished: Iterable[Future[Result]]) -> list[Result]:
        results = [(running.pop(future), future.result()) for future in finished if not future.exception()]
        if results:
            store(results)
        return [result for _, result in results]

    # The requests run in the portal's thread, where one that hangs can be cancelled.
    with start_blocking_portal() as portal:
        try:
            while True:
                progress(done)
                for key, request in islice(waiting, settings.concurrency - len(running)):
                    running[portal.start_task_soon(attempt, request)] = key
                if not running:
                    return problem()
                finished = wait(running, BEAT, FIRST_COMPLETED).done
                for result in collect(finished):
                    done += 1
                    if result.failure != NO_REPLY:
                        unanswered, working = 0, True
                    elif not (result.rejected and working):  # once the model has replied, a rejection is about one text
                        unanswered += 1
                    if result.detail and result.detail not in details[-MESSAGES:]:
                        details.append(result.detail)
                for future in finished:
                    future.result()  # raises what ends the whole run
                if unanswered >= GIVE_UP:
                    raise UserError(f"{problem()} Run this again to carry on.")
        finally:
            try:
                collect(wait(running, GRACE).done)
            finally:
                for future in running:
                    future.cancel()
                portal.call(client.http.aclose)
