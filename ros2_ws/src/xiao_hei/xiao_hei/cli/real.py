"""`xiao-hei bench real`."""

from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from xiao_hei.cli.options import Json, Out, load_settings
from xiao_hei.cli.output import print_json, print_table, progress, remark
from xiao_hei.folders import run_folder


def real(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Folders that hold scans or photo sets.")],
    baseline: Annotated[bool, typer.Option("--baseline", help="Also score plain OWL-ViT on the photos.")] = False,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Score real scans and photos against their true boxes, and picture the mistakes."""
    from rich.markup import escape

    from perception_sidecar.client import open_detector
    from xiao_hei_core.runs.claim import locked, saying_where
    from xiao_hei_eval.real.measuring import clear_sets, measure_baseline, measure_photos, measure_scans
    from xiao_hei_eval.real.report import tables, write_report
    from xiao_hei_eval.real.sets import PhotoSet, Scan, find_sets

    settings, folder, sets, results = load_settings(), run_folder(out), find_sets(paths), []
    scans, photos = [each for each in sets if isinstance(each, Scan)], [e for e in sets if isinstance(e, PhotoSet)]
    with (
        saying_where(folder),
        locked(folder),
        progress(f"Starting the detector {settings.detector}") as show,
        open_detector(settings) as detector,
    ):
        clear_sets(sets, folder)
        for result in chain(
            measure_scans(scans, detector, settings, folder, show),
            measure_photos(photos, detector, settings, folder, show),
            measure_baseline(photos, settings, folder, show) if baseline and photos else (),
        ):
            results.append(result)
            write_report(results, folder)  # each time, so that a long run that is cut off keeps what it has
            if as_json:
                print_json(result.figures)
    for table in () if as_json else tables(results):
        print(table.title)
        print_table([escape(heading) for heading in table.headings], table.rows)
    remark(f"Pictures of the mistakes: {folder / 'report.html'}")
