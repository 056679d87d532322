"""The messages of a ROS 2 or ROS 1 bag, from its storage files alone: `metadata.yaml` is often lost or stale."""

import logging
import re
import sqlite3
import struct
import tempfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import zstandard
from mcap.exceptions import McapError
from mcap.reader import NonSeekingReader, SeekingReader
from mcap.records import Channel, Schema
from mcap.stream_reader import StreamReader
from rosbags.rosbag1 import Reader, ReaderError
from rosbags.serde import SerdeError
from rosbags.typesys import TypesysError

from xiao_hei_app.sensors.headers import Message
from xiao_hei_app.sensors.kinds import TF, Types
from xiao_hei_core.errors import InputError

Record = tuple[str, int, bytes]  # topic, log time in nanoseconds, serialized message
_SUFFIXES = (".mcap", ".db3", ".mcap.zstd", ".db3.zstd", ".bag")
_MCAP, _SQLITE, _ZSTD, _ROS1 = b"\x89MCAP0\r\n", b"SQLite format 3\0", b"\x28\xb5\x2f\xfd", b"#ROSBAG"
# lz4 raises RuntimeError; a damaged length may ask for any amount of memory.
_DAMAGE = (
    *(McapError, ReaderError, AssertionError, EOFError, sqlite3.Error, zstandard.ZstdError, struct.error),
    *(ValueError, LookupError, OSError, RuntimeError, MemoryError, OverflowError),
)
_UNREADABLE = (SerdeError, TypesysError, *_DAMAGE)

logger = logging.getLogger(__name__)


class _Mcap:
    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as stream:
            stream.seek(-len(_MCAP), 2)
            self.whole = stream.read() == _MCAP
            stream.seek(0)
            summary = SeekingReader(stream).get_summary() if self.whole else None
            self._indexed = bool(summary and summary.chunk_indexes and summary.channels)
            if summary and self._indexed:
                schemas, channels = summary.schemas, summary.channels
            else:
                stream.seek(0)
                schemas, channels = {}, {}
                with suppress(*(() if self.whole else _DAMAGE)):
                    for record in StreamReader(stream).records:
                        if isinstance(record, Schema):
                            schemas[record.id] = record
                        elif isinstance(record, Channel):
                            channels[record.id] = record
        self.types = {one.topic: schemas[one.schema_id].name for one in channels.values() if one.schema_id in schemas}
        texts = (schema for schema in schemas.values() if schema.encoding == "ros2msg")
        self.definitions = {schema.name: schema.data.decode(errors="replace") for schema in texts}

    def records(self, topics: list[str]) -> Iterator[Record]:
        with self._path.open("rb") as stream:
            reader = (SeekingReader if self._indexed else NonSeekingReader)(stream, validate_crcs=True)
            # Without an index, sorting would load the whole file.
            for _, channel, message in reader.iter_messages(topics, log_time_order=self._indexed):
                yield channel.topic, message.log_time, message.data


class _Sqlite:
    def __init__(self, path: Path) -> None:
        # A recorder that was killed leaves its last messages in the write-ahead log, which `immutable` would skip.
        mode = "mode=ro" if path.with_name(f"{path.name}-wal").exists() else "immutable=1"
        self._uri = f"{path.resolve().as_uri()}?{mode}"
        self.whole = True
        try:
            self._read_topics()
        except sqlite3.DatabaseError:
            self.whole = False
            self._read_topics()

    def _connect(self) -> closing[sqlite3.Connection]:
        connection = sqlite3.connect(self._uri, uri=True, check_same_thread=False)
        if not self.whole:
            connection.execute("PRAGMA writable_schema=ON")  # lets SQLite open a file shorter than its header says
        return closing(connection)

    def _read_topics(self) -> None:
        with self._connect() as connection:
            rows = connection.execute("SELECT id, name, type FROM topics").fetchall()
            self.definitions: dict[str, str] = {}
            with suppress(sqlite3.Error):  # bags from before ROS 2 Iron have none
                query = (
                    "SELECT topic_type, encoded_message_definition FROM message_definitions WHERE encoding='ros2msg'"
                )
                self.definitions = dict(connection.execute(query))
        self._names = {key: name for key, name, _ in rows}
        self.types = {name: kind for _, name, kind in rows}

    def records(self, topics: list[str]) -> Iterator[Record]:
        keys = [key for key, name in self._names.items() if name in topics]
        order = "timestamp" if self.whole else "id"  # the index may lie in the part that was lost
        query = f"SELECT topic_id, timestamp, data FROM messages WHERE topic_id IN ({','.join('?' * len(keys))})"
        with self._connect() as connection:
            for key, logged, data in connection.execute(f"{query} ORDER BY {order}", keys):
                yield self._names[key], logged, data


class _Ros1:
    """Its messages are handed on as ROS 2 would have serialized them."""

    whole = True

    def __init__(self, path: Path, stack: ExitStack) -> None:
        try:
            self._reader = stack.enter_context(Reader(path))
        except ReaderError as error:
            cause, cure = re.split(r"[:.]", str(error))[0], "copy it again, or mend it with `rosbag reindex`"
            raise InputError(f"{path} is a ROS 1 bag that cannot be read ({cause}); {cure}") from None
        connections = self._reader.connections
        self.types = {one.topic: TF if one.msgtype == "tf/msg/tfMessage" else one.msgtype for one in connections}
        self.definitions = {one.msgtype: one.msgdef.data for one in connections}
        self._known = Types(self.definitions)

    def records(self, topics: list[str]) -> Iterator[Record]:
        for one, logged, data in self._reader.messages([c for c in self._reader.connections if c.topic in topics]):
            try:
                self._known.learn(kind := self.types[one.topic])
                converted = bytes(self._known.store.ros1_to_cdr(data, kind))
            except _UNREADABLE:
                converted = b""
            yield one.topic, logged, converted


_File = _Mcap | _Sqlite | _Ros1


class Bag:
    """An open bag. It may be read any number of times, and is never loaded whole."""

    def __init__(self, path: Path, files: list[_File]) -> None:
        self.path, self._files = path, files
        self.types = {topic: kind for file in files for topic, kind in file.types.items()}
        self._known = Types({kind: text for file in files for kind, text in file.definitions.items()})
        self.unreadable = 0

    def records(self, topics: Collection[str]) -> Iterator[Record]:
        for file in self._files:
            wanted = [topic for topic in topics if topic in file.types]
            try:
                for topic, logged, data in file.records(wanted) if wanted else ():
                    if data.startswith(_ZSTD):
                        data = zstandard.ZstdDecompressor().decompressobj().decompress(data)
                    yield topic, logged, data
            except _DAMAGE as error:
                if file.whole:
                    raise _corrupt(self.path, error) from None

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, Message]]:
        """In the order in which they were logged."""
        for topic, _, data in self.records(topics):
            if message := self.decode(topic, data):
                yield topic, message

    def decode(self, topic: str, data: bytes) -> Message | None:
        """None for a damaged message, which is counted in `unreadable`."""
        try:
            return self._known.read(data, self.types[topic])
        except _UNREADABLE:
            self.unreadable += 1
            return None


@contextmanager
def open_bag(path: Path) -> Iterator[Bag]:
    if not path.exists():
        raise InputError(f"there is no bag at {path}; give a rosbag2 folder, or a .mcap, .db3 or .bag file")
    paths = _in_order(path) if path.is_dir() else [path]
    with ExitStack() as stack:
        files = []
        for file in paths:
            try:
                files.append(_open_file(file, stack))
            except InputError as error:
                if file != paths[-1] or not files:
                    raise
                logger.warning("the bag's last file is left out: %s", error)
        yield Bag(path, files)


def storage_files(folder: Path) -> list[Path]:
    files = (file for file in folder.iterdir() if file.name.endswith(_SUFFIXES) and file.is_file())
    return [file for file in files if not file.name.startswith("._")]


def _in_order(folder: Path) -> list[Path]:
    def in_sequence(file: Path) -> list[str]:
        return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", file.name)]

    files = set(storage_files(folder))
    if not files:
        raise InputError(f"{folder} holds no .mcap or .db3 file; give the folder that `ros2 bag record` wrote")
    # `ros2 bag play` leaves a decompressed copy beside each compressed file.
    return sorted((file for file in files if file.with_name(f"{file.name}.zstd") not in files), key=in_sequence)


def _open_file(path: Path, stack: ExitStack) -> _File:
    try:
        plain = _decompressed(path, stack) if _magic(path).startswith(_ZSTD) else path
        magic = _magic(plain)
        if magic.startswith(_ROS1):
            return _Ros1(plain, stack)
        file = _Mcap(plain) if magic.startswith(_MCAP) else _Sqlite(plain) if magic == _SQLITE else None
    except InputError:
        raise
    except PermissionError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except _DAMAGE as error:
        raise _corrupt(path, error) from None
    if file is None:
        raise InputError(f"{path} is {'not an MCAP or SQLite file' if magic else 'empty'}; give a bag or a scan")
    if not file.whole:
        if not file.types:
            raise InputError(f"{path} is cut short before its first whole message; copy or record it again")
        logger.warning("%s is cut short; what is whole in it is used", path)
    return file


def _magic(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(len(_SQLITE))


def _decompressed(path: Path, stack: ExitStack) -> Path:
    plain = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="xiao_hei_bag_"))) / path.stem
    with path.open("rb") as source, plain.open("wb") as target:
        zstandard.ZstdDecompressor().copy_stream(source, target)
    return plain


def _corrupt(path: Path, error: Exception) -> InputError:
    cause = " ".join(str(error).split()) or type(error).__name__
    return InputError(f"{path} is corrupt ({cause}); copy or record it again")
