"""The page that compares the agents whose trials lie in one folder."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import NormalDist, median

from xiao_hei_core.files import write_atomically
from xiao_hei_core.user_files import Json
from xiao_hei_eval.harnesses.report import PAGES
from xiao_hei_eval.tasks.model import RESULT_FILE

COMPARISON_VERSION = 1
PAGE = "comparison.html"
CONFIDENCE = 0.95
_GROUPS: dict[str, Callable[[Json], list[str]]] = {
    "template": lambda row: ["all", row["template"]],
    "modifier": lambda row: [f"{name} {value}" for name, value in row["modifiers"].items()] or ["none"],
    "embodiment": lambda row: [row["embodiment"]],
    "scene": lambda row: [row["scene"]],
}


def wilson(successes: int, trials: int) -> tuple[float, float]:
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    middle = (successes + z**2 / 2) / (trials + z**2)
    half = z / (trials + z**2) * (successes * (trials - successes) / trials + z**2 / 4) ** 0.5
    return round(max(0.0, middle - half), 3), round(min(1.0, middle + half), 3)


def write_comparison(out: Path, latest: Sequence[Json]) -> Json:
    """`latest` is this sweep's rows. Of other agents and tasks in the folder, the newest trials count too."""
    errors, rows = [row for row in latest if "error" in row], [row for row in latest if "error" not in row]
    files = sorted(out.glob(f"*/{RESULT_FILE}"), key=lambda file: file.stat().st_mtime)
    earlier = {(row["task"], row["agent"]): row for row in filter(None, map(_read, files))}
    covered = {(row["task"], row.get("agent")) for row in latest}
    rows += [row for key, row in earlier.items() if key not in covered]
    agents = sorted({row["agent"] for row in rows})
    tables = {heading: _table(rows, agents, groups_of) for heading, groups_of in _GROUPS.items()}
    summary = {"format": "xiao_hei.comparison", "version": COMPARISON_VERSION, "by": tables}
    page = PAGES.get_template(PAGE).render(
        agents=agents,
        trials=len(rows),
        detectors={agent: sorted({row["detector"] for row in rows if row["agent"] == agent}) for agent in agents},
        tables=tables,
        failures=sorted((row for row in rows if not row["reward"]), key=lambda row: (row["agent"], row["task"])),
        errors=errors,
    )
    write_atomically(out / "comparison.json", json.dumps(summary, indent=1) + "\n")
    write_atomically(out / PAGE, page)
    return tables


def _table(rows: Sequence[Json], agents: Sequence[str], groups_of: Callable[[Json], list[str]]) -> Json:
    table: Json = {}
    for group in sorted(
        {group for row in rows for group in groups_of(row)}, key=lambda g: (g not in ("all", "none"), g)
    ):
        for agent in agents:
            if own := [row for row in rows if row["agent"] == agent and group in groups_of(row)]:
                steps = [row["steps"] for row in own if row["reward"]]
                table.setdefault(group, {})[agent] = {
                    "successes": len(steps),
                    "trials": len(own),
                    "rate": round(len(steps) / len(own), 3),
                    "interval": wilson(len(steps), len(own)),
                    "steps": median(steps) if steps else None,
                }
    return table


def _read(file: Path) -> Json | None:
    try:
        row = json.loads(file.read_bytes())
        return row if row["format"] == "xiao_hei.result" else None
    except (OSError, ValueError, KeyError, TypeError):
        return None
