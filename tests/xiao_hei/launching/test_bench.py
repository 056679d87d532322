import pytest


@pytest.mark.bench
def test_a_slowed_sidecar_is_the_one_that_the_launched_stack_asks(xiao_hei, den, monkeypatch):
    monkeypatch.setenv("XIAO_HEI_NAV_TASK1_MAX_QUESTION_S", "12")
    status, rows, said = xiao_hei("bench", "launched", "--home", den, "--seeds", "0", "--slow", "2", "--json")
    assert status == 0, said
    assert rows[0]["detect_ms"] >= 2000
