"""Markers of other kinds than black squares with a code, and markers that are hard to see."""

from collections.abc import Iterator

import cv2
import numpy as np
import scenes
from drawing import SIZE, main, seen, spots
from marker_codes import APRILTAG_3, apriltag_family
from numpy.random import Generator
from scenes import Array, Scene, Truth
from scenes.canvas import CLOCKWISE_CORNERS, project


def label(family: str, id_: int, corners: Array) -> Truth:
    return {"family": family, "id": id_, "corners": corners.tolist()}


def apriltag_3_modules(name: str, id_: int) -> tuple[Array, int]:
    """From AprilTag's own tables, and the cells across the white square."""
    family = apriltag_family(name)
    modules = np.pad(np.full((family.width_at_border,) * 2, 255, np.uint8), 1)
    inset = (family.total_width - family.width_at_border) // 2
    modules = np.pad(modules, inset - 1, constant_values=255)
    for bit in range(family.nbits):
        is_white = family.codes[id_] >> (family.nbits - 1 - bit) & 1
        modules[family.bit_y[bit] + inset, family.bit_x[bit] + inset] = 255 * is_white
    return modules, family.width_at_border


def apriltag_3(rng: Generator) -> Iterator[Scene]:
    """The first, the last and two other ids of each family."""
    picture, markers, places = scenes.clutter(rng, SIZE), [], iter(spots(5, 4))
    for name in (path.removeprefix("large/") for path in APRILTAG_3):
        count = apriltag_family(name).ncodes
        for id_ in (0, count - 1, *rng.integers(count, size=2).tolist()):
            modules, across = apriltag_3_modules(name, id_)
            to_picture = seen(rng, next(places), rng.uniform(3, 6.5), rng.uniform(0, 40))
            scenes.paste(picture, modules, to_picture)
            corners = project(to_picture, CLOCKWISE_CORNERS * across)
            markers.append(label(name, id_, corners) | {"modules": modules.tolist()})
    yield scenes.photograph(picture, rng), {"markers": markers}


def april_grid(rng: Generator) -> Iterator[Scene]:
    """Kalibr's board: borders of two cells, and black squares that touch the tags' corners."""
    for module_px, blur_px in ((4.5, 0.7), (3.8, 0.9)):
        modules, places = np.full((81, 81), 255, np.uint8), []
        for row, column in np.ndindex(7, 7):
            modules[13 * row : 13 * row + 3, 13 * column : 13 * column + 3] = 0
        for id_, (row, column) in enumerate(np.ndindex(6, 6)):
            x, y = 3 + 13 * column, 3 + 13 * row
            modules[y : y + 10, x : x + 10] = np.pad(scenes.marker_modules("apriltag_36h11", id_), 1)
            places.append(CLOCKWISE_CORNERS * 10 + [x + 5, y + 5] - 40.5)
        picture, to_picture = scenes.blank(SIZE, 120), seen(rng, (320, 240), 0.9 * module_px, 25)
        scenes.paste(picture, modules, to_picture, 4)
        markers = [label("apriltag_36h11", id_, project(to_picture, at)) for id_, at in enumerate(places)]
        yield scenes.photograph(picture, rng, blur_px), {"markers": markers}


def dozen(rng: Generator, families: list[str], side_px: float) -> tuple[Array, list[Truth], list[Array]]:
    picture, markers, maps = scenes.blank(SIZE, 170), [], []
    for index, spot in enumerate(spots(4, 3)):
        family, id_ = families[index % len(families)], int(rng.integers(30, 250))
        modules = scenes.marker_modules(family, id_)
        to_picture = seen(rng, spot, side_px / len(modules), rng.uniform(0, 35))
        markers.append(label(family, id_, scenes.paste(picture, modules, to_picture)))
        maps.append(to_picture @ np.diag([len(modules), len(modules), 1]))
    return picture, markers, maps


def mirrored(rng: Generator) -> Iterator[Scene]:
    for families in (["apriltag_36h11", "aruco_6x6", "aruco_5x5", "aruco_mip_36h12"], ["aruco_4x4"]):
        picture, markers, _ = dozen(rng, families, 60)
        for marker in markers:
            marker["corners"] = [[SIZE[0] - x, y] for x, y in marker["corners"]]
        yield scenes.photograph(picture[:, ::-1].copy(), rng), {"markers": markers}


def inverted(rng: Generator) -> Iterator[Scene]:
    picture, markers, _ = dozen(rng, ["apriltag_36h11", "aruco_original", "aruco_4x4"], 60)
    yield scenes.photograph(255 - picture, rng), {"markers": markers}


def covered(rng: Generator) -> Iterator[Scene]:
    """Something on the border or on a corner that leaves the code in sight."""
    for case in ("cable", "cable on a corner", "finger", "finger on a corner"):
        picture, markers, maps = dozen(rng, ["apriltag_36h11", "aruco_6x6"], rng.uniform(50, 85))
        for to_picture in maps:
            tip = np.array([0.45, 0.45]) if "corner" in case else np.array([rng.uniform(-0.3, 0.3), 0.45])
            away = np.array([0.4, 0.4]) if "corner" in case else np.array([rng.uniform(-0.2, 0.2), 0.5])
            width, level = (0.11, rng.uniform(20, 60)) if "cable" in case else (0.26, rng.uniform(70, 180))
            start = tip + away / np.linalg.norm(away) * (width / 2 - 0.05)
            ends = project(to_picture, np.array([start, start + away]))
            width_px = round(width * np.linalg.norm(ends[1] - ends[0]) / np.linalg.norm(away))
            cv2.line(picture, *np.rint(ends).astype(int).tolist(), (level,) * 3, width_px, cv2.LINE_AA)
        yield scenes.photograph(picture, rng), {"markers": markers, "case": case}


def covered_close_up(rng: Generator) -> Iterator[Scene]:
    picture = scenes.blank((800, 800))
    corners = scenes.paste(
        picture, scenes.marker_modules("apriltag_36h11", 7), scenes.upright((400, 400), 60, 10)
    )
    cv2.line(picture, (420, 190), (440, 20), (40,) * 3, 30)
    yield scenes.photograph(picture, rng), {"markers": [label("apriltag_36h11", 7, corners)]}


def shaken(rng: Generator) -> Iterator[Scene]:
    for cells in (1.5, 2.0):
        side_px = rng.uniform(45, 85)
        picture, markers, _ = dozen(rng, ["apriltag_36h11", "aruco_6x6"], side_px)
        picture = scenes.photograph(picture, rng, shake_px=cells * side_px / 8)
        yield picture, {"markers": markers, "case": f"{cells} cells"}


def passing_hand(rng: Generator) -> Iterator[Scene]:
    """Frames of a moving marker: clear, then with a third of it covered, then taken away."""
    modules, turn = scenes.marker_modules("apriltag_36h11", 77), rng.uniform(0, 20)
    for frame in range(12):
        picture, x = scenes.blank((320, 240), 150), 100 + 7 * frame
        corners = scenes.paste(
            picture, modules if frame < 9 else 0 * modules, scenes.upright((x, 120), 9, turn)
        )
        if frame >= 3:
            cv2.line(picture, (x - 90, 150), (x + 90, 158), (110,) * 3, 26)
        markers = [label("apriltag_36h11", 77, corners)] if frame < 9 else []
        yield scenes.photograph(picture, rng), {"markers": markers}


def patt_file(inner: Array) -> str:
    """The text of a `.patt` file, made as AR.js makes it."""
    small = cv2.resize(inner, (16, 16), interpolation=cv2.INTER_AREA)
    rows = [row for turns in range(4) for _ in range(3) for row in np.rot90(small, turns)]
    return "\n".join(" ".join(f"{level:3}" for level in row) for row in rows)


def framed_words(rng: Generator, words: list[str], listed: int) -> Scene:
    """Words in a frame, and the `.patt` files of the first few."""
    picture, markers, files = scenes.blank(SIZE, 140), [], []
    for index, spot in enumerate(spots(4, 3)):
        inner, id_ = np.full((96, 96), 255, np.uint8), index % len(words)
        cv2.putText(inner, words[id_], (8, 70), 0, 2.1, (0,), 7)
        to_picture = seen(rng, spot, rng.uniform(40, 90) / 192, rng.uniform(0, 45))
        corners = scenes.paste(picture, np.pad(inner, 48), to_picture, 24)
        if id_ < listed:
            markers.append(label("artoolkit", id_, corners))
        if index < listed:
            files.append(patt_file(inner))
    return scenes.photograph(picture, rng), {"markers": markers, "patterns": files}


def patterns(rng: Generator) -> Iterator[Scene]:
    yield framed_words(rng, ["Hi", "A", "F7", "=-"], 3)


def similar_patterns(rng: Generator) -> Iterator[Scene]:
    yield framed_words(rng, list("AEBFRP"), 2)


def symmetric_patterns(rng: Generator) -> Iterator[Scene]:
    """A cross, which a quarter turn leaves the same, and an H, which half a turn does, nearly upright."""
    cross, letter = np.full((2, 96, 96), 255, np.uint8)
    cross[36:60, 12:84] = cross[12:84, 36:60] = 0
    letter[12:84, 18:36] = letter[12:84, 60:78] = letter[42:54, 18:78] = 0
    picture, markers = scenes.blank(SIZE, 140), []
    for index, spot in enumerate(spots(4, 3)):
        to_picture = scenes.upright(spot, rng.uniform(55, 85) / 192, rng.uniform(-30, 30))
        corners = scenes.paste(picture, np.pad((cross, letter)[index % 2], 48), to_picture, 24)
        markers.append(label("artoolkit", index % 2, corners))
    files = [patt_file(cross), patt_file(letter)]
    yield scenes.photograph(picture, rng), {"markers": markers, "patterns": files}


def pattern_on_a_cable(rng: Generator) -> Iterator[Scene]:
    """A dark cable joins the frame, which so makes no square shape of its own."""
    inner = np.full((96, 96), 255, np.uint8)
    cv2.putText(inner, "F7", (8, 70), 0, 2.1, (0,), 7)
    picture = scenes.blank((320, 240), 225)
    corners = scenes.paste(picture, np.pad(inner, 48), scenes.upright((120, 120), 0.5, 8), 24)
    cv2.line(picture, (160, 126), (300, 146), (30,) * 3, 5)
    truth = {"markers": [label("artoolkit", 0, corners)], "patterns": [patt_file(inner)]}
    yield scenes.photograph(picture, rng), truth


def merged_cells(rng: Generator) -> Iterator[Scene]:
    """A row of plain markers, two rows whose cells are hardly wider than the blur, and print between them."""
    picture, markers = scenes.blank(SIZE, 150), []
    for index, (x, y) in enumerate(spots(4, 3)):
        id_ = int(rng.integers(587))
        to_picture = seen(rng, (x, y), 4 if index < 4 else 1.8, rng.uniform(0, 20))
        corners = scenes.paste(picture, scenes.marker_modules("apriltag_36h11", id_), to_picture)
        markers.append(label("apriltag_36h11", id_, corners))
        cv2.putText(picture, "B  8  e  #  D  @", (int(x) - 70, int(y) + 60), 0, 0.5, (30,) * 3, 2)
    yield scenes.photograph(picture, rng, blur_px=1.4), {"markers": markers}


def far_behind(rng: Generator) -> Iterator[Scene]:
    """Eight markers too blurred for the main search, below two that are 3 and then 5 times as large."""
    small = scenes.blank(SIZE, 150)
    markers = []
    for spot in spots(4, 3)[4:]:
        id_, to_picture = int(rng.integers(587)), scenes.upright(spot, 1.8, rng.uniform(0, 90))
        corners = scenes.paste(small, scenes.marker_modules("apriltag_36h11", id_), to_picture)
        markers.append(label("apriltag_36h11", id_, corners))
    for times in (3, 5):
        picture, large = small.copy(), []
        for id_, x in enumerate((200, 440)):
            to_picture = scenes.upright((x, 90), 1.8 * times, 10)
            corners = scenes.paste(picture, scenes.marker_modules("apriltag_36h11", id_), to_picture)
            large.append(label("apriltag_36h11", id_, corners))
        yield scenes.photograph(picture, np.random.default_rng(1), blur_px=1.9), {"markers": large + markers}


def own_dictionary(rng: Generator) -> Iterator[Scene]:
    """Markers of 8 by 8 bits, from a dictionary that OpenCV makes up."""
    dictionary = cv2.aruco.extendDictionary(12, 8)
    picture, markers, codes = scenes.blank(SIZE, 140), [], []
    for id_, spot in enumerate(spots(4, 3)):
        modules = dictionary.generateImageMarker(id_, 10)
        markers.append(label("mine", id_, scenes.paste(picture, modules, seen(rng, spot, 6, 30))))
        codes.append("".join(map(str, modules[1:-1, 1:-1].ravel() // 255)))
    yield scenes.photograph(picture, rng), {"markers": markers, "codes": codes}


if __name__ == "__main__":
    CODED = (apriltag_3, april_grid, mirrored, inverted, own_dictionary)
    HARD = (covered, covered_close_up, shaken, passing_hand, merged_cells, far_behind)
    PICTURES = (patterns, similar_patterns, symmetric_patterns, pattern_on_a_cable)
    main({kind.__name__: kind for kind in (*CODED, *HARD, *PICTURES)})
