"""Have the arm act on something, shifting the base if it stands badly."""

from xiao_hei_core.ports import ArmAction, ArmCommand, ArmResult
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.skills.approach import THERE_M, approach
from xiao_hei_core.skills.control import Control, Steps, attempted

PEERING_GAP_M = 0.6  # from nearer, the board above hides a shelf from the camera
STANCES, PEERING_STANCES = 4, 6  # places that the base tries before the arm gives up; a shelf may open to any side
STAND_ELSEWHERE = ("out_of_reach", "no_line_of_sight")


def reach(control: Control, action: ArmAction, target: SceneObject, gap_m: float) -> Steps[ArmResult]:
    world = control.world
    if world.gap_to(target) > gap_m + 2 * THERE_M:
        yield from approach(control, target, gap_m)
    tried = [world.pose]
    for number in range(1, PEERING_STANCES + 1):
        result = yield from control.act(ArmCommand(action, target.box))
        peer_in = action == "place_inside" and result.failure == "no_line_of_sight"
        stances, next_gap_m = (PEERING_STANCES, PEERING_GAP_M) if peer_in else (STANCES, gap_m * 0.8**number)
        if result.failure not in STAND_ELSEWHERE or number >= stances:
            break
        if (yield from attempted(approach(control, target, next_gap_m, tried, square=peer_in))):
            break
    world.perception.outdated_before = control.robot.now()
    return result
