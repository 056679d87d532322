import pytest

from xiao_hei_app.options import AppOptions
from xiao_hei_app.sensors.pulse import Pulse

LEAST_S = AppOptions().stale_after_s


def beating(*times):
    pulse = Pulse()
    for now in times:
        pulse.beat(now, now)
    return pulse


@pytest.mark.parametrize("hz", [2, 5, 30, 200])
def test_a_source_of_2_hz_or_more_is_missed_with_time_to_cancel_within_the_second(hz):
    pulse = beating(*(-step / hz for step in range(20, -1, -1)))
    assert not pulse.stale(0.65, LEAST_S) and pulse.stale(0.8, LEAST_S)


def test_a_slow_source_is_given_its_time_but_an_outage_earns_none():
    assert not beating(0, 2, 4, 6).stale(8.9, LEAST_S) and beating(0, 2, 4, 6).stale(9.1, LEAST_S)
    assert beating(0, 0.5, 1, 9, 9.5, 10, 18, 18.5).stale(19.3, LEAST_S)


def test_a_repeated_stamp_is_no_news_and_nothing_is_stale():
    pulse = beating(0, 0.1)
    pulse.beat(0.1, 0.9)
    assert pulse.stale(0.9, LEAST_S) and Pulse().stale(0, LEAST_S)
