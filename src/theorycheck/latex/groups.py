"""Pairing brackets into groups, and cutting lists of tokens.

A plain bar may open, close or mean "given". Of all pairings that leave an expression between each
two bars, the flattest is taken, so `|a| b |c|` has three factors.
"""

from __future__ import annotations

from collections.abc import Container, Iterator

from theorycheck.latex import vocabulary as V
from theorycheck.latex.source import Token, Tokens

MAX_NESTING = 40
TOO_DEEP = f"the formula is nested more than {MAX_NESTING} levels deep"
_MAX_NESTED_BARS = 6

# For each closing bracket, the brackets that it may close. Intervals mix round and square.
_CLOSES = {
    "}": ("{",),
    ")": ("(", "["),
    "]": ("[", "("),
    r"\}": (r"\{",),
    r"\rangle": (r"\langle",),
    r"\rfloor": (r"\lfloor",),
    r"\rceil": (r"\lceil",),
    r"\rvert": (r"\lvert", r"\left."),
    r"\rVert": (r"\lVert",),
}
_OPENERS = {opener for openers in _CLOSES.values() for opener in openers}
_COLUMNS = (r"\begin{array}", r"\begin{aligned}")
_BARS = {r"\lvert": "|", r"\lVert": r"\|"}
_BREAKS = V.RELATIONS | V.IMPLICATIONS | {";", r"\mid"}
_BETWEEN = _BREAKS | V.OPERATIONS | V.SEPARATORS | {"^", "_"}


def grouped(tokens: Tokens) -> list[Token]:
    out: list[Token] = []
    opened: list[int] = []
    for token in tokens:
        if token.text in _OPENERS or token.text.startswith(r"\begin{"):
            if len(opened) == MAX_NESTING:
                token = token.as_error(TOO_DEEP)
            else:
                opened.append(len(out))
            out.append(token)
        elif token.text in _CLOSES or token.text.startswith(r"\end{"):
            _close(token, out, opened)
        else:
            out.append(token)
    _abandon(out, opened, 0)
    return _with_bars(out)


def _close(token: Token, out: list[Token], opened: list[int]) -> None:
    wanted = _CLOSES.get(token.text, (token.text.replace("end", "begin", 1),))
    hard = token.text == "}" or token.text.startswith(r"\end")
    for level in reversed(range(len(opened))):
        opener = out[opened[level]]
        if opener.text in wanted:
            _abandon(out, opened, level + 1)
            start = opened.pop()
            text = _BARS.get(opener.text, opener.text)
            out[start:] = [_group(opener.but(text=text), _with_bars(out[start + 1 :]), token)]
            return
        if not hard and (opener.text == "{" or opener.text.startswith(r"\begin")):
            break
    if token.text == r"\rvert":
        out.append(token.but(text="|"))  # it may mean "evaluated at"
    else:
        out.append(token.as_error(f"{token.typed} closes nothing"))


def _abandon(out: list[Token], opened: list[int], level: int) -> None:
    while len(opened) > level:
        k = opened.pop()
        if out[k].text == r"\left.":
            del out[k]
        elif out[k].text == r"\{" and has(out[k + 1 : k + 2], _COLUMNS):
            rows = out[k + 1].inside[out[k + 1].text == r"\begin{array}" :]
            out[k : k + 2] = [
                out[k + 1].but(text=r"\begin{cases}", inside=rows, close=r"\end{cases}")
            ]
        else:
            out[k] = out[k].as_error(f"{out[k].typed} is never closed")


def _group(opener: Token, inside: Tokens, closer: Token) -> Token:
    if opener.text != "{" and not opener.text.startswith(r"\begin"):
        inside = [token for token in inside if token.text not in ("&", r"\\", r"\quad")]
    if opener.text == "|" and texts(inside) == ["|"]:
        opener, inside = opener.but(text=r"\|"), inside[0].inside
    if opener.text == "{" and len(inside) == 1 and (inside[0].is_name or inside[0].text == "{"):
        return inside[0].but(start=opener.start, end=closer.end)  # as macros leave them
    return opener.through(closer).but(kind="group", inside=tuple(inside), close=closer.text)


def _is_bar(token: Token) -> bool:
    return token.kind == "sign" and token.text in ("|", r"\|")


def _with_bars(tokens: list[Token]) -> list[Token]:
    if any(
        token.text == r"\mid" and (k == 0 or tokens[k - 1].text in V.RELATIONS | V.OPERATIONS)
        for k, token in enumerate(tokens)
    ):
        # Nothing stands before it that could be conditioned, so the author means a plain bar.
        tokens = [t.but(text="|") if t.text == r"\mid" else t for t in tokens]
    if not any(map(_is_bar, tokens)):
        return tokens
    out: list[Token] = []
    for part, after in pieces(tokens, _BREAKS):
        out += _paired(part) + ([after] if after else [])
    return out


def _roles(tokens: Tokens) -> str | None:
    """A letter for each bar, or None if they do not pair up.

    o opens, c closes, g is "given" or parts two laws, and e is "evaluated at".
    """
    # A state is the open bars, and whether an operand has just ended.
    best: dict[tuple[tuple[str, ...], bool], tuple[int, str]] = {((), False): (0, "")}
    for k, token in enumerate(tokens):
        following = tokens[k + 1].text if k + 1 < len(tokens) else ","
        starts = following == "-" or not (following in _BETWEEN or following in ("!", "'"))
        operand = token.text not in _BETWEEN or (k > 0 and tokens[k - 1].text in ("^", "_"))
        moves = []
        for (stack, ended), (cost, roles) in best.items():
            if not _is_bar(token):
                moves.append(((stack, operand), cost, roles))
                continue
            if ended and stack[-1:] == (token.text,):
                moves.append(((stack[:-1], True), cost, roles + "c"))
            if starts and len(stack) < _MAX_NESTED_BARS:
                # A minus just after a bar is far likelier to subtract than to negate.
                price = len(stack) + 100 * (ended and following == "-")
                moves.append((((*stack, token.text), False), cost + price, roles + "o"))
            if ended and starts and not stack:
                moves.append((((), False), cost + 10_000, roles + "g"))
            if ended and following in ("_", "^") and not stack and token.text == "|":
                moves.append((((), True), cost + 10_000, roles + "e"))
        best = {}
        for state, cost, roles in moves:
            best[state] = min(best.get(state, (cost, roles)), (cost, roles))
    return min((way for (stack, _), way in best.items() if not stack), default=(0, None))[1]


def _paired(tokens: Tokens) -> list[Token]:
    roles = _roles(tokens)
    if roles is None:
        return [t.as_error("these bars do not pair up") if _is_bar(t) else t for t in tokens]
    out: list[Token] = []
    opened: list[int] = []
    remaining = iter(roles)
    for token in tokens:
        role = next(remaining) if _is_bar(token) else ""
        if role == "c":
            opener, *inside = out[opened[-1] :]
            out[opened.pop() :] = [_group(opener, inside, token)]
            continue
        if role == "o":
            opened.append(len(out))
        elif role == "g":
            token = token.but(text=r"\mid" if token.text == "|" else r"\parallel")
        elif role == "e":
            start = _start_of_term(out)
            if start is None:
                token = token.as_error("it is not clear what this bar applies to: add brackets")
            else:
                opener = out[start].but(text=r"\left.")
                out[start:] = [_group(opener, out[start:], token.but(text=r"\rvert"))]
                continue
        out.append(token)
    return out


def _start_of_term(tokens: Tokens) -> int | None:
    """Where the operand of "evaluated at" starts, unless that may be a sum or its last term."""
    start = next((k for k, token in enumerate(tokens) if token.text not in ("&", r"\quad")), 0)
    return None if len(split(tokens[start + 1 :], "+", "-", ",", r"\\", r"\quad")) > 1 else start


def group(like: Token, opener: str, inside: Tokens) -> Token:
    """A new group, which points at the same place as `like`."""
    close = "}" if opener == "{" else ")"
    return like.but(kind="group", text=opener, inside=tuple(inside), close=close, words="")


def sign(like: Token, text: str) -> Token:
    return Token("sign", text, like.source, like.start, like.end)


def texts(tokens: Tokens) -> list[str]:
    return [token.text for token in tokens]


def has(tokens: Tokens, signs: Container[str]) -> bool:
    """Whether one of `signs` stands outside all brackets."""
    return any(token.text in signs for token in tokens)


def pieces(tokens: Tokens, signs: Container[str]) -> Iterator[tuple[list[Token], Token | None]]:
    """The runs between `signs`, each with the sign that ends it."""
    run: list[Token] = []
    for token in tokens:
        if token.text in signs and not (run and run[-1].text in ("^", "_")):
            yield run, token
            run = []
        else:
            run.append(token)
    yield run, None


def split(tokens: Tokens, *signs: str) -> list[list[Token]]:
    return [run for run, _ in pieces(tokens, signs)]


def cut(tokens: Tokens, signs: Container[str]) -> tuple[list[Token], Token | None, Tokens]:
    """What stands before the first of `signs`, that sign, and what follows it."""
    before, found = next(pieces(tokens, signs))
    return before, found, tokens[len(before) + 1 :]


def levels(tokens: Tokens) -> Iterator[Tokens]:
    """The list itself and the inside of every group, at any depth."""
    yield tokens
    for token in tokens:
        if token.inside:
            yield from levels(token.inside)


def length(tokens: Tokens) -> int:
    return sum(map(len, levels(tokens)))


def mentions(tokens: Tokens, text: str) -> bool:
    return any(has(level, (text,)) for level in levels(tokens))


def spanning(tokens: Tokens) -> Token | None:
    return tokens[0].through(tokens[-1]) if tokens else None
