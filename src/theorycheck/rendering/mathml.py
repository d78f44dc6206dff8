"""Formulas as MathML, and their approximate widths.

latex2mathml builds the tree. Browsers guess an operator's spacing from its place in the row, and
so set the bars of a norm as they would a relation. Every operator is therefore spaced here, by
TeX's rules.
"""

from __future__ import annotations

import html
import re
import unicodedata
from functools import cache
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from theorycheck.latex.vocabulary import OPERATOR_NAMES

_RELATIONS = "=<>≤≥≠≺≻⪯⪰≼≽∼≲≳≈∈∉→⟂⊥∣:⊂⊆↦≪≫∝≡"
_BINARY = "+−·⋅×⊙⊗±∪∩"
_LARGE = "∑∏∫"
_OPENING, _CLOSING, _BARS = "([{⟨⌊⌈", ")]}⟩⌋⌉", "|‖"
_WITH_LIMITS = ("max", "min", "sup", "inf", "lim", "argmin", "argmax")
_SCRIPTS = {"msub": "munder", "msup": "mover", "msubsup": "munderover"}
_SCRIPTED = {*_SCRIPTS, *_SCRIPTS.values()}
_SPACES = {"relation": 0.278, "binary": 0.222, "name": 0.167}
_RESPELT = {r"\|": "‖", r"\{": "{", r"\}": "}", "*": "∗", "·": "⋅", "^": "\u0302", "~": "\u0303"}
_SCRIPT_SIZE = 0.76


def mathml(latex: str, display: bool = False) -> str:
    """Of a formula that is `harmless`. It never starts a new line."""
    root = Element("math", {"displaystyle": "true"} if display else {})
    root.extend(_tree(latex))
    return tostring(root, encoding="unicode", short_empty_elements=False)


@cache
def width(latex: str) -> float:
    """In ems, when displayed."""
    return _width(_tree(latex))


@cache
def _tree(latex: str) -> Element:
    upright = re.sub(r"\\mathrm\{([A-Za-z]{2,})\}", r"\\operatorname{\1}", latex)
    root = convert_to_element(upright.replace(":=", "≔"), display="block")
    for node in root.iter():
        _mend(node)
    _space(root, in_script=False)
    for node in root.iter():
        if node.tag in _SCRIPTS and node[0].get("stretchy") == "false":
            # Scripts sit on a plain bracket as they do on a letter.
            box = Element("mpadded", height="0.6em", depth="0.05em")
            box.append(node[0])
            node[0] = box
    return root


def _mend(node: Element) -> None:
    for name in set(node.attrib) & {"href", "style"}:
        del node.attrib[name]
    text = html.unescape(node.text or "")
    node.text = text = text if node.tag == "mtext" else _RESPELT.get(text, text)
    if node.get("mathvariant") == "bold" and text.isdigit():
        node.text = "".join(chr(ord("𝟎") + int(digit)) for digit in text)
    if node.tag == "mi" and len(text) == 1:
        if text in _RELATIONS + _BINARY + _OPENING + _CLOSING + _BARS + "≔′":
            node.tag = "mo"
            node.set("stretchy", "false")
        elif unicodedata.name(text, "").startswith("GREEK CAPITAL"):
            node.set("mathvariant", "normal")
    if node.tag == "mi" and f"\\{text}" in OPERATOR_NAMES:
        node.tag = "mo"
    if node.tag in _SCRIPTS and node[0].text in _WITH_LIMITS:
        node.tag = _SCRIPTS[node.tag]
        node[0].set("movablelimits", "true")
    if node.tag == "mover" and node[1].text in ("&#x000AF;", "¯"):
        # Fonts disagree on where a macron sits, so the style sheet draws the bar.
        node.tag, node.attrib = "mrow", {"class": "bar"}
        del node[1]


def _nucleus(node: Element) -> Element:
    return _nucleus(node[0]) if node.tag in _SCRIPTED else node


def _kinds(row: Element) -> list[str]:
    kinds: list[str] = []
    for node in map(_nucleus, row):
        text = (node.text or " ") if node.tag == "mo" else " "
        starts = not kinds or kinds[-1] in ("relation", "binary", "opening", "name", "comma")
        if text in _RELATIONS + "≔":
            kinds.append("relation")
        elif text in _BINARY:
            kinds.append("plain" if starts else "binary")
        elif text in _OPENING or (text in _BARS and starts and kinds[-1:] != ["name"]):
            kinds.append("opening")
        elif text in _LARGE or (len(text) > 1 and text.isalpha()):
            kinds.append("name")
        else:
            kinds.append("comma" if text in ",;" else "plain")
    return kinds


def _space(node: Element, in_script: bool) -> None:
    is_row = node.tag not in _SCRIPTED | {"mfrac", "mroot"}
    kinds = _kinds(node)
    for k, (child, kind) in enumerate(zip(node, kinds, strict=True)):
        core = _nucleus(child)
        if core.tag == "mo" and "lspace" not in core.attrib:
            left = right = _SPACES.get(kind, 0) if is_row else 0
            if kind == "name" and is_row:
                left *= k > 0 and kinds[k - 1] == "plain"
                right *= kinds[k + 1 : k + 2] != ["opening"] or core.text in list(_LARGE)
            elif kind == "comma":
                right = _SPACES["name"]
            elif in_script:
                left = right = 0
            core.attrib |= {"lspace": f"{left}em", "rspace": f"{right}em"}
        _space(child, in_script or (node.tag in _SCRIPTED and k > 0))


def _glyph(character: str, upright: bool) -> float:
    if character in _LARGE:
        return 1.44
    if character in _RELATIONS + _BINARY + "≔→":
        return 0.28 if character in "⋅:∣" else 0.8
    if character in _OPENING + _CLOSING + "|,.\xa0":
        return 0.37
    return 0.8 if character.isupper() else 0.5 if upright else 0.58


def _width(node: Element) -> float:
    parts = [_width(child) for child in node]
    if node.tag in _SCRIPTS:
        return parts[0] + _SCRIPT_SIZE * max(parts[1:]) + 0.05
    if node.tag in _SCRIPTED:
        return max(parts[0], _SCRIPT_SIZE * max(parts[1:]))
    if node.tag == "mfrac":
        return max(parts) + 0.25
    if node.tag == "mtable":
        return max(parts, default=0) + 0.8
    spaces = (re.fullmatch(r"([\d.]+)em", node.get(n, "")) for n in ("lspace", "rspace", "width"))
    extra = {"msqrt": 1, "mroot": 1, "mtd": 0.8}.get(node.tag, 0.3 * (node.get("fence") == "true"))
    letters = sum(_glyph(c, node.tag != "mi") for c in node.text or "")
    return sum(parts) + letters + extra + sum(float(space[1]) for space in spaces if space)
