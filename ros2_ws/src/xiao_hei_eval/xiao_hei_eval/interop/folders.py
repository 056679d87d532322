"""Task folders in robouse's layout."""

import re
from collections.abc import Mapping
from pathlib import Path

import yaml

from xiao_hei_core.errors import InputError
from xiao_hei_core.text_files import read_limited
from xiao_hei_core.user_files import Json
from xiao_hei_eval.tasks.files import front_matter
from xiao_hei_eval.tasks.model import SOLUTION_FILE, TASK_FILE, Task

SCHEMA_VERSION, MAX_BYTES = "1.3", 5_000_000
_THEIRS = re.compile(r"\A\s*---.*?^robouse:", re.DOTALL | re.MULTILINE)
_VERIFIER = """\
#!/bin/bash
# The episode's server has judged the world; this only passes its verdict on.
mkdir -p "${out:=${ROBOUSE_VERIFIER_DIR:-/logs/verifier}}"
python3 -c 'import json, sys; print(int(bool(json.load(sys.stdin).get("success"))))' \\
    < "$ROBOUSE_EPISODE_DIR/result.json" > "$out/reward.txt"
"""
_HOME_SOLUTION = """\
#!/bin/bash
# tools.sh is the task's own solution. Each of its calls becomes a skill, and its `done` ends the episode too.
robo() {
    local tool=$1 status=0
    shift
    command robo skill "${tool/#done/report}" "$@" --json |
        python3 -S -c 'import json, sys
reply = json.load(sys.stdin)["result"]
print(reply["output"])
sys.exit(reply["status"])' || status=$?
    if [ "$tool" = done ]; then command robo done; else return $status; fi
}
export -f robo
cd "$(dirname "$0")" && exec bash tools.sh
"""
_HOME_MANUAL = """

## The robot

You steer a wheeled robot in a furnished home. `robo info` lists its skills, and `robo skill NAME VALUE ...` runs one, \
which is a step; begin with `robo skill metric_map` and `robo skill observe`. `robo observe --image` saves what the \
camera sees. `robo act SPEED TURN` drives the base for half a second, with nothing to keep it from bumping.

If you are asked for an object or a count, give it with `robo skill report "message" --object ID` or `--count N`. \
End with `robo done`.
"""


def is_theirs(folder: Path) -> bool:
    file = folder / TASK_FILE
    return file.is_file() and bool(_THEIRS.match(file.read_bytes()[:MAX_BYTES].decode("utf-8-sig", "replace")))


def front_of(folder: Path) -> Json:
    """As robouse reads it."""
    try:
        return dict(yaml.safe_load(read_limited(folder / TASK_FILE, MAX_BYTES).split("---")[1]))
    except (yaml.YAMLError, IndexError, TypeError, ValueError) as error:
        raise InputError(f"{folder / TASK_FILE}: its front matter cannot be read ({type(error).__name__})") from None


def summary(folder: Path) -> Json:
    about = front_of(folder).get("task")
    description = about.get("description", "") if isinstance(about, dict) else ""
    return {"task": folder.name, "runs_in": "robouse", "instruction": str(description)}


def files_of(block: Json, description: str, body: str, solution: str, timeout_s: float) -> dict[str, bytes]:
    """`block` is the front matter's `robouse`."""
    front = {"schema_version": SCHEMA_VERSION, "task": {"name": f"xiao-hei/{block['id']}", "description": description}}
    front |= {"metadata": {"suite": "xiao-hei"}, "agent": {"timeout_sec": timeout_s}, "robouse": block}
    text = yaml.safe_dump(front, sort_keys=False, default_flow_style=None, width=10_000)
    text = re.sub("-{3,}", "--", text)  # robouse ends the front matter at any three dashes
    texts = {TASK_FILE: f"---\n{text}---\n\n{body}", SOLUTION_FILE: solution, "verifier/test.sh": _VERIFIER}
    return {name: each.encode() for name, each in texts.items()}


def for_robouse(task: Task) -> Mapping[str, bytes]:
    """One of ours, on the back end xiao_hei."""
    spec = task.spec
    # Our referee keeps the budget. robouse counts more: the report, and each part of a plan's order.
    block = {"id": spec.id, "backend": "xiao_hei", "seed": spec.seed, "max_steps": 3 * spec.max_steps, "frame_every": 2}
    block["xiao_hei"] = {"instruction": task.body, "task": front_matter(task)}
    own = {
        name.replace(SOLUTION_FILE, "oracle/tools.sh"): each for name, each in task.files.items() if name != TASK_FILE
    }
    return own | files_of(block, task.instruction, task.body + _HOME_MANUAL, _HOME_SOLUTION, spec.timeout_s)
