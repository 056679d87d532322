"""The manual's Python examples run, and its links lead somewhere."""

import re
import shutil
from pathlib import Path

import pytest

from xiao_hei_eval.benchmarks.recordings import record
from xiao_hei_sim import open_world

ROOT = Path(__file__).resolve().parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
EXAMPLES = {
    f"{page.name}-{number}": code
    for page in PAGES
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL), 1)
}
SAYS = {"try-it.md-1": "The sofa is", "map-my-home.md-1": "chair", "python.md-1": "chair", "python.md-3": "sofa"}


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


@pytest.fixture(scope="module")
def yours(tmp_path_factory, den, settings):
    """What the examples take the reader to have."""
    folder = tmp_path_factory.mktemp("reader")
    scan = record(open_world(den, 0, "rgbd", settings), settings, folder / "my_scan", 6)
    (folder / "run").mkdir()
    shutil.move(scan / "truth.json", folder / "run/scene.json")
    return folder


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_runs(name, yours, sidecar_url, monkeypatch, capsys):
    monkeypatch.chdir(yours)
    chosen = ("PERCEPTION_BASE_URL", sidecar_url) if "my_scan" in EXAMPLES[name] else ("DETECTOR", "sim-labels")
    monkeypatch.setenv(f"XIAO_HEI_{chosen[0]}", chosen[1])
    exec(EXAMPLES[name], made := {"__name__": "example"})
    said = capsys.readouterr().out
    assert (said and SAYS.get(name, "") in said) or made.keys() & {"create", "SKILL", "BODY"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file_and_its_heading(page):
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / (file or page.name)
        assert target.exists(), file
        if heading:
            headings = re.findall(r"^#+ (.*)", prose(target), re.MULTILINE)
            assert heading in {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}, file


def test_each_page_that_the_source_names_is_there():
    code = "".join(file.read_text() for file in ROOT.glob("ros2_ws/src/**/*.py"))
    assert [name for name in re.findall(r"docs/[\w/-]+\.md", code) if not (ROOT / name).is_file()] == []
