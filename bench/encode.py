#!/usr/bin/env python3
"""Measure the cuda encoder on scrolling text and on a camera-like clip. `bench/run build` builds what it runs.

size:  its bytes beside x264's at equal PSNR. This needs FFmpeg. Every GPU makes the same bytes as the emulated driver.
speed: frames a second, latency and CPU time, from frames on the GPU and on one core. This needs a GPU and OpenCV.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from table import duration, show

CLIPS = ["text", "camera"]
QUALITIES = [20, 26, 32, 38]
X264 = "-c:v libx264 -preset ultrafast -tune zerolatency -threads 1"


@dataclass
class Clip:
    """A clip on the GPU, and the process that encodes it."""

    process: subprocess.Popen[str]
    folder: Path
    width: int
    height: int

    def encode(self, quality: int, seconds: float = 0, in_turn: bool = False) -> dict[str, Any]:
        assert self.process.stdin and self.process.stdout
        job = {"Quality": quality, "Seconds": seconds, "InTurn": in_turn}
        print(json.dumps(job), file=self.process.stdin, flush=True)
        answer: dict[str, Any] = json.loads(self.process.stdout.readline() or sys.exit(1))
        return answer

    def source(self) -> Any:
        return np.memmap(self.folder / "source.nv12", np.uint8, "r").reshape(-1, self.height * 3 // 2, self.width)

    def ffmpeg(self, line: str) -> bytes:
        return subprocess.check_output(["ffmpeg", "-v", "error", "-nostdin", "-y", *line.split()], cwd=self.folder)

    def judge(self) -> tuple[float, int]:
        """Return the stream's PSNR over all the samples, and its bytes."""
        source = self.source()
        decoded = np.frombuffer(self.ffmpeg("-i stream.h264 -f rawvideo -pix_fmt nv12 -"), np.uint8)
        pairs = zip(decoded.reshape(source.shape), source, strict=True)
        error = np.mean([np.mean((a.astype(np.int32) - b) ** 2) for a, b in pairs])
        return float(10 * np.log10(255**2 / error)), (self.folder / "stream.h264").stat().st_size

    def x264(self, quantizer: int) -> None:
        raw = f"-f rawvideo -pix_fmt nv12 -s {self.width}x{self.height} -r 30 -i source.nv12"
        self.ffmpeg(f"{raw} {X264} -qp {quantizer} -g {len(self.source())} stream.h264")

    def check_with_opencv(self) -> None:
        import cv2

        video = cv2.VideoCapture(str(self.folder / "stream.h264"))
        for n, picture in enumerate(self.source()):
            read, frame = video.read()
            if not read:
                sys.exit(f"the stream ends before frame {n}")
            gray = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
            if (alike := np.corrcoef(gray[::7].ravel(), picture[: self.height : 7].ravel())[0, 1]) < 0.98:
                sys.exit(f"frame {n} has a correlation of only {alike:.3f} with its source")

    def keep_to_one_core(self) -> None:
        for thread in Path(f"/proc/{self.process.pid}/task").iterdir():
            os.sched_setaffinity(int(thread.name), {max(os.sched_getaffinity(0))})

    def cpu_seconds(self) -> float:
        user, system = Path(f"/proc/{self.process.pid}/stat").read_text().split()[13:15]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


@contextmanager
def load(name: str, width: int, height: int, frames: int) -> Iterator[Clip]:
    options = f"-clip {name} -width {width} -height {height} -frames {frames}".split()
    command = [str(Path(__file__).resolve().parent / "bin" / "encode"), *options]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process,
    ):
        yield Clip(process, Path(folder), width, height)


def sizes(frames: int, shrink: int) -> Iterator[list[str]]:
    for name in CLIPS:
        with load(name, 1920 // shrink, 1080 // shrink, frames) as clip:
            ours, theirs = [], []
            for quality in QUALITIES:
                clip.encode(quality)
                ours.append(clip.judge())
            for quantizer in range(QUALITIES[-1] + 6, QUALITIES[0] - 7, -2):
                clip.x264(quantizer)
                theirs.append(clip.judge())
        psnrs, lengths = np.array(sorted(theirs)).T
        for quality, (psnr, length) in zip(QUALITIES, ours, strict=True):
            peer = np.exp(np.interp(psnr, psnrs, np.log(lengths), left=np.nan, right=np.nan))
            ratio = f"{length / peer:.2f}×" + ("" if length / peer <= 1.1 else " **missed**")
            yield [name, str(quality), f"{psnr:.1f} dB", f"{length / 1e3:,.0f} kB", f"{peer / 1e3:,.0f} kB", ratio]


def speeds(frames: int, shrink: int, seconds: float) -> Iterator[list[str]]:
    for width, height, least_fps, most_p99 in [(1920, 1080, 1000, 2e-3), (3840, 2160, 240, np.inf)]:
        for name in CLIPS:
            with load(name, width // shrink, height // shrink, frames) as clip:
                model = clip.encode(QUALITIES[0])["Model"]
                clip.check_with_opencv()
                clip.keep_to_one_core()
                before, start = clip.cpu_seconds(), time.perf_counter()
                flowing = clip.encode(QUALITIES[0], seconds)
                cores = (clip.cpu_seconds() - before) / (time.perf_counter() - start)
                single = clip.encode(QUALITIES[0], seconds, in_turn=True)
            fps = flowing["Frames"] / flowing["Seconds"]
            yield [
                f"{name}, {clip.width}×{clip.height}, {model}",
                f"{fps:,.0f}" + ("" if fps >= least_fps else " **missed**"),
                f"{cores:.2f}",
                duration(single["Median"]),
                duration(single["P99"]) + ("" if single["P99"] < most_p99 else " **missed**"),
                duration(single["Key"]),
                f"{flowing['Allocated']:,} B",
            ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["size", "speed"])
    parser.add_argument("--frames", type=int, default=60, help="in a clip, which has one keyframe")
    parser.add_argument("--shrink", type=int, default=1, choices=[1, 2, 3, 4, 6, 12], help="divides each side")
    parser.add_argument("--seconds", type=float, default=3)
    args = parser.parse_args()
    if args.what == "size":
        show(["clip", "quality", "PSNR", "cuda", "x264 at that PSNR", "ratio"], sizes(args.frames, args.shrink))
    else:
        header = ["clip", "frames/s", "cores", "a frame alone: median", "p99", "a keyframe", "heap a frame"]
        show(header, speeds(args.frames, args.shrink, args.seconds))


if __name__ == "__main__":
    main()
