"""The node of either simulator: it steps the world in time with the wall clock, and keeps the truth for the run."""

import logging
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Protocol
from urllib.parse import urlsplit

from rosgraph_msgs.msg import Clock

from xiao_hei_app.nodes.messages import to_time
from xiao_hei_app.nodes.process import Process, run_node
from xiao_hei_core.errors import InputError
from xiao_hei_core.sensing.camera import Panorama
from xiao_hei_core.settings import Settings
from xiao_hei_sim import World, open_world
from xiao_hei_sim.gazebo.server import GazeboError
from xiao_hei_sim.gazebo.world import in_gazebo
from xiao_hei_sim.labels import SimLabels
from xiao_hei_sim.nodes.household import serve_household
from xiao_hei_sim.nodes.options import WORLD_FILE, SimOptions
from xiao_hei_sim.record import save_record
from xiao_hei_sim.state import load_world, save_world

MAX_LAG_S = 0.6  # lateness up to this is caught up, which keeps the camera's rate; beyond it the simulation slows

logger = logging.getLogger(__name__)


class Rig(Protocol):
    """A simulated robot's side of its topics."""

    def step(self, dt: float, stamp: float) -> None:
        """Let `dt` seconds pass, and publish what is then due as of `stamp`."""

    def close(self) -> None: ...


def main() -> None:
    run_node("xiao_hei_sim", _work, SimOptions)


def _work(process: Process) -> None:
    settings, options = process.settings(), process.options(SimOptions)
    try:
        _simulate(process, options, settings)
    except GazeboError as error:
        logger.error("%s", error)
        sys.exit(1)


def _simulate(process: Process, options: SimOptions, settings: Settings) -> None:
    camera_hz = options.camera_hz or settings.vlm_tick_hz
    with ExitStack() as stack:
        world = _open(options, settings, camera_hz, stack)
        if options.out:
            stack.callback(_save, world, options.out)
        if settings.detector == "sim-labels":
            _serve_labels(world, settings, stack)
        if options.mode == "mcp":
            serve_household(process.node, world, options.out)
        rig = stack.enter_context(closing(_rig(process, world, options, camera_hz)))
        logger.info("the %s robot is in %s, seed %d", world.body.name, world.home.name, world.seed)
        _run(process, world, rig, 1 / options.odometry_hz)


def _open(options: SimOptions, settings: Settings, camera_hz: float, stack: ExitStack) -> World:
    if options.world_file:
        world = load_world(options.world_file, settings)
    else:
        world = open_world(options.home, options.seed, options.robot, settings)
    if options.simulator == "embedded":
        return world
    logger.info("starting Gazebo")
    log = options.out / "gazebo.log" if options.out else None
    gazebo = stack.enter_context(in_gazebo(world, camera_hz, log, floor_camera=options.mode == "mcp"))
    logger.info("Gazebo runs with GZ_PARTITION=%s", gazebo.server.partition)
    return gazebo


def _save(world: World, out: Path) -> None:
    try:
        world.refresh()
    finally:  # if Gazebo has gone, as it was last known
        save_record(world, out)
        save_world(world, out / WORLD_FILE)


def _run(process: Process, world: World, rig: Rig, dt: float) -> None:
    clock = process.node.create_publisher(Clock, "/clock", 10) if process.use_sim_time else None
    wall_from_monotonic, due = time.time() - time.monotonic(), time.monotonic()
    while process.running():
        due = max(due + dt, time.monotonic() - MAX_LAG_S)
        if due > time.monotonic():
            process.spin(due)
        else:
            process.catch_up(dt)
        stamp = world.time + dt if clock else due + wall_from_monotonic
        if clock:
            clock.publish(Clock(clock=to_time(stamp)))
        rig.step(dt, stamp)


def _rig(process: Process, world: World, options: SimOptions, camera_hz: float) -> Rig:
    if isinstance(world.camera, Panorama):
        from xiao_hei_sim.nodes.panorama import PanoramaRig

        return PanoramaRig(process.node, world, options)
    from xiao_hei_sim.nodes.rgbd import RgbdRig  # here, since the challenge's machines have no nav2_msgs

    return RgbdRig(process.node, world, camera_hz, options)


def _serve_labels(world: World, settings: Settings, stack: ExitStack) -> None:
    from perception_sidecar.server import serve_in_thread

    port = urlsplit(settings.perception_base_url or "").port
    if port is None:
        raise InputError(
            "sim-labels needs a port: set perception_base_url to http://127.0.0.1:PORT here and in the app"
        )
    stack.enter_context(serve_in_thread(SimLabels(world), port))


if __name__ == "__main__":
    main()
