"""Fetching is tried against stand-ins for apt-get and dpkg-deb, which fail as the real ones can."""

import os
import signal
import zipfile

import pytest

from xiao_hei_core.cache import prepare_once
from xiao_hei_core.errors import InputError
from xiao_hei_sim.furniture import Library, prepare
from xiao_hei_sim.furniture.catalogue import entries
from xiao_hei_sim.furniture.download import download
from xiao_hei_sim.furniture.sh3f import INDEX

FETCHES = "touch furniture.deb"
UNPACKS = "mkdir -p unpacked/usr && echo whole > unpacked/usr/Scopia.sh3f"


@pytest.fixture
def tools(tmp_path, monkeypatch):
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")

    def install(apt_get, dpkg_deb):
        for name, script in (("apt-get", apt_get), ("dpkg-deb", dpkg_deb)):
            (folder / name).write_text(f"#!/bin/sh\n{script}\n")
            (folder / name).chmod(0o755)

    return install


@pytest.mark.parametrize(
    ("apt_get", "dpkg_deb", "error", "message"),
    [
        (f"{FETCHES}; echo 'E: Connection reset' >&2; exit 100", UNPACKS, InputError, "Connection reset.*network"),
        (FETCHES, f"{UNPACKS}; echo 'unexpected end of file' >&2; exit 2", InputError, "unexpected end of file"),
        (f"{FETCHES}; kill -INT $PPID; exec sleep 30", UNPACKS, KeyboardInterrupt, None),
    ],
    ids=["the line drops", "the package is cut short", "Ctrl-C"],
)
def test_a_broken_download_leaves_nothing_and_the_next_try_works(tools, tmp_path, apt_get, dpkg_deb, error, message):
    target = tmp_path / "cache" / "furniture"
    tools(apt_get, dpkg_deb)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    try:
        with pytest.raises(error, match=message):
            prepare_once(target, download)
    finally:
        signal.signal(signal.SIGINT, before)
    assert [path for path in target.parent.iterdir() if path.suffix != ".lock"] == []
    tools(FETCHES, UNPACKS)
    assert [path.name for path in prepare_once(target, download).glob("[!.]*")] == ["Scopia.sh3f"]


def test_without_apt_the_cure_is_a_folder_of_libraries(settings, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=r"without apt-get.*XIAO_HEI_FURNITURE_DIR"):
        prepare(settings.model_copy(update={"cache_dir": tmp_path, "furniture_dir": None}))


def test_a_folder_of_the_wrong_libraries_is_named_and_caches_nothing(settings, tmp_path):
    elsewhere = settings.model_copy(update={"cache_dir": tmp_path / "cache", "furniture_dir": tmp_path})
    (tmp_path / "other.sh3f").write_text("not a zip")
    with pytest.raises(InputError, match=r"other\.sh3f is not a furniture library"):
        prepare(elsewhere)
    with zipfile.ZipFile(tmp_path / "other.sh3f", "w") as archive:
        archive.writestr(INDEX, "id#1=Other#sofa\nmodel#1=/sofa.obj\n")
    with pytest.raises(InputError, match=r"lacks \d+ furniture models"):
        prepare(elsewhere)
    assert not list((tmp_path / "cache").rglob("models-*"))


def test_a_damaged_model_names_the_cure(settings, tmp_path):
    (tmp_path / "cup-1.npz").write_bytes((prepare(settings).folder / "cup-1.npz").read_bytes()[:500])
    with pytest.raises(InputError, match=f"cup-1 in {tmp_path} is damaged .*fetch-assets"):
        Library(tmp_path).model("cup-1")


def test_fetch_assets_does_not_call_a_damaged_cache_ready(settings, tmp_path, monkeypatch, xiao_hei):
    """With no checksums, as the first release left it. Mending is begun, and stops at the lack of libraries."""
    (folder := tmp_path / "furniture" / prepare(settings).folder.name).mkdir(parents=True)
    (folder / "CREDITS.txt").touch()
    for name in entries():
        zipfile.ZipFile(folder / f"{name}.npz", "w").close()
    for name, value in {"CACHE_DIR": tmp_path, "FURNITURE_DIR": tmp_path, "DETECTOR": "sim-labels"}.items():
        monkeypatch.setenv(f"XIAO_HEI_{name}", str(value))
    (folder / "cup-1.npz").write_text("damaged")
    status, out, err = xiao_hei("fetch-assets")
    assert (status, out) == (2, "") and "furniture models" in err
    zipfile.ZipFile(folder / "cup-1.npz", "w").close()
    assert xiao_hei("fetch-assets")[0] == 0


def test_every_model_has_its_size_and_its_credit(settings):
    library = prepare(settings)
    credits = (library.folder / "CREDITS.txt").read_text()
    for entry in entries().values():
        if entry.source:
            assert library.model(entry.name).size == pytest.approx(entry.size, abs=0.03), entry.name
            assert f"{entry.name}: {entry.source}, by " in credits
    assert "unknown" not in credits
