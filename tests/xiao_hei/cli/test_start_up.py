"""What makes commands slow to start is what they import."""

import subprocess
import sys
from importlib.metadata import version

import pytest

from xiao_hei_core.scene.files import save_scene
from xiao_hei_core.scene.model import Scene, SceneObject

HEAVY = {"scipy", "open3d", "torch", "onnxruntime", "rclpy", "anthropic", "fastapi", "networkx", "xiao_hei_sim"}


@pytest.mark.parametrize(
    ("words", "said", "unneeded"),
    [
        (["--version"], f"xiao-hei {version('xiao-hei')}\n", {"numpy", "pydantic_settings"}),
        (["--help"], "--version", {"numpy", "pydantic_settings"}),
        (["ask", "Where is the sofa?", "--scene=scene.json"], "Answer: sofa", set()),
    ],
)
def test_a_quick_command_imports_nothing_heavy(tmp_path, words, said, unneeded):
    sofa = SceneObject(object_id=1, label="sofa", position=(0, 0, 0.4), size=(2, 1, 0.8))
    save_scene(Scene(objects=(sofa,)), tmp_path / "scene.json")
    command = [sys.executable, "-X", "importtime", "-m", "xiao_hei", *words]
    done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert said in done.stdout and "typer" in imported and not imported & (HEAVY | unneeded)
