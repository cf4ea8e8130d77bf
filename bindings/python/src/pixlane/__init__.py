"""Capture, correct, measure, search and encode frames on a GPU or the CPU.

Open a `Device`, put pixels in a `Frame`, and call the stages: `FlatField.correct`, `Frame.balance`, `Frame.stats`
and `Pattern.find`. A call is complete when it returns, releases the GIL meanwhile, and may come from any thread.
"""

from ._device import Device, Pin, gpus
from ._encoder import Encoder, Packet
from ._errors import (
    BadPointerError,
    ClosedError,
    DeviceLostError,
    DriverError,
    Error,
    FileError,
    ForkedError,
    InvalidError,
    MismatchError,
    OutOfMemoryError,
    TooLargeError,
    UnavailableError,
)
from ._flatfield import FlatField, Job
from ._frame import Frame, Histogram, Memory, Stats
from ._pattern import Match, Matches, Pattern
from ._sources import Monitor, Screen, Source, Texture, Video, monitors

__all__ = [
    "BadPointerError",
    "ClosedError",
    "Device",
    "DeviceLostError",
    "DriverError",
    "Encoder",
    "Error",
    "FileError",
    "FlatField",
    "ForkedError",
    "Frame",
    "Histogram",
    "InvalidError",
    "Job",
    "Match",
    "Matches",
    "Memory",
    "MismatchError",
    "Monitor",
    "OutOfMemoryError",
    "Packet",
    "Pattern",
    "Pin",
    "Screen",
    "Source",
    "Stats",
    "Texture",
    "TooLargeError",
    "UnavailableError",
    "Video",
    "gpus",
    "monitors",
]
