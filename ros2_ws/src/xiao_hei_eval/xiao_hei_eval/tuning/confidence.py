"""Fit the weights of `xiao_hei_core.perception.confidence`."""

from collections.abc import Iterator, Sequence

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_core.language import same_kind
from xiao_hei_core.perception.confidence import Crowding, Evidence
from xiao_hei_core.perception.mapper import Mapper
from xiao_hei_core.perception.selection import HOPELESS
from xiao_hei_core.ports import Detector
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.scene.vocabulary import Vocabulary
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.sensing.views import View
from xiao_hei_core.settings import Settings
from xiao_hei_core.tolerances import MIN_IOU
from xiao_hei_eval.episode import open_episode
from xiao_hei_eval.tuning.logistic import fit_logistic
from xiao_hei_sim import World

RIDGE = 3e-4
# Real scans are sparse and see most things from one side, so parts of each tour are mapped too.
PARTS = slice(None), slice(None, None, 3), slice(70), slice(70, 140), slice(140, None)


def tour(world: World, settings: Settings) -> list[Frame]:
    """Every other frame of an exploration that does not depend on the weights."""
    frames: list[Frame | None] = []
    labelled = settings.model_copy(update={"detector": "sim-labels"})
    with open_episode(world, labelled, watch=lambda episode: frames.append(episode.robot.frame())) as episode:
        episode.explore()
    return [frame for frame in frames[1::2] if frame is not None]


def examples(frames: Sequence[Frame], detector: Detector, truth: Scene) -> Iterator[Array]:
    vocabulary = Vocabulary()
    seen = [(View.of(frame), vocabulary.labelled(detector.detect(frame, vocabulary.prompts))) for frame in frames]
    for part in PARTS:
        mapper = Mapper()
        for view, detections in seen[part]:
            mapper.add(view, detections)
        yield from judged(mapper, truth)


def judged(mapper: Mapper, truth: Scene) -> Iterator[Array]:
    """For each track: its measures, a one, and whether it is right. The surest takes each true object."""
    free = list(truth.objects)
    for track in sorted(mapper.believed(0), key=lambda each: -each.confidence):
        belief = track.belief
        fits = [true for true in free if same_kind(true.label, belief.label) and true.box.iou(belief.box) >= MIN_IOU]
        if fits:
            free.remove(max(fits, key=lambda true: true.box.iou(belief.box)))
        if track.crowded(Crowding()).confidence >= HOPELESS:  # the others' neighbours are not looked at
            yield np.array([*track.evidence, *track.crowding, 1, bool(fits)])


def fit(found: Sequence[Array]) -> dict[str, float]:
    rows = np.array(found)
    weights = fit_logistic(rows[:, :-1], rows[:, -1], np.r_[np.full(rows.shape[1] - 2, RIDGE), 0])
    return dict(zip((*Evidence._fields, *Crowding._fields, "bias"), weights.round(1).tolist(), strict=True))
