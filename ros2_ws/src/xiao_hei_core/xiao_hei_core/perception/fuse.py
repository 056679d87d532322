"""Sightings from many views become objects with lasting ids."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_core.perception.association import Expected, expect, likeness, match
from xiao_hei_core.perception.cloud import Cloud
from xiao_hei_core.perception.corrections import repeats
from xiao_hei_core.perception.lift import MAX_RANGE_M, Sighting
from xiao_hei_core.perception.records import remembered
from xiao_hei_core.perception.track import Track, weight_of
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import one_set_in_other
from xiao_hei_core.sensing.detection import box_overlaps
from xiao_hei_core.sensing.views import View

TILE_M = 2.0  # tracks are filed by tile, so that a frame costs the same in a home of any size
NEW_TRACK_SCORE = 0.15
SMALLEST_DETECTABLE_RAD = 0.045  # about 20 pixels
ABSENCES = 3  # views in a row that must see through an object before it is taken to be gone
GONE_SHARE = 0.8  # of its points that are seen through, those that may still meet a surface, such as its table
FLAT_M, FLAT_ABSENCE = 0.08, 0.3
MERGE_SHARE, MERGE_LIKENESS = 0.55, 0.6
DISTINCT_OVERLAP = 0.4  # of the smaller of two boxes in one image: with less, they are two objects
FRAGMENT_SHARE = 0.65
SAME_IOU = 0.5  # boxes that overlap more are one object, whatever each is called


class Tracks:
    def __init__(self) -> None:
        self.next_id = 0
        self._lost: dict[int, SceneObject] = {}  # saved objects that were taken to be gone, by id
        self._tile_of: dict[Track, tuple[int, int]] = {}
        self._tiles: defaultdict[tuple[int, int], dict[int, Track]] = defaultdict(dict)

    def __iter__(self) -> Iterator[Track]:
        return iter(self._tile_of)

    def file(self, track: Track) -> None:
        """Add a track, or note that it has changed."""
        if track in self._tile_of:
            del self._tiles[self._tile_of[track]][track.object_id]
        x, y, _ = track.belief.box.position
        self._tile_of[track] = math.floor(x / TILE_M), math.floor(y / TILE_M)
        self._tiles[self._tile_of[track]][track.object_id] = track
        self.next_id = max(self.next_id, track.object_id + 1)

    def near(self, xy: Sequence[float] | Array, radius: float) -> list[Track]:
        spans = (range(math.floor((at - radius) / TILE_M), math.floor((at + radius) / TILE_M) + 1) for at in xy[:2])
        found = (track for x, y in product(*spans) for track in self._tiles.get((x, y), {}).values())
        return [track for track in found if math.dist(track.belief.box.position[:2], xy[:2]) <= radius]

    def fuse(self, view: View, sightings: Sequence[Sighting], viewpoint: int, novelty: float, recalled: bool) -> None:
        """`novelty` is 1 for a view from a new pose. A `recalled` view is old: it says nothing of what is absent."""
        expected = self._expected(view)
        matches = match(sightings, expected)
        detected: list[tuple[Track, Sighting]] = []
        refitted = []
        for index, sighting in enumerate(sightings):
            weight = weight_of(sighting, novelty)
            if index in matches:
                track = _carve(expected[matches[index]], sighting, weight)
            elif sighting.score >= NEW_TRACK_SCORE:
                track = Track(self.next_id, Cloud.of(sighting.points, weight), view.frame.stamp, view.frame.stamp)
            else:
                continue
            before = track.belief if track.sightings else None
            track.add(sighting, view.eye, view.frame.stamp, viewpoint, novelty)
            if before is None:
                track = self._found_again(track)
            refitted += [track] * (track.belief is not before)
            self.file(track)
            detected.append((track, sighting))
        if not recalled:
            for index in sorted(set(range(len(expected))) - set(matches.values())):
                if view.asks_about(expected[index].box):
                    self._count_against(expected[index], novelty)
        _note_distinct(detected)
        for track in refitted:
            self._merge_fragments(track)

    def check(self, view: View) -> list[Expected]:
        """By depth alone: note what is seen through, and give the tracks that are in the view."""
        expected = self._expected(view)
        for each in expected:
            each.track.absences += each.is_gone  # the detector is then asked, and has the last word
        return expected

    def forget(self, object_id: int) -> None:
        self._lost.pop(object_id, None)
        for track in [track for track in self if track.object_id == object_id]:
            self._remove(track)

    def _expected(self, view: View) -> list[Expected]:
        return expect(view, self.near(view.eye + view.frame.pose[:3, 2] * MAX_RANGE_M * 0.6, MAX_RANGE_M * 0.75))

    def _found_again(self, new: Track) -> Track:
        """A saved object that turns up again where it stood is the same one."""
        for thing in self._lost.values():
            if thing.label == new.belief.label and repeats(new.belief, thing):
                track = remembered(self._lost.pop(thing.object_id))
                track.absorb(new)
                return track
        return new

    def _remove(self, track: Track) -> None:
        del self._tiles[self._tile_of.pop(track)][track.object_id]

    def _count_against(self, expected: Expected, novelty: float) -> None:
        track = expected.track
        if track.corrected:
            return
        weights = track.cloud.votes_for / track.cloud.votes_for.sum()
        visible, through = weights @ expected.visible, weights @ expected.seen_through
        if track.belief.form.glass == "clear":
            visible, through = visible + through, 0
        apparent = math.sqrt(track.belief.box.size[0] * max(track.belief.box.size[1:])) / expected.range_m
        if apparent < SMALLEST_DETECTABLE_RAD or visible + through < 0.45 or (track.confirmed and through < 0.5):
            return
        miss = novelty * min(1.0, (1.2 * track.nearest_m / expected.range_m) ** 2)
        track.misses += miss
        if visible < GONE_SHARE * through:
            track.absences += 1
        elif min(track.belief.box.size) < FLAT_M:  # depth cannot tell it from what it lay on, so the detector must
            track.absences += FLAT_ABSENCE * min(1.0, miss) * (visible > 0.8)
        else:
            track.absences = 0
        if track.absences >= ABSENCES or track.misses > 4 + 6 * track.hits:
            self._remove(track)
            if track.record and not track.confirmed:
                self._lost[track.object_id] = track.record

    def _merge_fragments(self, track: Track) -> None:
        if track not in self._tile_of:
            return
        box = track.belief.box
        for other in self.near(box.position, box.size[0] / 2 + 0.5):
            if other is not track and _same_object(track, other):
                older, newer = sorted((track, other), key=_keep_first)
                older.absorb(newer)
                self._remove(newer)
                self.file(older)
                return


def _carve(expected: Expected, sighting: Sighting, weight: float) -> Track:
    """Vote against the parts of a track that are in plain view, yet outside the box that the detector drew for it."""
    margin = 0.5 + 0.01 * (sighting.box[2:] - sighting.box[:2])
    outside = ((expected.pixels < sighting.box[:2] - margin) | (expected.pixels > sighting.box[2:] + margin)).any(
        axis=1
    )
    track = expected.track
    track.cloud = track.cloud.voted_against(outside & (expected.visible | expected.seen_through), weight)
    return track


def _note_distinct(detected: Sequence[tuple[Track, Sighting]]) -> None:
    boxes = np.array([sighting.box for _, sighting in detected]).reshape(-1, 4)
    shared, areas = box_overlaps(boxes, boxes), (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    places = [track.belief.box.position for track, _ in detected]
    for first, second in np.argwhere(shared < DISTINCT_OVERLAP * np.minimum.outer(areas, areas)).tolist():
        if math.dist(places[first], places[second]) < 1.5:
            detected[first][0].distinct_from.add(detected[second][0].object_id)


def _keep_first(track: Track) -> tuple[bool, bool, bool, int]:
    """An id that a saved scene has given out is kept before any other."""
    return not track.pinned, track.record is None, track.confidence < 0.5, track.object_id


def _same_object(one: Track, other: Track) -> bool:
    if one.record and other.record and (one.pinned or other.pinned):  # they are known to be two
        return False
    if one_set_in_other(one.belief.label, other.belief.label):
        return False
    first, second = one.belief.box, other.belief.box
    alike = likeness(one.belief.label_scores, other.belief.label_scores) >= MERGE_LIKENESS
    # A thing that was seen whole is no fragment of a far larger one, which may be a row of such things.
    smaller, larger = sorted((one, other), key=lambda each: each.belief.box.volume)
    apart = smaller.whole_views > 1 and smaller.belief.box.size[0] < FRAGMENT_SHARE * larger.belief.box.size[0]
    if alike and not apart and other.object_id not in one.distinct_from:
        return first.shared_volume(second) > MERGE_SHARE * min(first.volume, second.volume)
    return SAME_IOU < first.volume / second.volume < 1 / SAME_IOU and first.iou(second) > SAME_IOU
