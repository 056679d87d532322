"""Each kind of subtask as skills. An errand begins by looking, so it can be run again at any point."""

from collections.abc import Callable

from xiao_hei_core.executive.bindings import Bindings, Item, is_same
from xiao_hei_core.executive.choosing import Chooser
from xiao_hei_core.executive.handling import Hands
from xiao_hei_core.executive.mess import Mess
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.language.aims import AWAY, FLOOR, START, Aim
from xiao_hei_core.language.things import described, is_a, kinds_meant, quantity
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import kind_of
from xiao_hei_core.skills.approach import FIXTURE_GAP_M, THING_GAP_M, approach
from xiao_hei_core.skills.control import Control, Failure, Steps, attempted
from xiao_hei_core.skills.drive import drive
from xiao_hei_core.skills.look import viewing_gap
from xiao_hei_core.skills.reach import STAND_ELSEWHERE
from xiao_hei_core.skills.survey import enter
from xiao_hei_core.skills.verify import verify
from xiao_hei_core.world import tidiness

# The arm finds the real furniture, which may reach this far beyond what was mapped of it. Not so a unit in a row.
PLACED_SLACK_M = 0.4
BY_THE_START_M = 1.0
TIDYING = ("tidy", "clear")


class Errands:
    def __init__(self, control: Control, memory: Bindings, save: Callable[[], Steps[None]]) -> None:
        self.control, self.world, self.memory = control, control.world, memory
        self.chooser, self.hands = Chooser(control, memory), Hands(control, memory, save)
        self.mess = Mess(control, memory, self.chooser)

    def run(self, subtask_id: str, aim: Aim) -> Steps[str]:
        """Gives what was done, by the arm's and the base's own account."""
        memory, order = self.memory, list(self.memory.aims)
        before = memory.aims[order[order.index(subtask_id) - 1]] if subtask_id in order[1:] else None
        self.chooser.focus = (self.chooser.known_rooms(before.place) or ()) if before and before.verb == "go" else ()
        if aim.verb in ("go", "wait", "find"):
            yield from self.go(aim.place or aim.thing)
            return f"arrived at {aim.place or aim.thing}"
        if aim.verb in ("open", "close"):
            door = yield from self.chooser.place(aim.place)
            memory.doors.append((door, subtask_id, aim.verb == "open"))
            memory.ajar = [each for each in memory.ajar if not is_same(each, door)]
            yield from self.hands.set_door(door, aim.verb == "open")
            return f"{'opened' if aim.verb == 'open' else 'closed'} {aim.place}"
        work = self._tidy if aim.verb in TIDYING else self._put if aim.verb == "put" else self._take
        moved = yield from work(subtask_id, aim)
        if aim.verb in TIDYING or quantity(aim.thing) is None:
            self.chooser.need_all_reached()
        if aim.verb in TIDYING and (doubts := self.mess.doubts(aim)):
            raise Failure(f"the robot cannot tell {', nor '.join(doubts)}", final=True)
        memory.unreached.clear()
        return ", ".join(moved) or "nothing had to be moved"

    def go(self, place: str) -> Steps[None]:
        control, world = self.control, self.world
        if place == START:
            assert self.memory.start is not None
            start = Pose2D(*self.memory.start)
            yield from drive(control, start._replace(yaw=world.pose.bearing_to(start)), "driving back")
        elif (rooms := (yield from self.chooser.rooms(place))) is not None:
            if rooms and getattr(world.room_at(world.pose), "room_id", None) not in rooms:
                yield from enter(control, rooms[0])
        elif self.chooser.is_loose(place):
            for item in (yield from self.chooser.things(place)):
                if self.hands.held is not item:
                    yield from self.hands.locate(item)
        else:
            for thing in (yield from self.chooser.sights(place)):
                thing = yield from self.hands.current(thing)
                gap_m = (
                    FIXTURE_GAP_M if world.objects.is_fixture(thing) else viewing_gap(control, thing.box, THING_GAP_M)
                )
                yield from approach(control, thing, gap_m)

    def is_placed(self, item: Item, aim: Aim) -> bool:
        """By what the plan remembers."""
        memory, on = self.memory, item.on
        if item.lost or self.hands.held is item:
            return False
        if aim.place == FLOOR:
            return tidiness.on_the_floor(item.now)
        if aim.place == START:
            return item.now.box.gap_to(memory.start or ()) <= BY_THE_START_M
        stands_free = (
            on and (max(on.size[:2]) > tidiness.UNIT_M or kind_of(on.label).contains) and not kind_of(on.label).set_in
        )
        slack = PLACED_SLACK_M if item.placed and stands_free else tidiness.ROUGH_M / 2
        rests = on is not None and tidiness.carries(on, item.now, slack, item.placed)
        if aim.verb in TIDYING or aim.place == AWAY:
            cleared = aim.verb == "clear" and on and is_same(on, memory.places.get(aim.place, on))
            return bool(on and rests and not cleared and tidiness.belongs_at(self.world, item.now, on))
        if (rooms := self.chooser.known_rooms(aim.place)) is not None:
            return item.now.room in rooms
        if (fixture := memory.places.get(aim.place)) is None:
            return False
        # "The counter" may since have come to mean another, that had room for the next thing.
        alike = on and on.label == fixture.label and (described(aim.place).is_plain or on.box.iou(fixture.box))
        return rests if item.placed and alike else tidiness.carries(fixture, item.now, exact=item.placed)

    def may_take_over(self, item: Item, subtask_id: str) -> bool:
        """Tidying undoes what an earlier subtask did, but not what a later one has done since."""
        order = list(self.memory.aims)
        return item.owner not in order or subtask_id not in order or order.index(item.owner) <= order.index(subtask_id)

    def adopt_held(self, phrase: str) -> Item:
        """Someone else has put a thing in the hand."""
        memory, noun, held = self.memory, described(phrase).noun, self.world.held
        assert held is not None
        if len(memory.things.get(phrase, ())) != 1:
            kind = next(iter(kinds_meant(noun)), kind_of(noun))
            size = (kind.long[0], kind.short[0], kind.tall[0])
            thing = held if is_a(held.label, noun) else held.changed(label=kind.label, size=size)
            memory.items.append(Item(now=thing, origin=thing))
            memory.things[phrase] = [len(memory.items) - 1]
        memory.hand = memory.things[phrase][0]
        memory.items[memory.hand].lost = True
        return memory.items[memory.hand]

    def replan(self, failure: Failure) -> None:
        """Let the words that meant the object that will not do mean another."""
        memory, unusable = self.memory, failure.thing
        if unusable is None or memory.is_ruled_out(unusable):
            return
        memory.ruled_out.append(unusable)
        memory.replans.append(f"another {unusable.label} is sought: {failure}")
        if failure.code == "nothing_there":
            memory.add_caveat(f"what looked like a {unusable.label} was left, since there was nothing to take")
        memory.places = {words: each for words, each in memory.places.items() if not is_same(each, unusable)}
        for at, item in enumerate(memory.items):
            if is_same(item.now, unusable) and self.hands.held is not item:
                memory.unreached += [unusable] * (failure.code in (*STAND_ELSEWHERE, "unreachable"))
                item.owner, item.lost = "", True
                memory.things = {words: [n for n in some if n != at] for words, some in memory.things.items()}
                memory.things = {w: some for w, some in memory.things.items() if len(some) >= (quantity(w) or 1)}

    def _take(self, subtask_id: str, aim: Aim) -> Steps[list[str]]:
        [item] = yield from self._things(subtask_id, aim)
        yield from self._hold(item)
        if aim.verb == "fetch":
            yield from self.go(START)
        return [f"holding the {item.now.label}"]

    def _put(self, subtask_id: str, aim: Aim) -> Steps[list[str]]:
        if aim.place not in (FLOOR, START, AWAY) and (yield from self.chooser.rooms(aim.place)) is None:
            yield from self.chooser.place(aim.place)  # before anything is picked up that has nowhere to go
        return (yield from self._carry((yield from self._things(subtask_id, aim)), aim))

    def _tidy(self, subtask_id: str, aim: Aim) -> Steps[list[str]]:
        # What an earlier attempt lost comes first, or the search would take it for a further thing.
        moved = yield from self._carry(self.memory.owned_by(subtask_id), aim)
        for thing in (yield from self.mess.find(aim, self.memory.since)):
            if self.may_take_over(item := self.chooser.item(thing), subtask_id):
                item.owner = subtask_id
        return moved + (yield from self._carry(self.memory.owned_by(subtask_id), aim))

    def _things(self, subtask_id: str, aim: Aim) -> Steps[list[Item]]:
        held, description = self.world.held, described(aim.thing)
        if held and self.hands.held is None and is_a(held.label, description.noun):
            self.adopt_held(aim.thing)
        if aim.thing not in self.memory.things:
            for part in [*description.walk()][1:]:
                if self.world.objects.destinations.has_door(part.noun):  # what is in it shows only once it is open
                    door = yield from self.chooser.place(f"the {part.noun}")
                    yield from self.hands.contents(door, self.chooser.wanted(aim.thing, bool).is_kind)
        items = yield from self.chooser.things(aim.thing)
        for item in items:
            item.owner = subtask_id
        return items

    def _carry(self, items: list[Item], aim: Aim) -> Steps[list[str]]:
        """One that has nowhere to go does not keep the others from theirs."""
        moved, stuck, left = [], [], list(items)
        while left:
            pose = self.world.pose
            left.sort(
                key=lambda o: (self.hands.held is not o, not tidiness.on_the_floor(o.now), o.now.box.gap_to(pose))
            )
            if self.is_placed(item := left.pop(0), aim) or (aim.verb in TIDYING and (yield from self._is_gone(item))):
                continue
            if (failure := (yield from attempted(self._move(item, aim)))) and not failure.final:
                raise failure
            stuck += [str(failure)] if failure else []
            moved.append(f"put the {item.now.label} at the {item.on.label if item.on else 'floor'}")
            if not failure and self.memory.careful and (len(items) > 1 or aim.verb in TIDYING):
                if not item.lost and not (yield from self.hands.sees(item)):
                    raise Failure(f"the arm said that it had {moved[-1]}, but a look did not show it there")
                yield from self.hands.shut_doors()
        if stuck:
            raise Failure("; ".join(stuck), final=True)
        return moved

    def _is_gone(self, item: Item) -> Steps[bool]:
        """What the hand has never touched is not sought all over the home: the room's last search will show it."""
        if item.lost or self.memory.has_touched(item) or self.world.held:
            return False
        if self.hands.has_just_seen(item) or (yield from verify(self.control, item.now)).status != "absent":
            return False
        item.owner, item.lost = "", True
        return True

    def _move(self, item: Item, aim: Aim) -> Steps[None]:
        """Furniture that is full costs no retry: the thing stays in the hand while the others are tried, once each."""
        memory, full = self.memory, list[SceneObject]()
        fixture = yield from self._destination(item, aim, full)
        if self.hands.held is not item:
            yield from self.hands.free()
            yield from self.hands.locate(item)
            if self.is_placed(item, aim):
                return
        yield from self._hold(item)
        if fixture is None and aim.place != FLOOR:
            yield from self.go(aim.place)
        while failure := (yield from attempted(self.hands.put(item, fixture))):
            if fixture is None or failure.code not in ("no_space", *STAND_ELSEWHERE) or not memory.careful:
                raise failure
            full.append(fixture)
            memory.replans.append(f"another {fixture.label} is sought: {failure}")
            try:
                fixture = yield from self._destination(item, aim, full)
            except Failure:
                raise Failure(str(failure), failure.code, final=failure.code == "no_space") from None
        if fixture is not None and not item.lost and not self.is_placed(item, aim):
            raise Failure(f"the {item.now.label} came to rest beside the {fixture.label}", thing=fixture)

    def _hold(self, item: Item) -> Steps[None]:
        if self.hands.held is not item:
            yield from self.hands.free()
            yield from self.hands.locate(item)
            yield from self.hands.take(item)
            yield from self.hands.shut_doors()

    def _destination(self, item: Item, aim: Aim, but: list[SceneObject]) -> Steps[SceneObject | None]:
        if aim.verb in TIDYING or aim.place == AWAY:
            cleared = [(yield from self.chooser.place(aim.place))] if aim.verb == "clear" else []
            return (yield from self.chooser.home_of(item.now, [*cleared, *but]))
        if aim.place in (FLOOR, START):
            return None
        if (rooms := (yield from self.chooser.rooms(aim.place))) is not None:
            return (yield from self.chooser.surface_in(rooms, but))
        return (yield from self.chooser.place(aim.place, but))
