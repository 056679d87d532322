"""`xiao-hei plugins`. See docs/extending.md."""

from collections.abc import Iterator

from xiao_hei.cli.options import Json
from xiao_hei.cli.output import print_json, print_table, remark
from xiao_hei_core.errors import InputError


def plugins(as_json: Json = False) -> int:
    """List the explorers, responders, detectors, skills and robots that are installed, and try to load each."""
    rows = list(_rows())
    if as_json:
        for row in rows:
            print_json(row)
    else:
        print_table(("kind", "name", "package", "state"), ([*row.values()][:4] for row in rows))
        for row in (row for row in rows if row["fault"]):
            remark(row["fault"])
    return int(any(row["fault"] for row in rows))


def _rows() -> Iterator[dict[str, str]]:
    from household_mcp_bridge.tools.table import OWN_TOOLS
    from xiao_hei_core.plugins import DETECTORS, EXPLORERS, OURS, RESPONDERS, ROBOTS, SKILLS, package_of
    from xiao_hei_core.skills import load_skill
    from xiao_hei_sim.bodies import load_body

    loaders = {kind: kind.load_entry for kind in (EXPLORERS, RESPONDERS, DETECTORS)} | {
        SKILLS: load_skill,
        ROBOTS: load_body,
    }
    for kind, load in loaders.items():
        owners = dict.fromkeys(OWN_TOOLS, OURS) if kind is SKILLS else {}
        for entry in kind.entries():
            row = {"kind": kind.word, "name": entry.name, "package": package_of(entry), "state": "ok", "fault": ""}
            try:
                if entry.name in owners:
                    raise kind.broken(entry, f"{owners[entry.name]} has that name already")
                owners[entry.name] = row["package"]
                load(entry)
            except InputError as error:
                row |= {"state": "broken", "fault": str(error)}
            yield row
