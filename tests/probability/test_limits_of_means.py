"""The limits that the theorems give, against NumPy and SciPy at one large size."""

import numpy as np
import pytest
from probability_claims import read
from scipy import special

from theorycheck import terms as T
from theorycheck.algebra.closed_forms import closed_forms
from theorycheck.budget import Budget
from theorycheck.evaluate.floats import Floats

N = 300
CONTEXT = r"""n \in NN; m := 3 n; X \in RR^{m \times n}; X_{ij} ~ N(0, 1); Q \in RR^{n \times n};
Q_{ij} ~ N(0, 4); u \in RR^n; u_i ~ Uniform(0, 1); k ~ Poisson(2 n); B ~ Binomial(n, 1/3);
G ~ Gamma(n, 2); R \in RR^{n \times n}; R_{ij} ~ Uniform(-1, 1); g ~ N(0, I_n);
h ~ N(0, I_n); d \in RR^n; d_i ~ Exp(2); H ~ Beta(n, 2 n); V ~ t_3; C \in RR^{n \times 2};
C_{ij} ~ Uniform(-1, 1); c \in RR^n; c_i ~ t_3; y := sign(X g); f := X^{+} y; v := X' y"""
RNG = np.random.default_rng(0)
TALL = np.linalg.svd(RNG.normal(size=(3 * N, N)), compute_uv=False)
SQUARE = np.linalg.svd(RNG.normal(0, 2, size=(N, N)), compute_uv=False)
FLAT = RNG.uniform(-1, 1, (N, N))
UNIFORMS = RNG.random((10_000, N))
NORMALISED = (UNIFORMS.sum(axis=1) - N / 2) / np.linalg.norm(UNIFORMS, axis=1)
RATIOS = N**0.5 * (UNIFORMS.sum(axis=1) / (UNIFORMS**2).sum(axis=1) - 3 / 2)
COUNTS = RNG.poisson(2 * N, 100_000)
CENTRED = (UNIFORMS.sum(axis=1) - N / 2) / N**0.5
GAUSSIANS = RNG.normal(size=(2, 4000, N))
LENGTHS = np.linalg.norm(GAUSSIANS, axis=2)
COSINES = np.prod(GAUSSIANS, axis=0).sum(axis=1) / LENGTHS.prod(axis=0)
WAITS = RNG.gamma(N, 1 / 2, 100_000) / N
STUDENTISED = N**0.5 * (UNIFORMS.mean(axis=1) - 1 / 2) / UNIFORMS.std(axis=1)
DESIGN, TEACHER = RNG.normal(size=(3 * N, N)), RNG.normal(size=N)
HEBB = DESIGN.T @ np.sign(DESIGN @ TEACHER)
FIT = np.linalg.solve(DESIGN.T @ DESIGN, HEBB)
POINTS = GAUSSIANS.reshape(-1, N)
TEACHERS = np.random.default_rng(1).normal(size=(N, 20))
FITS = np.linalg.lstsq(DESIGN, np.sign(DESIGN @ TEACHERS))[0]
LEAST = RNG.exponential(size=100_000) / 1e200
MAXIMA = -special.ndtri(LEAST)


def cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def limit_of(body):
    side = closed_forms(read(f"LIM {body} = 0", CONTEXT), Budget(5000)).claim.statement.args[0]
    return None if any(t.op is T.LIMIT for t in T.subterms(side)) else Floats({}).value(side).item()


@pytest.mark.parametrize(
    ("body", "value"),
    [
        (r"E[\sigma_{\max}(X) / \sigma_{\min}(X)]", TALL[0] / TALL[-1]),
        (r"E[\|X' X / m - I_n\|_2]", abs(TALL**2 / (3 * N) - 1).max()),
        (r"E[\|X' X / m - 2 I_n\|_2]", abs(TALL**2 / (3 * N) - 2).max()),
        (r"E[\|Q\|_*] / n^{3/2}", SQUARE.sum() / N**1.5),
        (r"\frac{1}{n} E[\log \det(2 I_n + X' X / n)]", np.log(2 + TALL**2 / N).mean()),
        (r"\frac{1}{n} E[\log \det(I_m + X X' / n)]", np.log(1 + TALL**2 / N).mean()),
        ("E[tr((X' X + I_n)^{-2} X' X)]", np.sum(TALL**2 / (TALL**2 + 1) ** 2)),
        ("E[tr((X X' + I_m)^{-2} X X')]", np.sum(TALL**2 / (TALL**2 + 1) ** 2)),
        (r"E[\lambda_{\min}(R + R')] / \sqrt{n}", np.linalg.eigvalsh(FLAT + FLAT.T)[0] / N**0.5),
        (r"E[\|R\|_2] / \sqrt{n}", np.linalg.norm(FLAT, 2) / N**0.5),
        (r"Pr(\frac{SUM u_i - n / 2}{\sqrt{SUM u_i^2}} \le 1 / 4)", np.mean(NORMALISED <= 1 / 4)),
        (r"Pr(\sqrt{n} (\|u\|_1 / \|u\|_2^2 - 3 / 2) \le 1 / 4)", np.mean(RATIOS <= 1 / 4)),
        (r"E[|SUM u_i - n / 2|] / \sqrt{n}", abs(UNIFORMS.sum(axis=1) - N / 2).mean() / N**0.5),
        (r"E[|2 k - 4 n|] / \sqrt{n}", abs(2 * COUNTS - 4 * N).mean() / N**0.5),
        (r"Var(\sqrt{k})", np.sqrt(COUNTS).var()),
        (r"E[\sin(k / n)]", np.sin(COUNTS / N).mean()),
        (r"E[\|u\|_2] / \sqrt{n}", np.linalg.norm(UNIFORMS, axis=1).mean() / N**0.5),
        (r"\frac{1}{n} \log Pr(B \ge 2 n / 3)", np.log(special.bdtrc(1799, 2700, 1 / 3)) / 2700),
        (r"\frac{1}{n} \log Pr(k \le n)", np.log(special.pdtr(2000, 4000)) / 2000),
        (r"E[|SUM u_i - n / 2 + \sqrt{n}|] / \sqrt{n}", abs(CENTRED + 1).mean()),
        (r"E[|SUM u_i - n / 2|^3] / n^{3/2}", (abs(CENTRED) ** 3).mean()),
        (r"E[\cos(5 (SUM u_i - n / 2) / \sqrt{n})]", np.cos(5 * CENTRED).mean()),
        (r"Pr((SUM u_i - n / 2)^2 / \|u\|_2^2 \le 1 / 4)", np.mean(NORMALISED**2 <= 1 / 4)),
        (
            r"n (E[\sin(k / n)] - \sin(2))",
            N * (np.exp(2 * N * (np.exp(1j / N) - 1)).imag - np.sin(2)),
        ),
        (r"n Var(\log(\|d\|_1 / n))", N * np.log(WAITS).var()),
        (
            r"n Var(\arcsin(\sqrt{B / n}))",
            N * np.arcsin((RNG.binomial(N, 1 / 3, 10**5) / N) ** 0.5).var(),
        ),
        (r"E[\|u\|_2^2 / \|u\|_1]", RATIOS.size / (RATIOS / N**0.5 + 3 / 2).sum()),
        (r"\sqrt{n} E[|g' h| / (\|g\|_2 \|h\|_2)]", N**0.5 * abs(COSINES).mean()),
        (
            r"Pr(\sqrt{n} g_1 / \|g\|_2 \le 1)",
            np.mean(N**0.5 * GAUSSIANS[0, :, 0] / LENGTHS[0] <= 1),
        ),
        (r"Pr(SUM u_i - n / 2 \le \sqrt{SUM u_i^2 - (SUM u_i)^2 / n})", np.mean(STUDENTISED <= 1)),
        (r"Pr(\sqrt{n} (H - 1 / 3) \le 1 / 4)", special.betainc(N, 2 * N, 1 / 3 + N**-0.5 / 4)),
        (r"\log(n) Var(\max_i g_i)", np.log(1e200) * MAXIMA.var()),
        (r"E[\|g\|_\infty^2] / \log n", (MAXIMA**2).mean() / np.log(1e200)),
        (r"n^3 Pr(V > n)", N**3 * special.stdtr(3, -N)),
        (r"Pr(\max_i c_i \le n^{1/3})", special.stdtr(3, 1000) ** 1e9),
        (
            r"Pr(SUM C_{i1} + \|C_{:2}\|_2 (SUM C_{i2}) / \sqrt{n} \le \sqrt{n} / 2)",
            np.mean(2 * CENTRED + 2 * CENTRED[::-1] / 3**0.5 <= 1 / 2),
        ),
        (
            r"Pr(SUM i (u_i - 1 / 2) \le n^{3/2} / 9)",
            np.mean((UNIFORMS - 1 / 2) @ np.arange(N) <= N**1.5 / 9),
        ),
        (
            r"(E[\max_i g_i^2] - 2 \log n + \log \log n) + 9",
            (special.ndtri(LEAST / 2) ** 2).mean() - 2 * np.log(1e200) + np.log(np.log(1e200)) + 9,
        ),
        (r"E[\|Q\|_F^2 / (n \|Q\|_2^2)]", (SQUARE**2).mean() / SQUARE[0] ** 2),
        (r"E[v' g / (\|v\|_2 \|g\|_2)]", cosine(HEBB, TEACHER)),
        (r"Pr((h' f) (h' g) < 0)", np.mean((POINTS @ FITS) * (POINTS @ TEACHERS) < 0)),
        (r"Pr(k \le n)^{1/n}", special.pdtr(2000, 4000) ** (1 / 2000)),
        (r"n Var(\log \frac{B + 1}{n - B + 1})", 1 / (1 / 3 * 2 / 3)),
        (r"E[\|f\|_2^2]", FIT @ FIT),
        (r"E[\sin(f' g / (\|f\|_2 \|g\|_2))]", np.sin(cosine(FIT, TEACHER))),
        (r"E[\arccos(v' g / (\|v\|_2 \|g\|_2))]", np.arccos(cosine(HEBB, TEACHER))),
        (r"\frac{1}{n} \log Pr(G > n)", np.log(special.gammaincc(2000, 4000)) / 2000),
    ],
)
def test_a_limit_is_near_its_value_at_a_large_size(body, value):
    assert limit_of(body) == pytest.approx(value, rel=0.05)


@pytest.mark.parametrize(
    "body",
    [
        r"E[\sigma_{\max}(Q) / \sigma_{\min}(Q)] / n",
        r"E[tr((Q' Q + I_n)^{-1})] / \sqrt{n}",
        r"E[|SUM c_i|^{7/2}] / n^{7/4}",
        r"E[\exp(SUM c_i / n)]",
        r"E[n / (SUM u_i - n / 4)]",
        r"E[n / (n - B + e^{-n^2})]",
        r"Pr(SUM 2^i (u_i - 1 / 2) \le 2^n / 9)",
        r"E[\exp((SUM u_i - n / 2)^2 / n)]",
        r"E[\|X + \mathbf{1}_m \mathbf{1}_n'\|_2] / n",
        r"E[\lfloor k / n \rfloor]",
        r"n^2 (E[\log(1 + k / n)] - \log(3) + \frac{1}{9 n})",
        r"(\log(Pr(k \le n)) + n (1 - \log 2))",
    ],
)
def test_no_value_is_given_where_the_error_term_matters(body):
    assert limit_of(body) is None
