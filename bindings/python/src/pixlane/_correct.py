"""Flat-field correction of arrays, with no device to open."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from typing import Any, Literal

from numpy.typing import ArrayLike, DTypeLike

from ._device import Device, device_for, device_of
from ._errors import InvalidError
from ._flatfield import FlatField
from ._frame import Frame
from ._images import Bayer, Layout
from ._portable import default_device
from ._scan import Scan
from ._slices import Slices
from ._stack import Images, Sliceable, Stack, cores
from ._sweep import Sweep


def correct(
    images: Images,
    flat: Images | None = None,
    dark: Images | float | None = None,
    *,
    image_key: ArrayLike | Sliceable | None = None,
    calibration: FlatField | str | os.PathLike[str] | None = None,
    region: Slices | None = None,
    out: Any = None,
    dtype: DTypeLike | None = None,
    layout: Layout | None = None,
    white_level: float = 0,
    device: Device | str | None = None,
    exposure: ArrayLike | Sliceable | None = None,
    flat_dark: Images | float | None = None,
    flat_after: Images | None = None,
    bias: Images | float | None = None,
    bad_pixels: Frame | ArrayLike | None = None,
    combine: Literal["mean", "median", "clipped"] | None = None,
    sigma: float | None = None,
    normalize: bool = False,
    dark_exposure: float | None = None,
    flat_exposure: float | None = None,
    bias_free_dark: bool = False,
    bias_free_flat: bool = False,
    keep_dead: bool = False,
    hot_pixels: float | None = None,
    repair: bool = False,
    bayer: Bayer | None = None,
    offset: float = 0,
    transmission: bool = False,
    minus_log: bool = False,
) -> Any:
    """Return (images − dark) × mean(flat − dark) / (flat − dark), for one image or a stack with any number of axes.

    A stack is an array, a list, or anything that slices like an array, such as a dataset of h5py or Zarr. It is read
    a few images at a time, and so are `flat` and `dark`, whose means are taken. `dark` may also be a number.

    `image_key` is that of NeXus: for each image, 0 if it is a projection, 1 a flat, 2 a dark, or 3 to leave it out.
    The result has only the projections. Between two groups of flats, each gets its own blend of the two.

    `calibration` is a `FlatField` or a saved one, in place of a flat, a dark and their options. To a saved one,
    `repair`, `offset` and `minus_log` can be added, as in `Device.load_flat_field`.

    `region`, such as `numpy.s_[100:200, 50:90]`, is the rows and columns of the flat that are wanted. Only those are
    read of each image. The images may also have been cut to it already.

    The result is `out`, which may be anything that slices, or else a new array of `dtype`. By default that is the
    images' type if they are uint8 or uint16, and float32 otherwise and for transmission. Integers are rounded and
    clamped, and floats are not.

    `layout` and `white_level` are as for `Device.upload`. `device` is a `Device` or its name. `exposure` is that of
    all the images, or of each. The remaining options are those of `Device.new_flat_field`.
    """
    references = {
        "flat": flat,
        "dark": dark,
        "flat_dark": flat_dark,
        "flat_after": flat_after,
        "bias": bias,
        "bad_pixels": bad_pixels,
    }
    settings = {
        "combine": combine,
        "sigma": sigma,
        "normalize": normalize,
        "dark_exposure": dark_exposure,
        "flat_exposure": flat_exposure,
        "bias_free_dark": bias_free_dark,
        "bias_free_flat": bias_free_flat,
        "keep_dead": keep_dead,
        "hot_pixels": hot_pixels,
        "repair": repair,
        "bayer": bayer,
        "offset": offset,
        "transmission": transmission,
        "minus_log": minus_log,
    }
    given = _given(references, settings)
    if isinstance(flat, FlatField):
        raise TypeError("flat is an image or a stack: give a FlatField as calibration=")
    addable = () if isinstance(calibration, FlatField) else ("repair", "offset", "minus_log")
    if calibration is not None and (fixed := [name for name in given if name not in addable]):
        raise InvalidError(
            f"a calibration has its own flat, dark and options: leave out {', '.join(fixed)} here, "
            "and give that when you make the calibration"
        )
    if calibration is None and image_key is None and not given:
        raise InvalidError("there is no calibration: give flat=, dark=, image_key= or calibration=")

    stack = Stack.of(images, layout, "the images", white_level)
    _warn_of_channels(flat, stack)
    scan = None if image_key is None else Scan(stack, image_key)
    place = device_for(device, calibration)
    sweep = Sweep(
        stack, scan.projections if scan else None, region, out, dtype, exposure, place._handle.threads or cores()
    )
    # A median of the flats needs all the cores.
    if (
        place.name == "cpu"
        and not isinstance(device, Device)
        and not isinstance(calibration, FlatField)
        and combine in (None, "mean")
    ):
        place = device_of(default_device("cpu", sweep.cores_for_an_image))
    if isinstance(calibration, FlatField):
        sweep.correct(calibration._gains(place._handle))
    elif calibration is not None:
        with place.load_flat_field(calibration, **given) as flat_field:
            sweep.correct(flat_field._gains())
    else:
        for options, runs in scan.calibrations(given) if scan else [(given, None)]:
            with place.new_flat_field(layout=stack.layout, **options) as flat_field:
                sweep.correct(flat_field._gains(), runs)
    return sweep.result


def _warn_of_channels(flat: Any, stack: Stack) -> None:
    """NumPy would pair such flats with the images along that axis."""
    count = (1, *getattr(flat, "shape", ())[: -len(stack.image_shape)])[-1]
    if count > 1 and len(stack.axes) > 1 and count in stack.axes:
        warnings.warn(
            f"the {count} flats are combined into one for all the images. If each is for one channel, "
            "correct a channel at a time. If not, give them as a list",
            stacklevel=3,
        )


def _given(references: Mapping[str, Any], settings: Mapping[str, Any]) -> dict[str, Any]:
    """Leave out the options that have their defaults."""
    return {name: x for name, x in references.items() if x is not None} | {name: x for name, x in settings.items() if x}
