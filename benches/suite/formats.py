"""The rarer formats, one label to a picture."""

from dataclasses import dataclass
from pathlib import Path
from statistics import median

import cv2
import numpy as np
import zint
import zxingcpp
from scenes import Array, Scene, Size, Truth, clutter, paste, photograph, upright, write_set

from .markdown import speedup, table
from .programs import FULL_HD, SCENES, SEED, SETTINGS, SMALL, by_length, run, timed


@dataclass(frozen=True)
class Label:
    """What zint is given, and the text that a whole read has where that is compared."""

    name: str
    format: str
    symbology: str
    data: str
    text: str = ""
    # zxing-cpp's name for the format, if it reads it.
    peer_format: str | None = None
    # The bars under a composite's 2D part.
    primary: str = ""


GTIN = "09501101530003"
READ_BY_DEFAULT = [
    Label("DataBar Limited", "databar_limited", "DBAR_LTD", GTIN[:-1], f"01{GTIN}", "DataBarLtd"),
    Label("Telepen", "telepen", "TELEPEN", "Lens42", "Lens42", "Telepen"),
    Label("MicroPDF417", "micro_pdf417", "MICROPDF417", "LENS 2468013579", "LENS 2468013579", "MicroPDF417"),
    Label("GS1 Composite", "databar", "DBAR_OMN_CC", "[10]A1", f"01{GTIN}10A1", primary=GTIN[:-1]),
]
READ_WHEN_NAMED = [
    Label("MSI", "msi", "MSI_PLESSEY", "2468013"),
    Label("Code 11", "code_11", "CODE11", "2468-013"),
    Label("Industrial 2 of 5", "industrial_2_of_5", "C25IND", "246801"),
    Label("IATA 2 of 5", "iata_2_of_5", "C25IATA", "246801"),
    Label("Matrix 2 of 5", "matrix_2_of_5", "C25STANDARD", "246801"),
    Label("Pharmacode", "pharmacode", "PHARMA", "24680"),
    Label("Code 32", "code_32", "CODE32", "14352312", peer_format="Code32"),
    Label("PZN", "pzn", "PZN", "2758089", peer_format="PZN"),
    Label("DX film edge", "dx_film_edge", "DXFILMEDGE", "79-7/1", peer_format="DXFilmEdge"),
    Label("Aztec rune", "aztec_rune", "AZRUNE", "123", peer_format="AztecRune"),
]


def modules(label: Label) -> Array:
    symbol = zint.Symbol()
    symbol.symbology, symbol.scale, symbol.show_text = getattr(zint.Symbology, label.symbology), 0.5, False
    symbol.primary = label.primary
    symbol.encode(label.data)
    symbol.buffer()
    return np.array(symbol.bitmap)[..., 0]


def scene(label: Label, size: Size, index: int) -> Scene:
    rng = np.random.default_rng([SEED, index, *label.name.encode()])
    picture, module_px = clutter(rng, size), rng.uniform(2.5, 3.5) * (size[1] / SMALL[1]) ** 0.5
    paste(
        picture,
        modules(label),
        upright(np.array(size) / 2, module_px, rng.uniform(-20, 20)),
        quiet_modules=12,
    )
    return photograph(picture, rng), {"codes": [{"text": label.text}]}


def labels(chosen: list[Label], size: Size, count: int) -> dict[Path, Truth]:
    """`count` pictures of each."""
    scenes = [scene(label, size, index) for label in chosen for index in range(count)]
    files = write_set(SCENES / "labels", scenes, "jpg")
    return dict(zip(files, (truth for _, truth in scenes), strict=True))


def row(label: Label, size: Size, count: int) -> list[object]:
    files = list(labels([label], size, count))
    command = ["scan", "--json", "--jobs", "1", "--format", label.format]
    records = run(SETTINGS.program, *command, files[0], *files).records[1:]
    ours_ms = float(median(record["timing"]["total_ms"] for record in records))
    read = sum(any(not code.get("lacks_composite") for code in record["barcodes"]) for record in records)
    cells: list[object] = [label.name, f"{size[1]}p", ours_ms, f"{read} of {count}"]
    if label.peer_format is None:
        return [*cells, "", "", ""]
    wanted = getattr(zxingcpp.BarcodeFormat, label.peer_format)
    greys = (cv2.imread(str(file), cv2.IMREAD_GRAYSCALE) for file in files)
    theirs = [timed(zxingcpp.read_barcodes, grey, wanted) for grey in greys]
    theirs_ms = median(ms for ms, _ in theirs)
    return [
        *cells,
        theirs_ms,
        f"{sum(bool(codes) for _, codes in theirs)} of {count}",
        speedup(ours_ms, theirs_ms),
    ]


def by_format() -> str:
    """The rarer formats.

    Through Rust, with only that format asked for on both sides. One clean label among cartons, turned by up
    to 20°. A picture counts as read if it gives a code; the tests check the texts. Where zxing-cpp has no
    time, it lacks the format.
    """
    sizes, count = by_length([SMALL], [SMALL, FULL_HD], [SMALL, FULL_HD]), by_length(1, 3, 15)
    return table(
        ["format", "size", "our ms", "read", "zxing-cpp's ms", "read", "times faster"],
        (row(label, size, count) for label in READ_BY_DEFAULT + READ_WHEN_NAMED for size in sizes),
    )
