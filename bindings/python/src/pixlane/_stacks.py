"""Files that have several pages."""

from __future__ import annotations

import functools
import os
import warnings
from collections.abc import Callable
from ctypes import c_int
from typing import Any, TypeVar, cast

from ._native import call

_Read = TypeVar("_Read", bound=Callable[..., Any])


def count_pages(path: str | os.PathLike[str]) -> int:
    count = c_int()
    call("pxl_page_count", os.fsdecode(path), count)
    return count.value


def warn_of_unread_pages(read: _Read) -> _Read:
    """Tell a call that leaves the page out from one that asks for page 0, which the method itself cannot."""

    @functools.wraps(read)
    def checked(self: object, path: str | os.PathLike[str], *page: int, **named: int) -> Any:
        frame = read(self, path, *page, **named)
        if not page and not named and (pages := count_pages(path)) > 1:
            warnings.warn(
                f"{os.fsdecode(path)} has {pages} pages, and only page 0 was read. Device.read_all gives them all, as "
                "in new_flat_field(dark=device.read_all(path)). If the first is all that you want, say page=0",
                stacklevel=2,
            )
        return frame

    return cast(_Read, checked)
