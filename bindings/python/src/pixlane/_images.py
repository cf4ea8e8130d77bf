"""Formats, and arrays as the library's images."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _header
from ._errors import BadPointerError, InvalidError

Layout = Literal["gray", "rgb", "bgr", "rgba", "bgra", "rgbx", "bgrx"]
Bayer = Literal["RGGB", "BGGR", "GRBG", "GBRG"]

LAYOUTS: dict[str, int] = {name: getattr(_header, name.upper()) for name in get_args(Layout)}
TYPES = {"uint8": _header.U8, "uint16": _header.U16, "float32": _header.F32, "int16": _header.I16}
_ENDINGS = {"uint8": "8", "uint16": "16", "float32": "32f"}
_CODES = {np.dtype(name): code for name, code in TYPES.items()}
_USUAL_LAYOUTS = {1: "gray", 3: "rgb", 4: "rgba"}
_DLPACK_GPUS = (2, 13)  # CUDA memory, plain and managed


def _samples(layout: str) -> int:
    return 1 if layout == "gray" else len(layout)


class Format(NamedTuple):
    """A format that a frame can have."""

    code: int
    name: str
    layout: str
    dtype: np.dtype[Any]

    def shape(self, width: int, height: int) -> tuple[int, ...]:
        return (height, width) if self.layout == "gray" else (height, width, _samples(self.layout))


FORMATS = {
    key: Format(LAYOUTS[layout] + TYPES[sample], layout + ending, layout, np.dtype(sample))
    for layout in LAYOUTS
    for sample, ending in _ENDINGS.items()
    for key in (LAYOUTS[layout] + TYPES[sample], layout + ending)
}
"""The formats, by code and by name."""


class View(NamedTuple):
    """Where an array's elements are, on the host or on a GPU. Strides are in bytes, and None for C order."""

    address: int
    shape: tuple[int, ...]
    strides: tuple[int, ...] | None
    dtype: np.dtype[Any]

    @staticmethod
    def of(array: NDArray[Any]) -> View:
        return View(array.ctypes.data, array.shape, array.strides, array.dtype)

    def has_rows(self) -> bool:
        """Say whether an image's samples are in order within each row, and its rows are apart."""
        size = self.dtype.itemsize
        if not self.dtype.isnative or self.address % size:
            return False
        if self.strides is None:
            return True
        for count, stride in zip(self.shape[:0:-1], self.strides[:0:-1], strict=True):
            if count > 1 and stride != size:
                return False
            size *= count
        return self.shape[0] == 1 or (abs(self.strides[0]) >= size and self.strides[0] % self.dtype.itemsize == 0)

    def format(self, layout: str | None) -> int:
        samples = 1 if len(self.shape) == 2 else self.shape[2] if len(self.shape) == 3 else 0
        if samples not in _USUAL_LAYOUTS or 0 in self.shape:
            raise InvalidError(f"an image has the shape (height, width) or (height, width, 1|3|4), not {self.shape}")
        sample = _CODES.get(self.dtype.newbyteorder("="))
        if sample is None:
            raise InvalidError(f"samples are {', '.join(TYPES)}, not {self.dtype}: convert the array with astype")
        layout = layout or _USUAL_LAYOUTS[samples]
        if layout not in LAYOUTS or _samples(layout) != samples:
            fitting = " or ".join(name for name in LAYOUTS if _samples(name) == samples)
            raise InvalidError(f"the layout of an array of shape {self.shape} is {fitting}, not {layout!r}")
        return LAYOUTS[layout] + sample

    def image(self, layout: str | None) -> Image:
        code = self.format(layout)
        if not self.has_rows():
            raise InvalidError(
                f"an array of {self.dtype} with shape {self.shape} and strides {self.strides} cannot be used in place: "
                "each row must be contiguous, aligned and in native byte order, so use a contiguous copy"
            )
        height, width = self.shape[:2]
        row = width * (self.shape[2] if len(self.shape) == 3 else 1) * self.dtype.itemsize
        stride = self.strides[0] if self.strides and height > 1 else row
        last = stride * (height - 1)
        return Image(self.address + min(last, 0), abs(last) + row, width, height, stride, code)


class Image(NamedTuple):
    """The six arguments that describe an image to the library."""

    pixels: int
    length: int
    width: int
    height: int
    stride: int
    format: int


def on_gpu(array: object) -> bool:
    if hasattr(array, "__dlpack_device__") and not isinstance(array, np.ndarray):
        return array.__dlpack_device__()[0] in _DLPACK_GPUS
    return hasattr(array, "__cuda_array_interface__")


def _refuse_gpu(array: object) -> None:
    if on_gpu(array):
        raise BadPointerError(
            f"this {type(array).__name__} is in a GPU's memory, where the host's is expected: "
            "make it a frame with Device.wrap, and use the calls that take frames"
        )


def _refuse_masked(array: object) -> None:
    """NumPy drops a mask without a word, also that of an array inside a list."""
    if isinstance(array, list | tuple):
        for part in array:
            _refuse_masked(part)
    elif isinstance(array, np.ndarray) and hasattr(array, "mask"):
        raise InvalidError(
            "the array is masked, and an image is not: give array.filled(value) or array.data. The mask can go "
            "separately: array.mask as a flat field's bad_pixels=, or ~array.mask as a pattern's mask="
        )


def in_memory(source: object) -> bool:
    """Tell an array or a tensor from what only slices like one."""
    return hasattr(source, "__dlpack__") or on_gpu(source)


def plain(source: ArrayLike) -> NDArray[Any]:
    """Return a NumPy array that holds all that the source does."""
    if type(source) is np.ndarray:
        return source
    _refuse_gpu(source)
    array = np.asanyarray(source)
    _refuse_masked((source, array))
    if array.ndim == 0 and not isinstance(source, np.ndarray):
        raise InvalidError(
            f"an array is expected, not {type(source).__name__}: "
            "for a file, use Device.read, or Device.read_all for every page of a stack; for a Raw, Device.upload_raw"
        )
    return np.asarray(array)


def readable(source: ArrayLike, layout: str | None) -> tuple[NDArray[Any], Image]:
    """Return an image to read, and the array that holds it, which is a copy only if it has to be."""
    array = plain(source)
    if array.dtype == np.bool_:
        array = array.view(np.uint8)
    if image := _in_place(array, layout):
        return array, image
    array = np.array(array, array.dtype.newbyteorder("="), order="C")
    return array, View.of(array).image(layout)


def _in_place(array: NDArray[Any], layout: str | None) -> Image | None:
    address = array.ctypes.data
    image = _at_zero(array.shape, array.strides, array.dtype, layout)
    return Image(address + image.pixels, *image[1:]) if image and address % array.itemsize == 0 else None


@functools.lru_cache
def _at_zero(shape: Any, strides: Any, dtype: np.dtype[Any], layout: str | None) -> Image | None:
    """Describe an array as if its address were 0, which serves for each frame of a stream."""
    view = View(0, shape, strides, dtype)
    view.format(layout)
    return view.image(layout) if view.has_rows() else None


def is_stack(images: NDArray[Any]) -> bool:
    """Say whether the library can use the images along the first axis in place."""
    rising = len(images) == 1 or images.strides[0] >= images[0, 0].nbytes
    return rising and images.flags.aligned and View.of(images[0]).has_rows()


def as_stack(images: NDArray[Any]) -> NDArray[Any]:
    """Is `readable` for the images along the first axis."""
    images = images.view(np.uint8) if images.dtype == np.bool_ else images
    return images if is_stack(images) else np.array(images, images.dtype.newbyteorder("="), order="C")


def stacked(images: NDArray[Any], layout: str | None) -> Image:
    """Return the first image, with the length of them all."""
    first = View.of(images[0]).image(layout)
    return first._replace(length=first.length + (len(images) - 1) * images.strides[0])


def shared(target: Any) -> NDArray[Any]:
    """Return a NumPy array of the very memory of `target`."""
    if type(target) is np.ndarray:
        return target
    _refuse_gpu(target)
    _refuse_masked(target)
    if isinstance(target, np.ndarray):
        return target
    # Of anything but these two, NumPy might make a copy, in which writes would be lost.
    if hasattr(target, "__dlpack__"):
        return np.asarray(target)
    return np.asarray(memoryview(target))


def writable(target: object, layout: str | None) -> tuple[NDArray[Any], Image]:
    """Return an image to write in place, and the array that holds it."""
    array = shared(target)
    if not array.flags.writeable:
        raise BadPointerError("the array is read-only, and would be written to: use a copy of it")
    return array, _in_place(array, layout) or View.of(array).image(layout)


def layout_if_fits(picture: Any, layout: Layout | None) -> Layout | None:
    """Return the layout of a mask or a pattern, which need not have as many channels as the images."""
    return layout if layout and np.shape(picture)[2:] == (len(layout),) else None


def each(pictures: Any) -> Iterable[Any]:
    """Tell one picture from several. An array of three axes is one if its last could be a pixel's samples."""
    shape = getattr(pictures, "shape", None)
    if shape is None:
        return pictures if isinstance(pictures, Iterable) else [pictures]
    return pictures if len(shape) == 4 or (len(shape) == 3 and shape[2] not in (1, 3, 4)) else [pictures]
