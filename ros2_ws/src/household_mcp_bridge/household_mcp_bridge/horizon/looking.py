"""Fresh looks at what the memory holds, and the search for a thing that is not where it should be."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from household_mcp_bridge.horizon.memory import Item, Memory, Spot
from household_mcp_bridge.horizon.robot import Failure, Robot
from household_mcp_bridge.horizon.search import Search

FALLEN_M = 1.3  # from the base that let go of it
ROUGH_BOX_M = 0.1  # how far beside a fixture's mapped box a thing may be, and still be on it


class Look(NamedTuple):
    status: str  # seen, absent or hidden
    is_open: bool
    around: list[Spot]


class Eyes:
    def __init__(self, robot: Robot, search: Search, memory: Memory) -> None:
        self._robot, self._search, self._memory = robot, search, memory

    def look(self, spot: Spot, search_floor: bool = False) -> Look:
        """A spot that is seen gets the id that the bridge now has for it."""
        expected = spot.model_dump(mode="json", include={"category", "position", "size", "yaw", "viewpoint"})
        reply = self._robot.must("verify_object", **expected, search_floor=search_floor)
        status, around = reply["status"], [Spot.of(each) for each in reply["visible_object_detections"]]
        if status == "seen":
            spot.id = reply["object_id"]
        elif not spot.exact and not spot.has_door and (rough := next(filter(spot.is_same, around), None)):
            status, spot.id, spot.position, spot.size = "seen", rough.id, rough.position, rough.size
        if status == "seen" and (reply.get("open") or not spot.has_door):
            spot.viewpoint = self._robot.xy
        return Look(status, bool(reply.get("open")), around)

    def fresh_id(self, spot: Spot) -> str:
        """The bridge may have been started again, or have merged two of its objects."""
        known = self._search.inspect(spot.id)
        if known is not None and known.spot.category == spot.category and known.spot.box.iou(spot.box):
            spot.position, spot.size, spot.yaw = known.spot.position, known.spot.size, known.spot.yaw
        elif self.look(spot).status != "seen":
            raise Failure(f"the {spot.category} is no longer where it was seen")
        return spot.id

    def finds(self, item: Item) -> bool:
        """Whether a thing is where it was left. If it has fallen to the floor nearby, that is noted."""
        look = self.look(item.now, search_floor=item.now.exact)
        item.lost = look.status != "seen"
        if item.lost and item.now.exact:
            lying = (each for each in look.around if each.on_the_floor and each.gap_to(self._robot.xy) <= FALLEN_M)
            self._take_for(item, (each for each in lying if not (item.on and item.on.carries(each, 0))), None)
        return look.status == "seen"

    def track_down(self, item: Item) -> None:
        """The likeliest places first: under the hand, where it came from, where it was to go, and then everywhere."""
        meant = self._memory.meant_for if self._memory.hand == self._memory.items.index(item) else None
        if meant is not None and meant.viewpoint is not None:
            underfoot = item.now.model_copy(update={"position": meant.position, "viewpoint": meant.viewpoint})
            lying = self.look(underfoot.model_copy(update={"exact": True}), search_floor=True).around
            if self._take_for(item, (each for each in lying if each.on_the_floor and not meant.carries(each, 0)), None):
                return
        origin = item.origin.model_copy()
        if self.look(origin).status == "seen" and self._take_for(item, [origin], item.origin_on):
            return
        if meant is not None and self._take_for(item, self.contents(meant, item.now.category), meant):
            return
        for found in self._search.survey():
            if found.spot.color == item.origin.color and self._take_for(item, [found.spot], None):
                return
        raise Failure(f"the {item.now.category} is lost: no waypoint shows it", final=True)

    def contents(self, fixture: Spot, phrase: str) -> list[Spot]:
        """Those things of a description that a look of their own shows to be on or in a fixture."""
        self.look(fixture)
        if not any(fixture.carries(each.spot, ROUGH_BOX_M) for each in self._search.known(phrase)):
            self._robot.call("navigate_to_receptacle", fixture_id=fixture.id)
            self.look(fixture.model_copy(update={"viewpoint": self._robot.xy}))
        known = [each.spot for each in self._search.known(phrase) if fixture.carries(each.spot, ROUGH_BOX_M)]
        return [each for each in known if self.look(each).status == "seen"]

    def _take_for(self, item: Item, spots: Iterable[Spot], on: Spot | None) -> bool:
        """The first of its kind that is not known to be another."""
        others = [*item.others, *(each.now for each in self._memory.items if each is not item and not each.lost)]
        for spot in spots:
            is_another = (
                any(spot.is_same(other) for other in others) and math.dist(spot.position, item.origin.position) > 0.05
            )
            if spot.category == item.now.category and not is_another:
                item.now, item.on, item.lost = spot, on, False
                return True
        return False
