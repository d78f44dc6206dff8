"""Text from a document, made fit for a terminal."""

from __future__ import annotations

import re
import unicodedata

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega"
)
_LETTERS = {
    spelling: unicodedata.lookup(f"GREEK {case} LETTER {name.replace('lambda', 'lamda')}")
    for name in _GREEK.split()
    for spelling, case in [(name, "SMALL"), (name.title(), "CAPITAL")]
}
# LaTeX has two forms of these, which may name two different symbols.
_LETTERS |= {"epsilon": "ϵ", "varepsilon": "ε", "phi": "ϕ", "varphi": "φ", "ell": "ℓ"}

_IN_ASCII = {"≈": "~", "×": "x", "≤": "<=", "≥": ">=", "→": "->", "±": "+-", "−": "-", "…": "..."}
_IN_ASCII |= {letter: "\\" + name for name, letter in _LETTERS.items()}


def printable(text: str) -> str:
    """With every control or invisible character written out, so that none can act on a terminal."""
    if text.isprintable():
        return text
    return "".join(_visible(character) for character in text)


def _visible(character: str) -> str:
    if character.isprintable():
        return character
    if character == "\t" or unicodedata.category(character) == "Zs":
        return " "
    return character.encode("unicode_escape").decode()


def with_greek(latex: str) -> str:
    return re.sub(r"\\([A-Za-z]+)", lambda found: _LETTERS.get(found[1], found[0]), latex)


def fitted(text: str, encoding: str) -> str:
    """Printable, and with a stand-in for each character that `encoding` lacks."""
    text = printable(text)
    if text.isascii():
        return text
    plain = (c if c.encode(encoding, "ignore") else _IN_ASCII.get(c, c) for c in text)
    return "".join(plain).encode(encoding, "backslashreplace").decode(encoding)


def width(text: str) -> int:
    """How many columns of a terminal it takes."""
    visible = (c for c in text if not unicodedata.combining(c))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in visible)
