"""Backgrounds that tempt a detector: tilted cartons with print, rules, grids and dots."""

import string

import cv2
import numpy as np
from numpy.random import Generator

from .camera import upright
from .canvas import CLOCKWISE_CORNERS, Array, Size, project
from .symbols import random_string

CARTONS = 48
# Drawn no larger than this and then enlarged, as a bigger sensor would see the same shelf.
MAX_DRAWN_SIDE = 1920


def random_colour(rng: Generator) -> list[int]:
    return [int(channel) for channel in np.clip(rng.integers(20, 236) + rng.integers(-50, 51, 3), 0, 255)]


def decorate(picture: Array, rng: Generator, carton: Array, extent: Array) -> None:
    """Rules, a grid, dots or lines of print, on the carton that `carton` maps into the picture."""
    style, ink = rng.choice(["rules", "grid", "dots", "print"], p=[0.12, 0.06, 0.1, 0.72]), random_colour(rng)
    pitch = rng.uniform(22, 60) if style == "print" else rng.uniform(9, 26)
    (left, top), (right, bottom) = -0.42 * extent, 0.42 * extent
    for y in np.arange(top, bottom, pitch):
        start, end = project(carton, np.array([[left, y], [right, y]])).astype(int).tolist()
        if style == "print":
            words = random_string(
                rng, string.ascii_letters + "0123456789     ", int(extent[0] / pitch * 2) + 1
            )
            cv2.putText(picture, words, start, cv2.FONT_HERSHEY_SIMPLEX, pitch / 55, ink, 1, cv2.LINE_AA)
        elif style == "dots":
            for dot in np.linspace(start, end, int(extent[0] / pitch) + 1).astype(int).tolist():
                cv2.circle(picture, dot, int(pitch / 4), ink, cv2.FILLED)
        else:
            cv2.line(picture, start, end, ink, 2, cv2.LINE_AA)
    if style == "grid":
        for x in np.arange(left, right, pitch):
            start, end = project(carton, np.array([[x, top], [x, bottom]])).astype(int).tolist()
            cv2.line(picture, start, end, ink, 2, cv2.LINE_AA)


def clutter(rng: Generator, size: Size) -> Array:
    drawn = np.ceil(np.array(size) * min(1, MAX_DRAWN_SIDE / max(size))).astype(int)
    picture = np.full((drawn[1], drawn[0], 3), random_colour(rng), np.uint8)
    for _ in range(CARTONS):
        extent = rng.uniform(0.05, 0.24, 2) * drawn.max()
        carton = upright(rng.random(2) * drawn, 1, rng.normal(0, 12) + 90 * (rng.random() < 0.2))
        outline = project(carton, CLOCKWISE_CORNERS * extent).astype(np.int32)
        cv2.fillConvexPoly(picture, outline, random_colour(rng), cv2.LINE_AA)
        decorate(picture, rng, carton, extent)
    return np.asarray(cv2.resize(picture, size))
