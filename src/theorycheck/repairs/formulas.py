"""Terms as floats can compute them: unfolded, and with closed forms where there are any."""

from __future__ import annotations

from collections.abc import Iterator

from theorycheck import terms as T
from theorycheck.algebra.closed_forms import closed_forms
from theorycheck.budget import Budget
from theorycheck.claims import Claim
from theorycheck.repairs.sites import OPAQUE
from theorycheck.terms import Term

CLOSED_FORM = 80
"""The most work for one mean, integral or limit."""

_LEVEL = T.real(r"\text{level}")
_SHIFT = T.DIV(5, 7)
_WORKED_OUT = OPAQUE - {T.ARGMIN}


def _takes_work(term: Term) -> bool:
    return term.op in _WORKED_OUT or T.INFINITY in term.args[1:3]


def _is_opaque(term: Term) -> bool:
    return any(part.op in _WORKED_OUT for part in T.subterms(term))


def _at_any_level(term: Term) -> tuple[Term, Term] | None:
    """A tail probability with a symbol in place of its threshold, and that threshold."""
    if term.op is T.PROBABILITY and (event := term.args[0]).op in (T.LE, T.LT, T.GE, T.GT):
        left, right = event.args
        if not T.is_random(right):
            return T.PROBABILITY(event.op(left, _LEVEL)), right
        if not T.is_random(left):
            return T.PROBABILITY(event.op(_LEVEL, right)), left
    return None


def _same_moments(x: Term, law: Term) -> Term:
    """What follows if `x` has the law, and is unlikely otherwise. It mixes two moments."""

    def moment(y: Term) -> Term:
        if y.is_scalar:
            return T.MEAN((y + _SHIFT) ** 2)
        shifted = y + _SHIFT * T.ONES(T.dim_term(y.shape.rows))
        return T.MEAN(shifted * shifted.T)

    return T.EQ(moment(x), moment(T.random(r"\text{copy}", law)))


class Formulas:
    def __init__(self, hypotheses: tuple[Term, ...], budget: Budget) -> None:
        self._hypotheses, self._budget = hypotheses, budget
        self._done: dict[Term, Term] = {}
        self._tails: dict[Term, Term] = {}
        """For each tail probability that was met, the first threshold that it had."""

    def __call__(self, term: Term) -> Term:
        if (formula := self._done.get(term)) is None:
            if term.op is T.NAMED:
                formula = self(term.args[0])
            elif term.op is T.DISTRIBUTED:
                formula = self(_same_moments(*term.args))
            elif _takes_work(term):
                formula = self._worked_out(T.unfold(term))
            else:
                formula = term.with_args(map(self, term.args))
            self._done[term] = formula
        return formula

    def _worked_out(self, term: Term) -> Term:
        """The edits of a threshold share one closed form."""
        tail, level = _at_any_level(term) or (term, _LEVEL)
        if self._tails.setdefault(tail, level) is not level:
            if tail not in self._done:
                self._done[tail] = self._closed(tail)
            if not _is_opaque(self._done[tail]):
                return T.substitute(self._done[tail], {_LEVEL: self(level)})
        return self._closed(term)

    def _closed(self, term: Term) -> Term:
        claim = Claim(T.EQ(term, T.zeros(term.shape)), self._hypotheses)
        closed = closed_forms(claim, self._budget.share(CLOSED_FORM)).claim
        if closed.statement.op is not T.EQ:
            return term
        value = closed.statement.args[0]
        needs = [h for h in closed.hypotheses if h not in self._hypotheses]
        return T.CASES(T.AND(*needs), value, value / 0) if needs else value

    def _pending(self, term: Term) -> Iterator[Term]:
        if term in self._done:
            return
        if _takes_work(term):
            yield term
        else:
            for arg in term.args[:1] if term.op is T.NAMED else term.args:
                yield from self._pending(arg)

    def but_for_one_average(self, statement: Term) -> tuple[Term, Term] | None:
        """If one average is all that is new in it: a formula in which that is left, and itself."""
        statement = _same_moments(*statement.args) if statement.op is T.DISTRIBUTED else statement
        new = set(self._pending(statement))
        if len(new) != 1 or (average := new.pop()).op not in T.AVERAGES:
            return None
        if not all(T.is_random(arg) and not _is_opaque(arg) for arg in average.args):
            return None
        sketch = Formulas(self._hypotheses, self._budget)
        sketch._done = self._done | {average: T.unfold(average)}
        return sketch(statement), sketch(average)
