"""Collecting flats and darks."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from . import _header, _images
from ._errors import InvalidError
from ._flatfield import FlatField, Gains
from ._frame import Frame, frames_of, ready, upload
from ._handle import DeviceHandle, Handle, options, plain_options
from ._images import Layout
from ._native import call
from ._stack import Stack

ROLES = {
    "flat": _header.FLAT,
    "dark": _header.DARK,
    "flat_dark": _header.FLAT_DARK,
    "bias": _header.BIAS,
    "flat_after": _header.FLAT_AFTER,
    "bad_pixels": _header.BAD_PIXELS,
}
_MAY_BE_NUMBERS = ("dark", "flat_dark", "bias")


def calibrate(device: DeviceHandle, references: dict[str, Any], layout: Layout | None, **settings: Any) -> FlatField:
    """Is `Device.new_flat_field`, with the pictures by their roles."""
    levels = {role: _level(role, references[role]) for role in _MAY_BE_NUMBERS if _is_number(references[role])}
    pictures = {role: given for role, given in references.items() if given is not None and role not in levels}
    if levels and pictures.keys() <= {"bad_pixels"}:
        settings["offset"] -= _only_level(levels, settings)
        levels = {}
    settings = plain_options(**settings)
    with contextlib.closing(Handle("pxl_calibration_create", options(**settings))) as calibration:
        shapes = [_add(calibration, device, role, given, layout) for role, given in pictures.items()]
        for role, level in levels.items():
            frame = upload(device, np.full(shapes[0], level, np.float32), None)
            call("pxl_calibration_add", calibration, ROLES[role], ready(frame))
        gains = Gains("pxl_flatfield_create", device, calibration, device=device)
    # With no pictures there is no file to save.
    return FlatField(gains, None if pictures else {"options": {"offset": settings["offset"]}})


def _is_number(given: Any) -> bool:
    return isinstance(given, int | float | np.number) or (isinstance(given, np.ndarray) and given.ndim == 0)


def _level(role: str, given: Any) -> float:
    if isinstance(given, bool) or not (math.isfinite(given) and abs(given) <= float(np.finfo(np.float32).max)):
        raise InvalidError(f"{role} is {given!r}, and must be pictures or a finite number")
    return float(given)


def _only_level(levels: dict[str, float], settings: dict[str, Any]) -> float:
    """Return the level of a calibration that has no picture, and so fits frames of any size."""
    if levels.keys() not in ({"dark"}, {"bias"}) or settings["exposure"] or settings["dark_exposure"]:
        raise InvalidError("with no pictures, give only one number, as dark=, for the level that is to be subtracted")
    return sum(levels.values())


def _add(calibration: Handle, device: DeviceHandle, role: str, given: Any, layout: Layout | None) -> tuple[int, ...]:
    """Add the pictures of a role, and return their shape."""
    if role == "bad_pixels":
        frames = frames_of(device, [given], _images.layout_if_fits(given, layout), role)
    else:
        frames = frames_of(device, _each(given, layout, role), layout, role)
    frame = None
    for frame in frames:
        call("pxl_calibration_add", calibration, ROLES[role], ready(frame))
    if frame is None:
        raise InvalidError(f"{role} has no frames: give at least one, or None")
    return frame.shape


def _each(pictures: Any, layout: Layout | None, role: str) -> Iterable[Any]:
    nested = isinstance(pictures, list | tuple) and pictures and isinstance(pictures[0], list | tuple)
    if nested or (hasattr(pictures, "shape") and not isinstance(pictures, Frame)):
        return Stack.of(pictures, layout, role).images()
    return _images.each(pictures)
