"""Pictures from a stream of video packets. Each packet needs the ones before it, so none may be thinned away."""

import re
from dataclasses import dataclass
from typing import Any

from xiao_hei_app.sensors.headers import Message
from xiao_hei_core.errors import InputError

_DECODERS = {"h264": "264|avc", "hevc": "265|hevc", "libdav1d": "av1", "vp9": "vp9", "mjpeg": "mjpeg"}
_LONGEST_REORDER = 32  # packets; twice what H.264 allows


@dataclass(frozen=True)
class Picture:
    """Decoded, but not yet made RGB."""

    header: Message
    frame: Any


def is_video(message: Message) -> bool:
    return bool(re.match(r"video |h\.?26[45]|hevc", getattr(message, "format", ""), re.IGNORECASE))


def decoder_for(message: Message) -> str:
    codec = message.format.removeprefix("video ").partition(";")[0]
    for decoder, names in _DECODERS.items():
        if re.search(names, codec, re.IGNORECASE):
            return decoder
    raise InputError(f"unknown video codec {codec!r}; encode it as H.264, H.265, AV1 or VP9")


class VideoDecoder:
    def __init__(self, first: Message) -> None:
        import av  # a fifth of a second, which most robots need not spend

        self._av, self._codec = av, av.CodecContext.create(decoder_for(first), "r")
        self._codec.thread_count = 1  # each further thread holds a picture back
        self._headers: dict[int, Message] = {}
        self._count, self._keyed = 0, False

    def decode(self, message: Message | None) -> list[Picture]:
        """The pictures that a packet completes; None ends the stream. There are none before the first key frame."""
        packet = None
        if message is not None:
            if not len(message.data):  # which FFmpeg would take for the end
                return []
            packet = self._av.Packet(bytes(message.data))
            packet.pts = self._count = self._count + 1
            self._headers[self._count] = message.header
            self._headers.pop(self._count - _LONGEST_REORDER, None)
        try:
            frames = self._codec.decode(packet)
        except self._av.FFmpegError:
            return []
        pictures = []
        for frame in frames:
            self._keyed = self._keyed or frame.key_frame
            if self._keyed and not frame.is_corrupt and frame.pts in self._headers:
                pictures.append(Picture(self._headers[frame.pts], frame))
        return pictures
