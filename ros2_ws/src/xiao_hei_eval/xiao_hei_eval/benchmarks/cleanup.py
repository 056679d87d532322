"""A scripted client tidies a simulated home through the public tools, and the simulator says how that went."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

from household_mcp_bridge.contract import Goal
from household_mcp_bridge.household import as_text
from household_mcp_bridge.skill.scripts.trace_preserving_cleanup import follow_next_actions, follow_skill
from xiao_hei_core.settings import Settings
from xiao_hei_core.user_files import Json
from xiao_hei_eval.household import open_household
from xiao_hei_sim import World

CLIENTS = {"skill": follow_skill, "next-actions": follow_next_actions}


def clean_home(
    world: World, settings: Settings, out: Path, show: Callable[[str], None], goal: Goal, client: str
) -> Json:
    sizes: list[int] = []
    with open_household(world, goal, settings, out) as household:

        def call(tool: str, arguments: Json) -> Json:
            show(f"{world.home.name} {world.seed}: {tool}, {world.time:.0f} s")
            sizes.append(len(text := as_text(household.call(tool, arguments).reply)))
            return json.loads(text)

        result = CLIENTS[client](call, household.tools)
    evaluation = json.loads((out / "private_evaluation.json").read_text(encoding="utf-8"))
    del evaluation["format"], evaluation["version"]
    run = {"seed": world.seed, "client": client, "lane": goal.lane, "detector": result["detector"]}
    return (
        run
        | evaluation
        | {
            "ended": result["status"],
            "calls": len(sizes),
            "largest_reply": max(sizes),
            "reply_characters": sum(sizes),
            "seconds": world.time,
        }
    )


def summary(rows: Sequence[Json]) -> Json:
    """The rate is over all the things in all the homes."""
    restored = [thing["restored"] for row in rows for thing in row["mess"]]
    return {
        "detector": rows[0]["detector"],
        "runs": len(rows),
        "successes": sum(row["status"] == "success" for row in rows),
        "mess": len(restored),
        "restored": sum(restored),
        "mess_restoration_rate": round(sum(restored) / max(1, len(restored)), 3),
        "mean_reply_characters": round(sum(row["reply_characters"] for row in rows) / len(rows)),
        "most_disturbances": max(row["disturbance_count"] for row in rows),
        "contacts": sum(row["contacts"] for row in rows),
    }
