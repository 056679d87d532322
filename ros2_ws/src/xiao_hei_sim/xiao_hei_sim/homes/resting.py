"""The free places on or in a piece of furniture where a carried thing can be put down."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from xiao_hei_core.geometry import Array, rotation_2d, wrap_angle
from xiao_hei_core.scene.box import Box
from xiao_hei_sim.furniture import Library
from xiao_hei_sim.homes.model import Piece
from xiao_hei_sim.homes.surfaces import FLAT_M, SOFT_LABELS, SOFT_M, surface_of

SHELVED = {"bookshelf", "open refrigerator"}
TUBS = {"toy bin", "laundry basket"}  # things are dropped in, and pile up
DISHES = {"plate", "bowl"}  # each takes one thing, in its middle
STEP_M = 0.04
GAP_M = 0.01
SHELF_PROBES_M = (0.6, 0.95, 1.3)  # the shelf under each of these heights is tried
DOOR_M = 0.14  # what a refrigerator's door and handle take of its depth
TUB_WALL_M = 0.04


def resting_places(
    library: Library, pieces: Iterable[Piece], thing: Piece, support: Piece, inside: bool, near: Array
) -> Iterator[Piece]:
    """`thing` at each place that would hold it, nearest to `near` first.

    In a tub or a sink it is the lowest first, and of those the farthest, which a camera at `near` sees over the rim.
    """
    if support.kind in DISHES:
        yield from _on_dish(library, pieces, thing, support)
        return
    if inside and support.kind not in SHELVED | TUBS:
        return
    others = [piece.box for piece in pieces if piece is not support and _close(piece.box, support.box)]
    spots = _in_tub(thing, support, others) if support.kind in TUBS else _on_surfaces(library, thing, support, inside)
    if support.label == "sink":
        spots = np.r_[spots, _stacked(support, others)]
    spots[:, :2] = spots[:, :2] @ rotation_2d(support.yaw).T + support.base[:2]
    away = np.linalg.norm(spots[:, :2] - near, axis=1)
    hollow = support.kind in TUBS or support.label == "sink"
    for x, y, z, yaw in spots[np.argsort(10 * spots[:, 2] - away if hollow else away)]:
        base = (float(x), float(y), float(z + support.base[2]))
        placed = replace(thing, base=base, yaw=float(wrap_angle(yaw + support.yaw)), on=support.object_id)
        if is_free(placed, others):
            yield placed


def is_free(placed: Piece, others: list[Box]) -> bool:
    depth, width, height = placed.size
    space = Box(placed.box.position, (depth + 2 * GAP_M, width + 2 * GAP_M, height - 0.002), placed.yaw)
    return not any(space.shared_volume(other) for other in others)


def _close(one: Box, other: Box) -> bool:
    return bool(one.footprint.distance(other.footprint) < 0.3)


def _lattice(half_extent: Array) -> Array:
    across = (np.linspace(-half, half, 2 * int(half / STEP_M) + 3) for half in half_extent)
    return np.stack(np.meshgrid(*across), -1).reshape(-1, 2)


def _on_surfaces(library: Library, thing: Piece, support: Piece, inside: bool) -> Array:
    """(n, 4): x, y, z and yaw in the support's frame."""
    surface, soft = surface_of(library.model(support.model)), support.label in SOFT_LABELS
    xy, found = _lattice(np.divide(support.size[:2], 2)), []
    if support.kind == "open refrigerator":
        xy = xy[xy[:, 0] + max(thing.size[:2]) / 2 < support.size[0] / 2 - DOOR_M]
    for below in SHELF_PROBES_M if inside else (surface.top,):
        for yaw in (0.0, math.pi / 2):
            heights = surface.rests(xy, yaw, thing.size, np.full(len(xy), below), SOFT_M if soft else FLAT_M)
            usable = np.abs(heights - surface.level) < 0.15 if soft else heights > 0.15
            found.append(np.c_[xy, heights, np.full(len(xy), yaw)][usable])
    return np.concatenate(found)


def _on_dish(library: Library, pieces: Iterable[Piece], thing: Piece, dish: Piece) -> list[Piece]:
    bottom = max(0.0, float(surface_of(library.model(dish.model)).heights(np.zeros((1, 2)), dish.size[2] + GAP_M)[0]))
    placed = replace(thing, base=(*dish.base[:2], dish.base[2] + bottom), on=dish.object_id)
    others = [piece.box for piece in pieces if piece.object_id not in (dish.object_id, dish.on)]
    return [placed] * (max(thing.size[:2]) <= max(dish.size[:2]) and is_free(placed, others))


def _stacked(sink: Piece, others: list[Box]) -> Array:
    """On top of the dishes that are in it."""
    dishes = [box for box in others if sink.box.contains(np.array([box.position]))[0]]
    spots = [
        (*(box.position[:2] - sink.pose.xy) @ rotation_2d(sink.yaw), box.top - sink.base[2], 0.0) for box in dishes
    ]
    return np.reshape(spots, (-1, 4))


def _in_tub(thing: Piece, support: Piece, others: list[Box]) -> Array:
    spare = (np.subtract(support.size[:2], thing.size[:2]) / 2 - TUB_WALL_M).clip(min=0)
    contents = [box for box in others if support.box.contains(np.array([box.position]), 0.1)[0]]
    levels = [level for level in (0.02, *(box.top - support.base[2] for box in contents)) if level < support.size[2]]
    return np.array([(x, y, level, 0.0) for level in levels for x, y in _lattice(spare)])
