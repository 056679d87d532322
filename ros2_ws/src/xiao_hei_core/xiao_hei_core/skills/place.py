"""Put what the hand holds on or in a piece of furniture."""

import numpy as np

from xiao_hei_core.geometry import rotation_2d
from xiao_hei_core.ports import ArmResult
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import kind_of
from xiao_hei_core.skills.approach import FIXTURE_GAP_M
from xiao_hei_core.skills.control import Control, Failure, Steps
from xiao_hei_core.skills.reach import reach
from xiao_hei_core.world.world import World

STRETCH_M = 0.5


def place(control: Control, fixture: SceneObject) -> Steps[SceneObject | None]:
    """Gives the thing where it now lies, if the arm says where that is. Any door must be open."""
    action = control.world.objects.destinations.placing_tool(fixture.label)
    for target in (_free_stretches(control.world, fixture) if action == "place" else []) or [fixture]:
        result = yield from reach(control, action, target, FIXTURE_GAP_M)
        if result.failure != "no_space":
            break
    return let_go(control, result, fixture)


def _free_stretches(world: World, fixture: SceneObject) -> list[SceneObject]:
    """Of a counter that has something set in it, such as a sink; the nearest first."""
    box = fixture.box
    inset = [
        each.box
        for each in world.scene().objects
        if fixture.label in kind_of(each.label).set_in and each.box.shared_volume(box)
    ]
    if not inset:
        return []
    along = np.eye(2)[axis := int(np.argmax(box.size[:2]))] * box.size[:2]
    count = max(1, round(box.size[axis] / STRETCH_M))
    middles = box.position[:2] + np.outer((np.arange(count) + 0.5) / count - 0.5, rotation_2d(box.yaw) @ along)
    length, width = (box.size[:2] - along + along / count).tolist()
    stretches = [Box((x, y, box.position[2]), (length, width, box.size[2]), box.yaw) for x, y in middles.tolist()]
    free = [fixture.changed(each) for each in stretches if all(other.gap_to(each.position) for other in inset)]
    return sorted(free, key=world.gap_to)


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
