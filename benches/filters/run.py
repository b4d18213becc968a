"""Every operator, Singhal's applications and a five-operator chain, beside one thread of OpenCV.

Our times run from pixels in memory to pixels in memory, so they include both transfers.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

ROOT = Path(__file__).parents[2]
sys.path[:0] = [str(ROOT / "scripts"), str(ROOT / "tests/filters")]

import references  # noqa: E402
from references import USUAL, Picture, Reference  # noqa: E402
from scenes import add_noise, clutter  # noqa: E402

ALL_SIZES = "256x256,512x512,1024x1024,1920x1080,2048x2048"
CARGO = ["cargo", "bench", "--quiet", "--profile", "release", "--bench", "filters", "--"]


def five_operators(picture: Picture) -> Picture:
    smooth = cv2.GaussianBlur(references.gray(cv2.bilateralFilter(picture, 5, 50, 3)), (0, 0), 1.5)
    return cv2.threshold(references.sobel(smooth), 40, 255, cv2.THRESH_BINARY)[1]


def five_light_operators(picture: Picture) -> Picture:
    edges = references.sobel(cv2.GaussianBlur(references.gray(picture), (0, 0), 2))
    return cv2.dilate(cv2.threshold(edges, 40, 255, cv2.THRESH_BINARY)[1], np.ones((3, 3), np.uint8))


#: OpenCV has nothing like these; the tests' references for them are NumPy, and not a fair peer.
ONLY_OURS = ["demosaic method=malvar", "zero_crossing", "enhance_edges", "radial_blur", "wgsl", "harris"]
PEERS: dict[str, Reference] = {
    **{chain: reference for chain, reference in USUAL.items() if chain not in ONLY_OURS},
    # The tests' references also reorder channels or make a mosaic, which OpenCV's users need not.
    "rgb_to_ycbcr": lambda p: cv2.cvtColor(p, cv2.COLOR_RGB2YCrCb),
    "ycbcr_to_rgb": lambda p: cv2.cvtColor(p, cv2.COLOR_YCrCb2RGB),
    "demosaic": lambda p: cv2.cvtColor(p.reshape(-1, p.shape[1])[: len(p)], cv2.COLOR_BayerRGGB2RGB),
    "histogram": lambda p: np.array(
        [cv2.calcHist([p], [channel], None, [256], [0, 256]) for channel in range(3)]
    ),
    "corners": references.harris_corners,
    "bilateral | gray | gaussian | sobel | threshold level=40": five_operators,
    "gray | gaussian sigma=2 | sobel | threshold level=40 | dilate": five_light_operators,
}


def median_ms(reference: Reference, picture: Picture) -> float:
    reference(picture)
    times: list[float] = []
    while len(times) < 3 or sum(times) < 0.06:
        start = time.perf_counter()
        reference(picture)
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def measure(size: str, jobs: list[str], program: list[str]) -> Iterator[dict[str, Any]]:
    width, height = map(int, size.split("x"))
    rng = np.random.default_rng(2)
    picture = add_noise(clutter(rng, (width, height)), rng, 3)
    with tempfile.TemporaryDirectory() as folder:
        file = f"{folder}/picture.bmp"
        cv2.imwrite(file, picture[..., ::-1])
        printed = subprocess.run([*program, file, *jobs], cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
    yield from map(json.loads, printed.splitlines())
    yield from (
        {"job": job, "who": "OpenCV", "ms": median_ms(PEERS[job], picture)} for job in jobs if job in PEERS
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=[*PEERS, *ONLY_OURS], help="chains, or 'tricks'")
    parser.add_argument(
        "--sizes", nargs="?", const=ALL_SIZES, default="1920x1080", help=f"alone: {ALL_SIZES}"
    )
    parser.add_argument("--program", help="the built benchmark, to run without Cargo")
    parser.add_argument("--json", action="store_true", help="a line for each time, instead of a table")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)

    sizes = arguments.sizes.split(",")
    table: dict[str, dict[str, list[str]]] = {}
    for size in sizes:
        for row in measure(size, arguments.jobs, [arguments.program] if arguments.program else CARGO):
            if arguments.json:
                print(json.dumps({**row, "input": size, "via": "Rust"}))
            name = row["job"] if row["who"] in ("shaderlens", "OpenCV") else f"{row['job']}: {row['who']}"
            table.setdefault(name.replace("|", "\\|"), {}).setdefault(size, []).append(f"{row['ms']:.2f}")
    if not arguments.json:
        print(f"| ms, ours / OpenCV's | {' | '.join(sizes)} |\n|{' --- |' * (len(sizes) + 1)}")
        for name, cells in table.items():
            print(f"| {name} | {' | '.join(' / '.join(cell) for cell in cells.values())} |")


if __name__ == "__main__":
    main()
