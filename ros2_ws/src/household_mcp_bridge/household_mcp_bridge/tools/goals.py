"""Tools that hand a whole question or goal to the robot's own agent."""

from household_mcp_bridge.contract import Refusal
from household_mcp_bridge.entries import entry
from household_mcp_bridge.session import Session
from household_mcp_bridge.tools import arguments as given
from xiao_hei_core.errors import InputError
from xiao_hei_core.executive import results
from xiao_hei_core.executive.chore import carry_out
from xiao_hei_core.executive.orders import perform
from xiao_hei_core.executive.plan import Plan, plan_goal
from xiao_hei_core.executive.record import Record
from xiao_hei_core.language.aims import Unclear
from xiao_hei_core.remote.policy import open_policy
from xiao_hei_core.skills.control import Failure, Steps
from xiao_hei_core.user_files import Json

DRIVE_S = 240.0  # after the question's deadline, for the drive that follows the answer


def ask(session: Session, asked: given.Question) -> Steps[Json]:
    """The agent runs the question; this only watches."""
    agent, control, perception = session.agent, session.control, session.world.perception
    session.answered |= asked.question == session.goal.text  # or a refusal would lead to the same call
    session.world.waypoints.leave()
    yield from control.aim(0.0, 0.0)
    try:
        agent.cancel()
        agent.ask(asked.question, anew=True)
    except InputError as error:
        raise Refusal("invalid_arguments", f"question: {error}") from None
    deadline = control.robot.now() + session.settings.nav_task1_max_question_s + DRIVE_S
    keeps, perception.keeps = perception.keeps, lambda _: True  # whatever the lane, it has only the detector
    job = None if agent.is_reading else agent.job
    try:
        while not agent.finished and agent.refusal is None and (control.robot.now() < deadline or agent.answer is None):
            yield
            yield from control.until()
            if (job := job or (None if agent.is_reading else agent.job)) not in (None, agent.job):
                raise Refusal("cancelled", "The robot's owner has given it another task.")
    finally:
        perception.keeps = keeps
        if job in (None, agent.job):
            agent.cancel()
    if agent.answer is None or agent.refusal is not None:
        raise Refusal("invalid_arguments", f"question: {agent.refusal or 'no answer came'}")
    answer = agent.answer.to_json()
    session.answered |= agent.answer.type != "cannot"
    del answer["ranking"]
    if answer["rationale"] in answer["say"]:
        answer["rationale"] = ""
    chosen = session.objects.all().get(answer.get("object_id", -1))
    return session.whereabouts() | {"answer": answer} | (entry(session, chosen) if chosen else {})


def do(session: Session, wanted: given.Chore) -> Steps[Json]:
    session.answered |= wanted.goal == session.goal.text
    try:
        plan = plan_goal(wanted.goal)
    except InputError as error:
        raise unclear(error) from None
    reply, _ = yield from run_plan(session, plan)
    session.answered, status = True, "succeeded" if reply["status"] == "done" else "failed"
    session.undone[wanted.goal] = [*[reply.get("reason", "")] * (status == "failed"), *reply["caveats"]]
    return session.whereabouts() | {"status": status, "say": results.in_words(reply), "caveats": reply["caveats"]}


def run_plan(session: Session, plan: Plan) -> Steps[tuple[Json, Record]]:
    return carry_out(session.control, plan, session.memory, session.goal.intent != "map-build", open_policy)


def unclear(error: InputError) -> Refusal:
    return Refusal("invalid_arguments", f"{error}. {error.question if isinstance(error, Unclear) else ''}")


def perform_order(session: Session, wanted: given.Ordered) -> Steps[Json]:
    """For a plan whose record is elsewhere. It hands back before each act of the arm, so that the record keeps up."""
    control, memory, counted = session.control, wanted.memory.model_copy(deep=True), session.control.actions
    if any(aim.needs_arm for aim in filter(None, [wanted.order.aim])) and wanted.order.action == "carry_out":
        session.require("pick")

    def state() -> Json:
        nonlocal counted
        memory.moves, memory.holding = control.moves, session.world.held is not None
        actions, counted, handled, control.handled = control.actions - counted, control.actions, control.handled, []
        boxes = [{"position": box.position, "size": box.size, "yaw": box.yaw} for box in handled]
        return {"memory": memory.model_dump(mode="json"), "actions": actions, "handled": boxes}

    def save() -> Steps[None]:
        session.unsaved = True
        while session.unsaved:
            yield

    session.meanwhile, control.handled, session.answered = state, [], True
    try:
        said = yield from perform(control, wanted.order, memory, save)
    except Failure as failure:
        return state() | {"status": "failed", "said": str(failure), "final": failure.final}
    except InputError as error:
        raise unclear(error) from None
    return state() | {"said": said}
