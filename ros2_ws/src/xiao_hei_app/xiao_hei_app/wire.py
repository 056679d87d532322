"""What is said to an arm, and to a simulator, over ROS: JSON in std_msgs/String. See docs/reference/mcp.md."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from xiao_hei_core.ports import ArmAction, ArmFailure
from xiao_hei_core.scene.box import Box, Vector

ARM_COMMAND, ARM_STATE = "xiao_hei/arm/command", "xiao_hei/arm/state"
ROOMS, DONE = "xiao_hei/rooms", "xiao_hei/household/done"


class _Message(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)
    version: Literal[1] = 1


class Order(_Message):
    """It is sent again until the arm's state shows its id, so a repeat must not be carried out twice."""

    id: str = Field(min_length=1, max_length=80)
    action: Literal[ArmAction, "stop"]
    target: Box | None = None
    pan: float = 0.0
    tilt: float = 0.0


class ArmState(_Message):
    actions: frozenset[ArmAction]
    holding: bool
    id: str | None = None  # of the latest order
    running: bool = False
    failure: ArmFailure | None = None
    position: Vector | None = None


class Done(_Message):
    task_intent: str
    waypoints: list[tuple[float, float, bool]]  # x, y, and whether it was observed at
    goal: str | None = None  # the operator's words
    answer: dict[str, Any] = {}
