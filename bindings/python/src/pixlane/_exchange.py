"""Sharing a GPU's memory with other libraries, through DLPack and the CUDA Array Interface."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import sys
from ctypes import POINTER, c_char_p, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p, py_object
from typing import Any

import numpy as np

from ._errors import BadPointerError, ClosedError, InvalidError
from ._images import View

CPU, CUDA = 1, 2
"""DLPack's kinds of device."""

_DEFAULT_STREAM = 1  # what both protocols call CUDA's legacy default stream
_KINDS = {0: "int", 1: "uint", 2: "float"}


class _Tensor(ctypes.Structure):
    """DLTensor, with which a "dltensor" capsule starts. Its strides count elements."""

    _fields_ = (
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )


_open_capsule = ctypes.PYFUNCTYPE(POINTER(_Tensor), py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))


class Foreign:
    """Another library's array on a GPU, which this keeps alive."""

    def __init__(self, array: Any) -> None:
        self._array = array
        self._capsule = None
        self.stream: int | None = None
        """The stream that the C library must wait for; None is the default one."""
        # DLPack comes first, because PyTorch's array interface does not name its stream.
        if hasattr(array, "__dlpack__"):
            self._capsule = array.__dlpack__(stream=_DEFAULT_STREAM)
            self.view = _describe(_open_capsule(self._capsule, b"dltensor").contents)
            return
        interface = array.__cuda_array_interface__
        address, read_only = interface["data"]
        if read_only:
            raise BadPointerError("the array is read-only, and a frame can be written to: wrap a copy of it")
        if interface.get("mask") is not None:
            raise InvalidError("the array is masked, and a frame is not: wrap its data")
        self.view = View(address, tuple(interface["shape"]), interface.get("strides"), np.dtype(interface["typestr"]))
        self.stream = interface.get("stream")

    def order(self) -> None:
        """Put the work on the owner's current stream before the stream that the C library waits for."""
        if self._capsule is not None:
            # The array may be another frame, and closed since. The capsule has kept its memory.
            with contextlib.suppress(ClosedError):
                self._array.__dlpack__(stream=_DEFAULT_STREAM)


def _describe(tensor: _Tensor) -> View:
    if tensor.code not in _KINDS or tensor.lanes != 1:
        raise InvalidError("samples on a GPU are uint8, uint16 or float32: convert the array to one of them")
    dtype = np.dtype(f"{_KINDS[tensor.code]}{tensor.bits}")
    strides = tuple(step * dtype.itemsize for step in tensor.strides[: tensor.ndim]) if tensor.strides else None
    return View((tensor.data or 0) + tensor.byte_offset, tuple(tensor.shape[: tensor.ndim]), strides, dtype)


def interface(view: View) -> dict[str, Any]:
    """Return the entries that NumPy's and CUDA's array interfaces have in common."""
    return {
        "version": 3,
        "data": (view.address, False),
        "shape": view.shape,
        "strides": view.strides,
        "typestr": view.dtype.str,
    }


class _Exported:
    def __init__(self, view: View, owner: object) -> None:
        self.__array_interface__ = interface(view)
        self.owner = owner


def host_array(view: View, owner: object) -> np.ndarray[Any, Any]:
    """Return an array of the view's memory that keeps `owner` alive."""
    return np.asarray(_Exported(view, owner))


def gpu_capsule(view: View, ordinal: int, owner: object) -> object:
    """Return a DLPack capsule of memory on a GPU that keeps `owner` alive.

    A capsule's deleters run on any thread, with an exception pending or while Python shuts down, so they cannot be
    written in Python. NumPy has them in C and does not read the elements: it makes the capsule, and the device is
    then put right.
    """
    capsule = host_array(view, owner).__dlpack__()
    tensor = _open_capsule(capsule, b"dltensor").contents
    tensor.device_type, tensor.device_id = CUDA, ordinal
    return capsule


@functools.cache
def _driver() -> ctypes.CDLL:
    return ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")


def synchronize(context: int) -> None:
    """Wait for all streams of a context. A failure is left to the C library's next call, which explains it."""
    driver = _driver()
    if driver.cuCtxPushCurrent_v2(c_void_p(context)) == 0:
        try:
            driver.cuCtxSynchronize()
        finally:
            driver.cuCtxPopCurrent_v2(ctypes.byref(c_void_p()))
