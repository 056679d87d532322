"""What the simulator's node offers on either simulator, tried on the embedded one."""

import sys
from contextlib import contextmanager

import psutil
import pytest
import rclpy
from geometry_msgs.msg import Twist, Vector3
from nav_msgs.msg import Odometry
from rclpy.executors import SingleThreadedExecutor

from xiao_hei.launching import plan
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Pose2D
from xiao_hei_sim import open_world
from xiao_hei_sim.state import read_state, save_world

PATIENCE_S = 240


@pytest.fixture
def saved(room, settings, tmp_path):
    """The room without its sofa, and with the robot elsewhere."""
    world = open_world(str(room), 0, "rgbd", settings)
    world.remove(1)
    world.teleport(Pose2D(0.5, 2))
    save_world(world, tmp_path / "prepared.json")
    return tmp_path / "prepared.json"


@contextmanager
def simulator(**parameters):
    words = [word for name, value in parameters.items() for word in ("-p", f"{name}:={value}")]
    process = psutil.Popen([sys.executable, "-m", "xiao_hei_sim.nodes.simulator", "--ros-args", *words])
    try:
        yield process
    finally:
        process.terminate()
        process.wait(PATIENCE_S)


def test_a_saved_world_is_taken_up_and_its_base_obeys_cmd_vel_only_while_it_comes(saved, tmp_path):
    with rclpy.Context() as context, simulator(world_file=saved, nav2="true", out=tmp_path) as process:
        node, executor, speeds = (
            rclpy.create_node("controller", context=context),
            SingleThreadedExecutor(context=context),
            [],
        )
        executor.add_node(node)
        node.create_subscription(Odometry, "odom", lambda message: speeds.append(message.twist.twist.linear.x), 1)
        commands = node.create_publisher(Twist, "cmd_vel", 1)

        def await_speed(wanted, command=None):
            for _ in range(PATIENCE_S * 10):
                if command:
                    commands.publish(command)
                executor.spin_once(0.1)
                assert process.poll() is None
                if speeds and speeds.pop() == pytest.approx(wanted):
                    return
            pytest.fail(f"the speed did not become {wanted}")

        await_speed(0.5, Twist(linear=Vector3(x=9.0)))
        await_speed(0.0)
        assert not node.count_publishers("navigate_to_pose/_action/status")
        node.destroy_node()
    final = read_state(tmp_path / "world.json")
    assert "sofa" not in {piece.label for piece in final.pieces}
    assert final.path[-1].x > 0.7 and final.contacts == 0


def test_a_saved_world_that_cannot_be_used_is_refused_before_any_node_starts(saved):
    with pytest.raises(InputError, match="has the robot rgbd, not manipulator; add robot:=rgbd"):
        plan("sim", {"world_file": str(saved), "mode": "mcp"})
    saved.write_text("{}")
    with pytest.raises(InputError, match="is no saved world"):
        plan("sim", {"world_file": str(saved)})
