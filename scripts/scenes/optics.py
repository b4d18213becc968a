"""What a camera does to a scene. None of it moves an edge."""

import cv2
import numpy as np
from numpy.random import Generator

from .canvas import Array


def light_unevenly(picture: Array, rng: Generator, darkest: float = 0.55) -> Array:
    lamps = rng.integers(round(darkest * 255), 256, (3, 3)).astype(np.uint8)
    light = cv2.resize(lamps, picture.shape[1::-1], interpolation=cv2.INTER_LINEAR)
    return np.asarray(cv2.multiply(picture, cv2.cvtColor(light, cv2.COLOR_GRAY2BGR), scale=1 / 255))


def defocus(picture: Array, sigma_px: float) -> Array:
    return np.asarray(cv2.GaussianBlur(picture, (0, 0), sigma_px))


def shake(picture: Array, length_px: float, angle: float) -> Array:
    """Straight motion during the exposure, centred on the true position."""
    reach = int(np.ceil(length_px / 2))
    y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1]
    along, across = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
    kernel = np.clip(length_px / 2 + 0.5 - abs(along), 0, 1) * np.clip(1 - abs(across), 0, 1)
    return np.asarray(cv2.filter2D(picture, -1, kernel / kernel.sum()))


def add_noise(picture: Array, rng: Generator, sigma: float) -> Array:
    """Gaussian noise in brightness, `sigma` grey levels strong."""
    noise = np.rint(rng.standard_normal(picture.shape[:2], np.float32) * sigma).astype(np.int16)
    return np.asarray(cv2.add(picture, cv2.merge([noise] * 3), dtype=cv2.CV_8U))


def photograph(
    picture: Array, rng: Generator, blur_px: float = 0.7, noise: float = 3, shake_px: float = 0
) -> Array:
    picture = defocus(light_unevenly(picture, rng), blur_px)
    if shake_px:
        picture = shake(picture, shake_px, rng.uniform(0, np.pi))
    return add_noise(picture, rng, noise)
