"""All that has been mapped, in a frame that may turn out to be wrong.

When the floor is found elsewhere, or a localiser jumps, the journal is fused again and the objects keep their ids.
"""

import copy
import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from xiao_hei_core.geometry import Array, invert, rigid, transform_points
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.navigation.map_file import load_map
from xiao_hei_core.perception.association import Expected
from xiao_hei_core.perception.journal import Entry, Journal
from xiao_hei_core.perception.keyframes import KeyFrame, KeyFrames
from xiao_hei_core.perception.mapper import Mapper
from xiao_hei_core.scene.files import load_scene
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.scene.placing import moved, placement_of
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.frame import WHOLE, Frame, Scan, Terrain
from xiao_hei_core.sensing.placement import Settled
from xiao_hei_core.sensing.views import View

SAME_OBJECT_M, OTHER_LABEL_M = 0.4, 0.25  # beyond a quarter of its length; a new name counts as so much distance


@dataclass(frozen=True, eq=False)
class _Base:
    """What was mapped before the journal's first entry."""

    scene: Scene
    grid: OccupancyGrid
    settled: Settled
    anchored: bool = False  # an earlier run's map says where the fixed frame is, so no jump moves it


def read_earlier(folder: Path | None) -> tuple[Scene, OccupancyGrid]:
    """The scene and the map of an earlier run; empty ones if there is none."""
    if folder is None:
        return Scene(), OccupancyGrid()
    scene, file = load_scene(folder / "scene.json"), folder / "map.yaml"
    return scene, load_map(file) if file.exists() else OccupancyGrid()


class Atlas:
    def __init__(self, start_from: Path | None = None) -> None:
        """`start_from` is an earlier run's folder."""
        scene, grid = read_earlier(start_from)
        self.placement = placement_of(scene)  # of the map, which lags that of the readings while it is moving
        self.settled = Settled(self.placement)
        scene = moved(scene, rigid([0, 0, -scene.floor_z]))
        self.mapper, self.grid, self.key_frames = Mapper(scene, grid), copy.deepcopy(grid), KeyFrames()
        self._base = self._start = _Base(scene, grid, self.settled, anchored=start_from is not None)
        self._base_fused_by = np.eye(4)
        self._journal, self._journalled = Journal(), True
        self.watched = True  # False where only the last map counts, so that it is moved once, at the end
        self._work: Iterator[None] | None = None

    @property
    def moving(self) -> bool:
        """Whether the map is still in an earlier frame than the readings."""
        return self._work is not None

    @property
    def earlier(self) -> Scene:
        """What the run started from."""
        return self._start.scene

    def editable(self) -> Mapper:
        """For changes that no reading holds, such as a thing picked up. Fusing the journal again would undo them."""
        self._work_for(math.inf)
        self._journal, self._journalled = Journal(), False
        return self.mapper

    def add_depth(self, view: View) -> Sequence[Expected] | None:
        """Gives the known objects in the view; None if it is of no more use."""
        frame = view.frame
        if frame.settled is not None:
            if not self.follow(frame.settled):
                return None
            if self._journalled and self._journal.wants(frame):
                self._note(KeyFrame.of(view, None), frame.settled)
            if frame.settled is not self.settled:
                view = View.of(self.current(frame))
        if self.moving:
            return ()
        self.grid.add_view(view, searched=False)
        return self.mapper.check(view)

    def add_view(self, view: View, detections: Sequence[Detection], recalled: bool = False) -> set[int]:
        """What the detector found in a view whose depth has been added. Gives the ids of what it showed."""
        frame = view.frame
        if frame.settled is not None:
            if not self.follow(frame.settled):
                return set()
            if self._journalled:
                self._note(KeyFrame.of(view, detections), frame.settled, recalled)
            if frame.settled is not self.settled:
                view = View.of(self.current(frame))
        return set() if self.moving else _fuse(self.mapper, self.grid, self.key_frames, view, detections, recalled)

    def add_ranges(self, reading: Scan | Terrain) -> None:
        if reading.settled is not None:
            if not self.follow(reading.settled):
                return
            if self._journalled and self._journal.wants(reading):
                self._note(reading, reading.settled)
            if reading.settled is not self.settled:
                reading = reading.moved(self._motion(reading.settled))
        if not self.moving:
            self.grid.add_ranges(reading)

    def current(self, frame: Frame) -> Frame:
        """An earlier frame, in the working frame as it is now."""
        if frame.settled is None or frame.settled is self.settled:
            return frame
        return replace(frame.moved(self._motion(frame.settled)), settled=self.settled)

    def follow(self, settled: Settled) -> bool:
        """Take up a reading's working frame, if it is newer. Says whether the reading is still of use."""
        was = self.settled
        if settled.number > was.number:
            if not self._journalled:
                self._fold()
            if settled.epoch != was.epoch and was.number:
                self._base, self._journal, self._base_fused_by = self._start, Journal(), np.full((4, 4), np.nan)
            elif settled.undo is not None and settled.undo is not was.undo:
                self._journal.note_jump(settled.undo)
            self.settled, self._work = settled, self._move()
            if self.grid.keep_out is not None:
                self.grid.keep_out.place(settled.placement.from_goal_frame)
            if not self._journal.entries:
                self._work_for(math.inf)
        return settled.epoch == self.settled.epoch

    def work(self, seconds: float = math.inf) -> None:
        """Spend about so long on moving the map, if it has to move."""
        if self.watched or self._journal.full:
            self._work_for(seconds)

    def finish(self) -> None:
        """No more readings will come, so all the evidence about the last jump is in."""
        self._journal.ask_review()
        self._work_for(math.inf)

    def _work_for(self, seconds: float) -> None:
        if self._journal.full or self._journal.grown:
            self._journal.ask_review()
        if self._work is None and self._journal.review_due:
            self._work = self._move()
        deadline = time.monotonic() + seconds
        for _ in self._work or ():
            if time.monotonic() > deadline:
                return
        self._work = None
        if self._journal.full:
            self._fold()

    def _note(self, reading: KeyFrame | Scan | Terrain, settled: Settled, recalled: bool = False) -> None:
        entry = Entry(reading, invert(settled.matrix), recalled)
        if not self.moving:
            entry.fused_by = self._motion(settled)
        self._journal.add(entry)

    def _motion(self, settled: Settled) -> Array:
        return np.asarray(self.settled.matrix @ invert(settled.matrix))

    def _move(self) -> Iterator[None]:
        if self._journal.grown:
            self._journal.ask_review()
        yield from self._journal.review()
        base, entries, now = self._base, self._journal.entries, self.settled
        base_motion = now.matrix @ self._journal.older_to_first @ invert(base.settled.matrix)
        if base.anchored:
            base_motion = now.placement.matrix @ invert(base.settled.placement.matrix)
        motions = [
            (base_motion, self._base_fused_by),
            *((now.matrix @ each.to_first, each.fused_by) for each in entries),
        ]
        if all(np.allclose(wanted, held, rtol=0, atol=1e-6) for wanted, held in motions):
            self.placement = now.placement
            return
        grid, key_frames = base.grid.moved(base_motion), KeyFrames()
        mapper = Mapper(moved(base.scene, base_motion), grid)
        mapper.tracks.next_id = first_new = max(mapper.tracks.next_id, self.mapper.tracks.next_id)
        for entry in entries:  # which may grow meanwhile
            reading, motion = entry.reading, now.matrix @ entry.to_first
            if isinstance(reading, KeyFrame):
                view = View.of(replace(reading.frame().moved(motion), settled=now))
                if reading.detections is None:
                    grid.add_view(view, searched=False)
                    mapper.check(view)
                else:
                    _fuse(mapper, grid, key_frames, view, reading.detections, entry.recalled)
            else:
                grid.add_ranges(reading.moved(motion))
            yield
        mapper.renumber(self._same_objects(mapper, first_new))
        for entry in entries:
            entry.fused_by = now.matrix @ entry.to_first
        grid.keep_out, self._base_fused_by = self.grid.keep_out, base_motion
        self.mapper, self.grid, self.key_frames, self.placement = mapper, grid, key_frames, now.placement

    def _same_objects(self, mapper: Mapper, first_new: int) -> dict[int, int]:
        """For the objects of a new mapper, their ids in the present one: the older, where that has one twice."""
        views = [
            each
            for each in self._journal.entries
            if isinstance(each.reading, KeyFrame) and np.isfinite(each.fused_by).all()
        ]
        if not views:
            return {}
        stamps, taken = np.array([each.reading.stamp for each in views]), {each.object_id for each in mapper.tracks}
        free, ids = {each.object_id: each.belief for each in mapper.believed() if each.object_id >= first_new}, {}
        for old in sorted(self.mapper.believed(), key=lambda each: each.object_id):
            first, box = views[int(np.abs(stamps - old.first_seen).argmin())], old.belief.box
            place = transform_points(
                self.settled.matrix @ first.to_first @ invert(first.fused_by), np.array(box.position)
            )
            off = {
                n: math.dist(place, new.box.position) + OTHER_LABEL_M * (new.label != old.belief.label)
                for n, new in free.items()
            }
            if old.object_id not in taken and min(off.values(), default=math.inf) < SAME_OBJECT_M + max(box.size) / 4:
                ids[nearest := min(off, key=off.__getitem__)] = old.object_id
                del free[nearest]
        return ids

    def _fold(self) -> None:
        """Make room in the journal: what its older half showed becomes the base."""
        self._journal.drop_older_half()
        self._journal.older_to_first = np.eye(4)
        scene = self.mapper.scene(self.grid, "")
        stamps = [entry.reading.stamp for entry in self._journal.entries] or [math.nan]
        first, last = min(stamps) - 0.01, max(stamps) + 0.01
        older = [
            each
            for each in scene.objects
            if each.object_id in self._base.scene.by_id or not first < (each.first_seen or 0) < last
        ]
        rooms = scene.rooms if self._start.scene.rooms else ()
        scene = scene.changed(detector=None, objects=tuple(older), rooms=rooms)
        self._base, self._base_fused_by = (
            _Base(scene, copy.deepcopy(self.grid), self.settled, self._base.anchored),
            np.eye(4),
        )


def _fuse(
    mapper: Mapper,
    grid: OccupancyGrid,
    key_frames: KeyFrames,
    view: View,
    detections: Sequence[Detection],
    recalled: bool,
) -> set[int]:
    shown = mapper.add(view, detections, recalled=recalled)
    if not recalled and view.frame.region == WHOLE:
        grid.note_searched(view)
        key_frames.consider(view, detections)
    return shown
