"""Success checks, answered by new pictures. Each returns what is wrong, or None if the world shows it done."""

import math

from household_mcp_bridge.horizon.errands import BY_THE_START_M, Errands
from household_mcp_bridge.horizon.memory import Item
from household_mcp_bridge.horizon.robot import Failure
from household_mcp_bridge.horizon.search import Found
from xiao_hei_core.language.aims import AWAY, FLOOR, START, Aim
from xiao_hei_core.language.things import described, is_a, quantity

AT_THE_START_M, BESIDE_M = 0.5, 1.2  # from the base's middle: to a point, and to an object's footprint


class Verifier:
    def __init__(self, errands: Errands) -> None:
        self._errands, self._robot, self._memory = errands, errands.robot, errands.memory
        self._hands, self._eyes, self._chooser = errands.hands, errands.eyes, errands.chooser

    def fault(self, subtask_id: str, check: Aim, ours: bool) -> str | None:
        """`ours` says that the errands did the work, and so know which objects it was done to."""
        try:
            fault = self._fault(subtask_id, check, ours)
            self._hands.shut_doors(True)
        except Failure as failure:
            return str(failure)
        return fault

    def is_superseded(self, subtask_id: str, check: Aim) -> bool:
        """Whether a later subtask has since moved the thing, or worked the door, on purpose."""
        memory = self._memory
        if check.verb in ("open", "close"):
            owner = memory.door_owner(memory.places[check.place]) if check.place in memory.places else None
            return owner is not None and owner[0] != subtask_id
        return check.verb in ("put", "hold", "fetch") and not memory.owned_by(subtask_id)

    def is_unbegun(self, subtask_id: str, check: Aim) -> bool:
        """Whether an errand has yet to get as far as the arm."""
        memory = self._memory
        if check.verb in ("open", "close"):
            return all(owner != subtask_id for _, owner, _ in memory.doors)
        return memory.hand is None or memory.items[memory.hand].owner != subtask_id

    def _fault(self, subtask_id: str, check: Aim, ours: bool) -> str | None:
        if check.verb in ("go", "wait"):
            return self._presence(check.place)
        if check.verb == "find":
            return self._sighting(check.thing)
        if check.verb in ("open", "close"):
            return self._door(subtask_id, check)
        if check.verb == "tidy":
            return self._tidiness(subtask_id, check)
        if check.verb != "put":
            return self._hand(subtask_id, check, ours)
        # A plan file's check may be about another thing than its prompt.
        meant = [self._memory.items[at] for at in self._memory.things.get(check.thing, ())]
        owned, noun = self._memory.owned_by(subtask_id), described(check.thing).noun
        items = [each for each in owned if each in meant or is_a(each.now.category, noun)] if subtask_id else meant
        return self._placement(items, check) if ours and items else self._placement_by_others(subtask_id, check)

    def _presence(self, place: str) -> str | None:
        """Judged by where the base is before any search for the place has moved it."""
        robot = self._robot
        robot.must("observe")
        xy, room = robot.xy, robot.room
        if place == START:
            return (
                None if math.dist(xy, self._memory.start or xy) <= AT_THE_START_M else "the robot is not at the start"
            )
        if (rooms := self._errands.rooms(place)) is not None:
            return None if room in rooms else f"the robot is in the {room}"
        spot = self._chooser.things(place)[-1].now if self._errands.is_loose(place) else self._chooser.place(place)
        if (gap := spot.gap_to(xy)) > BESIDE_M:
            return f"the robot is {gap:.1f} m from {place}"
        seen = self._eyes.look(spot.model_copy(update={"viewpoint": xy})).status == "seen"
        if spot.gap_to(robot.xy) > BESIDE_M:
            robot.must("navigate_to_pose", x=xy[0], y=xy[1])
        return None if seen else f"a look did not show {place}"

    def _sighting(self, phrase: str) -> str | None:
        if self._errands.is_loose(phrase):
            seen = all(self._hands.held is item or self._hands.sees(item) for item in self._chooser.things(phrase))
        else:
            seen = all(self._eyes.look(spot).status == "seen" for spot in self._chooser.sights(phrase))
        return None if seen else f"a look did not show {phrase}"

    def _door(self, subtask_id: str, check: Aim) -> str | None:
        look = self._eyes.look(door := self._chooser.place(check.place))
        if look.status != "seen":
            return f"a look did not show {check.place}"
        if look.is_open != (check.verb == "open"):
            return f"{check.place} is {'open' if look.is_open else 'closed'}"
        if subtask_id and self._memory.door_owner(door) != (subtask_id, look.is_open):
            self._memory.doors.append((door, subtask_id, look.is_open))
        return None

    def _hand(self, subtask_id: str, check: Aim, ours: bool) -> str | None:
        self._robot.must("observe")
        held, item = self._robot.held, self._hands.held
        if check.verb == "free" or held is None:
            return None if (held is None) == (check.verb == "free") else f"the hand is {'full' if held else 'empty'}"
        category = item.now.category if item and (ours or held["category"] == "object") else held["category"]
        meant = self._memory.hand in self._memory.things.get(check.thing, ())
        # The bridge cannot name what an outside policy has picked up.
        if not (ours and meant) and category != "object" and not is_a(category, described(check.thing).noun):
            return f"the hand holds a {category}"
        if not ours:
            self._errands.adopt_held(check.thing).owner = subtask_id
        return self._presence(START) if check.verb == "fetch" else None

    def _placement(self, items: list[Item], check: Aim) -> str | None:
        for item in sorted(items, key=lambda each: each.now.gap_to(self._robot.xy)):
            name = f"the {item.now.category}"
            if self._hands.held is item:
                return f"{name} is still in the hand"
            if item.lost:
                self._eyes.track_down(item)
            if not self._is_under_another(item) and not self._hands.sees(item):
                return f"a look did not show {name} where it was put" + ("" if item.lost else "; it lies on the floor")
            if not self._errands.is_placed(item, check):
                return f"{name} is not {check.preposition or 'in'} {AWAY if check.verb == 'tidy' else check.place}"
            self._hands.shut_doors(True)
        return None

    def _is_under_another(self, item: Item) -> bool:
        """A plate under a plate cannot be seen; but the upper one would lie lower without it."""
        upper = (each for each in self._memory.items if not each.lost and each.now.covers(item.now))
        return any(self._is_under_another(each) or self._hands.sees(each) for each in upper)

    def _tidiness(self, subtask_id: str, check: Aim) -> str | None:
        """What was put away is looked at last, since it may be taken out again while the room is surveyed."""
        owned = self._memory.owned_by(subtask_id)
        if fault := self._placement([each for each in owned if each.lost], check):
            return fault
        for found in self._errands.mess(check.place):
            item = self._chooser.stray(found)
            if self._chooser.may_take_over(item, subtask_id) and not self._errands.is_placed(item, check):
                return f"a {found.spot.category} is out of place"
        return self._placement(owned, check)

    def _placement_by_others(self, subtask_id: str, check: Aim) -> str | None:
        """Some such thing must be there; and unless any one would do, none that was meant may still lie about."""
        description, wanted = described(check.thing), quantity(check.thing)
        colours = [each.name for each in description.qualifiers if each.relation == "color" and not each.negated]
        there = self._found_at(check, " ".join(["the", *filter(None, colours[:1]), description.noun]))
        if len(there) < (wanted or 1):
            return f"a look did not show {check.thing} {check.preposition} {check.place}"
        for at in self._memory.things.pop(check.thing, ()):  # where these were last seen is out of date
            self._memory.items[at].owner, self._memory.items[at].lost = "", True
        if not description.any_one or wanted is None:
            self._errands.search.until(lambda: False, self._errands.search.rooms_within(check.thing))
            for found in self._errands.search.known(check.thing):
                meant = wanted is None or found.out_of_place or not description.is_plain
                if meant and found.portable and not self._is_at(found, check) and self._is_stray(found):
                    return f"a {found.spot.category} still lies elsewhere, in the {found.spot.room_id}"
        self._memory.things[check.thing] = [self._chooser.item(each) for each in there[:wanted]]
        for item in self._chooser.things(check.thing):
            item.owner = subtask_id or item.owner
        return None

    def _found_at(self, check: Aim, phrase: str) -> list[Found]:
        errands = self._errands
        rooms = [] if check.place in (FLOOR, START, AWAY) else errands.rooms(check.place)
        if rooms is None:
            if (fixture := self._chooser.place(check.place)).has_door:
                self._hands.open_in_passing(fixture)
            seen = filter(None, (errands.search.inspect(each.id) for each in self._eyes.contents(fixture, phrase)))
            return sorted(seen, key=lambda each: -each.confidence)
        shown = {each.spot.id for each in errands.search.survey(rooms)}
        return [each for each in errands.search.known(phrase) if each.spot.id in shown and self._is_at(each, check)]

    def _is_at(self, found: Found, check: Aim) -> bool:
        if check.place == START:
            return found.spot.gap_to(self._memory.start or ()) <= BY_THE_START_M
        return found.spot.on_the_floor if check.place == FLOOR else self._chooser.lies_at(found, check.place)

    def _is_stray(self, found: Found) -> bool:
        """The scene graph may only remember it there, or another subtask may have put it there."""
        known = self._memory.item_at(found.spot)
        if known is not None and self._memory.items[known].owner:
            return False
        return self._eyes.look(found.spot).status == "seen"
