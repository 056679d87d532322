"""An explorer, a responder or a detector is added by dropping one file into its package."""

import subprocess
import sys
from importlib import import_module, invalidate_caches

import pytest

from perception_sidecar.detectors import is_prepared, load_detector, load_examiner, prepare, sidecar_python
from xiao_hei_core.errors import InputError
from xiao_hei_core.plugins import DETECTORS, EXPLORERS, RESPONDERS
from xiao_hei_core.settings import load_settings
from xiao_hei_core.strategies import check_settings, choose_strategies
from xiao_hei_core.trace import Trace

NEW = """
class New:
    name = "new"

def create(*given):
    return New()
"""


@pytest.fixture
def drop(tmp_path):
    """Puts new_one.py into a package, by way of a second folder for it."""
    paths = []

    def into(kind, text=NEW):
        package = kind.folder
        top, folder = package.split(".")
        (tmp_path / top / folder).mkdir(parents=True)
        (tmp_path / top / folder / "new_one.py").write_text(text)
        for name, place in ((top, tmp_path / top), (package, tmp_path / top / folder)):
            paths.append(import_module(name).__path__)
            paths[-1].append(str(place))
        invalidate_caches()

    yield into
    for path in paths:
        path.pop()
    for package in (EXPLORERS, RESPONDERS, DETECTORS):
        sys.modules.pop(f"{package.folder}.new_one", None)


@pytest.mark.parametrize(
    ("package", "setting", "at"), [(EXPLORERS, "exploration_strategy", 0), (RESPONDERS, "responder", 1)]
)
def test_one_file_adds_a_strategy(drop, package, setting, at):
    drop(package)
    assert choose_strategies(load_settings(**{setting: "new_one"}), Trace(None, lambda: 0.0), None)[at].name == "new"
    with pytest.raises(InputError, match=r"^XIAO_HEI_\w+='_enough': use one of '.*'new_one'[^_]*(scene_claude')?$"):
        load_settings(**{setting: "_enough"})


def test_a_new_responder_that_uses_the_model_needs_a_key(drop):
    drop(RESPONDERS, NEW + "USES_MODEL = True")
    with pytest.raises(InputError, match="new_one needs a key"):
        check_settings(load_settings(responder="new_one"))


def test_one_file_adds_a_detector(drop):
    drop(DETECTORS)
    prepare(settings := load_settings(detector="new-one"))
    assert (load_detector(settings).name, load_examiner(settings), is_prepared(settings)) == ("new", None, True)
    assert str(sidecar_python(settings)) == sys.executable
    with pytest.raises(InputError, match="use groundingdino, new-one, owlvit, sim-labels, or hf:NAME"):
        load_settings(detector="hf")


def test_reading_the_settings_imports_none_of_them():
    code = "import sys; from xiao_hei_core.settings import load_settings; load_settings(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True, timeout=60).stdout
    assert not {"numpy", "perception_sidecar", EXPLORERS.folder, RESPONDERS.folder} & set(loaded.split())
