"""The options and columns of finding. The poses in real pictures were fitted apart from pixlane, to half a pixel."""

import dataclasses
import os
import pickle
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import pixlane
from pixlane import Device, Frame, op

Read = Callable[[str], Frame]
ANY_WAY = (-180, 180)
CLIPS = "../fastest-ipm/Src8.bmp"


@pytest.fixture
def real(device: Device) -> Read:
    folder = os.environ.get("PIXLANE_TESTDATA")
    if not folder:
        pytest.skip("PIXLANE_TESTDATA does not name the folder of real images")
    return lambda name: device.read(Path(folder, "parts", name))


def poses(matches: pixlane.Matches) -> list[tuple[float, float, float]]:
    return sorted((match.cx, match.cy, match.angle) for match in matches)


@pytest.mark.parametrize("how", [{"mask": "auto"}, {"method": "edges"}])
def test_parts_whose_boxes_overlap(device: Device, real: Read, how: dict[str, str]) -> None:
    found = device.new_pattern(real("clip.png"), angle=ANY_WAY, **how).find(real(CLIPS))
    want = (168.6, 344.8, -12.9), (356.1, 168.8, 25.6), (464.6, 197.8, 68.3)
    assert poses(found) == [approx(pose, abs=1) for pose in want]


@pytest.mark.parametrize(
    ("name", "how"), [("led_shadow.png", {"method": "edges"}), ("led_inverted.png", {"polarity": "any"})]
)
def test_bad_light(device: Device, real: Read, name: str, how: dict[str, str]) -> None:
    assert [len(device.new_pattern(real("led.png"), **way).find(real(name))) for way in ({}, how)] == [0, 6]


def test_a_part_at_the_border(device: Device, real: Read) -> None:
    pattern = device.new_pattern(real("clip.png"), mask=real("clip_mask.png"), angle=ANY_WAY)
    found = pattern.find(real("clip_5pc_out.png"))
    assert poses(found) == [approx((78.6, 104.8, -12.9), abs=1)]
    assert (found[0].visible, found[0].at_limit) == (approx(0.95, abs=0.03), False)
    assert all(match.at_limit for match in pattern.find(real("clip_5pc_out.png"), min_visible=1))


def test_an_angle_past_the_range(device: Device, real: Read) -> None:
    assert device.new_pattern(real("clip.png"), angle=(-5, 5)).find(real(CLIPS), threshold=0.5)[0].at_limit is True


def test_contrast_and_size(device: Device) -> None:
    part, scene = np.random.default_rng(1).integers(0, 64, (12, 16), np.uint8) * 4, np.zeros((40, 50), np.uint8)
    scene[5:17, 7:23] = part // 4
    pattern, frame = device.new_pattern(part), device.upload(scene)
    (match,) = pattern.find(frame, min_contrast=0.2)
    assert (match.contrast, match.width, match.height, match.visible) == (approx(0.25), 16, 12, 1)
    assert pattern.find(frame, min_contrast=0.3) == []


def test_a_match_has_seven_fields() -> None:
    plain = pixlane.Match(1, 2, 3, 4, 0.9, 5, 1)
    full = pixlane.Match(1, 2, 3, 4, 0.9, 5, 1, visible=0.95, at_limit=True)
    assert (full, hash(full), dataclasses.astuple(full)) == (plain, hash(plain), (1, 2, 3, 4, 0.9, 5, 1))
    for copy in dataclasses.replace(full, x=9), pickle.loads(pickle.dumps(full)):
        assert (copy.visible, copy.at_limit) == (0.95, True)


def test_an_ambiguous_pattern_has_a_note(device: Device) -> None:
    track = np.full((32, 32), 30, np.uint8)
    track[:, 8:16] = 200
    (note,) = device.new_pattern(track).notes
    assert "slides up and down" in note
    assert device.new_pattern(np.random.default_rng(1).integers(0, 256, (32, 32), np.uint8)).notes == []


def test_several_matches_by_sqdiff_need_a_threshold(device: Device, tmp_path: Path) -> None:
    part, path = np.random.default_rng(1).integers(0, 256, (8, 8), np.uint8), tmp_path / "part.npy"
    np.save(path, part)
    frame, find = device.upload(np.tile(part, 3)), op.Find(pattern=path, method="sqdiff")
    for several in {"max_matches": 5}, {"max_overlap": 0}:
        with pytest.raises(pixlane.InvalidError, match="unless it has a threshold"):
            device.new_pipeline([dataclasses.replace(find, **several)])
        assert len(frame.apply(dataclasses.replace(find, threshold=0, **several))) == 3
    assert len(frame.apply(find)) == len(frame.apply(dataclasses.replace(find, max_matches=1))) == 1
