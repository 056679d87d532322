import pytest
from nav2_msgs.msg import SpeedLimit

from xiao_hei_app.nodes.advice import Advice
from xiao_hei_app.options import AppOptions


@pytest.mark.parametrize(("owners", "near_someone"), [(0.3, 0.15), (0.1, 0.1)])
def test_an_owners_speed_limit_is_never_raised_and_is_put_back(process, until, settings, owners, near_someone):
    node, heard = process.node, []
    advice, owner = Advice(node, AppOptions(), settings), node.create_publisher(SpeedLimit, "speed_limit", 1)
    node.create_subscription(SpeedLimit, "speed_limit", lambda limit: heard.append(limit.speed_limit), 10)
    until(lambda: owner.get_subscription_count() == 2)
    owner.publish(SpeedLimit(speed_limit=owners))
    until(lambda: heard and advice._owners_limit.speed_limit)
    advice.limit_speed(0.15)
    advice.limit_speed(None)
    until(lambda: len(heard) == 3)
    assert heard == [owners, near_someone, owners]
