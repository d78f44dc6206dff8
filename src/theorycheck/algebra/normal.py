"""Normal forms under hypotheses, for every dimension at once.

A scalar becomes a SymPy expression in atoms, and a matrix a `Combination` of words. A normal form
equals its term wherever the term is defined and all that was assumed holds. Nothing is assumed by
normalising: the conditions of a domain count only once they are passed to `assume`.

The rule for each operator is in `RULES`, filled by the modules beside this one. An operator without
a rule becomes an atom or a letter, about which nothing is known.
"""

from __future__ import annotations

from collections.abc import Callable, Container
from copy import copy
from functools import wraps
from typing import Any

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra.names import Names
from theorycheck.algebra.rewriting import Rules
from theorycheck.algebra.words import (
    ONE,
    Combination,
    Letter,
    Word,
    order,
    product,
    related,
    reversed_word,
    shape_of,
    tidy,
)
from theorycheck.budget import Budget
from theorycheck.scalars import Fact, Signs
from theorycheck.scalars.facts import leaves
from theorycheck.sympy_bridge import SCALAR_OPERATORS, Untranslatable
from theorycheck.terms import Term

Rule = Callable[..., Any]
"""(algebra, term, *arguments) -> an expression, a combination, or None if it does not apply."""

RULES: dict[T.Operator, Rule] = {}
FUSIONS: list[Callable[[Algebra, Letter, Letter], Combination | None]] = []
"""Each gives the product of two neighbouring letters, if it knows a simpler form for it."""
OPENERS: list[Callable[[Algebra, Word], sp.Expr | None]] = []
"""Each gives a word of shape 1×1 as something other than an atom, if it can."""

LONGEST_WORD = 40
_UNDEFINED = frozenset([sp.zoo, sp.nan, sp.I])


def rule(*operators: T.Operator) -> Callable[[Rule], Rule]:
    def register(function: Rule) -> Rule:
        RULES.update(dict.fromkeys(operators, function))
        return function

    return register


def remembered(function: Rule) -> Rule:
    """For a normal form that the algebra, its first argument, is to keep like those of terms."""

    @wraps(function)
    def recalled(algebra: Algebra, *args: Any) -> Any:
        if (found := algebra.results.get(key := (function, *args))) is None:
            found = algebra.results[key] = function(algebra, *args)
        return found

    return recalled


class Algebra:
    """What is assumed so far. `fork` gives a copy that can assume more."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.names = Names()
        self.rules = Rules()
        self.assumed: dict[Term, str] = {}
        """Every statement that was assumed, with the name by which a proof cites it."""
        self.facts: list[Fact] = []
        self.values: dict[sp.Symbol, sp.Expr] = {}
        """Atoms that an equation has eliminated."""
        self.inverses: list[tuple[Combination, Combination]] = []
        """Matrices known to be invertible, each with its inverse."""
        self.semidefinite: list[tuple[Combination, bool]] = []
        """Matrices known to be semidefinite, and whether definite."""
        self.related: set[Letter] = set()
        """Letters whose defining equations are among the rules."""
        self.met: dict[Term, None] = {}
        """Every term that was normalised, for the prover to instantiate lemmas on."""
        self.indices: list[Term] = []
        """Indices that stand for any member of their range."""
        self.spectra: list[tuple[Term, bool, Term]] = []
        """A matrix, whether it is symmetric, and a vector of its eigenvalues or singular values."""
        self.proved: set[Term] = set()
        self.barred: Container[str] = frozenset()
        """The lemmas that a proof may not use, by name."""
        self._signs = Signs()
        self.forget_forms()

    def fork(self) -> Algebra:
        twin = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, dict | list | set | Rules):
                setattr(twin, name, value.copy())
        return twin

    def forget_forms(self) -> None:
        """Earlier normal forms stay true when a rule arrives, but may no longer be the simplest."""
        self._forms: dict[Term, Any] = {}
        self._words: dict[Word, Combination] = {}
        self.results: dict[tuple[Any, ...], Any] = {}

    # Scalar facts

    @property
    def signs(self) -> Signs:
        if len(self._signs.facts) != len(self.facts):
            self.budget.spend(0.2 + len(self.facts) / 20)
            self._signs = Signs(self.facts)
        return self._signs

    def note(self, relation: Any, name: str = "") -> None:
        """Record a true relation between normal forms."""
        code = hash(relation)  # much quicker to compare than the relations are
        same = (fact for fact in self.facts if hash(fact.relation) == code)
        if relation is not sp.true and all(fact.relation != relation for fact in same):
            self.facts.append(Fact(relation, name))

    def is_nonzero(self, e: sp.Expr) -> bool:
        return bool(e.is_nonzero) or (e != 0 and self.signs.nonzero(e))

    def is_positive(self, e: sp.Expr) -> bool:
        return bool(e.is_positive) or (not e.is_number and self.signs.positive(e))

    def is_nonnegative(self, e: sp.Expr) -> bool:
        return bool(e.is_nonnegative) or (not e.is_number and self.signs.nonnegative(e))

    def magnitude(self, e: sp.Expr) -> sp.Expr:
        if e.is_Mul:
            return sp.Mul(*map(self.magnitude, e.args))
        if self._is_free_linear_form(e):
            return sp.Abs(-e if e.could_extract_minus_sign() else e, evaluate=False)
        signs = self.signs.structural
        if e.is_nonnegative or signs.nonnegative(e):
            return e
        return -e if signs.nonnegative(-e) else sp.Abs(e)

    def _is_free_linear_form(self, e: sp.Expr) -> bool:
        """As the entry of a vector mostly is. Asking for its sign would be slow, and in vain."""
        terms = [part.as_coeff_Mul()[1] for part in sp.Add.make_args(e)]
        return all(t.is_Symbol and not t.is_nonnegative for t in terms) and not (
            self.signs.symbols.intersection(terms)
        )

    def assume_zero(self, e: sp.Expr, name: str = "") -> None:
        """Record `e = 0`, and eliminate a product or a trace that it gives explicitly."""
        self.note(related(sp.Eq, e), name)
        for atom in reversed(self.names.atoms_in(e)):
            slope = e.coeff(atom.symbol)
            if atom.kind in ("word", "trace") and slope.is_number and slope != 0:
                value = tidy(atom.symbol - e / slope)
                others = self.names.atoms_in(value)
                # Only plain parameters may stand in, so that elimination cannot go in a circle.
                if all(other.term.op is T.SYMBOL for other in others):
                    self.values[atom.symbol] = value
                    self.forget_forms()
                    return

    def note_full_rank(self, form: Combination) -> None:
        """An invertible product passes through no dimension smaller than its own."""
        for letter in form.letters() if len(form) == 1 else ():
            self.note(related(sp.Le, form.shape.rows, letter.term.shape.cols))

    def atom(self, term: Term, *description: Any, nonnegative: bool = False) -> sp.Expr:
        symbol = self.names.atom(term, *description, nonnegative=nonnegative)
        return self.values.get(symbol, symbol)

    # Terms to normal forms

    def scalar(self, term: T.TermLike) -> sp.Expr:
        return self._form(T.as_term(term))

    def matrix(self, term: Term) -> Combination:
        form = self._form(term)
        return Combination.identity(ONE, form) if term.is_scalar else form

    def term(self, form: Any) -> Term:
        return self.names.term(form)

    def canonical(self, term: Term) -> Term:
        """The term for the normal form, so that equal arguments give one atom."""
        return self.term(self.matrix(term))

    def _form(self, term: Term) -> Any:
        if term not in self._forms:
            self.budget.spend(0.05)
            form = self._by_rule(term)
            if form is None:
                form = self.opaque(term)
            if term.is_scalar and isinstance(form, Combination):
                form = form.coefficient()
            if isinstance(form, sp.Expr) and not _UNDEFINED.isdisjoint(leaves(form)):
                raise Untranslatable(f"{term} is nowhere defined")
            self._forms[term] = form
        self.met[term] = None
        return self._forms[term]

    def _by_rule(self, term: Term) -> Any:
        form = RULES[term.op](self, term, *term.args) if term.op in RULES else None
        if form is None and term.op in SCALAR_OPERATORS and all(a.is_scalar for a in term.args):
            form = SCALAR_OPERATORS[term.op](*map(self.scalar, term.args))
            is_partial = term.op is T.LOG or (term.op is T.POW and not T.is_whole(term.args[1]))
            if is_partial and form.is_extended_real is False:
                raise Untranslatable(f"{term} is nowhere defined")
        return form

    def opaque(self, term: Term) -> Any:
        return self.atom(term) if term.is_scalar else self.of_letter(self.names.letter(term))

    def of_letter(self, letter: Letter) -> Combination:
        return self.of_word((letter,))

    # Products

    def times(self, first: Combination, *others: Combination) -> Combination:
        for second in others:
            if first.is_scalar:
                first = second.scaled(first.coefficient())
            elif second.is_scalar:
                first = first.scaled(second.coefficient())
            else:
                assert first.shape.cols == second.shape.rows
                products = [(u + v, product(a, b)) for u, a in first for v, b in second]
                first = self._gathered(T.Shape(first.shape.rows, second.shape.cols), products)
        return first

    def transposed(self, form: Combination) -> Combination:
        shape = T.Shape(form.shape.cols, form.shape.rows)
        return self._gathered(shape, ((reversed_word(w), c) for w, c in form))

    def reduced(self, form: Combination) -> Combination:
        """An older normal form under today's rules."""
        return self._gathered(form.shape, ((w, c.xreplace(self.values)) for w, c in form))

    def spliced(
        self, before: Word, middle: Combination, after: Word, shape: T.Shape
    ) -> Combination:
        return self._gathered(shape, ((before + w + after, c) for w, c in middle))

    def _gathered(self, shape: T.Shape, terms: Any) -> Combination:
        parts: list[tuple[Word, sp.Expr]] = []
        for word, c in terms:
            parts += [(w, product(c, d)) for w, d in self.of_word(word)] if word else [((), c)]
        self.budget.spend(0.05 * len(parts))
        return Combination(shape, parts)

    def of_word(self, word: Word) -> Combination:
        if word not in self._words:
            self.budget.spend(0.05)
            if len(word) > LONGEST_WORD:
                raise Untranslatable("a product of matrices is too long to simplify")
            step = self._one_step(word)
            if step is None:
                form = Combination.of(*word)
                if form.is_scalar:
                    form = Combination.identity(ONE, self._closed(word))
            else:
                form = self.spliced(*step, shape_of(word))
            self._words[word] = form
        return self._words[word]

    def _one_step(self, word: Word) -> tuple[Word, Combination, Word] | None:
        """A part of `word` that can be simplified, between what stands before and after it."""
        if found := self.rules.match(word):
            return found
        for k in range(len(word) - 1):
            for fusion in FUSIONS:
                if (fused := fusion(self, word[k], word[k + 1])) is not None:
                    return word[:k], fused, word[k + 2 :]
        cuts = [k for k, letter in enumerate(word) if letter.term.shape.rows is ONE]
        cuts += [len(word)] * word[-1].term.is_vector
        if len(cuts) > 1 and (cuts[0], cuts[1]) != (0, len(word)):
            return word[: cuts[0]], self.of_word(word[cuts[0] : cuts[1]]), word[cuts[1] :]
        return None

    def unclosed(self, word: Word) -> Combination:
        """`word` after all rewriting, but with a 1×1 word left as a word."""
        step = self._one_step(word) if word else None
        shape = shape_of(word) if word else T.SCALAR
        if step is None:
            return Combination(shape, [(word, ONE)])
        before, middle, after = step
        parts = ((c, self.unclosed(before + w + after)) for w, c in middle)
        return Combination(shape, ((w, c * d) for c, part in parts for w, d in part))

    def _closed(self, word: Word) -> sp.Expr:
        """A 1×1 word equals its transpose; the simpler of the two gives the atom."""
        for opener in OPENERS:
            if (value := opener(self, word)) is not None:
                return value
        mirror = self.unclosed(reversed_word(word))
        own = mirror.coefficient(word)
        others = [(w, c) for w, c in mirror if w != word]
        if own.is_number and own != 1 and all(order(w) < order(word) for w, _ in others):
            return self._gathered(T.SCALAR, others).coefficient() / (1 - own)
        square = len(word) % 2 == 0 and word == reversed_word(word)
        return self.atom(self.names.word_term(word), "word", word, nonnegative=square)
