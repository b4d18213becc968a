"""Each job beside its fastest peer: on drawn pictures, and on folders of other pictures."""

import json
from collections.abc import Iterator
from pathlib import Path

from scenes import Size, Truth

from .formats import READ_BY_DEFAULT, labels
from .markdown import table
from .peers import hits
from .programs import ARGUMENTS, FAMILY, FULL_HD, SETTINGS, SMALL, Record, by_length, pictures
from .timing import HEADER, Entry, races

NAMES = {SMALL: "480p", FULL_HD: "1080p", (3840, 2160): "4K", (4000, 3000): "12 MP"}
FOUND = "found, ours and peer's"


def rows(job: str, truths: dict[Path, Truth], size: Size) -> Iterator[list[object]]:
    def tally(entry: Entry) -> list[bool]:
        pairs = zip(truths.values(), entry.answers, strict=True)
        return [hit for truth, answer in pairs for hit in hits(job, truth, answer, size)]

    for race in races(job, list(truths)):
        ours, theirs = sum(tally(race.ours)), sum(tally(race.peer))
        yield [
            *race.cells(),
            f"{ours if ours >= theirs else f'**{ours}**'} and {theirs} of {len(tally(race.ours))}",
        ]


def by_size() -> str:
    """Still pictures.

    Markers are `apriltag_36h11`. OpenCV finds lines with Canny and `HoughLines` in steps of 0.25°; a line
    counts as found within 2 pixels of 1080p at both ends. Of several peers, the fastest is listed.

    | through | our time | the peer's time |
    | --- | --- | --- |
    | Rust | `Lens::detect` on decoded pixels, with upload and readback | its call on grey pixels |
    | command line | from one JPEG's result to the next, by an outside clock | decoding and its call |
    | browser | `lens.detect` on `ImageData`, with the worker's messages | its call on the same |
    | Node | `lens.detect` on a JPEG's bytes | its call on the same bytes |
    """
    counts = by_length(
        {SMALL: 1}, {SMALL: 9, FULL_HD: 7, (4000, 3000): 3}, dict(zip(NAMES, [25, 25, 9, 9], strict=True))
    )
    return table(
        ["job", "size", *HEADER, FOUND],
        (
            [job, NAMES[size], *row]
            for job in ARGUMENTS
            for size, count in counts.items()
            for row in rows(job, pictures(job, size, count), size)
        ),
    )


def hard_scenes() -> str:
    """Harder barcodes.

    At 1080p, timed as the still pictures are. `blurred` is EAN-13 out of focus by 0.6 to 1.2 modules,
    `packed` is twelve codes a few modules apart, and `rack` is 48 Data Matrix codes on the ends of tubes.
    `rarer formats` is one DataBar Limited, Telepen, MicroPDF417 or GS1 Composite, which counts only with its
    2D part.
    """
    size, count = by_length(SMALL, FULL_HD, FULL_HD), by_length(1, 5, 25)
    sets = {kind: pictures(kind, size, count) for kind in by_length([], *[["blurred", "packed", "rack"]] * 2)}
    sets["rarer formats"] = labels(READ_BY_DEFAULT, size, by_length(1, 2, 6))
    return table(
        ["scene", *HEADER, FOUND],
        ([name, *row] for name, truths in sets.items() for row in rows("barcodes", truths, size)),
    )


def job_of(truth: Record) -> str | None:
    """None for a family of markers that not every peer reads."""
    if "markers" in truth:
        return "markers" if all(marker["family"] == FAMILY for marker in truth["markers"]) else None
    return "barcodes" if "codes" in truth else "lines"


def of_folders() -> str:
    """Other pictures.

    The folders that were given with `--folders`, timed as the still pictures are. They are not in the
    repository; the jobs' own pages describe, credit and score them. OpenCV's barcode reader is left out: it
    knows only EAN and UPC.
    """
    found = []
    for folder in SETTINGS.folders:
        truths = [json.loads(line) for line in (folder / "truth.jsonl").read_text().splitlines()]
        for job in ARGUMENTS:
            if files := [folder.absolute() / truth["file"] for truth in truths if job_of(truth) == job]:
                found += [[job, f"{folder.name}, {len(files)}", *race.cells()] for race in races(job, files)]
    return table(["job", "pictures", *HEADER], found)
