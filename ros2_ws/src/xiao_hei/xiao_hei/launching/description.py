"""A plan as a `launch` description. Only the files in launch/ import this, since only they have `launch`."""

from typing import Any

from launch.actions import (
    DeclareLaunchArgument,
    GroupAction,
    IncludeLaunchDescription,
    OpaqueFunction,
    SetEnvironmentVariable,
    Shutdown,
)
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from launch import LaunchDescription
from xiao_hei.launching.plans import NodeSpec, Plan, launch_arguments, plan
from xiao_hei.launching.restarts import Restarts
from xiao_hei.launching.runner import STOP_S


def describe(name: str) -> Any:
    arguments = launch_arguments(name)

    def nodes(context: Any) -> list[Any]:
        given = context.launch_configurations
        launch = plan(name, {argument: given[argument] for argument in arguments if given[argument]})
        return [*(_node(node, launch, Restarts()) for node in launch.nodes), *_nav2(launch)]

    # Every default is empty, so that the parameters file and the environment keep their say.
    declared = [
        DeclareLaunchArgument(argument, default_value="", description=_help(info))
        for argument, info in arguments.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=nodes)])


def _node(node: NodeSpec, launch: Plan, restarts: Restarts) -> Any:
    def on_exit(event: Any, context: Any) -> Any:
        """launch's own `respawn` would also bring back a node that has finished, or refused its input."""
        if not context.is_shutdown and node.restarts and restarts.due(event.returncode):
            return _node(node, launch, restarts)
        return Shutdown()

    return Node(
        package=node.package,
        executable=node.executable,
        name=node.name,
        namespace=launch.namespace if launch.namespace != "/" else None,
        parameters=[{key: _as_given(value) for key, value in node.parameters.items()}],
        arguments=list(node.arguments),
        remappings=list(node.remappings),
        ros_arguments=["--log-level", launch.log_argument(node)],
        additional_env=dict(launch.environment),
        output="screen",
        sigterm_timeout=str(STOP_S),
        sigkill_timeout="0.5",
        on_exit=on_exit,
    )


def _nav2(launch: Plan) -> list[Any]:
    if launch.nav2 is None:
        return []
    source = PythonLaunchDescriptionSource(str(launch.nav2.file))
    include = IncludeLaunchDescription(source, launch_arguments=launch.nav2.arguments.items())
    variables = [SetEnvironmentVariable(name, value) for name, value in launch.public_environment().items()]
    return [GroupAction([*variables, include])]


def _as_given(value: Any) -> Any:
    """launch would read text as YAML, and so take a question with a colon in it for a mapping."""
    return ParameterValue(value, value_type=str) if isinstance(value, str) else value


def _help(info: Any) -> str:
    plain = isinstance(info.default, str | int | float) and info.default != ""
    return f"{info.description} Unset: {str(info.default).lower()}." if plain else str(info.description)
