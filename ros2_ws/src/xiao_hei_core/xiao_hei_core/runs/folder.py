"""The run folder: everything about one run, kept current as it goes."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from xiao_hei_core.files import save_all, write_json
from xiao_hei_core.language import Answer, Query
from xiao_hei_core.navigation.map_file import save_map
from xiao_hei_core.runs.report import world_sections, write_report
from xiao_hei_core.scene.files import save_scene
from xiao_hei_core.settings import Settings
from xiao_hei_core.trace import Trace
from xiao_hei_core.user_files import Json
from xiao_hei_core.world.drawn_zones import save_zones
from xiao_hei_core.world.world import World

RUN_VERSION = 1  # of each JSON file that `write` makes
CHECKPOINT_S = 30.0  # of wall time: the most mapping that a crash can lose


class Run:
    """With no folder it keeps the trace in memory and writes nothing."""

    def __init__(self, folder: Path | None, settings: Settings, world: World, clock: Callable[[], float]) -> None:
        self.folder, self._world, self._memory, self._clock = folder, world, settings.memory, clock
        self.answer: Answer | None = None  # as it was reported
        self.sections: dict[str, Any] = {}  # of the report, besides the world's and a question's
        self.with_map: Callable[[], None] = lambda: None  # writes what else goes with each saving of the map
        self._question: str | None = None
        self._answer: Answer | None = None
        self._reported = False
        self._saved_at, self._saved_version = time.monotonic(), world.objects.version
        self.write("config", {"settings": settings.model_dump(mode="json")})
        self.trace = Trace(folder and folder / "trace.jsonl", clock)
        self._forget_answer()

    def begin(self, question: str, query: Query | None) -> None:
        self.trace.add("question", text=question, query=query and query.model_dump(mode="json", exclude_defaults=True))
        self._question = question
        self._forget_answer()

    def update(self, answer: Answer | None, finished: bool) -> None:
        if answer is not None and answer is not self._answer:
            self._answer, self.answer = answer, answer.shifted(self._world.perception.placement.offset)
            self._save_answer()
            self.save_map()
        self.trace.check()
        if finished and not self._reported:
            self._reported = True
            self.close()
        else:
            self.save_if_older(CHECKPOINT_S)

    def save_if_older(self, seconds: float) -> bool:
        """Says whether it did."""
        due = time.monotonic() - self._saved_at > seconds and self._world.objects.version != self._saved_version
        if due:
            self.save_map()
        return due

    def close(self) -> None:
        rest = (self._save_answer, self._save_report, self._save_timing, self.trace.flush) if self.folder else ()
        save_all(self.save_map, *rest)

    def save_memory(self) -> None:
        """Each file is whole at every moment, and any mix of old ones and new ones opens."""
        if self._memory is not None:
            self._world.knowledge(self._clock())
            self._world.memory.save(self._memory)  # first, since it marks the folder as a memory's
            self._save_world(self._memory)

    def write(self, name: str, content: Json) -> None:
        if self.folder is not None:
            write_json(self.folder / f"{name}.json", {"format": f"xiao_hei.{name}", "version": RUN_VERSION} | content)

    def report_sections(self) -> dict[str, Any]:
        return world_sections(self._world, self._question, self._answer, self.trace)

    def _save_answer(self) -> None:
        if self.answer is not None:
            self.write("answer", {"question": self._question} | self.answer.to_json())

    def _save_timing(self) -> None:
        self.write("timing", self._world.perception.timing.to_json())

    def _save_report(self) -> None:
        assert self.folder is not None
        write_report(self.folder, self.report_sections() | self.sections)

    def _forget_answer(self) -> None:
        """An earlier question's answer must not be taken for this one's. The trace keeps it."""
        self._answer, self.answer, self._reported = None, None, False
        if self.folder is not None:
            (self.folder / "answer.json").unlink(missing_ok=True)

    def save_map(self) -> None:
        world = self._world
        self._saved_at, self._saved_version = time.monotonic(), world.objects.version
        self.save_memory()
        if self.folder is not None:
            self._save_world(self.folder)
            self.with_map()

    def _save_world(self, folder: Path) -> None:
        world = self._world
        save_zones(folder, world.drawn_zones)
        save_scene(world.reported(), folder / "scene.json")
        world.perception.portraits.save(folder, world.scene().by_id)
        if world.grid.layers.size:
            save_map(world.grid, folder / "map.yaml", world.perception.placement.offset)
