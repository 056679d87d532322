"""A home and its robot as files that Gazebo loads: SDF 1.10, which Harmonic and every later release read."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from xiao_hei_core.errors import InputError
from xiao_hei_core.files import write_atomically
from xiao_hei_core.geometry import Array
from xiao_hei_core.scene.box import Box
from xiao_hei_sim import sensors
from xiao_hei_sim.arm import MAX_PAN, MAX_TILT
from xiao_hei_sim.bodies import FLOOR_CAMERA, FLOOR_CAMERA_MOUNT, Body, body_named
from xiao_hei_sim.collision import GROUND_CLEARANCE_M
from xiao_hei_sim.homes import Home, Piece, RoomPlan
from xiao_hei_sim.homes.model import CEILING_M, DOOR_HEIGHT_M, WALL_THICKNESS_M
from xiao_hei_sim.homes.tidiness import portable
from xiao_hei_sim.rendering.lighting import lamp_of
from xiao_hei_sim.rendering.shell import panels
from xiao_hei_sim.rendering.stage import Stage
from xiao_hei_sim.robot import RANGE_S
from xiao_hei_sim.topics import COLOR_TOPIC, DEPTH_TOPIC, SCAN_TOPIC

ROBOTS = ("rgbd", "manipulator")  # Gazebo's RGB-D camera is a pinhole
WORLD, ROBOT, HELD = "home", "robot", "held"  # names in Gazebo
COLOR, DEPTH, SCAN, FLOOR = "/camera/image", "/camera/depth_image", "/scan", "/floor_camera"  # its topics
STEP_S = 0.02  # of the physics: at full speed the base moves 1 cm
STEPPED_PACE = 2.5  # times real time, at most; Gazebo also loops at this pace while paused, which is not free
FLOOR_CAMERA_HZ = 2.0
DENSITY = 150.0  # kg/m³ of a loose thing's box, most of which is air
# Visibility flags. The laser renders all round at each turn, so it is spared what is not at its height.
_FOR_CAMERAS, _FOR_LASER = 1, 2


def _numbers(values: Any) -> str:
    return " ".join(f"{value:.6g}" for value in np.ravel(values))


_TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
_TEMPLATES.filters["numbers"] = _numbers
_TEMPLATES.globals |= {"WORLD": WORLD, "ROBOT": ROBOT, "HELD": HELD, "STEP_S": STEP_S}


def check_robot(robot: str) -> None:
    if robot not in ROBOTS:
        raise InputError(f"Gazebo has no robot {robot!r}; use one of: {', '.join(ROBOTS)}")


def name_of(piece: Piece) -> str:
    return f"{piece.model}_{piece.object_id}"


def is_loose(piece: Piece) -> bool:
    """Whether the physics moves it. What is on furniture is beyond the base, and stays until it is picked."""
    return portable(piece) and piece.on is None


@dataclass(frozen=True)
class Export:
    """A folder of files for one home and robot."""

    folder: Path
    home: Home
    robot: str
    camera_hz: float = 2.0
    _meshes: set[Path] = field(default_factory=set, init=False)  # written so far

    @property
    def rates(self) -> dict[str, float]:
        """Readings in a second, by Gazebo's topic."""
        return {COLOR: self.camera_hz, DEPTH: self.camera_hz, SCAN: 1 / RANGE_S, FLOOR: FLOOR_CAMERA_HZ}

    def write(self, *, stepped: bool = False) -> Path:
        """Returns the world's file. A `stepped` world is for the simulator's node, and only there has a hand."""
        from xiao_hei_sim.gazebo.meshes import room_glb  # trimesh is slow to import

        check_robot(self.robot)
        shell = list(panels(self.home))
        fixed = tuple(piece for piece in self.home.pieces if not portable(piece))
        rooms, fixtures = [], Stage(replace(self.home, pieces=fixed)).caster
        for number, room in enumerate(self.home.rooms, 1):
            name = f"room_{number}"
            write_atomically(
                self.folder / "meshes" / f"{name}.glb", room_glb((p for p in shell if p.room is room), fixtures, name)
            )
            rooms.append({"name": name, "walls": list(_walls(self.home, room)), "lamp": lamp_of(room)})
        things = [self._thing(piece) for piece in self.home.pieces]
        robot = self._render("robot.urdf", **_robot(self._body), rates=self.rates, hand=stepped)
        self._render("ros_gz_bridge.yaml", body=self._body, color=COLOR_TOPIC, depth=DEPTH_TOPIC, scan=SCAN_TOPIC)
        write_atomically(self.folder / "CREDITS.txt", (self.home.library.folder / "CREDITS.txt").read_bytes())
        pace = STEPPED_PACE if stepped else 1
        return self._render("world.sdf", rooms=rooms, things=things, robot=robot, start=self.home.start, pace=pace)

    def model(self, piece: Piece, *, held: bool = False) -> str:
        """The SDF of one piece, to add to a world that is running."""
        thing = self._thing(piece)
        if held:
            thing |= {"name": HELD, "loose": True, "solid": False, "seen_by": _FOR_CAMERAS}
        return _TEMPLATES.get_template("spawned.sdf").render(thing=thing)

    @property
    def _body(self) -> Body:
        return body_named(self.robot)

    def _thing(self, piece: Piece) -> dict[str, Any]:
        from xiao_hei_sim.gazebo.meshes import model_glb

        file = self.folder.absolute() / "meshes" / f"{piece.model}_{piece.color or 'unpainted'}.glb"
        if file not in self._meshes:
            write_atomically(file, model_glb(self.home.library.model(piece.model, piece.color), file.stem))
            self._meshes.add(file)
        mass, squares = DENSITY * math.prod(piece.size), np.square(piece.size)
        at_laser = piece.box.bottom <= self._body.laser_mount[2, 3] <= piece.box.top
        return {
            "name": name_of(piece),
            "piece": piece,
            "mesh": file,
            "loose": is_loose(piece),
            "solid": True,
            "mass": mass,
            "inertia": mass * (squares.sum() - squares) / 12,
            "seen_by": _FOR_CAMERAS | _FOR_LASER * at_laser,
        }

    def _render(self, name: str, **values: Any) -> Path:
        write_atomically(self.folder / name, _TEMPLATES.get_template(name).render(values) + "\n")
        return self.folder.absolute() / name  # Gazebo does not look for an included file beside the world's


def _walls(home: Home, room: RoomPlan) -> Iterator[Box]:
    """A room's half of each of its walls, as solid boxes around the doorways. The first has all drawn walls."""
    yield from (slab.box for slab in home.slabs if room is home.rooms[0])
    for wall in room.walls:
        spans = sorted(span for doorway in home.doorways if (span := doorway.span(wall)))
        ends = [-WALL_THICKNESS_M / 2, *np.ravel(spans), wall.length + WALL_THICKNESS_M / 2]
        for number, (low, high) in enumerate(pairwise(ends)):
            bottom, middle = DOOR_HEIGHT_M * (number % 2), wall.pose((low + high) / 2)
            x, y = middle.xy - wall.inward * WALL_THICKNESS_M / 4
            if high > low:
                size = (WALL_THICKNESS_M / 2, high - low, CEILING_M - bottom)
                yield Box((x, y, (bottom + CEILING_M) / 2), size, middle.yaw)


def _robot(body: Body) -> dict[str, Any]:
    def pitch(mount: Array) -> float:
        return math.asin(-mount[2, 2])

    return {
        "body": body,
        "clearance": GROUND_CLEARANCE_M,
        "laser_position": body.laser_mount[:3, 3],
        "pitch": pitch(body.camera_mount),
        "max_pan": MAX_PAN,
        "max_tilt": MAX_TILT,
        "floor_camera": FLOOR_CAMERA,
        "floor_camera_pose": (*FLOOR_CAMERA_MOUNT[:3, 3], 0, pitch(FLOOR_CAMERA_MOUNT), 0),
        "sensors": sensors,
        "for_cameras": _FOR_CAMERAS,
        "for_laser": _FOR_LASER,
    }
