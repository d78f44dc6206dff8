# ruff: noqa: E501
"""Textbook claims about averages. `@` gives a context, `T` a true claim and `F` a false one.

Further assumptions for one claim follow `||`.
"""

from theorycheck import latex

_SHORT = {
    "RR": r"\mathbb{R}",
    "NN": r"\mathbb{N}",
    "E[": r"\mathbb{E}[",
    "N(": r"\mathcal{N}(",
    "Var(": r"\operatorname{Var}(",
    "Cov(": r"\operatorname{Cov}(",
    "tr(": r"\operatorname{tr}(",
    "sign(": r"\operatorname{sign}(",
    "Pr(": r"\Pr(",
    "'": r"^\top ",
    "SUM": r"\sum_{i=1}^n",
    "LIM": r"\lim_{n \to \infty}",
    " random": r" \text{ random}",
    " iid": r" \text{ random, i.i.d. entries}",
    " rows": r" \text{ random, i.i.d. rows}",
    **{
        f"~ {name}": rf"\sim \mathrm{{{name}}}"
        for name in [
            "Uniform",
            "Bernoulli",
            "Binomial",
            "Rademacher",
            "Exp",
            "Poisson",
            "Laplace",
            "Gamma",
            "Beta",
        ]
    },
    "~": r"\sim",
}


def spelt_out(text):
    for short, long in _SHORT.items():
        text = text.replace(short, long)
    return text


def read(statement, context):
    let, _, assume = context.partition("||")
    lists = [
        [spelt_out(part) for part in text.split(";") if part.strip()] for text in (let, assume)
    ]
    return latex.claim(spelt_out(statement), let=lists[0], assume=lists[1]).unfolded()


def claims(text):
    """(truth, statement, context) for each claim."""
    context = ""
    for line in filter(None, text.splitlines()):
        if line[0] == "@":
            context = line[1:]
        else:
            statement, _, more = line[2:].partition("||")
            yield line[0] == "T", statement, context + (";" if "||" in context else "||") + more


MEANS = r"""
@ a, b, s \in RR; u ~ Uniform(a, b) || a < b
T Var(u) = \frac{(b - a)^2}{12}
F Var(u) = \frac{(b - a)^2}{6}
T E[\exp(s u)] = \frac{e^{s b} - e^{s a}}{s (b - a)} || s > 0
@ r > 0; s \in RR; k \in NN; x ~ Exp(r)
T E[x^k] = \frac{k!}{r^k}
F E[x^k] = \frac{k}{r^k}
T E[\exp(s x)] = \frac{r}{r - s} || s < r
F E[\exp(s x)] = \frac{r}{r - s} || s \ne r
T Pr(x > s + k \mid x > k) = Pr(x > s) || s > 0
T E[x \mid x > k] = k + \frac{1}{r}
T E[\min(x, k)] = \frac{1 - e^{-r k}}{r}
@ r > 0; s \in RR; k \in NN; x ~ Poisson(r)
T E[x (x - 1) (x - 2)] = r^3
T E[(x - r)^4] = r + 3 r^2
F E[(x - r)^4] = 3 r^2
T E[\exp(s x)] = \exp(r (e^s - 1))
T E[\frac{1}{x + 1}] = \frac{1 - e^{-r}}{r}
T Pr(x = k) = \frac{r^k e^{-r}}{k!}
T Pr(x \ge 1) \le r
F Pr(x > 1) = 1 - e^{-r}
@ n \in NN; q \in (0, 1); s \in RR; S ~ Binomial(n, q)
T Var(S / n) = \frac{q (1 - q)}{n}
T E[(S - n q)^3] = n q (1 - q) (1 - 2 q)
T E[\exp(s S)] = (1 - q + q e^s)^n
T E[\exp(s S)] \le \exp(n q (e^s - 1))
F E[S^2] = n^2 q^2
@ a, b > 0; x ~ Beta(a, b); g ~ Gamma(a, b); y ~ Laplace(a, b)
T Var(x) = \frac{a b}{(a + b)^2 (a + b + 1)}
T E[1 / g] = \frac{b}{a - 1} || a > 1
F E[1 / g] = \frac{b}{a} || a > 1
T E[|y - a|] = b
T Var(y) = 2 b^2
F Var(y) = b^2
T E[\log g] \le \log \frac{a}{b}
@ \nu > 0; x ~ t_\nu
T Var(x) = \frac{\nu}{\nu - 2} || \nu > 2
F E[x^2] = \frac{\nu}{\nu - 2} || \nu \ne 2
T E[x^4] = \frac{3 \nu^2}{(\nu - 2) (\nu - 4)} || \nu > 4
T E[x] = 0
@ \mu, t \in RR; \sigma > 0; k \in NN; z ~ N(0, 1); x ~ N(\mu, \sigma^2); y ~ N(0, \sigma^2)
T E[|y|] = \sigma \sqrt{2 / \pi}
F E[|y|] = \sigma
T E[\max(y, 0)] = \frac{\sigma}{\sqrt{2 \pi}}
T E[\max(y, 0)^2] = \frac{\sigma^2}{2}
T E[z \mathbf{1}\{z > t\}] = \frac{e^{-t^2 / 2}}{\sqrt{2 \pi}}
T E[x^4] = \mu^4 + 6 \mu^2 \sigma^2 + 3 \sigma^4
T E[z^{2 k}] = \frac{(2 k)!}{2^k k!}
T E[\exp(t z^2)] = \frac{1}{\sqrt{1 - 2 t}} || t < 1/2
T E[x \exp(t x)] = (\mu + t \sigma^2) \exp(t \mu + t^2 \sigma^2 / 2)
T E[\cos(t y)] = \exp(-t^2 \sigma^2 / 2)
T Var(\cos(t y)) = (1 - \exp(-t^2 \sigma^2))^2 / 2
F Var(\sin(t y)) = (1 - \exp(-t^2 \sigma^2))^2 / 2
T E[\sin(y) \sin(t y)] = \exp(-(1 + t^2) \sigma^2 / 2) \sinh(t \sigma^2)
F E[\cos(y) \cos(t y)] = \exp(-(1 + t^2) \sigma^2 / 2) \sinh(t \sigma^2)
T E[(x - \mu) \sin(x)] = \sigma^2 E[\cos(x)]
T E[z \tanh(z)] = E[1 - \tanh(z)^2]
F E[y \tanh(y)] = E[1 - \tanh(y)^2]
T E[\log \frac{\exp(-(x - \mu)^2 / (2 \sigma^2)) / \sigma}{\exp(-x^2 / 2)}] = \frac{\sigma^2 + \mu^2 - 1}{2} - \log \sigma
T E[\max(y, \sigma z)] = \frac{\sigma}{\sqrt{\pi}}
T Pr(x \le y) = \Phi(-\frac{\mu}{\sqrt{2} \sigma})
T E[\Phi(x)] = \Phi(\frac{\mu}{\sqrt{1 + \sigma^2}})
T E[z \mid z + y] = \frac{z + y}{1 + \sigma^2}
F E[z \mid z + y] = \frac{z + y}{2}
T Var(z \mid z + y) = \frac{\sigma^2}{1 + \sigma^2}
T Pr(z > 0, z + y > 0) = \frac{1}{2} - \frac{1}{2 \pi} \arccos(\frac{1}{\sqrt{1 + \sigma^2}})
T E[\exp(y z)] = \frac{1}{\sqrt{1 - \sigma^2}} || \sigma < 1
@ n \in NN; \mu \in RR; \sigma > 0; x \in RR^n; x_i ~ N(\mu, \sigma^2); m := \frac{1}{n} SUM x_i; v := \frac{1}{n - 1} SUM (x_i - m)^2 || n \ge 2
T E[v] = \sigma^2
T Var(v) = \frac{2 \sigma^4}{n - 1}
F Var(v) = \frac{2 \sigma^4}{n}
T Cov(m, x_1 - m) = 0
T \frac{(n - 1) v}{\sigma^2} ~ \chi^2_{n - 1}
F \frac{(n - 1) v}{\sigma^2} ~ \chi^2_n
T \frac{m - \mu}{\sqrt{v / n}} ~ t_{n - 1}
T E[\sqrt{v}] \le \sigma
T E[x_1 \mid m] = m
@ n, p \in NN; A, B, S \in RR^{p \times p}; \mu, w \in RR^p; x ~ N(\mu, S); z ~ N(0, I_p) || S \succ 0
T E[x' A x] = tr(A S) + \mu' A \mu
F E[x' A x] = tr(A S)
T Var(x' A x) = 2 tr(A S A S) + 4 \mu' A S A \mu || A = A'
T Cov(z' A z, z' B z) = tr(A B) + tr(A B')
T (x - \mu)' S^{-1} (x - \mu) ~ \chi^2_p
T A x + w ~ N(A \mu + w, A S A')
F A x ~ N(A \mu, A' S A)
T E[\|z\|_1] = p \sqrt{2 / \pi}
T E[\|z\|_2^4] = p (p + 2)
T E[\frac{1}{\|z\|_2^2}] = \frac{1}{p - 2} || p \ge 3
F E[\frac{1}{\|z\|_2^2}] = \frac{1}{p} || p \ge 3
T E[z sign(w' z)] = \sqrt{2 / \pi} \frac{w}{\|w\|_2} || \|w\|_2 > 0
T E[\frac{z z'}{\|z\|_2^2}] = \frac{1}{p} I_p
T E[\exp(-\|z\|_2^2 / 2)] = 2^{-p / 2}
T E[\|x - z\|_2^2] = \|\mu\|_2^2 + tr(S) + p
T E[|w' z|] = \sqrt{2 / \pi} \|w\|_2
T E[\|(1 - \frac{p - 2}{\|z\|_2^2}) z\|_2^2] = 2 || p \ge 3
@ n, p \in NN; X \in RR^{n \times p}; X_{ij} ~ N(0, 1); w \in RR^p; A \in RR^{n \times n}; \xi ~ N(0, I_n)
T E[X' A X] = tr(A) I_p
T E[(X' X)^2] = n (n + p + 1) I_p
F E[(X' X)^2] = n (n + p) I_p
T Var(\|X w\|_2^2) = 2 n \|w\|_2^4
T E[\|X w\|_2] \le \sqrt{n} \|w\|_2
T E[X (X' X)^{-1} X'] = \frac{p}{n} I_n || n \ge p
T E[tr((X' X)^{-2})] = \frac{p (n - 1)}{(n - p) (n - p - 1) (n - p - 3)} || n > p + 3
T E[\|X^{+} \xi\|_2^2] = \frac{n}{p - n - 1} || p > n + 1
T E[\|w - X^{+} X w\|_2^2] = (1 - \frac{n}{p}) \|w\|_2^2 || p > n
T E[\det(X' X)] = \frac{n!}{(n - p)!} || n \ge p
F E[tr((X' X)^{-1})] = \frac{p}{n - p - 1} || n \ge p; n \ne p + 1
@ n \in NN; s \in RR; a \in RR^n; A \in RR^{n \times n}; \epsilon \in RR^n; \epsilon_i ~ Rademacher
T E[(a' \epsilon)^4] = 3 \|a\|_2^4 - 2 SUM a_i^4
F E[(a' \epsilon)^4] = 3 \|a\|_2^4
T Var(\epsilon' A \epsilon) = 2 (\|A\|_F^2 - SUM A_{ii}^2) || A = A'
T E[\exp(s a' \epsilon)] = \prod_{i=1}^n \cosh(s a_i)
T E[\exp(s a' \epsilon)] \le \exp(s^2 \|a\|_2^2 / 2)
T E[|a' \epsilon|] \le \|a\|_2
@ n \in NN; r, s > 0; x, u \in RR^n; x_i ~ Exp(r); u_i ~ Uniform(0, s); y ~ Exp(s); w ~ Exp(r)
T SUM x_i ~ Gamma(n, r)
T \min_i x_i ~ Exp(n r)
F \min_i x_i ~ Exp(r)
T E[\max_i u_i] = \frac{n s}{n + 1}
T E[\min_i u_i] = \frac{s}{n + 1}
T E[\frac{n}{SUM x_i}] = \frac{n r}{n - 1} || n \ge 2
T Pr(w < y) = \frac{r}{r + s}
F Pr(w < y) = \frac{s}{r + s}
T -\log(u_1 / s) ~ Exp(1)
T 1 - \exp(-r w) ~ Uniform(0, 1)
T E[\max(w, y)] = \frac{1}{r} + \frac{1}{s} - \frac{1}{r + s}
@ a, b > 0; n \in NN; q ~ Beta(a, b); S ~ Binomial(n, q); r ~ Gamma(a, b); y ~ Poisson(r)
T E[S] = \frac{n a}{a + b}
T Var(y) = \frac{a}{b} + \frac{a}{b^2}
F Var(y) = \frac{a}{b}
T E[y \mid r] = r
F Cov(y, r) = 0
@ n, p \in NN; X \in RR^{n \times p}; w, v \in RR^p; \lambda, t > 0; \xi ~ N(0, I_n); u := \operatorname*{argmin}_{w \in RR^p} \|X v + \xi - X w\|_2^2 + \lambda \|w\|_2^2
T E[u] = (X' X + \lambda I_p)^{-1} X' X v
F E[u] = v
T E[\exp(-t \|X' \xi\|_2^2)] = \det(I_n + 2 t X X')^{-1/2}
@ n \in NN; r > 0; x \in RR^n; x_i ~ Exp(r); z, g ~ N(0, I_n); u, v ~ N(0, 1)
T E[\max_j x_j] = \frac{1}{r} SUM \frac{1}{i}
F E[\max_j x_j] = r SUM \frac{1}{i}
T \frac{1}{2} \|z - g\|_2^2 ~ \chi^2_n
F \|z - g\|_2^2 ~ \chi^2_n
T E[\frac{(z' g)^2}{\|z\|_2^2 \|g\|_2^2}] = \frac{1}{n}
T u / v ~ t_1
F (u + 1) / v ~ t_1
T \Phi(u) ~ Uniform(0, 1)
F \Phi(2 u) ~ Uniform(0, 1)
@ p \in NN; \mu, u, v \in RR^p; x ~ N(\mu, I_p); z ~ N(0, I_p); b ~ Uniform(0, 2 \pi)
T E[\|(1 - \frac{p - 2}{\|x\|_2^2}) x - \mu\|_2^2] < p || p \ge 3
F E[\|(1 - \frac{2 p - 3}{\|x\|_2^2}) x - \mu\|_2^2] < p || p \ge 3
F E[\mu' x / \|x\|_2^2] = 1 - (p - 2) E[1 / \|x\|_2^2] + 1 / p || p \ge 3
T E[2 \cos(z' u + b) \cos(z' v + b)] = \exp(-\|u - v\|_2^2 / 2)
F E[2 \cos(z' u + b) \sin(z' v + b)] = \exp(-\|u - v\|_2^2 / 2)
"""

LIMITS = r"""
@ n \in NN; t \in RR; r, c > 0; x, u \in RR^n; x_i ~ Exp(r); u_i ~ Uniform(0, 1); y ~ Poisson(n); S ~ Binomial(n, r / n); w ~ t_n
T LIM Pr(\sqrt{n} (\frac{r}{n} SUM x_i - 1) \le t) = \Phi(t)
T LIM Pr(\frac{SUM u_i - n / 2}{\sqrt{n / 12}} \le t) = \Phi(t)
F LIM Pr(\frac{SUM u_i - n / 2}{\sqrt{n}} \le t) = \Phi(t)
T LIM Pr(|SUM u_i - n / 2| \le c \sqrt{n / 12}) = 2 \Phi(c) - 1
T LIM Pr(y \le n) = \frac{1}{2}
T LIM Pr(|y / n - 1| > c) = 0
T LIM Pr(S = 2) = \frac{r^2 e^{-r}}{2}
T LIM Pr(w \le t) = \Phi(t)
T LIM Pr(n \min_i u_i > c) = e^{-c}
T LIM Pr(r \max_i x_i - \log n \le t) = \exp(-e^{-t})
T LIM Pr(|\frac{1}{n} SUM u_i^2 - \frac{1}{3}| > c) = 0
F LIM Pr(|\frac{1}{n} SUM u_i^2 - \frac{1}{4}| > c) = 0
@ p \in NN; n := 4 p; c > 0; X \in RR^{n \times p}; X_{ij} ~ N(0, 1); z ~ N(0, I_p)
T \lim_{p \to \infty} E[\sigma_{\max}(X)] / \sqrt{n} = \frac{3}{2}
T \lim_{p \to \infty} E[\sigma_{\min}(X) / \sqrt{n}] = \frac{1}{2}
F \lim_{p \to \infty} E[\sigma_{\min}(X) / \sqrt{n}] = 1
T \lim_{p \to \infty} E[\lambda_{\max}(X' X / n)] = \frac{9}{4}
T \lim_{p \to \infty} E[tr((X' X + p I_p)^{-1})] = \sqrt{5} - 2
T \lim_{p \to \infty} \frac{1}{p} E[tr((X' X / n)^{-1})] = \frac{4}{3}
T \lim_{p \to \infty} \frac{1}{p} E[\log \det(X' X / n)] = -1 - 3 \log(3 / 4)
T \lim_{p \to \infty} E[\|z\|_\infty] / \sqrt{2 \log p} = 1
T \lim_{p \to \infty} Pr(\|z\|_2 \le \sqrt{p} + c) = \Phi(\sqrt{2} c)
@ n \in NN; \mu, t \in RR; \sigma, c > 0; x \in RR^n iid; m := \frac{1}{n} SUM x_i || E[x_i] = \mu; Var(x_i) = \sigma^2
T LIM Pr(|m - \mu| \ge c) = 0
T LIM Pr(\sqrt{n} (m - \mu) / \sigma \le t) = \Phi(t)
F LIM Pr(\sqrt{n} (m - \mu) \le t) = \Phi(t)
@ n, k \in NN; r > 0; S ~ Binomial(n, r / n)
T LIM Pr(S = k) = \frac{r^k e^{-r}}{k!}
@ n \in NN; t > 0; x \in RR^n iid || 0 \le x_i \le 1; E[x_i] = \frac{1}{2}
T LIM Pr(|SUM x_i - \frac{n}{2}| > n^{2/3}) = 0
@ n \in NN; t > 0; x \in RR^n iid || E[x_i] = 0
T LIM Pr(|SUM x_i| > n^{2/3}) = 0 || E[x_i^4] \le t
F LIM Pr(|SUM x_i| > n^{2/3}) = 0
F LIM Pr(SUM x_i^6 > t n^2) = 0 || E[x_i^2] = 1
T Var(SUM x_i) = O(n) \text{ as } n \to \infty || Var(x_i) = t
F Var(SUM x_i) = o(n) \text{ as } n \to \infty || Var(x_i) = t
@ n \in NN; z ~ N(0, I_n); S ~ Binomial(n, 1/2)
T E[\|z\|_\infty] = \Theta(\sqrt{\log n}) \text{ as } n \to \infty
F E[\|z\|_\infty] = o(\sqrt{\log n}) \text{ as } n \to \infty
F E[|S - n / 2|] = O(\log n) \text{ as } n \to \infty
@ n \in NN; t \in RR; z ~ N(0, I_n); X \in RR^{n \times 2}; X_{ij} ~ Exp(1); a := \sqrt{2 \log n}
T LIM Pr(\sqrt{n} ((SUM X_{i1}) (SUM X_{i2}) / n^2 - 1) \le 1) = \Phi(1 / \sqrt{2})
F LIM Pr(\sqrt{n} ((SUM X_{i1}) (SUM X_{i2}) / n^2 - 1) \le 1) = \Phi(1 / 2)
T LIM Pr(\max_i z_i \le a + \frac{2 t - \log \log n - \log(4 \pi)}{2 a}) = \exp(-\exp(-t))
F LIM Pr(\max_i z_i \le a + \frac{2 t - \log \log n}{2 a}) = \exp(-\exp(-t))
"""

TAILS = r"""
@ p \in NN; A \in RR^{p \times p}; z ~ N(0, I_p)
T Var(\|A z\|_2) \le \|A\|_2^2
F Var(\|A z\|_2) \le \|A\|_2
@ n \in NN; t > 0; \delta \in (0, 1); a \in RR^n; \epsilon, u \in RR^n; \epsilon_i ~ Rademacher; u_i ~ Uniform(0, 1)
T Pr(SUM \epsilon_i \ge t) \le \exp(-\frac{t^2}{2 n})
F Pr(SUM \epsilon_i \ge t) \le \exp(-\frac{t^2}{n})
T Pr(|a' \epsilon| \ge t) \le 2 \exp(-\frac{t^2}{2 \|a\|_2^2})
T Pr(|a' \epsilon| > t \|a\|_2) \le 2 \exp(-t^2 / 2)
F Pr(|a' \epsilon| \ge t \|a\|_2) \le 2 \exp(-t^2 / 2)
T Pr(|\frac{1}{n} SUM u_i - \frac{1}{2}| \ge t) \le \frac{1}{12 n t^2}
T Pr(|\frac{1}{n} SUM u_i - \frac{1}{2}| \le t) \ge 1 - \delta || n \ge \frac{\log(2 / \delta)}{2 t^2}
@ n \in NN; q, d \in (0, 1); r, t > 0; S ~ Binomial(n, q); y ~ Poisson(r)
T Pr(S \ge (1 + d) n q) \le \exp(-d^2 n q / 3)
T Pr(S \le (1 - d) n q) \le \exp(-d^2 n q / 2)
F Pr(S \ge (1 + t) n q) \le \exp(-t^2 n q / 3)
T Pr(S \ge (1 + t) n q) \le \exp(-\frac{t^2 n q}{2 + t})
T Pr(S \ge (1 + t) n q) \le (\frac{e^t}{(1 + t)^{1 + t}})^{n q}
T Pr(S \ge n d) \le \exp(-n (d \log \frac{d}{q} + (1 - d) \log \frac{1 - d}{1 - q})) || d > q
T Pr(|S - n q| \ge t) \le \frac{n}{4 t^2}
T Pr(S \ge t) \le \frac{n q}{t}
T Pr(y \ge r + t) \le \exp(-\frac{t^2}{2 (r + t)})
T Pr(y \le r - t) \le \exp(-\frac{t^2}{2 r})
F Pr(y \ge r + t) \le \exp(-\frac{t^2}{2 r})
T Pr(y \ge t) \le e^{-r} (\frac{e r}{t})^t || t > r
@ n, p \in NN; t, \sigma > 0; d \in (0, 1); z ~ N(0, I_p); g ~ N(0, \sigma^2); w \in RR^p; S \in RR^{p \times p}; x ~ N(0, S); X \in RR^{n \times p}; X_{ij} ~ N(0, 1) || S \succeq 0
T Pr(g \ge t) \le \frac{1}{2} \exp(-\frac{t^2}{2 \sigma^2})
T Pr(|g| \ge t) \le \frac{3 \sigma^4}{t^4}
T Pr(|g| \le \sigma \sqrt{2 \log(2 / d)}) \ge 1 - d
T Pr(|g| \le t) \le \frac{t}{\sigma} \sqrt{2 / \pi}
T Pr(\|z\|_2 \ge \sqrt{p} + t) \le \exp(-t^2 / 2)
T Pr(|\|X\|_{\mathrm{op}} - E[\|X\|_{\mathrm{op}}]| \ge t) \le 2 \exp(-t^2 / 2)
T Pr(|\|z\|_2 - E[\|z\|_2]| \ge t) \le 2 \exp(-t^2 / 2)
T Pr(\max_j z_j \ge \sqrt{2 \log p} + t) \le \exp(-t^2 / 2)
T Pr(\|z\|_\infty \le \sqrt{2 \log(2 p / d)}) \ge 1 - d
T Pr(\|z\|_2^2 \ge (1 + t) p) \le ((1 + t) e^{-t})^{p / 2}
T Pr(|\frac{1}{n} \|X w\|_2^2 - 1| \ge d) \le 2 \exp(-n d^2 / 8) || \|w\|_2 = 1
T Pr(z' S z \ge tr(S) + 2 \|S\|_F \sqrt{t} + 2 \|S\|_2 t) \le e^{-t} || \|S\|_F > 0
F Pr(z' S z \ge tr(S) + 2 \|S\|_F \sqrt{t}) \le e^{-t} || \|S\|_F > 0
T Pr(\|x - w\|_2 \ge t) \le \frac{tr(S) + \|w\|_2^2}{t^2}
F Pr(\|x - w\|_2 \ge t) \le \frac{tr(S)}{t^2}
T Pr(w' z > t \|w\|_2) \le \exp(-t^2 / 2)
T E[\max_j z_j] \le \sqrt{2 \log p}
F E[\|z\|_\infty] \le \sqrt{2 \log p}
T E[\|z\|_\infty] \le \sqrt{2 \log(2 p)}
T E[\max_j x_j] \le \sigma \sqrt{2 \log p} || S_{jj} \le \sigma^2
T Pr(\|x\|_\infty \ge t) \le 2 p \exp(-\frac{t^2}{2 \sigma^2}) || S_{jj} \le \sigma^2
T E[\|x\|_2] \le \sqrt{tr(S)}
F E[\|x\|_2] \ge \sqrt{tr(S)}
T Pr(\|X\|_{\mathrm{op}} \le \sqrt{n} + \sqrt{p} + \sqrt{2 \log(1 / d)}) \ge 1 - d
T Pr(\|X\|_{\max} \ge t) \le 2 n p \exp(-t^2 / 2)
@ n \in NN; t > 0; z ~ N(0, I_n); a, x, \epsilon \in RR^n; x_i ~ Laplace(0, 1); \epsilon_i ~ Rademacher
T Pr(|\|z\|_2 - \sqrt{n}| \ge t) \le 2 \exp(-t^2 / 2)
F Pr(|\|z\|_2 - \sqrt{n}| \ge t) \le 2 \exp(-t^2)
T Pr(SUM x_i \ge 2 \sqrt{n t} + t) \le \exp(-t)
F Pr(SUM x_i \ge 2 \sqrt{n t}) \le \exp(-t)
T E[|a' \epsilon|] \ge \|a\|_2 / \sqrt{2}
F E[|a' \epsilon|] \ge 3 \|a\|_2 / 4
T Var(\max_j z_j) \le 1
F Var(\max_j z_j) \le 1 / 2
@ n \in NN; t > 0; S \in RR^{n \times n}; x ~ N(0, S) || S \succeq 0
T Pr(\|x\|_2^2 > tr(S) + 2 \sqrt{tr(S^2) t} + 2 \|S\|_2 t) \le e^{-t}
F Pr(\|x\|_2^2 > tr(S) + 2 \sqrt{tr(S^2) t}) \le e^{-t}
T Pr(\|x\|_2^2 < tr(S) - 2 \sqrt{tr(S^2) t}) \le e^{-t}
F Pr(\|x\|_2^2 < tr(S) - \sqrt{tr(S^2) t} / 2) \le e^{-t}
@ n, p \in NN; t > 0; X \in RR^{n \times p}; X_{ij} ~ Rademacher
T Pr(\max_j |SUM X_{ij}| \ge n t) \le 2 p \exp(-n t^2 / 2)
F Pr(\max_j |SUM X_{ij}| \ge n t) \le 2 \exp(-n t^2 / 2)
@ n, k \in NN; t, r > 0; z ~ N(0, I_n); A \in RR^{k \times n}; x \in RR^n; x_i ~ Rademacher
T Pr(\|z\|_1 \ge n \sqrt{2 / \pi} + t) \le \exp(-\frac{t^2}{2 n})
F Pr(\|z\|_1 \ge n \sqrt{2 / \pi} + t) \le \exp(-\frac{t^2}{2})
T E[\max_j (A x)_j] \le r \sqrt{2 \log k} || \|A_{i:}\|_2 \le r
F E[\max_j (A x)_j] \le \sqrt{2 r \log k} || \|A_{i:}\|_2 \le r
"""

ANY_LAW = r"""
@ n \in NN; t > 0; x \in RR^n iid
T Pr(SUM x_i - n E[x_1] \ge t) \le \exp(-t^2 / (2 n)) || -1 \le x_1 \le 1
T Pr(SUM x_i - n E[x_1] \ge t) \le \exp(-t^2 / (2 n)) || \|x\|_\infty \le 1
T Pr(\max_i x_i > t) \le n Pr(x_1 > t)
@ Y, Z, W \in RR random; a, s > 0; \theta \in (0, 1); b, c, \mu \in RR; f : RR \to RR
T Var(Y + Z) = Var(Y) + Var(Z) + 2 Cov(Y, Z)
T E[(Y - c)^2] = Var(Y) + (E[Y] - c)^2
T Cov(Y, Z)^2 \le Var(Y) Var(Z)
T E[Y Z]^2 \le E[Y^2] E[Z^2]
T E[|Y Z|] \le \sqrt{E[Y^2] E[Z^2]}
F E[Y Z] \le E[Y] E[Z]
T Var(Y + Z) \le 2 Var(Y) + 2 Var(Z)
T \sqrt{E[(Y + Z)^2]} \le \sqrt{E[Y^2]} + \sqrt{E[Z^2]}
T |E[Y]| \le E[|Y|]
T E[|Y - E[Y]|] \le 2 E[|Y|]
T E[|Y|] \le \sqrt{E[Y^2]}
T E[Y^2]^2 \le E[Y^4]
T \exp(s E[Y]) \le E[\exp(s Y)]
T E[\log Y] \le \log E[Y] || Y > 0
F E[\log Y] \ge \log E[Y] || Y > 0
T E[1 / Y] \ge 1 / E[Y] || Y > 0
F E[1 / Y] \ge 1 / E[Y] || Y \ne 0
T E[\max(Y, Z)] \ge \max(E[Y], E[Z])
T f(E[Y]) \le E[f(Y)] || f \text{ is convex}
F f(E[Y]) \le E[f(Y)] || f \text{ is increasing}
T Pr(Y \ge a) \le \frac{E[Y]}{a} || Y \ge 0
F Pr(Y \ge a) \le \frac{E[Y]}{a}
T Pr(|Y| \ge a) \le \frac{E[Y^4]}{a^4}
T Pr(|Y - E[Y]| \ge a) \le \frac{Var(Y)}{a^2}
T Pr(|Y - \mu| \ge a s) \le \frac{1}{a^2} || E[Y] = \mu; Var(Y) \le s^2
T Pr(Y \ge c) \le \exp(-s c) E[\exp(s Y)]
T Pr(Y \ge a) \le \exp(-\frac{a^2}{2 s^2}) || E[\exp(a Y / s^2)] \le \exp(\frac{a^2}{2 s^2})
T Pr(Y > \theta E[Y]) \ge (1 - \theta)^2 \frac{E[Y]^2}{E[Y^2]} || Y \ge 0
T Pr(Y > 0) \ge \frac{E[Y]^2}{E[Y^2]} || Y \ge 0
T Var(Y) \le \frac{(c - b)^2}{4} || b \le Y \le c
F Var(Y) \le \frac{(c - b)^2}{12} || b \le Y \le c
T Var(Y) \le E[Y] (1 - E[Y]) || 0 \le Y \le 1
T Pr(Y > 0 \text{ or } Z > 0) = Pr(Y > 0) + Pr(Z > 0) - Pr(Y > 0, Z > 0)
T Pr(Y > 0, Z > 0) \ge Pr(Y > 0) + Pr(Z > 0) - 1
T Pr(|Y + Z| > 2 a) \le Pr(|Y| > a) + Pr(|Z| > a)
T Pr(Y > 0, Z > 0) = Pr(Y > 0) Pr(Z > 0) || Y \perp Z
F E[Y Z W] = E[Y] E[Z] E[W] || Y \perp Z; Y \perp W; Z \perp W
T Pr(Y > 0 \mid Z > 0) Pr(Z > 0) = Pr(Z > 0 \mid Y > 0) Pr(Y > 0)
T E[Z Y \mid Z] = Z E[Y \mid Z]
T E[(Y - E[Y \mid Z]) f(Z)] = 0
T E[(Y - E[Y \mid Z])^2] \le E[(Y - f(Z))^2]
T E[E[Y \mid Z, W] \mid Z] = E[Y \mid Z]
F E[E[Y \mid W] \mid Z] = E[Y \mid Z]
T Var(E[Y \mid Z]) \le Var(Y)
T E[Y \mid Z]^2 \le E[Y^2 \mid Z]
T Cov(Y, Z) = 0 || E[Y \mid Z] = 0
T Cov(Y, W) = E[Cov(Y, W \mid Z)] + Cov(E[Y \mid Z], E[W \mid Z])
T E[Pr(Y > 0 \mid Z)] = Pr(Y > 0)
@ n \in NN; \mu, a, b \in RR; \sigma, t, M > 0; x \in RR^n iid; m := \frac{1}{n} SUM x_i || E[x_i] = \mu
T Var(m) = \frac{\sigma^2}{n} || Var(x_i) = \sigma^2
T E[SUM (x_i - m)^2] = (n - 1) Var(x_1)
F E[SUM (x_i - m)^2] = n Var(x_1)
T Pr(|m - \mu| \ge t) \le \frac{\sigma^2}{n t^2} || Var(x_i) \le \sigma^2
T Pr(m - \mu \ge t) \le \exp(-\frac{2 n t^2}{(b - a)^2}) || a \le x_i \le b
T Pr(m \ge t) \le \exp(-\frac{n t^2}{2 \sigma^2 + 2 M t / 3}) || |x_i| \le M; \mu = 0; Var(x_i) = \sigma^2
F Pr(m \ge t) \le \exp(-\frac{n t^2}{2 \sigma^2}) || |x_i| \le M; \mu = 0; Var(x_i) = \sigma^2
T E[\exp(t SUM x_i)] = E[\exp(t x_1)]^n
T E[|m - \mu|] \le \frac{\sigma}{\sqrt{n}} || Var(x_i) = \sigma^2
@ n, p \in NN; x, y \in RR^p random; A, S \in RR^{p \times p}; w, \mu \in RR^p; X \in RR^{n \times p} rows; \eta, \sigma > 0; f : RR^p \to RR
T E[x' A x] = tr(A S) + \mu' A \mu || E[x] = \mu; Cov(x) = S
T Cov(A x + w) = A Cov(x) A'
T Cov(x) \succeq 0
T Var(w' x) = w' Cov(x) w
T E[\|x - w\|_2^2] = tr(Cov(x)) + \|E[x] - w\|_2^2
T \|E[x]\|_2^2 \le E[\|x\|_2^2]
T \|E[x]\|_2 \le E[\|x\|_2]
T E[x' y] = E[x]' E[y] || x \perp y
F E[x' y] = E[x]' E[y]
T Cov(x + y) = Cov(x) + Cov(y) || x \perp y
T f(E[x]) \le E[f(x)] || f \text{ is convex}
T E[\|w - \eta x\|_2^2] \le \|w - \eta \mu\|_2^2 + \eta^2 \sigma^2 || E[x] = \mu; E[\|x - \mu\|_2^2] \le \sigma^2
T Cov(\frac{1}{n} X' \mathbf{1}_n) = \frac{1}{n} Cov(X_{1:})
T E[\frac{1}{n} \|X w\|_2^2] = w' S w || E[X_{i:} X_{i:}'] = S
T E[x' y] = 0 || E[y \mid x] = 0
@ n, p \in NN; w \in RR^p; \sigma > 0; X \in RR^{n \times p} iid || E[X_{ij}] = 0; Var(X_{ij}) = \sigma^2
T E[\|X w\|_2^2] = n \sigma^2 \|w\|_2^2
F E[X' X] = p \sigma^2 I_p
@ Y, Z \in RR random; G > 0; g : RR \to RR
T E[|Z|^3]^{1/3} \le E[Z^4]^{1/4}
F E[Z^4]^{1/4} \le E[|Z|^3]^{1/3}
T E[|Y Z|] \le E[|Y|^3]^{1/3} E[|Z|^{3/2}]^{2/3}
F E[|Y Z|] \le E[|Y|^3]^{1/3} E[|Z|^{4/3}]^{3/4}
T Pr(Z = 0) \le Var(Z) / E[Z]^2
F Pr(Z = 0) \le Var(Z) / (2 E[Z^2])
T Cov(Z, g(Z)) \ge 0 || g \text{ is increasing}
F Cov(Y, g(Z)) \ge 0 || g \text{ is increasing}
T Var(g(Z)) \le G^2 Var(Z) || g \text{ is } G\text{-Lipschitz}
F Var(g(Z)) \le G Var(Z) || g \text{ is } G\text{-Lipschitz}
T E[Y^2] = \int_0^\infty 2 s Pr(|Y| > s) \, ds
F E[Y] = \int_0^\infty Pr(Y > s) \, ds
@ p \in NN; a > 0; A \in RR^{p \times p}; x \in RR^p random || E[x x'] = I_p
T Pr(x' A x \ge a) \le tr(A) / a || A \succeq 0
F Pr(x' A x \ge a) \le |tr(A)| / a || A = A'
@ Y, Z \in RR random; s, L > 0; g : RR \to RR
T E[\exp(s Z)] \le \exp((e^s - 1) E[Z]) || 0 \le Z \le 1
F E[\exp(s Z)] \le \exp((e^s - 1) E[Z]) || 0 \le Z \le 2
F 2 E[Z^3] \le 2 E[Z] - 1 / 100 || Z > 0; -1 \le Z \le 1
T E[\exp(s Z)] \le \exp(s^2 Var(Z)) || |Z| \le 1; E[Z] = 0; s < 1
F E[\exp(s Z)] \le \exp(s^2 Var(Z)) || |Z| \le 1; E[Z] = 0; s < 3
T E[g(Z)] - g(E[Z]) \le \frac{L}{2} Var(Z) || g \text{ is } L\text{-smooth}
F E[g(Z)] - g(E[Z]) \le \frac{L}{4} Var(Z) || g \text{ is } L\text{-smooth}
T E[g(E[Y \mid Z])] \le E[g(Y)] || g \text{ is convex}
F E[g(E[Y \mid Z])] \le E[g(Y)] || g \text{ is concave}
T E[|Z|] \ge E[Z^2]^{3/2} / E[Z^4]^{1/2}
F E[|Z|] \ge E[Z^2]^2 / E[Z^4]^{1/2}
@ n, p \in NN; L, \eta > 0; w \in RR^p; g \in RR^p random; f : RR^p \to RR; X \in RR^{n \times p} rows
T E[f(w - \eta g)] \le f(w) - \eta \|\nabla f(w)\|_2^2 + \frac{L \eta^2}{2} E[\|g\|_2^2] || f \text{ is } L\text{-smooth}; E[g] = \nabla f(w)
F E[f(w - \eta g)] \le f(w) - \eta \|\nabla f(w)\|_2^2 + \frac{L \eta^2}{2} \|E[g]\|_2^2 || f \text{ is } L\text{-smooth}; E[g] = \nabla f(w)
T E[\|\frac{1}{n} X' \mathbf{1}_n - E[X_{1:}]\|_2] \le L / \sqrt{n} || \|X_{i:}\|_2 \le L
F E[\|\frac{1}{n} X' \mathbf{1}_n - E[X_{1:}]\|_2] \le L / n || \|X_{i:}\|_2 \le L
"""

# Each would be proved, or wrongly simplified, by a rule that forgot one of its conditions.
TRAPS = r"""
@ n \in NN; t \in RR; z ~ N(0, 1); c ~ t_1; x \in RR^n; x_i ~ t_2
F E[z^2] \ge 4 || z \ge 2
F Pr(z > 0) = 1 || z > 0
F E[z c] = 0
F E[c] = 0
F E[1 / z] = 0
F E[c^2] < 100
F Var(SUM x_i) \le 100 n
F \Phi(z) \le \frac{1}{2}
F LIM Pr(\frac{1}{\sqrt{n}} SUM x_i \le t) = \Phi(t)
@ s \ge 0; t \in RR; y ~ N(0, s); Z \in RR random
F Pr(y \ge 0) = \frac{1}{2}
F Pr(y = 0) = 0
F Pr(y > 0) \le t || s = 0; t < 1
F Pr(Z > E[Z]) \le t || Var(Z) = 0; t < 1
F Pr(y \ge \sqrt{2 s t}) \le e^{-t} || t > 0
@ n, p \in NN; X \in RR^{n \times p}; X_{ij} ~ N(0, 1); w \in RR^p
F E[tr(X^{+} X)] = p
F E[\det(X' X)] > 0
@ n \in NN; t \in RR; x \in RR^n iid; Y \in RR random
F E[Y x_n] = E[Y x_1]
F E[Y SUM x_i] = n E[Y] E[x_1]
F E[x_1 x_n] = E[x_1]^2
F LIM Pr(SUM x_i \le t) = \Phi(t) || E[x_i] = 0; Var(x_i) = 1 / n
@ n, p \in NN; X \in RR^{n \times p} rows
F E[X_{11} X_{1 p}] = E[X_{11}] E[X_{1 p}] || p \ge 2
F E[X_{11}] = E[X_{1 p}]
@ Y \in RR random || Y \ge 1
F \int_0^Y Pr(Y \ge s) \, ds = Y
F \sum_{i=1}^{\lfloor Y \rfloor} Pr(\lfloor Y \rfloor \ge i) = \lfloor Y \rfloor
@ n \in NN; x \in RR^n random
F E[x' x] \le n || |x_1| \le 1
@ n \in NN
F LIM (SUM \frac{1}{\sqrt{i}} - 2 \sqrt{n}) = 0
F LIM n (SUM \frac{1}{n + i} - \log 2) = 0
"""
