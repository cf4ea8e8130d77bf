"""Loading the C library, and calling it."""

import ctypes
import functools
import operator
import os
import sys
from ctypes import c_char_p, c_int
from pathlib import Path
from typing import Any

from ._errors import BY_KIND, Error, InvalidError, TooLargeError, UnavailableError
from ._header import KINDS, PARAMETERS, VERSION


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
    size = 4096
    while True:
        buffer = ctypes.create_string_buffer(size)
        call(function, *arguments, buffer, size)
        if len(buffer.value) < size - 4:  # otherwise it may have been cut, before a character of up to 4 bytes
            return buffer.value.decode(errors="replace")
        size *= 16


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
