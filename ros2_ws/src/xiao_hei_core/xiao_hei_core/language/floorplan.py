"""The floor as boxes alone describe it: gaps between objects, and places to stand beside them."""

from dataclasses import dataclass

import numpy as np
import shapely

from xiao_hei_core.geometry import Array
from xiao_hei_core.language.layout import Layout, unit
from xiao_hei_core.language.nouns import Match, match
from xiao_hei_core.language.relations import fade, step

STEP_OVER_M = 0.12  # a carpet is no obstacle
HEADROOM_M = 1.2  # nor is what hangs higher than a robot
MIN_GAP_M = 0.4  # about the width of a home robot
WIDE_GAP_M = 3.5  # two things this far apart hardly make a path between them
BLOCKED_FIT = 0.15  # not nothing: the box of an L-shaped sofa covers the path in front of it
WALLED_FIT = 0.05
STAND_OFF_M = 0.6  # from an object's box to where the robot stands
BEYOND_GAP_M = 0.7  # a base that stops at the gap's middle has not passed through it
CLEARANCE_M = 0.3
DRAWN_UP_M = 0.3  # from a chair to the table that it stands at


@dataclass(frozen=True)
class Gap:
    ends: Array  # (2, 2): the facing points of two footprints
    fit: float  # from 0 to 1: how much it is a way through

    @property
    def middle(self) -> Array:
        return np.asarray(self.ends.mean(axis=0))

    def crossing(self, start: Array) -> list[Array]:
        """Points before, in and beyond the gap, for a robot that comes from `start`."""
        x, y = unit(self.ends[1] - self.ends[0])
        onward = np.array([-y, x]) * BEYOND_GAP_M
        onward = -onward if onward @ (self.middle - start) < 0 else onward
        return [self.middle - onward, self.middle, self.middle + onward]


class Floorplan:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        floor = layout.floor_height
        self.blocks = (layout.top > floor + STEP_OVER_M) & (layout.bottom < floor + HEADROOM_M)
        self.blocks &= ~np.isin(layout.kind, ("floor", "ceiling", "carpet"))
        self._seats = np.array([match("chair or stool", thing.label) >= Match.KIND for thing in layout.objects])

    def gap(self, a: int, b: int) -> Gap:
        layout = self.layout
        # From the smaller one's centre, so that between parallel sides the gap is not taken at a corner.
        small, large = sorted((a, b), key=lambda row: layout.size[row, :2].max())
        far_end = layout.nearest_points(np.array(large), layout.xy[small])
        ends = np.array([layout.nearest_points(np.array(small), far_end), far_end])
        line = shapely.linestrings(ends)
        crossed = self.blocks & shapely.intersects(layout.footprint, line)
        crossed[[a, b]] = False
        for side in (a, b):
            if match("table", layout.objects[side].label) >= Match.LOOSE:  # its chairs are part of it
                crossed &= ~(self._seats & shapely.dwithin(layout.footprint, layout.footprint[side], DRAWN_UP_M))
        free = shapely.difference(line, shapely.union_all(layout.footprint[crossed])) if crossed.any() else line
        widest = shapely.length(shapely.get_parts(free)).max(initial=0)
        storeys = fade(np.array(max(layout.bottom[a] - layout.top[b], layout.bottom[b] - layout.top[a])), 1.8, 6)
        passable = step(widest - MIN_GAP_M, 0.1) * (0.4 + 0.6 * widest / max(line.length, 1e-9))
        fit = (BLOCKED_FIT + (1 - BLOCKED_FIT) * passable) * fade(line.length, WIDE_GAP_M) * storeys
        return Gap(ends, float(fit * (WALLED_FIT if layout.walled(np.array(a), np.array(b)) else 1)))

    def beside(self, row: int, start: Array) -> Array:
        """A free place to stand near an object, on the side towards `start` where there is a choice."""
        layout = self.layout
        rings = [layout.footprint[row].buffer(STAND_OFF_M * n, quad_segs=3).exterior for n in (1, 1.6, 2.4)]
        points = shapely.line_interpolate_point(np.array(rings)[:, None], np.arange(24) / 24, normalized=True).ravel()
        xy = shapely.get_coordinates(points)
        cost = np.linalg.norm(xy - start, axis=1) + 3 * shapely.distance(points, layout.footprint[row])
        close = self.blocks & (shapely.distance(layout.footprint, layout.footprint[row]) < 3 * STAND_OFF_M)
        blocked = shapely.dwithin(points[:, None], layout.footprint[close], CLEARANCE_M).any(axis=1)
        outside = ~shapely.intersects(layout.room_shapes[layout.room_index[row]], points)
        return np.asarray(xy[np.lexsort((cost, outside, blocked))[0]])
