"""Apply a function to many inputs in other processes, so that one input costs only itself.

A call that raises, crashes, hangs or fills the memory gives a `Failure`, and its worker is
replaced. This guards against accidents; it is no sandbox for hostile code. On a Dask cluster each
thread hands its calls to such a worker, so the limits and the results are the same there.
"""

from __future__ import annotations

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from theorycheck import __version__

In = TypeVar("In")
Out = TypeVar("Out")

# A forked worker starts with every import done. On macOS the system libraries do not survive it.
START_METHOD = "spawn" if sys.platform in ("win32", "darwin") else "fork"

MEMORY = 4 * 2**30
"""How many bytes a worker may grow by. Only Linux enforces it."""

# A blocked call uses no processor time, so the clock stops it, after this many times its limit.
PATIENCE = 20

# With this many inputs left for each worker, it is sent the next before it has finished the last.
PLENTY = 16

CONNECT_SECONDS = 10

_YOUNG_OBJECTS = 30_000

_ONE_THREAD = dict.fromkeys(
    ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)


@dataclass(frozen=True)
class Failure:
    cause: str
    """One line, for a person."""

    @classmethod
    def of(cls, error: BaseException) -> Failure:
        """Also prints the traceback, if THEORYCHECK_DEBUG=1."""
        if os.environ.get("THEORYCHECK_DEBUG") == "1":
            traceback.print_exception(error)
        if isinstance(error, MemoryError):
            return cls("ran out of memory")
        summary = traceback.format_exception_only(error)[0].splitlines()[0][:200]
        return cls(f"internal error ({summary}); THEORYCHECK_DEBUG=1 shows where")


@dataclass(frozen=True)
class Cluster:
    """A Dask scheduler, such as `tcp://10.0.0.5:8786`. It may stand wherever `jobs` does."""

    address: str


class ClusterError(RuntimeError):
    """The cluster as a whole cannot be used."""


Jobs: TypeAlias = int | Cluster | None


def available_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def use_one_thread() -> None:
    """Keep BLAS to one thread: more would compete with the workers and change the rounding."""
    if _ONE_THREAD.items() <= os.environ.items():
        return
    os.environ.update(_ONE_THREAD)
    if "numpy" in sys.modules:
        from threadpoolctl import threadpool_limits

        threadpool_limits(1)


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """Imports and proofs make many lasting objects, which Python by default looks over often."""
    usual = gc.get_threshold()
    gc.set_threshold(max(usual[0], _YOUNG_OBJECTS), *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)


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
        return _on_cluster(function, inputs, jobs.address, seconds)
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
    workers: dict[int, _Worker] = {}
    finished: dict[int, Any] = {}
    try:
        for wanted in range(total):
            while wanted not in finished:
                for k, lane in enumerate(lanes):
                    if k not in workers and any(lanes):
                        with uninterrupted():  # or a worker could start, and never be stopped
                            workers[k] = _Worker(function, seconds, START_METHOD)
                    if any(lanes) and not workers[k].tasks:
                        workers[k].give(lane.popleft() if lane else max(lanes, key=len).pop())
                    if len(lane) > PLENTY * len(lanes) and len(workers[k].tasks) == 1:
                        workers[k].give(lane.popleft())
                finished.update(_collect(workers.values()))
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


def _collect(workers: Iterable[_Worker]) -> dict[Any, Any]:
    """Wait a moment for outputs, and stop the workers that failed."""
    busy = [worker for worker in workers if worker.tasks]
    before = time.monotonic()
    ready = wait([worker.pipe for worker in busy], timeout=1)
    # Capped, so that time spent suspended is not held against a call.
    waited = min(time.monotonic() - before, 1)
    outputs = {}
    for worker in busy:
        worker.waited += waited
        if worker.pipe in ready:
            output = worker.output()
        elif worker.waited > PATIENCE * worker.seconds:
            output = Failure("stopped, as it had ceased to respond")
        else:
            continue
        outputs[worker.tasks.popleft()], worker.waited = output, 0
        if isinstance(output, Failure):
            worker.stop()
    return outputs


class _Worker:
    """The parent's end of one process, which applies `function` to each task that it is sent."""

    def __init__(self, function: Callable[[Any], Any], seconds: float, start_method: str) -> None:
        context: Any = multiprocessing.get_context(start_method)
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(
            target=_serve, args=(far_end, function, seconds), daemon=True
        )
        self.process.start()
        far_end.close()
        self.seconds = seconds
        self.tasks: deque[Any] = deque()
        """The one that it is working on, and any that waits its turn."""
        self.waited = 0.0

    @property
    def is_stopped(self) -> bool:
        return bool(self.pipe.closed)

    def give(self, task: Any) -> None:
        self.tasks.append(task)
        # If the process has died meanwhile, `output` reports it.
        with suppress(ConnectionError):
            self.pipe.send(task)

    def output(self) -> Any:
        try:
            return self.pipe.recv()
        except (EOFError, ConnectionError):
            self.process.join()
            return Failure(self._cause_of_death())
        except Exception as error:
            return Failure.of(error)

    def _cause_of_death(self) -> str:
        status = self.process.exitcode
        if status >= 0:
            return f"its process exited with status {status}"
        if -status == signal.SIGPROF:
            return f"stopped after {self.seconds:g} s of processor time"
        return f"its process crashed ({signal.strsignal(-status)})"

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _serve(pipe: Connection, function: Callable[[Any], Any], seconds: float) -> None:
    gc.freeze()  # a collection would copy every page that is shared with the parent
    gc.set_threshold(_YOUNG_OBJECTS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C for everyone
    os.dup2(2, 1)  # what a library prints must not land in the parent's output
    use_one_thread()
    _limit_memory()
    parent: Any = multiprocessing.parent_process()
    with suppress(EOFError, ConnectionError):
        while parent.sentinel not in wait([pipe, parent.sentinel]):
            task = pipe.recv()
            _limit_processor(seconds)
            try:
                pipe.send(function(task))
            except BaseException as error:
                pipe.send(Failure.of(error))


def _limit_processor(seconds: float) -> None:
    """The kernel ends the process when this timer runs out, even in the middle of C code."""
    if sys.platform != "win32":
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, min(seconds, 1e8))


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        size = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if soft == resource.RLIM_INFINITY or soft > size + MEMORY:
            resource.setrlimit(resource.RLIMIT_AS, (size + MEMORY, hard))


def _on_cluster(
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


_THREAD = threading.local()


def _in_cluster_thread(function: bytes, argument: bytes, seconds: float, version: str) -> bytes:
    """z3 and FLINT keep global state, so threads may not share a process."""
    if version != __version__:
        raise ClusterError(f"a worker has theorycheck {__version__}, and this is {version}")
    own: list[_Worker] = _THREAD.__dict__.setdefault("workers", [])
    if own and (own[0].is_stopped or own[0].seconds != seconds):
        own.pop().stop()
    if not own:
        # Dask's workers are daemons, which may have no children lest they be orphaned. Ours ends
        # when its parent does.
        multiprocessing.current_process().daemon = False
        own.append(_Worker(_apply_pickled, seconds, "spawn"))
    own[0].give((function, argument))
    while not (outputs := _collect(own)):
        pass
    (output,) = outputs.values()
    return pickle.dumps(output) if isinstance(output, Failure) else output


def _apply_pickled(task: tuple[bytes, bytes]) -> bytes:
    function, argument = map(pickle.loads, task)
    return pickle.dumps(function(argument))
