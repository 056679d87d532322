"""The private evaluation of a household run, read from the world as it was left."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from xiao_hei_core.files import write_atomically
from xiao_hei_sim.homes import Piece
from xiao_hei_sim.homes.tidiness import misplaced
from xiao_hei_sim.world import World

EVALUATION_VERSION = 1
RESTORED, COVERED, MAX_DISTURBANCES = 0.7, 0.9, 2  # what success takes
UNMOVED_M = 0.05
VISITED_M = 0.6  # a base may stop this far from a waypoint that proves to be taken

Visit = tuple[float, float, bool]  # an inspection waypoint's x and y, and whether the server took a picture for it


def evaluate(world: World, intent: str, waypoints: Sequence[Visit]) -> dict[str, Any]:
    """The mess is whatever was out of place at the start. A waypoint counts only if the base truly came there."""
    before, after = world.first_home.pieces, {piece.object_id: piece for piece in world.home.pieces}
    mess = {piece.object_id: piece for piece in misplaced(before)}
    restored = (mess.keys() & after.keys()) - {piece.object_id for piece in misplaced(after.values())}
    disturbed = [piece for piece in before if piece.object_id not in mess and _changed(piece, after)]
    path = world.path
    seen = [seen and any(pose.distance_to((x, y)) <= VISITED_M for pose in path) for x, y, seen in waypoints]
    restoration, coverage = len(restored) / len(mess) if mess else 1.0, sum(seen) / max(1, len(seen))
    if restoration >= RESTORED and coverage >= COVERED and len(disturbed) <= MAX_DISTURBANCES:
        status = "success"
    else:
        status = "partial_success" if restored else "failed"
    return {
        "format": "xiao_hei.private_evaluation",
        "version": EVALUATION_VERSION,
        "task_intent": intent,
        "status": status,
        "mess_restoration_rate": round(restoration, 3),
        "sweep_coverage_rate": round(coverage, 3),
        "disturbance_count": len(disturbed),
        "contacts": world.contacts,
        "mess": [_story(world, piece, after) | {"restored": number in restored} for number, piece in mess.items()],
        "disturbances": [_story(world, piece, after) for piece in disturbed],
    }


def save_evaluation(world: World, intent: str, waypoints: Sequence[Visit], out: Path) -> dict[str, Any]:
    evaluation = evaluate(world, intent, waypoints)
    write_atomically(out / "private_evaluation.json", json.dumps(evaluation, indent=2) + "\n")
    return evaluation


def _changed(piece: Piece, after: dict[int, Piece]) -> bool:
    """Moved, still in the hand, or left open."""
    now = after.get(piece.object_id)
    return now is None or now.model != piece.model or math.dist(now.base, piece.base) > UNMOVED_M


def _story(world: World, piece: Piece, after: dict[int, Piece]) -> dict[str, Any]:
    def place(each: Piece | None) -> str:
        if each is None:
            return "hand"
        if each.kind == "open refrigerator":
            return "left open"
        return "floor" if each.on is None else world.first_home.piece(each.on).kind

    return {"label": piece.label, "from": place(piece), "to": place(after.get(piece.object_id))}
