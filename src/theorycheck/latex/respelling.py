"""Tokens back to text, and loose spellings to the ones that the reader knows."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import pairwise

from theorycheck.latex import vocabulary as V
from theorycheck.latex.ellipses import without_dots
from theorycheck.latex.groups import group, has, levels, mentions, sign, texts
from theorycheck.latex.source import Source, Token, Tokens
from theorycheck.latex.tokens import tokenize

_FENCES = {"|": (r"\lvert ", r" \rvert"), r"\|": (r"\lVert ", r" \rVert")}
_FENCES[r"\left."] = (r"\left. ", r" \right|")
_BREAKS = V.RELATIONS | V.SEPARATORS | {"+", "-", r"\quad"}


def written(tokens: Tokens) -> str:
    """Text that reads as the same tokens."""
    out = []
    for k, token in enumerate(tokens):
        text, before = token.text, tokens[k - 1]
        if token.kind == "group":
            opener, closer = _FENCES.get(text, (text + " " * text[-1].isalpha(), token.close))
            text = opener + written(token.inside) + closer
        elif token.kind in ("text", "error"):
            text = token.typed if token.kind == "error" else rf"\text{{ {token.words} }}"
            text = token.text if token.word else text
        scripted = k > 0 and before.text in ("^", "_") and token.is_name and len(text) > 1
        argument = r"\frac" in texts(tokens[max(0, k - 2) : k]) or (k and before.text == r"\sqrt")
        if scripted or (argument and token.kind != "group"):
            text = f"{{{text}}}"
        negated = before.text == "-" and (k < 2 or tokens[k - 2].text in V.RELATIONS)
        if k and not (argument or negated or _is_tight(before, token)):
            out.append(" ")
        out.append(text)
    return "".join(out)


def _is_tight(before: Token, token: Token) -> bool:
    if before.text in ("^", "_") or token.text in ("^", "_", "'", ",", "!"):
        return True
    if all(t.kind == "digit" or t.text == "." for t in (before, token)):
        return before.end == token.start or before.start == token.start
    return token.text in ("(", "{") and before.text not in _BREAKS


def tokens_of(text: str) -> list[Token]:
    return tokenize(Source(text, "<inferred>"))


def at_every_level(tokens: Tokens, rule: Callable[[list[Token]], list[Token]]) -> list[Token]:
    return rule(
        [t.but(inside=tuple(at_every_level(t.inside, rule))) if t.inside else t for t in tokens]
    )


def renamed(tokens: Tokens, names: dict[str, str]) -> list[Token]:
    def rule(level: list[Token]) -> list[Token]:
        return [t.but(text=names[t.text]) if t.text in names else t for t in level]

    return at_every_level(tokens, rule)


def respelled(tokens: Tokens) -> list[Token]:
    return at_every_level(
        tokens, lambda level: without_dots(with_subscripts(_marked(_unwrapped(level))))
    )


def _marked(level: list[Token]) -> list[Token]:
    r"""Nobody raises a letter to the power 0: `\beta^0` is the name `\beta_0`."""
    out = list(level)
    for k, token in enumerate(level[2:], 2):
        named = level[k - 2].is_name and level[k - 2].text != "e" and level[k - 1].text == "^"
        alone = "_" not in texts([*level[k - 3 : k - 2], *level[k + 1 : k + 2]])
        if named and alone and texts(token.inside or [token]) == ["0"]:
            out[k - 1] = level[k - 1].but(text="_")
    return out


def with_variable_of_integration(tokens: list[Token]) -> list[Token]:
    """`[F]_a^b` as `[F]_{x=a}^b`, in a display whose integrals are all over x."""
    variables = {
        letter.text: letter
        for level in levels(tokens)
        if has(level, (r"\int",))
        for d, letter in pairwise(level)
        if d.text in ("d", r"\mathrm{d}") and letter.is_name
    }
    if len(variables) != 1:
        return tokens
    (variable,) = variables.values()

    def rule(level: list[Token]) -> list[Token]:
        for k, token in enumerate(level[:-4]):
            marks = texts(level[k + 1 : k + 4 : 2])
            is_bracket = token.text in ("[", r"\left.") and mentions(token.inside, variable.text)
            if is_bracket and sorted(marks) == ["^", "_"]:
                at = k + 2 + 2 * marks.index("_")
                start = level[at].inside or [level[at]]
                if not has(start, ("=",)):
                    level[at] = group(level[at], "{", [variable, sign(token, "="), *start])
        return level

    return at_every_level(tokens, rule)


def _unwrapped(level: list[Token]) -> list[Token]:
    """Without the braces that a macro leaves round a name and its script, or round a relation."""
    out: list[Token] = []
    for k, token in enumerate(level):
        inside, around = token.inside, texts([*level[max(0, k - 2) : k], *level[k + 1 : k + 2]])
        scripted = len(inside) == 3 and inside[0].is_name and inside[1].text in ("^", "_")
        argument = k > 0 and (level[k - 1].text in ("^", "_", r"\sqrt") or r"\frac" in around[:2])
        clash = scripted and texts(level[k + 1 : k + 2]) == [inside[1].text]
        spare = scripted and not clash and r"\binom" not in around
        out += inside if token.text == "{" and spare and not argument else [token]
    return out


def with_subscripts(level: list[Token]) -> list[Token]:
    """`x^{(i)}` is `x_i`, and `x^{(i)}_j` is `(x_i)_j`."""
    out, k = [], 0
    while k < len(level):
        name, scripts = level[k], level[k + 1 : k + 5]
        marks = texts(scripts[::2])
        found = dict(zip(marks, scripts[1::2], strict=False)) if name.is_name else {}
        both = set(marks) == {"^", "_"} and len(scripts) == 4
        upper = found.get("^") if both or marks[:1] == ["^"] else None
        is_order = upper is not None and not both and _is_order(upper, level[k + 3 : k + 4])
        if upper is None or name.word or is_order or not _is_a_label(name, upper.inside):
            out.append(name)
            k += 1
            continue
        label, *rest = upper.inside
        member = [name, sign(upper, "_"), group(upper, "{", label.inside)]
        if both:
            member = [group(name, "(", member), sign(upper, "_"), found["_"]]
        out += member + ([sign(upper, "^"), group(upper, "{", rest)] if rest else [])
        k += 5 if both else 3
    return out


def _is_a_label(name: Token, upper: Tokens) -> bool:
    r"""As in `x^{(i)\top}` and `w^{(t+1)}`, but not in `x^{(n-1)/2}`, `p^{(1-y)}` or `e^{(x)}`."""
    if texts(upper[:1]) != ["("]:
        return False
    label, rest = written(upper[0].inside), written(upper[1:]).replace(" ", "")
    if name.text == "e":
        return bool(re.fullmatch(r"[ijklt](?: [+-] 1)?|\d", label)) and rest in ("", *V.TRANSPOSES)
    is_arithmetic = re.search(r"[+-] ?[^\d\s]|/|\\frac|^\d+ ?[A-Za-z\\]", label)
    return not is_arithmetic and rest in ("", "2", "-1", "*", "'", r"\prime", *V.TRANSPOSES)


def _is_order(upper: Token, after: Tokens) -> bool:
    """As in `f^{(3)}(x)`."""
    label = [token.text for part in upper.inside for token in part.inside]
    return label in (["3"], ["4"]) and texts(after) == ["("]
