"""Pictures of 1D codes from zint, each with the codes that it holds: cases.py CASE FOLDER [SEED]."""

import sys
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path

import cv2
import numpy as np
import zint
import zxingcpp
from bar_labels import DEFAULT_KINDS, NAMED_KINDS, Code, encode, random_code, with_check_digit
from damage import DAMAGES, damaged
from numpy.random import Generator
from scenes import (
    LINEAR_FORMATS,
    Array,
    Camera,
    Scene,
    Truth,
    add_noise,
    barcode_modules,
    blank,
    defocus,
    paste,
    photograph,
    random_rotation,
    random_text,
    upright,
    write_set,
)

TEXTS = {
    "ean_13": "4006381333931",
    "ean_8": "96385074",
    "upc_a": "036000291452",
    "upc_e": "04252614",
    "code_39": "LENS-39",
    "code_93": "Lens 93",
    "code_128": "Lens128/0042",
    "itf": "1234567895",
    "codabar": "A40156B",
    "databar": "00012345678905",
    "databar_expanded": "(01)98898765432106(3202)012345",
}
SIZE = (480, 240)
CENTRE = (240, 120)
PAPER = 225
CASES: dict[str, Callable[[Generator], Iterator[Scene]]] = {}


def case(draw: Callable[[Generator], Iterator[Scene]]) -> Callable[[Generator], Iterator[Scene]]:
    CASES[draw.__name__] = draw
    return draw


def holding(name: str, text: str, corners: Array | None = None, add_on: str | None = None) -> Truth:
    """A DataBar's text has its identifiers, without brackets."""
    if name.startswith("databar"):
        text = text.replace("(", "").replace(")", "") if "(" in text else "01" + text
    outline = None if corners is None else corners.tolist()
    return {"codes": [{"format": name, "text": text, "corners": outline, "add_on": add_on}]}


def with_rows(kind: str, text: str) -> Array:
    """A symbol whose rows differ."""
    code = zxingcpp.create_barcode(text, getattr(zxingcpp.BarcodeFormat, kind))
    return np.array(code.to_image(add_quiet_zones=False))


def label(modules: Array, module_px: float, turn_degrees: float = 0, quiet_modules: int = 10) -> Array:
    picture = blank(SIZE, 140)
    paste(picture, modules, upright(CENTRE, module_px, turn_degrees), quiet_modules)
    return picture


def screenshot(modules: Array, module_px: int, quiet_modules: int) -> Array:
    padded = np.pad(modules, quiet_modules, constant_values=255)
    return cv2.cvtColor(padded.repeat(module_px, 0).repeat(module_px, 1), cv2.COLOR_GRAY2BGR)


@case
def tilted(rng: Generator) -> Iterator[Scene]:
    camera = Camera((640, 640))
    for name, text in [*TEXTS.items()] * 2:
        picture, modules = blank(camera.size, 140), barcode_modules(name, text)
        pose = camera.place((320, 320), min(3, 440 / modules.shape[1]), random_rotation(rng, 30))
        corners = paste(picture, modules, camera.homography(pose), 10)
        yield photograph(picture, rng), holding(name, text, corners)


@case
def inverted(rng: Generator) -> Iterator[Scene]:
    for name, text in TEXTS.items():
        yield photograph(255 - label(barcode_modules(name, text), 2, 5), rng, 0.5), holding(name, text)


@case
def mirrored(rng: Generator) -> Iterator[Scene]:
    for name, text in TEXTS.items():
        yield photograph(label(barcode_modules(name, text)[:, ::-1], 2, 5), rng, 0.5), holding(name, text)


@case
def coloured(rng: Generator) -> Iterator[Scene]:
    red, blue, green, yellow = (30, 30, 220), (160, 40, 20), (40, 130, 20), (40, 220, 240)
    black, white = (0, 0, 0), (240, 240, 240)
    pairs = [(red, white), (blue, yellow), (green, white), (black, red), (white, blue), (blue, red)]
    for ink, paper in pairs:
        picture = blank(SIZE, 140)
        paste(picture, barcode_modules("ean_13", TEXTS["ean_13"]), upright(CENTRE, 3, 10), 10, ink, paper)
        yield photograph(picture, rng), holding("ean_13", TEXTS["ean_13"])


@case
def screenshots(_: Generator) -> Iterator[Scene]:
    for name, text in TEXTS.items():
        for module_px, quiet_modules in [(1, 0), (1, 10), (3, 0)]:
            yield screenshot(barcode_modules(name, text), module_px, quiet_modules), holding(name, text)


@case
def narrow_margins(rng: Generator) -> Iterator[Scene]:
    for name in ["ean_13", "upc_a", "ean_8", "upc_e"]:
        modules, truth = barcode_modules(name, TEXTS[name]), holding(name, TEXTS[name])
        yield screenshot(modules, 3, 3), truth
        for blur_px in [0.6, 1.8]:
            picture = blank(SIZE, 25)
            paste(picture, modules, upright(CENTRE, 3, 8), 3)
            yield photograph(picture, rng, blur_px), truth


@case
def add_ons(rng: Generator) -> Iterator[Scene]:
    for name in ["ean_13", "upc_a", "upc_e"]:
        for digits, turn in [("12", 0), ("51299", 0), ("90000", 180)]:
            modules = with_rows(LINEAR_FORMATS[name], f"{TEXTS[name]}+{digits}")
            yield photograph(label(modules, 2.5, turn), rng), holding(name, TEXTS[name], add_on=digits)


@case
def blurred_books(rng: Generator) -> Iterator[Scene]:
    """The add-on is too blurred to read, and as tall as its symbol."""
    for blur_px in np.linspace(2.1, 2.6, 12):
        text = random_text(rng, "ean_13")
        modules = with_rows("EAN13", f"{text}+51299")
        row = modules[len(modules) // 2]
        yield photograph(label(np.tile(row, (32, 1)), 2.5), rng, blur_px), holding("ean_13", text)


@case
def stacked(rng: Generator) -> Iterator[Scene]:
    kinds = {"DataBarStk": "databar", "DataBarStkOmni": "databar", "DataBarExpStk": "databar_expanded"}
    for kind, name in kinds.items():
        modules = with_rows(kind, TEXTS[name])
        for turn in [4, 184]:
            yield photograph(label(modules, 2.6, turn), rng), holding(name, TEXTS[name])


@case
def touching(rng: Generator) -> Iterator[Scene]:
    for name, axis, gap in [
        ("ean_13", 0, 0),
        ("ean_13", 0, 2),
        ("ean_13", 1, 7),
        ("code_128", 0, 1),
        ("ean_8", 1, 7),
        ("itf", 1, 10),
        ("itf", 0, 1),
    ]:
        texts = [random_text(rng, "ean_8" if name == "code_128" else name) for _ in range(2)]
        first, second = (barcode_modules(name, text, 24) for text in texts)
        between = np.full_like(first, 255).take(range(gap), axis)
        picture = label(np.concatenate([first, between, second], axis), 1.8 if name == "itf" else 2.1, 6)
        yield photograph(picture, rng, 0.6), {"codes": [holding(name, text)["codes"][0] for text in texts]}


def out_of_focus(rng: Generator, name: str, blur_modules: float, module_px: float = 3) -> Scene:
    text = random_text(rng, name)
    picture = label(barcode_modules(name, text), module_px, rng.uniform(-15, 15) + rng.choice([0, 180]))
    return photograph(picture, rng, blur_modules * module_px), holding(name, text)


@case
def blurred(rng: Generator) -> Iterator[Scene]:
    for name in ["ean_13", "upc_a", "ean_8"]:
        for blur_modules in np.linspace(0.7, 1.2, 8):
            yield out_of_focus(rng, name, blur_modules)


@case
def small_and_soft(rng: Generator) -> Iterator[Scene]:
    for name in ["ean_13", "code_128", "code_39", "code_93", "itf"] * 4:
        yield out_of_focus(rng, name, 0.6, module_px=1.6)


@case
def long_and_low(rng: Generator) -> Iterator[Scene]:
    for name, text in [
        ("code_128", "Long-and-low/" * 3),
        ("code_39", "LONG-AND-LOW/" * 3),
        ("itf", "0123456789" * 5),
    ]:
        picture = blank((1280, 200), 140)
        paste(picture, barcode_modules(name, text, 10), upright((640, 100), 2, 2), 10)
        yield photograph(picture, rng), holding(name, text)


@case
def blurred_databar(rng: Generator) -> Iterator[Scene]:
    for blur_px in np.linspace(1, 2, 12):
        for name in ["databar", "databar_expanded"]:
            picture = blank((640, 240), 140)
            paste(
                picture, barcode_modules(name, TEXTS[name]), upright((320, 120), 2.5, rng.uniform(-9, 9)), 10
            )
            yield photograph(picture, rng, blur_px), holding(name, TEXTS[name])


@case
def expanded_methods(_: Generator) -> Iterator[Scene]:
    """One text for each way in which a DataBar Expanded packs its fields."""
    gtin = "(01)90012345678908"
    fields = ["(3103)001750", "(3202)000156", "(3203)022767", "(3922)795", "(3932)0401234", "(3102)099999"]
    fields += ["(3205)012345(17)251231", "(3103)012233(11)991201", "(3103)001750(15)991231(21)7"]
    texts = [gtin + field for field in fields] + ["(01)00012345678905(10)AB-12", "(21)ab%C_1;z", "(10)123"]
    for text in texts:
        yield screenshot(barcode_modules("databar_expanded", text), 2, 10), holding("databar_expanded", text)
    modules = with_rows("DataBarExpStk", "(10)Ab-1(21)X9(3103)001750")
    yield screenshot(modules, 2, 10), holding("databar_expanded", "(10)Ab-1\x1d(21)X9\x1d(3103)001750")


@case
def gs1_128(_: Generator) -> Iterator[Scene]:
    modules = barcode_modules("code_128", "(10)AB1(21)7", gs1=True)
    yield screenshot(modules, 2, 10), holding("code_128", "10AB1\x1d217")
    yield screenshot(barcode_modules("code_128", "]C1 as text"), 2, 10), holding("code_128", "]C1 as text")
    yield screenshot(barcode_modules("code_128", "Größe 42"), 2, 10), holding("code_128", "Größe 42")


@case
def hopelessly_blurred(rng: Generator) -> Iterator[Scene]:
    for name in ["ean_13", "ean_8", "code_128", "code_39", "itf"]:
        for blur_modules in np.linspace(0.9, 2.2, 12):
            yield out_of_focus(rng, name, blur_modules, module_px=2.5)


@case
def merged_bars(rng: Generator) -> Iterator[Scene]:
    """Codes of any length, blurred until under half of their bars show."""
    for name in ["code_39", "code_39", "code_93"]:
        for blur_modules in np.linspace(0.9, 1.2, 8):
            yield out_of_focus(rng, name, blur_modules, module_px=2.5)


@case
def dim_labels(rng: Generator) -> Iterator[Scene]:
    for name in ["ean_13", "code_128", "code_39", "itf"]:
        picture = blank(SIZE, 240)
        paste(picture, barcode_modules(name, TEXTS[name]), upright(CENTRE, 2.2, 7), 10, 15, 55)
        yield photograph(picture, rng, noise=1), holding(name, TEXTS[name])


@case
def curved(rng: Generator) -> Iterator[Scene]:
    """Round a can, with the bars along its axis or round it."""
    y, x = np.mgrid[: SIZE[1], : SIZE[0]].astype(np.float32)
    for radius_px in [400, 250, 180]:
        text = random_text(rng, "ean_13")
        flat = label(barcode_modules("ean_13", text, 50), 3)
        round_x = CENTRE[0] + radius_px * np.arcsin(np.clip((x - CENTRE[0]) / radius_px, -1, 1))
        for warped_x in [round_x, x + (y - CENTRE[1]) ** 2 / (3 * radius_px)]:
            picture = cv2.remap(flat, warped_x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
            yield photograph(picture, rng, 1.2), holding("ean_13", text)


@case
def turned_away(rng: Generator) -> Iterator[Scene]:
    """Round a bottle, from 15 degrees before its nearest line to 75 degrees after it."""
    y, x = np.mgrid[: SIZE[1], : SIZE[0]].astype(np.float32)
    radius_px, first = 95 * 4 / np.radians(90), np.radians(-15)
    round_x = 50 + radius_px * (np.arcsin(np.clip((x - 140) / radius_px, -1, 1)) - first)
    for _ in range(8):
        text = random_text(rng, "ean_13")
        flat = defocus(label(barcode_modules("ean_13", text), 4), 0.7)
        picture = cv2.remap(flat, round_x.astype(np.float32), y, cv2.INTER_LINEAR, borderValue=(140,) * 3)
        yield photograph(picture, rng, 1.5), holding("ean_13", text)


@case
def glare(rng: Generator) -> Iterator[Scene]:
    for name in ["ean_13", "code_128", "itf"]:
        for centre_y in [85, 120, 155]:
            text = random_text(rng, name)
            picture = label(barcode_modules(name, text, 45), 2.8)
            cv2.ellipse(picture, (int(rng.integers(170, 310)), centre_y), (45, 32), 0, 0, 360, (255,) * 3, -1)
            yield photograph(picture, rng), holding(name, text)


@case
def spoilt_heights(rng: Generator) -> Iterator[Scene]:
    """Upright bars, 120 pixels high, that are bent or that glare crosses from one end nearly to the other."""
    y, x = np.mgrid[: SIZE[1], : SIZE[0]].astype(np.float32)
    for name in ["ean_13", "code_128", "itf"]:
        text = random_text(rng, name)
        picture = label(barcode_modules(name, text, 48), 2.5)
        bent = cv2.remap(picture, x + 7 * np.sin(y / 30), y, cv2.INTER_LINEAR)
        cv2.ellipse(picture, (240, 135), (80, 10), 0, 0, 360, (255,) * 3, -1)
        for spoilt in [bent, picture]:
            yield photograph(spoilt, rng), holding(name, text)


@case
def hidden_bars(rng: Generator) -> Iterator[Scene]:
    """A blank or dark streak, a few modules wide, down the bars of codes that have no check character. Every
    other streak spares a third of their height."""
    for name, height in [
        (name, height) for name in ["itf", "itf", "code_39", "codabar"] for height in (24, 16)
    ] * 10:
        modules = barcode_modules(name, TEXTS[name], 24)
        first = rng.integers(12, modules.shape[1] - 18)
        modules[:height, first : first + rng.integers(2, 6)] = rng.choice([0, 255, 255])
        yield photograph(label(modules, 2.4), rng, rng.uniform(0.6, 1.6)), holding(name, TEXTS[name])


@case
def covered_itf(rng: Generator) -> Iterator[Scene]:
    """The first 63 modules are, bar for bar, the ITF 000000. A blank strip or a whiter label follows them."""
    modules = barcode_modules("itf", "00000017825410", 24)
    for blur_px in [0.5, 1.0, 1.5]:
        for gap in [6, 10, 16]:
            taped = modules.copy()
            taped[:, 63 : 63 + gap] = 255
            yield photograph(label(taped, 2.5), rng, blur_px), {"codes": []}
        carton = blank(SIZE, 140)
        corners = paste(carton, modules, upright(CENTRE, 3), 10, paper=140)
        carton[:, round(corners[0, 0] + 3 * 63) :] = 235
        yield photograph(carton, rng, blur_px), {"codes": []}


@case
def itf_on_stripes(rng: Generator) -> Iterator[Scene]:
    """The pack's stripes run along the bars, eight modules from them."""
    for turn in [0, 180]:
        picture = blank(SIZE, PAPER)
        picture[:, np.arange(SIZE[0]) % 14 < 6] = 40
        paste(picture, barcode_modules("itf", TEXTS["itf"]), upright(CENTRE, 3, turn), 8)
        yield photograph(picture, rng), holding("itf", TEXTS["itf"])


@case
def labels_on_stripes(rng: Generator) -> Iterator[Scene]:
    """The pack's stripes go on above or below the label, nearly in line with its bars."""
    for _ in range(24):
        picture, text = blank((640, 480), 120), random_text(rng, "ean_13")
        pitch, left, top = rng.integers(8, 14), rng.integers(150, 400), rng.choice([60, 200])
        picture[top : top + 220, left:][:, np.arange(640 - left) % pitch < pitch / 2] = rng.integers(170, 240)
        place = upright((320, 240), rng.uniform(2.2, 3.8), rng.uniform(-5, 5))
        corners = paste(picture, barcode_modules("ean_13", text), place, 10, paper=170)
        yield photograph(picture, rng, rng.uniform(0.7, 2.2)), holding("ean_13", text, corners)


@case
def number_system_1(_: Generator) -> Iterator[Scene]:
    yield screenshot(barcode_modules("upc_e", "11234562"), 2, 10), holding("upc_e", "11234562")


def cut_by_the_frame(rng: Generator, name: str, text: str, cuts: range) -> Iterator[Scene]:
    """Ten modules of margin at one end, and `cuts` modules of the symbol."""
    whole = screenshot(barcode_modules(name, text, 24), 2, 10)
    for cut in cuts:
        for part in [whole[:, : 2 * (10 + cut)], whole[:, -2 * (10 + cut) :]]:
            yield add_noise(defocus(part, rng.uniform(0.3, 1.2)), rng, 2), {"codes": []}


@case
def cut_itf(rng: Generator) -> Iterator[Scene]:
    # A pair whose first digit starts wide and whose second starts narrow begins like the stop pattern.
    yield from cut_by_the_frame(rng, "itf", "00000017825410", range(58, 126))


@case
def cut_ean(rng: Generator) -> Iterator[Scene]:
    # The first 51 modules of the first are, bar for bar, the UPC-E 11234562.
    for text in ["212345630000", "400638133393"]:
        modules = barcode_modules("ean_13", text, 24)
        yield from cut_by_the_frame(rng, "ean_13", text, range(48, 95, 3))
        for kept in [slice(0, 51), slice(0, 67), slice(14, 81), slice(28, 95), slice(44, 95)]:
            for blur_px in [0.5, 1.5, 2.5]:
                yield photograph(label(modules[:, kept], 3), rng, blur_px), {"codes": []}


@case
def bad_check_digits(rng: Generator) -> Iterator[Scene]:
    """EAN-13 codes whose last digit is another's."""
    for blur_px in np.linspace(0.5, 3.5, 24):
        text = random_text(rng, "ean_13")
        modules = barcode_modules("ean_13", text)
        other = barcode_modules("ean_13", f"{text[:11]}{(int(text[11]) + int(rng.integers(1, 10))) % 10}")
        modules[:, 85:] = other[:, 85:]
        yield photograph(label(modules, 3), rng, blur_px), {"codes": []}


@case
def random_bars(rng: Generator) -> Iterator[Scene]:
    """Bars of one to four modules between quiet zones, as many as an EAN or UPC has."""
    for blur_px in np.linspace(0.5, 3.5, 60):
        widths = rng.choice([1, 2, 3, 4], rng.choice([33, 43, 59]), p=[0.52, 0.28, 0.14, 0.06])
        row = (np.arange(len(widths)) % 2 * 255).astype(np.uint8).repeat(widths)
        yield photograph(label(np.tile(row, (32, 1)), 3), rng, blur_px), {"codes": []}


@case
def stripes_and_text(rng: Generator) -> Iterator[Scene]:
    for pitch in range(2, 8):
        row = (np.arange(120 // pitch * pitch + 1) % pitch >= pitch // 2).astype(np.uint8) * 255
        yield photograph(label(np.tile(row, (32, 1)), 3), rng), {"codes": []}
    for space in range(11, 20):
        # Each period lies between a Codabar's 6, whose second space is 10 wide, and its B, with 20.
        widths = np.resize([10, 20, 10, space, 10, 10, 20, 10], 55)
        fence = (np.arange(55) % 2 * 255).astype(np.uint8).repeat(widths)
        yield photograph(label(np.tile(fence, (320, 1)), 0.4, 0, 100), rng), {"codes": []}
    for blur_px in np.linspace(0.5, 2, 10):
        line = blank((SIZE[0], 30), PAPER)
        cv2.putText(line, "".join(rng.choice(list("Il1|HMNi!"), 40)), (40, 22), 0, 0.7, (30,) * 3, 2)
        yield photograph(line.repeat(3, axis=0), rng, blur_px), {"codes": []}


def truth_of(*codes: Code) -> Truth:
    return {"codes": [{"format": code.format, "text": code.text, "add_on": None} for code in codes]}


def of_one_row(code: Code, height: int = 24) -> Array:
    """A symbol of one row at the given height; a stacked one as it is."""
    return np.tile(code.modules[0], (height, 1)) if (code.modules == code.modules[0]).all() else code.modules


def each_way(rng: Generator, names: list[str]) -> Iterator[Scene]:
    """Turned, inverted and blurred. A Pharmacode is read from the left, and so cannot be turned far."""
    for name in names:
        for is_inverted, blur_modules in [(False, 0.25), (True, 0.25), (False, 0.7)]:
            code, picture = random_code(rng, name), blank((640, 640), 140)
            is_measured = name == "pharmacode"
            module_px = min(6 if is_measured else 3, 560 / (code.modules.shape[1] + 24))
            turn = rng.uniform(-40, 40) if is_measured else rng.uniform(0, 360)
            paste(picture, of_one_row(code), upright((320, 320), module_px, turn), 12)
            blur_px = module_px * min(blur_modules, 0.45 if is_measured else 1)
            yield photograph(255 - picture if is_inverted else picture, rng, blur_px), truth_of(code)


@case
def strong_formats(rng: Generator) -> Iterator[Scene]:
    yield from each_way(rng, ["databar_limited", "telepen"] * 2)


@case
def named_formats(rng: Generator) -> Iterator[Scene]:
    yield from each_way(rng, [name for name in NAMED_KINDS if name != "dx_film_edge"])
    # A strip of film, held close.
    for turn, is_inverted in [(0, False), (3, True), (180, False)]:
        code, picture = random_code(rng, "dx_film_edge"), blank((220, 70), PAPER)
        paste(picture, code.modules, upright((110, 35), 6, turn), 3)
        yield photograph(255 - picture if is_inverted else picture, rng, 1.2), truth_of(code)


@case
def film_edges(rng: Generator) -> Iterator[Scene]:
    for module_px, is_inverted in product([5, 6, 8] * 4, [False, True]):
        code, picture = random_code(rng, "dx_film_edge"), blank((640, 640), 140)
        paste(picture, code.modules, upright((320, 320), module_px, rng.uniform(0, 360)), 12)
        yield photograph(255 - picture if is_inverted else picture, rng, 0.3 * module_px), truth_of(code)


def clean(name: str, text: str, symbology: str, data: str | bytes, **settings: object) -> Scene:
    code = Code(name, text, encode(symbology, data, **settings))
    return screenshot(of_one_row(code), 2, 12), truth_of(code)


@case
def every_character(_: Generator) -> Iterator[Scene]:
    for first in range(0, 128, 32):
        text = "z_" + "".join(map(chr, range(first, first + 32)))
        yield clean("code_93", text, "CODE93", text)
        yield clean("code_128", text, "CODE128", text)
        yield clean("telepen", "\n" + text, "TELEPEN", "\n" + text)
    for text in ["aÄÖÜäöüßé\x80b\x01", "".join(f"{pair:02}" for pair in range(50, 100))]:
        yield clean("code_128", text, "CODE128", text.encode("latin-1"))
    text = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-. $/+%"
    yield clean("code_39", text, "CODE39", text)
    yield clean("telepen", "0012349X", "TELEPEN_NUM", "001234" + "9X")
    for text in ["A0123456789B", "C-$:/.+D"]:
        yield clean("codabar", text, "CODABAR", text)


@case
def databar_values(rng: Generator) -> Iterator[Scene]:
    """Enough symbols to meet every group of characters, and most check characters."""
    for name in ["databar", "databar_limited", "databar_limited"] * 30:
        code = random_code(rng, name)
        yield screenshot(of_one_row(code), 2, 12), truth_of(code)


@case
def function_characters(_: Generator) -> Iterator[Scene]:
    escapes = zint.InputMode.ESCAPE | zint.InputMode.EXTRA_ESCAPE
    for data, text in [(r"A\^1BC123", "ABC123"), (r"\^C37\^112", "3712"), (r"ABC\^1D", "ABC\x1dD")]:
        yield clean("code_128", text, "CODE128", data, input_mode=escapes)
    yield clean("code_128", "SETUP", "CODE128", "SETUP", output_options=zint.OutputOptions.READER_INIT)


@case
def optional_features(_: Generator) -> Iterator[Scene]:
    """The truth is what `optional_features_are_taken_as_the_options_say` expects without options."""
    yield clean("itf", "", "C25INTER", "1234")[0], {"codes": []}
    yield clean("itf", "12345670", "C25INTER", "1234567", option_2=1)
    yield clean("itf", "12345671", "C25INTER", "12345671")
    yield clean("code_39", "A+B/A", "EXCODE39", "Ab!")
    yield clean("code_39", "A+BJ", "EXCODE39", "Ab", option_2=1)
    yield clean("codabar", "A12345B", "CODABAR", "A1234B", option_2=2)
    yield clean("ean_8", "96385074", "EANX", "9638507")


@case
def rare_check_characters(_: Generator) -> Iterator[Scene]:
    """Each with its check characters, and then without."""
    for name, symbology, text, settings in [
        ("msi", "MSI_PLESSEY", "12345674", (1, 0)),
        ("code_11", "CODE11", "123456779", (0, 2)),
        ("industrial_2_of_5", "C25IND", "12345670", (1, 0)),
        ("iata_2_of_5", "C25IATA", "12345670", (1, 0)),
        ("matrix_2_of_5", "C25STANDARD", "12345670", (1, 0)),
    ]:
        yield clean(name, text, symbology, "1234567", option_2=settings[0])
        yield clean(name, text, symbology, "1234568", option_2=settings[1])[0], {"codes": []}


@case
def codablock(rng: Generator) -> Iterator[Scene]:
    for text in ["ABCDEFGHIJKLMNOP", "abcdefgh12345678", "1234567890123456789012", "Lot 42\tof 50 crates"]:
        for turn in [0, 7]:
            yield photograph(label(encode("CODABLOCKF", text), 2.5, turn), rng), {"codes": []}


@case
def on_top_of_each_other(rng: Generator) -> Iterator[Scene]:
    """Codes of one length, two modules apart."""
    for name, symbology, count in [
        ("code_128", "CODE128", 2),
        ("code_128", "CODE128", 3),
        ("databar", "DBAR_OMN", 3),
    ]:
        for turn in [0, 6]:
            texts = [with_check_digit(str(rng.integers(10**12, 10**13))) for _ in range(count)]
            codes = [Code(name, "01" * (name == "databar") + text, encode(symbology, text)) for text in texts]
            rows = [np.pad(of_one_row(code, 20), ((1, 1), (0, 0)), constant_values=255) for code in codes]
            yield photograph(label(np.vstack(rows), 2.5, turn), rng), truth_of(*codes)


def creased(rng: Generator, name: str, lost_modules: int) -> Scene:
    """Each row loses some modules, in a place of its own."""
    code = random_code(rng, name)
    row, first = code.modules[0], code.modules.shape[1] // 4
    modules = np.stack([np.delete(row, range(first + y, first + y + lost_modules)) for y in range(36)])
    picture = blank((640, 240), 140)
    paste(picture, modules, upright((320, 120), 2.5, 3), 10)
    return photograph(picture, rng, 0.6), truth_of(code)


@case
def slanting_creases(rng: Generator) -> Iterator[Scene]:
    yield from (creased(rng, name, 3) for name in ["ean_13", "upc_a", "code_128", "code_93"] * 2)


@case
def deep_creases(rng: Generator) -> Iterator[Scene]:
    yield from (creased(rng, "ean_13", lost_modules) for lost_modules in [4, 5] * 8)


@case
def slanting_covers(rng: Generator) -> Iterator[Scene]:
    """A blank or a dark band, wider than a character, crosses every row but leaves some of every bar."""
    for name, level in product(["ean_13", "code_128", "code_93", "databar_limited"], [255, 255, 0]):
        code = random_code(rng, name)
        modules, first = np.tile(code.modules[0], (40, 1)), rng.integers(8, 24)
        for y, row in enumerate(modules):
            row[first + y * 6 // 10 :][:16] = level
        picture = blank((640, 240), 140)
        paste(picture, modules, upright((320, 120), 2.5, 3), 10)
        yield photograph(picture, rng, 0.6), truth_of(code)


@case
def parted_bars(rng: Generator) -> Iterator[Scene]:
    """Sharpening has left a light line down each wide bar, and a dark one down each wide space."""
    for _ in range(4):
        code = random_code(rng, "telepen")
        row = code.modules[0].copy()
        is_middle = (row == np.roll(row, 1)) & (row == np.roll(row, -1))
        row[is_middle] = np.where(row[is_middle] == 0, 70, 185)
        yield screenshot(np.tile(row, (24, 1)), 3, 12), truth_of(code)


@case
def shadows(rng: Generator) -> Iterator[Scene]:
    """A shadow with a sharp edge falls along the bars, over part of the symbol."""
    for name in ["ean_13", "ean_8", "code_128", "code_39", "code_93", "databar_limited"] * 4:
        code, picture = random_code(rng, name), blank((800, 240), 140)
        paste(picture, of_one_row(code), upright((400, 120), 2.5, 0), 10)
        edge = 400 + int(rng.uniform(-0.8, 0.8) * code.modules.shape[1])
        picture[:, edge:] = picture[:, edge:] * rng.uniform(0.3, 0.45)
        yield photograph(picture, rng, 0.9), truth_of(code)


def with_damage(rng: Generator, names: list[str], damages: list[str]) -> Iterator[Scene]:
    for name in names:
        for damage in damages:
            code = random_code(rng, name)
            yield damaged(rng, code, damage), truth_of(code) | {"damage": damage}


@case
def halos(rng: Generator) -> Iterator[Scene]:
    yield from with_damage(rng, DEFAULT_KINDS, ["halo"] * 2)


@case
def damaged_databars(rng: Generator) -> Iterator[Scene]:
    names = ["databar", "databar_expanded", "databar_limited"]
    yield from with_damage(rng, names, ["blur", "shake", "spread", "curve", "finger", "jpeg", "moire", "dim"])


@case
def covered(rng: Generator) -> Iterator[Scene]:
    yield from with_damage(
        rng, ["codabar", "codabar", "itf", "upc_e", "ean_8"] * 6, ["glare", "sticker", "pen"]
    )


@case
def all_damage(rng: Generator) -> Iterator[Scene]:
    """For measuring, not for a test: 1,320 pictures of the formats that the first release read."""
    yield from with_damage(rng, DEFAULT_KINDS[:11] * 8, DAMAGES)


if __name__ == "__main__":
    seed = int(sys.argv[3]) if len(sys.argv) > 3 else 1
    write_set(Path(sys.argv[2]), CASES[sys.argv[1]](np.random.default_rng(seed)))
