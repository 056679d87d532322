"""A run folder that is used again, or by two at once."""

import subprocess
import sys

import pytest

from xiao_hei_app.checkpoint import Checkpoint
from xiao_hei_core.errors import InputError
from xiao_hei_core.replay import replay
from xiao_hei_core.runs.claim import claim_for_launch, claimed, clear_folders
from xiao_hei_core.runs.earlier import AGENT

USERS = {"notes.txt": b"mine", "plan.json": b"{}", "logs/a.log": b"mine", "truth.json": b'{"format": "xiao_hei.scene"}'}
HOLDING = """
import pathlib, sys
from xiao_hei_core.runs.claim import locked
with locked(pathlib.Path(sys.argv[1])):
    print(flush=True)
    input()
"""


def contents(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("[!.]*") if file.is_file()}


@pytest.fixture(scope="module")
def run(room, settings, tmp_path_factory):
    replay(room.walk()[:6], room, settings, out := tmp_path_factory.mktemp("run"))
    return contents(out)


@pytest.fixture
def used(run, tmp_path):
    for name, content in (run | USERS).items():
        (tmp_path / "out" / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / "out" / name).write_bytes(content)
    return tmp_path / "out"


def test_an_earlier_run_is_moved_aside_and_the_users_files_stay(used, run, caplog):
    for _ in range(2):
        with claimed(used, AGENT):
            assert contents(used) == USERS | {f"earlier/1/{name}": content for name, content in run.items()}
    assert [str(used / "earlier/1") in message for message in caplog.messages] == [True]


def test_what_the_new_run_starts_from_stays_and_is_copied(used, run):
    with claimed(used, AGENT, [used]):
        assert contents(used / "earlier/1") == run
        assert {file.suffix for file in used.glob("map*")} == {".yaml", ".pgm"}
        assert (used / "scene.json").exists() and not (used / "report.html").exists()


def test_a_users_file_under_a_runs_name_is_refused(used):
    (used / "map.yaml").write_text("image: map.pgm")
    before = contents(used)
    with pytest.raises(InputError, match=r"map\.yaml is no run's"), claimed(used, AGENT):
        pass
    assert contents(used) == before


def test_a_sweep_moves_aside_only_folders_that_hold_a_run(used, run, tmp_path):
    (tmp_path / "mine").mkdir()
    clear_folders(tmp_path, ["out", "mine", "new"])
    assert contents(tmp_path / "earlier/1/out") == run | USERS and (tmp_path / "mine").is_dir()


@pytest.mark.parametrize("launch", [False, True], ids=["a run", "a launch between nodes"])
def test_a_second_process_is_refused_until_the_first_is_killed(used, launch):
    command = [sys.executable, "-c", "print(flush=True); input()" if launch else HOLDING, str(used)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as first:
        assert first.stdout.readline()
        if launch:
            claim_for_launch(used, AGENT, [used], first.pid)
        before = contents(used)
        with pytest.raises(InputError, match="another run is using"):
            Checkpoint(used)
        assert contents(used) == before
        first.kill()
    Checkpoint(used).remove()
    assert not (used / "scene.json").exists()
