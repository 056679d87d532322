"""The simulator's node: steps the world in time with the wall clock, and keeps the truth for the run folder."""

import logging
import time
from contextlib import ExitStack, closing
from typing import Protocol
from urllib.parse import urlsplit

from rosgraph_msgs.msg import Clock

from xiao_hei_app.nodes.messages import to_time
from xiao_hei_app.nodes.process import Process, run_node
from xiao_hei_core.errors import InputError
from xiao_hei_core.sensing.camera import Panorama
from xiao_hei_core.settings import Settings
from xiao_hei_sim import World, open_world
from xiao_hei_sim.labels import SimLabels
from xiao_hei_sim.nodes.household import serve_household
from xiao_hei_sim.nodes.options import SimOptions
from xiao_hei_sim.record import save_record

MAX_LAG_S = 0.6  # lateness up to this is caught up, which keeps the camera's rate; beyond it the simulation slows

logger = logging.getLogger(__name__)


class Rig(Protocol):
    """A simulated robot's side of its topics."""

    def step(self, dt: float, stamp: float) -> None:
        """Let `dt` seconds pass, and publish what is then due as of `stamp`."""

    def close(self) -> None: ...


def main() -> None:
    run_node("xiao_hei_sim", _work)


def _work(process: Process) -> None:
    settings, options = process.settings(), process.options(SimOptions)
    world = open_world(options.home, options.seed, options.robot, settings)
    with ExitStack() as stack:
        if options.out:
            stack.callback(save_record, world, options.out)
        if settings.detector == "sim-labels":
            _serve_labels(world, settings, stack)
        if options.mode == "mcp":
            serve_household(process.node, world, options.out)
        rig = stack.enter_context(closing(_rig(process, world, options, settings)))
        logger.info("the %s robot is in %s, seed %d", options.robot, options.home, options.seed)
        _run(process, world, rig, 1 / options.odometry_hz)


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


def _rig(process: Process, world: World, options: SimOptions, settings: Settings) -> Rig:
    if isinstance(world.camera, Panorama):
        from xiao_hei_sim.nodes.panorama import PanoramaRig

        return PanoramaRig(process.node, world, options)
    from xiao_hei_sim.nodes.rgbd import RgbdRig  # here, since the challenge's machines have no nav2_msgs

    return RgbdRig(process.node, world, options.camera_hz or settings.vlm_tick_hz)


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
