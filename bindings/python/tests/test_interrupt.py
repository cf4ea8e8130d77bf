"""Ctrl-C during a long call. Each program has a process of its own, which the signal may end."""

import os
from collections.abc import Callable
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs signals")

START = """
import os, signal, threading, time, numpy as np, pixlane
signal.signal(signal.SIGINT, signal.default_int_handler)
rng, device = np.random.default_rng(1), pixlane.Device("cpu", threads=1)
part = rng.integers(0, 256, (128, 128), np.uint8)
np.save(os.environ["PART"], part)
pattern = device.new_pattern(part, angle=(-180, 180))
step = pixlane.op.Find(pattern=os.environ["PART"], angle=(-180, 180))
pipeline = device.new_pipeline([step])
def noise(height, width): return device.upload(rng.integers(0, 256, (height, width), np.uint8))
def press(): threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
"""


@pytest.mark.parametrize("work", ["pattern.find(frame)", "frame.apply(step)", "list(pipeline.run([frame]))"])
def test_ctrl_c_stops_the_work(python: Callable[..., str], tmp_path: Path, work: str) -> None:
    """Left alone, this search takes over a minute. The clock is the processor's, which a busy machine leaves be."""
    program = f"""
frame = noise(4000, 6000)
for _ in range(2):
    began = time.process_time()
    try:
        press()
        {work}
    except KeyboardInterrupt:
        stopped = time.process_time()
        time.sleep(1)
        print(stopped - began < 10, time.process_time() - stopped < 0.5)
print(device.new_pattern(part).find(device.upload(part))[0].score, signal.set_wakeup_fd(-1))
"""
    assert python(START + program, PART=str(tmp_path / "part.npy")).split() == ["True"] * 4 + ["1.0", "-1"]


def test_ctrl_c_leaves_a_score_map_unfinished(python: Callable[..., str], tmp_path: Path) -> None:
    """The signal comes once the map has been started, which the host can see in its own array."""
    program = """
scores = np.full((8000 - 127, 8000 - 127), 9, np.float32)
exact, frame, out = device.new_pattern(part), noise(8000, 8000), device.wrap(scores)
def press_when_started():
    while scores[0, 0] == 9: time.sleep(0.001)
    os.kill(os.getpid(), signal.SIGINT)
try:
    threading.Thread(target=press_when_started).start()
    exact.scores(frame, out=out)
except KeyboardInterrupt:
    print(scores[-1, -1])
"""
    assert python(START + program, PART=str(tmp_path / "part.npy")) == "9.0\n"


def test_ctrl_c_does_not_wait_for_a_step_to_learn_its_pattern(python: Callable[..., str], tmp_path: Path) -> None:
    program = """
frame, began = noise(1080, 1920), time.process_time()
try:
    press()
    frame.apply(pixlane.op.Find(pattern=step.pattern, angle=step.angle, scale=(0.5, 2)))
except KeyboardInterrupt:
    print(time.process_time() - began < 5, flush=True)
os._exit(0)  # closing the device would wait
"""
    assert python(START + program, PART=str(tmp_path / "part.npy")) == "True\n"


def test_the_programs_own_handler_is_left_to_decide(python: Callable[..., str], tmp_path: Path) -> None:
    program = """
import asyncio
async def main():
    heard, frame = asyncio.Event(), noise(200, 200)
    asyncio.get_running_loop().add_signal_handler(signal.SIGINT, heard.set)
    press()
    while not heard.is_set():
        assert pattern.find(frame) == []
        await asyncio.sleep(0)
    print("heard")
asyncio.run(main())
"""
    assert python(START + program, PART=str(tmp_path / "part.npy")) == "heard\n"
