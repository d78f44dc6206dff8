"""Textbook facts about functions, sequences and rates, each with a false twin.

A case is (context, fact, twin). A context is a list of directives. A twin is another statement, or
a pair of a context and a statement.
"""


def let(*declarations):
    return [f"let {text}" for text in declarations]


def assume(*statements):
    return [f"assume {text}" for text in statements]


def having(name, *properties):
    return assume(*(f"{name} {PHRASES[word]}" for word in properties))


PHRASES = {
    "convex": r"\text{ is convex}",
    "concave": r"\text{ is concave}",
    "increasing": r"\text{ is increasing}",
    "decreasing": r"\text{ is decreasing}",
    "smooth": r"\text{ is } L\text{-smooth}",
    "strong": r"\text{ is } \mu\text{-strongly convex}",
    "lipschitz": r"\text{ is } G\text{-Lipschitz}",
}
CONSTANTS = let(r"L, \mu, G, \eta, R > 0", r"\theta \in [0, 1]", r"p, t, n \in \mathbb{N}")
SPACE = CONSTANTS + let(r"f : \mathbb{R}^p \to \mathbb{R}", r"x, y, z, x_0 \in \mathbb{R}^p")
LINE = CONSTANTS + let(r"g : \mathbb{R} \to \mathbb{R}", r"a, b \in \mathbb{R}")
FLAT = assume(r"\nabla f(z) = 0")
LEAST = let(r"w \in \mathbb{R}^p", r"v := \operatorname*{argmin}_{w \in \mathbb{R}^p} f(w)")
SHORT, LONG = assume(r"\eta \le 1/L"), assume(r"\eta \le 2/L")


def f(*properties):
    return SPACE + having("f", *properties)


def g(*properties):
    return LINE + having("g", *properties)


def descent(size):
    return let(rf"x_{{t+1}} := x_t - {size} \nabla f(x_t)")


def twins(context, template, right, wrong):
    """The fact and its twin differ where the template has a question mark."""
    return context, template.replace("?", right), template.replace("?", wrong)


def needs(context, weaker, statement):
    """The twin is the same statement in a weaker context."""
    return context, statement, (weaker, statement)


DG, DX = r"\nabla f(x) - \nabla f(y)", r"\|x - y\|_2^2"
GAP = r"f(y) - f(x) - \langle \nabla f(x), y - x \rangle"
MIX = r"f(\theta x + (1 - \theta) y)"
CHORD = r"\theta f(x) + (1 - \theta) f(y)"
STEPS = r"\|x - \eta \nabla f(x) - (y - \eta \nabla f(y))\|_2"
FAMILY = let(r"a_1, \dots, a_n \in \mathbb{R}^p")
WEIGHTS = let(r"q \in \mathbb{R}^n") + assume(r"\sum_{i=1}^n q_i = 1")

PROXIMAL = let(
    r"w \in \mathbb{R}^p",
    r"v := \operatorname*{argmin}_{w \in \mathbb{R}^p} (f(w) + \frac{1}{2 \eta} \|w - x\|_2^2)",
)

FUNCTIONS = [
    twins(f("smooth") + PROXIMAL, r"v = x - \eta \nabla f(?)", "v", "x"),
    twins(f("smooth"), GAP + r" \le \frac{L}{?}" + DX, "2", "3"),
    twins(f("smooth"), "|" + GAP + r"| \le \frac{L}{?}" + DX, "2", "3"),
    twins(f("strong"), GAP + r" \ge \frac{\mu}{?}" + DX, "2", "1"),
    twins(f("strong"), GAP + r" \le \frac{1}{? \mu} \|" + DG + r"\|_2^2", "2", "3"),
    twins(f("convex", "smooth"), GAP + r" \ge \frac{1}{? L} \|" + DG + r"\|_2^2", "2", "1"),
    needs(f("concave"), f("convex"), GAP + r" \le 0"),
    needs(f("convex"), f("smooth"), rf"\langle {DG}, x - y \rangle \ge 0"),
    twins(f("strong"), rf"\langle {DG}, x - y \rangle \ge ? \mu {DX}", "", "2"),
    twins(f("strong"), rf"\|{DG}\|_2 \ge ? \mu \|x - y\|_2", "", "2"),
    twins(f("smooth"), rf"\|{DG}\|_2^2 \le ? {DX}", "L^2", "L"),
    twins(f("smooth"), rf"\|{DG}\|_2 \le ? \|x - y\|_2", "L", "L^2"),
    needs(f("convex", "smooth"), f("smooth"), rf"L \langle {DG}, x - y \rangle \ge \|{DG}\|_2^2"),
    twins(
        f("strong", "smooth"),
        rf"\langle {DG}, x - y \rangle \ge \frac{{\mu L}}{{\mu + L}} {DX}"
        rf" + \frac{{?}}{{\mu + L}} \|{DG}\|_2^2",
        "1",
        "1.01",
    ),
    twins(f("strong") + FLAT, r"f(x) - f(z) \ge \frac{\mu}{?} \|x - z\|_2^2", "2", "1"),
    twins(f("strong") + FLAT, r"f(x) - f(z) \le \frac{\|\nabla f(x)\|_2^2}{? \mu}", "2", "3"),
    twins(f("strong") + FLAT, r"\|x - z\|_2 \le \frac{1}{? \mu} \|\nabla f(x)\|_2", "", "2"),
    needs(f("convex") + FLAT, f("smooth") + FLAT, r"f(z) \le f(x)"),
    needs(
        f("convex", "smooth") + FLAT,
        f("smooth") + FLAT,
        r"\|\nabla f(x)\|_2^2 \le 2 L (f(x) - f(z))",
    ),
    twins(f("smooth") + LEAST, r"\|\nabla f(x)\|_2^2 \le ? L (f(x) - f(v))", "2", ""),
    twins(f("smooth") + LEAST, r"f(x) - f(v) \le \frac{L}{?} \|x - v\|_2^2", "2", "4"),
    twins(f("convex") + FLAT, r"f(x) - f(z) \le ? \|\nabla f(x)\|_2 \|x - z\|_2", "", "0.9"),
    needs(f("convex", "smooth") + LONG, f("smooth") + LONG, STEPS + r" \le \|x - y\|_2"),
    twins(
        f("strong", "smooth") + SHORT, STEPS + r" \le (1 - ?) \|x - y\|_2", r"\eta \mu", r"\eta L"
    ),
    twins(
        f("strong", "smooth") + assume(r"\eta = \frac{2}{\mu + L}"),
        STEPS + r" \le \frac{L - \mu}{L + ? \mu} \|x - y\|_2",
        "",
        "2",
    ),
    twins(
        f("smooth"),
        r"f(x - \eta \nabla f(x)) \le f(x) - \eta (1 - \frac{L \eta}{?}) \|\nabla f(x)\|_2^2",
        "2",
        "3",
    ),
    needs(
        f("convex", "smooth") + LONG,
        f("convex", "smooth"),
        r"\|\nabla f(x - \eta \nabla f(x))\|_2 \le \|\nabla f(x)\|_2",
    ),
    needs(f("convex"), f("smooth"), rf"{MIX} \le {CHORD}"),
    twins(
        f("strong"), rf"{MIX} \le {CHORD} - \frac{{\mu}}{{?}} \theta (1 - \theta) {DX}", "2", "1"
    ),
    twins(f("smooth"), rf"{MIX} \ge {CHORD} - \frac{{L}}{{?}} \theta (1 - \theta) {DX}", "2", "3"),
    twins(f("convex"), r"f(\frac{x + y + z}{3}) \le \frac{f(x) + f(y) + f(z)}{?}", "3", "2"),
    twins(f("convex"), MIX + r" \le \?(f(x), f(y))", "max", "min"),
    needs(
        f("convex") + FAMILY,
        f("concave") + FAMILY,
        r"f(\frac{1}{n} \sum_{i=1}^n a_i) \le \frac{1}{n} \sum_{i=1}^n f(a_i)",
    ),
    needs(
        f("convex") + FAMILY + WEIGHTS + assume(r"q_i \ge 0"),
        f("convex") + FAMILY + WEIGHTS,
        r"f(\sum_{i=1}^n q_i a_i) \le \sum_{i=1}^n q_i f(a_i)",
    ),
    twins(f("lipschitz"), r"\|\nabla f(x)\|_2 \le ? G", "", "0.5"),
    twins(f("lipschitz"), rf"\|{DG}\|_2 \le ? G", "2", ""),
    twins(f("lipschitz"), r"f(x) \le f(0) + G \|x\|_?", "1", r"\infty"),
    twins(f("lipschitz"), GAP + r" \le ? G \|x - y\|_2", "2", ""),
    twins(f("smooth"), r"\nabla^2 f(x) \preceq ? I", "L", "0.5 L"),
    twins(f("strong"), r"y^\top \nabla^2 f(x) y \ge ? \mu \|y\|_2^2", "", "2"),
    twins(f("smooth"), r"\operatorname{tr}(\nabla^2 f(x)) \le ? L", "p", ""),
    needs(f("convex"), f("smooth"), r"\nabla_x^2 f(2 x + y) \succeq 0"),
    twins(f("strong", "smooth"), r"\mu ? L", r"\le", "<"),
    needs(g("convex"), g("increasing"), r"g(b) \ge g(a) + g'(a) (b - a)"),
    needs(g("convex") + assume(r"a \le b"), g("convex"), r"g'(a) \le g'(b)"),
    needs(g("concave"), g("convex"), r"g(\frac{a + b}{2}) \ge \frac{g(a) + g(b)}{2}"),
    needs(
        g("convex"),
        g("increasing"),
        r"g(\theta a + (1-\theta) b) \le \theta g(a) + (1-\theta) g(b)",
    ),
    needs(g("increasing"), g("convex"), r"(g(a) - g(b)) (a - b) \ge 0"),
    needs(g("decreasing"), g("increasing"), r"g'(a) \le 0"),
    twins(g("increasing"), r"g(\max(a, b)) = \?(g(a), g(b))", "max", "min"),
    twins(g("smooth"), r"|g''(a)| \le ? L", "", "0.5"),
    twins(g("lipschitz"), r"|g(g(a)) - g(g(b))| \le ? |a - b|", "G^2", "G"),
    twins(g("smooth"), r"g(a - g'(a)/L) \le g(a) - \frac{g'(a)^2}{? L}", "2", ""),
]

START, PROGRESS = r"\|x_0 - z\|_2^2", r"(f(x_0) - f(v))"
EXACT, FREE = descent(r"\frac{1}{L}"), descent(r"\eta")
REGULAR = f("strong", "smooth") + FLAT
BOUNDED = f("convex", "lipschitz")
MEAN = r"f(\frac{1}{t} \sum_{s=0}^{t-1} x_s) - f(z)"
NUMBERS = let(r"t, n \in \mathbb{N}", r"a \in (0, 1)", r"b \ge 0", r"c \in \mathbb{R}")
LINEAR = let(
    r"p, t \in \mathbb{N}",
    r"A \in \mathbb{R}^{p \times p}",
    r"x_0, b \in \mathbb{R}^p",
    r"\eta > 0",
)
ENTRIES = let(r"n \in \mathbb{N}", r"x \in \mathbb{R}^n")


def scalar(start, step):
    return NUMBERS + let(f"u_0 {start}", f"u_{{t+1}} := {step}")


REAL = r"\in \mathbb{R}"
SEQUENCES = [
    needs(f("smooth") + FREE + LONG, f("smooth") + FREE, r"f(x_t) \le f(x_0)"),
    needs(f("smooth") + FREE + LONG, f("smooth") + FREE, r"f(x_t) \le f(x_{t-1})"),
    needs(
        f("convex", "smooth") + FLAT + FREE + LONG,
        f("smooth") + FLAT + FREE + LONG,
        r"\|x_t - z\|_2 \le \|x_0 - z\|_2",
    ),
    twins(REGULAR + FREE + SHORT, r"\|x_t - z\|_2^2 \le (1 - \eta \mu)^{?}" + START, "t", "3t"),
    twins(REGULAR + EXACT, r"\|x_t - z\|_2 \le (1 - \mu/L)^{?} \|x_0 - z\|_2", "t", "t + 1"),
    twins(REGULAR + EXACT, r"\|x_t - z\|_2^2 \le \exp(-? t \mu/L)" + START, "", "3"),
    twins(REGULAR + EXACT, r"f(x_t) - f(z) \le (1 - \mu/L)^{?} (f(x_0) - f(z))", "t", "3t"),
    twins(REGULAR + EXACT, r"f(x_t) - f(z) \le \frac{L}{2} (1 - \mu/L)^{?}" + START, "t", "4t"),
    twins(
        REGULAR + descent(r"\frac{2}{\mu + L}"),
        r"\|x_t - z\|_2 \le (\frac{L - \mu}{L + \mu})^{?} \|x_0 - z\|_2",
        "t",
        "2t",
    ),
    twins(
        f("convex", "smooth") + FLAT + EXACT,
        rf"f(x_t) - f(z) \le \frac{{L {START}}}{{?}}",
        "2t",
        "2t^2",
    ),
    needs(
        f("convex", "smooth") + LEAST + FREE + SHORT,
        f("convex", "smooth") + LEAST + FREE + LONG,
        r"f(x_t) - f(v) \le \frac{\|x_0 - v\|_2^2}{2 \eta t}",
    ),
    twins(
        f("smooth") + EXACT,
        r"\sum_{s=0}^{t-1} \|\nabla f(x_s)\|_2^2 \le ? L (f(x_0) - f(x_t))",
        "2",
        "",
    ),
    twins(
        f("smooth") + LEAST + EXACT,
        r"\min_{0 \le s \le t-1} \|\nabla f(x_s)\|_2^2 \le \frac{? L}{t}" + PROGRESS,
        "2",
        "",
    ),
    twins(
        f("smooth") + LEAST + FREE + SHORT,
        r"\frac{1}{t + 1} \sum_{s=0}^{t} \|\nabla f(x_s)\|_2^2 \le \frac{?}{\eta (t + 1)}"
        + PROGRESS,
        "2",
        "1",
    ),
    twins(
        BOUNDED + FREE,
        MEAN + rf" \le \frac{{{START}}}{{2 \eta t}} + \frac{{\eta G^2}}{{?}}",
        "2",
        "2t",
    ),
    twins(
        BOUNDED + descent(r"\frac{R}{G \sqrt{n}}") + assume(r"\|x_0 - z\|_2 \le R"),
        MEAN.replace("{t", "{n") + r" \le \frac{R G}{?}",
        r"\sqrt{n}",
        "n",
    ),
    twins(
        f("convex", "smooth") + FLAT + EXACT + assume(r"\|x_0 - z\|_2 \le R"),
        r"f(x_t) - f(z) \le \frac{L ?}{2 t}",
        "R^2",
        "R",
    ),
    twins(
        scalar(REAL, r"a u_t + \frac{1}{t + 1}"),
        r"u_t = a^t u_0 + \sum_{s=0}^{t-1} \frac{a^{?}}{s + 1}",
        "t-1-s",
        "s",
    ),
    twins(f("lipschitz") + FREE, r"\|x_t - x_0\|_2 \le \eta G ?", "t", r"\sqrt{t}"),
    twins(SPACE + FREE, r"x_t = x_0 - \eta \sum_{s=0}^{?} \nabla f(x_s)", "t-1", "t"),
    twins(LINEAR + let("x_{t+1} := A x_t"), "x_t = A^{?} x_0", "t", "t+1"),
    twins(LINEAR + let("x_{t+1} := A x_t"), r"\|x_t\|_2 \le \|A\|_{?}^t \|x_0\|_2", "2", r"\max"),
    twins(
        LINEAR + let(r"x_{t+1} := x_t - \eta A (x_t - b)"),
        r"x_t - b = (I - \eta A)^{?} (x_0 - b)",
        "t",
        "t+1",
    ),
    twins(scalar(REAL, "a u_t + c"), r"u_t = a^t u_0 + c \frac{1 - a^{?}}{1 - a}", "t", "t+1"),
    twins(scalar(REAL, "a u_t + b"), r"u_t \le a^t u_0 + ?", r"\frac{b}{1 - a}", "b"),
    twins(scalar(REAL, "u_t + 2 t + 1"), "u_t = u_0 + ?", "t^2", "t^2 + t"),
    twins(scalar("> 0", r"\frac{u_t}{1 + u_t}"), r"u_t = \frac{u_0}{1 + ? u_0}", "t", "t^2"),
    twins(scalar(r"\in [0, 1]", "u_t - u_t^2"), r"u_t \le \frac{1}{t + ?}", "1", "4"),
    needs(scalar(r"\in [0, 1]", "u_t - u_t^2"), scalar("> 0", "u_t - u_t^2"), r"u_t \ge 0"),
    twins(scalar(r"\in [0, 2]", r"\sqrt{2 + u_t}"), r"u_t \le ?", "2", "1.99"),
    needs(
        scalar(r"\in [0, 2]", r"\sqrt{2 + u_t}"),
        scalar("> 0", r"\sqrt{2 + u_t}"),
        r"u_t \le u_{t+1}",
    ),
    twins(scalar("> 0", r"\frac{1}{2} (u_t + \frac{2}{u_t})"), r"u_t^2 \ge ?", "2", "2.001"),
    twins(scalar(r"\ge 1", "2 u_t + t"), r"u_t \ge ?^t", "2", "3"),
    twins(scalar(REAL, r"\cos(u_t)"), r"\sum_{s=?}^{t-1} (u_s - u_{s+1}) = u_0 - u_t", "0", "1"),
    twins(NUMBERS, r"\sum_{i=1}^n \frac{1}{i^2} \le 2 - \frac{1}{?}", "n", "n^{1/4}"),
    twins(NUMBERS, r"\sum_{i=1}^n \frac{1}{\sqrt{i}} \le 2 \sqrt{n} - ?", "1", "1.2"),
    twins(NUMBERS, r"\sum_{i=1}^n \frac{1}{\sqrt{i}} \ge ? \sqrt{n}", "", "2"),
    twins(NUMBERS, r"\sum_{i=1}^n \frac{1}{i} \le ? + \log n", "1", "0.9"),
    twins(NUMBERS, r"\sum_{i=1}^n \frac{1}{i} \ge \log(n + ?)", "1", "2"),
    twins(NUMBERS, r"\sum_{i=1}^n \frac{1}{i^2} \le ?", "2", "1.6"),
    twins(NUMBERS, r"\prod_{i=1}^n \frac{2i - 1}{2i} \le \frac{1}{\sqrt{? n + 1}}", "3", "4"),
    needs(
        ENTRIES + assume(r"x_i \ge 0"),
        ENTRIES,
        r"\prod_{i=1}^n (1 + x_i) \ge 1 + \sum_{i=1}^n x_i",
    ),
    needs(
        NUMBERS + assume(r"n \ge 4"),
        NUMBERS + assume(r"n \ge 3"),
        r"\sum_{i=1}^n \frac{1}{\sqrt{i}} \ge \sqrt{n} + 0.7",
    ),
]

GROWING = let(r"n, p \in \mathbb{N}", "a, b > 0", r"q \in (0, 1)")
SMALL, POSITIVE = let(r"x \in \mathbb{R}"), let("x > 0")
VECTORS = let(r"n, p \in \mathbb{N}", r"x, y \in \mathbb{R}^p", r"A \in \mathbb{R}^{n \times p}")
LARGE, ZERO = r" \text{ as } n \to \infty", r" \text{ as } x \to 0"

RATES = [
    twins(GROWING, r"\log(n!) = \Theta(?)" + LARGE, r"n \log n", "n"),
    twins(GROWING, r"\log(n!) = n \log n - n + O(?)" + LARGE, r"\log n", "1"),
    twins(GROWING, r"\binom{2n}{n} = \Theta(4^n / ?)" + LARGE, r"\sqrt{n}", "n"),
    twins(GROWING, r"\sum_{i=1}^n \frac{1}{i} = ?(\log n)" + LARGE, r"\Theta", "o"),
    twins(GROWING, r"\sum_{i=1}^n \frac{1}{i} = \log n + ?(1)" + LARGE, "O", "o"),
    twins(GROWING, r"\sum_{i=1}^n \frac{1}{\sqrt{i}} = \Theta(?)" + LARGE, r"\sqrt{n}", "n"),
    twins(GROWING, r"\sum_{i=1}^n \frac{\log i}{i} = O(?)" + LARGE, r"(\log n)^2", r"\log n"),
    twins(GROWING, r"\sum_{i=1}^n i^a = \Theta(n^{?})" + LARGE, "a + 1", "a"),
    twins(GROWING, r"\sum_{i=n}^{\infty} \frac{1}{i^2} = O(1/?)" + LARGE, "n", "n^2"),
    twins(GROWING, r"n^a q^n = o(?)" + LARGE, "1/n", "q^n"),
    twins(GROWING, r"\sqrt{n + a} - \sqrt{n} = O(n^{-?})" + LARGE, "1/2", "1"),
    twins(GROWING + assume(r"n \ge p + 2"), r"\frac{p}{n - p - 1} = ?(1/n)" + LARGE, "O", "o"),
    twins(SMALL, r"e^x = 1 + x + \frac{x^2}{2} + ?(x^3)" + ZERO, "O", "o"),
    twins(SMALL, r"\sin x - x = \Theta(x^?)" + ZERO, "3", "2"),
    twins(POSITIVE, r"x \log x = o(?)" + ZERO, r"\sqrt{x}", "x"),
    needs(POSITIVE, SMALL, r"e^{-1/x} = o(x^5)" + ZERO),
    twins(VECTORS, r"\frac{\|x\|_2}{n} = O(1/?)" + LARGE, "n", "n^2"),
    twins(VECTORS, r"\|x\|_2 \lesssim ? \|x\|_\infty", r"\sqrt{p}", r"\log(2 p)"),
    twins(VECTORS, r"\|x + y\|_2^2 \lesssim ?", r"\|x\|_2^2 + \|y\|_2^2", r"\|x\|_2 + \|y\|_2"),
    twins(VECTORS, r"\|A\|_2 \lesssim \|A\|_{?}", "F", r"\max"),
    twins(GROWING, r"(a + b)^2 \lesssim ?", "a^2 + b^2", "a b"),
    twins(GROWING, r"\log n \lesssim ?", r"\sqrt{n}", r"n^a"),
    twins(GROWING, r"\sum_{i=1}^n \frac{1}{\sqrt{i}} \lesssim ?", r"\sqrt{n}", r"\log(2 n)"),
    needs(GROWING + assume(r"p \le n"), GROWING, r"\frac{p}{n} \lesssim \sqrt{\frac{p}{n}}"),
    needs(let(r"x \in (0, 1)"), POSITIVE, r"e^x - 1 \lesssim x"),
    twins(GROWING, r"\lim_{n \to \infty} \frac{n^?}{n + a} = 1", "1", "2"),
]
