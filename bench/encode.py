#!/usr/bin/env python3
"""Measure the cuda encoder on the real clips of footage.py. `bench/run build` builds what it runs.

size:  its bytes beside those of x264's veryfast, at equal PSNR and at equal SSIM of the luma. This needs FFmpeg.
       Every GPU makes the same bytes as the emulated driver.
speed: frames a second, latency and CPU time, from frames on the GPU and on one core. This needs a GPU.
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
from itertools import product
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from footage import CLIPS, Footage
from table import duration, show

QUALITIES = [22, 27, 32, 37]
X264 = "-c:v libx264 -preset veryfast -tune zerolatency -threads 1 -bsf:v filter_units=remove_types=6"
SETTINGS = {"high": {"Profile": "high"}, "baseline": {"Profile": "baseline"}, "fast": {"Preset": "fast"}}


def ssim(a: Any, b: Any) -> float:
    """Return the structural similarity of two pictures, in Gaussian windows."""
    ma, mb, aa, bb, ab = (cv2.GaussianBlur(v, (11, 11), 1.5) for v in (a, b, a * a, b * b, a * b))
    means = (2 * ma * mb + 2.55**2) / (ma**2 + mb**2 + 2.55**2)
    return float(np.mean(means * (2 * (ab - ma * mb) + 7.65**2) / (aa + bb - ma**2 - mb**2 + 7.65**2)))


def ratio(ours: Any, theirs: Any, measure: int) -> float:
    """Return the geometric mean of our bytes over theirs at the same quality, from rows that Clip.judge returned."""
    return float(
        np.exp(np.mean(ours[:, 2] - np.interp(ours[:, measure], theirs[:, measure], theirs[:, 2], np.nan, np.nan)))
    )


@dataclass
class Clip:
    """A clip on the GPU, and the process that encodes it."""

    process: subprocess.Popen[str]
    folder: Path
    width: int
    height: int

    def encode(self, setting: str, quality: int, seconds: float = 0, in_turn: bool = False) -> dict[str, Any]:
        assert self.process.stdin and self.process.stdout
        job = SETTINGS[setting] | {"Quality": quality, "Seconds": seconds, "InTurn": in_turn}
        print(json.dumps(job), file=self.process.stdin, flush=True)
        answer: dict[str, Any] = json.loads(self.process.stdout.readline() or sys.exit(1))
        return answer

    def source(self) -> Any:
        return np.memmap(self.folder / "source.nv12", np.uint8, "r").reshape(-1, self.height * 3 // 2, self.width)

    def ffmpeg(self, line: str) -> bytes:
        return subprocess.check_output(["ffmpeg", "-v", "error", "-nostdin", "-y", *line.split()], cwd=self.folder)

    def judge(self) -> tuple[float, float, float]:
        """Return the luma's PSNR and SSIM, both in dB, and the logarithm of the stream's bytes."""
        source = self.source()
        decoded = np.frombuffer(self.ffmpeg("-i stream.h264 -f rawvideo -pix_fmt nv12 -"), np.uint8).reshape(
            source.shape
        )
        a, b = (v[:, : self.height].astype(np.float64) for v in (source, decoded))
        unlike = 1 - np.mean([ssim(*pair) for pair in zip(a, b, strict=True)])
        size = (self.folder / "stream.h264").stat().st_size
        return 10 * np.log10(255**2 / np.mean((a - b) ** 2)), -10 * np.log10(unlike), np.log(size)

    def x264(self, quantizer: int) -> None:
        raw = f"-f rawvideo -pix_fmt nv12 -s {self.width}x{self.height} -r 30 -i source.nv12"
        self.ffmpeg(f"{raw} {X264} -qp {quantizer} -g {len(self.source())} stream.h264")

    def check_with_opencv(self, quality: int) -> None:
        """Hold the RMS error of each frame's luma to a third of the quantiser's step."""
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)  # it warns of each frame left as luma
        video = cv2.VideoCapture(str(self.folder / "stream.h264"), cv2.CAP_FFMPEG, [cv2.CAP_PROP_CONVERT_RGB, 0])
        allowed = 0.625 * 2 ** (quality / 6) / 3
        for n, picture in enumerate(self.source()):
            read, frame = video.read()
            if not read:
                sys.exit(f"the stream ends before frame {n}")
            if (error := np.sqrt(np.mean(np.square(frame[::7] - picture[: self.height : 7].astype(int))))) > allowed:
                sys.exit(f"frame {n} is {error:.1f} levels RMS from its source")

    def keep_to_one_core(self) -> None:
        for thread in Path(f"/proc/{self.process.pid}/task").iterdir():
            os.sched_setaffinity(int(thread.name), {max(os.sched_getaffinity(0))})

    def cpu_seconds(self) -> float:
        user, system = Path(f"/proc/{self.process.pid}/stat").read_text().split()[13:15]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


@contextmanager
def load(footage: Footage, width: int, height: int, frames: int) -> Iterator[Clip]:
    command = [str(Path(__file__).resolve().parent / "bin" / "encode"), f"-width={width}", f"-height={height}"]
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "source.rgb").open("wb") as source:
            source.writelines(frame.tobytes() for frame in footage.frames(width, height, frames))
        with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
            yield Clip(process, Path(folder), width, height)


def sizes(clips: dict[str, Footage], width: int, height: int, frames: int) -> Iterator[list[str]]:
    def row(name: str, ratios: Any) -> list[str]:
        return [name, *(f"{by_psnr:.2f}× ({by_ssim:.2f}×)" for by_psnr, by_ssim in ratios)]

    table = []
    for name, footage in clips.items():
        with load(footage, width, height, frames) as clip:
            ours, theirs = [], []
            for setting, quality in product(SETTINGS, QUALITIES):
                clip.encode(setting, quality)
                ours.append(clip.judge())
            for quantizer in range(QUALITIES[-1] + 8, QUALITIES[0] - 7, -2):
                clip.x264(quantizer)
                theirs.append(clip.judge())
        curves = np.reshape(ours, (len(SETTINGS), len(QUALITIES), 3))
        table.append([[ratio(curve, np.array(theirs), measure) for measure in (0, 1)] for curve in curves])
        yield row(name, table[-1])
    yield row("geometric mean", np.exp(np.log(table).mean(axis=0)))


def speeds(
    clips: dict[str, Footage], width: int, height: int, frames: int, quality: int, seconds: float
) -> Iterator[list[str]]:
    for name, footage in clips.items():
        with load(footage, width, height, frames) as clip:
            for setting in SETTINGS:
                model = clip.encode(setting, quality)["Model"]
                clip.check_with_opencv(quality)
                clip.keep_to_one_core()
                before, start = clip.cpu_seconds(), time.perf_counter()
                flowing = clip.encode(setting, quality, seconds)
                cores = (clip.cpu_seconds() - before) / (time.perf_counter() - start)
                single = clip.encode(setting, quality, seconds, in_turn=True)
                fps = flowing["Frames"] / flowing["Seconds"]
                yield [
                    f"{name}, {setting}, {model}",
                    f"{fps:,.0f}" + ("" if fps >= 1000 else " **missed**"),
                    f"{cores:.2f}",
                    duration(single["Median"]),
                    duration(single["P99"]) + ("" if single["P99"] < 4e-3 else " **missed**"),
                    duration(single["Key"]),
                    f"{flowing['Allocated']:,} B",
                ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["size", "speed"])
    parser.add_argument("files", nargs="*", type=Path, help="videos to take instead; their middles, pixel for pixel")
    parser.add_argument("--frames", type=int, default=60, help="in a clip, and from one keyframe to the next")
    parser.add_argument("--width", type=int, default=1920)
    parser.add_argument("--height", type=int, default=1080)
    parser.add_argument("--quality", type=int, default=27, help="for speed")
    parser.add_argument("--seconds", type=float, default=1)
    args = parser.parse_args()
    clips = {file.name: Footage(str(file.resolve()), zoom=0) for file in args.files} or CLIPS
    if args.what == "size":
        show(
            ["clip", *(f"{s}: by PSNR (by SSIM)" for s in SETTINGS)], sizes(clips, args.width, args.height, args.frames)
        )
    else:
        header = ["clip", "frames/s", "cores", "a frame alone: median", "p99", "a keyframe", "heap a frame"]
        show(header, speeds(clips, args.width, args.height, args.frames, args.quality, args.seconds))


if __name__ == "__main__":
    main()
