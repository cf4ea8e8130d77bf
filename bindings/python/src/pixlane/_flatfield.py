"""Flat-field correction."""

from __future__ import annotations

import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _images
from ._frame import Frame, ready
from ._handle import Handle, Resource
from ._images import Image, Layout
from ._native import call


class Job(Resource):
    """A correction in flight, from `FlatField.submit`. Closing it waits too, but drops any failure."""

    def wait(self) -> NDArray[Any]:
        """Wait for the job, close it, and return the corrected array."""
        handle = self._handle
        try:
            call("pxl_wait", handle)
            handle.finalizer.detach()
        finally:
            self.close()
        out: NDArray[Any] = handle.needs[0]
        return out


class FlatField(Resource):
    """A calibration, worked out once and kept on a device. `Device.new_flat_field` makes one.

    An integer result is rounded half to even and clamped to 0 and the white level, and a saturated sample stays at
    the white level. A float32 `out` takes the bare formula, negatives included. Without `out` the result has the
    source's type, or float32 for transmission and for int16.
    """

    def __init__(self, handle: Handle) -> None:
        super().__init__(handle)
        self._transmission = bool(handle.number("transmission"))

    @property
    def bad_samples(self) -> int:
        """The number of bad samples. Each channel of a colour pixel counts by itself."""
        return int(self._handle.number("bad_samples"))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a TIFF file for `Device.load_flat_field` or a job. It appears whole, or not at all."""
        call("pxl_flatfield_save", self._handle, os.fsdecode(path))

    def correct(self, frame: Frame, *, out: Frame | None = None) -> Frame:
        """Correct a frame into `out`, which may be the same one, or into a new frame, and return that."""
        source = ready(frame)
        if out is None:
            out = frame._like(frame._format.layout + "32f" if self._transmission else frame.format)
        call("pxl_correct", self._handle, ready(out), source)
        return out

    def correct_image(
        self, array: ArrayLike, *, out: NDArray[Any] | None = None, layout: Layout | None = None, white_level: float = 0
    ) -> NDArray[Any]:
        """Correct a host array into `out`, which may be the same one, or into a new array, and return that."""
        (out, dst), (_held, src) = self._images(array, out, layout)
        call("pxl_correct_host", self._handle, *dst, *src, white_level)
        return out

    def submit(
        self, array: ArrayLike, *, out: NDArray[Any] | None = None, layout: Layout | None = None, white_level: float = 0
    ) -> Job:
        """Start `correct_image` and return at once, so that the transfers of several frames overlap.

        Both arrays belong to the job until it has been waited for.
        """
        (out, dst), (held, src) = self._images(array, out, layout)
        owner = self._handle
        return Job(Handle("pxl_correct_submit", owner, *dst, *src, white_level, needs=(out, held, owner)))

    def _images(
        self, array: ArrayLike, out: NDArray[Any] | None, layout: Layout | None
    ) -> tuple[tuple[NDArray[Any], Image], tuple[NDArray[Any], Image]]:
        held, src = _images.readable(array, layout)
        if out is None:
            out = np.empty(held.shape, np.float32 if self._transmission or held.dtype == np.int16 else held.dtype)
        return _images.writable(out, layout), (held, src)
