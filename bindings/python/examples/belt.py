"""Save a calibration and a pattern, and judge each frame of a made-up camera by a job."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import pixlane
from pixlane import op

rng = np.random.default_rng(1)
shading = np.linspace(0.5, 1, 320) * np.ones((240, 1))
screw = rng.uniform(500, 3500, (6, 6)).repeat(4, 0).repeat(4, 1)


def camera() -> Iterator[NDArray[np.uint16]]:
    """Yield plates with two screws, but for one that has lost a screw."""
    for places in (40, 200), (60,), (50, 210):
        scene = rng.normal(2000, 10, shading.shape)
        for left in places:
            scene[100:124, left : left + 24] = screw
        yield (scene * shading).astype(np.uint16)


with pixlane.Device() as device, tempfile.TemporaryDirectory() as folder:
    calibration, pattern = Path(folder, "belt.tif"), Path(folder, "screw.png")
    device.new_flat_field(flat=(3000 * shading).astype(np.uint16)).save(calibration)
    device.upload(screw.astype(np.uint16)).write(pattern)

    screws = op.Find(name="screws", pattern=pattern, threshold=0.9)
    job = {"steps": [op.Correct(calibration=calibration), screws], "checks": [{"value": "screws.count", "min": 2}]}
    for result in device.new_pipeline(job).run(camera(), white_level=4095):
        verdict = "passes" if result.passed else f"fails {result.failed}"
        print(f"plate {result.index} has screws at {sorted(match.x for match in result.rows(screws))} and {verdict}")
