"""`xiao-hei ask`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from xiao_hei.cli.listeners import (
    AnyHome,
    AnyRobot,
    AnySeed,
    Guess,
    Memory,
    Saved,
    Simulated,
    check_responder,
    is_saved,
    open_listener,
)
from xiao_hei.cli.options import Json, Out, load_settings
from xiao_hei.cli.output import print_json, print_rows
from xiao_hei.wording import answer_with_reason
from xiao_hei_core.errors import InputError

if TYPE_CHECKING:
    from xiao_hei_core.language import Answer
    from xiao_hei_core.scene.model import Scene
    from xiao_hei_core.settings import Settings


def ask(
    question: Annotated[str | None, typer.Argument(help='Such as "Where is the remote?"')] = None,
    home: AnyHome = None,
    seed: AnySeed = None,
    robot: AnyRobot = None,
    out: Out = None,
    scene: Saved = None,
    questions: Annotated[Path | None, typer.Option(help="A file of questions, one JSON object a line.")] = None,
    guess: Guess = False,
    memory: Memory = None,
    photo: Annotated[list[Path] | None, typer.Option(help='Up to three, with "this is my mug".')] = None,
    as_json: Json = False,
) -> None:
    """Say one sentence to a simulated robot, or to a saved scene."""
    if (question is None) == (questions is None):
        raise InputError('give either a question, such as "Find the sofa.", or --questions FILE.jsonl')
    settings = load_settings(memory=memory, guess=guess or None)
    if photo and (settings.memory is None or question is None):
        raise InputError('--photo teaches a thing for later; say what it is, as in "this is my mug", with --memory DIR')
    if questions is not None:
        return _answer_file(questions, scene, settings, as_json)
    assert question is not None
    simulated, report = Simulated(home, seed, robot), None
    if (answer := None if photo or is_saved(settings, scene, simulated) else _refusal(question, settings)) is None:
        with open_listener(settings, scene, simulated, out, learns=bool(photo)) as listener:
            answer, report = listener.say(question, photo or ()), listener.home.report
    if as_json:
        print_json(answer.to_json() | ({"report": str(report)} if report else {}))
    else:
        print(answer_with_reason(answer.to_json()) + (f"\nReport: {report}" if report else ""))


def _refusal(question: str, settings: "Settings") -> "Answer | None":
    """No simulator is started for words that make no sense."""
    from xiao_hei_core.strategies import check_sentence, check_settings

    check_settings(settings)
    return check_sentence(question, settings)


def answer_saved(question: str, scene: "Scene", settings: "Settings") -> "Answer":
    from xiao_hei_core.saved import SavedHome

    return SavedHome(scene, settings.model_copy(update={"memory": None})).ask(question)


def _answer_file(questions: Path, file: Path | None, settings: "Settings", as_json: bool) -> None:
    from xiao_hei_core.runs.home import remembers
    from xiao_hei_core.scene.files import load_scene
    from xiao_hei_eval.questions_file import answer_rows

    check_responder(settings)
    file = settings.memory / "scene.json" if settings.memory and remembers(settings.memory) else file
    print_rows(
        answer_rows(questions, load_scene(file) if file else None, partial(answer_saved, settings=settings)), as_json
    )
