"""An episode of robouse, from the agent's side. Its sandbox hides the package, so this speaks to the socket itself."""

import json
import os
import socket
from typing import Any

from xiao_hei_core.user_files import Json

REPLY_S = 1200.0


class Over(BaseException):
    """The episode has ended. No handler in the stack may take this for a fault to recover from."""


def request(op: str, **fields: Any) -> Json:
    with socket.socket(socket.AF_UNIX) as line:
        line.settimeout(REPLY_S)
        line.connect(os.environ["ROBOUSE_SOCKET"])
        line.sendall(json.dumps({"op": op, **fields}).encode() + b"\n")
        reply = json.loads(line.makefile("rb").readline())
    if not reply["ok"] or "episode" in reply["result"]:
        raise Over(reply.get("error") or reply["result"]["episode"])
    return dict(reply["result"])
