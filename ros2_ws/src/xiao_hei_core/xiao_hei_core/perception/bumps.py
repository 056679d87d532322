"""Small things by depth alone: whatever stands out of a table, a seat or the floor, named or not."""

import numpy as np
from scipy import ndimage

from xiao_hei_core.geometry import Array
from xiao_hei_core.scene.vocabulary import SMALL_M
from xiao_hei_core.sensing.views import View

RANGE_M = 2.2  # further off, noise is as high as a remote
WIDTHS = (0.08, 0.19)  # of the image: a bump is narrower than one of these, and its surface is wider
RISE_M, RISE_PER_M2 = 0.008, 0.002
LEAST_PIXELS, LEAST_M = 14, 0.05
TALLEST_M, HIGHEST_SURFACE_M = 0.3, 1.1
LEVEL_M, FOOTING = 0.03, 0.4  # of the pixels just below a bump, this share lie on its surface


def bumps(view: View) -> list[Array]:
    """Boxes in the frame's image. Each row of heights is set against its own floor, so a soft seat will do too."""
    heights = np.where(view.depth < RANGE_M + SMALL_M, view.points[..., 2], np.nan)
    if view.frame.depth is None or not np.isfinite(heights).any():
        return []
    nearest = ndimage.distance_transform_edt(np.isnan(heights), return_distances=False, return_indices=True)
    filled, found = ndimage.uniform_filter(heights[tuple(nearest)], (1, 3)), []
    for width in WIDTHS:
        ground = ndimage.grey_opening(filled, (1, round(width * view.camera.width)))
        raised = (filled - ground > RISE_M + RISE_PER_M2 * view.depth**2) & np.isfinite(heights)
        pieces = ndimage.label(raised, np.ones((3, 3)))[0]
        for number, (rows, columns) in enumerate(ndimage.find_objects(pieces), 1):
            own = pieces[rows, columns] == number
            whole = min(rows.start, columns.start, own.size, *np.subtract(heights.shape, (rows.stop, columns.stop))) > 0
            if not whole or own.sum() < LEAST_PIXELS or np.median(view.depth[rows, columns][own]) > RANGE_M:
                continue
            low, high = np.percentile(view.points[rows, columns][own], (5, 95), axis=0)
            lower, surface = np.percentile(ground[rows, columns][own], (25, 75))
            small = LEAST_M < np.hypot(*(high - low)[:2]) < SMALL_M and high[2] - surface < TALLEST_M
            footing = (np.abs(heights[rows.stop : rows.stop + 3, columns] - surface) < LEVEL_M).mean()
            if small and surface - lower < LEVEL_M and surface < HIGHEST_SURFACE_M and footing > FOOTING:
                found.append(np.array([columns.start - 1, rows.start - 1, columns.stop + 1, rows.stop + 1]))
    return [box * view.frame.camera.width / view.camera.width for box in found]
