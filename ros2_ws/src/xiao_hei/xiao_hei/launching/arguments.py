"""A launch's arguments: its own few, the nodes' parameters and the settings, from the command line and a file."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import Field

from xiao_hei_app.options import Options, RosName
from xiao_hei_core.errors import InputError
from xiao_hei_core.scene.files import read_limited

MAX_PARAMS_BYTES = 1 << 18
CONFIG = Path(__file__).parent.parent / "config"
SHIPPED = ("turtlebot4", "realsense", "challenge")


class LaunchOptions(Options):
    mode: Literal["agent", "mcp"] = Field("agent", description="Who commands the base: our agent, or an MCP client.")
    nav2: bool = Field(False, description="Start Nav2's own bring-up too, with the shipped parameters.")
    nav2_map: Path | None = Field(None, description="For nav2:=true: a saved map to localise in; unset, SLAM.")
    nav2_params: Path | None = Field(None, description="For nav2:=true: your own parameters, in place of ours.")
    nav2_max_speed: float = Field(0.4, gt=0, le=0.5, description="For nav2:=true: metres a second.")
    nav2_stamped_cmd_vel: bool = Field(False, description="For nav2:=true: the base takes TwistStamped, not Twist.")
    rviz: bool = Field(False, description="Start RViz too, with the map, the objects and the answer.")
    namespace: RosName = Field("", description="For the nodes and their topics.")
    params_file: Path | None = Field(None, description=f"A ROS parameters file, or one of {', '.join(SHIPPED)}.")
    use_sim_time: bool | None = Field(None, description="Follow /clock; unset, true for the rgbd simulator and bags.")
    log_level: Literal["debug", "info", "warn", "error", "fatal"] = Field("info", description="The least to be logged.")


def split_arguments(arguments: Iterable[str]) -> dict[str, str]:
    given = {}
    for argument in arguments:
        name, separator, value = argument.partition(":=")
        if not (name and separator):
            raise InputError(
                f"{argument!r} is not NAME:=VALUE; quote a value with spaces, as in question:='Find the sofa'"
            )
        given[name] = value
    return given


def check_names(names: Iterable[str], valid: Iterable[str], what: str) -> None:
    valid = list(valid)
    for name in names:
        if name not in valid:
            raise InputError(f"unknown {what} {name!r}; use {', '.join(get_close_matches(name, valid, n=1) or valid)}")


def read_params_file(path: Path, nodes: Iterable[str], namespace: str, valid: Mapping[str, Any]) -> dict[str, Any]:
    """What the file gives to these nodes. A wildcard section may serve others too, so it may hold any name."""
    if str(path).removesuffix(".yaml") in SHIPPED and not path.is_file():
        path = CONFIG / path.with_suffix(".yaml")
    elif not path.exists():
        raise InputError(f"params_file:={path} does not exist; give a file, or one of: {', '.join(SHIPPED)}")
    try:
        sections = _sections(yaml.safe_load(read_limited(path, MAX_PARAMS_BYTES)), "")
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"params_file {path} is not valid YAML: {' '.join(str(error).split())}") from None
    names = ["/".join(filter(None, (space.strip("/"), node))) for node in nodes for space in (namespace, "")]
    ours = {
        key: one for key, one in sections.items() if any(fnmatchcase(name, key.removeprefix("**/")) for name in names)
    }
    if not ours:
        raise InputError(f"params_file {path} has no ros__parameters for /** or {' or '.join(dict.fromkeys(names))}")
    values: dict[str, Any] = {}
    for key in sorted(ours, key=lambda key: not key.endswith("*")):
        given = list(map(str, ours[key]))
        # Misspelt zones must not pass for another node's parameter, since the robot would then drive into them.
        meant = get_close_matches("keep_out_zones", given, cutoff=0.7) if key.endswith("*") else given
        check_names(meant, valid, f"parameter in {path}:")
        values |= {name: value for name, value in ours[key].items() if name in valid and value is not None}
    return values


def _sections(tree: Any, prefix: str, depth: int = 0) -> dict[str, dict[str, Any]]:
    """Each `ros__parameters` mapping by its node's name, which a file may nest under its namespace."""
    if not isinstance(tree, dict) or depth > 3:
        return {}
    if isinstance(tree.get("ros__parameters"), dict):
        return {prefix.strip("/"): tree["ros__parameters"]}
    found: dict[str, dict[str, Any]] = {}
    for key, branch in tree.items():
        found |= _sections(branch, f"{prefix}/{str(key).strip('/')}", depth + 1)
    return found
