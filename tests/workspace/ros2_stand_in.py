"""`ros2 launch [PACKAGE] FILE [--show-args] [NAME:=VALUE]...`, with as much of `launch` as these tests reach."""

import os
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace


def installed(package, *parts):
    prefixes = os.environ["AMENT_PREFIX_PATH"].split(os.pathsep)
    return next(str(path) for prefix in prefixes if (path := Path(prefix, package, *parts)).exists())


class LaunchContext:
    def __init__(self, argv=(), whole=None):
        self.argv, self.launch_configurations, self.environment, self.listeners = argv, {}, os.environ, []
        self.locals = SimpleNamespace(event=SimpleNamespace(launch_description=whole))


class LaunchDescription:
    def __init__(self, actions=()):
        self.actions = actions

    def get_launch_arguments(self):
        return [argument for action in self.actions for argument in action.get_launch_arguments()]

    def execute(self, context):
        for action in self.actions:
            action.execute(context)


class GroupAction(LaunchDescription):
    def execute(self, context):
        before = dict(context.launch_configurations)
        super().execute(context)
        context.launch_configurations = before


class IncludeLaunchDescription(LaunchDescription):
    def __init__(self, file, launch_arguments=()):
        self.launch_arguments = tuple(launch_arguments)
        self.actions = runpy.run_path(file)["generate_launch_description"]().actions

    def execute(self, context):
        context.launch_configurations.update(self.launch_arguments)
        super().execute(context)


class DeclareLaunchArgument(SimpleNamespace):
    def __init__(self, name, default_value, description=""):
        super().__init__(name=name, default_value=default_value, description=description)

    def get_launch_arguments(self):
        return [self]

    def execute(self, context):
        context.launch_configurations.setdefault(self.name, self.default_value)


class OpaqueFunction(LaunchDescription):
    def __init__(self, function, args=()):
        self.actions, self.execute = (), lambda c: LaunchDescription(function(c, *args) or ()).execute(c)


class ExecuteProcess(OpaqueFunction):
    def __init__(self, cmd, additional_env, on_exit, name, output, sigterm_timeout):
        def run(context):
            print(f"[{name}] started: {cmd}", flush=True)
            ended = subprocess.run(cmd, env=os.environ | additional_env, stdout=subprocess.PIPE)
            for listener in context.listeners:
                listener.on_stdout(SimpleNamespace(text=ended.stdout))
            return on_exit(ended, context)

        super().__init__(run)


def setting(name, value):
    return OpaqueFunction(lambda context: context.launch_configurations.update({name: value}))


MODULES = {
    "launch": {"LaunchContext": LaunchContext, "LaunchDescription": LaunchDescription},
    "launch.actions": {
        **{one.__name__: one for one in (DeclareLaunchArgument, ExecuteProcess, GroupAction, IncludeLaunchDescription)},
        "LogInfo": lambda msg: OpaqueFunction(lambda _: print(msg)),
        "OpaqueFunction": OpaqueFunction,
        "RegisterEventHandler": lambda listener: OpaqueFunction(lambda context: context.listeners.append(listener)),
        "Shutdown": LaunchDescription,
    },
    "launch.event_handlers": {"OnProcessIO": SimpleNamespace},
    "launch.utilities": {"normalize_to_list_of_substitutions": str, "perform_substitutions": lambda _, text: text},
    "launch_ros.actions": {
        "PushRosNamespace": lambda name: setting("ros_namespace", f"/{name}"),
        "SetParameter": lambda name, value: setting("global_params", [(name, value)]),
        "SetRemap": lambda old, new: setting("ros_remaps", [(old, new)]),
    },
    "launch_ros.substitutions": {
        "ExecutableInPackage": lambda name, package: SimpleNamespace(perform=lambda _: installed("lib", package, name))
    },
}

if __name__ == "__main__":
    sys.modules.update({name: SimpleNamespace(**members) for name, members in MODULES.items()})
    file, *words = sys.argv[2:]
    if not Path(file).is_file():
        file = installed("share", file, "launch", words.pop(0))
    whole = IncludeLaunchDescription(file, [word.split(":=", 1) for word in words if ":=" in word])
    if "--show-args" in words:
        print(*(f"'{one.name}':\n{one.description}" for one in whole.get_launch_arguments()), sep="\n")
        sys.exit()
    try:
        whole.execute(LaunchContext(words, whole))
    except RuntimeError as error:
        sys.exit(str(error))
