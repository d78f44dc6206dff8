"""Properties of matrices, vectors, numbers and functions in words: "positive definite"."""

from __future__ import annotations

import re

from theorycheck.documents.prose import english as E
from theorycheck.documents.prose.english import VALUE
from theorycheck.documents.prose.knowledge import Fact, Kind, Said
from theorycheck.documents.prose.phrases import Phrase

# The words, the kind that they imply, and what they state of the symbol #.
_PROPERTIES: list[tuple[str, Kind, list[str]]] = [
    (
        r"(?:symmetric,? (?:and )?)?(?:positive semidefinite|nonnegative definite|psd)",
        "square",
        [r"# \succeq 0"],
    ),
    (r"(?:symmetric,? (?:and )?)?(?:positive definite|spd|pd)", "square", [r"# \succ 0"]),
    (r"negative definite", "square", [r"# \prec 0"]),
    (r"(?:skew |anti ?)symmetric", "square", [r"# = -#^\top"]),
    (r"orthogonal project(?:ion|or)(?: matri\w+)?(?! on)", "square", [r"# = #^\top", "# # = #"]),
    (r"symmetric(?! about| around| random| distribution)", "square", [r"# = #^\top"]),
    (r"idempotent", "square", ["# # = #"]),
    (r"invertible|nonsingular", "square", [r"# \text{ is invertible}"]),
    (r"orthonormal columns|columns (?:that )?(?:are|be) orthonormal", "matrix", [r"#^\top # = I"]),
    (r"orthonormal rows|rows (?:that )?(?:are|be) orthonormal", "matrix", [r"# #^\top = I"]),
    (
        r"(?<!rows that are )(?<!columns that are )"
        r"ortho(?:gonal|normal)(?! to| col| row| vec| bas| eig)",
        "matrix",
        [r"#^\top # = I"],
    ),
    (
        r"full column rank|(?:linearly )independent columns|columns that are linearly independent",
        "matrix",
        [r"#^\top # \succ 0"],
    ),
    (r"full row rank|(?:linearly )independent rows", "matrix", [r"# #^\top \succ 0"]),
    (r"square(?! root| integ| of)", "square", []),
    (
        r"unit (?:euclidean )?(?:vectors?|norm|length)|(?:norm|length) (?:one|1)",
        "vector",
        [r"\lVert # \rVert_2 = 1"],
    ),
    (
        r"probability vectors?|in the (?:probability )?simplex",
        "vector",
        [r"(#)_j \ge 0", r"\sum_j (#)_j = 1"],
    ),
    (r"nonzero(?: column)?(?= vector)", "vector", [r"\lVert # \rVert_2 > 0"]),
]
_SIGNS = {"positive": "> 0", "nonnegative": r"\ge 0", "negative": "< 0", "nonzero": r"\ne 0"}


def properties(phrase: Phrase) -> None:
    entry = phrase.entry
    if entry.kind == "function" or re.search(r"convex|concave|smooth|lipschitz", phrase.words):
        _function(phrase)
    elif entry.space or "matri" in phrase.words or not E.OPAQUE.search(phrase.words):
        _rank(phrase)
        _structure(phrase)
        _sign(phrase)


def _rank(phrase: Phrase) -> None:
    if found := phrase.take(rf"rank ({VALUE})"):
        phrase.telling.sizes(phrase.value(found[1]))
        phrase.state(rf"\operatorname{{rank}}(#) = {phrase.value(found[1])}")
    elif len(size := phrase.entry.size) == 2 and phrase.take("full rank"):
        phrase.state(rf"\operatorname{{rank}}(#) = \min({size[0]}, {size[1]})")


def _structure(phrase: Phrase) -> None:
    entry, capital = phrase.entry, phrase.name.is_capital
    for pattern, kind, forms in _PROPERTIES:
        is_matrix = entry.kind in ("matrix", "square") or (not entry.kind and capital)
        is_vector = entry.kind == "vector" or (not entry.kind and not capital)
        if (is_vector if kind == "vector" else is_matrix) and (found := phrase.take(pattern)):
            phrase.state(*forms)
            square = entry.kind == "square" or (found[0] == "orthogonal" and not entry.space)
            entry.kind = "square" if square else kind
    within = r"eigenvalues (?:[a-z]+ ){0,3}in (?:the interval )?(⟦p\d+⟧)"
    if re.search("symmetric|definite", phrase.original) and (found := phrase.take(within)):
        ends = re.fullmatch(r"\[(.+), (.+)\]", phrase.value(found[1]))
        if ends is None:
            phrase.words += " bounded"
        else:
            phrase.state(rf"# \succeq ({ends[1]}) I", rf"# \preceq ({ends[2]}) I")
    if capital and entry.is_free and re.search(r"\b(?:covariance|gram) matri", phrase.words):
        phrase.state(r"# \succeq 0")


def _sign(phrase: Phrase) -> None:
    entry = phrase.entry
    signed = r"(?:strictly )?(positive|nonnegative) (?:diagonal|entries|elements|weights)+"
    if entry.is_diagonal and (found := phrase.take(signed + "(?: entries| elements)?")):
        said = Said(f"{entry.diagonal} {_SIGNS[found[1]]}", phrase.place, (phrase.name,))
        phrase.knowledge.add(Fact(said, True, phrase.telling.scope_for([entry])))
    if entry.kind in ("matrix", "square") or "matri" in phrase.words:
        return
    if found := phrase.take(rf"({'|'.join(_SIGNS)})(?! integer| definite| semi| eigen| sing)"):
        phrase.state(f"# {_SIGNS[found[1]]}")
        entry.kind = entry.kind or ("vector" if "vector" in phrase.words else "scalar")


def _function(phrase: Phrase) -> None:
    entry = phrase.entry
    entry.kind = entry.kind or "function"
    measured = rf"({VALUE})[- ](smooth|strongly convex|lipschitz)(?! (?:continuous )?grad)"
    while found := phrase.take(measured):
        _constant(phrase, found[1], found[2].replace("lip", "Lip"))
    steady = r"lipschitz(?: continuous)?"
    if found := phrase.take(
        rf"({VALUE})[- ]{steady} gradients?|(?:{steady} gradients?|smooth) with \w+ ({VALUE})"
    ):
        _constant(phrase, found[1] or found[2], "smooth")
    if found := phrase.take(rf"(strongly convex|{steady}) with \w+ ({VALUE})"):
        _constant(phrase, found[2], "Lipschitz" if "lip" in found[1] else found[1])
    if re.search(r"strongly|strictly|log |quasi", phrase.words):
        return
    while found := phrase.take("convex|concave|increasing|decreasing"):
        phrase.state(rf"# \text{{ is {found[0]}}}")


def _constant(phrase: Phrase, mark: str, which: str) -> None:
    value = phrase.value(mark)
    for name in phrase.telling.sentence.mentioned(mark)[0].names:
        constant = phrase.knowledge.entry(name, phrase.place)
        if constant.definition and constant.section != phrase.knowledge.section:
            constant = phrase.knowledge.renew(name, phrase.place, cleanly=True)
        constant.kind, constant.introduced = constant.kind or "scalar", True
        if constant.is_free:
            phrase.state(f"{value} > 0")
    phrase.state(rf"# \text{{ is }} {value} \text{{-{which}}}")
