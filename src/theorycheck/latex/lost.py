"""What a hypothesis that could not be read might have said something about.

A step checked without one of its hypotheses may be refuted wrongly, so this errs on the wide side.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress

from theorycheck import terms as T
from theorycheck.latex.groups import levels
from theorycheck.latex.names import Family, Formula, Pattern, possible_names
from theorycheck.latex.source import ReadError, Tokens
from theorycheck.latex.symbols import Fact, Symbol, Table, View


class Lost:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._everything: ReadError | None = None
        self._symbols: dict[T.Term, ReadError] = {}
        self._about: dict[T.Term, list[T.Term]] = {}

    def add(self, facts: Iterable[Fact], hypotheses: Iterable[T.Term]) -> None:
        for hypothesis in hypotheses:
            for symbol in hypothesis.free:
                self._about.setdefault(symbol, []).append(hypothesis)
            for symbol in T.free_symbols(hypothesis) if self._symbols else ():
                if (error := self._symbols.get(symbol)) is not None:
                    self._spread([symbol], _doubt(error) if error.ill_formed else error)
        for fact in facts:
            if isinstance(fact.outcome, ReadError):
                self._mark(fact, fact.outcome)

    def bearing_on(self, *terms: T.Term) -> ReadError | None:
        if self._everything or not self._symbols:
            return self._everything
        found = [self._symbols[part] for part in T.subterms(*terms) if part in self._symbols]
        return min(found, key=lambda error: not error.ill_formed, default=None)

    def _mark(self, fact: Fact, error: ReadError) -> None:
        if fact.bears_on is None:
            named = [] if _is_prose(fact.directive.tokens) else list(_mentioned(self._table, fact))
            fact.bears_on = [part for part in T.subterms(*named) if part in part.free]
            fact.sweeping = not named
        doubt = _doubt(error)
        if fact.sweeping:
            self._everything = self._everything or doubt
        queue = list(fact.bears_on)
        if error.ill_formed:
            self._symbols |= {symbol: error for symbol in queue if not T.is_whole(symbol)}
        self._spread(queue, doubt)

    def _spread(self, queue: list[T.Term], doubt: ReadError) -> None:
        """To every symbol that the hypotheses link with these."""
        while queue:
            symbol = queue.pop()
            self._symbols.setdefault(symbol, doubt)
            queue += (other for h in self._about.pop(symbol, ()) for other in h.free)


def _doubt(error: ReadError) -> ReadError:
    return ReadError(f"a directive that may bear on this was not read: {error.reason}", error.token)


def _mentioned(table: Table, fact: Fact) -> Iterator[T.Term]:
    """The values of the names in a directive, and of those in any unread definition it uses."""
    directives, seen = [fact.directive], set[Symbol]()
    while directives:
        directive = directives.pop()
        for name in dict.fromkeys(possible_names(directive.tokens)):
            try:
                symbols = [View(table, directive, fact).symbol(name)]
            except ReadError:
                symbols = list(table.history[name])
            for symbol in symbols:
                if symbol is None or symbol in seen:
                    continue
                seen.add(symbol)
                fact.use(symbol)
                meaning = table.outcome(symbol)
                if isinstance(meaning, ReadError):
                    directives.append(symbol.first)
                    yield T.TRUE
                elif isinstance(meaning, Family):
                    with suppress(T.TermError):
                        yield meaning.at(T.integer("?"))
                elif isinstance(meaning, Pattern):
                    yield from meaning.bodies.values()
                else:
                    yield meaning.body if isinstance(meaning, Formula) else meaning


def _is_prose(tokens: Tokens) -> bool:
    """Whether it holds a word typed as mathematics, whose letters are then no guide."""
    return any(
        all(t.kind == "name" for t in level[k : k + 4]) and level[k + 3].end - level[k].start == 4
        for level in levels(tokens)
        for k in range(len(level) - 3)
    )
