"""The table of declared symbols, and which of them a name means at a given directive.

A directive keeps its tokens, and is read again when something that it uses changes: X gets a law,
n is set equal to p, or a name passes to a new symbol. Only its users are read again, so the cost
stays linear in the length of the document.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from theorycheck import terms as T
from theorycheck.latex import declarations, definitions, randomness
from theorycheck.latex.declarations import Clause
from theorycheck.latex.groups import spanning
from theorycheck.latex.names import Habits, Meaning
from theorycheck.latex.reader import Reader, Role, read
from theorycheck.latex.source import DirectiveError, ReadError, Tokens

OLD = r"\text{old "
"""Part of the printed name of a symbol whose name has passed to another."""


@dataclass(eq=False)
class Directive:
    tokens: Tokens
    block: int
    """Directives with no display between them are in one block."""
    order: int
    refers_to: dict[str, Symbol | None] = field(default_factory=dict)


@dataclass(eq=False)
class Node:
    """Something that is read on demand. Its outcome is what it says, or a `ReadError`."""

    outcome: Any = field(default=None, init=False)
    uses: dict[Symbol, None] = field(default_factory=dict, init=False)

    def use(self, symbol: Symbol) -> None:
        self.uses[symbol] = symbol.users[self] = None


@dataclass(eq=False)
class Symbol(Node):
    name: str
    first: Directive
    parts: dict[str, tuple[Clause, Directive]] = field(default_factory=dict)
    users: dict[Node, None] = field(default_factory=dict)
    retired_as: int = 0
    equal_to: tuple[T.Term, dict[T.Term, Symbol]] | None = None
    """A size that this one is assumed to equal, and the symbols in it."""


@dataclass(eq=False)
class Fact(Node):
    directive: Directive
    job: Callable[[Reader], list[T.Term]]
    bears_on: list[T.Term] | None = None
    """If it could not be read: the symbols that it names."""
    sweeping: bool = False
    """Whether it could not be read, and may be about any symbol at all."""


class Table:
    def __init__(self, habits: Habits | None = None) -> None:
        self.habits = habits
        self.history: dict[str, list[Symbol]] = {}
        self.waiting: dict[str, dict[Node, Directive]] = defaultdict(dict)
        """For each name, what looked for it in vain."""
        self.revised = False
        """Whether a hypothesis that was read has to be read again."""

    def forget(self, node: Node) -> None:
        stale = [node]
        while stale:
            node = stale.pop()
            if node.outcome is not None and isinstance(node, Symbol):
                stale += node.users
            self.revised |= node.outcome is not None and isinstance(node, Fact)
            node.outcome = None

    def latest(self, name: str) -> Symbol | None:
        return self.history[name][-1] if name in self.history else None

    def declare(self, name: str, directive: Directive) -> Symbol:
        old, new = self.latest(name), Symbol(name, directive)
        if old is not None and old.name == name:
            old.retired_as = len(self.history[name])
            self.forget(old)
        self.history.setdefault(name, []).append(new)
        for node, waiting in self.waiting.pop(name, {}).items():
            if isinstance(node.outcome, ReadError):
                waiting.refers_to.pop(name, None)
                self.forget(node)
        return new

    def outcome(self, node: Symbol | Fact) -> Any:
        if node.outcome is None:
            try:
                if isinstance(node, Fact):
                    node.bears_on = None
                    node.outcome = self.read(node, node.directive, "assumption", node.job)
                else:
                    reason = f"{node.name.replace('#', 't')} is defined in terms of itself"
                    node.outcome = ReadError(reason, spanning(node.first.tokens))
                    node.outcome = self._meaning(node)
            except ReadError as error:
                node.outcome = error
        return node.outcome

    def read(self, node: Node, at: Directive, role: Role, job: Callable[[Reader], Any]) -> Any:
        return read(View(self, at, node), role, spanning(at.tokens), job)

    def _meaning(self, symbol: Symbol) -> Meaning:
        label = symbol.name.removesuffix("_#")
        if symbol.retired_as:
            label = f"{{{label}}}^{{{OLD}{symbol.retired_as}}}}}"
        if "broken" in symbol.parts:
            raise ReadError("state an equation with `assume`", symbol.parts["broken"][0].sign)

        def by(slot: str, rule: Callable[..., Meaning], *more: Any) -> Meaning:
            clause, directive = symbol.parts[slot]
            meaning: Meaning = self.read(
                symbol, directive, "definition", lambda reader: rule(reader, clause, label, *more)
            )
            return meaning

        if symbol.equal_to is not None:
            size, sources = symbol.equal_to
            now = {term: self.outcome(source) for term, source in sources.items()}
            for value in now.values():
                if isinstance(value, ReadError):
                    raise value
            return T.named(label, T.substitute(size, now))
        meaning = by("space", declarations.in_space) if "space" in symbol.parts else None
        if "law" in symbol.parts:
            meaning = by("law", randomness.with_law, meaning)
        if "definition" in symbol.parts:
            meaning = by("definition", definitions.defined, meaning)
        if meaning is None:
            meaning = by("bound", declarations.scalar)
        if "entries" in symbol.parts:
            meaning = by("entries", randomness.with_entries, meaning)
        return meaning


class View:
    """The names as one directive sees them; or, without one, as a step does."""

    def __init__(
        self, table: Table, directive: Directive | None = None, user: Node | None = None
    ) -> None:
        self.table, self.directive, self.user = table, directive, user
        self.habits = table.habits

    def symbol(self, name: str) -> Symbol | None:
        if self.directive is None:
            return self.table.latest(name)
        if name not in self.directive.refers_to:
            self.directive.refers_to[name] = self._nearest(name, self.directive)
        symbol = self.directive.refers_to[name]
        if self.user is not None and symbol is None:
            self.table.waiting[name][self.user] = self.directive
        return symbol

    def _nearest(self, name: str, directive: Directive) -> Symbol | None:
        history = self.table.history.get(name, [])
        k = bisect_right(history, directive.order, key=lambda symbol: symbol.first.order)
        before, after = history[k - 1] if k else None, history[k] if k < len(history) else None
        if before is self.user and k > 1 and "#" not in name:
            return history[k - 2]
        if before and after and before.first.block < directive.block == after.first.block:
            raise ReadError(
                f"{name} is declared both earlier and just below: put this after the one it means"
            )
        return before or after

    def find(self, name: str) -> Meaning | None:
        symbol = self.symbol(name)
        if symbol is None:
            return None
        if self.user is not None:
            self.user.use(symbol)
        meaning: Meaning | ReadError = self.table.outcome(symbol)
        if isinstance(meaning, ReadError):
            raise meaning.copied(DirectiveError)
        return meaning

    def age(self, name: str) -> int:
        symbol = self.symbol(name)
        # A definition with a subscript is no earlier family to its own body.
        own = symbol is not None and symbol is self.user and symbol.name != name
        return -1 if symbol is None or own else symbol.first.block

    def side(self, variable: T.Term, point: T.Term) -> T.Side:
        symbol = self.symbol(T.name_of(variable))
        for fact in [user for user in symbol.users if isinstance(user, Fact)] if symbol else ():
            stated = self.table.outcome(fact) if self.directive is None else fact.outcome
            for bound in map(T.oriented, stated if isinstance(stated, list) else ()):
                if bound.op in (T.LE, T.LT) and set(bound.args) == {point, variable}:
                    return "+" if bound.args[0] is point else "-"
        return ""
