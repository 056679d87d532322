"""A sidecar started as a child process."""

import logging
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import suppress

from perception_sidecar.detectors import prepare, sidecar_python
from perception_sidecar.protocol import LOOPBACK, token_of
from xiao_hei_core.errors import InputError
from xiao_hei_core.processes import free_port, inherited_environment
from xiao_hei_core.settings import PREFIX, Settings

STOP_S = 5.0
POLL_S = 0.1
_PASSED_ON = ("detector", "detector_patches", "dino_weights", "cache_dir")

log = logging.getLogger(__name__)


def sidecar_environment(settings: Settings) -> dict[str, str]:
    inherited = inherited_environment()
    chosen = {PREFIX + name.upper(): str(getattr(settings, name) or "") for name in _PASSED_ON}
    return inherited | chosen | {PREFIX + "PERCEPTION_TOKEN": token_of(settings) or "", "OPENBLAS_NUM_THREADS": "1"}


class SidecarProcess:
    """One thread may keep it running while another closes it."""

    def __init__(self, settings: Settings) -> None:
        python, self.token = sidecar_python(settings), token_of(settings)
        prepare(settings)
        self._port = free_port()
        self.url = f"http://{LOOPBACK}:{self._port}"
        self._command = [str(python), "-m", "perception_sidecar", "--port", str(self._port), "--as-child"]
        self._environment = sidecar_environment(settings)
        self._output = tempfile.TemporaryFile()  # noqa: SIM115 (a pipe that nobody reads could fill)
        self._lock = threading.Lock()
        self._child = self._start()

    @property
    def pid(self) -> int:
        return self._child.pid

    def wait_until_listening(self, timeout_s: float) -> None:
        deadline = time.monotonic() + timeout_s
        while (status := self._child.poll()) is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex((LOOPBACK, self._port)) == 0:
                    return
            time.sleep(POLL_S)
        self._output.seek(0)
        if status == 2 and (lines := self._output.read().decode(errors="replace").splitlines()):
            raise InputError(lines[-1])
        how = f"did not start within {timeout_s:.0f} s" if status is None else f"ended with status {status}"
        raise InputError(f"the perception sidecar {how}; `xiao-hei sidecar` shows why")

    def keep_running(self) -> None:
        with self._lock:
            if not self._output.closed and self._child.poll() is not None:
                log.warning("The sidecar ended with status %d; starting it again.", self._child.returncode)
                self.kill()
                self._child = self._start()

    def kill(self) -> None:
        self._child.kill()
        self._child.wait(STOP_S)
        assert self._child.stdin is not None
        self._child.stdin.close()

    def close(self) -> None:
        with self._lock:
            self._output.close()
            self._child.terminate()
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(STOP_S)
            self.kill()

    def _start(self) -> subprocess.Popen[bytes]:
        # In a session of its own, so that Ctrl-C reaches only the parent, which still has a run folder to write.
        return subprocess.Popen(
            self._command, env=self._environment, stdin=subprocess.PIPE, stdout=self._output, start_new_session=True
        )
