"""A launch's arguments: its own few, the nodes' parameters and the settings, from the command line and a file."""

import json
import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from xiao_hei_app.options import Options, RosName
from xiao_hei_app.parameters.choosing import values_for
from xiao_hei_app.parameters.files import read_parameters
from xiao_hei_core.errors import InputError
from xiao_hei_core.keys import MAX_KEY_CHARACTERS, instead_of
from xiao_hei_core.paths import check_tilde
from xiao_hei_core.settings import PREFIX, zones_of
from xiao_hei_core.terminal import is_text
from xiao_hei_core.zones import ZONES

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
    """Keep-out zones that are given twice add up. Any other name may have only one value."""
    given: dict[str, str] = {}
    for argument in arguments:
        name, separator, value = argument.partition(":=")
        if not (name and separator):
            raise InputError(
                f"{argument[:200]!r} is not NAME:=VALUE; quote a value with spaces, as in question:='Find the sofa'"
            )
        if name != ZONES and value and given.get(name, "") not in ("", value):
            raise InputError(f"{name[:MAX_KEY_CHARACTERS]}:= is given twice; keep one")
        given = over(given, {name: value or given.get(name, "")})
    return given


def over(below: Mapping[str, Any], above: Mapping[str, Any]) -> dict[str, Any]:
    """The values of both, where those `above` come first. Keep-out zones add up."""
    values = {**below, **above}
    if ZONES in below and ZONES in above:
        values[ZONES] = json.dumps(zones_of((f"{ZONES}:", each[ZONES]) for each in (below, above)))
    return values


def check_names(arguments: Mapping[str, str], valid: Collection[str], what: str) -> None:
    for name, value in arguments.items():
        if name not in valid:
            meant = instead_of(name.lower().removeprefix(PREFIX.lower()), valid)
            raise InputError(f"unknown {what} {name[:MAX_KEY_CHARACTERS]!r}; use {meant}")
        if not is_text(value):
            raise InputError(f"{name}:= is not UTF-8 text; type it again")
        check_tilde(value)
        if f"{ZONES}:=" in value:
            raise InputError(f"{name}:= takes in {ZONES}; close its quote before the next argument")


def read_params_file(path: Path, nodes: Collection[str], namespace: str, valid: Collection[str]) -> dict[str, Any]:
    """What the file gives to these nodes."""
    if str(path).removesuffix(".yaml") in SHIPPED and not path.is_file():
        path = CONFIG / path.with_suffix(".yaml")
    elif not os.path.lexists(path):
        raise InputError(f"params_file:={path} does not exist; give a file, or one of: {', '.join(SHIPPED)}")
    parameters = read_parameters(path)
    own = (each.value for each in parameters if each.name == "namespace" and each.node in ("**", *nodes))
    namespace = namespace or str(next(own, ""))
    values = values_for(nodes, namespace, parameters, valid)
    if parameters and not values and not any(each.node in ("**", *nodes) for each in parameters):
        raise InputError(f"params_file {path} has no ros__parameters for /** or {' or '.join(nodes)}")
    return values
