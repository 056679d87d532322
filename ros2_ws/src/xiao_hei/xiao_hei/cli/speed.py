"""`xiao-hei bench speed`. See docs/benchmarks.md."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from xiao_hei.cli.bench import mapping, search
from xiao_hei.cli.launched import launched
from xiao_hei.cli.options import Json, Out, Seeds, load_settings, seed_range
from xiao_hei.cli.output import print_json, print_table, progress, remark
from xiao_hei.folders import run_folder

if TYPE_CHECKING:
    from xiao_hei_core.settings import Settings

SLOWED_S = 1.5
Recordings = Annotated[list[Path] | None, typer.Option("--recording", help="One more to map, such as a real one.")]
Everything = Annotated[bool, typer.Option("--all", help="Also searches, a slowed sidecar and drawn homes: two hours.")]


def speed(
    seeds: Seeds = "0-1",
    frames: Annotated[int, typer.Option(min=1, max=1000, help="Pictures from each home.")] = 20,
    seconds: Annotated[int, typer.Option(min=1, max=3600, help="The most of the first home to record.")] = 600,
    recordings: Recordings = None,
    everything: Everything = False,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Time the detector and the mapping of whole recordings beside transformers' OWL-ViT; and start-up."""
    with tempfile.TemporaryDirectory() as scratch:
        figures = _figures(load_settings(), seed_range(seeds), frames, seconds, recordings or [], Path(scratch))
    if as_json:
        print_json(figures)
    else:
        mapped = figures.pop("recordings")
        print_table(("figure", "value"), figures.items())
        names = dict.fromkeys(name for each in mapped for name in each if name != "recording")
        print_table(
            ("recording", *(each["recording"] for each in mapped)),
            [(n, *(each.get(n, "") for each in mapped)) for n in names],
        )
    if everything:
        folder = run_folder(out)
        mapping(seeds, out=folder / "maps", as_json=as_json)
        search(seeds, out=folder / "search", as_json=as_json)
        launched("0-9", slow=SLOWED_S, out=folder / "slowed", as_json=as_json)
        for file in _drawn_homes(folder):
            remark(file.stem)
            mapping("0", str(file), out=folder / file.stem, as_json=as_json)


def _figures(
    settings: "Settings", seeds: range, frames: int, seconds: int, given: list[Path], scratch: Path
) -> dict[str, Any]:
    from perception_sidecar.client import open_detector
    from perception_sidecar.hf.baseline import PlainOwlVit
    from xiao_hei_app.recordings import read_recording
    from xiao_hei_eval.benchmarks import recordings, speed, waiting
    from xiao_hei_sim import open_world

    settings = settings.model_copy(update={"memory": None, "start_from": None})
    for each in given:  # a fault in it is named before the long part
        next(iter(read_recording(each, settings)), None)
    with progress("Recording an apartment") as show, open_detector(settings) as ours:
        world, plain = open_world("apartment", seeds[0], "rgbd", settings), PlainOwlVit()
        simulated = recordings.record(world, settings, scratch / f"apartment {seeds[0]}", seconds)
        figures = speed.measure(settings, plain, seeds, frames, show) | waiting.standing_still(world, ours, settings)
        mapped = [recordings.measure(each, ours, plain, settings, scratch, show) for each in (simulated, *given)]
        return figures | waiting.start_up(simulated / "truth.json") | {"recordings": mapped}


def _drawn_homes(folder: Path) -> Iterator[Path]:
    from xiao_hei_core.files import write_atomically
    from xiao_hei_sim.homes.drawn import examples

    for name, plan in examples(load_settings()).items():
        write_atomically(folder / name, plan)
        yield folder / name
