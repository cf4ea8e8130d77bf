#!/usr/bin/env python3
"""Measure recording a moving 1920x1080 screen, beside ffmpeg's x11grab with the same x264 settings.

It starts an Xvfb of its own, and needs only that, FFmpeg, libX11 and a built pixlane (`bench/run build`).
"""

import argparse
import ctypes
import os
import random
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

WIDTH, HEIGHT = 1920, 1080
QUALITY = 20


@dataclass
class Recording:
    cpu_ms: float  # for each frame in the file
    dropped: int


@contextmanager
def x_server() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            number = server.stdout.readline().strip() if server.stdout else ""
            if not number:
                raise SystemExit("Xvfb did not start")
            yield f":{number}"
        finally:
            server.terminate()


@contextmanager
def moving_picture(display: str, fps: int) -> Iterator[None]:
    """Scroll a page of coloured words over the whole screen, by a step for each frame."""
    library = ctypes.CDLL("libX11.so.6")

    def x11(name: str, *args: int | bytes) -> int:
        function = getattr(library, name)
        function.restype = ctypes.c_long
        return int(function(*(a if isinstance(a, bytes) else ctypes.c_long(a) for a in args)))

    connection = x11("XOpenDisplay", display.encode())
    if not connection:
        raise SystemExit(f"cannot connect to Xvfb at {display}")
    root = x11("XDefaultRootWindow", connection)
    page = x11("XCreatePixmap", connection, root, WIDTH, 2 * HEIGHT, 24)
    pen = x11("XCreateGC", connection, page, 0, 0)
    x11("XSetGraphicsExposures", connection, pen, 0)
    x11("XSetForeground", connection, pen, 0xF4F4F0)
    x11("XFillRectangle", connection, page, pen, 0, 0, WIDTH, 2 * HEIGHT)
    chance = random.Random(1)
    for y in range(0, HEIGHT, 24):
        for x in range(0, WIDTH, 64):
            x11("XSetForeground", connection, pen, chance.getrandbits(24))
            x11("XFillRectangle", connection, page, pen, x, y, chance.randint(8, 56), 14)
    x11("XCopyArea", connection, page, page, pen, 0, 0, WIDTH, HEIGHT, 0, HEIGHT)
    done = threading.Event()

    def scroll() -> None:
        while not done.wait(-time.monotonic() % (1 / fps)):
            top = int(time.monotonic() * fps) * 4 % HEIGHT
            x11("XCopyArea", connection, page, root, pen, 0, top, WIDTH, HEIGHT, 0, 0)
            x11("XSync", connection, 0)

    scroller = threading.Thread(target=scroll)
    scroller.start()
    try:
        yield
    finally:
        done.set()
        scroller.join()
        x11("XCloseDisplay", connection)


def commands(pixlane: Path, display: str, fps: int, seconds: int) -> dict[str, list[str]]:
    """Return each recorder's command, which lacks only the file's name."""
    ours = f"record -q --force --encoder x264 --quality {QUALITY} --fps {fps} --duration {seconds}s -o"
    theirs = (
        f"-v error -nostdin -y -f x11grab -framerate {fps} -video_size {WIDTH}x{HEIGHT} -t {seconds} -i {display}"
        f" -c:v libx264 -tune zerolatency -preset ultrafast -crf {QUALITY} -g {2 * fps} -pix_fmt yuv420p"
        # Otherwise it would hide the frames that it drops behind repeats.
        " -fps_mode passthrough -enc_time_base 1:90000"
    )
    return {"pixlane record": [str(pixlane), *ours.split()], "ffmpeg -f x11grab": ["ffmpeg", *theirs.split()]}


def record(command: list[str], display: str, expected: int) -> Recording:
    with tempfile.TemporaryDirectory() as folder:
        video = str(Path(folder, "screen.mp4"))
        before = os.times()
        subprocess.run([*command, video], env=os.environ | {"DISPLAY": display}, check=True)
        after = os.times()
        count = "ffprobe -v error -count_packets -show_entries stream=nb_read_packets -of csv=p=0"
        frames = int(subprocess.check_output([*count.split(), video]))
    # These take in the children that the recorder has waited for, and not the X server, which is still running.
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return Recording(1000 * seconds / frames, max(0, expected - frames))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pixlane", type=Path, default=Path(__file__).parent / "bin" / "pixlane")
    parser.add_argument("--fps", type=int, nargs="+", default=[30, 60])
    parser.add_argument("--seconds", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    if not args.pixlane.exists():
        parser.error(f"{args.pixlane} is missing; build it with `bench/run build`")

    print(f"The median of {args.rounds} recordings of {args.seconds} s, taken in turn, on {os.cpu_count()} cores.\n")
    print("| fps | recorder | CPU ms a frame | dropped frames |\n|---|---|---|---|")
    with x_server() as display:
        for fps in args.fps:
            recorders = commands(args.pixlane.resolve(), display, fps, args.seconds)
            results: dict[str, list[Recording]] = {name: [] for name in recorders}
            expected = fps * args.seconds
            with moving_picture(display, fps):
                for _ in range(args.rounds):
                    for name, command in recorders.items():
                        results[name].append(record(command, display, expected))
            for name, rounds in results.items():
                cpu = statistics.median(r.cpu_ms for r in rounds)
                dropped = statistics.median_low(r.dropped for r in rounds)
                print(f"| {fps} | `{name}` | {cpu:.1f} | {dropped} of {expected} |", flush=True)


if __name__ == "__main__":
    main()
