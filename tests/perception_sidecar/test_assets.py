"""Downloads that fail, from a stand-in for the model hub on loopback."""

import os
import signal
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from perception_sidecar.dino.files import WEIGHTS_FILE

PATIENCE_S = 300
CONTENT = b"weights " * 4096
PREPARE = """
import sys
from perception_sidecar.detectors import prepare
from xiao_hei_core.errors import InputError
from xiao_hei_core.settings import load_settings
try:
    prepare(load_settings())
except InputError as error:
    sys.exit(str(error))
"""


class Hub(BaseHTTPRequestHandler):
    """By its server's `mood`, it has no file, stalls half way through one, or gives it whole."""

    def do_HEAD(self):
        absent = self.server.mood == "absent"
        self.send_response(404 if absent else 200)
        self.send_header("content-length", 0 if absent else len(CONTENT))
        self.send_header("x-repo-commit", "a" * 40)
        self.send_header("etag", '"' + "b" * 40 + '"')
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        if self.server.mood == "stalling":
            self.wfile.write(CONTENT[:1000])
            self.server.stalled.set()
            self.server.over.wait(PATIENCE_S)
        elif self.server.mood == "well":
            self.wfile.write(CONTENT)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.stalled, server.over = threading.Event(), threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.over.set()
        server.shutdown()


@pytest.fixture
def start(hub, tmp_path):
    def start(detector, mood):
        hub.mood = mood
        ours = {name: value for name, value in os.environ.items() if not name.startswith("HF_")} | {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": str(tmp_path / "hub"),
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_DISABLE_PROGRESS_BARS": "1",
            "no_proxy": "127.0.0.1",
            "XIAO_HEI_CACHE_DIR": str(tmp_path / "cache"),
            "XIAO_HEI_DETECTOR": detector,
        }
        command = [sys.executable, "-c", PREPARE]
        return subprocess.Popen(command, env=ours, stderr=subprocess.PIPE, text=True, start_new_session=True)

    return start


def folders(tmp_path):
    return sorted(path.name for path in (tmp_path / "cache").iterdir() if path.is_dir())


def kill_in_mid_download(process, hub):
    with process:
        stalled = hub.stalled.wait(PATIENCE_S)
        os.killpg(process.pid, signal.SIGKILL)
    assert stalled


def test_an_export_that_is_killed_or_fails_leaves_nothing_to_trip_over(start, hub, tmp_path):
    kill_in_mid_download(start("owlvit", "stalling"), hub)
    (abandoned,) = folders(tmp_path)
    assert ".partial-" in abandoned
    (line,) = start("owlvit", "absent").communicate(timeout=PATIENCE_S)[1].splitlines()
    assert "could not fetch" in line and "xiao-hei fetch-assets" in line
    assert folders(tmp_path) == []


def test_a_download_that_fails_or_is_killed_is_made_whole_by_the_next_run(start, hub, tmp_path):
    line = start("groundingdino", "absent").communicate(timeout=PATIENCE_S)[1].splitlines()[-1]
    assert f"could not fetch {WEIGHTS_FILE}" in line and "XIAO_HEI_DINO_WEIGHTS" in line
    kill_in_mid_download(start("groundingdino", "stalling"), hub)
    for mood in ("well", "absent"):  # once it is whole, the hub is not needed
        with start("groundingdino", mood) as process:
            assert process.wait(PATIENCE_S) == 0
        assert folders(tmp_path) == ["bert-1", "dino-1"]
        assert (tmp_path / "cache" / "dino-1" / WEIGHTS_FILE).read_bytes() == CONTENT


def test_a_name_that_the_hub_lacks_is_refused_in_one_line(start):
    (line,) = start("hf:nobody/nothing", "absent").communicate(timeout=PATIENCE_S)[1].splitlines()
    assert line.startswith("XIAO_HEI_DETECTOR=hf:nobody/nothing: it is no folder, and could not be fetched")
