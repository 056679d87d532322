"""The `claude` harness: a program that lets a language model call the tools of the bridge at ROBO_MCP_URL."""

import json
import os
import sys

from household_mcp_bridge.skill import instructions
from xiao_hei_core.models import CallFailed, Engine
from xiao_hei_core.models.tool_loop import use_tools
from xiao_hei_core.settings import load_settings
from xiao_hei_eval.harnesses import robo


def main() -> int:
    url = os.environ["ROBO_MCP_URL"]
    tools = [
        {"name": tool["name"], "description": tool["description"], "input_schema": tool["inputSchema"]}
        for tool in robo.request(url, "tools/list", {})["tools"]
    ]

    def call(name: str, arguments: dict) -> tuple[str, bytes | None, bool]:
        reply, jpeg = robo.call(url, name, arguments)
        return json.dumps(reply, separators=(",", ":")), jpeg, name == "done" and "reason" in reply

    try:
        use_tools(
            Engine(load_settings()),
            instructions(),
            os.environ["ROBO_INSTRUCTION"],
            tools,
            call,
            lambda line: print(line, flush=True),
        )
    except CallFailed as failure:
        print(f"The model: {failure}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
