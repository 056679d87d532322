"""Homes: the seeded ones, and those that users write in YAML or draw in Sweet Home 3D."""

from pathlib import Path

from xiao_hei_core.errors import InputError, unknown
from xiao_hei_core.settings import Settings
from xiao_hei_sim.furniture import prepare
from xiao_hei_sim.homes.generator import generate
from xiao_hei_sim.homes.model import Doorway, Home, Piece, RoomPlan
from xiao_hei_sim.homes.plans import PLANS
from xiao_hei_sim.homes.written import load_written
from xiao_hei_sim.raycast import require_open3d

__all__ = ["HOMES", "Doorway", "Home", "Piece", "RoomPlan", "load_home"]

HOMES = tuple(PLANS)


def load_home(name_or_yaml_path: str, seed: int, settings: Settings, untidy: bool = False) -> Home:
    """One of `HOMES`, drawn from `seed`, or the home in a file, where `seed` picks what that leaves open.

    An `untidy` seeded home has a mess, and a place for each thing in it.
    """
    if seed < 0:
        raise InputError(f"seed {seed} is negative; use 0 or more")
    if name_or_yaml_path in HOMES:
        return generate(name_or_yaml_path, seed, prepare(settings), untidy)
    path = Path(name_or_yaml_path).expanduser()
    if path.suffix.lower() in (".yaml", ".yml"):
        return load_written(path, seed, settings)
    if path.suffix.lower() in (".sh3d", ".xml"):
        require_open3d()
        from xiao_hei_sim.homes.drawn import load_drawn  # trimesh is slow to import

        return load_drawn(path, seed, settings)
    raise unknown("home", name_or_yaml_path, [*HOMES, "the path of a .yaml file or a .sh3d file"])
