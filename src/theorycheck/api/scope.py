"""The symbols and definitions of a derivation: how terms are handed out, and taken back in."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

from theorycheck import terms as T
from theorycheck.api.conversion import Value, carrying, read, require_choice, require_statement
from theorycheck.api.parts import Declaration, Definition
from theorycheck.terms import Term

if TYPE_CHECKING:
    from theorycheck.api.derivation import Part


class Scope:
    def __init__(self, title: str) -> None:
        self.title = title
        self.body: list[Part] = []
        self.symbols: dict[str, Term] = {}
        """By their LaTeX names."""
        self.definitions: dict[str, Term] = {}
        self.hypotheses: tuple[Term, ...] = ()
        """The assumptions now in force."""
        self._declared: dict[Term, tuple[Term, ...]] = {}
        """The conditions that came with each symbol."""

    def sizes(self, names: str) -> Any:
        """Integers from 1 up: one for one name, and a tuple for several, as in `"n p"`."""
        return self._declare(names, T.natural)

    def reals(self, names: str, rows: Value = 1, cols: Value = 1) -> Any:
        """Real scalars, column vectors or matrices. Names are LaTeX, and separated by spaces."""
        size = self._read(rows), self._read(cols)
        return self._declare(names, lambda name: T.real(name, *size))

    def positive(self, names: str) -> Any:
        """Positive scalars."""
        return self._declare(names, T.real, lambda x: [x > 0])

    def random(self, names: str, law: Term) -> Any:
        """Independent random symbols with this law."""
        law = self._read(law)
        return self._declare(names, lambda name: T.random(name, law))

    def any_random(
        self, names: str, rows: Value = 1, cols: Value = 1, iid: Literal["", "entries", "rows"] = ""
    ) -> Any:
        """Random symbols of any joint law, of which only what is assumed is known."""
        require_choice("`iid`", iid, ("", "entries", "rows"))
        size = self._read(rows), self._read(cols)
        return self._declare(names, lambda name: T.any_random(name, *size, iid))

    def function(self, name: str, size: Value = 1) -> Any:
        """Any real-valued function of a scalar or a vector."""
        return self._declare(name, lambda name: T.function(name, self._read(size)))

    def borrow(self, other: Scope, names: str) -> Any:
        """Another derivation's symbols and definitions, and those that they are made of.

        Of its assumptions, only those that came with a declaration are taken over.
        """
        known = other.symbols | other.definitions
        if unknown := [name for name in names.split() if name not in known]:
            raise ValueError(f"{other.title!r} has no {unknown[0]}, only {', '.join(known)}")
        terms = tuple(known[name] for name in names.split())
        needed = set(T.subterms(*terms)) - {*self.symbols.values(), *self.definitions.values()}
        for part in other.body:
            if isinstance(part, Declaration) and not needed.isdisjoint(part.symbols):
                symbols = tuple(s for s in part.symbols if s in needed)
                self._introduce(symbols, tuple(h for s in symbols for h in other._declared[s]))
            elif isinstance(part, Definition) and part.name in needed:
                name = next(name for name, term in known.items() if term is part.name)
                self.definitions[self._unused(name)] = part.name
                self.body.append(part)
        return self._handed_out(terms)

    def _handed_out(self, terms: tuple[Term, ...]) -> Any:
        return self._usable(terms[0]) if len(terms) == 1 else tuple(map(self._usable, terms))

    def _usable(self, term: Term) -> Any:
        """The term with the conditions of its symbols; or for a function, something to call."""
        if term.op is not T.FUNCTION and (term.op is not T.NAMED or len(term.args) == 1):
            return self._carrying(term)

        def call(*values: Value) -> Term:
            count = 1 if term.op is T.FUNCTION else len(term.args) - 1
            if len(values) != count:
                raise TypeError(f"{term} takes {count} argument(s), not {len(values)}")
            if term.op is T.FUNCTION:
                return T.APPLY(term, *values, data=0)
            (body, *parameters), (terms, assumed) = term.args, zip(*map(read, values), strict=True)
            value = T.called(body, dict(zip(parameters, terms, strict=True)))
            return self._carrying(T.named(term.data, value, *terms), *assumed)

        call.symbol = term  # type: ignore[attr-defined]
        return call

    def _carrying(self, term: Term, *more: tuple[Term, ...]) -> Term:
        declared = (self._declared.get(symbol, ()) for symbol in T.free_symbols(term))
        return carrying(term, [*dict.fromkeys(h for some in (*declared, *more) for h in some)])

    def _declare(
        self,
        names: str,
        make: Callable[[str], Term],
        restrict: Callable[[Term], list[Term]] = lambda x: [],
    ) -> Any:
        symbols = tuple(make(self._unused(name)) for name in names.split())
        self._introduce(symbols, tuple(h for symbol in symbols for h in restrict(symbol)))
        return self._handed_out(symbols)

    def _unused(self, name: str) -> str:
        if name in self.symbols or name in self.definitions:
            raise ValueError(f"{name} already has a meaning in {self.title!r}")
        return name

    def _introduce(self, symbols: tuple[Term, ...], conditions: tuple[Term, ...]) -> None:
        for symbol in symbols:
            self.symbols[self._unused(T.name_of(symbol))] = symbol
            self._declared[symbol] = tuple(h for h in conditions if symbol in h.free)
        self.hypotheses += conditions
        self.body.append(Declaration(symbols, conditions))

    def _read(self, value: Value) -> Term:
        """Symbols that were made elsewhere, such as SymPy's, are declared on first sight."""
        term, assumed = read(value)
        free = (s for s in T.free_symbols(term, *assumed) if s.op is not T.ANY_LAW)
        new = tuple(s for s in free if self.symbols.get(T.name_of(s)) is not s)
        conditions = tuple(h for h in assumed if h not in self.hypotheses)
        if foreign := [h for h in conditions if h.free.isdisjoint(new)]:
            raise ValueError(
                f"a symbol from elsewhere assumes {foreign[0]}, unlike its namesake here"
            )
        if new or conditions:
            self._introduce(new, conditions)
        return term

    def _statement(self, value: Value) -> Term:
        return require_statement(self._read(value))

    def define(self, name: str, meaning: Value, *arguments: Term) -> Any:
        """A name for a term. With `arguments`, a function of those symbols, to be called."""
        body, parameters = self._read(meaning), tuple(map(self._read, arguments))
        if len({p for p in parameters if p in p.free}) < len(parameters):
            raise ValueError("the arguments of a function must be different symbols")
        slots = ", ".join(f"#{k + 1}" for k in range(len(parameters)))
        named = T.named(f"{name}({slots})" if parameters else name, body, *parameters)
        self.definitions[self._unused(name)] = named
        self.body.append(Definition(named, body))
        return self._usable(named)
