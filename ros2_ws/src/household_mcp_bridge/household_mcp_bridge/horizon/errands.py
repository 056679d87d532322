"""Each kind of subtask on the household tools. An errand begins by looking, so it can be run again at any point."""

from collections.abc import Callable, Mapping

from household_mcp_bridge.horizon.choosing import Chooser
from household_mcp_bridge.horizon.handling import Hands
from household_mcp_bridge.horizon.looking import ROUGH_BOX_M, Eyes, Unreached, Unusable
from household_mcp_bridge.horizon.memory import Item, Memory, Spot
from household_mcp_bridge.horizon.robot import Failure, Robot
from household_mcp_bridge.horizon.search import Found, Search
from xiao_hei_core.language.aims import AWAY, FLOOR, HOME, START, THIS_ROOM, Aim
from xiao_hei_core.language.limits import has_door
from xiao_hei_core.language.nouns import same_kind
from xiao_hei_core.language.things import described, is_a, kinds_meant, may_be_carried, quantity, room_of
from xiao_hei_core.scene.vocabulary import kind_of

# The arm finds the real furniture, which may reach this far beyond what was mapped of it. Not so a unit in a row.
PLACED_SLACK_M, UNIT_M = 0.4, 0.9
BY_THE_START_M = 1.0
_NOTHING = "nothing had to be moved"


class Errands:
    def __init__(
        self, robot: Robot, memory: Memory, plan: Mapping[str, Aim], save: Callable[[], None], careful: bool
    ) -> None:
        """A `careful` errand that has more to do looks at each as soon as it has put it down."""
        self.robot, self.memory, self.search, self._careful = robot, memory, Search(robot), careful
        self.eyes, self.chooser = Eyes(robot, self.search, memory), Chooser(robot, self.search, memory, plan)
        self.hands = Hands(robot, self.search, self.eyes, memory, save)

    def run(self, subtask_id: str, aim: Aim) -> str:
        """Returns what was done, by the tools' own account."""
        if aim.verb in ("go", "wait"):
            return self.go(aim.place)
        if aim.verb == "find":
            return self.go(aim.thing) if self.is_loose(aim.thing) else self._find(aim.thing)
        if aim.verb in ("open", "close"):
            return self._work_door(subtask_id, aim)
        done = {"tidy": self._tidy, "put": self._put}.get(aim.verb, self._take)(subtask_id, aim)
        if aim.verb == "tidy" or quantity(aim.thing) is None:
            self.chooser.need_all_reached()
        self.memory.unreached.clear()
        return done

    def go(self, place: str) -> str:
        if place == START:
            assert self.memory.start is not None
            self.robot.must("navigate_to_pose", x=self.memory.start[0], y=self.memory.start[1])
        elif (rooms := self.rooms(place)) is not None:
            if self.robot.room not in rooms:
                self.robot.must("navigate_to_room", room_id=rooms[0])
        elif self.is_loose(place):
            for item in self.chooser.things(place):
                if self.hands.held is not item:
                    self.hands.locate(item)
        else:
            self._visit(self.chooser.place(place))
        return f"arrived at {place}"

    def rooms(self, place: str) -> list[str] | None:
        """The rooms that a place stands for, exploring until one is known; None if it is an object."""
        if place in (HOME, THIS_ROOM):
            return [self.memory.start_room] if place == THIS_ROOM and self.memory.start_room else []
        if self.search.room(place) == [] and not self.search.until(
            lambda: self.search.read_map() and self.search.room(place)
        ):
            raise Failure(f"exploring found no {room_of(place)}", final=True)
        return self.search.room(place)

    def is_loose(self, phrase: str) -> bool:
        """Whether it is followed as an item. What is only visited or put on, such as a bowl, is a place."""
        return phrase in self.memory.things or (
            self.chooser.is_moved(phrase) and may_be_carried(described(phrase).noun)
        )

    def is_placed(self, item: Item, aim: Aim) -> bool:
        """By what the memory holds."""
        if item.lost or self.hands.held is item:
            return False
        if aim.place in (FLOOR, START):
            near = aim.place == FLOOR or item.now.gap_to(self.memory.start or ()) <= BY_THE_START_M
            return near and (item.now.on_the_floor or aim.place == START)
        stands_free = item.on and max(item.on.size[:2]) > UNIT_M and not is_a(item.on.category, "sink")
        through_its_door = item.on and item.on.has_door
        slack = PLACED_SLACK_M if item.now.exact and (stands_free or through_its_door) else ROUGH_BOX_M / 2
        slack = 2 * ROUGH_BOX_M if item.now.on_the_floor else slack
        if aim.verb == "tidy" or aim.place == AWAY:
            on = item.on
            return (
                on is not None
                and any(same_kind(on.category, kind) for kind in item.belongs)
                and on.carries(item.now, slack)
            )
        if (rooms := self.rooms(aim.place)) is not None:
            return item.now.room_id in rooms
        fixture = self.chooser.place(aim.place)
        put_there = item.on is not None and item.on.category == fixture.category and bool(item.on.box.iou(fixture.box))
        return fixture.carries(item.now, slack if put_there else ROUGH_BOX_M / 2)

    def mess(self, place: str) -> list[Found]:
        """What new pictures of a room show out of place, and no subtask has dealt with."""
        rooms, seen = self.rooms(place) or [], dict[str, Found]()
        for each in self.search.survey(rooms):
            seen[each.spot.id] = each
            self.search.bear_out(each, rooms)
        found = (each for each in map(self.search.inspect, seen) if each is not None and each.out_of_place)
        inside = (each for each in found if not rooms or each.spot.room_id in rooms)
        return [each for each in inside if not self.memory.is_ruled_out(each.spot)]

    def adopt_held(self, phrase: str) -> Item:
        """Someone else has put a thing in the hand."""
        memory, noun = self.memory, described(phrase).noun
        if len(memory.things.get(phrase, ())) != 1:
            kind = kind_of(category := next((each.label for each in kinds_meant(noun)), noun))
            size = (kind.long[0], kind.short[0], kind.tall[0])
            spot = Spot(id="held", category=category, position=(*self.robot.xy, 0), size=size)
            memory.items.append(Item(now=spot, origin=spot))
            memory.things[phrase] = [len(memory.items) - 1]
        memory.hand = memory.things[phrase][0]
        memory.items[memory.hand].lost = True
        return memory.items[memory.hand]

    def replan(self, unusable: Unusable) -> None:
        """Let the words that meant an object mean another."""
        memory = self.memory
        memory.ruled_out.append(unusable.spot)
        if isinstance(unusable, Unreached):
            memory.unreached.append(unusable.spot)
        memory.places = {words: spot for words, spot in memory.places.items() if not spot.is_same(unusable.spot)}
        for at, item in enumerate(memory.items):
            if item.now is unusable.spot:
                item.owner, item.lost = "", True
                memory.things = {words: items for words, items in memory.things.items() if at not in items}

    def _find(self, phrase: str) -> str:
        for spot in self.chooser.sights(phrase):
            self._visit(spot)
        return f"arrived at {phrase}"

    def _visit(self, spot: Spot) -> None:
        if self.eyes.fresh_id(spot).startswith("fixture"):
            self.hands.reach(spot)
        else:
            self.robot.must("navigate_to_object", object_id=spot.id)
        spot.viewpoint = spot.viewpoint if spot.has_door else self.robot.xy

    def _take(self, subtask_id: str, aim: Aim) -> str:
        [item] = self._things(subtask_id, aim)
        self._hold(item)
        if aim.verb == "fetch":
            self.hands.shut_doors(self._careful)
            self.go(START)
        return f"holding the {item.now.category}"

    def _put(self, subtask_id: str, aim: Aim) -> str:
        if aim.place not in (FLOOR, START, AWAY) and self.rooms(aim.place) is None:
            self.chooser.place(aim.place)  # before anything is picked up that has nowhere to go
        return self._carry(self._things(subtask_id, aim), aim)

    def _tidy(self, subtask_id: str, aim: Aim) -> str:
        # What an earlier attempt lost comes first, or the survey would take it for a further thing.
        earlier = self._carry(self.memory.owned_by(subtask_id), aim) if self.memory.owned_by(subtask_id) else ""
        self.hands.shut_doors(self._careful)
        for found in self.mess(aim.place):
            item = self.chooser.stray(found)
            item.owner = subtask_id if self.chooser.may_take_over(item, subtask_id) else item.owner
        later = self._carry(self.memory.owned_by(subtask_id), aim)
        return later if earlier in ("", _NOTHING) else earlier if later == _NOTHING else f"{earlier}; {later}"

    def _things(self, subtask_id: str, aim: Aim) -> list[Item]:
        held = self.robot.held
        if held and self.hands.held is None and is_a(held["category"], described(aim.thing).noun):
            self.adopt_held(aim.thing)
        if aim.thing not in self.memory.things:
            for part in [*described(aim.thing).walk()][1:]:
                if has_door(part.noun):  # "the apple in the refrigerator" shows only once that is open
                    self.hands.open_in_passing(door := self.chooser.place(f"the {part.noun}"))
                    self.eyes.look(door)
        items = self.chooser.things(aim.thing)
        for item in items:
            item.owner = subtask_id
        return items

    def _carry(self, items: list[Item], aim: Aim) -> str:
        moved = []
        for item in sorted(items, key=lambda item: (self.hands.held is not item, not item.now.on_the_floor)):
            if self.is_placed(item, aim):
                continue
            fixture = self._destination(item, aim)
            if self.hands.held is not item:
                self.hands.free()
                self.hands.locate(item)
                if self.is_placed(item, aim):
                    continue
                self.hands.take(item)
                self.hands.shut_doors(self._careful)
            if fixture is None and aim.place != FLOOR:
                self.go(aim.place)
            self.hands.put(item, fixture)
            moved.append(f"the {item.now.category} at the {fixture.category if fixture else 'floor'}")
            if self._careful and (len(items) > 1 or aim.verb == "tidy"):
                if not item.lost and not self.hands.sees(item):
                    raise Failure(f"the arm reported {moved[-1]}, but a look did not show it there")
                self.hands.shut_doors(True)
        return f"put {', '.join(moved)}" if moved else _NOTHING

    def _hold(self, item: Item) -> None:
        if self.hands.held is not item:
            self.hands.free()
            self.hands.locate(item)
            self.hands.take(item)

    def _destination(self, item: Item, aim: Aim) -> Spot | None:
        if aim.verb == "tidy" or aim.place == AWAY:
            return self.chooser.home_of(item)
        if aim.place in (FLOOR, START):
            return None
        rooms = self.rooms(aim.place)
        return self.chooser.place(aim.place) if rooms is None else self.chooser.surface_in(rooms)

    def _work_door(self, subtask_id: str, aim: Aim) -> str:
        door, memory = self.chooser.place(aim.place), self.memory
        memory.doors.append((door, subtask_id, aim.verb == "open"))
        memory.ajar = [each for each in memory.ajar if not each.is_same(door)]
        self.hands.set_door(door, aim.verb == "open")
        return f"{'opened' if aim.verb == 'open' else 'closed'} {aim.place}"
