"""`ask`: the built-in agent takes the base for one question."""

from contextlib import closing

from household_mcp_bridge.contract import Refusal
from household_mcp_bridge.inventory import Source
from household_mcp_bridge.state import State
from household_mcp_bridge.tools import arguments as given
from xiao_hei_core.agent import Agent
from xiao_hei_core.errors import InputError
from xiao_hei_core.user_files import Json

DRIVE_S = 240.0  # after the question's deadline, for the drive that follows the answer


def ask(state: State, asked: given.Question) -> Json:
    """It shares the run's scene graph and what the sensors have mapped, but not the base map."""
    rig, motion, settings = state.rig, state.motion, state.settings.model_copy(update={"start_from": None})
    before = {track.object_id: track.sightings for track in state.perception.mapper.tracks}
    with closing(Agent(rig.robot, rig.detector, settings, lockstep=rig.lockstep)) as agent:
        for shared in ("atlas", "vocabulary"):
            setattr(agent.perception, shared, getattr(state.perception, shared))
        try:
            agent.ask(asked.question)
        except InputError as error:
            raise Refusal("invalid_arguments", f"question: {error}") from None
        motion.check_free()
        state.chores.at = None
        state.sweep.leave()
        motion.aim(0.0, 0.0)
        deadline = rig.robot.now() + settings.nav_task1_max_question_s + DRIVE_S
        try:
            while not agent.finished and agent.refusal is None and rig.robot.now() < deadline:
                motion.control.progress = agent.problem or agent.phase
                motion.await_health()
                agent.tick()
                motion.check_cancelled()
                rig.wait(1 / settings.vlm_tick_hz)
                motion.note_pose()
        finally:
            tracks = state.perception.mapper.tracks
            seen = [track.object_id for track in tracks if track.sightings > before.get(track.object_id, 0)]
            state.inventory.note(seen, Source(None, None))
            state.inventory.refresh()
        if agent.answer is None:
            raise Refusal("invalid_arguments", f"question: {agent.refusal or 'no answer came'}")
        answer = agent.answer.to_json()
    del answer["ranking"]
    chosen = state.inventory.scene.by_id.get(answer.get("object_id", -1))
    return state.whereabouts() | {"answer": answer} | (state.inventory.entry(chosen) if chosen else {})
