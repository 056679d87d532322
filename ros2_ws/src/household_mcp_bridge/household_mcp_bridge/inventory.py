"""The scene graph as the tools speak of it: things and fixtures under public ids, with their rooms and supports."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import shapely

from household_mcp_bridge.recognition import as_loose, stand_ins
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.perception.pipeline import Perception
from xiao_hei_core.perception.records import described
from xiao_hei_core.perception.rooms import nearest_outlines
from xiao_hei_core.perception.track import Track
from xiao_hei_core.scene.model import Room, Scene, SceneObject, Viewpoint
from xiao_hei_core.scene.vocabulary import kind_of
from xiao_hei_core.user_files import Json
from xiao_hei_core.world.base_map import joined_rooms
from xiao_hei_core.world.destinations import Destinations, among

LISTED = 0.3  # the least confidence of anything that the tools name: a single still picture earns little
FAINT = 0.01  # and of anything that is considered at all
SUSPECTED = 0.025  # and of what a cleanup drives over to check
RIVAL = 0.5  # a support counts from this share of the likeliest one's confidence
SURE, SURE_NAME = 0.6, 0.6  # confidence, and the label's share of the evidence
CARRIED_M, HIGHEST_M = 0.65, 1.5  # the longest side, and the highest underside, of what a hand might take
FLOOR_M = 0.12
OVERHANG_M = 0.1  # boxes are rough: a thing this far beside a fixture's may still be on it
HANGING_M = 0.4  # what is taller than this, slender and off the floor hangs on a rail


_Placed = TypeVar("_Placed", SceneObject, Viewpoint)


@dataclass(frozen=True)
class Source:
    """Where an object was first seen in this run."""

    waypoint_id: str | None
    pose: Pose2D | None


def number_of(public_id: str) -> int | None:
    found = re.fullmatch(r"(?:object_|fixture_)?(\d{1,9})", public_id, re.ASCII)
    return int(found[1]) if found else None


class Inventory:
    """Call `refresh` after anything that changes the mapper."""

    def __init__(self, perception: Perception, destinations: Destinations, tidying: bool) -> None:
        self.named_rooms: Sequence[Room] = ()  # the base map's, which take the place of those that the mapper finds
        self.partly_named = False  # whether there is more of the home than those
        self.sources: dict[int, Source] = {}
        self.vouched: set[int] = set()  # objects that the agent drew or the hand held, whatever the mapper thinks
        self.confirmed: set[int] = set()  # and those that a picture from near has borne out
        self.refuted: set[int] = set()  # fixtures that proved to be something else, or to have no room
        self._perception, self._destinations, self._tidying = perception, destinations, tidying
        self.scene = Scene()
        self.fixtures: list[SceneObject] = []
        self._any_fixtures: list[SceneObject] = []
        self._rooms: tuple[Room, ...] = ()
        self._supports: dict[int, list[SceneObject]] = {}
        self.refresh()

    def refresh(self) -> None:
        mapper, scene = self._perception.mapper, self._perception.scene()
        whole = self.named_rooms and not self.partly_named
        self._rooms = tuple(self.named_rooms) if whole else joined_rooms(self.named_rooms, scene.rooms)
        self.vouched |= {thing.object_id for thing in scene.objects if thing.corrected}
        listed = self.vouched | self.confirmed
        tracks = [each for each in mapper.believed(0.0) if each.confidence >= FAINT or each.object_id in listed]
        listed |= {track.object_id for track in tracks if track.confidence >= LISTED}
        objects = [described(track) for track in tracks]
        if self._tidying:
            objects = self._for_tidying(tracks, objects, listed)
        objects = self._in_rooms(objects)
        self.scene = Scene(
            detector=scene.detector,
            objects=tuple(thing for thing in objects if thing.object_id in listed),
            rooms=self._rooms,
            viewpoints=tuple(self._in_rooms(scene.viewpoints)),
            overruled=scene.overruled,
        )
        self._any_fixtures = [thing for thing in objects if self.is_fixture(thing)]
        self.fixtures = [thing for thing in self._any_fixtures if thing.object_id in listed]
        self._supports = {}

    def note(self, object_ids: Iterable[int], source: Source) -> None:
        for object_id in object_ids:
            self.sources.setdefault(object_id, source)

    def find(self, public_id: str) -> SceneObject | None:
        number = number_of(public_id)
        return None if number is None else self.scene.by_id.get(number)

    def public_id(self, thing: SceneObject) -> str:
        return f"{'fixture' if self.is_fixture(thing) else 'object'}_{thing.object_id}"

    def is_fixture(self, thing: SceneObject) -> bool:
        return self.names_fixture(thing.label)

    def names_fixture(self, label: str) -> bool:
        kind = kind_of(label)
        return among(label, self._destinations.fixtures) or (kind.place == "floor" and kind.long[1] > 0.45)

    def is_portable(self, thing: SceneObject) -> bool:
        box = thing.box
        hangs = box.bottom > HANGING_M and box.size[2] > max(HANGING_M, 1.5 * max(box.size[:2]))
        fixed = self.is_fixture(thing) or kind_of(thing.label).place == "wall"
        small = max(box.size) <= CARRIED_M or self._destinations.group_of(thing.label) is not None
        return small and not fixed and not hangs and box.bottom <= HIGHEST_M

    def is_sure(self, thing: SceneObject) -> bool:
        named = thing.label_scores.get(thing.label, 1.0) >= SURE_NAME
        there = thing.confidence >= SURE or thing.object_id in self.confirmed
        return thing.object_id in self.vouched or (there and named)

    def supports(self, thing: SceneObject) -> list[SceneObject]:
        """The fixtures that it may be on or in, likeliest first. A doubtful one counts where no better is known."""
        if thing.object_id not in self._supports:
            centre, bottom = shapely.Point(thing.position[:2]), thing.box.bottom
            gaps = shapely.distance([fixture.box.footprint for fixture in self._any_fixtures], centre)
            under = [
                (fixture.confidence * (1 - gap / OVERHANG_M / 2), fixture)
                for gap, fixture in zip(gaps, self._any_fixtures, strict=True)
                if gap <= (OVERHANG_M if bottom > FLOOR_M else 0) and bottom < fixture.box.top + 2 * OVERHANG_M
                if fixture.object_id != thing.object_id and fixture.room == thing.room
            ]
            under.sort(key=lambda each: -each[0])
            self._supports[thing.object_id] = [fixture for odds, fixture in under if odds >= RIVAL * under[0][0]]
        return self._supports[thing.object_id]

    def room_at(self, xy: Sequence[float]) -> Room | None:
        return self._rooms_at([xy])[0]

    def entry(self, thing: SceneObject) -> Json:
        """What every list says of an object."""
        key = "candidate_fixture_id" if self.is_fixture(thing) else "object_id"
        return {key: self.public_id(thing), "category": thing.label, "confidence": round(thing.confidence, 2)}

    def _for_tidying(self, tracks: list[Track], objects: list[SceneObject], listed: set[int]) -> list[SceneObject]:
        """Adds to `listed` what may be mess, since that gets a look from near, and stand-ins for unseen fixtures."""
        policy, named = self._destinations, {}
        for track, thing in zip(tracks, objects, strict=True):
            number = thing.object_id
            named[number] = (
                thing if number in self.vouched else as_loose(track, thing, policy, number in self.confirmed)
            )
        listed |= {
            number
            for number, thing in named.items()
            if policy.group_of(thing.label) is not None and thing.confidence >= SUSPECTED
        }
        # The detector has no idea of a tub's size, and lends its name freely: only the likeliest is believed.
        listed -= {n for n, thing in named.items() if among(thing.label, policy.open_topped) and n not in self.vouched}
        known = [thing for thing in named.values() if thing.object_id in listed and among(thing.label, policy.fixtures)]
        usable = [thing.label for thing in known if thing.object_id not in self.refuted]
        lacking = [each for each in policy.groups.values() if not any(among(one, each.fixtures) for one in usable)]
        taken = {thing.object_id for thing in known} | self.vouched | self.refuted
        spare = [(track, named[track.object_id]) for track in tracks if track.object_id not in taken]
        for found in stand_ins([group.preferred[0] for group in lacking], spare, policy, self._perception.grid):
            named[found.object_id] = found
            listed.add(found.object_id)
        return list(named.values())

    def _in_rooms(self, records: Sequence[_Placed]) -> list[_Placed]:
        rooms = zip(records, self._rooms_at([each.position for each in records]), strict=True)
        return [each.model_copy(update={"room": room and room.room_id}) for each, room in rooms]

    def _rooms_at(self, positions: Sequence[Sequence[float]]) -> list[Room | None]:
        rooms = self._rooms
        found = nearest_outlines([shapely.Polygon(room.outline) for room in rooms], positions)
        return [None if index is None else rooms[index] for index in found]
