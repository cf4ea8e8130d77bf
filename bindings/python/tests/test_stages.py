"""Each stage and option reaches the library, and agrees with NumPy."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose, assert_array_equal

import pixlane

approx = pytest.approx


@pytest.fixture
def shots(noise):
    """Three flats, three darks and a raw frame."""
    flats, darks, raw = noise((3, 6, 10), np.uint16), noise((3, 6, 10), np.uint16), noise((6, 10), np.uint16)
    return flats // 64 + 2000, darks // 1024, raw // 32


def formula(raw, flat, dark):
    return (raw - dark.astype(float)) * (flat - dark).mean() / (flat - dark)


@pytest.mark.parametrize("median", [False, True])
@pytest.mark.parametrize("form", ["stack", "list", "generator of frames"])
def test_correct(device, shots, median, form):
    flats, darks, raw = shots
    given = {"stack": flats, "list": list(flats), "generator of frames": map(device.upload, flats)}[form]
    flat_field = device.new_flat_field(given, darks, median=median, offset=3)
    combine = np.median if median else np.mean
    want = formula(raw, combine(flats, axis=0), combine(darks, axis=0)) + 3

    frame = device.upload(raw)
    floats = flat_field.correct(frame, out=device.new_frame(10, 6, "gray32f")).download()
    assert_allclose(floats, want, rtol=1e-5, atol=1e-3)
    rounded = np.rint(floats).clip(0).astype(np.uint16)
    assert_array_equal(flat_field.correct(frame).download(), rounded, strict=True)
    assert_array_equal(flat_field.correct_image(raw), rounded, strict=True)
    assert_array_equal(flat_field.correct_image(raw, out=raw, white_level=4095), rounded.clip(0, 4095))
    assert_array_equal(raw, rounded)


def test_transmission_gives_floats(device, shots):
    (flat, *_), (dark, flat_dark, _), raw = shots
    flat_field = device.new_flat_field(flat, dark, flat_dark=flat_dark, transmission=True)
    want = (raw - dark.astype(float)) / (flat - flat_dark)
    assert_allclose(flat_field.correct_image(raw), want, rtol=1e-6)
    assert_allclose(flat_field.correct(device.upload(raw)).download(), want, rtol=1e-6)


def test_layouts_white_levels_and_bad_pixels(device):
    raw, bad = np.full((3, 3, 3), 100, np.uint8), np.zeros((3, 3), bool)
    raw[1, 1], bad[1, 1] = 7, True
    dark = np.full((3, 3, 3), (10, 20, 30), np.uint8)
    flat_field = device.new_flat_field(dark=dark, bad_pixels=bad, layout="bgr", repair=True)
    assert flat_field.bad_samples == 3
    assert (flat_field.correct_image(raw) == (70, 80, 90)).all()
    assert (flat_field.correct_image(raw, layout="bgr") == (90, 80, 70)).all()
    assert (flat_field.correct_image(raw, white_level=100) == 100).all()


def test_a_mosaic_keeps_its_colours_until_it_is_balanced(device):
    mosaic = np.tile(np.array([[50, 100], [100, 200]], np.uint8), (2, 2))
    assert_array_equal(device.new_flat_field(mosaic, bayer="RGGB").correct_image(mosaic), mosaic)
    balanced, gains = device.upload(mosaic).balance(bayer="RGGB")
    assert gains == [2, 1, 1, 0.5]
    assert (balanced.download() == 100).all()


def test_jobs_on_pinned_memory(device, shots, noise):
    (flat, *_), (dark, *_), _ = shots
    flat_field = device.new_flat_field(flat, dark)
    raws, outs = noise((8, 6, 10), np.uint16), np.zeros((8, 6, 10), np.float32)
    with device.pin(raws), device.pin(outs):
        with pytest.raises(pixlane.Error, match="overlap"):
            device.pin(raws[2])
        jobs = [flat_field.submit(raw, out=out) for raw, out in zip(raws, outs, strict=True)]
        assert_allclose([job.wait() for job in jobs], formula(raws, flat, dark), rtol=1e-5)
    device.pin(raws[2]).close()
    with pytest.raises(pixlane.InvalidError, match="contiguous"):
        device.pin(raws[:, 2])
    with pytest.raises(pixlane.ClosedError):
        jobs[0].wait()
    with pytest.raises(pixlane.MismatchError, match="10x6"):
        flat_field.submit(raws[0, 1:]).wait()


def test_stats_come_in_the_order_red_green_blue(device, noise):
    pixels = noise((20, 30, 4)) // 2
    frame = device.upload(pixels, layout="bgra", white_level=127)
    planes = [pixels[..., index] for index in (2, 1, 0, 3)]
    assert frame.sums() == [plane.sum() for plane in planes]
    assert frame.stats() == [
        pixlane.Stats(name, p.sum(), approx(p.mean()), p.min(), p.max(), approx(p.std()), np.sum(p == 127), 0)
        for name, p in zip("rgba", planes, strict=True)
    ]
    histogram = frame.histogram(8, min=16, max=112)
    assert (histogram.min, histogram.max) == (16, 112)
    assert_array_equal(histogram.counts, [np.histogram(plane, 8, (16, 112))[0] for plane in planes])
    assert frame.histogram().counts.sum() == frame.histogram(np.uint8(200)).counts.sum() == pixels.size


def test_samples_that_are_not_finite(device):
    (gray,) = device.upload(np.array([[1, np.nan, 3, np.inf]], np.float32)).stats()
    assert (gray.channel, gray.mean, gray.non_finite) == ("gray", 2, 2)


def test_balance_copy_and_region(device):
    frame = device.upload(np.full((4, 6, 3), (40, 80, 160), np.uint8))
    before = frame.copy()
    region = frame.region(1, 2, 3, 2)
    assert (region.x, region.y) == (1, 2)
    assert region.balance(out=region) == (region, [2, 1, 0.5])
    want = before.download()
    want[2:, 1:4] = 80
    assert_array_equal(frame.download(), want)


@pytest.mark.parametrize("method", ["zncc", "ncc", "sqdiff"])
def test_masked_scores(device, noise, method):
    scene, image, mask = noise((20, 31)), noise((5, 7)), noise((5, 7)) > 90
    windows, counted = sliding_window_view(scene, (5, 7))[..., mask].astype(float), image[mask].astype(float)
    if method == "zncc":
        windows, counted = windows - windows.mean(-1, keepdims=True), counted - counted.mean()
    want = windows @ counted / np.linalg.norm(windows, axis=-1) / np.linalg.norm(counted)
    if method == "sqdiff":
        want = ((windows - counted) ** 2).sum(-1)
    pattern = device.new_pattern(image, mask=mask, method=method)
    assert (pattern.width, pattern.height) == (7, 5)
    assert_allclose(pattern.scores(device.upload(scene)).download(), want, rtol=1e-5, atol=1e-5)


def test_find(device, noise):
    scene, image = noise((60, 80, 3)), noise((8, 9, 3))
    scene[5:13, 60:69] = scene[40:48, 10:19] = image
    frame = device.upload(scene[..., ::-1], layout="bgr")
    pattern = device.new_pattern(image)
    first, second = pixlane.Match(60, 5, 64, 8.5, 1, 0, 1), pixlane.Match(10, 40, 14, 43.5, 1, 0, 1)
    matches = pattern.find(frame, max_matches=10**12)
    assert (matches, matches.more) == ([first, second], False)
    matches = pattern.find(frame, max_matches=1)
    assert (matches, matches.more) == ([first], True)
    assert pattern.find(frame.region(5, 30, 40, 30)) == [second]
    apart, all_peaks = (pattern.find(frame, threshold=0, max_overlap=most, max_matches=999) for most in (0, 1))
    assert 2 < len(apart) < len(all_peaks)


def test_angles_and_scales(device, noise):
    image = noise((8, 10)).repeat(5, 0).repeat(5, 1)
    scene = noise((160, 240))
    scene[10:60, 20:60] = np.rot90(image)  # counter-clockwise
    scene[40:140, 130:210] = np.rot90(image, -1).repeat(2, 0).repeat(2, 1)
    frame = device.upload(scene)

    def poses(**ranges):
        return sorted((m.cx, m.cy, m.angle, m.scale) for m in device.new_pattern(image, **ranges).find(frame))

    left, right = approx((39.5, 34.5, 90, 1), abs=0.1), approx((169.5, 89.5, -90, 2), abs=0.1)
    assert poses(angle=(-180, 180), scale=(0.9, 2.2)) == [left, right]
    assert poses(angle=(-180, 180)) == [left]
    assert poses(angle=(-100, 0), scale=(0.9, 2.2)) == [right]


def test_gray_compares_luma(device, noise):
    image = noise((8, 9, 3))
    frame = device.upload(image[..., [1, 1, 1]])
    luma = np.rint(image @ [0.299, 0.587, 0.114])
    score = device.new_pattern(image, gray=True).scores(frame).download()
    assert_allclose(score, np.corrcoef(luma.flat, image[..., 1].flat)[0, 1], atol=1e-3)
