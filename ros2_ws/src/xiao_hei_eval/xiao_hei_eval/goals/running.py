"""The simulator behind `xiao-hei do`. Its state is saved with each reply, so that a killed run can go on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from household_mcp_bridge.contract import Goal
from xiao_hei_core.remote.goal import Call
from xiao_hei_core.settings import Settings
from xiao_hei_core.user_files import Json
from xiao_hei_eval.household import open_household
from xiao_hei_sim import World
from xiao_hei_sim.record import save_record
from xiao_hei_sim.state import save_world

WORLD_FILE, TOOLS_FOLDER = "world.json", "tools"


@contextmanager
def open_simulator(
    world: World, goal: Goal, settings: Settings, folder: Path
) -> Iterator[tuple[Call, Callable[[], dict[str, Any]]]]:
    """The tools, and the map for a report. Each start has a numbered folder, and takes up what the last had seen."""
    earlier = sorted((folder / TOOLS_FOLDER).glob("[0-9][0-9][0-9]"))
    seen = next((each for each in reversed(earlier) if (each / "scene.json").exists()), settings.start_from)
    out, saved_at = folder / TOOLS_FOLDER / f"{len(earlier) + 1:03}", world.time
    with open_household(world, goal, settings.model_copy(update={"start_from": seen}), out) as tools:

        def call(tool: str, arguments: Json) -> Json:
            nonlocal saved_at
            reply = tools.call(tool, arguments).reply
            if world.time != saved_at:
                saved_at = world.time
                save_world(world, folder / WORLD_FILE)
            return reply

        yield call, tools.agent.run.report_sections
        tools.call("done", {"reason": "The plan has ended."})
    save_record(world, folder)
