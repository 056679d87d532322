import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster

from xiao_hei_core.runs.claim import locked
from xiao_hei_eval.sweeps.comparison import wilson

REWARDS = [1, 0, 1, 1]
FINDING = 'robo observe\nrobo done "There." --object "$(robo resolve_target_query cup --id)"'
# The first time that it is played it kills its worker, the parent of its guardian.
KILLING = "if mkdir {} 2> /dev/null; then kill -9 $(awk '{{print $4}}' /proc/$PPID/stat); exec sleep 600; fi\n"


@pytest.fixture
def tasks(write_task, tmp_path):
    def write(killing):
        write_task(name="a")
        write_task("goals: [{type: answer, obj: apple}]\nmodifiers: {obs: noisy}", name="b")
        write_task(name="c", solution=KILLING.format(tmp_path / "killed") * killing + FINDING)
        return write_task(name="d", robot="rgbd").parent

    return write


def test_a_sweep_resumes_and_compares_agents(tasks, write_task, xiao_hei, tmp_path):
    sweep = "run", "--task", tasks(killing=False), "--out", "s"
    status, rows, _ = xiao_hei(*sweep, "--harness", "oracle")
    assert (status, [row["reward"] for row in rows]) == (0, REWARDS)

    def written():
        return [(tmp_path / "s" / row["trial"] / "result.json").stat().st_mtime_ns for row in rows]

    before = written()
    (tmp_path / "s" / rows[0]["trial"] / "job.json").write_text('{"format": "xiao')
    write_task("goals: [{type: stack}]", name="e")
    status, again, _ = xiao_hei(*sweep, "--harness", "oracle")
    assert (status, again[:4], "stack" in again[4]["error"]) == (1, rows, True)
    assert [then == now for then, now in zip(before, written(), strict=True)] == [False, True, True, True]

    xiao_hei(*sweep, "--harness", "noop")
    by = json.loads(Path("s/comparison.json").read_text())["by"]
    assert by["template"]["errand"]["oracle"] == {
        "successes": 3, "trials": 4, "rate": 0.75, "interval": [0.301, 0.954], "steps": 2,
    }  # fmt: skip
    assert (by["modifier"]["obs noisy"]["oracle"]["rate"], by["modifier"]["none"]["noop"]["trials"]) == (0, 3)
    page = Path("s/comparison.html").read_text()
    assert [f'href="{row["trial"]}/report.html"' in page for row in rows] == [not reward for reward in REWARDS]

    with locked(Path("s")):
        status, _, err = xiao_hei(*sweep, "--harness", "noop")
    assert status == 2 and "another run" in err


@pytest.mark.bench
def test_jobs_survive_a_killed_process(tasks, xiao_hei):
    status, rows, _ = xiao_hei("run", "--task", tasks(killing=True), "--harness", "oracle", "--jobs", 2)
    assert (status, [row["reward"] for row in rows], Path("killed").exists()) == (0, REWARDS, True)


@pytest.mark.bench
def test_two_dask_workers_one_killed_midway_give_the_rewards_of_one_process(tasks, xiao_hei, tmp_path):
    with ExitStack() as stack:
        cluster = stack.enter_context(
            LocalCluster(n_workers=0, host="127.0.0.1", scheduler_port=0, dashboard_address=None)
        )
        (elsewhere := tmp_path / "elsewhere").mkdir()
        command = [sys.executable, "-m", "dask", "worker", cluster.scheduler_address, "--host=127.0.0.1"]
        command += ["--nthreads=1", "--no-nanny", "--no-dashboard"]
        environment = os.environ | {"TMPDIR": str(elsewhere)}
        workers = [stack.enter_context(subprocess.Popen(command, cwd=elsewhere, env=environment)) for _ in range(2)]
        for worker in workers:
            stack.callback(worker.kill)
        stack.enter_context(Client(cluster, set_as_default=False)).wait_for_workers(2, timeout=120)
        folder = tasks(killing=True).relative_to(tmp_path)  # which names nothing from where the workers are
        words = "--harness", "oracle", "--scheduler", cluster.scheduler_address, "--out", "s"
        status, rows, _ = xiao_hei("run", "--task", folder, *words)
        assert sorted(worker.poll() or 0 for worker in workers) == [-9, 0]
        assert not psutil.Process(next(worker.pid for worker in workers if worker.poll() is None)).children()
    assert (status, [row["reward"] for row in rows]) == (0, REWARDS)
    assert all(Path(row["report"]).exists() for row in rows) and not (elsewhere / "s").exists()


def test_bench_resumes_in_the_same_folder(xiao_hei, caplog):
    Path("cell.yaml").write_text(
        "{format: xiao_hei.home, version: 1, rooms: [{name: hall, bounds: [0, 0, 2, 2]}], start: {at: [1, 1]}}"
    )
    words = "bench", "cleanup", "--home", "cell.yaml", "--lane", "world-public-labels", "--out", "b", "--json"
    _, (first, _), _ = xiao_hei(*words, "--seeds", "0")
    status, (again, second, total), _ = xiao_hei(*words, "--seeds", "0-1")
    assert (status, again, second["seed"], total["runs"]) == (0, first, 1, 2)
    assert "1 of 2 are taken from the earlier run" in caplog.text


def test_intervals_are_wilsons():
    assert [wilson(0, 10), wilson(10, 10), wilson(50, 100)] == [(0, 0.278), (0.722, 1), (0.404, 0.596)]
