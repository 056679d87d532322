"""Which sighting is of which known object."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from xiao_hei_core.geometry import Array
from xiao_hei_core.perception.lift import Sighting
from xiao_hei_core.perception.track import Track
from xiao_hei_core.scene.vocabulary import one_set_in_other
from xiao_hei_core.sensing.detection import box_ious
from xiao_hei_core.sensing.views import View

MIN_AFFINITY = 0.3
CREDIBLE, GONE_SHARE, LEAST_WIDTH_PX = 0.4, 0.8, 10


@dataclass(frozen=True, eq=False)
class Expected:
    """How a known object should look in a view. The arrays run over its cloud."""

    track: Track
    pixels: Array
    visible: Array  # the surface is where it should be
    seen_through: Array
    box: Array  # around its points in the image
    range_m: float

    @property
    def is_gone(self) -> bool:
        """By depth alone: the camera sees through nearly all of it."""
        track = self.track
        credible = track.confidence >= CREDIBLE and not track.corrected and track.belief.form.glass is None
        return credible and self.seen_through.mean() > GONE_SHARE and self.box[2] - self.box[0] > LEAST_WIDTH_PX


def expect(view: View, tracks: Sequence[Track]) -> list[Expected]:
    """Those of the tracks that fall in the image."""
    if not tracks:
        return []
    all_pixels, all_beyond = view.look_up(np.concatenate([track.cloud.points for track in tracks]))
    expected, start = [], 0
    for track in tracks:
        cloud = track.cloud
        pixels, beyond = (whole[start : start + len(cloud.points)] for whole in (all_pixels, all_beyond))
        start += len(cloud.points)
        shown = np.isfinite(beyond) & (cloud.votes_for >= cloud.votes_against)
        if not shown.any():
            continue
        range_m = math.dist(track.belief.seen.position, view.eye)
        tolerance = 0.03 + cloud.voxel_m / 2 + 0.006 * range_m**2
        margin = 0.5 + cloud.voxel_m / 3 * view.camera.fx / max(range_m, 0.3)
        across, down = pixels[:, 0][shown] + 0.5, pixels[:, 1][shown] + 0.5
        box = np.array([across.min() - margin, down.min() - margin, across.max() + margin, down.max() + margin])
        expected.append(Expected(track, pixels + 0.5, np.abs(beyond) <= tolerance, beyond > tolerance, box, range_m))
    return expected


def likeness(first: Mapping[str, float], second: Mapping[str, float]) -> float:
    """From 0 to 1: how alike two sets of label scores are."""
    shared = sum(math.sqrt(score * second[label]) for label, score in first.items() if label in second)
    return shared / math.sqrt(sum(first.values()) * sum(second.values()))


def match(sightings: Sequence[Sighting], expected: Sequence[Expected]) -> dict[int, int]:
    """One to one, from indices of sightings to indices of expectations."""
    if not sightings or not expected:
        return {}
    overlaps = box_ious(np.array([each.box for each in sightings]), np.array([each.box for each in expected]))
    affinity = np.zeros(overlaps.shape)
    for row, column in np.argwhere(overlaps > 0.08):
        sighting, track = sightings[row], expected[column].track
        at_most = math.sqrt(overlaps[row, column]) * (0.25 + 0.75 * likeness(sighting.scores, track.scores))
        apart = one_set_in_other(max(sighting.scores, key=sighting.scores.__getitem__), track.belief.label)
        if at_most >= MIN_AFFINITY and not apart:
            inside = track.belief.box.contains(sighting.points[::3], margin=0.04 + 0.015 * sighting.range_m)
            affinity[row, column] = at_most * math.sqrt(np.count_nonzero(inside) / len(inside))
    rows, columns = linear_sum_assignment(np.where(affinity >= MIN_AFFINITY, affinity, 0), maximize=True)
    return {
        int(row): int(column)
        for row, column in zip(rows, columns, strict=True)
        if affinity[row, column] >= MIN_AFFINITY
    }
