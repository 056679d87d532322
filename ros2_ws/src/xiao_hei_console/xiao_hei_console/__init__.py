"""The page in the browser. Start at `desk.py`, which stands between the robot's thread and the server's."""

from pathlib import Path

DEFAULT_PORT = 8770
PAGE = Path(__file__).with_name("page")
