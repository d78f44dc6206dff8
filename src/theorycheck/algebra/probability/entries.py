"""Products of functions of single entries, or of single rows, of a random array.

The mean of a product is the sum, over the partitions of its factors, of the products of the blocks'
joint cumulants. A cumulant of independent quantities is zero, so a block counts only where its
factors read the same entry. For a Gaussian vector only blocks of one and two count (Isserlis).
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import sums
from theorycheck.algebra.names import Atom, Range
from theorycheck.algebra.probability.setting import Over, Setting, Stuck, untransposed
from theorycheck.algebra.words import ONE, Combination, Word, tidy
from theorycheck.terms import Term

if TYPE_CHECKING:
    from theorycheck.algebra.probability.means import Averager

MOST_FACTORS = 8
FIRST = T.as_term(1)
Position = tuple[Term, ...]
Block = tuple[int, ...]


def has_independent_rows(x: Term) -> bool:
    law = x.args[0] if x.op is T.RANDOM else x
    return law.op is T.ANY_LAW and law.data.iid == "rows" and not x.is_vector


def site_of(setting: Setting, x: Term) -> tuple[Term, Term]:
    """A symbol with the law of one entry or row, and an array like `x` that has it everywhere."""
    law, algebra, centre = x.args[0], setting.algebra, T.zeros(x.shape)
    if x.is_scalar:
        raise Stuck
    if law.op is T.IID:
        own = law.args[0]
    elif law.op is T.NORMAL and not any(algebra.matrix(law.args[1]).terms):
        own = T.NORMAL(0, algebra.term(algebra.matrix(law.args[1]).coefficient()))
        centre = law.args[0]
    elif law.op is T.ANY_LAW and law.data.iid:
        size = law.args[1] if has_independent_rows(x) else 1
        own = T.ANY_LAW(size, 1, data=T.Unspecified(f"{law.data.name}_1"))
    else:
        raise Stuck
    if x not in setting.sites or setting.sites[x].args[0] is not own:
        setting.sites[x] = setting.working(own)
    site = setting.sites[x]
    rows, cols = (T.ONES(T.dim_term(size)) for size in x.shape)
    return site, centre + rows * (site.T if has_independent_rows(x) else site * cols.T)


def first_site(x: Term) -> Term:
    """The entry or row that stands for all of them in a canonical average."""
    return T.ROW(x, 1) if has_independent_rows(x) else T.entry_of(x, FIRST, FIRST)


def _positions_in(word: Word, x: Term) -> Iterator[Position]:
    for k, letter in enumerate(word):
        if x not in letter.term.free:
            continue
        if untransposed(letter) is not x:
            raise Stuck
        sides = [word[k - 1] if k else None, word[k + 1] if k + 1 < len(word) else None]
        sides = sides[::-1] if letter.transposed else sides
        position = []
        for side, size in zip(sides[: 2 - has_independent_rows(x)], x.shape, strict=False):
            if size != 1 and (side is None or side.kind != "basis"):
                raise Stuck
            position.append(side.parts[0] if side and size != 1 else FIRST)
        yield tuple(position)


def positions(setting: Setting, e: sp.Expr, x: Term) -> list[Position]:
    """The entries or rows of `x` that `e` reads, if it reads them one at a time."""
    found: list[Position] = []
    for atom in setting.moving_atoms(e, frozenset([x])):
        if atom.kind == "word":
            found.extend(_positions_in(atom.parts[0], x))
        elif atom.kind == "range" and x not in T.BLOCKS(*atom.term.args[1:3], data=2).free:
            inner = positions(setting, atom.parts[1], x)
            if any(not index.free.isdisjoint(atom.parts[0]) for at in inner for index in at):
                raise Stuck
            found.extend(inner)
        elif atom.term.op is T.APPLY and atom.term.args[1].is_scalar:
            found.extend(positions(setting, setting.algebra.scalar(atom.term.args[1]), x))
        else:
            raise Stuck
    if any(T.is_random(index) for at in found for index in at):
        raise Stuck
    return list(dict.fromkeys(found))


def cut_open(
    setting: Setting, word: Word, chosen: list[int]
) -> tuple[list[Term], sp.Expr, list[tuple[Term, Term]]]:
    """The trace of a word, as a sum over the entries of the letters at the `chosen` places.

    The result is the indices, the product of all the rest, and the row and column of each letter.
    """
    algebra, indices = setting.algebra, {}
    for k in dict.fromkeys(end % len(word) for place in chosen for end in (place, place + 1)):
        size = word[k].term.shape.rows
        indices[k] = FIRST if size == 1 else algebra.names.fresh_index(Range.up_to(size))
    rest = ONE
    for place, following in zip(chosen, [*chosen[1:], chosen[0] + len(word)], strict=True):
        between = (word + word)[place + 1 : following]
        if between:
            i, j = indices[(place + 1) % len(word)], indices[following % len(word)]
            rest *= sums.entry(algebra, algebra.of_word(between), i, j)
    ends = [(indices[k], indices[(k + 1) % len(word)]) for k in chosen]
    return [index for index in indices.values() if index is not FIRST], rest, ends


def is_finite_sum(setting: Setting, atom: Atom) -> bool:
    ranges = setting.algebra.names.ranges
    return sums.is_sum(atom) and not any(setting.symbols(*ranges[i]) for i in atom.parts[0])


@dataclass
class Opened:
    """A monomial as Σ over `indices` of `rest` times factors that each read one position."""

    indices: list[Term] = field(default_factory=list)
    rest: sp.Expr = ONE
    factors: list[tuple[Position, sp.Expr]] = field(default_factory=list)


def opened(setting: Setting, monomial: sp.Expr, x: Term) -> Opened:
    algebra, result = setting.algebra, Opened()
    waiting = list(sums.factors(algebra, monomial))
    while waiting:
        factor, atom = waiting.pop(0)
        read = setting.attempt(positions, setting, factor, x)
        if read is not None and len(read) == 1:
            result.factors.append((read[0], factor))
        elif read == []:
            result.rest *= factor
        elif atom and is_finite_sum(setting, atom):
            indices, body = sums.opened(algebra, atom)
            result.indices += indices
            waiting.extend(sums.factors(algebra, body))
        elif atom and atom.kind in ("word", "trace"):
            word = atom.parts[0]
            chosen = [k for k, letter in enumerate(word) if x in letter.term.free]
            if any(untransposed(word[k]) is not x for k in chosen):
                raise Stuck
            indices, rest, ends = cut_open(setting, word, chosen)
            result.indices += indices
            result.rest *= rest
            for k, (i, j) in zip(chosen, ends, strict=True):
                at = (j, i) if word[k].transposed else (i, j)
                value = sums.entry(algebra, Combination.of(word[k]), i, j)
                result.factors.append((at[: 2 - has_independent_rows(x)], value))
        else:
            raise Stuck
    if setting.moves(result.rest, frozenset([x])):
        raise Stuck
    return result


def same_position(setting: Setting, first: Position, *others: Position) -> sp.Expr:
    scalar = setting.algebra.scalar
    pairs = (pair for other in others for pair in zip(first, other, strict=True))
    return sp.Mul(*(sums.delta(setting.algebra, scalar(i), scalar(j)) for i, j in pairs))


def _first_blocks(items: Block, largest: int) -> Iterator[tuple[Block, Block]]:
    """Each block that has the first item, with the items that it leaves."""
    for size in range(min(len(items), largest)):
        for mates in combinations(items[1:], size):
            yield (items[0], *mates), tuple(k for k in items[1:] if k not in mates)


def _over_partitions(
    setting: Setting, count: int, weight: Callable[[Block], sp.Expr], largest: int
) -> sp.Expr:
    if count > MOST_FACTORS:
        raise Stuck
    weight = cache(weight)

    @cache
    def total(items: Block) -> sp.Expr:
        setting.algebra.budget.spend(0.3)
        blocks = (pair for pair in _first_blocks(items, largest) if weight(pair[0]) != 0)
        return sp.Add(*(weight(block) * total(left) for block, left in blocks)) if items else ONE

    return total(tuple(range(count)))


def by_cumulants(averager: Averager, monomial: sp.Expr, over: Over) -> sp.Expr | None:
    """For one array with independent entries or rows."""
    if len(over) != 1:
        return None
    (x,) = over
    site, spread = site_of(averager, x)
    form = opened(averager, monomial, x)
    merged: dict[Position, sp.Expr] = {}
    for at, factor in form.factors:
        merged[at] = merged.get(at, ONE) * averager.substituted(factor, {x: spread})
    places, values = list(merged), list(merged.values())
    mean = cache(lambda e: averager.mean(e, frozenset([site])))

    def moment(block: Block) -> sp.Expr:
        return mean(sp.Mul(*(values[k] for k in block)))

    @cache
    def cumulant(block: Block) -> sp.Expr:
        smaller = _first_blocks(block, len(block) - 1)
        return tidy(moment(block) - sp.Add(*(cumulant(b) * moment(left) for b, left in smaller)))

    def weight(block: Block) -> sp.Expr:
        same = same_position(averager, *(places[k] for k in block))
        return same if same == 0 else same * cumulant(block)

    expansion = _over_partitions(averager, len(places), weight, len(places))
    averager.used(f"the independence of the {'rows' if has_independent_rows(x) else 'entries'}")
    return sums.total(averager.algebra, form.indices, form.rest * expansion)


def read_plainly(setting: Setting, monomial: sp.Expr, x: Term) -> Opened:
    """`opened`, for a monomial that is a product of entries of a vector."""
    form = opened(setting, monomial, x)
    if any(factor != setting.algebra.scalar(x[at[0]]) for at, factor in form.factors):
        raise Stuck
    return form


def by_pairings(averager: Averager, monomial: sp.Expr, over: Over) -> sp.Expr | None:
    """For a polynomial in one Gaussian vector."""
    x, algebra = next(iter(over)), averager.algebra
    if len(over) != 1 or x.is_scalar or x.args[0].op is not T.NORMAL:
        return None
    form, moments = read_plainly(averager, monomial, x), list(map(algebra.matrix, x.args[0].args))

    def weight(block: Block) -> sp.Expr:
        at = [form.factors[k][0][0] for k in block]
        return sums.entry(algebra, moments[len(block) - 1], at[0], at[-1])

    expansion = _over_partitions(averager, len(form.factors), weight, 2)
    averager.used("Isserlis' formula for Gaussian moments")
    return sums.total(algebra, form.indices, form.rest * expansion)


class Summands(NamedTuple):
    """Σ `body` over `indices`, where each summand has its own independent copy of `site`."""

    indices: list[Term]
    body: sp.Expr
    site: Term
    written: sp.Expr
    """The body in terms of the array itself."""


def any_position(setting: Setting, x: Term) -> Position:
    sizes = x.shape[: 2 - has_independent_rows(x)]
    names = setting.algebra.names
    return tuple(FIRST if size == 1 else names.fresh_index(Range.up_to(size)) for size in sizes)


def _summand(setting: Setting, e: sp.Expr, x: Term, at: Position) -> sp.Expr:
    body = sp.S.Zero
    for monomial, c in setting.parts(e, frozenset([x])).items():
        form = opened(setting, monomial, x)
        places = {place for place, _ in form.factors}
        if len(places) != 1:
            raise Stuck
        product = form.rest * sp.Mul(*(factor for _, factor in form.factors))
        picked = product * same_position(setting, at, *places)
        body += c * sums.total(setting.algebra, form.indices, picked)
    return body


def _only_line(setting: Setting, body: sp.Expr, at: Position) -> Position | None:
    """The position with one index fixed, if a summand is zero outside one row or column."""
    algebra = setting.algebra
    for atom in algebra.names.atoms_in(body):
        if atom.kind != "delta" or body.xreplace({atom.symbol: sp.S.Zero}) != 0:
            continue
        for index in (index for index in at if algebra.scalar(index) in atom.parts):
            other = sp.Add(*atom.parts) - algebra.scalar(index)
            is_fixed = not (algebra.names.depends(other, *at) or setting.symbols(other))
            if is_fixed and sums.lies_in(algebra, other, algebra.names.ranges[index]):
                return tuple(algebra.term(other) if i is index else i for i in at)
    return None


def as_summands(setting: Setting, e: sp.Expr, x: Term) -> Summands:
    """For an expression with no constant term, in an array with independent entries or rows."""
    site, spread = site_of(setting, x)
    at = any_position(setting, x)
    indices = [index for index in at if index is not FIRST]
    body = _summand(setting, e, x, at)
    if len(indices) == 2 and (line := _only_line(setting, body, at)) is not None:
        at, indices = line, [index for index in indices if index in line]
        body = _summand(setting, e, x, at)
    if positions(setting, body, x) != [at]:
        raise Stuck
    return Summands(indices, setting.substituted(body, {x: spread}), site, body)


def degree(setting: Setting, e: sp.Expr, over: Over) -> int:
    """Of a polynomial in the entries of the symbols."""

    def of_factor(factor: sp.Expr, atom: Atom | None) -> int:
        if not setting.moves(factor, over):
            return 0
        if atom and atom.term in over:
            return 1
        if atom and is_finite_sum(setting, atom):
            return degree(setting, atom.parts[1], over)
        if atom and atom.kind in ("word", "trace"):
            letters = [a for a in atom.parts[0] if not a.term.free.isdisjoint(over)]
            if all(untransposed(letter) in over for letter in letters):
                return len(letters)
        raise Stuck

    factors = (sums.factors(setting.algebra, monomial) for monomial in setting.parts(e, over))
    return max((sum(of_factor(*pair) for pair in pairs) for pairs in factors), default=0)
