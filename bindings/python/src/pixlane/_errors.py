"""An exception for each kind of failure."""

from . import _header


class Error(Exception):
    """The base of pixlane's exceptions."""

    cuda_code: int = 0
    """The CUresult behind the failure, or 0 if the driver had no part in it."""


class InvalidError(Error, ValueError):
    """An argument that makes no sense by itself."""


class MismatchError(Error, ValueError):
    """Two things that do not go together, by size, format or device."""


class TooLargeError(Error, ValueError):
    """A size past one of the limits."""


class ClosedError(Error, ValueError):
    """The use of something that has been closed, by itself or with its owner."""


class BadPointerError(Error, ValueError):
    """Memory that cannot be used: read-only, say, or on a GPU where the host's is expected."""


class UnavailableError(Error):
    """A device, screen or encoder, or the C library, that this machine does not have."""


class OutOfMemoryError(Error, MemoryError):
    """A device with no room left. It stays usable."""


class DeviceLostError(Error):
    """A fault after which nothing on the device works. Close it."""


class DriverError(Error):
    """Another failure of the CUDA driver, or of a texture's."""


class FileError(Error, OSError):
    """A file that cannot be read or written."""


class ForkedError(Error):
    """A call in a process that was forked after its parent had used pixlane."""


class PrecisionWarning(UserWarning):
    """Samples of a wider type, such as float64, whose values changed on their way to float32."""


BY_KIND: dict[int, type[Error]] = {
    _header.INVALID: InvalidError,
    _header.MISMATCH: MismatchError,
    _header.TOO_LARGE: TooLargeError,
    _header.BAD_HANDLE: InvalidError,
    _header.CLOSED: ClosedError,
    _header.WRONG_KIND: InvalidError,
    _header.BAD_POINTER: BadPointerError,
    _header.SHORT_BUFFER: InvalidError,
    _header.UNAVAILABLE: UnavailableError,
    _header.OUT_OF_MEMORY: OutOfMemoryError,
    _header.DEVICE_LOST: DeviceLostError,
    _header.DRIVER: DriverError,
    _header.FILE: FileError,
    _header.FORKED: ForkedError,
}
