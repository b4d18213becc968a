"""Barcodes from zint (through zxing-cpp) and markers from OpenCV, at one pixel a module."""

import string

import cv2
import numpy as np
import zxingcpp
from numpy.random import Generator

from .canvas import Array

LINEAR_FORMATS = {
    "ean_13": "EAN13",
    "ean_8": "EAN8",
    "upc_a": "UPCA",
    "upc_e": "UPCE",
    "code_39": "Code39",
    "code_93": "Code93",
    "code_128": "Code128",
    "itf": "ITF",
    "codabar": "Codabar",
    "databar": "DataBar",
    "databar_expanded": "DataBarExp",
}
BARCODE_FORMATS = LINEAR_FORMATS | {
    "qr_code": "QRCode",
    "micro_qr_code": "MicroQRCode",
    "rm_qr_code": "RMQRCode",
    "data_matrix": "DataMatrix",
    "aztec": "Aztec",
    "pdf417": "PDF417",
    "maxi_code": "MaxiCode",
}
RETAIL_DIGITS = {"ean_13": 13, "upc_a": 12, "ean_8": 8}


def barcode_modules(format_name: str, text: str | bytes, bar_modules: int = 32, **options: object) -> Array:
    """The symbol without its quiet zone. `options` go to `zxingcpp.create_barcode`."""
    symbology = getattr(zxingcpp.BarcodeFormat, BARCODE_FORMATS[format_name])
    modules = np.array(zxingcpp.create_barcode(text, symbology, **options).to_image(add_quiet_zones=False))
    return modules[:1].repeat(bar_modules, axis=0) if format_name in LINEAR_FORMATS else modules


def marker_modules(family: str, marker_id: int) -> Array:
    """The marker with its black border, upright as its family's authors print it."""
    name = family.upper()
    if name.startswith("ARUCO_") and name[6].isdigit():
        name = name.removeprefix("ARUCO_") + ("" if name.count("_") == 2 else "_1000")
    dictionary = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, "DICT_" + name))
    modules = dictionary.generateImageMarker(marker_id, dictionary.markerSize + 2)
    # OpenCV keeps AprilTags turned by 180 degrees.
    return np.ascontiguousarray(modules[::-1, ::-1] if family.startswith("apriltag") else modules)


def random_string(rng: Generator, alphabet: str, length: int) -> str:
    return "".join(alphabet[index] for index in rng.integers(len(alphabet), size=length))


def random_text(rng: Generator, format_name: str) -> str:
    """A text as it is printed, for the retail codes, ITF, Code 39/93/128 and the larger 2D formats."""
    if format_name in RETAIL_DIGITS:
        # A leading zero would make an EAN-13 a UPC-A.
        body = random_string(rng, "12345678", 1) + random_string(
            rng, string.digits, RETAIL_DIGITS[format_name] - 2
        )
        weighted = sum(int(digit) * (1 if place % 2 else 3) for place, digit in enumerate(reversed(body)))
        return body + str(-weighted % 10)
    if format_name == "itf":
        return random_string(rng, string.digits, 12)
    length = rng.integers(4, 8) if format_name in LINEAR_FORMATS else rng.integers(8, 36)
    return random_string(rng, string.ascii_uppercase + string.digits, int(length))
