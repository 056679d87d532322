"""Look through the home for something, in rounds that grow more thorough, and check each lead from near."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely
from scipy import ndimage

from xiao_hei_core.language.nouns import room_name
from xiao_hei_core.navigation.grid import OPAQUE_M
from xiao_hei_core.perception import evidence
from xiao_hei_core.perception.pipeline import Picture
from xiao_hei_core.scene.model import Room, SceneObject
from xiao_hei_core.skills.control import Control, Failure, Steps, attempted
from xiao_hei_core.skills.drive import drive_near
from xiao_hei_core.skills.identify import identify, identify_support
from xiao_hei_core.skills.look import look
from xiao_hei_core.skills.survey import is_partial, observe, visit
from xiao_hei_core.world.coverage import FURNITURE_M, SMALL_THINGS_M, RoomViews, effort, patches, standing_room
from xiao_hei_core.world.leads import SLIGHT, STRONG, WEAK, Lead, leads

CLEARLY_NAMED = 0.2  # a detector's score
LIKELY_ROOM_M = 8.0  # the detour that a likely room is worth
LEAD_M = 6.0  # and that a sure lead is, over a hopeless one


class Round(NamedTuple):
    name: str
    ranges: tuple[float, float]
    least_gain: float  # of a view; a patch of floor is worth 1, and one of furniture 3
    tilt: float = 0.0  # a camera at rest cannot see the floor near the base
    again: bool = False  # what has been seen is seen once more, from elsewhere
    floor: bool = True


ROUGHLY, CLOSELY = Round("roughly", FURNITURE_M, 24), Round("closely", SMALL_THINGS_M, 15)
THE_REST = Round("the rest", SMALL_THINGS_M, 8, math.radians(-15))
UPWARDS = Round("upwards", FURNITURE_M, 24, math.radians(20), again=True)  # at rest it cuts tall furniture off
TOPS = Round("tops", SMALL_THINGS_M, 11, math.radians(-10), again=True, floor=False)  # one thing may hide another
AGAIN = Round("again", SMALL_THINGS_M, 15, math.radians(-15), again=True)


@dataclass(frozen=True)
class Wanted:
    words: str
    is_kind: Callable[[str], bool]  # of a label
    fitting: Callable[[list[Lead]], list[Lead]] = lambda found: found
    count: int | None = 1  # None for all that there are
    small: bool = True
    rooms: Sequence[str] = ()  # the ids of those to search; none for all
    likely_room: str | None = None  # a name
    since: float = -math.inf  # on the robot's clock: what was seen earlier must be looked at again
    insist: bool = True  # whether to look at everything a second time before giving up
    of_the_whole: bool = False  # which is meant depends on all that there are, so `fitting` gives the order
    area: shapely.Geometry | None = None  # the only part of the rooms that matters
    with_support: bool = False  # whether it matters what it lies on


def search(control: Control, wanted: Wanted) -> Steps[list[SceneObject]]:
    """What was found and confirmed, which may be too few."""
    searching, perception = _Search(control, wanted), control.world.perception
    closely, perception.closely = perception.closely, perception.closely or wanted.small
    try:
        yield from searching.run()
    finally:
        perception.closely = closely
    return searching.found()[: wanted.count]


class _Search:
    def __init__(self, control: Control, wanted: Wanted) -> None:
        self._control, self._world, self._wanted = control, control.world, wanted
        self._followed: set[int] = set()
        self._surveyed = False
        self._unfused: list[Lead] = []

    def run(self) -> Steps[None]:
        wanted = self._wanted
        needed, further = (
            ([CLOSELY, THE_REST], [AGAIN, UPWARDS]) if wanted.small else ([ROUGHLY], [UPWARDS, CLOSELY, THE_REST])
        )
        needed += [TOPS] * (wanted.small and wanted.count is None)
        for number, how in enumerate([*needed, *further * wanted.insist], 1):
            if (yield from self._follow(STRONG)) or (yield from self._round(how)):
                return
            if number == 1 and (yield from self._explore()):
                return
            self._surveyed = True
            missing = wanted.insist and len(self.found()) < (wanted.count or 1)
            thorough = missing and number >= len(needed) + (not wanted.small)
            if (yield from self._follow(SLIGHT if thorough else WEAK)):
                return
            if wanted.count is None and number >= len(needed) and self.found():
                return

    def found(self) -> list[SceneObject]:
        found = [lead for lead in self._leads() if lead.confirmed]
        return [lead.thing for lead in sorted(found, key=lambda lead: 0 if self._wanted.of_the_whole else -lead.odds)]

    def _leads(self) -> list[Lead]:
        wanted, pose = self._wanted, self._world.pose
        found = [*leads(self._world.objects, wanted.is_kind, SLIGHT), *self._unfused]
        found = [lead for lead in found if not wanted.rooms or lead.thing.room in wanted.rooms]
        found.sort(key=lambda lead: pose.distance_to(lead.thing.position) - LEAD_M * lead.odds)
        return wanted.fitting([lead for lead in found if lead.confirmed or lead.thing.object_id not in self._followed])

    def _follow(self, least: float, room: Room | None = None) -> Steps[bool]:
        """Identify the leads from such odds, and in `room` the weak ones too. Says whether enough have been found."""
        wanted, control = self._wanted, self._control
        while self._surveyed or not wanted.of_the_whole or wanted.small:
            known = [
                lead
                for lead in self._leads()
                if lead.odds >= (WEAK if room and lead.thing.room == room.room_id else least)
            ]
            if self._are_enough(known):
                return True
            if (thing := next((lead.thing for lead in known if not lead.confirmed), None)) is None:
                break
            self._followed.add(thing.object_id)
            try:
                found = yield from identify(control, thing)
                if found and wanted.with_support and wanted.is_kind(found.label):
                    yield from identify_support(control, found)
            except Failure as failure:
                self._world.note_unseen(f"what may be a {thing.label}", thing.room, failure)
        return False

    def _are_enough(self, known: list[Lead]) -> bool:
        """One whose kind is disputed will do only once the rooms have been seen, and no better may be among them."""
        wanted = self._wanted
        if wanted.count is None or (wanted.of_the_whole and not self._surveyed):
            return False
        counted = known[: wanted.count] if wanted.of_the_whole else known
        least = max((lead.odds for lead in counted if not lead.confirmed), default=0) if self._surveyed else 1.0
        return sum(lead.confirmed and lead.odds >= least for lead in counted) >= wanted.count

    def _round(self, how: Round) -> Steps[bool]:
        world, wanted = self._world, self._wanted
        left = [room for room in world.rooms() if not wanted.rooms or room.room_id in wanted.rooms]
        while left and (world.base_map is not None or self._surveyed):
            left.remove(room := min(left, key=self._way_to))
            if (yield from self._search_room(room, how)):
                return True
            if wanted.small and (yield from self._follow(STRONG, room)):
                return True
        return False

    def _way_to(self, room: Room) -> float:
        way = shapely.Polygon(room.outline).distance(shapely.Point(self._world.pose.xy))
        return float(way) - LIKELY_ROOM_M * (room_name(room.name) == self._wanted.likely_room)

    def _search_room(self, room: Room, how: Round) -> Steps[bool]:
        """The views are planned again after each, since the way there has shown some of the room too."""
        control, world, since, coverage = self._control, self._world, self._wanted.since, self._world.coverage
        assert world.lens is not None
        tilt, grid = how.tilt * control.can("aim"), world.base_map.grid if world.base_map else world.grid
        lens = replace(world.lens, ranges=how.ranges, steepest=world.lens.steepest - min(0.0, tilt))
        standing = standing_room(world.grids()[0], world.pose, world.radius)
        views = RoomViews(grid, shapely.Polygon(room.outline), standing, lens)
        keys = patches(views.targets, views.raised)
        matters = True if self._wanted.area is None else shapely.contains_xy(self._wanted.area, *views.targets.T)
        matters &= views.raised | how.floor
        shun = [pose for stamp, pose in coverage.eyes if stamp >= since] * how.again
        while True:
            unseen = ~coverage.marked(how.name, keys, since) & ~self._is_tall(views) & matters
            unseen &= True if how.again else ~coverage.marked(how.ranges, keys, since)
            if not (planned := views.cover(unseen, how.least_gain, shun)):
                return False
            pose, shown = min(planned, key=partial(lambda here, view: effort(here, view[0]), world.pose))
            coverage.mark(how.name, keys[shown], control.robot.now())
            world.waypoints.leave()
            doing = f"looking for {self._wanted.words} in the {room.name}"
            if failure := (yield from attempted(drive_near(control, pose, doing))):
                world.note_unseen("a spot", room.room_id, failure)
                continue
            yield from control.aim(0.0, tilt)
            picture = yield from look(control)
            if not self._wanted.small:
                self._note_unfused(picture)
            if (yield from self._follow(STRONG)):
                return True

    def _note_unfused(self, picture: Picture) -> None:
        """Furniture that a picture names, but that fusing gave to its neighbours, as a stove between two cabinets."""
        world, wanted = self._world, self._wanted
        named = [
            each for each in picture.findings.detections if wanted.is_kind(each.label) and each.score >= CLEARLY_NAMED
        ]
        for thing in evidence.afresh(picture.view, named):
            if wanted.is_kind(thing.label) and not any(lead.thing.box.iou(thing.box) for lead in self._leads()):
                room = getattr(world.room_at(thing.position), "room_id", None)
                self._unfused.append(Lead(thing.changed(object_id=world.objects.new_id(), room=room), WEAK, False))

    def _is_tall(self, views: RoomViews) -> np.ndarray:
        """Nothing on top of a wardrobe can be seen."""
        grid = self._world.grid
        return grid.sample(ndimage.maximum_filter(grid.layers["top"] > OPAQUE_M, 7), views.targets) & views.raised

    def _explore(self) -> Steps[bool]:
        """Where no whole base map says what rooms there are."""
        control, waypoints = self._control, self._world.waypoints
        if not is_partial(self._world):
            return False
        while stops := waypoints.unvisited():
            if not (yield from attempted(visit(control, waypoints.nearest(stops, self._world.pose, None)))):
                yield from observe(control)
                if (yield from self._follow(STRONG)):
                    return True
        return False
