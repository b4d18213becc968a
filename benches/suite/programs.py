"""Running other programs under an outside clock, and drawing their inputs."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from pathlib import Path
from threading import Timer
from typing import Any, TypeVar

from scenes import Size, Truth, draw, write_set, write_y4m

Record = dict[str, Any]
T = TypeVar("T")

ROOT = Path(__file__).parents[2]
SCENES = ROOT / "target/bench-scenes"
# No test or tuning run uses it.
SEED = 9417
SMALL, FULL_HD = (640, 480), (1920, 1080)
FAMILY = "apriltag_36h11"
ARGUMENTS = {"barcodes": ["scan"], "markers": ["markers", "--family", FAMILY], "lines": ["lines"]}


class Length(IntEnum):
    SMOKE = 0
    USUAL = 1
    LONG = 2


@dataclass
class Settings:
    """What the command line chose."""

    length: Length = Length.USUAL
    program: Path = ROOT / "target/release/shaderlens"
    folders: list[Path] = field(default_factory=list)


SETTINGS = Settings()


def by_length(smoke: T, usual: T, long: T) -> T:
    return [smoke, usual, long][SETTINGS.length]


def timed(work: Callable[..., T], *arguments: object) -> tuple[float, T]:
    """The milliseconds that `work` takes, and its result."""
    began = time.perf_counter()
    result = work(*arguments)
    return 1000 * (time.perf_counter() - began), result


@dataclass(frozen=True)
class Run:
    """One record for each line that a program printed, and the milliseconds from its start to that line."""

    records: list[Record]
    arrivals_ms: list[float]


def run(*command: str | Path, **variables: str) -> Run:
    began, records, arrivals_ms = time.perf_counter(), [], []
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, env=os.environ | variables) as process:
        # A program that hangs must not cost the later parts their run.
        watchdog = Timer(by_length(120, 120, 1800), process.terminate)
        watchdog.daemon = True
        watchdog.start()
        for line in process.stdout or []:
            arrivals_ms.append(1000 * (time.perf_counter() - began))
            records.append(json.loads(line))
    watchdog.cancel()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Run(records, arrivals_ms)


def peak_bytes(*command: str | Path) -> int:
    """A child's peak starts at its parent's size, so a small process has to be the parent."""
    script = (
        "import resource, subprocess, sys; subprocess.check_output(sys.argv[1:]);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = int(subprocess.check_output([sys.executable, "-c", script, *command]))
    return peak * (1 if sys.platform == "darwin" else 1024)


def script(name: str, *arguments: object) -> list[Record]:
    """What a program of `benches/js` prints."""
    return run("node", f"benches/js/{name}.js", *map(str, arguments)).records


def search(job: str, files: list[Path], **variables: str) -> Run:
    return run(SETTINGS.program, *ARGUMENTS[job], "--json", "--jobs", "1", *files, **variables)


def bench(part: str, files: list[Path], *options: str) -> list[Record]:
    return run(SETTINGS.program, "bench", "--json", "--only", part, *options, *files).records


@cache
def pictures(
    kind: str, size: Size, count: int, objects: int | None = None, family: str = FAMILY
) -> dict[Path, Truth]:
    scenes = [draw(kind, [SEED, index], size, objects, family) for index in range(count)]
    folder = SCENES / f"{kind}-{size[0]}x{size[1]}-{count}-{objects or 'usual'}-{family}"
    return dict(zip(write_set(folder, scenes, "jpg"), (truth for _, truth in scenes), strict=True))


@cache
def mixed_video() -> Path:
    """A still 1080p camera on codes and markers."""
    video = SCENES / "mixed.y4m"
    SCENES.mkdir(parents=True, exist_ok=True)
    write_y4m(video, [draw("mixed", SEED, FULL_HD)[0]] * 2)
    return video
