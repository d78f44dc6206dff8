"""The shapes that symbols seem to have, from how a section uses them and how they are printed."""

from __future__ import annotations

from collections import defaultdict

from theorycheck.documents.prose.formulas import Name, Use, names_in, plain_name, uses
from theorycheck.documents.prose.knowledge import Kind, Knowledge
from theorycheck.latex import averages
from theorycheck.latex import vocabulary as V
from theorycheck.latex.groups import levels, split, texts
from theorycheck.latex.names import scripts_after, spelling
from theorycheck.latex.respelling import written
from theorycheck.latex.source import Token, Tokens

_DISCOUNTS = {r"\gamma", r"\rho", r"\lambda"}
_OF_MATRICES = {"tr", "Tr", "trace", "det", "rank"}
_USUALLY_VECTORS = {
    *"uvwxyzb",
    *([r"\beta", r"\theta", r"\mu", r"\epsilon", r"\varepsilon", r"\xi"]),
}


class Usage:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._seen: dict[str, set[str]] = defaultdict(set)
        self.counts: dict[str, str] = {}
        """For a family or an index letter, the upper limit of the sums over it."""
        self.ranges: dict[str, list[str]] = {}
        """For a symbol with two indices, the upper limits of the sums over them."""

    def forget(self) -> None:
        self._seen.clear()

    def seen(self, name: Name, how: str) -> bool:
        return how in self._seen[name.key]

    def note(self, tokens: Tokens) -> None:
        for use in uses(tokens):
            name, upper = use.name, spelling(use.scripts.upper)
            if self._knowledge.primes_transpose and use.scripts.primes:
                name = name.unprimed
            seen = self._seen[name.key]
            alone = texts(use.before) == ["1", "-"] and not any(t.is_name for t in use.after[:1])
            alone &= not any(t.kind == "group" for t in use.after[:1])
            power = upper == "T" and (name.letter in _DISCOUNTS or alone)
            if (upper in V.TRANSPOSES and not power) or name is not use.name:
                seen.add("array")
            if name.is_capital and (
                upper == "-1" or any(t.word in _OF_MATRICES for t in use.before[-1:])
            ):
                seen.add("array")
            if texts(use.after[:1]) == ["("] and plain_name(use.after[0].inside):
                seen.add("called")
            if texts(use.before) in (["1", "-"], ["1", "+"]) and not _is_a_factor(use):
                seen.add("scalar")
            before, after = use.before[-1:], use.after[:1]
            if any(t.is_name or t.text == "(" for t in after) or any(
                t.text[-1:].isupper() or t.text == "(" for t in before
            ):
                seen.add("multiplied")
            if name.letter in ("I", "1") and name.lower:
                self._mark(use.scripts.lower, "size")
        for level in levels(tokens):
            for k, token in enumerate(level):
                self._note_operator(token, level, k)
        counts = self.counts | self._knowledge.counts
        for name in (name for name in names_in(tokens) if name.is_matrix_entry):
            ends = [counts.get(index, "") for index in name.lower.replace(",", "")]
            if all(ends):
                self.ranges.setdefault(name.stem, ends)

    def _mark(self, tokens: Tokens, how: str) -> None:
        for name in names_in(tokens):
            self._seen[name.key].add(how)

    def _note_operator(self, token: Token, level: Tokens, k: int) -> None:
        if token.text in (r"\|", r"\langle"):
            for term in split(token.inside, ",", "+", "-"):
                if name := plain_name(term):
                    self._seen[name.key].add("array")
        elif token.text in (r"\sum", r"\prod") or token.text in averages.NAMES:
            scripts, end = scripts_after(level, k)
            rest = level[end:]
            if token.is_name:
                self._mark(rest[:1], "averaged")
                if texts(rest[:1]) == ["["] and plain_name(rest[0].inside):
                    self._mark(rest[:1], "averaged alone")
            elif texts(scripts.lower[1:]) != ["=", "1"]:
                self._mark(scripts.upper, "size")
            elif scripts.upper:
                index, count = scripts.lower[0].text, written(scripts.upper)
                self._mark(scripts.upper, "size")
                self.counts[index] = count
                self.counts.setdefault("i", count)
                members = (n for n in names_in(split(rest, "=")[0]) if n.lower == index)
                self.counts |= {name.stem + "_#": count for name in members}
        elif token.text == r"\cdot" and k > 0 and {*texts(level[k - 1 : k + 2 : 2])} <= {*"qkuvwx"}:
            self._mark(level[k - 1 : k + 2], "array")
        elif token.text == "!":
            self._mark(level[max(0, k - 1) : k], "size")
        elif token.text == r"\binom":
            self._mark(level[k + 1 : k + 3], "size")

    def is_size(self, name: Name, introduced: bool) -> bool:
        usual = name.text in ("n", "N") or (name.text == "m" and not introduced)
        return self.seen(name, "size") or (usual and not self.seen(name, "array"))

    def kinds(self, name: Name, among_arrays: bool) -> list[Kind]:
        """The likelier kind first. Where both fit, an array is the wider claim."""
        array: Kind = "matrix" if name.is_capital else "vector"
        if self.seen(name, "array") or name.is_bold:
            return [array, "vector"] if name.is_capital and not name.is_bold else [array]
        factor = name.is_capital and name.letter not in "LT" and self.seen(name, "multiplied")
        usual = factor or name.letter in _USUALLY_VECTORS
        if not among_arrays or self.seen(name, "scalar"):
            return ["scalar"]
        return [array, "scalar"] if usual and not name.is_member else ["scalar", array]


def _is_a_factor(use: Use) -> bool:
    return bool(use.scripts.upper) or any(t.is_name or t.kind == "group" for t in use.after[:1])
