"""The declarations and assumptions in force at a point of a document.

Directives between two displays form a block, and their order within it does not matter.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from theorycheck import terms as T
from theorycheck.claims import Claim
from theorycheck.latex import declarations, definitions, randomness, sizes, statements
from theorycheck.latex.declarations import Clause
from theorycheck.latex.groups import has, spanning, split
from theorycheck.latex.lost import Lost
from theorycheck.latex.names import Habits, Meaning, family_key
from theorycheck.latex.reader import Reader, read
from theorycheck.latex.source import ReadError, Source, Token, Tokens, blame
from theorycheck.latex.symbols import OLD, Directive, Fact, Node, Symbol, Table, View
from theorycheck.latex.tokens import tokenize


class Context:
    """Give it directives with `let` and `assume`; it reads them when a formula first needs them."""

    def __init__(self, habits: Habits | None = None) -> None:
        self._table = Table(habits)
        self._facts: list[Fact] = []
        self._pending: list[tuple[str, Directive]] = []
        self._lemmas: list[tuple[Tokens, bool]] = []
        self._block = self._count = 0
        self._redeclared = self._whole = False
        self._start_gathering()

    def let(self, text: str) -> None:
        self.add("let", tokenize(Source(text, "<let>")))

    def assume(self, text: str) -> None:
        self.add("assume", tokenize(Source(text, "<assume>")))

    def add(self, verb: str, tokens: Tokens) -> None:
        """With any other verb, the tokens are something that was meant and not understood."""
        if verb == "whole":
            self._whole = True
            return
        if verb in ("using", "given"):
            self._lemmas.append((tokens, verb == "given"))
            return
        self._count += 1
        self._pending.append((verb, Directive(tokens, self._block, self._count)))

    def takes_whole(self) -> bool:
        """Whether this display is to be one statement. It is asked once for each display."""
        whole, self._whole = self._whole, False
        return whole

    def lemmas_before(self, sign: Token) -> list[tuple[Tokens, bool]]:
        """Take those stated since the last relation, each with whether it is on trust."""
        firsts = (tokens[0] for tokens, _ in self._lemmas)
        count = sum(first.source is not sign.source or first.start < sign.start for first in firsts)
        taken, self._lemmas = self._lemmas[:count], self._lemmas[count:]
        return taken

    @property
    def hypotheses(self) -> tuple[T.Term, ...]:
        self.settle()
        return self._hypotheses

    def read(self, where: Token | None, job: Callable[[Reader], Any]) -> Any:
        """Run `job` on a reader that sees the declarations now in force."""
        self.settle()
        try:
            return read(View(self._table), "claim", where, job)
        except ReadError as error:
            # Whoever infers a context knows best which of its sizes are in doubt.
            raise error if self._table.habits else self._doubted(error) from None

    def faults(self) -> list[tuple[Source, ReadError]]:
        """The hypotheses that could not be read, by the text that each came from."""
        self.settle()
        failed = (fact for fact in self._facts if isinstance(fact.outcome, ReadError))
        return [(fact.directive.tokens[0].source, fact.outcome) for fact in failed]

    def supposing(self, tokens: Tokens) -> list[T.Term]:
        """What an `assume` would add, without adding it."""
        self.settle()
        view, where = View(self._table), spanning(tokens)
        return read(view, "assumption", where, lambda r: statements.assumption(r, tokens))

    def claim(self, statement: T.Term, conditions: Iterable[T.Term] = ()) -> Claim:
        """The claim with all hypotheses, unless one that may bear on it could not be read."""
        hypotheses, conditions = self.hypotheses, tuple(conditions)
        if error := self._lost.bearing_on(statement, *conditions):
            raise self._doubted(error)
        return Claim(statement, hypotheses + conditions)

    def _doubted(self, error: ReadError) -> ReadError:
        """A misfit stands only if nothing in the context can be what makes the sizes equal."""
        if not error.needs or any((a - b).is_nonzero for a, b in error.needs):
            return error.copied(ReadError)
        names = sorted({s.name for pair in error.needs for d in pair for s in d.free_symbols})
        lost = self._lost.bearing_on(*map(T.natural, names))
        if lost is not None and lost.token is not error.token:
            return ReadError(lost.reason, lost.token)
        if any(OLD in name for name in names):
            advice = "a size was declared again, so declare its arrays again too"
        elif sizes.can_differ(error.needs, self._hypotheses):
            return ReadError(error.reason, error.token, error.needs)
        else:
            advice = "if {} = {} is meant, assume it".format(*error.needs[0])
        return ReadError(f"{error.reason}; {advice}", error.token)

    def settle(self) -> None:
        """End the block: a later `let` of a declared name starts a new symbol."""
        if not self._pending:
            return
        pending, self._pending = self._pending, []
        lets = [(c, d) for verb, d in pending if verb == "let" for c in self._clauses(d)]
        # Whether `x_i > 0` declares a name or speaks of entries depends on the other directives.
        for clause, directive in sorted(lets, key=lambda pair: bool(pair[0].lower)):
            self._let(clause, directive)
        for verb, directive in pending:
            if verb == "assume":
                self._assume(directive, directive.tokens)
                self._equate_sizes(directive)
            elif verb != "let":
                reason = f"`tc: {verb}` is not a directive: use let, assume, skip or reset"
                self._fail(directive, ReadError(reason, directive.tokens[0]))
        # In the order written, so that a long run of definitions needs no deep recursion.
        for clause, _ in lets:
            if symbol := self._table.latest(clause.name):
                self._table.outcome(symbol)
        self._block += 1
        self._gather()

    def _clauses(self, directive: Directive) -> list[Clause]:
        try:
            return declarations.clauses(directive.tokens)
        except ReadError as error:
            self._fail(directive, error)
            return []

    def _fail(self, directive: Directive, error: ReadError) -> None:
        def job(reader: Reader) -> list[T.Term]:
            raise error

        self._facts.append(Fact(directive, job))

    def _assume(self, directive: Directive, tokens: Tokens) -> None:
        self._facts.append(Fact(directive, lambda reader: statements.assumption(reader, tokens)))

    def _let(self, clause: Clause, directive: Directive) -> None:
        array, latest = self._array_of(clause), self._table.latest(clause.name)
        if array is not None and clause.slot == "law":
            array.parts["entries"] = clause, directive
            self._table.forget(array)
            self._restrict_parameters(array, clause, directive, of_entries=True)
            return
        if array is not None or (latest and clause.sign.text.startswith((r"\prec", r"\succ"))):
            self._assume(directive, [*clause.head, clause.sign, *clause.body])
            return
        symbol = latest if latest and self._adds_to(latest, clause) else None
        if symbol is None:
            self._redeclared |= latest is not None
            symbol = self._table.declare(clause.name, directive)
            if letters := definitions.index_letters(clause):
                key = family_key(clause.stem, len(letters))
                self._table.history.setdefault(key, []).append(symbol)
        symbol.parts.setdefault(clause.slot, (clause, directive))
        if clause.restricts:
            self._about(symbol, directive, lambda r, it: declarations.conditions(r, clause, it))
        elif clause.slot == "law":
            self._restrict_parameters(symbol, clause, directive, of_entries=False)

    def _about(
        self, symbol: Symbol, directive: Directive, tests: Callable[[Reader, Meaning], list[T.Term]]
    ) -> None:
        """Add the hypotheses that come with a declaration."""

        def job(reader: Reader) -> list[T.Term]:
            directive.refers_to[symbol.name] = symbol
            meaning = reader.find(symbol.name)
            assert meaning is not None
            return tests(reader, meaning)

        self._facts.append(Fact(directive, job))

    def _restrict_parameters(
        self, symbol: Symbol, clause: Clause, directive: Directive, of_entries: bool
    ) -> None:
        if randomness.restricts(clause, of_entries):
            self._about(
                symbol, directive, lambda r, it: randomness.conditions(r, clause, it, of_entries)
            )

    def _adds_to(self, symbol: Symbol, clause: Clause) -> bool:
        """Within a block, `n \\in \\mathbb{N}` and `n > 1` are about one symbol."""
        rivals = {"law", "definition"} if clause.slot in ("law", "definition") else {clause.slot}
        fits = clause.slot == "bound" or rivals.isdisjoint(symbol.parts)
        return fits and symbol.first.block == self._block and symbol.name == clause.name

    def _array_of(self, clause: Clause) -> Symbol | None:
        """The array whose entries a `let` speaks of, if it does not declare a name."""
        indices = [token for token in clause.lower if token.text not in (",", ":")]
        letters = indices and all(len(token.text) == 1 and token.is_name for token in indices)
        own_shape = clause.slot == "space" and has(clause.body, ("^",))
        if not letters or own_shape or clause.slot == "definition":
            return None
        family, array = map(self._table.latest, (family_key(clause.stem), clause.stem))
        if array is not None and (family is None or array.first.block > family.first.block):
            if "space" in array.parts:
                return array if has(array.parts["space"][0].body, ("^",)) else None
            return array if "bound" not in array.parts and indices[0].text in "ijkl" else None
        return family

    def _equate_sizes(self, directive: Directive) -> None:
        """After `assume n = 2p`, n is a name for 2p, so that shapes are compared rightly."""
        if has(directive.tokens, (r"\dots",)):
            return
        for part in split(statements.without_punctuation(directive.tokens), ",", r"\mathrm{and}"):
            sides = split(part, "=")
            for k in range(1, len(sides)):
                with suppress(ReadError), blame(None):
                    self._equate(directive, sides[k - 1], sides[k])

    def _equate(self, directive: Directive, left: Tokens, right: Tokens) -> None:
        probe = Node()
        a, b = self._table.read(
            probe,
            directive,
            "definition",
            lambda reader: [reader.expression(x) for x in (left, right)],
        )
        solution = sizes.solved(T.unfold(a), T.unfold(b)) if a.is_scalar else None
        if solution is None:
            return
        unknown, value = solution
        sources = {
            node.outcome: node
            for node in _reachable([probe])
            if isinstance(node, Symbol) and isinstance(node.outcome, T.Term)
        }
        symbol = sources[unknown]
        symbol.equal_to = value, {term: sources[term] for term in T.free_symbols(value)}
        for source in symbol.equal_to[1].values():
            symbol.use(source)
        self._table.forget(symbol)
        if not T.dim(value).is_positive:

            def still_natural(reader: Reader) -> list[T.Term]:
                fact.use(symbol)
                size = self._table.outcome(symbol)
                return [size >= 1] if isinstance(size, T.Term) else []

            self._facts.append(fact := Fact(directive, still_natural))

    def _start_gathering(self) -> None:
        self._gathered = 0
        self._stated: dict[T.Term, None] = {}
        self._hypotheses: tuple[T.Term, ...] = ()
        self._lost = Lost(self._table)
        self._table.revised = False

    def _gather(self) -> None:
        """Take in the new facts; or all of them again, if an earlier one has changed."""
        if self._table.revised:
            self._start_gathering()
        facts, self._gathered = self._facts[self._gathered :], len(self._facts)
        outcomes = [self._table.outcome(fact) for fact in facts]
        stated = (h for outcome in outcomes if isinstance(outcome, list) for h in outcome)
        new = dict.fromkeys(h for h in stated if not _is_trivial(h) and h not in self._stated)
        self._stated |= new
        self._hypotheses += tuple(new)
        self._lost.add(facts, new)
        if self._redeclared:
            # Hypotheses about old symbols that no name leads to any longer can go.
            self._redeclared = False
            current = [history[-1] for history in self._table.history.values()]
            alive = _reachable(current, through_facts=True)
            kept = [f for f in self._facts if f in alive or f.sweeping or not f.uses]
            self._table.revised |= len(kept) < len(self._facts)
            self._facts = kept
            self._gather()


def _reachable(nodes: Iterable[Node], through_facts: bool = False) -> dict[Node, None]:
    found: dict[Node, None] = {}
    queue = list(nodes)
    while queue:
        node = queue.pop()
        if node not in found:
            found[node] = None
            queue += node.uses
            if through_facts and isinstance(node, Symbol):
                queue += (user for user in node.users if isinstance(user, Fact))
    return found


def _is_trivial(hypothesis: T.Term) -> bool:
    """What is left of `n = p` once n is a name for p."""
    if hypothesis.op is not T.EQ:
        return False
    a, b = hypothesis.args
    return (a.op is T.NAMED and a.args[0] is b and T.is_whole(b)) or (a is b and T.is_whole(a))
