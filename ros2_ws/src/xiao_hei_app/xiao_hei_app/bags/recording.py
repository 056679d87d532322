"""Writing serialized messages as an MCAP bag."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rosbags.interfaces import Connection, Qos, QosDurability, QosHistory, QosLiveliness, QosReliability, QosTime
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer

from xiao_hei_app.sensors.kinds import Types
from xiao_hei_app.sensors.survey import is_static
from xiao_hei_core.errors import InputError
from xiao_hei_core.files import writing
from xiao_hei_core.runs.earlier import RECORDED

_UNSET = QosTime(0, 0)
# Without this, `ros2 bag play` would offer static transforms in a way that tf2 does not listen to.
_LATCHED = Qos(
    QosHistory.KEEP_LAST,
    1,
    QosReliability.RELIABLE,
    QosDurability.TRANSIENT_LOCAL,
    _UNSET,
    _UNSET,
    QosLiveliness.AUTOMATIC,
    _UNSET,
    False,
)


def check_recordable(path: Path) -> None:
    if path.exists():
        raise InputError(f"{path} exists, and a recording never overwrites; choose another out:= or bag:=")


class Recorder:
    def __init__(self, path: Path) -> None:
        check_recordable(path)
        self._path, self._known, self._failed = path, Types(), False
        self._connections: dict[str, Connection] = {}
        self._writer = Writer(path, version=9, storage_plugin=StoragePlugin.MCAP)
        self._writer.set_compression(CompressionMode.STORAGE, CompressionFormat.ZSTD)
        with writing(path):
            self._writer.open()
            (path / RECORDED).touch()

    def write(self, topic: str, kind: str, logged_ns: int, data: bytes) -> None:
        """After a failure nothing more is written, which leaves a bag that is only cut short."""
        if not self._failed:
            with self._writing():
                self._write(topic, kind, logged_ns, data)

    def close(self) -> None:
        if not self._failed:
            with self._writing():
                self._writer.close()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with writing(self._path):
            try:
                yield
            except OSError:
                self._failed = True
                with suppress(OSError):
                    self._writer.abort()
                raise

    def _write(self, topic: str, kind: str, logged_ns: int, data: bytes) -> None:
        if topic not in self._connections:
            self._known.learn(kind)
            qos = [_LATCHED] if is_static(topic) else []
            self._connections[topic] = self._writer.add_connection(
                topic, kind, typestore=self._known.store, offered_qos_profiles=qos
            )
        self._writer.write(self._connections[topic], logged_ns, data)
