"""`xiao-hei ask`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from xiao_hei.cli.console import episode_status, print_json, print_rows, progress
from xiao_hei.cli.options import Home, Json, Out, Robot, Seed, own_folder, run_folder
from xiao_hei.wording import answer_with_reason
from xiao_hei_core.errors import InputError
from xiao_hei_core.settings import Settings, load_settings
from xiao_hei_core.zones import log_zones

if TYPE_CHECKING:
    from xiao_hei_core.language import Answer
    from xiao_hei_core.scene.model import Scene


def ask(
    question: Annotated[str | None, typer.Argument(help='Such as "Find the cup on the table."')] = None,
    home: Home = "apartment",
    seed: Seed = 0,
    robot: Robot = "rgbd",
    out: Out = None,
    scene: Annotated[Path | None, typer.Option(help="Answer from this saved scene, with no simulator.")] = None,
    questions: Annotated[Path | None, typer.Option(help="A file of questions, one JSON object a line.")] = None,
    as_json: Json = False,
) -> None:
    """Put a question to a simulated robot, or to a saved scene."""
    if (question is None) == (questions is None):
        raise InputError('give either a question, such as "Find the sofa.", or --questions FILE.jsonl')
    from xiao_hei_core.scene.files import load_scene

    settings, saved = load_settings(), None if scene is None else load_scene(scene)
    if questions is not None:
        from xiao_hei_eval.questions_file import answer_rows

        check_responder(settings)
        print_rows(answer_rows(questions, saved, partial(answer_saved, settings=settings)), as_json)
    elif question is not None and saved is not None:
        check_responder(settings)
        _show(answer_saved(question, saved, settings), None, as_json)
    elif question is not None:
        folder = run_folder(out)
        _show(_in_simulator(question, home, seed, robot, folder, settings), folder / "report.html", as_json)


def check_responder(settings: Settings) -> None:
    if settings.responder == "scene_claude":
        from xiao_hei_core.strategies import check_settings

        check_settings(settings)


def answer_saved(question: str, scene: "Scene", settings: Settings) -> "Answer":
    if settings.responder == "scene_claude":
        from xiao_hei_core.models.offline import answer_from_scene

        return answer_from_scene(question, scene, settings)
    from xiao_hei_core.language import solve

    return solve(question, scene)


def _in_simulator(question: str, home: str, seed: int, robot: str, out: Path, settings: Settings) -> "Answer":
    from xiao_hei_core.strategies import check_question, check_settings

    check_settings(settings)
    check_question(question, settings)
    from xiao_hei_core.runs.earlier import AGENT, SIMULATED
    from xiao_hei_eval.episode import open_episode
    from xiao_hei_sim import open_world

    world = open_world(home, seed, robot, settings)
    log_zones(settings.keep_out_zones)
    with (
        own_folder(out, (*AGENT, *SIMULATED), settings.start_from),
        progress(f"Starting the detector {settings.detector}") as show,
        open_episode(world, settings, out, lambda episode: show(episode_status(episode))) as episode,
    ):
        return episode.ask(question)


def _show(answer: "Answer", report: Path | None, as_json: bool) -> None:
    if as_json:
        print_json(answer.to_json() | ({"report": str(report)} if report else {}))
    else:
        print(answer_with_reason(answer.to_json()) + (f"\nReport: {report}" if report else ""))
