"""The rows for parts at any angle, which both devices have."""

import os
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from subject import Pixlane
from table import Row
from timing import median
from workloads import Array, Search, agree, random


def texture(width: int, height: int) -> Array:
    """Noise with as much contrast at every size of detail, as photographs have."""
    octaves = [random.standard_normal((height // n + 2, width // n + 2)) for n in (1, 2, 4, 8, 16, 32)]
    total = sum(cv2.resize(octave, (width, height), interpolation=cv2.INTER_CUBIC) for octave in octaves)
    return np.asarray(np.clip(128 + 20 * total, 0, 255), np.uint8)


def belt(side: int) -> tuple[Search, list[tuple[float, float, float]]]:
    """A cluttered 1920×1080 frame with twelve round parts, and their centres and angles."""
    search, image = Search.of(texture(side, side), side), texture(1920, 1080)
    middle, poses = (side - 1) / 2, []
    for i in range(12):
        x, y = (i % 4 + random.uniform(0.3, 0.7)) * 480, (i // 4 + random.uniform(0.3, 0.7)) * 360
        angle = random.uniform(-179, 179)
        move = cv2.getRotationMatrix2D((middle, middle), angle, 1) + [[0, 0, x - middle], [0, 0, y - middle]]
        covered = cv2.warpAffine(search.mask, move, (1920, 1080), flags=cv2.INTER_NEAREST) > 0
        image[covered] = cv2.warpAffine(search.pattern, move, (1920, 1080), borderMode=cv2.BORDER_REPLICATE)[covered]
        poses.append((x, y, angle))
    search.frame = image
    return search, poses


def unturned(image: Array, pattern: Array) -> float:
    scores = cv2.matchTemplate(image, pattern, cv2.TM_CCOEFF_NORMED)
    return median(lambda: cv2.matchTemplate(image, pattern, cv2.TM_CCOEFF_NORMED, scores))


def rows(pixlane: Pixlane, notes: list[str], gpu: bool) -> Iterator[Row]:
    peer = "OpenCV at one angle, no mask" + (", on the host" if gpu else "")
    s, poses = belt(128)
    answer = pixlane.ask("turned", frame=s.frame, pattern=s.pattern, mask=s.mask)
    found = np.array([(m["CX"], m["CY"], m["Angle"]) for m in answer["result"]])
    agree(
        "pixlane", [len(found), *(np.abs(found - pose).max(axis=1).min() < 0.2 for pose in poses)], [12] + [True] * 12
    )
    work, limit = "all angles, 1920×1080 gray8, 128², 12 parts", 1e-3 if gpu else None
    yield Row(work, answer["seconds"], peer, unturned(s.frame, s.pattern), None, limit=limit)

    if "PIXLANE_TESTDATA" not in os.environ:
        notes.append("The row for the coils needs real images: set PIXLANE_TESTDATA.")
        return
    folder = Path(os.environ["PIXLANE_TESTDATA"], "fastest-ipm")
    image, pattern = (np.asarray(cv2.imread(str(folder / n), cv2.IMREAD_GRAYSCALE)) for n in ("Src6.jpg", "Dst6.bmp"))
    answer = pixlane.ask("turned", frame=image, pattern=pattern, mask=np.ones_like(pattern))
    agree("pixlane", [len(answer["result"]), sum(m["Visible"] == 1 for m in answer["result"])], [18, 15])
    work, target, limit = (
        "all angles, 4096×3000 gray8, 848×446, 18 coils",
        None if gpu else 1 / 3,
        5e-3 if gpu else None,
    )
    yield Row(work, answer["seconds"], peer, unturned(image, pattern), target, limit=limit)
    notes.append(f"Learning the coil takes {answer['extra']['learning'] * 1e3:.0f} ms, once.")
