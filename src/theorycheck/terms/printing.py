"""Filling in an operator's LaTeX template, with just the brackets and braces that it needs.

What is printed reads back as the same term, so brackets go wherever the reader would see two
readings.
"""

from __future__ import annotations

import re
from fractions import Fraction
from functools import lru_cache

from theorycheck.terms.node import Binds, Term, literal

# As opposed to a `\#` in somebody's name for a symbol.
_SLOT = r"(?<!\\)#(\d+)"
_PART = re.compile(rf"(?P<script>[_^])\{{{_SLOT}\}}|{_SLOT}(?=(?P<follower>[_^'!])?)")
_BRACKETED = re.compile(r"(\(|\[|\\\||\||\\langle )(#\d+(?:, #\d+)*)(\)|\]|\\\||\|| \\rangle)")
_TALL = re.compile(r"\\(frac|sum|prod|int|binom|begin)(?![A-Za-z])")
_ONE_SYMBOL = re.compile(r"[A-Za-z0-9]|\\(?!max|min)[A-Za-z]+")
_LAST_SCRIPT = re.compile(r"([_^])(\\[A-Za-z]+|[^{}]|\{\})$|(')$")


def latex(term: Term, at_least: Binds) -> str:
    text, binds = _printed(term)
    return _bracketed(text) if binds < at_least else text


def _bracketed(text: str) -> str:
    return rf"\left({text}\right)" if _TALL.search(text) else f"({text})"


@lru_cache(maxsize=4096)
def _printed(term: Term) -> tuple[str, Binds]:
    template, binds = term.template(), term.op.binds
    if isinstance(term.data, Fraction):
        fraction = Binds.POWER if "frac" in template else binds
        return template, Binds.PREFIX if term.data < 0 else fraction
    if not term.args:
        return template, binds
    slots = dict.fromkeys(map(int, re.findall(_SLOT, template)))
    parts = {k: _printed(term.args[k]) for k in slots}
    needs = dict(enumerate(term.op.brackets))
    if term.op.name == "multiply":
        if parts[1][1] == Binds.REACHING:
            binds = needs[1] = Binds.REACHING
        left, right = term.args
        if _is_inner_product(left) and (_is_inner_product(right) or not right.is_scalar):
            needs[0] = Binds.POWER
        if _needs_dot(parts[0][0], *parts[1]):
            template = r"#0 \cdot #1"
    texts = {
        k: _bracketed(text) if holds < needs.get(k, Binds.ANYTHING) else text
        for k, (text, holds) in parts.items()
    }

    def fill(match: re.Match[str]) -> str:
        k = int(match[2] or match[3])
        if match["script"]:
            text = _in_script(term.args[k], texts[k])
            return match["script"] + (text if _ONE_SYMBOL.fullmatch(text) else f"{{{text}}}")
        sign = match["follower"]
        if sign and parts[k][1] == Binds.ATOM and _clashes(term, term.args[k], texts[k], sign):
            return _bracketed(texts[k])
        return texts[k]

    return _PART.sub(fill, _BRACKETED.sub(lambda match: _sized(match, texts), template)), binds


def _is_inner_product(term: Term) -> bool:
    """Without brackets, its last factor would seem to multiply the array that follows."""
    return term.op.name == "multiply" and term.is_scalar and not term.args[1].is_scalar


def _needs_dot(left: str, right: str, binds: Binds) -> bool:
    if binds < Binds.POWER:
        return False
    mixed_number = left[-1].isdigit() and re.match(r"\\frac\{\d+\}\{\d+\}", right)
    return bool(right[0].isdigit() or mixed_number)


def _sized(match: re.Match[str], texts: dict[int, str]) -> str:
    opening, slots, closing = match.groups()
    inside = " ".join(texts[int(k)] for k in re.findall(_SLOT, slots))
    if _TALL.search(inside):
        return rf"\left{opening}{slots}\right{closing.strip()}"
    if "|" in opening and re.search(rf"(?<!\\){re.escape(opening)}", inside):
        return rf"\bigl{opening}{slots}\bigr{closing}"
    return match[0]


def _in_script(term: Term, text: str) -> str:
    """A small fraction lies flat in a script: `1/2`."""
    value = literal(term) if term.op.name != "named" else None
    typed = term.args[0] if term.op.name == "negate" else term
    if value is None or value.denominator == 1:
        return text
    if typed.op.name == "number":
        return str(value) if value.denominator < 10 else text
    return re.sub(r"^(-?)\\frac\{(\d+)\}\{(\d+)\}$", r"\1\2/\3", text)


def _clashes(term: Term, base: Term, text: str, sign: str) -> bool:
    """Whether `sign` straight after `base` would be a double script, or have two readings."""
    if sign == "^" and base.op.name in ("log", "trace", "entry"):
        exponent = literal(term.args[1]) if len(term.args) > 1 else None
        compound = base.op.name == "log" and base.args[0].op.binds < Binds.ATOM
        if compound or exponent is None or exponent < 0:
            return True
    while (shorter := re.sub(r"\{(?:[^{}]|\{\})+\}", "{}", text)) != text:
        text = shorter
    while script := _LAST_SCRIPT.search(text):
        if sign == script[1] or (sign == "_" and base.op.name not in ("symbol", "named")):
            return True
        text = text[: script.start()]
    return False
