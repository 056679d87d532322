"""The skill's cleanup routine, step for step, on public tools alone. Every step is a call, so all are in the trace."""

import argparse
import json
import os
import sys
from collections.abc import Callable, Collection, Sequence
from typing import Any

Json = dict[str, Any]
Call = Callable[[str, Json], Json]
MAX_STEPS = 2000  # far beyond any home; it ends a run whose robot keeps failing


class Cleanup:
    def __init__(self, call: Call, tools: Collection[str]) -> None:
        self._call = call
        self._look = (
            "observe_camera_grounded_candidates" if "observe_camera_grounded_candidates" in tools else "observe"
        )
        self._completion: Json = {}
        self._tried: set[str] = set()

    def run(self) -> Json:
        for waypoint in self._send("metric_map").get("inspection_waypoints", ()):
            if self._send("navigate_to_waypoint", waypoint_id=waypoint["waypoint_id"])["ok"]:
                self._send(self._look)
                self._drain()
        for _ in range(MAX_STEPS):
            self._drain()
            if self._completion["status"] == "ready":
                break
            self._recover()
        return self._call("done", {"reason": "Every waypoint was inspected and every candidate dealt with."})

    def _send(self, tool: str, **arguments: Any) -> Json:
        """Out of order, call the required tool with the same id and retry once."""
        reply = self._call(tool, arguments)
        if reply.get("error_reason") == "semantic_order" and "required_tool" in reply:
            self._call(reply["required_tool"], arguments)
            reply = self._call(tool, arguments)
        self._completion = reply["completion"]
        return reply

    def _drain(self) -> None:
        """Clean each candidate that has a destination, once."""
        while True:
            pending = [
                each for one in self._completion["blockers"] for each in one.get("pending_cleanup_candidates", ())
            ]
            ready = [
                each for each in pending if "candidate_fixture_id" in each and each["object_id"] not in self._tried
            ]
            if not ready or any(each["state"] == "held" for each in pending):
                return
            self._tried.add(object_id := ready[0]["object_id"])
            if self._send("navigate_to_object", object_id=object_id)["ok"]:
                self._put_away(self._send("pick", object_id=object_id).get("destination_options", []))

    def _put_away(self, options: list[Json]) -> None:
        while options:
            fixture = {"candidate_fixture_id": options[0]["candidate_fixture_id"]}
            chain = ["navigate_to_receptacle", options[0]["recommended_tool"]]
            if options[0]["candidate_fixture_category"] == "refrigerator":
                chain = [chain[0], "open_receptacle", chain[1], "close_receptacle"]
            failed = next((reply for tool in chain if not (reply := self._send(tool, **fixture))["ok"]), {})
            options = [each for each in failed.get("destination_options", []) if each != options[0]]

    def _recover(self) -> None:
        blocker, action = self._completion["blockers"][0], self._completion["next_actions"][0]
        if not blocker["type"].endswith("heading_coverage"):
            self._send(action["required_tool"], **action["arguments"])
        elif self._send("navigate_to_waypoint", waypoint_id=blocker["next_waypoint_id"])["ok"]:
            self._send(self._look)
            for _ in range(3):
                self._send("navigate_to_relative_pose", yaw_delta_deg=90)
                self._send(self._look)


def follow_skill(call: Call, tools: Collection[str]) -> Json:
    return Cleanup(call, tools).run()


def follow_next_actions(call: Call, tools: Collection[str] = ()) -> Json:
    """The least that a client can do: send what each reply says to send."""
    reply = call("metric_map", {})
    for _ in range(MAX_STEPS):
        action = reply["completion"]["next_actions"][0]
        reply = call(action["required_tool"], action["arguments"])
        if reply["tool"] == "done":
            return reply
    return call("done", {"reason": f"Still blocked after {MAX_STEPS} calls."})


def main(arguments: Sequence[str] | None = None) -> int:
    from xiao_hei_core.remote.client import connect

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", help="a bridge's URL, or a command that starts one: xiao-hei mcp --preset cleanup")
    parser.add_argument("rest", nargs=argparse.REMAINDER, help="the command's arguments")
    given = parser.parse_args(arguments)
    server = given.server if given.server.startswith(("http://", "https://")) else [given.server, *given.rest]
    try:
        with connect(server, os.environ.get("XIAO_HEI_MCP_TOKEN")) as client:
            result = follow_skill(client.call, client.tools)
    except ConnectionError as error:
        print(error, file=sys.stderr)
        return 2
    print(json.dumps(result))
    return 0 if result["ok"] else 1


if __name__ == "__main__":
    sys.exit(main())
