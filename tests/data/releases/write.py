"""Has a released commit write what its users have stored: `python tests/data/releases/write.py COMMIT`.

Run it for each release, in the project's environment, and commit the folder. tests/test_releases.py opens them all.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
COMMAND = [sys.executable, "-m", "xiao_hei"]
GOAL = "Go to the sofa, then put the cup in the sink"
LIMIT_S = 900


def write(commit, code, out):
    archive = subprocess.check_output(["git", "archive", commit, "ros2_ws/src"], cwd=HERE.parents[2])
    subprocess.run(["tar", "-x", "-C", code], input=archive, check=True)
    packages = os.pathsep.join(map(str, code.glob("ros2_ws/src/*")))
    released = {"cwd": out, "env": os.environ | {"PYTHONPATH": packages, "XIAO_HEI_DETECTOR": "sim-labels"}}
    shutil.copy(HERE / "home.yaml", out)
    for words in (
        ["ask", "How many toilets are there?", "--home", "home.yaml", "--out", "run"],
        ["tasks", "init", "--embodiment", "rgbd", "--scene", "studio", "--task", "go-to-landmark", "--out", "tasks"],
    ):
        subprocess.run([*COMMAND, *words], check=True, timeout=LIMIT_S, **released)
    kill_goal(released, "goal", "progress.json", lambda progress: len(progress["attempts"]) == 2)
    kill_goal(released, "carrying", "world.json", lambda world: world["held"])


def kill_goal(released, folder, name, is_due):
    words = ["do", GOAL, "--home", "home.yaml", "--lane", "world-public-labels", "--run-dir", folder]
    with subprocess.Popen([*COMMAND, *words], **released) as goal:
        deadline, file = time.monotonic() + LIMIT_S, released["cwd"] / folder / name
        while not (file.exists() and is_due(json.loads(file.read_bytes()))):
            assert goal.poll() is None and time.monotonic() < deadline, f"{folder} never got as far as its kill"
            time.sleep(0.01)
        goal.kill()


def tidy(out):
    """Reports are large and are never read back, and no path of this machine may stay."""
    for file in [*out.rglob("*.html"), *out.rglob(".*")]:
        file.unlink()
    for file in out.rglob("*.json*"):
        file.write_text(file.read_text().replace(f"{out}/", "").replace(str(Path.home()), "~"))


if __name__ == "__main__":
    (commit,) = sys.argv[1:]
    (HERE / commit).mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        write(commit, Path(scratch), HERE / commit)
    tidy(HERE / commit)
