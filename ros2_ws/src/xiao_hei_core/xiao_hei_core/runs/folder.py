"""The run folder: everything about one run, kept current as it goes."""

import json
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

from xiao_hei_core.files import save_all, write_atomically
from xiao_hei_core.geometry import Pose2D, invert, moved_pose
from xiao_hei_core.language import Answer, Query
from xiao_hei_core.navigation.map_file import save_map
from xiao_hei_core.perception.pipeline import Perception
from xiao_hei_core.runs.report import render_report
from xiao_hei_core.scene.files import save_scene
from xiao_hei_core.scene.graph import with_relations
from xiao_hei_core.scene.placing import reported
from xiao_hei_core.settings import Settings
from xiao_hei_core.trace import Trace

RUN_VERSION = 1  # of answer.json, config.json and timing.json
CHECKPOINT_S = 30.0  # of wall time: the most mapping that a crash can lose
TRAIL_STEP_M, TRAIL_POINTS = 0.1, 20_000


class Run:
    """With no folder it keeps the trace and the trail in memory and writes nothing."""

    def __init__(
        self, folder: Path | None, settings: Settings, perception: Perception, clock: Callable[[], float]
    ) -> None:
        self.folder, self._perception = folder, perception
        self.trail: deque[Pose2D] = deque(maxlen=TRAIL_POINTS)
        self.answer: Answer | None = None  # as it was reported
        self._query: Query | None = None
        self._answer: Answer | None = None
        self._trail_in = perception.atlas.settled
        self._reported = False
        self._saved_at = time.monotonic()
        self._write("config", {"settings": settings.model_dump(mode="json")})
        self.trace = Trace(folder and folder / "trace.jsonl", clock)
        self._forget_answer()

    def begin(self, query: Query) -> None:
        self.trace.add("question", text=query.text, query=query.model_dump(mode="json", exclude_defaults=True))
        self._query = query
        self._forget_answer()

    def update(self, pose: Pose2D | None, answer: Answer | None, finished: bool) -> None:
        self._move_trail()
        if pose is not None and (not self.trail or pose.distance_to(self.trail[-1]) >= TRAIL_STEP_M):
            self.trail.append(pose)
        if answer is not None and answer is not self._answer:
            self._answer, self.answer = answer, answer.shifted(self._perception.placement.offset)
            self._save_answer()
            self._save_map()
        self.trace.check()
        if finished and not self._reported:
            self._reported = True
            self.close()
        elif time.monotonic() - self._saved_at > CHECKPOINT_S:
            self._save_map()

    def close(self) -> None:
        if self.folder is not None:
            save_all(self._save_map, self._save_answer, self._save_report, self._save_timing, self.trace.flush)

    def _save_answer(self) -> None:
        if self.answer is not None:
            self._write("answer", {"question": self._query and self._query.text} | self.answer.to_json())

    def _save_timing(self) -> None:
        self._write("timing", self._perception.timing.to_json())

    def _save_report(self) -> None:
        assert self.folder is not None
        page = render_report(self._perception, self._query, self._answer, self.trail, self.trace)
        write_atomically(self.folder / "report.html", page)

    def _move_trail(self) -> None:
        was, now = self._trail_in, self._perception.atlas.settled
        if now is not was:
            motion = now.matrix @ invert(was.matrix)
            moved = [moved_pose(motion, pose) for pose in self.trail] if now.epoch == was.epoch else []
            self.trail, self._trail_in = deque(moved, TRAIL_POINTS), now

    def _forget_answer(self) -> None:
        """An earlier question's answer must not be taken for this one's. The trace keeps it."""
        self._answer, self.answer, self._reported = None, None, False
        if self.folder is not None:
            (self.folder / "answer.json").unlink(missing_ok=True)

    def _save_map(self) -> None:
        self._saved_at = time.monotonic()
        if self.folder is not None:
            placement = self._perception.placement
            save_scene(reported(with_relations(self._perception.scene()), placement), self.folder / "scene.json")
            if self._perception.grid.layers.size:
                save_map(self._perception.grid, self.folder / "map.yaml", placement.offset)

    def _write(self, name: str, content: dict[str, Any]) -> None:
        if self.folder is not None:
            document = {"format": f"xiao_hei.{name}", "version": RUN_VERSION} | content
            write_atomically(self.folder / f"{name}.json", json.dumps(document, indent=2) + "\n")
