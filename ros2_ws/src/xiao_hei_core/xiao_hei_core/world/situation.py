"""What the robot knows at one tick, as explorers and responders are shown it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.language import Query, best_guess
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.navigation.planner import Paths
from xiao_hei_core.perception.pipeline import Perception
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.world.routes import avoid_zones
from xiao_hei_core.world.world import World


@dataclass(frozen=True)
class Finished:
    """Exploration is over."""

    reason: str


@dataclass(frozen=True, eq=False)
class Situation:
    now: float
    pose: Pose2D
    frame: Frame
    world: World
    query: Query | None

    @property
    def perception(self) -> Perception:
        return self.world.perception

    @property
    def trail(self) -> Sequence[Pose2D]:
        return self.world.trail

    @property
    def radius(self) -> float:
        return self.world.radius

    @property
    def grid(self) -> OccupancyGrid:
        return self.perception.grid

    @cached_property
    def scene(self) -> Scene:
        return self.world.scene()

    @cached_property
    def paths(self) -> Paths:
        """Every way from here, shunning what the question says to avoid as far as that is known."""
        avoid = best_guess(self.query, self.scene).avoid if self.query is not None and self.query.avoid else ()
        return Paths(self.grid, self.pose, self.radius, avoid_zones(avoid, self.scene))
