"""The sidecar's process: `python -m perception_sidecar`."""

import argparse
import contextlib
import logging
import os
import signal
import sys
import threading

from perception_sidecar import DEFAULT_PORT
from perception_sidecar.access import LOOPBACK
from perception_sidecar.detectors import load_detector, load_examiner
from perception_sidecar.protocol import token_of
from perception_sidecar.server import bind, create_server
from xiao_hei_core.errors import InputError
from xiao_hei_core.settings import load_settings
from xiao_hei_core.terminal import guard_output

log = logging.getLogger(__package__)


def main() -> None:
    guard_output()
    parser = argparse.ArgumentParser(description="Serve the detector that XIAO_HEI_DETECTOR names.")
    parser.add_argument("--host", default=LOOPBACK[0], help="any but loopback needs XIAO_HEI_PERCEPTION_TOKEN")
    parser.add_argument("--port", type=int, default=DEFAULT_PORT)
    parser.add_argument("--as-child", action="store_true", help="end when stdin closes, and give a refusal on stdout")
    arguments = sys.argv[1:]
    options = parser.parse_args(arguments[: arguments.index("--ros-args")] if "--ros-args" in arguments else arguments)
    logging.basicConfig(format="%(message)s")
    log.setLevel(logging.WARNING if options.as_child else logging.INFO)
    if options.as_child:
        threading.Thread(target=_end_with_stdin, daemon=True).start()
    try:
        with contextlib.suppress(KeyboardInterrupt):
            _serve(options.host, options.port)
    except InputError as error:
        print(error, file=sys.stdout if options.as_child else sys.stderr)
        sys.exit(2)


def _serve(host: str, port: int) -> None:
    settings = load_settings()
    token = token_of(settings)
    if host not in LOOPBACK and token is None:
        raise InputError(f"--host {host} is open to other machines; set XIAO_HEI_PERCEPTION_TOKEN here and there")
    with bind(host, port) as listener:  # before the model, which may take minutes to fetch
        detector, examine = load_detector(settings), load_examiner(settings)
        log.info("Serving %s on %s, port %d. Ctrl-C ends it.", detector.name, *listener.getsockname()[:2])
        create_server(detector, token, examine).run([listener])


def _end_with_stdin() -> None:
    while os.read(sys.stdin.fileno(), 1024):
        pass
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    main()
