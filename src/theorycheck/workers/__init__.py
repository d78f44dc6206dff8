"""Apply a function to many inputs in other processes, so that one input costs only itself.

A call that raises, crashes, hangs or fills the memory gives a `Failure`, and its worker is
replaced. This guards against accidents; it is no sandbox for hostile code. On a Dask cluster the
limits and the results are the same.
"""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeAlias, TypeVar

from theorycheck.workers.cluster import Cluster, ClusterError, on_cluster
from theorycheck.workers.process import Failure, Worker, collect, collecting_rarely, use_one_thread

In = TypeVar("In")
Out = TypeVar("Out")

# A forked worker starts with every import done. On macOS the system libraries do not survive it.
START_METHOD = "spawn" if sys.platform in ("win32", "darwin") else "fork"

# With this many inputs left for each worker, it is sent the next before it has finished the last.
PLENTY = 16


Jobs: TypeAlias = int | Cluster | None


def available_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C back until the block ends, so that the files which it writes are whole."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: held.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if held:
            signal.raise_signal(signal.SIGINT)


def run(
    function: Callable[[In], Out],
    inputs: Sequence[In],
    *,
    jobs: Jobs,
    seconds: float,
    in_stretches: bool = False,
) -> Generator[Out | Failure, None, None]:
    """`function` of each input, in order, with `seconds` of processor time for each call.

    `jobs=None` uses every available core. Closing the generator stops the workers at once.
    Outputs must pickle, and so must the function and its inputs where workers are spawned.
    `in_stretches` keeps neighbouring inputs on one core, whose caches then serve them all. Most
    outputs then come at the end.
    """
    if isinstance(jobs, Cluster):
        return on_cluster(function, inputs, jobs.address, seconds)
    total = len(inputs)
    count = min(jobs or available_cores(), total)
    if in_stretches:
        lanes = [deque(range(k * total // count, (k + 1) * total // count)) for k in range(count)]
    else:
        lanes = [deque(range(total))] * count
    return _on_cores(partial(_apply_at, function, inputs), total, lanes, seconds)


def _on_cores(
    function: Callable[[int], Out], total: int, lanes: list[deque[int]], seconds: float
) -> Generator[Out | Failure, None, None]:
    """Each worker takes positions from its lane, and then from the far end of the longest."""
    workers: dict[int, Worker] = {}
    finished: dict[int, Any] = {}
    try:
        for wanted in range(total):
            while wanted not in finished:
                for k, lane in enumerate(lanes):
                    if k not in workers and any(lanes):
                        with uninterrupted():  # or a worker could start, and never be stopped
                            workers[k] = Worker(function, seconds, START_METHOD)
                    if any(lanes) and not workers[k].tasks:
                        workers[k].give(lane.popleft() if lane else max(lanes, key=len).pop())
                    if len(lane) > PLENTY * len(lanes) and len(workers[k].tasks) == 1:
                        workers[k].give(lane.popleft())
                finished.update(collect(workers.values()))
                for k in [k for k, worker in workers.items() if worker.is_stopped]:
                    lanes[k].extendleft(workers.pop(k).tasks)
            yield finished.pop(wanted)
    finally:
        for worker in workers.values():
            worker.process.kill()
        for worker in workers.values():
            worker.stop()


def _apply_at(function: Callable[[In], Out], inputs: Sequence[In], position: int) -> Out:
    return function(inputs[position])
