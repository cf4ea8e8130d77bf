"""The rows of `bench/run cuda`."""

import ctypes
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import cupy
import cupyx
import cv2
import numpy as np
import torch

import bayer
import blobs
import demosaic
import geometry
import inspection
import real
import stacking
import torch_bayer
import torch_peer
import turned
import undistort
from filters import Blur
from subject import Pixlane
from table import Row, duration
from timing import median
from workloads import Array, Correction, Search, agree, frame, near, sums

fused = cupy.ElementwiseKernel(
    "uint16 raw, float32 dark, float32 gain",
    "uint16 out",
    "out = raw == 65535 ? 65535 : __float2uint_rn(fminf(fmaxf((raw - dark) * gain, 0.f), 65535.f))",
    "correct",
)


class Native:
    """native.cu, built for this machine."""

    def __init__(self, scratch: Path) -> None:
        source, library = Path(__file__).with_name("native.cu"), scratch / "native.so"
        build = ["nvcc", "-O2", "-arch=native", "-shared", "-Xcompiler=-fPIC"]
        build += [f"-lnpp{part}" for part in ("ial", "icc", "idei", "if", "ig", "im", "ist", "c")]
        subprocess.run([*build, source, "-o", library], check=True)
        self.library = ctypes.CDLL(str(library))

    def time(self, name: str, *args: Array | int | None) -> float:
        """Call a function whose arguments are all addresses or integers."""
        function = self.library[name]
        function.restype = ctypes.c_double
        cupy.cuda.Device().synchronize()
        return float(function(*(ctypes.c_uint64(address(a)) for a in args)))

    def copy(self, dst: Array, src: Array) -> float:
        return self.time("copies", dst, src, None, None, src.nbytes, 0)

    def change(self, name: str, out: Array, image: Array, curve: Array | None = None) -> float:
        """Time a function that CHANGE defines, which fills out."""
        to, of = (np.array([a.shape[1], a.shape[0], a.strides[0]]) for a in (out, image))
        return self.time(f"npp_{name}", out, to, image, of, curve)

    def filter(self, name: str, image: Array, *args: Array | int) -> tuple[Array, float]:
        """A filter's result and time. Its source has the edges repeated around it, and keeps its rows aligned."""
        src = cupy.asarray(np.pad(image, ((8, 8), (128, 128)), "edge"))[8:, 128:]
        dst = cupy.zeros(image.shape, image.dtype)
        seconds = self.time(name, dst, src, src.strides[0], image.shape[1], image.shape[0], *args)
        return dst.get(), seconds


def address(a: Array | int | None) -> int:
    if a is None or isinstance(a, int):
        return a or 0
    return a.ctypes.data if isinstance(a, np.ndarray) else a.data.ptr


class Comparison:
    def __init__(self, pixlane: Pixlane) -> None:
        self.pixlane = pixlane
        self.groups = [
            self.correct,
            self.transfer,
            self.sums,
            self.match,
            self.angles,
            self.geometry,
            self.undistort,
            self.blur,
            self.median,
            self.blobs,
            self.demosaic,
            self.bayer,
            self.inspection,
            self.stacking,
            self.stream,
        ]
        self.native = Native(pixlane.scratch)
        self.latency = self.native.time("launch_latency")
        src, dst = (cupy.random.random(1 << 27, cupy.float32) for _ in range(2))
        self.copy_rate = 2 * src.nbytes / self.native.copy(dst, src)
        self.product_rate = torch_peer.byte_products_per_second()
        self.notes = [
            f"Ceilings: device copy {self.copy_rate / 1e12:.2f} TB/s; a launch and wait {duration(self.latency)}; "
            f"8-bit matrix product {self.product_rate / 1e12:.0f} T multiply-adds/s.",
            f"Peers: CuPy {cupy.__version__}, PyTorch {torch.__version__}, and the NPP beside nvcc.",
        ]
        self.groups += real.Real(pixlane, self.notes, True, "PyTorch FFT, one angle", torch_peer.match).groups

    def correct(self) -> Iterator[Row]:
        c = Correction.of(8192, 8192, "gray16")
        ours = self.pixlane.correct(c)
        raw, dark, gain = (cupy.asarray(a) for a in (c.raw, *c.tables()))
        out, stream = cupy.empty_like(raw), cupy.cuda.get_current_stream()
        peer = median(lambda: (fused(raw, dark, gain, out), stream.synchronize()))
        agree("CuPy", out.get(), c.result())
        floor = 12 * raw.size / self.copy_rate
        yield Row("correct, 8192² gray16", ours, "copying 12 bytes a pixel", floor, 0.9, floor)
        yield Row("", ours, "CuPy fused kernel", peer, 1.15)

    def transfer(self) -> Iterator[Row]:
        c = Correction.of(2048, 2048, "gray16")
        size, up, down = c.raw.nbytes, cupy.asarray(c.raw), cupy.asarray(c.flat)
        src, dst = cupyx.empty_like_pinned(c.raw), cupyx.empty_like_pinned(c.raw)
        src[:] = c.raw
        both = self.native.time("copies", up, src, dst, down, size, 1)
        rates = size / self.native.copy(up, src), size / self.native.copy(dst, down), 2 * size / both
        self.notes.append("PCIe: {:.1f} GB/s up, {:.1f} down, {:.1f} both at once.".format(*(r / 1e9 for r in rates)))
        ours = self.pixlane.correct(c, "correct-pinned")
        yield Row("correct, 2048² gray16, pinned host to host", ours, "both copies at once", both, None, both)
        ours = self.pixlane.correct(c, "correct-overlapped", depth=4)
        yield Row("the same, four calls at a time", ours, "both copies at once", both, 0.9, both)
        pageable = self.native.time("copies", up, c.raw, c.flat.copy(), down, size, 0)
        ours = self.pixlane.correct(c, "correct-ordinary")
        yield Row("the same from ordinary memory", ours, "the driver's pageable copies", pageable, 2, both)

    def sums(self) -> Iterator[Row]:
        for width, height in ((3840, 2160), (8192, 8192)):
            image, result = frame(width, height, "rgb8"), np.zeros(3)
            peer = self.native.time("npp_sum", cupy.asarray(image), width, height, result)
            agree("NPP", result, sums(image))
            floor = image.nbytes / self.copy_rate + self.latency
            yield Row(f"sums, {width}×{height} rgb8", self.pixlane.sums(image), "NPP's sum", peer, 1.5, floor)
            yield Row(f"stats, {width}×{height} rgb8", self.pixlane.stats(image), "NPP's sum", peer, 1, floor)

    def match(self) -> Iterator[Row]:
        image = frame(1920, 1080, "gray8")
        for side, target in ((32, 5), (64, 3), (128, 1)):
            s = Search.of(image, side)
            floor = (1921 - side) * (1081 - side) * int(s.mask.sum()) / self.product_rate + self.latency
            work = f"masked zncc, 1920×1080 gray8, {side}²"
            yield Row(work, self.pixlane.match(s), "PyTorch FFT", torch_peer.match(s), target, floor)

    def angles(self) -> Iterator[Row]:
        return turned.rows(self.pixlane, self.notes, gpu=True)

    def geometry(self) -> Iterator[Row]:
        curve = cupy.asarray(geometry.CURVE)
        for c in geometry.changes():
            out, floor = np.zeros_like(c.want), c.bytes / self.copy_rate + self.latency
            if not c.npp:
                src = cupy.asarray(out)
                yield Row(c.work, c.time(self.pixlane), "a copy", self.native.copy(src.copy(), src), None, floor)
                continue
            peer = self.native.change(c.npp, out, c.image, curve)
            near("NPP", out, c.want, c.levels)
            yield Row(c.work, c.time(self.pixlane), "NPP", peer, c.gpu_target, floor)

    def undistort(self) -> Iterator[Row]:
        return undistort.on_cuda(self.pixlane, self.native.time, cupy.asarray)

    def stacking(self) -> Iterator[Row]:
        return stacking.rows(self.pixlane, self.notes)

    def blur(self) -> Iterator[Row]:
        for size in (5, 15):
            b = Blur("gray8", size)
            ours, floor = b.time(self.pixlane), 2 * b.image.nbytes / self.copy_rate + self.latency
            got, peer = self.native.filter("npp_gauss", b.image, size)
            # NPP has one sigma for each size, and rounds down.
            near("NPP", got, b.result(0.4 + 0.2 * size), 1)
            yield Row(b.work, ours, "NPP's Gauss", peer, 3, floor)
        for name, size in (("gray8", 61), ("rgb8", 5), ("gray16", 5), ("gray32f", 5)):
            b = Blur(name, size)
            src = cupy.asarray(b.image)
            yield Row(b.work, b.time(self.pixlane), "a copy", self.native.copy(cupy.empty_like(src), src), None)

    def blobs(self) -> Iterator[Row]:
        return blobs.on_cuda(self.pixlane, self.native, cupy.asarray)

    def median(self) -> Iterator[Row]:
        image = frame(4096, 3000, "gray8")
        floor = 2 * image.nbytes / self.copy_rate + self.latency
        for size in (3, 5):
            want = cv2.medianBlur(image, size)
            results, times = zip(
                *(self.native.filter("npp_median", image, size, border) for border in (0, 1)), strict=True
            )
            agree("NPP", results, [want] * 2)
            ours = self.pixlane.apply("median", image, want, size=size)
            yield Row(f"median, 4096×3000 gray8, {size}²", ours, "NPP's median", min(times), 1.5, floor)

    def demosaic(self) -> Iterator[Row]:
        for d in demosaic.cases():
            out, floor = np.zeros_like(d.want), (d.image.nbytes + d.want.nbytes) / self.copy_rate + self.latency
            peer = self.native.change(f"demosaic_{d.pixel_format}", out, d.image)
            d.check("NPP", out)
            target = 1.3 if d.method == "fast" else 0.5
            yield Row(d.work, d.time(self.pixlane), "NPP's CFAToRGB", peer, target, floor)

    def bayer(self) -> Iterator[Row]:
        c, means = bayer.Chain(), np.zeros(3)
        inputs = [cupy.asarray(a) for a in (c.packed, c.offset, c.gain)]
        upload = self.native.copy(inputs[0].copy(), cupyx.zeros_like_pinned(c.packed)) - self.latency
        yield Row(f"{bayer.WORK}, pinned", c.time(self.pixlane, on_device=False, depth=4), "the upload", upload, 0.9)
        ours = c.time(self.pixlane, on_device=True, depth=1)
        buffers = cupy.asarray(c.raw), inputs[1].copy(), cupy.empty((*c.raw.shape, 3), np.uint16)
        peer = self.native.time("npp_bayer", *inputs, *buffers, bayer.WIDTH, bayer.HEIGHT, means)
        c.check("NPP", means)
        yield Row("the same on the device", ours, "NPP", peer, 2)
        yield Row("", ours, "`torch.compile`", torch_bayer.time(c), 2)

    def inspection(self) -> Iterator[Row]:
        return inspection.rows(self.pixlane, self.notes, gpu=True)

    def stream(self) -> Iterator[Row]:
        c = Correction.of(1920, 1080, "gray16")
        s = Search.of(c.result(), 64)
        ours, extra = self.pixlane.stream(c, s)
        upload = self.native.copy(cupy.asarray(c.raw), cupyx.zeros_like_pinned(c.raw)) - self.latency
        self.notes.append(
            f"The stream's p99 latency is {duration(extra['p99'])} (target: under 1 ms),"
            f" and it allocates {extra['allocated']:.0f} bytes a frame."
        )
        work = "correct, stats and match (64²), a stream of 1920×1080 gray16"
        yield Row(work, ours, "the same in PyTorch", torch_peer.stream(c, s, compiled=False), 2, upload)
        yield Row("", ours, "with `torch.compile`", torch_peer.stream(c, s, compiled=True), None)
        if os.environ.get("PIXLANE_TESTDATA"):
            times = [seconds for seconds, _, _ in real.streams(self.pixlane)]
            yield Row("the same on real frames, median", times[len(times) // 2], "the upload alone", upload, 0.8)
            yield Row("the same on real frames, worst", times[-1], "the upload alone", upload, None)
