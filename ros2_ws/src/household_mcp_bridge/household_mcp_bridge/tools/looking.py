"""Tools that take pictures and put boxes on them."""

import math

import numpy as np

from household_mcp_bridge import worklist
from household_mcp_bridge.completion import OBSERVE
from household_mcp_bridge.contract import Refusal, Step
from household_mcp_bridge.entries import entry
from household_mcp_bridge.session import Observation, Session
from household_mcp_bridge.tools import arguments as given
from household_mcp_bridge.tools.handling import navigate_to_object, navigate_to_receptacle
from household_mcp_bridge.tools.moving import camera_offset
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.language import same_kind
from xiao_hei_core.perception import evidence
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import household
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.skills import Arguments, survey
from xiao_hei_core.skills.approach import THERE_M, THING_GAP_M, face_from
from xiao_hei_core.skills.control import Steps
from xiao_hei_core.skills.door import is_open
from xiao_hei_core.skills.verify import verify
from xiao_hei_core.user_files import Json
from xiao_hei_core.world.objects import LISTED

RECENT = 8  # observations that boxes may still be drawn on
MIN_SIDE_PX = 3
EDGE_TURN_DEG = 15
MIN_DRAWN_SCORE = 0.3  # an agent that acts on a box means it, whatever confidence it states


def observe(session: Session, _: Arguments) -> Steps[Json]:
    picture, world = (yield from survey.observe(session.control)), session.world
    session.observed, session.observed_at = session.observed + 1, session.control.actions
    name, latest = f"obs_{session.observed}", [*session.observations.items()][1 - RECENT :]
    session.observations = dict([*latest, (name, Observation(picture, session.goal.lane != "camera-raw-fpv"))])
    if (stop := world.waypoints.here(world.pose)) is not None:
        session.waypoint_of = dict.fromkeys(picture.shown, stop.waypoint_id) | session.waypoint_of
    reply = session.whereabouts() | camera_offset(session) | _findings(session, name)
    return reply if session.goal.lane == "world-public-labels" else reply | _image(session, name)


def view_image(session: Session, wanted: given.Shown) -> Json:
    return _image(session, wanted.observation_id or f"obs_{session.observed}")


def declare_visual_candidates(session: Session, declared: given.Declaration) -> Json:
    observation, perception = _recent(session, declared.observation_id), session.world.perception
    if declared.candidates is not None:
        for candidate in declared.candidates:
            _check(session, observation, candidate)
        drawn = [_draw(session, observation, candidate) for candidate in declared.candidates]
        entries = [thing and entry(session, thing) for thing in drawn]
        return _findings(session, declared.observation_id) | {"declared_candidates": entries}
    if not observation.labelled:
        picture, observation.labelled = observation.picture, True
        perception.add(picture, [each for each in picture.findings.detections if not perception.keeps(each.label)])
        session.objects.note(picture)
    return _findings(session, declared.observation_id)


def navigate_to_visual_candidate(session: Session, candidate: given.ToCandidate) -> Steps[Json]:
    observation = _recent(session, candidate.source_observation_id)
    _check(session, observation, candidate)
    if session.world.held is not None and not session.objects.destinations.is_fixture(_label(candidate.category)):
        raise Refusal("already_holding", "Put down what the hand holds first.")
    if (thing := _draw(session, observation, candidate)) is None:
        hint = "The camera has no depth inside that box. Go nearer, observe, and draw it again."
        raise Refusal("invalid_visual_candidate", hint, OBSERVE)
    public_id = session.public_id(thing)
    if session.objects.is_fixture(thing):
        return navigate_to_receptacle(session, given.Fixture(fixture_id=public_id, candidate_fixture_id=None))
    return navigate_to_object(session, given.Thing(object_id=public_id))


def verify_object(session: Session, wanted: given.Expected) -> Steps[Json]:
    control, world, objects, since = session.control, session.world, session.objects, session.control.robot.now()
    thing = SceneObject(
        object_id=-1, label=_label(wanted.category), **wanted.model_dump(include={"position", "size", "yaw"})
    )
    if wanted.viewpoint is not None:
        yield from face_from(control, Pose2D(*wanted.viewpoint), thing)
    known = next((each for each in objects.at(thing) if each.label == thing.label and objects.is_sure(each)), None)
    thing = known.changed(thing.box) if known and objects.is_portable(thing) else thing
    verdict = yield from verify(control, thing, known is not None, wanted.search_floor)
    reply: Json = {"status": verdict.status} | ({"fallen_to": verdict.fallen_to} if verdict.fallen_to else {})
    if verdict.status == "seen" and (found := verdict.thing) is not None:
        reply |= {"object_id": session.public_id(found)} | found.model_dump(include={"position", "size", "yaw"})
        if objects.destinations.has_door(found.label):
            reply["open"] = bool((yield from is_open(control, found)))
        elif objects.is_portable(found) and world.gap_to(found) <= THING_GAP_M + 2 * THERE_M:
            session.at = found if session.at is None or session.at.box.gap_to(found.position) else session.at
    elif verdict.thing is not None:
        reply["found_instead"] = verdict.thing.label
    around = [each for each in world.scene(LISTED).objects if (each.last_seen or -math.inf) >= since - 0.01]
    around.sort(key=lambda each: (each.label != thing.label, math.dist(each.position, thing.position)))
    shown = [
        entry(session, o) | o.model_dump(include={"color", "position", "size", "yaw"}) | {"room_id": o.room}
        for o in around
    ]
    return session.whereabouts() | reply | {"visible_object_detections": shown}


def correct_label(session: Session, wanted: given.Correction) -> Json:
    held, label = session.world.held, _label(wanted.category)
    if held is not None and wanted.object_id == f"object_{held.object_id}":
        session.world.held = thing = held.changed(label=label, label_scores={}, corrected=True)
        return entry(session, thing) | worklist.destination_options(session)
    thing = session.objects.correct(session.known(wanted.object_id), label)
    session.outcomes.pop(thing.object_id, None)
    return entry(session, thing)


def _image(session: Session, name: str) -> Json:
    camera = _recent(session, name).picture.view.frame.camera
    return {"raw_fpv_observation": {"observation_id": name, "width": camera.width, "height": camera.height}}


def _findings(session: Session, name: str) -> Json:
    observation, objects, held = session.observations[name], session.objects, session.world.held
    shown = [thing for thing in session.world.scene(LISTED).objects if thing.object_id in observation.picture.shown]
    shown = [thing for thing in shown if observation.labelled or thing.object_id in session.drawn]
    shown.sort(key=lambda thing: -thing.confidence)

    def bbox(thing: SceneObject) -> list[int]:
        corners = observation.picture.view.frame.outline_of(thing.box.corners())
        return list(np.r_[corners[:2], corners[2:] - corners[:2]].round().astype(int).tolist())

    loose = [entry(session, o) | {"color": o.color, "bbox": bbox(o)} for o in shown if not objects.is_fixture(o)]
    reply = {
        "source_observation_id": name,
        "detector": session.rig.detector.name,
        "visible_object_detections": loose,
        "visible_fixture_detections": [entry(session, each) for each in shown if objects.is_fixture(each)],
        "held_object_id": held and f"object_{held.object_id}",
    }
    if not session.cleaning:
        return reply
    waiting = [worklist.candidate(session, *each) for each in worklist.pending(session)]
    return reply | {"cleanup_worklist": waiting + worklist.left(session)}


def _recent(session: Session, name: str) -> Observation:
    if name not in session.observations:
        hint = f"{name!r} is not a recent observation, or things have been moved since. Observe again."
        raise Refusal("stale_reference", hint, OBSERVE)
    return session.observations[name]


def _check(session: Session, observation: Observation, candidate: given.Candidate) -> None:
    camera, (x, y, width, height) = observation.picture.view.frame.camera, candidate.image_region.value
    units = f"Give [x, y, width, height] in pixels of the {camera.width}x{camera.height} image."
    if all(0 <= value <= 1 for value in (x, y, width, height)):
        raise Refusal("invalid_visual_candidate", f"The box looks normalised. {units}")
    if min(width, height) < MIN_SIDE_PX:
        raise Refusal("invalid_visual_candidate", f"The box is under {MIN_SIDE_PX} pixels across. {units}")
    if x < 0 or y < 0 or x + width > camera.width or y + height > camera.height:
        raise Refusal("invalid_visual_candidate", f"The box reaches outside the image. {units}")
    for fixture_id in filter(None, (candidate.source_fixture_id, candidate.target_fixture_id)):
        session.known(fixture_id)
    if (_label(candidate.category), (x, y, width, height)) in observation.drawn:
        raise Refusal("already_handled", "That box has been used. Do not send it again.")
    left, up = (x < 1) - (x + width > camera.width - 1), (y < 1) - (y + height > camera.height - 1)
    if (left or up) and not session.objects.destinations.is_fixture(_label(candidate.category)):
        turn = {"yaw_delta_deg": EDGE_TURN_DEG * left, "pitch_delta_deg": EDGE_TURN_DEG * up}
        back = {"yaw_delta_deg": EDGE_TURN_DEG * left, "forward_m": -0.4 * abs(up)}
        step = Step("adjust_camera", turn) if session.control.can("aim") else Step("navigate_to_relative_pose", back)
        raise Refusal("invalid_visual_candidate", "The image's edge cuts it off. Turn, observe, and draw again.", step)


def _draw(session: Session, observation: Observation, candidate: given.Candidate) -> SceneObject | None:
    label, view = _label(candidate.category), observation.picture.view
    x, y, width, height = candidate.image_region.value
    detection = Detection((x, y, x + width, y + height), {label: max(candidate.confidence, MIN_DRAWN_SCORE)})
    observation.drawn.add((label, (x, y, width, height)))
    for thing in evidence.afresh(view, [detection]):
        thing = session.objects.confirm(
            thing.changed(object_id=-1), Pose2D(*view.eye[:2].tolist()), session.objects.at(thing)
        )
        session.drawn.add(thing.object_id)
        observation.picture.shown.add(thing.object_id)
        return thing
    return None


def _label(category: str) -> str:
    """The vocabulary's word for it, if there is one."""
    words = category.lower().replace("_", " ")
    return next((label for label in household() if same_kind(label, words)), words)
