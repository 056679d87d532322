"""The process that the files in launch/ start: `xiao-hei launch`, fitted to the launch that it is part of.

`launcher NAME --arguments` prints the arguments and their descriptions as JSON. `launcher NAME` runs the nodes, as the
variable `REQUEST` asks. Its stdout holds its last words: the answer, or why it has refused.
"""

import json
import os
import signal
import sys
from dataclasses import replace
from typing import Any

from xiao_hei_core.errors import InputError
from xiao_hei_core.processes import end_with_parent
from xiao_hei_core.terminal import guard_output

REQUEST = "_XIAO_HEI_LAUNCH_REQUEST"  # no word of the command line, since an argument may be a token


def main(name: str = "", *options: str) -> int:
    guard_output()
    signal.signal(signal.SIGINT, _give_up)
    signal.signal(signal.SIGTERM, _give_up)
    end_with_parent(signal.SIGTERM)  # `ros2 launch` leaves its processes when it is killed
    try:
        if options == ("--arguments",):
            print(json.dumps(_arguments(name)))
            return 0
        if REQUEST not in os.environ:
            raise InputError("this program is for the launch files; use `ros2 launch xiao_hei` or `xiao-hei launch`")
        return _run(name, json.loads(os.environ.pop(REQUEST)))
    except InputError as error:
        print(f"xiao-hei: {' '.join(str(error).splitlines())}")
        return 2


def _give_up(*_: object) -> None:
    """Until the nodes start there is nothing to save, but a download to clear away, whatever signal follows."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit(0)


def _arguments(name: str) -> dict[str, str]:
    from xiao_hei.launching.plans import launch_arguments

    return {argument: _help(info) for argument, info in launch_arguments(name).items()}


def _help(info: Any) -> str:
    plain = isinstance(info.default, str | int | float) and info.default != ""
    return f"{info.description} Unset: {str(info.default).lower()}." if plain else str(info.description)


def _run(name: str, request: dict[str, Any]) -> int:
    from xiao_hei.launching import plan
    from xiao_hei.launching.arguments import over, split_arguments
    from xiao_hei.launching.runner import run_plan

    launch = plan(name, over(request["arguments"], split_arguments(request["zones"])))
    shared = ("--ros-args", *request["ros_arguments"], "--")  # first, so that a node's own parameters win
    nodes = tuple(replace(node, arguments=(*node.arguments, *shared)) for node in launch.nodes)
    return run_plan(replace(launch, nodes=nodes, search_paths=request["search_paths"]))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
