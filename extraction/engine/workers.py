"""Where batches are worked on: in this process, on this machine's cores, or on a Dask cluster."""

import atexit
import gc
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import contextmanager
from functools import partial
from itertools import starmap
from typing import Any

from extraction.errors import UserError, missing_extra

CONNECT_SECONDS = 10

# Like itertools.starmap: lazy, and in order.
Mapper = Callable[[Callable[..., Any], Iterable[tuple]], Iterator[Any]]


@contextmanager
def workers(jobs: int = 1, cluster: str | None = None) -> Iterator[Mapper]:
    if cluster:
        with _dask(cluster) as mapper:
            yield mapper
    elif jobs > 1:
        with _processes(jobs) as mapper:
            yield mapper
    else:
        yield starmap


def _in_order(executor: Executor, ahead: int, function: Callable[..., Any], calls: Iterable[tuple]) -> Iterator[Any]:
    """Executor.map would read the whole corpus before the first result."""
    pending: deque[Future] = deque()
    for arguments in calls:
        pending.append(executor.submit(function, *arguments))
        if len(pending) > ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


@contextmanager
def _processes(jobs: int) -> Iterator[Mapper]:
    from joblib import cpu_count
    from joblib.externals.loky import ProcessPoolExecutor

    # Many more workers than cores would only use up the memory.
    jobs = min(jobs, 2 * cpu_count())
    # Each worker has a core to itself, so its linear algebra should start no threads.
    single = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    executor = ProcessPoolExecutor(jobs, initializer=_prepare_worker, initargs=(os.getpid(),), env=single)
    try:
        yield partial(_in_order, executor, 2 * jobs)
    except BaseException as error:
        executor.shutdown(kill_workers=True)
        if isinstance(error, BrokenExecutor):
            raise UserError(
                "A worker was killed, perhaps because memory ran out.", command="Try fewer --jobs."
            ) from error
        raise
    executor.shutdown()


def _prepare_worker(parent: int) -> None:
    """It exits with its parent, who cannot stop it when killed, and without Python's slow last search for garbage."""
    atexit.register(gc.freeze)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _dask(address: str) -> Iterator[Mapper]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import CommClosedError
    except ImportError as error:
        raise missing_extra("A cluster", "dask") from error
    try:
        client = Client(address, set_as_default=False, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise UserError(f"No Dask scheduler answers at {address}. Give its address as tcp://HOST:PORT.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=6 * CONNECT_SECONDS)
        except TimeoutError as error:
            raise UserError(f"The cluster has no workers. Start some with `dask worker {address}`.") from error
        # A task carries all its input, so the scheduler can give a dead worker's tasks to another.
        try:
            yield partial(_in_order, client.get_executor(pure=False), 2 * sum(client.nthreads().values()))
        except KilledWorker as error:
            raise UserError(
                "The cluster's workers keep stopping. Give each 1 GB of memory and this version of KeyJury."
            ) from error
        except (CancelledError, CommClosedError) as error:
            raise UserError(f"The Dask scheduler at {address} stopped answering. Restart it, and try again.") from error
