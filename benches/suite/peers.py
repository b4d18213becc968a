"""The free native libraries, on one thread, answering in shaderlens's shape; and how answers are counted."""

import re
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import zxingcpp
from scenes import Array, Truth

from .programs import Record, timed

Peer = Callable[[Array], list[Record]]

# Of a 1080p frame. It grows with larger ones.
LINE_TOLERANCE_PX = 2
MAX_LINES = 100

cv2.setNumThreads(1)
ARUCO = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_APRILTAG_36h11))


def zxing(grey: Array) -> list[Record]:
    return [{"text": code.text} for code in zxingcpp.read_barcodes(grey)]


def aruco(grey: Array) -> list[Record]:
    ids = ARUCO.detectMarkers(grey)[1]
    return [] if ids is None else [{"id": int(marker_id)} for marker_id in ids.flat]


def hough(grey: Array) -> list[Record]:
    """Steps of a quarter of a degree, since whole degrees miss the tolerance on most lines."""
    edges = cv2.Canny(cv2.GaussianBlur(grey, (5, 5), 1), 50, 150)
    peaks = cv2.HoughLines(edges, 1, np.radians(0.25), min(grey.shape) // 8)
    best = [] if peaks is None else peaks[:MAX_LINES].reshape(-1, peaks.shape[-1])[:, :2].tolist()
    # OpenCV measures from the first pixel's centre.
    return [{"rho": rho + (np.cos(theta) + np.sin(theta)) / 2, "theta": theta} for rho, theta in best]


PEERS: dict[str, tuple[str, Peer]] = {
    "barcodes": ("zxing-cpp", zxing),
    "markers": ("OpenCV", aruco),
    "lines": ("OpenCV", hough),
}


def time_peer(job: str, file: Path) -> Record:
    """`ms` starts from grey pixels, and `file_ms` from the file."""
    decoding_ms, grey = timed(cv2.imread, str(file), cv2.IMREAD_GRAYSCALE)
    ms, found = timed(PEERS[job][1], grey)
    return {"found": found, "ms": ms, "file_ms": decoding_ms + ms}


def border_crossings(line: Record, width: int, height: int) -> Array:
    cos, sin = np.cos(line["theta"]), np.sin(line["theta"])
    crossings = [(x, (line["rho"] - x * cos) / sin) for x in (0, width)]
    crossings += [((line["rho"] - y * sin) / cos, y) for y in (0, height)]
    return np.array([(x, y) for x, y in crossings if 0 <= x <= width and 0 <= y <= height])


def hits(job: str, truth: Truth, found: list[Record], size: tuple[int, int]) -> list[bool]:
    """For each thing in the picture, whether it is among `found`."""
    if job == "barcodes":
        # zxing gives a UPC-A as the EAN-13 that it also is, and GS1 fields in brackets.
        texts = {re.sub("[()]", "", code["text"]).zfill(13) for code in found}
        return [code["text"].zfill(13) in texts for code in truth["codes"]]
    if job == "markers":
        return [any(marker["id"] == other["id"] for other in found) for marker in truth["markers"]]
    tolerance = LINE_TOLERANCE_PX * max(1, size[0] / 1920)
    normals = np.array([[np.cos(line["theta"]), np.sin(line["theta"])] for line in found]).reshape(-1, 2)
    rhos = np.array([line["rho"] for line in found])
    errors = (abs(border_crossings(line, *size) @ normals.T - rhos).max(0) for line in truth["lines"])
    return [bool((error <= tolerance).any()) for error in errors]
