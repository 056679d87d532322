import os

import pytest

from xiao_hei_core.cache import CONTENTS, prepare_once


@pytest.fixture
def prepared(tmp_path):
    """Prepares a folder of one file, and gives how often it has been built."""
    builds = []

    def prepare(**options):
        def build(folder):
            builds.append((folder / "model").write_text("weights"))

        assert prepare_once(tmp_path / "cache", build, **options) == tmp_path / "cache"
        return len(builds)

    prepare()
    return prepare


@pytest.mark.parametrize("damage", [os.remove, lambda file: os.truncate(file, 3)], ids=["gone", "cut short"])
def test_any_start_mends_a_file_that_has_changed(prepared, tmp_path, damage, caplog):
    damage(file := tmp_path / "cache/model")
    assert (prepared(), prepared(), file.read_text()) == (2, 2, "weights") and str(file) in caplog.text


def test_only_a_thorough_check_reads_files_that_seem_untouched(prepared, tmp_path):
    os.utime(file := tmp_path / "cache/model", ns=(1, 1))
    assert prepared() == prepared(thorough=True) == 1
    file.write_text("weighty")
    os.utime(file, ns=(1, 1))
    assert (prepared(), prepared(thorough=True), file.read_text()) == (1, 2, "weights")


@pytest.mark.parametrize(("whole", "builds"), [(True, 1), (False, 2)])
def test_a_folder_from_before_checksums_is_used_and_then_judged(prepared, tmp_path, whole, builds):
    (tmp_path / "cache" / CONTENTS).unlink()
    assert (prepared(), prepared(thorough=True, is_whole=lambda _: whole), prepared(thorough=True)) == (
        1,
        builds,
        builds,
    )
