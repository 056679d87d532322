"""From a launch's arguments to its nodes. Whatever can be found wrong is found here, before anything starts."""

import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from household_mcp_bridge.options import BridgeOptions
from perception_sidecar import detectors
from xiao_hei.launching.arguments import CONFIG, LaunchOptions, check_names, over, read_params_file
from xiao_hei.launching.folder import claim_folder
from xiao_hei.launching.nav2 import Include, bringup, find_bringup, nav2_defaults
from xiao_hei.launching.simulators import check_simulation
from xiao_hei_app.bags.reading import bag_topics
from xiao_hei_app.bags.recording import check_recordable
from xiao_hei_app.bags.storage import open_bag
from xiao_hei_app.options import (
    AppOptions,
    GuardOptions,
    PlayerOptions,
    as_parameters,
    check_first_question,
    for_profile,
    new_run_folder,
    read_options,
)
from xiao_hei_app.sensors.rgbd import RgbdTopics
from xiao_hei_console.access import check_serving
from xiao_hei_core.errors import InputError, unknown
from xiao_hei_core.language.parser import check_text
from xiao_hei_core.processes import free_port
from xiao_hei_core.sensing.camera import Panorama
from xiao_hei_core.settings import PREFIX, Settings, load_settings
from xiao_hei_core.strategies import check_settings
from xiao_hei_sim.bodies import body_named
from xiao_hei_sim.nodes.options import SimOptions
from xiao_hei_sim.topics import COLOR_TOPIC, DEPTH_TOPIC, SCAN_TOPIC

_MODELS: dict[str, tuple[type[BaseModel], ...]] = {
    "sim": (SimOptions, BridgeOptions),
    "robot": (BridgeOptions,),
    "replay": (PlayerOptions,),
}
LAUNCHES = tuple(_MODELS)
APP, SIMULATOR, PLAYER = "xiao_hei", "xiao_hei_sim", "xiao_hei_player"
BRIDGE, GUARD = "household_mcp_bridge", "xiao_hei_guard"
# Each node's package, its executable as colcon installs it, and its module.
PROGRAMS = {
    APP: ("xiao_hei_app", "app_node", "xiao_hei_app.nodes.app"),
    SIMULATOR: ("xiao_hei_sim", "sim_node", "xiao_hei_sim.nodes.simulator"),
    BRIDGE: ("household_mcp_bridge", "bridge_node", "household_mcp_bridge.nodes.bridge"),
    PLAYER: ("xiao_hei_app", "bag_player", "xiao_hei_app.nodes.player"),
    GUARD: ("xiao_hei_app", "guard_node", "xiao_hei_app.nodes.guard"),
}
RVIZ_CONFIG = CONFIG / "xiao_hei.rviz"
_SECRETS = (
    "perception_token",
    "mcp_token",
    "console_token",
    "anthropic_api_key",
    "llm_api_key",
)  # not parameters, which the whole network can read
_PATHS = {"out", "world_file", "bag", "destinations", "base_map", "rooms", "nav2_map", "nav2_params"}
SIMULATED_RANGE_M = 1000.0
_ROBOT_OF = {"nav2": "rgbd", "challenge": "panorama"}


@dataclass(frozen=True)
class NodeSpec:
    name: str
    package: str
    executable: str  # as colcon installs it
    module: str | None  # the same program, for `python -m`; None for another project's, which is on the PATH
    parameters: Mapping[str, Any]
    arguments: tuple[str, ...] = ()
    remappings: tuple[tuple[str, str], ...] = ()

    @property
    def restarts(self) -> bool:
        """Whether a crash is recovered from. A simulator's world would be lost with it."""
        return self.name in (APP, BRIDGE, GUARD)


@dataclass(frozen=True)
class Plan:
    """When any of the nodes ends and is not restarted, so does the launch."""

    nodes: tuple[NodeSpec, ...]
    namespace: str
    log_level: str
    out: Path
    environment: Mapping[str, str] = field(repr=False)  # added to the launcher's; it may hold a token
    nav2: Include | None = None
    search_paths: Mapping[str, str] = field(default_factory=dict)  # of the ROS 2 that has other projects' programs

    def public_environment(self) -> dict[str, str]:
        """For other projects' programs, which have no use for our tokens."""
        public = {name: value for name, value in self.environment.items() if not name.startswith(PREFIX)}
        return {**public, **self.search_paths}

    def log_argument(self, node: NodeSpec) -> str:
        """The level for the node's own logger: set for all, `debug` would be lost among the middleware's lines."""
        return f"{self.namespace}/{node.name}".strip("/").replace("/", ".") + f":={self.log_level}"


def launch_arguments(name: str) -> dict[str, FieldInfo]:
    """Every argument that a launch takes, with its description."""
    if name not in LAUNCHES:
        raise unknown("launch", name, LAUNCHES)
    models: tuple[type[BaseModel], ...] = (*_MODELS[name], AppOptions, LaunchOptions, Settings)
    return {argument: info for model in models for argument, info in model.model_fields.items()}


def given_values(name: str, arguments: Mapping[str, str]) -> dict[str, Any]:
    """The arguments, over what their parameters file says. An empty argument is unset."""
    valid = launch_arguments(name)
    check_names(arguments, valid, f"argument of launch {name}:")
    if arguments.get("question") == "":
        check_text("")  # says what a question looks like
    values: dict[str, Any] = {key: value for key, value in arguments.items() if value != ""}
    launch = read_options(LaunchOptions, values)
    if launch.params_file:
        every = {key: info for other in LAUNCHES for key, info in launch_arguments(other).items()}
        values = over(read_params_file(launch.params_file.expanduser(), PROGRAMS, launch.namespace, every), values)
    for key in _PATHS & set(values):  # a shell leaves the ~ in out:=~/run alone
        values[key] = str(Path(str(values[key])).expanduser().absolute())
    return values


def given_settings(values: Mapping[str, Any]) -> Settings:
    return load_settings(
        **{key: value for key, value in values.items() if key in Settings.model_fields and value != ""}
    )


def plan(name: str, arguments: Mapping[str, str]) -> Plan:
    """Check the arguments, fetch the assets that are missing, and list the nodes."""
    values = given_values(name, arguments)
    values.setdefault("out", str(new_run_folder()))
    launch = read_options(LaunchOptions, values)
    values = _for_mode(name, launch.mode, arguments, values)
    settings = given_settings(values)
    _check_app(name, read_options(AppOptions, values), settings)

    values = nav2_defaults(launch) | values
    values |= {"sim": _for_simulator, "replay": _for_bag, "robot": lambda *_: {}}[name](values, settings)
    app = read_options(AppOptions, values)
    bridge = read_options(BridgeOptions, values) if launch.mode == "mcp" else None
    if bridge is not None:
        bridge.check(app, settings)
    check_ros(app.profile, app.drive)
    nav2_file = find_bringup(name, launch, app)
    detectors.prepare(settings)
    follows_clock = name == "replay" or (name == "sim" and app.profile == "nav2")
    shared = {key: value for key, value in as_parameters(settings).items() if key in values and key not in _SECRETS}
    shared["use_sim_time"] = follows_clock if launch.use_sim_time is None else launch.use_sim_time
    if settings.detector == "sim-labels":
        shared["perception_base_url"] = f"http://127.0.0.1:{free_port()}"

    specs = [NodeSpec(APP, *PROGRAMS[APP], shared | as_parameters(app))]
    if bridge is not None:
        specs = [NodeSpec(BRIDGE, *PROGRAMS[BRIDGE], shared | as_parameters(app) | as_parameters(bridge))]
    if name == "sim":
        parameters = shared | as_parameters(read_options(SimOptions, values))
        specs.append(NodeSpec(SIMULATOR, *PROGRAMS[SIMULATOR], parameters))
    elif name == "replay":
        parameters = as_parameters(read_options(PlayerOptions, values))
        specs.append(NodeSpec(PLAYER, *PROGRAMS[PLAYER], parameters))
    if app.drive and (name == "robot" or launch.nav2):  # the simulators' own bases stop by themselves
        specs.append(NodeSpec(GUARD, *PROGRAMS[GUARD], as_parameters(read_options(GuardOptions, values))))
    if launch.rviz:
        specs.append(_rviz(app, shared["use_sim_time"]))
    claim_folder(name, values, launch, app, settings)
    namespace = "/" + values.get("namespace", "").strip("/")
    nav2 = bringup(nav2_file, launch, app, settings, name == "sim", shared["use_sim_time"]) if nav2_file else None
    return Plan(tuple(specs), namespace, launch.log_level, Path(values["out"]), _environment(name, settings), nav2)


def _for_mode(name: str, mode: str, arguments: Mapping[str, str], values: dict[str, Any]) -> dict[str, Any]:
    """The defaults that `mode:=mcp` brings to a simulation."""
    if mode == "agent":
        for key in (key for key in BridgeOptions.model_fields if arguments.get(key)):
            raise InputError(f"{key}:={arguments[key]} is for the MCP bridge; add mode:=mcp")
    elif name == "replay":
        raise InputError("mode:=mcp needs a robot that it can drive; use launch sim or launch robot")
    elif name == "sim":
        labels = {"detector": "sim-labels"} if values.get("lane") == "world-public-labels" else {}
        return {"robot": "manipulator"} | values | labels
    return values


def _check_app(name: str, app: AppOptions, settings: Settings) -> None:
    check_settings(settings)
    if not app.drive or name == "replay":  # a node that only watches answers as it ends, too late for a model to read
        settings = settings.model_copy(update={"responder": "perception", "llm_model": None, "llm_base_url": None})
    check_first_question(app, for_profile(settings, app))
    if settings.detector == "sim-labels" and name != "sim":
        raise InputError(f"the detector sim-labels needs the simulator; use owlvit with launch {name}")
    if app.explore and (name == "replay" or not app.drive):
        raise InputError("explore:=true needs a base to drive; use it with launch sim or robot, and drive:=true")
    if app.initial_pose and name != "robot":
        raise InputError(f"initial_pose:= is for a robot's localiser; leave it out of launch {name}")
    if app.record and name == "replay":
        raise InputError("record:=true would only copy the bag that is being replayed; leave it out")
    if app.console:
        check_serving(app.console_host, app.console_port, settings.console_token)
    elif {"console_host", "console_port"} & app.model_fields_set:
        raise InputError("console_host:= and console_port:= are for the console; add console:=true")
    assert app.out is not None
    if app.record and app.bag:
        check_recordable(app.bag)
    elif app.bag and name != "replay":
        raise InputError(f"bag:={app.bag} needs record:=true; to play a bag, use launch replay")
    nearest = next(folder for folder in (app.out, *app.out.parents) if folder.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"out:={app.out}: {nearest} is not a folder that can be written to; choose another")


def _for_simulator(values: Mapping[str, Any], settings: Settings) -> dict[str, Any]:
    """Either of `robot` and `profile` implies the other."""
    asked = read_options(AppOptions, values).profile
    sim = read_options(SimOptions, {"robot": _ROBOT_OF[asked], **values})
    profile = "challenge" if isinstance(body_named(sim.robot).camera, Panorama) else "nav2"
    if "profile" in values and asked != profile:
        raise InputError(f"robot:={sim.robot} speaks profile:={profile}, not {asked}; give only one of the two")
    check_simulation(sim, settings)
    topics = {"color_topic": COLOR_TOPIC, "depth_topic": DEPTH_TOPIC, "scan_topic": SCAN_TOPIC, "map_frame": "map"}
    defaults: dict[str, Any] = {"explore": sim.mode == "agent"}
    if profile == "nav2":  # its base plans by all that its sensors show
        defaults |= topics | {"planner_range_m": SIMULATED_RANGE_M}
    return {**defaults, **values, "robot": sim.robot, "profile": profile}


def _for_bag(values: Mapping[str, Any], _: Settings) -> dict[str, Any]:
    if "bag" not in values:
        raise InputError("launch replay needs a bag; add bag:=PATH")
    player = read_options(PlayerOptions, values)
    with open_bag(player.bag) as bag:
        topics = bag_topics(bag, player.choice(), "{}:=".format)
    if isinstance(topics, RgbdTopics):
        chosen = {"color_topic": topics.color, "depth_topic": topics.depth, "scan_topic": topics.scan or ""}
        chosen["pose_topic"] = topics.pose_topic or ""
        return {**chosen, "map_frame": topics.map_frame, "profile": "nav2", "drive": False}
    namespace = topics.sweeps.rpartition("/")[0]
    return {"color_topic": topics.color, "namespace": namespace, "profile": "challenge", "drive": False}


def _rviz(app: AppOptions, use_sim_time: bool) -> NodeSpec:
    if shutil.which("rviz2") is None:
        raise InputError("rviz:=true needs rviz2, which the ROS 2 wheels lack; source a ROS 2 that has it")
    arguments = ("-d", str(RVIZ_CONFIG), "-f", app.map_frame or "map")
    in_namespace = (("/tf", "tf"), ("/tf_static", "tf_static"))  # as Nav2 has them
    named = ((COLOR_TOPIC, app.color_topic), (SCAN_TOPIC, app.scan_topic))
    remappings = (*in_namespace, *((shown, ours.removesuffix("/compressed")) for shown, ours in named if ours))
    return NodeSpec("rviz2", "rviz2", "rviz2", None, {"use_sim_time": use_sim_time}, arguments, remappings)


def check_ros(profile: str = "nav2", drive: bool = True) -> None:
    needed = ["rclpy", *["tf2_msgs"] * (profile == "nav2"), *["nav2_msgs"] * (profile == "nav2" and drive)]
    for package in needed:
        if find_spec(package) is None:
            raise InputError(
                f"launching needs ROS 2's {package}; run `make setup` in a clone, or source a ROS 2 that has it"
            )


def _environment(name: str, settings: Settings) -> dict[str, str]:
    environment = {"OPENBLAS_NUM_THREADS": "1"}  # idle BLAS threads spin, on cores that the detector needs
    for secret in _SECRETS:
        if value := getattr(settings, secret):
            environment[PREFIX + secret.upper()] = value.get_secret_value()
    if name != "robot":  # no real robot on the network may take a simulated goal, or a recorded transform, for its own
        environment["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
        environment |= dict.fromkeys(("ROS_DISCOVERY_SERVER", "ROS_STATIC_PEERS"), "")
    return environment
