"""The term: an immutable, shared, typed tree, kept as the author wrote it.

Nothing is simplified on construction, so `x/x` keeps its domain and `b - a` its order. An
ill-shaped term cannot be built. Equal terms are the same object, so `is` and `==` agree.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum
from fractions import Fraction
from functools import lru_cache, singledispatch
from typing import Any, NamedTuple, NoReturn, TypeAlias
from weakref import WeakValueDictionary

import sympy

# Well above any real formula, and low enough for every recursive walk over a term.
MAX_DEPTH = 200

Dim = Any  # an expanded SymPy expression in positive integer symbols


class Shape(NamedTuple):
    """A scalar is 1×1 and a vector is a column."""

    rows: Dim
    cols: Dim

    def __str__(self) -> str:
        if self == SCALAR:
            return "a scalar"
        return "×".join(str(d) if d.is_Atom else f"({d})" for d in self)


SCALAR = Shape(sympy.S.One, sympy.S.One)


class Kind(Enum):
    VALUE = "a number, vector or matrix"
    STATEMENT = "a statement"
    LAW = "a distribution"
    FUNCTION = "a function"


class Binds(IntEnum):
    """How tightly a printed form holds together, loosest first."""

    ANYTHING = 0
    DISJUNCTION = 1
    CONJUNCTION = 2
    RELATION = 3
    SUM = 4
    PREFIX = 5
    REACHING = 6  # a big operator, which takes in the product to its right
    PRODUCT = 7
    POWER = 8
    ATOM = 9


class TermError(ValueError):
    """There is no such term, or it has two readings."""


class ShapeError(TermError):
    """The shapes do not fit. They would if the dimensions in each pair of `needs` were equal."""

    def __init__(self, message: str, needs: Iterable[tuple[Dim, Dim]] = ()) -> None:
        super().__init__(message)
        self.needs = [(a, b) for a, b in needs if a != b]


OPERATORS: dict[str, Operator] = {}


@dataclass(frozen=True, eq=False)
class Operator:
    """All that the project knows about one operator, apart from lemmas. Call it to build a term.

    `shape`, `domain` and a callable `latex` get the arguments, as terms. `floats` and `exact` get
    the arguments' values, or `(scope, term)` if the operator is `lazy`. `shape` and `latex`
    also get `data=` when the term has static data.
    """

    name: str
    shape: Callable[..., Shape]
    latex: str | Callable[..., str]
    """A template in which `#0` is the first argument, or a function that returns one."""
    binds: Binds = Binds.ATOM
    brackets: Sequence[Binds] = ()
    """For each argument, how tightly it must bind to go without brackets."""
    domain: Callable[..., Iterable[Term]] | None = None
    """Statements that hold exactly where the operator is defined."""
    floats: Callable[..., Any] | None = None
    """Arrays of shape `(..., rows, cols)`. NaN is undefined; a statement is 1.0 or 0.0."""
    exact: Callable[..., Any] | None = None
    """Matrices of `rigorous` numbers. A statement is a `bool`."""
    lazy: bool = False
    kind: Kind = Kind.VALUE
    takes: Kind | Sequence[Kind] = Kind.VALUE
    bound: tuple[int, ...] = ()
    """The arguments that are bound variables."""
    scope: tuple[int, ...] = ()
    """The arguments in which they are bound."""
    free: Callable[[Term], frozenset[Term]] | None = None
    """Overrides which symbols a term depends on."""

    def __post_init__(self) -> None:
        assert self.name not in OPERATORS, self.name
        OPERATORS[self.name] = self

    def __call__(self, *args: TermLike, data: Hashable = None) -> Term:
        return _interned(self, tuple(map(as_term, args)), data)

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return _operator_named, (self.name,)


def _operator_named(name: str) -> Operator:
    return OPERATORS[name]


class Term:
    """A node. Python's operators build terms; `*` and `@` are both the product."""

    __slots__ = (
        "__weakref__",
        "_hash",
        "args",
        "data",
        "depth",
        "free",
        "is_scalar",
        "op",
        "shape",
    )
    # So that NumPy's and SymPy's operators hand over to ours.
    __array_ufunc__ = None
    _op_priority = 1000

    def __init__(self, op: Operator, args: tuple[Term, ...], data: Any) -> None:
        wanted = [op.takes] * len(args) if isinstance(op.takes, Kind) else op.takes
        for arg, kind in zip(args, wanted, strict=False):
            if arg.kind is not kind:
                raise TermError(f"{arg} is {arg.kind.value}, where {kind.value} is needed")
        self.op: Operator = op
        self.args: tuple[Term, ...] = args
        self.data: Any = data
        self.depth: int = 1 + max([arg.depth for arg in args], default=0)
        if self.depth > MAX_DEPTH:
            raise TermError(f"the formula is nested more than {MAX_DEPTH} levels deep")
        self.shape: Shape = op.shape(*args, **self._keywords())
        self.is_scalar: bool = self.shape.rows is self.shape.cols is sympy.S.One
        # Python salts the hash of a string, which would let set order change a verdict.
        label = hash(data) if type(data) is Fraction else zlib.crc32(repr(data).encode())
        self._hash = hash((zlib.crc32(op.name.encode()), label, args))
        self.free: frozenset[Term] = op.free(self) if op.free else self._free_in_arguments()

    def _keywords(self) -> dict[str, Any]:
        return {} if self.data is None else {"data": self.data}

    def _free_in_arguments(self) -> frozenset[Term]:
        if not self.op.bound:
            return frozenset().union(*[arg.free for arg in self.args])
        bound = {self.args[k] for k in self.op.bound}
        parts = (
            arg.free - bound if k in self.op.scope else arg.free
            for k, arg in enumerate(self.args)
            if k not in self.op.bound
        )
        return frozenset().union(*parts)

    @property
    def kind(self) -> Kind:
        return self.op.kind

    @property
    def is_vector(self) -> bool:
        """A column, of which a scalar is the shortest."""
        return self.shape.cols is sympy.S.One

    def domain(self) -> Iterable[Term]:
        """What this node alone needs in order to be defined."""
        return _domain(self) if self.op.domain else ()

    def with_args(self, args: Iterable[Term]) -> Term:
        args = tuple(args)
        return self if args == self.args else _interned(self.op, args, self.data)

    def template(self) -> str:
        form = self.op.latex
        return form if isinstance(form, str) else form(*self.args, **self._keywords())

    def latex(self, at_least: Binds = Binds.ANYTHING) -> str:
        from theorycheck.terms import printing  # here, since it needs this module

        return printing.latex(self, at_least)

    def __repr__(self) -> str:
        return self.latex()

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return _interned, (self.op, self.args, self.data)

    def __bool__(self) -> NoReturn:
        raise TypeError(f"{self} has no truth value in Python; check it instead")

    def __add__(self, other: TermLike) -> Term:
        return OPERATORS["add"](self, other)

    def __radd__(self, other: TermLike) -> Term:
        return OPERATORS["add"](other, self)

    def __sub__(self, other: TermLike) -> Term:
        return OPERATORS["subtract"](self, other)

    def __rsub__(self, other: TermLike) -> Term:
        return OPERATORS["subtract"](other, self)

    def __mul__(self, other: TermLike) -> Term:
        return OPERATORS["multiply"](self, other)

    def __rmul__(self, other: TermLike) -> Term:
        return OPERATORS["multiply"](other, self)

    __matmul__, __rmatmul__ = __mul__, __rmul__

    def __truediv__(self, other: TermLike) -> Term:
        return OPERATORS["divide"](self, other)

    def __rtruediv__(self, other: TermLike) -> Term:
        return OPERATORS["divide"](other, self)

    def __neg__(self) -> Term:
        return OPERATORS["negate"](self)

    def __pow__(self, other: TermLike) -> Term:
        exponent = as_term(other)
        if self.is_scalar:
            return OPERATORS["power"](self, exponent)
        if literal(exponent) == -1:
            return OPERATORS["inverse"](self)
        return OPERATORS["matrix power"](self, exponent)

    def __rpow__(self, other: TermLike) -> Term:
        return as_term(other) ** self

    def __abs__(self) -> Term:
        return OPERATORS["absolute value"](self)

    def __le__(self, other: TermLike) -> Term:
        return OPERATORS["at most"](self, other)

    def __lt__(self, other: TermLike) -> Term:
        return OPERATORS["less"](self, other)

    def __ge__(self, other: TermLike) -> Term:
        return OPERATORS["at least"](self, other)

    def __gt__(self, other: TermLike) -> Term:
        return OPERATORS["greater"](self, other)

    def __getitem__(self, index: TermLike | tuple[TermLike, TermLike]) -> Term:
        """Entries count from 1, as on paper."""
        if isinstance(index, tuple):
            return OPERATORS["entry"](self, *index)
        return OPERATORS["component"](self, index)

    __iter__ = None

    @property
    def T(self) -> Term:
        return OPERATORS["transpose"](self)


TermLike: TypeAlias = Term | int | Fraction

_TERMS: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()


# The cache is quicker to ask than the weak table, and keeps short-lived terms from being rebuilt.
@lru_cache(maxsize=2**15)
def _interned(op: Operator, args: tuple[Term, ...], data: Hashable) -> Term:
    term = _TERMS.get((op, args, data))
    if term is None:
        term = _TERMS[op, args, data] = Term(op, args, data)
    return term


@lru_cache(maxsize=4096)
def _domain(term: Term) -> tuple[Term, ...]:
    assert term.op.domain is not None
    return tuple(term.op.domain(*term.args))


@singledispatch
def converted(value: object) -> Term:
    """The term for a value of another type. The Python API registers floats, arrays and SymPy."""
    raise TypeError(f"{value!r} is not a term")


def as_term(value: TermLike) -> Term:
    if isinstance(value, Term):
        return value
    if not isinstance(value, int | Fraction):
        return converted(value)
    return _number(value)


@lru_cache(maxsize=256)
def _number(value: int | Fraction) -> Term:
    return _interned(OPERATORS["number"], (), Fraction(value))


def literal(term: Term) -> Fraction | None:
    """The value of a rational constant as typed: `2`, `-1`, `1/2`, `-\\frac{3}{2}`."""
    if term.op.name == "number":
        return term.data
    if term.op.name == "named":
        return literal(term.args[0])
    if term.op.name == "negate":
        value = literal(term.args[0])
        return None if value is None else -value
    if term.op.name == "divide":
        top, bottom = map(literal, term.args)
        return top / bottom if top is not None and bottom else None
    return None
