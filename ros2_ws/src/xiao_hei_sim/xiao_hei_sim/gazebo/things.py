"""Keeping Gazebo's furniture and a `Home` alike: what the arm does goes there, and what physics does comes back."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from xiao_hei_core.geometry import Pose2D, transform_points, wrap_angle, yaw_of
from xiao_hei_core.scene.box import Vector
from xiao_hei_sim.gazebo.export import HELD, Export, name_of
from xiao_hei_sim.gazebo.server import Server
from xiao_hei_sim.homes import Piece
from xiao_hei_sim.homes.tidiness import portable

HAND = np.array([-0.03, 0.0, 0.25])  # a held thing's front, in the base's frame: behind the cameras, over the laser
UNMOVED_M, UNMOVED_RAD = 0.005, 0.02  # a thing at rest creeps less than this
RESTING_M = 0.03  # a thing this near to the floor, or to a piece of furniture, stands on it
HAND_INPUTS = {"/hand/close": "empty.Empty", "/hand/open": "empty.Empty"}


class Things:
    def __init__(self, server: Server, export: Export) -> None:
        self._server, self._export = server, export
        self._shown, self._held = export.home.pieces, False
        self._attached = False

    def on_hand(self, state: Any) -> None:
        self._attached = state.data == "attached"

    def try_hand(self) -> None:
        """Until its joint has held something and let go, Gazebo logs a warning at every step."""
        self._take(f'<sdf version="1.10"><model name="{HELD}"><link name="body"/></model></sdf>')
        self._let_go()

    def show(self, pieces: tuple[Piece, ...], held: Piece | None, base: Pose2D) -> None:
        """Returns once Gazebo has them so."""
        if pieces is not self._shown:
            self._rearrange(*({name_of(piece): piece for piece in each} for each in (self._shown, pieces)))
            self._shown = pieces
        if held is not None and not self._held:
            x, y, z = transform_points(base.matrix(), HAND - (held.size[0] / 2, 0, 0)).tolist()
            self._take(self._export.model(replace(held, base=(x, y, z), yaw=base.yaw), held=True))
        elif held is None and self._held:
            self._let_go()
        self._held = held is not None

    def read(self) -> tuple[tuple[Piece, ...], bool]:
        """The pieces as they are in Gazebo, and whether one is in the hand. If none has moved, the same tuple."""
        poses = self._server.poses()
        there = {piece: to_place(poses[name_of(piece)]) for piece in self._shown if name_of(piece) in poses}
        pieces = [piece for piece, place in there.items() if _is_at(piece, *place)]
        ids = {piece.object_id for piece in pieces}
        pieces = [piece for piece in pieces if piece.on is None or piece.on in ids]
        if len(pieces) < len(self._shown):
            for piece in sorted(there.keys() - set(pieces), key=lambda piece: there[piece][0][2]):
                pieces.append(_at_rest(piece, *there[piece], pieces))
            self._shown = tuple(pieces)
        return self._shown, HELD in poses and self._attached

    def _rearrange(self, old: dict[str, Piece], new: dict[str, Piece]) -> None:
        """A piece that has moved is made anew, since on the floor it is loose and on furniture it is not."""
        gone = {name for name in old if old[name] != new.get(name)}
        come = {name for name in new if new[name] != old.get(name)}
        for name in gone:
            self._remove(name)
        self._await(gone.isdisjoint)
        for name in come:
            self._create(self._export.model(new[name]))
        self._await(come.issubset)

    def _take(self, sdf: str) -> None:
        self._create(sdf)
        self._work_hand("/hand/close", lambda: self._attached)

    def _let_go(self) -> None:
        self._work_hand("/hand/open", lambda: not self._attached)
        self._remove(HELD)
        self._await(lambda poses: HELD not in poses)

    def _create(self, sdf: str) -> None:
        self._server.command("create", "entity_factory.EntityFactory", sdf=sdf)

    def _remove(self, name: str) -> None:
        self._server.command("remove", "entity.Entity", name=name, type="MODEL")

    def _await(self, done: Callable[[dict[str, Any]], bool]) -> None:
        for _ in self._server.polling("add or remove an object"):
            if done(self._server.poses()):
                return

    def _work_hand(self, topic: str, done: Callable[[], bool]) -> None:
        for _ in self._server.polling("work the hand"):
            self._server.publish(topic)
            if self._server.hear(done, 1.0):
                return


def to_place(pose: Any) -> tuple[Vector, float]:
    """The position and yaw in one of Gazebo's poses."""
    at, q = pose.position, pose.orientation
    return (at.x, at.y, at.z), yaw_of(q.x, q.y, q.z, q.w)


def _is_at(piece: Piece, base: Vector, yaw: float) -> bool:
    return math.dist(piece.base, base) < UNMOVED_M and abs(wrap_angle(piece.yaw - yaw)) < UNMOVED_RAD


def _at_rest(piece: Piece, base: Vector, yaw: float, others: Iterable[Piece]) -> Piece:
    """With what it now stands on. A box is always upright, so a thing that has toppled stands on the floor."""
    under = [each for each in others if not portable(each) and each.box.contains(np.array([base]), RESTING_M)[0]]
    if under and base[2] > RESTING_M:
        return replace(piece, base=base, yaw=yaw, on=max(under, key=lambda each: each.base[2]).object_id)
    return replace(piece, base=(*base[:2], 0.0 if portable(piece) else base[2]), yaw=yaw, on=None)
