"""What a node leaves in its run folder while it runs, for a successor to take up if it crashes."""

import threading
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from xiao_hei_core.errors import InputError
from xiao_hei_core.files import write_atomically, writing
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.navigation.map_file import save_map
from xiao_hei_core.runs.claim import locked
from xiao_hei_core.runs.earlier import AGENT, BRIDGE, set_aside
from xiao_hei_core.scene.files import save_scene
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.settings import Settings

RUNNING = "running.json"  # a node that ends well removes it, and a new launch moves it aside


class Progress(BaseModel):
    format: Literal["xiao_hei.running"] = "xiao_hei.running"
    version: Literal[1] = 1
    mapped: bool = False  # whether the folder's scene is this run's
    stopped: bool = False  # by an operator
    question: str | None = None
    deadline: float | None = None  # the question's, on the ROS clock
    idle: bool = False  # nothing was left to do


class Checkpoint:
    """The folder is this node's until `remove`, or the end of its process."""

    def __init__(self, folder: Path, start_from: Path | None = None) -> None:
        self.folder, self._file, self._lock = folder, folder / RUNNING, threading.Lock()
        with ExitStack() as stack, writing(folder):
            launched = stack.enter_context(locked(folder))
            try:
                self.inherited = Progress.model_validate_json(self._file.read_bytes()) if self._file.exists() else None
            except ValidationError:
                raise InputError(f"{self._file} is not this release's; remove it to start afresh") from None
            self.progress = self.inherited or Progress()
            if self.inherited and (trace := folder / "trace.jsonl").exists():
                trace.rename(beside(trace))
            if not (self.inherited or launched):
                set_aside(folder, (*AGENT, *BRIDGE), [start_from])
            write_atomically(self._file, self.progress.model_dump_json())
            self._held = stack.pop_all()

    def taking_up(self, settings: Settings) -> Settings:
        return settings.model_copy(update={"start_from": self.folder}) if self.progress.mapped else settings

    def note(self, **changes: Any) -> None:
        """May be called from any thread."""
        with self._lock:
            before, self.progress = self.progress, self.progress.model_copy(update=changes)
            if self.progress != before:
                write_atomically(self._file, self.progress.model_dump_json())

    def save(self, scene: Scene, grid: OccupancyGrid, offset: Sequence[float]) -> None:
        save_scene(scene, self.folder / "scene.json")
        if grid.layers.size:
            save_map(grid, self.folder / "map.yaml", offset)
            self.note(mapped=True)

    def remove(self) -> None:
        self._file.unlink(missing_ok=True)
        self._held.close()


def beside(path: Path) -> Path:
    """The first free name among trace_1.jsonl, trace_2.jsonl and so on."""
    return next(other for n in count(1) if not (other := path.with_stem(f"{path.stem}_{n}")).exists())
