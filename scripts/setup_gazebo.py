"""`make setup-gazebo`: use the machine's Gazebo or install one, and note it where .venv's Python will find it."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from xiao_hei_core.errors import InputError
from xiao_hei_core.files import write_atomically
from xiao_hei_sim.gazebo.install import NOTE, Gazebo, noted, outside_environment, probe

PREFIX = Path(__file__).resolve().parent.parent / ".venv-gazebo"
MANAGERS = ("micromamba", "mamba", "conda")
PACKAGES = (
    "gz-sim=10",
    "gz-transport-python",
    "gz-msgs-python",
    "mesa-llvmpipe",  # renders where there is no GPU
    "sqlite>=3.46",  # with an older one, Gazebo's plugins do not load
    "python=3.11",
)
INSTALL_LIMIT_S = 4 * 3600  # a gigabyte over a slow line
PRINT_VARIABLES = "import json, os; print(json.dumps(dict(os.environ)))"


def main() -> None:
    if noted():
        return
    try:
        gazebo = probe(outside_environment())
    except InputError as lack:
        gazebo = install(lack)
    write_atomically(NOTE, gazebo.model_dump_json(indent=2))
    print(f"Ready: Gazebo {gazebo.release}, {gazebo.command}")


def install(lack: InputError) -> Gazebo:
    manager = next(filter(None, map(shutil.which, MANAGERS)), None)
    if manager is None:
        sys.exit(
            f"{lack}, and there is no micromamba, mamba or conda to install it with. Put one of those on the PATH, or "
            "install Gazebo Harmonic or later with its Python bindings (docs/reference/gazebo.md), and run this again."
        )
    print(f"{lack}: installing it from conda-forge into {PREFIX} (0.8 GB to fetch, 3 GB on disk)", flush=True)
    verb = "install" if (PREFIX / "conda-meta" / "history").exists() else "create"
    options = {"env": outside_environment(), "check": True, "timeout": INSTALL_LIMIT_S}
    channel = ("--override-channels", "--channel", "conda-forge")
    subprocess.run([manager, verb, "--yes", "--quiet", "--prefix", PREFIX, *channel, *PACKAGES], **options)
    # A sourced ROS 2 may bring a Gazebo of its own, whose paths must not mix with this one's.
    foreign = ("GZ_", "LD_LIBRARY_PATH", "PYTHONPATH")
    options["env"] = {name: value for name, value in outside_environment().items() if not name.startswith(foreign)}
    activated = [manager, "run", "--prefix", PREFIX, "python", "-c", PRINT_VARIABLES]
    return probe(json.loads(subprocess.run(activated, stdout=subprocess.PIPE, **options).stdout))


if __name__ == "__main__":
    try:
        main()
    except (InputError, subprocess.SubprocessError) as error:
        sys.exit(f"{error}\nMend that, or delete {PREFIX}, and run `make setup-gazebo` again")
    except KeyboardInterrupt:
        sys.exit("set-up was interrupted; `make setup-gazebo` takes it up again")
