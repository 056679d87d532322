"""Everything that one run knows, and the few acts that several tools share. For the robot's thread alone."""

import math
from collections.abc import Sequence

import numpy as np

from household_mcp_bridge.chores import Chores
from household_mcp_bridge.contract import Goal, Refusal, Step
from household_mcp_bridge.inventory import Inventory, Source
from household_mcp_bridge.motion import Motion, Rig
from household_mcp_bridge.sight import Observation, Sight
from xiao_hei_core.geometry import Pose2D, wrap_angle
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.navigation.guide import Guide
from xiao_hei_core.navigation.keep_out import keep_out_of
from xiao_hei_core.navigation.stances import Aim, choose_stance, planning_grid
from xiao_hei_core.perception.pipeline import Perception
from xiao_hei_core.scene.box import Vector
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import household
from xiao_hei_core.settings import Settings
from xiao_hei_core.user_files import Json
from xiao_hei_core.world.base_map import SlamMap, earlier_map
from xiao_hei_core.world.coverage import Lens
from xiao_hei_core.world.destinations import Destinations
from xiao_hei_core.world.situation import Situation
from xiao_hei_core.world.waypoints import Stop, Sweep

DRIVE_TRIES = 2
ESTABLISHED = 3  # sightings after which furniture is not forgotten for one picture that misses it
SAME_OBJECT_M = 0.25  # beyond its own length


class State:
    def __init__(self, rig: Rig, goal: Goal, settings: Settings, destinations: Destinations) -> None:
        self.rig, self.goal, self.settings, self.destinations = rig, goal, settings, destinations
        self.perception = Perception(rig.detector, lockstep=True, start_from=settings.start_from, journalled=False)
        self.perception.grid.keep_out = zones = keep_out_of(settings.keep_out_zones)
        self.motion = Motion(rig, self.perception, Guide(rig.robot, zones, settings.robot_radius_m, self.grids))
        self.sight = Sight(self.perception, rig.detector)
        self.inventory, self.sweep = Inventory(self.perception, destinations, goal.intent == "cleanup"), Sweep()
        self.chores = Chores(goal, destinations, self.inventory, self.sweep, self.motion)
        self.adjustments = 0  # of the camera, by the agent
        self._rest_tilt = self._eye_height = 0.0
        self.sight.learn(destinations.nouns())

    def prepare(self) -> None:
        """Plan the waypoints, which takes the robot's pose and its camera's shape."""
        if not self.sweep.stops:
            frame = self.motion.fresh_frame()
            self._rest_tilt, self._eye_height = math.asin(frame.pose[2, 2]), float(frame.pose[2, 3])
            base = self.rig.base_map() or earlier_map(self.settings.start_from)
            if base is not None:
                base.grid.keep_out = self.perception.grid.keep_out
                if (kept := self.perception.mapper.kept_rooms).rooms:
                    base = SlamMap(base.grid, kept.on_plan(base.rooms))
            lens = Lens.of(frame, for_mess=self.goal.intent == "cleanup" and self.goal.lane != "world-public-labels")
            self.sweep.plan(base, self.motion.pose(), lens, self.settings.robot_radius_m)
            self.inventory.named_rooms = self.sweep.base.rooms if self.sweep.base else ()
            self.inventory.refresh()

    def here(self) -> Stop | None:
        """The waypoint that the base is at. Driving up to an object or a fixture leaves it."""
        return self.sweep.here(self.motion.pose())

    def grid(self) -> OccupancyGrid:
        return planning_grid(self.perception.grid, self.sweep.base.grid if self.sweep.base else None)

    def grids(self) -> tuple[OccupancyGrid, ...]:
        """Likeliest first: what was seen standing in a passage may since have been carried off."""
        return self.grid(), *([self.sweep.base.grid] if self.sweep.base else [])

    def whereabouts(self) -> Json:
        pose, stop = self.motion.pose(), self.here()
        room = self.inventory.room_at(pose.xy.tolist())
        return {
            "robot_pose": {"x": round(pose.x, 2), "y": round(pose.y, 2), "yaw": round(pose.yaw, 2)},
            "waypoint_id": stop and stop.waypoint_id,
            "current_room_id": room and room.room_id,
        }

    def observe(self) -> Observation:
        stop, pose = self.here(), self.motion.pose()
        only = None
        if self.goal.lane == "camera-raw-fpv":
            only = frozenset(filter(self.inventory.names_fixture, (*household(), *self.perception.vocabulary.added)))
        observation = self.sight.observe(self.motion.fresh_frame(), stop.waypoint_id if stop else None, only)
        self.take_in(observation)
        if stop is not None:
            stop.headings.add(stop.quarter(pose.yaw + self.motion.aimed[0]))
            self.explore()
        return observation

    def take_in(self, observation: Observation) -> None:
        x, y = observation.frame.pose[:2, 3].tolist()
        self.inventory.note(observation.shown, Source(observation.waypoint_id, Pose2D(x, y)))
        self.inventory.refresh()

    def explore(self) -> None:
        if self.sweep.outgrow():
            self.inventory.partly_named = True
            self.inventory.refresh()
        robot, frame = self.rig.robot, self.sweep.base is None and self.rig.robot.frame()
        if frame:
            pose, trail, radius = self.motion.pose(), self.motion.trail, self.settings.robot_radius_m
            self.sweep.explore(Situation(robot.now(), pose, frame, self.perception, None, trail, radius))

    def look_again(self, thing: SceneObject) -> SceneObject | None:
        """The object as a picture aimed at it shows it, under the same id. What is not there is forgotten."""
        shown, mapper = self.look_at(thing.position).shown, self.perception.mapper
        if thing.object_id in shown:
            self.inventory.confirmed.add(thing.object_id)
            self.inventory.refresh()
        elif not (thing.corrected or (self.inventory.is_fixture(thing) and thing.sightings >= ESTABLISHED)):
            # A first, distant or partly hidden view can be so far off that the mapper takes this for another object.
            reach = SAME_OBJECT_M + max(thing.size[:2])
            alike = [
                each for each in self.inventory.scene.objects if each.object_id in shown and each.label == thing.label
            ]
            twin = min(alike, key=lambda each: math.dist(each.position, thing.position), default=None)
            mapper.forget(thing.object_id)
            if twin is not None and math.dist(twin.position, thing.position) < reach:
                mapper.forget(twin.object_id)
                mapper.remember(twin.model_copy(update={"object_id": thing.object_id}))
                self.inventory.confirmed.add(thing.object_id)
            self.inventory.refresh()
        return self.inventory.scene.by_id.get(thing.object_id)

    def look_at(self, point: Sequence[float]) -> Observation:
        pose = self.motion.pose()
        tilt = math.atan2(point[2] - self._eye_height, pose.distance_to(point)) - self._rest_tilt
        self.motion.aim(float(wrap_angle(pose.bearing_to(point) - pose.yaw)), tilt)
        return self.observe()

    def drive(self, goal: Pose2D, doing: str) -> str | None:
        self.chores.at = None
        return self.motion.drive(goal, doing)

    def approach(self, thing: SceneObject, gap_m: float, tried: list[Pose2D], square: bool = False) -> str | None:
        """Stand `gap_m` from an object, away from the places in `tried`, which grows. Returns why not, if so."""
        source = self.inventory.sources.get(thing.object_id)
        room = self.inventory.room_at(thing.position) if self.sweep.base else None
        aim, failure = Aim(thing.box, gap_m, room, source.pose if source else None, square), None
        self.sweep.leave()
        for _ in range(DRIVE_TRIES):
            stances = (
                choose_stance(grid, self.motion.pose(), self.settings.robot_radius_m, aim, tried)
                for grid in self.grids()
            )
            stance = next(filter(None, stances), None)
            if stance is None:
                zoned = bool(self.settings.keep_out_zones)
                return "there is no free floor beside it" + " outside the keep-out zones" * zoned
            tried.append(stance)
            if (failure := self.drive(stance, f"driving to the {thing.label}")) is None:
                break
        return failure

    def sync_hand(self) -> None:
        """The arm has the last word: a grasp may have ended after its call was cancelled, or have slipped since."""
        chores, arm = self.chores, self.rig.arm
        if arm is None or not arm.actions() or arm.holding() == (chores.held is not None):
            return
        if chores.held is not None:
            chores.settle(chores.held, "dropped")
            chores.held = None
            return
        chores.held, chores.reached_for, chores.at = chores.reached_for or self._unknown_thing(), None, None
        chores.settled.pop(chores.held.object_id, None)
        self.perception.mapper.forget(chores.held.object_id)
        self.inventory.refresh()

    def put_down(self, thing: SceneObject, position: Vector | None) -> None:
        """Where the arm does not say where a thing went, it is unknown until it is seen again."""
        self.chores.held = None
        if position is not None:
            x, y, z = (round(value, 3) for value in position)
            fields = dict(thing) | {"position": (x, y, z), "confidence": 1.0}
            self.perception.mapper.remember(SceneObject.model_validate(fields))
            self.inventory.vouched.add(thing.object_id)
            self.inventory.sources[thing.object_id] = Source(None, self.motion.pose())
        self.inventory.refresh()

    def _unknown_thing(self) -> SceneObject:
        tracks = self.perception.mapper.tracks
        tracks.next_id += 1
        return SceneObject(object_id=tracks.next_id - 1, label="object", position=(0, 0, 0), size=(0.1, 0.1, 0.1))

    def waypoint_for(self, thing: SceneObject) -> str | None:
        """The waypoint from which it was seen, or else one that faces it."""
        source, stops = self.inventory.sources.get(thing.object_id), list(self.sweep.stops.values())
        if source is not None and source.waypoint_id is not None:
            return source.waypoint_id

        def awkwardness(stop: Stop) -> float:
            turn = abs(wrap_angle(stop.pose.bearing_to(thing.position) - stop.pose.yaw))
            return float(abs(stop.pose.distance_to(thing.position) - 1.5) + 3 * turn + 5 * (stop.room_id != thing.room))

        return stops[int(np.argmin([awkwardness(stop) for stop in stops]))].waypoint_id if stops else None

    def known(self, public_id: str) -> SceneObject:
        thing = self.inventory.find(public_id)
        if thing is None:
            hint = f"{public_id!r} is not in the scene graph. Take ids from the latest observation or target query."
            raise Refusal("stale_reference", hint, Step("observe", {}))
        return thing
