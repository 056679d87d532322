"""The sidecar's process: `python -m perception_sidecar`."""

import argparse
import contextlib
import logging
import os
import signal
import sys
import threading

from perception_sidecar.assets import load_detector
from perception_sidecar.server import LOOPBACK, create_server
from xiao_hei_core.errors import InputError
from xiao_hei_core.settings import load_settings

DEFAULT_PORT = 8765


def main() -> None:
    parser = argparse.ArgumentParser(description="Serve the detector that XIAO_HEI_DETECTOR names.")
    parser.add_argument("--host", default=LOOPBACK, help="any but loopback needs XIAO_HEI_PERCEPTION_TOKEN")
    parser.add_argument("--port", type=int, default=DEFAULT_PORT)
    parser.add_argument("--until-stdin-closes", action="store_true", help="end with the process that started this")
    arguments = sys.argv[1:]
    options = parser.parse_args(arguments[: arguments.index("--ros-args")] if "--ros-args" in arguments else arguments)
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    if options.until_stdin_closes:
        threading.Thread(target=_end_with_stdin, daemon=True).start()
    try:
        with contextlib.suppress(KeyboardInterrupt):
            _serve(options.host, options.port)
    except InputError as error:
        parser.exit(2, f"{error}\n")


def _serve(host: str, port: int) -> None:
    settings = load_settings()
    token = settings.perception_token.get_secret_value() if settings.perception_token else None
    if host not in (LOOPBACK, "localhost", "::1") and token is None:
        raise InputError(f"--host {host} is open to other machines; set XIAO_HEI_PERCEPTION_TOKEN here and there")
    create_server(load_detector(settings), host, port, token).run()


def _end_with_stdin() -> None:
    while os.read(sys.stdin.fileno(), 1024):
        pass
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    main()
