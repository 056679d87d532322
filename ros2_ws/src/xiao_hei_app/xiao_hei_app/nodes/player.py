"""The bag player's node: the topics that the app reads, as they were logged, with /clock from the images' stamps."""

import logging
import time
from collections.abc import Callable
from typing import Any

from rclpy.qos import DurabilityPolicy, QoSProfile
from rosgraph_msgs.msg import Clock

from xiao_hei_app.bags.reading import bag_topics, sent_once
from xiao_hei_app.bags.storage import open_bag
from xiao_hei_app.nodes.inputs import message_class, uninstalled
from xiao_hei_app.nodes.messages import to_time
from xiao_hei_app.nodes.process import Process, run_node
from xiao_hei_app.options import PlayerOptions
from xiao_hei_app.sensors.headers import stamp_of
from xiao_hei_app.sensors.kinds import INFO
from xiao_hei_app.sensors.survey import is_static
from xiao_hei_core.errors import InputError

LISTENER_S = 300.0  # the app listens once its detector is ready
SETTLE_S = 1.5  # for subscriptions to match before the first message, and for the last frame to be fused
LONGEST_GAP_S = 1.0  # a longer pause in the recording is cut to this

logger = logging.getLogger(__name__)


def main() -> None:
    run_node("xiao_hei_player", _work, PlayerOptions)


def _work(process: Process) -> None:
    options = process.options(PlayerOptions)
    with open_bag(options.bag) as bag:
        topics = bag_topics(bag, options.choice())
        publishers = {
            topic: _publisher(process, topic, bag.types[topic]) for topic in topics.names() if topic in bag.types
        }
        clock = process.node.create_publisher(Clock, "/clock", 10)

        def pause(until: float, done: Callable[[], bool] = lambda: False) -> None:
            process.spin(until, lambda: not process.running() or done())

        def heard() -> bool:
            return all(publisher.get_subscription_count() for publisher in publishers.values())

        for topic, data in sent_once(bag, topics):
            publishers[topic].publish(data)
        pause(time.monotonic() + LISTENER_S, heard)
        if process.running() and not heard():
            raise InputError(f"nothing listened to {', '.join(publishers)} within {LISTENER_S:.0f} s; start the app")
        logger.info("playing %s", options.bag)
        due, before = time.monotonic() + SETTLE_S, None
        for topic, logged, data in bag.records(publishers):
            due += min(max(logged - (before or logged), 0) / 1e9, LONGEST_GAP_S) / options.rate
            before = logged
            pause(due)
            if not process.running():
                return
            if topic == topics.color and (image := bag.decode(topic, data)):
                clock.publish(Clock(clock=to_time(stamp_of(image) or logged / 1e9)))
            if data:
                publishers[topic].publish(data)
        pause(time.monotonic() + SETTLE_S)


def _publisher(process: Process, topic: str, kind: str) -> Any:
    if lack := uninstalled(topic, kind):
        raise InputError(f"{lack}, or use `xiao-hei replay`")
    latched = kind == INFO or is_static(topic)
    durability = DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE
    qos = QoSProfile(depth=100 if is_static(topic) else 10, durability=durability)
    return process.node.create_publisher(message_class(kind), topic, qos)


if __name__ == "__main__":
    main()
