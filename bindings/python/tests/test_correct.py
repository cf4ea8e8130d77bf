"""pixlane.correct, against NumPy in float64."""

import os
import threading
import tracemalloc
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pixlane
from pixlane import InvalidError, MismatchError, _stack

rng = np.random.default_rng(3)
DARKS = rng.integers(90, 110, (5, 18, 22), np.uint16)
FLATS = rng.integers(2000, 3000, (6, 18, 22), np.uint16)
RAW = rng.integers(0, 2500, (11, 18, 22), np.uint16)
DARK, FLAT = DARKS.mean(0), FLATS.mean(0)


def formula(raw=RAW, flat=FLAT, dark=DARK):
    return (raw - dark) * np.mean(flat - dark, (0, 1)) / (flat - dark)


def assert_near(got, want):
    assert got.shape == want.shape
    assert_allclose(got, want, rtol=1e-6, atol=1e-3 if got.dtype.kind == "f" else 0.501)


pytestmark = [pytest.mark.filterwarnings("error"), pytest.mark.usefixtures("small_blocks")]


def test_the_type_stays_unless_another_is_asked_for():
    same = pixlane.correct(RAW, flat=FLATS, dark=DARKS)
    assert same.dtype == np.uint16
    assert_near(same, formula().clip(0))
    assert formula().min() < 0
    for dtype in np.float32, float, ">f4", np.int32, np.int64, np.uint8, np.uint64, ">u2":
        got = pixlane.correct(RAW, FLATS, DARKS, dtype=dtype)
        limits = np.iinfo(dtype) if got.dtype.kind != "f" else np.finfo(dtype)
        assert got.dtype == dtype
        assert_near(got, formula().clip(limits.min, limits.max))


def test_floats_that_no_integer_holds():
    odd = np.array([[np.nan, np.inf, -np.inf, 2.5, 3.5]], np.float32)
    assert pixlane.correct(odd, dark=0, dtype=np.int32).tolist() == [[0, 2**31 - 1, -(2**31), 2, 4]]
    assert pixlane.correct(odd, dark=0, dtype=np.uint64).tolist() == [[0, 2**64 - 2048, 0, 2, 4]]


def test_the_bits_are_those_of_a_device(device):
    flat_field = device.new_flat_field(FLATS, DARKS, median=True, offset=7)
    want = np.array([flat_field.correct_image(raw, white_level=2400) for raw in RAW])
    assert_array_equal(pixlane.correct(RAW, FLATS, DARKS, combine="median", offset=7, white_level=2400), want)
    assert_array_equal(pixlane.correct(RAW, calibration=flat_field, white_level=2400), want, strict=True)
    frames = (device.upload(raw, white_level=2400) for raw in RAW)
    assert_array_equal(pixlane.correct(frames, calibration=flat_field), want, strict=True)


def reusing_one_array():
    image = np.empty_like(RAW[0])
    for image[...] in RAW:
        yield image


@pytest.mark.parametrize(
    "form",
    [
        lambda: RAW[0],
        lambda: RAW[:1],
        lambda: RAW[:0],
        lambda: RAW[::-2],
        lambda: np.asfortranarray(RAW),
        lambda: RAW.astype(">u2"),
        lambda: RAW[:10].reshape(2, 5, 18, 22),
        lambda: list(RAW),
        lambda: [RAW[:5], RAW[5:10]],
        lambda: [RAW[0], RAW[1].astype(np.float32)],
        lambda: RAW[0].tolist(),
    ],
)
def test_forms_of_a_stack(form):
    assert_near(pixlane.correct(form(), FLATS, DARKS, dtype=np.float32), formula(np.array(form())))


def test_a_flat_may_be_lists_of_numbers_but_no_flat_field(device):
    assert pixlane.correct([[10, 10]], [[1, 3]], dtype=float).round(3).tolist() == [[20, 6.667]]
    with pytest.raises(TypeError, match="calibration="):
        pixlane.correct(RAW, device.new_flat_field(FLATS))


def test_a_generator_may_fill_one_array():
    assert_near(pixlane.correct(reusing_one_array(), iter(FLATS), list(DARKS), dtype=np.float32), formula())


def test_colour_and_narrow_grey():
    raw, flat = RAW[:6, :, :3], FLATS[:, :, :3]
    assert_near(pixlane.correct(raw, flat, 100, dtype=float), formula(raw, flat, 100.0))
    assert_near(pixlane.correct([raw, raw], flat, 100, dtype=float), formula(np.array([raw, raw]), flat, 100.0))
    assert_near(pixlane.correct(raw, flat, 100, dtype=float, layout="gray"), formula(raw, flat.mean(0), 100.0))


def test_a_dark_may_be_a_number(device):
    for dark in 100, 100.5, np.float64(100), np.array(100):
        assert_near(pixlane.correct(RAW, FLATS, dark, dtype=np.float32), formula(dark=np.float64(dark)))
        assert_near(pixlane.correct(RAW, dark=dark, offset=3, dtype=np.float32), RAW - np.float64(dark) + 3)
    assert device.new_flat_field(dark=5).correct_image(np.array([[3, 9]], np.uint8)).tolist() == [[0, 4]]


@pytest.mark.parametrize("dtype", [np.float64, np.float16, np.int8, np.int32, np.uint32, np.int64, ">i4"])
def test_other_types_pass_in_silence_if_no_value_changes(device, dtype):
    raw, flat = (RAW % 100).astype(dtype), (FLATS % 100 + 20).astype(dtype)
    want = formula(raw.astype(float), flat.astype(float).mean(0), 0)
    got = pixlane.correct(raw, flat)
    assert got.dtype == np.float32
    assert_near(got, want)
    assert_near(device.new_flat_field(flat).correct_image(raw[0]), want[0])


@pytest.mark.parametrize(
    ("value", "dtype", "words"),
    [
        (0.1, np.float64, "float64 samples of the images were rounded"),
        (1e300, np.float64, "became infinite"),
        (2**24 + 1, np.int32, "int32"),
        (2**31 - 1, np.int32, "int32"),
        (2**32 - 1, np.uint32, "uint32"),
        (2**60 + 1, np.int64, "int64"),
        (2**30, np.int32, None),
        (np.nan, np.float64, None),
        (-np.inf, np.float64, None),
    ],
)
def test_one_warning_at_the_callers_line_if_a_value_changes(value, dtype, words):
    raw = RAW.astype(dtype)
    raw[7:, 3, 3] = value
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        pixlane.correct(raw, dark=1)
    assert [(w.category, w.filename) for w in warned] == [(pixlane.PrecisionWarning, __file__)] * bool(words)
    assert not words or words in str(warned[0].message)


def test_a_warning_names_the_argument():
    with pytest.warns(pixlane.PrecisionWarning, match="samples of flat were"):
        assert_near(pixlane.correct(RAW, FLAT, DARKS, dtype=np.float32), formula())


def test_out():
    for out in np.empty(RAW.shape, np.float32), np.empty(RAW.shape, order="F"), np.empty((11, 18, 44), "f4")[..., ::2]:
        assert pixlane.correct(RAW, FLATS, DARKS, out=out) is out
        assert_near(out, formula())
    raw = RAW.copy()
    assert pixlane.correct(raw, FLATS, DARKS, out=raw) is raw
    assert_near(raw, formula().clip(0))


@pytest.mark.parametrize("region", [np.s_[3:10, 5:8], np.s_[-1:], np.s_[:, 7:999], np.s_[:, :]], ids=str)
def test_a_region_is_corrected_as_in_the_whole_frame(device, region):
    options = {"flat": FLATS, "dark": DARKS, "flat_after": FLATS[::2], "bayer": "GRBG"}
    cut = (slice(None), *np.index_exp[region])
    want, flat_field = pixlane.correct(RAW, **options)[cut], device.new_flat_field(**options)
    assert_array_equal(pixlane.correct(RAW, **options, region=region), want, strict=True)
    assert_array_equal(pixlane.correct(RAW[cut], **options, region=region, layout="gray"), want)
    assert_array_equal(pixlane.correct(RAW[cut], calibration=flat_field[region], layout="gray"), want)
    frame = device.upload(RAW[0])
    assert_array_equal(pixlane.correct(frame[region], **options), want[0])
    assert_array_equal(flat_field.correct(frame[region]).download(), want[0])
    flat_field.correct(frame[region], out=frame[region])
    patched = RAW[0].copy()
    patched[region] = want[0]
    assert_array_equal(frame.download(), patched)


def test_a_region_of_a_mosaic_is_repaired_by_its_own_colours(device):
    bad = np.zeros((18, 22), bool)
    bad[7, 8] = bad[8, 8] = bad[0, 0] = True
    flat_field = device.new_flat_field(FLATS, bad_pixels=bad, bayer="RGGB", repair=True)
    part = flat_field[3:14, 4:15]
    assert part.bad_samples == 2
    assert_array_equal(part.correct_image(RAW[0, 3:14, 4:15]), flat_field.correct_image(RAW[0])[3:14, 4:15])


def test_a_dark_follows_each_exposure(device, tmp_path):
    bias, exposures = DARKS // 2, np.linspace(1, 30, len(RAW))
    options = {"flat": FLATS, "dark": DARKS, "bias": bias, "dark_exposure": 10, "flat_exposure": 2}
    darks = bias.mean(0) + (DARK - bias.mean(0)) * np.r_[2, exposures][:, None, None] / 10
    want = formula(RAW - darks[1:], FLAT - darks[0], 0)
    assert_near(pixlane.correct(RAW, **options, exposure=exposures, dtype=np.float32), want)
    assert_near(pixlane.correct(RAW[-1], **options, exposure=30, dtype=np.float32), want[-1])

    flat_field = device.new_flat_field(**options, exposure=1)
    assert_near(flat_field.correct_image(RAW[0], dtype=np.float32), want[0])
    assert_near(flat_field.submit(RAW[-1], dtype=np.float32, exposure=30).wait(), want[-1])
    assert_near(flat_field.correct(device.upload(RAW[-1]), dtype=np.float32, exposure=30).download(), want[-1])
    flat_field.save(path := tmp_path / "night.tif")
    assert_near(device.load_flat_field(path, exposure=30).correct_image(RAW[-1], dtype=np.float32), want[-1])
    assert_near(pixlane.correct(RAW, calibration=path, exposure=exposures, dtype=np.float32), want)


def test_master_frames_and_hot_pixels():
    got = pixlane.correct(RAW, FLATS, DARKS, bias=40, bias_free_dark=True, bias_free_flat=True, dtype=np.float32)
    assert_near(got, formula(RAW - DARK - 40, FLAT, 0))
    dark, raw = DARKS.copy(), np.full((18, 22), 500, np.uint16)
    dark[:, 9, 9] = 450
    assert pixlane.correct(raw, dark=dark)[9, 9] == 50
    assert 390 < pixlane.correct(raw, dark=dark, hot_pixels=8, repair=True)[9, 9] < 410


def test_dead_pixels_may_be_kept():
    flat = FLATS[0].astype(np.float32)
    flat[4, 4] = -500
    assert_near(pixlane.correct(RAW, flat, keep_dead=True, dtype=np.float32), formula(RAW, flat.astype(float), 0))


def test_flats_are_normalized_and_clipped():
    flats = FLATS[0] * np.array([1, 2, 4, 8, 1], np.uint16)[:, None, None]
    flats[4] = FLATS[1]
    got = pixlane.correct(RAW, flats, combine="clipped", sigma=2, normalize=True, dtype=np.float32)
    assert_near(got, formula(RAW, FLATS[0].astype(float), 0))


class Endless:
    """Slices like a stack that would not fit in memory, and notes how it is used."""

    def __init__(self, length, dtype, fails_at=None):
        self.shape, self.dtype, self.fails_at = (length, 256, 256), np.dtype(dtype), fails_at
        self.busy, self.written = threading.Lock(), {}

    def __getitem__(self, index):
        (run,) = index
        assert self.busy.acquire(blocking=False), "two threads at once"
        try:
            if self.fails_at is not None and run.stop > self.fails_at:
                raise OSError("the disk is gone")
            return np.arange(run.start, run.stop, dtype=self.dtype).repeat(256 * 256).reshape(-1, 256, 256)
        finally:
            self.busy.release()

    def __setitem__(self, index, images):
        self.written |= dict(enumerate(images[:, 9, 9].tolist(), index[0].start))


def test_memory_does_not_grow_with_the_stack(monkeypatch):
    monkeypatch.setattr(_stack, "_MOST_BYTES", 8 << 20)
    stack, out = Endless(600, np.uint16), Endless(600, np.float32)
    stack.chunks = (600, 1, 256)
    tracemalloc.start()
    try:
        pixlane.correct(stack, dark=Endless(201, np.uint16), out=out)
        means = pixlane.stats(stack).mean
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert out.written == {i: i - 100 for i in range(600)}
    assert means.tolist() == list(range(600))
    assert peak < 12 << 20  # the stack has 75 MB


@pytest.mark.skipif(_stack.cores() < 2, reason="needs two cores")
def test_a_block_is_read_while_another_is_written():
    reading, writing = threading.Event(), threading.Event()

    class Source(Endless):
        def __getitem__(self, index):
            if index[0].start == 1:
                reading.set()
                assert writing.wait(60)
            return super().__getitem__(index)

    class Target(Endless):
        def __setitem__(self, index, images):
            writing.set()
            assert reading.wait(60)

    pixlane.correct(Source(2, np.uint16), dark=1, out=Target(2, np.uint16))


def test_a_failure_ends_all_threads_and_frees_all_handles(live):
    pixlane.correct(RAW, dark=1)
    before, threads = live(), threading.active_count()
    for call in lambda s: pixlane.correct(s, dark=1), lambda s: pixlane.correct(RAW, s), pixlane.stats:
        with pytest.raises(OSError, match="disk is gone"):
            call(Endless(50, np.uint16, fails_at=20))
    assert (live(), threading.active_count()) == (before, threads)


@pytest.mark.skipif(os.name != "posix", reason="sends itself a signal")
def test_ctrl_c(python):
    printed = python("""
import os, signal, threading, numpy, pixlane
class Stack:
    shape, dtype, reads = (10**6, 512, 512), numpy.dtype("u2"), 0
    def __getitem__(self, index):
        self.reads += 1
        if self.reads == 5:
            os.kill(os.getpid(), signal.SIGINT)
        return numpy.zeros((index[0].stop - index[0].start, 512, 512), "u2")
    def __setitem__(self, index, images): pass
signal.signal(signal.SIGINT, signal.default_int_handler)
stack = Stack()
try:
    pixlane.correct(stack, dark=1, out=stack)
except KeyboardInterrupt:
    print(stack.reads < 100, threading.active_count())
""")
    assert printed.split() == ["True", "1"]


@pytest.mark.parametrize(
    ("options", "kind", "words"),
    [
        ({"flat": None}, InvalidError, "there is no calibration"),
        ({"images": "raw.tif"}, InvalidError, "Device.read"),
        ({"images": {"data": RAW}}, TypeError, "one of its datasets"),
        ({"flat": None, "dark": DARKS, "normalize": True}, InvalidError, "needs a flat"),
        ({"images": []}, InvalidError, "no image"),
        ({"images": RAW[0, 0]}, InvalidError, r"not \(22,\)"),
        ({"images": RAW.astype(complex)}, InvalidError, "real numbers"),
        ({"images": [RAW[0], RAW[0].T]}, MismatchError, r"item 1 .* \(22, 18\)"),
        ({"images": np.ma.masked_less(RAW, 9)}, InvalidError, "is masked"),
        ({"images": RAW[:, 1:]}, MismatchError, "22x17"),
        ({"calibration": "a.tif"}, InvalidError, "leave out flat"),
        ({"dark": np.nan}, InvalidError, "finite"),
        ({"dark": True}, InvalidError, "finite number"),
        ({"flat": 5}, InvalidError, "array is expected"),
        ({"flat": None, "dark": 1, "bias": 1}, InvalidError, "only one number"),
        ({"dtype": bool}, InvalidError, "integers or floats"),
        ({"dtype": np.uint16, "minus_log": True}, MismatchError, "need floats"),
        ({"out": RAW[1:].copy()}, MismatchError, r"out has \(10, 18, 22\)"),
        ({"out": RAW.copy(), "dtype": float}, MismatchError, "only one"),
        ({"out": RAW.tolist()}, TypeError, "not list"),
        ({"out": np.broadcast_to(RAW[0], RAW.shape)}, pixlane.BadPointerError, "read-only"),
        ({"images": RAW[1:], "out": RAW[:-1]}, InvalidError, "overlaps"),
        ({"region": np.s_[::2]}, InvalidError, "no step"),
        ({"region": np.s_[2:5], "images": RAW[:, :9]}, MismatchError, "or of its region, 22x3"),
        ({"exposure": 2}, InvalidError, "needs an exposure"),
        ({"exposure": 0}, InvalidError, "above 0"),
        ({"exposure": [1, 2]}, MismatchError, r"the shape \(11,\)"),
        ({"combine": "mode"}, InvalidError, "mode"),
        ({"device": 0}, TypeError, "cuda:0"),
        ({"device": "tpu"}, InvalidError, "tpu"),
    ],
)
def test_mistakes(options, kind, words):
    with pytest.raises(kind, match=words):
        pixlane.correct(**{"images": RAW, "flat": FLATS} | options)


def test_options_are_added_to_a_saved_calibration(device, tmp_path):
    made = {"flat": FLATS, "transmission": True, "bad_pixels": RAW[0] < 99}
    added = {"repair": True, "minus_log": True, "offset": 0.5}
    flat_field = device.new_flat_field(**made)
    flat_field.save(path := tmp_path / "saved.tif")
    assert_array_equal(pixlane.correct(RAW, calibration=path, **added), pixlane.correct(RAW, **made, **added))
    with pytest.raises(InvalidError, match="leave out repair"):
        pixlane.correct(RAW, calibration=flat_field, repair=True)


@pytest.mark.filterwarnings("error")
def test_flats_that_look_like_those_of_channels_get_a_warning():
    cells = RAW[:10].reshape(5, 2, 18, 22)
    with pytest.warns(UserWarning, match="a channel at a time"):
        together = pixlane.correct(cells, FLATS[:2])
    assert_array_equal(pixlane.correct(cells, list(FLATS[:2])), together)
    assert_array_equal(pixlane.correct(RAW[:2], FLATS[:2]), together[0])
