"""The workflow: choose the next subtask, have it done, verify it, and recover."""

import logging
from collections.abc import Sequence
from contextlib import suppress

from household_mcp_bridge.horizon import replies
from household_mcp_bridge.horizon.attempts import Attempt, Worker
from household_mcp_bridge.horizon.errands import Errands
from household_mcp_bridge.horizon.robot import Failure, Halt, Link, Robot
from xiao_hei_core.executive.plan import Plan, Subtask
from xiao_hei_core.executive.record import Begun, RunFolder, now
from xiao_hei_core.files import CannotWrite
from xiao_hei_core.language.aims import START, Unclear
from xiao_hei_core.language.checks import read_check
from xiao_hei_core.user_files import Json

MAX_DRIFTS = 3  # of one subtask; after that someone is undoing it on purpose
_WHEREABOUTS = ("wait", "fetch")  # states of the base itself, which a look at another state disturbs
_CHECK_THE_ROBOT = "Can you check the robot, and then resume the run?"

logger = logging.getLogger(__name__)


class Executor:
    def __init__(self, plan: Plan, link: Link, folder: RunFolder, verify: bool = True) -> None:
        """Without `verify` each subtask is tried once and believed, which serves only as a baseline."""
        self._plan, self._folder, self._progress, self._verify = plan, folder, folder.progress, verify
        self._robot, self._by_id = Robot(link), {each.subtask_id: each for each in plan.subtasks}
        aims = {each.subtask_id: each.check if each.policy else each.order for each in plan.subtasks}
        self._errands = Errands(self._robot, self._progress.memory, aims, folder.save, verify)
        self._worker = Worker(self._errands, verify, self._note)
        self._seen_at: dict[str, int] = {}  # the robot's count of changes when a subtask was last seen to hold
        self._aims = aims

    def run(self, step: bool = False, stand_in: bool = False) -> Json:
        """With `step`, hand the next subtask out. With `stand_in`, do the one handed out last, as nobody else can."""
        try:
            reply = self._reply(step, stand_in)
        except (KeyboardInterrupt, CannotWrite) as cause:
            reason = f"the run was cut short: {str(cause) or 'interrupted'}"
            with suppress(CannotWrite):  # progress.json is as a kill would leave it, so the run resumes
                replies.finished(replies.ask_human("Can you resume the run?", reason), self._plan, self._folder)
            raise
        self._folder.save()
        return replies.finished(reply, self._plan, self._folder)

    def _reply(self, step: bool, stand_in: bool) -> Json:
        may_move = False
        try:
            self._check_safety()
            may_move = True
            reply = self._run(step, stand_in)
        except Unclear as unclear:
            reply = self._ask(unclear.question, str(unclear), make_safe=may_move)
        except Failure as failure:
            self._close_attempt(Attempt("failed", "not_run", failure))
            reply = self._ask(_CHECK_THE_ROBOT, str(failure), make_safe=may_move)
        except Halt as halt:
            self._close_attempt(Attempt("halted", "not_run", Failure(str(halt))))
            reply = self._ask(_CHECK_THE_ROBOT, f"the run was halted: {halt}", make_safe=False)
        finally:
            with suppress(Halt, Failure):
                self._robot.call("stop")
        return reply

    def _run(self, step: bool, stand_in: bool) -> Json:
        review = not step and bool(self._progress.attempts)
        if self._progress.begun is not None:
            self._take_up(self._progress.begun, stand_in)
        while True:
            subtask = next((each for each in self._plan.subtasks if each.subtask_id not in self._progress.done), None)
            if subtask is None or (review and not self._is_carrying()):
                review = False
                if self._still_hold(self._plan.subtasks) and subtask is None:
                    self._require(self._plan.completion_criteria, "the goal's completion criterion")
                    if self._still_hold(self._plan.subtasks[-1:]):  # looking at the criteria may have moved the base
                        return replies.done(self._plan, self._verify)
            elif self._is_ready(subtask) and not self._holds_already(subtask):
                self._begin(subtask, handed_out=step)
                if step:
                    return replies.delegation(subtask, self._progress)
                self._conclude(subtask, self._attempt(subtask))

    def _check_safety(self) -> None:
        progress, search = self._progress, self._errands.search
        if progress.attempts and not (progress.begun and progress.begun.handed_out):
            self._note("resume", None, "a person resumed the run" if progress.asked else "taken up again")
        if progress.asked:
            progress.asked, progress.misses, progress.drifts = False, {}, {}
            progress.memory.ruled_out, progress.memory.unreached = [], []
        try:
            progress.detector = self._worker.check_safety()
            arm = search.read_map()["can_manipulate"]
            for subtask, aim in zip(self._plan.subtasks, self._aims.values(), strict=True):
                if aim.needs_arm and not arm and subtask.policy is None:
                    raise Unclear(f"this robot has no arm that can {subtask.prompt}", "Can you do that part yourself?")
                if subtask.policy is not None and subtask.subtask_id not in progress.done:
                    self._worker.check_policy(subtask)
                for phrase in filter(None, (aim.thing, aim.place)):
                    search.check_rooms(phrase)
        except Failure as failure:
            question = "Which room do you mean?" if failure.final else _CHECK_THE_ROBOT
            raise Unclear(f"before starting: {failure}", question) from None

    def _take_up(self, begun: Begun, stand_in: bool) -> None:
        """An attempt that another process began."""
        subtask, key = self._by_id[begun.subtask_id], (begun.subtask_id, begun.attempt_index)
        if any((each["subtask_id"], each["attempt_index"]) == key for each in self._folder.attempts()):
            # Killed between the log's line and the note of it.
            self._progress.begun = None
            self._progress.doubted.append(subtask.subtask_id)
        elif begun.handed_out:
            begun.handed_out = not stand_in
            self._folder.save()
            self._conclude(
                subtask, self._attempt(subtask) if stand_in else self._worker.verdict(subtask, "delegated", False)
            )
        else:
            self._conclude(subtask, self._worker.after_interruption(subtask), counts=False)

    def _is_ready(self, subtask: Subtask) -> bool:
        """Preconditions are looked at before the first attempt."""
        if self._progress.misses.get(subtask.subtask_id) or self._is_carrying():
            return True
        if not self._still_hold([self._by_id[each] for each in subtask.preconditions if each in self._by_id]):
            return False
        conditions = [each for each in subtask.preconditions if each not in self._by_id]
        self._require(conditions, f"a precondition of {subtask.subtask_id}")
        return True

    def _holds_already(self, subtask: Subtask) -> bool:
        name = subtask.subtask_id
        if name not in self._progress.doubted:
            return False
        self._progress.doubted = [each for each in self._progress.doubted if each != name]
        if not self._is_superseded(subtask) and self._worker.verifier.fault(name, subtask.check, ours=True):
            return False
        self._mark_done(name)
        return True

    def _still_hold(self, subtasks: Sequence[Subtask]) -> bool:
        """Look again at the lasting states among those that are done, and come back.

        The oldest comes first: the newest may come undone only once the robot has left it to look at the others.
        """
        robot, last = self._robot, self._last_done()
        done = [self._by_id[name] for name in self._progress.done if self._verify and self._by_id[name] in subtasks]
        lasting = [each for each in done if each.check.lasts and not self._is_superseded(each)]
        changes = robot.changes
        for subtask in sorted(lasting, key=lambda each: each.check.verb in _WHEREABOUTS):
            if subtask.check.verb in _WHEREABOUTS and changes != robot.changes:
                self._go_back(subtask)
            elif self._seen_at.get(subtask.subtask_id) == robot.changes:
                continue
            if fault := self._worker.verifier.fault(subtask.subtask_id, subtask.check, ours=True):
                self._drift(subtask, fault)
                return False
            self._note("check", subtask.subtask_id, f"still so: {subtask.success_check}")
        if changes != robot.changes and not any(each.check.verb in _WHEREABOUTS for each in lasting):
            self._go_back(last)
        self._seen_at |= {each.subtask_id: robot.changes for each in lasting}
        return True

    def _is_superseded(self, subtask: Subtask) -> bool:
        if subtask.check.verb in ("wait", "fetch", "free"):  # until the robot is sent on
            later = self._plan.subtasks[self._plan.subtasks.index(subtask) + 1 :]
            return any(each.subtask_id in self._progress.attempts for each in later)
        return self._worker.verifier.is_superseded(subtask.subtask_id, subtask.check)

    def _go_back(self, last: Subtask | None) -> None:
        if last is not None and last.check.verb in ("go", "wait", "find", "fetch"):
            with suppress(Failure):
                self._errands.go(START if last.check.verb == "fetch" else last.check.place or last.check.thing)

    def _last_done(self) -> Subtask | None:
        return next((each for each in reversed(self._plan.subtasks) if each.subtask_id in self._progress.done), None)

    def _is_carrying(self) -> bool:
        """Whether a subtask is half done, with its thing in the hand or on the way."""
        hand = self._progress.memory.hand
        owner = "" if hand is None else self._progress.memory.items[hand].owner
        return owner in self._by_id and owner not in self._progress.done and self._robot.held is not None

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
        self._folder.save()
        if progress.drifts[name] > MAX_DRIFTS:
            reason = f"{name} has come undone {progress.drifts[name]} times: {fault}"
            raise Unclear(reason, f"Is someone undoing it? Should the robot still {subtask.prompt}?")

    def _require(self, checks: Sequence[str], role: str) -> None:
        last, changes = self._last_done(), self._robot.changes
        for text in sorted(
            checks if self._verify else (), key=lambda text: read_check(text).verb not in ("go", "wait")
        ):
            if fault := self._worker.verifier.fault("", read_check(text), ours=True):
                raise Unclear(f"{role} does not hold: {fault}", f"Can you see to it that {text}, and then resume?")
        if changes != self._robot.changes:
            self._go_back(last)

    def _begin(self, subtask: Subtask, handed_out: bool) -> None:
        progress, name = self._progress, subtask.subtask_id
        progress.attempts[name] = index = progress.attempts.get(name, 0) + 1
        progress.begun = Begun(subtask_id=name, attempt_index=index, started_at=now(), handed_out=handed_out)
        self._folder.save()

    def _attempt(self, subtask: Subtask) -> Attempt:
        at = self._plan.subtasks.index(subtask)
        before = self._plan.subtasks[at - 1].check if at else None
        sent = before is not None and before.verb == "go" and before.place != START
        self._errands.chooser.focus = (self._errands.search.room(before.place) or ()) if before and sent else ()
        logger.info("%s: %s", subtask.subtask_id, subtask.prompt)
        return self._worker.attempt(subtask)

    def _conclude(self, subtask: Subtask, attempt: Attempt, counts: bool = True) -> None:
        progress, name = self._progress, subtask.subtask_id
        self._close_attempt(attempt)
        if attempt.failure is None:
            return self._mark_done(name)
        logger.info("%s failed: %s", name, attempt.failure)
        progress.misses[name] = progress.misses.get(name, 0) + counts
        self._folder.save()
        if attempt.failure.final or progress.misses[name] > self._worker.retries(subtask):
            tries = f"failed {progress.misses[name]} times, last because" if progress.misses[name] > 1 else "failed:"
            question = f"The robot could not {subtask.prompt}. Can you help and resume, or change the plan?"
            raise Unclear(f"{name} {tries} {attempt.failure}", question)

    def _close_attempt(self, attempt: Attempt) -> None:
        if (begun := self._progress.begun) is not None:
            self._folder.save()
            self._folder.log_attempt(attempt.record(self._by_id[begun.subtask_id], begun))
            self._progress.begun = None

    def _mark_done(self, name: str) -> None:
        self._progress.done.append(name)
        self._progress.misses.pop(name, None)
        self._seen_at[name] = self._robot.changes
        self._folder.save()

    def _ask(self, question: str, reason: str, make_safe: bool) -> Json:
        if make_safe and self._progress.attempts:
            try:
                self._worker.make_safe()
            except (Failure, Halt) as failure:
                reason += f". The robot is stopped, but could not tidy up after itself: {failure}"
        self._progress.asked = True
        self._note("ask_human", None, reason)
        return replies.ask_human(question, reason)

    def _note(self, event: str, subtask_id: str | None, detail: str) -> None:
        self._folder.log_event(event, subtask_id, detail)
        if event in ("drift", "replan"):
            logger.info("%s: %s", subtask_id, detail)
