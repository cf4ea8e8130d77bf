"""Pipelines, against NumPy."""

import itertools
import os
import pickle
import threading

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pixlane
from pixlane import op

STATS = [op.Stats()]


def shot(level):
    return np.full((16, 24), level, np.uint16)


def levels(results):
    return [result.steps["stats"][0].mean for result in results]


@pytest.fixture(params=[1, 3])
def pipeline(request, device):
    with device.new_pipeline(STATS, depth=request.param) as opened:
        yield opened


@pytest.fixture
def tidy(live, pipeline):
    """Check that a run has left no thread or handle behind, and that the next one starts afresh."""
    threads, handles = threading.active_count(), live()

    def check():
        assert (threading.active_count(), live()) == (threads, handles)
        assert [(r.index, r.steps["stats"][0].mean) for r in pipeline.run([shot(77)])] == [(0, 77)]

    return check


@pytest.mark.parametrize("form", ["file", "dict", "typed"])
def test_a_job(device, noise, tmp_path, form):
    part, path = noise((8, 8)), tmp_path / ("pärt #1, 🔩" + ("" if os.name == "nt" else '"\\') + ".npy")
    np.save(path, part)
    scenes = noise((3, 40, 50))
    scenes[0, 5:13, 7:15] = scenes[2, 20:28, 30:38] = scenes[2, 2:10, 3:11] = part
    find = op.Find(name="my part", pattern=path, threshold=0.95, from_="input")
    checks = [
        {"value": "my part.count", "min": np.int64(1), "max": 1},
        {"value": "my part.score", "min": np.float32(0.9)},
    ]
    job = {
        "file": tmp_path / "job.yaml",
        "typed": {"steps": [op.Crop(region=(1, 2, 9, 6)), find], "checks": checks},
        "dict": {
            "steps": (
                {"op": "crop", "region": np.array([1, 2, 9, 6])},
                {"op": "find", "name": "my part", "pattern": path, "gray": np.True_, "from": "input", "mask": None},
            ),
            "checks": checks,
        },
    }
    job["file"].write_text(
        "steps: [{op: crop, region: [1, 2, 9, 6]},\n"
        f"  {{name: my part, op: find, from: input, pattern: '{path.name}'}}]\n"
        "checks: [{value: my part.count, min: 1, max: 1}, {value: my part.score, min: 0.9}]",
        "utf-8",
    )
    with device.new_pipeline(job[form], pictures=True) as pipeline:
        results = list(pipeline.run(scenes))
    assert [(r.index, r.passed, r.failed) for r in results] == [
        (0, True, []),
        (1, False, ["my part.count", "my part.score"]),
        (2, False, ["my part.count"]),
    ]
    for result, scene, places in zip(results, scenes, [[(7, 5)], [], [(3, 2), (30, 20)]], strict=True):
        assert sorted((row.x, row.y) for row in result.steps["my part"]) == places
        assert result.rows(find) == result.steps["my part"]
        table = result.tables["my part"]
        assert sorted(table[["x", "y"]].tolist()) == places
        assert (table["x"].dtype, table["score"].dtype) == (np.int64, np.float32)
        assert_array_equal(result.picture.download(), scene[2:8, 1:10])


def test_every_kind_of_input(device, pipeline):
    inputs = [shot(1), device.upload(shot(2)), (shot(3), 0.5), (device.upload(shot(4)), np.float32(2)), shot(5).T]
    for frames in inputs, iter(inputs):
        results = list(pipeline.run(frames))
        assert (levels(results), [r.time for r in results]) == ([1, 2, 3, 4, 5], [0, 0, 0.5, 2, 0])
    assert all(r.passed and r.picture is None for r in results)
    assert levels(pickle.loads(pickle.dumps(results))) == [1, 2, 3, 4, 5]
    assert list(pipeline.run([])) == list(pipeline.run(iter([]))) == []

    # One colour image is no stack of rows.
    (result,) = pipeline.run(np.full((4, 4, 3), (1, 2, 100), np.uint8), layout="bgr", white_level=100)
    assert result.tables["stats"][["name", "mean", "saturated"]].tolist() == [("r", 100, 16), ("g", 2, 0), ("b", 1, 0)]


@pytest.mark.parametrize("on_device", [False, True])
def test_a_producer_may_reuse_its_memory(device, on_device):
    array, frame = np.empty((300, 400), np.uint16), device.new_frame(400, 300, "gray16")

    def camera():
        for level in range(50):
            array[:] = level
            frame.upload(array)
            yield frame if on_device else array

    results = list(device.new_pipeline(STATS, pictures=True).run(camera()))
    assert levels(results) == [r.picture.download().mean() for r in results] == list(range(50))


def test_an_array_keeps_its_picture(cpu):
    arrays = [np.asarray(r.picture) for r in cpu.new_pipeline([], pictures=True).run(map(shot, range(20)))]
    assert [array.mean() for array in arrays] == list(range(20))


def test_a_result_does_not_wait_for_the_next_frame(pipeline):
    taken = threading.Semaphore(0)

    def camera():
        for level in range(5):
            yield shot(level)
            assert taken.acquire(timeout=30)

    for result in pipeline.run(camera()):
        assert levels([result]) == [result.index]
        taken.release()


def test_frames_are_read_ahead_by_the_depth(device):
    asked, ahead = [], threading.Event()

    def camera():
        for level in range(20):
            asked.append(level)
            if level == 4:
                ahead.set()
            yield shot(level)

    for result in device.new_pipeline(STATS, depth=3).run(camera()):
        assert ahead.wait(30)
        assert len(asked) <= result.index + 5  # this one, three in flight, and one that waits for room


def test_a_depth_of_one_stays_on_the_thread(device):
    threads = set()
    frames = (threads.add(threading.current_thread()) or shot(level) for level in range(3))
    assert levels(device.new_pipeline(STATS, depth=1).run(frames)) == [0, 1, 2]
    assert threads == {threading.current_thread()}


def test_leaving_early(pipeline, tidy):
    frames = (shot(level) for level in itertools.count())
    for result in pipeline.run(frames):
        if result.index == 2:
            break
    tidy()
    assert 3 <= next(frames)[0, 0] <= 7


def test_leaving_a_producer_that_waits(device):
    released, ended = threading.Event(), threading.Event()

    def camera():
        try:
            yield shot(1)
            released.wait()
            yield shot(2)
        finally:
            ended.set()

    pipeline = device.new_pipeline(STATS)
    assert levels([next(pipeline.run(camera()))]) == [1]
    second = pipeline.run(map(shot, range(10, 20)))
    first = next(second)
    released.set()
    assert ended.wait(30)
    assert levels([first, *second]) == list(range(10, 20))


@pytest.mark.parametrize("failure", [OSError, KeyboardInterrupt])
def test_an_exception_in_the_iterable(pipeline, tidy, failure):
    def camera():
        yield from map(shot, range(5))
        raise failure("unplugged")

    results = []
    with pytest.raises(failure, match="unplugged"):
        results.extend(pipeline.run(camera()))
    assert levels(results) == [0, 1, 2, 3, 4]
    tidy()


@pytest.mark.parametrize("kind", [list, iter])
@pytest.mark.parametrize(
    ("bad", "words"), [(np.zeros((2, 2), np.uint8), "frame 5: step stats"), (shot(0) / 1, "float64")]
)
def test_a_frame_that_fails(device, kind, bad, words):
    results, frames = [], [*map(shot, range(5)), bad, *map(shot, range(9))]
    with pytest.raises(pixlane.Error, match=words):
        results.extend(device.new_pipeline([op.Stats(region=(0, 0, 8, 8))]).run(kind(frames)))
    assert levels(results) == [0, 1, 2, 3, 4]


def test_runs_at_once(pipeline):
    pairs = zip(pipeline.run(map(shot, range(9))), pipeline.run(map(shot, range(20, 29))), strict=True)
    assert [levels(pair) for pair in pairs] == [[i, 20 + i] for i in range(9)]


def test_closing_ends_a_run(pipeline):
    results = pipeline.run(map(shot, itertools.cycle(range(9))))
    next(results)
    pipeline.close()
    with pytest.raises(pixlane.ClosedError):
        next(results)


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
def test_ctrl_c_and_exit_while_the_producer_waits(python):
    program = """
import os, signal, threading, numpy as np, pixlane
signal.signal(signal.SIGINT, signal.default_int_handler)
def camera():
    yield np.ones((8, 8), np.uint8)
    threading.Event().wait()
pipeline = pixlane.Device().new_pipeline([pixlane.op.Stats()])
try:
    for result in pipeline.run(camera()):
        threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
except KeyboardInterrupt:
    print("interrupted")
unfinished = pipeline.run(camera())
print(next(unfinished).steps["stats"][0].sum)
"""
    assert python(program).split() == ["interrupted", "64.0"]


def test_a_list_that_was_cut_is_noted_once(device, noise, tmp_path):
    part = noise((8, 8))
    np.save(tmp_path / "part.npy", part)
    pipeline = device.new_pipeline([op.Find(pattern=tmp_path / "part.npy", max_matches=3)])
    for copies, notes in (3, 0), (4, 1):
        assert [len(r.steps["find"]) for r in pipeline.run([np.tile(part, copies)] * 2)] == [3, 3]
        assert sum("raise max_matches" in note for note in pipeline.notes) == notes


def test_bad_jobs(device, tmp_path):
    with pytest.raises(pixlane.InvalidError, match="did you mean region"):
        device.new_pipeline({"steps": [{"op": "stats", "regoin": [0, 0, 1, 1]}]})
    with pytest.raises(TypeError, match=r"write Stats\(\)"):
        device.new_pipeline([op.Stats])
    with pytest.raises(pixlane.InvalidError, match="depth"):
        device.new_pipeline(STATS, depth=0)
    with pytest.raises(pixlane.FileError, match="absent"):
        device.new_pipeline(tmp_path / "absent.yaml")
    with pytest.raises(pixlane.FileError, match="absent"):
        device.new_pipeline([op.Correct(dark=[tmp_path / "absent.tif"])])
