"""Stopping a long call at Ctrl-C.

Python acts on a signal only between calls, and handing each call to another thread would slow the short ones. So the
call stays on the main thread, and another thread learns of the signal through Python's wakeup socket, and cancels it.
"""

from __future__ import annotations

import _thread
import contextlib
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from typing import TypeVar

from ._errors import ClosedError
from ._handle import Handle
from ._native import call

_Made = TypeVar("_Made")
_NO_FILE = -1


class _Watcher:
    """A thread that reads the numbers of the signals that come during a call."""

    def __init__(self) -> None:
        self.settings = 0
        """The handle of the latest call's options."""
        self.displaced = _NO_FILE
        """The program's own wakeup file, such as asyncio's, which must still hear of each signal."""
        self._reader, self.writer = socket.socketpair()
        self._reader.setblocking(True)  # whatever the program's default timeout
        self.writer.setblocking(False)
        # threading does not list such a thread, so a program that joins all of its own does not wait for this one.
        _thread.start_new_thread(self._watch, ())

    def _watch(self) -> None:
        with self._reader:
            while numbers := self._reader.recv(256):
                # A handler of the program's own may want the call to go on.
                if signal.SIGINT in numbers and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
                    with contextlib.suppress(ClosedError):
                        call("pxl_cancel", self.settings)
                if self.displaced != _NO_FILE:
                    with contextlib.suppress(OSError):
                        _pass_on(self.displaced, numbers)


def _pass_on(file: int, numbers: bytes) -> None:
    if sys.platform == "win32":
        with socket.socket(fileno=socket.dup(file)) as copy:
            copy.send(numbers)
    else:
        os.write(file, numbers)


_idle: list[_Watcher] = []


def interruptible(settings: Handle, work: Callable[..., _Made], *arguments: object) -> _Made:
    """Call `work`, whose call of the library has these options, and cancel that if a KeyboardInterrupt is due.

    It closes them, since an interrupt that came while the collector did so would be lost.
    """
    try:
        return _watched(settings, work, *arguments)
    finally:
        settings.close()


def _watched(settings: Handle, work: Callable[..., _Made], *arguments: object) -> _Made:
    if threading.current_thread() is not threading.main_thread():
        return work(*arguments)
    try:
        watcher = _idle.pop() if _idle else _Watcher()
    except RuntimeError:  # no thread can be started while Python shuts down
        return work(*arguments)
    watcher.settings = settings._as_parameter_.value
    displaced: list[int] = []
    try:
        with contextlib.suppress(ValueError):  # an embedded Python may have no signals on this thread
            # This is one step for Python, so no interrupt can come before the old file has been noted.
            displaced.extend(map(signal.set_wakeup_fd, [watcher.writer.fileno()]))
            watcher.displaced = displaced[0]
        made = work(*arguments)
        _restore(displaced)
    except BaseException:
        _restore(displaced)
        # The watcher may have yet to read this Ctrl-C, and would then cancel the next call.
        watcher.writer.close()
        raise
    _idle.append(watcher)
    return made


def _restore(displaced: list[int]) -> None:
    if displaced:
        signal.set_wakeup_fd(displaced[0])
