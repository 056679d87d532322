"""What can be said of an object with no anchor: its colour, shape and place, and how it compares with its rivals."""

import numpy as np
import shapely

from xiao_hei_core.geometry import Array
from xiao_hei_core.language.labels import noun_fit
from xiao_hei_core.language.layout import Layout, unit
from xiao_hei_core.language.nouns import room_marks, room_name
from xiao_hei_core.language.query import Description, Qualifier
from xiao_hei_core.language.relations import NEAR_M, Pairs, fade, step
from xiao_hei_core.scene.colors import COLOR_NAMES, color_fit

UNCHECKED = 0.7  # the fit of what the scene cannot confirm or deny: enough to count, too little to be sure
CORNER_M = 1.0  # the gaps to two walls, added, at which "in the corner" is half true
ROOM_REACH_M = 2.0  # from the furniture that marks a room, where the scene has no outlines
GROUP_SIZE = 24  # the neighbours that an object is alone among, or in the middle of
CLEAR_RATIO = 0.15  # in logarithms: a sixth larger is visibly larger

# For each ordering and comparison: the quantity that it goes by, and whether more (1) or less (-1) of it is meant.
SCALES = {
    "largest": ("bulk", 1), "large": ("bulk", 1), "smallest": ("bulk", -1), "small": ("bulk", -1),
    "tallest": ("height", 1), "tall": ("height", 1), "shortest": ("stature", -1), "short": ("stature", -1),
    "longest": ("length", 1), "long": ("length", 1), "narrowest": ("length", -1), "narrow": ("length", -1),
    "lightest": ("shade", 1), "light": ("shade", 1), "darkest": ("shade", -1), "dark": ("shade", -1),
    "highest": ("level", 1), "lowest": ("level", -1),
}  # fmt: skip


def scale(layout: Layout, rows: Array, relation: str) -> Array:
    """Larger for the objects of which `relation` is truer: metres for level, else a logarithm."""
    quantity, sign = SCALES[relation]
    x, y, z = layout.size[rows].T
    if quantity == "level":
        return np.asarray(sign * layout.center[rows, 2])
    if quantity == "shade":
        return np.asarray(sign * np.log([10 + np.mean(layout.objects[row].color_rgb or 100) for row in rows]))
    # Bulk goes by surface, not volume: the thickness of a picture or a door is mostly error.
    amounts = {
        "bulk": x * y + y * z + z * x,
        "height": z,
        "length": np.maximum(x, y),
        "stature": z * np.maximum(x, y) ** 0.5,
    }
    return np.asarray(sign * np.log(amounts[quantity]))


def compare(layout: Layout, rows: Array, peers: Array, relation: str) -> Array:
    """The fit of a comparison, such as "large" or "alone", against the objects `rows[peers]`."""
    if peers.sum() < 2:
        return np.where(peers, 1.0, UNCHECKED)
    if relation in SCALES:
        values = scale(layout, rows, relation)
        low, high = values[peers].min(), values[peers].max()
        fit = step(values - (low + high) / 2, max(CLEAR_RATIO, (high - low) / 4))
        return np.asarray(np.minimum(fit / fit[peers].max(), 1))
    others = rows[peers][layout.neighbours(rows, rows[peers], GROUP_SIZE)]
    if relation == "alone":
        gaps = np.where(rows[:, None] == others, np.inf, Pairs(layout, rows[:, None], others).distance).min(axis=1)
        return np.asarray(np.minimum(gaps / max(gaps[peers].max(), 1e-6), 1) ** 2)
    # In the middle of a group, the others lie on opposite sides and the directions to them cancel.
    offsets = layout.center[others] - layout.center[rows, None]
    weights = fade(np.linalg.norm(offsets, axis=-1), 1.5) * (rows[:, None] != others)
    lopsided = np.linalg.norm((unit(offsets) * weights[..., None]).sum(1), axis=-1) / weights.sum(1).clip(min=1e-9)
    if relation == "end":
        return np.asarray(0.2 + 0.8 * lopsided)
    return np.asarray(np.maximum(fade(lopsided, 0.55, 3), 0.6 * _central(layout, rows)))


def check(layout: Layout, rows: Array, said: Qualifier) -> Array:
    """The fit of a property, which does not depend on rivals. NaN where the scene cannot tell."""
    if said.relation == "color":
        return np.array([_color(layout, row, said.name or "") for row in rows])
    if said.relation == "room":
        return _in_room(layout, rows, room_name(said.name or ""))
    if said.relation == "corner":
        return _in_corner(layout, rows)
    if said.relation == "center":
        return _central(layout, rows)
    length, width = layout.size[rows, :2].max(axis=1), layout.size[rows, :2].min(axis=1)
    if said.relation in ("upright", "flat"):
        upright = step(np.log(layout.size[rows, 2] / length), 0.3)
        return upright if said.relation == "upright" else 1 - upright
    # A box cannot tell round from square. What hangs on a wall shows its shape from the front.
    width = np.where(width < 0.12, np.maximum(width, layout.size[rows, 2]), width)
    even = fade(np.abs(np.log(length / width)), 0.3)
    return even if said.relation == "square" else 1 - 0.8 * even


def _color(layout: Layout, row: int, name: str) -> float:
    thing = layout.objects[row]
    if name == thing.color or name in thing.label.lower().split():
        return 1.0
    if thing.color_rgb is not None:
        return color_fit(name, thing.color_rgb)
    return 0.0 if thing.color in COLOR_NAMES else np.nan


def _in_room(layout: Layout, rows: Array, name: str) -> Array:
    if name in layout.room_names:
        return np.array([float(layout.room_names[row] == name) for row in rows])
    if spots := [place.position[:2] for place in layout.places if room_name(place.name) == name]:
        return fade(shapely.distance(layout.footprint[rows], shapely.multipoints(spots)), NEAR_M)
    marks = [
        row
        for noun in room_marks(name)
        for row in np.flatnonzero(noun_fit(layout, Description(noun=noun), False) > 0.85)
    ]
    if not marks:
        return np.full(len(rows), 0.0 if layout.rooms else np.nan)
    nearest = np.array(marks)[layout.neighbours(rows, np.array(marks), GROUP_SIZE)]
    fit = fade(Pairs(layout, rows[:, None], nearest).gap.min(axis=1), ROOM_REACH_M)
    # An open-plan kitchen is part of a room with another name, but it does not reach through walls.
    return np.asarray(fit * np.isin(layout.room_index[rows], layout.room_index[marks]))


def _in_corner(layout: Layout, rows: Array) -> Array:
    along = unit(layout.walls[:, 1] - layout.walls[:, 0])
    gaps = layout.wall_gaps[rows]
    nearest = gaps.argmin(axis=1)
    crosswise = np.abs(along[nearest] @ along.T) < 0.6
    return fade(gaps.min(axis=1) + np.where(crosswise, gaps, np.inf).min(axis=1), CORNER_M)


def _central(layout: Layout, rows: Array) -> Array:
    radius = np.sqrt(shapely.area(layout.room_shapes))[layout.room_index[rows]] / 2
    return fade(np.linalg.norm(layout.xy[rows] - layout.room_center[rows], axis=1), 0.55 * radius.clip(min=0.1))


def against_surface(layout: Layout, rows: Array, surface: str, relation: str) -> Array:
    """The fit of "on the floor" or "near the wall" in a scene that has no such object, as the mapper's have not."""
    gap = surface_gap(layout, rows, surface)
    if relation in ("far", "above"):
        return 1 - fade(gap, 0.5)
    return fade(gap, 0.2 if surface == "floor" and relation != "near" else 0.5)


def surface_gap(layout: Layout, rows: Array, surface: str) -> Array:
    if surface == "wall":
        return np.asarray(layout.wall_gaps[rows].min(axis=1))
    if surface == "floor":
        return np.asarray(layout.bottom[rows] - layout.floor_height)
    return np.asarray(max(layout.top.max(), layout.floor_height + 2.3) - layout.top[rows])
