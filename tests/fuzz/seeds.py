"""Writes each fuzz target's first inputs into a folder of its name."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from scenes import Array
from scenes.symbols import BARCODE_FORMATS, LINEAR_FORMATS, barcode_modules, marker_modules

TEXTS = {
    "ean_13": ["4006381333931", "9780306406157+12345"],
    "ean_8": ["55123457"],
    "upc_a": ["036000291452"],
    "upc_e": ["04252614"],
    "itf": ["15400141288763"],
    "codabar": ["A40156B"],
    "databar": ["0950110153001"],
    "databar_expanded": ["(01)09501101530003(3103)001750", "(10)AB-1"],
}
SHADERTOY = """#define TAU 6.2831853
struct Voice { float hz; };
const float scale[2] = float[2](1.0, 1.25);
void add(inout vec2 sound, Voice voice, float t) { sound.x += sin(TAU * fract(voice.hz * t)); }
vec2 mainSound(in int samp, float time) {
    vec2 sound = vec2(0); // both ears
    for (int i = 0; i < 2; i++) add(sound, Voice(440. * scale[i]), time);
    return sound;
}"""


def picture(modules: Array, row_height: int = 0) -> bytes:
    """In the form that `picture` in targets.rs reads."""
    return bytes([modules.shape[1], 96, row_height, 24, 0]) + modules.tobytes()


def pictures() -> Iterator[bytes]:
    for name in BARCODE_FORMATS:
        for text in TEXTS.get(name, ["AB12", "LENS 2468013579"]):
            yield picture(barcode_modules(name, text, bar_modules=2), 12 if name in LINEAR_FORMATS else 0)
    for family in ["aruco_original", "apriltag_36h11"]:
        yield picture(marker_modules(family, 7).repeat(3, axis=0).repeat(3, axis=1))


def chains() -> Iterator[bytes]:
    """Every operator of the reference table, with its parameters, and every chain in the page."""
    page = Path("docs/filters.md").read_text() + Path("docs/filter-reference.md").read_text()
    for row in re.findall(r"^\| `.*", page, re.MULTILINE):
        yield " ".join(re.findall(r"`(.+?)`", row)).encode()
    yield from (code.encode() for code in re.findall(r"`(.+?)`", page))


def payloads() -> Iterator[bytes]:
    """Every string in the parsers' tests."""
    for test in Path("tests/parse").iterdir():
        for literal in re.findall(r'"((?:[^"\\]|\\.){8,})"', test.read_text(), re.DOTALL):
            text = re.sub(r"\\\n *", "", literal).replace("\\n", "\n").replace("\\r", "\r")
            yield re.sub(r"\\x(\w\w)", lambda escape: chr(int(escape[1], 16)), text).encode()


def dictionaries() -> Iterator[bytes]:
    """One in the default border, and one with a layout of its own."""
    mine = {"name": "mine", "codes": ["1011 0100 0010 1101", "0110 1001 1100 0101"]}
    rows = ["w" * 8, "wbbbbbbw", *["wbddddbw"] * 4, "wbbbbbbw", "w" * 8]
    return (json.dumps(each).encode() for each in [mine, mine | {"layout": "".join(rows)}])


def calibrations() -> Iterator[bytes]:
    """As OpenCV writes them."""
    for extension in [".yml", ".json", ".xml"]:
        file = cv2.FileStorage(extension, cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY)
        file.write("image_width", 960)
        file.write("image_height", 540)
        file.write("camera_matrix", np.array([[700, 0, 488.0], [0, 704, 263], [0, 0, 1]]))
        file.write("distortion_coefficients", np.array([[-0.22, 0.07, 0.001, -0.0015, 0]]))
        yield file.releaseAndGetString().encode()


seeds = {
    "chain": chains(),
    "glsl": [SHADERTOY.encode(), *(song.read_bytes() for song in Path("tests/synth/songs").glob("*.glsl"))],
    "patch": (patch.read_bytes() for patch in Path("shaders/synth/patches").iterdir()),
    "payload": (np.random.default_rng(kind).bytes(24) for kind in range(64)),
    "parse": payloads(),
    "pattern": [b"0 255 128\n12 7"],
    "dictionary": dictionaries(),
    "calibration": calibrations(),
    "without-gpu": pictures(),
    "lens": pictures(),
}
for target, inputs in seeds.items():
    folder = Path(sys.argv[1], target)
    folder.mkdir(parents=True, exist_ok=True)
    for index, data in enumerate(inputs):
        (folder / f"seed-{index}").write_bytes(data)
