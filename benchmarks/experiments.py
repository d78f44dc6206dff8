"""Time the simulation kernels against their peers: python benchmarks/experiments.py [WORD...]

Needs the `bench` extra. Times are processor time on one BLAS thread, the median of interleaved
rounds. A slow peer runs a share of the workload, and its time is scaled up. Where a workload has
several parts, the peer's time is the sum of the fastest peer's on each part. Answers on the same
data are checked before they are timed; a peer that misses the accuracy does not count.
"""

import argparse
import math
import statistics
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import celer
import numpy as np
import skglm
from scipy.linalg import eigh
from sklearn.linear_model import Lasso, LassoLars, Ridge, lasso_path
from threadpoolctl import threadpool_limits

from theorycheck.fast import gaussian, lasso, ridge

GAP = 1e-6
rng = np.random.Generator(np.random.SFC64(0))


@dataclass
class Part:
    ours: Callable[[], object]
    peers: dict[str, Callable[[], object]]
    scale: float = 1
    """How many times a peer's run fits into ours."""


def batched_fits(x, y, penalties):
    """By the smaller of the two Gram matrices."""
    wide = x.shape[-2] < x.shape[-1]
    gram, side = (x @ x.mT, y) if wide else (x.mT @ x, x.mT @ y)
    fits = [np.linalg.solve(gram + lam * np.eye(gram.shape[-1]), side) for lam in penalties]
    return [x.mT @ fit for fit in fits] if wide else fits


def looped_fits(x, y, penalties):
    return [batched_fits(*pair, penalties) for pair in zip(x, y, strict=True)]


def sklearn_fits(x, y, penalties):
    model = Ridge(np.array(penalties), fit_intercept=False, solver="cholesky")
    return [model.fit(a, b.repeat(len(penalties), 1)).coef_ for a, b in zip(x, y, strict=True)]


def lstsq_fits(x, y, penalties):
    return [np.linalg.lstsq(*pair)[0] for pair in zip(x, y, strict=True)]


def learning_curve(fits, design, targets, p, sizes, penalties, count):
    for n in sizes:
        x = design(rng, (count, n, p))
        fits(x, targets(x @ rng.standard_normal((count, p, 1)) / p**0.5), penalties)


def check_nested(p, sizes, penalties):
    x, y = rng.standard_normal((sizes[-1], p)), rng.standard_normal((sizes[-1], 1))
    for n, ours in zip(sizes, ridge.nested(x, y, sizes, penalties).swapaxes(0, 1), strict=True):
        theirs = np.array(batched_fits(x[:n], y[:n], penalties))
        assert np.linalg.norm(ours - theirs) <= 1e-7 * np.linalg.norm(theirs)


def uniform(rng, shape):
    return rng.uniform(-(3**0.5), 3**0.5, shape)


def ridge_curve(is_gaussian):
    shape = 100, list(range(10, 251, 10)), [1e-6, 1e-3, 1]
    check_nested(*shape)
    design = np.random.Generator.standard_normal if is_gaussian else uniform
    ours = ridge.gaussian_errors if is_gaussian else partial(ridge.sampled_errors, design=design)
    ways = {"batched solve": batched_fits, "solve loop": looped_fits, "scikit-learn": sklearn_fits}
    peers = {
        name: partial(learning_curve, fits, design, rng.normal, *shape, 10)
        for name, fits in ways.items()
    }
    return [Part(partial(ours, rng, 100, *shape), peers, 10)]


def opper_kinzel():
    p, ratios = 200, [0.25, 0.4, 0.5, 0.65, 0.8, 0.9, 1.1, 1.25, 1.5, 2, 3, 4]
    shape = p, [round(p * ratio) for ratio in ratios], [0.0]
    check_nested(*shape)

    def ours():
        for _ in range(100):
            x = rng.standard_normal((shape[1][-1], p))
            ridge.nested(x, np.sign(x @ rng.standard_normal((p, 1))), *shape[1:])

    ways = {"batched solve": batched_fits, "solve loop": looped_fits, "lstsq": lstsq_fits}
    design = np.random.Generator.standard_normal
    peers = {k: partial(learning_curve, f, design, np.sign, *shape, 10) for k, f in ways.items()}
    return [Part(ours, peers, 10)]


def lasso_problem(n, p, k):
    x, w = rng.standard_normal((p, n)).T, np.zeros(p)
    w[rng.choice(p, k, replace=False)] = rng.standard_normal(k)
    return x, x @ w + 0.01 * rng.standard_normal(n), 0.01 * math.sqrt(math.log(p) / n)


def loosest(fit_at, accurate):
    """The peer at the loosest tolerance that reaches the gap: a help that we do not get."""
    for tolerance in 10.0 ** np.arange(-3, -14, -1):
        before = time.process_time()
        if accurate(fit_at(tolerance)):
            return partial(fit_at, tolerance)
        if time.process_time() - before > 1:
            break
    return None


def lasso_part(n, p, k):
    x, y, lam = lasso_problem(n, p, k)
    models = {
        "celer": lambda tol: celer.Lasso(lam, tol=tol, fit_intercept=False, max_epochs=2000),
        "skglm": lambda tol: skglm.Lasso(lam, tol=tol, fit_intercept=False, max_epochs=2000),
        "Lasso": lambda tol: Lasso(lam, tol=tol, fit_intercept=False, copy_X=False, max_iter=2000),
        "LassoLars": lambda _: LassoLars(lam, fit_intercept=False, fit_path=False, max_iter=9999),
    }
    models["skglm"](1e-3).fit(x, y)  # compiles it

    def accurate(w):
        return lasso.relative_gap(x, y, lam, np.ravel(w)) <= GAP

    ours = partial(lasso.solve, x, y, lam, GAP)
    assert accurate(ours())
    tuned = {
        name: loosest(lambda tol, model=model: model(tol).fit(x, y).coef_, accurate)
        for name, model in models.items()
    }
    return Part(ours, {name: peer for name, peer in tuned.items() if peer})


def lasso_sweep():
    return [lasso_part(round(m * math.log(1000)), 1000, 40) for m in range(10, 46, 5)]


def tiny_lassos():
    x, y = rng.standard_normal((10_000, 8, 12)), rng.standard_normal((10_000, 8))
    lam = abs(y[:, None] @ x).max(axis=(1, 2)) / 8 * 10 ** rng.uniform(-2, 0, len(x))
    some = [(np.asfortranarray(x[i]), y[i], lam[i]) for i in range(500)]

    def path(tol):
        options = {"tol": tol, "max_iter": 10**6, "check_input": False, "copy_X": False}
        return [lasso_path(a, b, alphas=[c], precompute=False, **options)[1] for a, b, c in some]

    def lars():
        return [LassoLars(c, fit_intercept=False).fit(a, b) for a, b, c in some]

    def accurate(w):
        w = np.reshape(w, (-1, 12))
        return lasso.relative_gap(x[: len(w)], y[: len(w)], lam[: len(w)], w).max() <= GAP

    ours = partial(lasso.solve_many, x, y, lam, GAP)
    assert accurate(ours())
    return [Part(ours, {"lasso_path": loosest(path, accurate), "LassoLars": lars}, 20)]


def gaussian_maximum():
    def peer(p):
        for _ in range(10):
            abs(rng.standard_normal((100, p), dtype=np.float32)).max(axis=1)

    ours = partial(gaussian.maximum, rng, 100_000, absolute=True)
    sizes = 10, 100, 1000, 10_000
    return [Part(partial(ours, p), {"float32 draws": partial(peer, p)}, 100) for p in sizes]


def spectra(ours):
    def gram():
        x = rng.standard_normal((1000, 500))
        return x.T @ x

    ways = {
        "Gram eigvalsh": lambda: np.linalg.eigvalsh(gram()),
        "Gram eigh": lambda: eigh(gram().T, eigvals_only=True, overwrite_a=True, driver="ev"),
        "svd": lambda: np.linalg.svdvals(rng.standard_normal((1000, 500))),
    }
    peers = {name: lambda way=way: [way() for _ in range(5)] for name, way in ways.items()}
    return [Part(partial(ours, rng, 100, 1000, 500), peers, 20)]


WORKLOADS = {
    "ridge error curve, Gaussian design": (20, partial(ridge_curve, True)),
    "ridge error curve, uniform design": (3, partial(ridge_curve, False)),
    "Opper-Kinzel curve, sampled data": (3, opper_kinzel),
    "lasso sweep": (2, lasso_sweep),
    "lasso, 1024 x 4096": (2, lambda: [lasso_part(1024, 4096, 160)]),
    "10,000 tiny lassos": (20, tiny_lassos),
    "Gaussian maximum": (100, gaussian_maximum),
    "extreme singular values": (30, partial(spectra, gaussian.extreme_singular_values)),
    "whole spectra": (4, partial(spectra, gaussian.singular_values)),
}


def milliseconds(work):
    before = time.process_time()
    work()
    return 1000 * (time.process_time() - before)


def measure(part, rounds):
    """Our time, the fastest peer's, and its name."""
    works = {"ours": part.ours, **part.peers}
    times = [{name: milliseconds(work) for name, work in works.items()} for _ in range(rounds)]
    medians = {name: statistics.median(row[name] for row in times) for name in works}
    best = min(part.peers, key=medians.get)
    return medians["ours"], medians[best] * part.scale, best


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the workloads with these in their name")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    threadpool_limits(1)
    print("| workload | fastest peer | peer, ms | ours, ms | ratio | target |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, (target, parts) in WORKLOADS.items():
        if options.words and not any(word in name for word in options.words):
            continue
        ours, theirs, best = zip(*(measure(part, options.rounds) for part in parts()), strict=True)
        ratio = sum(theirs) / sum(ours)
        cells = [name, ", ".join(dict.fromkeys(best)), f"{sum(theirs):.0f}", f"{sum(ours):.1f}"]
        cells += [f"{ratio:.1f}×", f"{target}×" + " (missed)" * (ratio < target)]
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
