"""From text to a tree of tokens, in three passes: cut, standardise, group.

Nothing here raises for bad input. A fault becomes an error token, which spoils only the expression
that holds it.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from theorycheck.latex import vocabulary as V
from theorycheck.latex.groups import MAX_NESTING, TOO_DEEP, grouped, has, texts
from theorycheck.latex.source import Source, Token, TokenKind

MAX_CHARACTERS = 200_000
TOO_LONG = f"a formula may have at most {MAX_CHARACTERS:,} characters"
_PIECE = re.compile(
    r"(?P<blank>[\s\u00ad\u200b-\u200f\u2060-\u2062\ufeff]+|%[^\n]*"
    r"|\\(?:[hm]skip|m?kern) ?-?[\d.]{1,9} ?[a-z]{2}|\\l?eqno ?\([\w.*]{0,20}\)"
    r"|\(\\#eq:[\w:/-]{1,99}\)|(?<=\n):(?:label|name|nowrap):[^\n]*)"
    r"|\\(?:begin|end)\s*\{(?P<environment>[A-Za-z]+)\*?\}"
    r"|(?P<row>\\\\\*?(?:\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?)"
    r"|(?P<bare>(?<![A-Za-z_^])"
    r"(?:(?:exp|log|ln|sin|cos|tan|tanh|max|min|det|tr|Tr|[Vv]ar|[Cc]ov|sqrt|diag|rank|trace|Pr"
    r"|Bin(?:omial)?|Bern(?:oulli)?|Poisson|Normal|Unif(?:orm)?|Exp|Beta|Gamma|[Bb]ias"
    r"|sign|sgn|[Cc]orr|logit|softmax|sigmoid)(?= ?(?:\\[,;] ?)?(?:[(\[]|\\left|\\[Bb]ig|\\\{))"
    r"|(?:log|ln|exp|sin|cos)(?=[ |]|\\[,;a-z])|(?:arg)?(?:min|max)(?=_)"
    r"|(?:[RTE]SS|SS[ERTBW]|R?MSE|SNR|[AB]IC|ELBO|GCV)(?![A-Za-z])|[SM]S(?=_)))"
    rf"|(?P<raised>[{''.join(V.RAISED)}]+)|(?P<lowered>[{''.join(V.LOWERED)}]+)"
    rf"|[^\W\d_][{''.join(V.COMBINING)}]"
    r"|\\[A-Za-z]+|\\.|:=|=:|(?<!\\left)<=|(?<!\\right)>=|\.\.\.|.",
    re.DOTALL,
)
_SIDED = {
    "l": {"|": r"\lvert", r"\|": r"\lVert", "<": r"\langle", ".": r"\left."},
    "r": {"|": r"\rvert", r"\|": r"\rVert", ">": r"\rangle", ".": ""},
    "m": {"|": r"\mid"},
}
_BOLD_OPERATORS = {"Pr", "Prob", "Var", "var", "Cov", "cov", "tr", "Tr", "diag", "rank", "det"}
_POINTS = {"pt": 1, "mm": 2.85, "ex": 4.3, "em": 10, "cm": 28.5, "in": 72.3}
_SIDE_OF = {r"\left": "l", r"\right": "r", r"\middle": "m"}


def tokenize(
    source: Source, start: int = 0, end: int | None = None, margin: int = 0
) -> list[Token]:
    """`margin` is how many `>` start each line, as they do in a Markdown quotation."""
    end = len(source.text) if end is None else end
    if end - start > MAX_CHARACTERS:
        return [Token("error", "", source, start, end, TOO_LONG)]
    pieces = list(_cut(source, start, end, margin))
    return grouped(_Speller(pieces).between(0, len(pieces), 0))


def _classified(text: str) -> tuple[TokenKind, str]:
    text = V.STANDARD.get(text, text)
    if text in V.OPERATOR_NAMES:
        return "name", rf"\mathrm{{{text[1:]}}}"
    if text in V.GREEK or (text.isascii() and text.isalpha()) or re.match(r"\\math\w+\{", text):
        return "name", text
    return "digit" if text in "0123456789" else "sign", text


@lru_cache(maxsize=1024)
def _standard(piece: str, group: str | None) -> list[tuple[TokenKind, str]]:
    """The tokens for a piece that this group of `_PIECE` has matched."""
    spelt = [piece]
    if group == "environment":
        spelt = [re.sub(r"[\s*]", "", piece)]
    elif group == "row":
        spelt = [r"\\"]
    elif group == "raised":
        spelt = ["^", "{", *(V.RAISED[c] for c in piece), "}"]
    elif group == "lowered":
        spelt = ["_", "{", *(V.LOWERED[c] for c in piece), "}"]
    elif (apart := unicodedata.normalize("NFD", piece))[1:] in V.COMBINING:
        spelt = [V.COMBINING[apart[1]], apart[0]]
    elif piece == "½":
        spelt = [r"\frac", "1", "2"]
    return list(map(_classified, spelt))


def _cut(source: Source, start: int, end: int, margin: int) -> Iterator[Token]:
    marks = 0
    for match in _PIECE.finditer(source.text, start, end):
        piece, group = match[0], match.lastgroup
        if group == "blank":
            marks = margin if "\n" in piece else marks
            continue
        marks = marks - 1 if piece == ">" else -1
        if group == "bare":
            yield Token("name", rf"\mathrm{{{piece}}}", source, *match.span(), V.BARE)
        elif marks < 0:
            for kind, text in _standard(piece, group):
                yield Token(kind, text, source, match.start(), match.end())


class _Speller:
    """Drops what only affects the look, and joins fonts and accents to their letters."""

    def __init__(self, pieces: list[Token]) -> None:
        self.pieces = pieces
        self.partner: dict[int, int] = {}
        opened: list[int] = []
        for k, piece in enumerate(pieces):
            if piece.text == "{":
                opened.append(k)
            elif piece.text == "}" and opened:
                self.partner[opened.pop()] = k

    def between(self, k: int, end: int, depth: int) -> list[Token]:
        if depth > MAX_NESTING and k < end:
            return [self.pieces[k].as_error(TOO_DEEP)]
        out: list[Token] = []
        while k < end:
            tokens, k = self._one(k, end, depth)
            for token in tokens:
                out.append(token)
                if token.text in _ENDS_OF_JOINED:
                    _join_last(out)
        return out

    def _text(self, k: int, end: int) -> str:
        return self.pieces[k].text if k < end else ""

    def _extent(self, k: int, end: int) -> tuple[int, int, int]:
        """Where the argument at `k` starts and stops, and where the next thing starts."""
        if k in self.partner:
            return k + 1, self.partner[k], self.partner[k] + 1
        stop = k
        while self._text(stop, end) in _MARKS:
            stop += 1
        stop = min(self.partner.get(stop, stop) + 1, end)
        return k, stop, stop

    def _one(self, k: int, end: int, depth: int) -> tuple[list[Token], int]:
        token, text = self.pieces[k], self.pieces[k].text
        k += 1
        if text in V.INVISIBLE:
            return [], k
        if text in V.SIZES:
            return self._delimiter(token, k, end)
        if text == "{" and k - 1 in self.partner and self._text(k, end) in V.FONT_SWITCHES:
            stop = self.partner[k - 1]
            font = token.but(text=V.FONT_SWITCHES[self._text(k, end)])
            letters = self.between(k + 1, stop, depth + 1)
            return _marked(font.through(self.pieces[stop]), letters), stop + 1
        if text in V.FONT_SWITCHES and depth:  # it opens the argument of another command
            font = token.through(self.pieces[end - 1]).but(text=V.FONT_SWITCHES[text])
            return _marked(font, self.between(k, end, depth + 1)), end
        if text == r"\not" and self._text(k, end) in V.RELATIONS:
            negated = r"\ne" if self._text(k, end) == "=" else r"\notin"
            return [token.through(self.pieces[k]).but(text=negated)], k + 1
        if text not in _WITH_ARGUMENT:
            return [token], k
        if text in (r"\operatorname", r"\tag", r"\hspace") and self._text(k, end) == "*":
            k += 1
        first, stop, k = self._extent(k, end)
        whole = token.through(self.pieces[k - 1])
        if text == r"\hspace" and _is_wide("".join(texts(self.pieces[first:stop]))):
            return [whole.but(text=r"\quad")], k
        if text in V.INVISIBLE_WITH_ARGUMENT:
            return [], k
        if text == r"\xlongequal":
            return [whole.but(text="=", words=_note(self.between(first, stop, depth + 1)))], k
        if text in V.TEXT:
            return self._prose(whole, first, stop, depth), k
        if text in (r"\overset", r"\underset"):
            return self._stacked(whole, self.between(first, stop, depth + 1), k, end, depth)
        argument = self.between(first, stop, depth + 1)
        if text in (r"\underbrace", r"\overbrace"):
            if self._text(k, end) == ("_" if text == r"\underbrace" else "^"):
                k = self._extent(k + 1, end)[2]
            is_relation = len(argument) == 1 and argument[0].text in V.RELATIONS
            return (argument if is_relation else _braced(whole, argument)), k
        if text == r"\ensuremath":
            return argument, k
        if text in V.WRAPPERS:
            return (argument if len(argument) < 2 else _braced(whole, argument)), k
        return _marked(whole, argument), k

    def _delimiter(self, size: Token, k: int, end: int) -> tuple[list[Token], int]:
        side = _SIDE_OF.get(size.text, size.text[-1])
        if k == end:
            return [size], k
        text = _SIDED.get(side, {}).get(self._text(k, end), self._text(k, end))
        if text == ".":
            text = r"\left."
        return ([self.pieces[k].but(text=text, start=size.start)] if text else []), k + 1

    def _prose(self, whole: Token, first: int, stop: int, depth: int) -> list[Token]:
        """Words, with any `$...$` among them as mathematics."""
        dollars = [k for k in range(first, stop) if self.pieces[k].text == "$"]
        out: list[Token] = []
        for turn, (a, b) in enumerate(zip([first - 1, *dollars], [*dollars, stop], strict=True)):
            if turn % 2:
                out += self.between(a + 1, b, depth + 1)
            elif a + 1 < b:
                typed = self.pieces[a + 1].through(self.pieces[b - 1]).typed
                words = re.sub(r"~|\\[ ,;]", " ", typed).strip()
                words = re.sub(r"^arg (min|max)$", r"arg\1", words)
                text = rf"\mathrm{{{words}}}" if words.isalpha() else r"\text"
                out += [whole.but(kind="text", text=text, words=words)] if words else []
        return out

    def _stacked(
        self, whole: Token, note: list[Token], k: int, end: int, depth: int
    ) -> tuple[list[Token], int]:
        first, stop, k = self._extent(k, end)
        base = self.between(first, stop, depth + 1)
        whole = whole.through(self.pieces[k - 1])
        if len(base) == 1 and base[0].text in V.RELATIONS:
            return [whole.but(text=base[0].text, words=_note(note))], k
        if r"\times" in texts(note) and not has(note, V.RELATIONS):  # it only shows the shape
            return (base if len(base) == 1 else _braced(whole, base)), k
        is_operator = len(base) == 1 and (base[0].word or base[0].text.endswith(("{E}", "{P}")))
        if is_operator and whole.text == r"\underset":
            return [base[0], whole.but(text="_"), *_braced(whole, note)], k
        return [whole.as_error(f"{whole.typed} is not understood")], k


_MARKS = V.FONTS | V.ACCENTS | V.UPRIGHT
_WITH_ARGUMENT = (
    V.INVISIBLE_WITH_ARGUMENT
    | V.TEXT
    | V.WRAPPERS
    | _MARKS
    | V.commands("overset underset underbrace overbrace ensuremath xlongequal")
)
_JOINED = {
    (":", "="): ":=",
    (r"\perp", r"\perp"): r"\perp",
    (r"\mathrm{arg}", r"\mathrm{min}"): r"\mathrm{argmin}",
    (r"\mathrm{arg}", r"\mathrm{max}"): r"\mathrm{argmax}",
    (r"\mathbb{V}", r"\mathrm{ar}"): r"\mathrm{Var}",
    (r"\mathbb{V}", "a", "r"): r"\mathrm{Var}",
    (r"\mathbb{C}", r"\mathrm{ov}"): r"\mathrm{Cov}",
    (r"\mathbb{C}", "o", "v"): r"\mathrm{Cov}",
}
_ENDS_OF_JOINED = {texts[-1] for texts in _JOINED}


def _join_last(tokens: list[Token]) -> None:
    """Make one token of the last few, if they spell one sign or word."""
    for count in (2, 3):
        if text := _JOINED.get(tuple(texts(tokens[-count:]))):
            tokens[-count:] = [tokens[-count].through(tokens[-1]).but(text=text)]
            return


def _is_wide(length: str) -> bool:
    r"""Whether a space is at least a `\quad`."""
    match = re.fullmatch(r"(\d+\.?\d*|\.\d+)([a-z]{2})", length)
    return match is not None and float(match[1]) * _POINTS.get(match[2], 0) >= _POINTS["em"]


def _note(tokens: list[Token]) -> str:
    """What is written above or below a relation."""
    if len(tokens) == 1 and tokens[0].words:
        return tokens[0].words
    return tokens[0].through(tokens[-1]).typed if tokens else ""


def _braced(whole: Token, tokens: list[Token]) -> list[Token]:
    return [whole.but(text="{"), *tokens, whole.but(text="}")]


def _marked(mark: Token, letters: list[Token]) -> list[Token]:
    """A font or an accent with its argument, as one name."""
    while len(letters) > 2 and (letters[0].text, letters[-1].text) == ("{", "}"):
        letters = letters[1:-1]
    spelt = "".join(letter.word or letter.text for letter in letters)
    if spelt == r"\top" or (mark.text in V.UPRIGHT and re.fullmatch(r"\\[A-Za-z{}]+", spelt)):
        return letters  # as \operatorname{\mathbb{E}} is
    if mark.text in (r"\mathbf", r"\mathbb") and spelt in _BOLD_OPERATORS:
        return [mark.but(kind="name", text=rf"\mathrm{{{spelt}}}")]
    if mark.text in V.UPRIGHT or (mark.text == r"\mathsf" and spelt.isalpha()):
        if re.fullmatch(r"[A-Za-z][A-Za-z0-9]*", spelt):
            font = r"\mathsf" if mark.text == r"\mathsf" and len(spelt) == 1 else r"\mathrm"
            return [mark.but(kind="name", text=f"{font}{{{spelt}}}")]
        if re.fullmatch(r"[A-Za-z.()-]+", spelt):
            return [mark.but(kind="text", text=r"\text", words=spelt)]
    elif len(letters) == 1 and letters[0].kind in ("name", "digit"):
        # Accents go outside, so that the order in which they were typed does not matter.
        accent, _, letter = letters[0].text.partition("{")
        if mark.text in V.FONTS and accent in V.ACCENTS:
            return [mark.but(kind="name", text=f"{accent}{{{mark.text}{{{letter}}}")]
        return [mark.but(kind="name", text=f"{mark.text}{{{letters[0].text}}}")]
    elif texts(letters[1:2]) in (["_"], ["^"]) and _has_only_scripts(mark, letters):
        return [*_marked(mark, letters[:1]), *letters[1:]]
    elif mark.text in (r"\mathbf", r"\boldsymbol") and not any(t.kind == "text" for t in letters):
        return list(_in_bold(mark, letters))
    return [mark.as_error(f"{mark.typed[:60]} is not a name: a font or an accent takes one letter")]


def _has_only_scripts(mark: Token, letters: list[Token]) -> bool:
    r"""`\hat{x_i}` is `\hat{x}_i`, whereas `\bar{x^2}` is the mean of the squares."""
    parts = grouped(letters)
    signs = texts(parts[1::2])
    if len(parts) % 2 == 0 or signs not in (["_"], ["^"], ["_", "^"], ["^", "_"]):
        return False
    return signs == ["_"] or mark.text in V.FONTS or mark.text == r"\hat"


def _in_bold(mark: Token, tokens: list[Token]) -> Iterator[Token]:
    """A whole expression set in bold: each letter is, apart from those of scripts."""
    depth, before = 0, ""
    for token in tokens:
        depth += token.text == "{" and (depth > 0 or before in ("^", "_"))
        plain = depth or before in ("^", "_") or token.kind != "name" or token.word
        depth -= token.text == "}" and depth > 0
        before = token.text
        yield token if plain else token.but(text=_marked(mark, [token])[0].text)
