"""The blurs that both devices are timed on, and their right results."""

from dataclasses import dataclass

import cv2
import numpy as np

from subject import Pixlane
from workloads import Array, frame


@dataclass
class Blur:
    """A Gaussian of size × size taps, over 4096×3000 pixels."""

    pixel_format: str
    size: int

    def __post_init__(self) -> None:
        self.image = frame(4096, 3000, self.pixel_format)
        self.sigma = (self.size - 1) / 6 - 1e-6
        self.work = f"blur, 4096×3000 {self.pixel_format}, {self.size}²"
        self.levels = 0.05 if self.image.dtype == np.float32 else 1
        self.want = self.result(self.sigma)

    def result(self, sigma: float) -> Array:
        bell = np.exp(-((np.arange(self.size) - self.size // 2) ** 2) / (2 * sigma**2))
        weights = bell / bell.sum()
        exact = cv2.sepFilter2D(self.image, cv2.CV_32F, weights, weights, borderType=cv2.BORDER_REPLICATE)
        return np.asarray(exact if self.image.dtype == np.float32 else np.rint(exact), self.image.dtype)

    def time(self, pixlane: Pixlane) -> float:
        return pixlane.apply("blur", self.image, self.want, self.levels, sigma=self.sigma)
