"""Dark squares with something light in them that are no markers: keys, logos and other square codes."""

import string
from collections.abc import Callable, Iterator

import cv2
import numpy as np
import scenes
from drawing import SIZE, main, seen, spots
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont
from scenes import Array, Scene

SIDE = 96
FONTS: list[Callable[[float], ImageFont.FreeTypeFont | ImageFont.ImageFont]] = [ImageFont.load_default]


def lettered(rng: Generator, height: float, letters: int = 1) -> Array:
    square = Image.new("L", (SIDE, SIDE))
    text = "".join(rng.choice(list(string.ascii_letters + string.digits + "+#&?@"), letters))
    font = FONTS[rng.integers(len(FONTS))](height * SIDE)
    bold = int(rng.integers(0, 1 + 7 * height))
    ImageDraw.Draw(square).text((SIDE / 2, SIDE / 2), text, 255, font, "mm", stroke_width=bold)
    return np.asarray(square)


def key(rng: Generator) -> Array:
    return lettered(rng, rng.uniform(0.35, 0.6))


def letter(rng: Generator) -> Array:
    return lettered(rng, rng.uniform(0.6, 0.9)) if rng.random() < 0.7 else lettered(rng, 0.5, 2)


def logo(rng: Generator) -> Array:
    square = np.zeros((SIDE, SIDE), np.uint8)
    for _ in range(rng.integers(1, 4)):
        a, b, c = rng.integers(20, SIDE - 20, (3, 2)).tolist()
        match rng.integers(4):
            case 0:
                cv2.circle(square, (np.add(a, SIDE) // 3).tolist(), int(rng.integers(10, 28)), 255, 9)
            case 1:
                cv2.rectangle(square, a, b, 255, -1)
            case 2:
                cv2.fillPoly(square, [np.array([a, b, c])], (255,))
            case _:
                cv2.line(square, a, b, 255, int(rng.integers(6, 16)))
    return square


def artoolkit_matrix(rng: Generator) -> Array:
    """ARToolKit's codes of 3 by 3 or 4 by 4 cells, in a border of a quarter of the side."""
    side = int(rng.integers(3, 5))
    cells = (255 * rng.integers(0, 2, (side, side))).astype(np.uint8)
    cells[0, 0], cells[-1, 0], cells[-1, -1] = 0, 0, 255
    return np.pad(cells.repeat(48 // side, 0).repeat(48 // side, 1), 24)


def framed_picture(rng: Generator) -> Array:
    return np.pad(255 - cv2.resize(letter(rng), (48, 48), interpolation=cv2.INTER_AREA), 24)


def square_code(rng: Generator) -> Array:
    kind = str(rng.choice(["qr_code", "data_matrix", "aztec"]))
    return scenes.barcode_modules(kind, "".join(rng.choice(list(string.digits), 5)))


def squares(rng: Generator) -> Iterator[Scene]:
    """A dozen of each kind to a picture."""
    for kind in (key, letter, logo, artoolkit_matrix, framed_picture, square_code):
        picture, side_px = scenes.blank(SIZE, rng.integers(110, 220)), rng.uniform(18, 90)
        for spot in spots(4, 3):
            modules = kind(rng)
            to_picture = seen(rng, spot, side_px / len(modules), rng.uniform(0, 45))
            scenes.paste(picture, modules, to_picture, len(modules) // 6, rng.uniform(20, 70))
        yield scenes.photograph(picture, rng, rng.uniform(0.5, 2), rng.uniform(2, 6)), {"markers": []}


def close_up(rng: Generator) -> Iterator[Scene]:
    """A 2D code's modules, filling the picture. Dark clusters are like markers that something touches."""
    picture, module_px = scenes.blank(SIZE), rng.uniform(8, 18)
    modules = np.where(rng.random((120, 120)) < 0.5, 0, 255).astype(np.uint8)
    scenes.paste(picture, modules, seen(rng, (320, 240), module_px, rng.uniform(0, 20)))
    spread = np.ones((rng.integers(1, 4),) * 2, np.uint8)
    picture = cv2.erode(picture, spread) if rng.random() < 0.5 else cv2.dilate(picture, spread)
    yield scenes.photograph(picture, rng, rng.uniform(0.5, 1.5), rng.uniform(2, 6)), {"markers": []}


if __name__ == "__main__":
    main({"squares": squares, "close_up": close_up})
