"""The filters beside OpenCV natively, and beside three libraries in the browser."""

import sys
from collections.abc import Iterator
from importlib import import_module
from statistics import median

import cv2
import numpy as np
from scenes import Array

from .markdown import beside_peers
from .programs import FULL_HD, ROOT, Record, bench, by_length, pictures, script, timed

# The tests compare each operator with these.
sys.path.append(str(ROOT / "tests/filters"))
references = import_module("references")

SQUARES = [(side, side) for side in (256, 512, 1024, 2048)]


def five_operators(picture: Array) -> Array:
    smooth = cv2.GaussianBlur(references.gray(cv2.bilateralFilter(picture, 5, 50, 3)), (0, 0), 1.5)
    return np.asarray(cv2.threshold(references.sobel(smooth), 40, 255, cv2.THRESH_BINARY)[1])


def five_light_operators(picture: Array) -> Array:
    edges = references.sobel(cv2.GaussianBlur(references.gray(picture), (0, 0), 2))
    return np.asarray(
        cv2.dilate(cv2.threshold(edges, 40, 255, cv2.THRESH_BINARY)[1], np.ones((3, 3), np.uint8))
    )


# OpenCV has nothing like these; the tests' references for them are NumPy, and not a fair peer.
ONLY_OURS = ["demosaic method=malvar", "zero_crossing", "enhance_edges", "radial_blur", "wgsl", "harris"]
PEERS = {
    **{chain: reference for chain, reference in references.USUAL.items() if chain not in ONLY_OURS},
    # The tests' references also reorder channels or make a mosaic, which OpenCV's users need not.
    "rgb_to_ycbcr": lambda p: cv2.cvtColor(p, cv2.COLOR_RGB2YCrCb),
    "ycbcr_to_rgb": lambda p: cv2.cvtColor(p, cv2.COLOR_YCrCb2RGB),
    "demosaic": lambda p: cv2.cvtColor(p.reshape(-1, p.shape[1])[: len(p)], cv2.COLOR_BayerRGGB2RGB),
    "histogram": lambda p: np.array(
        [cv2.calcHist([p], [channel], None, [256], [0, 256]) for channel in range(3)]
    ),
    "corners": references.harris_corners,
    "bilateral | gray | gaussian | sobel | threshold level=40": five_operators,
    "gray | gaussian sigma=2 | sobel | threshold level=40 | dilate": five_light_operators,
}


# One of each kind: per pixel, a window, a rank, a flood, a reduction, a list, an application, a long chain.
SAMPLE = ["gray", "gaussian", "median", "canny", "histogram", "corners", "cartoon", [*PEERS][-1]]


def native(size: tuple[int, int], chains: list[str]) -> Iterator[Record]:
    files = list(pictures("mixed", size, 1))
    picture = np.asarray(cv2.imread(str(files[0]), cv2.IMREAD_COLOR_RGB))
    for row in bench("operators", files, *(f"--chain={chain}" for chain in chains)):
        key = {"job": row["job"], "input": f"{size[0]}x{size[1]}", "via": "Rust"}
        resident_ms = row["without_transfers_ms"]
        note = {} if resident_ms is None else {"note": f"{resident_ms:.2f} ms without transfers"}
        yield {**key, "who": "shaderlens", "ms": row["ms"], **note}
        if peer := PEERS.get(row["job"]):
            yield {**key, "who": "OpenCV", "ms": median(timed(peer, picture)[0] for _ in range(5))}


def beside_opencv() -> str:
    """Filters in Rust.

    From pixels in memory to pixels in memory. Our times include upload and readback, which a chain pays only
    once, while a CPU peer has neither.
    """
    chains = by_length(["gray", "histogram"], SAMPLE, [*PEERS, *ONLY_OURS])
    sizes = by_length(SQUARES[:1], [SQUARES[0], FULL_HD], [*SQUARES, FULL_HD])
    return beside_peers(record for size in sizes for record in native(size, chains))


def in_browser() -> str:
    """Filters in the browser.

    Each library in the form that it has: from pixels to pixels, or from bitmap to bitmap.
    """
    sample = ["gaussian sigma=2 size=9", "gray | median size=5", "canny"]
    sides, chains = by_length(("256", sample[:1]), ("256,1024", sample), ("256,1024,2048", []))
    return beside_peers(script("filters", next(iter(pictures("mixed", FULL_HD, 1))), sides, *chains))
