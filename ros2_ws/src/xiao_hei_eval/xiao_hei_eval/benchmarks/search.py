"""Find a named thing in an unknown home, beside the nearest-frontier baseline."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from xiao_hei_core.navigation.follower import length
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import household
from xiao_hei_core.settings import Settings
from xiao_hei_core.tolerances import MIN_IOU
from xiao_hei_eval.episode import open_episode
from xiao_hei_eval.questions.floor import Floor
from xiao_hei_sim import World

BASELINE = "nearest_frontier"
ARRIVED_M = 1.5  # from the base's middle to the thing's footprint
LEAST_WAY_M = 2.0  # a kind that is nearer to the start needs no search


def try_searches(
    world: World, settings: Settings, out: Path, show: Callable[[str], None], targets: int
) -> list[dict[str, Any]]:
    """A row for each of some kinds, drawn by the seed, and each explorer. Every search starts from nothing."""
    truth, floor = world.truth().objects, Floor(world.reachable_floor())
    labels = sorted({thing.label for thing in truth} & household().keys())
    ways = {label: _shortest(world, floor, [each for each in truth if each.label == label]) for label in labels}
    far = [label for label in labels if ways[label] >= LEAST_WAY_M]
    rows = []
    for label in np.random.default_rng(world.seed).permutation(far)[:targets].tolist():
        for explorer in dict.fromkeys((settings.exploration_strategy, BASELINE)):
            chosen = settings.model_copy(update={"exploration_strategy": explorer, "guess": True})
            fresh, name = World(world.home, world.body.name, world.seed), f"{label} by {explorer}"
            with open_episode(fresh, chosen, out / name.replace(" ", "_"), lambda _, name=name: show(name)) as episode:  # type: ignore[misc]
                box = episode.ask(f"Find a {label}.").box
            right = [each for each in truth if each.label == label and box and box.iou(each.box) >= MIN_IOU]
            found = any(each.box.gap_to(fresh.true_pose) <= ARRIVED_M for each in right)
            path = length(np.array(fresh.path)[:, :2])
            rows.append(
                {"seed": world.seed, "target": label, "explorer": explorer, "detector": settings.detector}
                | {"found": found, "path_m": round(path, 1), "shortest_m": round(ways[label], 1)}
                | {"spl": round(found * ways[label] / max(path, ways[label]), 3)}
                | {"seconds": fresh.time, "contacts": fresh.contacts}
            )
    return rows


def summary(rows: Sequence[dict[str, Any]]) -> dict[str, dict[str, float]]:
    """By explorer, the means over all searches, the failed ones too."""
    return {
        explorer: {
            figure: round(float(np.mean([row[figure] for row in rows if row["explorer"] == explorer])), 3)
            for figure in ("found", "spl", "path_m", "shortest_m", "seconds", "contacts")
        }
        for explorer in dict.fromkeys(row["explorer"] for row in rows)
    }


def _shortest(world: World, floor: Floor, things: Sequence[SceneObject]) -> float:
    """To within `ARRIVED_M` of one of them, in its own room; 0 if there is no way."""
    near = np.zeros(len(floor.xy), bool)
    for thing in things:
        if (room := world.home.room_at(*thing.position[:2])) is not None:
            near |= floor.within(thing.box.footprint, ARRIVED_M) & shapely.contains_xy(room.interior, *floor.xy.T)
    off = np.linalg.norm(floor.xy - world.home.start.xy, axis=1)
    return length(floor.xy[floor.shortest_way([off == off.min(), near])]) if near.any() else 0.0
