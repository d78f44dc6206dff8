"""What is laid out in rows and columns: matrices, tuples and cases."""

from __future__ import annotations

from typing import TYPE_CHECKING

from theorycheck import terms as T
from theorycheck.latex import binders, ellipses, sizes, statements
from theorycheck.latex import vocabulary as V
from theorycheck.latex.groups import cut, has, split, texts
from theorycheck.latex.source import ReadError, Token, Tokens

if TYPE_CHECKING:
    from theorycheck.latex.reader import Reader

_OTHERWISE = ("otherwise", "else", "elsewhere", "o.w", "o/w", "if not")


def _rows(tokens: Tokens) -> list[list[Token]]:
    rows = [row for row in split(tokens, r"\\") if row]
    if not rows:
        raise ReadError("this array is empty")
    return rows


def matrix(reader: Reader, tokens: Tokens) -> T.Term:
    cells = [split(row, "&") for row in _rows(tokens)]
    if has(tokens, (r"\dots", r"\ddots")):
        if len(cells) > 1 and any(len(row) > 1 for row in cells):
            raise ReadError("a matrix with dots is not read")
        entries = column(reader, [cell for row in cells for cell in row])
        return entries.T if len(cells) == 1 else entries
    if len({len(row) for row in cells}) > 1:
        raise ReadError("the rows of this matrix differ in length")
    grid = [[reader.expression(cell) for cell in row] for row in cells]
    if all(block.is_scalar for row in grid for block in row):
        return T.blocks(grid)

    def extent(line: list[T.Term], axis: int, first: Token) -> T.Term:
        sized = [block for block in line if not sizes.is_zero(block)]
        return T.dim_term(sized[0].shape[axis]) if sized else reader.unknowns.size(first, axis)

    def filled(r: int, c: int) -> T.Term:
        if not sizes.is_zero(grid[r][c]):
            return grid[r][c]
        height = extent(grid[r], 0, cells[r][0][0])
        width = extent([row[c] for row in grid], 1, cells[0][c][0])
        return grid[r][c] if T.dim(height) == T.dim(width) == 1 else T.ZEROS(height, width)

    return T.blocks([[filled(r, c) for c in range(len(row))] for r, row in enumerate(grid)])


def column(reader: Reader, items: list[list[Token]]) -> T.Term:
    r"""The vector of the numbers `a, b, c` or `a_1, \dots, a_n`."""
    if [r"\dots"] not in map(texts, items):
        entries = [reader.expression(item) for item in items]
        if not all(entry.is_scalar for entry in entries):
            raise ReadError("a list of arrays is not read: write the blocks in a pmatrix")
        return T.blocks([[entry] for entry in entries])
    run = ellipses.run_in(items)
    if run is None or (run.start, run.stop, run.low) != (0, len(items), 1):
        raise ReadError(r"a list with dots is read only in the form a_1, \dots, a_n")
    return binders.tabulated(reader, run.index.text, run.body, reader.size(run.high))


def cases(reader: Reader, tokens: Tokens) -> T.Term:
    branches: list[tuple[T.Term | None, T.Term]] = []
    for row in _rows(tokens):
        cell, gap, test = cut(row[row[0].text == "&" :], ("&",) if has(row, "&") else (r"\quad",))
        if gap is None or (branches and branches[-1][0] is None):
            raise ReadError("each case needs a value, then &, then its condition")
        test = statements.without_punctuation([token for token in test if token.text != "&"])
        said = (test[0].words or test[0].word).lower().strip("., ") if test else ""
        test = test[1:] if said in ("if", "for", "when") else test
        if len(test) == 1 and said in _OTHERWISE:
            condition = None
        elif has(test, V.RELATIONS) or any(token.inside for token in test):
            condition = statements.statement(reader, test)
        else:
            raise ReadError("the condition of this case is not understood", gap)
        branches.append((condition, reader.expression(statements.without_punctuation(cell))))
    widest = next((value for _, value in branches if not value.is_scalar), branches[0][1])
    # Where no case applies there is no value, and 0/0 has none.
    result = sizes.fit_zeros(T.as_term(0), widest)[0] / 0
    for condition, value in reversed(branches):
        value = sizes.fit_zeros(value, widest)[0]
        result = value if condition is None else T.CASES(condition, value, result)
    return result
