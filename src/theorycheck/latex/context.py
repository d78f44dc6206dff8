"""The declarations and assumptions in force at a point of a document.

Directives between two displays form a block, and their order within it does not matter. Each keeps
its tokens, and is read again when something that it uses changes: X gets a law, n is set equal to
p, or a name passes to a new symbol. Only its users are read again, so the cost stays linear.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from theorycheck import terms as T
from theorycheck.claims import Claim
from theorycheck.latex import declarations, sizes, statements
from theorycheck.latex.declarations import Clause
from theorycheck.latex.groups import has, levels, spanning, split, texts
from theorycheck.latex.names import Family, Formula, Meaning, family_key, possible_names, whole_name
from theorycheck.latex.reader import Reader, Role, read
from theorycheck.latex.source import DirectiveError, ReadError, Source, Token, Tokens
from theorycheck.latex.tokens import tokenize


@dataclass(eq=False)
class _Directive:
    tokens: Tokens
    block: int
    order: int
    refers_to: dict[str, _Symbol | None] = field(default_factory=dict)


@dataclass(eq=False)
class _Node:
    """Something that is read on demand, and remembered until what it uses changes."""

    outcome: Any = field(default=None, init=False)
    uses: dict[_Symbol, None] = field(default_factory=dict, init=False)


@dataclass(eq=False)
class _Symbol(_Node):
    name: str
    first: _Directive
    parts: dict[str, tuple[Clause, _Directive]] = field(default_factory=dict)
    users: dict[_Node, None] = field(default_factory=dict)
    retired_as: int = 0


@dataclass(eq=False)
class _Fact(_Node):
    directive: _Directive
    job: Callable[[Reader], list[T.Term]]


class _View:
    """The names as one directive sees them, or as a step does."""

    def __init__(self, context: Context, directive: _Directive | None, user: _Node | None) -> None:
        self.context, self.directive, self.user = context, directive, user

    def symbol(self, name: str) -> _Symbol | None:
        history = self.context._history.get(name, ())
        if self.directive is None:
            return history[-1] if history else None
        if name not in self.directive.refers_to:
            self.directive.refers_to[name] = self._nearest(name, self.directive)
        symbol = self.directive.refers_to[name]
        if self.user is not None and symbol is None:
            self.context._missed[name][self.user] = self.directive
        return symbol

    def _nearest(self, name: str, directive: _Directive) -> _Symbol | None:
        history = self.context._history.get(name, [])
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
            self.user.uses[symbol] = symbol.users[self.user] = None
        meaning: Meaning | ReadError = self.context._outcome(symbol)
        if isinstance(meaning, ReadError):
            raise DirectiveError(meaning.reason, meaning.token, meaning.needs)
        return meaning

    def age(self, name: str) -> int:
        symbol = self.symbol(name)
        return -1 if symbol is None else symbol.first.block

    def side(self, variable: T.Term, point: T.Term) -> T.Side:
        symbol = self.symbol(T.name_of(variable))
        for fact in [user for user in symbol.users if isinstance(user, _Fact)] if symbol else ():
            for bound in map(T.oriented, fact.outcome if isinstance(fact.outcome, list) else ()):
                if bound.op in (T.LE, T.LT) and bound.args in (
                    (point, variable),
                    (variable, point),
                ):
                    return "+" if bound.args[0] is point else "-"
        return ""


class Context:
    """Give it directives with `let` and `assume`; it reads them when a formula first needs them."""

    def __init__(self) -> None:
        self._history: dict[str, list[_Symbol]] = {}
        self._missed: dict[str, dict[_Node, _Directive]] = defaultdict(dict)
        self._facts: list[_Fact] = []
        self._pending: list[tuple[str, _Directive]] = []
        self._block = self._count = 0
        self._retired = False
        self._hypotheses: tuple[T.Term, ...] = ()
        self._lost: dict[T.Term | None, ReadError] = {}

    def let(self, text: str) -> None:
        self.add("let", tokenize(Source(text, "<let>")))

    def assume(self, text: str) -> None:
        self.add("assume", tokenize(Source(text, "<assume>")))

    def add(self, verb: str, tokens: Tokens) -> None:
        """With any other verb, the tokens are something that was meant and not understood."""
        self._count += 1
        self._pending.append((verb, _Directive(tokens, self._block, self._count)))

    @property
    def hypotheses(self) -> tuple[T.Term, ...]:
        self.settle()
        return self._hypotheses

    def read(self, where: Token | None, job: Callable[[Reader], Any]) -> Any:
        """Run `job` on a reader that sees the declarations now in force."""
        self.settle()
        try:
            return read(_View(self, None, None), "claim", where, job)
        except ReadError as error:
            raise self._doubted(error) from None

    def claim(self, statement: T.Term, conditions: Iterable[T.Term] = ()) -> Claim:
        """The claim with all hypotheses, unless one that may bear on it could not be read."""
        conditions = tuple(conditions)
        if self._lost:
            for part in (None, *T.subterms(statement, *conditions)):
                if part in self._lost:
                    found = [self._lost.get(p) for p in T.subterms(statement)]
                    misfits = [error for error in found if error and error.ill_formed]
                    raise self._doubted(misfits[0] if misfits else self._lost[part])
        return Claim(statement, self.hypotheses + conditions if conditions else self.hypotheses)

    def _doubted(self, error: ReadError) -> ReadError:
        """A misfit stands only if the hypotheses cannot be what makes the sizes equal."""
        if not error.needs:
            return ReadError(error.reason, error.token, error.needs)
        if not any((a - b).is_nonzero for a, b in error.needs):
            names = sorted({s.name for pair in error.needs for d in pair for s in d.free_symbols})
            for symbol in (None, *map(T.natural, names)):
                lost = self._lost.get(symbol)
                if lost is not None and lost.token is not error.token:
                    return ReadError(lost.reason, lost.token)
        if sizes.can_differ(error.needs, self._hypotheses):
            return ReadError(error.reason, error.token, error.needs)
        a, b = error.needs[0]
        return ReadError(f"{error.reason}; if {a} = {b} is meant, assume it", error.token)

    def settle(self) -> None:
        """End the block: a later `let` of a declared name starts a new symbol."""
        if not self._pending:
            return
        pending, self._pending, old = self._pending, [], len(self._facts)
        lets = [(c, d) for verb, d in pending if verb == "let" for c in self._clauses(d)]
        # Whether `x_i > 0` declares a name or speaks of entries depends on the other directives.
        for clause, directive in sorted(lets, key=lambda pair: bool(pair[0].lower)):
            self._let(clause, directive)
        for verb, directive in pending:
            if verb == "assume":
                self._assume(directive, directive.tokens)
            elif verb != "let":
                reason = f"`tc: {verb}` is not a directive: use let, assume, skip or reset"
                self._fail(directive, ReadError(reason, directive.tokens[0]))
        for fact in self._facts[old:]:
            self._equate_sizes(fact)
        for clause, _ in lets:
            for symbol in self._history.get(clause.name, [])[-1:]:
                self._outcome(symbol)
        self._block += 1
        self._gather()

    def _clauses(self, directive: _Directive) -> list[Clause]:
        try:
            return declarations.clauses(directive.tokens)
        except ReadError as error:
            self._fail(directive, error)
            return []

    def _fail(self, directive: _Directive, error: ReadError) -> None:
        def job(reader: Reader) -> list[T.Term]:
            raise error

        self._facts.append(_Fact(directive, job))

    def _assume(self, directive: _Directive, tokens: Tokens) -> None:
        self._facts.append(_Fact(directive, lambda reader: statements.assumption(reader, tokens)))

    def _let(self, clause: Clause, directive: _Directive) -> None:
        array = self._array_of(clause, directive)
        if array is not None and clause.slot == "law":
            array.parts["entries"] = clause, directive
            self._forget(array)
            return
        matrix_order = "prec" in clause.sign.text or "succ" in clause.sign.text
        if array is not None or (matrix_order and clause.name in self._history):
            self._assume(directive, [*clause.head, clause.sign, *clause.body])
            return
        history = self._history.setdefault(clause.name, [])
        symbol = history[-1] if history else None
        taken = {"law", "definition"} if clause.slot in ("law", "definition") else {clause.slot}
        if (
            not symbol
            or symbol.first.block < self._block
            or (taken - {"bound"}) & set(symbol.parts)
        ):
            symbol = self._declare(clause.name, directive)
            if clause.slot == "definition" and texts(clause.lower) in map(
                list, declarations.INDEX_LETTERS
            ):
                self._history.setdefault(family_key(clause.stem), []).append(symbol)
        symbol.parts.setdefault(clause.slot, (clause, directive))
        if clause.slot == "bound" or (clause.sign.text == r"\in" and _may_restrict(clause.body)):

            def job(reader: Reader) -> list[T.Term]:
                directive.refers_to[clause.name] = symbol
                meaning = reader.find(clause.name)
                assert meaning is not None
                return declarations.conditions(reader, clause, meaning)

            self._facts.append(_Fact(directive, job))

    def _array_of(self, clause: Clause, directive: _Directive) -> _Symbol | None:
        """The array whose entries a `let` speaks of, if it does not declare a name."""
        indices = [token for token in clause.lower if token.text not in (",", ":")]
        if (
            clause.slot == "definition"
            or not indices
            or not all(len(t.text) == 1 and t.is_name for t in indices)
        ):
            return None
        for name in (family_key(clause.stem), clause.stem):
            for symbol in self._history.get(name, [])[-1:]:
                declared = symbol.parts.get("space")
                if "#" in name or (declared and has(declared[0].body, "^")):
                    fresh = clause.slot == "space" and has(clause.body, "^")
                    return None if fresh else symbol
                if not declared and "bound" not in symbol.parts and indices[0].text in "ijkl":
                    return symbol
        return None

    def _declare(self, name: str, directive: _Directive) -> _Symbol:
        history = self._history[name]
        if history and history[-1].name == name:
            history[-1].retired_as, self._retired = len(history), True
            self._forget(history[-1])
        history.append(_Symbol(name, directive))
        for node, waiting in self._missed.pop(name, {}).items():
            if isinstance(node.outcome, ReadError):
                waiting.refers_to.pop(name, None)
                self._forget(node)
        return history[-1]

    def _forget(self, node: _Node) -> None:
        stale = [node]
        while stale:
            node = stale.pop()
            if node.outcome is not None and isinstance(node, _Symbol):
                stale += node.users
            node.outcome = None

    def _outcome(self, node: _Node) -> Any:
        if node.outcome is None:
            try:
                if isinstance(node, _Fact):
                    node.outcome = self._read(node, node.directive, "assumption", node.job)
                else:
                    assert isinstance(node, _Symbol)
                    reason = f"{node.name.replace('#', 't')} is defined in terms of itself"
                    node.outcome = ReadError(reason, spanning(node.first.tokens))
                    node.outcome = self._meaning(node)
            except ReadError as error:
                node.outcome = error
        return node.outcome

    def _read(
        self, node: _Node, directive: _Directive, role: Role, job: Callable[[Reader], Any]
    ) -> Any:
        return read(_View(self, directive, node), role, spanning(directive.tokens), job)

    def _meaning(self, symbol: _Symbol) -> Meaning:
        label = symbol.name.removesuffix("_#")
        if symbol.retired_as:
            label = rf"{{{label}}}^{{\text{{old {symbol.retired_as}}}}}"
        if "broken" in symbol.parts:
            raise ReadError("state an equation with `assume`", symbol.parts["broken"][0].sign)

        def by(slot: str, rule: Callable[..., Meaning], *more: Any) -> Meaning:
            clause, directive = symbol.parts[slot]
            meaning: Meaning = self._read(
                symbol, directive, "definition", lambda reader: rule(reader, clause, label, *more)
            )
            return meaning

        meaning = by("space", declarations.in_space) if "space" in symbol.parts else None
        if "law" in symbol.parts:
            meaning = by("law", declarations.with_law, meaning)
        if "definition" in symbol.parts:
            meaning = by("definition", declarations.defined, meaning)
        if meaning is None:
            meaning = by("bound", declarations.scalar)
        if "entries" in symbol.parts:
            meaning = by("entries", declarations.with_entries, meaning)
        if "size" in symbol.parts:
            meaning = by(
                "size", lambda reader, clause, label: T.named(label, reader.expression(clause.body))
            )
        return meaning

    def _equate_sizes(self, fact: _Fact) -> None:
        """After `assume n = 2p`, n is a name for 2p, so that shapes are compared rightly."""
        directive = fact.directive
        for part in split(directive.tokens, ",") if has(directive.tokens, "=") else ():
            sides = split(statements.without_punctuation(part), "=")
            for k in range(1, len(sides)):
                if isinstance(self._outcome(fact), list):
                    pair = sides[k - 1], sides[k]
                    _ = self._set_size(fact, *pair) or self._set_size(fact, *reversed(pair))

    def _set_size(self, fact: _Fact, left: Tokens, right: Tokens) -> bool:
        directive = fact.directive
        try:
            symbol = _View(self, directive, None).symbol(whole_name(left) or "")
            size = symbol and self._outcome(symbol)
            if symbol is None or not isinstance(size, T.Term) or not T.is_whole(size):
                return False
            value = self._read(fact, directive, "definition", lambda reader: reader.size(right))
        except ReadError:
            return False
        if size.op is T.NAMED and "size" in symbol.parts:
            return self._set_size(
                replace(fact, directive=directive), symbol.parts["size"][0].body, right
            )
        stated = {T.EQ(size, value), T.EQ(value, size)} & set(self._outcome(fact))
        if size.op is not T.SYMBOL or size in value.free or not stated or not T.is_whole(value):
            return False
        symbol.parts["size"] = replace(symbol.parts["space"][0], body=right), directive
        self._forget(symbol)
        if not T.dim(value).is_positive and size.data.sort == "natural":
            self._facts.append(_Fact(directive, lambda reader: [reader.expression(right) >= 1]))
        return True

    def _gather(self) -> None:
        outcomes = [self._outcome(fact) for fact in self._facts]
        if self._retired:
            self._drop_dead_facts()
            outcomes = [fact.outcome for fact in self._facts]
        found = (h for outcome in outcomes if isinstance(outcome, list) for h in outcome)
        self._hypotheses = tuple(dict.fromkeys(h for h in found if not _is_trivial(h)))
        self._lost = {}
        for fact in self._facts:
            if isinstance(fact.outcome, ReadError):
                self._mark_lost(fact, fact.outcome)

    def _drop_dead_facts(self) -> None:
        """Forget hypotheses about old symbols that no name leads to any longer."""
        self._retired = False
        alive: dict[_Node, None] = {}
        queue: list[_Node] = [history[-1] for history in self._history.values()]
        while queue:
            node = queue.pop()
            if node not in alive:
                alive[node] = None
                queue += node.uses
                if isinstance(node, _Symbol):
                    queue += (user for user in node.users if isinstance(user, _Fact))
        self._facts = [fact for fact in self._facts if fact in alive or not fact.uses]

    def _mark_lost(self, fact: _Fact, error: ReadError) -> None:
        """Note every symbol that an unread hypothesis might say something about."""
        named = list(self._mentioned(fact, fact.directive, {}))
        tokens = fact.directive.tokens
        reason = f"a directive that may bear on this was not read: {error.reason}"
        doubt = ReadError(reason, error.token)
        if not named or _is_prose(tokens):
            self._lost.setdefault(None, doubt)
        reached = {symbol: None for term in named for symbol in T.free_symbols(term)}
        for symbol in reached:
            direct = error.ill_formed and not T.is_whole(symbol)
            self._lost.setdefault(symbol, error if direct else doubt)
        rest = list(self._hypotheses)
        while linked := [h for h in rest if not h.free.isdisjoint(reached)]:
            reached.update((symbol, None) for h in linked for symbol in h.free)
            rest = [h for h in rest if h not in linked]
        for symbol in reached:
            self._lost.setdefault(symbol, doubt)

    def _mentioned(
        self, fact: _Fact, directive: _Directive, seen: dict[_Symbol, None]
    ) -> Iterator[T.Term]:
        for name in dict.fromkeys(possible_names(directive.tokens)):
            try:
                symbols = [_View(self, directive, fact).symbol(name)]
            except ReadError:
                symbols = list(self._history[name])
            for symbol in symbols:
                if symbol is None or symbol in seen:
                    continue
                seen[symbol] = fact.uses[symbol] = symbol.users[fact] = None
                meaning = self._outcome(symbol)
                if isinstance(meaning, ReadError):
                    yield T.TRUE
                    yield from self._mentioned(fact, symbol.first, seen)
                elif isinstance(meaning, Family):
                    yield from _sample(meaning)
                else:
                    yield meaning.body if isinstance(meaning, Formula) else meaning


def _sample(family: Family) -> Iterator[T.Term]:
    try:
        yield family.at(T.natural("n"))
    except T.TermError:
        return


def _may_restrict(space: Tokens) -> bool:
    return bool(space) and (space[0].kind == "group" or has(space, "_"))


def _is_trivial(hypothesis: T.Term) -> bool:
    """What is left of `n = p` once n is a name for p."""
    if hypothesis.op is not T.EQ:
        return False
    a, b = hypothesis.args
    return T.is_whole(a) and T.is_whole(b) and T.unfold(a) is T.unfold(b)


def _is_prose(tokens: Tokens) -> bool:
    """Whether it holds a word typed as mathematics, whose letters are then no guide."""
    return any(
        all(t.kind == "name" for t in level[k : k + 4]) and level[k + 3].end - level[k].start == 4
        for level in levels(tokens)
        for k in range(len(level) - 3)
    )
