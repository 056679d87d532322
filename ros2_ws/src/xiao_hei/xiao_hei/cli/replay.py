"""`xiao-hei replay`."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from xiao_hei.cli.ask import answer_saved
from xiao_hei.cli.bench import print_mapping
from xiao_hei.cli.listeners import Guess, check_responder
from xiao_hei.cli.options import Json, Out, load_settings
from xiao_hei.cli.output import print_json, print_rows, progress
from xiao_hei.folders import own_folder, run_folder
from xiao_hei_core.errors import InputError

Choice = Annotated[str | None, typer.Option(help="Needed only where a bag offers more than one.")]
Reading = TypeVar("Reading")


def replay(
    path: Annotated[Path, typer.Argument(help="A ROS 2 or ROS 1 bag, a folder of posed RGB-D images or a phone scan.")],
    out: Out = None,
    truth: Annotated[Path | None, typer.Option(help="The true scene, to score the map against.")] = None,
    questions: Annotated[Path | None, typer.Option(help="Questions to answer from the replayed scene.")] = None,
    color_topic: Choice = None,
    depth_topic: Choice = None,
    scan_topic: Choice = None,
    map_frame: Choice = None,
    pose_topic: Choice = None,
    guess: Guess = False,
    as_json: Json = False,
) -> None:
    """Build a scene from a recording."""
    from perception_sidecar.client import open_detector
    from xiao_hei_app.recordings import TopicChoice, read_recording
    from xiao_hei_core.replay import replay as fuse
    from xiao_hei_core.runs.earlier import AGENT, SCORED
    from xiao_hei_core.scene.files import load_scene
    from xiao_hei_eval.mapping import Witness, save_comparison
    from xiao_hei_eval.questions_file import answer_rows

    settings, folder = load_settings(guess=guess or None), run_folder(out)
    check_responder(settings)
    true_scene = None if truth is None else load_scene(truth)
    nouns = [] if questions is None else _nouns(questions)
    readings = read_recording(path, settings, TopicChoice(color_topic, depth_topic, scan_topic, map_frame, pose_topic))
    with (
        own_folder(folder, AGENT + SCORED * bool(truth), settings.start_from, path, truth),
        progress(f"Starting the detector {settings.detector}") as show,
        open_detector(settings) as detector,
    ):
        witness = None if true_scene is None else Witness(detector, true_scene)
        scene = fuse(_counted(readings, show), witness or detector, settings, folder, nouns)
        comparison = witness and save_comparison(scene, witness, folder)
    summary = {"objects": len(scene.objects), "detector": scene.detector, "report": str(folder / "report.html")}
    if not as_json:
        print(f"{len(scene.objects)} objects [detector: {scene.detector}]\nReport: {summary['report']}")
        if comparison:
            print_mapping([comparison], folder / "mapping.png")
    elif comparison or questions is None:  # answers alone are one line for each row
        print_json(summary | (comparison.to_json() if comparison else {}))
    if questions is not None:
        print_rows(answer_rows(questions, scene, partial(answer_saved, settings=settings), true_scene), as_json)
    if not scene.objects:
        print(f"xiao-hei: no object was found in {path}; the report shows the pictures that were used", file=sys.stderr)
        raise typer.Exit(1)


def _nouns(questions: Path) -> list[str]:
    """What the questions name, so that the detector looks for it from the first frame."""
    from xiao_hei_core.language import Answer, parse
    from xiao_hei_core.scene.model import Scene
    from xiao_hei_eval.questions_file import answer_rows

    nouns: list[str] = []

    def note(question: str, _: Scene) -> Answer:
        with suppress(InputError):  # the row gets its error when it is answered
            nouns.extend(parse(question).nouns())
        return Answer(type="numerical")

    list(answer_rows(questions, Scene(), note))
    return nouns


def _counted(readings: Iterable[Reading], show: Callable[[str], None]) -> Iterator[Reading]:
    from xiao_hei_core.sensing.frame import Frame

    frames = 0
    for reading in readings:
        frames += isinstance(reading, Frame)
        show(f"{frames} frames replayed")
        yield reading
