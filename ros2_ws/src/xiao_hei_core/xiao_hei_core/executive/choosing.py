"""Which objects some words mean. The choice is kept, so that they go on meaning those after they have been moved."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from xiao_hei_core.executive.bindings import Bindings, Item, is_same
from xiao_hei_core.language.aims import AWAY, FLOOR, HOME, MOVING, NO_OBJECT, START, THIS_ROOM
from xiao_hei_core.language.nouns import room_name
from xiao_hei_core.language.things import described, is_a, may_be_carried, quantity, room_of
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.skills.control import Control, Failure, Steps
from xiao_hei_core.skills.search import Wanted, search
from xiao_hei_core.skills.survey import explore_until, is_partial
from xiao_hei_core.skills.verify import FALLEN_M
from xiao_hei_core.world import tidiness
from xiao_hei_core.world.destinations import among
from xiao_hei_core.world.leads import Lead
from xiao_hei_core.world.wanting import fitting, kind_test, likely_room

SURFACES = ("table", "desk", "counter", "dresser", "nightstand", "bed", "sofa")  # for "take it to the bedroom"

Accept = Callable[[SceneObject], bool]


class Chooser:
    def __init__(self, control: Control, memory: Bindings) -> None:
        self._control, self._world, self._memory = control, control.world, memory
        self.focus: Sequence[str] = ()  # the room that the robot was just sent to, which is searched first

    def known_rooms(self, phrase: str) -> list[str] | None:
        """The ids of the rooms that a phrase names; None if it names no room. Fails if the home has no such room."""
        if phrase in NO_OBJECT:
            here = [self._memory.start_room] if self._memory.start_room else []
            return {HOME: [], THIS_ROOM: here}.get(phrase)
        name, rooms = room_of(phrase), self._world.rooms()
        wanted = name or room_name(phrase.removeprefix("the "))
        found = [each.room_id for each in rooms if wanted in (room_name(each.name), room_name(each.room_id))]
        if name and not found and not is_partial(self._world):
            known = ", ".join(dict.fromkeys(each.name for each in rooms))
            raise Failure(f"the map has no {name}; its rooms are: {known}", final=True)
        return found or ([] if name else None)

    def rooms(self, phrase: str) -> Steps[list[str] | None]:
        """The same, exploring until one is known."""
        unknown = phrase not in NO_OBJECT and self.known_rooms(phrase) == []
        if unknown and not (yield from explore_until(self._control, lambda: self.known_rooms(phrase))):
            raise Failure(f"exploring found no {room_of(phrase)}", "not_found", final=True)
        return self.known_rooms(phrase)

    def rooms_within(self, phrase: str) -> list[str]:
        """Where a description says that its object is; none for anywhere."""
        said = (each for each in described(phrase).qualifiers if each.relation == "room" and not each.negated)
        return [room for each in said for room in self.known_rooms(each.name or "") or ()]

    def is_loose(self, phrase: str) -> bool:
        """Whether it is followed as an item. What is only visited or put on, such as a bowl, is a place."""
        return phrase in self._memory.things or (self._is_moved(phrase) and may_be_carried(described(phrase).noun))

    def place(self, phrase: str, but: Sequence[SceneObject] = ()) -> Steps[SceneObject]:
        """Anything that stays where it is."""
        if but:
            is_usual = self._is_usual(phrase)
            other = self.wanted(phrase, lambda o: is_usual(o) and not any(is_same(o, each) for each in but))
            if other.of_the_whole or not (found := (yield from search(self._control, replace(other, insist=False)))):
                raise Failure(f"nothing else is {phrase}", "not_found")
            self._memory.places[phrase] = found[0]
        elif phrase not in self._memory.places:
            self._memory.places[phrase] = yield from self._one(phrase, self._is_usual(phrase))
        return self._memory.places[phrase]

    def sights(self, phrase: str) -> Steps[list[SceneObject]]:
        """All that "find" must see, of what stays where it is."""
        if quantity(phrase) == 1:
            return [(yield from self.place(phrase))]
        places, stem = self._memory.places, f"{phrase}: "
        if sum(key.startswith(stem) for key in places) < (quantity(phrase) or 1):
            found = yield from self._several(phrase, lambda _: True)
            places |= {f"{stem}{at}": each for at, each in enumerate(found)}
        return [thing for key, thing in places.items() if key.startswith(stem)]

    def things(self, phrase: str) -> Steps[list[Item]]:
        """For "all", any that have come to light since are added."""
        memory, wanted = self._memory, quantity(phrase)
        if phrase not in memory.things or wanted is None:
            if wanted == 1:
                found = [(yield from self._one(phrase, self._is_movable(phrase), self._is_likely(phrase)))]
            else:
                found = yield from self._several(phrase, self._is_movable(phrase), phrase in memory.things)
            numbers = [memory.number_of(self.item(each)) for each in found]
            memory.things[phrase] = list(dict.fromkeys([*memory.things.get(phrase, ()), *numbers]))
        return [memory.items[at] for at in memory.things[phrase]]

    def item(self, thing: SceneObject) -> Item:
        """What lies where one of its kind was taken from, or by where one was lost, is that one."""
        memory = self._memory
        if (known := memory.item_at(thing)) is not None:
            return known
        for item in memory.items:
            if item.owner and item.placed and is_same(item.origin, thing):
                item.now, item.on, item.placed, item.lost = thing, item.origin_on, False, False
                return item
            if item.owner and item.placed and item.lost and not self._world.held and _may_have_fallen(item, thing):
                item.now, item.on, item.placed, item.lost = thing, None, False, False
                return item
        on = next(iter(tidiness.supports(self._world, thing)), None)
        memory.items.append(Item(now=thing, on=on, origin=thing, origin_on=on))
        return memory.items[-1]

    def wanted(self, phrase: str, accept: Accept) -> Wanted:
        description, world = described(phrase), self._world
        world.look_for(
            part.noun for part in description.walk() if not world.objects.destinations.also_called(part.noun)
        )
        return Wanted(
            phrase,
            kind_test(world, description.noun),
            lambda found: self._accepted(fitting(world, description, found), accept),
            small=may_be_carried(description.noun),
            rooms=self.rooms_within(phrase),
            likely_room=likely_room(description),
            since=self._memory.since,
            of_the_whole=description.needs_whole_scene,
            with_support=self._is_moved(phrase),
        )

    def home_of(self, thing: SceneObject, but: Sequence[SceneObject]) -> Steps[SceneObject]:
        """Where a thing belongs: a first choice if a rough search finds one, else whatever fits."""
        world, group = self._world, self._world.objects.destinations.group_of(thing.label)

        def places(found: list[Lead]) -> list[Lead]:
            return self._accepted(
                tidiness.places_for(world, thing, found), lambda o: not any(is_same(o, b) for b in but)
            )

        for kinds in (group.preferred, group.fixtures) if group else ():
            wanted = self._furniture(f"the {kinds[0]}", lambda label, kinds=kinds: among(label, kinds), places)  # type: ignore[misc]
            for found in (yield from search(self._control, replace(wanted, insist=kinds is not group.preferred))):  # type: ignore[union-attr]
                return found
        raise Failure(f"no {'other ' * bool(but)}place is known where a {thing.label} belongs", "not_found", final=True)

    def surface_in(self, rooms: Sequence[str], but: Sequence[SceneObject]) -> Steps[SceneObject | None]:
        def usable(found: list[Lead]) -> list[Lead]:
            return self._accepted(found, lambda each: not any(is_same(each, other) for other in but))

        wanted = self._furniture("a table", lambda label: is_a(label, *SURFACES), usable)
        return next(iter((yield from search(self._control, replace(wanted, rooms=rooms, insist=False)))), None)

    def need_all_reached(self) -> None:
        """For when no other thing can stand in for one that the arm could not get at."""
        for thing in self._memory.unreached[:1]:
            where = f" in the {thing.room}".replace("_", " ") if thing.room else ""
            raise Failure(f"the arm cannot get at the {thing.label}{where}", final=True)

    def lies_at(self, thing: SceneObject, place: str) -> bool:
        if place in (START, FLOOR, AWAY):
            return place == AWAY and not tidiness.out_of_place(self._world, thing)
        if (rooms := self.known_rooms(place)) is not None:
            return thing.room in rooms
        return place in self._memory.places and tidiness.carries(self._memory.places[place], thing)

    def _furniture(
        self, words: str, is_kind: Callable[[str], bool], fits: Callable[[list[Lead]], list[Lead]]
    ) -> Wanted:
        room = likely_room(described(words))
        return Wanted(words, is_kind, fits, small=False, likely_room=room, since=self._memory.since)

    def _accepted(self, found: list[Lead], accept: Accept) -> list[Lead]:
        return [lead for lead in found if not self._memory.is_ruled_out(lead.thing) and accept(lead.thing)]

    def _one(self, phrase: str, accept: Accept, likely: Accept | None = None) -> Steps[SceneObject]:
        anywhere = self.wanted(phrase, accept)
        first = anywhere if likely is None else self.wanted(phrase, lambda each: accept(each) and likely(each))
        tries = [anywhere] if likely is None else [first, anywhere]
        if self.focus and not anywhere.rooms and not anywhere.of_the_whole:
            tries = [*(replace(each, rooms=self.focus, insist=False) for each in tries), *tries]
        for wanted in tries:
            if found := (yield from search(self._control, wanted)):
                return self._not_one_of_many_there(phrase, found[0], replace(anywhere, count=None))
        memory, noun = self._memory, described(phrase).noun
        forgiven = [
            each for each in memory.ruled_out if self._world.objects.is_fixture(each) and is_a(each.label, noun)
        ]
        if forgiven:  # furniture that failed once is tried again, when there is no other
            memory.ruled_out = [each for each in memory.ruled_out if each not in forgiven]
            return (yield from self._one(phrase, accept, likely))
        self.need_all_reached()
        raise Failure(f"{phrase} was not found, though the whole home was searched", "not_found", final=True)

    def _not_one_of_many_there(self, phrase: str, thing: SceneObject, wanted: Wanted) -> SceneObject:
        """Nobody asks for a book to be put on the shelf, meaning one of those on it. The one meant has been missed."""
        if self._needs_no_moving(phrase, thing) and self._memory.item_at(thing) is None:
            alike = [each for each in self._world.scene().objects if wanted.is_kind(each.label)]
            if len(alike) > 1 and described(phrase).is_plain and not described(phrase).any_one:
                raise Failure(f"no {thing.label} was found but those that are there already", "not_found", final=True)
        return thing

    def _several(self, phrase: str, accept: Accept, known: bool = False) -> Steps[list[SceneObject]]:
        count, likely = quantity(phrase), self._is_likely(phrase)
        wanted = replace(self.wanted(phrase, accept), count=None, insist=not known)
        found = yield from search(self._control, wanted)
        if len(found) < (count or 1) and not known:
            self.need_all_reached()
            raise Failure(f"{phrase}: the search found {len(found) or 'none'}", "not_found", final=True)
        return sorted(found, key=lambda each: not likely(each))[:count]

    def _is_moved(self, phrase: str) -> bool:
        return any(aim.thing == phrase and aim.verb in MOVING for aim in self._memory.aims.values())

    def _is_usual(self, phrase: str) -> Accept:
        """A washbasin is "the sink" only if the words, or the step before, lead to the bathroom."""
        rooms, objects = [*self.rooms_within(phrase), *self.focus], self._world.objects

        def is_usual(thing: SceneObject) -> bool:
            washbasin = is_a(thing.label, "sink") and room_name(thing.room or "") == "bathroom"
            on_the_wall = objects.is_fixture(thing) and thing.box.bottom > tidiness.ON_THE_WALL_M
            return not on_the_wall and (not washbasin or thing.room in rooms)

        return is_usual

    def _is_movable(self, phrase: str) -> Accept:
        def is_movable(thing: SceneObject) -> bool:
            # One that lay at the destination all along is no stand-in for one that is out of reach.
            if self._memory.unreached and quantity(phrase) == 1 and self._needs_no_moving(phrase, thing):
                return False
            other = phrase.startswith(("another ", "the other "))
            return self._world.objects.is_portable(thing) and not (other and self._memory.item_at(thing))

        return is_movable

    def _is_likely(self, phrase: str) -> Accept:
        """Of several cups, "the cup" is the one spoken of before, or else the one that lies about."""
        description, world = described(phrase), self._world

        def is_likely(thing: SceneObject) -> bool:
            if (item := self._memory.item_at(thing)) is not None:
                spoken_of = any(self._memory.number_of(item) in each for each in self._memory.things.values())
                return spoken_of and not description.any_one
            lies_about = description.is_plain and not description.any_one and tidiness.has_a_place(world, thing.label)
            return not self._needs_no_moving(phrase, thing) and (not lies_about or tidiness.out_of_place(world, thing))

        return is_likely

    def _needs_no_moving(self, phrase: str, thing: SceneObject) -> bool:
        puts = (aim for aim in self._memory.aims.values() if aim.thing == phrase and aim.verb == "put")
        return any(self.lies_at(thing, aim.place) for aim in puts)


def _may_have_fallen(item: Item, thing: SceneObject) -> bool:
    near = thing.box.gap_to(item.now.position) <= FALLEN_M
    return thing.label == item.now.label and tidiness.on_the_floor(thing) and near
