"""Names as a cleanup needs them, where a few still pictures have left the detector unsure.

The mapper's names suit a tidy home seen in hundreds of frames. A cleanup knows more: that things lie where they should
not, and that the home most likely has one of each destination.
"""

import math
from collections.abc import Sequence

import numpy as np

from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.perception.naming import best_form, label_odds, shares, size_cost
from xiao_hei_core.perception.track import Track
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import Kind, household, kind_of
from xiao_hei_core.world.destinations import Destinations, among

LOOSE_M = 0.5  # the longest side of what is named as a loose thing
TABLE_M = 0.5
SOUGHT_ODDS = 0.4  # log odds for what the policy lists
CATCH_ALLS = {"box": -1.0, "toy": -0.3}  # what the detector calls any plain or bright shape
SIZE_NOISE = 0.4  # added to the logarithm of a kind's range of sizes
THIN = 0.5  # how far under a kind's least width, as a logarithm, being thinner still counts against it
WORTH_A_LOOK = 0.15  # with this share of the evidence for one group, a thing is taken for mess until seen from near
TUB = Kind("tub", long=(0.38, 0.75), short=(0.3, 0.55), tall=(0.3, 0.75), place="floor")
HOLLOW_M, HOLLOW_SCORE = 0.15, 0.08  # a middle this far under the rim counts as much as a faint detection
OTHER_NAME = 0.7  # what being surely something else takes from a fit
LEAST_FIT = 0.02  # of a stand-in: its detector score, less what its size and its other name take away


def as_loose(track: Track, thing: SceneObject, destinations: Destinations, seen_from_near: bool) -> SceneObject:
    """A small object, named without regard to where it lies."""
    seen = track.belief.seen
    if max(seen.size) > LOOSE_M or thing.label in destinations.fixtures or len(track.scores) < 2:
        return thing
    on_table = Box((*seen.position[:2], seen.position[2] + TABLE_M * (seen.bottom < TABLE_M)), seen.size, seen.yaw)
    odds = {
        label: value + _prior(label, on_table, destinations)
        for label, value in label_odds(track.mean_scores, on_table).items()
        if kind_of(label).place != "floor"
    }
    if not odds:
        return thing
    if kind_of(thing.label).place == "floor":  # a shoe or a bin, which the table would count against
        odds[thing.label] = label_odds(track.mean_scores, seen).get(thing.label, -math.inf)
        odds[thing.label] += _prior(thing.label, seen, destinations)
    names = shares(odds)
    label = _likeliest(names, destinations, 1.0 if seen_from_near else WORTH_A_LOOK)
    if destinations.group_of(label) is None and destinations.group_of(thing.label) is None:
        return thing
    box = thing.box if label == thing.label else seen
    return _renamed(thing, label, names, box)


def stand_ins(
    labels: Sequence[str],
    candidates: Sequence[tuple[Track, SceneObject]],
    destinations: Destinations,
    grid: OccupancyGrid,
) -> list[SceneObject]:
    """For each label, the object most like such a fixture, under that name; none where nothing is like it."""

    def fit(label: str, track: Track, thing: SceneObject) -> float:
        seen, is_tub = track.belief.seen, among(label, destinations.open_topped)
        score = track.mean_scores.get(label, 0) + HOLLOW_SCORE * (is_tub and _hollow(seen, grid))
        other = thing.confidence * thing.label_scores[thing.label] * (thing.label not in (label, *CATCH_ALLS))
        size = size_cost(seen, TUB if is_tub or label not in household() else kind_of(label))
        runner_up = thing.confidence * thing.label_scores.get(label, 0.0)
        return max(runner_up, score * math.exp(-size) * (1 - OTHER_NAME * other)) * min(1.0, track.hits / 3)

    fits = [(fit(label, track, thing), label, track, thing) for label in labels for track, thing in candidates]
    chosen: dict[str, SceneObject] = {}
    for value, label, track, thing in sorted(fits, key=lambda each: -each[0]):
        if (
            value >= LEAST_FIT
            and label not in chosen
            and all(thing.object_id != one.object_id for one in chosen.values())
        ):
            seen = track.belief.seen
            box = Box((*seen.position[:2], seen.top / 2), (*seen.size[:2], seen.top), seen.yaw)
            chosen[label] = (
                thing if thing.label == label else _renamed(thing, label, {label: round(min(0.5, value), 3)}, box)
            )
    return list(chosen.values())


def _likeliest(names: dict[str, float], destinations: Destinations, enough: float) -> str:
    """Names that go to one place, as a toy's and a teddy bear's do, count together. A group with `enough` wins."""
    groups = {label: destinations.group_of(label) for label in names}

    def pooled(label: str) -> tuple[bool, float]:
        if groups[label] is None:
            return False, names[label]
        share = sum(names[other] for other in names if groups[other] is groups[label])
        return share >= enough, share

    return max(names, key=pooled)


def _prior(label: str, seen: Box, destinations: Destinations) -> float:
    """Log odds. To be of an apple's usual size says more than to be of a toy's, or to be a very large book."""
    form = best_form(seen, kind_of(label))
    low, high = np.log([form.long, form.short, form.tall]).T
    spread = (high - low + SIZE_NOISE) / 4
    # What is this low shows its whole top, so an ottoman cannot look as thin as a pillow.
    least = low - (0, THIN * (form.place == "floor"), 0)
    off = (np.log(np.maximum(seen.size, 1e-3)).clip(least, high) - (low + high) / 2) / spread
    usual = -float(np.sum(np.log(spread) + off**2 / 2))
    return SOUGHT_ODDS * (destinations.group_of(label) is not None) + CATCH_ALLS.get(label, 0) + usual


def _hollow(box: Box, grid: OccupancyGrid) -> bool:
    return bool(grid.sample(grid.layers["top"], np.array(box.position)) < box.top - HOLLOW_M)


def _renamed(thing: SceneObject, label: str, names: dict[str, float], box: Box) -> SceneObject:
    x, y, z, length, width, height = (round(float(value), 3) for value in (*box.position, *box.size))
    shape = {"position": (x, y, z), "size": (length, width, height), "yaw": round(box.yaw, 3)}
    return SceneObject.model_validate(dict(thing) | shape | {"label": label, "label_scores": names})
