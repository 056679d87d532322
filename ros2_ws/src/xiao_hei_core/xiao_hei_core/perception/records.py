"""Between tracks and the records that a scene holds."""

import cmath
import math
from collections import Counter

import numpy as np

from xiao_hei_core.geometry import rotation_2d, wrap_angle
from xiao_hei_core.perception.cloud import FINEST_M, Cloud
from xiao_hei_core.perception.naming import best_form
from xiao_hei_core.perception.track import Belief, Track
from xiao_hei_core.scene.colors import color_name
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import kind_of

# A remembered object counts as a handful of fair views: enough to stand, few enough to be overruled.
REMEMBERED_VIEWS, REMEMBERED_SCORE, REMEMBERED_WEIGHT, REMEMBERED_RANGE_M = 6, 0.75, 1.0, 1.8
_LATTICE = np.stack(np.meshgrid(*[np.linspace(-0.5, 0.5, 5)] * 3), axis=-1).reshape(-1, 3)


def described(track: Track) -> SceneObject:
    if track.record and track.pinned:
        seen = {
            "sightings": track.sightings,
            "last_seen": round(track.last_seen, 2),
            "viewpoints": (*track.viewpoints,),
        }
        labels = {} if track.corrected else track.record.label_scores
        return track.record.model_copy(update=seen | {"label_scores": labels or {track.record.label: 1.0}})
    belief = track.belief
    red, green, blue = (round(channel / track.weight) for channel in track.color.tolist())
    x, y, z, length, width, height = (round(value, 3) for value in (*belief.box.position, *belief.box.size))
    return SceneObject(
        object_id=track.object_id,
        label=belief.label,
        position=(x, y, z),
        size=(length, width, height),
        yaw=round(belief.box.yaw, 3),
        facing=_facing(track),
        color_rgb=(red, green, blue),
        color=color_name((red, green, blue)),
        confidence=round(track.confidence, 3),
        label_scores=belief.label_scores,
        viewpoints=tuple(track.viewpoints),
        sightings=track.sightings,
        first_seen=round(track.first_seen, 2),
        last_seen=round(track.last_seen, 2),
    )


def _facing(track: Track) -> float | None:
    """Known only of what hangs on a wall, which can be seen from one side alone."""
    if track.belief.form.place != "wall" or not track.facing.any():
        return None
    normal = track.belief.box.yaw + math.pi / 2
    seen_from_behind = track.facing @ (math.cos(normal), math.sin(normal)) > 0
    return round(wrap_angle(normal + math.pi * seen_from_behind), 3)


def remembered(thing: SceneObject) -> Track:
    """A track that stands as the record says until a view adds to it. Its cloud fills its box."""
    points = _LATTICE * thing.size
    points[:, :2] = points[:, :2] @ rotation_2d(thing.yaw).T
    labels = {thing.label: 1.0} | thing.label_scores
    total = REMEMBERED_WEIGHT * REMEMBERED_SCORE
    track = Track(
        thing.object_id,
        Cloud.of(points + thing.position, REMEMBERED_WEIGHT / 3, max(FINEST_M, max(thing.size) / 8)),
        thing.first_seen or 0.0,
        thing.last_seen or 0.0,
        weight=REMEMBERED_WEIGHT,
        scores=Counter({label: total * max(share, 1e-4) for label, share in labels.items()}),
        color=REMEMBERED_WEIGHT * np.array(thing.color_rgb or (128, 128, 128), float),
        facing=np.zeros(2) if thing.facing is None else -REMEMBERED_WEIGHT * rotation_2d(thing.facing)[:, 0],
        squareness=REMEMBERED_WEIGHT * cmath.exp(4j * thing.yaw),
        sightings=max(1, thing.sightings),
        supported=max(1, thing.sightings),
        hits=REMEMBERED_VIEWS,
        whole_views=REMEMBERED_VIEWS,
        nearest_m=REMEMBERED_RANGE_M,
        viewpoints=list(thing.viewpoints),
        record=thing,
    )
    form = best_form(thing.box, kind_of(thing.label))
    track.hold(Belief(thing.box, points + thing.position, thing.box, labels, form), thing.confidence)
    return track
