"""Take a thing into the hand."""

from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import UNNAMED
from xiao_hei_core.skills.approach import THING_GAP_M
from xiao_hei_core.skills.control import Control, Failure, Steps
from xiao_hei_core.skills.reach import reach
from xiao_hei_core.world.leads import rejections

SLIPS = ("failed", "stopped")


def pick(control: Control, thing: SceneObject) -> Steps[None]:
    control.reaching_for = thing
    failure = (yield from reach(control, "pick", thing, THING_GAP_M)).failure
    feel_hand(control)
    if failure == "nothing_there":
        control.world.objects.reject(thing)
        mistaken = rejections(control.world.objects, thing) > 1  # such as a part of some furniture
        raise Failure(f"the hand found no {thing.label} there", failure, thing=thing if mistaken else None)
    if failure in SLIPS or (failure is None and control.world.held is None):
        raise Failure(f"the {thing.label} slipped from the hand", failure or "failed")
    if failure is not None:
        raise Failure(f"the arm cannot take the {thing.label} ({failure})", failure, thing=thing)


def feel_hand(control: Control) -> None:
    """The arm has the last word: a grasp may have ended after it was called off, or have slipped since."""
    world, arm = control.world, control.arm
    if arm is None or not arm.actions() or arm.holding() == (world.held is not None):
        return
    taken, control.reaching_for = control.reaching_for, None
    if world.held is not None:
        world.held = None
    elif taken is None:
        world.held = SceneObject(object_id=world.objects.new_id(), label=UNNAMED, position=(0, 0, 0), size=(0.1,) * 3)
    else:
        world.held = taken
        for each in world.objects.at(taken):
            world.objects.forget(each)
