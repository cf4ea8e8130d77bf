"""H.264, for streaming or as an MP4 file."""

from __future__ import annotations

import ctypes
from ctypes import c_double, c_int, c_longlong
from dataclasses import dataclass

from ._errors import InvalidError
from ._frame import Frame, ready
from ._handle import Resource
from ._native import call


@dataclass(frozen=True)
class Packet:
    """One frame of H.264 in Annex B form, with the time that it was given. Decoding can start where `key` is set."""

    data: bytes
    time: float
    key: bool


class Encoder(Resource):
    """Turns frames into H.264 in the background. `Device.new_encoder` makes one. Closing it also finishes it."""

    @property
    def name(self) -> str:
        """The encoder in use: "nvenc", "cuda" or "x264"."""
        return self._handle.text("name")

    @property
    def dropped(self) -> int:
        """The number of live frames that there was no time for."""
        return int(self._handle.number("dropped"))

    @property
    def notes(self) -> list[str]:
        """What a user might not expect, such as why "auto" took this encoder."""
        return self._handle.text("notes").splitlines()

    def encode(self, frame: Frame, time: float) -> None:
        """Add a frame of any format, shown from `time` seconds. One of another size is cropped or padded.

        It never waits for a fetch: while 32 MiB of packets are unfetched, it refuses the frame with `TooLargeError`.
        """
        call("pxl_encode", self._handle, ready(frame), float(time))

    def request_key(self) -> None:
        """Make a keyframe of a stream's next frame, for a viewer that has just joined or has lost packets."""
        call("pxl_encoder_request_key", self._handle)

    def set_bit_rate(self, bit_rate: int) -> None:
        """Change a stream's bits a second, in the place of any quality, from the next frame."""
        call("pxl_encoder_set_bit_rate", self._handle, bit_rate)

    def fetch(self, wait: float = 0) -> Packet | None:
        """Take the oldest packet. There is None after `wait` seconds, or at once if a finished stream has no more."""
        size, time, key = c_longlong(), c_double(), c_int()
        while True:
            data = ctypes.create_string_buffer(max(size.value, 1 << 16))
            try:
                call("pxl_encoder_fetch", self._handle, float(wait), data, len(data), size, time, key)
            except InvalidError:
                if size.value <= len(data):  # otherwise the packet has stayed, for a larger buffer
                    raise
            else:
                return Packet(ctypes.string_at(data, size.value), time.value, bool(key.value)) if size.value else None

    def finish(self) -> None:
        """Encode the remaining frames, complete any file, and raise any failure. Then fetch the last packets."""
        call("pxl_encoder_finish", self._handle)
