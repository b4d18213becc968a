"""A pinhole camera, and the homographies of flat labels in front of it."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from .canvas import Array, Size, Truth, similarity

# A phone's main camera sees about 67 degrees along the frame's longer side.
FOCAL_PER_SIDE = 0.76


@dataclass(frozen=True)
class Pose:
    """Label to camera. The label's x points right and its y down; lengths are in modules."""

    rotation: Array
    translation: Array

    def of_marker(self, module_metres: float) -> Truth:
        """As shaderlens reports a marker: y up, z out of the face, in metres."""
        return {
            "rotation": (self.rotation * [1, -1, -1]).tolist(),
            "translation": (self.translation * module_metres).tolist(),
        }


@dataclass(frozen=True)
class Camera:
    size: Size

    @property
    def focal_px(self) -> float:
        return FOCAL_PER_SIDE * max(self.size)

    @property
    def matrix(self) -> Array:
        return similarity(self.focal_px, np.array(self.size) / 2)

    @property
    def intrinsics(self) -> list[float]:
        """fx, fy, cx, cy as OpenCV's calibration gives them, with pixel centres at integers."""
        return [self.focal_px, self.focal_px, (self.size[0] - 1) / 2, (self.size[1] - 1) / 2]

    def place(self, centre: Array | tuple[float, float], module_px: float, rotation: Array) -> Pose:
        """The pose that shows a label at `centre`, as far away as makes a module `module_px` wide."""
        ray = np.linalg.inv(self.matrix) @ np.array([centre[0], centre[1], 1])
        return Pose(rotation, ray * self.focal_px / module_px)

    def homography(self, pose: Pose) -> Array:
        return np.asarray(self.matrix @ np.column_stack([pose.rotation[:, :2], pose.translation]))


def upright(centre: Array | tuple[float, float], module_px: float, turn_degrees: float = 0) -> Array:
    """The homography of a label that faces the camera, turned clockwise."""
    turn = cv2.Rodrigues(np.array([0, 0, np.radians(turn_degrees)]))[0]
    return np.asarray(similarity(module_px, centre) @ turn)


def random_rotation(rng: Generator, max_tilt_degrees: float) -> Array:
    """Any turn in the picture's plane, and a bounded tilt out of it."""
    before, after = rng.uniform(-np.pi, np.pi, 2)
    tilt = np.radians(max_tilt_degrees) * rng.random()
    turns = np.array([[0, 0, after], [tilt, 0, 0], [0, 0, before]])
    return np.asarray(np.linalg.multi_dot([cv2.Rodrigues(turn)[0] for turn in turns]))
