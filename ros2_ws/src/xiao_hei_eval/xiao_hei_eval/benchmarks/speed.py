"""The detector beside transformers' OWL-ViT, and lift and fuse as the graph grows."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice

import numpy as np

from perception_sidecar.detectors import load_detector, load_examiner
from perception_sidecar.protocol import Examine
from perception_sidecar.second_look import SecondLooks
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.language import same_kind
from xiao_hei_core.perception.mapper import Mapper
from xiao_hei_core.ports import Detector
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.scene.vocabulary import Vocabulary
from xiao_hei_core.sensing.detection import Detection, box_ious
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.sensing.views import View
from xiao_hei_core.settings import Settings
from xiao_hei_sim import World, open_world
from xiao_hei_sim.labels import SimLabels

FOUND_IOU, FOUND_SCORE = 0.5, 0.1
LEAST_OBJECTS = 4  # in a picture: a bare wall would flatter lift and fuse
GRAPH_SIZES = 100, 1000
NEXT_HOME_M = 20.0
LAPS = 5  # over the pictures, so that most sightings are of known objects, as in a run


@dataclass(frozen=True, eq=False)
class _Picture:
    frame: Frame
    truth: list[Detection]


def measure(
    settings: Settings, plain: Detector, seeds: Iterable[int], frames: int, show: Callable[[str], None]
) -> dict[str, object]:
    homes = [
        (world.truth(), list(islice(_pictures(world), frames)))
        for world in (open_world("apartment", seed, "rgbd", settings) for seed in seeds)
    ]
    pictures = [picture for _, taken in homes for picture in taken]
    ours = load_detector(settings)
    our_ms, found = _detect(ours, load_examiner(settings), pictures, show)
    their_ms, theirs = _detect(plain, None, pictures, show)
    show("Timing lift and fuse")
    truth, first = homes[0]
    small, large = (_fuse_ms(_neighbourhood(truth, size), first, found) for size in GRAPH_SIZES)
    return {
        "detector": ours.name,
        "pictures": len(pictures),
        "true_boxes": sum(len(picture.truth) for picture in pictures),
        "detect_ms": round(our_ms, 1),
        "transformers_detect_ms": round(their_ms, 1),
        "speed_up": round(their_ms / our_ms, 2),
        "recall": _recall(pictures, found),
        "transformers_recall": _recall(pictures, theirs),
        "lift_fuse_ms_100_objects": round(small, 1),
        "lift_fuse_ms_1000_objects": round(large, 1),
        "lift_fuse_share_of_detect": round(small / our_ms, 3),
        "lift_fuse_growth": round(large / small, 2),
    }


def _pictures(world: World) -> Iterator[_Picture]:
    rng, floor, labels = np.random.default_rng(world.seed), world.reachable_floor(), SimLabels(world)
    while True:
        world.teleport(Pose2D(*rng.choice(floor).tolist(), yaw=rng.uniform(-math.pi, math.pi)))  # type: ignore[misc]
        frame = world.capture()
        truth = labels.detect(frame, [piece.label for piece in world.home.pieces])
        if len(truth) >= LEAST_OBJECTS:
            yield _Picture(frame, truth)


def _detect(
    detector: Detector, examine: Examine | None, pictures: Sequence[_Picture], show: Callable[[str], None]
) -> tuple[float, list[list[Detection]]]:
    """The mean milliseconds after a warm-up, with second looks, and each picture's detections."""
    vocabulary, looks, seconds, found = Vocabulary(), examine and SecondLooks(examine), [], []
    detector.detect(pictures[0].frame, vocabulary.prompts)
    for number, picture in enumerate(pictures, 1):
        show(f"{detector.name}: picture {number} of {len(pictures)}")
        started = time.perf_counter()
        detections = detector.detect(picture.frame, vocabulary.prompts)
        if looks is not None:
            detections = looks.add_to(picture.frame, detections, vocabulary.prompts)
        seconds.append(time.perf_counter() - started)
        found.append(vocabulary.labelled(detections))
    return 1000 * float(np.mean(seconds)), found


def _recall(pictures: Sequence[_Picture], found: Sequence[Sequence[Detection]]) -> float:
    hits = [
        any(
            score >= FOUND_SCORE and same_kind(label, true.label)
            for each in detections
            if box_ious(np.array([true.box]), np.array([each.box])).item() >= FOUND_IOU
            for label, score in each.scores.items()
        )
        for picture, detections in zip(pictures, found, strict=True)
        for true in picture.truth
    ]
    return round(float(np.mean(hits)), 4)


def _neighbourhood(home: Scene, size: int) -> Scene:
    """A home's objects, and as many of its copies next door as make up the number."""
    things = (
        thing.model_copy(update={"position": (thing.position[0] + NEXT_HOME_M * door, *thing.position[1:])})
        for door in count()
        for thing in home.objects
    )
    return Scene(
        objects=tuple(thing.model_copy(update={"object_id": n}) for n, thing in enumerate(islice(things, size)))
    )


def _fuse_ms(known: Scene, pictures: Sequence[_Picture], found: Sequence[Sequence[Detection]]) -> float:
    mapper, seconds = Mapper(known), []
    for picture, detections in LAPS * list(zip(pictures, found, strict=False)):
        started = time.perf_counter()
        mapper.add(View.of(picture.frame), detections)
        seconds.append(time.perf_counter() - started)
    return 1000 * float(np.median(seconds))
