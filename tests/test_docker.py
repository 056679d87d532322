"""What can be tried of docker/ without an engine. `make lint` lints it, and tests/workspace runs its entrypoint."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
import yaml

from perception_sidecar.server import serve_in_thread
from xiao_hei.launching import plan
from xiao_hei.launching.arguments import split_arguments

DOCKER = Path(__file__).resolve().parent.parent / "docker"
PATIENCE_S = 300


def run(*command, **variables):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"} | variables
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=PATIENCE_S)


@pytest.mark.parametrize(("name", "profile"), [("sim", "nav2"), ("robot", "nav2"), ("challenge", "challenge")])
def test_a_compose_files_command_is_a_valid_launch(name, profile, den):
    command = yaml.safe_load((DOCKER / f"compose.{name}.yaml").read_text())["services"]["xiao-hei"]["command"]
    program, verb, launch, *arguments = (re.sub(r"\$\{\w+:-(.*?)\}", r"\1", word) for word in command)
    assert (program, verb) == ("xiao-hei", "launch")
    given = split_arguments(arguments) | ({"home": den} if launch == "sim" else {})
    assert plan(launch, given).nodes[0].parameters["profile"] == profile


def test_the_sidecars_install_resolves_and_an_unknown_detector_is_refused():
    script = DOCKER / "install-sidecar.sh"
    done = run(script, "owlvit", "--dry-run", "--no-index", "--no-build-isolation")
    assert done.returncode == 0 and "Would install xiao-hei" in done.stdout, done.stderr
    refused = run(script, "yolo")
    assert refused.returncode == 2 and "use owlvit or groundingdino" in refused.stderr


def test_the_health_check_needs_a_live_sidecar_and_its_token():
    def healthy(token):
        return run("python", DOCKER / "sidecar_health.py", port, XIAO_HEI_PERCEPTION_TOKEN=token).returncode == 0

    with serve_in_thread(SimpleNamespace(name="none"), token="secret") as url:
        port = str(urlsplit(url).port)
        assert healthy("secret") and not healthy("wrong")
    assert not healthy("secret")


def test_the_sidecar_image_will_not_serve_other_machines_without_a_token():
    command = json.loads(re.search(r"^CMD (.*)", (DOCKER / "sidecar.Dockerfile").read_text(), re.MULTILINE)[1])
    done = run(*(word.replace("0.0.0.0", "127.0.0.2") for word in command))
    assert done.returncode == 2 and "set XIAO_HEI_PERCEPTION_TOKEN" in done.stderr
