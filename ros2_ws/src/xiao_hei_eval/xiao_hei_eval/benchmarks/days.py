"""What people do to a home between one day and the next, and the photos that they take of their things."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np

from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import BODY_FROM_OPTICAL, Array, Pose2D
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_sim import World
from xiao_hei_sim.bodies import aimed
from xiao_hei_sim.furniture.catalogue import choices
from xiao_hei_sim.furniture.library import PAINTS
from xiao_hei_sim.homes import Home, Piece
from xiao_hei_sim.homes.resting import resting_places

THINGS = (
    "cup",
    "bottle",
    "vase",
    "book",
    "bowl",
    "kettle",
    "laptop",
    "apple",
    "banana",
    "teddy bear",
    "ball",
    "candle",
)
OF_MANY_LOOKS = ("cup", "vase", "book", "bowl")
SUPPORTS = ("coffee table", "dining table", "desk", "nightstand", "dresser", "side table", "sofa", "bed")
PHONE = Pinhole.from_fov(640, 480, math.radians(65))
SINGLE_THINGS, TRIES = 5, 40


@dataclass(frozen=True)
class Day:
    home: Home
    before: Home | None = None
    changes: list[tuple[str, Piece]] = field(default_factory=list)  # "moved", "added" or "removed", and the thing


def single_things(home: Home, rng: np.random.Generator) -> list[Piece]:
    """Those of which there is only one, so that "the cup" can mean no other."""
    counts = Counter(piece.label for piece in home.pieces)
    alone = [each for each in home.pieces if counts[each.label] == 1 and each.label in THINGS]
    alone = [each for each in alone if len(home.carried_by(each.object_id)) == 1]
    return [alone[at] for at in rng.permutation(len(alone))]


def stocked(home: Home, rng: np.random.Generator) -> Home:
    """With enough single things to move about."""
    for kind in rng.permutation([kind for kind in THINGS if all(each.label != kind for each in home.pieces)]):
        if len(single_things(home, rng)) < SINGLE_THINGS:
            home = _set_down(home, _made(str(kind), home, rng)[0], rng)[0]
    return home


def next_day(home: Home, untouched: Sequence[Piece], rng: np.random.Generator) -> Day:
    """One thing is moved to other furniture, one is taken away, and one of a kind that the home lacks is added."""
    before, changes = home, []
    free = [each for each in single_things(home, rng) if each not in untouched]
    for piece in free[:1]:
        home, moved = _set_down(home.without(piece.object_id), piece, rng)
        changes.append(("moved", moved))
    for piece in free[1:2]:
        home = home.without(piece.object_id)
        changes.append(("removed", piece))
    for kind in rng.permutation([kind for kind in THINGS if all(each.label != kind for each in before.pieces)])[:1]:
        home, added = _set_down(home, _made(str(kind), before, rng)[0], rng)
        changes.append(("added", added))
    return Day(home, before, [changes[at] for at in rng.permutation(len(changes))])


def alike(home: Home, kinds: int, rng: np.random.Generator) -> tuple[Home, list[list[Piece]]]:
    """With just three each of so many kinds, which differ in model, in paint or in both."""
    triples = []
    for kind in rng.permutation(OF_MANY_LOOKS)[:kinds]:
        for piece in [each for each in home.pieces if each.label == kind]:
            home = home.without(piece.object_id) if piece in home.pieces else home
        triples.append(list[Piece]())
        for piece in _made(str(kind), home, rng)[:3]:
            home, placed = _set_down(home, replace(piece, object_id=_new_id(home)), rng)
            triples[-1].append(placed)
    return home, triples


def photographs(home: Home, piece: Piece, count: int, rng: np.random.Generator) -> list[Array]:
    """From a hand's distance and from any side, with the thing on other furniture than it stands on today."""
    home, piece = _set_down(home.without(piece.object_id), piece, rng)
    world, images = World(home), list[Array]()
    for _ in range(TRIES):
        bearing, tilt, metres = rng.uniform((0, 0.3, 1.8), (math.tau, 0.8, 3.0)) * (1, 1, max(piece.size))
        back = metres * np.array(
            [math.cos(bearing) * math.cos(tilt), math.sin(bearing) * math.cos(tilt), -math.sin(tilt)]
        )
        x, y, z = piece.box.position - back
        pose = aimed(Pose2D(x, y, bearing).matrix(z) @ BODY_FROM_OPTICAL, rng.normal(0, 0.05), -tilt)
        middle = world.render_ids(PHONE.resized(32, 24), pose)[10:14, 14:18]
        if len(images) < count and (middle == piece.object_id).mean() > 0.7:  # nobody photographs what is hidden
            images.append(world.photograph(PHONE, pose))
    return images or photographs(home, piece, count, rng)


def _made(kind: str, home: Home, rng: np.random.Generator) -> list[Piece]:
    """Each way in which a thing of a kind can look, in any order."""
    models = [(entry.name, home.library.model(entry.name)) for entry in choices(kind, 0)]
    pieces = [
        Piece(_new_id(home), name, (0, 0, 0), model.size, 0.0, color if model.paintable else None)
        for (name, model), color in product(models, PAINTS)
    ]
    distinct = [*dict.fromkeys(pieces)]
    return [distinct[at] for at in rng.permutation(len(distinct))]


def _set_down(home: Home, piece: Piece, rng: np.random.Generator) -> tuple[Home, Piece]:
    supports = [each for each in home.pieces if each.label in SUPPORTS and each.object_id != piece.on]
    for support in (supports[at] for at in rng.permutation(len(supports))):
        near = support.pose.xy + rng.uniform(-0.4, 0.4, 2) * support.size[:2]
        for placed in resting_places(home.library, home.pieces, piece, support, False, near):
            return replace(home, pieces=(*home.pieces, placed)), placed
    raise InputError(f"{home.name} has no free table, bed or sofa for a {piece.label}; choose a home with one")


def _new_id(home: Home) -> int:
    return max(each.object_id for each in home.pieces) + 1
