"""Loading the C library, and calling it."""

import ctypes
import functools
import operator
import os
import sys
from ctypes import c_char, c_char_p, c_int, c_ulonglong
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
    native, handles, integers, texts = _signature(function)
    passed = list(arguments)
    # ctypes would find a handle's value itself, but slowly. It would cut a number or a text short without a word.
    for i in handles:
        passed[i] = getattr(passed[i], "_as_parameter_", passed[i])
    for i in integers:
        passed[i] = number = operator.index(passed[i])
        if not -(2**31) <= number < 2**31:
            raise TooLargeError(f"{number} does not fit in 32 bits")
    for i in texts:
        if isinstance(words := passed[i], str):
            if "\0" in words:
                raise InvalidError(f"{words!r} holds a zero character")
            passed[i] = words.encode("utf-8", "surrogateescape")
    if status := native(*passed):
        raise _failure(function, status)


def text(function: str, *arguments: Any) -> str:
    """Call a function whose last parameters receive a text."""
    size = 4096
    while True:
        buffer = (c_char * size)()
        call(function, *arguments, buffer, size)
        if len(value := buffer.value) < size - 4:  # otherwise it may have been cut, before a character of up to 4 bytes
            return value.decode("utf-8", "replace")
        size *= 16


@functools.cache
def _signature(function: str) -> tuple[Any, ...]:
    """Return a function, and the places of its handles, its 32-bit integers and its texts."""
    places = ([i for i, x in enumerate(PARAMETERS[function]) if x is kind] for kind in (c_ulonglong, c_int, c_char_p))
    return getattr(library(), function), *places


def _failure(function: str, status: int) -> Error:
    # The C function's name means nothing in Python, where the traceback shows the call.
    message = text("pxl_error_text", status).removeprefix(f"{function}: ")
    error = BY_KIND.get(status % KINDS, Error)(message)
    code = c_int()
    library().pxl_error_cuda(status, code)
    error.cuda_code = code.value
    return error
