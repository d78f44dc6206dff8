"""One input that misbehaves costs only itself."""

import ctypes
import faulthandler
import math
import multiprocessing
import os
import sys
import time

import numpy as np
import pytest
import threadpoolctl

from theorycheck import runner, workers
from theorycheck.claims import Result, Settings, Verdict
from theorycheck.workers import Failure

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and Linux's limits")


def call(action):
    return action()


def outputs(actions, jobs=1, seconds=30):
    return list(workers.run(call, actions, jobs=jobs, seconds=seconds))


def crash():
    faulthandler.disable()
    ctypes.string_at(0)


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda: 1 / 0, "internal error (ZeroDivisionError: division by zero)"),
        (lambda: sys.exit(4), "SystemExit"),
        (lambda: os._exit(7), "exited with status 7"),
        (crash, "crashed (Segmentation fault)"),
        (lambda: np.empty(2 * workers.process.MEMORY, np.uint8).size, "ran out of memory"),
        (lambda: lambda: "this does not pickle", "internal error"),
    ],
)
def test_a_fault_costs_only_its_own_input(action, cause, jobs):
    before, failure, after = outputs([lambda: 1, action, lambda: 3], jobs)
    assert (before, after) == (1, 3)
    assert cause in failure.cause
    assert multiprocessing.active_children() == []


def test_a_hang_inside_c_code_is_stopped():
    found = outputs([lambda: sum(range(10**15)), lambda: 2], seconds=0.5)
    assert found == [Failure("stopped after 0.5 s of processor time"), 2]


def test_waiting_is_not_counted_as_work():
    assert outputs([lambda: time.sleep(0.7)], seconds=0.5) == [None]


def test_the_limit_is_for_each_call():
    def work():
        end = time.process_time() + 0.2
        while time.process_time() < end:
            pass

    assert outputs([work] * 4, seconds=0.5) == [None] * 4


def test_a_blocked_call_is_stopped_in_the_end(monkeypatch):
    monkeypatch.setattr(workers.process, "PATIENCE", 0.01)
    assert outputs([lambda: time.sleep(1000)]) == [Failure("stopped, as it had ceased to respond")]


def test_a_worker_is_reused_until_it_fails():
    first, second, _, third = outputs([os.getpid, os.getpid, lambda: 1 / 0, os.getpid])
    assert first == second != third


def test_outputs_keep_their_order_when_a_later_one_finishes_first():
    done = multiprocessing.Event()
    found = outputs([lambda: done.wait(60), lambda: "early", done.set], jobs=2)
    assert found == [True, "early", None]


@pytest.mark.parametrize("in_stretches", [False, True])
def test_an_input_that_waited_behind_a_fault_is_not_lost(in_stretches):
    actions = [(lambda: os._exit(7)) if k % 40 == 3 else (lambda k=k: k) for k in range(120)]
    found = workers.run(call, actions, jobs=2, seconds=30, in_stretches=in_stretches)
    lost = Failure("its process exited with status 7")
    assert list(found) == [lost if k % 40 == 3 else k for k in range(120)]


def test_a_worker_that_has_done_its_stretch_helps_with_another():
    done = multiprocessing.Event()
    actions = [lambda: done.wait(60) and os.getpid(), done.set, *[os.getpid] * 4]
    found = list(workers.run(call, actions, jobs=2, seconds=30, in_stretches=True))
    assert set(found[2:]) == {found[2]} != {found[0]}


def test_closing_stops_the_workers():
    running = workers.run(time.sleep, [0, 1000, 1000], jobs=2, seconds=30)
    next(running)
    assert multiprocessing.active_children()
    running.close()
    assert multiprocessing.active_children() == []


def test_spawned_workers_work_too(monkeypatch):
    monkeypatch.setattr(workers, "START_METHOD", "spawn")
    two, failure, three = workers.run(math.sqrt, [4, -1, 9], jobs=1, seconds=30)
    assert (two, three) == (2, 3)
    assert "ValueError" in failure.cause


def test_a_worker_has_one_blas_thread(monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS")
    with threadpoolctl.threadpool_limits(2):
        (libraries,) = outputs([threadpoolctl.threadpool_info])
    assert {library["num_threads"] for library in libraries} == {1}


def test_what_a_worker_prints_stays_out_of_standard_output(capfd):
    outputs([lambda: os.write(1, b"noise")])
    assert tuple(capfd.readouterr()) == ("", "noise")


@pytest.mark.parametrize("debug", ["", "1"])
def test_a_traceback_shows_only_on_request(debug, monkeypatch, capfd):
    monkeypatch.setenv("THEORYCHECK_DEBUG", debug)
    outputs([lambda: 1 / 0])
    assert ("Traceback" in capfd.readouterr().err) == bool(debug)


def test_the_runner_gives_every_input_a_result_in_order():
    def check(given, settings):
        return crash() if given == "bad" else Result(Verdict.UNDECIDED, f"{settings.seed}")

    assert list(runner.in_workers(check, ["bad", "good"], Settings(seed=5), jobs=2)) == [
        Result(Verdict.UNDECIDED, "its process crashed (Segmentation fault)"),
        Result(Verdict.UNDECIDED, "5"),
    ]
