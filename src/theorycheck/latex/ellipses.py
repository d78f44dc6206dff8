r"""What dots stand for in `a_1 + \dots + a_n`, in a product, or in a list.

The item after the dots is taken as the general one. Each way to vary a part of it is tried against
the items before the dots, and exactly one way must give them back. So nothing is extrapolated,
and a series that ends in dots is not read.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations, pairwise, takewhile

from theorycheck import terms as T
from theorycheck.latex import reader as parser
from theorycheck.latex import vocabulary as V
from theorycheck.latex.groups import group, has, length, levels, mentions, pieces, sign, texts
from theorycheck.latex.names import Cursor, Meaning, spelling
from theorycheck.latex.source import ReadError, Token, Tokens
from theorycheck.sympy_bridge import to_sympy

NO_PATTERN = r"the items round these dots follow no single pattern: write \sum or \prod"
_MAX_TOKENS, _MAX_OCCURRENCES, _MAX_SHOWN = 60, 4, 6
_INDICES = (r"\ell", "k", "j", "r", "u")
_ARITHMETIC = {T.NUMBER, T.SYMBOL, T.ADD, T.SUB, T.NEG, T.MUL, T.DIV, T.POW}
_ARITHMETIC |= {T.SQRT, T.EXP, T.LOG, T.SIN, T.COS, T.FACTORIAL, T.BINOMIAL, T.EULER.op, T.PI.op}
_COMMANDS = V.commands("frac binom sqrt")
_BREAKS = V.RELATIONS | V.SEPARATORS | V.IMPLICATIONS | {"+", "-", r"\quad"}

Template = Callable[[Tokens], list[Token]]
"""An item, given what stands in its varying places."""


@dataclass(frozen=True)
class Run:
    """`body` for `index` from `low` to `high`. It stands for the items from `start` to `stop`."""

    index: Token
    low: int
    high: Tokens
    body: Tokens
    start: int
    stop: int

    def under(self, operator: str) -> list[Token]:
        like = self.index
        first = [self.index, sign(like, "="), *_digits(like, self.low)]
        head = Token(
            "name" if "mathrm" in operator else "sign", operator, like.source, like.start, like.end
        )
        return [
            *(head, sign(like, "_"), group(like, "{", first)),
            *(sign(like, "^"), group(like, "{", self.high), group(like, "(", self.body)),
        ]


def run_in(items: Sequence[Tokens]) -> Run | None:
    """The run round the first item that is dots."""
    dots = next((k for k, item in enumerate(items) if texts(item) == [r"\dots"]), 0)
    if not 0 < dots < len(items) - 1 or not all(items[dots - 1 : dots + 2]):
        return None
    name = next((x for x in _INDICES if not any(mentions(item, x) for item in items)), None)
    if name is None or any(length(item) > _MAX_TOKENS for item in items[dots - 1 : dots + 2]):
        return None
    index = items[dots][0].but(kind="name", text=name)
    runs = []
    for end, template, steps_by_one in _templates(items[dots + 1]):
        for value in range(_MAX_SHOWN):
            shown = enumerate(reversed(items[max(0, dots - value - 1) : dots]))
            fits = (_same(item, template(_digits(index, value - k))) for k, item in shown)
            count = len(list(takewhile(bool, fits)))
            # Only in a subscript can an item that breaks the pattern be told from a part of it.
            if count and (count == dots or (steps_by_one and _is_apart(items, dots, count))):
                run = Run(index, value - count + 1, end, template([index]), dots - count, dots + 2)
                runs.append(_with_later_items(run, template, items))
    longest = [run for run in runs if run.start == min(other.start for other in runs)]
    return longest[0] if longest and _agree(longest) else None


def _is_apart(items: Sequence[Tokens], dots: int, count: int) -> bool:
    """Whether the item before a run is of another kind, as b_0 is in `b_0 + b_1 x_1 + ...`."""
    before, first = items[dots - count - 1], items[dots - count]
    return _outline(before) != _outline(first)


def _outline(item: Tokens) -> list[str]:
    return [token.text for level in levels(item) for token in level if token.is_name]


def _with_later_items(run: Run, template: Template, items: Sequence[Tokens]) -> Run:
    for item in items[run.stop : run.stop + _MAX_SHOWN]:
        high = [*run.high, sign(run.index, "+"), *_digits(run.index, 1)]
        if not _same(item, template(high)):
            break
        run = replace(run, high=high, stop=run.stop + 1)
    return run


def _agree(runs: list[Run]) -> bool:
    """Whether they are one run, counted from different starts."""

    def count(run: Run) -> list[Token]:
        return [*run.high, sign(run.index, "-"), *_digits(run.index, run.low)]

    return all(_same(count(runs[0]), count(run)) for run in runs[1:])


def _templates(last: Tokens) -> Iterator[tuple[Tokens, Template, bool]]:
    """What may vary in an item: a script, some occurrences of a letter, or all of it."""
    places: dict[str, list[Token]] = {}
    subscripts = set()
    for level in levels(last):
        for k, token in enumerate(level):
            before = level[k - 1].text if k else ""
            is_script = before in ("_", "^") and token.text == "{"
            if is_script or (token.kind == "name" and texts(level[k + 1 : k + 2]) != ["_"]):
                places.setdefault(spelling(token.inside or [token]), []).append(token)
            if before == "_":
                subscripts |= {token, *token.inside}
    for tokens in places.values():
        end = tokens[0].inside or tokens[:1]
        if len(tokens) <= _MAX_OCCURRENCES and any(token.is_name for token in end):
            for count in range(len(tokens), 0, -1):
                for chosen in combinations(tokens, count):
                    yield end, _filling(last, chosen), not subscripts.isdisjoint(chosen)
    if len(last) > 1 or last[0].inside:
        yield last, lambda value: [group(last[0], "(", value)], False


def _filling(item: Tokens, places: Sequence[Token]) -> Template:
    def fill(level: Tokens, value: Tokens) -> list[Token]:
        out = []
        for k, token in enumerate(level):
            before = texts(level[max(0, k - 2) : k])
            argument = before[-1:] in (["_"], ["^"]) or has(level[max(0, k - 2) : k], _COMMANDS)
            argument = argument or token.text == "{"
            if token not in places:
                out.append(token.but(inside=tuple(fill(token.inside, value))))
            elif len(value) == 1 and (argument or value[0].is_name) and token.text != "{":
                out.append(value[0])
            else:
                out.append(group(token, "{" if argument else "(", value))
        return out

    return lambda value: fill(item, value)


def _digits(like: Token, number: int) -> list[Token]:
    return [Token("digit", str(number), like.source, like.start, like.end)]


class _AnyScalar:
    """Declarations under which every letter is a number, so that items can be compared."""

    habits = None

    def find(self, name: str) -> Meaning | None:
        built_in = name.startswith((r"\mathrm", r"\mathbb")) or name.endswith("#")
        return None if built_in else T.real(name)

    def age(self, name: str) -> int:
        return -1 if self.find(name) is None else 0

    def side(self, variable: T.Term, point: T.Term) -> T.Side:
        return ""


def _value(tokens: Tokens) -> object:
    """As a SymPy expression, or None."""
    if length(tokens) > _MAX_TOKENS or mentions(tokens, r"\dots"):
        return None
    with suppress(ReadError, T.TermError):
        term = parser.read(_AnyScalar(), "claim", None, lambda reader: reader.expression(tokens))
        if all(part.is_scalar and part.op in _ARITHMETIC for part in T.subterms(term)):
            return to_sympy(term)
    return None


def _plain(tokens: Tokens) -> list[Token]:
    """With each subscript worked out, and without braces round one token."""
    out: list[Token] = []
    for token in tokens:
        inside = _plain(token.inside)
        if texts(out[-1:]) == ["_"] and len(inside) > 1 and (value := _value(inside)) is not None:
            inside = [token.but(kind="name", text=str(value), inside=(), close="")]
        lone = token.text == "{" and len(inside) == 1 and inside[0].kind != "group"
        out.append(inside[0] if lone else token.but(inside=tuple(inside)))
    return out


def _same(a: Tokens, b: Tokens) -> bool:
    a, b = _plain(a), _plain(b)
    return spelling(a) == spelling(b) or ((value := _value(a)) is not None and value == _value(b))


def without_dots(level: Tokens) -> list[Token]:
    r"""With `\sum` and `\prod` for the dotted sums and products that have a pattern."""
    if r"\dots" not in texts(level):
        return list(level)
    out: list[Token] = []
    added: list[Tokens] = []
    pluses: list[Token] = []
    has_decimals = any(a.text == "." and b.kind == "digit" for a, b in pairwise(level))
    for term, after in pieces(level, _BREAKS if has_decimals else _BREAKS | {"."}):
        added.append(_product(term))
        if after is not None and after.text == "+":
            pluses.append(after)
            continue
        out += _sum(added, pluses, subtracted=texts(out[-1:]) == ["-"]) + ([after] if after else [])
        added, pluses = [], []
    return out


def _sum(terms: list[Tokens], pluses: list[Token], subtracted: bool) -> list[Token]:
    for _ in range(_MAX_SHOWN):
        run = run_in(terms)
        if run is None or (subtracted and run.start == 0):
            break
        terms[run.start : run.stop] = [run.under(r"\sum")]
    return [token for k, term in enumerate(terms) for token in (*pluses[k - 1 : k], *term)]


def _product(term: Tokens) -> Tokens:
    if len(term) < 3 or r"\dots" not in texts(term):
        return term
    cursor, factors = Cursor(term), []
    with suppress(ReadError):
        while not cursor.done:
            cursor.skip(r"\cdot", r"\times")
            start, first = cursor.at, cursor.take()
            if first.text == r"\frac":
                cursor.at += 2
            elif first.text != r"\dots" and (first.kind == "sign" or first.word):
                return term
            cursor.scripts()
            factors.append(term[start : cursor.at])
        numbers = "".join("n" if token.kind == "digit" else " " for token in term)
        if "nn" not in numbers and (run := run_in(factors)) is not None:
            factors[run.start : run.stop] = [[group(run.index, "(", run.under(r"\prod"))]]
            return [token for factor in factors for token in factor]
    return term
