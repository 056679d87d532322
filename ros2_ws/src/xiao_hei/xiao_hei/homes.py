"""What can be talked to: a saved home, a simulated robot, or a running one."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xiao_hei.folders import own_folder
from xiao_hei_core.errors import InputError
from xiao_hei_core.language import Answer
from xiao_hei_core.saved import SavedHome
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.settings import Settings
from xiao_hei_core.world.memory import Memory

if TYPE_CHECKING:
    from xiao_hei_core.remote.client import Connection
    from xiao_hei_eval.episode import Episode

SCENE_RESOURCE = "xiao-hei://scene.json"
logger = logging.getLogger(__name__)
Photos = Sequence[str | Path]


class Home:
    """A home, with or without a robot in it."""

    report: Path | None = None  # the page that is written as it closes, if it has a run folder

    def ask(self, text: str, photos: Photos = ()) -> Answer:
        """Say one sentence. It returns when the robot is at rest again. `photos` teach a thing: "this is my mug"."""
        raise NotImplementedError

    def scene(self) -> Scene:
        """The scene graph as it is now."""
        raise NotImplementedError

    def stop(self) -> None:
        """Give up whatever is under way, and stop the base."""


class Saved(Home):
    def __init__(self, home: SavedHome, settings: Settings) -> None:
        self._home, self._settings = home, settings

    def ask(self, text: str, photos: Photos = ()) -> Answer:
        if not photos:
            return self._home.ask(text)
        from perception_sidecar.client import open_detector
        from xiao_hei_core.world.showing import study

        with open_detector(self._settings) as detector:
            return self._home.show(study(text, [*map(Path, photos)], detector))

    def scene(self) -> Scene:
        return self._home.scene


class Simulator(Home):
    """Time passes only within a call."""

    def __init__(self, episode: "Episode") -> None:
        self.episode, folder = episode, episode.agent.run.folder
        self.report = folder and folder / "report.html"

    def ask(self, text: str, photos: Photos = ()) -> Answer:
        return self.episode.ask(text, photos=[*map(Path, photos)])

    def scene(self) -> Scene:
        return self.episode.agent.scene()

    def stop(self) -> None:
        self.episode.agent.cancel()

    def explore(self) -> Scene:
        """Look through the whole home."""
        if self.episode.agent.phase != "exploring":
            self.episode.agent.explore()
        self.episode.explore()
        return self.scene()


class Running(Home):
    def __init__(self, bridge: "Connection") -> None:
        self._bridge = bridge

    def ask(self, text: str, photos: Photos = ()) -> Answer:
        if photos:
            raise InputError("photos cannot be sent to a bridge; use the robot's console, or ask --photo on its memory")
        reply = self._bridge.call("ask", {"question": text})
        if not reply.get("ok"):
            raise InputError(reply.get("recovery_hint") or reply.get("text") or "the robot gave no answer")
        return Answer.model_validate(reply["answer"])

    def scene(self) -> Scene:
        return Scene.model_validate_json(self._bridge.read(SCENE_RESOURCE))

    def stop(self) -> None:
        self._bridge.call("stop", {})


@contextmanager
def simulated(
    settings: Settings,
    given: dict[str, Any],
    folder: Path | None,
    watch: Callable[["Episode"], None] = lambda _: None,
    lockstep: bool = True,
) -> Iterator[Simulator]:
    """Of `home`, `seed` and `robot`, what is not `given` is as in the memory, or else the default."""
    from xiao_hei_core.runs.earlier import AGENT, SIMULATED
    from xiao_hei_core.strategies import check_settings
    from xiao_hei_core.world.drawn_zones import zones_in_force
    from xiao_hei_core.zones import log_zones
    from xiao_hei_eval.episode import open_episode
    from xiao_hei_sim import HOMES, open_world

    check_settings(settings)
    earlier = Memory.load(settings.memory).simulated or {}
    chosen: dict[str, Any] = {"home": "apartment", "seed": 0, "robot": "rgbd"} | earlier | given
    are_generated = earlier.get("home") in HOMES and chosen["home"] in HOMES
    if are_generated and any(chosen[name] != earlier[name] for name in ("home", "seed")):
        remembered = f"{settings.memory} remembers {earlier['home']} {earlier['seed']}"
        raise InputError(f"{remembered}; give each home its own memory")
    world = open_world(chosen["home"], chosen["seed"], chosen["robot"], settings)
    log_zones(zones_in_force(settings))
    logger.info("Starting the detector %s", settings.detector)
    with ExitStack() as stack:
        if folder is not None:
            stack.enter_context(own_folder(folder, (*AGENT, *SIMULATED), settings.start_from))
        episode = stack.enter_context(open_episode(world, settings, folder, watch, lockstep=lockstep))
        home = chosen["home"] if chosen["home"] in HOMES else str(Path(chosen["home"]).expanduser().absolute())
        episode.agent.world.memory.simulated = chosen | {"home": home}
        yield Simulator(episode)


@contextmanager
def running(url: str, settings: Settings) -> Iterator[Running]:
    with open_bridge(url, settings, needs=("ask", "wait")) as bridge:
        robot = Running(bridge)
        try:
            yield robot
        except KeyboardInterrupt:
            robot.stop()
            raise


@contextmanager
def open_bridge(url: str, settings: Settings, needs: Sequence[str]) -> Iterator["Connection"]:
    from household_mcp_bridge.serving.transports import check_serving

    check_serving()
    from xiao_hei_core.remote.client import connect
    from xiao_hei_core.remote.zones import check_zones

    if not url.startswith(("http://", "https://")):
        raise InputError(f"--server {url!r} is no address; give one such as http://127.0.0.1:8765/mcp")
    try:
        with connect(url, settings.mcp_token.get_secret_value().strip() if settings.mcp_token else None) as bridge:
            if not {*needs} <= {*bridge.tools}:
                raise InputError(
                    f"{url} lacks {' or '.join(needs)}; use an open-ended bridge of this release, in a lane with labels"
                )
            check_zones(bridge, settings.keep_out_zones)
            yield bridge
    except ConnectionError as error:
        raise InputError(f"--server {url}: {error}") from None
