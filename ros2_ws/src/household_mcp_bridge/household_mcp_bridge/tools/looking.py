"""Tools that take pictures and put boxes on them."""

from household_mcp_bridge.completion import worklist
from household_mcp_bridge.contract import Refusal, Step
from household_mcp_bridge.sight import Observation
from household_mcp_bridge.state import State
from household_mcp_bridge.tools import arguments as given
from household_mcp_bridge.tools.moving import camera_offset
from household_mcp_bridge.tools.picking import navigate_to_object
from household_mcp_bridge.tools.placing import navigate_to_receptacle
from xiao_hei_core.language import same_kind
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import household
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.user_files import Json

MIN_SIDE_PX = 3
EDGE_TURN_DEG = 15
MIN_DRAWN_SCORE = 0.3  # an agent that acts on a box means it, whatever confidence it states


def observe(state: State, _: given.Nothing) -> Json:
    observation = state.observe()
    reply = state.whereabouts() | camera_offset(state) | _findings(state, observation)
    if state.goal.lane != "world-public-labels":
        camera = observation.frame.camera
        picture = {"observation_id": observation.observation_id, "width": camera.width, "height": camera.height}
        reply["raw_fpv_observation"] = picture
    return reply


def declare_visual_candidates(state: State, declared: given.Declaration) -> Json:
    observation = _recent(state, declared.observation_id)
    if declared.candidates is not None:
        for candidate in declared.candidates:
            _check(state, observation, candidate)
        drawn = [_draw(state, observation, candidate) for candidate in declared.candidates]
        entries = [thing and state.inventory.entry(thing) for thing in drawn]
        return _findings(state, observation) | {"declared_candidates": entries}
    if not observation.labelled:
        found = state.sight.detect(observation.frame)
        state.sight.add(observation, [each for each in found if not state.inventory.names_fixture(each.label)])
        state.take_in(observation)
        observation.labelled = True
    return _findings(state, observation)


def navigate_to_visual_candidate(state: State, candidate: given.ToCandidate) -> Json:
    observation = _recent(state, candidate.source_observation_id)
    _check(state, observation, candidate)
    is_fixture = state.inventory.names_fixture(_label(candidate.category))
    if state.chores.held is not None and not is_fixture:
        raise Refusal("already_holding", "Put down what the hand holds first.", state.chores.next_step())
    if (thing := _draw(state, observation, candidate)) is None:
        hint = "The camera has no depth inside that box. Go nearer, observe, and draw it again."
        raise Refusal("invalid_visual_candidate", hint, Step("observe", {}))
    public_id = state.inventory.public_id(thing)
    if state.inventory.is_fixture(thing):
        return navigate_to_receptacle(state, given.Fixture(fixture_id=public_id, candidate_fixture_id=None))
    return navigate_to_object(state, given.Thing(object_id=public_id))


def _findings(state: State, observation: Observation) -> Json:
    inventory, held = state.inventory, state.chores.held
    shown = [thing for thing in inventory.scene.objects if thing.object_id in observation.shown]
    if not observation.labelled:
        shown = [thing for thing in shown if thing.object_id in inventory.vouched]
    shown.sort(key=lambda thing: (not state.chores.out_of_place(thing), -thing.confidence))
    entries = [inventory.entry(thing) | {"color": thing.color, "bbox": observation.bbox(thing.box)} for thing in shown]
    reply = {
        "source_observation_id": observation.observation_id,
        "detector": state.rig.detector.name,
        "visible_object_detections": [entry for entry in entries if "object_id" in entry],
        "visible_fixture_detections": [entry for entry in entries if "object_id" not in entry],
        "held_object_id": held and f"object_{held.object_id}",
    }
    return reply | {"cleanup_worklist": worklist(state)} if state.goal.intent == "cleanup" else reply


def _recent(state: State, observation_id: str) -> Observation:
    if observation_id not in state.sight.recent:
        hint = f"{observation_id!r} is not a recent observation, or things have been moved since. Observe again."
        raise Refusal("stale_reference", hint, Step("observe", {}))
    return state.sight.recent[observation_id]


def _check(state: State, observation: Observation, candidate: given.Candidate) -> None:
    camera, (x, y, width, height) = observation.frame.camera, candidate.image_region.value
    units = f"Give [x, y, width, height] in pixels of the {camera.width}x{camera.height} image."
    if all(0 <= value <= 1 for value in (x, y, width, height)):
        raise Refusal("invalid_visual_candidate", f"The box looks normalised. {units}")
    if min(width, height) < MIN_SIDE_PX:
        raise Refusal("invalid_visual_candidate", f"The box is under {MIN_SIDE_PX} pixels across. {units}")
    if x < 0 or y < 0 or x + width > camera.width or y + height > camera.height:
        raise Refusal("invalid_visual_candidate", f"The box reaches outside the image. {units}")
    for fixture_id in filter(None, (candidate.source_fixture_id, candidate.target_fixture_id)):
        state.known(fixture_id)
    if (_label(candidate.category), (x, y, width, height)) in observation.drawn:
        raise Refusal("already_handled", "That box has been used. Do not send it again.")
    left, up = (x < 1) - (x + width > camera.width - 1), (y < 1) - (y + height > camera.height - 1)
    if (left or up) and not state.inventory.names_fixture(_label(candidate.category)):
        turn = {"yaw_delta_deg": EDGE_TURN_DEG * left, "pitch_delta_deg": EDGE_TURN_DEG * up}
        back = {"yaw_delta_deg": EDGE_TURN_DEG * left, "forward_m": -0.4 * abs(up)}
        step = Step("adjust_camera", turn) if state.motion.can("aim") else Step("navigate_to_relative_pose", back)
        raise Refusal("invalid_visual_candidate", "The image's edge cuts it off. Turn, observe, and draw again.", step)


def _draw(state: State, observation: Observation, candidate: given.Candidate) -> SceneObject | None:
    label, (x, y, width, height) = _label(candidate.category), candidate.image_region.value
    detection = Detection((x, y, x + width, y + height), {label: max(candidate.confidence, MIN_DRAWN_SCORE)})
    found = state.sight.add(observation, [detection])
    observation.drawn.add((label, (x, y, width, height)))
    state.inventory.vouched |= found
    state.take_in(observation)
    return state.inventory.scene.by_id.get(min(found)) if found else None


def _label(category: str) -> str:
    """The vocabulary's word for it, if there is one."""
    words = category.lower().replace("_", " ")
    return next((label for label in household() if same_kind(label, words)), words)
