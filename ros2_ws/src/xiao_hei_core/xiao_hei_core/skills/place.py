"""Put what the hand holds on or in a piece of furniture."""

from xiao_hei_core.ports import ArmResult
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.skills.approach import FIXTURE_GAP_M
from xiao_hei_core.skills.control import Control, Failure, Steps
from xiao_hei_core.skills.reach import reach


def place(control: Control, fixture: SceneObject) -> Steps[SceneObject | None]:
    """Gives the thing where it now lies, if the arm says where that is. Any door must be open."""
    action = control.world.objects.destinations.placing_tool(fixture.label)
    return let_go(control, (yield from reach(control, action, fixture, FIXTURE_GAP_M)), fixture)


def let_go(control: Control, result: ArmResult, fixture: SceneObject | None) -> SceneObject | None:
    world, thing = control.world, control.world.held
    assert thing is not None and control.arm is not None
    if result.failure is not None:
        where = f"at the {fixture.label}" if fixture else "on the floor"
        cause = f"the {thing.label} could not be put {where} ({result.failure.replace('_', ' ')})"
        raise Failure(cause, result.failure, thing=fixture)
    if control.arm.holding():
        raise Failure(f"the hand did not let go of the {thing.label}", "failed")
    world.held = None
    if result.position is None:
        return None
    lying = world.objects.confirm(thing.changed(Box(result.position, thing.size, thing.yaw)), world.pose)
    world.objects.moved.add(lying.object_id)
    return lying
