"""The manipulator's arm and camera head. It is kinematic: an action takes its time, is checked, and happens."""

import math
from dataclasses import replace
from typing import get_args

import numpy as np
import shapely

from xiao_hei_core.geometry import Pose2D, invert, rotation_2d, transform_points
from xiao_hei_core.ports import ArmAction, ArmCommand, ArmFailure, ArmResult
from xiao_hei_core.scene.box import Box
from xiao_hei_sim.homes import Piece
from xiao_hei_sim.homes.resting import DISHES, TUBS, is_free, resting_places
from xiao_hei_sim.homes.tidiness import REFRIGERATORS, portable
from xiao_hei_sim.world import World

REACH_M = 1.0  # level, from the middle of the base
HIGHEST_M = 1.5
GRASP_ERROR_M = 0.1  # the hand closes on a thing this near to where it was sent
FLOOR_M = 0.05  # a target no higher than this is the floor
MAX_PAN, MAX_TILT = math.radians(90), math.radians(50)
FALL_M = np.arange(0.35, 0.95, 0.1)  # from the base: where a dropped thing may come to lie
SLIPPERY = (1.0, 0.5)  # how likely the first and the second grasp of a slippery thing are to slip
AIM_S, ACT_S = 0.3, 2.0


class _Failed(Exception):
    def __init__(self, failure: ArmFailure) -> None:
        self.failure = failure


class SimArm:
    """An `Arm` in a `World`."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._running: tuple[ArmCommand, float] | None = None
        self._result = ArmResult()

    def actions(self) -> frozenset[ArmAction]:
        return frozenset(get_args(ArmAction))

    def holding(self) -> bool:
        return self._world.held is not None

    def start(self, command: ArmCommand) -> None:
        self._running = command, self._world.time + (AIM_S if command.action == "aim" else ACT_S)

    def result(self) -> ArmResult | None:
        if self._running is not None:
            command, due = self._running
            if self._world.time < due - 1e-6:
                return None
            self._running = None
            try:
                self._result = self._carry_out(command)
            except _Failed as failed:
                self._result = ArmResult(failed.failure)
        return self._result

    def stop(self) -> None:
        if self._running is not None:
            self._running, self._result = None, ArmResult("stopped")

    def _carry_out(self, command: ArmCommand) -> ArmResult:
        if command.action == "aim":
            self._world.aim(np.clip(command.pan, -MAX_PAN, MAX_PAN), np.clip(command.tilt, -MAX_TILT, MAX_TILT))
        elif command.target is None:
            raise _Failed("nothing_there")
        elif command.action == "pick":
            self._pick(self._in_true_frame(command.target))
        elif command.action in ("open", "close"):
            self._work_door(self._in_true_frame(command.target), command.action == "open")
        else:
            placed = self._place(self._in_true_frame(command.target), command.action == "place_inside")
            return ArmResult(position=_moved(placed.box, self._world.true_pose, self._world.pose).position)
        return ArmResult()

    def _in_true_frame(self, target: Box) -> Box:
        """The arm works from the base, so the error in localisation is in its aim too."""
        return _moved(target, self._world.pose, self._world.true_pose)

    def _pick(self, target: Box) -> None:
        world, aim = self._world, np.array([target.position])
        if world.held is not None:
            raise _Failed("hand_full")
        if not self._in_reach(target):
            raise _Failed("out_of_reach")
        near = [piece for piece in world.home.pieces if piece.box.contains(aim, GRASP_ERROR_M)[0] and self._sees(piece)]
        loose = [piece for piece in near if portable(piece) and len(world.home.carried_by(piece.object_id)) == 1]
        if loose:
            taken = min(loose, key=lambda piece: math.dist(piece.box.position, target.position))
            self._meet_shove(taken)
            if world.fault_occurs(world.faults.slip) or self._slides_out(taken):
                world.note("slip", taken.object_id)
                raise _Failed("failed")
            world.pick(taken.object_id)
        elif any(piece.box.iou(target) > 0.1 for piece in near):
            raise _Failed("not_graspable")
        else:
            raise _Failed(
                "nothing_there" if world.in_sight(aim[0]) and not self._shut_in(target) else "no_line_of_sight"
            )

    def _meet_shove(self, thing: Piece) -> None:
        world, shove = self._world, self._world.faults.shove
        if shove and shove[0] == thing.object_id and not any(event.kind == "shove" for event in world.events):
            world.move(thing.object_id, shove[1], on=thing.on)
            world.note("shove", thing.object_id)
            raise _Failed("nothing_there")

    def _slides_out(self, thing: Piece) -> bool:
        slips = sum(event[:2] == ("slip", thing.object_id) for event in self._world.events)
        return self._world.faults.slippery and slips < len(SLIPPERY) and self._world.fault_occurs(SLIPPERY[slips])

    def _place(self, target: Box, inside: bool) -> Piece:
        world, thing = self._world, self._world.held
        if thing is None:
            raise _Failed("hand_empty")
        if target.top <= FLOOR_M:
            places, rim = iter(self._on_floor(thing, target)), 0.0
        else:
            support = self._furniture_at(target)
            if inside and support.kind == "refrigerator":
                raise _Failed("door_closed")
            places = resting_places(world.home.library, world.home.pieces, thing, support, inside, world.true_pose.xy)
            rim = support.box.top if support.kind in TUBS or support.label == "sink" else 0.0
        failure: ArmFailure = "no_space"
        for placed in places:
            if not self._in_reach(placed.box):
                failure = "out_of_reach" if failure == "no_space" else failure
            elif world.in_sight(np.array([*placed.base[:2], max(placed.box.top, rim) + 0.02])):
                if placed.on is not None and world.fault_occurs(world.faults.false_place):
                    self._drop(placed)
                else:
                    world.put(placed)
                return placed
            else:
                failure = "no_line_of_sight"
        raise _Failed(failure)

    def _drop(self, meant: Piece) -> None:
        """It falls to the free floor nearest to where it should have gone. With none, it stays in the hand."""
        world, turns = self._world, np.arange(24) * math.tau / 24
        around = world.true_pose.xy + (FALL_M[:, None, None] * np.c_[np.cos(turns), np.sin(turns)]).reshape(-1, 2)
        for x, y in sorted(around.tolist(), key=lambda xy: math.dist(xy, meant.base[:2])):
            for fallen in self._on_floor(meant, Box((x, y, 0.0), meant.size)):
                if world.in_sight(np.array(fallen.box.position)):
                    return world.put(fallen, "false_place")
        world.note("false_place", meant.object_id)

    def _on_floor(self, thing: Piece, target: Box) -> list[Piece]:
        world, placed = self._world, replace(thing, base=(*target.position[:2], 0.0), on=None)
        floor = world.home.floor().difference(shapely.Point(world.true_pose.xy).buffer(world.body.radius + 0.02))
        fits = floor.contains(placed.box.footprint) and is_free(placed, [piece.box for piece in world.home.pieces])
        return [placed] * fits

    def _work_door(self, target: Box, open_: bool) -> None:
        world, piece = self._world, self._furniture_at(target)
        if piece.kind not in REFRIGERATORS:
            raise _Failed("no_door")
        ahead, _ = (world.true_pose.xy - piece.pose.xy) @ rotation_2d(piece.yaw)
        handle = piece.pose.xy + rotation_2d(piece.yaw) @ (piece.size[0] / 2 + 0.05, 0)
        if world.true_pose.distance_to(handle) > REACH_M:
            raise _Failed("out_of_reach")
        if ahead < piece.size[0] / 2 + world.body.radius or not world.in_sight(np.append(handle, 1.0)):
            raise _Failed("no_line_of_sight")
        world.set_door(piece.object_id, open_)

    def _furniture_at(self, target: Box) -> Piece:
        if target.footprint.distance(shapely.Point(self._world.true_pose.xy)) > REACH_M:
            raise _Failed("out_of_reach")
        supports = (piece for piece in self._world.home.pieces if not portable(piece) or piece.kind in DISHES)
        there = [piece for piece in supports if piece.box.iou(target)]
        if not there:
            raise _Failed("nothing_there")
        return max(there, key=lambda piece: piece.box.iou(target))

    def _sees(self, piece: Piece) -> bool:
        return not (piece.on and self._shut_in(piece.box)) and self._world.sees(piece)

    def _shut_in(self, box: Box) -> bool:
        shut = (piece.box for piece in self._world.home.pieces if piece.kind == "refrigerator")
        return any(each.contains(np.array([box.position]))[0] for each in shut)

    def _in_reach(self, box: Box) -> bool:
        return self._world.true_pose.distance_to(box.position) <= REACH_M and box.bottom <= HIGHEST_M


def _moved(box: Box, source: Pose2D, destination: Pose2D) -> Box:
    """The box that lies to `destination` as this one does to `source`."""
    x, y, z = transform_points(destination.matrix() @ invert(source.matrix()), np.array(box.position)).tolist()
    return Box((x, y, z), box.size, box.yaw + destination.yaw - source.yaw)
