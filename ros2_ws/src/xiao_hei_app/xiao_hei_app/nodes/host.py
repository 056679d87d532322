"""What the two nodes that command a base share: the robot, the detector, the fail-safe and the checkpoint."""

import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from perception_sidecar.client import START_S, SidecarClient, open_detector
from perception_sidecar.heartbeat import Heartbeat
from perception_sidecar.protocol import token_of
from xiao_hei_app.bags.recording import Recorder
from xiao_hei_app.checkpoint import Checkpoint, beside
from xiao_hei_app.nodes.outputs import Outputs
from xiao_hei_app.nodes.process import Process
from xiao_hei_app.nodes.robot import RosRobot
from xiao_hei_app.nodes.watch import Watch
from xiao_hei_app.options import WATCHING_S, AppOptions, new_run_folder
from xiao_hei_console.desk import Desk
from xiao_hei_core.agent import Agent
from xiao_hei_core.ports import Detector
from xiao_hei_core.settings import Settings
from xiao_hei_core.world.drawn_zones import zones_in_force
from xiao_hei_core.zones import log_zones

WORLD_S = 3.0  # between scene graphs and maps, which take tens of milliseconds to make

logger = logging.getLogger(__name__)


@dataclass
class Host:
    robot: RosRobot
    detector: Detector
    watch: Watch
    outputs: Outputs
    checkpoint: Checkpoint
    settings: Settings  # after a crash, they start from the run folder

    desk: Desk | None  # the console's

    _world_due: float = 0.0

    def share(self, agent: Agent, at_once: bool = False) -> None:
        """Call it at each tick. The map is saved first, so that a crash loses nothing that a listener has been told."""
        world = agent.world
        if self.desk is not None:
            self.desk.attend(agent)
        self.robot.note_objects(world.scene().objects)
        self.robot.note_zones(world.zones)
        if (at_once or time.monotonic() >= self._world_due) and not world.perception.atlas.moving:
            self._world_due, scene, placement = time.monotonic() + WORLD_S, world.reported(), world.perception.placement
            self.checkpoint.save(scene, world.grid, placement.offset)
            self.outputs.world(scene, world.grid, placement, self.watch.header())

    def halt(self) -> None:
        self.watch.check(report=True)
        self.robot.halt()


@contextmanager
def open_host(process: Process, options: AppOptions, settings: Settings, outputs: Outputs) -> Iterator[Host]:
    """Callbacks run in the background for the length of the block. However it ends, the base is stopped."""
    checkpoint = Checkpoint(options.out or new_run_folder(), settings.start_from)
    robot = RosRobot(process, options, settings)
    if checkpoint.inherited:
        logger.warning("taking up the run in %s, whose node did not end well", checkpoint.folder)
        robot.disown()
    watch = Watch(process, robot, outputs, checkpoint, options.stale_after_s)
    with ExitStack() as stack, process.in_background():
        desk = stack.enter_context(_console(options, settings, watch)) if options.console else None
        sidecar = stack.enter_context(_reach_detector(settings, restarted=checkpoint.inherited is not None))
        if options.record:
            bag = options.bag or checkpoint.folder / "bag"
            robot.senses.recorder = stack.enter_context(closing(Recorder(beside(bag) if checkpoint.inherited else bag)))
        watch.heartbeat = stack.enter_context(closing(Heartbeat(sidecar)))
        logger.info("ready, with the detector %s; the run folder is %s", sidecar.name, checkpoint.folder)
        if options.drive:
            log_zones(zones_in_force(checkpoint.taking_up(settings)))
        try:
            yield Host(robot, sidecar, watch, outputs, checkpoint, checkpoint.taking_up(settings), desk)
        finally:
            robot.halt()
    checkpoint.remove()


@contextmanager
def _console(options: AppOptions, settings: Settings, watch: Watch) -> Iterator[Desk]:
    from xiao_hei_console.server import serving

    desk = Desk(settings, watch, None if options.drive else WATCHING_S)
    with serving(desk, options.console_host, options.console_port) as url:
        logger.info("the console is at %s", url)
        yield desk


@contextmanager
def _reach_detector(settings: Settings, restarted: bool) -> Iterator[SidecarClient]:
    # The simulator has a home to build first; and a sidecar that was there before a crash is worth waiting for.
    if settings.perception_base_url and (restarted or settings.detector == "sim-labels"):
        with closing(SidecarClient(settings.perception_base_url, token_of(settings))) as awaited:
            awaited.wait_until_ready(START_S)
    with open_detector(settings) as sidecar:
        yield sidecar
