"""Draws the page's sample scene: `PYTHONPATH=scripts python scripts/draw_sample.py`."""

from pathlib import Path

import cv2
import numpy as np
from scenes import (
    Array,
    add_noise,
    barcode_modules,
    blank,
    defocus,
    light_unevenly,
    marker_modules,
    paste,
    upright,
)

OUT = Path(__file__).parent.parent / "www/page/assets/sample.jpg"
SIZE = (1300, 1500)
WHITE, INK = (245, 245, 245), (45, 40, 35)


def card(size: tuple[int, int], colour: tuple[int, int, int], title: str, note: str) -> Array:
    """A package's face."""
    face = blank(size, colour)
    ink = INK if sum(colour) > 480 else WHITE
    cv2.putText(face, title, (28, 62), cv2.FONT_HERSHEY_DUPLEX, 1.4, ink, 2, cv2.LINE_AA)
    cv2.putText(face, note, (30, 100), cv2.FONT_HERSHEY_SIMPLEX, 0.7, ink, 1, cv2.LINE_AA)
    return face


def lay(table: Array, face: Array, centre: tuple[int, int], turn_degrees: float) -> Array:
    """The table with `face` on it, casting a shadow."""
    middle = np.array(face.shape[1::-1]) / 2
    place = cv2.getRotationMatrix2D(middle.tolist(), turn_degrees, 1)
    place[:, 2] += centre - middle
    cover = cv2.warpAffine(np.ones(face.shape, np.float32), place, SIZE)
    shadow = cv2.GaussianBlur(np.roll(cover, (14, 8), (0, 1)), (0, 0), 12)
    laid: Array = table * (1 - 0.5 * shadow) * (1 - cover) + cv2.warpAffine(face, place, SIZE)
    return laid.astype(np.uint8)


def main() -> None:
    rng = np.random.default_rng(3)
    mottle = cv2.resize(rng.normal(0, 5, (7, 6)), SIZE, interpolation=cv2.INTER_CUBIC)
    table = (blank(SIZE, (135, 165, 195)) + mottle[..., None]).astype(np.uint8)
    packages = [
        ((500, 340), (70, 110, 30), "GREEN TEA", "20 bags", "ean_13", "2001234567893", 3.2, (350, 330), 9),
        (
            (380, 420),
            (235, 238, 240),
            "TICKET",
            "Row 4, seat 12",
            "qr_code",
            "https://example.com/",
            8,
            (990, 400),
            -13,
        ),
        ((600, 300), (110, 195, 245), "PARCEL", "This way up", "code_128", "PKG-20481", 3.1, (400, 790), -7),
        ((300, 320), (150, 80, 40), "BOLTS", "M4 x 20", "data_matrix", "LOT 7731-B", 9, (1040, 880), 21),
    ]
    for size, colour, title, note, format_name, text, module_px, centre, turn in packages:
        face = card(size, colour, title, note)
        modules = barcode_modules(format_name, text)
        quiet = 2 if modules.shape[0] == modules.shape[1] else 10
        paste(face, modules, upright((size[0] / 2, size[1] / 2 + 50), module_px), quiet)
        table = lay(table, face, centre, turn)
    for family, marker_id, centre, turn in [
        ("aruco_original", 213, (270, 1220), 17),
        ("apriltag_36h11", 7, (680, 1230), -24),
    ]:
        face, modules = blank((230, 230), WHITE), marker_modules(family, marker_id)
        paste(face, modules, upright((115, 115), 170 / len(modules)), 1)
        table = lay(table, face, centre, turn)
    photo = add_noise(defocus(light_unevenly(table, rng, 0.8), 0.7), rng, 1)
    cv2.imwrite(str(OUT), photo, [cv2.IMWRITE_JPEG_QUALITY, 75])


if __name__ == "__main__":
    main()
