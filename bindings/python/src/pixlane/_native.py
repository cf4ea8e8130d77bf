"""The functions of pixlane.h, and how to call them."""

import ctypes
import functools
import operator
import os
import sys
from ctypes import POINTER, c_char_p, c_double, c_int, c_longlong, c_ulonglong, c_void_p
from pathlib import Path
from typing import Any

from ._errors import BY_KIND, KINDS, Error, InvalidError, TooLargeError, UnavailableError

VERSION = 2

_HANDLE = c_ulonglong
_NEW = POINTER(_HANDLE)
_INT = POINTER(c_int)
_DOUBLE = POINTER(c_double)
_LONG = POINTER(c_longlong)
_ADDRESS = POINTER(c_void_p)
_TEXT = (c_char_p, c_longlong)
_IMAGE = (c_void_p, c_longlong, c_int, c_int, c_longlong, c_int)

PARAMETERS: dict[str, tuple[Any, ...]] = {
    "pxl_version": (_INT,),
    "pxl_error_text": (c_int, *_TEXT),
    "pxl_error_cuda": (c_int, _INT),
    "pxl_close": (_HANDLE,),
    "pxl_close_all": (),
    "pxl_live_count": (_LONG,),
    "pxl_get_number": (_HANDLE, c_char_p, _DOUBLE),
    "pxl_get_text": (_HANDLE, c_char_p, *_TEXT),
    "pxl_options_create": (_NEW,),
    "pxl_options_set_number": (_HANDLE, c_char_p, c_double),
    "pxl_options_set_text": (_HANDLE, c_char_p, c_char_p),
    "pxl_gpu_count": (_INT,),
    "pxl_gpu_model": (c_int, *_TEXT),
    "pxl_device_open": (c_char_p, _HANDLE, _NEW),
    "pxl_pin": (_HANDLE, c_void_p, c_longlong, _NEW),
    "pxl_frame_create": (_HANDLE, c_int, c_int, c_int, _NEW),
    "pxl_frame_upload": (_HANDLE, *_IMAGE, c_double),
    "pxl_frame_download": (_HANDLE, *_IMAGE),
    "pxl_frame_copy": (_HANDLE, _HANDLE),
    "pxl_frame_region": (_HANDLE, c_int, c_int, c_int, c_int, _NEW),
    "pxl_frame_read": (_HANDLE, c_char_p, c_int, _NEW),
    "pxl_page_count": (c_char_p, _INT),
    "pxl_frame_write": (_HANDLE, c_char_p),
    "pxl_frame_wrap": (_HANDLE, *_IMAGE, c_double, c_void_p, _NEW),
    "pxl_frame_borrow": (_HANDLE, _ADDRESS, _LONG, _ADDRESS, _ADDRESS, _NEW),
    "pxl_calibration_create": (_HANDLE, _NEW),
    "pxl_calibration_add": (_HANDLE, c_int, _HANDLE),
    "pxl_flatfield_create": (_HANDLE, _HANDLE, _NEW),
    "pxl_correct": (_HANDLE, _HANDLE, _HANDLE),
    "pxl_correct_host": (_HANDLE, *_IMAGE, *_IMAGE, c_double),
    "pxl_correct_submit": (_HANDLE, *_IMAGE, *_IMAGE, c_double, _NEW),
    "pxl_wait": (_HANDLE,),
    "pxl_sums": (_HANDLE, _DOUBLE, c_longlong, _INT),
    "pxl_stats": (_HANDLE, _DOUBLE, c_longlong, c_int, _INT),
    "pxl_histogram": (_HANDLE, c_int, _HANDLE, _LONG, c_longlong, _INT, _DOUBLE, _DOUBLE),
    "pxl_balance": (_HANDLE, _HANDLE, _HANDLE, _DOUBLE, c_longlong, _INT),
    "pxl_pattern_create": (_HANDLE, _HANDLE, _HANDLE, _NEW),
    "pxl_find": (_HANDLE, _HANDLE, _HANDLE, _DOUBLE, c_longlong, c_int, _INT, _INT),
    "pxl_scores": (_HANDLE, _HANDLE, _HANDLE),
    "pxl_opengl_open": (_HANDLE, c_longlong, _NEW),
    "pxl_d3d11_open": (_HANDLE, c_void_p, _NEW),
    "pxl_monitor_count": (_INT,),
    "pxl_monitor_info": (c_int, _INT, _INT, _INT, _INT, *_TEXT),
    "pxl_screen_open": (_HANDLE, _HANDLE, _NEW),
    "pxl_video_open": (_HANDLE, c_char_p, _NEW),
    "pxl_source_next": (_HANDLE, _DOUBLE, _NEW),
    "pxl_encoder_create": (_HANDLE, c_int, c_int, _HANDLE, _NEW),
    "pxl_encoder_create_mp4": (_HANDLE, c_char_p, c_int, c_int, _HANDLE, _NEW),
    "pxl_encode": (_HANDLE, _HANDLE, c_double),
    "pxl_encoder_fetch": (_HANDLE, c_double, c_void_p, c_longlong, _LONG, _DOUBLE, _INT),
    "pxl_encoder_request_key": (_HANDLE,),
    "pxl_encoder_finish": (_HANDLE,),
}


@functools.cache
def library() -> ctypes.CDLL:
    """Load the library. That waits for the first call, so that a process may import pixlane and then fork."""
    name = "pixlane.dll" if sys.platform == "win32" else "libpixlane.so"
    beside = Path(__file__).with_name(name)
    path = str(beside) if beside.exists() else os.environ.get("PIXLANE_LIBRARY") or name
    try:
        # Python leaves PATH out of Windows' search unless winmode is 0.
        loaded = ctypes.CDLL(path, winmode=0 if path == name else None)
    except OSError as cause:
        raise UnavailableError(f"cannot load the C library ({cause}): set PIXLANE_LIBRARY to {name}'s path") from cause
    version = c_int()
    loaded.pxl_version(ctypes.byref(version))
    if version.value < VERSION:
        raise UnavailableError(f"{path} is version {version.value}, and this package needs {VERSION}: update it")
    for function, parameters in PARAMETERS.items():
        getattr(loaded, function).argtypes = parameters
    return loaded


def call(function: str, *arguments: Any) -> None:
    """Call a function of the library, and raise its failure."""
    converted = [_convert(function, *pair) for pair in zip(PARAMETERS[function], arguments, strict=True)]
    if status := getattr(library(), function)(*converted):
        raise _failure(status)


def text(function: str, *arguments: Any) -> str:
    """Call a function whose last parameters receive a text."""
    buffer = ctypes.create_string_buffer(4096)
    call(function, *arguments, buffer, len(buffer))
    return buffer.value.decode(errors="replace")


def _convert(function: str, parameter: Any, argument: Any) -> Any:
    """Refuse what ctypes would cut short without a word."""
    if parameter is c_int:
        argument = operator.index(argument)
        if c_int(argument).value != argument:
            raise TooLargeError(f"{function}: {argument} does not fit in 32 bits")
    elif parameter is c_char_p and isinstance(argument, str):
        if "\0" in argument:
            raise InvalidError(f"{function}: {argument!r} holds a zero character")
        return argument.encode(errors="surrogateescape")
    return argument


def _failure(status: int) -> Error:
    error = BY_KIND.get(status % KINDS, Error)(text("pxl_error_text", status))
    code = c_int()
    library().pxl_error_cuda(status, code)
    error.cuda_code = code.value
    return error
