"""How long a client waits for the calls that neither move nor detect, once the whole home has been seen."""

import time
from collections.abc import Callable, Iterator

import numpy as np

from household_mcp_bridge.household import as_text
from xiao_hei_core.remote.client import Connection
from xiao_hei_core.user_files import Json

REPEATS = 20


def time_replies(bridge: Connection, show: Callable[[str], None]) -> Iterator[Json]:
    for waypoint in bridge.call("metric_map", {})["inspection_waypoints"]:
        show(f"Observing at {waypoint['waypoint_id']}")
        bridge.call("navigate_to_waypoint", {"waypoint_id": waypoint["waypoint_id"]})
        bridge.call("observe", {})
    sofa = bridge.call("resolve_target_query", {"query": "sofa"})["best_match"]["candidate_fixture_id"]
    calls: list[tuple[str, Json]] = [
        ("metric_map", {}),
        ("resolve_target_query", {"query": "the pillow on the sofa"}),
        ("inspect_visible_object", {"object_id": sofa}),
        ("pick", {"object_id": "nothing"}),
    ]
    for tool, arguments in calls:
        waits = []
        for _ in range(REPEATS):
            started = time.perf_counter()
            reply = bridge.call(tool, arguments)
            waits.append(1000 * (time.perf_counter() - started))
        median, longest = np.percentile(waits, (50, 100)).round(1).tolist()
        yield {"tool": tool, "ok": reply["ok"], "median_ms": median, "most_ms": longest, "bytes": len(as_text(reply))}
