"""The household tools and the embedded simulator in one process."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from household_mcp_bridge.contract import Goal
from household_mcp_bridge.household import Household
from household_mcp_bridge.session import Rig
from perception_sidecar.client import open_detector
from xiao_hei_app.wire import Done
from xiao_hei_core.files import save_all
from xiao_hei_core.ports import Detector
from xiao_hei_core.sensing.camera import Panorama
from xiao_hei_core.settings import Settings
from xiao_hei_core.user_files import Json
from xiao_hei_core.world.destinations import Destinations, load_destinations
from xiao_hei_sim import World
from xiao_hei_sim.arm import SimArm
from xiao_hei_sim.base_map import floor_plan
from xiao_hei_sim.evaluation import save_evaluation
from xiao_hei_sim.labels import SimLabels
from xiao_hei_sim.record import save_record
from xiao_hei_sim.robot import SimRobot

MAP_EVERY_S = 1.0  # where the base has the floor plan, the robot's own grid only helps to choose goals


@contextmanager
def open_household(
    world: World,
    goal: Goal,
    settings: Settings,
    out: Path | None = None,
    destinations: Destinations | None = None,
    *,
    base_map: bool = True,
    detector: Detector | None = None,
) -> Iterator[Household]:
    """However the block ends, the robot is stopped and the run folder is written. The truth is added only then."""

    def grade(done: Done) -> Json | None:
        return (
            None
            if out is None
            else save_evaluation(world, done.task_intent, done.waypoints, out, goal=done.goal, answer=done.answer)
        )

    with ExitStack() as stack:
        if goal.lane == "world-public-labels" or settings.detector == "sim-labels":
            detector = SimLabels(world)
        detector = detector or stack.enter_context(open_detector(settings))
        # A base with no floor plan steers by every scan; the others take their own.
        mapped = base_map or world.body.has_arm or isinstance(world.camera, Panorama)
        robot = SimRobot(world, range_s=MAP_EVERY_S, mapped=True) if mapped else SimRobot(world)
        arm = SimArm(world) if world.body.has_arm else None
        rig = Rig(
            robot,
            detector,
            partial(robot.advance, 1 / settings.vlm_tick_hz),
            arm,
            lambda: floor_plan(world.home) if base_map else None,
            True,
        )
        household = Household(rig, goal, settings, destinations or load_destinations(), out, grade)
        if out is not None:
            stack.callback(save_all, lambda: save_record(world, out))
        stack.callback(household.close)
        yield household
