"""One worker process, from both ends, and the limits that it works under."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

MEMORY = 4 * 2**30
"""How many bytes a worker may grow by. Only Linux enforces it."""

# A blocked call uses no processor time, so the clock stops it, after this many times its limit.
PATIENCE = 20

_YOUNG_OBJECTS = 30_000
"""How many objects may be made before the collector looks at them."""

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


def collect(workers: Iterable[Worker]) -> dict[Any, Any]:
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


class Worker:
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
