"""Hazards and keep-out zones as one grid, for another planner's costmap."""

from collections.abc import Sequence

import numpy as np
import shapely
from PIL import Image, ImageDraw

from xiao_hei_core.geometry import Array
from xiao_hei_core.navigation.grid import OCCUPIED, RESOLUTION_M
from xiao_hei_core.zones import Outline

REACH_M = 20.0  # from the base, which is as far as the shipped costmap goes
TILE_M = 4.0  # the grid grows by so much at once, since Nav2 logs every new size
PERSON_M = 0.25  # of room round a person, beyond what any obstacle gets


def draw_mask(
    places: Array, people: Array, zones: Sequence[Outline], base: Array | None, radius: float
) -> tuple[Array, Array]:
    """The cells, with rows along y, and the corner of the first. `base` is None until it has been localised.

    A planner will not move a base that stands on an obstacle. So the floor under it is left free, and a zone that it
    stands in is left out until it has been led from there.
    """
    centre = np.zeros(2) if base is None else base
    if base is not None:
        zones = [zone for zone in zones if shapely.Polygon(zone).distance(shapely.Point(base)) > radius]
    shown = np.concatenate([[centre], places, people, *map(np.array, zones)]).clip(centre - REACH_M, centre + REACH_M)
    low = np.floor((shown.min(axis=0) - 2 * PERSON_M) / TILE_M) * TILE_M
    size = np.ceil((shown.max(axis=0) + 2 * PERSON_M - low) / TILE_M) * round(TILE_M / RESOLUTION_M)
    picture = Image.new("L", (int(size[0]), int(size[1])))
    pen = ImageDraw.Draw(picture)

    def cells(xy: Array) -> Array:
        return np.asarray(np.floor((xy - low) / RESOLUTION_M))

    def disc(cell: Array, metres: float, value: int) -> None:
        reach = round(metres / RESOLUTION_M)
        pen.ellipse([*(cell - reach).tolist(), *(cell + reach).tolist()], value)

    pen.point(cells(places).ravel().tolist(), OCCUPIED)
    for cell in np.unique(cells(people), axis=0):
        disc(cell, PERSON_M, OCCUPIED)
    for zone in zones:
        pen.polygon(cells(np.array(zone)).ravel().tolist(), OCCUPIED, OCCUPIED)
    if base is not None:
        disc(cells(base), radius + RESOLUTION_M, 0)
    return np.asarray(picture).astype(np.int8), low
