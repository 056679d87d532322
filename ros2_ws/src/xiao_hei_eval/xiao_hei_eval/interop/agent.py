"""The program that robouse starts for the harness xiao-hei."""

import json
import os
import sys
import tempfile
from pathlib import Path

from xiao_hei_core.user_files import MAX_TEXT, Json
from xiao_hei_eval.interop.episode import Over, request
from xiao_hei_eval.interop.navigating import navigate


def call(name: str, arguments: Json) -> Json:
    skill = request("skill", name="report" if name == "done" else name, args=[json.dumps(arguments)] * bool(arguments))
    return dict(json.loads(skill["output"]))


def play_in_our_home(instruction: str, preset: str) -> None:
    """As the harness `builtin` does with the tools."""
    from household_mcp_bridge.contract import Goal
    from household_mcp_bridge.horizon import pursue
    from household_mcp_bridge.skill.scripts.trace_preserving_cleanup import follow_skill
    from xiao_hei_eval.harnesses.builtin import done_for
    from xiao_hei_eval.tasks.model import instruction_in

    instruction = instruction_in(instruction)
    if preset:
        follow_skill(call, request("info")["skills"])
    elif Goal(instruction, "open-ended", "world-public-labels").request == "do":
        with tempfile.TemporaryDirectory() as folder:
            ending = pursue(instruction, call, Path(folder))
        call("done", {"reason": f"{ending['status']}: {ending.get('reason', 'the goal was verified')}"[:MAX_TEXT]})
    else:
        call("done", done_for(call("ask", {})))


def main(backend: str) -> None:
    try:
        if backend == "nav":
            navigate()
        else:
            play_in_our_home(os.environ["ROBO_INSTRUCTION"], os.environ["ROBO_PRESET"])
        request("done")
    except Over as ending:
        print(ending)


if __name__ == "__main__":
    main(sys.argv[1])
