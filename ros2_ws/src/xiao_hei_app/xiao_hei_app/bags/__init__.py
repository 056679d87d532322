"""Reading, playing and recording bags. Reading needs no ROS."""

from xiao_hei_app.bags.reading import read_bag
from xiao_hei_app.sensors.survey import TopicChoice

__all__ = ["TopicChoice", "read_bag"]
