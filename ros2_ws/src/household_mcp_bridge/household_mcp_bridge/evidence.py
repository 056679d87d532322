"""What one picture says about one box of space, whatever the scene graph remembers of it."""

import math

import numpy as np

from xiao_hei_core.geometry import Array, Pose2D, rotation_2d
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.lift import Sighting
from xiao_hei_core.sensing.views import View

SLACK_M = 0.025  # localisation, and a box that the mapper drew a little small
WITHIN_SHARE = 0.6  # of a sighting's points; a neighbour that touches the box puts a fifth in it
LEAST_POINTS = 4
FILLED_POINTS = 200  # of a 320 x 240 depth image: furniture in the box, and not just stray returns
DOOR_BAND_M = (0.5, 1.3)  # the heights at which a door is judged
RECESS_M = 0.2  # further than this behind the front, a surface is no door
FRONT_GAP_M = 0.6


def fills(sighting: Sighting, box: Box) -> bool:
    """Whether a sighting is of the thing in a box. The thing may have been turned, so the box counts as a drum."""
    points = sighting.points
    aside, up = np.linalg.norm(points[:, :2] - box.position[:2], axis=1), points[:, 2] - box.position[2]
    within = (aside <= math.hypot(*box.size[:2]) / 2 + SLACK_M) & (np.abs(up) <= box.size[2] / 2 + SLACK_M)
    central = within & (aside <= min(box.size[:2]) / 2 + SLACK_M)
    # What it should have been stacked on lies within the slack too, but stays under its middle.
    return bool(within.mean() >= WITHIN_SHARE and min(central.sum(), (within & (up >= 0)).sum()) >= LEAST_POINTS)


def in_plain_view(view: View, box: Box) -> bool:
    """Whether nothing stands between the camera and a box."""
    beyond = view.look_up((box.corners() + box.position) / 2)[1]
    return bool((beyond > -max(box.size[:2])).mean() > 0.5)


def is_taken(view: View, box: Box) -> bool:
    """Whether a large box holds anything but floor."""
    points = _measured(view)
    return int((box.contains(points, SLACK_M) & (points[:, 2] > 2 * SLACK_M)).sum()) >= FILLED_POINTS


def fronts(box: Box) -> list[Pose2D]:
    """A pose before each of a box's four sides, facing it."""
    turns = [box.yaw + side * math.pi / 2 for side in range(4)]
    offsets = [rotation_2d(turn) @ (box.size[side % 2] / 2 + FRONT_GAP_M, 0) for side, turn in enumerate(turns)]
    places = [Pose2D(*(box.position[:2] + offset).tolist()) for offset in offsets]
    return [place._replace(yaw=place.bearing_to(box.position)) for place in places]


def shows_inside(view: View, box: Box) -> bool:
    """Whether the camera sees into a cupboard through its nearest side."""
    side = int(np.argmin([front.distance_to(view.eye) for front in fronts(box)]))
    points = _measured(view)
    out, across = ((points[:, :2] - box.position[:2]) @ rotation_2d(box.yaw + side * math.pi / 2)).T
    depth, width = box.size[side % 2], box.size[1 - side % 2]
    band = (np.abs(across) < width / 4) & (np.abs(out) < depth / 2 + RECESS_M)
    band &= (points[:, 2] > DOOR_BAND_M[0]) & (points[:, 2] < min(DOOR_BAND_M[1], box.top - RECESS_M))
    return bool(band.sum() >= FILLED_POINTS and np.percentile(depth / 2 - out[band], 70) > RECESS_M)


def _measured(view: View) -> Array:
    return np.asarray(view.points[np.isfinite(view.depth)])
