"""Every experiment agrees with its theory, and each of its verdicts can fail."""

import numpy as np
import pytest

from theorycheck import catalogue, experiments
from theorycheck.experiments import findings
from theorycheck.experiments.lab import Lab
from theorycheck.fast import gaussian, logistic, ridge
from theorycheck.fast.repetitions import Sample

SMALL = {
    "polynomial-fit": {},
    "rbf-fit": {"penalties": "1e-8,1e-2,10"},
    "ridge-error": {"sizes": "50,90,100,110,150,200,250", "repetitions": 3000},
    "marchenko-pastur": {"p": 100, "sizes": 200, "repetitions": 100},
    "extreme-singular-values": {"p": 100, "sizes": "50,100,200", "repetitions": 100},
    "opper-kinzel": {"ratios": "0.25,0.5,1,2", "repetitions": 300, "logistic_repetitions": 24},
    "lasso-recovery": {"n": 200, "p": 600, "k": 10},
    "lasso-scaling": {
        "features": "250,260,270",
        "k": 20,
        "multiples": "8,11,13,15,17,21",
        "repetitions": 150,
        "sigma": 1e-3,
    },
    "gaussian-maximum": {"sizes": "10,1000"},
    "norm-concentration": {"sizes": "1,4,1000"},
    "norm-balls": {},
    "restricted-convexity": {"p": 200, "sizes": "8,50", "repetitions": 60},
    "persistence": {"sizes": "12,120", "repetitions": 40},
    "pca": {"p": 6, "repetitions": 300},
}


@pytest.fixture(scope="module")
def simulations():
    return {}


@pytest.fixture
def run(simulations, monkeypatch):
    """Runs an experiment at a small size. With its usual parameters, it simulates only once."""
    simulate = Lab.simulate

    def small(name, **changes):
        def remembered(lab, *arguments):
            key = name, str(changes), lab.simulations
            if key in simulations:
                lab.simulations += 1
            else:
                simulations[key] = simulate(lab, *arguments)
            return simulations[key]

        monkeypatch.setattr(Lab, "simulate", remembered)
        return experiments.run(name, **SMALL[name] | changes)

    return small


def disagreeing(outcome):
    failed = [finding for finding in outcome.findings if finding.disagrees]
    assert not any(finding.verdict.holds for finding in failed)
    return " | ".join(finding.claim for finding in failed)


def test_every_experiment_is_here():
    assert {*SMALL, "real-data"} == set(experiments.NAMES)


@pytest.mark.parametrize("name", SMALL)
def test_the_simulation_supports_the_theory(run, name):
    outcome = run(name)
    assert [finding for finding in outcome.findings if finding.verdict != "supported"] == []
    assert any(row["simulated"] is not None for row in outcome.table)


EQUALITIES = [
    ("polynomial-fit", "ridge-closed-form", "estimator", "with 30 points, the closed form"),
    ("polynomial-fit", "ridge-dual-form", "estimator", "with 3 points, the closed form"),
    ("polynomial-fit", "ridge-variance", "variance of one direction", "variance"),
    ("rbf-fit", "ridge-variance", "variance of one direction", "variance"),
    ("ridge-error", "ridge-many-samples", "tall variance", "the error is as"),
    ("ridge-error", "ridge-many-samples", "wide variance", "the variance is"),
    ("ridge-error", "ridge-many-samples", "bias factor", "bias"),
    ("ridge-error", "ridge-marchenko-pastur", "variance", "the variance is"),
    ("marchenko-pastur", "ridge-marchenko-pastur", "density", "follows the law"),
    ("extreme-singular-values", "ridge-marchenko-pastur", "upper edge", "upper edge"),
    ("opper-kinzel", "classification-limit", "error", "test error"),
    ("opper-kinzel", "classification-opper-kinzel", "overlap", "overlap"),
    ("opper-kinzel", "classification-opper-kinzel", "squared norm", "squared length"),
    ("lasso-scaling", "lasso-sample-size", "transition", "statistical dimension"),
    ("gaussian-maximum", "lasso-gaussian-maximum", "exact tail", "exact formula"),
    ("norm-concentration", "gaussian-norm", "mean", "mean"),
    ("norm-concentration", "gaussian-norm", "variance", "variance"),
    ("pca", "pca-projection", "loss", "lose the sum"),
    ("pca", "pca-approximation", "residual", "truncated"),
]
MOVED_BOUNDS = [
    ("ridge-error", "ridge-variance", "ceiling", "ceiling", 0.1),
    ("extreme-singular-values", "gaussian-largest-singular-value", "bound", "at most", 0.95),
    ("extreme-singular-values", "gaussian-smallest-singular-value", "bound", "at least", 1.15),
    ("opper-kinzel", "classification-logistic", "ceiling", "ceiling", 1e-3),
    ("lasso-recovery", "lasso-error-bound", "sharp bound", "within its bound", 0.2),
    ("lasso-recovery", "lasso-noise", "level", "below its level", 0.5),
    ("lasso-recovery", "lasso-cone", "ratio", "cone", 0.2),
    ("gaussian-maximum", "lasso-gaussian-maximum", "failure probability", "2 / p", 0.1),
    ("gaussian-maximum", "lasso-gaussian-maximum", "tail bound", "union", 0.05),
    ("gaussian-maximum", "lasso-gaussian-maximum", "mean bound", "its mean", 0.85),
    ("norm-balls", "lasso-norms", "sparse bound", "k-sparse", 0.9),
    ("restricted-convexity", "gaussian-smallest-singular-value", "bound", "given support", 1.2),
    ("restricted-convexity", "lasso-restricted-convexity", "floor", "floor", -1),
    ("persistence", "persistence-excess-risk", "bound", "at most", 0.01),
    ("pca", "pca-projection", "loss", "no other", 1.4),
]


@pytest.mark.parametrize(
    ("name", "derivation", "formula", "claim", "factor"),
    [(*row, factor) for row in EQUALITIES for factor in (0.9, 1.1)] + MOVED_BOUNDS,
)
def test_a_wrong_formula_is_noticed(run, monkeypatch, name, derivation, formula, claim, factor):
    run(name)
    formulas = catalogue.load(derivation).formulas
    monkeypatch.setitem(formulas, formula, factor * formulas[formula])
    assert claim in disagreeing(run(name))


@pytest.mark.parametrize(
    ("name", "changes", "claims"),
    [
        ("polynomial-fit", {"degree": 4}, ["passes through"]),
        ("ridge-error", {"penalties": "100,1e5", "repetitions": 200}, ["is larger", "lowers"]),
        ("lasso-recovery", {"n": 25}, ["finds all"]),
        ("lasso-recovery", {"strength": 0.1}, ["false ones"]),
        ("lasso-scaling", {"multiples": "30,31", "repetitions": 24}, ["it fails"]),
        ("lasso-scaling", {"multiples": "4,5", "repetitions": 24}, ["it succeeds"]),
        ("norm-balls", {"convex": 0.5, "concave": 1.5}, ["obey", "break"]),
        ("restricted-convexity", {"p": 60}, ["outside the cone"]),
        ("persistence", {"slow": 0.6, "fast": 0, "sizes": "10,60"}, ["bound falls", "bound grows"]),
        ("persistence", {"slow": 2, "alpha": 1, "sizes": "3,40"}, ["so does the excess risk"]),
        ("pca", {"shift": 3}, ["lose the sum", "than random"]),
    ],
)
def test_a_finding_fails_without_its_cause(run, name, changes, claims):
    failed = disagreeing(run(name, **changes))
    assert [claim for claim in claims if claim not in failed] == []


def test_the_classifier_has_no_peak_with_a_penalty_and_no_cure_without(run, monkeypatch):
    monkeypatch.setattr(logistic, "fit", lambda x, y, _: ridge.fit(x, y[:, None], 0)[:, 0])
    few = {"p": 40, "repetitions": 60, "logistic_repetitions": 60}
    failed = disagreeing(run("opper-kinzel", least_penalty=23, ridge_penalty=1e-6, **few))
    assert all(claim in failed for claim in ["errs more", "ridge penalty lowers", "logistic loss"])


def test_the_bumps_do_not_change_if_the_penalty_is_ignored(run, monkeypatch):
    fit = ridge.fit
    monkeypatch.setattr(ridge, "fit", lambda x, y, _: fit(x, y, 1))
    failed = disagreeing(run("rbf-fit", repetitions=100))
    assert "raises the residual" in failed
    assert "shortens the weights" in failed


def test_no_singular_value_nears_zero_if_the_matrix_is_never_square(run, monkeypatch):
    draw = gaussian.extreme_singular_values
    monkeypatch.setattr(
        gaussian, "extreme_singular_values", lambda rng, k, n, p, **_: draw(rng, k, n + p, p)
    )
    assert "nearest to 0" in disagreeing(run("extreme-singular-values", repetitions=30))


def test_a_direction_outside_the_kernel_is_not_flat(run, monkeypatch):
    nested = ridge.nested
    monkeypatch.setattr(ridge, "nested", lambda *arguments: 0.99 * nested(*arguments))
    assert "some direction is flat" in disagreeing(run("restricted-convexity", repetitions=2))


def column(outcome, panel, series, key="simulated"):
    return [row[key] for row in outcome.table if (row["panel"], row["series"]) == (panel, series)]


@pytest.mark.parametrize(
    ("panel", "series", "exact"),
    [
        ("variance", r"\lambda = 0.001", [1.0203, 9.972, None, 11.08, 2.0406, 1.0101, 0.6711]),
        ("variance", r"\lambda = 1", [0.9420, 3.881, 4.511, 4.147, 1.818, 0.9705, 0.6563]),
        (
            "squared bias",
            r"\lambda = 1",
            [0.5004, 0.1176, 0.05218, 0.01942, 1.061e-3, 1.95e-4, 7.34e-5],
        ),
    ],
)
def test_ridge_meets_the_means_under_the_finite_wishart_density(run, panel, series, exact):
    outcome = run("ridge-error")
    means, errors = (column(outcome, panel, series, key) for key in ("simulated", "standard_error"))
    for mean, error, value in zip(means, errors, exact, strict=True):
        assert error is None if value is None else abs(mean - value) < 4 * error


def test_the_peak_is_marked_and_left_untested(run):
    outcome = run("ridge-error")
    assert {row["x"] for row in outcome.table if row["note"]} == {100}
    assert "not tested at n = 100" in outcome.notes[0]
    assert run("ridge-error", sizes=100, penalties=1e-6, repetitions=50).verdict == "undecided"


@pytest.mark.parametrize("changes", [{"direct": True}, {"design": "rademacher"}])
def test_ridge_on_designs_drawn_in_full(run, changes):
    outcome = run(
        "ridge-error", p=50, sizes="25,50,200", penalties=1e-6, repetitions=2000, **changes
    )
    assert disagreeing(outcome) == ""
    assert outcome.findings[2].verdict == "supported"


def test_few_repetitions_support_nothing(run):
    assert {f.verdict for f in run("norm-concentration", sizes=1, repetitions=5).findings} == {
        "undecided"
    }


def test_only_a_finite_sample_test_refutes():
    sample = Sample.of(np.random.default_rng(0).exponential(size=20_000))
    too_low, too_high = (findings.compare("", sample, "=", value, {}) for value in (0.9, 1.1))
    assert (too_low.verdict, too_high.verdict, too_high.disagrees) == ("refuted", "undecided", True)


@pytest.mark.parametrize(
    ("times", "verdict"), [(80, "supported"), (60, "undecided"), (20, "refuted")]
)
def test_more_often_than_not(times, verdict):
    assert findings.mostly("", np.arange(100) < times).verdict == verdict
