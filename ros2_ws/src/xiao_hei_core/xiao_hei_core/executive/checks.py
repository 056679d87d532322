"""Success checks, answered by new pictures. Each gives what is wrong, or None if the world shows it done."""

import math
from dataclasses import replace

from xiao_hei_core.executive.bindings import Item
from xiao_hei_core.executive.errands import BY_THE_START_M, TIDYING, Errands
from xiao_hei_core.executive.handling import covers
from xiao_hei_core.language.aims import AWAY, FLOOR, START, Aim
from xiao_hei_core.language.things import described, is_a, quantity
from xiao_hei_core.scene.colors import color_fit
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import UNNAMED
from xiao_hei_core.skills.control import Failure, Steps, attempted
from xiao_hei_core.skills.door import is_open
from xiao_hei_core.skills.drive import drive
from xiao_hei_core.skills.pick import feel_hand
from xiao_hei_core.skills.search import search
from xiao_hei_core.skills.verify import verify
from xiao_hei_core.world import tidiness

AT_THE_START_M, BESIDE_M = 0.5, 1.1  # from the base's middle: to a point, and to an object's footprint


class Checker:
    def __init__(self, errands: Errands) -> None:
        self._errands, self._control, self._world = errands, errands.control, errands.world
        self._memory, self._hands, self._chooser = errands.memory, errands.hands, errands.chooser

    def fault(self, subtask_id: str, check: Aim, ours: bool) -> Steps[str | None]:
        """`ours` says that the errands did the work, and so know which objects it was done to."""
        try:
            fault = yield from self._fault(subtask_id, check, ours)
            yield from self._hands.shut_doors()
        except Failure as failure:
            return str(failure)
        return fault

    def _fault(self, subtask_id: str, check: Aim, ours: bool) -> Steps[str | None]:
        if check.verb in ("go", "wait"):
            return (yield from self._presence(check.place))
        if check.verb == "find":
            return (yield from self._sighting(check.thing))
        if check.verb in ("open", "close"):
            return (yield from self._door(subtask_id, check))
        if check.verb in TIDYING:
            return (yield from self._tidiness(subtask_id, check, ours))
        if check.verb != "put":
            return (yield from self._hand(subtask_id, check, ours))
        # A plan file's check may be about another thing than its prompt.
        memory, noun = self._memory, described(check.thing).noun
        meant = [memory.items[at] for at in memory.things.get(check.thing, ())]
        owned = [each for each in memory.owned_by(subtask_id) if each in meant or is_a(each.now.label, noun)]
        if not (ours and (items := owned if subtask_id else meant)):
            return (yield from self._placement_by_others(subtask_id, check))
        if (fault := (yield from self._placement(items, check))) or quantity(check.thing) is not None:
            return fault
        for item in (yield from self._chooser.things(check.thing)):
            if self._errands.may_take_over(item, subtask_id) and not self._errands.is_placed(item, check):
                return f"a {item.now.label} still lies elsewhere, in the {item.now.room}"
        return None

    def _presence(self, place: str) -> Steps[str | None]:
        """Judged by where the base is before any search for the place has moved it."""
        world, chooser, here = self._world, self._chooser, self._world.pose
        if place == START:
            return (
                None
                if here.distance_to(self._memory.start or here) <= AT_THE_START_M
                else "the robot is not at the start"
            )
        if (rooms := (yield from chooser.rooms(place))) is not None:
            room = getattr(world.room_at(here), "room_id", None)
            return None if room in rooms or not rooms else f"the robot is in the {room}"
        thing = (
            (yield from chooser.things(place))[-1].now if chooser.is_loose(place) else (yield from chooser.place(place))
        )
        if (gap := thing.box.gap_to(here)) > BESIDE_M:
            return f"the robot is {gap:.1f} m from {place}"
        verdict = yield from verify(self._control, thing)
        if thing.box.gap_to(world.pose) > BESIDE_M:
            yield from attempted(drive(self._control, here, "driving back"))
        return None if verdict.status == "seen" else f"a look did not show {place}"

    def _sighting(self, phrase: str) -> Steps[str | None]:
        if self._chooser.is_loose(phrase):
            for item in (yield from self._chooser.things(phrase)):
                if self._hands.held is not item and not (yield from self._hands.sees(item)):
                    return f"a look did not show {phrase}"
            return None
        for thing in (yield from self._chooser.sights(phrase)):
            if (yield from verify(self._control, thing)).status != "seen":
                self._errands.replan(Failure("a look did not show it", thing=thing))
                return f"a look did not show {phrase}"
        return None

    def _door(self, subtask_id: str, check: Aim) -> Steps[str | None]:
        door = yield from self._chooser.place(check.place)
        open_ = yield from is_open(self._control, (yield from self._hands.current(door)))
        if open_ is None:
            return f"a look did not show {check.place}"
        if open_ != (check.verb == "open"):
            return f"{check.place} is {'open' if open_ else 'closed'}"
        if subtask_id and self._memory.door_owner(door) != (subtask_id, open_):
            self._memory.doors.append((door, subtask_id, open_))
        return None

    def _hand(self, subtask_id: str, check: Aim, ours: bool) -> Steps[str | None]:
        feel_hand(self._control)
        held, meant = self._world.held, self._memory.hand in self._memory.things.get(check.thing, ())
        if check.verb == "free" or held is None:
            return None if (held is None) == (check.verb == "free") else f"the hand is {'full' if held else 'empty'}"
        # The robot cannot name what an outside policy has picked up.
        if not (ours and meant) and held.label != UNNAMED and not is_a(held.label, described(check.thing).noun):
            return f"the hand holds a {held.label}"
        if not ours:
            self._errands.adopt_held(check.thing).owner = subtask_id
        return (yield from self._presence(START)) if check.verb == "fetch" else None

    def _placement(self, items: list[Item], check: Aim) -> Steps[str | None]:
        for item in sorted(items, key=lambda each: each.now.box.gap_to(self._world.pose)):
            name = f"the {item.now.label}"
            if self._hands.held is item:
                return f"{name} is still in the hand"
            if item.lost:
                yield from self._hands.track_down(item)
            if not (yield from self._shows(item)):
                return f"a look did not show {name} where it was put" + ("" if item.lost else "; it lies on the floor")
            if not self._errands.is_placed(item, check):
                return f"{name} is not {check.preposition or 'in'} {AWAY if check.verb in TIDYING else check.place}"
            yield from self._hands.shut_doors()
        return None

    def _shows(self, item: Item) -> Steps[bool]:
        """A plate under a plate cannot be seen; but the upper one would lie lower without it."""
        for upper in self._memory.items:
            higher = upper.now.position[2] > item.now.position[2]
            if higher and not upper.lost and covers(upper, item.now) and (yield from self._shows(upper)):
                return True
        return (yield from self._hands.sees(item))

    def _tidiness(self, subtask_id: str, check: Aim, ours: bool) -> Steps[str | None]:
        """What was put away is looked at last, since it may be taken out again while the room is searched."""
        owned, errands = self._memory.owned_by(subtask_id), self._errands
        if fault := (yield from self._placement([each for each in owned if each.lost], check)):
            return fault
        for thing in (yield from errands.mess.find(check, self._memory.since if ours else self._control.robot.now())):
            item = self._chooser.item(thing)
            stray = errands.may_take_over(item, subtask_id) and not errands.is_placed(item, check)
            if stray and (ours or (yield from self._hands.sees(item))):
                return f"a {thing.label} is {'out of place' if check.verb == 'tidy' else f'on {check.place}'}"
        return (yield from self._placement([each for each in owned if ours or not each.lost], check))

    def _placement_by_others(self, subtask_id: str, check: Aim) -> Steps[str | None]:
        """Some such thing must be there; and unless any one would do, none that was meant may still lie about."""
        memory, description, count = self._memory, described(check.thing), quantity(check.thing)
        there = yield from self._found_at(check)
        if len(there) < (count or 1):
            return f"a look did not show {check.thing} {check.preposition} {check.place}"
        for at in memory.things.pop(check.thing, ()):  # where these were last seen is out of date
            memory.items[at].owner, memory.items[at].lost = "", True

        def is_stray(thing: SceneObject) -> bool:
            meant = count is None or not description.is_plain or tidiness.out_of_place(self._world, thing)
            another_subtasks = getattr(memory.item_at(thing), "owner", "")
            return (
                meant and self._world.objects.is_portable(thing) and not (self._is_at(thing, check) or another_subtasks)
            )

        if not description.any_one or count is None:
            wanted = replace(self._chooser.wanted(check.thing, is_stray), count=None, insist=False)
            for thing in (yield from search(self._control, wanted)):
                if (yield from verify(self._control, thing)).status == "seen":  # the world may only remember it there
                    return f"a {thing.label} still lies elsewhere, in the {thing.room}"
        items = [self._chooser.item(each) for each in there[:count]]
        memory.things[check.thing] = list(map(memory.number_of, items))
        for item in items:
            item.owner, item.on = subtask_id or item.owner, memory.places.get(check.place, item.on)
        return None

    def _found_at(self, check: Aim) -> Steps[list[SceneObject]]:
        """Where they came from says nothing of them now, but their colour does."""
        description, chooser = described(check.thing), self._chooser
        colours = [each.name for each in description.qualifiers if each.relation == "color" and not each.negated]
        wanted = chooser.wanted(f"the {description.noun}", lambda thing: self._is_at(thing, check))
        rooms = [] if check.place in (FLOOR, START, AWAY) else (yield from chooser.rooms(check.place))
        if rooms is None:
            found = yield from self._hands.contents((yield from chooser.place(check.place)), wanted.is_kind)
        else:
            anew = replace(
                wanted, count=quantity(check.thing), rooms=rooms, since=self._control.robot.now(), insist=False
            )
            found = []
            for thing in (yield from search(self._control, anew)):
                found += [thing] * ((yield from verify(self._control, thing)).status == "seen")
        return [
            o for o in found if all(name and o.color_rgb and color_fit(name, o.color_rgb) > 0.5 for name in colours)
        ]

    def _is_at(self, thing: SceneObject, check: Aim) -> bool:
        if check.place == START:
            return thing.box.gap_to(self._memory.start or (math.inf, math.inf)) <= BY_THE_START_M
        return tidiness.on_the_floor(thing) if check.place == FLOOR else self._chooser.lies_at(thing, check.place)
