"""The simulator node's parameters."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from xiao_hei_app.options import Options

WORLD_FILE = "world.json"  # in the run folder
DISCOVERY_S = 2.0  # a command may arrive before its sender has been discovered, which is not yet a sender gone


class SimOptions(Options):
    simulator: Literal["embedded", "gazebo"] = Field("embedded", description="gazebo needs `make setup-gazebo`.")
    home: str = Field("apartment", description="studio, apartment, house, or the path of a YAML file.")
    seed: int = Field(0, ge=0, lt=2**63, description="Picks the floor plan, the furniture and the sensors' noise.")
    world_file: Path | None = Field(None, description="A run's world.json to start from, in place of home and seed.")
    robot: str = Field("rgbd", description="rgbd, manipulator, or panorama for the CMU challenge's robot.")
    mode: Literal["agent", "mcp"] = Field("agent", description="With mcp, the base map is served and the run graded.")
    nav2: bool = Field(False, description="Obey cmd_vel, and leave NavigateToPose to Nav2.")
    out: Path | None = Field(None, description="The run folder, to which the simulator adds the truth.")
    camera_hz: float | None = Field(None, gt=0, le=10, description="Images a second; unset, 1 panorama or one a tick.")
    odometry_hz: float = Field(10.0, ge=10, le=200, description="Poses a second, which is also the simulation's step.")
    lidar_hz: float = Field(5.0, gt=0, le=10, description="The panorama robot's sweeps a second.")
    terrain_hz: float = Field(2.5, ge=1, le=10, description="The panorama robot's terrain maps a second.")
