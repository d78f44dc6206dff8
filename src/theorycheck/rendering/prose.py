"""Text from users. It stays text, apart from mathematics that can do nothing but be typeset."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache

from latex2mathml.converter import convert_to_element

from theorycheck.latex import vocabulary as V
from theorycheck.rendering.blocks import Maths, Prose, Reference

MAX_FORMULA = 20_000

# As in Pandoc, so that "$5 and $10" is not a formula.
_DOLLARS = re.compile(r"(?<!\\)\$(?=\S)([^$]*?\S)\$(?!\d)")
_TEXT = re.compile(r"\\text\{[\w .,;:()'-]*\}(?<!\\\})", re.ASCII)
_ARRAY = re.compile(r"\\begin\{([pbv]matrix|cases)\}((?:(?!\\begin).)*?)\\end\{\1\}")
_PIECE = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_COMMANDS = (
    V.GREEK
    | (V.OPERATOR_NAMES - V.commands("argmin argmax"))
    | V.FONTS
    | V.ACCENTS
    | V.UPRIGHT
    | V.SIZES
    | V.OPERATIONS
    | (V.RELATIONS - V.commands("xrightarrow"))
    | V.IMPLICATIONS
    | V.commands(
        "frac tfrac dfrac binom sqrt sum prod int nabla partial infty top dagger star ast mid leq "
        "geq neq dots ldots cdots langle rangle lfloor rfloor lceil rceil lvert rvert lVert rVert "
        "widehat widetilde overline grave lnot land lor cup cap setminus emptyset forall exists "
        "rightarrow downarrow uparrow quad qquad prime , ; ! | { } % # _"
    )
    | {"\\ "}
)


def prose(text: str) -> Prose:
    """Text with mathematics between dollar signs."""
    pieces = _DOLLARS.split(text)
    return [Maths(piece) if k % 2 else piece for k, piece in enumerate(pieces) if piece]


def plain(pieces: Prose) -> str:
    kept = (piece for piece in pieces if not isinstance(piece, Reference))
    return "".join(piece if isinstance(piece, str) else piece.latex for piece in kept)


def joined(items: Iterable[Prose], separator: str) -> Prose:
    return [piece for item in items for piece in (separator, *item)][1:]


def listed(items: Iterable[Prose]) -> Prose:
    """As in "a, b and c"."""
    *others, last = items
    return [*joined(others, ", "), " and ", *last] if others else last


def formulas(items: Sequence[str]) -> Prose:
    return listed([Maths(item)] for item in items)


def slug(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", letters.lower()))[:60] or "untitled"


@cache
def harmless(latex: str) -> str | None:
    """The formula in ASCII; None unless it is well formed and has only known commands."""
    spelt = (f"{V.STANDARD.get(c, c)} " if not c.isascii() else c for c in latex)
    latex = " ".join("".join(spelt).split())
    if not (latex.isascii() and latex.isprintable()) or len(latex) > MAX_FORMULA or "^^" in latex:
        return None
    rest = _TEXT.sub(lambda words: "{x}" if "_" not in words[0] else "$", latex)
    while (flat := _ARRAY.sub(lambda m: "{" + re.sub(r"&|\\\\", "}{", m[2]) + "}", rest)) != rest:
        rest = flat
    waiting = []
    for piece in _PIECE.findall(rest):
        if piece in "$%#&\\" or (piece[0] == "\\" and piece not in _COMMANDS):
            return None
        if piece in ("{", r"\left"):
            waiting.append("}" if piece == "{" else r"\right")
        elif piece in ("}", r"\right") and (not waiting or waiting.pop() != piece):
            return None
    return None if waiting or not _parses(latex) else latex


def _parses(latex: str) -> bool:
    try:
        convert_to_element(latex)
    except Exception:  # its errors have no base class of their own
        return False
    return True
