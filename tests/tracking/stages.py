"""Draws what the tracking tests film: `shelf OUT SEED`, `wall OUT SEED`, or `props OUT`."""

import sys
from pathlib import Path

import numpy as np
from scenes import (
    Scene,
    barcode_modules,
    blank,
    clutter,
    marker_modules,
    paste,
    random_text,
    upright,
    write_set,
)

COLUMNS, ROWS, PITCH = 20, 3, (330, 210)


def shelf(seed: int, is_one_product: bool) -> list[Scene]:
    """60 products, all or 20 of them identical: a block of cartons, and more among the others."""
    rng = np.random.default_rng(seed)
    picture = clutter(rng, (COLUMNS * PITCH[0] + 1000, 1000))
    carton = clutter(rng, PITCH)
    first = int(rng.integers(0, COLUMNS - 4)) * ROWS
    others = [i for i in range(COLUMNS * ROWS) if not first <= i < first + 4 * ROWS]
    identical = {
        *range(first, first + 4 * ROWS),
        *(others if is_one_product else rng.choice(others, 8, replace=False)),
    }
    common, texts = random_text(rng, "ean_13"), []
    for index in range(COLUMNS * ROWS):
        corner = np.array([index // ROWS, index % ROWS]) * PITCH + [500, 185]
        name = "ean_13" if index in identical else str(rng.choice(["ean_13", "ean_13", "qr_code"]))
        if index in identical:
            picture[corner[1] : corner[1] + PITCH[1], corner[0] : corner[0] + PITCH[0]] = carton
        texts.append(common if index in identical else random_text(rng, name))
        centre = corner + np.array(PITCH) / 2 + rng.uniform(-12, 12, 2)
        module_px, quiet = (2.3, 9) if name == "ean_13" else (3.6, 3)
        paste(
            picture, barcode_modules(name, texts[-1]), upright(centre, module_px, rng.uniform(-8, 8)), quiet
        )
    return [(picture, {"texts": texts})]


def props() -> list[Scene]:
    """An empty table, and labels to move over it."""
    labels = [
        (barcode_modules("ean_13", "4006381333931"), 10),
        (barcode_modules("ean_13", "4006381333948"), 10),
        (barcode_modules("itf", "12345678"), 10),
        (marker_modules("apriltag_36h11", 7).repeat(4, 0).repeat(4, 1), 8),
    ]
    scenes = [(clutter(np.random.default_rng(5), (1280, 720)), {})]
    for modules, quiet in labels:
        picture = blank((384, 160), 235)
        corners = paste(picture, modules, upright((192, 80), 2.8), quiet)
        scenes.append((picture, {"corners": corners.tolist()}))
    return scenes


kind = sys.argv[1]
write_set(Path(sys.argv[2]), props() if kind == "props" else shelf(int(sys.argv[3]), kind == "wall"), "bmp")
