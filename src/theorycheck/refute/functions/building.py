"""From free parameters to a function of the assumed class.

Parameters at the ends of their ranges give the extreme members: quadratics whose curvatures are
μ and L, Huber functions, and linear functions of slope G. All-zero parameters give the plainest.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from math import prod

import numpy as np

from theorycheck import terms as T
from theorycheck.refute.draws import Draw, Maker
from theorycheck.refute.functions import profiles
from theorycheck.refute.functions.profiles import Array, Profile
from theorycheck.refute.functions.ridges import Ridges
from theorycheck.rigorous import matrices
from theorycheck.terms import Term, batches


def _is_ordinary(term: Term) -> bool:
    return all(symbol.op is not T.FUNCTION for symbol in term.free)


class _Class:
    """What the hypotheses say about one function."""

    def __init__(self, f: Term, hypotheses: Sequence[Term]) -> None:
        self.f = f
        stated = [h for h in hypotheses if h.op is T.HAS_PROPERTY and h.args[0] is f]
        stated = [h for h in stated if all(map(_is_ordinary, h.args[1:]))]

        def constants(name: T.Property) -> list[Term]:
            return [(*h.args, T.as_term(0))[1] for h in stated if h.data == name]

        smooth = constants("smooth")
        self.floors = constants("convex") + constants("strongly convex") + [-c for c in smooth]
        self.ceilings = constants("concave") + smooth
        self.signed = len(self.floors + self.ceilings) > 2 * len(smooth)
        self.slopes = constants("Lipschitz")
        self.monotone = bool(constants("increasing")) - bool(constants("decreasing"))
        self.gentle = bool(self.slopes or self.monotone)
        self.anchors: dict[int, tuple[Term, Term, Term]] = {}
        """By order: a hypothesis that fixes the value or the gradient, its point and its value."""
        for h in hypotheses:
            for call, value in (h.args, h.args[::-1]) if h.op is T.EQ else ():
                fixed = call.op is T.APPLY and call.args[0] is f and call.data < 2
                if fixed and _is_ordinary(call.args[1]) and _is_ordinary(value):
                    self.anchors.setdefault(call.data, (h, call.args[1], value))

    def hints(self) -> list[Term]:
        ordered = [low <= high for low in self.floors for high in self.ceilings]
        return ordered + [slope >= 0 for slope in self.slopes]

    def profiles(self) -> tuple[Profile, ...]:
        options = [profiles.HUBER]
        if not (self.floors and self.ceilings):
            options += [profiles.KINK, profiles.QUARTIC]
        if not (self.floors or self.ceilings):
            options.append(profiles.CUBE)
        options += [profiles.LOG_COSH] + [profiles.SINE] * (not self.signed)
        fit = (p for p in options if p.gentle or not self.gentle)
        return tuple(p for p in fit if p.rational or not self.anchors)


def function_maker(symbols: Sequence[Term], hypotheses: Sequence[Term]) -> Maker:
    classes = [_Class(f, hypotheses) for f in symbols]

    def make(draw: Draw) -> None:
        for known in classes:
            draw.set(known.f, _member(draw, known))

    hints = [hint for known in classes for hint in known.hints()]
    return Maker(make, hints, [anchor[0] for known in classes for anchor in known.anchors.values()])


def _least(draw: Draw, bounds: Sequence[Term]) -> Array:
    """A rational that is at most each of the bounds."""
    return reduce(np.minimum, (draw.below(draw.value(bound)) for bound in bounds))


def _orthogonal(draw: Draw, size: int) -> Array:
    """A rational reflection, or the identity."""
    v = draw.take("real", size)
    length = batches.total(v * v)
    return draw.constant(np.eye(size)) - 2 * v * v.mT / _nonzero(draw, length)


def _nonzero(draw: Draw, x: Array) -> Array:
    return np.where(x == 0, draw.one, x)


def _curvatures(draw: Draw, known: _Class, count: int) -> tuple[Array, Array]:
    """Two curvatures for each ridge, within what the class allows."""
    zero, room = draw.zero, draw.take("magnitude")
    low = -_least(draw, [-floor for floor in known.floors]) if known.floors else None
    high = _least(draw, known.ceilings) if known.ceilings else None
    low = np.minimum(zero if high is None else high, zero) - room if low is None else low
    high = np.maximum(low, zero) + room if high is None else high
    first, second = (low + (high - low) * draw.unit(count) for _ in range(2))
    return first, second


def _member(draw: Draw, known: _Class) -> Ridges:
    shape, options = draw.size(known.f.shape), known.profiles()
    size, zero = prod(shape), draw.zero
    count = size + 1
    # The first profile, Huber's, gets a double share.
    pick = draw.unit()
    pick = matrices.to_floats(pick) if draw.exact else np.nan_to_num(pick)
    choice = np.maximum((pick * (len(options) + 1) - 1e-9).astype(int) - 1, 0)
    frame = _orthogonal(draw, count)[..., :size]
    # Half of the frames are plain, since the worst case is often one-dimensional.
    turned = (2 * draw.unit() > 1) & (size == 1 or not known.monotone)
    frame = np.where(turned, frame, draw.constant(np.eye(count, size)))
    frame = abs(frame) if known.monotone else frame

    base, other = _curvatures(draw, known, count)
    if known.gentle:
        base = 0 * base
    elif profiles.SINE in options:
        base = np.where(choice == options.index(profiles.SINE), zero, base)
    bend = other - base
    if bool(known.floors) != bool(known.ceilings):
        steep = np.isin(choice, [k for k, p in enumerate(options) if p.curvature[1] > 1])
        bend = np.where(steep, abs(bend) if known.floors else -abs(bend), bend)
    bend = np.where((frame == 0).all(axis=-1, keepdims=True), zero, bend)
    if not known.gentle:
        bend = np.where(4 * draw.unit() > 1, bend, zero)
    width, shift = _nonzero(draw, abs(draw.take("magnitude", count))), draw.take("real", count)
    centre, tilt = draw.constant(np.zeros((size, 1))), draw.take("real", count)
    f = Ridges(
        shape, options, choice, frame, centre, draw.take("real"), tilt, base, bend, width, shift
    )
    if known.gentle:
        f = _with_bounded_slopes(draw, known, f)
    return _anchored(draw, known, f)


def _with_bounded_slopes(draw: Draw, known: _Class, f: Ridges) -> Ridges:
    count = f.frame.shape[-2]
    if not known.slopes:
        return replace(
            f, tilt=known.monotone * (abs(f.bend * f.width) + _nonzero(draw, abs(f.tilt)))
        )
    shares = abs(_orthogonal(draw, count)[..., :1])
    shares = np.where(2 * draw.unit() > 1, shares, abs(f.frame[..., :1]))
    allowed = _least(draw, known.slopes) * shares
    swing = allowed * (1 - draw.unit(count))
    if known.monotone:
        swing = swing * 7 / 16
    elif 1 in known.anchors:
        swing = swing / (1 + abs(f.profile(f.shift, 1)))
    swing = np.where(f.bend == 0, f.bend, swing)
    lean = known.monotone or 1 - 2 * draw.unit(count)
    return replace(
        f,
        tilt=(allowed - swing) * lean,
        bend=np.where(swing == 0, swing, f.bend),
        width=_nonzero(draw, swing / _nonzero(draw, abs(f.bend))),
    )


def _anchored(draw: Draw, known: _Class, f: Ridges) -> Ridges:
    def column(term: Term) -> Array:
        value = draw.value(term)
        return value.reshape(*value.shape[:-2], prod(f.shape), 1)

    if 1 in known.anchors:
        _, point, gradient = known.anchors[1]
        tilt = f.frame @ column(gradient) - f.bend * f.width * f.profile(f.shift, 1)
        f = replace(f, centre=column(point), tilt=tilt)
    if 0 in known.anchors:
        _, point, value = known.anchors[0]
        f = replace(f, level=f.level + draw.value(value) - f.at(draw.value(point), 0))
    return f
