"""The simulator behind `xiao-hei do`. Its state is saved after every call, so that a killed run can go on."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from household_mcp_bridge.contract import Goal
from household_mcp_bridge.horizon.links import in_process
from household_mcp_bridge.horizon.robot import Link
from xiao_hei_core.settings import Settings
from xiao_hei_eval.household import open_household
from xiao_hei_sim import World
from xiao_hei_sim.record import save_record
from xiao_hei_sim.state import save_world

WORLD_FILE, TOOLS_FOLDER = "world.json", "tools"


@contextmanager
def open_simulator(world: World, goal: Goal, settings: Settings, folder: Path) -> Iterator[Link]:
    """Each start of the tools has a numbered folder, and takes up what the one before had seen."""
    earlier = sorted((folder / TOOLS_FOLDER).glob("[0-9][0-9][0-9]"))
    seen = next((each for each in reversed(earlier) if (each / "scene.json").exists()), settings.start_from)
    out, saved_at = folder / TOOLS_FOLDER / f"{len(earlier) + 1:03}", world.time

    def save() -> None:
        nonlocal saved_at
        if world.time != saved_at:
            saved_at = world.time
            save_world(world, folder / WORLD_FILE)

    with open_household(world, goal, settings.model_copy(update={"start_from": seen}), out) as tools:
        yield in_process(tools, save)
        tools.call("done", {"reason": "The executor has returned."})
    save_record(world, folder)
