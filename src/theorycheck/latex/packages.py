"""The commands that well-known packages define."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from theorycheck.latex.macros import Argument, Input

DEFINITIONS = {
    "physics": r"""
        \DeclarePairedDelimiter\abs\lvert\rvert \DeclarePairedDelimiter\norm\lVert\rVert
        \DeclarePairedDelimiter\pqty() \DeclarePairedDelimiter\bqty[]
        \DeclarePairedDelimiter\Bqty\{\} \DeclarePairedDelimiter\vqty\lvert\rvert
        \DeclareMathOperator\tr{tr} \DeclareMathOperator\Tr{Tr} \DeclareMathOperator\rank{rank}
        \DeclareMathOperator\trace{tr} \def\dd{\mathrm{d}} \def\grad{\nabla} \def\vdot{\cdot}
        \def\qq#1{\quad\text{#1}\quad} \def\qc{,\quad} \def\qand{\qq{and}} \def\qfor{\qq{for}}
        \def\qif{\qq{if}} \def\qall{\qq{for all}} \def\qwhere{\qq{where}} \def\qsince{\qq{since}}
        \def\flatfrac#1#2{\frac{#1}{#2}} \def\order#1{\mathcal{O}(#1)}
        \def\pmqty#1{\begin{pmatrix}#1\end{pmatrix}} \def\bmqty#1{\begin{bmatrix}#1\end{bmatrix}}
        \def\mdet#1{\begin{vmatrix}#1\end{vmatrix}}
    """,
    "commath": r"""
        \DeclarePairedDelimiter\abs\lvert\rvert \DeclarePairedDelimiter\norm\lVert\rVert
        \DeclarePairedDelimiter\del() \DeclarePairedDelimiter\sbr[] \def\dif{\mathrm{d}}
    """,
}
KATEX = r"\def\R{\mathbb{R}} \def\reals{\mathbb{R}} \def\N{\mathbb{N}} \def\Z{\mathbb{Z}}"

_VECTORS = {"vb": "#1", "va": r"\vec{#1}", "vu": r"\hat{#1}"}
_DERIVATIVES = {"dv": r"\mathrm{d}", "pdv": r"\partial"}
_BRACKETS = {"(": ("(", ")"), "[": ("[", "]"), "|": (r"\lvert ", r"\rvert "), "{": (r"\{", r"\}")}


def physics(name: str, text: Input) -> tuple[str, list[Argument]] | None:
    """The body and arguments of a command of that package whose form depends on what follows."""
    if name in _VECTORS:
        font = r"\boldsymbol" if text.sign(r"\*") else r"\mathbf"
        return _VECTORS[name].replace("#1", font + "{#1}"), [text.argument()]
    if name in ("qty", "mqty"):
        for opener, (left, right) in _BRACKETS.items():
            if (inside := text.group(opener)) is not None:
                kind = "vmatrix" if opener == "|" else "pmatrix"
                matrix = rf"\begin{{{kind}}}#1\end{{{kind}}}"
                return (f"{left}#1{right}" if name == "qty" else matrix), [inside]
    if name in _DERIVATIVES:
        text.sign(r"\*")
        d, order = _DERIVATIVES[name], text.words("[")
        power = f"^{{{order}}}" if order else ""
        arguments = [text.argument()]
        while len(arguments) < 3 and (more := text.group()) is not None:
            arguments.append(more)
        forms = (
            rf"\frac{{{d}{power}}}{{{d} #1{power}}}",
            rf"\frac{{{d}{power} #1}}{{{d} #2{power}}}",
            rf"\frac{{{d}^2 #1}}{{{d} #2 {d} #3}}",
        )
        return forms[len(arguments) - 1], arguments
    return None
