"""Between a scene in the working frame, whose floor is at z = 0, and one as it is reported."""

import math
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from xiao_hei_core.geometry import Array, rigid, transform_points, wrap_angle
from xiao_hei_core.scene.model import Levelled, Place, Scene, SceneObject, Viewpoint
from xiao_hei_core.sensing.placement import Placement

_Placed = TypeVar("_Placed", SceneObject, Viewpoint, Place)


def reported(scene: Scene, placement: Placement) -> Scene:
    """In the recording's fixed frame if that has z up, and else in the levelled frame."""
    if placement.levelled:
        levelled = Levelled(fixed_frame=placement.fixed_frame, from_fixed=placement.matrix.tolist())
        return scene.model_copy(update={"frame": placement.reported_frame, "levelled": levelled})
    fields = {"frame": placement.fixed_frame, "floor_z": float(placement.offset[2])}
    return moved(scene, rigid(placement.offset)).model_copy(update=fields)


def placement_of(scene: Scene) -> Placement:
    """Of a reported scene, once `moved` has put its floor at z = 0."""
    if scene.levelled is not None:
        return Placement(np.array(scene.levelled.from_fixed), scene.levelled.fixed_frame)
    return Placement(rigid([0, 0, -scene.floor_z]), scene.frame or "map")


def moved(scene: Scene, motion: Array) -> Scene:
    """Boxes stay upright, so the motion may tilt them only a little."""
    if np.array_equal(motion, np.eye(4)):
        return scene
    rooms = []
    for room in scene.rooms:
        outline = transform_points(motion, np.c_[room.outline, np.zeros(len(room.outline))])[:, :2]
        rooms.append(room.model_copy(update={"outline": tuple(map(tuple, outline.round(3).tolist()))}))
    placed = {name: _moved(getattr(scene, name), motion) for name in ("objects", "viewpoints", "overruled", "places")}
    return scene.changed(rooms=rooms, **placed)


def _moved(records: Sequence[_Placed], motion: Array) -> list[_Placed]:
    turn, moved = math.atan2(motion[1, 0], motion[0, 0]), []
    for record in records:
        fields = dict(record) | {"position": transform_points(motion, np.array(record.position)).round(3).tolist()}
        for angle in ("yaw", "facing"):
            if turn and fields.get(angle) is not None:
                fields[angle] = round(wrap_angle(fields[angle] + turn), 3)
        moved.append(type(record)(**fields))
    return moved
