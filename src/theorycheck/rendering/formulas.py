"""Terms as an author would write them, and where to break a long formula."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from theorycheck import terms as T
from theorycheck.latex import vocabulary as V
from theorycheck.rendering import mathml
from theorycheck.rendering.prose import harmless
from theorycheck.terms import Term

INDENT = 2
"""Of a continued line, in ems."""

_SIMPLE_LOG = re.compile(
    r"\\log\((\d+|[A-Za-z]|\\[A-Za-z]+)\)(?=$|[})\],]|\\right| [-+=<>]| \\[lg]e\b)"
)
_MAXIMUM = re.compile(r"(\\max|\\min)_\{([a-z])=(\w)\}\^(\w)")
_BEFORE_A_RANGE = re.compile(r"\\text\{ for \} \S+ $")
_PIECE = re.compile(
    r"\\(?:begin|end)\{\w+\}|(?:\\(?:left|right|bigl|bigr)(?![a-z]))?(?:\\[A-Za-z]+|\\.|.)"
)
_OPENERS = ("(", "[", r"\{", r"\langle", r"\left", r"\bigl")
_CLOSERS = (")", "]", r"\}", r"\rangle", r"\right", r"\bigr")
# A break costs 0 after a comma, 1 before a relation and 2 before a sum's sign, plus these.
_COST_OF_A_BRACKET = 4
_COST_OF_A_STUB = 2


def tidied(term: Term) -> Term:
    """The same value, with the minus sign that Python binds to a first factor put in front."""

    def unsigned(part: Term) -> Term | None:
        if part.op is T.NUMBER and part.data < 0:
            return T.as_term(-part.data)
        return part.args[0] if part.op is T.NEG else None

    def rule(node: Term) -> Term:
        if node.op in (T.MUL, T.DIV) and (first := unsigned(node.args[0])) is not None:
            return -node.op(first, node.args[1])
        return node.args[0] if node.op is T.AND and len(node.args) == 1 else node

    return T.rewrite(term, rule)


def polished(latex: str) -> str:
    """Spellings that depend on what follows."""
    return _MAXIMUM.sub(r"\1_{\3 \\le \2 \\le \4}", _SIMPLE_LOG.sub(r"\\log \1", latex))


def written(term: Term) -> str:
    latex = tidied(term).latex()
    # The name of a least value carries brackets, for when something follows it.
    bare = term.op is T.NAMED and term.data.startswith("(")
    return polished(latex[1:-1] if bare else latex)


def sides(statement: Term) -> tuple[str, str]:
    """A relation's left side, and the rest. Any other statement is all rest."""
    if statement.op not in T.RELATIONS:
        return "", written(statement)
    left, right = map(written, statement.args)
    return left, f"{statement.template().split()[1]} {right}"


def width(latex: str) -> float:
    """In ems, near enough to choose a layout."""
    formula = harmless(_with_fixed_brackets(latex))
    return 0.55 * len(latex) if formula is None else mathml.width(formula)


class _Break(NamedTuple):
    at: int
    cost: int


def _outer_pieces(latex: str) -> Iterator[re.Match[str]]:
    """Those outside all braces and environments."""
    depth = 0
    for piece in _PIECE.finditer(latex):
        depth += piece[0] == "{" or piece[0].startswith(r"\begin")
        if depth == 0:
            yield piece
        depth -= piece[0] == "}" or piece[0].startswith(r"\end")


def _breaks(latex: str) -> Iterator[_Break]:
    depth, bars = 0, set[str]()
    for piece in _outer_pieces(latex):
        text, before, level = piece[0], latex[: piece.start()], depth + len(bars)
        if before.endswith(",\\ "):
            yield _Break(piece.start(), _COST_OF_A_BRACKET * level)
        elif before.endswith(" ") and latex[piece.end() :].strip():
            is_relation = text in V.RELATIONS and not _BEFORE_A_RANGE.search(before)
            if is_relation or latex.startswith((":=", r"\text{ for"), piece.start()):
                yield _Break(piece.start(), _COST_OF_A_BRACKET * level + 1)
            elif text in "+-" and latex.startswith(" ", piece.end()):
                yield _Break(piece.start(), _COST_OF_A_BRACKET * level + 2)
        bars ^= {text} & {"|", r"\|"}
        depth += text.startswith(_OPENERS) - text.startswith(_CLOSERS)


def _with_fixed_brackets(latex: str) -> str:
    r"""TeX needs `\left` and `\right` on one line, so those without a partner get a set size."""
    opened, alone = [], []
    for piece in _outer_pieces(latex):
        if piece[0].startswith(r"\left"):
            opened.append(piece)
        elif piece[0].startswith(r"\right"):
            alone += [piece] if not opened or not opened.pop() else []
    for piece in sorted(opened + alone, key=lambda piece: -piece.start()):
        fixed = piece[0].replace(r"\left", r"\biggl").replace(r"\right", r"\biggr")
        latex = latex[: piece.start()] + fixed + latex[piece.end() :]
    return latex


def broken(latex: str, room: float) -> list[str]:
    """Lines of at most `room` ems where possible, cut at the loosest signs that allow it."""
    breaks = list(_breaks(latex))
    lines: list[str] = []
    start = 0
    while (ahead := [b for b in breaks if b.at > start]) and width(latex[start:]) > room:
        fitting = []
        for each in ahead:
            if (used := width(latex[start : each.at])) > room:
                break
            fitting.append((each.cost + _COST_OF_A_STUB * (used < room / 4), -used, each.at))
        end = min(fitting)[2] if fitting else ahead[0].at
        room -= INDENT * (not lines)
        lines.append(latex[start:end])
        start = end
    return [
        _with_fixed_brackets(line.strip().removesuffix("\\")) for line in (*lines, latex[start:])
    ]
