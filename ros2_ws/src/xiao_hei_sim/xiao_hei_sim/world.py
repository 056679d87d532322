"""The simulated home with a robot in it. This holds the truth; only its sensors' readings are for the robot."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import shapely

from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Array, Pose2D, invert, transform_points, wrap_angle
from xiao_hei_core.scene.box import Vector
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.sensing.camera import Panorama, Pinhole
from xiao_hei_core.sensing.frame import DepthImage, Frame, Scan, Terrain
from xiao_hei_sim import collision, sensors
from xiao_hei_sim.bodies import FLOOR_CAMERA, FLOOR_CAMERA_MOUNT, aimed, body_named, floor_frame
from xiao_hei_sim.faults import Event, EventKind, Faults
from xiao_hei_sim.homes import Home, Piece
from xiao_hei_sim.homes.model import WALL_THICKNESS_M
from xiao_hei_sim.homes.resting import is_free
from xiao_hei_sim.localisation import Localisation, moved
from xiao_hei_sim.rendering.stage import Stage

MAX_STEP_M, MAX_STEP_RAD = 0.025, 0.1  # short enough that nothing slips through the base between two checks
PATH_STEP_M = 0.05
CONTACT_GAP_M = 0.05  # touches nearer to each other than this, along the way driven, are one contact
TERRAIN_CELL_M = 0.1
TERRAIN_HEADROOM_M = 0.2  # above the body: what is higher is no part of the terrain
SIGHT_SAMPLES = 40  # of an object's vertices, when asking whether any of it shows
LEFT_M = 1.5  # with the base this far from a thing, someone may move it back
_ODOMETRY, _CAMERA, _LASER, _LIDAR, _TERRAIN, _FAULTS = range(6)


class World:
    simulator = "embedded"

    def __init__(
        self, home: Home, robot: str = "rgbd", seed: int = 0, *, threads: int = 1, earlier_path: Sequence[Pose2D] = ()
    ) -> None:
        self.home, self.body, self.seed = home, body_named(robot), seed
        self.camera, self.camera_mount, self.laser_mount = (
            self.body.camera,
            self.body.camera_mount,
            self.body.laser_mount,
        )
        self.first_home = home
        self.held: Piece | None = None  # in the hand, and so not in `home`
        self.time = 0.0
        self.contacts = 0
        self.faults = Faults()
        self.events: list[Event] = []
        self.velocity = (0.0, 0.0)  # m/s and rad/s, as last really driven
        self._threads = threads
        self._stage = Stage(home, threads)
        self._localisation = Localisation(self._rng(_ODOMETRY))
        self._trail = list(earlier_path)
        self._since_contact_m = math.inf
        self.teleport(home.start)

    @property
    def pose(self) -> Pose2D:
        """Where localisation says that the base is."""
        return self._localisation.pose(self.true_pose)

    @property
    def odometry(self) -> Pose2D:
        """The base in the odom frame."""
        return self._localisation.odometry

    @property
    def map_from_odom(self) -> Array:
        """The correction that takes `odometry` to `pose`."""
        return self._localisation.map_from_odom(self.true_pose)

    @property
    def path(self) -> list[Pose2D]:
        """Where the base has truly been, about every PATH_STEP_M. The last is where it is now."""
        return self._trail + [self.true_pose] * (self.true_pose != self._trail[-1])

    def truth(self) -> Scene:
        return self.home.truth()

    def refresh(self) -> None:
        """Bring `home` and `held` up to date, in a world whose things a physics engine moves."""

    def drive(self, v: float, w: float, dt: float) -> None:
        """Let `dt` seconds pass at `v` m/s and `w` rad/s. A base that meets something stops there, but still turns."""
        if not math.isfinite(v + w + dt) or dt < 0:
            raise InputError(f"cannot drive at v={v}, w={w} for dt={dt}; give finite numbers and a dt of 0 or more")
        self.velocity = self._roll(v, w, dt)
        self.time = round(self.time + dt, 9)
        if self.faults.moved_back:
            self._move_back()

    def teleport(self, pose: Pose2D) -> None:
        """Set the base down somewhere else. As on a robot that is carried, odometry does not notice."""
        if not shapely.contains_xy(self.home.floor(), pose.x, pose.y) or self._touches(pose):
            raise InputError(f"the base does not fit at ({pose.x:.2f}, {pose.y:.2f}); choose a spot on free floor")
        self.true_pose = pose
        self._trail.append(pose)

    def remove(self, object_id: int) -> None:
        """Take an object away, with all that stands on it."""
        self._refurnish(self.home.without(object_id))

    def move(self, object_id: int, base: Vector, yaw: float | None = None, on: int | None = None) -> None:
        """Put the middle of an object's underside at `base`, on the object `on`. What stands on it goes along."""
        piece, stack = self.home.piece(object_id), self.home.carried_by(object_id)
        if on is not None and self.home.piece(on).object_id in stack:
            raise InputError(f"object {object_id} cannot stand on {on}, which moves with it; name another support")
        turn = 0.0 if yaw is None else yaw - piece.yaw
        shift = Pose2D(base[0], base[1], piece.yaw + turn).matrix(base[2]) @ invert(piece.pose.matrix(piece.base[2]))
        pieces = []
        for each in self.home.pieces:
            if each.object_id in stack:
                x, y, z = transform_points(shift, np.array(each.base)).tolist()
                support = on if each is piece else each.on
                each = replace(each, base=(x, y, z), yaw=wrap_angle(each.yaw + turn), on=support)
            pieces.append(each)
        self._refurnish(replace(self.home, pieces=tuple(sorted(pieces, key=lambda each: each.object_id in stack))))

    def pick(self, object_id: int) -> None:
        """Take an object into the hand. Whether an arm could is for `SimArm` to say, as with `put` and `set_door`."""
        piece = self.home.piece(object_id)
        self.remove(object_id)
        self.held = piece
        self.note("pick", object_id)

    def put(self, placed: Piece, how: EventKind = "put") -> None:
        """Let go of the held object, which is then as `placed` says."""
        self._refurnish(replace(self.home, pieces=(*self.home.pieces, placed)))
        self.held = None
        self.note(how, placed.object_id)

    def set_door(self, object_id: int, open_: bool) -> None:
        """Open or close a refrigerator."""
        old = self.home.piece(object_id)
        new = replace(old, model="open-" * open_ + old.model.removeprefix("open-"))
        self._refurnish(replace(self.home, pieces=tuple(new if each is old else each for each in self.home.pieces)))
        self.note("open" if open_ else "close", object_id)

    def note(self, kind: EventKind, object_id: int) -> None:
        self.events.append(Event(kind, object_id, self.time, len(self._trail)))

    def fault_occurs(self, share: float) -> bool:
        """Whether a fault of this likelihood meets the arm's next action. The answer changes only with `events`."""
        return bool(np.random.default_rng([self.seed, _FAULTS, len(self.events)]).random() < share)

    def aim(self, pan: float, tilt: float) -> None:
        """Turn the camera from its rest: to the left, and upwards."""
        self.camera_mount = aimed(self.body.camera_mount, pan, tilt)

    def in_sight(self, point: Array) -> bool:
        """Whether nothing lies between the camera and a point."""
        eye = np.append(self.true_pose.xy, self.body.height)
        return not self._stage.caster.blocked(eye[None], (point - eye)[None])[0]

    def sees(self, piece: Piece) -> bool:
        """Whether the camera, suitably aimed, would show any of an object."""
        vertices, eye = (
            self.home.library.model(piece.model).vertices,
            Pose2D(*self.true_pose[:2]).matrix(self.body.height),
        )
        points = transform_points(piece.pose.matrix(piece.base[2]), vertices[:: len(vertices) // SIGHT_SAMPLES + 1])
        inward = points + 0.2 * (piece.box.position - points)  # a ray to a corner may just miss
        return piece.object_id in self._stage.object_ids((inward - eye[:3, 3]).astype(np.float32), eye)

    def floor_depth(self) -> Frame:
        """Depth alone, from the manipulator's floor camera."""
        depth = self._stage.distances(FLOOR_CAMERA.rays(), self.true_pose.matrix() @ FLOOR_CAMERA_MOUNT)
        return floor_frame(self.time, self.pose.matrix(), np.where(depth < np.inf, depth, np.nan))

    def capture(self) -> Frame:
        """What the camera sees now, with the pose that the robot believes. A panorama comes without range data."""
        rng = self._rng(_CAMERA)
        image, depth = self._stage.render(self._rays, self.true_pose.matrix() @ self.camera_mount)
        frame = Frame(
            self.time, sensors.add_camera_noise(image, rng), self.camera, self.pose.matrix() @ self.camera_mount
        )
        if isinstance(self.camera, Panorama):
            return frame
        return replace(frame, depth=DepthImage(sensors.measure_depth(depth, rng), self.camera, frame.pose))

    def scan(self) -> Scan:
        """One turn of the planar laser, a beam for each of `sensors.LASER_ANGLES`."""
        beams = sensors.LASER_BEAMS
        ranges = self._ranges(beams) + self._rng(_LASER).normal(0, sensors.LASER_NOISE_M, len(beams))
        ends = self._believed(beams * np.minimum(ranges, sensors.LASER_RANGE_M)[:, None])
        return Scan(self.time, self.pose.xy, ends[:, :2], ranges < sensors.LASER_RANGE_M)

    def lidar(self, sweeps: int = 1, span: float = math.tau) -> Array:
        """(n, 3) float32 in the map frame: what so many sweeps find within the angle `span` ahead."""
        rng = self._rng(_LIDAR)
        beams = np.concatenate([sensors.lidar_directions(rng) for _ in range(sweeps)])
        beams = beams[np.abs(np.arctan2(beams[:, 1], beams[:, 0])) <= span / 2]
        ranges = self._ranges(beams) + rng.normal(0, sensors.LIDAR_NOISE_M, len(beams))
        near = ranges < sensors.LIDAR_RANGE_M
        return self._believed(beams[near] * ranges[near, None]).astype(np.float32)

    def terrain(self, radius: float) -> Terrain:
        """The ground within `radius` that is in the lidar's line of sight, and what stands on it."""
        rng, eye = self._rng(_TERRAIN), self.true_pose.matrix() @ self.laser_mount
        bounds = np.array([room.bounds for room in self.home.rooms])
        low = np.maximum(bounds[:, :2].min(axis=0) - 1, eye[:2, 3] - radius) + rng.uniform(0, TERRAIN_CELL_M, 2)
        high = np.minimum(bounds[:, 2:].max(axis=0) + 1, eye[:2, 3] + radius)
        ground = np.mgrid[low[0] : high[0] : TERRAIN_CELL_M, low[1] : high[1] : TERRAIN_CELL_M, 0:1].reshape(3, -1).T
        # Rays to the ground pass under table tops, so a band of nearly level ones goes with them.
        turn = np.linspace(0, math.tau, 3000)
        band = np.c_[np.cos(turn), np.sin(turn), rng.normal(0, 0.04, len(turn))]
        beams = np.r_[transform_points(invert(eye), ground), band]
        points = self._believed(beams * np.minimum(self._ranges(beams), sensors.LIDAR_RANGE_M)[:, None])
        kept = np.linalg.norm(points[:, :2] - self.pose.xy, axis=1) <= radius
        kept &= points[:, 2] < self.body.height + TERRAIN_HEADROOM_M
        heights = np.abs(points[kept, 2] + rng.normal(0, sensors.LIDAR_NOISE_M / 2, kept.sum()))
        return Terrain(self.time, points[kept, :2], heights)

    def photograph(self, camera: Pinhole, pose: Array) -> Array:
        """The image that any camera at `pose` (map from optical) would take."""
        return sensors.add_camera_noise(self._stage.render(camera.rays(), pose)[0], self._rng(_CAMERA))

    def render_ids(self, camera: Pinhole | Panorama, pose: Array) -> Array:
        """(height, width) int32: the object in each pixel of a camera at `pose` (map from optical); 0 for none."""
        return self._stage.object_ids(camera.rays(), pose)

    def reachable_floor(self) -> Array:
        """(n, 2), 0.1 m apart: everywhere that the middle of the base can get to."""
        return collision.reachable(self._stage.caster, self.body, self.home.floor(), self.true_pose.xy)

    @cached_property
    def _rays(self) -> Array:
        return self.camera.rays()

    def _rng(self, stream: int) -> np.random.Generator:
        # Keyed by time, so that taking one more reading changes no other.
        return np.random.default_rng([self.seed, stream, round(self.time * 1000)])

    def _ranges(self, beams: Array) -> Array:
        eye = self.true_pose.matrix() @ self.laser_mount
        return self._stage.caster.distances(eye[:3, 3], beams @ eye[:3, :3].T)

    def _believed(self, points: Array) -> Array:
        return transform_points(self.pose.matrix() @ self.laser_mount, points)

    def _touches(self, pose: Pose2D) -> bool:
        near = shapely.dwithin(
            self.home.outlines, shapely.points(pose.x, pose.y), self.body.radius + WALL_THICKNESS_M / 2
        )
        return bool(near) and collision.touches(self._stage.caster, self.body, pose.xy)

    def _roll(self, v: float, w: float, dt: float) -> tuple[float, float]:
        """Returns the velocity that came of it."""
        steps = math.ceil(max(abs(v) / MAX_STEP_M, abs(w) / MAX_STEP_RAD) * dt)
        driven = sum(self._step(v * dt / steps, w * dt / steps) for _ in range(steps))
        return driven / dt if dt else 0.0, w

    def _step(self, distance: float, turn: float) -> float:
        if distance and self._touches(moved(self.true_pose, distance, turn)):
            self._bump()
            distance = 0.0
        self._arrive(moved(self.true_pose, distance, turn), distance, turn)
        return distance

    def _bump(self) -> None:
        self.contacts += self._since_contact_m > CONTACT_GAP_M
        self._since_contact_m = 0.0

    def _arrive(self, pose: Pose2D, distance: float, turn: float) -> None:
        self._since_contact_m += abs(distance)
        self.true_pose = pose
        self._localisation.update(distance, turn)
        if self.true_pose.distance_to(self._trail[-1]) >= PATH_STEP_M:
            self._trail.append(self.true_pose)

    def _move_back(self) -> None:
        """Someone returns a placed thing to where it first was, once the robot has left it or holds another."""
        if sum(event.kind == "moved_back" for event in self.events) >= self.faults.moved_back:
            return
        for event in {event.object_id: event for event in self.events}.values():
            if event.kind != "put":
                continue
            now, first = self.home.piece(event.object_id), self.first_home.piece(event.object_id)
            left = self.held is not None or self.true_pose.distance_to(now.base) > LEFT_M
            clear = first.on is not None or self.true_pose.distance_to(first.base) > LEFT_M
            others = [piece.box for piece in self.home.pieces if piece.on == first.on and piece is not now]
            if left and clear and self.home.carried_by(now.object_id) == {now.object_id} and is_free(first, others):
                self._refurnish(replace(self.home, pieces=(*self.home.without(now.object_id).pieces, first)))
                self.note("moved_back", now.object_id)
                return

    def _refurnish(self, home: Home) -> None:
        stage = Stage(home, self._threads, self._stage)
        if collision.touches(stage.caster, self.body, self.true_pose.xy) and not self._touches(self.true_pose):
            raise InputError("that would put an object inside the robot; move the robot first")
        self.home, self._stage = home, stage
