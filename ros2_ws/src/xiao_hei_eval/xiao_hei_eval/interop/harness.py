"""Our stack, and any command line, as harnesses of robouse."""

import os
import sys
from pathlib import Path
from typing import Any

from robouse.harnesses import Launch

COMMAND = "ROBO_COMMAND"
BACKENDS = ("nav", "xiao_hei")


def build(harness: str, model: str, prompt: str, workspace: Path, task: Any, env: dict[str, str]) -> Launch:
    if (backend := task.spec.get("backend")) not in BACKENDS:
        raise ValueError(f"{harness} drives a wheeled base in the back ends {' and '.join(BACKENDS)}, not in {backend}")
    ours = task.spec.get("xiao_hei", {})
    if (ours.get("task", {}).get("modifiers") or {}).get("obs") == "vision":
        raise ValueError(f"{harness} works by the tools, which name nothing under obs: vision; use `xiao-hei run`")
    told = {"ROBO_INSTRUCTION": ours.get("instruction", ""), "ROBO_PRESET": ours.get("task", {}).get("preset") or ""}
    command = [sys.executable, "-m", "xiao_hei_eval.interop.agent", backend]
    return Launch(command, env | told | {"OPENBLAS_NUM_THREADS": "1"}, notes={"model": "none"})


def build_command(harness: str, model: str, prompt: str, workspace: Path, task: Any, env: dict[str, str]) -> Launch:
    if not os.environ.get(COMMAND, "").strip():
        raise ValueError(f"{harness} runs the command line in {COMMAND}; set it")
    return Launch(["bash", "-c", os.environ[COMMAND]], env | {"ROBO_INSTRUCTION": prompt}, notes={"model": "none"})
