"""A plan's things and furniture in the world as it is now: finding them again, taking, putting, and doors."""

import math
from collections.abc import Callable
from dataclasses import replace

from xiao_hei_core.executive.bindings import SAME_PLACE_M, Bindings, Item, is_same
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import UNNAMED
from xiao_hei_core.skills.approach import FIXTURE_GAP_M, approach
from xiao_hei_core.skills.control import Control, Failure, Steps, attempted
from xiao_hei_core.skills.door import is_open, work_door
from xiao_hei_core.skills.identify import identify
from xiao_hei_core.skills.look import look, turn_to
from xiao_hei_core.skills.pick import pick
from xiao_hei_core.skills.place import place
from xiao_hei_core.skills.put_down import on_floor, put_down
from xiao_hei_core.skills.search import Wanted, search
from xiao_hei_core.skills.verify import fallen, verify
from xiao_hei_core.world.leads import Lead, leads
from xiao_hei_core.world.tidiness import ROUGH_M, carries, supports

TOUCHING = 0.8  # of the distance at which two boxes touch, since mapped sizes are rough
SHADE = 60.0  # in RGB: how far other light may change a colour
GRASPS = 3  # at a thing that slips, before the attempt has failed
CONTENTS_GAPS_M = (0.7, FIXTURE_GAP_M)


class Hands:
    def __init__(self, control: Control, memory: Bindings, save: Callable[[], Steps[None]]) -> None:
        """`save` runs before each act of the arm, so that a run that is killed knows what it was about."""
        self._control, self._world, self._memory, self._save = control, control.world, memory, save

    @property
    def held(self) -> Item | None:
        world, hand = self._world, self._memory.hand
        item = self._memory.items[hand] if world.held and hand is not None else None
        if item is None or not item.lost:  # one that has been put down is not what is held
            return None
        if world.held and world.held.label == UNNAMED:  # the world is newer than the plan
            world.held = item.now.changed(object_id=world.held.object_id)
        return item

    def current(self, fixture: SceneObject) -> Steps[SceneObject]:
        """The world may be a new one since it was chosen. A first visit measures it."""
        objects = self._world.objects
        known = next(iter(objects.at(fixture)), None) or fixture.changed(object_id=-1)
        found = known if objects.is_confirmed(known) else (yield from identify(self._control, known))
        if found is None or found.label != fixture.label:
            raise Failure(f"from near there is no {fixture.label} where one was seen", "not_there", thing=fixture)
        return found

    def sees(self, item: Item) -> Steps[bool]:
        """Whether it is where it was left."""
        return (yield from self._look_for(item)) == "seen"

    def _look_for(self, item: Item) -> Steps[str]:
        """A verdict's status, opening a door if need be. If it has fallen nearby, that is noted."""
        if item.on is not None and self._has_door(item.on):
            yield from self.open_in_passing(item.on)
        verdict = yield from verify(self._control, item.now, search_floor=item.placed)
        item.lost = verdict.status != "seen"
        if verdict.status == "seen" and verdict.thing:
            item.now = verdict.thing
        elif verdict.fallen_to and not (item.on and carries(item.on, fallen(item.now, verdict.fallen_to), 0)):
            self._take_for(item, fallen(item.now, verdict.fallen_to), None)
        return verdict.status

    def has_just_seen(self, item: Item) -> bool:
        """Whether it was confirmed from where the base still stands."""
        objects = self._world.objects
        known = [each for each in objects.at(item.now) if objects.is_confirmed(each)]
        return not item.lost and any(objects.seen_from.get(each.object_id) == self._world.pose for each in known)

    def locate(self, item: Item) -> Steps[None]:
        """Stand by a thing, and know its place."""
        if self.has_just_seen(item):
            return
        if item.lost or not (yield from self.sees(item)):
            if item.lost:
                yield from self.track_down(item)
            if (status := (yield from self._look_for(item))) == "seen":
                return
            said = f"the {item.now.label} is not where it was seen"
            if not self._memory.has_touched(item) and is_same(item.now, item.origin):
                # A search would only come back to this look-alike.
                raise Failure(said, "nothing_there" if status == "absent" else "unreachable", thing=item.now)
            raise Failure(said)

    def take(self, item: Item) -> Steps[None]:
        """After `locate`."""
        world, memory = self._world, self._memory
        alike = (each for each in world.scene().objects if each.label == item.now.label)
        item.others = [each.position for each in alike if each not in world.objects.at(item.now)]
        memory.hand, memory.meant_for, item.lost = memory.number_of(item), None, True
        yield from self._save()
        for _ in range(GRASPS if memory.careful else 1):
            failure = yield from attempted(pick(self._control, item.now))
            if failure is None or failure.code != "failed":
                break
            yield from self._save()
        item.lost = world.held is not None or (failure is not None and failure.code == "nothing_there")
        if failure is not None:
            raise failure

    def put(self, item: Item, fixture: SceneObject | None) -> Steps[None]:
        """With no fixture, on the floor beside the base."""
        if fixture is not None:
            fixture = yield from self.current(fixture)
            if self._has_door(fixture):
                yield from self.open_in_passing(fixture)
            else:
                yield from approach(self._control, fixture, FIXTURE_GAP_M)
        self._memory.meant_for = fixture
        yield from self._save()
        lying = yield from (on_floor(self._control) if fixture is None else place(self._control, fixture))
        yield from self._lies(item, lying, fixture)

    def free(self) -> Steps[None]:
        """Put what the hand holds back where it came from, or else on the floor."""
        if (held := self._world.held) is None:
            return
        if (item := self.held) is None:
            raise Failure(f"the hand holds a {held.label} that is no part of the plan", final=True)
        self._world.held = item.origin.changed(object_id=held.object_id)
        lying = yield from put_down(self._control)
        yield from self._lies(item, lying, lying and next(iter(supports(self._world, lying)), None))

    def set_door(self, door: SceneObject, open_: bool) -> Steps[None]:
        door = yield from self.current(door)
        yield from self._save()
        if not (open_ and door.object_id in self._world.open_doors):
            yield from work_door(self._control, door, open_)

    def open_in_passing(self, door: SceneObject) -> Steps[None]:
        owner = self._memory.door_owner(door)
        if not any(is_same(door, each) for each in self._memory.ajar) and not (owner and owner[1]):
            self._memory.ajar.append(door)
        if failure := (yield from attempted(self.set_door(door, True))):
            self._memory.ajar = [each for each in self._memory.ajar if not is_same(door, each)]
            raise failure

    def shut_doors(self) -> Steps[None]:
        """Those that were opened in passing."""
        while self._memory.ajar:
            yield from self.set_door(door := self._memory.ajar[0], False)
            if self._memory.careful and (yield from is_open(self._control, (yield from self.current(door)))):
                raise Failure(f"the {door.label} is still open")
            self._memory.ajar.pop(0)

    def track_down(self, item: Item) -> Steps[None]:
        """The likeliest places first: where it came from, where it was to go, and then everywhere."""
        control, memory, label = self._control, self._memory, item.now.label
        meant = memory.meant_for if memory.hand == memory.number_of(item) else None
        if meant is not None:  # under the hand
            above = item.now.changed(replace(item.now.box, position=(*meant.position[:2], meant.box.top + 2 * ROUGH_M)))
            verdict = yield from verify(control, above, search_floor=True)
            if verdict.fallen_to and self._take_for(item, fallen(item.now, verdict.fallen_to), None):
                return
        verdict = yield from verify(control, item.origin)
        if verdict.status == "seen" and verdict.thing and self._take_for(item, verdict.thing, item.origin_on):
            return
        holder = meant or item.on
        for found in (yield from self.contents(holder, lambda each: each == label)) if holder else ():
            where_put = math.dist(found.position, item.now.position) <= SAME_PLACE_M / 2
            if (where_put or _same_colour(found, item.origin)) and self._take_for(item, found, holder):
                return

        def its_like(found: list[Lead]) -> list[Lead]:
            return [o for o in found if _same_colour(o.thing, item.origin) and not self._is_another(item, o.thing)]

        anew = Wanted(f"the {label}", lambda each: each == label, its_like, since=control.robot.now(), insist=False)
        nearby = replace(anew, rooms=[item.origin.room or ""])
        for wanted in (nearby, anew):
            for found in (yield from search(control, wanted)):
                self._take_for(item, found, next(iter(supports(self._world, found)), None))
                return
        raise Failure(f"the {label} is lost: a search of the home does not show it", "not_found", final=True)

    def contents(self, fixture: SceneObject, is_kind: Callable[[str], bool]) -> Steps[list[SceneObject]]:
        """Those things of a kind that a look of their own shows to be on or in a fixture."""
        control, world, found = self._control, self._world, list[SceneObject]()
        fixture = yield from self.current(fixture)
        if self._has_door(fixture):
            yield from self.open_in_passing(fixture)
        for gap_m in CONTENTS_GAPS_M:
            yield from attempted(approach(control, fixture, gap_m, None, square=True))
            yield from turn_to(control, (*fixture.position[:2], min(fixture.box.top, 0.9)))
            yield from look(control)
            for lead in leads(world.objects, is_kind):
                if carries(fixture, lead.thing) and not any(is_same(lead.thing, each) for each in found):
                    verdict = yield from verify(control, lead.thing, known=False)
                    found += [verdict.thing] if verdict.status == "seen" and verdict.thing else []
            if found:
                break
        return found

    def _has_door(self, fixture: SceneObject) -> bool:
        return self._world.objects.destinations.has_door(fixture.label)

    def _lies(self, item: Item, lying: SceneObject | None, fixture: SceneObject | None) -> Steps[None]:
        if lying is not None:  # else the arm did not say where it went
            for other in self._memory.items:
                other.lost |= _displaces(lying, other.now)
            item.now, item.on, item.placed, item.lost, self._memory.meant_for = lying, fixture, True, False, None
        yield from self._save()

    def _is_another(self, item: Item, thing: SceneObject) -> bool:
        others = [
            *item.others,
            *(each.now.position for each in self._memory.items if each is not item and not each.lost),
        ]
        at_origin = math.dist(thing.position, item.origin.position) <= SAME_PLACE_M / 4
        return not at_origin and any(math.dist(thing.position, other) <= SAME_PLACE_M / 2 for other in others)

    def _take_for(self, item: Item, thing: SceneObject, on: SceneObject | None) -> bool:
        """Unless it is known to be another."""
        if not self._is_another(item, thing):
            item.now, item.on, item.placed, item.lost = thing, on, False, False
        return not item.lost


def covers(upper: Item, lower: SceneObject) -> bool:
    """Whether the arm stacked one thing on another."""
    box = upper.now.box
    above = lower.position[2] <= box.bottom + ROUGH_M / 10 and box.bottom <= lower.box.top + lower.size[2] / 2
    return upper.placed and above and math.dist(box.position[:2], lower.position[:2]) < min(box.size[:2]) / 2


def _same_colour(one: SceneObject, other: SceneObject) -> bool:
    return one.color == other.color or math.dist(one.color_rgb or (0, 0, 0), other.color_rgb or (0, 0, 0)) < SHADE


def _displaces(put: SceneObject, other: SceneObject) -> bool:
    """Whether one lies where the other was, which the arm must then have found free."""

    def thickness(thing: SceneObject) -> float:  # an upright thing that was seen only from the front is mapped too thin
        return max(min(thing.size[:2]), min(max(thing.size[:2]) / 2, thing.size[2]))

    level = put.box.bottom < other.position[2] and other.box.bottom < put.position[2]
    return (
        level and math.dist(put.position[:2], other.position[:2]) < TOUCHING * (thickness(put) + thickness(other)) / 2
    )
