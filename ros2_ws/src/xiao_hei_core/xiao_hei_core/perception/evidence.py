"""What one picture says about one box of space, whatever the scene graph remembers of it."""

import math
from collections.abc import Sequence

import numpy as np

from xiao_hei_core.geometry import Array, Pose2D, rotation_2d
from xiao_hei_core.perception.lift import lift
from xiao_hei_core.perception.mapper import Mapper
from xiao_hei_core.perception.records import described
from xiao_hei_core.scene.box import Box, Vector
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.sensing.detection import Detection, box_overlaps
from xiao_hei_core.sensing.views import View

SLACK_M = 0.025  # localisation, and a box that the mapper drew a little small
WITHIN_SHARE = 0.6  # of a sighting's points; a neighbour that touches the box puts a fifth in it
OUTLINED_SHARE = 0.85  # of a detection's box in the image
LEAST_POINTS, FLAT_M = 4, 0.04
FILLED_POINTS = 200  # of a 320 x 240 depth image: furniture in the box, and not just stray returns
DOOR_BAND_M = (0.5, 1.3)  # the heights at which a door is judged
ABOVE_COUNTERS_M = 1.05
RECESS_M = 0.2  # further than this behind the front, a surface is no door
FRONT_GAP_M = 0.6
PROUD_M = 0.15  # a shut door may stand this far out of the mapped box, and then hides all of it


def showing(view: View, regions: Sequence[Detection], box: Box) -> list[Detection]:
    """The regions, by whatever name, that are of a thing in a box. It may have been turned: the box is a cylinder."""
    outline, found = view.frame.outline_of(box.corners())[None], []
    for region in (each for each in regions if box_overlaps(outline, np.array([each.box])).any()):
        if _outlines(view, region, box) or any(_fills(each.points, box) for each in lift(view, [region])):
            found.append(region)
    return found


def fallen_to(view: View, detection: Detection, size: Vector) -> Vector | None:
    """Where a thing of this size is, if the detection is of one on the floor. The mapper overlooks flat ones."""
    camera, (left, top, right, bottom) = view.frame.camera, detection.box
    if min(left, top, camera.width - right, camera.height - bottom) < 1:  # cut off
        return None
    middle, whole = view.points_in(detection.box, 0.3), view.points_in(detection.box)
    if len(middle) < LEAST_POINTS or (centre := np.median(middle, axis=0))[2] > size[2] + SLACK_M:
        return None
    near = np.linalg.norm(whole[:, :2] - centre[:2], axis=1) <= max(size[:2])
    own = whole[near & (whole[:, 2] >= size[2] / 2) & (whole[:, 2] <= size[2] + SLACK_M)]
    if len(own) < LEAST_POINTS or near.mean() < WITHIN_SHARE:
        return None
    x, y = (centre[:2] if size[2] < FLAT_M else np.percentile(own[:, :2], (3, 97), axis=0).mean(axis=0)).tolist()
    return round(x, 3), round(y, 3), round(size[2] / 2, 3)


def could_be_part_of(place: Vector, box: Box) -> bool:
    """Whether a place is in the cylinder of a box."""
    return bool(_cylinder(np.asarray(place), box)[0])


def afresh(view: View, detections: Sequence[Detection]) -> list[SceneObject]:
    """The objects as this picture alone gives them."""
    mapper = Mapper()
    mapper.add(view, detections)
    return [described(track) for track in mapper.believed(0.0)]


def in_plain_view(view: View, box: Box) -> bool:
    """Whether nothing stands between the camera and a box."""
    beyond = view.look_up((box.corners() + box.position) / 2)[1]
    return bool((beyond > -min(box.size[:2]) / 2 - SLACK_M).mean() > 0.5)


def stands_free(view: View, box: Box) -> bool:
    """Whether a level surface lies around the foot of a box, as a table does around a cup."""
    _, aside, up = _cylinder(_measured(view), box)
    beyond, rise = aside - max(box.size[:2]) / 2, up + box.size[2] / 2
    around = rise[(beyond > SLACK_M) & (beyond < 4 * SLACK_M) & (np.abs(rise) < RECESS_M)]
    return len(around) > LEAST_POINTS and bool((np.abs(around) < SLACK_M).mean() > 0.5)


def is_taken(view: View, box: Box, slack_m: float = SLACK_M) -> bool:
    """Whether a large box holds anything but floor."""
    points = _measured(view)
    return int((box.contains(points, slack_m) & (points[:, 2] > 2 * SLACK_M)).sum()) >= FILLED_POINTS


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
    # The box may be off to one side, or take in a counter that stands before it. Above the counters it stands alone.
    high = (points[:, 2] > ABOVE_COUNTERS_M) & (points[:, 2] < DOOR_BAND_M[1]) & (np.abs(out) < depth / 2 + RECESS_M)
    own = high & (np.abs(across) < width / 2)
    face = min(depth / 2, np.percentile(out[own], 97) + RECESS_M / 2) if own.sum() >= FILLED_POINTS else depth / 2
    front = high & (np.abs(out - face) < RECESS_M) & (np.abs(across) < width)
    middle = np.percentile(across[front], (3, 97)).mean() if front.sum() >= FILLED_POINTS else 0.0
    band = (np.abs(across - middle) < width / 4) & (np.abs(out) < depth / 2 + RECESS_M)
    band &= (points[:, 2] > DOOR_BAND_M[0]) & (points[:, 2] < min(DOOR_BAND_M[1], box.top - RECESS_M))
    return bool(band.sum() >= FILLED_POINTS and np.percentile(face - out[band], 70) > RECESS_M)


def _measured(view: View) -> Array:
    return np.asarray(view.points[np.isfinite(view.depth)])


def _cylinder(points: Array, box: Box) -> tuple[Array, Array, Array]:
    """Which points are in it; how far each is from its axis; and how far above its middle."""
    aside, up = np.linalg.norm(points[..., :2] - box.position[:2], axis=-1), points[..., 2] - box.position[2]
    return (aside <= math.hypot(*box.size[:2]) / 2 + SLACK_M) & (np.abs(up) <= box.size[2] / 2 + SLACK_M), aside, up


def _fills(points: Array, box: Box) -> bool:
    within, aside, up = _cylinder(points, box)
    central = within & (aside <= min(box.size[:2]) / 2 + SLACK_M)
    # What it should have been stacked on lies within the slack too, but stays under its middle.
    return bool(within.mean() >= WITHIN_SHARE and min(central.sum(), (within & (up >= 0)).sum()) >= LEAST_POINTS)


def _outlines(view: View, detection: Detection, box: Box) -> bool:
    """For a thing that is flat on the floor, or mostly behind a rim, of which the mapper makes nothing."""
    within, aside, up = _cylinder(view.points_in(detection.box), box)
    core = min(box.size[:2]) / 2 + SLACK_M / 2 * (box.size[2] < FLAT_M)
    if (within & (aside <= core) & (up >= 0)).sum() < LEAST_POINTS:
        return False
    pixels = np.argwhere(_cylinder(view.points, box)[0])[:, ::-1]
    drawn = np.reshape(detection.box, (2, 2)) * view.camera.width / view.frame.camera.width
    shared = np.minimum(drawn[1], pixels.max(axis=0) + 2) - np.maximum(drawn[0], pixels.min(axis=0) - 1)
    return bool(shared.clip(0).prod() >= OUTLINED_SHARE * (drawn[1] - drawn[0]).prod())
