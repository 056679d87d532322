"""Furnished homes, and the embedded simulator that puts a robot in them."""

from xiao_hei_core.settings import Settings
from xiao_hei_sim.bodies import body_named
from xiao_hei_sim.homes import HOMES, load_home
from xiao_hei_sim.world import World

__all__ = ["HOMES", "ROBOTS", "World", "open_world"]

ROBOTS = ("rgbd", "panorama", "manipulator")  # beside those of plug-ins


def open_world(home: str, seed: int, robot: str, settings: Settings) -> World:
    """`home` is one of `HOMES` or the path of a YAML file, and `robot` one of `ROBOTS` or a plug-in."""
    body = body_named(robot)  # before the home, whose furniture may take minutes to fetch
    return World(load_home(home, seed, settings, untidy=body.has_arm), robot, seed)
