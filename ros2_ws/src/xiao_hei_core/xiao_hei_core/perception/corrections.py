"""What a person has corrected stands, whatever the camera goes on to make of it."""

from collections.abc import Iterable, Sequence
from copy import copy

from xiao_hei_core.perception.naming import best_form
from xiao_hei_core.perception.records import remembered
from xiao_hei_core.perception.track import Belief, Track
from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_core.scene.vocabulary import family_share, kind_of, one_set_in_other

SAME_PLACE_IOU, SAME_KIND_IOU = 0.35, 0.15  # boxes that are typed in are rough
SAME_KIND_SHARE = 0.3  # of the evidence for a track's label
MARGIN_M, WITHIN_SHARE = 0.08, 0.6  # a fragment, or a thin or small thing, has this much of its surface so near the box


def inherited_tracks(scene: Scene) -> list[Track]:
    """A corrected object is looked for as the mapper had it, since that is how the detector will see it again."""
    overruled, tracks = {thing.object_id: thing for thing in scene.overruled}, []
    for thing in scene.objects:
        was = overruled.get(thing.object_id) if thing.corrected else None
        seen_as = {} if was is None else was.model_dump(include={"label", "position", "size", "yaw"})
        tracks.append(track := remembered(SceneObject.model_validate(dict(thing) | seen_as)))
        track.record = thing
    return tracks


def with_corrections(believed: list[Track], tracks: Iterable[Track], overruled: Sequence[SceneObject]) -> list[Track]:
    """Pinned objects as they were written, and none that was found anew in their place or in an overruled one's."""
    corrected = [(track, track.record) for track in tracks if track.record and track.pinned]
    settled = [*overruled, *(record for _, record in corrected)]
    if not settled:
        return believed
    others = [
        track
        for track in believed
        if not track.pinned and (track.record or not any(repeats(track.belief, thing) for thing in settled))
    ]
    return sorted([*others, *(_as_written(*each) for each in corrected)], key=lambda track: track.object_id)


def _as_written(track: Track, record: SceneObject) -> Track:
    form, held = best_form(record.box, kind_of(record.label)), copy(track)
    held.hold(Belief(record.box, track.belief.surface, record.box, {form.label: 1.0}, form), 1.0)
    return held


def repeats(found: Belief, thing: SceneObject) -> bool:
    """Whether what has been found is that object over again."""
    overlap = found.box.iou(thing.box)
    if family_share(found.label_scores, thing.label) < SAME_KIND_SHARE:
        return overlap > SAME_PLACE_IOU and not one_set_in_other(found.label, thing.label)
    return overlap > SAME_KIND_IOU or thing.box.contains(found.surface, MARGIN_M).mean() > WITHIN_SHARE
