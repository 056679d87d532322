import sqlite3
from contextlib import closing

import numpy as np
import pytest
from rosbags.convert import convert

from xiao_hei_app.bags import read_bag
from xiao_hei_core.errors import InputError

STAMPS = [100 + index / 2 for index in range(12)]


@pytest.fixture
def log(make):
    """Large enough to fill several MCAP chunks."""
    log = make.drive(STAMPS)
    for entry in log:
        if entry[0] == "/cam/rgb/image":
            entry[2] = make.image(
                np.random.default_rng(round(2 * entry[1])).integers(0, 9, (300, 400, 3), np.uint8), "rgb8", entry[1]
            )
    return log


@pytest.fixture
def stamps(settings):
    return lambda path: [frame.stamp for frame in read_bag(path, settings)]


def storage_file(bag):
    return next(file for file in bag.iterdir() if file.suffix != ".yaml")


@pytest.mark.parametrize(
    ("storage", "compression"),
    [(storage, mode) for storage in ("mcap", "sqlite3") for mode in (None, "file", "message")] + [("mcap", "storage")],
)
def test_a_bag_opens_however_it_is_stored(log, write_bag, stamps, storage, compression):
    bag = write_bag(log, storage, compression)
    assert stamps(bag) == STAMPS
    (bag / "metadata.yaml").unlink()
    bag = bag.rename(bag.with_name("my #1 run?.bag"))
    assert stamps(bag) == stamps(storage_file(bag)) == STAMPS


@pytest.mark.parametrize("compression", [None, "bz2", "lz4"])
def test_a_ros_1_bag(make, write_bag, settings, check, tmp_path, compression):
    (folder := tmp_path / "old").mkdir()
    convert(
        [write_bag(make.drive(STAMPS))], folder / "run.bag", "sqlite3", 8, compression, "file", None, None, *[()] * 4
    )
    check(list(read_bag(folder / "run.bag", settings)), STAMPS)
    check(list(read_bag(folder, settings)), STAMPS)


def test_a_bag_without_type_definitions(log, write_bag, stamps):
    bag = write_bag(log, "sqlite3")
    with closing(sqlite3.connect(storage_file(bag))) as database:
        database.executescript("DROP TABLE message_definitions; DROP TABLE schema; DROP TABLE metadata")
    assert stamps(bag) == STAMPS


def test_a_split_bag_is_read_in_sequence(log, write_bag, stamps, tmp_path):
    for number, part in ((9, [one for one in log if one[1] < 103]), (10, [one for one in log if one[1] >= 103])):
        storage_file(write_bag(part)).rename(tmp_path / f"run_{number}.mcap")
    assert stamps(tmp_path) == STAMPS


@pytest.mark.parametrize(("storage", "compression"), [("mcap", None), ("mcap", "file"), ("sqlite3", None)])
def test_what_is_whole_of_a_bag_cut_short_is_used(log, write_bag, stamps, caplog, storage, compression):
    file = storage_file(write_bag(log, storage, compression))
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 2 // 3])
    found = stamps(file.parent)
    assert 4 <= len(found) < len(STAMPS)
    assert found == STAMPS[: len(found)]
    assert caplog.text.count("cut short") == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"hello, robot", "not an MCAP or SQLite file"),
        (b"#ROSBAG V2.0\n", "ROS 1 bag that cannot be read.*rosbag reindex"),
        (b"\x89MCAP0\r\n\x01\x00", "cut short before"),
        (b"SQLite format 3\0" + bytes(200), "corrupt"),
    ],
)
def test_what_is_no_bag_is_refused_by_name(tmp_path, stamps, content, message):
    (tmp_path / "x.mcap").write_bytes(content)
    with pytest.raises(InputError, match=f"x.mcap .*{message}"):
        stamps(tmp_path)


def test_a_missing_bag_and_an_empty_folder(tmp_path, stamps):
    with pytest.raises(InputError, match="no bag at"):
        stamps(tmp_path / "absent")
    with pytest.raises(InputError, match=r"no \.mcap or \.db3"):
        stamps(tmp_path)


@pytest.mark.parametrize("storage", ["mcap", "sqlite3"])
def test_random_damage_gives_frames_or_one_line(make, write_bag, stamps, storage):
    file = storage_file(write_bag(make.drive(STAMPS[:3]), storage))
    clean, rng, refusals = file.read_bytes(), np.random.default_rng(0), []
    for start in rng.integers(len(clean) - 40, size=25):
        file.write_bytes(clean[:start] + rng.bytes(40) + clean[start + 40 :])
        try:
            assert stamps(file)
        except InputError as error:
            refusals.append(str(error))
    assert all(str(file) in refusal and "\n" not in refusal for refusal in refusals)
