"""Masked zncc, and the whole chain, in PyTorch: float32 transforms with cached spectra, replayed as CUDA graphs."""

import time
from collections.abc import Callable

import torch
from torch import Tensor

from timing import median
from workloads import Correction, Search, agree, sums


def graph_of(work: Callable[[], object]) -> torch.cuda.CUDAGraph:
    for _ in range(3):
        work()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        work()
    return graph


class Matcher:
    def __init__(self, s: Search) -> None:
        self.search = s
        self.size = s.frame.shape
        self.height, self.width = (n - len(s.mask) + 1 for n in self.size)
        mask = torch.from_numpy(s.mask).cuda().double()
        pattern = torch.from_numpy(s.pattern.astype("float64")).cuda()
        self.count = float(mask.sum())
        pattern = (pattern - (pattern * mask).sum() / self.count) * mask
        kernels = torch.stack([pattern / pattern.norm(), mask]).float()
        self.spectra = torch.fft.rfft2(kernels, s=self.size).conj().resolve_conj()
        self.planes = torch.empty((2, *self.size), device="cuda")
        self.products = torch.empty((3, *self.spectra.shape[1:]), dtype=torch.complex64, device="cuda")

    def best(self, frame: Tensor) -> Tensor:
        """The best score and its index."""
        self.planes[0].copy_(frame)
        torch.square(self.planes[0], out=self.planes[1])
        return self.peak(self.sums(self.planes))

    def sums(self, planes: Tensor) -> Tensor:
        """Correlate a frame with the pattern and the mask, and its squares with the mask."""
        spectra = torch.fft.rfft2(planes)
        torch.mul(spectra[0], self.spectra, out=self.products[:2])
        torch.mul(spectra[1], self.spectra[1], out=self.products[2])
        return torch.as_tensor(torch.fft.irfft2(self.products, s=self.size))

    def peak(self, sums: Tensor) -> Tensor:
        cross, total, squares = sums[:, : self.height, : self.width]
        scores = cross * torch.addcmul(squares, total, total, value=-1 / self.count).clamp_min_(1e-6).rsqrt_()
        score, index = scores.reshape(-1).max(0)
        return torch.stack([score.double(), index.double()])

    def check(self, best: Tensor) -> None:
        y, x = divmod(int(best[1]), self.width)
        self.search.check("PyTorch", x, y, float(best[0]))


def match(s: Search) -> float:
    matcher, frame = Matcher(s), torch.from_numpy(s.frame).cuda()
    result = torch.empty(2, dtype=torch.float64).pin_memory()
    graph = graph_of(lambda: result.copy_(matcher.best(frame), non_blocking=True))
    stream = torch.cuda.current_stream()

    def call() -> None:
        graph.replay()
        stream.synchronize()

    seconds = median(call)
    matcher.check(result)
    return seconds


def correct_and_measure(frame: Tensor, dark: Tensor, gain: Tensor) -> tuple[Tensor, Tensor]:
    raw = frame.float()
    out = (raw - dark).mul_(gain).round_().clamp_(0, 65535).masked_fill_(raw >= 65535, 65535)
    stats = [out.sum(dtype=torch.float64), *out.aminmax(), out.std(correction=0), (out >= 65535).sum()]
    return out, torch.stack([v.double() for v in stats])


def planes_and_stats(frame: Tensor, dark: Tensor, gain: Tensor) -> tuple[Tensor, Tensor]:
    out, stats = correct_and_measure(frame, dark, gain)
    return torch.stack([out, out * out]), stats


class Lane:
    """One frame in flight, on a stream of its own, from pinned memory to pinned results."""

    def __init__(self, c: Correction, s: Search, dark: Tensor, gain: Tensor, compiled: bool) -> None:
        self.host = torch.from_numpy(c.raw).pin_memory()
        self.raw = self.host.cuda()
        self.result = torch.empty(7, dtype=torch.float64).pin_memory()
        self.matcher = Matcher(s)
        self.stream = torch.cuda.Stream()
        # The compiler takes what lies on each side of the transforms, since it makes no code for complex numbers.
        before_transforms, after_transforms = torch.compile(planes_and_stats), torch.compile(Matcher.peak)

        def work() -> None:
            self.raw.copy_(self.host, non_blocking=True)
            if compiled:
                planes, stats = before_transforms(self.raw, dark, gain)
                best = after_transforms(self.matcher, self.matcher.sums(planes))
            else:
                out, stats = correct_and_measure(self.raw, dark, gain)
                best = self.matcher.best(out)
            self.result.copy_(torch.cat([best, stats]), non_blocking=True)

        self.graph = graph_of(work)


def stream(c: Correction, s: Search, compiled: bool) -> float:
    """Seconds a frame, with as many frames in flight as pixlane has."""
    dark, gain = (torch.from_numpy(t).cuda() for t in c.tables())
    lanes = [Lane(c, s, dark, gain, compiled) for _ in range(4)]
    for frames in (100, 2000):
        start = time.perf_counter()
        for i in range(frames):
            lane = lanes[i % len(lanes)]
            lane.stream.synchronize()
            with torch.cuda.stream(lane.stream):
                lane.graph.replay()
        torch.cuda.synchronize()
        seconds = (time.perf_counter() - start) / frames
    for lane in lanes:
        lane.matcher.check(lane.result)
        agree("PyTorch", [float(lane.result[2])], sums(s.frame))
    return seconds


def byte_products_per_second() -> float:
    """The tensor cores' rate on a large product of 8-bit matrices."""
    n = 8192
    a, b = (torch.randint(-128, 128, (n, n), dtype=torch.int8, device="cuda") for _ in range(2))

    def call() -> None:
        torch._int_mm(a, b.t())
        torch.cuda.synchronize()

    return n**3 / median(call)
