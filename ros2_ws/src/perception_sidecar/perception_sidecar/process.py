"""A sidecar started as a child process."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

from perception_sidecar.assets import prepare
from xiao_hei_core.errors import InputError
from xiao_hei_core.settings import PREFIX, Settings

LOOPBACK = "127.0.0.1"
STOP_S = 5.0
_PASSED_ON = ("detector", "detector_patches", "dino_weights", "cache_dir")


def sidecar_python(settings: Settings) -> Path:
    """The interpreter that can run the chosen detector."""
    if settings.detector == "sim-labels":
        raise InputError("XIAO_HEI_DETECTOR=sim-labels needs the simulator; use owlvit or groundingdino here")
    if settings.detector == "owlvit":
        return Path(sys.executable)
    python = settings.dino_python or Path(sys.prefix).with_name(".venv-dino") / "bin" / "python"
    if not python.exists():
        raise InputError(f"Grounding DINO needs {python}; run `make setup-dino`, or set XIAO_HEI_DINO_PYTHON")
    return python


def sidecar_environment(settings: Settings) -> dict[str, str]:
    # The ROS wheels mark a process whose library path they have set; another environment must set its own.
    inherited = {name: value for name, value in os.environ.items() if name != "_ROS_WHEELS_BOOTSTRAP_COMPLETE"}
    chosen = {PREFIX + name.upper(): str(getattr(settings, name) or "") for name in _PASSED_ON}
    return inherited | chosen | {"OPENBLAS_NUM_THREADS": "1"}


class SidecarProcess:
    def __init__(self, settings: Settings) -> None:
        python = sidecar_python(settings)
        prepare(settings)
        with socket.create_server((LOOPBACK, 0)) as probe:
            self._port = probe.getsockname()[1]
        self.url = f"http://{LOOPBACK}:{self._port}"
        self.token = settings.perception_token.get_secret_value() if settings.perception_token else None
        self._command = [str(python), "-m", "perception_sidecar", "--port", str(self._port), "--until-stdin-closes"]
        self._environment = sidecar_environment(settings)
        self._child = self._start()

    def wait_until_listening(self, timeout_s: float) -> None:
        deadline = time.monotonic() + timeout_s
        while self._child.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex((LOOPBACK, self._port)) == 0:
                    return
            time.sleep(0.1)
        raise InputError("the perception sidecar did not start; `xiao-hei sidecar` shows why")

    def keep_running(self) -> None:
        if self._child.poll() is not None:
            self.close()
            self._child = self._start()

    def close(self) -> None:
        self._child.terminate()
        try:
            self._child.communicate(timeout=STOP_S)
        except subprocess.TimeoutExpired:
            self._child.kill()
            self._child.wait(STOP_S)

    def _start(self) -> subprocess.Popen[bytes]:
        # In a session of its own, so that Ctrl-C reaches only the parent, which still has a run folder to write.
        return subprocess.Popen(
            self._command,
            env=self._environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
