r"""Textbook facts, each with a false twin that is hard to catch by plain random draws.

A twin is written once, with its two versions as <<true|false>>. Its context is a list of
declarations and then, after " :: ", of assumptions.
"""

# ruff: noqa: E501
import re
from dataclasses import dataclass

from support import claim

_SHORT = [
    (r":N\b", r" \\in \\mathbb{N}"),
    (r":R\((\w+),(\w+)\)", r" \\in \\mathbb{R}^{\1 \\times \2}"),
    (r":R\((\w+)\)", r" \\in \\mathbb{R}^{\1}"),
    (r":R\b", r" \\in \\mathbb{R}"),
    (r"'", r"^\\top "),
    (r"\b(tr|rank|diag)\(", r"\\operatorname{\1}("),
]


def written(statement, context):
    def spelt(text):
        for short, full in _SHORT:
            text = re.sub(short, full, text)
        return text

    lets, _, assumes = context.partition(" :: ")
    directives = [f"let {part}" for part in lets.split("; ") if part]
    directives += [f"assume {part}" for part in assumes.split("; ") if part]
    return claim(spelt(statement), *map(spelt, directives)).unfolded()


@dataclass(frozen=True)
class Twin:
    context: str
    statement: str

    def _version(self, group):
        texts = (self.statement, self.context)
        return written(*(re.sub(r"<<(.*?)(?<!\\)\|(.*?)>>", group, text) for text in texts))

    def true(self):
        return self._version(r"\1")

    def false(self):
        return self._version(r"\2")


SQUARE = "n:N; A, B:R(n,n)"
DEFINITE = SQUARE + r" :: A \succ 0; B \succ 0"
SYMMETRIC = SQUARE + " :: A = A'; B = B'"
VECTORS = "n:N; x, y, z:R(n)"
SIMPLEX = r"n:N; p, q:R(n) :: p_i > 0; q_i > 0; \sum_{i=1}^n p_i = 1; \sum_{i=1}^n q_i = 1"
SPECTRUM = r"n:N; A:R(n,n); x:R(n); m, L > 0 :: A \succeq m I; A \preceq L I"

LASSO = (
    r"n, p, k:N; X:R(n,p); w^*:R(p); \xi:R(n); \lambda, c > 0; "
    r"\hat{w} := \operatorname*{argmin}_{w:R(p)} \frac{1}{2 n} \|X w^* + \xi - X w\|_2^2 + \lambda \|w\|_1"
    r" :: \|w^*\|_0 \le k; \lambda \ge 2 \|X' \xi / n\|_\infty"
)

TWINS = {
    name: Twin(context, statement)
    for name, context, statement in [
        # Constants that are slightly off
        ("kantorovich", SPECTRUM + r"; \|x\|_2 = 1; L \ge 2 m", r"(x' A x)(x' A^{-1} x) \le <<1|0.999>> \frac{(m + L)^2}{4 m L}"),
        ("gradient step", SPECTRUM, r"\|x - \frac{2}{m + L} A x\|_2 \le <<1|0.999>> \frac{L - m}{L + m} \|x\|_2"),
        ("commutator", SQUARE, r"\|A B - B A\|_F^2 \le <<2|1.998>> \|A\|_F^2 \|B\|_F^2"),
        ("definite commutator", DEFINITE, r"\|A B - B A\|_2 \le <<0.5|0.499>> \|A\|_2 \|B\|_2"),
        ("tail of the norm", "n:N; x:R(n) :: n \\ge 9", r"\|x\|_1 \|x\|_\infty \le <<1|0.999>> \frac{1 + \sqrt{n}}{2} \|x\|_2^2"),
        ("ridge filter", r"n, p:N; X:R(n,p); \lambda > 0", r"\|(X' X + \lambda I)^{-1} X'\|_2 \le \frac{<<0.5|0.4995>>}{\sqrt{\lambda}}"),
        ("popoviciu", r"n:N; x:R(n); a, b:R :: a \le x_i; x_i \le b; n \ge 5", r"\frac{1}{n} \|x\|_2^2 - \left(\frac{1}{n} \sum_{i=1}^n x_i\right)^2 \le <<0.25|0.2498>> (b - a)^2"),
        ("samuelson", r"n:N; x:R(n) :: \sum_{i=1}^n x_i = 0; \|x\|_2^2 = n; n \ge 6", r"x_1 \le <<1|0.999>> \sqrt{n - 1}"),
        ("vector pinsker", SIMPLEX, r"\sum_{i=1}^n p_i \log\frac{p_i}{q_i} \ge <<0.5|0.5005>> \|p - q\|_1^2"),
        ("hellinger", SIMPLEX, r"\|p - q\|_1^2 \le <<4|3.996>> \sum_{i=1}^n (\sqrt{p_i} - \sqrt{q_i})^2"),
        ("bennett", "u > 0", r"(1 + u) \log(1 + u) - u \ge \frac{u^2}{2 + <<2|1.998>> u / 3}"),
        ("mills", "t > 0", r"1 - \Phi(t) \le \frac{<<1|0.999>>}{t \sqrt{2 \pi}} e^{-t^2 / 2}"),
        ("stirling", "n:N", r"n! \le \sqrt{2 \pi n} (n / e)^n e^{1 / (<<12|12.001>> n)}"),
        ("tanh curvature", "x:R", r"\frac{d}{dx} (1 - \tanh(x)^2) \le <<0.7699|0.7697>>"),
        ("gelu", "x:R", r"x \Phi(x) \ge <<-0.17|-0.1699>>"),
        ("probit", "x:R", r"\Phi(x) - \frac{1}{1 + e^{-1.702 x}} \le <<0.0095|0.00948>>"),
        ("entropy", r"p \in (0, 1)", r"-p \log p - (1 - p) \log(1 - p) \ge <<4|4.002>> \log(2) p (1 - p)"),
        ("nesbitt", "a, b, c > 0", r"\frac{a}{b + c} + \frac{b}{a + c} + \frac{c}{a + b} \ge <<1.5|1.5001>>"),
        ("young", r"a, b > 0; p > 1 :: a \ge 3; p \ge 3", r"<<1|1.001>> a b \le \frac{a^p}{p} + \frac{p - 1}{p} b^{p / (p - 1)}"),
        ("minkowski", DEFINITE + r"; n \ge 3", r"\det(A + B)^{1/n} \ge <<1|1.001>> (\det(A)^{1/n} + \det(B)^{1/n})"),
        ("ky fan", r"n, r:N; A:R(n,n); V:R(n,r) :: A \succ 0; V' V = I_r; r \ge 2; n > r", r"tr(V' A V) \le <<1|0.999>> \sum_{i=1}^r \lambda_i(A)"),
        ("procrustes", SQUARE + r" :: B' B = I; n \ge 3; \sigma_{\min}(A) \ge 1", r"tr(A' B) \le <<1|0.999>> \|A\|_*"),
        ("absolute value map", VECTORS + r" :: \|x\|_2 = 1; \|y\|_2 = 1", r"\|x x' - y y'\|_F^2 \le <<2|1.998>> \|x - y\|_2^2"),
        ("neumann", r"n:N; A:R(n,n) :: \|A\|_2 < 1; n \ge 2", r"\|(I - A)^{-1} - I\|_2 \le \frac{<<1|0.999>> \|A\|_2}{1 - \|A\|_2}"),
        ("hoffman wielandt", SYMMETRIC + r"; n \ge 3", r"\sum_{i=1}^n (\lambda_i(A) - \lambda_i(B))^2 \le <<1|0.999>> \|A - B\|_F^2"),
        ("three unit vectors", VECTORS + r" :: \|x\|_2 = 1; \|y\|_2 = 1; \|z\|_2 = 1", r"x' y + y' z + z' x \ge <<-1.5|-1.499>>"),
        ("bargmann", VECTORS, r"(x' y)(y' z)(z' x) \ge <<-0.125|-0.1249>> \|x\|_2^2 \|y\|_2^2 \|z\|_2^2"),
        ("correlations", r"A:R(3,3) :: A \succeq 0; A_{ii} = 1", r"A_{12} + A_{23} - A_{13} \le <<1.5|1.499>>"),
        ("tiny constant", VECTORS, r"x' y \le <<1|(1 - 10^{-13})>> \|x\|_2 \|y\|_2"),
        ("tiny term", "x:R", r"\sin(x)^2 + \cos(x)^2 = 1 <<|+ 10^{-30} x>>"),
        # Failures at large sizes only
        ("sup norm", VECTORS, r"\|x\|_2 \le <<\sqrt{n}|7>> \|x\|_\infty"),
        ("nuclear", SQUARE, r"\|A\|_* \le <<\sqrt{n}|5>> \|A\|_F"),
        ("operator by entries", SQUARE, r"\|A\|_2 \le <<n|40>> \|A\|_{\max}"),
        ("row sums", SQUARE, r"\|A\|_\infty \le <<\sqrt{n}|4>> \|A\|_2"),
        ("hadamard matrix", SQUARE, r"\|A\|_* \le <<n^{3/2}|3.9 n>> \|A\|_{\max}"),
        ("orthogonal rows", SQUARE + " :: A' A = I", r"\|A\|_\infty \le <<\sqrt{n}|3.5>>"),
        ("log sum exp", VECTORS, r"\log\left(\sum_{i=1}^n e^{x_i}\right) \le \max_i x_i + <<\log n|3.5>>"),
        ("harmonic", "n:N", r"\sum_{k=1}^n \frac{1}{k} \le <<1 + \log n|5>>"),
        ("hardy", VECTORS, r"\sum_{k=1}^n \left(\frac{1}{k} \sum_{i=1}^k x_i\right)^2 \le <<4|2.2>> \|x\|_2^2"),
        ("hilbert", VECTORS, r"\sum_{i=1}^n \sum_{j=1}^n \frac{x_i x_j}{i + j - 1} \le <<\pi|1.9>> \|x\|_2^2"),
        ("shapiro like", VECTORS, r"\|x\|_1 \|x\|_\infty \le <<\sqrt{n}|3>> \|x\|_2^2"),
        ("powers", r"n:N :: n \ge <<59|30>>", r"n^{10} \le 2^n"),
        ("one bad integer", "n:N", r"(n - 37)^2 \ge <<0|1>>"),
        ("tall", r"n, p:N; X:R(n,p) :: n \ge 100 p", r"\|X\|_F^2 \le <<p|1.5>> \|X\|_2^2"),
        ("far apart", r"n, p:N; x:R(n); y:R(p) :: n \ge p + 40", r"\|x\|_1 \le \sqrt{<<n|40 + p>>} \|x\|_2 + 0 \|y\|_2"),
        # Failures at singular inputs, or on a boundary
        ("pseudo-inverse of a product", SQUARE, r"(<<A' A|A B>>)^{+} = <<A^{+} (A')^{+}|B^{+} A^{+}>>"),
        ("left inverse", SQUARE, r"<<A A^{+} A = A|A^{+} A = I>>"),
        ("rank of a square", SQUARE + "<< :: A = A'|>>", "rank(A^2) = rank(A)"),
        ("rank of a sum", r"n:N; A, B:R(n,n) :: A \succeq 0; B <<\succeq 0|= B'>>", r"rank(A + B) \ge rank(A)"),
        ("strict cauchy", VECTORS + r" :: \|x\|_2 > 0; \|y\|_2 > 0; n > 2", r"x' y <<\le|<>> \|x\|_2 \|y\|_2"),
        ("strict triangle", VECTORS + r" :: x_i > 0; y_i > 0; n > 1", r"\|x + y\|_2 <<\le|<>> \|x\|_2 + \|y\|_2"),
        ("isolated tie", "x:R", r"(x - 17.5)^2 + <<1|0>> > 0"),
        ("gram", "n, p:N; X:R(n,p) :: n > p", r"X' X <<\succeq|\succ>> 0"),
        ("step size", SPECTRUM.replace("m, L", r"m, L, \eta") + r"; \eta <<<|\le>> 2 / L", r"\|I - \eta A\|_2 < 1"),
        ("support", VECTORS + r" :: x_i \ge 0; <<y_i \ge 0|y_i^2 > 0>>", r"\|x + y\|_0 \ge \|x\|_0"),
        ("sign", "x:R", r"\operatorname{sign}(x)^2 <<\le|=>> 1"),
        ("schur complement", r"n:N; A:R(n,n); x:R(n) :: A <<\succ|\succeq>> 0; x' A^{+} x \le 1", r"x x' \preceq A"),
        # Extreme scales
        ("log log", "x > 3", r"\log\log x \le <<\log x|5>>"),
        ("near zero", r"x \in (0, 1)", r"-\log x \le <<1 / x|100>>"),
        ("cancellation", r"x \in (0, 10^{-9})", r"e^x <<\ge|\le>> 1 + x"),
        ("overflow", r"x > 1000", r"e^x <<\ge|\le>> \cosh(x)"),
        ("ill conditioned", DEFINITE, r"tr(A^{-1}) tr(A) <<\ge n^2|\le 10^{9}>>"),
        # Hypotheses that random draws never meet
        ("eigenvector", r"n:N; A:R(n,n); v:R(n); \lambda:R :: A v = \lambda v; \|v\|_2 = 1<<; A = A'|>>", r"A' v = \lambda v"),
        ("eigenvalue", r"n:N; A:R(n,n); v:R(n); \lambda:R :: A v = \lambda v; \|v\|_2 = 1; A \succ 0", r"\lambda <<\le|=>> \lambda_{\max}(A)"),
        ("kernel", r"n, p:N; X:R(n,p); v, w:R(p) :: X v = 0", r"\|X^{+} X w + v\|_2^2 = \|<<X^{+} X w|w>>\|_2^2 + \|v\|_2^2 <<|- \|w - X^{+} X w\|_2^2 + v' w>>"),
        ("commuting", r"n:N; A, B:R(n,n) :: A B = B A; A = A'; B = B'", r"\|A B\|_2 <<\le|=>> \|A\|_2 \|B\|_2"),
        ("normal equations", r"n, p:N; X:R(n,p); y:R(n); w:R(p) :: X' (y - X w) = 0", r"\|<<X w|w>>\|_2 \le \|<<y|X^{+} y>>\|_2"),
        ("oblique projector", r"n:N; P:R(n,n) :: P^2 = P<<; P = P'|>>", r"\|P\|_2 \le 50"),
        ("two projectors", SYMMETRIC + "; A^2 = A; B^2 = B", r"\|A B - B A\|_2 \le <<0.5|0.499>>"),
        ("stochastic", r"n:N; P:R(n,n) :: P_{ij} \ge 0; \sum_{j=1}^n P_{ij} = 1", r"\|P\|_2 \le <<\sqrt{n}|3>>"),
        ("unit columns", r"n, p:N; X:R(n,p) :: \|X_{:j}\|_2^2 = n", r"\|X\|_2^2 \le <<p|10>> n"),
        ("orthogonal design", r"n, p:N; X:R(n,p); y:R(n) :: X' X = n I_p; p > 1", r"\|X' y\|_2^2 \le <<n|0.999 n>> \|y\|_2^2"),
        ("skew", SQUARE + " :: A' = -A", r"\det(A) <<\ge|=>> 0"),
        ("nilpotent", SQUARE + " :: A^2 = 0", r"<<tr(A)|\|A\|_F>> = 0"),
        ("density matrices", DEFINITE + "; tr(A) = 1; tr(B) = 1", r"\|A - B\|_* \le <<2|1.998>>"),
        ("circle", "x, y:R :: x^2 + y^2 = 1", r"x + 2 y \le <<2.2361|2.236>>"),
        ("product one", "a, b, c > 0 :: a b c = 1", r"a + 2 b + 4 c \ge <<6|6.001>>"),
        ("labels", r"n:N; y, x:R(n) :: y_i^2 = 1; \|x\|_2 \le 1; n \ge 7", r"y' x \le <<1|0.999>> \sqrt{n}"),
        ("sparse cone", r"n, k:N; x, y:R(n) :: \|x\|_0 \le k; x \odot y = 0; \|y\|_1 \le 3 \|x\|_1; k \ge 3", r"\|x + y\|_1 \le <<4|3.99>> \sqrt{k} \|x\|_2"),
        ("near pair", VECTORS + r" :: \|x - y\|_2 \le 10^{-6}; \|y\|_2 \ge 1; n > 1", r"\left\|\frac{x}{\|x\|_2} - \frac{y}{\|y\|_2}\right\|_2 \le <<1.001|0.999>> \cdot 10^{-6}"),
        ("sandwich", r"n:N; A, B:R(n,n) :: A \succeq 0; A \preceq B; B \preceq 2 A", r"tr(B^2) \le <<4|3.996>> tr(A^2)"),
        # Failures in a small region that no special input reaches
        ("operator monotone", SQUARE + r" :: A \succ 0; A \preceq B", r"A^{<<0.9|1.05>>} \preceq B^{<<0.9|1.05>>}"),
        ("operator convex", DEFINITE, r"\left(\frac{A + B}{2}\right)^{<<2|3>>} \preceq \frac{A^{<<2|3>>} + B^{<<2|3>>}}{2}"),
        ("matrix absolute value", SQUARE, r"\|(A' A)^{1/2} - (B' B)^{1/2}\|_F \le <<1.4143|1.4>> \|A - B\|_F"),
        ("symmetric absolute value", SYMMETRIC, r"\|(A^2)^{1/2} - (B^2)^{1/2}\|_<<F|2>> \le \|A - B\|_<<F|2>>"),
        ("triangular truncation", r"a, b, c, d:R", r"\left\|\begin{pmatrix} a & b \\ 0 & d \end{pmatrix}\right\|_2 \le <<1.1548|1.154>> \left\|\begin{pmatrix} a & b \\ c & d \end{pmatrix}\right\|_2"),
        ("motzkin", "x, y:R", r"x^4 y^2 + 16 x^2 y^4 + 3 \ge <<10.9|10.91>> x^2 y^2"),
        ("narrow dip", "x:R", r"e^{-100 (x - 7.3)^2} + \frac{1}{1 + (x - 7)^2} \le <<2|1.9>>"),
        ("bounded variance", r"n:N; x, p:R(n) :: p_i \ge 0; \sum_{i=1}^n p_i = 1; x_i \ge 0; x_i \le 1", r"\sum_{i=1}^n p_i (x_i - p' x)^3 \le <<0.09623|0.0962>>"),
        ("smallest singular value", SQUARE, r"\sigma_{\min}(<<A B|A \odot B>>) \ge <<1|0.001>> \sigma_{\min}(A) \sigma_{\min}(B)"),
        ("hlawka", VECTORS, r"\|x + y\|_<<2|\infty>> + \|y + z\|_<<2|\infty>> + \|x + z\|_<<2|\infty>> \le \|x\|_<<2|\infty>> + \|y\|_<<2|\infty>> + \|z\|_<<2|\infty>> + \|x + y + z\|_<<2|\infty>>"),
        ("hlawka three", VECTORS, r"\|x + y\|_<<1|3>> + \|y + z\|_<<1|3>> + \|x + z\|_<<1|3>> \le \|x\|_<<1|3>> + \|y\|_<<1|3>> + \|z\|_<<1|3>> + \|x + y + z\|_<<1|3>>"),
        ("uniform convexity", VECTORS, r"\|x + y\|_{1.5}^2 + <<0.5|0.51>> \|x - y\|_{1.5}^2 \le 2 \|x\|_{1.5}^2 + 2 \|y\|_{1.5}^2"),
        ("davis kahan", SYMMETRIC.replace("R(n,n)", "R(n,n); u, v:R(n)") + r"; n \ge 2; \|u\|_2 = 1; \|v\|_2 = 1; A = u u'; v' B v \ge u' B u", r"\|u u' - v v'\|_2 \le <<2|1.99>> \|A - B\|_2"),
        ("lasso error", LASSO + r"; c \|\hat{w} - w^*\|_2^2 \le \frac{1}{2 n} \|X (\hat{w} - w^*)\|_2^2", r"\|\hat{w} - w^*\|_2 \le <<1.5|0.74>> \frac{\sqrt{k} \lambda}{c}"),
        ("lasso cone", LASSO, r"\|\hat{w} - w^*\|_1 \le <<4|1.8>> \sqrt{k} \|\hat{w} - w^*\|_2"),
        ("lasso prediction", LASSO, r"\frac{1}{n} \|X (\hat{w} - w^*)\|_2^2 \le <<3|1.49>> \lambda \|w^*\|_1"),
        # Almost sure claims
        ("gaussian tail", r"z \sim \mathcal{N}(0, 1)", r"z^2 <<> 0|\le 100>>"),
        ("singular gaussian", r"n:N; v, w:R(n); z \sim \mathcal{N}(0, v v') :: <<w' v = 0|n > 1>>", "w' z = 0"),
        ("coin", r"q \in [0, 1]; z \sim \mathrm{Bernoulli}(q) :: <<q = 0|q \le 10^{-9}>>", "z = 0"),
        ("event", r"u \sim \mathrm{Uniform}(0, 1) :: u \ge <<0.5|0.499>>", r"u > 1 - u"),
    ]
}  # fmt: skip
