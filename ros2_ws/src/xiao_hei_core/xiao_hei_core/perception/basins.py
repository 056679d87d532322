"""Where a basin is sunk into a worktop. Detectors draw its box far along the counter, but depth shows the hollow."""

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_core.perception.background import support_height
from xiao_hei_core.sensing.views import View

WORKTOP_M = 0.7, 1.05
LEVEL_M, HOLLOW_M = 0.015, (0.035, 0.3)  # off the worktop's height; and under it
DOORS_M = 0.45  # a box that shows much below this is of a whole unit
LEAST_POINTS, RIM = 12, 0.1  # the rim is a share of the hollow's width


def around_basin(view: View, box: Array) -> Array:
    """A box on a worktop, narrowed to the hollow in it. Any other box is returned as it is."""
    left, top, right, bottom = np.round(box).astype(int).clip(0)
    points = view.points[top : bottom + 1, left:right]
    heights = points[..., 2]
    worktop = support_height(points[(heights > WORKTOP_M[0]) & (heights < WORKTOP_M[1])], LEVEL_M)
    if worktop is None or (heights < DOORS_M).mean() > 0.15:
        return box
    # The doors are lower than the worktop too, but no worktop lies before them, which is below them in the image.
    behind_worktop = np.logical_or.accumulate((np.abs(heights - worktop) < LEVEL_M)[::-1])[::-1]
    columns = np.nonzero(behind_worktop & (heights < worktop - HOLLOW_M[0]) & (heights > worktop - HOLLOW_M[1]))[1]
    if len(columns) < LEAST_POINTS:
        return box
    first, last = left + np.percentile(columns, (2, 98)) + (0, 1)
    rim = RIM * (last - first)
    return np.array([max(box[0], first - rim), box[1], min(box[2], last + rim), box[3]])
