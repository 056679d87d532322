"""How long commands take to start, and what a robot costs that stands still."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from xiao_hei_core.ports import Detector
from xiao_hei_core.settings import Settings
from xiao_hei_core.world.world import World as Memory
from xiao_hei_sim import World

RUNS, COMMAND_S = 5, 60.0
STILL_FRAMES = 40


def start_up(scene: Path) -> dict[str, float]:
    """Median seconds, each in a new process."""
    commands = {
        "help_s": ["--help"],
        "version_s": ["--version"],
        "ask_scene_s": ["ask", "Where is the sofa?", f"--scene={scene}"],
    }
    return {name: round(float(np.median([_timed(each) for _ in range(RUNS)])), 2) for name, each in commands.items()}


def standing_still(world: World, detector: Detector, settings: Settings) -> dict[str, float]:
    """Of the time between frames, the share that taking them in takes once the first has been read."""
    memory, seconds = Memory(detector, settings, lockstep=True), []
    for _ in range(STILL_FRAMES + 1):
        world.drive(0, 0, 1 / settings.vlm_tick_hz)
        frame, started = world.capture(), time.perf_counter()
        memory.take_in(world.pose, frame)
        memory.scene()
        seconds.append(time.perf_counter() - started)
    share = float(np.mean(seconds[1:])) * settings.vlm_tick_hz
    return {"still_share_of_a_core": round(share, 3), "still_frames_detected": memory.perception.timing.frames_detected}


def _timed(arguments: list[str]) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "xiao_hei", *arguments], capture_output=True, check=True, timeout=COMMAND_S)
    return time.perf_counter() - started
