"""The accuracy of a least-squares classifier on real data, as rows are added.

Each repetition shuffles the rows, trains on the first n and tests on the rest, or on the published
test set. Features are standardised on the training rows. Each class has a column of ±1 targets, and
an intercept without a penalty.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from theorycheck.experiments import datasets, tables
from theorycheck.experiments.findings import mostly
from theorycheck.experiments.lab import Arrays, Lab
from theorycheck.experiments.outcome import Outcome, Panel, Series, penalty_label
from theorycheck.experiments.parameters import ExperimentError, parameter, penalty, repetitions
from theorycheck.fast import ridge

TITLE = "On real data, accuracy dips at n = p"

LEAST_TESTED = 10


@dataclass(frozen=True)
class Parameters:
    dataset: str = parameter("wdbc", "a public data set", choices=list(datasets.SOURCES))
    folder: str = parameter("", "where its files are; by default they are downloaded to a cache")
    csv: str = parameter("", "a table of your own, in place of a public data set")
    label: str = parameter("", "its column of classes, by name or number; guessed if absent")
    ignore: str = parameter("", "its columns that are not features, separated by commas")
    decimal: str = parameter("auto", "its decimal mark", choices=["auto", *tables.MARKS])
    ratios: tuple[float, ...] = parameter(
        (0.25, 0.75, 0.9, 1.1, 1.25, 1.5, 3.0, 4.0, 8.0),
        "values of n / p, beside 0.5, 1 and 2",
        1e-3,
    )
    penalties: tuple[float, ...] = penalty((1e-6, 100.0), "values of λ")
    repetitions: int = repetitions(150)


def accuracies(
    train: tables.Examples, test: tables.Examples, penalties: tuple[float, ...]
) -> np.ndarray:
    centre, spread = train.features.mean(axis=0), train.features.std(axis=0)
    scale = np.where(np.ptp(train.features, axis=0) > 0, spread, 1)
    classes = np.unique(train.labels)
    targets = np.where(train.labels[:, None] == classes, 1.0, -1.0)
    x, intercepts = (train.features - centre) / scale, targets.mean(axis=0)
    weights = ridge.nested(x, targets - intercepts, [len(x)], penalties)[:, 0] / scale[:, None]
    scores = (test.features - centre) @ weights + intercepts
    return (classes[scores.argmax(axis=-1)] == test.labels).mean(axis=-1)


def learning_curve(
    pool: tables.Examples,
    test: tables.Examples | None,
    sizes: list[int],
    penalties: tuple[float, ...],
    rng: Generator,
) -> Arrays:
    order = rng.permutation(len(pool.labels))
    x, labels, curve = pool.features[order], pool.labels[order], []
    for n in sizes:
        train, rest = tables.Examples(x[:n], labels[:n]), tables.Examples(x[n:], labels[n:])
        curve.append(accuracies(train, test or rest, penalties))
    return {"accuracy": np.transpose(curve)}


def run(q: Parameters, lab: Lab) -> Outcome:
    if q.csv:
        ignored = [name.strip() for name in q.ignore.split(",") if name.strip()]
        pool, test = tables.read(q.csv, q.label, ignored, q.decimal), None
        title, notes = "your table", [f"the classes are from column {pool.label_column}"]
    elif q.label or q.ignore:
        raise ExperimentError("label= and ignore= describe a table of your own; name it in csv=")
    else:
        source = datasets.SOURCES[q.dataset]
        pool, test = datasets.load(source, q.folder)
        title, notes = source.title, [f"{source.title}: {source.credit}"]
    rows, p = pool.features.shape
    most = rows if test else rows - LEAST_TESTED
    if p < 4 or most < 1.25 * p:
        raise ExperimentError(
            f"there are {rows} rows of {p} features. To see both sides of n = p takes at least 4 "
            f"features, a quarter more rows than that, and {LEAST_TESTED} rows to test on"
        )
    notes.append(f"{rows:,} rows, {p} features, {len(set(pool.labels))} classes")
    marks = [p // 2, p, min(2 * p, most)]
    n = sorted({*marks, *(int(r * p) for r in q.ratios if 2 <= r * p <= most)})
    once = partial(learning_curve, pool, test, n, q.penalties)
    accuracy = lab.one_by_one(once, q.repetitions, 5)["accuracy"]

    below, at, above = (accuracy.first[:, :, n.index(mark)] for mark in marks)
    claim = (
        f"at λ = {q.penalties[0]:g} accuracy is lower at n = p = {p} "
        f"than at {marks[0]} or {marks[2]}"
    )
    findings = [mostly(claim, at[:, 0] < np.minimum(below, above)[:, 0])]
    if len(q.penalties) > 1:
        claim = f"λ = {q.penalties[-1]:g} raises the accuracy at n = p"
        findings.append(mostly(claim, at[:, -1] > at[:, 0]))
    if test:
        best = accuracies(pool, test, q.penalties)[0]
        notes.append(f"with all rows and λ = {q.penalties[0]:g}, the test accuracy is {best:.1%}")
    series = [
        Series(penalty_label(lam), n, accuracy[k], style="joined")
        for k, lam in enumerate(q.penalties)
    ]
    panel = Panel(f"{title}, $p = {p}$", "training rows $n$", "test accuracy", series, "x", [p])
    return Outcome(findings, [panel], notes)
