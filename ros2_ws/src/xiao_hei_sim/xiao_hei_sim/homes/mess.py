"""What a home gains for the manipulator: somewhere to put each kind of thing, and a few things out of place."""

import math

import numpy as np
import shapely

from xiao_hei_sim.homes.layout import Layout
from xiao_hei_sim.homes.model import Piece
from xiao_hei_sim.homes.resting import SHELVED, resting_places
from xiao_hei_sim.homes.tidiness import BELONGS, misplaced, portable

MESS_SIZE = (5, 7)  # each thing from another group
ARM_OVER_FURNITURE_M = 0.75  # from the middle of a passage, which leaves the arm some slack
TRIES = 25
FLOOR = "floor"
FIXTURES = {  # the rooms to try, in order
    "bookshelf": ("living room", "studio", "office", "bedroom"),
    "toy bin": ("living room", "studio", "bedroom", "office", "kitchen"),
    "laundry basket": ("bathroom", "bedroom", "studio"),
}
_TABLES = ("coffee table", "dining table")
# Kinds, and where they get left. Nothing flat lies on the floor, where the base could neither sense nor cross it.
GROUPS = (
    (("cup", "bowl", "plate"), (*_TABLES, "desk", "nightstand", "dresser")),
    (("book",), (*_TABLES, "sofa", "bed", "kitchen cabinet")),
    (("apple", "orange", "banana"), (*_TABLES, "desk", "dresser")),
    (("remote",), (*_TABLES, "sofa", "bed", "kitchen cabinet")),
    (("pillow",), (FLOOR, "coffee table")),
    (("folded towel",), (FLOOR, "bed", "sofa", "dining table")),
    (("toy", "teddy bear"), (FLOOR, "sofa", "bed", "coffee table")),
)


def make_untidy(rooms: list[Layout], rng: np.random.Generator) -> bool:
    """Clear away what is out of place, add the fixtures that are lacking, then scatter the mess. False if cramped."""
    for room in rooms:
        for piece in misplaced(room.pieces):
            room.discard(piece)
    if not all(_provide(kind, names, rooms) for kind, names in FIXTURES.items()):
        return False
    chosen = rng.permutation(len(GROUPS))[: rng.integers(MESS_SIZE[0], MESS_SIZE[1] + 1)]
    return sum(_leave(GROUPS[index][0], GROUPS[index][1], rooms, rng) for index in chosen) >= MESS_SIZE[0]


def _provide(kind: str, names: tuple[str, ...], rooms: list[Layout]) -> bool:
    if any(piece.kind == kind for room in rooms for piece in room.pieces):
        return True
    fitting = (room for name in names for room in rooms if room.room.name == name)
    return any(room.by_wall([room.pick(kind).backed()]) for room in fitting)


def _leave(kinds: tuple[str, ...], places: tuple[str, ...], rooms: list[Layout], rng: np.random.Generator) -> bool:
    spots = [(room, piece) for room in rooms for piece in room.pieces if piece.kind in places]
    for _ in range(TRIES):
        if FLOOR in places and rng.random() < 0.5:
            room = rooms[rng.integers(len(rooms))]
            placed = room.in_open([room.pick(str(rng.choice(kinds)))], lambda _: rng.uniform(-math.pi, math.pi))
        else:
            room, support = spots[rng.integers(len(spots))]
            placed = room.put(room.pick(str(rng.choice(kinds))), support)
        for piece in placed:
            if portable(piece) and _in_reach(piece, room) and any(_has_place(piece, each) for each in rooms):
                return True
            room.discard(piece)
    return False


def _in_reach(piece: Piece, room: Layout) -> bool:
    return bool(room.walkable.distance(shapely.Point(piece.base[:2])) <= ARM_OVER_FURNITURE_M)


def _has_place(thing: Piece, room: Layout) -> bool:
    for support in (piece for piece in room.pieces if piece.kind in BELONGS[thing.label]):
        places = resting_places(room.library, room.pieces, thing, support, support.kind in SHELVED, support.pose.xy)
        if support.kind == "refrigerator" or any(_in_reach(place, room) for place in places):
            return True
    return False
