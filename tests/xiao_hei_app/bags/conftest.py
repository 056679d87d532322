import numpy as np
import pytest

from xiao_hei_app.bags import TopicChoice, read_bag

STAMPS = [100 + index / 2 for index in range(8)]


@pytest.fixture
def read(write_bag, settings):
    return lambda log, **choice: list(read_bag(write_bag(log), settings, TopicChoice(**choice)))


@pytest.fixture
def check(make):
    def check(frames, stamps=STAMPS):
        assert [frame.stamp for frame in frames] == pytest.approx(stamps)
        for frame in frames:
            assert np.array_equal(frame.image, make.picture(frame.stamp))
            assert frame.depth.metres[1:] == pytest.approx(make.millimetres(frame.stamp)[1:] / 1000)
            assert frame.pose == pytest.approx(make.camera_pose(frame.stamp), abs=1e-6)

    return check
