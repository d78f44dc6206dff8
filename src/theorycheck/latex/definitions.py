"""What `let name := ...` defines: a value, a function, a sequence, or a family of them."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from theorycheck import terms as T
from theorycheck.latex import draws, sizes
from theorycheck.latex.declarations import INDEX_LETTERS, Clause
from theorycheck.latex.groups import levels, mentions, split
from theorycheck.latex.names import Cursor, Family, Formula, Meaning, Pattern, possible_names
from theorycheck.latex.ranges import is_subscript
from theorycheck.latex.reader import Reader
from theorycheck.latex.source import DirectiveError, ReadError


def index_letters(clause: Clause) -> tuple[str, ...]:
    """The letters of a definition's subscript, if by its spelling they may be indices."""
    letters = tuple(token.text for token in clause.lower if token.text != ",")
    if clause.slot != "definition" or clause.shift is not None or len(letters) > 2:
        return ()
    if len(letters) == 1 and letters[0] in INDEX_LETTERS:
        return letters
    indices = {
        letter
        for letter in letters
        if (letter == r"\ell" or (len(letter) == 1 and letter.islower()))
        and (letter in INDEX_LETTERS or is_subscript(letter, clause.body))
    }
    used = any(mentions(clause.body, letter) for letter in letters)
    return letters if used and len(indices) == len(letters) else ()


def defined(reader: Reader, clause: Clause, label: str, shaped: Meaning | None) -> Meaning:
    if clause.body:
        reader.labels[clause.body[0]] = label
    if clause.shift is not None:
        return _sequence(reader, clause, label)
    letters = index_letters(clause)
    try:
        # If it reads as it stands, a letter that is not declared is only a label.
        body = (replace(reader) if letters else reader).expression(clause.body)
        indices = [reader.find(letter) for letter in letters]
    except ReadError as error:
        if not letters or error.ill_formed or isinstance(error, DirectiveError):
            raise
        return _over_new_indices(reader, clause, letters)
    whole = tuple(i for i in indices if isinstance(i, T.Term) and _is_index(i))
    if len(whole) == len(letters) and not body.free.isdisjoint(whole):
        return _family(reader, clause, whole, body)
    if clause.parameters:
        return Formula(label, _parameters(reader, clause, body), body)
    if isinstance(shaped, T.Term):
        body = sizes.fit_zeros(body, shaped)[0]
        T.EQ(shaped, body)
    return T.named(label, body)


def _is_index(term: T.Term) -> bool:
    return term.op is T.SYMBOL and T.is_whole(term)


def _parameters(reader: Reader, clause: Clause, *bodies: T.Term) -> tuple[T.Term, ...]:
    parts = split(clause.parameters, ",", ";") if clause.parameters else []
    parameters = tuple(map(reader.expression, parts))
    if len(set(parameters)) < len(parameters) or any(p.op is not T.SYMBOL for p in parameters):
        raise ReadError("the arguments of a function must be different declared symbols")
    for body in bodies:
        draws.hold_fixed(body, *parameters)
    return parameters


def _over_new_indices(reader: Reader, clause: Clause, letters: tuple[str, ...]) -> Meaning:
    new = {letter: T.integer(letter) for letter in letters if not reader.knows(letter)}
    try:
        with (attempt := replace(reader)).binding(new):
            body = attempt.expression(clause.body)
            indices = [attempt.find(letter) for letter in letters]
    except ReadError as error:
        listed = {} if error.ill_formed or letters[1:] else _listed(reader, clause, letters[0])
        if not listed:
            raise
        return Pattern(clause.stem, (), listed, _parameters(reader, clause, *listed.values()))
    whole = tuple(i for i in indices if isinstance(i, T.Term) and _is_index(i))
    if len(whole) < len(letters):
        raise ReadError("the indices of a definition must be whole numbers, or not declared")
    return _family(reader, clause, whole, body)


def _family(reader: Reader, clause: Clause, indices: tuple[T.Term, ...], body: T.Term) -> Meaning:
    pattern = Pattern(clause.stem, indices, {None: body}, _parameters(reader, clause, body))
    return pattern if clause.parameters or indices[1:] else Family(pattern.value)


def _listed(reader: Reader, clause: Clause, letter: str) -> dict[int | None, T.Term]:
    r"""The members of `a_k := \mu_k^2`, where `\mu_0` and `\mu_1` are separate symbols."""
    ending = "_" + letter
    names = [name for name in dict.fromkeys(possible_names(clause.body)) if name.endswith(ending)]
    members: dict[int | None, T.Term] = {}
    for digit in range(10):
        found = {name: reader.find(f"{name.removesuffix(ending)}_{digit}") for name in names}
        values = {name: value for name, value in found.items() if isinstance(value, T.Term)}
        # A sum in the body may bind the letter again, and then it is not this digit.
        if values and not _binds(clause, letter):
            attempt = replace(reader, bound=values | {letter: T.as_term(digit)})
            with suppress(ReadError):
                members[digit] = attempt.expression(clause.body)
    return members


def _binds(clause: Clause, letter: str) -> bool:
    """Whether the letter is under an operator, or in any subscript but a name's."""
    return any(
        (not token.is_name or token.word) and mentions(Cursor(level, k + 1).scripts().lower, letter)
        for level in levels(clause.body)
        for k, token in enumerate(level)
    )


def _sequence(reader: Reader, clause: Clause, label: str) -> Family:
    stem, letter = clause.stem, clause.lower[0].text
    start = reader.find(f"{stem}_0")
    if not isinstance(start, T.Term):
        raise ReadError(f"the sequence needs its start: declare {stem}_0")
    if reader.knows(f"{stem}_1"):
        raise ReadError(f"{stem}_1 is declared, and the sequence gives it a value too")
    t = T.integer(letter)
    current = T.real_of_shape(f"{stem}_{letter}", start.shape)
    if clause.shift:
        inside = {letter: t, f"{stem}_{letter}": current}
    else:
        inside = {letter: t + 1, f"{stem}_{{{letter}-1}}": current}
    with reader.binding(inside):
        step = reader.expression(clause.body)
    T.EQ(current, step)
    return Family(lambda i: T.ITERATE(t, current, step, start, i, data=label))
