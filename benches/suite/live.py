"""A live camera, and a first start on a mobile network."""

from collections.abc import Iterator
from statistics import mean

import numpy as np
from scenes import Array, draw, write_y4m

from .clips import approach, seconds, shelf, tripod
from .markdown import table
from .programs import FULL_HD, SCENES, SEED, Record, by_length, pictures, script

FORMATS = ["ean_13", "qr_code", "code_128", "data_matrix"]


def play(frames: Iterator[Array], job: str, backends: list[str], text: str = "") -> dict[str, Record]:
    video = SCENES / "clip.y4m"
    SCENES.mkdir(parents=True, exist_ok=True)
    write_y4m(video, frames)
    records = script("live", video, job, ",".join(backends), seconds(), text)
    video.unlink()
    return {record["who"]: record for record in records}


def barcodes() -> str:
    """Barcodes on a live camera.

    `benches/suite/clips.py` films a drawn shelf as a hand-held phone would: it swings in from afar while its
    focus lags. Chromium plays each clip of 3 s at 1080p as its camera. A clip that is not read counts as 3 s.
    CPU time is that of the page and its workers, less that of playing the clip unscanned; the GPU's process
    is left out. It is taken with no code in view, from a moving camera and from one that stands still.
    """
    backends, plays = by_length(["auto"], ["auto"], ["auto", "webgl2", "webgpu"]), []
    for index, format_name in enumerate(by_length(FORMATS[:1], FORMATS * 2, FORMATS * 6)):
        rng = np.random.default_rng([SEED, index])
        picture, text = shelf(rng, format_name)
        plays.append(play(approach(picture, rng), "barcodes", backends, text))
    empty = shelf(rng, None)[0]
    idle = [play(frames, "barcodes", backends) for frames in (approach(empty, rng), tripod(empty, rng))]
    rows: list[list[object]] = []
    for who in plays[0]:
        own = [records[who] for records in plays]
        rate = sum(record["frames"] for record in own) / sum(record["seconds"] for record in own)
        read = f"{sum(record['isRead'] for record in own)} of {len(own)}"
        mean_seconds = f"{mean(record['seconds'] for record in own):.2f}"
        rows.append([who, read, mean_seconds, rate, *(float(each[who]["cpuMsPerSecond"]) for each in idle)])
    header = ["program", "clips read", "seconds to the read", "frames a second"]
    return table([*header, "CPU ms a second, moving", "and still"], rows)


def shapes() -> str:
    """Markers and lines on a live camera.

    A still 1080p camera at 30 frames a second. CPU time is taken as for barcodes, so a software GPU's is left
    out.
    """
    rows: list[list[object]] = []
    for job in ["markers", "lines"]:
        for who, record in play(iter([draw(job, SEED, FULL_HD)[0]] * 2), job, ["webgl2"]).items():
            rate = record["frames"] / record["seconds"]
            rows.append([job, who, rate, record["cpuMsPerSecond"] / rate if rate else "", record["found"]])
    return table(["job", "program", "frames a second", "CPU ms a frame", "found in the last frame"], rows)


def mobile_start() -> str:
    """A first visit on 4G.

    From importing the library to the first barcode, over 9 Mbit/s with a round trip of 60 ms and nothing
    cached.
    """
    file = next(iter(pictures("barcodes", (1280, 720), 1, 1)))
    rows = [
        [record["who"], round(record["ms"]), round(record["bytes"] / 1000), record["requests"]]
        for record in script("mobile-start", by_length(1, 3, 9), file)
    ]
    return table(["program", "import to first result, ms", "KB downloaded", "requests"], rows)
