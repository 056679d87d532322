"""Writing a reference solution. It is planned on the truth, but it runs on what `robo` gives any agent."""

import math
import shlex
from collections.abc import Mapping, Sequence

import numpy as np
import shapely

from xiao_hei_core.geometry import Array, Pose2D, wrap_angle
from xiao_hei_core.world.destinations import load_destinations
from xiao_hei_eval.composing.site import Redraw, Site, thinned
from xiao_hei_eval.composing.views import best_views, covering_looks, drawing_function
from xiao_hei_eval.harnesses.referee import tool_camera
from xiao_hei_eval.questions.phrases import Phrase
from xiao_hei_eval.tasks.components import Modifiers
from xiao_hei_sim import World
from xiao_hei_sim.homes import Piece
from xiao_hei_sim.homes.tidiness import portable

ZONE_MARGIN_M = 0.3  # a way that could come this near to what is forbidden is not left to the base
VIA_M = 0.8  # between the points that hold the base to a way
STANCE_SPACING_M = 0.2
OTHER_SIDE_M = 0.5  # between a first view and a second
MAX_SLIPS = 2


class Solution:
    def __init__(
        self,
        world: World,
        modifiers: Modifiers,
        names: Mapping[int, str],
        phrases: Sequence[Phrase],
        forbidden: Sequence[shapely.Geometry],
    ) -> None:
        """The last three are the draft's."""
        self._world, self._modifiers, self._names, self._phrases = world, modifiers, names, phrases
        self._lines: list[str] = []
        self._avoid = [zone.buffer(ZONE_MARGIN_M) for zone in forbidden]
        self.site, self.pose = Site(world.home, forbidden), world.home.start
        if not len(self.site.points) or any(zone.intersects(shapely.Point(self.pose.xy)) for zone in self._avoid):
            raise Redraw("the robot starts where it may not be")

    def text(self, instruction: str) -> str:
        head = ["#!/bin/bash", f"# Reference solution: {instruction}", "set -euo pipefail"]
        draws = any("$(draw " in line for line in self._lines)
        return "\n".join([*head, *([drawing_function(self._world.body)] if draws else []), *self._lines]) + "\n"

    def go(self, pose: Pose2D) -> None:
        """The base takes the shortest way, so where that could cross what is forbidden it is led along another."""
        if self._avoid and len(way := self.site.way(self.pose, pose.xy)) > 1:
            driven, ends = np.linalg.norm(np.diff(way, axis=0), axis=1).cumsum(), shapely.points(way[[0, -1]])
            if any(shapely.distance(zone, ends).sum() < driven[-1] for zone in self._avoid):
                vias = way[1:-1][np.diff(driven // VIA_M) > 0]
                self._lines += [f"robo navigate_to_pose {x:.2f} {y:.2f}" for x, y in vias]
        self._lines.append(f"robo navigate_to_pose {pose.x:.2f} {pose.y:.2f} {math.degrees(pose.yaw):.0f}")
        self.pose = pose

    def go_near(self, piece: Piece, gap_m: float) -> None:
        points = self._stances(piece)
        miss = np.abs(shapely.distance(piece.box.footprint, shapely.points(points)) - gap_m)
        there = Pose2D(*points[(miss + 0.05 * np.linalg.norm(points - self.pose.xy, axis=1)).argmin()])
        self._lines += ["", f"# {self._names[piece.object_id]}"]
        self.go(there._replace(yaw=there.bearing_to(piece.base)))

    def find(self, piece: Piece, variable: str) -> str:
        """Look at a piece, and keep the id that the tools give it. Returns how the script refers to that."""
        self._lines += ["", f"# {self._names[piece.object_id]}"]
        best, *others = best_views(self._world, piece, thinned(self._stances(piece), STANCE_SPACING_M))
        self.go(best)
        self._identify(piece, variable)
        spare = [pose for pose in others if OTHER_SIDE_M <= pose.distance_to(best) <= 3 * OTHER_SIDE_M]
        if spare and not portable(piece):  # one picture of half-hidden furniture may not convince the mapper
            self._lines[-1] += " || {"
            start = len(self._lines)
            self.go(spare[0])
            self._identify(piece, variable)
            self._lines[start:], self.pose = [*(f"  {line}" for line in self._lines[start:]), "}"], best
        return f'"${variable}"'

    def fetch(self, piece: Piece) -> None:
        thing, shove = self.find(piece, "thing"), self._world.faults.shove
        if shove and shove[0] == piece.object_id:
            self._lines += [f"robo navigate_to_object {thing}", f"robo pick {thing} || true  # it is knocked aside"]
            self._world.move(piece.object_id, shove[1], on=piece.on)
            self.find(self._world.home.piece(piece.object_id), "thing")
        tries = 1 + MAX_SLIPS * (self._modifiers.perturb == "dynamics")
        self._lines += [f"robo navigate_to_object {thing}", " || ".join([f"robo pick {thing}"] * tries)]

    def deliver(self, fixture: Piece) -> None:
        place, placing = self.find(fixture, "place"), load_destinations().placing_tool(fixture.label)
        chain = ["open_receptacle", placing, "close_receptacle"] if fixture.kind == "refrigerator" else [placing]
        self._lines += [f"robo {tool} {place}" for tool in ("navigate_to_receptacle", *chain)]

    def sweep(self) -> None:
        """Observe from few places, until the home is covered."""
        left = covering_looks(self._world.home, self.site.points, tool_camera(self._world.body))
        while left:
            room = self._world.home.room_at(*self.pose[:2])
            left.sort(key=lambda pose: (self._world.home.room_at(*pose[:2]) is not room, self._effort(pose)))
            self.go(left.pop(0))
            self._lines.append("robo observe")

    def call(self, *words: str) -> None:
        self._lines.append(shlex.join(["robo", *words]))

    def done(self, message: str, answer: str = "") -> None:
        self._lines += ["", f"robo done {shlex.quote(message)} {answer}".strip()]

    def _identify(self, piece: Piece, variable: str) -> None:
        if self._modifiers.obs == "vision":
            numbers = " ".join(f"{value:.3f}" for value in (*piece.box.position, *piece.size, piece.yaw))
            self._lines.append(f"{variable}=$(draw {shlex.quote(piece.label)} {numbers})")
        else:
            # A colour is said only where the instruction rests on it.
            coloured = any(phrase.color == piece.color and phrase.label == piece.label for phrase in self._phrases)
            query = shlex.quote(f"{piece.color} {piece.label}" if coloured and piece.color else piece.label)
            near = ",".join(f"{value:.2f}" for value in piece.box.position)
            self._lines += ["robo observe", f"{variable}=$(robo resolve_target_query {query} --near {near} --id)"]

    def _stances(self, piece: Piece) -> Array:
        if not len(points := self.site.in_room(self._world.home.room_at(*piece.base[:2]))):
            raise Redraw(f"there is no floor by the {piece.label}")
        return points

    def _effort(self, pose: Pose2D) -> float:
        return self.pose.distance_to(pose) + 0.1 * (wrap_angle(pose.yaw - self.pose.yaw) % math.tau)
