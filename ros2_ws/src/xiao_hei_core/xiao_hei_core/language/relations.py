"""Spatial relations between boxes, each scored from 0 to 1 so that 0.5 is where a person would begin to agree.

No score is a gate: each falls off smoothly, so among objects that all miss, the nearest miss comes first.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from xiao_hei_core.geometry import Array
from xiao_hei_core.language.layout import AGAINST_WALL_M, Layout, unit

TRUE_FROM = 0.5  # the fit, or the score, from which what was said holds of an object
NEAR_M = 1.0  # the gap at which "near" is half true
FAR_M = 2.0
SPAN_M = 4.5  # the gaps to both anchors, added, at which "between" is half true
CONTACT_M = 0.18  # between a thing and its support; boxes from a camera are some centimetres off
OVERHANG_M = 0.12  # how far beyond its support's edge a thing's centre may seem to be
MAPPED_SLACK_M = 0.06  # and how much further where both boxes come from a camera
OFF_PLUMB_M = 0.3  # how far aside a thing may be and still be above another
THIN_M = 0.3  # pictures, windows, mirrors and screens are thinner than this
STOREY_M = 2.4  # things further apart in height than this are on different floors
THROUGH_WALL = 0.45  # the fit of what would be near or above, but for a wall
NEXT_ROOM = 0.8  # milder, since rooms may be open to each other and outlines are rough
CENTER_SHARE = 0.5  # of a distance that is measured between centres; the rest is the gap between boxes


def fade(value: Array, half: float | Array, power: float = 2) -> Array:
    """1 at zero and below, 0.5 at `half`, and on towards 0 without reaching it."""
    return np.asarray(1 / (1 + (np.maximum(value, 0) / half) ** power))


def step(value: Array, width: float | Array) -> Array:
    """A soft "is positive": 0.5 at zero, 0.85 at `width`."""
    return np.asarray(0.5 + 0.5 * value / np.hypot(value, width))


@dataclass
class Pairs:
    """Objects `a` against anchors `b`: rows of the layout, shaped to broadcast."""

    layout: Layout
    a: Array
    b: Array
    gaze: Array | None = None  # the direction in which the speaker looks, if stated

    def swapped(self) -> "Pairs":
        return Pairs(self.layout, self.b, self.a, self.gaze)

    @cached_property
    def floor_gap(self) -> Array:
        return np.asarray(shapely.distance(self.layout.footprint[self.a], self.layout.footprint[self.b]))

    @cached_property
    def rise(self) -> Array:
        """From the top of b up to the bottom of a."""
        return np.asarray(self.layout.bottom[self.a] - self.layout.top[self.b])

    @cached_property
    def gap(self) -> Array:
        """Between the boxes. Height counts little within a storey: a lamp on the ceiling is near what it lights."""
        apart = np.maximum(np.maximum(self.rise, self.swapped().rise), 0)
        return np.asarray(np.hypot(self.floor_gap, apart * np.clip(apart / STOREY_M, 0.4, 1)))

    @cached_property
    def together(self) -> Array:
        """1 within a room; less where a wall stands between the two, or they are listed in different rooms."""
        layout = self.layout
        apart = layout.room_index[self.a] != layout.room_index[self.b]
        return np.asarray(np.where(layout.walled(self.a, self.b), THROUGH_WALL, np.where(apart, NEXT_ROOM, 1)))

    @cached_property
    def offset(self) -> Array:
        return np.asarray(self.layout.xy[self.a] - self.layout.xy[self.b])

    @cached_property
    def overhang(self) -> Array:
        """From the centre of a to the footprint of b, seen from above."""
        centers = self.layout.xy[self.a]
        outside = np.linalg.norm(centers - self.layout.nearest_points(self.b, centers), axis=-1)
        return np.asarray(np.maximum(outside - MAPPED_SLACK_M * self.layout.detected, 0))

    @cached_property
    def distance(self) -> Array:
        """What "closest" compares. People go by both gap and centres; a wall has no centre to speak of."""
        centers = np.linalg.norm(self.layout.center[self.a] - self.layout.center[self.b], axis=-1)
        centers = np.where(self.layout.is_surface[self.b], self.overhang, centers)
        return np.asarray((1 - CENTER_SHARE) * self.gap + CENTER_SHARE * centers)


def near(pairs: Pairs) -> Array:
    # The second factor only breaks ties between things that touch the anchor.
    return fade(pairs.gap, NEAR_M) * fade(pairs.distance, 25, 1)


def far(pairs: Pairs) -> Array:
    return 1 - fade(pairs.distance, FAR_M)


def on(pairs: Pairs) -> Array:
    layout, a, b = pairs.layout, pairs.a, pairs.b
    lifted = step(layout.bottom[a] - layout.bottom[b] - np.minimum(0.1, layout.size[b, 2] / 4), 0.03)
    resting = fade(np.abs(pairs.rise), CONTACT_M, 4)
    # The box of a sofa, bed or bookshelf includes its back, so what is on it is sunk inside.
    sunk = 0.92 * fade(pairs.rise, CONTACT_M, 4) * step(np.log(layout.volume[b] / layout.volume[a] / 2), 0.4)
    supported = fade(pairs.overhang, OVERHANG_M) * np.maximum(resting, sunk) * lifted
    supported *= fade(layout.area[a] / layout.area[b], 4)
    flat = layout.size[b, 2] < 0.1
    supported = np.where(flat | (layout.kind[b] == "floor"), fade(pairs.overhang, OVERHANG_M) * resting, supported)
    # On a wall, a door or a board means hanging against it.
    upright = (layout.kind[b] == "wall") | ((layout.size[b, :2].min(axis=-1) < 0.2) & (layout.size[b, 2] > 0.8))
    hanging = fade(pairs.gap, 0.2) * fade(pairs.overhang, 0.6) * np.where(layout.kind[b] == "wall", 1, 0.8 * lifted)
    hanging = np.where(layout.kind[b] == "ceiling", fade(pairs.gap, 0.2), hanging * upright)
    return np.asarray(np.maximum(np.maximum(supported, hanging), 0.1 * near(pairs)))


def inside(pairs: Pairs) -> Array:
    layout, a, b = pairs.layout, pairs.a, pairs.b
    within = fade(pairs.rise, 0.1) * fade(layout.bottom[b] - layout.center[a, 2], 0.1)
    smaller = fade(layout.area[a] / layout.area[b], 3)
    return np.asarray(np.maximum(fade(pairs.overhang, OVERHANG_M) * within * smaller, 0.3 * near(pairs)))


def _hung_over(pairs: Pairs) -> Array:
    """A picture above a sofa hangs behind it with no overlap at all; what counts is their overlap along the wall."""
    layout, a, b = pairs.layout, pairs.a, pairs.b
    along = layout.axes[a, layout.size[a, :2].argmax(axis=-1)]
    own, other = layout.reach(a, along), layout.reach(b, along)
    shared = (own + other - np.abs((pairs.offset * along).sum(-1))) / (2 * np.minimum(own, other))
    return np.asarray(step(np.minimum(shared, 1.2) - 0.3, 0.25) * fade(pairs.floor_gap, AGAINST_WALL_M, 3))


def above(pairs: Pairs) -> Array:
    layout, a, b = pairs.layout, pairs.a, pairs.b
    aside = np.minimum(pairs.overhang, pairs.swapped().overhang)
    # A table's box reaches the floor, yet it is above what stands under it; so tops and centres are compared.
    higher = step(layout.top[a] - layout.top[b], 0.05) * step(layout.center[a, 2] - layout.center[b, 2], 0.08)
    # And a bed's box reaches the top of its headboard, yet what hangs over the mattress is above it.
    sunk = 0.7 * step(layout.bottom[a] - layout.center[b, 2], 0.05) * fade(pairs.overhang, OVERHANG_M)
    plumb = fade(aside, OFF_PLUMB_M)
    hung = layout.size[a, :2].min(axis=-1) < np.minimum(THIN_M, layout.size[a, :2].max(axis=-1) / 2)
    hung = hung & (layout.size[a].max(axis=-1) > THIN_M)  # not a photo on the nightstand
    hung = hung | (layout.kind[a] == "window")  # its box may be as deep as the wall
    plumb = np.where(hung, np.maximum(_hung_over(pairs), 0.5 * plumb), plumb)
    plumb *= pairs.together**2 * fade(np.linalg.norm(pairs.offset, axis=-1), 12, 1)  # breaks ties
    return np.asarray(plumb * np.maximum(higher, sunk) * fade(pairs.rise, STOREY_M, 6))


def above_not_on(pairs: Pairs) -> Array:
    """A cabinet is below the TV that stands on it, but few would say that the TV is above the cabinet."""
    return above(pairs) * (1 - 0.55 * fade(np.abs(pairs.rise), 0.04, 4) * fade(pairs.overhang, 0.02))


def having(pairs: Pairs) -> Array:
    """ "The table with the lamp": on it or in it, or failing that beside it."""
    held = pairs.swapped()
    return np.asarray(np.maximum(np.maximum(on(held), 0.9 * inside(held)), 0.75 * fade(pairs.gap, 0.5)))


def _toward(pairs: Pairs, direction: Array, reach: float) -> Array:
    """How squarely a lies in `direction` from b, and not too far."""
    cosine = (unit(pairs.offset) * direction).sum(-1)
    return np.asarray(step(cosine - 0.3, 0.25) / step(np.array(0.7), 0.25) * fade(pairs.gap, reach))


def _rightward(pairs: Pairs) -> Array:
    gaze = -pairs.layout.front[pairs.b] if pairs.gaze is None else pairs.gaze
    return np.stack([gaze[..., 1], -gaze[..., 0]], axis=-1)


def in_front_of(pairs: Pairs) -> Array:
    return _toward(pairs, pairs.layout.front[pairs.b], 2.0)


def behind(pairs: Pairs) -> Array:
    return _toward(pairs, -pairs.layout.front[pairs.b], 2.0)


def facing(pairs: Pairs) -> Array:
    return _toward(pairs.swapped(), pairs.layout.front[pairs.a], 2.5)


def opposite(pairs: Pairs) -> Array:
    ahead = (unit(pairs.offset) * pairs.layout.front[pairs.b]).sum(-1)
    return step(ahead - 0.6, 0.2) * (1 - fade(pairs.gap, 0.5))


RELATIONS: dict[str, Callable[[Pairs], Array]] = {
    "near": near,
    "far": far,
    "on": on,
    "in": inside,
    "above": above_not_on,
    "below": lambda pairs: above(pairs.swapped()),
    "supporting": lambda pairs: on(pairs.swapped()),
    "containing": lambda pairs: np.maximum(inside(pairs.swapped()), 0.8 * on(pairs.swapped())),
    "with": having,
    "belonging_to": lambda pairs: having(pairs.swapped()),
    "left_of": lambda pairs: _toward(pairs, -_rightward(pairs), 2.5),
    "right_of": lambda pairs: _toward(pairs, _rightward(pairs), 2.5),
    "in_front_of": in_front_of,
    "behind": behind,
    "facing": facing,
    "opposite": opposite,
}


def between(layout: Layout, here: Array, a: Array, b: Array) -> Array:
    """How squarely the objects `here` lie between the anchors `a` and `b`. All three broadcast."""
    xy = layout.xy[here]
    by_centers = (unit(layout.xy[a] - xy) * unit(layout.xy[b] - xy)).sum(-1)
    by_edges = (unit(layout.nearest_points(a, xy) - xy) * unit(layout.nearest_points(b, xy) - xy)).sum(-1)
    # The cosine of the angle that the anchors make at the object: -1 when it is on the line between them.
    cosine = 0.5 * np.minimum(by_centers, by_edges) + 0.5 * by_centers
    span = Pairs(layout, here, a).gap + Pairs(layout, here, b).gap
    return np.asarray(fade(1 + cosine, 0.55) * fade(span, SPAN_M))
