"""What a frame costs besides time, what the worst frames cost, and what starting costs."""

import os
import platform
from pathlib import Path
from statistics import median

from .markdown import number, table
from .programs import (
    ARGUMENTS,
    FULL_HD,
    SETTINGS,
    SMALL,
    Record,
    bench,
    by_length,
    mixed_video,
    peak_bytes,
    pictures,
    script,
    search,
)

WORST_KINDS = ["stripes", "checkerboard", "noise"]
MEGABYTE = 2**20


def machine() -> str:
    device = bench("device", [])[0]
    cpu_info = Path("/proc/cpuinfo")
    names = (
        [line for line in cpu_info.read_text().splitlines() if "model name" in line]
        if cpu_info.exists()
        else []
    )
    processor = names[0].partition(": ")[2] if names else platform.processor()
    kind = "a **software GPU** that shares them" if device["is_software"] else "a GPU"
    gpu = f"{device['gpu']} through {device['backend']}"
    return f"{os.cpu_count()} cores of {processor} and {kind}: {gpu}"


def warm_timing(job: str, files: list[Path]) -> Record:
    """Each figure's median, after a first picture that is not counted."""
    timings = [record["timing"] for record in search(job, [files[0], *files]).records[1:]]
    return {key: median(timing[key] for timing in timings) for key in timings[0]}


def frames() -> str:
    """What a frame costs.

    At 1080p, through Rust. These counts predict a phone better than a desktop's clock does. Frames full of
    stripes, checks or noise should take at most three times as long as usual ones. CPU time leaves out only
    the time inside wgpu. Fragments are the texels of the passes' results, and each wait is a round trip to
    the GPU. Barcodes have no passes where the lens locates them on the CPU, as it does with a software GPU.
    """
    rows, size = [], by_length(SMALL, FULL_HD, FULL_HD)
    for job in ARGUMENTS:
        usual = warm_timing(job, list(pictures(job, size, by_length(1, 7, 25))))
        worst = {
            kind: warm_timing(job, list(pictures(kind, size, 1)) * by_length(1, 3, 9)) for kind in WORST_KINDS
        }
        for kind, cost in {"usual": usual, **worst}.items():
            times = [cost["total_ms"], cost["total_ms"] / usual["total_ms"], cost["cpu_ms"]]
            work = [
                cost["passes"],
                cost["fragments"] / 1e6,
                cost["readback_bytes"] / 1024,
                cost["round_trips"],
            ]
            rows.append([job, kind, *times, *work])
    header = [
        "job",
        "frame",
        "ms",
        "times usual",
        "CPU ms",
        "passes",
        "million fragments",
        "KB read back",
        "waits",
    ]
    return table(header, rows)


def passes() -> str:
    """Each pass.

    The GPU's own clock, from timestamp queries, on one 1080p picture of codes and markers. A pass is named by
    the shaders that are fused into it. Barcodes go through the shaders here, even where the lens would choose
    the CPU.
    """
    rows = bench("passes", list(pictures("mixed", by_length(SMALL, FULL_HD, FULL_HD), 1)))
    columns = ["job", "pass", "texels", "ms"]
    return table(columns, ([row.get(column, "") for column in columns] for row in rows))


def growth() -> str:
    """Growth with the number of objects.

    Ten times the objects should take at most ten times as long. At 4K, where a hundred codes are still
    readable.
    """
    rows, size, count = [], by_length(SMALL, (3840, 2160), (3840, 2160)), by_length(1, 1, 5)
    for job in ARGUMENTS:
        few, many = (warm_timing(job, list(pictures(job, size, count, objects)) * 3) for objects in [10, 100])
        rows.append([job, few["total_ms"], many["total_ms"], many["total_ms"] / few["total_ms"]])
    return table(["job", "ms for 10 objects", "ms for 100", "times as long"], rows)


def main_thread() -> str:
    """The page's main thread.

    Its own work for each frame of a 1080p camera, while it scans and draws highlights.
    """
    (cost,) = script("main-thread", mixed_video(), by_length(1, 4, 20))
    return table(["ms in script", "ms with style and paint"], [[cost["scriptMs"], cost["allMs"]]])


def start() -> str:
    """Starting, and memory.

    From starting the program, or importing the library in a new browser, to the first result on a 1080p
    picture. A first start compiles every shader; a later one finds them in Mesa's cache. Downloads come from
    localhost. Resident memory includes a software GPU's textures and its compiler.
    """
    file = next(iter(pictures("mixed", FULL_HD, 1)))
    rows: list[list[object]] = []
    for job in by_length(["barcodes"], [*ARGUMENTS], [*ARGUMENTS]):
        cold = search(job, [file], MESA_SHADER_CACHE_DISABLE="true")
        memory = f"{number(peak_bytes(SETTINGS.program, *ARGUMENTS[job], file) / MEGABYTE)} resident"
        again = search(job, [file])
        rows.append(["command line", job, cold.arrivals_ms[0], again.arrivals_ms[0], "", memory])
    programs = [("shaderlens", "barcodes"), ("zxing-wasm", "barcodes"), ("shaderlens", "markers")]
    more = [("OpenCV.js", "markers"), ("shaderlens", "lines"), ("shaderlens", "all three")]
    for who, job in by_length(programs[:1], programs + more[:1], programs + more):
        (record,) = script("start", who, job, file)
        memory = " + ".join(f"{number(size / MEGABYTE)} {name}" for name, size in record["memory"].items())
        times = [float(record["firstMs"]), float(record["laterMs"])]
        rows.append([who, job, *times, round(record["gzipBytes"] / 1000), memory])
    return table(
        ["program", "job", "first start, ms", "later start, ms", "download, KB gzipped", "memory, MB"], rows
    )
