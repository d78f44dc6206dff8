"""Textbook facts about functions, minimisers and limits, each with a false twin.

A row is (directives, the fact, its twin).
"""

F = (
    r"let p \in \mathbb{N}",
    r"let f : \mathbb{R}^p \to \mathbb{R}",
    r"let x, y, z \in \mathbb{R}^p",
)
G = (r"let g : \mathbb{R} \to \mathbb{R}", r"let a, b \in \mathbb{R}")
CONVEX = (r"assume f \text{ is convex}",)
SMOOTH = ("let L > 0", r"assume f \text{ is } L\text{-smooth}")
STRONG = (r"let \mu > 0", r"assume f \text{ is } \mu\text{-strongly convex}")
LIPSCHITZ = ("let G > 0", r"assume f \text{ is } G\text{-Lipschitz}")
STATIONARY = (r"assume \nabla f(z) = 0",)
GAP = r"f(y) - f(x) - \langle \nabla f(x), y - x \rangle"
CHANGE = r"\|\nabla f(x) - \nabla f(y)\|_2"
ALONG = r"\langle \nabla f(x) - \nabla f(y), x - y \rangle"
D2 = r"\|x - y\|_2^2"
MIDDLE = r"f(\frac{x + y}{2})"


def descent(step):
    return (
        r"let u_0 \in \mathbb{R}^p",
        rf"let u_{{t+1}} := u_t - {step} \nabla f(u_t)",
        r"let t \in \mathbb{N}",
    )


def twins(directives, template, right, wrong):
    return directives, template.replace("?", right), template.replace("?", wrong)


GD = F + SMOOTH + STATIONARY + descent(r"\frac{1}{L}")
FUNCTIONS = {
    "descent lemma": twins(F + SMOOTH, GAP + r" \le ? L " + D2, "0.5", "0.45"),
    "lower quadratic": twins(F + SMOOTH, GAP + r" \ge -? L " + D2, "0.5", "0.4"),
    "strong gap": twins(F + STRONG, GAP + r" \ge ? \mu " + D2, "0.5", "0.55"),
    "strong gap above": twins(
        F + STRONG, GAP + r" \le \frac{?}{\mu} " + CHANGE + "^2", "0.5", "0.4"
    ),
    "interpolation": twins(
        F + SMOOTH + CONVEX, GAP + r" \ge \frac{?}{L} " + CHANGE + "^2", "0.5", "0.6"
    ),
    "strong monotonicity": twins(F + STRONG, ALONG + r" \ge ? \mu " + D2, "1", "2"),
    "coercivity": twins(
        F + SMOOTH + STRONG,
        ALONG + r" \ge \frac{\mu L}{\mu + L} " + D2 + r" + \frac{?}{\mu + L} " + CHANGE + "^2",
        "1",
        "1.1",
    ),
    "midpoint": twins(
        F + STRONG, MIDDLE + r" \le \frac{f(x) + f(y)}{2} - \frac{\mu}{?} " + D2, "8", "4"
    ),
    "smooth midpoint": twins(
        F + SMOOTH, MIDDLE + r" \ge \frac{f(x) + f(y)}{2} - \frac{L}{?} " + D2, "8", "9"
    ),
    "self-bounding": twins(
        F + SMOOTH + CONVEX + STATIONARY, r"\|\nabla f(x)\|_2^2 \le ? L (f(x) - f(z))", "2", "1"
    ),
    "growth": twins(F + STRONG + STATIONARY, r"f(x) - f(z) \ge ? \mu \|x - z\|_2^2", "0.5", "1"),
    "error bound": twins(
        F + STRONG + STATIONARY, r"\|\nabla f(x)\|_2 \ge ? \|x - z\|_2", r"\mu", r"\mu^2"
    ),
    "not a quadratic": twins(F + SMOOTH + CONVEX, GAP + r" \le ? " + ALONG, "1", "0.9"),
    "gradient spread": twins(F + LIPSCHITZ, CHANGE + r" \le ? G", "2", "1.9"),
    "lipschitz gap": twins(F + LIPSCHITZ + CONVEX, GAP + r" \le ? G \|x - y\|_2", "2", "1.5"),
    "other norm": twins(F + LIPSCHITZ, r"|f(x) - f(y)| \le G \|x - y\|_?", "1", r"\infty"),
    "lipschitz minimum": twins(
        F + LIPSCHITZ + CONVEX + STATIONARY, r"f(x) - f(z) \le ? G \|x - z\|_2", "1", "0.7"
    ),
    "nonexpansive step": twins(
        F + SMOOTH + CONVEX,
        r"\|x - y - \frac{?}{L} (\nabla f(x) - \nabla f(y))\|_2^2 \le " + D2,
        "2",
        "2.1",
    ),
    "hessian": twins(F + SMOOTH, r"\nabla^2 f(x) \succeq ? I_p", "-L", r"0 \cdot"),
    "laplacian": twins(F + SMOOTH, r"\operatorname{tr}(\nabla^2 f(x)) \le ? L", "p", "2"),
    "tight rate": twins(
        GD + CONVEX, r"f(u_t) - f(z) \le \frac{L \|u_0 - z\|_2^2}{?}", "4 t + 2", "4 t + 4"
    ),
    "not accelerated": twins(
        GD + CONVEX, r"f(u_t) - f(z) \le \frac{2 L \|u_0 - z\|_2^2}{?}", "t + 4", "(t + 1)^2"
    ),
    "gradient rate": twins(
        GD + CONVEX, r"\|\nabla f(u_t)\|_2 \le \frac{L \|u_0 - z\|_2}{?}", "t + 1", "t + 2"
    ),
    "sum of gradients": twins(
        GD, r"\sum_{s=0}^{t-1} \|\nabla f(u_s)\|_2^2 \le ? L (f(u_0) - f(u_t))", "2", "1"
    ),
    "best step": twins(
        F + SMOOTH + STRONG + STATIONARY + descent(r"\frac{2}{\mu + L}"),
        r"\|u_t - z\|_2 \le (\frac{L - \mu}{L + \mu})^{?} \|u_0 - z\|_2",
        "t",
        "2 t",
    ),
    "fejer": twins(GD + CONVEX, r"\|u_{t+1} - z\|_2 \le ? \|u_t - z\|_2", "1", "0.99"),
    "monotone": twins(
        (*G, r"assume g \text{ is increasing}"), r"(g(a) - g(b)) (?) \ge 0", "a - b", "a^2 - b^2"
    ),
    "concave tangent": twins(
        (*G, r"assume g \text{ is concave}"), r"g(b) \le g(a) + g'(?) (b - a)", "a", "b"
    ),
    "superadditive": (
        (*G, r"assume g \text{ is convex}", "assume g(0) = 0", "assume a > 0", "assume b > 0"),
        r"g(a + b) \ge g(a) + g(b)",
        r"g(a b) \ge g(a) g(b)",
    ),
    "convex and increasing": twins(
        (*G, r"assume g \text{ is convex}", r"assume g \text{ is increasing}"),
        r"g(a) + g(b) \le ?",
        r"2 g(\max(a, b))",
        r"2 g(\frac{a + b}{2})",
    ),
    "second derivative": twins(
        G, r"\frac{d^2}{da^2} g(a^2) = ? + 4 a^2 g''(a^2)", "2 g'(a^2)", "2 g'(a)"
    ),
    "third derivative": twins(G, r"\frac{d}{da} g''(2 a) = ? g'''(2 a)", "2", "8"),
    "proximal point": twins(
        (
            *F,
            *CONVEX,
            *SMOOTH,
            r"let v := \operatorname*{argmin}_{w \in \mathbb{R}^p}"
            r" f(w) + \frac{1}{2} \|w - x\|_2^2",
        ),
        r"v = x - \nabla f(?)",
        "v",
        "x",
    ),
}

DATA = (
    r"let n, p \in \mathbb{N}",
    r"let X \in \mathbb{R}^{n \times p}",
    r"let y \in \mathbb{R}^n",
    r"let \lambda > 0",
)
LOSS = r"\frac{1}{2} \|y - X w\|_2^2"


def fitted(objective, constraint=""):
    return (
        *DATA,
        rf"let v := \operatorname*{{argmin}}_{{w \in \mathbb{{R}}^p {constraint}}} {objective}",
    )


MINIMISERS = {
    "not the least norm": twins(fitted(LOSS), "? v = ? X^+ y", "X", ""),
    "lasso ties": (
        fitted(LOSS + r" + \lambda \|w\|_1"),
        r"\|X^\top (y - X v)\|_\infty \le \lambda",
        r"\|v\|_0 \le n",
    ),
    "group threshold": twins(
        fitted(LOSS + r" + \lambda \|w\|_2"), r"\|X^\top (y - X v)\|_2 ? \lambda", r"\le", "="
    ),
    "nonnegative": twins(fitted(LOSS, r", w \ge 0"), r"? X^\top (y - X v) = 0", r"v^\top", ""),
    "logistic": twins(
        fitted(r"\sum_{i=1}^n \log(1 + e^{-y_i (X w)_i}) + \lambda \|w\|_2^2"),
        r"\|v\|_2 \le \frac{\|X^\top y\|_2}{? \lambda}",
        "4",
        "5",
    ),
    "dual norm": twins(
        DATA, r"\max_{w \in \mathbb{R}^n, \|w\|_1 \le 1} w^\top y = \|y\|_?", r"\infty", "2"
    ),
    "conjugate": twins(
        (r"let a > 0",), r"\sup_{s \in \mathbb{R}} (a s - e^s) = a \log a ? a", "-", "+"
    ),
}

N = (r"let n \in \mathbb{N}", r"let a \in \mathbb{R}")
TO_INFINITY = r" \text{ as } n \to \infty"
TRENDS = {
    "compound": twins(N, r"\lim_{n \to \infty} (1 + \frac{a}{n})^n = e^{?}", "a", "a^2"),
    "stirling": twins(
        N, r"\lim_{n \to \infty} \frac{n! e^n}{n^{n + 1/2}} = \sqrt{?}", r"2 \pi", "6.28"
    ),
    "logarithmic": twins(N, r"\lim_{n \to \infty} \frac{\log(3 n)}{\log n} = ?", "1", "1.01"),
    "riemann sum": twins(
        N, r"\lim_{n \to \infty} \sum_{k=1}^n \frac{1}{n + k} = ?", r"\log 2", "0.69"
    ),
    "sinc": twins(N, r"\lim_{x \to 0} \frac{1 - \cos(a x)}{x^2} = ? a^2", "0.5", "1"),
    "alternation": twins(N, r"\lim_{n \to \infty} (-1)^n ? = 0", "/ n", "- 1"),
    "two sides": twins(N, r"\lim_{x \to ?} \tanh(1 / x) = 1", "0^+", "0"),
    "softmax": twins(
        (r"let p \in \mathbb{N}", r"let z \in \mathbb{R}^p"),
        r"\lim_{b \to \infty} \frac{1}{b} \log \sum_{j=1}^p e^{b z_j} = ?",
        r"\max_j z_j",
        r"\|z\|_\infty",
    ),
    "log power": twins(
        (*N, r"assume a > 0"), r"(\log n)^3 = o(?)" + TO_INFINITY, "n^a", r"a (\log n)^3"
    ),
    "iterated log": twins(N, r"\log \log n = O(?)" + TO_INFINITY, r"\log n", "1"),
    "harmonic": twins(N, r"\sum_{k=1}^n \frac{1}{k^2} = \Theta(?)" + TO_INFINITY, "1", r"\log n"),
    "second order": twins(
        N, r"e^{-1} - (1 - \frac{1}{n})^n = \Theta(n^{-?})" + TO_INFINITY, "1", "2"
    ),
    "taylor": twins(N, r"a - \sin a = ?(a^3) \text{ as } a \to 0", "O", "o"),
}
