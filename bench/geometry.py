"""The changes of size, orientation and format that both devices are timed on. OpenCV gives the right results."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from subject import Pixlane
from workloads import Array, frame

GAMMA = 2.2
CURVE = np.rint(np.linspace(0, 1, 256) ** (1 / GAMMA) * 255).astype(np.uint8)


@dataclass
class Change:
    """A step, and the same work by its peers. opencv takes a source and a destination. npp is in native.cu, or ""."""

    what: str
    image: Array
    op: str
    options: dict[str, Any]
    opencv_name: str
    opencv: Callable[[Array, Array | None], Array]
    npp: str
    # How far the results may be apart, since each rounds in its own way.
    levels: int = 1
    gpu_target: float | None = None

    def __post_init__(self) -> None:
        self.want = self.opencv(self.image, None)
        self.work = f"{self.op}, {self.image.shape[1]}×{self.image.shape[0]} {self.what}"
        self.bytes = self.image.nbytes + self.want.nbytes

    def time(self, pixlane: Pixlane) -> float:
        return pixlane.apply(self.op, self.image, self.want, self.levels, **self.options)


def resize(what: str, image: Array, op: str, options: dict[str, int], npp: str, target: float | None = None) -> Change:
    height, width = (n // options.get("factor", 1) for n in image.shape[:2])
    size = options.get("width", width), options.get("height", height)
    way = cv2.INTER_LINEAR if size[0] > width else cv2.INTER_AREA

    def opencv(src: Array, dst: Array | None) -> Array:
        return np.asarray(cv2.resize(src, size, dst, interpolation=way))

    # The peers' weights are rounded, which shows in the last few of 16 bits.
    return Change(what, image, op, options, "resize", opencv, npp, 1 if image.dtype == np.uint8 else 32, target)


def changes() -> Iterator[Change]:
    gray8, gray16, rgb8 = (frame(4096, 3000, name) for name in ("gray8", "gray16", "rgb8"))

    size = {"width": 1474, "height": 1080}
    yield resize("rgb8 to 1474×1080", rgb8, "resize", size, "area_rgb8", 1.5)
    yield resize("gray16 to 1474×1080", gray16, "resize", size, "area_gray16")
    size = {"width": 4096, "height": 3000}
    yield resize(
        "rgb8 to 4096×3000", frame(1474, 1080, "rgb8"), "resize", size, ""
    )  # NPP places its pixels in another way
    yield resize("gray8 by 2", gray8, "bin", {"factor": 2}, "area_gray8")
    yield resize("gray16 by 4", gray16, "bin", {"factor": 4}, "area_gray16")

    # The peers are faster at transposing than at turning, which is the same work for pixlane.
    swap = {"turn": 90, "flip": "vertical"}
    yield Change("gray8, transposed", gray8, "orient", swap, "transpose", cv2.transpose, "transpose_gray8", 0)
    yield Change("rgb8, transposed", rgb8, "orient", swap, "transpose", cv2.transpose, "transpose_rgb8", 0)
    yield Change("rgb8 by 180°", rgb8, "orient", {"turn": 180}, "flip", lambda s, d: cv2.flip(s, -1, d), "flip_rgb8", 0)

    def scale(src: Array, dst: Array | None) -> Array:
        return np.asarray(cv2.convertScaleAbs(src, dst, 1 / 257))

    yield Change("gray16 to gray8", gray16, "convert", {"format": "gray8"}, "convertScaleAbs", scale, "scale")
    for name, code in (("gray8", cv2.COLOR_RGB2GRAY), ("bgra8", cv2.COLOR_RGB2BGRA)):

        def recolor(src: Array, dst: Array | None, code: int = code) -> Array:
            return np.asarray(cv2.cvtColor(src, code, dst))

        yield Change(f"rgb8 to {name}", rgb8, "convert", {"format": name}, "cvtColor", recolor, f"to_{name}")
    yield Change("rgb8, gamma", rgb8, "convert", {"gamma": GAMMA}, "LUT", lambda s, d: cv2.LUT(s, CURVE, d), "look_up")
