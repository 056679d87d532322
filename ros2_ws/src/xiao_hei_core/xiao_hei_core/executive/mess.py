"""What lies about in a room that is to be tidied, or on furniture that is to be cleared."""

from xiao_hei_core.executive.bindings import Bindings
from xiao_hei_core.executive.choosing import Chooser
from xiao_hei_core.language.aims import Aim
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import UNNAMED
from xiao_hei_core.skills.control import Control, Steps, attempted
from xiao_hei_core.skills.identify import identify
from xiao_hei_core.skills.search import Wanted, search
from xiao_hei_core.world import tidiness
from xiao_hei_core.world.leads import Lead, on_open_floor, rejections


class Mess:
    def __init__(self, control: Control, memory: Bindings, chooser: Chooser) -> None:
        self._control, self._world, self._memory, self._chooser = control, control.world, memory, chooser

    def find(self, aim: Aim, since: float) -> Steps[list[SceneObject]]:
        """By pictures taken `since` then."""
        world, memory = self._world, self._memory
        top = (yield from self._chooser.place(aim.place)) if aim.verb == "clear" else None
        rooms = [top.room or ""] if top else (yield from self._chooser.rooms(aim.place)) or []

        def lies_about(thing: SceneObject) -> bool:
            on_top = top and tidiness.carries(top, thing, tidiness.ROUGH_M) and world.objects.is_portable(thing)
            return bool(on_top) if top else tidiness.out_of_place(world, thing)

        def strays(found: list[Lead]) -> list[Lead]:
            return [each for each in found if lies_about(each.thing) and not memory.is_ruled_out(each.thing)]

        wanted = Wanted(
            "what is out of place",
            lambda label: tidiness.has_a_place(world, label),
            strays,
            count=None,
            rooms=rooms,
            since=since,
            insist=False,
            area=top and top.box.footprint,
            with_support=not top,
        )
        found = yield from search(self._control, wanted)
        if not top and (yield from self._name_what_is_on_the_floor(rooms)):
            found = yield from search(self._control, wanted)
        for thing in (each for each in world.scene().objects if top and lies_about(each)):
            if not tidiness.has_a_place(world, thing.label):
                memory.add_caveat(f"the {thing.label} was left on {aim.place}, since no other place is known for it")
        return [each for each in found if not tidiness.may_be_an_ornament(world, each)]

    def doubts(self, aim: Aim) -> list[str]:
        """What looks from near could not settle, to follow "cannot tell"."""
        world, found = self._world, []
        top = self._memory.places.get(aim.place) if aim.verb == "clear" else None
        rooms = None if top else self._chooser.known_rooms(aim.place)
        for thing in world.scene().objects:
            if not (tidiness.carries(top, thing) if top else not rooms or thing.room in rooms):
                continue
            where = f"on {aim.place}" if top else f"in the {thing.room}".replace("_", " ")
            if thing.label == UNNAMED and tidiness.on_the_floor(thing):
                found.append(f"what the {thing.color} thing on the floor {where} is")
            elif tidiness.may_be_an_ornament(world, thing) and tidiness.out_of_place(world, thing):
                found.append(f"whether the {thing.color} thing {where} is a {' or a '.join([*thing.label_scores][:2])}")
        return found

    def _name_what_is_on_the_floor(self, rooms: list[str]) -> Steps[bool]:
        """A doubtful thing may be mess, whatever it was first taken for. Says whether there was any."""
        objects = self._world.objects
        things = [each for each in objects.all().values() if not rooms or each.room in rooms]
        things = [o for o in things if objects.is_portable(o) and not objects.is_sure(o) and not rejections(objects, o)]
        for thing in (things := [each for each in things if on_open_floor(objects, each)]):
            yield from attempted(identify(self._control, thing))
        return bool(things)
