"""Calls on a Dask cluster, each of whose threads hands them to a worker of ours."""

from __future__ import annotations

import multiprocessing
import pickle
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from theorycheck import __version__
from theorycheck.workers.process import Failure, Worker, collect

In = TypeVar("In")
Out = TypeVar("Out")

CONNECT_SECONDS = 10
_THREAD = threading.local()


@dataclass(frozen=True)
class Cluster:
    """A Dask scheduler, such as `tcp://10.0.0.5:8786`. It may stand wherever `jobs` does."""

    address: str


class ClusterError(RuntimeError):
    """The cluster as a whole cannot be used."""


def on_cluster(
    function: Callable[[In], Out], inputs: Sequence[In], address: str, seconds: float
) -> Generator[Out | Failure, None, None]:
    """Only a few calls for each thread are out at once. Dask repeats those of a lost worker."""
    with _connect(address) as client:
        from cloudpickle import dumps
        from distributed import KilledWorker

        # As a task, the function travels once, and unlike scattered data it outlives its worker.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            shared = client.submit(bytes, dumps(function), pure=False)
        call = partial(_in_cluster_thread, seconds=seconds, version=__version__)
        pending: deque[Any] = deque()
        for wanted in range(len(inputs)):
            try:
                window = 8 * max(sum(client.nthreads().values()), 1)
                for position in range(wanted + len(pending), min(wanted + window, len(inputs))):
                    pending.append(client.submit(call, shared, dumps(inputs[position]), pure=False))
                output = pickle.loads(pending.popleft().result())
            except KilledWorker:
                output = Failure("every Dask worker that took it was lost")
            except Exception as error:
                raise ClusterError(f"the cluster at {address} failed: {error}") from error
            yield output


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise ClusterError("a cluster needs Dask: pip install 'theorycheck[dask]'") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(f"no Dask scheduler answers at {address}: {error}") from error
    if not client.nthreads():
        print(f"theorycheck: waiting for a worker to join {address}", file=sys.stderr)
    return client


def _in_cluster_thread(function: bytes, argument: bytes, seconds: float, version: str) -> bytes:
    """z3 and FLINT keep global state, so threads may not share a process."""
    if version != __version__:
        raise ClusterError(f"a worker has theorycheck {__version__}, and this is {version}")
    own: list[Worker] = _THREAD.__dict__.setdefault("workers", [])
    if own and (own[0].is_stopped or own[0].seconds != seconds):
        own.pop().stop()
    if not own:
        # Dask's workers are daemons, which may have no children lest they be orphaned. Ours ends
        # when its parent does.
        multiprocessing.current_process().daemon = False
        own.append(Worker(_apply_pickled, seconds, "spawn"))
    own[0].give((function, argument))
    while not (outputs := collect(own)):
        pass
    (output,) = outputs.values()
    return pickle.dumps(output) if isinstance(output, Failure) else output


def _apply_pickled(task: tuple[bytes, bytes]) -> bytes:
    function, argument = map(pickle.loads, task)
    return pickle.dumps(function(argument))
