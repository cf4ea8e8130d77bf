"""Threads, forks, finding the library, and the end of the process."""

import os
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import pixlane
from pixlane import _native


def test_the_gil_is_released(device):
    frame = device.new_frame(512, 512, "gray16")
    may_run, ran = threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: may_run.wait() and ran.set())
    interval = sys.getswitchinterval()
    # With no switches by the clock, the other thread can run only if a call gives the GIL up.
    sys.setswitchinterval(1000)
    try:
        other.start()
        may_run.set()
        assert any(frame.sums() and ran.is_set() for _ in range(20_000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_threads_share_a_device(device):
    flat_field = device.new_flat_field(offset=1)

    def work(level):
        return flat_field.correct(device.upload(np.full((50, 40), level, np.uint16))).sums()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(200))) == [[2000 * (level + 1)] for level in range(200)]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
def test_fork(python):
    printed = python("""
import os, sys, pixlane

def in_child(work):
    if os.fork() == 0:
        try:
            print(work())
        except pixlane.ForkedError as error:
            print(error)
        sys.exit()
    assert os.wait()[1] == 0

in_child(lambda: pixlane.Device("cpu").name)
frame = pixlane.Device().new_frame(2, 2, "gray8")
for work in (frame.sums, pixlane.Device, frame.close):
    in_child(work)
print(frame.sums())
""")
    before_first_use, used, opened, closed, parent = printed.splitlines()
    assert (before_first_use, closed, parent) == ("cpu", "None", "[0.0]")
    assert "spawn" in used
    assert "spawn" in opened


def test_a_program_may_end_with_everything_open(python):
    printed = python("""
import atexit, numpy, pixlane
atexit.register(lambda: print(view.sum()))
device, pixels = pixlane.Device(), numpy.ones((1000, 1000), numpy.uint16)
pin, flat_field = device.pin(pixels), device.new_flat_field()
jobs = [flat_field.submit(pixels) for _ in range(8)]
view = numpy.asarray(pixlane.Device("cpu").upload(pixels))
""")
    assert printed.split() == ["1000000"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads the list of loaded libraries from /proc")
def test_where_the_library_is_found(python, tmp_path):
    _native.library()
    (library,) = {
        line.split(None, 5)[5] for line in Path("/proc/self/maps").read_text().splitlines() if "libpixlane" in line
    }
    program = """
import pixlane
try:
    print(pixlane.Device("cpu").name)
except pixlane.UnavailableError as error:
    print(error)
"""
    package = shutil.copytree(
        Path(pixlane.__file__).parent, tmp_path / "pixlane", ignore=shutil.ignore_patterns("*.so")
    )
    absent = {"PYTHONPATH": str(tmp_path), "PIXLANE_LIBRARY": str(tmp_path / "absent.so")}
    assert "absent.so" in python(program, **absent)
    on_path = {"PYTHONPATH": str(tmp_path), "PIXLANE_LIBRARY": "", "LD_LIBRARY_PATH": str(Path(library).parent)}
    assert python(program, **on_path) == "cpu\n"
    (package / "libpixlane.so").symlink_to(library)
    assert python(program, **absent) == "cpu\n"
