import pytest

from xiao_hei_app.bags import TopicChoice, read_bag

STAMPS = [100 + index / 2 for index in range(8)]


@pytest.fixture
def read(write_bag, settings):
    return lambda log, **choice: list(read_bag(write_bag(log), settings, TopicChoice(**choice)))


@pytest.fixture
def check(check_frames):
    return lambda frames, stamps=STAMPS: check_frames(frames, stamps)
