"""Going through the home's waypoints, and asking what has been seen."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from household_mcp_bridge.horizon.memory import Spot, id_of
from household_mcp_bridge.horizon.robot import Failure, Robot
from xiao_hei_core.language.aims import NO_OBJECT
from xiao_hei_core.language.lexicon import table
from xiao_hei_core.language.nouns import room_marks, room_name
from xiao_hei_core.language.query import SURFACES
from xiao_hei_core.language.things import CARRIED_M, described, is_a, room_of
from xiao_hei_core.user_files import Json

MAX_MATCHES = 15  # as many as one reply holds
SURE_SCORE = 0.81  # a match this good ends the search; a lesser one, such as a cabinet for "the tv stand", waits
SURE_CONFIDENCE, GLIMPSE_CONFIDENCE = 0.5, 0.6
OTHER_ROOM_M, LIKELY_ROOM_M = 3.0, 8.0  # what a wall adds to the way, and the detour that a likely room is worth
SIDEWAYS_DEG = (45, -90)  # camera turns that add up to a look to the left and one to the right
DOWN_DEG = -20  # a camera at rest cannot see the floor near the base, and no other waypoint may show it
WORKTOPS = ("counter", "table", "desk", "dresser", "nightstand")
_BOX = {"category", "position", "size", "yaw"}
_ALSO_IN = {"kitchen": ("sink", "counter", "dining table"), "bathroom": ("laundry basket",), "living room": ("shelf",)}


@dataclass(frozen=True)
class Found:
    spot: Spot
    score: float
    confidence: float
    support_id: str | None
    portable: bool
    out_of_place: bool
    belongs: tuple[str, ...]


class Search:
    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._map: Json = {}
        self._glimpses: dict[str, Found] = {}  # furniture as first seen: the mapper may merge a sink into a counter
        self._loose: dict[str, str] = {}  # the category of each thing that a waypoint has shown
        self._looked_sideways: set[str] = set()
        self._looked_down: set[str] = set()
        self._looked_over: set[str] = set()
        self._driven_up_to: set[str] = set()
        self._in_place: list[Spot] = []  # as seen from near, which later and rougher boxes of furniture do not undo

    def read_map(self) -> Json:
        self._map = self._robot.must("metric_map")
        return self._map

    def room(self, phrase: str) -> list[str] | None:
        """The ids of the rooms that a phrase names; None if it names no room. Fails if the home has no such room."""
        name = room_of(phrase)
        wanted, rooms = name or room_name(phrase.removeprefix("the ")), self._map["rooms"]
        found = [each["room_id"] for each in rooms if wanted in (room_name(each["name"]), room_name(each["room_id"]))]
        if name and not found and self._map["waypoint_source"] == "base_map":
            known = ", ".join(dict.fromkeys(each["name"] for each in rooms))
            raise Failure(f"the map has no {name}; its rooms are: {known}", final=True)
        return found or ([] if name else None)

    def check_rooms(self, phrase: str) -> None:
        """Fails if a phrase mentions a room that the map lacks."""
        if phrase not in NO_OBJECT and self.room(phrase) is None:
            self.rooms_within(phrase)

    def rooms_within(self, phrase: str) -> list[str]:
        """Where a description says that its object is; none for anywhere."""
        said = (each for each in described(phrase).qualifiers if each.relation == "room" and not each.negated)
        return [room for each in said for room in self.room(each.name or "") or ()]

    def known(self, phrase: str) -> list[Found]:
        """What fits a description, best first. Nothing does while an object that it relates to is unseen."""
        anchors = [part.noun for part in described(phrase).walk()][1:]
        if not all(self._matches(noun) for noun in anchors if noun not in SURFACES):
            return []
        scores = {id_of(each): each["match_score"] for each in self._matches(phrase)}
        if len(scores) >= MAX_MATCHES and described(phrase).is_plain:  # a shelf of books must not hide the stray one
            scores = {id_: 1.0 for id_, kind in self._loose.items() if is_a(kind, described(phrase).noun)} | scores
        found = (self.inspect(*each) for each in scores.items())
        return [*(listed := [each for each in found if each is not None]), *self._merged_away(phrase, listed)]

    def _merged_away(self, phrase: str, listed: list[Found]) -> list[Found]:
        description, rooms = described(phrase), self.rooms_within(phrase)
        return [
            replace(each, confidence=min(each.confidence, SURE_CONFIDENCE))
            for each in self._glimpses.values()
            if all(said.relation == "room" for said in description.qualifiers)
            and is_a(each.spot.category, description.noun)
            if (not rooms or each.spot.room_id in rooms) and not any(one.spot.box.iou(each.spot.box) for one in listed)
        ]

    def inspect(self, object_id: str, score: float = 1.0) -> Found | None:
        reply = self._robot.call("inspect_visible_object", object_id=object_id)
        if not reply["ok"]:
            return None
        policy = reply["destination_policy"]
        small = policy is not None or max(reply["size"]) <= 1.2 * CARRIED_M
        portable = small and "object_id" in reply and reply["target_actionability_status"] != "visible_only"
        belongs = tuple(policy["acceptable_fixture_categories"]) if policy else ()
        spot, support = Spot.of(reply), reply["source_fixture_id"]
        stray = reply["cleanup_recommended"] and not any(map(spot.is_same, self._in_place))
        return Found(spot, score, reply["confidence"], support, portable, stray, belongs)

    def until(self, enough: Callable[[], object], rooms: Sequence[str] = (), noun: str = "") -> bool:
        """Observe at waypoints not yet visited, if only in `rooms`, until `enough`. False if they ran out first."""
        while not enough():
            unvisited = self.read_map()["runtime_metric_map"]["unvisited_waypoint_ids"]
            left = [each for each in self._waypoints(rooms) if each["waypoint_id"] in unvisited]
            if not left:
                return False
            if self._reach(self._nearest(left, _likely_room(noun))):
                self._observe()
        return True

    def for_all(self, noun: str, rooms: Sequence[str]) -> None:
        """Look from every waypoint and over every worktop, once in a run, and bear out each glimpse of a kind."""
        for _ in self._tour(rooms, self._looked_down):
            self._bear_out_kind(noun, rooms)
        self.over_worktops_until(lambda: False, rooms)
        self._bear_out_kind(noun, rooms)

    def _bear_out_kind(self, noun: str, rooms: Sequence[str]) -> None:
        for object_id in [id_ for id_, kind in self._loose.items() if is_a(kind, noun)]:
            if (found := self.inspect(object_id)) is not None:
                self.bear_out(found, rooms)

    def bear_out(self, found: Found, rooms: Sequence[str] = ()) -> bool:
        """Drive up to doubtful mess, once. Returns whether it did.

        The mapper drops a glimpse that later pictures hide; and what seems to lie on nothing may be in its place.
        """
        spot = found.spot
        doubtful = found.confidence < GLIMPSE_CONFIDENCE or not (found.support_id or spot.on_the_floor)
        if not (found.out_of_place and doubtful) or spot.id in self._driven_up_to:
            return False
        if rooms and spot.room_id not in rooms:
            return False
        self._driven_up_to.add(spot.id)
        self._robot.call("navigate_to_object", object_id=spot.id)
        if (near := self.inspect(spot.id)) is not None and near.support_id and not near.out_of_place:
            self._in_place.append(near.spot)
        return True

    def sideways_until(self, enough: Callable[[], object], rooms: Sequence[str] = ()) -> bool:
        """A second round, looking left and right, for what lay just outside every picture."""
        left = [each for each in self._waypoints(rooms) if each["waypoint_id"] not in self._looked_sideways]
        while left and not enough():
            left.remove(waypoint := self._nearest(left, None))
            if self._reach(waypoint):
                for turn in SIDEWAYS_DEG:
                    if self._robot.call("adjust_camera", yaw_delta_deg=turn)["ok"]:
                        self._observe()
            self._looked_sideways.add(waypoint["waypoint_id"])
        return bool(enough())

    def down_until(self, enough: Callable[[], object], rooms: Sequence[str] = ()) -> bool:
        """A last round, for what lay under every picture."""
        return bool(enough()) or any(enough() for _ in self._tour(rooms, self._looked_down))

    def over_worktops_until(self, enough: Callable[[], object], rooms: Sequence[str]) -> bool:
        """From in front, since a kettle hides a cup from the one waypoint that shows them, and a table the stove."""
        seen = filter(None, map(self.inspect, self._glimpses.keys() - self._looked_over))
        tops = [each.spot for each in seen if is_a(each.spot.category, *WORKTOPS) and each.spot.on_the_floor]
        left = sorted((each for each in tops if not rooms or each.room_id in rooms), key=lambda each: each.id)
        while left and not enough():
            left.remove(top := min(left, key=lambda each: each.gap_to(self._robot.xy)))
            self._robot.call("verify_object", **top.model_dump(mode="json", include=_BOX))
            self._looked_over.add(top.id)
        return bool(enough())

    def closer_until(self, enough: Callable[[], object], noun: str) -> bool:
        """Drive up to the things of a kind that were glimpsed, but too faintly for a query to match them."""
        for object_id in [id_ for id_, kind in self._loose.items() if is_a(kind, noun)]:
            if not enough() and self._robot.call("navigate_to_object", object_id=object_id)["ok"]:
                self._observe()
        return bool(enough())

    def survey(self, rooms: Sequence[str] = ()) -> Iterator[Found]:
        """The loose things that new pictures show, from every waypoint or those of `rooms`."""
        for shown in self._tour(rooms, set()):
            yield from filter(None, map(self.inspect, shown))

    def _tour(self, rooms: Sequence[str], done: set[str]) -> Iterator[list[str]]:
        """The ids of what each waypoint shows, ahead and down. It skips those in `done`, and adds to them."""
        self.read_map()
        while left := [each for each in self._waypoints(rooms) if each["waypoint_id"] not in done]:
            waypoint = self._nearest(left, None)
            shown = [*self._observe(), *self._observe_down()] if self._reach(waypoint) else []
            done.add(waypoint["waypoint_id"])
            self._looked_down.add(waypoint["waypoint_id"])
            yield list(dict.fromkeys(map(id_of, shown)))
            if self._map["waypoint_source"] != "base_map":
                self.read_map()

    def _matches(self, phrase: str) -> list[Json]:
        reply = self._robot.must("resolve_target_query", query=phrase, max_results=MAX_MATCHES)
        return [each for each in reply["matches"] if each["category"] != "room"]

    def _waypoints(self, rooms: Sequence[str]) -> list[Json]:
        """Waypoints that come from exploring have no room."""
        mapped = self._map["waypoint_source"] == "base_map"
        return [
            each for each in self._map["inspection_waypoints"] if not (rooms and mapped) or each["room_id"] in rooms
        ]

    def _nearest(self, waypoints: list[Json], likely: str | None) -> Json:
        def effort(each: Json) -> float:
            elsewhere, hopeful = each["room_id"] != self._robot.room, room_name(each["room_id"]) == likely
            return (
                math.dist((each["x"], each["y"]), self._robot.xy) + OTHER_ROOM_M * elsewhere - LIKELY_ROOM_M * hopeful
            )

        return min(waypoints, key=effort)

    def _reach(self, waypoint: Json) -> bool:
        """The bridge gives a waypoint up after two failures, so the search goes on."""
        return bool(self._robot.call("navigate_to_waypoint", waypoint_id=waypoint["waypoint_id"])["ok"])

    def _observe_down(self) -> list[Json]:
        return self._observe() if self._robot.call("adjust_camera", pitch_delta_deg=DOWN_DEG)["ok"] else []

    def _observe(self) -> list[Json]:
        reply = self._robot.must("observe")
        for each in reply["visible_fixture_detections"]:
            if id_of(each) not in self._glimpses and (found := self.inspect(id_of(each))) is not None:
                self._glimpses[id_of(each)] = found
        self._loose |= {id_of(each): each["category"] for each in reply["visible_object_detections"]}
        return list(reply["visible_object_detections"])


def _likely_room(noun: str) -> str | None:
    rooms = (*_ALSO_IN, *table("nouns")["rooms"]) if noun else ()
    return next((room for room in rooms if is_a(noun, *room_marks(room), *_ALSO_IN.get(room, ()))), None)
