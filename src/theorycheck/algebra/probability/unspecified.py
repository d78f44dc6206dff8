"""Canonical averages, for what has no closed form, and conditional means.

Fixed matrices are taken out of an average wherever what is left is a vector or a matrix, so that
E[(wᵀx)²] becomes wᵀ E[xxᵀ] w. A canonical average whose value is assumed is replaced by that value.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby
from typing import TYPE_CHECKING, Any

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import products, sums
from theorycheck.algebra.names import Atom
from theorycheck.algebra.probability import entries, gaussian
from theorycheck.algebra.probability.growth import is_integrable, is_vouched_for
from theorycheck.algebra.probability.setting import Over, Setting, Stuck, is_average, randoms
from theorycheck.algebra.words import ONE, Combination, Word, reversed_word, tidy
from theorycheck.terms import Term

if TYPE_CHECKING:
    from theorycheck.algebra.probability.means import Averager

Wrap = Callable[[Term], Term]


def with_standard_names(setting: Setting, body: Term) -> Term:
    """The first entry for a site of unspecified law, and one name for a lone named variable."""
    symbols = randoms(body)
    sites = {site: x for x, site in setting.sites.items() if not T.has_named_law(site)}
    if any(symbol in sites for symbol in symbols):
        return T.substitute(body, {site: entries.first_site(x) for site, x in sites.items()})
    if len(symbols) == 1 and not any(map(_is_tied_to_its_symbols, T.subterms(body))):
        (symbol,) = symbols
        if symbol.is_scalar and T.has_named_law(symbol):
            return T.substitute(body, {symbol: T.random(r"\zeta", symbol.args[0])})
    return body


def _is_tied_to_its_symbols(term: Term) -> bool:
    return term.op in (T.CONDITIONAL_MEAN, T.ARGMIN)


def value_of(setting: Setting, average: Term) -> Combination:
    """The normal form of a canonical average, or of the value that is assumed for it."""
    value = T.rewrite(setting.known.get(average, average), lambda t: setting.known.get(t, t))
    if value is not average:
        setting.used("the assumed moments")
    return setting.algebra.matrix(value)


def _moment(setting: Setting, weight: sp.Expr, word: Word, wrap: Wrap) -> Combination:
    """The average of weight × word, in whichever orientation is the canonical one."""
    algebra = setting.algebra
    choices = [algebra.names.word_term(w) for w in (word, reversed_word(word))]
    chosen = min(choices, key=lambda t: (not t.is_vector, t.latex().count("top"), t.latex()))
    average = wrap(chosen if weight == 1 else algebra.term(weight) * chosen)
    if choices[0] is choices[1]:
        algebra.rules.add(algebra, algebra.matrix(average.T - average))
    form = value_of(setting, average)
    return form if chosen is choices[0] else algebra.transposed(form)


def _runs(atom: Atom, over: Over) -> list[tuple[bool, Word]]:
    """The word of an atom, cut where it changes between fixed and random letters."""
    groups = groupby(atom.parts[0], key=lambda letter: not letter.term.free.isdisjoint(over))
    return [(moves, tuple(letters)) for moves, letters in groups]


def canonical(setting: Setting, monomial: sp.Expr, over: Over, wrap: Wrap) -> sp.Expr:
    algebra = setting.algebra
    factors = list(sums.factors(algebra, monomial))
    words = [a for _, a in factors if a and a.kind in ("word", "trace")]
    mixed = [atom for atom in words if len(_runs(atom, over)) > 1]
    weight = monomial / sp.Mul(*(atom.symbol for atom in mixed))
    cycle: Word = ()
    if len(mixed) == 1:
        cycle = mixed[0].parts[0]
    elif len(mixed) == 2 and all(a.kind == "word" and len(_runs(a, over)) == 2 for a in mixed):
        first, second = (
            reversed_word(atom.parts[0]) if _runs(atom, over)[0][0] else atom.parts[0]
            for atom in mixed
        )
        cycle = first + reversed_word(second)
    elif not mixed and len(factors) == len(words) == 1:
        word = words[0].parts[0]
        if words[0].kind == "trace" or len(word) == 2:
            turned = word if words[0].kind == "trace" else word[::-1]
            return products.trace(algebra, _moment(setting, ONE, turned, wrap))
    for turned in products.rotations(cycle):
        count = sum(not letter.term.free.isdisjoint(over) for letter in turned)
        if all(letter.term.free.isdisjoint(over) for letter in turned[count:]):
            moment = _moment(setting, weight, turned[:count], wrap)
            fixed = algebra.matrix(algebra.names.word_term(turned[count:]))
            return products.trace(algebra, algebra.times(moment, fixed))
    return value_of(setting, wrap(algebra.term(monomial))).coefficient()


def left_over(averager: Averager, monomial: sp.Expr, over: Over) -> sp.Expr | None:
    def wrap(body: Term) -> Term:
        if randoms(body) - over:
            raise Stuck
        average = T.MEAN(with_standard_names(averager, body))
        if not averager.is_auxiliary:
            averager.stated.add(average)
        elif not is_vouched_for(averager, average):
            raise Stuck
        return average

    if not averager.may_leave or not is_integrable(averager, monomial):
        return None
    return canonical(averager, monomial, over, wrap)


def assume_value(setting: Setting, difference: Combination) -> None:
    """Take `difference = 0` as the value of its most complicated average, if it gives that."""
    algebra = setting.algebra
    if len(difference) == 1 and all(letter.kind == "ones" for letter in difference.letters()):
        e = difference.leading()[1]
        slopes = {a.term: tidy(e).coeff(a.symbol) for a in algebra.names.atoms_in(e)}
        whole = algebra.term(e)
    else:
        slopes = {word[0].term: c for word, c in difference if len(word) == 1}
        whole = algebra.term(difference)
    averages = [term for term in slopes if is_average(term) and term not in setting.known]
    for average in sorted(averages, key=lambda term: (-term.depth, term.latex()))[:1]:
        if algebra.is_nonzero(slopes[average]):
            value = algebra.canonical(average - whole / algebra.term(slopes[average]))
            if average not in T.subterms(value):
                setting.known[average] = value


# Conditioning


def _conditional_means(setting: Setting, e: Any) -> list[Term]:
    """Those that are random in `e`, and not inside another average."""

    def found(term: Term) -> list[Term]:
        if not T.is_random(term):
            return []
        if term.op is T.CONDITIONAL_MEAN:
            return [term]
        return [inner for arg in term.args for inner in found(arg)]

    atoms = setting.algebra.names.atoms_in(e)
    return list(dict.fromkeys(term for atom in atoms for term in found(atom.term)))


def _is_known(setting: Setting, factor: sp.Expr, given: tuple[Term, ...]) -> bool:
    def is_so(term: Term) -> bool:
        if term in given or not T.is_random(term):
            return True
        if term.op is T.CONDITIONAL_MEAN:
            return all(map(is_so, term.args[1:]))
        return term.op is not T.RANDOM and all(map(is_so, term.args))

    return all(is_so(atom.term) for atom in setting.algebra.names.atoms_in(factor))


def _unwrapped(setting: Setting, monomial: sp.Expr, inner: Term) -> sp.Expr | None:
    """h·Y for h·E[Y | G], where h is known from G. The two have the same means, given less."""
    algebra, written = setting.algebra, setting.algebra.term(monomial)
    stand_in = T.real_of_shape(algebra.names.fresh(), inner.shape)

    def lifted(term: Term) -> Term:
        if term is inner:
            return stand_in
        is_closed = is_average(term) or not T.is_random(term) or term.op is T.RANDOM
        return term if is_closed else term.with_args(map(lifted, term.args))

    if not _is_known(setting, monomial, inner.args[1:]):
        return None
    # A product of two conditional means is canonical as it stands.
    if [term.args[1:] for term in _conditional_means(setting, monomial)].count(inner.args[1:]) > 1:
        return None
    template = lifted(written)
    if stand_in not in template.free or not is_integrable(setting, monomial):
        return None
    shape = algebra.scalar(template)
    if setting.attempt(entries.degree, setting, shape, frozenset([stand_in])) != 1:
        return None
    result = algebra.scalar(T.substitute(template, {stand_in: inner.args[0]}))
    setting.used("the tower rule")
    return result if is_integrable(setting, result) else None


def by_tower(averager: Averager, monomial: sp.Expr, over: Over) -> sp.Expr | None:
    inner = _conditional_means(averager, monomial)
    if not inner or averager.symbols(monomial) != over:
        return None
    for term in inner:
        if (simpler := _unwrapped(averager, monomial, term)) is not None:
            return averager.mean(simpler, averager.symbols(simpler))
    given = inner[0].args[1:]
    if any(term.args[1:] != given for term in inner) or _is_known(averager, monomial, given):
        return None
    averager.used("the tower rule")
    known = conditional(averager, monomial, given)
    return averager.mean(known, averager.symbols(known))


def by_assumed_conditional(averager: Averager, monomial: sp.Expr, over: Over) -> sp.Expr | None:
    """Condition first, where a hypothesis gives the conditional mean."""
    assumed = (term.args[1:] for term in averager.known if term.op is T.CONDITIONAL_MEAN)
    for given in dict.fromkeys(assumed):
        if averager.symbols(monomial) == over and not _is_known(averager, monomial, given):
            if over.isdisjoint(given) and averager.independent(over, randoms(*given)):
                continue
            known = averager.attempt(conditional, averager, monomial, given)
            if known is not None and not _conditional_means(averager, known):
                averager.used("the tower rule")
                return averager.mean(known, averager.symbols(known))
    return None


def conditional(averager: Averager, e: sp.Expr, given: tuple[Term, ...]) -> sp.Expr:
    total = sp.S.Zero
    for monomial, c in averager.parts(e, averager.symbols(e)).items():
        factors = sp.Mul.make_args(monomial)
        known = [factor for factor in factors if _is_known(averager, factor, given)]
        unknown = sp.Mul(*(factor for factor in factors if factor not in known))
        if unknown != 1 and not is_integrable(averager, unknown):
            raise Stuck
        total += c * sp.Mul(*known) * (_of_unknown(averager, unknown, given) if unknown != 1 else 1)
    return total


def _of_unknown(averager: Averager, monomial: sp.Expr, given: tuple[Term, ...]) -> sp.Expr:
    algebra, symbols, seen = averager.algebra, averager.symbols(monomial), randoms(*given)
    for inner in _conditional_means(averager, monomial):
        is_finer = set(given) <= set(inner.args[1:])
        if is_finer and (simpler := _unwrapped(averager, monomial, inner)) is not None:
            return conditional(averager, simpler, given)
    unseen = symbols - seen
    keeps_its_law = symbols & seen <= set(given) and averager.independent(unseen, seen)
    if keeps_its_law and (value := averager.attempt(averager.mean, monomial, unseen)) is not None:
        averager.used("independence from what is given")
        return value
    if len(given) == 1 and given[0].is_scalar:
        s = algebra.scalar(given[0])
        value = averager.attempt(
            gaussian.given_linear_form, averager, monomial, s, s, symbols | seen
        )
        if value is not None:
            return value
    averager.used("taking out what is known")
    unknown = symbols - set(given)
    if not unknown or any(not unknown.isdisjoint(term.free) for term in given):
        return value_of(averager, T.CONDITIONAL_MEAN(algebra.term(monomial), *given)).coefficient()
    return canonical(averager, monomial, unknown, lambda body: T.CONDITIONAL_MEAN(body, *given))
