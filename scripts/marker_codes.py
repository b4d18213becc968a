"""Write src/markers/codes/*.bin from OpenCV's predefined dictionaries.

The dictionaries are the work of their authors, and are credited in docs/markers.md. A file holds one
family's codes in order of id, with no padding between them. A code is the marker's inner cells row by
row, 1 for white, most significant bit first.
"""

from pathlib import Path

import cv2
import numpy as np

FOLDER = Path(__file__).parent.parent / "src" / "markers" / "codes"
DICTIONARIES = {
    "aruco_original": cv2.aruco.DICT_ARUCO_ORIGINAL,
    "aruco_4x4": cv2.aruco.DICT_4X4_1000,
    "aruco_5x5": cv2.aruco.DICT_5X5_1000,
    "aruco_6x6": cv2.aruco.DICT_6X6_1000,
    "aruco_7x7": cv2.aruco.DICT_7X7_1000,
    "aruco_mip_36h12": cv2.aruco.DICT_ARUCO_MIP_36h12,
    "apriltag_16h5": cv2.aruco.DICT_APRILTAG_16h5,
    "apriltag_25h9": cv2.aruco.DICT_APRILTAG_25h9,
    "apriltag_36h10": cv2.aruco.DICT_APRILTAG_36h10,
    "apriltag_36h11": cv2.aruco.DICT_APRILTAG_36h11,
}


def packed_codes(family: str) -> bytes:
    dictionary = cv2.aruco.getPredefinedDictionary(DICTIONARIES[family])
    side = dictionary.markerSize + 2
    ids = range(len(dictionary.bytesList))
    cells = np.array([cv2.aruco.generateImageMarker(dictionary, id_, side)[1:-1, 1:-1] for id_ in ids])
    if family.startswith("apriltag"):
        cells = np.rot90(cells, 2, axes=(1, 2))  # OpenCV stores AprilTags upside down
    return np.packbits(cells > 0).tobytes()


if __name__ == "__main__":
    for name in DICTIONARIES:
        (FOLDER / f"{name}.bin").write_bytes(packed_codes(name))
