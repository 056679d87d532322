"""Each missed and each false object of a scan, in the frame that shows it best."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from xiao_hei_core.geometry import Array, invert, transform_points
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.sensing.views import View
from xiao_hei_eval.mapping.comparison import Comparison
from xiao_hei_eval.mapping.picture import FALSE, MISSED, TRUE, draw_comparison
from xiao_hei_eval.real.pictures import LABEL_PX, Mistake, write_label
from xiao_hei_eval.real.scan_scores import Verdicts

STRIDE = 3  # of a view's depth pixels
SKIN_M = 0.03  # depth noise, without which a flat box holds no points
NEAREST_M = 0.1  # an edge is not drawn nearer to the camera, where it would fly off
SAME_PLACE = 0.2  # of the smaller box: with less in common, two objects only touch
OTHERS_SHOWN, RIVAL_SHARE = 3, 0.1
WORTH_DRAWING_IOU = 0.1  # for all but the best: a floor or a wall cuts through most boxes
_EDGES = [(at + corner, at + (corner + 1) % 4) for at in (0, 4) for corner in range(4)] + [(n, n + 4) for n in range(4)]
_ALONG_EDGE = np.linspace(0, 1, 24)[:, None]


def scan_mistakes(
    verdicts: Verdicts, scene: Scene, truth: Scene, readings: Iterable[object], out: Path
) -> Iterator[Mistake]:
    """The scan from above, then the misses, then the false objects, surest first."""
    _from_above(verdicts).save(out / "mapping.png")
    yield Mistake("From above", "The objects that count as right or wrong.", out / "mapping.png")
    wrong = [("missed", MISSED, each, "mapped", scene) for each in verdicts.missed]
    wrong += [("false", FALSE, each, "true", truth) for each in sorted(verdicts.false, key=lambda o: -o.confidence)]
    frames = _best_frames([thing.box for _, _, thing, _, _ in wrong], readings)
    for (verdict, color, thing, side, others), frame in zip(wrong, frames, strict=True):
        title = f"{verdict} {_named(thing)}"
        there = [(other.box, f"{side} {_named(other)}, IoU {iou:.2f}") for iou, other in _at(thing.box, others)]
        detail = "; ".join(text for _, text in there) or f"nothing {side} is there"
        if frame is None:
            yield Mistake(title, f"No frame shows it: {detail}.", None)
            continue
        file = out / f"{verdict}-{thing.object_id}.jpg"
        _marked(frame, [(thing.box, title, color), *((box, text, TRUE) for box, text in there)]).save(file)
        yield Mistake(title, f"Object {thing.object_id}, at {frame.stamp:.1f} s: {detail}.", file)


def _from_above(verdicts: Verdicts) -> Image.Image:
    found = Scene(objects=(*(found for found, _ in verdicts.right), *verdicts.false))
    truth = Scene(objects=(*(true for _, true in verdicts.right), *verdicts.missed))
    matches = {true.object_id: (each.object_id, each.box.iou(true.box)) for each, true in verdicts.right}
    return draw_comparison(Comparison(found, truth, matches, {true.object_id: "" for true in verdicts.missed}, 0))


def _named(thing: SceneObject) -> str:
    if not thing.label_scores:
        return thing.label
    rivals = [label for label, share in thing.label_scores.items() if label != thing.label and share >= RIVAL_SHARE]
    return f"{' or '.join([thing.label, *rivals])} {thing.confidence:.2f}"


def _at(box: Box, scene: Scene) -> list[tuple[float, SceneObject]]:
    """What a scene has in a box's place, with its IoU, best first."""
    there = [o for o in scene.objects if box.shared_volume(o.box) > SAME_PLACE * min(box.volume, o.box.volume)]
    best = sorted(((box.iou(each.box), each) for each in there), key=lambda pair: -pair[0])[:OTHERS_SHOWN]
    return best[:1] + [(iou, each) for iou, each in best[1:] if iou >= WORTH_DRAWING_IOU]


def _best_frames(boxes: Sequence[Box], readings: Iterable[object]) -> list[Frame | None]:
    """For each box, the frame with the most of it in view and the most depth pixels within it."""
    best: list[tuple[float, Frame | None]] = [(0.0, None)] * len(boxes)
    for frame in readings:
        if not (isinstance(frame, Frame) and isinstance(frame.camera, Pinhole)):
            continue
        points = View.of(frame).points[::STRIDE, ::STRIDE].reshape(-1, 3)
        for which, box in enumerate(boxes):
            if pixels := box.contains(points, SKIN_M).sum():
                edges = _edges(box, frame)
                in_view = ((edges >= 0) & (edges < frame.image.shape[1::-1])).all(axis=-1).mean()
                if (worth := pixels**0.5 * (in_view + 0.01) ** 2) > best[which][0]:
                    best[which] = worth, replace(frame, depth=None, points=None)
    return [frame for _, frame in best]


def _edges(box: Box, frame: Frame) -> Array:
    """(12, points, 2) pixels along a box's edges; NaN where they pass behind the camera."""
    corners = transform_points(invert(frame.pose), box.corners())
    points = np.stack([corners[start] + _ALONG_EDGE * (corners[end] - corners[start]) for start, end in _EDGES])
    points[points[..., 2] < NEAREST_M] = np.nan
    return frame.camera.project(points)


def _marked(frame: Frame, marks: Sequence[tuple[Box, str, str]]) -> Image.Image:
    """The first mark is the subject."""
    image = Image.fromarray(frame.image)
    for place, (box, _, color) in reversed(list(enumerate(marks))):
        for edge in _edges(box, frame):
            line = edge[np.isfinite(edge).all(axis=1)].ravel().tolist()
            for shade, width in (("white", 3), (color, 1)) if place else (("white", 5), (color, 3)):
                ImageDraw.Draw(image).line(line, shade, width)
    for place, (_, text, color) in enumerate(marks):
        write_label(image, (0, place * (LABEL_PX + 1)), text, color)
    return image
