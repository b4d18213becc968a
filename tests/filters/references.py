"""What each operator should give, by OpenCV where it has the operator and else from its formula.

Each reference takes and returns 8-bit RGB or grey. The tests and the benchmark share them.
"""

from collections.abc import Callable
from typing import Any

import cv2
import numpy as np

Picture = np.typing.NDArray[Any]
Reference = Callable[[Picture], Picture]

MOSAICS = {
    "rggb": cv2.COLOR_BayerRGGB2RGB,
    "grbg": cv2.COLOR_BayerGRBG2RGB,
    "gbrg": cv2.COLOR_BayerGBRG2RGB,
    "bggr": cv2.COLOR_BayerBGGR2RGB,
}
SEPIA = np.array([[0.393, 0.769, 0.189], [0.349, 0.686, 0.168], [0.272, 0.534, 0.131]])


def levels(values: Picture) -> Picture:
    return np.clip(np.rint(values), 0, 255).astype(np.uint8)


def gray(picture: Picture) -> Picture:
    return picture if picture.ndim == 2 else cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)


def ycbcr(picture: Picture) -> Picture:
    return cv2.cvtColor(picture, cv2.COLOR_RGB2YCrCb)[..., [0, 2, 1]]


def sharpen(picture: Picture, amount: float) -> Picture:
    kernel = np.array([[0, -amount, 0], [-amount, 1 + 4 * amount, -amount], [0, -amount, 0]], np.float32)
    return cv2.filter2D(picture, -1, kernel)


def edge_strength(picture: Picture, middle: float = 2) -> Picture:
    slope, smooth = np.array([-1, 0, 1], np.float32), np.array([1, middle, 1], np.float32)
    across = cv2.sepFilter2D(picture, cv2.CV_32F, slope, smooth)
    return cv2.magnitude(across, cv2.sepFilter2D(picture, cv2.CV_32F, smooth, slope))


def sobel(picture: Picture, middle: float = 2) -> Picture:
    return cv2.convertScaleAbs(edge_strength(picture, middle))


def edge_overlay(picture: Picture, level: float, strength: float) -> Picture:
    ink = (edge_strength(gray(picture.astype(np.float32))) - level) * (strength / 255)
    paper = cv2.cvtColor(1 - np.clip(ink, 0, 1), cv2.COLOR_GRAY2RGB)
    return cv2.multiply(picture, paper, dtype=cv2.CV_8U)


def cartoon(picture: Picture, strength: float = 3) -> Picture:
    return edge_overlay(cv2.bilateralFilter(picture, 7, 80, 7), 40, strength)


def enhance_edges(picture: Picture) -> Picture:
    gain = np.minimum(edge_strength(gray(picture.astype(np.float32))) / 100, 1)
    return levels(picture - gain[..., None] * cv2.Laplacian(picture, cv2.CV_32F))


def enhance_detail(picture: Picture) -> Picture:
    blurred = cv2.GaussianBlur(picture.astype(np.float32), (13, 13), 2)
    return cv2.addWeighted(picture, 2, blurred, -1, 0, dtype=cv2.CV_8U)


def bloom(picture: Picture) -> Picture:
    bright = cv2.threshold(picture, 190, 255, cv2.THRESH_TOZERO)[1]
    return cv2.addWeighted(picture, 1, cv2.GaussianBlur(bright, (0, 0), 5), 0.8, 0)


def zero_crossing(picture: Picture) -> Picture:
    own = cv2.Laplacian(cv2.GaussianBlur(gray(picture).astype(np.float32), (13, 13), 2), -1)
    padded = np.pad(own, ((0, 1), (0, 1)), "edge")
    crossed = [
        ((own < 0) != (near < 0)) & (abs(own - near) > 1) for near in (padded[:-1, 1:], padded[1:, :-1])
    ]
    return levels(255 * (crossed[0] | crossed[1]))


def radial_blur(picture: Picture) -> Picture:
    height, width = picture.shape[:2]
    total = np.zeros(picture.shape, np.float32)
    for share in np.linspace(0, 0.08, 16):
        to_source = np.array(
            [[1 - share, 0, share * (width - 1) / 2], [0, 1 - share, share * (height - 1) / 2]]
        )
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        total += cv2.warpAffine(
            picture, to_source, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE
        )
    return levels(total / 16)


def color_gradient(picture: Picture) -> Picture:
    colors = levels(np.linspace([0x1B, 0x14, 0x64], [0xFF, 0xD1, 0x66], 256))
    return cv2.applyColorMap(gray(picture), colors[:, None])


def reds(picture: Picture) -> Picture:
    hsv = cv2.cvtColor(picture, cv2.COLOR_RGB2HSV)
    ends = [(np.array([low, 100, 50]), np.array([high, 255, 255])) for low, high in ((170, 179), (0, 10))]
    return cv2.bitwise_or(cv2.inRange(hsv, *ends[0]), cv2.inRange(hsv, *ends[1]))


def skin(picture: Picture) -> Picture:
    ycrcb = cv2.cvtColor(picture, cv2.COLOR_RGB2YCrCb)
    return cv2.inRange(ycrcb, np.array([0, 133, 77]), np.array([255, 173, 127]))


def clipped_contrast(picture: Picture, percent: float) -> Picture:
    ordered = np.sort(gray(picture), axis=None).astype(float)
    clipped = int(ordered.size * percent / 100)
    return levels((picture - ordered[clipped]) * 255 / (ordered[-1 - clipped] - ordered[clipped]))


def mosaic(picture: Picture, pattern: str) -> Picture:
    raw = np.empty(picture.shape[:2], np.uint8)
    for site, color in enumerate(pattern):
        raw[site // 2 :: 2, site % 2 :: 2] = picture[site // 2 :: 2, site % 2 :: 2, "rgb".index(color)]
    return raw


def malvar(picture: Picture) -> Picture:
    """An RGGB mosaic through the four filters in figure 2 of Malvar, He and Cutler (2004)."""
    green = [[0, 0, -1, 0, 0], [0, 0, 2, 0, 0], [-1, 2, 4, 2, -1], [0, 0, 2, 0, 0], [0, 0, -1, 0, 0]]
    row = [[0, 0, 0.5, 0, 0], [0, -1, 0, -1, 0], [-1, 4, 5, 4, -1], [0, -1, 0, -1, 0], [0, 0, 0.5, 0, 0]]
    far = [[0, 0, -1.5, 0, 0], [0, 2, 0, 2, 0], [-1.5, 0, 6, 0, -1.5], [0, 2, 0, 2, 0], [0, 0, -1.5, 0, 0]]
    own = mosaic(picture, "rggb")
    kernels = (np.array(green), np.array(row), np.array(row).T, np.array(far))
    cross, beside, above, diagonal = (cv2.filter2D(own, -1, kernel / 8) for kernel in kernels)
    sites = [(own, cross, diagonal), (beside, own, above), (above, own, beside), (diagonal, cross, own)]
    result = np.empty_like(picture)
    for site, channels in enumerate(sites):
        result[site // 2 :: 2, site % 2 :: 2] = np.dstack(channels)[site // 2 :: 2, site % 2 :: 2]
    return result


def morphology(operation: int, size: int, shape: int = cv2.MORPH_RECT) -> Reference:
    element = cv2.getStructuringElement(shape, (size, size))
    return lambda picture: cv2.morphologyEx(picture, operation, element)


def adaptive(method: int, size: int, offset: float) -> Reference:
    return lambda picture: cv2.adaptiveThreshold(gray(picture), 255, method, cv2.THRESH_BINARY, size, offset)


def harris_corners(picture: Picture) -> Picture:
    found = cv2.goodFeaturesToTrack(
        gray(picture), 1000, 0.01, 10, blockSize=3, useHarrisDetector=True, k=0.04
    )
    return np.empty((0, 2)) if found is None else found.reshape(-1, 2) + 0.5


#: Every operator at its defaults, unless the chain says otherwise.
USUAL: dict[str, Reference] = {
    "resize width=200 height=150": lambda p: cv2.resize(p, (200, 150)),
    "video_scale": lambda p: sharpen(cv2.resize(p, None, fx=2, fy=2), 0.5),
    "crop x=5 y=7 width=30": lambda p: p[7:, 5:35].copy(),
    "warp matrix=1.1,0.2,-3;-0.1,0.9,4;0.0002,0.0001,1": lambda p: cv2.warpPerspective(
        p, np.array([[1.1, 0.2, -3], [-0.1, 0.9, 4], [0.0002, 0.0001, 1]]), p.shape[1::-1]
    ),
    "gray": gray,
    "rgb_to_ycbcr": ycbcr,
    "ycbcr_to_rgb": lambda p: cv2.cvtColor(p[..., [0, 2, 1]], cv2.COLOR_YCrCb2RGB),
    "rgb_to_hsv": lambda p: cv2.cvtColor(p, cv2.COLOR_RGB2HSV),
    "hsv_to_rgb": lambda p: cv2.cvtColor(p, cv2.COLOR_HSV2RGB),
    "rgb_to_xyz": lambda p: cv2.cvtColor(p, cv2.COLOR_RGB2XYZ),
    "normalize_rgb": lambda p: cv2.divide(
        p, cv2.transform(p.astype(np.uint16), np.ones((3, 3))), scale=255, dtype=cv2.CV_8U
    ),
    "demosaic": lambda p: cv2.cvtColor(mosaic(p, "rggb"), MOSAICS["rggb"]),
    "demosaic method=malvar": malvar,
    "gaussian": lambda p: cv2.GaussianBlur(p, (0, 0), 1.5),
    "box": lambda p: cv2.blur(p, (3, 3)),
    "sharpen": lambda p: sharpen(p, 1),
    "gradient": lambda p: cv2.Sobel(p, -1, 1, 0, scale=0.5, delta=128),
    "laplacian": lambda p: cv2.convertScaleAbs(cv2.Laplacian(p, cv2.CV_16S)),
    "bilateral": lambda p: cv2.bilateralFilter(p, 5, 50, 3),
    "convolve": lambda p: cv2.filter2D(p, -1, np.array([[-2, -1, 0], [-1, 1, 1], [0, 1, 2]], np.float32)),
    "sobel": sobel,
    "prewitt": lambda p: sobel(p, 1),
    "zero_crossing": zero_crossing,
    "canny": lambda p: cv2.Canny(gray(p), 50, 150),
    "threshold": lambda p: cv2.threshold(p, 127, 255, cv2.THRESH_BINARY)[1],
    "adaptive_threshold": adaptive(cv2.ADAPTIVE_THRESH_MEAN_C, 15, 5),
    "otsu": lambda p: cv2.threshold(gray(p), 0, 255, cv2.THRESH_OTSU)[1],
    "bloom": bloom,
    "skin": skin,
    "color_range": reds,
    "enhance_detail": enhance_detail,
    "enhance_edges": enhance_edges,
    "contrast_stretch": lambda p: cv2.addWeighted(p, 255 / 192, p, 0, -32 * 255 / 192),
    "gray | auto_contrast": lambda p: cv2.normalize(gray(p), np.empty(0), 0, 255, cv2.NORM_MINMAX),
    "median": lambda p: cv2.medianBlur(p, 3),
    "dilate": morphology(cv2.MORPH_DILATE, 3),
    "erode": morphology(cv2.MORPH_ERODE, 3),
    "open": morphology(cv2.MORPH_OPEN, 3),
    "close": morphology(cv2.MORPH_CLOSE, 3),
    "sepia": lambda p: cv2.transform(p, SEPIA),
    "radial_blur": radial_blur,
    "negative": cv2.bitwise_not,
    "color_gradient": color_gradient,
    "edge_overlay": lambda p: edge_overlay(p, 40, 2),
    "edge": lambda p: cv2.bitwise_not(sobel(gray(p))),
    "gamma": lambda p: cv2.LUT(p, levels(255 * np.linspace(0, 1, 256) ** 0.5)),
    "cartoon": cartoon,
    "wgsl": lambda p: p[..., [1, 2, 0]],
}
