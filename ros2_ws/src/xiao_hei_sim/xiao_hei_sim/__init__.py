"""Furnished homes, and the embedded simulator that puts a robot in them."""

from xiao_hei_core.errors import unknown
from xiao_hei_core.settings import Settings
from xiao_hei_sim.bodies import BODIES
from xiao_hei_sim.homes import HOMES, load_home
from xiao_hei_sim.world import World

__all__ = ["HOMES", "ROBOTS", "World", "open_world"]

ROBOTS = tuple(BODIES)


def open_world(home: str, seed: int, robot: str, settings: Settings) -> World:
    """`home` is one of `HOMES` or the path of a YAML file, and `robot` one of `ROBOTS`."""
    if robot not in ROBOTS:  # before the home, whose furniture may take minutes to fetch
        raise unknown("robot", robot, ROBOTS)
    return World(load_home(home, seed, settings, untidy=BODIES[robot].has_arm), robot, seed)
