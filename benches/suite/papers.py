"""The papers' experiments, repeated."""

from statistics import median

from .markdown import table
from .peers import time_peer
from .programs import FULL_HD, SMALL, bench, by_length, pictures

SINGHAL = ["Singhal 2010", "PowerVR SGX 530"]
# By the job that `shaderlens bench` times in its place: paper, hardware, milliseconds, what they include.
PUBLISHED = {
    "barcodes": ["Sörös 2014", "Galaxy S4", 152, "capture to saliency maps; no decoding"],
    "markers": ["Konrad 2014", "Nexus 10", 100, "10 fps from the camera; one family"],
    "video_scale": [*SINGHAL, 36, "28 fps on a video stream"],
    "cartoon": [*SINGHAL, 149, "6.7 fps on a video stream"],
    "harris": [*SINGHAL, 154, "6.5 fps on a video stream"],
    "demosaic | rgb_to_hsv | canny": [
        "ONG",
        "GeForce 6600",
        19.6,
        "both transfers; Canny without hysteresis",
    ],
}


def hough() -> str:
    """The three Hough transforms.

    The whole job at full resolution: edges, votes, peaks and fit. See [Lines](lines.md).
    """
    sides = by_length([128], [256, 1024], [256, 512, 1024, 2048])
    files = [file for side in sides for file in pictures("lines", (side, side), 1)]
    times: dict[str, list[float]] = {}
    for record in bench("hough", files):
        times.setdefault(f"`{record['job']}`", []).append(record["ms"])
    times["OpenCV"] = [median(time_peer("lines", file)["ms"] for _ in range(3)) for file in files]
    return table(["ms", *(f"{side}²" for side in sides)], ([name, *row] for name, row in times.items()))


def marker_stages() -> str:
    """Marker stages.

    Konrad's measurement, with `aruco_original` markers in a cluttered 720p frame. The first stage includes
    the GPU's share of the upload.
    """
    counts = by_length([4], [1, 4, 8, 16], [1, 4, 8, 16])
    files = [
        file for count in counts for file in pictures("markers", (1280, 720), 1, count, "aruco_original")
    ]
    times: dict[str, list[float]] = {}
    for record in bench("marker-stages", files):
        times.setdefault(record["stage"].removeprefix("marker "), []).append(record["ms"])
    return table(
        ["ms, by number of markers", *map(str, counts)], ([name, *row] for name, row in times.items())
    )


def beside_ours() -> str:
    """Beside the papers.

    Different hardware, many years apart, so these are context and not a contest. Ours run from pixels in
    memory to results in memory: codes decoded, markers of all ten default families with poses, filtered
    pictures read back.
    """
    rows = (
        [f"`{row['job']}`", row["input"], row["ms"], *PUBLISHED[row["job"]]] for row in bench("papers", [])
    )
    return table(["job", "size", "our ms", "paper", "its hardware", "its ms", "which include"], rows)


def tricks() -> str:
    """The papers' tricks for filters.

    Each beside the plain way, at 1080p and without transfers. [Inside the filters](filter-internals.md) says
    which are kept.
    """
    rows = bench("tricks", list(pictures("mixed", by_length(SMALL, FULL_HD, FULL_HD), 1)))
    return table(["job", "way", "ms"], ([row["job"], row["way"], row["ms"]] for row in rows))
