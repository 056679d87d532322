import time

import pytest
import rclpy
from rclpy.action import ActionClient, ActionServer

from xiao_hei_app.nodes.process import Process

PATIENCE_S = 60


@pytest.fixture
def process():
    rclpy.init()
    process = Process("under_test")
    yield process
    for action in list(process.node.waitables):  # they would outlive the node, and answer the next test
        if isinstance(action, ActionClient | ActionServer):
            action.destroy()
    process.node.destroy_node()
    rclpy.shutdown()


@pytest.fixture
def until(process):
    def until(condition):
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            assert time.monotonic() < deadline
            process.spin(time.monotonic() + 0.02)

    return until
