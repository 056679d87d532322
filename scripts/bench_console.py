"""How soon the console's page can be used with 1,000 objects, and what an open page costs the launched stack.

`make bench-console` runs it. It needs chromium on the PATH, which shares the cores with the stack.
"""

import json
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
from playwright.sync_api import Browser, sync_playwright

from xiao_hei_core.scene.files import save_scene
from xiao_hei_core.scene.model import Room, Scene, SceneObject

OBJECTS, VISITS, WATCHED_S, PATIENCE_S = 1000, 5, 90, 120


@contextmanager
def serving(*words: object) -> Iterator[tuple[str, psutil.Process]]:
    command = [sys.executable, "-m", "xiao_hei", *map(str, words)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        assert process.stdout
        try:
            url = next(found[1] for line in process.stdout if (found := re.search(r"console is at (\S+)", line)))
            yield url, psutil.Process(process.pid)
        finally:
            process.terminate()
            try:
                process.communicate(timeout=PATIENCE_S)
            finally:
                process.kill()


def crowded(file: Path) -> Path:
    rng, labels = random.Random(0), ("chair", "cup", "book", "lamp", "sofa", "plant")
    things = [
        SceneObject(
            object_id=n,
            label=rng.choice(labels),
            position=(rng.uniform(0, 30), rng.uniform(0, 20), 0.4),
            size=(0.4, 0.4, 0.8),
        )
        for n in range(OBJECTS)
    ]
    hall = Room(room_id="hall_1", name="hall", outline=[(0, 0), (30, 0), (30, 20), (0, 20)])
    save_scene(Scene(objects=things, rooms=[hall]), file)
    return file


def first_visit(browser: Browser, url: str) -> dict[str, float]:
    """With an empty cache: until a search of the objects shows results, and then until the 3D view is drawn."""
    with browser.new_context() as context:
        page, began = context.new_page(), time.perf_counter()
        page.goto(url)
        page.get_by_role("tab", name=re.compile(r"Objects 1,?000")).click()
        page.get_by_label("Search the objects").fill("sofa")
        page.locator("#found button").first.wait_for()
        usable = time.perf_counter()
        page.get_by_role("button", name="3D").click()
        page.locator("#solid canvas").wait_for()
        return {"usable_s": usable - began, "then_3d_s": time.perf_counter() - usable}


def exploring(browser: Browser, out: Path, is_open: bool) -> dict[str, float]:
    with serving("launch", "sim", "console:=true", f"out:={out}") as (url, stack), browser.new_context() as context:
        if is_open:
            context.new_page().goto(url)
        time.sleep(WATCHED_S)
        cpu_s = sum(sum(each.cpu_times()[:2]) for each in (stack, *stack.children(recursive=True)))
    timing = json.loads((out / "timing.json").read_text())
    return {
        "fused_hz": round((timing["frames_fused"] - 1) / timing["seconds"], 2),
        "detected_hz": round(timing["frames_detected"] / timing["seconds"], 2),
        "stack_cpu_s": round(cpu_s),
    }


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as scratch,
        sync_playwright() as playwright,
        playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"]
        ) as browser,
    ):
        with serving("console", "--scene", crowded(Path(scratch, "scene.json")), "--port", 0) as (url, _):
            visits = [first_visit(browser, url) for _ in range(VISITS)]
        print(json.dumps({name: round(statistics.median(each[name] for each in visits), 2) for name in visits[0]}))
        for is_open in (False, True):
            print(json.dumps({"page_open": is_open} | exploring(browser, Path(scratch, str(is_open)), is_open)))


if __name__ == "__main__":
    main()
