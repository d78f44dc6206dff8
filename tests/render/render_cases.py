"""Small derivations and documents for the rendering tests."""

from pathlib import Path

from theorycheck import Derivation
from theorycheck.notation import eye, norm

EXAMPLE = Path(__file__).parents[2] / "examples" / "ridge-notes.tex"

AWKWARD = [
    r"50% of R&D costs $5 or #6, in file_name~1 {and \more]",
    r"\end{document} \newpage",
    r"$\def\x{y}\x$ and $\frac{1}{$ and $a^b^c$ and $a & b$",
    r"<b>bold</b> & $\text{<i>slanted</i>}$ and $\href{page}{link}$",
    "Erdős–Rényi, λ ≤ 1, 中",
    "one\n% tc: assume x = 0\n% tc: skip",
]


def small():
    d = Derivation("Squares", "A square is never negative, so $2 a b$ has a bound.")
    a, b = d.reals("a b")
    gap = d.chain(a**2 + b**2 - 2 * a * b).eq((a - b) ** 2, "factor").ge(0, "a square")
    gap = d.result("the gap", gap)
    d.show(2 * a * b <= a**2 + b**2, "rearrange", using=gap)
    with d.assuming(a > 1):
        d.show(a**2 > a, "multiply by $a$")
    d.pitfall(a**2 >= a, "Small numbers shrink.")
    n, p = d.sizes("n p")
    X = d.reals("X", n, p)
    d.pitfall(
        lambda: norm(X.T @ X + eye(n), "F") >= 0,
        "The identity has the wrong size.",
        latex=r"\|X^\top X + I_n\|_F \ge 0",
    )
    return d


def awkward():
    d = Derivation(AWKWARD[0], "\n\n".join(AWKWARD))
    x = d.reals("x")
    for k, words in enumerate(AWKWARD):
        d.result(words, d.chain(x**2).le(x**2 + k, words).le(x**2 + 9, words * 3))
        d.cite(words, x**2 >= 0, words, test=False)
    d.show(d.reals(r"\relax<u>") ** 2 >= 0)
    return d
