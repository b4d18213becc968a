"""Saves one picture in the kinds of file that people have, each with its truth: files.py SET OUT."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from scenes import Truth, barcode_modules, blank, paste, upright

File = tuple[str, Image.Image, dict[str, Any]]

EXIF_ORIENTATION = 0x0112
# What undoes each orientation from 2 on: the file holds the picture turned this way.
STORED_TURNS = [
    "FLIP_LEFT_RIGHT",
    "ROTATE_180",
    "FLIP_TOP_BOTTOM",
    "TRANSPOSE",
    "ROTATE_90",
    "TRANSVERSE",
    "ROTATE_270",
]
CODES = [("qr_code", "ordinary file", (110, 120), 5), ("ean_13", "4006381333931", (370, 150), 2)]


def page(size: tuple[int, int], shift: tuple[int, int] = (0, 0)) -> tuple[Image.Image, list[Truth]]:
    picture, codes = blank(size, 255), []
    for name, text, centre, module_px in CODES:
        place = upright(np.add(centre, shift), module_px)
        corners = paste(picture, barcode_modules(name, text), place, ink=0, paper=255)
        codes.append({"format": name, "text": text, "corners": corners.tolist()})
    return Image.fromarray(picture), codes


def orientations(picture: Image.Image) -> Iterator[File]:
    for orientation, turn in enumerate([None, *STORED_TURNS], 1):
        exif = Image.Exif()
        exif[EXIF_ORIENTATION] = orientation
        stored = picture.transpose(Image.Transpose[turn]) if turn else picture
        yield f"exif{orientation}.jpg", stored, {"exif": exif}


def encodings(picture: Image.Image) -> Iterator[File]:
    grey = picture.convert("L")
    for name, ink in [("black", 0), ("white", 255)]:
        clear = Image.new("RGBA", picture.size, (ink, ink, ink))
        clear.putalpha(Image.fromarray(255 - np.asarray(grey)))
        yield f"{name}-on-clear.png", clear, {}
        yield f"{name}-on-clear-grey.png", clear.convert("LA"), {}
        yield f"{name}-on-clear.webp", clear, {"lossless": True}
    bilevel = grey.convert("1", dither=Image.Dither.NONE)
    palette = Image.fromarray(np.asarray(bilevel).astype(np.uint8)).convert("P")
    palette.putpalette([0, 0, 0] * 2)
    yield "palette-on-clear.png", palette, {"transparency": 1}
    yield "palette-on-clear.gif", palette, {"transparency": 1, "optimize": False}
    yield "palette.png", picture.quantize(16), {}
    yield "1-bit.png", bilevel, {}
    yield "1-bit.bmp", bilevel, {}
    yield "16-bit.png", Image.fromarray(np.asarray(grey).astype(np.uint16) * 257), {}
    yield "progressive.jpg", picture, {"progressive": True}
    yield "cmyk.jpg", picture.convert("CMYK"), {}
    yield "grey.jpg", grey, {}
    yield "png-named.jpg", picture, {"format": "png"}
    for extension in ("webp", "gif", "bmp"):
        yield f"plain.{extension}", picture, {}


def panorama(picture: Image.Image) -> Iterator[File]:
    yield "panorama.png", picture.convert("L"), {"compress_level": 1}


if __name__ == "__main__":
    folder = Path(sys.argv[2])
    save_as = {files.__name__: files for files in (orientations, encodings, panorama)}[sys.argv[1]]
    # A panorama is wider than the textures of any GPU.
    picture, codes = page((40_000, 300), (33_000, 0)) if save_as is panorama else page((520, 300))
    with (folder / "truth.jsonl").open("w") as truth:
        for name, image, options in save_as(picture):
            image.save(folder / name, **options)
            print(json.dumps({"file": name, "codes": codes, "complete": True}), file=truth)
