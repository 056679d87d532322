"""`tasks init` for the robots that are robouse's."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import yaml

from xiao_hei_core.errors import InputError
from xiao_hei_core.user_files import Json
from xiao_hei_eval.interop import running, table_top
from xiao_hei_eval.interop.folders import front_of
from xiao_hei_eval.sweeps.pools import Failed, in_order
from xiao_hei_eval.tasks.components import ROBOUSE_EMBODIMENTS, UNMODIFIED
from xiao_hei_eval.tasks.model import TASK_FILE


def compose(flags: Mapping[str, str | None], seeds: Sequence[int], grid: bool, out: Path, jobs: int) -> Iterator[Json]:
    """A row for each combination. One that is accepted has been written."""
    lists = {
        name: [word.strip() for word in text.split(",")] for name, text in flags.items() if text and name != "seed"
    }
    if not {*lists["embodiment"]} <= {*ROBOUSE_EMBODIMENTS}:
        raise InputError(f"--embodiment {flags['embodiment']}: compose robouse's robots apart from any other")
    if not grid and max(len(seeds), *map(len, lists.values())) > 1:
        raise InputError("several values are given for one flag; add --grid to compose every combination")
    if table_top.EMBODIMENT in lists["embodiment"]:
        yield from _on_the_table(lists, seeds, grid, out, jobs)
    if robots := [each for each in lists["embodiment"] if each != table_top.EMBODIMENT]:
        if not grid and (missing := [f"--{name}" for name in ("scene", "task") if name not in lists]):
            raise InputError(f"give {' and '.join(missing)} for {robots[0]}; `robouse components list` names them")
        given = lists | {"embodiment": robots, "seed": list(map(str, seeds))}
        plain = {"obs": "state", "budget": "normal"}  # its words for no modifier
        words = [
            f"--{n}={','.join(plain.get(n, v) if v == UNMODIFIED else v for v in each)}" for n, each in given.items()
        ]
        yield from running.compose([*words, *["--grid"] * grid], out)


def regenerate(source: Path, out: Path) -> list[Json]:
    try:
        block = front_of(source)["robouse"]
        if "composed" not in block:
            return running.compose(["--from", str(source)], out)
        name, files = table_top.compose(*(block["composed"][key] for key in ("task", "seed", "modifiers")))
    except (LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{source / TASK_FILE} does not say how it was composed ({type(error).__name__})") from None
    layout = yaml.safe_load(files[TASK_FILE].split(b"---")[1])["robouse"]["scenario"]
    if any(layout[key] != block.get("scenario", {}).get(key) for key in ("objects", "fixtures")):
        return [
            {"task": name, "accepted": False, "reason": f"the layout of {source} is not the one that its seed gives"}
        ]
    return [running.write_if_accepted(files, out / name)]


def _on_the_table(
    lists: dict[str, list[str]], seeds: Sequence[int], grid: bool, out: Path, jobs: int
) -> Iterator[Json]:
    if table_top.SCENE not in lists.get("scene", [table_top.SCENE]):
        raise InputError(f"the gripper has one scene; give --scene {table_top.SCENE}")
    if "task" not in lists and not grid:
        raise InputError(f"give --task, one of: {', '.join(table_top.TEMPLATES)}")
    flags = [name for name in table_top.MODIFIERS if name in lists]
    drafts = [
        table_top.compose(template, seed, {n: v for n, v in zip(flags, values, strict=True) if v != UNMODIFIED})
        for template in lists.get("task", table_top.TEMPLATES)
        for values in itertools.product(*(lists[name] for name in flags))
        for seed in seeds
    ]
    verdicts = in_order([partial(running.write_if_accepted, files, out / name) for name, files in drafts], jobs)
    for (name, _), verdict in zip(drafts, verdicts, strict=True):
        if isinstance(verdict, Failed) and verdict.bad_input:
            raise InputError(verdict.message)
        yield {"task": name, "accepted": False, "reason": verdict.message} if isinstance(verdict, Failed) else verdict
