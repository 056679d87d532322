"""Fresh looks at what the memory holds, and the search for a thing that is not where it should be."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from household_mcp_bridge.horizon.memory import Item, Memory, Spot
from household_mcp_bridge.horizon.robot import Failure, Robot
from household_mcp_bridge.horizon.search import Search
from xiao_hei_core.scene.box import Vector

SAME_BOX_IOU, RETURNED_M = 0.6, 0.16
ROUGH_BOX_M = 0.1  # how far beside a fixture's mapped box a thing may be, and still be on it


class Unusable(Failure):
    """This object will not do, but another of the same description may."""

    def __init__(self, reason: str, spot: Spot) -> None:
        super().__init__(reason)
        self.spot = spot


class Full(Unusable):
    """This piece of furniture has no room."""


class Unreached(Unusable):
    """This thing is there and could be carried, but the arm cannot get at it."""


class Look(NamedTuple):
    status: str  # seen, absent or hidden
    is_open: bool
    fallen_to: Vector | None


class Eyes:
    def __init__(self, robot: Robot, search: Search, memory: Memory) -> None:
        self._robot, self._search, self._memory = robot, search, memory

    def look(self, spot: Spot, search_floor: bool = False) -> Look:
        """A spot that is seen gets the id that the bridge now has for it."""
        expected = spot.model_dump(mode="json", include={"category", "position", "size", "yaw", "viewpoint"})
        reply = self._robot.must("verify_object", **expected, search_floor=search_floor)
        status, around = reply["status"], [Spot.of(each) for each in reply["visible_object_detections"]]
        if status == "seen":
            spot.id, spot.measured = reply["object_id"], True
            if "position" in reply:
                spot.position, spot.size, spot.yaw = tuple(reply["position"]), tuple(reply["size"]), reply["yaw"]
        elif not spot.exact and spot.id.startswith("object") and (rough := next(filter(spot.is_same, around), None)):
            status, spot.id, spot.position, spot.size = "seen", rough.id, rough.position, rough.size
        if status == "seen" and (reply.get("open") or not spot.has_door):
            # The base stops a little short of its goal, so each return would otherwise be to further off.
            returned = spot.viewpoint is not None and math.dist(spot.viewpoint, self._robot.xy) < RETURNED_M
            spot.viewpoint = spot.viewpoint if returned else self._robot.xy
        return Look(status, bool(reply.get("open")), reply.get("fallen_to"))

    def fresh_id(self, spot: Spot) -> str:
        """The bridge may have been started again, or have merged two of its objects. A first visit measures it."""
        known = self._search.inspect(spot.id) if spot.measured else None
        if known is None or known.spot.category != spot.category or known.spot.box.iou(spot.box) < SAME_BOX_IOU:
            spot.viewpoint = spot.viewpoint if spot.has_door else None
            if (status := self.look(spot).status) == "hidden":
                raise Failure(f"the robot could get no view of the {spot.category}")
            if status == "absent":
                raise Unusable(f"from near there is no {spot.category} where one was seen", spot)
        return spot.id

    def finds(self, item: Item) -> bool:
        """Whether a thing is where it was left. If it has fallen to the floor nearby, that is noted."""
        look = self.look(item.now, search_floor=item.now.exact)
        item.lost = look.status != "seen"
        self._take_for(item, self._fallen(item, look, item.on), None)
        return look.status == "seen"

    def track_down(self, item: Item) -> None:
        """The likeliest places first: under the hand, where it came from, where it was to go, and then everywhere."""
        meant = self._memory.meant_for if self._memory.hand == self._memory.items.index(item) else None
        if meant is not None:
            overhead = (*meant.position[:2], meant.box.top + max(item.now.size))
            nowhere = item.now.model_copy(update={"position": overhead, "viewpoint": meant.viewpoint, "exact": True})
            if self._take_for(item, self._fallen(item, self.look(nowhere, search_floor=True), meant), None):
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
        known = [each.spot for each in self._search.known(phrase) if fixture.carries(each.spot, ROUGH_BOX_M / 2)]
        return [each for each in known if self.look(each).status == "seen"]

    def _fallen(self, item: Item, look: Look, meant: Spot | None) -> list[Spot]:
        if look.fallen_to is None:
            return []
        changes = {"position": tuple(look.fallen_to), "viewpoint": self._robot.xy, "exact": False}
        spot = item.now.model_copy(update=changes)
        return [] if meant is not None and meant.carries(spot, 0) else [spot]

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
