"""A camera's calibration from views of a ChArUco board."""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from .markdown import beside_peers
from .programs import ROOT, SCENES, SEED, SETTINGS, Record, by_length, script, timed

# The board and the lens of `tests/markers/cameras.py`.
BOARD = ["--family", "aruco_5x5_100", "--size", "0.028", "--charuco", "8,6,0.04"]
FOCAL_PX = 700


def ours(files: list[Path]) -> float:
    yaml = subprocess.run(
        [SETTINGS.program, "calibrate", *BOARD, *files], capture_output=True, check=True
    ).stdout
    return float(re.findall(rb"data: \[ ([^,]+),", yaml)[0])


def opencv(files: list[Path]) -> float:
    board = cv2.aruco.CharucoBoard(
        (8, 6), 0.04, 0.028, cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_5X5_100)
    )
    detector, on_board, in_picture = cv2.aruco.CharucoDetector(board), [], []
    for file in files:
        grey = np.asarray(cv2.imread(str(file), cv2.IMREAD_GRAYSCALE))
        corners, ids, *_ = detector.detectBoard(grey)
        # Fewer corners may all lie in one row, which OpenCV refuses.
        if ids is not None and len(ids) > 7:
            on_board.append(np.asarray(board.getChessboardCorners())[ids.ravel().astype(int)])
            in_picture.append(corners.reshape(-1, 2))
    return float(cv2.calibrateCamera(on_board, in_picture, grey.shape[::-1], np.eye(3), np.zeros(5))[1][0, 0])


def records(files: list[Path]) -> Iterator[Record]:
    (browser,) = script("calibrate", *files)
    for via, who, (ms, focal_px) in [
        ("command line", "shaderlens", timed(ours, files)),
        ("command line", "OpenCV", timed(opencv, files)),
        ("browser", "shaderlens", (browser["ms"], browser["focalPx"])),
    ]:
        note = f"{who}'s focal length is {abs(focal_px / FOCAL_PX - 1):.2%} off"
        yield {
            "job": "calibrate",
            "input": f"{len(files)} views",
            "via": via,
            "who": who,
            "ms": ms,
            "note": note,
        }


def calibrate() -> str:
    """Calibration.

    From PNG files of 960 by 540 pixels to the intrinsics: finding the board in each, and the fit. The
    command's time includes its start, and the browser's includes starting the worker that fits. Each is one
    run.
    """
    counts, folder = by_length([4], [6, 18], [6, 60]), SCENES / "views"
    drawing = ["tests/markers/cameras.py", "charuco_views", str(folder), str(SEED), str(max(counts))]
    subprocess.run([sys.executable, *drawing], cwd=ROOT, check=True)
    files = sorted(folder.glob("*.png"))
    # The driver keeps the shaders that this compiles.
    ours(files[: counts[0]])
    return beside_peers(record for count in counts for record in records(files[:count]))
