"""A counterexample as a program that needs only NumPy, or only SymPy.

The program computes both sides at the counterexample. Nothing of the user's reaches it but the
letters and digits of names.
"""

from __future__ import annotations

import ast
import builtins
import keyword
import re
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from theorycheck import terms as T
from theorycheck.claims import Claim, Counterexample
from theorycheck.claims.evidence import Shown
from theorycheck.report.translations import HELPERS, TRANSLATIONS, Translation
from theorycheck.terms.differentials import NoDerivative, computed

LIBRARIES = {"numpy": "import numpy as np", "sympy": "import sympy as sp"}

LONGEST = 4000
"""Characters in one expression."""

_RESERVED = {"np", "sp", "math", "left", "right", *HELPERS, *keyword.kwlist, *dir(builtins)}
_DECORATION = re.compile(r"\\(hat|widehat|bar|overline|tilde|widetilde|dot|check)\b(.*)")
_FONT = re.compile(r"\\(math[a-z]+|text[a-z]*|boldsymbol|bm|operatorname)\b")


class NoProgram(Exception):
    """Says why a counterexample cannot be written as such a program."""


def program(claim: Claim, found: Counterexample, library: str) -> str:
    """It leaves the two sides in `left` and `right`, and prints them."""
    statement = claim.statement if found.claim is None else found.claim
    if statement.op not in T.RELATIONS:
        raise NoProgram("the claim is not a relation between two values")
    writer = _Writer(library, found.values | found.derived)
    statement = _with_named_minimisers(statement, found)
    left, right = (_tidy(writer.code(side)) for side in statement.args)
    body = [*writer.definitions, f"left = {left}", f"right = {right}"]
    for name, shown in (("left", found.left), ("right", found.right)):
        exact = library == "numpy" or "≈" not in str(shown)
        body.append(f"print({name!r}, {name if exact else f'sp.N({name})'})")
    for name, helper in HELPERS.items():
        if any(re.search(rf"(?<![\w.]){name}\b", line) for line in body):
            body.insert(0, getattr(helper, library))
    imports = ["import math"] * any(re.search(r"\bmath\.", line) for line in body)
    remarks = [f"# {remark}" for remark in writer.remarks]
    if found.claim is not None:
        remarks.append("# Closed forms stand in for parts of the claim.")
    return "\n".join([*imports, LIBRARIES[library], *remarks, *body]) + "\n"


def _with_named_minimisers(statement: T.Term, found: Counterexample) -> T.Term:
    """A minimiser is not computed again: its label, if it has it alone, leads to its value."""
    labels = Counter(term.data for term in T.subterms(statement) if term.op is T.ARGMIN)

    def name(term: T.Term) -> T.Term:
        if term.op is T.NAMED and term.args[0].op is T.SYMBOL:
            return term.args[0]
        known = term.op is T.ARGMIN and term.data in found.derived and labels[term.data] == 1
        return T.real_of_shape(term.data, term.shape) if known else term

    return T.rewrite(statement, name)


def _tidy(expression: str) -> str:
    """Without the brackets that Python does not need."""
    try:
        return ast.unparse(ast.parse(expression))
    except SyntaxError:  # Python's parser stops at 200 brackets
        raise NoProgram("the formula is nested too deeply to print") from None


def identifier(latex: str, taken: set[str]) -> str:
    r"""`\hat{w}` is `w_hat`, `w^*` is `w_star` and `\lambda` is `lambda_`."""
    text = _DECORATION.sub(r"\2 \1", _FONT.sub(" ", latex))
    text = text.replace("*", " star ").replace("'", " prime ")
    name = "_".join(re.findall(r"[A-Za-z0-9]+", text)).lstrip("0123456789_") or "x"
    while name in taken or name in _RESERVED:
        name += "_"
    return name


class _Argument(NamedTuple):
    """The code of a term, in each form that a template may ask for."""

    code: str
    term: T.Term
    library: str

    def __format__(self, _: str) -> str:
        return f"({self.code})"

    @property
    def matrix(self) -> str:
        if not self.term.is_scalar:
            return f"{self}"
        return f"np.array([[{self}]], float)" if self.library == "numpy" else f"sp.Matrix([{self}])"

    @property
    def whole(self) -> str:
        plain = T.is_whole(self.term) and T.DIV not in (t.op for t in T.subterms(self.term))
        return f"{self}" if plain else f"round({self})"

    @property
    def exact(self) -> str:
        return f"sp.S({self})" if T.is_whole(self.term) else f"{self}"


class _Writer:
    def __init__(self, library: str, values: dict[str, Shown]) -> None:
        self.library, self.values = library, values
        self.definitions: list[str] = []
        self.remarks: dict[str, None] = {}
        self._names: dict[T.Term, str] = {}
        self._defined: set[T.Term] = set()

    def code(self, term: T.Term, bound: frozenset[T.Term] = frozenset()) -> str:
        if term in bound:
            return self._name(term)
        if term.op is T.NUMBER:
            return self._number(term.data, bare_integer=True)
        if term in term.free or (term.op is T.NAMED and len(term.args) == 1):
            return self._variable(term, bound)
        if term.op is T.NAMED:
            return self.code(term.args[0], bound)
        if term.op in (T.DERIVATIVE, T.HESSIAN):
            self.remarks["Derivatives are written out by the chain rule."] = None
            try:
                return self.code(computed(term), bound)
            except NoDerivative as error:
                raise NoProgram(str(error)) from None
        code = self._operation(term, bound)
        if len(code) > LONGEST:
            raise NoProgram("the formula is too long to print")
        return code

    def _operation(self, term: T.Term, bound: frozenset[T.Term]) -> str:
        rule = TRANSLATIONS.get(term.op, Translation(None, None))
        translation = rule if isinstance(rule, Translation) else rule(term)
        template = getattr(translation, self.library)
        if template is None:
            raise NoProgram(f"plain {self.library} has no way to write the {term.op.name} {term}")
        inside = bound.union(term.args[k] for k in term.op.bound)
        within = (*term.op.bound, *term.op.scope)
        args = [
            _Argument(self.code(arg, inside if k in within else bound), arg, self.library)
            for k, arg in enumerate(term.args)
        ]
        zero = self._zero(term, bound) if "{zero}" in template else ""
        code = template.format(*args, all=", ".join(arg.code for arg in args), zero=zero)
        return f"({code})[0, 0]" if translation.gives_array and term.is_scalar else code

    def _zero(self, like: T.Term, bound: frozenset[T.Term]) -> str:
        return self._number(Fraction()) if like.is_scalar else self.code(T.zeros(like.shape), bound)

    def _name(self, term: T.Term) -> str:
        if term not in self._names:
            self._names[term] = identifier(term.latex(), set(self._names.values()))
        return self._names[term]

    def _variable(self, term: T.Term, bound: frozenset[T.Term]) -> str:
        """A symbol or a defined name, which gets a line of its own on first use."""
        if term.op is T.NAMED and not bound.isdisjoint(term.free):
            return self.code(term.args[0], bound)
        if term not in self._defined:
            if term.op is T.NAMED:
                meaning = _tidy(self.code(term.args[0]))
            elif term.latex() in self.values:
                meaning = self._value(term, self.values[term.latex()])
            else:
                raise NoProgram(f"the counterexample gives {term} no single value")
            self.definitions.append(f"{self._name(term)} = {meaning}")
            self._defined.add(term)
        return self._name(term)

    def _value(self, term: T.Term, shown: Shown) -> str:
        if term.kind is not T.Kind.VALUE:
            raise NoProgram(f"{term} is {term.kind.value}, and has no value as an array")
        rows = shown if isinstance(shown, list) else [[str(shown)]]
        if term.is_scalar:
            return self._number(self._read(rows[0][0]), bare_integer=T.is_whole(term))
        grid = ", ".join(
            f"[{', '.join(self._number(self._read(x), bare_integer=True) for x in row)}]"
            for row in rows
        )
        return f"np.array([{grid}], float)" if self.library == "numpy" else f"sp.Matrix([{grid}])"

    def _read(self, shown: str) -> Fraction:
        if shown.startswith("≈"):
            self.remarks["Some values are rounded here; the certificate used their balls."] = None
        try:
            return Fraction(shown.removeprefix("≈"))
        except ValueError:
            raise NoProgram(f"{shown} is not a plain number") from None

    def _number(self, value: Fraction, bare_integer: bool = False) -> str:
        """In SymPy, Python's own division of two integers would give a float."""
        if self.library == "numpy" or (bare_integer and value.denominator == 1):
            return str(value)
        return f"sp.S({value.numerator})" + f"/{value.denominator}" * (value.denominator != 1)
