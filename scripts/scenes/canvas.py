"""The picture type, and pasting a printed label into it without aliasing."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Size = tuple[int, int]
Truth = dict[str, Any]
Scene = tuple[Array, Truth]
Colour = float | tuple[float, float, float]

# Samples along each side of a pixel: an upright edge lands within 1/12 pixel of its place.
SAMPLES_PER_SIDE = 6
# Large labels get fewer samples a pixel, so that 12-megapixel scenes stay quick.
MAX_SAMPLES_PER_LABEL = 4_000_000
CLOCKWISE_CORNERS = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])


def blank(size: Size, colour: Colour = 200) -> Array:
    return np.full((size[1], size[0], 3), colour, np.uint8)


def similarity(scale: float, shift: Array | tuple[float, float]) -> Array:
    return np.array([[scale, 0, shift[0]], [0, scale, shift[1]], [0, 0, 1]], float)


def project(homography: Array, points: Array) -> Array:
    projected = np.column_stack([points, np.ones(len(points))]) @ homography.T
    return np.asarray(projected[:, :2] / projected[:, 2:])


def paste(
    picture: Array,
    modules: Array,
    to_picture: Array,
    quiet_modules: int = 1,
    ink: Colour = 30,
    paper: Colour = 225,
) -> Array:
    """Print `modules` (0 is ink, 255 paper) in place; return its corners, clockwise from its top-left.

    `to_picture` is a homography from module units, with the origin at the symbol's centre.
    """
    extent = np.array(modules.shape[::-1])
    label_extent = extent + 2 * quiet_modules
    outline = project(to_picture, CLOCKWISE_CORNERS * label_extent)
    start = np.clip(np.floor(outline.min(0)), 0, picture.shape[1::-1]).astype(int)
    stop = np.clip(np.ceil(outline.max(0)), 0, picture.shape[1::-1]).astype(int)
    width, height = (stop - start).tolist()
    if width and height:
        samples = int(np.clip(np.sqrt(MAX_SAMPLES_PER_LABEL / (width * height)), 2, SAMPLES_PER_SIDE))
        # OpenCV counts from pixel centres on both sides of a warp.
        from_label = similarity(1, 0.5 - label_extent / 2)
        to_samples = similarity(samples, -samples * start - 0.5)
        label = np.pad(modules, quiet_modules, constant_values=255)
        inks_and_papers = cv2.warpPerspective(
            np.dstack([255 - label, label]),
            to_samples @ to_picture @ from_label,
            (width * samples, height * samples),
            flags=cv2.INTER_NEAREST,
        )
        shares = cv2.resize(inks_and_papers, (width, height), interpolation=cv2.INTER_AREA) / np.float32(255)
        inked, bare = shares[..., :1], shares[..., 1:]
        region = picture[start[1] : stop[1], start[0] : stop[0]]
        printed = region * (1 - inked - bare) + inked * np.array(ink) + bare * np.array(paper)
        region[...] = np.rint(printed).clip(0, 255)
    return project(to_picture, CLOCKWISE_CORNERS * extent)
