import numpy as np
import pytest

from xiao_hei_app.sensors.assembler import Thinner


def kept(stamps):
    thinner = Thinner(2.0)
    return [stamp for stamp in stamps if thinner.keeps(stamp)]


@pytest.mark.parametrize("seed", range(20))
def test_a_source_at_the_rate_loses_nothing_to_jitter(seed):
    stamps = np.arange(200) / 2 + np.random.default_rng(seed).uniform(-0.1, 0.1, 200)
    assert len(kept(stamps)) == 200


@pytest.mark.parametrize("hz", [2.5, 3, 5, 7, 10, 15, 30])
def test_a_faster_source_is_thinned_to_the_rate(hz):
    stamps = np.arange(100 * hz) / hz + np.random.default_rng(0).uniform(0, 0.003, round(100 * hz))
    assert len(kept(stamps)) == pytest.approx(200, abs=2)


def test_an_even_source_is_thinned_evenly_and_repeats_go():
    assert kept(np.repeat(np.arange(21) / 10, 2)) == [0, 0.5, 1, 1.5, 2]
