"""Tokens back to text, and loose spellings to the ones that the reader knows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from theorycheck.latex import vocabulary as V
from theorycheck.latex.groups import pieces, texts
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
        [
            replace(t, inside=tuple(at_every_level(t.inside, rule))) if t.inside else t
            for t in tokens
        ]
    )


def renamed(tokens: Tokens, names: dict[str, str]) -> list[Token]:
    def rule(level: list[Token]) -> list[Token]:
        return [replace(t, text=names[t.text]) if t.text in names else t for t in level]

    return at_every_level(tokens, rule)


def respelled(tokens: Tokens) -> list[Token]:
    return at_every_level(tokens, lambda level: _with_sums(_with_subscripts(_unwrapped(level))))


def _group(like: Token, opener: str, inside: Tokens) -> Token:
    close = "}" if opener == "{" else ")"
    return replace(like, kind="group", text=opener, inside=tuple(inside), close=close, words="")


def _sign(like: Token, text: str) -> Token:
    return Token("sign", text, like.source, like.start, like.end)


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


def _with_subscripts(level: list[Token]) -> list[Token]:
    """`x^{(i)}` is `x_i`, and `x^{(i)}_j` is `(x_i)_j`."""
    out, k = [], 0
    while k < len(level):
        name, scripts = level[k], level[k + 1 : k + 5]
        marks = texts(scripts[::2])
        found = dict(zip(marks, scripts[1::2], strict=False)) if name.is_name else {}
        both = set(marks) == {"^", "_"} and len(scripts) == 4
        upper = found.get("^") if both or marks[:1] == ["^"] else None
        if upper is None or texts(upper.inside[:1]) != ["("] or name.word:
            out.append(name)
            k += 1
            continue
        label, *rest = upper.inside
        member = [name, _sign(upper, "_"), _group(upper, "{", label.inside)]
        if both:
            member = [_group(name, "(", member), _sign(upper, "_"), found["_"]]
        out += member + ([_sign(upper, "^"), _group(upper, "{", rest)] if rest else [])
        k += 5 if both else 3
    return out


def _with_sums(level: list[Token]) -> list[Token]:
    r"""`a_1 + \dots + a_n` is a sum, if its first terms are the last one with n = 1, 2."""
    terms = list(pieces(level, _BREAKS))
    for k, (term, sign) in enumerate(terms[1:-1], 1):
        if texts(term) != [r"\dots"] or sign is None or sign.text != "+":
            continue
        last = terms[k + 1][0]
        marked = [j + 1 for j, t in enumerate(last[:-1]) if t.text == "_" and last[j + 1].is_name]
        for start in (k - 1, k - 2):
            if start < 0 or len({last[j].text for j in marked}) != 1:
                continue
            signs = [s.text if s else "" for _, s in terms[max(0, start - 1) : k]]
            given = [written(t).replace("{", "").replace("}", "") for t, _ in terms[start:k]]
            wanted = [_with_index(last, marked, str(n + 1)) for n in range(k - start)]
            plain = [written(t).replace("{", "").replace("}", "") for t in wanted]
            if given != plain or "-" in signs or set(signs[start > 0 :]) != {"+"}:
                continue
            count = last[marked[0]]
            index = replace(count, text=r"\ell")
            head = [_sign(sign, r"\sum"), _sign(sign, "_"), index, _sign(sign, "^"), count]
            first = sum(len(t) + 1 for t, _ in terms[:start])
            stop = sum(len(t) + 1 for t, _ in terms[: k + 2]) - 1
            whole = head + _with_index(last, marked, r"\ell")
            return level[:first] + whole + _with_sums(level[stop:])
    return level


def _with_index(term: Tokens, places: list[int], index: str) -> list[Token]:
    return [replace(t, text=index) if k in places else t for k, t in enumerate(term)]
