"""Typed steps on one frame, and saved calibrations, against NumPy."""

import dataclasses
import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pixlane
from pixlane import op, rows


def test_a_picture(device, noise):
    pixels = noise((20, 30, 3), np.uint16)
    frame = device.upload(pixels, white_level=65000)
    turned = frame.apply(op.Crop(region=(4, 2, 10, 6))).apply(op.Orient(turn=90))
    assert_array_equal(turned.download(), np.rot90(pixels[2:8, 4:14]))
    assert turned.white_level == 65000

    out = device.new_frame(8, 4, "rgb16")
    assert frame.apply(op.Orient(flip="horizontal", region=np.array([1, 2, 8, 4])), out=out) is out
    assert_array_equal(out.download(), pixels[2:6, 1:9][:, ::-1])


def test_a_table(device, noise):
    pixels = noise((20, 30, 3))
    found = device.upload(pixels, layout="bgr").apply(op.Stats())
    assert [(type(row), row.name, row.sum) for row in found] == [
        (rows.Stats, name, pixels[..., 2 - c].sum()) for c, name in enumerate("rgb")
    ]
    assert_allclose([row.stddev for row in found], pixels.std(axis=(0, 1))[::-1])
    assert type(found[0].saturated) is int


def test_a_long_table(device, noise):
    pixels = noise((50, 60), np.uint16)
    bins = device.upload(pixels).apply(op.Histogram(bins=np.int32(65536)))
    assert [row.samples for row in bins] == np.bincount(pixels.ravel(), minlength=65536).tolist()
    assert {row.name for row in bins} == {"gray"}


def test_a_picture_and_a_table(device):
    picture, gains = device.upload(np.full((4, 4, 3), (50, 100, 200), np.uint8)).apply(op.Balance())
    assert gains == [rows.Gain("r", 2), rows.Gain("g", 1), rows.Gain("b", 0.5)]
    assert (picture.download() == 100).all()
    assert device.upload(np.ones((4, 4), np.uint8)).apply(op.Balance())[1] == []


def test_a_note_is_a_warning(device, noise, tmp_path):
    part = noise((8, 8))
    np.save(tmp_path / "part.npy", part)
    with pytest.warns(UserWarning, match="max_matches"):
        found = device.upload(np.tile(part, (2, 2))).apply(op.Find(pattern=tmp_path / "part.npy", max_matches=3))
    assert len(found) == 3


def test_mistakes(device, noise, live):
    frame = device.upload(noise((8, 8)))
    with pytest.raises(pixlane.InvalidError, match="bins is 0"):
        frame.apply(op.Histogram(bins=0))
    with pytest.raises(pixlane.MismatchError, match="destination"):
        frame.apply(op.Bin(factor=2), out=frame)
    with pytest.raises(TypeError, match="a step is expected"):
        frame.apply(op.Stats)
    with pytest.raises(TypeError, match="as a file's path"):
        frame.apply(op.Find(pattern=noise((4, 4))))
    with pytest.raises(TypeError, match="region"):
        op.Crop()
    assert live() == 1


def test_every_step_has_the_keys_of_the_schema():
    schema = json.loads((Path(__file__).parents[3] / "docs/job.schema.json").read_text("utf-8"))
    want = {
        case["if"]["properties"]["op"]["const"]: set(case["then"]["properties"]) - {"op"}
        for case in schema["properties"]["steps"]["items"]["allOf"]
    }
    steps = [each for each in vars(op).values() if dataclasses.is_dataclass(each)]
    assert {step._op: {key.name.removesuffix("_") for key in dataclasses.fields(step)} for step in steps} == want


@pytest.mark.parametrize("transmission", [False, True])
def test_a_saved_calibration(device, noise, tmp_path, transmission):
    dark, raw = noise((20, 30), np.uint16) // 500, 200 + noise((20, 30), np.uint16) // 4
    flat, path = 20000 + noise((20, 30), np.uint16) // 20, tmp_path / "line.tif"
    made = device.new_flat_field(flat, dark, transmission=transmission)
    made.save(path)
    corrected = device.load_flat_field(path, channel=0).correct_image(raw)
    assert_array_equal(corrected, made.correct_image(raw), strict=True)
    assert_array_equal(device.upload(raw).apply(op.Correct(calibration=path)).download(), corrected, strict=True)

    response = flat - dark.astype(float)
    want = (raw - dark.astype(float)) / response * (1 if transmission else response.mean())
    moved = device.load_flat_field(path, offset=200).correct_image(raw)
    assert_allclose(moved, want + 200, atol=1e-4 if transmission else 0.51)


def test_calibrations_that_cannot_be_loaded(device, noise, tmp_path):
    with pytest.raises(pixlane.FileError, match="absent"):
        device.load_flat_field(tmp_path / "absent.tif")
    device.upload(noise((8, 8))).write(tmp_path / "picture.tif")
    with pytest.raises(pixlane.Error, match="calibration"):
        device.load_flat_field(tmp_path / "picture.tif")


def test_a_world_makes_nothing_but_gives_millimetres(device, noise, tmp_path):
    world, part, pixels = tmp_path / "world.yaml", tmp_path / "part.npy", noise((20, 30))
    world.write_text("{pixlane_world: 1, image_width: 30, image_height: 20, homography: [2, 0, 1, 0, 3, 0, 0, 0, 1]}")
    np.save(part, pixels[4:12, 10:18])
    find = op.Find(pattern=part)
    for job in ({"world": world, "steps": [find]}, {"steps": [op.World(file=world), find]}):
        with device.new_pipeline(job) as pipeline:
            (result,) = pipeline.run([pixels])
        assert list(result.steps) == ["find"]
        assert [(row.x_mm, row.y_mm) for row in result.rows(find)] == [(21, 12)]
