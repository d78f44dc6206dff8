"""Displays, chains and places; files and folders; and input that is broken or very long."""

import random

import pytest

from theorycheck import documents
from theorycheck.claims import Step, Unreadable
from theorycheck.latex.reader import Reader

LETS = "% tc: let a, b, c \\in \\mathbb{R}\n"


def shown(text, name="paper.tex"):
    return [
        str(step.claim.statement) if isinstance(step, Step) else "ill" if step.ill_formed else "?"
        for step in documents.read_text(text, name)
    ]


def display(body):
    return f"{LETS}\\begin{{align}}\n{body}\n\\end{{align}}"


@pytest.mark.parametrize(
    "text",
    [
        "$$a = b$$",
        r"\[ a = b \]",
        r"\begin{equation*}\label{eq:a_b} a = b \;. \end{equation*}",
        r"\begin{eqnarray} a &=& b, \nonumber \\ \end{eqnarray}",
        r"\begin{alignat}{2} a &= b \tag{1} \end{alignat}",
        r"\begin{multline} a = \\[2pt] = b \end{multline}",
        r"\[ \begin{aligned}[t] a & {}= b \end{aligned} \]",
        r"\[ \boxed{a = b} \]",
        r"\begin{equation} a = b . (\#eq:first-one) \end{equation}",
        "\\[ a = % c = \\]\n b \\]",
        r"$c = a$$b$ costs \$5, 10\% \\[2pt] \verb|$$| $$a = b$$ % $$b = c$$",
        "\\begin{verbatim}\n% tc: reset\n$$a = c$$\\end{verbatim} $$a = b$$",
        r"\newcommand{\be}{\begin{equation}} \def\ee{\]} $$a = b$$ \end{document} $$b = c$$",
        "% tc: skip\n$$a = c$$ $$a = b$$",
        "% % tc: reset\n$$a\u00a0=\u2009b\u200b$$",
    ],
)
def test_one_display_in_latex(text):
    assert shown(LETS + text) == ["a = b"]


@pytest.mark.parametrize(
    "text",
    [
        "$$\n\\begin{aligned}\na &= b\n\\end{aligned}\n$$ {#eq-1}",
        "```\n$$a = c$$\n<!-- tc: reset -->\n```\n$$a = b$$",
        "`$$` and <!-- $$a = c$$ --> $$a = b$$",
        "```math\na = b\n```",
        "Code:\n\n    $$a = c$$\n\n- item\n\n    $$a = b$$",
        "> $$\n> a = b\n> $$",
    ],
)
def test_one_display_in_markdown(text):
    assert shown(f"<!-- tc: let a, b, c > 0 -->\n\n{text}", "notes.md") == ["a = b"]


@pytest.mark.parametrize(
    ("body", "steps"),
    [
        (r"a &= b \\ &\le c", ["a = b", r"b \le c"]),
        (r"a &= b \\ &\quad + c \\ &< 1", ["a = b + c", "b + c < 1"]),
        (r"a &= \left( b \right. \\ &\quad \left. - c \right)", ["a = b - c"]),
        (r"a &= b \\ -c &= a", ["a = b", "-c = a"]),
        (r"a &= b & c &= a", ["a = b", "c = a"]),
        (r"a = b, \quad c = a + 1.5.", ["a = b", "c = a + 1.5"]),
        (r"a = b \quad \text{and} \quad c > 0", ["a = b", "c > 0"]),
        (r"a &= b \\ \intertext{so that} &= c", ["a = b", "b = c"]),
        (r"a = \foo = b = c", ["?", "?", "b = c"]),
        (r"a = (b = c = a", ["?", "?", "c = a"]),
        (r"a = I_2 + b = c = a", ["ill", "ill", "c = a"]),
        (r"a \approx b = c", ["?", "b = c"]),
        (r"a &= b \\ & c", ["?"]),
        (r"a \le 1,000", ["?"]),
        (r"a, b > 0", ["?"]),
        (r"a^2 > 0, \quad a > 0", ["?", "?"]),
        (r"a = b \implies a^2 = b^2", ["a^2 = b^2"]),
        (r"1/t \to 0 \text{ as } t \to \infty", [r"\lim_{t \to \infty} \frac{1}{t} = 0"]),
        (r"1/t \to 1/t^2, \quad t \to \infty", ["?"]),
        (r"\implies a^2 = b^2", ["?"]),
        (r"a = b \therefore a^2 = b^2", ["?", "?"]),
        (r"a &= b =& \text{by parts} \\ &= c", ["a = b", "b = c"]),
        (r"a &= b \\ &= \cdots \\ &\vdots \\ &= c \qquad (1)", ["a = b", "b = c"]),
        (r"\text{(i)} \quad a = b \text{, so that } c > 0. \quad \square", ["a = b", "c > 0"]),
        (r"\text{Suppose } a > 0, \quad a^3 > 0", ["?", "?"]),
        (r"\exists a > 0, \quad a^2 = 2", ["?", "?"]),
        (r"\begin{cases} a = b \\ c = a \end{cases}", ["a = b", "c = a"]),
        (r"\int_0^1 2 t \, dt = \left[ t^2 \right]_0^1", [r"\int_0^1 2 t \, dt = 1^2 - 0^2"]),
        (r"a \le b \quad \text{with high probability}", ["?"]),
        (r"a \overset{\text{def}}{=} b", ["?"]),
        (r"a + b", []),
    ],
)
def test_each_relation_is_one_result(body, steps):
    assert shown(display(body)) == steps


def test_remarks_are_kept_and_conditions_are_assumed():
    body = r"""a &\overset{(i)}{=} b \\ &\le c && \text{(by convexity)} \\
        &= a \quad \text{since } a > 0"""
    steps = documents.read_text(display(body), "paper.tex")
    assert [step.why for step in steps] == ["(i)", "by convexity", "since a > 0"]
    assert steps[2].claim.hypotheses == ()
    for condition in (r"\text{for } a > 0", r"(a > 0)", r"\forall a > 0"):
        (step,) = documents.read_text(display(rf"a^3 > 0 \quad {condition}"), "paper.tex")
        assert list(map(str, step.claim.hypotheses)) == ["a > 0"]


@pytest.mark.parametrize(
    ("body", "hypotheses"),
    [
        (r"\forall a > 0, \quad a^3 > 0", [["a > 0"]]),
        (r"\forall a > 0, \forall b > 0: a b > 0", [["a > 0", "b > 0"]]),
        (r"\text{for all } a, b > 0, a b > 0", [["a > 0", "b > 0"]]),
        (r"\text{if } a > 0 \text{ then } a^3 > 0", [["a > 0"]]),
        (r"a > 1 \Rightarrow b > a \Rightarrow b > 1", [["a > 1"], ["a > 1", "b > a"]]),
        (r"a > 0 \iff a^3 > 0", [["a^3 > 0"], ["a > 0"]]),
        (r"a^2 \ge 0 \quad \text{with equality iff } a = 0", [[]]),
        (r"a^2 \ge 0 \quad (\because a > 0)", [[]]),
    ],
)
def test_what_a_display_assumes(body, hypotheses):
    steps = documents.read_text(display(body), "paper.tex")
    assert [list(map(str, step.claim.hypotheses)) for step in steps] == hypotheses


def test_a_directive_leaves_the_habits_of_a_document_in_force():
    text = "% tc: let X \\in \\mathbb{R}^{3 \\times 2}\n$$X'X \\succeq 0$$"
    assert shown(text) == ["?"]
    assert shown("The design is $X$.\n" + text) == [r"X^\top X \succeq 0"]


@pytest.mark.parametrize(
    "body",
    [
        r"\begin{pmatrix} 1 \\ \vdots \\ 1_{a > 0} \end{pmatrix} = a",
        r"\|a\|_{b 1} + \dots + c = a",
        r"\|a\| \cdots a^\top = a + \cdots + \det(a)",
        r"_\wedge = \sum_{\in [3] \setminus \{a\}} a",
        r"a + \dots + \binom{a + \dots + \binom{a + \dots + b}{c}}{c} = a",
    ],
)
def test_what_fuzzing_found(body):
    assert shown(display(body)) == ["?"]


def test_definitions_that_double_are_refused_and_the_rest_is_read():
    lets = "".join(f"% tc: let c_{{{k + 1}}} := c_{{{k}}} c_{{{k}}}\n" for k in range(40))
    text = f"% tc: let c_0 > 0\n{lets}$$c_{{40}} > 0$$ $$c_9 > 0$$"
    first, second = documents.read_text(text, "paper.tex")
    assert "written out" in first.reason and isinstance(second, Step)


def test_an_endless_display_is_refused_unread():
    assert shown(LETS + "$$" + "a + " * 60_000 + "a = a$$ $$a = b$$") == ["?", "a = b"]


def test_a_lost_hypothesis_reaches_what_is_linked_to_it_later():
    text = f"{LETS}% tc: assume a \\gg 1\n$$b = b$$\n% tc: assume b > a\n$$b > 1$$ $$c = c$$"
    assert shown(text) == ["b = b", "?", "c = c"]


def test_places_survive_a_byte_order_mark_and_windows_line_ends():
    text = "\ufeff" + display("a &\\leq b \\\\\n  &= 2 q").replace("\n", "\r\n")
    first, second = documents.read_text(text, "paper.tex")
    assert (first.place.line, first.place.column, first.place.width) == (3, 4, 4)
    assert (second.place.line, second.fault.column, second.fault.source) == (4, 8, "  &= 2 q")


@pytest.mark.parametrize("directive", ["asume a > 0", r"assume a \gg 0", "rest", "let"])
def test_a_bad_directive_is_the_fault_of_later_steps_until_a_reset(directive):
    text = f"{LETS}$$a = a$$\n% tc: {directive}\n$$a > 0$$\n% tc: reset\n$$1 = 1$$ $$a = a$$"
    assert shown(text) == ["a = a", "?", "1 = 1", "?"]
    assert documents.read_text(text, "paper.tex")[1].fault.line == 3


def test_an_unclosed_display_is_reported_and_spoils_no_other():
    assert shown(LETS + "$$a = c\n\n$$a = b$$ \\[ a = c \\[ b = c \\]") == [
        "?",
        "a = b",
        "?",
        "b = c",
    ]


def test_folders_are_searched_in_order_and_each_file_once(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ["b.tex", "a.md", "run.py", "sub/c.tex", ".git/d.tex"]:
        path = tmp_path / "notes" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("$$1 = 1$$")
    found = documents.find(["./notes/b.tex", "notes", "notes/sub"])
    assert found == ["./notes/b.tex", "notes/a.md", "notes/sub/c.tex"]
    assert documents.read(found[0])[0].place.file == "./notes/b.tex"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tex", None, "cannot open"),
        ("a.tex", b"\n\xe9", "a.tex:2: this is not UTF-8"),
        ("a.tex", b" " * 5_000_001, "limit of 5 MB"),
        ("a.pdf", b"", "not a .tex, .md"),
    ],
    ids=range(4),
)
def test_a_file_that_cannot_be_read(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(documents.DocumentError, match=message):
        documents.read(str(tmp_path / name))


def test_the_work_grows_linearly(monkeypatch):
    calls, factor = [], Reader.factor
    monkeypatch.setattr(Reader, "factor", lambda *args: calls.append(None) or factor(*args))

    def work(count):
        calls.clear()
        text = "".join(
            f"% tc: let a, c_{{{k}}} > 0\n% tc: let b := 2 a\n$$b c_{{{k}}} > 0$$\n"
            for k in range(count)
        )
        assert all(isinstance(step, Step) for step in documents.read_text(text, "paper.tex"))
        return len(calls)

    assert work(200) <= 4.1 * work(50)


SAMPLE = r"""% tc: let n , p \in \mathbb{N}
% tc: let X \in \mathbb{R}^{ n \times p }
% tc: let X_{ i j } \sim \mathcal{N} ( 0 , 1 )
% tc: let w , x_0 \in \mathbb{R} ^ p
% tc: let a_1 , \dots , a_n \in ( 0 , 1 ]
% tc: let f : \mathbb{R}^p \to \mathbb{R}
% tc: let x_{ t + 1 } := x_t - \nabla f ( x_t )
% tc: let L ( w ) := \| X w \| _2 ^2
% tc: let v := \arg\min _{ w \in \mathbb{R}^p , \| w \| \le 1 } L ( w )
% tc: assume f \text{ is } 2 \text{-smooth}
% tc: assume n = 2 p
% tc: assume w _ i > 0 \text{ for } i = 1 , \dots , p
\begin{align} \sum _{ i \ne j } a_i a_j &= \mathbb{E} [ L ( v ) \mid X ] && \text{ by } 1 \\
& \le \frac{ \partial }{ \partial w_1 } \log \det ( I + X ^\top X ) \quad \text{for} n > 2 \\
& = \int _0 ^1 | t | \, d t + \lim _{ s \to 0^+ } \sup _{ u > 0 } s u
\overset{ (a) }{ < } \Pr ( w_1 > 0 )
= \begin{cases} 1 & n > 1 \\ 0 & \text{otherwise} \end{cases}
= \lambda _1 ( \begin{pmatrix} 1 & 0 \\ 0 & 2 \end{pmatrix} )
\end{align} $$ \| x_2 \| = O ( 1 / n ) \text{ as } p \to \infty $$
"""


def test_damaged_documents_never_raise():
    assert "?" not in shown(SAMPLE)
    rng, words = random.Random(0), SAMPLE.replace("\n", " \n ").split(" ")
    kinds = set()
    for _ in range(300):
        damaged = list(words)
        for _ in range(rng.randint(1, 4)):
            k = rng.randrange(len(damaged))
            damaged[k : k + rng.randint(0, 3)] = rng.choices(words, k=rng.randint(0, 2))
        kinds |= set(map(type, documents.read_text(" ".join(damaged), "paper.tex")))
    assert kinds == {Step, Unreadable}
