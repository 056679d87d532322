"""Our homes as a back end of robouse. The household tools are its skills, and our grader is its judge."""

import math
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from robouse.backends.base import ActionSpec, Backend, G, StepInfo
from robouse.core.embodiment_spec import Skill, SkillArg

from household_mcp_bridge.tools.table import input_schema, tools_for
from xiao_hei_core.geometry import Array
from xiao_hei_core.navigation.navigator import MAX_SPEED, MAX_TURN
from xiao_hei_core.settings import load_settings
from xiao_hei_core.user_files import MAX_TEXT, Json
from xiao_hei_eval.harnesses import robo
from xiao_hei_eval.harnesses.harness import Harness
from xiao_hei_eval.harnesses.referee import Referee, tool_camera
from xiao_hei_eval.harnesses.simulators import embedded
from xiao_hei_eval.harnesses.trial import OF_ANOTHER_HOME
from xiao_hei_eval.tasks.conduct import Conduct
from xiao_hei_eval.tasks.files import parse_task
from xiao_hei_eval.tasks.grading import grade
from xiao_hei_eval.tasks.model import TASK_FILE

STEP_S = 0.5
REPORT = "report"  # the tool `done`, since robouse has a `done` of its own
ASK = "ask"  # not listed: our own harness hands a question to the stack, and the result says that it did
_TYPES = {"number": "float", "integer": "int", "boolean": "bool"}


class HomeBackend(Backend):
    """The block `xiao_hei` of a task holds the front matter of one of ours as `task`, and its body as `instruction`."""

    name, camera, robot_kind, probe_success, proprioception = "xiao_hei", "head", "mobile_base", False, ("robot_pose",)
    action_spec = ActionSpec(
        ["speed", "turn"], [-MAX_SPEED, -MAX_TURN], [MAX_SPEED, MAX_TURN], f"m/s and rad/s, held for {STEP_S} s"
    )

    def __init__(self, spec: Json) -> None:
        super().__init__(spec)
        text = f"---\n{yaml.safe_dump(spec['xiao_hei']['task'])}---\n{spec['xiao_hei']['instruction']}"
        self._task = parse_task({TASK_FILE: text.encode()}, Path(spec["id"]))
        self._settings, self._opened = load_settings().model_copy(update=OF_ANOTHER_HOME), ExitStack()
        goal = Harness("command").goal(self._task, self._settings)
        self._tools = {REPORT if name == "done" else name: tool for name, tool in tools_for(goal).items()}
        self._goal = replace(goal, delegates=True)  # the referee keeps `ask` and `do` from the skills
        self.robot_name, self.max_steps = self._task.spec.components.embodiment.name, self._task.spec.max_steps

    def reset(self, seed: int) -> None:
        """The task fixes its own home and seed."""
        self._opened.close()
        self._world, self._conduct, self._asked = self._task.world(self._settings), Conduct(), 0
        self._simulation = self._opened.enter_context(embedded(self._world, self._goal, self._settings, None, False))
        self._referee = Referee(self._task, self._world.first_home, self._simulation.tools, self._conduct)

    def step(self, action: Any) -> StepInfo:
        if self._conduct.outcome is None:
            speed, turn = self.action_spec.clip(action).tolist()
            self._world.drive(speed, turn, STEP_S)
        return StepInfo(success=False)

    def hold_action(self) -> list[float]:
        return [0.0, 0.0]

    def action_layout(self) -> list[G]:
        return [G("base.twist", 2, "base_twist", "m/s, rad/s", frame="body")]

    def observe(self) -> Json:
        """What there is to see comes from the skill `observe`, which is a step."""
        pose = self._world.pose
        return {"robot_pose": [round(pose.x, 2), round(pose.y, 2), round(math.degrees(pose.yaw), 1)]}

    def render(self, width: int = 0, height: int = 0) -> Array:
        world = self._world
        return world.photograph(tool_camera(world.body), world.true_pose.matrix() @ world.camera_mount)

    def skills(self) -> list[str]:
        return [name for name, tool in self._tools.items() if tool.listed]

    def skill_specs(self) -> list[Skill]:
        def arguments(schema: Json) -> list[SkillArg]:
            return [
                SkillArg(name, _TYPES.get(each.get("type"), "str"), optional=name not in schema.get("required", ()))
                for name, each in schema["properties"].items()
            ]

        return [Skill(n, arguments(input_schema(self._tools[n])), self._tools[n].description) for n in self.skills()]

    def run_skill(self, name: str, words: list[str]) -> Json:
        """Its words are those of our own `robo`, and `output` is what that would print."""
        tool = self._tools.get(name := name.replace("-", "_"))
        try:
            values, named = robo.split(words)
            called = tool.name if tool else name
            arguments = robo.arguments_of(called, input_schema(tool)["properties"] if tool else None, values, named)
        except robo.Unusable as error:
            return {"status": robo.BAD_INPUT, "output": str(error)}
        if name == ASK:
            self._asked += 1
            reply = self._simulation.tools(ASK, {"question": self._task.instruction}, None).reply
        else:
            reply = self._referee.call(called, arguments).reply
        status, output, _ = robo.output(reply, named)
        return {"status": status, "output": output}

    def judge(self, outcome: str, text: str = "") -> bool:
        conduct = self._conduct
        if outcome == "done" and conduct.outcome is None:
            self._referee.call("done", {"reason": text.strip()[:MAX_TEXT] or "done"})
        conduct.message += f" {text}" * (text.strip() != conduct.message)
        checks = grade(self._task, self._world.first_home, self._simulation.state(), conduct)
        self.last_judge = {"outcome": conduct.outcome, "detector": self._simulation.detector, "checks": checks}
        return outcome == "done" == conduct.outcome and all(each["met"] for each in checks)

    def success(self) -> bool:
        """Only `judge` grades, once."""
        return False

    def metrics_point(self) -> list[float]:
        return np.r_[self._world.true_pose.xy, 0.0].tolist()

    def episode_metrics(self) -> Json:
        return {"contacts": self._world.contacts, "seconds": self._world.time, "asked_the_stack": self._asked}

    def close(self) -> None:
        self._opened.close()
