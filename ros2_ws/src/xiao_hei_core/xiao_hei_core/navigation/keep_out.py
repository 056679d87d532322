"""Floor on which the base must not go."""

from collections.abc import Callable, Sequence

import numpy as np
import shapely

from xiao_hei_core.geometry import Array
from xiao_hei_core.zones import Outline

ZONE_MARGIN_M = 0.15  # beyond the base's radius: it strays from our path, since it plans the last metre itself
PERSONAL_M = 0.55  # from someone's body


class KeepOut:
    def __init__(self, outlines: Sequence[Outline], barred: Sequence[Array] = ()) -> None:
        """What is `barred`, for one drive, is in the brain's frame already."""
        self._given, self._barred = outlines, barred
        self.place(lambda xy: xy)

    def place(self, to_working: Callable[[Array], Array]) -> None:
        """Zones are given in the robot's own frame; `to_working` takes corners (n, 2) from that to the brain's."""
        self.outlines = [to_working(np.array(outline, float)) for outline in self._given] + [*self._barred]
        self.area = shapely.union_all([shapely.Polygon(outline) for outline in self.outlines])
        self._layer: tuple[object, Array] = (None, np.zeros(0))

    def gap(self, xy: Array) -> Array:
        """Metres from points (..., 2) to the nearest zone; below 0 inside one."""
        metres = shapely.distance(self.area.boundary, shapely.points(xy))
        return np.asarray(np.where(shapely.contains_xy(self.area, xy[..., 0], xy[..., 1]), -metres, metres))

    def layer(self, origin: Array, shape: tuple[int, ...], resolution: float) -> Array:
        """`gap` for each cell of a grid."""
        extent, (known_for, gaps) = (*origin.tolist(), *shape, resolution), self._layer
        if known_for != extent:
            gaps = self.gap(origin + (np.indices(shape)[::-1].transpose(1, 2, 0) + 0.5) * resolution)
            self._layer = extent, gaps
        return gaps


def personal_space(footprints: Sequence[shapely.Polygon]) -> KeepOut | None:
    return keep_out_of([each.buffer(PERSONAL_M, quad_segs=2).exterior.coords[:-1] for each in footprints])


def keep_out_of(outlines: Sequence[Outline]) -> KeepOut | None:
    return KeepOut(outlines) if outlines else None
