"""The `tc:` comments under which a display reads back as the same claims.

They are made from the terms, and each display is read back before it is written. If a name is in
the way, the context starts afresh, and then the names are unfolded. What still does not come back
the same is marked `skip`, so a directive never changes what is claimed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from theorycheck import latex
from theorycheck import terms as T
from theorycheck.api import Fact, Line
from theorycheck.api.lemmas import shown_earlier
from theorycheck.api.rounding import rounded_in
from theorycheck.claims import Claim, Result, Step, Unreadable, Verdict
from theorycheck.latex import sizes
from theorycheck.latex.source import Tokens
from theorycheck.latex.symbols import OLD
from theorycheck.rendering import declarations
from theorycheck.rendering.formulas import tidied, written
from theorycheck.rendering.prose import harmless
from theorycheck.terms import Term

SKIP = "% tc: skip"
_DISPLAYED = T.RELATIONS | {T.RATE, T.LESSSIM, T.DISTRIBUTED, T.INDEPENDENT}

Layout = Callable[[Sequence[Term]], list[str]]
"""The rows of a display for each statement, without their reasons."""


def _renamed(term: Term, old: Term, new: Term) -> Term:
    return T.rewrite(term, lambda node: new if node is old else node)


def canonical(*terms: Term) -> list[Term]:
    """Without what a spelling may change: names, the form of numbers, labels and bound letters."""
    labels: dict[tuple[Term, ...], list[str]] = {}

    def rule(node: Term) -> Term:
        if (value := T.literal(node)) is not None:
            return T.as_term(value)
        if node.op is T.SYMBOL and node.args and node.is_scalar:
            return T.real(T.name_of(node))
        if node.op is T.SYMMETRIC:
            return T.EQ(node.args[0], node.args[0].T)
        for k in node.op.bound:
            old = node.args[k]
            new = old.op(*old.args, data=old.data._replace(name=f"{k} at {node.depth}"))
            node = node.with_args(
                _renamed(arg, old, new) if j in (k, *node.op.scope) else arg
                for j, arg in enumerate(node.args)
            )
        if node.op is T.ARGMIN:
            seen = labels.setdefault(node.args, [])
            seen += [node.data] * (node.data not in seen)
            return T.ARGMIN(*node.args, data=str(seen.index(node.data)))
        return node

    return [T.rewrite(tidied(T.unfold(term)), rule) for term in terms]


def _with_sizes_equated(claim: Claim) -> list[Term]:
    """The statement and the hypotheses. To the reader, `assume n = p` makes n a name for p."""
    terms = [claim.statement, *claim.hypotheses]
    for k in range(1, len(terms)):
        if terms[k].op is T.EQ and all(map(T.is_whole, terms[k].args)):
            with suppress(T.TermError, latex.ReadError):
                if solution := sizes.solved(*terms[k].args):
                    terms = [_renamed(term, *solution) for term in terms]
                    terms[k] = T.TRUE
    return [terms[0], *T.conjuncts(T.AND(*terms[1:]))]


def same_claim(a: Claim, b: Claim) -> bool:
    first, second = (canonical(*_with_sizes_equated(claim.unfolded())) for claim in (a, b))
    return first[0] is second[0] and set(first[1:]) == set(second[1:])


@dataclass(frozen=True)
class Directed:
    before: list[str]
    """The comments that go before the display."""
    rows: list[str]
    lemmas: list[list[str]]
    """For each step, the comments that go before its rows."""


class Director:
    """Follows the context that the comments so far have built."""

    def __init__(self, results: Mapping[Line, Result]) -> None:
        self.results = results
        self.declared: Sequence[Term] = ()
        self._shown: list[Line] = []
        self._restart()
        # A fragment may stand in a document that has directives of its own.
        self.is_stale = True

    def _restart(self) -> None:
        self._context = latex.Context()
        self._names: set[str] = set()
        self._assumed: list[Term] = []
        self.is_stale = False

    def direct(self, lines: Sequence[Line], layout: Layout) -> Directed:
        claims = [line.step.claim for line in lines if isinstance(line.step, Step)]
        if all(map(self._has_spelling, lines, claims)):
            for fresh, spell in ((False, _as_it_is), (True, _as_it_is), (True, _plainly(claims))):
                if found := self._attempt(lines, claims, layout, fresh, spell):
                    self._shown += lines
                    return found
                self.is_stale = True
        return Directed([SKIP], layout([c.statement for c in claims]), [[] for _ in lines])

    def misfit(self, formula: str) -> list[str]:
        """The comments under which a formula is ill-formed again."""
        self._restart()
        comments = ["% tc: reset", *self._stated(self.declared, ())]
        found = self._read(formula)
        self.is_stale = True
        again = len(found) == 1 and isinstance(found[0], Unreadable) and found[0].ill_formed
        return comments if again else [SKIP]

    def _has_spelling(self, line: Line, claim: Claim) -> bool:
        """Directives can state no user's simulation, and no doubt about a context or a float."""
        inferred, result = line.step.inferred, self.results.get(line)
        settled = result is not None and result.verdict is not Verdict.UNDECIDED
        doubted = inferred is not None and bool(inferred.doubts or inferred.provisos)
        doubted |= not line.exact and bool(rounded_in(claim))
        return not line.simulation and (settled or not doubted)

    def _attempt(
        self,
        lines: Sequence[Line],
        claims: Sequence[Claim],
        layout: Layout,
        fresh: bool,
        spell: Callable[[Term], Term],
    ) -> Directed | None:
        hypotheses = [spell(h) for h in claims[0].hypotheses]
        statements = [spell(claim.statement) for claim in claims]
        lemmas = [
            [(verb, spell(fact.statement)) for verb, fact in self._lemmas(line, claim)]
            for line, claim in zip(lines, claims, strict=True)
        ]
        terms = [*hypotheses, *statements, *(term for each in lemmas for _, term in each)]
        comments = []
        if fresh or self.is_stale or not set(self._assumed) <= set(hypotheses):
            self._restart()
            comments.append("% tc: reset")
        comments += self._stated(terms, hypotheses)
        if statements[0].op not in _DISPLAYED:
            comments.append("% tc: whole")
            self._context.add("whole", ())
        rows = layout(statements)
        found = self._read(r" \\ ".join(rows))
        if len(found) != len(claims) or not all(
            isinstance(step, Step) and same_claim(step.claim, Claim(statement, tuple(hypotheses)))
            for step, statement in zip(found, statements, strict=True)
        ):
            return None
        stated = [[f"% tc: {v} {written(t)}" for v, t in each if self._reads(t)] for each in lemmas]
        return Directed(comments, rows, stated)

    def _lemmas(self, line: Line, claim: Claim) -> Iterator[tuple[str, Fact]]:
        for fact in line.using:
            earlier = shown_earlier(fact.statement, claim, self._shown)
            results = (self.results.get(behind) for behind in fact.lines)
            if earlier is not None and earlier.lines == fact.lines and not fact.given:
                yield "using", fact
            elif fact.statement not in claim.hypotheses and all(
                result is None or result.verdict is Verdict.PROVED for result in results
            ):
                yield "given", fact

    def _stated(self, terms: Sequence[Term], hypotheses: Sequence[Term]) -> list[str]:
        among = T.subterms(*terms)
        functions = [t for t in self.declared if declarations.is_call(t)]
        entities = declarations.needed(terms, functions)
        order = {term: k for k, term in enumerate(self.declared)}
        if all(entity in order for entity in entities):
            entities.sort(key=order.__getitem__)
        new = [entity for entity in entities if declarations.key(entity) not in self._names]
        self._names.update(map(declarations.key, new))
        self._assumed += [
            h for h in map(declarations.positivity, new) if h is not None and h in hypotheses
        ]
        assumed = [h for h in dict.fromkeys(hypotheses) if h not in self._assumed]
        self._assumed += assumed
        said = [("let", text) for text in declarations.introduced(new, hypotheses, among)]
        said += [("assume", written(h)) for h in assumed]
        kept = [(verb, formula) for verb, text in said if (formula := harmless(text))]
        for verb, text in kept:
            (self._context.let if verb == "let" else self._context.assume)(text)
        return [f"% tc: {verb} {text}" for verb, text in kept]

    def _read(self, display: str) -> list[Step | Unreadable]:
        return latex.steps(_tokens(display), self._context)

    def _reads(self, lemma: Term) -> bool:
        try:
            again = latex.lemma(_tokens(written(lemma)), self._context)
        except latex.ReadError:
            return False
        return bool(harmless(written(lemma))) and canonical(again) == canonical(lemma)


def _tokens(formula: str) -> Tokens:
    return latex.tokenize(latex.Source(formula, "<display>"))


def _plainly(claims: Sequence[Claim]) -> Callable[[Term], Term]:
    """Unfolds names, and gives primes to a symbol whose name has passed to another."""
    terms = [term for claim in claims for term in (claim.statement, *claim.hypotheses)]
    names: dict[str, str] = {}
    for symbol in T.subterms(*terms):
        if symbol.op is T.SYMBOL and OLD in (name := T.name_of(symbol)):
            stem = T.real(name[1 : name.rindex("}^{" + OLD)])
            names[name] = T.name_of(T.fresh_like(stem, *terms, *map(T.real, names.values())))

    def rule(node: Term) -> Term:
        if node.op is T.SYMBOL and node.data.name in names:
            return T.SYMBOL(*node.args, data=node.data._replace(name=names[node.data.name]))
        return node.args[0] if node.op is T.NAMED and not declarations.is_member(node) else node

    return lambda term: T.rewrite(term, rule)


def _as_it_is(term: Term) -> Term:
    return term
