"""How things stand at one moment. The robot's thread only gathers it; the server's makes pictures and JSON of it."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from xiao_hei_core.agent import Agent
from xiao_hei_core.geometry import Array, Pose2D
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.navigation.map_file import load_map
from xiao_hei_core.perception.association import Expected
from xiao_hei_core.perception.keyframes import KeyFrame
from xiao_hei_core.perception.portraits import FILE as PHOTOS
from xiao_hei_core.perception.portraits import Portrait, Portraits
from xiao_hei_core.saved import SavedHome
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.scene.placing import placement_of
from xiao_hei_core.sensing.placement import Placement
from xiao_hei_core.sensing.views import View
from xiao_hei_core.zones import Outline

UNKNOWN, FLOOR, LOW, TALL = range(4)


class Plan(NamedTuple):
    cells: Array  # of UNKNOWN, FLOOR, LOW and TALL
    origin: tuple[float, float]
    resolution: float

    @classmethod
    def of(cls, grid: OccupancyGrid) -> "Plan | None":
        if not grid.layers.size:
            return None
        cells = np.select([grid.opaque(), grid.occupied(), grid.layers["known"]], [TALL, LOW, FLOOR], UNKNOWN)
        return cls(cells.astype(np.uint8), (float(grid.origin[0]), float(grid.origin[1])), grid.resolution)


@dataclass(frozen=True, eq=False)
class Survey:
    """What is costly to send and slow to change."""

    scene: Scene = field(default_factory=Scene)
    plan: Plan | None = None
    seen: Mapping[int, float] = field(default_factory=dict)  # when each object last was, in seconds since 1970
    key_frames: Sequence[KeyFrame] = ()
    trail: Sequence[Pose2D] = ()
    placement: Placement = field(default_factory=Placement)
    given_zones: Sequence[Outline] = ()  # by the settings. Both kinds are in the frame of goals
    drawn_zones: Sequence[Outline] = ()
    portraits: Mapping[int, Portrait] = field(default_factory=dict)

    @classmethod
    def beside(cls, home: SavedHome) -> "Survey":
        """What does not change in a saved home."""
        grid, photos = home.beside("map.yaml"), home.beside(PHOTOS)
        portraits = Portraits.load(photos and photos.parent).by_id
        return cls(
            plan=Plan.of(load_map(grid)) if grid else None, placement=placement_of(home.scene), portraits=portraits
        )

    @classmethod
    def of(cls, agent: Agent) -> "Survey":
        world, now = agent.world, time.time()
        seen = world.memory.seen | {n: now - age for n, age in world.ages(agent.control.robot.now()).items()}
        frames, placement = tuple(world.perception.key_frames), world.perception.placement
        rest = world.given_zones, world.drawn_zones, dict(world.perception.portraits.by_id)
        return cls(world.scene(), Plan.of(world.grids()[0]), seen, frames, tuple(world.trail), placement, *rest)


@dataclass(frozen=True, eq=False)
class Glance:
    doing: str = "Starting"
    halted: str | None = None  # why the base is being kept still
    ready: bool = False
    busy: bool = False
    pose: Pose2D | None = None
    goal: Pose2D | None = None
    in_view: tuple[View, Sequence[Expected]] | None = None

    @classmethod
    def of(cls, agent: Agent) -> "Glance":
        world, waypoint, task = agent.world, agent.control.base.waypoint, agent.executive.task
        busy = agent.is_reading or (task is not None and not task.done)
        pose, goal = world.start and world.pose, waypoint.pose if waypoint else None
        return cls(_doing(agent) if busy else "Ready", agent.problem, True, busy, pose, goal, world.perception.in_view)


def _doing(agent: Agent) -> str:
    waypoint, job = agent.control.base.waypoint, agent.job
    if agent.is_reading:
        return "Working out what you mean"
    if agent.phase == "idle":
        return f"For its MCP client: {agent.control.doing}"
    if job.checklist():
        return f"On a chore: {agent.control.doing}"
    doing = {"exploring": "Searching" if job.query else "Exploring", "answering": "Thinking", "driving": "Driving"}
    return doing[agent.phase] + (f": {waypoint.reason}" if waypoint else "")
