"""What the launch files share. ROS 2's own Python runs it, which has none of the project's libraries.

So it starts one process, `xiao_hei.launcher`, in the project's environment. That checks the arguments, and starts,
restarts and ends the nodes just as `xiao-hei launch` does.
"""

import json
import signal
import subprocess
import sys
import traceback
from difflib import get_close_matches

from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    GroupAction,
    IncludeLaunchDescription,
    LogInfo,
    OpaqueFunction,
    RegisterEventHandler,
    Shutdown,
)
from launch.event_handlers import OnProcessIO
from launch.utilities import normalize_to_list_of_substitutions, perform_substitutions
from launch_ros.substitutions import ExecutableInPackage

from launch import LaunchContext, LaunchDescription

REQUEST = "_XIAO_HEI_LAUNCH_REQUEST"
LIST_S = 300  # to load the project from a cold memory card
STOP_S = 20  # twice what the launcher takes to end its nodes
ALIKE = 0.85  # keep_out_zone and keepout_zones are meant for keep_out_zones; use_rviz and map_file are not ours
LAUNCHS_OWN = {"launch-prefix", "launch-prefix-filter", "sigterm_timeout", "sigkill_timeout", "emulate_tty"}


def describe(name):
    command = [ExecutableInPackage("launcher", "xiao_hei").perform(LaunchContext()), name]
    listed = subprocess.run([*command, "--arguments"], capture_output=True, text=True, timeout=LIST_S)
    if listed.returncode or not listed.stdout:
        # Raised here, it would be reported as a fault in the file's syntax. As an argument, --show-args prints it too.
        why = (listed.stderr.splitlines() or ["xiao-hei: interrupted"])[-1]
        return LaunchDescription([_failure(why), DeclareLaunchArgument("(none)", default_value="", description=why)])
    ours = json.loads(listed.stdout)
    # Every default is empty, so that the parameters file and the environment keep their say.
    declared = [DeclareLaunchArgument(key, default_value="", description=text) for key, text in ours.items()]
    start = OpaqueFunction(function=_start, args=[command, ours, _passed()])
    return LaunchDescription([GroupAction([*declared, start])])  # which keeps those defaults from an including file


def _passed():
    """The names that the include of this file gives it; `ros2 launch` makes such an include of its command line.

    A context cannot tell them from the including file's own, so the include is looked for among the callers.
    """
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if isinstance(include := frame.f_locals.get("self"), IncludeLaunchDescription):
            return [normalize_to_list_of_substitutions(key) for key, _ in include.launch_arguments]
    return []


def _start(context, command, ours, passed):
    passed = {perform_substitutions(context, key) for key in passed} - LAUNCHS_OWN
    shared = context.launch_configurations.get("global_params", [])  # SetParameter's pairs, and whole files
    given = {one[0]: str(one[1]) for one in shared if isinstance(one, tuple)}
    given |= {key: value for key, value in context.launch_configurations.items() if value != "" or key in passed}
    arguments, notes = {}, []
    for key, value in given.items():
        nearest = get_close_matches(key.lower(), ours, n=1, cutoff=ALIKE)
        if key in ours:
            arguments |= {key: value} if value else {}
        elif key in passed or (nearest and _typed_for_nobody(context, key)):
            arguments[key] = value  # to be refused by name
        elif nearest:
            notes.append(LogInfo(msg=f"xiao-hei: {key} is left to the including launch file; ours is {nearest[0]}"))
    if pushed := given.get("ros_namespace", "").strip("/"):
        arguments["namespace"] = _within(pushed, arguments.get("namespace", ""))
    files = [("--params-file", str(one)) for one in shared if not isinstance(one, tuple)]
    remaps = [("-r", f"{old}:={new}") for old, new in given.get("ros_remaps", [])]
    request = {
        "arguments": arguments,
        "zones": [word for word in context.argv if word.startswith("keep_out_zones:=")],  # launch keeps only the last
        "ros_arguments": [word for pair in files + remaps for word in pair],
        "search_paths": {key: context.environment.get(key, "") for key in ("PYTHONPATH", "LD_LIBRARY_PATH")},
    }
    return [*notes, *_launcher(command, request)]


def _typed_for_nobody(context, key):
    """Whether the command line has it, and no launch file declares it."""
    whole = getattr(context.locals.event, "launch_description", None)
    typed = any(word.startswith(f"{key}:=") for word in context.argv)
    return typed and whole is not None and all(one.name != key for one in whole.get_launch_arguments())


def _within(pushed, namespace):
    """A file that pushes a namespace commonly has it in its own argument `namespace`, which is seen here too."""
    if namespace.startswith("/"):
        return namespace
    return pushed if f"/{pushed}".endswith(f"/{namespace}") else f"{pushed}/{namespace}".rstrip("/")


def _launcher(command, request):
    printed = bytearray()

    def on_exit(event, _):
        words = printed.decode(errors="replace").strip()
        said = [LogInfo(msg=line) for line in words.splitlines()]
        if event.returncode in (0, -signal.SIGINT):  # Ctrl-C while Python is still starting
            return [*said, Shutdown()]
        if event.returncode == 2 and len(said) == 1:
            return [_failure(words)]
        return [*said, _failure(f"xiao-hei: ended with status {event.returncode}, for the reason above")]

    process = ExecuteProcess(
        cmd=command,
        name="xiao_hei",
        additional_env={REQUEST: json.dumps(request)},
        output={"stderr": ["screen", "log"]},
        sigterm_timeout=str(STOP_S),
        on_exit=on_exit,
    )
    listener = OnProcessIO(target_action=process, on_stdout=lambda event: printed.extend(event.text))
    return [RegisterEventHandler(listener), process]


def _failure(line):
    """Only an exception gives `ros2 launch` an exit status. It prints the message alone."""

    def fail(_):
        raise RuntimeError(line)

    return OpaqueFunction(function=fail)
