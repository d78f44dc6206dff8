"""Signs, in a claim itself, that its inferred context may lack something."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import partial
from itertools import combinations
from typing import NamedTuple

from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.claims import Claim, Proviso, Settings, Verdict
from theorycheck.latex import vocabulary as V


class Weight(IntEnum):
    """What sets a misgiving aside, if the step is an identity. For other steps, nothing does."""

    SOFT = 0
    """Any small edit that makes the step true."""
    WORDS = 1
    """Only a change of a sign or a number, which no hypothesis could stand in for."""
    FIRM = 2


class Misgiving(NamedTuple):
    """Why a counterexample may not show a mistake."""

    words: str
    weight: Weight = Weight.FIRM


CONDITION = Misgiving("it may be a condition, and not a claim", Weight.SOFT)
GLANCE = 40
"""Work for a first look at a relation whose role depends on whether it is true."""
_KINKED = (T.ABS, T.MAX, T.MIN, T.SIGN, T.L1, T.PSEUDO_INVERSE, T.RANK, T.PROBABILITY)
_AVERAGES = {*T.AVERAGES, T.CONDITIONAL_MEAN}
_WEIGHTS = re.compile(r"w_|[pq]\b|[pq]_|\\(?:pi|alpha|lambda|theta)_|\\pi")
_FRACTIONS = {*"pqt", *V.commands("delta theta pi alpha gamma rho lambda")}


def _in_the_simplex(w: T.Term) -> list[T.Term]:
    total = T.ONES(T.dim_term(w.shape.rows)).T * w
    return [*T.for_every_entry(w, lambda entry: [entry >= 0]), T.EQ(total, 1)]


def _is_either(low: int, label: T.Term) -> list[T.Term]:
    return [T.OR(T.EQ(label, low), T.EQ(label, 1))]


def _says_orthogonal(hypothesis: T.Term) -> bool:
    return hypothesis.op is T.EQ and [side.op for side in hypothesis.args] == [T.MUL, T.IDENTITY]


def at_a_glance(claim: Claim) -> Verdict:
    from theorycheck import refute

    return refute.glance(claim.unfolded().split()[0], Settings(), Budget(GLANCE)).verdict


def is_identity(claim: Claim) -> bool:
    """Whether it is an equation of smooth parts, which holds everywhere if it does in a region."""
    statement = claim.statement
    while statement.op is T.FOR_ALL:
        statement = statement.args[3]
    return statement.op is T.EQ and not any(t.op in _KINKED for t in T.subterms(statement))


def misreading(claim: Claim) -> str:
    """An average of something fixed means that we missed what is random; it would pass too much."""
    for term in T.subterms(claim.statement):
        if term.op in _AVERAGES and not any(map(T.is_random, term.args)):
            return f"nothing in {term} is known to be random"
        if term.op is T.IDENTITY and term.is_scalar:
            return "nothing says what I is"
    return ""


def _variables(term: T.Term) -> set[T.Term]:
    return {
        part
        for part in T.subterms(term)
        if part.op in (T.SYMBOL, T.RANDOM) and not T.is_whole(part)
        if part in term.free or part.op is T.RANDOM
    }


def may_be_a_condition(claim: Claim) -> bool:
    """Whether each side depends on a symbol that the other lacks, and no hypothesis ties."""
    if claim.statement.op not in T.RELATIONS:
        return False
    left, right = map(_variables, claim.statement.args)
    tied = [found for h in claim.hypotheses if len(found := _variables(h)) > 1]
    loose = [side.difference(other, *tied) for side, other in ((left, right), (right, left))]
    return all(any(not T.has_named_law(symbol) for symbol in side) for side in loose)


def doubts(claim: Claim, guessed: str) -> Iterator[Misgiving]:
    """The name of a size that was guessed starts with `guessed`."""
    symbols = T.free_symbols(claim.unfolded().statement)
    sizes = {size.name for s in symbols for dim in s.shape for size in dim.free_symbols}
    loose = [s for s in symbols if T.is_whole(s) and T.name_of(s) not in {*sizes, *"ijt"}]
    if loose and any(size.startswith(guessed) for size in sizes):
        yield Misgiving(f"{loose[0]} may be a size that the document does not give")
    if may_be_a_condition(claim):
        yield CONDITION
    for term in T.subterms(claim.statement):
        if term.op in (T.DERIVATIVE, T.HESSIAN) and term.args[0] not in term.args[1].free:
            yield Misgiving(f"nothing says how {term.args[1]} depends on {term.args[0]}")


def centred(claim: Claim) -> Iterator[Proviso]:
    """For a text that speaks of centring, and not plainly of which symbol."""
    for term in T.subterms(claim.statement):
        if term.op is T.NAMED and str(term).startswith(r"\bar") and not T.is_random(term):
            yield Proviso(f"{term} = 0", (T.EQ(term, T.zeros(term.shape)),))


def usual(claim: Claim, unconstrained: set[str], coded: set[str]) -> Iterator[Proviso]:
    """Hypotheses that authors leave unsaid, except on symbols that they call arbitrary."""
    symbols = [s for s in T.free_symbols(claim.statement) if s.op is T.SYMBOL]
    symbols = [s for s in symbols if T.name_of(s) not in unconstrained]
    bound = {s for h in claim.hypotheses for s in h.free}
    squares = [s for s in symbols if s.shape.rows == s.shape.cols != 1]
    rotations = {h.args[0].args[-1] for h in claim.hypotheses if _says_orthogonal(h)}
    tall = [s for s in symbols if 1 not in s.shape and s not in squares and s not in bound]
    squares = [s for s in squares if s not in rotations]
    scalars = [s for s in symbols if s.is_scalar and not T.is_whole(s) and s not in bound]
    fractions = [s for s in scalars if T.name_of(s) in _FRACTIONS]
    vectors = [s for s in symbols if s.is_vector and not s.is_scalar and s not in bound]
    weights = [s for s in vectors if _WEIGHTS.match(re.sub(r"\\\w+\{|\}", "", T.name_of(s)))]
    sizes = [s for s in symbols if T.is_whole(s) and T.name_of(s) not in "ijkt"]
    random = [s for s in T.unspecified(claim.statement) if T.name_of(s) not in unconstrained]
    related = [set(T.subterms(h)) for h in claim.hypotheses]
    unrelated = [p for p in combinations(random, 2) if not any({*p} <= parts for parts in related)]
    options: list[tuple[str, list[T.Term], list[T.Term]]] = [
        ("symmetric", squares, [T.EQ(a, a.T) for a in squares]),
        ("positive definite", squares, [T.SUCC(a, T.zeros(a.shape)) for a in squares]),
        ("of full column rank", tall, [T.INVERTIBLE(a.T * a) for a in tall]),
        ("positive", scalars, [s > 0 for s in scalars]),
        ("between 0 and 1", fractions, [h for s in fractions for h in (s > 0, s < 1)]),
        ("a probability vector", weights, [h for w in weights for h in _in_the_simplex(w)]),
        ("at least 2", sizes, [s >= 2 for s in sizes]),
        ("independent", random, [T.INDEPENDENT(*pair) for pair in unrelated]),
    ]
    lists = [s for s in vectors if "_{1:" in T.name_of(s) and claim.statement.op is not T.EQ]
    ranges = {"nonnegative": lambda x: [x >= 0], "in [0, 1]": lambda x: [x >= 0, x <= 1]}
    for words, test in ranges.items():
        options.append((words, lists, [h for s in lists for h in T.for_every_entry(s, test)]))
    labels = [s for s in symbols if T.name_of(s).split("_")[0] in coded and s not in bound]
    for low in (0, -1):
        two_valued = [h for y in labels for h in T.for_every_entry(y, partial(_is_either, low))]
        options.append((f"{low} or 1", labels, two_valued))
    uncentred = [x for x in random if not any(x in T.subterms(h) for h in claim.hypotheses)]
    means = [T.EQ(T.MEAN(x), T.zeros(x.shape)) for x in uncentred]
    options.append(("of mean zero", uncentred, means))
    for words, subjects, hypotheses in options:
        if new := tuple(h for h in hypotheses if h not in claim.hypotheses):
            verb = "is" if len(subjects) == 1 else "are"
            yield Proviso(f"{' and '.join(map(str, subjects))} {verb} {words}", new)
