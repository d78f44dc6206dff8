"""Apply a function to many inputs in other processes, so that one input costs only itself.

A call that raises, crashes, hangs or fills the memory gives a `Failure`, and its worker is
replaced. This guards against accidents; it is no sandbox for hostile code.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, TypeVar

In = TypeVar("In")
Out = TypeVar("Out")

# A forked worker starts with every import done. On macOS the system libraries do not survive it.
START_METHOD = "spawn" if sys.platform in ("win32", "darwin") else "fork"

MEMORY = 4 * 2**30
"""How many bytes a worker may grow by. Only Linux enforces it."""

# A blocked call uses no processor time, so the clock stops it, after this many times its limit.
PATIENCE = 20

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


def run(
    function: Callable[[In], Out], inputs: Sequence[In], *, jobs: int | None, seconds: float
) -> Generator[Out | Failure, None, None]:
    """`function` of each input, in order, with `seconds` of processor time for each call.

    `jobs=None` uses every available core. Closing the generator stops the workers at once.
    Outputs must pickle, and so must the function and its inputs where workers are spawned.
    """
    jobs = jobs or available_cores()
    workers: list[_Worker] = []
    finished: dict[int, Any] = {}
    started = 0
    try:
        for wanted in range(len(inputs)):
            while wanted not in finished:
                idle = [worker for worker in workers if worker.task is None]
                while started < len(inputs) and (idle or len(workers) < jobs):
                    if not idle:
                        workers.append(_Worker(function, inputs, seconds))
                    (idle.pop() if idle else workers[-1]).begin(started)
                    started += 1
                finished.update(_collect(workers))
            yield finished.pop(wanted)
    finally:
        for worker in workers:
            worker.process.kill()
        for worker in workers:
            worker.stop()


def _collect(workers: list[_Worker]) -> dict[int, Any]:
    """Wait a moment for outputs, and drop the workers that failed."""
    busy = {worker.task: worker for worker in workers if worker.task is not None}
    before = time.monotonic()
    ready = wait([worker.pipe for worker in busy.values()], timeout=1)
    # Capped, so that time spent suspended is not held against a call.
    waited = min(time.monotonic() - before, 1)
    outputs = {}
    for task, worker in busy.items():
        worker.patience -= waited
        if worker.pipe in ready:
            outputs[task] = worker.output()
        elif worker.patience < 0:
            outputs[task] = Failure("stopped, as it had ceased to respond")
        if isinstance(outputs.get(task), Failure):
            worker.stop()
            workers.remove(worker)
    return outputs


class _Worker:
    """The parent's end of one process. Tasks travel as positions in `inputs`."""

    def __init__(self, function: Callable[..., Any], inputs: Sequence[Any], seconds: float) -> None:
        context: Any = multiprocessing.get_context(START_METHOD)
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(
            target=_serve, args=(far_end, function, inputs, seconds), daemon=True
        )
        self.process.start()
        far_end.close()
        self.seconds = seconds
        self.task: int | None = None
        self.patience = 0.0

    def begin(self, task: int) -> None:
        self.task, self.patience = task, PATIENCE * self.seconds
        # If the process has died meanwhile, `output` reports it.
        with suppress(ConnectionError):
            self.pipe.send(task)

    def output(self) -> Any:
        self.task = None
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


def _serve(
    pipe: Connection, function: Callable[..., Any], inputs: Sequence[Any], seconds: float
) -> None:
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
                pipe.send(function(inputs[task]))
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
