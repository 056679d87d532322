"""The console with no ROS: on a simulated robot that keeps to the wall clock, or on a saved home."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Any

from perception_sidecar.client import open_detector
from xiao_hei.homes import simulated
from xiao_hei_console.desk import Desk
from xiao_hei_console.server import serving
from xiao_hei_core.interrupts import uninterrupted
from xiao_hei_core.saved import open_saved
from xiao_hei_core.settings import Settings

STEP_S = 0.1
Address = tuple[str, int | None]


class _Brake:
    """The simulator moves only in steps of the robot's thread, which looks here before each."""

    held = False

    def stop(self) -> None:
        self.held = True

    def resume(self) -> None:
        self.held = False


def serve_simulator(
    settings: Settings, given: dict[str, Any], folder: Path, address: Address, announce: Callable[[str], None]
) -> None:
    """Until it is interrupted."""
    from xiao_hei_sim.raycast import require_open3d

    require_open3d()  # before the address is given out
    desk, steps = Desk(settings, brake := _Brake()), max(1, round(1 / settings.vlm_tick_hz / STEP_S))
    with serving(desk, *address) as url:
        announce(url)
        with simulated(settings, given, folder, lockstep=False) as simulator:
            agent, robot, step_s = simulator.episode.agent, simulator.episode.robot, 1 / settings.vlm_tick_hz / steps
            if agent.world.memory.mapped:
                agent.stop_exploring("the home has been explored before")
            while True:
                began = time.monotonic()
                for step in range(steps):
                    with uninterrupted():  # or the map that is saved would be torn
                        if step == 0:
                            agent.tick()
                        desk.attend(agent)
                        agent.hold() if brake.held else agent.resume()
                        robot.advance(step_s)
                    time.sleep(max(0.0, began + (step + 1) * step_s - time.monotonic()))


def serve_saved(settings: Settings, file: Path | None, address: Address, announce: Callable[[str], None]) -> None:
    """Until it is interrupted."""
    desk = Desk(settings, None)
    with ExitStack() as stack:
        home = stack.enter_context(open_saved(file, settings, learns=True))
        desk.detector = cache(lambda: stack.enter_context(open_detector(settings)))
        desk.attend_saved(home)
        announce(stack.enter_context(serving(desk, *address)))
        while True:
            time.sleep(STEP_S)
            with uninterrupted():
                desk.attend_saved(home)
