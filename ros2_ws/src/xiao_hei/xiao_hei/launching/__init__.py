"""The nodes of each launch as plain data, for `ros2 launch` and for `xiao-hei launch` alike."""

from xiao_hei.launching.plans import LAUNCHES, NodeSpec, Plan, plan
from xiao_hei.launching.runner import run

__all__ = ["LAUNCHES", "NodeSpec", "Plan", "plan", "run"]
