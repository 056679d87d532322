"""What picking and placing share: leave to use the arm, and a place to stand."""

from household_mcp_bridge.contract import Refusal
from household_mcp_bridge.state import State
from xiao_hei_core.ports import ArmAction, ArmCommand, ArmResult
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.user_files import Json

THING_GAP_M, FIXTURE_GAP_M = 0.65, 0.42  # from a footprint to the base's middle, for an arm that reaches 1 m
PEERING_GAP_M = 0.6  # from nearer, the board above hides a shelf from the camera
STANCES, PEERING_STANCES = 3, 5  # places that the base tries before the arm gives up; a shelf may open to any side
MAX_OPTIONS = 4
STAND_ELSEWHERE = ("out_of_reach", "no_line_of_sight")


def require(state: State, action: ArmAction) -> None:
    if state.goal.intent == "map-build":
        raise Refusal("blocked_capability", "A map build moves nothing. Go on with the waypoints.")
    if not state.motion.can(action):
        raise Refusal("blocked_capability", f"This robot has no arm that can {action}. Report that, and call done.")


def reach(state: State, action: ArmAction, target: SceneObject, gap_m: float) -> ArmResult:
    """Have the arm act, shifting the base if it stands badly."""
    tried = [state.motion.pose()]
    for number in range(1, PEERING_STANCES + 1):
        result = state.motion.act(ArmCommand(action, target.box))
        peer_in = action == "place_inside" and result.failure == "no_line_of_sight"
        stances, next_gap_m = (PEERING_STANCES, PEERING_GAP_M) if peer_in else (STANCES, gap_m * 0.8)
        if result.failure not in STAND_ELSEWHERE or number >= stances:
            break
        if state.approach(target, next_gap_m, tried, square=peer_in):
            break
        state.chores.at = target
    state.sight.recent.clear()
    return result


def destination_options(state: State) -> Json:
    chores = state.chores
    if chores.held is None:
        return {}
    return {"destination_options": [chores.option(each) for each in chores.options(chores.held)[:MAX_OPTIONS]]}
