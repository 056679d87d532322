"""More than the detector's plain word on a frame, for when small things matter or the camera is aimed at one.

A flat or far thing often gets a faint box or none. Depth still shows it, and the second model can name its crop.
"""

import math
from collections import Counter, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_core.perception import evidence
from xiao_hei_core.perception.appearance import Appearance
from xiao_hei_core.perception.bumps import RANGE_M, bumps
from xiao_hei_core.perception.fuse import NEW_TRACK_SCORE
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.vocabulary import NO_OBJECT, SMALL_M, Vocabulary, kind_of
from xiao_hei_core.sensing.detection import Detection, box_ious, crop
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.sensing.views import View

FAINTEST = 0.02  # of the detector's boxes that are worth a second opinion
BUMP_STRENGTH, SECONDED_STRENGTH = 0.1, 0.3  # what a bump counts for, and a region that the second model names
SAME_REGION_IOU, SUBJECT_IOU = 0.3, 0.08
OPINIONS_A_FRAME = 3
NAMED_SHARE, BUMP_SHARE = 0.25, 0.1  # of a second opinion, for a faint region to count, and for a bump to
SAME_PLACE_M, MUCH_NEARER, REMEMBERED = 0.12, 0.7, 500  # a place gets one opinion, and another from much nearer
HIGHEST_M, FLOOR_RANGE_M = 1.2, 3.0
LEAST_PX, LEAST_M = 4, 0.05


@dataclass(frozen=True, eq=False)
class Findings:
    detections: Sequence[Detection]
    regions: Sequence[Detection] = ()  # where something may be, but nothing was named
    subject: Detection | None = None  # what the camera was aimed at, with a second opinion if there is one
    appearance: Appearance | None = None  # of the subject, if that was asked for

    @property
    def is_solid(self) -> bool:
        """Whether depth shows the subject standing out of a surface, whatever it may be."""
        return self.subject is not None and _is_bump(self.subject, self.regions)


class CloseLook:
    def __init__(self, detector: Any) -> None:
        self._detector = detector
        self._examined: deque[tuple[Array, float]] = deque(maxlen=REMEMBERED)  # places, and from how far

    def of(
        self, frame: Frame, found: Sequence[Detection], vocabulary: Vocabulary, subject: Box | None, closely: bool
    ) -> Findings:
        view, labelled = View.of(frame), vocabulary.labelled(found, FAINTEST)
        detections = vocabulary.labelled(found)
        regions = [Detection(tuple(box.tolist()), {NO_OBJECT: BUMP_STRENGTH}) for box in bumps(view)]
        regions += sorted((each for each in labelled if each.strength < NEW_TRACK_SCORE), key=lambda d: -d.strength)
        aimed_at = subject and _region_of(view, subject, [*detections, *regions])
        asked = [aimed_at] if aimed_at else []
        if closely:
            weak = [each for each in detections if NEW_TRACK_SCORE <= each.strength < SECONDED_STRENGTH]
            settled = [*asked, *(each for each in detections if each.strength >= SECONDED_STRENGTH)]
            asked += self._unexplained(view, [*weak, *regions], settled)
        named = {region.box: self._second_opinion(frame, region, vocabulary) for region in asked}
        promoted = [_promoted(each, _least_share(view, each, regions)) for each in named.values()]
        promoted = [each for each in promoted if NO_OBJECT not in each.scores]
        kept = [each for each in detections if each.box not in named]
        return Findings([*kept, *promoted], regions, named[aimed_at.box] if aimed_at else None)

    def _second_opinion(self, frame: Frame, region: Detection, vocabulary: Vocabulary) -> Detection:
        if region.second_opinion or not getattr(self._detector, "examines", False):
            return region
        shares = self._detector.examine(crop(frame.image, region.box), vocabulary.prompts)
        return replace(region, second_opinion=vocabulary.label_shares(shares))

    def _unexplained(self, view: View, regions: list[Detection], settled: list[Detection]) -> list[Detection]:
        """A few small regions that no `settled` one covers, and that have had no opinion from about as near."""
        taken, chosen = [each.box for each in settled], list[Detection]()
        for region in regions:
            if len(chosen) >= OPINIONS_A_FRAME or _ious(region.box, taken).max(initial=0) > SAME_REGION_IOU:
                continue
            place, range_m, size_m = _measured(view, region.box)
            in_range = range_m < (RANGE_M if place[2] > SMALL_M / 2 else FLOOR_RANGE_M)
            again = (math.dist(place, at) < SAME_PLACE_M and range_m > MUCH_NEARER * far for at, far in self._examined)
            if in_range and LEAST_M < size_m < SMALL_M and place[2] < HIGHEST_M and not any(again):
                self._examined.append((place, range_m))
                taken.append(region.box)
                chosen.append(region)
        return chosen


def _is_bump(region: Detection, regions: Sequence[Detection]) -> bool:
    raised = [each.box for each in regions if NO_OBJECT in each.scores]
    return bool(_ious(region.box, raised).max(initial=0) > SAME_REGION_IOU)


def _least_share(view: View, region: Detection, regions: Sequence[Detection]) -> float:
    """Furniture has bumps of its own. One on the floor is a thing, however little the second model makes of it."""
    if not _is_bump(region, regions):
        return NAMED_SHARE
    place, _, size_m = _measured(view, region.box)
    return 0.0 if place[2] < size_m else BUMP_SHARE


def _promoted(region: Detection, least_share: float) -> Detection:
    """A faint region that the second model takes for a small thing counts as a detection of it."""
    small = {label: share for label, share in region.second_opinion.items() if _is_small_kind(label)}
    if region.strength >= SECONDED_STRENGTH or max(small.values(), default=0) <= least_share:
        return region
    own: Mapping[str, float] = {} if NO_OBJECT in region.scores else region.scores
    scores = Counter(own) + Counter({label: SECONDED_STRENGTH * math.sqrt(share) for label, share in small.items()})
    scale = SECONDED_STRENGTH / sum(scores.values())
    return replace(region, scores={label: scale * score for label, score in scores.items()})


def _is_small_kind(label: str) -> bool:
    return label != NO_OBJECT and kind_of(label).may_be_small


def _region_of(view: View, subject: Box, regions: list[Detection]) -> Detection | None:
    """The one that best fits where a box should show; with none, that place itself."""
    outline = view.frame.outline_of(subject.corners())
    if (outline[2:] - outline[:2]).min() < LEAST_PX:
        return None
    if max(subject.size) < SMALL_M:  # not the table under it, nor its neighbour
        most_m = 2 * max(subject.size) if evidence.stands_free(view, subject) else 1.3 * SMALL_M
        measures, near_m = (_measured(view, each.box) for each in regions), max(subject.size) / 2 + SAME_PLACE_M
        regions = [
            each
            for each, (place, _, size_m) in zip(regions, measures, strict=True)
            if size_m < min(most_m, 1.3 * SMALL_M) and math.dist(place, subject.position) < near_m
        ]
    overlaps = _ious(outline, [each.box for each in regions])
    fits = np.sqrt(overlaps) * (overlaps > SUBJECT_IOU) * np.power([each.strength for each in regions], 0.6)
    return regions[int(fits.argmax())] if fits.any() else Detection(tuple(outline.tolist()), {NO_OBJECT: 0.0})


def _ious(box: Any, others: Sequence[Any]) -> Array:
    return np.asarray(box_ious(np.array([box]), np.reshape(others, (-1, 4)))[0])


def _measured(view: View, box: Sequence[float]) -> tuple[Array, float, float]:
    """Where the middle of a region is, how far off, and its longer side. NaN where it has no depth."""
    points = view.points_in(box, 0.5)
    if not len(points):
        return np.full(3, np.nan), math.nan, math.nan
    range_m = math.dist(place := np.median(points, axis=0), view.eye)
    return (
        place,
        range_m,
        max(box[2] - box[0], box[3] - box[1])
        * range_m
        * view.camera.width
        / (view.camera.fx * view.frame.camera.width),
    )
