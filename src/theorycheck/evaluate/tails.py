"""Proved bounds on a scalar term for all u ≥ R, for the tails of integrals and series.

The term is enclosed in a sum of parts c · u^a · log(u)^b · exp(Σ c' u^a' log(u)^b'). Each c is a
rational or a ball, and may stand for a different number at each u. That proves the term to be
defined there too. Cancellation by oscillation is not seen: only absolute convergence is.
"""

from __future__ import annotations

from contextlib import suppress
from functools import reduce
from typing import Any, NamedTuple

from flint import arb, fmpq

from theorycheck import terms as T
from theorycheck.evaluate.exact import Exact
from theorycheck.rigorous import matrices, numbers
from theorycheck.rigorous.numbers import ONE, ZERO, Number, Undefined, Unknown
from theorycheck.terms import Term
from theorycheck.terms.differentials import NoDerivative, differential

Growth = tuple[Any, Any]
"""(a, b), both rational: u^a log(u)^b. Tuples compare as the functions do, in the end."""

_STEADY, _LOG, _LINEAR = (ZERO, ZERO), (ZERO, ONE), (ONE, ZERO)
_UNIT = arb(0).union(1)
_BOUNDED = {T.SIN: 1, T.COS: 1, T.TANH: 1, T.ARCTAN: 2}


class _Part(NamedTuple):
    factor: Number
    growth: Growth = _STEADY
    exponent: tuple[tuple[Growth, Number], ...] = ()

    @property
    def is_steady(self) -> bool:
        return self.growth == _STEADY and not self.exponent

    def times(self, other: _Part) -> _Part:
        growth = (self.growth[0] + other.growth[0], self.growth[1] + other.growth[1])
        return _Part(self.factor * other.factor, growth, self.exponent + other.exponent)

    def shape(self, power: Number = ONE) -> _Part:
        """A rational power of the part without its factor."""
        growth = (self.growth[0] * power, self.growth[1] * power)
        return _Part(ONE, growth, tuple((key, c * power) for key, c in self.exponent))


Parts = list[_Part]


def _tidy(parts: Parts) -> Parts:
    plain: dict[Growth, Number] = {}
    for part in parts:
        if not part.exponent:
            plain[part.growth] = plain.get(part.growth, ZERO) + part.factor
    merged = [_Part(c, growth) for growth, c in plain.items()] + [p for p in parts if p.exponent]
    if len(merged) > 64:
        raise Unknown("a tail is too intricate to bound")
    return [part for part in merged if not part.factor == 0]  # noqa: SIM201  (balls: != differs)


def _times(a: Parts, b: Parts) -> Parts:
    return _tidy([x.times(y) for x in a for y in b])


def _scaled(parts: Parts, factor: Number) -> Parts:
    return _times(parts, [_Part(factor)])


class _Beyond:
    """Enclosures that hold for u ≥ start, where start ≥ 16 > e^e."""

    def __init__(self, scope: Exact, u: Term, start: int) -> None:
        self.scope, self.u = scope, u
        self.start, self.log = arb(start), arb(start).log()
        self._done: dict[Term, Parts] = {u: [_Part(ONE, _LINEAR)]}

    def _at_start(self, growth: Growth) -> Number:
        return self.start ** arb(growth[0]) * self.log ** arb(growth[1])

    def _falls(self, a: Number, b: Number) -> bool:
        return bool(a <= 0 if b <= 0 else a + b / self.log <= 0)

    def ceiling(self, part: _Part) -> Number:
        """An upper bound on the part without its factor."""
        power, logs = part.growth
        # log log u ≤ log u · (log log R / log R), since that ratio falls.
        rates = {_LOG: power + logs * self.log.log() / self.log if logs > 0 else power}
        for key, c in part.exponent:
            rates[key] = rates.get(key, ZERO) + c
        rates = {key: c for key, c in rates.items() if not c == 0}  # noqa: SIM201
        constant = self.log ** arb(min(logs, ZERO))
        if not rates:
            return constant
        top = max(rates)
        total = arb(rates.pop(top))
        for key, c in rates.items():
            ratio = (key[0] - top[0], key[1] - top[1])
            if not c <= 0:
                if not self._falls(*ratio):
                    raise Unknown("a tail has not settled")
                total += arb(c).upper() * self._at_start(ratio)
        if not (total <= 0 and self._falls(-top[0], -top[1])):
            raise Unknown("a tail does not fall")
        return constant * (total.upper() * self._at_start(top)).exp().upper()

    def range(self, parts: Parts) -> Number:
        shares = (p.factor * (ONE if p.is_steady else _UNIT * self.ceiling(p)) for p in parts)
        return sum(shares, ZERO)

    def single(self, parts: Parts) -> _Part:
        """The sum, as a multiple of the part that dominates it."""
        if len(parts) < 2:
            return parts[0] if parts else _Part(ZERO)
        for k, top in enumerate(parts):
            others = _times(parts[:k] + parts[k + 1 :], [top.shape(-ONE)])
            with suppress(Unknown):
                return top._replace(factor=top.factor + self.range(others))
        raise Unknown("no part of a tail dominates")

    def sign(self, parts: Parts) -> int:
        return numbers.sign(self.single(parts).factor)

    def __call__(self, term: Term) -> Parts:
        if term not in self._done:
            self.scope.budget.spend(0.1)
            self._done[term] = _tidy(self._enclose(term))
        return self._done[term]

    def _enclose(self, term: Term) -> Parts:
        op, args = term.op, term.args
        if not term.is_scalar:
            raise Unknown("there is no method to bound the tail of an array")
        if self.u not in term.free:
            return [_Part(self.scope.value(term)[0, 0])]
        if op is T.NAMED:
            return self(args[0])
        if op in (T.ADD, T.SUB):
            return self(args[0]) + _scaled(self(args[1]), ONE if op is T.ADD else -ONE)
        if op is T.NEG:
            return _scaled(self(args[0]), -ONE)
        if op is T.MUL:
            return _times(*map(self, args))
        if op is T.DIV:
            return _times(self(args[0]), self(args[1] ** -1))
        if op is T.POW and T.literal(args[1]) in range(5):
            return reduce(
                _times,
                [self(args[0])] * numbers.integer(self.range(self(args[1]))),
                self(T.as_term(1)),
            )
        if op in (T.MAX, T.MIN, T.INDICATOR, T.CASES):
            return self._choice(term)
        with suppress(Unknown, Undefined, NoDerivative):
            return self._near_a_constant(term)
        return self._function(term)

    def _near_a_constant(self, term: Term) -> Parts:
        """f(c + δ) = f(c) + f'(ξ) δ, which keeps the size of δ."""
        moving = [arg for arg in term.args if self.u in arg.free]
        if len(moving) > 1 or not (term.op in T.ENTRYWISE or term.op is T.POW):
            raise Unknown("not a function of one argument")
        parts, t = self(moving[0]), T.fresh_like(T.real("t"), term)
        centre = self.range([part for part in parts if part.is_steady])
        rest = [part for part in parts if not part.is_steady]
        outer = term.with_args(t if arg is moving[0] else arg for arg in term.args)
        hull = self.scope.given({t: matrices.scalar(arb(centre).union(centre + self.range(rest)))})
        hull.value(outer)
        slope = hull.value(differential(outer, t, T.as_term(1)))[0, 0]
        value = self.scope.given({t: matrices.scalar(centre)}).value(outer)[0, 0]
        if not abs(slope * self.range(rest)) < abs(value) / 2 and not value == 0:
            raise Unknown("too far from the constant")
        return [_Part(value), *_scaled(rest, slope)]

    def _choice(self, term: Term) -> Parts:
        op, args = term.op, term.args
        if op in (T.MAX, T.MIN):
            return self(args[(self.sign(self(args[0] - args[1])) > 0) == (op is T.MIN)])
        if op is T.CASES:
            return self(args[1 if self._truth(args[0]) else 2])
        return [_Part(ONE)] * self._truth(args[0])

    def _truth(self, statement: Term) -> bool:
        statement = T.oriented(statement)
        op, args = statement.op, statement.args
        if self.u not in statement.free:
            return bool(self.scope.value(statement))
        if op in (T.AND, T.OR):
            outcomes = [self._truth(part) for part in args]
            return all(outcomes) if op is T.AND else any(outcomes)
        if op not in (T.LE, T.LT, T.EQ, T.NE):
            raise Unknown(f"there is no method to decide {statement} in a tail")
        sign = self.sign(self(args[1] - args[0]))
        return {T.LE: sign >= 0, T.LT: sign > 0, T.EQ: sign == 0, T.NE: sign != 0}[op]

    def _function(self, term: Term) -> Parts:
        op, a = term.op, term.args[0]
        half = T.as_term(1) / 2
        if op is T.POW:
            return self._power(*term.args)
        if op is T.SQRT:
            return self._power(a, half)
        if op is T.EXP:
            return self._exp(self(a))
        if op is T.LOG:
            return self._log(self(a))
        if op in (T.ABS, T.SIGN):
            whole = self.single(self(a))
            if op is T.ABS and not (whole.factor > 0 or whole.factor < 0):
                return [whole._replace(factor=abs(whole.factor))]
            sign = fmpq(numbers.sign(whole.factor))
            return _scaled(self(a), sign) if op is T.ABS else [_Part(sign)]
        if op in _BOUNDED:
            self(a)
            return [_Part(arb(0, _BOUNDED[op]))]
        if op in (T.COSH, T.SINH):
            return self((T.ADD if op is T.COSH else T.SUB)(T.EXP(a), T.EXP(-a)) / 2)
        if op is T.PHI:
            # Φ(-|a|) ≤ exp(-a²/2)
            small = _scaled(self(T.EXP(-(a**2) / 2)), _UNIT)
            return small if self.sign(self(a)) <= 0 else [_Part(ONE), *_scaled(small, -ONE)]
        if op is T.FACTORIAL and T.is_whole(a):
            return self(T.GAMMA(a + 1))
        if op is T.BINOMIAL and T.is_whole(k := term.args[1]):
            return self(T.GAMMA(a + 1) / T.GAMMA(k + 1) / T.GAMMA(a - k + 1))
        if op is T.GAMMA and self.sign(self(a - 1)) > 0:
            # Stirling: the rest of the logarithm is log √(2π) + θ/(12a), with θ in (0, 1).
            rest = _Part(arb(fmpq(9, 10)).union(fmpq(11, 10)))
            return self._exp([*self((a - half) * T.LOG(a) - a), rest])
        raise Unknown(f"there is no method to bound the tail of {term}")

    def _power(self, base: Term, exponent: Term) -> Parts:
        if base is T.EULER:
            return self._exp(self(exponent))
        whole = self.single(self(base))
        if self.u not in exponent.free:
            power = self.scope.value(exponent)[0, 0]
            nonzero = whole.factor > 0 or whole.factor < 0
            integer = numbers.is_exact(power) and power.q == 1 and (nonzero or power >= 0)
            if integer or (numbers.is_exact(power) and whole.factor > 0):
                return [whole.shape(power)._replace(factor=numbers.power(whole.factor, power))]
        if whole.factor == 0 and self.sign(self(exponent)) > 0:
            return []
        if whole.factor < 0 and T.is_whole(exponent):
            return _scaled(self((-base) ** exponent), arb(0, 1))
        return self._exp(_times(self(exponent), self(T.LOG(base))))

    def _log(self, parts: Parts) -> Parts:
        whole = self.single(parts)
        if not whole.factor > 0:
            raise Unknown("the argument of a logarithm may not be positive")
        constant = ZERO if whole.factor == 1 else arb(whole.factor).log()
        # 0 ≤ log log u ≤ √(log u)
        return [
            _Part(constant),
            _Part(whole.growth[0], _LOG),
            _Part(whole.growth[1] * _UNIT, (ZERO, fmpq(1, 2))),
            *(_Part(c, growth) for growth, c in whole.exponent),
        ]

    def _exp(self, parts: Parts) -> Parts:
        return [reduce(_Part.times, map(self._exp_of_part, parts), _Part(ONE))]

    def _exp_of_part(self, part: _Part) -> _Part:
        if not part.exponent and part.growth == _LOG and numbers.is_exact(part.factor):
            return _Part(ONE, (part.factor, ZERO))
        if not part.exponent and part.growth >= _LOG:
            return _Part(ONE, _STEADY, ((part.growth, part.factor),))
        with suppress(Unknown):
            return _Part(arb(self.range([part])).exp())
        if not part.factor < 0:
            raise Unknown("a tail grows too fast to bound")
        # As in exp(-exp(u)): the exponent lies below a falling line.
        slope = part.factor / self.ceiling(_Part(ONE, _LINEAR).times(part.shape(-ONE)))
        return _Part(_UNIT, _STEADY, ((_LINEAR, slope),))


def tail(scope: Exact, body: Term, u: Term, start: int) -> Number:
    """Encloses the integral of `body` from `start` up, or for an integer u its sum above it."""
    beyond = _Beyond(scope, u, start)
    return sum((part.factor * _share(beyond, part) for part in beyond(body)), arb(0))


def _share(beyond: _Beyond, part: _Part) -> Number:
    power, logs = part.growth
    if not part.exponent and logs == 0 and power < -1:
        # A falling power: its sum lies between its integrals from R + 1 and from R.
        ends = [beyond.start, beyond.start + T.is_whole(beyond.u)]
        first, second = (end ** arb(power + 1) / -(power + 1) for end in ends)
        return first.union(second)
    for spare in (ONE, fmpq(1, 4), fmpq(1, 32)):
        with suppress(Unknown):
            height = beyond.ceiling(part.times(_Part(ONE, (1 + spare, ZERO))))
            return _UNIT * height / beyond.start ** arb(spare) / spare
    raise Unknown("a tail could not be bounded")


def first_small_tail(
    scope: Exact, body: Term, u: Term, starts: list[int], size: Number = ONE
) -> tuple[int, Number]:
    """The first start whose tail is known closely, or else the last whose tail is known at all."""
    found = None
    for start in starts:
        with suppress(Unknown):
            found = start, numbers.tightened(tail(scope, body, u, start))
            if arb(found[1]).rad() <= size / 10**20:
                break
    if found is None:
        raise Unknown(f"there is no proved bound on the tail of {body}")
    return found


def direction(end: Term) -> int:
    """1 for ∞, -1 for -∞, and 0 for a finite end."""
    if end.op in (T.NEG, T.NAMED):
        return direction(end.args[0]) * (-1 if end.op is T.NEG else 1)
    return int(end is T.INFINITY)
