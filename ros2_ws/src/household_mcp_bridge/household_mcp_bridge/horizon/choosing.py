"""Which object some words mean. The choice is remembered, so that they go on meaning it after it has been moved."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from household_mcp_bridge.chores import ON_THE_WALL_M
from household_mcp_bridge.horizon.memory import Item, Memory, Spot
from household_mcp_bridge.horizon.robot import Failure, Robot
from household_mcp_bridge.horizon.search import MAX_MATCHES, SURE_CONFIDENCE, SURE_SCORE, Found, Search
from xiao_hei_core.language.aims import AWAY, FLOOR, MOVING, START, Aim
from xiao_hei_core.language.nouns import room_name
from xiao_hei_core.language.things import described, is_a, quantity

SURFACES = ("table", "desk", "counter", "dresser", "nightstand", "bed", "sofa")  # for "take it to the bedroom"


class Chooser:
    def __init__(self, robot: Robot, search: Search, memory: Memory, plan: Mapping[str, Aim]) -> None:
        """`plan` has each subtask's aim: "find the cup" looks further if that cup is to be put away later."""
        self._robot, self._search, self._memory, self._plan = robot, search, memory, plan
        self.focus: Sequence[str] = ()  # the room that the robot was just sent to, which is searched first

    def place(self, phrase: str) -> Spot:
        """Anything that stays where it is."""
        if phrase not in self._memory.places:
            self._memory.places[phrase] = self._one(phrase, self._fitting, lambda _: True).spot.model_copy()
        return self._memory.places[phrase]

    def sights(self, phrase: str) -> list[Spot]:
        """All that "find" must see, of what stays where it is."""
        if quantity(phrase) == 1:
            return [self.place(phrase)]
        places, stem = self._memory.places, f"{phrase}: "
        if sum(key.startswith(stem) for key in places) < (quantity(phrase) or 1):
            for at, each in enumerate(self._several(phrase, self._standing)):
                places[f"{stem}{at}"] = each.spot.model_copy()
        return [spot for key, spot in places.items() if key.startswith(stem)]

    def things(self, phrase: str) -> list[Item]:
        memory = self._memory
        if phrase not in memory.things:
            memory.things[phrase] = [self.item(each) for each in self._loose(phrase)]
        return [memory.items[at] for at in memory.things[phrase]]

    def item(self, found: Found) -> int:
        """Its number in the memory, which it joins if it is new."""
        if (known := self._memory.item_at(found.spot)) is not None and not self._is_another(known, found):
            return known
        support = self._search.inspect(found.support_id) if found.support_id else None
        on = support.spot if support else None
        self._memory.items.append(Item(now=found.spot, on=on, origin=found.spot, origin_on=on, belongs=found.belongs))
        return len(self._memory.items) - 1

    def stray(self, found: Found) -> Item:
        """What lies where one of its kind was taken from is that one, moved back."""
        if self._memory.item_at(found.spot) is None:
            for item in self._memory.items:
                if item.owner and not item.lost and item.origin.is_same(found.spot):
                    item.now, item.on = found.spot, item.origin_on
                    return item
        return self._memory.items[self.item(found)]

    def need_all_reached(self) -> None:
        """For when no other thing can stand in for one that the arm could not get at."""
        for spot in self._memory.unreached[:1]:
            where = f" in the {spot.room_id}".replace("_", " ") if spot.room_id else ""
            raise Failure(f"the arm cannot get at the {spot.category}{where}", final=True)

    def is_moved(self, phrase: str) -> bool:
        return any(aim.thing == phrase and aim.verb in MOVING for aim in self._plan.values())

    def may_take_over(self, item: Item, subtask_id: str) -> bool:
        """Tidying undoes what an earlier subtask did, but not what a later one has done since."""
        order = list(self._plan)
        return item.owner not in order or subtask_id not in order or order.index(item.owner) <= order.index(subtask_id)

    def home_of(self, item: Item) -> Spot:
        """Where a thing belongs: the first choice if that is found for sure, else whatever fits."""
        for kind, sure in [*((kind, True) for kind in item.belongs[:1]), *((kind, False) for kind in item.belongs)]:
            if self._search.until(fitting := partial(self._usual, f"the {kind}", sure), noun=kind):
                break
        else:
            fitting = partial(self._usual_among, item.belongs)
            for kind in item.belongs:
                self._forgive(kind)
            self._search.sideways_until(fitting)
        if not (found := fitting()):
            raise Failure(f"no place is known where a {item.now.category} belongs", final=True)
        nearest = min(found, key=lambda each: math.dist(each.position, item.now.position))
        return self._memory.places.setdefault(f"{nearest.category} {nearest.id}", nearest.model_copy())

    def surface_in(self, rooms: Sequence[str]) -> Spot | None:
        def surfaces() -> list[Spot]:
            found = (each.spot for kind in SURFACES for each in self._standing(f"the {kind}"))
            return [each for each in found if each.room_id in rooms]

        return surfaces()[0] if self._search.until(surfaces, rooms) else None

    def _loose(self, phrase: str) -> list[Found]:
        if quantity(phrase) == 1:
            while self._search.bear_out(one := self._one(phrase, self._movable, partial(self._is_likely, phrase))):
                pass
            return [one]
        return self._several(phrase, self._movable, " that the arm can carry")

    def _several(self, phrase: str, candidates: Callable[[str], list[Found]], proviso: str = "") -> list[Found]:
        wanted, rooms = quantity(phrase), self._search.rooms_within(phrase)
        self._search.for_all(described(phrase).noun, rooms)
        self._search.sideways_until(lambda: len(candidates(phrase)) >= (wanted or 1), rooms)
        if not described(phrase).is_plain and len(self._search.known(phrase)) >= MAX_MATCHES:
            raise Failure(f"{phrase}: there are too many to be sure of them all; name fewer at a time", final=True)
        found = sorted(candidates(phrase), key=lambda each: not self._is_likely(phrase, each))
        if len(found) < (wanted or 1):
            self.need_all_reached()
            raise Failure(f"{phrase}: the search found {len(found) or 'none'}{proviso}", final=True)
        return found[:wanted]

    def _one(self, phrase: str, candidates: Callable[[str], list[Found]], likely: Callable[[Found], bool]) -> Found:
        search, description, rooms = self._search, described(phrase), self._search.rooms_within(phrase)

        def sure(within: Sequence[str] = ()) -> list[Found]:
            found = (each for each in candidates(phrase) if not within or each.spot.room_id in within)
            return [each for each in found if _is_sure(each) and (within or likely(each))]

        if description.needs_whole_scene:
            search.until(lambda: False, rooms)
        elif (self.focus and not rooms and search.until(lambda: [*filter(likely, sure(self.focus))], self.focus)) or (
            self.focus and not rooms and sure(self.focus)
        ):
            rooms = list(self.focus)
        elif not search.until(sure, rooms, description.noun):
            any_at_all = partial(candidates, phrase)
            search.closer_until(any_at_all, description.noun)
            search.sideways_until(any_at_all, rooms)
            search.down_until(any_at_all, rooms)
            search.over_worktops_until(any_at_all, rooms)
            search.closer_until(any_at_all, description.noun)
        found = [each for each in candidates(phrase) if not rooms or each.spot.room_id in rooms]
        if not found and self._forgive(description.noun):
            return self._one(phrase, candidates, likely)
        if not found:
            self.need_all_reached()
            raise Failure(f"{phrase} was not found, though every waypoint was searched", final=True)
        if description.needs_whole_scene:
            return found[0]
        return min(found, key=lambda each: (not _is_sure(each), not likely(each), *self._preference(each)))

    def _forgive(self, noun: str) -> bool:
        """Furniture that failed once is tried again, when there is no other. Returns whether there was any."""
        memory, before = self._memory, len(self._memory.ruled_out)
        memory.ruled_out = [
            each for each in memory.ruled_out if not (each.id.startswith("fixture") and is_a(each.category, noun))
        ]
        return len(memory.ruled_out) < before

    def _preference(self, found: Found) -> tuple[bool, float, float]:
        is_new = self._memory.item_at(found.spot) is None
        return is_new, -round(found.score * found.confidence, 1), found.spot.gap_to(self._robot.xy)

    def _standing(self, phrase: str) -> list[Found]:
        found = (each for each in self._search.known(phrase) if not self._memory.is_ruled_out(each.spot))
        return [each for each in found if each.spot.box.bottom <= ON_THE_WALL_M or each.spot.id.startswith("object")]

    def _fitting(self, phrase: str) -> list[Found]:
        """A washbasin is "the sink" only if the words, or the step before, lead to the bathroom."""
        rooms = [*self._search.rooms_within(phrase), *self.focus]
        return [each for each in self._standing(phrase) if _is_usual(each) or each.spot.room_id in rooms]

    def _usual(self, phrase: str, sure: bool) -> list[Spot]:
        found = (each for each in self._standing(phrase) if each.spot.id.startswith("fixture"))
        return [each.spot for each in found if _is_usual(each) and (_is_sure(each) or not sure)]

    def _usual_among(self, kinds: Sequence[str]) -> list[Spot]:
        return [each for kind in kinds for each in self._usual(f"the {kind}", sure=False)]

    def _movable(self, phrase: str) -> list[Found]:
        found = [each for each in self._standing(phrase) if each.portable]
        if self._memory.unreached and quantity(phrase) == 1:  # one that lay there all along is no stand-in
            found = [each for each in found if not self._needs_no_moving(phrase, each)]
        if phrase.startswith(("another ", "the other ")):
            return [each for each in found if self._memory.item_at(each.spot) is None]
        return found

    def _is_likely(self, phrase: str, found: Found) -> bool:
        """Of several cups, "the cup" is the one spoken of before, or else the one that lies about."""
        description = described(phrase)
        if self._memory.item_at(found.spot) is not None:
            return not description.any_one
        if self._needs_no_moving(phrase, found):
            return False
        must_stray = self.is_moved(phrase) and found.belongs and description.is_plain and not description.any_one
        return found.out_of_place or not must_stray

    def _needs_no_moving(self, phrase: str, found: Found) -> bool:
        puts = (aim for aim in self._plan.values() if aim.thing == phrase and aim.verb == "put")
        return any(self.lies_at(found, aim.place) for aim in puts)

    def lies_at(self, found: Found, place: str) -> bool:
        if place in (START, FLOOR, AWAY):
            return place == AWAY and not found.out_of_place
        if (rooms := self._search.room(place)) is not None:
            return found.spot.room_id in rooms
        return place in self._memory.places and self._memory.places[place].carries(found.spot, 0.05)

    def _is_another(self, known: int, found: Found) -> bool:
        """Two books side by side are nearer to each other than a place can tell."""
        earlier = self._memory.items[known].now
        still = self._search.inspect(earlier.id) if earlier.id != found.spot.id else None
        return still is not None and still.spot.is_same(earlier)


def _is_sure(found: Found) -> bool:
    return found.score >= SURE_SCORE and found.confidence >= SURE_CONFIDENCE


def _is_usual(found: Found) -> bool:
    return not (is_a(found.spot.category, "sink") and room_name(found.spot.room_id or "") == "bathroom")
