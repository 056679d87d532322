"""The run folder of a household run, kept current as it goes."""

import json
import math
import time
from collections import Counter
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image

from household_mcp_bridge.completion import worklist
from household_mcp_bridge.runtime_map import runtime_map
from household_mcp_bridge.state import State
from xiao_hei_core.files import save_all, write_atomically
from xiao_hei_core.navigation.map_file import save_map
from xiao_hei_core.runs.report import data_url
from xiao_hei_core.scene.files import save_scene
from xiao_hei_core.scene.graph import with_relations
from xiao_hei_core.scene.placing import reported
from xiao_hei_core.trace import Trace
from xiao_hei_core.user_files import Json
from xiao_hei_core.world.pictures import CHOSEN, INK, OBJECT, PATH, MapPicture, draw_detections

ARTIFACTS_VERSION = 1
CHECKPOINT_S = 10.0  # of wall time between savings of the maps, which take as long as an observation
IDLE_S = 1.0  # after so long a pause between calls, saving keeps nobody waiting
FRAMES_SHOWN = 9
_PAGES = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)


class Artifacts:
    """With no folder, nothing is written."""

    def __init__(self, folder: Path | None, state: State) -> None:
        self.folder, self._state = folder, state
        self._calls, self._saved_at = Counter[str](), -math.inf
        self._changed_at: float | None = None  # while there is something to save
        policy = state.destinations.model_dump(mode="json", include={"groups", "place_inside", "opens"})
        self._write("goal_contract", state.goal.to_json() | {"detector": state.rig.detector.name} | policy)
        self.trace = Trace(folder and folder / "trace.jsonl", state.rig.robot.now)

    def trace_call(self, reply: Json, arguments: Json) -> None:
        self.trace.add("call", tool=reply["tool"], arguments=arguments, reply=reply)

    def record(self, reply: Json, arguments: Json, changed: bool) -> None:
        """`changed` says that the scene graph or the map may have."""
        self._calls[reply["tool"]] += 1
        self.trace_call(reply, arguments)
        if self.folder is None:
            return
        state, held = self._state, self._state.chores.held
        view = state.goal.to_json() | state.whereabouts() | {"held_object_id": held and f"object_{held.object_id}"}
        if state.goal.intent == "cleanup":
            view["cleanup_worklist"] = worklist(state)
        self._write("agent_view", view | {"readiness": {"completion": reply["completion"]}})
        self.trace.check()
        if changed:
            self._changed_at = time.monotonic()
            if self._changed_at - self._saved_at > CHECKPOINT_S:
                self._save_maps()

    def save_if_idle(self) -> None:
        """For the host to call between calls, so that a kill after the last of them loses nothing."""
        if self._changed_at is not None and time.monotonic() - self._changed_at > IDLE_S:
            self._save_maps()

    def finish(self, result: Json, evaluation: Json | None) -> None:
        if self.folder is None:
            return
        state = self._state
        handled = worklist(state) if state.goal.intent == "cleanup" else list(state.chores.settled.values())
        save_all(
            self._save_maps,
            lambda: self._write(
                "run_result", result | {"calls": self._calls, "objects": handled} | state.sweep.budget()
            ),
            lambda: self._save_report(result, evaluation, handled),
            self.trace.flush,
        )

    def _save_report(self, result: Json, evaluation: Json | None, handled: list[Json]) -> None:
        assert self.folder is not None
        state = self._state
        frames = sorted(state.perception.key_frames, key=lambda frame: -frame.richness)[:FRAMES_SHOWN]
        page = _PAGES.get_template("report.html").render(
            goal=state.goal,
            result=result,
            evaluation=evaluation,
            handled=handled,
            map=data_url(draw_map(state), "PNG"),
            frames=[data_url(draw_detections(frame.image(), frame.detections)) for frame in frames],
            calls=[event for event in self.trace.recent() if event["event"] == "call"],
        )
        write_atomically(self.folder / "report.html", page)

    def _save_maps(self) -> None:
        assert self.folder is not None
        self._saved_at, self._changed_at = time.monotonic(), None
        placement = self._state.perception.placement
        save_scene(reported(with_relations(self._state.inventory.scene), placement), self.folder / "scene.json")
        if self._state.perception.grid.layers.size:
            save_map(self._state.perception.grid, self.folder / "map.yaml", placement.offset)
        self._write("runtime_metric_map", runtime_map(self._state))

    def _write(self, name: str, content: Json) -> None:
        if self.folder is not None:
            document = {"format": f"xiao_hei.{name}", "version": ARTIFACTS_VERSION} | content
            write_atomically(self.folder / f"{name}.json", json.dumps(document, indent=1) + "\n")


def draw_map(state: State) -> Image.Image:
    """The floor, the way driven, the waypoints (filled once observed), and the objects, with those moved in red."""
    objects = state.inventory.scene.objects
    picture = MapPicture(state.grid(), also_showing=[thing.box for thing in objects])
    picture.line(list(state.motion.trail), PATH + "70")
    for stop in state.sweep.stops.values():
        picture.robot(stop.pose, PATH + ("90" if stop.headings else "28"))
    for thing in objects:
        picture.box(thing.box, *((CHOSEN, 4) if thing.object_id in state.chores.settled else (OBJECT, 2)))
    picture.robot(state.motion.pose(), CHOSEN)
    for stop in state.sweep.stops.values():
        picture.label(stop.pose[:2], stop.waypoint_id, PATH)
    for thing in sorted(objects, key=lambda thing: (thing.object_id not in state.chores.settled, -thing.box.volume)):
        picture.label(thing.position, thing.label, CHOSEN if thing.object_id in state.chores.settled else INK)
    return picture.image
