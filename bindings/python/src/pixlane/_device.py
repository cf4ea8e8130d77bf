"""Devices, which make everything else."""

from __future__ import annotations

import contextlib
import operator
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from ctypes import c_int
from typing import Any, Literal, cast

from numpy.typing import ArrayLike

from . import _images, _raw, _stacks, _steps
from ._calibration import calibrate
from ._camera import Camera, Settings, as_lines
from ._encoder import Encoder
from ._errors import InvalidError, MismatchError, UnavailableError
from ._flatfield import FlatField, Gains
from ._frame import Frame, frames_of, make, upload, wrap
from ._handle import DeviceHandle, Handle, Resource, new_options, options, plain_options
from ._images import Bayer, Layout, layout_if_fits
from ._interrupt import interruptible
from ._native import call, library, text
from ._pattern import Pattern, describe, ends
from ._pipeline import Pipeline
from ._portable import default_device
from ._raw import Raw
from ._sources import Screen, Texture, Video
from ._stack import Sliceable
from ._steps import Step

_Picture = Frame | ArrayLike
_Pictures = _Picture | Sliceable | Iterable[_Picture]


def gpus() -> list[str]:
    """Return the models of "cuda:0", "cuda:1" and so on. If there are none, `Device("cuda")` says why."""
    library()
    count = c_int()
    with contextlib.suppress(UnavailableError):
        call("pxl_gpu_count", count)
    return [text("pxl_gpu_model", index) for index in range(count.value)]


class Pin(Resource):
    """Keeps an array page-locked, and alive. `Device.pin` makes one."""


class Device(Resource):
    """A GPU or the CPU. Closing it closes all that was made on it."""

    def __init__(
        self,
        name: str | None = None,
        *,
        shared_context: bool = False,
        kernels: str | None = None,
        threads: int | None = None,
    ) -> None:
        """Open "cpu", "cuda", "cuda:N", or "auto" for the first GPU if it works and the CPU if not.

        The default is the environment variable PIXLANE_DEVICE, and then "auto". `shared_context` takes the CUDA context
        that CuPy and PyTorch use, so that arrays can pass both ways; a private one is safe from their resets.
        `kernels` forces a slower variant of the kernels, and `threads` limits the cores that the CPU uses.
        """
        if not isinstance(name, str | None):
            raise TypeError(f'a device\'s name is text, such as "cuda:0", not {name!r}')
        handle = DeviceHandle(name or "", shared_context=shared_context, kernels=kernels, threads=threads)
        super().__init__(handle)
        self._name = handle.name

    @property
    def _handle(self) -> DeviceHandle:
        return cast(DeviceHandle, super()._handle)

    def __repr__(self) -> str:
        return f"<pixlane.Device {self._name}>"

    @property
    def name(self) -> str:
        """The device that was opened: "cpu" or "cuda:N"."""
        return self._name

    @property
    def model(self) -> str:
        """The hardware, in words."""
        return self._handle.text("model")

    @property
    def kernels(self) -> str:
        """The variant of the kernels in use."""
        return self._handle.text("kernels")

    @property
    def fallback(self) -> str | None:
        """Why "auto" did not take a GPU. It is None otherwise."""
        return self._handle.text("fallback") or None

    def new_frame(self, width: int, height: int, format: str) -> Frame:
        """Allocate a frame of zeros, in a format such as "gray16", "bgra8" or "rgb32f"."""
        known = _images.FORMATS.get(format)
        if known is None:
            raise InvalidError(f"{format!r} is not a format: join one of {', '.join(_images.LAYOUTS)} to 8, 16 or 32f")
        return make(self._handle, "pxl_frame_create", width, height, known.code)

    def upload(self, array: ArrayLike, *, layout: Layout | None = None, white_level: float = 0) -> Frame:
        """Return a new frame with a copy of a host array. int16 becomes float32.

        The default `layout` is "gray", "rgb" or "rgba", by the array's shape. `white_level` is where samples saturate,
        such as 4095 for 12 bits held in 16; 0 is the type's maximum.
        """
        return upload(self._handle, array, layout, white_level)

    def upload_raw(self, raw: Raw, *, white_level: float = 0) -> Frame:
        """Return a new frame with a camera's frame unpacked. A white level of 0 is that of the format's depth."""
        _held, described = _raw.arguments(raw, white_level)
        return make(self._handle, "pxl_frame_unpack", *described)

    def wrap(self, array: Any, *, layout: Layout | None = None, white_level: float = 0) -> Frame:
        """Return a frame of an array's own memory, which keeps the array alive. The options are those of `upload`.

        On a GPU, which needs `shared_context`, it is an array of CuPy, PyTorch or the like. Each use of the frame
        waits for that library's current stream. On the CPU it is a writable host array.
        """
        return wrap(self._handle, array, layout, white_level)

    @_stacks.warn_of_unread_pages
    def read(self, path: str | os.PathLike[str], page: int = 0) -> Frame:
        """Read a TIFF, FITS, PNG, JPEG, BMP, PNM or .npy file into a new frame. `page` counts a stack's frames from 0.

        It warns if the file is a stack and no `page` is given. `read_all` gives every page.
        """
        return make(self._handle, "pxl_frame_read", os.fsdecode(path), page)

    def read_all(self, path: str | os.PathLike[str]) -> Iterator[Frame]:
        """Read each page of a file in turn into a new frame, as for `new_flat_field(dark=device.read_all(path))`."""
        return (self.read(path, page) for page in range(_stacks.count_pages(path)))

    def pin(self, array: Any) -> Pin:
        """Page-lock a contiguous array or buffer, so that images inside it move to and from a GPU faster.

        Pinning takes longer than a transfer, so do it once, and keep the pin. Pins must not overlap. On the CPU, and
        on GPUs that cannot pin, it changes nothing.
        """
        held = _images.shared(array)
        if not held.flags.forc:
            raise InvalidError("only contiguous memory can be pinned: pin the whole array that this one is a view of")
        owner = self._handle
        return Pin(Handle("pxl_pin", owner, held.ctypes.data, held.nbytes, needs=(owner, held)))

    def new_flat_field(
        self,
        flat: _Pictures | None = None,
        dark: _Pictures | None = None,
        *,
        flat_dark: _Pictures | None = None,
        flat_after: _Pictures | None = None,
        bias: _Pictures | None = None,
        bad_pixels: _Picture | None = None,
        layout: Layout | None = None,
        median: bool = False,
        combine: Literal["mean", "median", "clipped"] | None = None,
        sigma: float | None = None,
        normalize: bool = False,
        exposure: float | None = None,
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
    ) -> FlatField:
        """Work out the correction (raw − dark) × gain + offset, where gain = mean(flat − dark) / (flat − dark).

        `flat`, `dark`, `flat_dark` (the flat's own, where its exposure differs), `flat_after` (a second flat, from
        after a scan) and `bias` are each a frame, a host array in `layout`, or a stack or iterable of those. A dark or
        a bias may also be a number. Several frames `combine` by their "mean", their "median" (as with `median`), or
        the mean that is "clipped" at `sigma` (3) standard deviations. `normalize` first brings flats to one level.

        With a `bias` and a `dark_exposure`, the dark is scaled to the `flat_exposure`, and to the frames' `exposure`.
        `bias_free_dark` says that the bias is off the dark already, and `bias_free_flat` that the flat has neither
        bias nor dark left in it.

        A sample is bad if it does not respond in the flat, unless `keep_dead` is set. `bad_pixels` marks more where it
        is not zero, and `hot_pixels` those whose dark stands out by so many standard deviations. `repair` gives bad
        samples the median of their good neighbours. `bayer` keeps the colours of a mosaic as they are. `transmission`
        scales so that the flat becomes 1.0, and `minus_log` gives −ln of that.
        """
        return calibrate(
            self._handle,
            {
                "flat": flat,
                "dark": dark,
                "flat_dark": flat_dark,
                "flat_after": flat_after,
                "bias": bias,
                "bad_pixels": bad_pixels,
            },
            layout,
            median=median,
            combine=combine,
            sigma=sigma,
            normalize=normalize,
            exposure=exposure,
            dark_exposure=dark_exposure,
            flat_exposure=flat_exposure,
            bias_free_dark=bias_free_dark,
            bias_free_flat=bias_free_flat,
            keep_dead=keep_dead,
            hot_pixels=hot_pixels,
            repair=repair,
            bayer=bayer,
            offset=offset,
            transmission=transmission,
            minus_log=minus_log,
        )

    def load_flat_field(
        self,
        path: str | os.PathLike[str],
        *,
        channel: int | str | None = None,
        offset: float = 0,
        repair: bool = False,
        exposure: float | None = None,
        minus_log: bool = False,
    ) -> FlatField:
        """Load what `FlatField.save` or the command has saved. It gives the same bits as it did, and keeps its options.

        `channel` chooses one of a file's several, by name or by number from 0. An `offset` or an `exposure` takes the
        place of the file's. `repair` can be added, and so can `minus_log` if the file is for transmission.
        """
        name = None if channel is None else str(channel)
        settings = options(channel=name, offset=offset, repair=repair, exposure=exposure, minus_log=minus_log)
        owner = self._handle
        return FlatField(Gains("pxl_flatfield_load", owner, os.fsdecode(path), settings, device=owner))

    def new_pipeline(
        self,
        job: str | os.PathLike[str] | Mapping[str, Any] | Sequence[Step | Mapping[str, Any]],
        *,
        depth: int = 4,
        pictures: bool = False,
    ) -> Pipeline:
        """Make a pipeline of a job, and read the files that it names.

        `job` is the path of a job file, a dict with the same content, or only its list of steps. A step is a dict or
        one of `pixlane.op`. `depth` is the number of frames in flight. With `pictures`, each result has the last
        picture that the steps made.
        """
        owner, settings = self._handle, options(depth=depth, pictures=pictures)
        if isinstance(job, str | bytes | os.PathLike):
            return Pipeline(
                owner, Handle("pxl_pipeline_open", owner, os.fsdecode(job), settings, needs=owner), pictures
            )
        text = _steps.to_json(job if isinstance(job, Mapping) else {"steps": job})
        return Pipeline(owner, Handle("pxl_pipeline_create", owner, text, settings, needs=owner), pictures)

    def new_pattern(
        self,
        image: _Picture,
        *,
        mask: _Picture | None = None,
        layout: Layout | None = None,
        method: Literal["zncc", "ncc", "sqdiff", "edges"] = "zncc",
        gray: bool = False,
        angle: tuple[float, float] | None = None,
        scale: tuple[float, float] | None = None,
        search: Literal["exact", "pyramid"] | None = None,
        polarity: Literal["same", "reversed", "any"] = "same",
    ) -> Pattern:
        """Copy a frame, or a host array in `layout`, as a pattern of at most 4096 pixels a side.

        A pixel counts where `mask` is not black and is at least half opaque; without one, where the pattern is at least
        half opaque. `mask="auto"` separates the part from a plain background.

        The first three methods are OpenCV's TM_CCOEFF_NORMED, TM_CCORR_NORMED and TM_SQDIFF. "edges" compares the
        directions of edges, so shadows and neighbours matter little. `polarity` says whether a part may be light where
        the pattern is dark. `gray` compares luma even if the pattern and the frame are both in colour, which is faster.

        `angle` is how far a part may be turned, in degrees counter-clockwise as seen on screen: (-180, 180) is any way.
        `scale` is how large it may be, within 0.1 to 10 times the pattern: (0.8, 1.25), say. Either, or "edges",
        implies the "pyramid" `search`, which learns the pattern now, goes from coarse to fine, scores by "zncc" or
        "edges" and makes no score map. Otherwise the default is "exact", which scores every position.
        """
        if isinstance(image, Frame) and image._device is not self._handle:
            raise MismatchError(f"the pattern {image} is on another device: upload it to this one")
        auto = isinstance(mask, str) and mask == "auto"
        pixels = describe(*frames_of(self._handle, [image], layout, "the pattern"))
        counted = None
        if mask is not None and not auto:
            counted = describe(*frames_of(self._handle, [mask], layout_if_fits(mask, layout), "the mask"))
        ranges = ends("angle", angle) | ends("scale", scale)
        settings = plain_options(method=method, gray=gray, search=search, polarity=polarity, auto_mask=auto, **ranges)
        return Pattern(self._handle, {"image": pixels, "mask": counted, "options": settings})

    def open_opengl(self, texture: int) -> Texture:
        """Open a 2D, rectangle or multisampled texture of the current desktop OpenGL 4.5 context, by its name.

        That context must be current wherever the result is used or closed, and the texture must outlive it.
        """
        return Texture(self._handle, "pxl_opengl_open", operator.index(texture))

    def open_d3d11(self, texture: int) -> Texture:
        """Open an ID3D11Texture2D by its address, and hold a reference to it.

        Using or closing the result uses the immediate context, which no other thread may use meanwhile.
        """
        return Texture(self._handle, "pxl_d3d11_open", operator.index(texture))

    def open_screen(
        self,
        monitor: int = 0,
        *,
        region: tuple[int, int, int, int] | None = None,
        fps: float = 30,
        hide_cursor: bool = False,
        window: str | None = None,
    ) -> Screen:
        """Capture one of `monitors()`, or a `region` of it: x, y, width and height from its top-left corner.

        `window` takes the monitor's place: a title, a part of one, or an ID. Its frames end when it is closed.
        """
        x, y, width, height = (0, 0, 0, 0) if region is None else region
        settings = options(
            monitor=monitor, window=window, x=x, y=y, width=width, height=height, fps=fps, hide_cursor=hide_cursor
        )
        return Screen(self._handle, "pxl_screen_open", settings)

    def open_camera(
        self,
        name: str = "camera:0",
        *,
        features: Settings = (),
        queue: int | Literal["newest"] = 8,
        password: str | None = None,
    ) -> Camera:
        """Open "camera:" and a number, a serial number, an IP address or a device's path, or an rtsp:// address.

        `features` are set in order, and again whenever it comes back. At most `queue` frames wait to be read, and then
        the oldest is lost. `password` is for an address that has a user but none.
        """
        if isinstance(queue, str) and queue != "newest":
            raise InvalidError(f'queue is {queue!r}; it must be "newest", or a number of frames from 1 to 1000')
        settings = new_options(features=as_lines(features), queue=1 if queue == "newest" else queue, password=password)
        return interruptible(settings, Camera, self._handle, "pxl_camera_open", str(name), settings)

    def open_video(self, path: str | os.PathLike[str]) -> Video:
        """Open a video file. It needs ffmpeg and ffprobe on the PATH."""
        return Video(self._handle, "pxl_video_open", os.fsdecode(path))

    def new_encoder(
        self,
        width: int,
        height: int,
        *,
        mp4: str | os.PathLike[str] | None = None,
        encoder: Literal["auto", "nvenc", "cuda", "x264"] = "auto",
        fps: float = 30,
        quality: int | None = None,
        bit_rate: int | None = None,
        key_interval: int | None = None,
        live: bool = False,
        max_delay: float | None = None,
        profile: Literal["baseline", "high"] | None = None,
        preset: Literal["small", "fast"] | None = None,
    ) -> Encoder:
        """Start an H.264 stream, whose packets are fetched or go to the file `mp4`. x264 needs ffmpeg on the PATH.

        `fps` is the usual rate. `quality` is from 1, the best, to 51, and 20 by default; `bit_rate`, in bits a second,
        takes its place. `key_interval` is the most frames between keyframes: by default, two seconds apart. `live`
        drops and counts the frames that there is no time for, so that `Encoder.encode` never waits. `max_delay` is
        the seconds that such a frame may wait, 0.4 by default; if it is given, a slow `Encoder.fetch` drops frames too.
        The `profile` "baseline" plays everywhere, and is the default for a stream that names "cuda"; "high" takes fewer
        bits. The `preset` "fast" spends less time and more bits.
        """
        settings = options(
            encoder=encoder,
            fps=fps,
            quality=quality,
            bit_rate=bit_rate,
            key_interval=key_interval,
            live=live,
            max_delay=max_delay,
            profile=profile,
            preset=preset,
        )
        owner = self._handle
        if mp4 is None:
            return Encoder(Handle("pxl_encoder_create", owner, width, height, settings, needs=owner))
        return Encoder(Handle("pxl_encoder_create_mp4", owner, os.fsdecode(mp4), width, height, settings, needs=owner))


def device_for(device: Device | str | None, *things: object) -> Device:
    """Return the device that is named, or else that of the first thing that has one, or else the default."""
    if isinstance(device, Device):
        return device
    if not isinstance(device, str | None):
        raise TypeError(f'device is a Device or a name, such as "cuda:0", not {device!r}')
    homes = (
        x._device if isinstance(x, Frame) else x._home for x in things if isinstance(x, Frame | FlatField | Pattern)
    )
    return device_of(default_device(device) if device else next(filter(None, homes), None) or default_device())


def device_of(handle: DeviceHandle) -> Device:
    device = Device.__new__(Device)
    device._open, device._name = handle, handle.name
    return device
