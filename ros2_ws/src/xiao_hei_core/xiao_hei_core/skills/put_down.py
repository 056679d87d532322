"""Free the hand: put what it holds back where it came from, or else on the floor."""

import math

import numpy as np

from xiao_hei_core.ports import ArmCommand
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import UNNAMED
from xiao_hei_core.skills import Arguments, Skill
from xiao_hei_core.skills.approach import THING_GAP_M, approach
from xiao_hei_core.skills.control import Control, Failure, Steps, attempted
from xiao_hei_core.skills.place import let_go, place
from xiao_hei_core.user_files import Json
from xiao_hei_core.world.objects import LISTED
from xiao_hei_core.world.tidiness import on_the_floor, supports

SET_DOWN_M, SPOT_M, SPOTS = 0.6, 0.3, 12


def put_down(control: Control) -> Steps[SceneObject | None]:
    """Gives the thing where it now lies, if the arm says where that is."""
    world, thing = control.world, control.world.held
    assert thing is not None
    if on_the_floor(thing):
        there = thing.label != UNNAMED and not (yield from attempted(approach(control, thing, THING_GAP_M)))
        return (yield from on_floor(control, [thing.position[:2]] * there))
    for support in supports(world, thing)[:1]:
        if support.confidence >= LISTED and not world.objects.destinations.has_door(support.label):
            try:
                return (yield from place(control, support))
            except Failure:
                break
    return (yield from on_floor(control))


def on_floor(control: Control, first: list[tuple[float, float]] | None = None) -> Steps[SceneObject | None]:
    """Beside the base, close to a wall or to furniture, unless one of the `first` spots will do."""
    world, thing = control.world, control.world.held
    assert thing is not None
    grid, turns = world.grids()[0], np.arange(SPOTS) * math.tau / SPOTS
    around = world.pose.xy + SET_DOWN_M * np.c_[np.cos(turns), np.sin(turns)]
    room = grid.sample(grid.clearance(), around) - max(thing.size[:2]) / 2
    for x, y in (*(first or ()), *around[np.argsort(np.where(room > 0, room, np.inf))].tolist()):
        if (
            result := (yield from control.act(ArmCommand("place", Box((x, y, 0.0), (SPOT_M, SPOT_M, 0.0)))))
        ).failure is None:
            break
    world.perception.outdated_before = control.robot.now()
    return let_go(control, result, None)


def _run(control: Control, _: Arguments) -> Steps[Json]:
    if (thing := control.world.held) is None:
        raise Failure("the hand is empty", "hand_empty")
    lying = yield from put_down(control)
    where = {"position": lying.position} if lying else {}
    return {"object_id": f"object_{(lying or thing).object_id}", "held_object_id": None} | where


SKILL = Skill(
    "Free the hand: put the held thing back where it came from, or else on the floor. It needs no destination.",
    Arguments,
    _run,
    handles=True,
)
