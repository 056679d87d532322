"""The arm's work: taking, putting, doors, and the way back to a safe state."""

from collections.abc import Callable
from contextlib import suppress

from household_mcp_bridge.horizon.looking import Eyes, Full, Unreached, Unusable
from household_mcp_bridge.horizon.memory import Item, Memory, Spot
from household_mcp_bridge.horizon.robot import Failure, Robot, refusal, succeeded
from household_mcp_bridge.horizon.search import Search
from xiao_hei_core.user_files import Json

_SLIPS, _OUT_OF_REACH = ("failed", "stopped"), ("out_of_reach", "no_line_of_sight")


class Hands:
    def __init__(self, robot: Robot, search: Search, eyes: Eyes, memory: Memory, save: Callable[[], None]) -> None:
        """`save` is called before each act of the arm, so that a run that is killed knows what it was about."""
        self._robot, self._search, self._eyes, self._memory, self._save = robot, search, eyes, memory, save

    @property
    def held(self) -> Item | None:
        hand = self._memory.hand
        item = self._memory.items[hand] if self._robot.held and hand is not None else None
        return item if item is not None and item.lost else None  # one that has been put down is not what is held

    def sees(self, item: Item) -> bool:
        """Whether it is where it was left, opening a door if need be."""
        if item.on is not None and item.on.has_door:
            self.open_in_passing(item.on)
        return self._eyes.finds(item)

    def locate(self, item: Item) -> None:
        """Stand by a thing, and know its id and its place."""
        if not item.lost and item.now.viewpoint is None and not item.now.exact and self._approached(item):
            return
        if item.lost or not self.sees(item):
            if item.lost:
                self._eyes.track_down(item)
            if not self.sees(item):
                raise Failure(f"the {item.now.category} is not where it was seen")

    def take(self, item: Item) -> None:
        """After `locate`."""
        robot, memory = self._robot, self._memory
        item.others = [each.spot for each in self._search.known(item.now.category) if each.spot.id != item.now.id]
        memory.hand, memory.meant_for, item.lost = memory.items.index(item), None, True
        self._save()
        reply = self._at_hand("pick", "navigate_to_object", object_id=item.now.id)
        item.lost = robot.held is not None or reply.get("error_reason") == "stale_reference"
        never_there = reply.get("stage") == "nothing_there" and not item.now.exact and item.now.is_same(item.origin)
        if never_there or (reply.get("error_reason") == "not_pickupable" and reply.get("stage") not in _SLIPS):
            raise (Unreached if reply.get("stage") in _OUT_OF_REACH else Unusable)(refusal(reply), item.now)
        if succeeded(reply) and robot.held is None:
            raise Failure(f"the {item.now.category} slipped from the hand")

    def put(self, item: Item, fixture: Spot | None) -> None:
        """With no fixture, on the floor beside the base."""
        robot, memory = self._robot, self._memory
        arrival = self.reach(fixture) if fixture else robot.must("navigate_to_receptacle", fixture_id="floor")
        if fixture is not None and fixture.has_door:
            self.open_in_passing(fixture)
        memory.meant_for = fixture and fixture.model_copy(update={"viewpoint": robot.xy})
        self._save()
        reply = robot.call(arrival["recommended_tool"], fixture_id=arrival["fixture_id"])
        if fixture is not None and reply.get("error_reason") == "manipulation_failed":
            raise (Full if reply.get("stage") == "no_space" else Unusable)(refusal(reply), fixture)
        placed = self._search.inspect(succeeded(reply)["object_id"])
        if robot.held is not None:
            raise Failure(f"the hand did not let go of the {item.now.category}")
        if placed is not None:  # else the arm did not say where it went
            where = placed.spot.model_dump(include={"id", "position", "room_id"})
            item.now = item.now.model_copy(update=where | {"exact": True, "viewpoint": self.whereabouts()})
            for other in memory.items:
                other.lost |= item.now.displaces(other.now)
            item.on, item.lost, memory.meant_for = fixture, False, None
            self._save()
            if fixture is not None and fixture.stands_over(item.now):
                raise Unusable(f"the {item.now.category} came to rest below the {fixture.category}'s top", fixture)

    def free(self) -> None:
        """Put what the hand holds back where it came from, or else on the floor."""
        if self._robot.held is None:
            return
        if (item := self.held) is None:
            raise Failure(f"the hand holds a {self._robot.held['category']} that is no part of the plan", final=True)
        with suppress(Failure):
            if item.origin_on is None and (there := item.origin.viewpoint):
                self._robot.must("navigate_to_pose", x=there[0], y=there[1])
            self.put(item, item.origin_on)
        if self._robot.held is not None:
            self.put(item, None)

    def set_door(self, door: Spot, open_: bool, in_passing: bool = False) -> None:
        self._save()
        tool = "open_receptacle" if open_ else "close_receptacle"
        reply = self._robot.call(tool, fixture_id=door.id) if self._is_known(door) else {}
        if reply.get("error_reason", "semantic_order") in ("semantic_order", "stale_reference") and not reply.get("ok"):
            self.reach(door)
            reply = self._robot.call(tool, fixture_id=door.id)
        if reply["ok"]:
            door.viewpoint = self.whereabouts()
        elif reply["error_reason"] != "already_handled":
            raise Failure(refusal(reply))
        elif not in_passing and self._eyes.look(door).is_open != open_:  # the bridge knew no better, until it looked
            succeeded(self._at_hand(tool, "navigate_to_receptacle", fixture_id=door.id))
            door.viewpoint = self.whereabouts()

    def open_in_passing(self, door: Spot) -> None:
        owner = self._memory.door_owner(door)
        if not any(door.is_same(each) for each in self._memory.ajar) and not (owner and owner[1]):
            self._memory.ajar.append(door)
        self.set_door(door, True, in_passing=True)

    def shut_doors(self, checked: bool) -> None:
        """Those that were opened in passing."""
        while self._memory.ajar:
            self.set_door(door := self._memory.ajar[0], False)
            if checked and (look := self._eyes.look(door)).status == "seen" and look.is_open:
                raise Failure(f"the {door.category} is still open")
            self._memory.ajar.pop(0)

    def whereabouts(self) -> tuple[float, float]:
        """The arm's replies do not say whether the base shifted for it."""
        self._search.read_map()
        return self._robot.xy

    def _approached(self, item: Item) -> bool:
        """For a thing seen only from afar, whose box is rough."""
        known = self._search.inspect(item.now.id)
        if known is None or not known.spot.is_same(item.now):
            return False
        if item.on is not None and item.on.has_door:
            self.open_in_passing(item.on)
        reply = self._robot.call("navigate_to_object", object_id=item.now.id)
        seen = self._search.inspect(item.now.id) if reply["ok"] else None
        if seen is None or seen.spot.category != item.now.category:
            raise Unusable(
                refusal(reply) if seen is None and not reply["ok"] else f"from near it is no {item.now.category}",
                item.now,
            )
        item.now = seen.spot.model_copy(update={"viewpoint": self._robot.xy})
        item.origin = item.now.model_copy()
        return True

    def reach(self, fixture: Spot) -> Json:
        reply = self._robot.call("navigate_to_receptacle", fixture_id=self._eyes.fresh_id(fixture))
        if not reply["ok"]:
            raise (
                Unusable(refusal(reply), fixture)
                if reply["error_reason"] == "stale_reference"
                else Failure(refusal(reply))
            )
        return reply

    def _is_known(self, spot: Spot) -> bool:
        known = self._search.inspect(spot.id)
        return spot.measured and (known is None or known.spot.is_same(spot))

    def _at_hand(self, tool: str, approach: str, **target: str) -> Json:
        """Call a tool of the arm, driving up first if the bridge asks for that."""
        reply = self._robot.call(tool, **target)
        if reply.get("error_reason") == "semantic_order":
            self._robot.must(approach, **target)
            reply = self._robot.call(tool, **target)
        return reply
