"""Who plays a task, and under what conditions."""

from dataclasses import dataclass

from household_mcp_bridge.contract import Goal, Lane
from xiao_hei_core.errors import InputError, unknown
from xiao_hei_core.models.services import check_access
from xiao_hei_core.plugins import EXPLORERS
from xiao_hei_core.settings import Settings
from xiao_hei_core.strategies import check_settings, uses_model
from xiao_hei_eval.tasks.model import SOLUTION_FILE, Task

HARNESSES = ("oracle", "noop", "builtin", "claude", "command")
SIMULATORS = ("embedded", "gazebo")
_DECISIVE = {
    "builtin": ("exploration_strategy", "responder", "detector", "llm_model"),
    "claude": ("nav_vlm_model", "llm_model"),
}


@dataclass(frozen=True)
class Harness:
    kind: str
    command: str | None = None  # a shell's command line, for the kind `command`
    name: str | None = None  # in results, in place of the usual one
    simulator: str = "embedded"
    camera: bool = False  # whether the detector names what is seen, where the simulator would
    timeout_s: float | None = None  # in place of the task's

    def check(self, settings: Settings, here: bool = True) -> None:
        """Raise `InputError` if no trial could start. A key is needed only where it runs."""
        if self.kind not in HARNESSES:
            raise unknown("harness", self.kind, HARNESSES)
        if self.simulator not in SIMULATORS:
            raise unknown("simulator", self.simulator, SIMULATORS)
        if self.timeout_s is not None and not self.timeout_s > 0:
            raise InputError(f"--timeout {self.timeout_s} is no time; give seconds")
        if self.kind == "command" and not (self.command or "").strip():
            raise InputError("the harness command needs the agent's command line; give --command")
        steered = self.kind == "builtin" and uses_model(EXPLORERS, settings.exploration_strategy)
        if (self.kind == "claude" or steered) and here:  # with no key, frontier would be scored under Claude's name
            check_access(settings)
        if self.kind == "builtin" and here:
            check_settings(settings)

    def check_task(self, task: Task) -> None:
        if self.kind == "oracle" and SOLUTION_FILE not in task.files:
            raise InputError(f"{task.source} has no {SOLUTION_FILE} beside it; write the reference solution")
        if self.simulator == "gazebo" and task.spec.components.embodiment.name == "panorama":
            raise InputError(f"{task.source} is for the panorama robot, which Gazebo lacks; use --simulator embedded")

    def agent(self, settings: Settings) -> str:
        """Its name in results, which tells apart all that should not be pooled."""
        chosen = _DECISIVE.get(self.kind, ())
        differing = [value for key in chosen if (value := getattr(settings, key)) != Settings.model_fields[key].default]
        differing += [settings.detector] * (self.camera and self.kind != "builtin")
        return self.name or "+".join([self.kind, *differing, *{self.simulator} - {"embedded"}])

    def goal(self, task: Task, settings: Settings) -> Goal:
        lane: Lane = "camera-grounded-labels" if self.camera else "world-public-labels"
        if self.kind == "builtin":  # it brings a detector of its own, whatever the task shows
            lane = "world-public-labels" if settings.detector == "sim-labels" else "camera-grounded-labels"
        elif task.spec.modifiers.obs == "vision":
            lane = "camera-raw-fpv"
        return Goal(task.body, task.spec.preset or "open-ended", lane, delegates=False)
