"""Many pages through the command line."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import cv2
from PIL import Image

from .markdown import beside_peers
from .peers import zxing
from .programs import FULL_HD, SCENES, SETTINGS, SMALL, Record, by_length, pictures, run, timed

DISTINCT_PAGES = 4


def write(folder: Path, count: int) -> dict[str, Path]:
    drawn = list(pictures("barcodes", by_length(SMALL, FULL_HD, FULL_HD), DISTINCT_PAGES))
    files = [drawn[index % len(drawn)] for index in range(count)]
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "photos").mkdir(parents=True)
    for index, file in enumerate(files):
        shutil.copy(file, folder / f"photos/{index:04}.jpg")
    first, *rest = (Image.open(file).convert("L") for file in files)
    first.save(folder / "pages.tif", save_all=True, append_images=rest, compression="tiff_lzw")
    first.save(folder / "pages.pdf", save_all=True, append_images=rest, resolution=300)
    return {
        "a folder of JPEGs": folder / "photos",
        "a TIFF": folder / "pages.tif",
        "a PDF": folder / "pages.pdf",
    }


def peer_reads(path: Path) -> int:
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return sum(
        len(zxing(page))
        for file in files
        for page in cv2.imreadmulti(str(file), flags=cv2.IMREAD_GRAYSCALE)[1]
    )


def records(count: int) -> Iterator[Record]:
    for job, path in write(SCENES / "documents", count).items():
        row = {"job": job, "input": f"{count} pages", "via": "command line"}
        ms, printed = timed(run, SETTINGS.program, "scan", "--json", path)
        reads = sum(len(record["barcodes"]) for record in printed.records)
        yield {**row, "who": "shaderlens", "ms": ms, "note": f"{reads} codes read"}
        if path.suffix != ".pdf":
            ms, reads = timed(peer_reads, path)
            yield {**row, "who": "OpenCV and zxing-cpp", "ms": ms, "note": f"the peer read {reads}"}


def many_pages() -> str:
    """Folders and documents.

    One run of `shaderlens scan` on pages of 1080p, from its start to its end and **on all cores**. The peer
    has one core, no start to pay for, and no PDF reader.
    """
    return beside_peers(record for count in by_length([2], [2, 20], [2, 200]) for record in records(count))
