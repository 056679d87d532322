"""A plan as a skill: choose the next subtask, have it done, verify it, and recover."""

import logging
from collections.abc import Callable, Sequence

from xiao_hei_core.executive import results
from xiao_hei_core.executive.attempts import Attempt, OpenPolicy, Perform, Worker
from xiao_hei_core.executive.bindings import Order
from xiao_hei_core.executive.plan import Plan, Subtask
from xiao_hei_core.executive.record import Begun, Record, now
from xiao_hei_core.language.aims import START, Aim, Unclear
from xiao_hei_core.language.checks import read_check
from xiao_hei_core.skills.control import Failure, Halt, Steps, attempted
from xiao_hei_core.user_files import Json

MAX_DRIFTS = 3  # of one subtask; after that someone is undoing it on purpose
_WHEREABOUTS = ("wait", "fetch")  # states of the base itself, which a look at another state disturbs
_CHECK_THE_ROBOT = "Can you check the robot, and then resume the run?"

logger = logging.getLogger(__name__)


class Runner:
    """`perform` has an order carried out with `record.progress.memory`, by a robot here or behind a bridge."""

    def __init__(
        self,
        plan: Plan,
        record: Record,
        perform: Perform,
        open_policy: OpenPolicy,
        has_arm: Callable[[], Steps[bool]],
        verify: bool = True,
    ) -> None:
        """Without `verify` each subtask is tried once and believed, which serves only as a baseline."""
        self._plan, self._record, self._progress, self._verify = plan, record, record.progress, verify
        self._perform, self._open_policy, self._has_arm = perform, open_policy, has_arm
        self._by_id = {each.subtask_id: each for each in plan.subtasks}
        self._worker = Worker(perform, open_policy, self._note)
        self._seen_at: dict[str, int] = {}  # the count of moves when a subtask was last seen to hold
        self._policy_runs = 0

    def run(self, step: bool = False, stand_in: bool = False) -> Steps[Json]:
        """With `step`, hand the next subtask out. With `stand_in`, do the one handed out last, as nobody else can."""
        may_move = False
        try:
            yield from self._check_safety()
            may_move = True
            return (yield from self._run(step, stand_in))
        except Unclear as unclear:
            question, reason = unclear.question, str(unclear)
        except Failure as failure:
            self._close_attempt(Attempt("failed", "not_run", failure))
            question, reason = _CHECK_THE_ROBOT, str(failure)
        except Halt as halt:
            self._close_attempt(Attempt("halted", "not_run", Failure(str(halt))))
            question, reason, may_move = _CHECK_THE_ROBOT, f"the run was halted: {halt}", False
        try:
            if may_move and self._progress.attempts:
                yield from self._perform(Order(action="make_safe"))
        except (Failure, Halt) as failure:
            reason += f". The robot is stopped, but could not tidy up after itself: {failure}"
        self._progress.asked = True
        self._note("ask_human", None, reason)
        return results.ask_human(question, reason)

    @property
    def _moves(self) -> int:
        return self._progress.memory.moves + self._policy_runs

    def _run(self, step: bool, stand_in: bool) -> Steps[Json]:
        plan, review = self._plan, not step and bool(self._progress.attempts)
        if self._progress.begun is not None:
            yield from self._take_up(self._progress.begun, stand_in)
        while True:
            subtask = next((each for each in plan.subtasks if each.subtask_id not in self._progress.done), None)
            if subtask is None or (review and not self._is_carrying()):
                review = False
                if (yield from self._still_hold(plan.subtasks)) and subtask is None:
                    yield from self._require(plan.completion_criteria, "the goal's completion criterion")
                    if (yield from self._still_hold(plan.subtasks[-1:])):  # looking at those may have moved the base
                        return results.done(plan, self._verify)
            elif (yield from self._is_ready(subtask)) and not (yield from self._holds_already(subtask)):
                self._begin(subtask, handed_out=step)
                if step:
                    return results.delegation(subtask, self._progress)
                self._conclude(subtask, (yield from self._attempt(subtask)))

    def _check_safety(self) -> Steps[None]:
        progress, memory = self._progress, self._progress.memory
        if progress.attempts and not (progress.begun and progress.begun.handed_out):
            self._note("resume", None, "a person resumed the run" if progress.asked else "taken up again")
        if progress.asked:
            progress.asked, progress.misses, progress.drifts = False, {}, {}
            memory.ruled_out, memory.unreached, memory.caveats = [], [], []
        memory.aims |= {name: each.check if each.policy else each.order for name, each in self._by_id.items()}
        memory.careful, has_arm = self._verify, (yield from self._has_arm())
        for subtask in self._plan.subtasks:
            if subtask.policy is None and subtask.order.needs_arm and not has_arm:
                raise Unclear(f"this robot has no arm that can {subtask.prompt}", "Can you do that part yourself?")
            if subtask.policy is not None and subtask.subtask_id not in progress.done:
                with self._open_policy(subtask):  # which makes sure that it answers and can be stopped
                    pass
        if failure := (yield from attempted(self._perform(Order(action="prepare")))):
            question = "Which room do you mean?" if failure.final else _CHECK_THE_ROBOT
            raise Unclear(f"before starting: {failure}", question)

    def _take_up(self, begun: Begun, stand_in: bool) -> Steps[None]:
        """An attempt that another process began."""
        subtask, key = self._by_id[begun.subtask_id], (begun.subtask_id, begun.attempt_index)
        if any((each["subtask_id"], each["attempt_index"]) == key for each in self._record.attempts):
            # Killed between the log's line and the note of it.
            self._progress.begun = None
            self._progress.doubted.append(subtask.subtask_id)
        elif begun.handed_out:
            begun.handed_out = not stand_in
            self._record.save()
            work = self._attempt(subtask) if stand_in else self._worker.verdict(subtask, "delegated", ours=False)
            self._conclude(subtask, (yield from work))
        else:
            attempt = yield from self._worker.after_interruption(subtask, self._progress.memory)
            self._conclude(subtask, attempt, counts=False)

    def _is_ready(self, subtask: Subtask) -> Steps[bool]:
        """Preconditions are looked at before the first attempt."""
        if self._progress.misses.get(subtask.subtask_id) or self._is_carrying():
            return True
        if not (
            yield from self._still_hold([self._by_id[each] for each in subtask.preconditions if each in self._by_id])
        ):
            return False
        conditions = [each for each in subtask.preconditions if each not in self._by_id]
        yield from self._require(conditions, f"a precondition of {subtask.subtask_id}")
        return True

    def _holds_already(self, subtask: Subtask) -> Steps[bool]:
        name = subtask.subtask_id
        if name not in self._progress.doubted:
            return False
        self._progress.doubted = [each for each in self._progress.doubted if each != name]
        if not self._is_superseded(subtask) and (yield from self._fault(name, subtask.check)):
            return False
        self._mark_done(name)
        return True

    def _fault(self, subtask_id: str, check: Aim) -> Steps[str | None]:
        return self._perform(Order(action="check", subtask_id=subtask_id, aim=check))

    def _still_hold(self, subtasks: Sequence[Subtask]) -> Steps[bool]:
        """Look again at the lasting states among those that are done, and come back.

        The oldest comes first: the newest may come undone only once the robot has left it to look at the others.
        """
        last, moves = self._last_done(), self._moves
        done = [self._by_id[name] for name in self._progress.done if self._verify and self._by_id[name] in subtasks]
        lasting = [each for each in done if each.check.lasts and not self._is_superseded(each)]
        for subtask in sorted(lasting, key=lambda each: each.check.verb in _WHEREABOUTS):
            if subtask.check.verb in _WHEREABOUTS and moves != self._moves:
                yield from self._go_back(subtask)
            elif self._seen_at.get(subtask.subtask_id) == self._moves:
                continue
            if fault := (yield from self._fault(subtask.subtask_id, subtask.check)):
                self._drift(subtask, fault)
                return False
            self._note("check", subtask.subtask_id, f"still so: {subtask.success_check}")
        if moves != self._moves and not any(each.check.verb in _WHEREABOUTS for each in lasting):
            yield from self._go_back(last)
        self._seen_at |= {each.subtask_id: self._moves for each in lasting}
        return True

    def _is_superseded(self, subtask: Subtask) -> bool:
        if subtask.check.verb in ("wait", "fetch", "free"):  # until the robot is sent on
            later = self._plan.subtasks[self._plan.subtasks.index(subtask) + 1 :]
            return any(each.subtask_id in self._progress.attempts for each in later)
        return self._progress.memory.is_superseded(subtask.subtask_id, subtask.check)

    def _go_back(self, last: Subtask | None) -> Steps[None]:
        if last is not None and last.check.verb in ("go", "wait", "find", "fetch"):
            place = START if last.check.verb == "fetch" else last.check.place or last.check.thing
            yield from attempted(self._perform(Order(action="go_to", aim=Aim("go", place=place))))

    def _last_done(self) -> Subtask | None:
        return next((each for each in reversed(self._plan.subtasks) if each.subtask_id in self._progress.done), None)

    def _is_carrying(self) -> bool:
        """Whether a subtask is half done, with its thing in the hand or on the way."""
        hand = self._progress.memory.hand
        owner = "" if hand is None else self._progress.memory.items[hand].owner
        return owner in self._by_id and owner not in self._progress.done and self._progress.memory.holding

    def _drift(self, subtask: Subtask, fault: str) -> None:
        progress, name = self._progress, subtask.subtask_id
        again = [
            each.subtask_id
            for each in self._plan.dependants(name)
            if each.check.lasts and each.subtask_id in progress.done
        ]
        progress.done = [each for each in progress.done if each not in again]
        progress.doubted += [
            each
            for each in again[1:]
            if self._by_id[each].check.verb != "wait" or self._is_superseded(self._by_id[each])
        ]
        progress.drifts[name] = progress.drifts.get(name, 0) + 1
        self._note("drift", name, f"{fault}; pending again: {', '.join(again)}")
        self._record.save()
        if progress.drifts[name] > MAX_DRIFTS:
            reason = f"{name} has come undone {progress.drifts[name]} times: {fault}"
            raise Unclear(reason, f"Is someone undoing it? Should the robot still {subtask.prompt}?")

    def _require(self, checks: Sequence[str], role: str) -> Steps[None]:
        last, moves = self._last_done(), self._moves
        for text in sorted(
            checks if self._verify else (), key=lambda text: read_check(text).verb not in ("go", "wait")
        ):
            if fault := (yield from self._fault("", read_check(text))):
                raise Unclear(f"{role} does not hold: {fault}", f"Can you see to it that {text}, and then resume?")
        if moves != self._moves:
            yield from self._go_back(last)

    def _begin(self, subtask: Subtask, handed_out: bool) -> None:
        progress, name = self._progress, subtask.subtask_id
        progress.attempts[name] = index = progress.attempts.get(name, 0) + 1
        progress.begun = Begun(subtask_id=name, attempt_index=index, started_at=now(), handed_out=handed_out)
        self._record.save()

    def _attempt(self, subtask: Subtask) -> Steps[Attempt]:
        logger.info("Step %d of %d: %s", self._plan.subtasks.index(subtask) + 1, len(self._by_id), subtask.prompt)
        self._policy_runs += subtask.policy is not None
        return self._worker.attempt(subtask, self._verify)

    def _conclude(self, subtask: Subtask, attempt: Attempt, counts: bool = True) -> None:
        progress, name = self._progress, subtask.subtask_id
        while progress.memory.replans:
            self._note("replan", name, progress.memory.replans.pop(0))
        self._close_attempt(attempt)
        if attempt.failure is None:
            return self._mark_done(name)
        logger.info("  that failed: %s", attempt.failure)
        things = max(1, len(progress.memory.owned_by(name)))  # it has its retries for each
        progress.misses[name] = progress.misses.get(name, 0) + counts
        self._record.save()
        if attempt.failure.final or progress.misses[name] > (subtask.max_retries or 0) * things * self._verify:
            tries = f"failed {progress.misses[name]} times, last because" if progress.misses[name] > 1 else "failed:"
            question = f"The robot could not {subtask.prompt}. Can you help and resume, or change the plan?"
            raise Unclear(f"{name} {tries} {attempt.failure}", question)

    def _close_attempt(self, attempt: Attempt) -> None:
        if (begun := self._progress.begun) is not None:
            self._record.save()
            self._record.log_attempt(attempt.record(self._by_id[begun.subtask_id], begun))
            self._progress.begun = None

    def _mark_done(self, name: str) -> None:
        self._progress.done.append(name)
        self._progress.misses.pop(name, None)
        self._seen_at[name] = self._moves
        self._record.save()

    def _note(self, event: str, subtask_id: str | None, detail: str) -> None:
        self._record.log_event(event, subtask_id, detail)
        if event in ("drift", "replan"):
            logger.info("  %s", detail)
