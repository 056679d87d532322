"""Which of the parameters are ours. The rest may be other nodes', unless they were plainly meant for us."""

import json
import logging
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from typing import Any

from xiao_hei_app.parameters.files import Parameter
from xiao_hei_core.keys import MAX_KEY_CHARACTERS, SLIP, instead_of, nearest
from xiao_hei_core.paths import check_tilde
from xiao_hei_core.settings import PREFIX, Settings, zones_of
from xiao_hei_core.zones import ZONES, meant_as_zones

NODES = ("xiao_hei", "household_mcp_bridge", "xiao_hei_sim", "xiao_hei_player", "xiao_hei_guard")
_ROS_OWN = ("use_sim_time", "start_type_description_service", "qos_overrides")
# Usual in ROS, though much like ours.
_OTHERS = ("base_frame_id", "map_frame_id", "cloud_topic", "model", "speed", "use_keepout_zones")
_ANY, _BY_NAME, _BY_NAMESPACE, _TYPED = range(4)  # each comes before the one on its left

logger = logging.getLogger(__name__)


def values_for(
    nodes: Collection[str], namespace: str, parameters: Sequence[Parameter], valid: Collection[str]
) -> dict[str, Any]:
    """What `parameters` give to these nodes. Keep-out zones are those of every section for any node of ours."""
    namespace, ours = namespace.strip("/"), [*dict.fromkeys([*nodes, *NODES])]
    fleet = any(_rank(each, ours, namespace) == _BY_NAMESPACE for each in parameters)
    chosen: dict[tuple[int, str], Parameter] = {}
    zones, left = [], []
    for each in parameters:
        rank, is_ours = _rank(each, nodes, namespace), _rank(each, ours, namespace) is not None
        if fleet and not is_ours and each.node.rpartition("/")[2] in (*ours, "*", "**"):
            continue  # another robot's, in a file that has a section for this one
        if each.name == ZONES and is_ours:
            zones.append((f"{each.place}: {ZONES}", each.value))
        elif each.name == "params_file" and rank is not None:
            raise each.refusal("params_file cannot stand among the parameters; copy that file's lines here")
        elif rank is not None and each.name in valid:
            _check_text(each)
            check_tilde(str(each.value))
            first, chosen[rank, each.name] = chosen.get((rank, each.name), each), each
            if first.value != each.value and first.file == each.file:  # a later file is meant to override
                raise each.refusal(f"{each.name} is given twice, here and at {first.place}; keep one")
        elif each.name.partition(".")[0] not in _ROS_OWN:
            _check_text(each)
            _check_unused(each, rank, is_ours, valid, parameters)
            left += [each.name[:MAX_KEY_CHARACTERS]] * (rank is not None)
    if left:
        logger.warning("Not ours, so left to other nodes: %s", ", ".join(dict.fromkeys(left))[:1000])
    values = {name: chosen[rank, name].value for rank, name in sorted(chosen) if chosen[rank, name].value != ""}
    return values | ({ZONES: json.dumps(zones_of(zones))} if zones else {})


def _rank(parameter: Parameter, nodes: Collection[str], namespace: str) -> int | None:
    """How closely its section names one of the nodes. One that is given no namespace suits any."""
    pattern = parameter.node.removeprefix("**/")
    if namespace and not pattern.startswith("*") and any(fnmatchcase(f"{namespace}/{n}", pattern) for n in nodes):
        rank = _BY_NAME if pattern.endswith("*") else _BY_NAMESPACE
    elif any(fnmatchcase(name, pattern) for node in nodes for name in (node, f"{namespace}/{node}".lstrip("/"))):
        rank = _ANY if pattern.endswith("*") else _BY_NAME
    else:
        return None
    return _TYPED if parameter.typed else rank


def _check_text(parameter: Parameter) -> None:
    if f"{ZONES}:" in str(parameter.value).lower():
        name = parameter.name[:MAX_KEY_CHARACTERS]
        raise parameter.refusal(f"the value of {name} takes in {ZONES}; close its quote, or mend the indentation")


def _check_unused(
    parameter: Parameter, rank: int | None, is_ours: bool, valid: Collection[str], beside: Sequence[Parameter]
) -> None:
    name, node = parameter.name[:MAX_KEY_CHARACTERS], parameter.node[:MAX_KEY_CHARACTERS]
    last = name.rpartition(".")[2].lower().removeprefix(PREFIX.lower())
    zones = meant_as_zones(last, parameter.value) or ZONES in name.lower().split(".")
    if not is_ours:
        elsewhere = node.rpartition("/")[2]
        if elsewhere in NODES or (zones and "/" in node and elsewhere.endswith("*")):
            raise parameter.refusal(f"{name} is for /{node}, in another namespace; put it under /**, or run it there")
        meant = nearest(elsewhere, NODES, 0.7)
        if zones or meant or (last in Settings.model_fields and last.count("_") > 1) or parameter.typed:
            raise parameter.refusal(
                f"{name} is under {node!r}, no node of ours; put it under /** or {meant or NODES[0]}"
            )
    elif zones:
        raise parameter.refusal(f"unknown parameter {name!r}; use {ZONES}")
    elif rank is not None and (parameter.typed or not node.endswith("*")):
        raise parameter.refusal(f"unknown parameter {name!r}; use {instead_of(last, valid)}")
    elif rank is not None and name not in _OTHERS:
        meant = nearest(name.lower().removeprefix(PREFIX.lower()), valid, SLIP)
        if meant and not any(other.name == meant and other.node == parameter.node for other in beside):
            raise parameter.refusal(f"unknown parameter {name!r}; use {meant}, or put it under its own node's name")
