"""Objects that deserve a second look."""

import math
from dataclasses import dataclass

from xiao_hei_core.navigation.grid import OPAQUE_M
from xiao_hei_core.perception.track import Track

SURE, SURE_NAME, VIEWS = 0.85, 0.7, 5
AMPLE_VIEWS = 14  # what is still in doubt after this many will stay so
NEAR_ENOUGH_M = 1.0  # beyond the best range
WORTH = 55.0  # just enough to be worth a trip of its own
CAMERA_HEIGHT_M, BEFORE_M = 1.2, 0.15


@dataclass(frozen=True)
class Doubt:
    object_id: int
    xy: tuple[float, float]
    worth: float  # on the scale of `world.viewpoints`
    nearest_m: float  # the ranges from which it shows well
    farthest_m: float
    bearing: float  # in which the camera has mostly faced it


def well_seen(track: Track) -> bool:
    belief = track.belief
    sure = track.confidence >= SURE and belief.label_scores[belief.label] >= SURE_NAME
    enough = min(track.hits, track.sightings) >= (VIEWS if track.whole_views else AMPLE_VIEWS)
    one_side_will_do = not belief.form.is_furniture or not track.eyes
    return sure and enough and _seen_closely(track) and (one_side_will_do or track.saw_two_sides_of(belief.box))


def doubt_about(track: Track) -> Doubt:
    nearest, bearing = _best_range(track), math.atan2(track.facing[1], track.facing[0])
    worth = 0.0 if _seen_closely(track) and track.hits >= AMPLE_VIEWS else WORTH
    box, xy = track.belief.box, track.belief.box.position[:2]
    if box.top > OPAQUE_M:  # no line of sight reaches its middle
        xy = track.in_front(min(box.size[:2]) / 2 + BEFORE_M)
    return Doubt(track.object_id, xy, worth, nearest, nearest + 0.8, bearing)


def _seen_closely(track: Track) -> bool:
    return track.nearest_m <= _best_range(track) + NEAR_ENOUGH_M


def _best_range(track: Track) -> float:
    """From nearer than this, the object does not fit in a level camera's image."""
    box = track.belief.box
    return max(0.8, 0.9 * max(box.size), 1.3 * (CAMERA_HEIGHT_M - box.position[2]))
