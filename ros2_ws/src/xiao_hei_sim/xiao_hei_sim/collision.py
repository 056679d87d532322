"""Where a cylindrical base fits among the home's real triangles."""

from functools import cache

import numpy as np
import shapely
from scipy import ndimage

from xiao_hei_core.geometry import Array
from xiao_hei_sim.bodies import Body
from xiao_hei_sim.raycast import Caster, make_rays

GROUND_CLEARANCE_M = 0.01
SPOKES = 96  # 13 mm apart at the rim, which is under the thinnest chair leg
LEVELS = 12
FINE_CELL_M = 0.025
FLOOR_CELL_M = 0.1


@cache
def _cage(body: Body) -> Array:
    """Segments (n, 6) that outline the body. Spokes and hoops meet legs and panels; uprights meet table tops."""
    turn = np.linspace(0, 2 * np.pi, SPOKES, endpoint=False)
    rim = body.radius * np.c_[np.cos(turn), np.sin(turn), np.zeros(SPOKES)]
    levels = np.linspace(GROUND_CLEARANCE_M, body.height, LEVELS)[:, None, None] * (0, 0, 1)
    spokes, hoops = make_rays(levels, rim[::8]), make_rays(levels + rim[::4], np.roll(rim[::4], 1, axis=0) - rim[::4])
    uprights = make_rays(levels[0] + rim, levels[-1] - levels[0])
    return np.concatenate([segments.reshape(-1, 6) for segments in (spokes, hoops, uprights)])


def touches(caster: Caster, body: Body, xy: Array) -> bool:
    cage = _cage(body)
    return bool(caster.blocked(cage[:, :3] + np.append(xy, 0), cage[:, 3:]).any())


def reachable(caster: Caster, body: Body, floor: shapely.Geometry, start: Array) -> Array:
    """(n, 2), FLOOR_CELL_M apart: where the middle of the base can get to from `start`."""
    low, high = np.reshape(floor.bounds, (2, 2)) + np.array([[-0.1], [0.1]]) + FINE_CELL_M / 2
    x, y = np.meshgrid(*(np.arange(a, b, FINE_CELL_M) for a, b in zip(low, high, strict=True)), indexing="ij")
    free = shapely.contains_xy(floor, x, y)
    feet = np.c_[x[free], y[free], np.full(free.sum(), GROUND_CLEARANCE_M)]
    free[free] = ~caster.blocked(feet, np.array([0, 0, body.height - GROUND_CLEARANCE_M]))
    regions, _ = ndimage.label(ndimage.distance_transform_edt(free) * FINE_CELL_M > body.radius + FINE_CELL_M)
    away = np.where(regions > 0, np.hypot(x - start[0], y - start[1]), np.inf)
    step = round(FLOOR_CELL_M / FINE_CELL_M)
    chosen = (regions == regions.flat[away.argmin()])[::step, ::step]
    return np.stack([x, y], -1)[::step, ::step][chosen]
