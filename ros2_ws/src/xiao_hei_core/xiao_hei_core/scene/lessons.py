"""What people teach about a home, and the scene with that in it."""

from typing import Literal, NamedTuple

import shapely

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.scene.model import Place, Room, Scene, SceneObject

SAME_PLACE_M = 0.3


class Lesson(NamedTuple):
    """`restore` puts back a thing as it was before a `label` or a `remove`."""

    kind: Literal["name", "label", "remove", "restore", "room", "place"]
    word: str | None = None  # the name or the label; None takes a name away
    thing: SceneObject | None = None
    at: Pose2D | None = None  # the place, or a point in the room: rooms are cut anew while a map grows


def taught(scene: Scene, lesson: Lesson) -> Scene:
    word, thing, at = lesson.word, lesson.thing, lesson.at
    if lesson.kind == "room" and at is not None:
        room = room_at(scene, at)
        renamed = (each.model_copy(update={"name": word}) if each is room else each for each in scene.rooms)
        return scene.changed(rooms=tuple(renamed))
    if lesson.kind == "place" and at is not None:
        kept = [each for each in scene.places if each.name != word and at.distance_to(each.position) > SAME_PLACE_M]
        new = [Place(name=word, position=(round(at.x, 3), round(at.y, 3), scene.floor_z), yaw=at.yaw)] if word else []
        return scene.changed(places=(*kept, *new))
    assert thing is not None
    if lesson.kind == "name":
        return scene.changed(objects=tuple(_named(each, thing.object_id, word) for each in scene.objects))
    overruled = {each.object_id: each for each in scene.overruled}
    objects: dict[int, SceneObject | None] = {**scene.by_id}
    if lesson.kind == "restore":
        objects[thing.object_id] = thing
        if not thing.corrected:
            overruled.pop(thing.object_id, None)
    else:
        objects[thing.object_id] = corrected(thing, word) if word else None
        overruled.setdefault(thing.object_id, thing)
    return scene.changed(objects=tuple(filter(None, objects.values())), overruled=tuple(overruled.values()))


def corrected(thing: SceneObject, label: str) -> SceneObject:
    return thing.changed(label=label, label_scores={label: 1.0}, confidence=1.0, corrected=True)


def room_at(scene: Scene, at: Pose2D) -> Room | None:
    """Or the nearest."""
    point = shapely.Point(at.x, at.y)
    return min(scene.rooms, key=lambda room: shapely.Polygon(room.outline).distance(point), default=None)


def middle_of(room: Room) -> Pose2D:
    point = shapely.Polygon(room.outline).buffer(0).point_on_surface()
    return Pose2D(*(point.coords[0] if point else room.outline[0]))


def _named(thing: SceneObject, object_id: int, name: str | None) -> SceneObject:
    """No two things have one name."""
    if thing.object_id == object_id:
        return thing.changed(name=name)
    return thing.changed(name=None) if name and thing.name == name else thing
