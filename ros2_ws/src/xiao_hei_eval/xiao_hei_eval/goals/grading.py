"""Whether a goal is met, from the simulator's state alone."""

import math
from collections.abc import Callable

import shapely

from xiao_hei_core.geometry import Pose2D
from xiao_hei_eval.goals.generator import LongGoal, Step
from xiao_hei_sim.evaluation import UNMOVED_M
from xiao_hei_sim.homes import Piece
from xiao_hei_sim.homes.tidiness import REFRIGERATORS
from xiao_hei_sim.state import WorldState

BESIDE_M, SEEN_FROM_M, AT_THE_START_M = 1.2, 2.0, 0.6


def unmet(goal: LongGoal, state: WorldState) -> list[str]:
    """The steps not done in their turn, or undone at the end. Nothing may be left open or in the hand."""
    faults, cursor = [], 0
    for step in goal.steps:
        done_at = _done_at(step, state, cursor)
        if done_at is None or not _holds(step, state):
            faults.append(step.text)
        cursor = cursor if done_at is None else done_at
    faults += ["a door is open"] * any(piece.kind == "open refrigerator" for piece in state.pieces)
    return faults + ["the hand is full"] * (state.held is not None and goal.steps[-1].kind != "fetch")


def disturbed(goal: LongGoal, state: WorldState) -> list[str]:
    """What was moved, though no step is about it."""
    meant = {thing for step in goal.steps for thing, _ in step.moves} | {goal.steps[-1].target}
    now = {piece.object_id: piece.base for piece in state.pieces}
    others = (piece for piece in state.first_pieces if piece.object_id not in meant)
    return [each.label for each in others if math.dist(now.get(each.object_id, (math.inf,) * 3), each.base) > UNMOVED_M]


def _done_at(step: Step, state: WorldState, cursor: int) -> int | None:
    """How far along the path the step was first done, from `cursor` on."""

    def first(kind: str, object_id: int | None) -> int | None:
        fitting = (each.step for each in state.events if (each.kind, each.object_id) == (kind, object_id))
        return next((each for each in fitting if each >= cursor), None)

    if step.kind == "put":
        before = {piece.object_id: piece.on for piece in state.first_pieces}
        times = [first("put", thing) for thing, supports in step.moves if before[thing] not in supports]
        return None if None in times else max(filter(None, times), default=cursor)
    if step.kind in ("open", "close", "fetch"):
        return first("pick" if step.kind == "fetch" else step.kind, step.target)
    there = _is_there(step, state)
    return next((at for at in range(max(0, cursor - 1), len(state.path)) if there(state.path[at])), None)


def _holds(step: Step, state: WorldState) -> bool:
    pieces = {piece.object_id: piece for piece in state.pieces}
    if step.kind == "fetch":
        holds = state.held is not None and state.held.object_id == step.target
        return holds and state.path[-1].distance_to(state.path[0].xy) <= AT_THE_START_M
    if step.kind == "wait":
        return _is_there(step, state)(state.path[-1])
    return all(thing in pieces and _rests(pieces[thing], supports, pieces) for thing, supports in step.moves)


def _rests(thing: Piece, supports: tuple[int, ...], pieces: dict[int, Piece]) -> bool:
    if thing.on not in supports:
        return False
    return pieces[thing.on].kind not in REFRIGERATORS or thing.box.top < pieces[thing.on].box.top


def _is_there(step: Step, state: WorldState) -> Callable[[Pose2D], bool]:
    """In the room, and near enough to the object if there is one."""
    target = next((piece for piece in state.first_pieces if piece.object_id == step.target), None)
    [room] = [
        each for each in state.rooms if (each.holds(*target.base[:2]) if target else each.room_id == step.room_id)
    ]
    near = SEEN_FROM_M if step.kind == "find" else BESIDE_M
    return lambda pose: (
        room.holds(*pose[:2]) and (not target or target.box.footprint.distance(shapely.Point(pose.xy)) <= near)
    )
