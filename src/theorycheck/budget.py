"""Limits on effort. Work is counted rather than timed, so that verdicts repeat."""

from __future__ import annotations

import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from math import inf
from typing import Generic, TypeVar

Answer = TypeVar("Answer")


class OutOfBudget(Exception):
    """A method used all the work that it was given."""


class Budget:
    """A stock of work. One unit is about a millisecond on one core."""

    def __init__(self, units: float, parent: Budget | None = None) -> None:
        self.left = units
        self._parent = parent

    def spend(self, units: float = 1) -> None:
        self.left -= units
        if self._parent is not None:
            self._parent.spend(units)
        if self.left < 0:
            raise OutOfBudget

    def share(self, units: float) -> Budget:
        """At most `units` of this budget, so that one attempt cannot starve the next."""
        return Budget(min(units, self.left), self)


class Race(Budget, Generic[Answer]):
    """A budget that stops to give rival methods a turn once enough of it is spent.

    The first rival to have an answer ends the race: from then on, there is no work left. So does
    spending `most`. Unlike a smaller budget, that leaves every share as it was, so a method takes
    the same path as it would without the stop.
    """

    def __init__(
        self,
        turns: Iterable[tuple[float, Callable[[], Answer | None]]] = (),
        within: Budget | None = None,
        most: float = inf,
    ) -> None:
        super().__init__(inf if within is None else within.left, within)
        self.answer: Answer | None = None
        self._turns, self._spent, self._most = list(turns), 0.0, most

    def spend(self, units: float = 1) -> None:
        self._spent += units
        while self.answer is None and self._turns and self._turns[0][0] < self._spent:
            with _off_the_clock():
                self.answer = self._turns.pop(0)[1]()
        if self.answer is not None or self._spent > self._most:
            self.left = 0
            raise OutOfBudget
        super().spend(units)


class _Interrupt(BaseException):
    """Not an `Exception`, or a library's own handlers would swallow it."""


def _has_timer() -> bool:
    return hasattr(signal, "setitimer") and threading.current_thread() == threading.main_thread()


@contextmanager
def _off_the_clock() -> Iterator[None]:
    """Time that does not count against the `processor_limit` around it."""
    timer = signal.setitimer(signal.ITIMER_VIRTUAL, 0) if _has_timer() else None
    try:
        yield
    finally:
        if timer is not None:
            signal.setitimer(signal.ITIMER_VIRTUAL, *timer)


@contextmanager
def processor_limit(seconds: float) -> Iterator[None]:
    """Stop a library call whose work cannot be counted, by raising `OutOfBudget`.

    This is a safety net: set it far above what a call that succeeds needs. It takes a timer
    signal, so it does nothing off the main thread or on Windows.
    """
    if not _has_timer():
        yield
        return
    outer_left = signal.getitimer(signal.ITIMER_VIRTUAL)[0]
    if 0 < outer_left <= seconds:
        yield
        return

    def interrupt(*_: object) -> None:
        raise _Interrupt

    started = time.process_time()
    outer_handler = signal.signal(signal.SIGVTALRM, interrupt)
    # It repeats, since Python drops an exception that is raised inside a finaliser.
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.1)
    try:
        yield
    except _Interrupt:
        raise OutOfBudget from None
    finally:
        resumed = max(outer_left - (time.process_time() - started), 1e-3) if outer_left else 0
        signal.setitimer(signal.ITIMER_VIRTUAL, resumed, 0.1)
        signal.signal(signal.SIGVTALRM, outer_handler)
