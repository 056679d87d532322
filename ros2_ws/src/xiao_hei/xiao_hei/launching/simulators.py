"""What can be found wrong with a simulation before its node starts."""

import math

from xiao_hei_core.errors import InputError
from xiao_hei_core.settings import Settings
from xiao_hei_sim.furniture import prepare
from xiao_hei_sim.gazebo.export import STEP_S, check_robot
from xiao_hei_sim.gazebo.install import find_gazebo
from xiao_hei_sim.homes import load_home
from xiao_hei_sim.nodes.options import SimOptions
from xiao_hei_sim.state import read_state


def check_simulation(sim: SimOptions, settings: Settings) -> None:
    """This also fetches the furniture."""
    if sim.simulator == "gazebo":
        check_robot(sim.robot)
        steps = 1 / sim.odometry_hz / STEP_S
        if not math.isclose(steps, round(steps)):
            raise InputError(f"odometry_hz:={sim.odometry_hz:g} does not fit Gazebo's step; use 10, 25 or 50")
        find_gazebo()
    if sim.world_file is None:
        load_home(sim.home, sim.seed, settings)
        return
    if (saved := read_state(sim.world_file).robot) != sim.robot:
        raise InputError(f"world_file:={sim.world_file} has the robot {saved}, not {sim.robot}; add robot:={saved}")
    prepare(settings)
