"""Results as tables, and as a page with the pictures of the mistakes."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from xiao_hei_core.files import write_atomically
from xiao_hei_eval.real.measuring import PHOTOS, Result
from xiao_hei_eval.real.scan_scores import CONFIDENT

_PAGES = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)


class Table(NamedTuple):
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]


def tables(results: Sequence[Result]) -> Iterator[Table]:
    """One of the scans, and one for each photo set with a column for each detector."""
    scans = [each.figures for each in results if each.figures["input"] != PHOTOS]
    photos = [each.figures for each in results if each.figures["input"] == PHOTOS]
    if scans:
        headings = ("scan", "precision", "recall", "right", "missed", "false", f"right at confidence {CONFIDENT}+")
        rows: list[Sequence[object]] = [
            (
                scan["name"],
                *(_share(scan[key]) for key in ("precision", "recall")),
                *(sum(scan[key].values()) for key in ("right", "missed", "false")),
                f"{_share(scan['confident_precision'])} of {scan['confident']}",
            )
            for scan in scans
        ]
        yield Table(f"Real scans [detector: {scans[0]['detector']}]", headings, rows)
    for name in dict.fromkeys(each["name"] for each in photos):
        runs = [each for each in photos if each["name"] == name]
        rows = [(kind, *(_share(run["ap"][kind]) for run in runs)) for kind in runs[0]["ap"]]
        rows.append(("mean", *(f"{run['mean_ap']:.3f}" for run in runs)))
        title = f"Average precision on {runs[0]['photos']} real photos in {name}, by detector"
        yield Table(title, ("kind", *(run["detector"] for run in runs)), rows)


def write_report(results: Sequence[Result], out: Path) -> None:
    page = _PAGES.get_template("report.html").render(tables=tables(results), results=results, out=out)
    write_atomically(out / "report.html", page)


def _share(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"
