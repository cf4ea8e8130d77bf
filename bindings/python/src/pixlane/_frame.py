"""Frames, and what can be done with one alone."""

from __future__ import annotations

import contextlib
import operator
import os
import warnings
import weakref
from collections.abc import Iterable, Iterator
from ctypes import c_double, c_int, c_longlong, c_void_p
from dataclasses import dataclass
from typing import Any, cast, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _exchange, _images, _preview, _raw, _steps
from ._errors import BadPointerError, ClosedError, MismatchError
from ._handle import DeviceHandle, Handle, Resource, new_options, options
from ._header import STAT_COLUMNS
from ._images import Bayer, Layout, View
from ._interrupt import interruptible
from ._native import call
from ._raw import Raw
from ._samples import Narrower
from ._slices import Rectangle, Slices
from ._steps import PictureAndTableStep, PictureStep, Row, Step, TableStep

_MAX_CHANNELS = 4
_MAX_BINS = 65536


@dataclass(frozen=True)
class Stats:
    """One channel of a frame. Samples that are not finite are left out; if that leaves none, the mean is NaN."""

    channel: str
    """"gray", "r", "g", "b" or "a"."""
    sum: float
    mean: float
    min: float
    max: float
    stddev: float
    """The population's standard deviation."""
    saturated: int
    """The number of samples at or above the white level."""
    non_finite: int


@dataclass(frozen=True, eq=False)
class Histogram:
    """Counts in bins that divide `min` to `max` equally. A bin holds its lower edge, and the last one `max` too."""

    min: float
    max: float
    counts: NDArray[np.int64]
    """A row for each channel."""


@dataclass(frozen=True)
class Memory:
    """A frame's pixels, lent to code that works on them directly."""

    pointer: int
    """The address of the top-left pixel, on the frame's device."""
    stride: int
    """The distance in bytes from a row to the one below it."""
    context: int
    """The CUcontext, which is not made current. It is 0 on the CPU."""
    stream: int
    """The CUstream to queue work on. It is 0 on the CPU."""


class _Pixels(Handle):
    """A frame's handle, which knows who else may be working on its memory."""

    whole: _Pixels | None = None
    foreign: _exchange.Foreign | None = None
    exported_to = 0  # the CUcontext, once an array has been made of the frame
    reused = False  # whether a pipeline takes the memory back

    def loan(self) -> tuple[Handle, Memory]:
        pointer, stride, context, stream = c_void_p(), c_longlong(), c_void_p(), c_void_p()
        loan = Handle("pxl_frame_borrow", self, pointer, stride, context, stream, needs=self)
        # An exported array may be used by a later exit handler.
        loan.finalizer.atexit = False  # type: ignore[misc, unused-ignore]
        return loan, Memory(pointer.value or 0, stride.value, context.value or 0, stream.value or 0)

    def settle(self) -> None:
        """Order other libraries' work before pixlane's."""
        if self.whole:
            self.whole.settle()
        if self.foreign:
            self.foreign.order()
        if self.exported_to:
            # Neither protocol tells a producer which streams its consumers go on to use.
            _exchange.synchronize(self.exported_to)


def ready(frame: Frame) -> _Pixels:
    """Return the handle of a frame that is about to be read or written."""
    if not isinstance(frame, Frame):
        raise TypeError(f"a Frame is expected, not {type(frame).__name__}: make one with Device.upload or Device.wrap")
    handle = frame._handle
    assert isinstance(handle, _Pixels)
    handle.settle()
    return handle


def make(device: DeviceHandle, function: str, *arguments: Any, array: object = None) -> Frame:
    """Call a function that makes a frame on a device, or of an array."""
    handle = _Pixels(function, device, *arguments, needs=(device, array))
    if isinstance(array, _exchange.Foreign):
        handle.foreign = array
    return Frame(device, handle)


def upload(device: DeviceHandle, array: ArrayLike, layout: Layout | None, white_level: float = 0) -> Frame:
    """Is `Device.upload`."""
    _held, image = _images.readable(array, layout)
    frame = make(device, "pxl_frame_create", image.width, image.height, image.format)
    call("pxl_frame_upload", ready(frame), *image, white_level)
    return frame


def frames_of(
    device: DeviceHandle, pictures: Iterable[Any], layout: Layout | None, what: str, white_level: float = 0
) -> Iterator[Frame]:
    """Yield each frame as it is, and each array of any numbers in a frame that the next one may replace."""
    narrow, frame, kind = Narrower(what), None, None
    for picture in pictures:
        if isinstance(picture, Frame):
            yield picture
            continue
        array = narrow(_images.plain(picture))
        if frame and kind == (array.shape, array.dtype):
            frame.upload(array, white_level=white_level)
        else:
            frame, kind = upload(device, array, layout, white_level), (array.shape, array.dtype)
        yield frame


def wrap(device: DeviceHandle, array: Any, layout: Layout | None, white_level: float) -> Frame:
    """Is `Device.wrap`."""
    if device.ordinal is None:
        if _images.on_gpu(array):
            raise BadPointerError('the array is in a GPU\'s memory: wrap it on Device("cuda", shared_context=True)')
        held, image = _images.writable(array, layout)
        return make(device, "pxl_frame_wrap", *image, white_level, None, array=held)
    if not _images.on_gpu(array):
        raise BadPointerError(f"the array is in host memory, and the device is {device.name}: use Device.upload")
    foreign = _exchange.Foreign(array)
    image = foreign.view.image(layout)
    return make(device, "pxl_frame_wrap", *image, white_level, foreign.stream, array=foreign)


def picture_of(device: DeviceHandle, result: Handle, *, reused: bool) -> Frame | None:
    """Take any picture out of a result."""
    handle = _Pixels("pxl_result_picture", result, needs=device)
    handle.reused = reused
    return Frame(device, handle) if handle else None


class Frame(Resource):
    """An image in a device's memory. A `Device` makes one.

    Other libraries take it without a copy: `cupy.asarray(frame)` or `torch.from_dlpack(frame)` on a GPU, and
    `numpy.asarray(frame)` on the CPU. Such an array stays valid after the frame or its device is closed.
    """

    def __init__(self, device: DeviceHandle, handle: _Pixels) -> None:
        super().__init__(handle)
        self._device = device
        self._width, self._height = int(handle.number("width")), int(handle.number("height"))
        self._format = _images.FORMATS[int(handle.number("format"))]
        self._lent: tuple[View, Handle] | None = None

    def __repr__(self) -> str:
        return f"<pixlane.Frame {self._width}x{self._height} {self.format} on {self._device.name}>"

    def _repr_png_(self) -> bytes | None:
        """Give a notebook its picture."""
        try:
            return _preview.png(self.download(), self._format.layout)
        except ClosedError:
            return None

    def __getitem__(self, slices: Slices) -> Frame:
        """Return the `region` of some rows and columns, which count from this frame's corner as an array's do."""
        x, y, width, height = Rectangle.of(slices, self._width, self._height)
        return self.region(self.x + x, self.y + y, width, height)

    # Otherwise Python would take anything that has __getitem__ for a sequence.
    __iter__ = None

    @property
    def width(self) -> int:
        """The width in pixels."""
        return self._width

    @property
    def height(self) -> int:
        """The height in pixels."""
        return self._height

    @property
    def format(self) -> str:
        """The layout and the sample type, as in "gray16", "bgra8" or "rgb32f"."""
        return self._format.name

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the frame as an array: (height, width), with a third axis for colour."""
        return self._format.shape(self._width, self._height)

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of the samples."""
        return self._format.dtype

    @property
    def x(self) -> int:
        """The column of the top-left pixel, which is 0 unless the frame is a region."""
        return int(self._handle.number("x"))

    @property
    def y(self) -> int:
        """The row of the top-left pixel, which is 0 unless the frame is a region."""
        return int(self._handle.number("y"))

    @property
    def white_level(self) -> float:
        """The level at which samples saturate. It comes with the pixels, and is infinite for floats that have none."""
        return self._handle.number("white_level")

    @property
    def bayer(self) -> Bayer | None:
        """The colours of the top-left 2×2 pixels, if the frame is known to be a mosaic. They come with the pixels."""
        return cast(Bayer, self._handle.text("bayer")) or None

    def upload(self, array: ArrayLike, *, white_level: float = 0) -> None:
        """Copy in a host array of the frame's shape, layout and type. A white level of 0 is the type's maximum."""
        _held, image = _images.readable(array, self._format.layout)
        call("pxl_frame_upload", ready(self), *image, white_level)

    def upload_raw(self, raw: Raw, *, white_level: float = 0) -> None:
        """Unpack a camera's frame into this one: gray8 for 8 bits, gray16 for more, and rgb8 for YUV."""
        _held, described = _raw.arguments(raw, white_level)
        call("pxl_frame_upload_raw", ready(self), *described)

    def download(self, *, out: NDArray[Any] | None = None) -> NDArray[Any]:
        """Copy the frame to `out`, or to a new array, and return that."""
        array, image = _images.writable(np.empty(self.shape, self.dtype) if out is None else out, self._format.layout)
        call("pxl_frame_download", ready(self), *image)
        return array

    def write(self, path: str | os.PathLike[str]) -> None:
        """Write the kind of file that the path's ending names. It appears whole, replacing any other, or not at all."""
        call("pxl_frame_write", ready(self), os.fsdecode(path))

    def copy(self, *, out: Frame | None = None) -> Frame:
        """Copy the pixels and the white level to `out`, or to a new frame, and return that."""
        out = self._like(self.format) if out is None else out
        call("pxl_frame_copy", ready(out), ready(self))
        return out

    def region(self, x: int, y: int, width: int, height: int) -> Frame:
        """Return a frame that shares a part of this one's pixels, and ends with it.

        It keeps the whole frame's coordinates: `x` and `y` are given in them, and so are the matches found in it.
        """
        parent = ready(self)
        handle = _Pixels("pxl_frame_region", parent, x, y, width, height, needs=parent)
        handle.whole = parent.whole or parent
        return Frame(self._device, handle)

    def sums(self) -> list[float]:
        """Return the sum of each channel: grey, or red, green, blue and any alpha, whatever their order in memory."""
        sums, channels = (c_double * _MAX_CHANNELS)(), c_int()
        call("pxl_sums", ready(self), sums, len(sums), channels)
        return sums[: channels.value]

    def stats(self) -> list[Stats]:
        """Describe each channel, in the order of `sums`."""
        table, channels = (c_double * (_MAX_CHANNELS * STAT_COLUMNS))(), c_int()
        call("pxl_stats", ready(self), table, len(table), STAT_COLUMNS, channels)
        described = []
        for i, name in enumerate(["gray"] if channels.value == 1 else "rgba"[: channels.value]):
            total, mean, low, high, stddev, saturated, non_finite = table[i * STAT_COLUMNS : (i + 1) * STAT_COLUMNS]
            described.append(Stats(name, total, mean, low, high, stddev, int(saturated), int(non_finite)))
        return described

    def histogram(self, bins: int = 256, *, min: float | None = None, max: float | None = None) -> Histogram:
        """Count each channel's samples in up to 65536 bins. Give both `min` and `max`, or neither.

        By default the range holds every finite sample: for integers it is 0 to one more than the white level or any
        higher sample, and for floats the smallest sample to the largest.
        """
        bins = operator.index(bins)  # which the library refuses if it is out of range
        counts = (c_longlong * (_MAX_CHANNELS * bins if 0 < bins <= _MAX_BINS else 1))()
        channels, low, high = c_int(), c_double(), c_double()
        call("pxl_histogram", ready(self), bins, options(min=min, max=max), counts, len(counts), channels, low, high)
        return Histogram(low.value, high.value, np.frombuffer(counts, np.int64).reshape(-1, bins)[: channels.value])

    def balance(self, *, out: Frame | None = None, bayer: Bayer | None = None) -> tuple[Frame, list[float]]:
        """White-balance into `out`, which may be this frame, or into a new one, taking the scene as grey on average.

        Return that frame and the gains: of red, green and blue, or of a mosaic's top-left 2×2 pixels row by row.
        A grey frame that is no mosaic is copied, and has none.
        """
        out = self._like(self.format) if out is None else out
        gains, count = (c_double * _MAX_CHANNELS)(), c_int()
        call("pxl_balance", ready(out), ready(self), options(bayer=bayer), gains, len(gains), count)
        return out, gains[: count.value]

    @overload
    def apply(self, step: PictureStep, *, out: Frame | None = None) -> Frame: ...
    @overload
    def apply(self, step: TableStep[Row]) -> list[Row]: ...
    @overload
    def apply(self, step: PictureAndTableStep[Row], *, out: Frame | None = None) -> tuple[Frame, list[Row]]: ...
    def apply(self, step: Step, *, out: Frame | None = None) -> Any:
        """Run one step of `pixlane.op`, and return what it makes: a picture, a list of rows, or a pair of both.

        The picture is `out` or a new frame. Each call reads the files that the step names, so for many frames use
        `Device.new_pipeline`.
        """
        if not isinstance(step, Step):
            raise TypeError(f"a step is expected, such as pixlane.op.Stats(), not {step!r}")
        into, settings = 0 if out is None else ready(out), new_options()
        result = interruptible(settings, Handle, "pxl_apply_with", _steps.to_json(step), into, ready(self), settings)
        with contextlib.closing(result):
            for note in result.text("notes").splitlines():
                warnings.warn(note, stacklevel=2)
            picture = picture_of(self._device, result, reused=False) if out is None else out
            for heading in _steps.headings_of(result):
                rows = _steps.Table(result, heading).rows()
                return rows if picture is None else (picture, rows)
            return picture

    @contextlib.contextmanager
    def borrow(self) -> Iterator[Memory]:
        """Lend the frame's memory for a `with` block, whose end waits for the work queued on the stream."""
        loan, memory = ready(self).loan()
        with contextlib.closing(loan):
            yield memory

    def _like(self, format: str) -> Frame:
        return make(self._device, "pxl_frame_create", self._width, self._height, _images.FORMATS[format].code)

    def _export(self) -> tuple[View, Handle]:
        """Return the frame's memory, and a loan that keeps it allocated."""
        if self._device.ordinal is not None and not self._device.shared_context:
            raise MismatchError(
                "the frame is in a private CUDA context, which other libraries cannot reach: "
                "open its Device with shared_context=True, or use Frame.download for a copy on the host"
            )
        handle = ready(self)
        loan, memory = handle.loan()
        whole = handle.whole or handle
        whole.exported_to = memory.context
        if whole.reused and memory.context:
            # Work on the array may still be queued. Freeing the memory would wait for that, but reusing it does not.
            # A later finaliser runs before the loan's own.
            weakref.finalize(loan, _exchange.synchronize, memory.context)
        size = self.dtype.itemsize
        within_row = (size,) if len(self.shape) == 2 else (self.shape[2] * size, size)
        return View(memory.pointer, self.shape, (memory.stride, *within_row), self.dtype), loan

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if self._device.ordinal is not None:
            raise TypeError("the frame is in a GPU's memory, which NumPy cannot reach: use Frame.download")
        array = _exchange.host_array(*self._export())
        return np.asarray(array, dtype) if copy is None else np.array(array, dtype, copy=copy)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if self._device.ordinal is None:
            raise AttributeError("a frame on the CPU has no __cuda_array_interface__")
        # By this protocol a consumer holds the frame itself, so the frame holds the loan.
        self._lent = view, _ = self._export()
        return {**_exchange.interface(view), "stream": None}

    def __dlpack_device__(self) -> tuple[int, int]:
        ordinal = self._device.ordinal
        return (_exchange.CPU, 0) if ordinal is None else (_exchange.CUDA, ordinal)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        # pixlane's work is complete when a call returns, so `stream` has nothing to wait for.
        if dl_device is not None and tuple(dl_device) != self.__dlpack_device__():
            raise BufferError(f"the frame is on {self._device.name}: use Frame.download to take it elsewhere")
        view, loan = (self.copy() if copy else self)._export()
        if self._device.ordinal is not None:
            return _exchange.gpu_capsule(view, self._device.ordinal, loan)
        array = _exchange.host_array(view, loan)
        # An older NumPy refuses max_version with a TypeError, at which consumers ask again without it.
        return array.__dlpack__() if max_version is None else array.__dlpack__(max_version=max_version)
