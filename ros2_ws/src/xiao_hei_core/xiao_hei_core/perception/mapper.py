"""The scene as it grows: views and their detections in, objects out."""

import math
from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

from xiao_hei_core.geometry import wrap_angle
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.perception.association import Expected
from xiao_hei_core.perception.corrections import inherited_tracks, with_corrections
from xiao_hei_core.perception.doubts import Doubt, doubt_about, well_seen
from xiao_hei_core.perception.fuse import Tracks
from xiao_hei_core.perception.kept_rooms import KeptRooms
from xiao_hei_core.perception.lift import lift
from xiao_hei_core.perception.records import described, remembered
from xiao_hei_core.perception.rooms import Space, furnish, room_ids, with_name
from xiao_hei_core.perception.selection import Selector
from xiao_hei_core.perception.track import Track
from xiao_hei_core.scene.model import Place, Scene, SceneObject, Viewpoint
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.frame import WHOLE
from xiao_hei_core.sensing.views import View

MIN_CONFIDENCE, DOUBTFUL_CONFIDENCE = 0.5, 0.15
NEW_POSE_M, NEW_POSE_RAD, STILL_NOVELTY = 0.15, 0.15, 0.1  # a camera at rest repeats its mistakes
MOST_NOVELTY = 4  # a view also stands for those before it that the detector did not get
VIEWPOINT_M, VIEWPOINT_RAD = 1.0, math.pi / 2
ROOM_GROWTH = 1.03  # rooms are cut again when the known floor has grown by this factor, or the walls have changed
FRONT_M = 0.45  # what hangs on a wall belongs to the room from which it was seen

_Placed = TypeVar("_Placed", SceneObject, Viewpoint)


class Mapper:
    def __init__(self, earlier: Scene | None = None, earlier_grid: OccupancyGrid | None = None) -> None:
        earlier = earlier or Scene()
        self.tracks, self.kept_rooms = Tracks(), KeptRooms(earlier.rooms, earlier_grid or OccupancyGrid())
        self.overruled, self.places = earlier.overruled, earlier.places
        self._viewpoints = {_place_key(each.position, each.yaw): each for each in earlier.viewpoints}
        self._selector = Selector()
        self._records: dict[Track, SceneObject] = {}
        self._previous: View | None = None
        self._passed = 0  # views since that one
        self._scene: Scene | None = None
        self._spaces: list[Space] = []
        self._outlined = np.zeros(2)
        self.tracks.next_id = max((thing.object_id + 1 for thing in earlier.overruled), default=0)
        for track in inherited_tracks(earlier):
            self.tracks.file(track)

    @property
    def viewpoints(self) -> list[Viewpoint]:
        return list(self._viewpoints.values())

    def check(self, view: View) -> list[Expected]:
        """Take in a view's depth alone, and give the known objects in it."""
        self._passed += 1
        return self.tracks.check(view)

    def add(self, view: View, detections: Sequence[Detection], recalled: bool = False) -> set[int]:
        """Fuse a view, and give the ids of what it showed. A `recalled` one has been fused before with other words."""
        novelty, before = 1.0, {track.object_id: track.sightings for track in self.tracks}
        if self._previous is not None and not recalled:
            moved, turned = math.dist(view.eye, self._previous.eye), abs(wrap_angle(view.yaw - self._previous.yaw))
            most = 1
            if view.frame.region == WHOLE:
                most, self._passed = min(max(self._passed, 1), MOST_NOVELTY), 0
            novelty = float(np.clip(moved / NEW_POSE_M + turned / NEW_POSE_RAD, STILL_NOVELTY, most))
        self._previous, self._scene = view, None
        self.tracks.fuse(view, lift(view, detections), self._viewpoint(view), novelty, recalled)
        return {track.object_id for track in self.tracks if track.sightings > before.get(track.object_id, 0)}

    def forget(self, object_id: int) -> None:
        """The robot has taken an object away, or reached for it and found nothing."""
        self.tracks.forget(object_id)
        self.overruled = tuple(thing for thing in self.overruled if thing.object_id != object_id)
        self._scene = None

    def confirm(self, thing: SceneObject) -> None:
        """The robot has measured an object from near, or has put it here."""
        self.forget(thing.object_id)
        track = remembered(thing)
        track.confirmed = True
        self.tracks.file(track)

    def overrule(self, thing: SceneObject) -> None:
        """A person says that it is not there, so it is not to be found there again."""
        self.forget(thing.object_id)
        self.overruled = (*self.overruled, thing)

    def name_places(self, places: tuple[Place, ...]) -> None:
        self.places, self._scene = places, None

    def renumber(self, ids: Mapping[int, int]) -> None:
        """Give objects the ids that they had in another mapper, which none has here."""
        for track in [track for track in self.tracks if track.object_id in ids]:
            self.tracks.forget(track.object_id)
            track.object_id = ids[track.object_id]
            self.tracks.file(track)
        self._selector, self._records, self._scene = Selector(), {}, None

    def believed(self, least: float = MIN_CONFIDENCE) -> list[Track]:
        return with_corrections(self._selector.select(self.tracks, least), self.tracks, self.overruled)

    def scene(self, grid: OccupancyGrid, detector: str) -> Scene:
        """Objects, rooms and viewpoints; `graph.with_relations` adds the rest."""
        if self._scene is None or self._scene.detector != detector:
            self._records = {track: self._records.get(track) or described(track) for track in self.believed()}
            objects, viewpoints = list(self._records.values()), self.viewpoints
            fronts = [track.in_front(FRONT_M) for track in self._records]
            labels = [thing.label for thing in objects]
            rooms = self.kept_rooms.joined(furnish(self._spaces_of(grid), labels, fronts))
            rooms = [with_name(room, labels, fronts) for room in rooms]
            self._scene = Scene(
                detector=detector,
                objects=in_rooms(objects, room_ids(rooms, fronts)),
                rooms=tuple(rooms),
                viewpoints=in_rooms(viewpoints, room_ids(rooms, [each.position for each in viewpoints])),
                overruled=self.overruled,
                places=self.places,
            )
        return self._scene

    def doubts(self) -> list[Doubt]:
        return [doubt_about(track) for track in self.believed(DOUBTFUL_CONFIDENCE) if not well_seen(track)]

    def well_seen(self, object_id: int) -> bool:
        return any(well_seen(track) for track in self.believed() if track.object_id == object_id)

    def _spaces_of(self, grid: OccupancyGrid) -> list[Space]:
        measure = np.array([grid.layers["known"].sum(), grid.opaque().sum()])
        if (np.abs(measure - self._outlined) > (ROOM_GROWTH - 1) * self._outlined).any():
            self._spaces, self._outlined = self.kept_rooms.spaces(grid), measure
        return self._spaces

    def _viewpoint(self, view: View) -> int:
        position, yaw = view.eye.round(3).tolist(), round(view.yaw, 3)
        key = _place_key(position, yaw)
        if key not in self._viewpoints:
            number = max((each.viewpoint_id for each in self._viewpoints.values()), default=-1) + 1
            self._viewpoints[key] = Viewpoint(viewpoint_id=number, position=position, yaw=yaw, stamp=view.frame.stamp)
        return self._viewpoints[key].viewpoint_id


def in_rooms(records: Sequence[_Placed], rooms: Sequence[str | None]) -> tuple[_Placed, ...]:
    return tuple(each.model_copy(update={"room": room or each.room}) for each, room in zip(records, rooms, strict=True))


def _place_key(position: Sequence[float], yaw: float) -> tuple[int, ...]:
    return round(position[0] / VIEWPOINT_M), round(position[1] / VIEWPOINT_M), round(yaw / VIEWPOINT_RAD) % 4
