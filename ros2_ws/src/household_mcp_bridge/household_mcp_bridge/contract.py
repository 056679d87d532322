"""The words that a run and its replies are made of."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, cast, get_args

from xiao_hei_core.errors import InputError, unknown
from xiao_hei_core.terminal import is_text
from xiao_hei_core.user_files import MAX_TEXT, Json

if TYPE_CHECKING:
    from xiao_hei_core.skills.control import Failure

Lane = Literal["world-public-labels", "camera-grounded-labels", "camera-raw-fpv"]
Preset = Literal["cleanup", "map-build"]
Profile = Literal["long-horizon"]
Intent = Literal["open-ended", Preset]
Reason = Literal[
    "semantic_order", "stale_reference", "already_handled", "blocked_capability", "destination_policy_mismatch",
    "not_holding", "already_holding", "not_pickupable", "missing_waypoint", "invalid_visual_candidate",
    "relative_pose_delta_out_of_bounds", "navigation_failed", "run_done", "terminal_incomplete",
    "invalid_arguments", "unknown_tool", "busy", "cancelled", "manipulation_failed", "robot_unavailable",
]  # fmt: skip

DEFAULT_LANE: Lane = "camera-grounded-labels"
_GOALS = {
    "open-ended": "Do as the user asks.",
    "cleanup": "Put every misplaced thing where it belongs.",
    "map-build": "Inspect the whole home and map what is in it.",
}


@dataclass(frozen=True)
class Goal:
    text: str
    intent: Intent
    lane: Lane
    profile: Profile | None = None  # tools that are served besides the household's
    delegates: bool = True  # whether a whole question or chore may be handed to the robot's own agent

    @classmethod
    def of(
        cls, text: str | None = None, preset: str | None = None, lane: str = DEFAULT_LANE, profile: str | None = None
    ) -> "Goal":
        """From a user's words, which are checked."""
        if lane not in get_args(Lane):
            raise unknown("lane", lane, get_args(Lane))
        if preset is not None and preset not in get_args(Preset):
            raise unknown("preset", preset, get_args(Preset))
        if profile is not None and profile not in get_args(Profile):
            raise unknown("profile", profile, get_args(Profile))
        if profile is not None and lane == "camera-raw-fpv":
            raise InputError(f"the profile {profile} cannot draw boxes; use a lane with labels")
        if text is not None and len(text) > MAX_TEXT:
            raise InputError(f"the goal has {len(text)} characters; keep it to {MAX_TEXT}")
        if not is_text(text or ""):
            raise InputError("the goal is not UTF-8 text; type it again")
        intent = cast(Intent, preset or "open-ended")
        return cls(text or _GOALS[intent], intent, cast(Lane, lane), cast(Profile | None, profile))

    @property
    def said(self) -> bool:
        """Whether the text is an operator's own."""
        return self.text != _GOALS[self.intent]

    @cached_property
    def request(self) -> "Literal['ask', 'do'] | None":
        """The tool that would take the operator's words, if they can be read."""
        from xiao_hei_core.language import Query, parse_request

        try:
            return None if not self.said else "ask" if isinstance(parse_request(self.text), Query) else "do"
        except InputError:
            return None

    def hands_over(self, tool: Literal["ask", "do"]) -> bool:
        """A chore is checked by the detector's names for things, which the raw lane does not keep."""
        return self.delegates and (tool == "ask" or self.lane != "camera-raw-fpv")

    def to_json(self) -> Json:
        return {"goal": self.text, "task_intent": self.intent, "evidence_lane": self.lane}


class Step(NamedTuple):
    """A call that is ready to send."""

    tool: str
    arguments: Json

    def to_json(self) -> Json:
        return {"required_tool": self.tool, "arguments": self.arguments}


WAIT = Step("wait", {})
_REASONS: dict[str, Reason] = {
    "unreachable": "navigation_failed",
    "not_there": "stale_reference",
    "hand_empty": "not_holding",
}


class Refusal(Exception):
    """Becomes an ordinary reply with `ok: false`."""

    def __init__(self, reason: Reason, hint: str, step: Step | None = None, **details: Any) -> None:
        super().__init__(hint)
        self.reason, self.step = reason, step
        self.payload: Json = {"error_reason": reason, "recovery_hint": hint} | details
        if step is not None:
            self.payload |= {"required_tool": step.tool, "required_arguments": step.arguments}

    @classmethod
    def of(
        cls,
        failure: "Failure",
        advice: str = "",
        step: Step | None = None,
        reason: Reason | None = None,
        **details: Any,
    ) -> "Refusal":
        hint = f"{str(failure)[:1].upper()}{str(failure)[1:]}. {advice}".strip()
        return cls(
            reason or _REASONS.get(failure.code, "manipulation_failed"), hint, step, stage=failure.code, **details
        )
