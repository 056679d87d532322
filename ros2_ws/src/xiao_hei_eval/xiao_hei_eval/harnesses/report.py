"""A trial as one page: what was asked, what the world showed, and the way that was driven."""

from pathlib import Path

import shapely
from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image

from xiao_hei_core.runs.report import data_url
from xiao_hei_core.user_files import Json
from xiao_hei_core.world.pictures import CHOSEN, INK, OBJECT, PATH, MapPicture
from xiao_hei_eval.harnesses.processes import tail
from xiao_hei_eval.tasks.grading import zone_of
from xiao_hei_eval.tasks.model import Task
from xiao_hei_eval.tasks.rules import KeepOut, Zoned
from xiao_hei_sim.base_map import floor_plan
from xiao_hei_sim.homes import Home
from xiao_hei_sim.state import WorldState

PAGES = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)


def render_report(task: Task, home: Home, state: WorldState, result: Json, log: Path) -> str:
    return PAGES.get_template("trial.html").render(
        result=result,
        body=task.body,
        map=data_url(draw_trial(task, home, state), "PNG"),
        log=tail(log) if log.exists() else "",
        has_robot_report=(log.parent / "robot" / "report.html").exists(),
    )


def draw_trial(task: Task, home: Home, state: WorldState) -> Image.Image:
    """The true home and path, with what the rules name in red, and a line from where a moved thing was."""
    picture, rules = MapPicture(floor_plan(home).grid, 900), (*task.spec.goals, *task.spec.constraints)
    named = {task.ids[name]: name for rule in rules for name in rule.names() if name in task.ids}
    for rule in rules:
        for zone in shapely.get_parts(zone_of(rule, home)) if isinstance(rule, Zoned) else ():
            picture.draw.polygon(
                picture.pixels(zone.exterior.coords), (CHOSEN if isinstance(rule, KeepOut) else OBJECT) + "30"
            )
    picture.line(state.path, PATH + "a0")
    for piece in state.pieces:
        picture.box(piece.box, *((CHOSEN, 4) if piece.object_id in named else (OBJECT, 1)))
        picture.line([home.piece(piece.object_id).base, piece.base], CHOSEN + "70")
    picture.robot(state.path[0], PATH + "50")
    picture.robot(state.path[-1])
    for piece in sorted(state.pieces, key=lambda piece: (piece.object_id not in named, -piece.box.volume)):
        picture.label(
            piece.base, *((named[piece.object_id], CHOSEN, 15) if piece.object_id in named else (piece.label, INK, 10))
        )
    return picture.image
