"""What starting a process of our own takes."""

import ctypes
import os
import socket

_PR_SET_PDEATHSIG = 1
_prctl = getattr(ctypes.CDLL(None), "prctl", lambda *_: 0)  # only Linux has it


def end_with_parent(signal: int) -> None:
    """Have this process sent `signal` when its parent dies, even by SIGKILL. It may be called as a `preexec_fn`."""
    _prctl(_PR_SET_PDEATHSIG, signal)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def inherited_environment() -> dict[str, str]:
    """For another Python. The ROS wheels mark a process whose library path they have set, and it must set its own."""
    return {name: value for name, value in os.environ.items() if name != "_ROS_WHEELS_BOOTSTRAP_COMPLETE"}
