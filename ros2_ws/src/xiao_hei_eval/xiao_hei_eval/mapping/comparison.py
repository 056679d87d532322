"""Precision, recall and why each true object was missed."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from xiao_hei_core.language import same_kind
from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_core.scene.vocabulary import household, kind_of
from xiao_hei_core.tolerances import MIN_IOU

NEVER_SEEN = "never seen"


@dataclass(frozen=True)
class Comparison:
    found: Scene
    truth: Scene
    matches: dict[int, tuple[int, float]]  # by true id: the found id and the IoU
    misses: dict[int, str]  # by true id: the cause
    duplicates: int  # unmatched objects that overlap a true one of their kind which another has matched

    @property
    def precision(self) -> float:
        return len(self.matches) / max(1, len(self.found.objects))

    @property
    def recall(self) -> float:
        return len(self.matches) / max(1, len(self.truth.objects))

    def to_json(self) -> dict[str, Any]:
        return summary([self])


def compare(
    found: Scene, truth: Scene, seen: Collection[int] | None = None, detected: Collection[int] | None = None
) -> Comparison:
    """Match one to one: a match has the right label, or a synonym, and 3D IoU 0.25.

    `seen` and `detected` are true ids, as a `Witness` gathers them; they only tell the causes of misses apart.
    """
    shape = len(truth.objects), len(found.objects)
    ious = np.array([true.box.iou(each.box) for true in truth.objects for each in found.objects]).reshape(shape)
    named = np.array([_names(each.label, true.label) for true in truth.objects for each in found.objects], bool)
    named = named.reshape(shape)
    fits = named & (ious >= MIN_IOU)
    # The constant makes the number of matches count before their quality.
    rows, columns = linear_sum_assignment(np.where(fits, 10 + ious, 0), maximize=True)
    pairs = {int(row): int(column) for row, column in zip(rows, columns, strict=True) if fits[row, column]}
    spare = ~np.isin(np.arange(shape[1]), list(pairs.values()))

    def cause(row: int, true: SceneObject) -> str:
        if (ious[row, spare] >= MIN_IOU).any():
            return "wrong label" if any(_names(label, true.label) for label in household()) else "not in vocabulary"
        if (named[row] & (ious[row] > 0)).any():
            return "box off or merged"
        if seen is not None and true.object_id not in seen:
            return NEVER_SEEN
        return "dropped in fusion" if detected is not None and true.object_id in detected else "not detected"

    return Comparison(
        found,
        truth,
        {truth.objects[r].object_id: (found.objects[c].object_id, round(ious[r, c], 4)) for r, c in pairs.items()},
        {true.object_id: cause(row, true) for row, true in enumerate(truth.objects) if row not in pairs},
        int(((named & (ious > 0))[list(pairs)].any(axis=0) & spare).sum()),
    )


def _names(found: str, true: str) -> bool:
    """Of a drawn home's "table" it is not known which kind it is, so any is right."""
    return same_kind(true, found) or (true not in household() and kind_of(found).family == true)


def in_vocabulary(truth: Scene) -> Scene:
    """Without the kinds that the detector is not asked for."""
    known = [each for each in truth.objects if any(_names(label, each.label) for label in household())]
    if len(known) == len(truth.objects):
        return truth
    return truth.changed(objects=tuple(each.changed(relations=()) for each in known))


def summary(comparisons: Sequence[Comparison]) -> dict[str, Any]:
    """Pooled over the scenes, so that every object counts the same. Mean IoU is that of the matches."""
    true, found, ious = Counter[str](), Counter[str](), dict[str, list[float]]()
    for each in comparisons:
        true_labels = {found_id: each.truth.by_id[true_id].label for true_id, (found_id, _) in each.matches.items()}
        true.update(thing.label for thing in each.truth.objects)
        found.update(true_labels.get(thing.object_id, thing.label) for thing in each.found.objects)
        for found_id, iou in each.matches.values():
            ious.setdefault(true_labels[found_id], []).append(iou)
    matched = [iou for values in ious.values() for iou in values]
    return {
        "detector": comparisons[0].found.detector,
        "precision": round(len(matched) / max(1, found.total()), 4),
        "recall": round(len(matched) / max(1, true.total()), 4),
        "mean_iou": _mean(matched),
        "duplicates": sum(each.duplicates for each in comparisons),
        "misses": dict(Counter(cause for each in comparisons for cause in each.misses.values()).most_common()),
        "classes": {
            label: {
                "true": true[label],
                "found": found[label],
                "matched": len(ious.get(label, ())),
                "mean_iou": _mean(ious.get(label, ())),
            }
            for label in sorted(true | found)
        },
    }


def _mean(values: Sequence[float]) -> float:
    return round(float(sum(values) / max(1, len(values))), 4)
