"""One result on any number of workers, here or on a Dask cluster on loopback."""

import json
import os
import signal
import socket
import tracemalloc

import numpy as np
import pytest

from theorycheck import workers
from theorycheck.cli import main
from theorycheck.fast import repetitions
from theorycheck.fast.repetitions import SimulationFailed, repeat


def pairs(rng, count):
    return {"pair": 1e6 + rng.standard_normal((count, 2))}


def same(a, b):
    return all(
        np.array_equal(x, y) for x, y in zip(vars(a).values(), vars(b).values(), strict=True)
    )


def test_the_summary_is_that_of_all_the_draws():
    sample = repeat(pairs, 1003, block=100)["pair"]
    assert len(np.unique(sample.first)) == 2 * sample.count == 2006
    np.testing.assert_allclose(sample.mean, sample.first.mean(axis=0), rtol=1e-14)
    np.testing.assert_allclose(sample.error, sample.first.std(axis=0, ddof=1) / 1003**0.5)


def test_the_seed_matters_and_the_workers_do_not():
    here = repeat(pairs, 500, block=7)["pair"]
    assert all(same(here, repeat(pairs, 500, block=7, jobs=jobs)["pair"]) for jobs in (1, 3))
    assert not same(here, repeat(pairs, 500, block=7, seed=1)["pair"])


def test_memory_stays_flat(monkeypatch):
    monkeypatch.setattr(repetitions, "KEPT_NUMBERS", 20_000)

    def peak(count):
        tracemalloc.start()
        repeat(pairs, count, block=10_000)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(3_000_000) < 1.5 * peak(50_000)


def test_a_draw_of_the_wrong_length_is_reported():
    with pytest.raises(SimulationFailed, match="asked for 10 rows"):
        repeat(lambda rng, count: {"x": np.zeros(3)}, 10, jobs=1)


@pytest.fixture(scope="module")
def cluster():
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as started:
        yield started


def test_a_dask_worker_killed_part_way_changes_nothing(cluster, tmp_path):
    tombstone = tmp_path / "killed"

    def fatal_once(rng, count):
        values = rng.standard_normal(count)
        if values[0] > 1.5 and not tombstone.exists():
            tombstone.touch()
            os.kill(os.getppid(), signal.SIGKILL)
        return {"x": values}

    jobs = workers.Cluster(cluster.scheduler_address)
    there = repeat(fatal_once, 600, block=10, jobs=jobs)["x"]
    assert tombstone.exists()
    assert same(there, repeat(fatal_once, 600, block=10)["x"])


def test_a_crash_or_a_hang_on_the_cluster_costs_only_itself(cluster):
    def task(kind):
        while kind == "hang":
            pass
        return os._exit(7) if kind == "crash" else kind

    jobs = workers.Cluster(cluster.scheduler_address)
    crash, hang, fine = workers.run(task, ["crash", "hang", "fine"], jobs=jobs, seconds=0.2)
    assert ("status 7" in crash.cause, "0.2 s" in hang.cause, fine) == (True, True, "fine")


def test_the_commands_print_the_same_on_a_cluster(cluster, tmp_path, capsys):
    notes = tmp_path / "notes.md"
    notes.write_text("<!-- tc: let a > 0 -->\n$$ a < 2 a \\le a^2 $$\n")
    for command, status in [(["check", str(notes)], 1), (["experiment", "pca"], 0)]:
        printed = []
        for place in (["--jobs", "1"], ["--scheduler", cluster.scheduler_address]):
            assert main([*command, "--json", *place]) == status
            printed.append(json.loads(capsys.readouterr().out))
        assert printed[0] == printed[1]


def test_an_absent_scheduler_is_named(monkeypatch, capsys):
    monkeypatch.setattr(workers.cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        assert main(["experiment", "pca", "--scheduler", address]) == 2
    assert f"no Dask scheduler answers at {address}" in capsys.readouterr().err
