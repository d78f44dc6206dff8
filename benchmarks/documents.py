"""Made-up documents of any length. No two steps are the same claim, so nothing is remembered."""

NAMED = {
    r"n \in \mathbb{N}": r"Let $n$ be a positive integer.",
    r"x, y \in \mathbb{R}^n": r"Let $x, y \in \mathbb{R}^n$.",
    r"A, B \in \mathbb{R}^{n \times n}": r"Let $A, B \in \mathbb{R}^{n \times n}$.",
    r"t > 0": r"Fix $t > 0$.",
}
# In each, K is a number of its own.
TRUE = [
    r"\|x + K y\|_2^2 = \|x\|_2^2 + 2 \cdot K x^\top y + K^2 \|y\|_2^2",
    r"\operatorname{tr}(A (B + K A)) = \operatorname{tr}(B A) + K \operatorname{tr}(A^2)",
    r"x^\top y \le \|x\|_2 \|y\|_2 + K t",
    r"\nabla_x (x^\top A x + K y^\top x) = (A + A^\top) x + K y",
    r"\log(1 + K t) \le K t",
    r"(A^\top A + K t I_n)^{-1} A^\top = A^\top (A A^\top + K t I_n)^{-1}",
    r"\|x + K y\|_1 \le \|x\|_1 + K \|y\|_1",
    r"\frac{t}{K} + \frac{K}{t} \ge 2",
    r"(A + K B)^\top x = A^\top x + K B^\top x",
    r"\|A x\|_2 \le \|A\|_F \|x\|_2 + K",
]
FALSE = r"(A B + K A)^\top = A^\top B^\top + K A^\top"


def book(steps: int, directives: bool = True) -> str:
    """Sections of ten steps, each of which declares its symbols anew. One step in 50 is false."""
    lines = []
    for k in range(steps):
        if k % 10 == 0:
            lines.append(r"\section{More}")
            lines += [f"% tc: let {d}" for d in NAMED] if directives else NAMED.values()
        claim = FALSE if k % 50 == 49 else TRUE[k % 10]
        lines += ["Then", r"\[ " + claim.replace("K", str(k + 2)) + r". \]"]
    return "\n".join(lines) + "\n"


def glossary(declarations: int) -> str:
    """Symbols that all stay in force, half of them with a hypothesis, and a step for every ten."""
    lines = []
    for k in range(declarations):
        lines.append(f"% tc: let c_{{{k}}} " + ("> 0" if k % 2 else r"\in \mathbb{R}"))
        if k % 10 == 9:
            lines.append(rf"\[ c_{{{k}}} + c_{{{k - 1}}}^2 > 0 \]")
    return "\n".join(lines) + "\n"


def one_step(true: bool, directives: bool) -> str:
    context = "% tc: let n \\in \\mathbb{N}\n% tc: let x \\in \\mathbb{R}^n"
    factor = r"\sqrt{n}" if true else ""
    prose = r"Let $x \in \mathbb{R}^n$. Then"
    return f"{context if directives else prose}\n\\[ \\|x\\|_1 \\le {factor} \\|x\\|_2 \\]\n"
