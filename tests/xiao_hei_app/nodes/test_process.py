import threading

import pytest

PATIENCE_S = 60


def test_callbacks_go_on_while_the_owner_is_busy_and_after_one_has_failed(process):
    calls, enough = [], threading.Event()

    def callback():
        calls.append(None)
        if len(calls) == 1:
            raise ZeroDivisionError
        enough.set()

    process.every(0.01, callback)
    with process.in_background():
        assert enough.wait(PATIENCE_S)
        with pytest.raises(ZeroDivisionError):
            process.running()
