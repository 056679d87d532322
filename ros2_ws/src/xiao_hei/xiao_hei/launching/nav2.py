"""`nav2:=true`: Nav2's own bring-up, with the shipped parameters fitted to the robot."""

import copy
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from xiao_hei.launching.arguments import CONFIG, LaunchOptions
from xiao_hei_app.options import OBSTACLES_TOPIC, AppOptions
from xiao_hei_core.errors import InputError
from xiao_hei_core.files import write_atomically
from xiao_hei_core.navigation.map_file import load_map
from xiao_hei_core.settings import Settings
from xiao_hei_core.zones import ZONES

PLANNER_RANGE_M = 18.0  # well within the shipped global costmap, which follows the base


@dataclass(frozen=True)
class Include:
    """Another project's launch file."""

    file: Path
    arguments: Mapping[str, str]


def nav2_defaults(launch: LaunchOptions) -> dict[str, Any]:
    """For the app, where it is known how Nav2 is set up. It must not settle for odom while the map is yet to come."""
    if not launch.nav2 or launch.nav2_params is not None:
        return {}
    return {"map_frame": "map", "planner_range_m": PLANNER_RANGE_M}


def find_bringup(launch_name: str, launch: LaunchOptions, app: AppOptions) -> Path | None:
    """Nav2's launch file, if it is asked for. Raises `InputError` for whatever would keep it from starting."""
    if not launch.nav2:
        return None
    if launch_name == "replay" or app.profile != "nav2" or not app.drive:
        raise InputError(
            "nav2:=true needs a base that takes cmd_vel; use it with launch sim or robot, on profile:=nav2"
        )
    if launch.nav2_map is not None:
        if launch_name == "sim":
            raise InputError("nav2_map:= is for a robot; the simulator gives its own pose in the map")
        load_map(launch.nav2_map)
    elif app.initial_pose is not None and launch.nav2_params is None:
        raise InputError("initial_pose:= is a place in a saved map, and SLAM starts a new one; add nav2_map:=FILE")
    if launch.nav2_params is not None and not launch.nav2_params.is_file():
        raise InputError(f"nav2_params:={launch.nav2_params} is not a file; {CONFIG / 'nav2.yaml'} is one to copy")
    if launch.nav2_params is not None and launch.nav2_params != (launch.params_file and launch.params_file.absolute()):
        text = launch.nav2_params.read_text(errors="replace")
        if re.search(rf"^[^#\n]*\b{ZONES}\b", text, re.MULTILINE | re.IGNORECASE):
            raise InputError(f"nav2_params:={launch.nav2_params} has {ZONES}, which Nav2 ignores; use params_file")
    prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    for file in (Path(prefix, "share/nav2_bringup/launch/bringup_launch.py") for prefix in prefixes):
        if file.is_file():
            return file
    raise InputError(
        "nav2:=true needs Nav2, which the ROS 2 wheels lack; source a ROS 2 that has ros-jazzy-nav2-bringup"
    )


def bringup(
    file: Path, launch: LaunchOptions, app: AppOptions, settings: Settings, simulated: bool, use_sim_time: bool
) -> Include:
    """Unless the user has parameters of their own, it writes ours into the run folder."""
    assert app.out is not None
    parameters, namespace = launch.nav2_params or app.out / "nav2.yaml", launch.namespace.strip("/")
    if launch.nav2_params is None:
        fitted = yaml.safe_dump(_fitted(launch, app, settings, simulated), sort_keys=False)
        write_atomically(parameters, f"# xiao_hei.nav2 1\n{fitted}")
    # Nav2 evaluates its switches as Python, so they are spelt as in Python.
    arguments = {
        "params_file": parameters,
        "use_sim_time": use_sim_time,
        "use_localization": not simulated,
        "slam": launch.nav2_map is None,
        "map": launch.nav2_map or "",
        "namespace": namespace,
        "use_namespace": bool(namespace),
        "use_composition": False,  # only nodes in processes of their own are started again after a crash
        "use_respawn": True,
        "log_level": launch.log_level,
    }
    return Include(file, {name: str(value) for name, value in arguments.items()})


def _fitted(launch: LaunchOptions, app: AppOptions, settings: Settings, simulated: bool) -> dict[str, Any]:
    namespace, scan = launch.namespace.strip("/"), app.scan_topic or "scan"
    texts = {
        "/scan": str(Path("/", namespace, scan)),  # whole, since each costmap has a namespace of its own
        f"/{OBSTACLES_TOPIC}": str(Path("/", namespace, OBSTACLES_TOPIC)),
        "base_link": app.base_frame or "base_link",
        "map": app.map_frame or "map",
    }
    values = {
        "robot_radius": settings.robot_radius_m,
        "desired_linear_vel": launch.nav2_max_speed,
        "enable_stamped_cmd_vel": launch.nav2_stamped_cmd_vel and not simulated,
    }

    def fit(tree: Any) -> Any:
        if isinstance(tree, dict):
            return {key: values.get(key, fit(branch)) for key, branch in tree.items()}
        return texts.get(tree, tree) if isinstance(tree, str) else tree

    nodes: dict[str, Any] = fit(yaml.safe_load((CONFIG / "nav2.yaml").read_bytes()))
    if simulated:  # there is no map to wait for
        nodes["global_costmap"]["global_costmap"]["ros__parameters"]["plugins"].remove("floor_plan")
    # The bring-up puts the namespace over its own nodes' parameters, but hands this node the file as it is.
    if namespace:
        branch = nodes
        for part in namespace.split("/"):  # after a key with a slash in it, rcl misplaces the sections that follow
            branch = branch.setdefault(part, {})
        branch["slam_toolbox"] = copy.deepcopy(nodes["slam_toolbox"])
    return nodes
