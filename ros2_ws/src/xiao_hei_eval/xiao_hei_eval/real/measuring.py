"""Running a detector over scans and photo sets."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from perception_sidecar.client import SidecarClient
from perception_sidecar.photo_client import PhotoClient
from perception_sidecar.protocol import token_of
from perception_sidecar.server import serve_in_thread
from xiao_hei_app.recordings import read_recording
from xiao_hei_core.files import writing
from xiao_hei_core.replay import replay
from xiao_hei_core.runs.earlier import run_files, set_aside
from xiao_hei_core.settings import Settings
from xiao_hei_eval.real import photo_scores, scan_scores
from xiao_hei_eval.real.pictures import Mistake, photo_mistakes
from xiao_hei_eval.real.scan_pictures import scan_mistakes
from xiao_hei_eval.real.sets import PhotoSet, Scan

SCAN, POOLED, PHOTOS = "real scan", "real scans, pooled", "real photos"
REPORT, MISTAKES, BASELINE_MISTAKES = "report.html", "mistakes", "baseline-mistakes"
BASELINE_CACHE = "baseline-1"

Show = Callable[[str], None]
Item = TypeVar("Item")


@dataclass(frozen=True)
class Result:
    figures: dict[str, Any]  # always with `input`, `name` and `detector`
    mistakes: Sequence[Mistake] = ()


def measure_scans(
    scans: Sequence[Scan], detector: SidecarClient, settings: Settings, out: Path, show: Show
) -> Iterator[Result]:
    """Each scan's result, and then that of all together."""
    settings, judged = settings.model_copy(update={"start_from": None}), []
    for scan in scans:
        detector.forget_looks()
        folder, pictures = out / scan.name, _made(out / scan.name / MISTAKES)
        scene = replay(_counted(read_recording(scan.folder, settings), scan.name, show), detector, settings, folder)
        judged.append(verdicts := scan_scores.judge(scene, scan.truth, scan.frames_showing))
        mistakes = list(scan_mistakes(verdicts, scene, scan.truth, read_recording(scan.folder, settings), pictures))
        yield Result(_about(SCAN, scan.name, detector) | scan_scores.figures([verdicts]), mistakes)
    if len(scans) > 1:
        yield Result(_about(POOLED, f"all {len(scans)} scans", detector) | scan_scores.figures(judged))


def measure_photos(
    sets: Sequence[PhotoSet], detector: SidecarClient, settings: Settings, out: Path, show: Show
) -> Iterator[Result]:
    with closing(PhotoClient(detector.url, token_of(settings))) as client:
        for photos in sets:
            yield _photos(photos, client, out / photos.name / MISTAKES, show)


def measure_baseline(sets: Sequence[PhotoSet], settings: Settings, out: Path, show: Show) -> Iterator[Result]:
    from perception_sidecar.hf.baseline import PlainOwlVit

    with serve_in_thread(PlainOwlVit(settings.cache_dir / BASELINE_CACHE)) as url, closing(PhotoClient(url)) as client:
        for photos in sets:
            yield _photos(photos, client, out / photos.name / BASELINE_MISTAKES, show)


def _photos(photos: PhotoSet, client: PhotoClient, pictures: Path, show: Show) -> Result:
    truth, pictures = photos.truth, _made(pictures)
    names = sorted({name for names in truth.kinds.values() for name in names})
    found = [client.detect_file(photos.folder / each.file, names) for each in _counted(truth.images, photos.name, show)]
    rankings = photo_scores.rank(truth, found)
    figures = _about(PHOTOS, photos.name, client) | {"photos": len(found)} | photo_scores.figures(rankings)
    return Result(figures, list(photo_mistakes(photos, rankings, pictures)))


def _about(given: str, name: str, detector: SidecarClient) -> dict[str, Any]:
    return {"input": given, "name": name, "detector": detector.name}


def _counted(items: Iterable[Item], name: str, show: Show) -> Iterator[Item]:
    for number, item in enumerate(items, 1):
        show(f"{name}: picture {number}")
        yield item


def clear_sets(sets: Sequence[Scan | PhotoSet], out: Path) -> None:
    """An earlier run's results must not pass for this one's. A set's folder in `out` may be the data's own."""
    folders = [out / each.name for each in sets]
    pictures = [folder / name for folder in folders for name in (MISTAKES, BASELINE_MISTAKES)]
    set_aside(
        out, [REPORT], also=[*filter(Path.is_dir, pictures), *(file for each in folders for file in run_files(each))]
    )


def _made(pictures: Path) -> Path:
    with writing(pictures):
        pictures.mkdir(parents=True, exist_ok=True)
    return pictures
