"""Calibrate once, then correct, measure and search each frame of a made-up camera."""

import numpy as np
from numpy.typing import NDArray

import pixlane

rng = np.random.default_rng(1)
y, x = np.mgrid[:480, :640]
vignette = 1 - ((x - 320) ** 2 + (y - 240) ** 2) / 400_000
part = rng.uniform(0.1, 0.9, (8, 8)).repeat(6, 0).repeat(6, 1)


def expose(scene: NDArray[np.float64] | float) -> NDArray[np.uint16]:
    """Return what a noisy 12-bit camera with dark corners makes of a scene."""
    return np.asarray(100 + 3500 * scene * vignette + rng.normal(0, 4, vignette.shape), np.uint16)


with pixlane.Device() as device:
    flat_field = device.new_flat_field(flat=[expose(1) for _ in range(4)], dark=[expose(0) for _ in range(4)])
    pattern = device.new_pattern(part.astype(np.float32), angle=(-180, 180))
    frame = device.new_frame(640, 480, "gray16")

    for left, quarter_turns in (20, 0), (300, 1), (580, -1):
        scene = np.full((480, 640), 0.5)
        scene[40:88, left : left + 48] = np.rot90(part, quarter_turns)
        raw = expose(scene)

        frame.upload(raw, white_level=4095)
        flat_field.correct(frame, out=frame)
        (belt,) = frame.region(0, 100, 640, 380).stats()
        print(f"the belt varies by {belt.stddev / belt.mean:.1%}, down from {raw[100:].std() / raw[100:].mean():.1%}")
        for match in pattern.find(frame):
            print(f"part at {match.x},{match.y} is turned by {round(match.angle)} degrees and scores {match.score:.3f}")
