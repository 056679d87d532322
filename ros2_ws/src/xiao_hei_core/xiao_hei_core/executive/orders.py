"""The robot's side of a plan: one order at a time."""

from collections.abc import Callable

from xiao_hei_core.executive.bindings import Bindings, Order
from xiao_hei_core.executive.checks import Checker
from xiao_hei_core.executive.errands import Errands
from xiao_hei_core.language.aims import NO_OBJECT
from xiao_hei_core.scene.vocabulary import UNNAMED
from xiao_hei_core.skills.control import Control, Failure, Steps
from xiao_hei_core.skills.look import fresh_frame


def _unsaved() -> Steps[None]:
    yield from ()


def perform(
    control: Control, order: Order, memory: Bindings, save: Callable[[], Steps[None]] = _unsaved
) -> Steps[str | None]:
    """Gives what was done, or for a check what is wrong. `memory` is kept current, whichever way it ends."""
    errands, world, aim = Errands(control, memory, save), control.world, order.aim
    closely, world.perception.closely = world.perception.closely, any(each.needs_arm for each in memory.aims.values())
    try:
        if order.action == "prepare":
            yield from _prepare(errands)
        elif order.action == "make_safe":  # what the plan means the hand to hold stays in it
            held = errands.hands.held
            if held and not (aim and (held.owner != order.subtask_id or aim.verb == "hold")):
                yield from errands.hands.free()
            yield from errands.hands.shut_doors()
        elif aim is not None and order.action == "check":
            return (yield from Checker(errands).fault(order.subtask_id, aim, order.ours))
        elif aim is not None and order.action == "go_to":
            yield from errands.go(aim.place)
        elif aim is not None:
            done = yield from errands.run(order.subtask_id, aim)
            if not memory.careful:
                yield from errands.hands.shut_doors()
            return done
        return None
    except Failure as failure:
        errands.replan(failure)
        raise
    finally:
        world.perception.closely, memory.moves, memory.holding = closely, control.moves, world.held is not None
        while world.unseen:
            memory.add_caveat(world.unseen.pop(0))


def _prepare(errands: Errands) -> Steps[None]:
    """Before any motion."""
    control, world, memory = errands.control, errands.world, errands.memory
    control.halt()
    memory.since = (yield from fresh_frame(control)).stamp
    if errands.hands.held is None and world.held is not None and world.held.label == UNNAMED:
        raise Failure("the hand holds something that the robot does not know")
    if memory.start is None:
        memory.start, memory.start_room = world.pose[:2], getattr(world.room_at(world.pose), "room_id", None)
    for phrase in (each for aim in memory.aims.values() for each in (aim.thing, aim.place) if each not in NO_OBJECT):
        if errands.chooser.known_rooms(phrase) is None:
            errands.chooser.rooms_within(phrase)
