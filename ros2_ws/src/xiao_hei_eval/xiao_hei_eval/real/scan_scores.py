"""A mapped scene against a real scan's true boxes, which are coarser and less complete than a simulator's."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_core.tolerances import MIN_IOU

LEAST_FRAMES = 3  # that show a true object, before anyone is blamed for missing it
CONFIDENT = 0.9  # objects reported this surely should be right nine times in ten
WITHIN_ROW = 0.5  # of a unit's volume


@dataclass(frozen=True)
class ScoredKind:
    """See kinds.yaml."""

    name: str
    also: Sequence[str] = ()
    skipped: bool = False
    in_rows: bool = False
    top_only: bool = False


@dataclass(frozen=True)
class Verdicts:
    """What is in none of these is neither right nor wrong."""

    right: list[tuple[SceneObject, SceneObject]]  # found, and true
    missed: list[SceneObject]
    false: list[SceneObject]


@cache
def kinds_by_label() -> Mapping[str, ScoredKind]:
    rows = yaml.safe_load(files(__package__).joinpath("kinds.yaml").read_text(encoding="utf-8"))
    kinds = [ScoredKind(name, **row) for name, row in rows.items()]
    return {label: kind for kind in kinds for label in (kind.name, *kind.also)}


def judge(scene: Scene, truth: Scene, frames_showing: Mapping[int, int]) -> Verdicts:
    kinds = kinds_by_label()
    spare, unmatched = ([each for each in some.objects if each.label in kinds] for some in (scene, truth))
    rows = [true for true in unmatched if kinds[true.label].in_rows]
    pairs = [(found, true) for found in spare for true in unmatched if kinds[found.label] is kinds[true.label]]
    matches = []
    for found, true in reversed(sorted(pairs, key=lambda pair: _overlap(*pair))):  # noqa: C413 (of equals, the later)
        if found in spare and true in unmatched and _overlap(found, true) >= MIN_IOU:
            matches.append((found, true))
            spare.remove(found)
            unmatched.remove(true)

    def shown(true: SceneObject) -> bool:
        return frames_showing.get(true.object_id, 0) >= LEAST_FRAMES

    return Verdicts(
        [(found, true) for found, true in matches if shown(true)],
        [true for true in unmatched if shown(true)],
        [found for found in spare if not (kinds[found.label].skipped or _unit_of(found, rows))],
    )


def figures(scans: Sequence[Verdicts]) -> dict[str, Any]:
    """Pooled, so that every object counts the same. A share of nothing is None."""
    right = [pair for scan in scans for pair in scan.right]
    missed, false = [each for scan in scans for each in scan.missed], [each for scan in scans for each in scan.false]
    confident_right = sum(found.confidence >= CONFIDENT for found, _ in right)
    confident = confident_right + sum(found.confidence >= CONFIDENT for found in false)
    return {
        "precision": round(len(right) / max(1, len(right) + len(false)), 4),
        "recall": _share(len(right), len(right) + len(missed)),
        "confident": confident,
        "confident_precision": _share(confident_right, confident),
        "right": _by_label([true for _, true in right]),
        "missed": _by_label(missed),
        "false": _by_label(false),
    }


def _overlap(found: SceneObject, true: SceneObject) -> float:
    if kinds_by_label()[true.label].top_only and (shared := found.box.shared_volume(true.box)):
        return shared / true.box.volume / 2  # so that half of the true box is a match
    return found.box.iou(true.box)


def _unit_of(found: SceneObject, rows: Sequence[SceneObject]) -> bool:
    within = (found.box.shared_volume(row.box) > WITHIN_ROW * found.box.volume for row in rows)
    return kinds_by_label()[found.label].in_rows and any(within)


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None


def _by_label(objects: Sequence[SceneObject]) -> dict[str, int]:
    return dict(Counter(each.label for each in objects).most_common())
