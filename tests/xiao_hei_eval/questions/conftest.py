import pytest

from xiao_hei_eval.questions import generate
from xiao_hei_sim import open_world


@pytest.fixture(scope="session", params=[1000, 1001])
def apartment(request, settings):
    """A true scene, its reachable floor, and its questions."""
    world = open_world("apartment", request.param, "rgbd", settings)
    truth, floor = world.truth(), world.reachable_floor()
    return truth, floor, generate(truth, request.param, floor=floor)
