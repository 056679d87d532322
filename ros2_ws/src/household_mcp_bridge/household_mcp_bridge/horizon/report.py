"""A goal's report: its attempts, failures and interventions on a timeline."""

from datetime import datetime
from itertools import pairwise
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from xiao_hei_core.files import write_atomically
from xiao_hei_core.user_files import Json

LONGEST_PAUSE_S = 20.0  # before a resume; a longer one is drawn this long, or a night would squeeze the rest out
_PAGES = Environment(loader=PackageLoader("household_mcp_bridge"), autoescape=True, undefined=StrictUndefined)


def write_report(path: Path, reply: Json, attempts: list[Json], events: list[Json]) -> None:
    stamps = sorted(
        {*(each[key] for each in attempts for key in ("started_at", "finished_at")), *(each["at"] for each in events)}
    )
    resumes = {each["at"] for each in events if each["event"] == "resume"}
    seconds, total = dict.fromkeys(stamps[:1], 0.0), 0.0
    for before, stamp in pairwise(stamps):
        pause = (datetime.fromisoformat(stamp) - datetime.fromisoformat(before)).total_seconds()
        seconds[stamp] = total = total + (min(pause, LONGEST_PAUSE_S) if stamp in resumes else pause)
    story = [(each["finished_at"], each) for each in attempts] + [(each["at"], each) for each in events]
    page = _PAGES.get_template("goal.html").render(
        reply=reply,
        attempts=attempts,
        events=[each for each in events if each["event"] != "reset"],
        story=[(seconds[stamp], entry) for stamp, entry in sorted(story, key=lambda each: each[0])],
        share={stamp: round(100 * value / (total or 1), 2) for stamp, value in seconds.items()},
        total=total,
    )
    write_atomically(path, page)
