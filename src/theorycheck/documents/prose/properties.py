"""Properties of matrices, vectors, numbers and functions in words: "positive definite"."""

from __future__ import annotations

import re

from theorycheck.documents.prose.english import QUANTITY, VALUE
from theorycheck.documents.prose.knowledge import Fact, Kind, Said
from theorycheck.documents.prose.phrases import Phrase

_TO_ONE = r"(?:that |which )?(?:sum|sums|summing|add up|adding up) to (?:one|1)"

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
    (
        r"(?:cent(?:e?red)|mean zero|zero mean) columns"
        r"|columns (?:that )?(?:are |have been |have )(?:cent(?:e?red)|mean zero|zero mean)",
        "matrix",
        [r"#^\top \mathbf{1} = 0"],
    ),
    (rf"(?:each row|rows) {_TO_ONE}", "matrix", [r"\sum_j (#)_{ij} = 1"]),
    (
        r"row stochastic|(?<!column )(?<!doubly )stochastic(?= (?:[a-z~]+ +)?matrix)",
        "square",
        [r"(#)_{ij} \ge 0", r"\sum_j (#)_{ij} = 1"],
    ),
    (r"(?:zero|vanishing) diagonal|zeros on (?:the|its) diagonal", "square", ["(#)_{jj} = 0"]),
    (r"(?:unit diagonal|ones on (?:the|its) diagonal)", "square", ["(#)_{jj} = 1"]),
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
_SHORT = (
    rf"(?:(?<=with )|(?<=of )|(?<=has )|(?<=have ))(?:euclidean )?(?:norm|length)s? "
    rf"(?:at most|bounded by) ({QUANTITY})"
    rf"|in the (?:euclidean )?ball of radius ({QUANTITY}) (?:around|about) the origin"
)
_SIGNS = {
    "positive": "> 0",
    "nonnegative": r"\ge 0",
    "nonneg": r"\ge 0",
    "negative": "< 0",
    "nonpositive": r"\le 0",
    "nonzero": r"\ne 0",
}
_COMPARISONS = {
    r"at most|no (?:larger|greater|bigger|more) than|(?:does |do )?(?:not|never) exceeds?"
    r"|(?:less|smaller) than or equal to|bounded above by": r"\le",
    r"at least|no (?:less|smaller) than|(?:greater|larger) than or equal to"
    r"|bounded below by": r"\ge",
    r"(?<!not )(?:strictly )?(?:(?:less|smaller) than|below)": "<",
    r"(?<!not )(?:strictly )?(?:(?:greater|larger|bigger) than|exceeds?|above)": ">",
}
_SPECTRUM = r"(?:eigenvalues|spectrum)(?: (?:that|which|all|are|is|lies?|lying|contained))*"
_ENDS = r"(?![a-z⟧]| ?[a-z]+s\b)"
"""After a bound. "At least two members" counts something else."""


def properties(phrase: Phrase) -> None:
    entry = phrase.entry
    if entry.kind == "function" or re.search(r"convex|concave|smooth\b|lipschitz", phrase.words):
        _function(phrase)
    elif entry.space or "matri" in phrase.words or not phrase.names_something_opaque:
        _rank(phrase)
        _structure(phrase)
        _spectrum(phrase)
        _sign(phrase)
        _values(phrase)


def _is_matrix(phrase: Phrase) -> bool:
    return phrase.entry.kind in ("matrix", "square") or "matri" in phrase.words


def _entries(phrase: Phrase) -> str:
    """The symbol, or each of its entries."""
    vector = phrase.entry.kind == "vector" or "vector" in phrase.words or phrase.name.is_bold
    return "(#)_{ij}" if _is_matrix(phrase) else "(#)_j" if vector else "#"


def _rank(phrase: Phrase) -> None:
    if found := phrase.take(rf"rank (at most )?({QUANTITY})"):
        phrase.telling.sizes(phrase.value(found[2]))
        sign = r"\le" if found[1] else "="
        phrase.state(rf"\operatorname{{rank}}(#) {sign} {phrase.value(found[2])}")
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
    _total(phrase)
    if entry.kind == "vector" and (found := phrase.take(_SHORT)):
        phrase.state(rf"\lVert # \rVert_2 \le {phrase.parameter(found[1] or found[2])}")
    if capital and entry.is_free and re.search(r"\b(?:covariance|gram) matri", phrase.words):
        phrase.state(r"# \succeq 0")


def _total(phrase: Phrase) -> None:
    adds = r"(?:sum|sums|summing|adds? up|adding up) to"
    found = None if _is_matrix(phrase) else phrase.take(rf"(squares )?{adds} ({QUANTITY})")
    if not found:
        return
    power, total = "^2" * bool(found[1]), phrase.value(found[2])
    if phrase.name.is_member:
        phrase.state(rf"\sum_i #{power} = {total}")
    elif len(phrase.together) == 1 or phrase.entry.size:
        phrase.state(rf"\sum_j (#)_j{power} = {total}")
    elif phrase.name == phrase.together[-1]:
        phrase.state(" + ".join(name.text + power for name in phrase.together) + f" = {total}")


def take_bounds(phrase: Phrase, subject: str = "") -> list[tuple[str, str]]:
    """The signs and values of a range in words, which follows the words `subject`."""
    start = subject and subject + " "
    between = rf"{start}(strictly )?between ({QUANTITY}) (?:&|and) ({QUANTITY})"
    if found := phrase.take(between):
        # If the ends may be excluded, a counterexample must not lie at one.
        closed = not found[1] and (subject or re.search("integer|whole|inclusive", phrase.words))
        low, high = map(phrase.parameter, found.groups()[1:])
        return [(r"\ge", low), (r"\le", high)] if closed else [(">", low), ("<", high)]
    if found := phrase.take(rf"{start}(?:in|within|on) (?:the interval )?(⟦p\d+⟧)"):
        interval = phrase.telling.sentence.mentioned(found[1])[0].text
        if ends := re.fullmatch(r"([\[(])([^,]+), ([^,]+)([\])])", interval):
            low, high = (r"\ge" if ends[1] == "[" else ">"), (r"\le" if ends[4] == "]" else "<")
            return [(low, ends[2]), (high, ends[3])]
        phrase.not_understood()
    matches = (
        (sign, phrase.take(rf"{start}(?:{words}) ({QUANTITY}){_ENDS}"))
        for words, sign in _COMPARISONS.items()
    )
    return [(sign, phrase.parameter(found[1])) for sign, found in matches if found]


def _spectrum(phrase: Phrase) -> None:
    orders = {r"\le": r"\preceq", "<": r"\prec", r"\ge": r"\succeq", ">": r"\succ"}
    facts = (f.said.text for f in phrase.knowledge.facts if f.sure and phrase.name in f.said.names)
    name = re.escape(phrase.name.text)
    if any(re.fullmatch(rf"{name} (?:= {name}\^\\top|\\succ\w* 0)", text) for text in facts):
        for sign, value in take_bounds(phrase, _SPECTRUM):
            phrase.state(f"# {orders[sign]} ({value}) I")


def _sign(phrase: Phrase) -> None:
    entry, signs = phrase.entry, "|".join(_SIGNS)
    signed = r"(?:strictly )?(positive|nonnegative) (?:diagonal|entries|elements|weights)+"
    if entry.is_diagonal and (found := phrase.take(signed + "(?: entries| elements)?")):
        said = Said(f"{entry.diagonal} {_SIGNS[found[1]]}", phrase.place, (phrase.name,))
        phrase.knowledge.add(Fact(said, True, phrase.telling.scope_for([entry])))
    if _is_matrix(phrase):
        of_entries = (
            rf"({signs}) (?:entries|elements)|entries (?:~ )?(?:that )?are (?:all )?({signs})"
        )
        if found := phrase.take(of_entries):
            phrase.state(f"(#)_{{ij}} {_SIGNS[found[1] or found[2]]}")
    elif found := phrase.take(rf"({signs})(?! definite| semi| eigen| sing| var)"):
        if entry.kind != "natural":
            phrase.state(f"# {_SIGNS[found[1]]}")
        entry.kind = entry.kind or ("vector" if "vector" in phrase.words else "scalar")


def _values(phrase: Phrase) -> None:
    """A range, or two possible values."""
    of_entries = re.search(r"entries|elements|components|coordinates|each", phrase.words)
    if _entries(phrase) == "#" or of_entries:
        for sign, value in take_bounds(phrase):
            phrase.state(f"{_entries(phrase)} {sign} {value}")
    if len(phrase.together) == 2 and phrase.take("distinct|different(?: from each other)?"):
        phrase.state(*(rf"{other.text} \ne #" for other in phrase.earlier))
    if phrase.name.is_member and phrase.take("not all (?:zero|0)"):
        phrase.state(r"\sum_i #^2 > 0")
    pair = rf"(?:either |equal to )?({QUANTITY})(?: or |/)({QUANTITY})"
    if found := phrase.take(pair):
        values = [phrase.value(mark).lstrip("+ ") for mark in found.groups()]
        phrase.state(rf"{_entries(phrase)} \in \{{{', '.join(values)}\}}")
    elif takes_signs(phrase):
        phrase.state(rf"{_entries(phrase)} \in \{{-1, 1\}}")


def takes_signs(phrase: Phrase) -> bool:
    """Take out a mention of the two values ±1."""
    for mark in re.findall(r"⟦e\d+⟧", phrase.words):
        text = re.sub(r"[ +]", "", phrase.telling.sentence.mentioned(mark)[0].text)
        if text in (r"\pm1", r"\{\pm1\}", r"\{-1,1\}", r"\{1,-1\}"):
            return bool(phrase.take(f"(?:equal to )?{mark}"))
    pair = re.search(
        r"(?:equal to |takes? the values? )?(⟦e\d+⟧) (?:or|and) (⟦e\d+⟧)", phrase.words
    )
    values = pair and {re.sub(r"[ +]", "", phrase.value(mark)) for mark in pair.groups()}
    return bool(pair and values == {"1", "-1"} and phrase.take(pair[0]))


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
