"""What stands in each kind of room. A recipe returns False when a piece that the room needs found no place."""

import math
from collections.abc import Callable

from xiao_hei_core.geometry import Array, Pose2D, wrap_angle
from xiao_hei_sim.homes.layout import PASSAGE_M, Item, Layout
from xiao_hei_sim.homes.model import Piece

WALKWAY_M = PASSAGE_M + 0.1


def _row(items: list[Item], gap: float) -> list[Item]:
    row, y = [], 0.0
    for item in items:
        row.append(item.backed(y + item.size[1] / 2))
        y += item.size[1] + gap
    return row


def _single(room: Layout, kind: str) -> list[Piece]:
    return room.by_wall([room.pick(kind).backed()])


def _extras(room: Layout, chances: dict[str, float]) -> None:
    for kind, probability in chances.items():
        if room.chance(probability):
            _single(room, kind)


def _loose(room: Layout, chances: dict[str, float]) -> None:
    """Things left near a wall, at any angle."""
    for kind, probability in chances.items():
        if room.chance(probability):
            item = room.pick(kind)
            room.by_wall([item.at(math.hypot(*item.size[:2]) / 2 + 0.03, 0, room.rng.uniform(-0.8, 0.8))])


def _facing(room: Layout, kind: str, target: Piece, nearest: float, farthest: float) -> list[Piece]:
    def heading(xy: Array) -> float | None:
        here = Pose2D(*xy.tolist())
        near = nearest < here.distance_to(target.base) < farthest
        return here.bearing_to(target.base) + room.rng.normal(0, 0.15) if near else None

    return room.in_open([room.pick(kind)], heading)


def _lounge(room: Layout) -> Piece | None:
    """The sofa with its coffee table, which is returned, and the television across from them."""
    sofa, table = room.pick("sofa").backed(), room.pick("coffee table")
    x = sofa.size[0] + WALKWAY_M + table.size[0] / 2 + 0.05
    placed = room.by_wall([sofa, table.at(x, room.rng.uniform(-0.15, 0.15), room.rng.normal(0, 0.05))])
    if not placed:
        return None
    seat = placed[0].pose

    def off_view(pose: Pose2D) -> float:
        return float(abs(wrap_angle(seat.bearing_to(pose.xy) - seat.yaw)))

    return placed[1] if room.by_wall([room.pick("tv stand").backed()], off_view) else None


def _kitchen_units(room: Layout) -> bool:
    cabinet, sink, stove, fridge = map(room.pick, ("kitchen cabinet", "kitchen sink", "stove", "refrigerator"))
    runs = ([cabinet, sink, cabinet, stove, cabinet], [cabinet, sink, cabinet, stove], [sink, cabinet, stove])
    order = 1 if room.chance(0.5) else -1
    units = next(filter(None, (room.by_wall(_row(run[::order], 0.01)) for run in runs)), None)
    return units is not None and bool(room.by_wall([fridge.backed()], lambda pose: pose.distance_to(units[0].base)))


def _dining(room: Layout) -> bool:
    table, chair = room.pick("dining table"), room.pick("chair")
    depth, width, _ = table.size
    out, end = ((extent + chair.size[0]) / 2 + 0.07 for extent in (depth, width))
    if width > 1.3:
        sides = [(side * out, y * width, math.pi * (side > 0)) for side in (1, -1) for y in (-0.23, 0.23)]
        seatings = [sides, [*sides[:2], (0, end, -math.pi / 2)], sides[:2]]
    else:
        sides = [(out, 0, math.pi), (0, end, -math.pi / 2), (0, -end, math.pi / 2), (-out, 0, 0)]
        seatings = [sides, sides[:3], sides[:2]]
    for seats in seatings:
        chairs = [chair.at(x, y, yaw + room.rng.uniform(-0.18, 0.18)) for x, y, yaw in seats]
        slant = room.rng.uniform(-0.6, 0.6) * room.chance(0.4)
        if room.in_open([table, *chairs], lambda _: slant + math.pi / 2 * room.rng.integers(4)):  # noqa: B023
            return True
        if room.by_wall([item.at(item.x + depth / 2 + 0.05, item.y, item.yaw) for item in (table, *chairs)]):
            return True
    return False


def _bed(room: Layout, nightstands: int) -> bool:
    bed, stand = room.pick("bed"), room.pick("nightstand")
    return bool(room.by_wall(_row([stand, bed, stand][: nightstands + 1], 0.1)))


def _workplace(room: Layout) -> bool:
    desk, chair = room.pick("desk").backed(), room.pick("office chair")
    x = desk.size[0] + math.hypot(*chair.size[:2]) / 2 + 0.02
    return bool(room.by_wall([desk, chair.at(x, room.rng.uniform(-0.3, 0.3), math.pi + room.rng.uniform(-0.9, 0.9))]))


def _living_room(room: Layout) -> bool:
    if (table := _lounge(room)) is None:
        return False
    for kind, probability in (("armchair", 1.0), ("armchair", 0.4), ("ottoman", 0.5)):
        if room.chance(probability):
            _facing(room, kind, table, 1.2, 2.6)
    _extras(room, {"bookshelf": 0.9, "cabinet": 0.6})
    _loose(room, {"floor lamp": 0.9, "floor plant": 0.9, "guitar": 0.35, "speaker": 0.3, "shoe": 0.4, "ball": 0.25})
    return True


def _kitchen(room: Layout) -> bool:
    if not (_kitchen_units(room) and _dining(room)):
        return False
    _extras(room, {"kitchen cabinet": 0.5})
    _loose(room, {"trash can": 1.0, "stool": 0.4, "floor plant": 0.3})
    return True


def _bedroom(room: Layout) -> bool:
    if not (_bed(room, 2 if room.chance(0.75) else 1) and _single(room, "wardrobe")):
        return False
    if room.chance(0.75):
        _workplace(room)
    _extras(room, {"dresser": 0.8, "bench": 0.25})
    _loose(room, {"laundry basket": 0.4, "floor plant": 0.3, "shoe": 0.4, "toy": 0.4, "ball": 0.2, "floor lamp": 0.2})
    return True


def _bathroom(room: Layout) -> bool:
    if not all(_single(room, kind) for kind in ("bathtub", "washbasin", "toilet")):
        return False
    _extras(room, {"washing machine": 0.8})
    _loose(room, {"laundry basket": 0.5, "trash can": 0.5})
    return True


def _office(room: Layout) -> bool:
    if not _workplace(room):
        return False
    _extras(room, {"bookshelf": 1.0, "cabinet": 0.9})
    _loose(room, {"armchair": 0.6, "trash can": 0.9, "floor lamp": 0.6, "floor plant": 0.7, "guitar": 0.3})
    return True


def _hallway(room: Layout) -> bool:
    _extras(room, {"bench": 0.8, "shoe": 0.8, "floor plant": 0.7})
    return True


def _studio(room: Layout) -> bool:
    if not (_kitchen_units(room) and _bed(room, 1) and _lounge(room)):
        return False
    if not _dining(room):
        _workplace(room)
    _extras(room, {"wardrobe": 0.8, "bookshelf": 0.7})
    _loose(room, {"trash can": 1.0, "floor lamp": 0.8, "floor plant": 0.9, "stool": 0.4, "shoe": 0.4})
    return True


RECIPES: dict[str, Callable[[Layout], bool]] = {
    "bathroom": _bathroom,
    "bedroom": _bedroom,
    "hallway": _hallway,
    "kitchen": _kitchen,
    "living room": _living_room,
    "office": _office,
    "studio": _studio,
}
