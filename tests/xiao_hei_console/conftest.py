"""`xiao-hei console` as a real process, and a real browser."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import httpx
import pytest

PATIENCE_S = 180  # for a slow and busy machine


class Console:
    def __init__(self, *words, **variables):
        command = [sys.executable, "-m", "xiao_hei", "console", *map(str, words)]
        environment = os.environ | {"XIAO_HEI_DETECTOR": "sim-labels"} | variables
        self.process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)
        self.url = re.search(r"http://\S+", self.process.stdout.readline())[0]
        self.port = httpx.URL(self.url).port

    def state(self, part):
        return httpx.get(f"{self.url}api/state", timeout=PATIENCE_S, trust_env=False).json()[part][1]

    def until(self, part, wanted):
        deadline = time.monotonic() + PATIENCE_S
        while not wanted(found := self.state(part)):
            assert time.monotonic() < deadline, found
            time.sleep(0.05)
        return found

    def end(self):
        self.process.send_signal(signal.SIGINT)
        self.process.communicate(timeout=PATIENCE_S)


@pytest.fixture
def console():
    started = []
    yield lambda *words, **variables: started.append(Console(*words, **variables)) or started[-1]
    for each in started:
        each.process.kill()
        each.process.wait()


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import expect, sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "these tests need chromium on the PATH"
    expect.set_options(timeout=1000 * PATIENCE_S)
    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(
            executable_path=program, args=["--enable-unsafe-swiftshader", *flags]
        )


@pytest.fixture
def visit(chromium):
    """Opens a page, which must raise no error and ask for nothing from elsewhere."""

    @contextmanager
    def opened(url, flags=(), **options):
        with chromium(*flags) as browser:
            page, faults = browser.new_context(**options).new_page(), []
            page.set_default_timeout(1000 * PATIENCE_S)
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message))
            page.on("request", lambda sent: sent.url.startswith((url, "data:", "blob:")) or faults.append(sent.url))
            page.goto(url)
            yield page
            assert not faults

    with ExitStack() as stack:
        yield lambda *given, **options: stack.enter_context(opened(*given, **options))
