"""Run a task per student on several cores, in order and in bounded memory."""

import gc
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from typing import TypeVar

# Each worker needs about 200 MB.
MAX_WORKERS = 3
# A worker takes about as long to start as a few students take to render.
MIN_STUDENTS_PER_WORKER = 5
_PENDING_TASKS_PER_WORKER = 4

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


def count_workers(student_count: int) -> int:
    """Return the number of processes worth starting. Below 2, none is."""
    return min(os.cpu_count() or 1, MAX_WORKERS, student_count // MIN_STUDENTS_PER_WORKER)


def map_in_processes(
    function: Callable[[_Task], _Result], tasks: Iterable[_Task], worker_count: int
) -> Generator[_Result, None, None]:
    """Yield `function` of each task, in this process if `worker_count` is below 2.

    `function`, the tasks and the results must be picklable.
    """
    if worker_count < 2:
        yield from map(function, tasks)
        return
    # A fork would copy the locks of the progress bar's and typst's threads.
    context = multiprocessing.get_context("spawn")
    executor = ProcessPoolExecutor(worker_count, context, _initialize_worker)
    pending: deque[Future[_Result]] = deque()
    try:
        for task in tasks:
            pending.append(executor.submit(function, task))
            if len(pending) > _PENDING_TASKS_PER_WORKER * worker_count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        executor.shutdown(cancel_futures=True)


def _initialize_worker() -> None:
    """Tune the garbage collector, and leave Ctrl+C to the parent process."""
    # Collecting about once a student finds the garbage while it is still in the processor's cache.
    gc.set_threshold(10_000, 20)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
