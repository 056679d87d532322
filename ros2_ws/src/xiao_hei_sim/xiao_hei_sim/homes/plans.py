"""Seeded floor plans."""

from collections.abc import Callable

import numpy as np

from xiao_hei_sim.homes.model import Doorway, RoomPlan

Rng = np.random.Generator
Bounds = tuple[float, float, float, float]
Sketch = tuple[dict[str, Bounds], list[tuple[str, str]]]  # rooms by id, and the pairs that a doorway joins

DOOR_WIDTH_M = (0.95, 1.1)
ARCH_WIDTH_M = (1.2, 1.6)  # between living room and kitchen
DOOR_TO_CORNER_M = 0.2
DRY_FLOORS = ("oak", "walnut", "ash", "cherry")
WET_FLOORS = ("white tiles", "slate", "terracotta", "sand tiles")
CARPETS = ("beige carpet", "gray carpet")
WALL_COLORS = (
    *((238, 234, 226), (232, 222, 200), (205, 218, 226), (206, 218, 196), (226, 226, 228)),
    *((236, 214, 196), (238, 228, 184), (196, 200, 206), (218, 206, 220), (180, 202, 204)),
)


def _studio(rng: Rng) -> Sketch:
    width, depth, bath_width, bath_depth = rng.uniform([6.4, 5.2, 2.6, 2.5], [7.2, 5.8, 3.0, 2.9])
    rooms: dict[str, Bounds] = {"studio": (0, 0, width, depth), "bathroom": (0, depth, bath_width, depth + bath_depth)}
    return rooms, [("studio", "bathroom")]


def _apartment(rng: Rng) -> Sketch:
    living, kitchen, depth = rng.uniform([5.2, 3.7, 4.4], [5.9, 4.2, 4.8])
    bed_width, bed_depth, bath_width, bath_depth = rng.uniform([4.2, 3.9, 2.6, 2.6], [4.9, 4.4, 3.0, 3.0])
    rooms: dict[str, Bounds] = {"living room": (0, 0, living, depth), "kitchen": (living, 0, living + kitchen, depth)}
    doors = [("living room", "kitchen"), ("living room", "bedroom")]
    style = rng.integers(3)
    if style == 0:  # the bathroom lies behind the bedroom
        rooms["bedroom"] = (0, depth, bed_width, depth + bed_depth)
        rooms["bathroom"] = (bed_width, depth, bed_width + bath_width, depth + bath_depth)
        return rooms, [*doors, ("bedroom", "bathroom")]
    rooms["bathroom"] = (0, depth, bath_width, depth + bath_depth)
    if style == 1:
        rooms["bedroom"] = (bath_width, depth, bath_width + bed_width, depth + bed_depth)
    else:  # the bedroom is at the living room's other end
        rooms["bedroom"] = (-bed_depth, depth - bed_width, 0, depth)
    return rooms, [*doors, ("living room", "bathroom")]


def _house(rng: Rng) -> Sketch:
    living, kitchen, office, depth, hall, back = rng.uniform(
        [5.2, 3.9, 3, 4.4, 1.5, 3.8], [5.9, 4.4, 3.5, 4.9, 1.7, 4.3]
    )
    width = living + kitchen + office
    rooms = {
        "office": (0, 0, office, depth),
        "living room": (office, 0, office + living, depth),
        "kitchen": (office + living, 0, width, depth),
        "hallway": (0, depth, width, depth + hall),
    }
    widths = {"bedroom": rng.uniform(4.2, 4.8), "bathroom": rng.uniform(2.6, 3.0), "bedroom 2": rng.uniform(3.6, 4.1)}
    left = rng.uniform(0, max(width - sum(widths.values()), 0))
    for name in rng.permutation(list(widths)).tolist():
        rooms[name] = (left, depth + hall, left + widths[name], depth + hall + back)
        left += widths[name]
    return rooms, [("living room", "kitchen"), *(("hallway", name) for name in ("office", "living room", *widths))]


PLANS: dict[str, Callable[[Rng], Sketch]] = {"studio": _studio, "apartment": _apartment, "house": _house}


def floor_plan(name: str, rng: Rng) -> tuple[tuple[RoomPlan, ...], tuple[Doorway, ...]]:
    sketch, joined = PLANS[name](rng)
    flip, axes = rng.choice([-1, 1], 2), rng.permutation(2)
    corners = {room_id: np.sort((np.reshape(at, (2, 2)) * flip)[:, axes], axis=0) for room_id, at in sketch.items()}
    origin = np.min(list(corners.values()), axis=(0, 1))
    corners = {room_id: (at - origin).round(2) for room_id, at in corners.items()}

    wood, rooms = str(rng.choice(DRY_FLOORS)), []
    for room_id, at in corners.items():
        room_name = room_id.removesuffix(" 2")
        floors = {"bathroom": WET_FLOORS, "kitchen": (*WET_FLOORS, wood), "bedroom": (*CARPETS, wood, wood)}
        floor, color = str(rng.choice(floors.get(room_name, (wood,)))), WALL_COLORS[rng.integers(len(WALL_COLORS))]
        left, bottom, right, top = at.ravel().tolist()
        rooms.append(RoomPlan(room_id, room_name, (left, bottom, right, top), floor, color))

    doorways = []
    for first, second in joined:
        low, high = np.maximum(corners[first], corners[second])[0], np.minimum(corners[first], corners[second])[1]
        width = round(rng.uniform(*(ARCH_WIDTH_M if second == "kitchen" else DOOR_WIDTH_M)), 2)
        margin = np.sign(high - low) * (width / 2 + DOOR_TO_CORNER_M)
        # Builders put doors near corners, which leaves walls for furniture.
        x, y = (low + margin + rng.beta(0.4, 0.4) * (high - low - 2 * margin)).round(2).tolist()
        doorways.append(Doorway((x, y), width))
    return tuple(rooms), tuple(doorways)
