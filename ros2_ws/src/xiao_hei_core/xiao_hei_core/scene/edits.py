"""Finding what a person has changed in a scene's file since the mapper wrote it."""

import base64
import json
import zlib

from pydantic import TypeAdapter

from xiao_hei_core.scene.model import Scene, SceneObject

MAX_BYTES = 5_000_000
_COMPARED = {"object_id", "label", "position", "size", "yaw", "facing", "color", "color_rgb"}
_OBJECTS = TypeAdapter(list[SceneObject])


def pack(scene: Scene) -> str:
    """The objects as they are now, in a form that an editor's search and replace leaves alone."""
    records = [thing.model_dump(include=_COMPARED, exclude_none=True) for thing in scene.objects]
    return base64.b64encode(zlib.compress(json.dumps(records).encode())).decode()


def unpack(packed: str) -> list[SceneObject]:
    """Raises `ValueError` for what `pack` did not make."""
    try:
        return _OBJECTS.validate_json(zlib.decompressobj().decompress(base64.b64decode(packed), MAX_BYTES))
    except (zlib.error, TypeError) as error:
        raise ValueError(str(error)) from None


def with_edits(scene: Scene, written: list[SceneObject] | None) -> Scene:
    """Objects that differ from `written` become `corrected`, and what they replace or what is gone is `overruled`."""
    if written is None and scene.detector is None:  # no mapper made it
        return scene
    before, overruled = {each.object_id: each for each in written or ()}, {o.object_id: o for o in scene.overruled}
    objects = []
    for thing in scene.objects:
        was = before.pop(thing.object_id, None)
        if _seems_edited(thing) if written is None else _differs(thing, was):
            if was is not None:
                overruled.setdefault(was.object_id, was)
            thing = thing.model_copy(update={"corrected": True})
        if thing.corrected:
            thing = thing.model_copy(update={"label_scores": {thing.label: 1.0}, "confidence": 1.0})
        else:
            overruled.pop(thing.object_id, None)
        objects.append(thing)
    return scene.model_copy(update={"objects": tuple(objects), "overruled": tuple((before | overruled).values())})


def _differs(thing: SceneObject, was: SceneObject | None) -> bool:
    return was is None or any(getattr(thing, field) != getattr(was, field) for field in _COMPARED)


def _seems_edited(thing: SceneObject) -> bool:
    """With nothing to compare it to: a mapper gives only what it has seen, and under its likeliest label."""
    shares = thing.label_scores
    return shares.get(thing.label, 0) < max(shares.values()) if shares else not thing.sightings
