"""Reading, playing and recording rosbag2. Reading needs no ROS."""

from xiao_hei_app.bags.reading import read_bag
from xiao_hei_app.sensors.choosing import TopicChoice

__all__ = ["TopicChoice", "read_bag"]
