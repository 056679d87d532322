"""A home as SLAM and its owner would hand it over: free floor and named rooms. Furniture is just taken floor."""

import numpy as np
import shapely
from scipy import ndimage

from xiao_hei_core.navigation.grid import FREE, OCCUPIED, RESOLUTION_M, UNKNOWN, OccupancyGrid
from xiao_hei_core.world.base_map import BaseMap
from xiao_hei_sim.homes import Home
from xiao_hei_sim.homes.tidiness import portable

BORDER_M = 0.3


def floor_plan(home: Home) -> BaseMap:
    """Nothing that can be carried shows in it, so it says nothing of the mess."""
    floor = home.floor()
    fixed = (piece for piece in home.pieces if not portable(piece) and not piece.is_flat)
    standing = [piece.box.footprint for piece in fixed if piece.base[2] == 0]
    low, high = np.reshape(floor.bounds, (2, 2)) + np.array([[-BORDER_M], [BORDER_M]])
    x, y = np.meshgrid(*(np.arange(a, b, RESOLUTION_M) + RESOLUTION_M / 2 for a, b in zip(low, high, strict=True)))
    indoors = shapely.contains_xy(floor, x, y)
    free = indoors & ~shapely.contains_xy(shapely.union_all(standing), x, y)
    cells = np.select(
        [free, ndimage.binary_dilation(indoors, np.ones((3, 3)), iterations=2)], [FREE, OCCUPIED], UNKNOWN
    )
    return BaseMap(OccupancyGrid.from_cells(cells, low, RESOLUTION_M), home.truth().rooms)
