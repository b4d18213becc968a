"""The main table: each job, size and interface beside its fastest peer."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import median

from scenes import Size

from .markdown import speedup, table
from .peers import PEERS, hits, time_peer
from .plot import Curve, plot
from .programs import ARGUMENTS, FULL_HD, ROOT, Record, pictures, run, search

# With the number of pictures of each.
SIZES = {(640, 480): 9, FULL_HD: 7, (3840, 2160): 3, (4000, 3000): 3}
NAMES = dict(zip(SIZES, ["480p", "1080p", "4K", "12 MP"], strict=True))


@dataclass(frozen=True)
class Score:
    who: str
    ms: float
    found: int
    total: int


@dataclass(frozen=True)
class Row:
    job: str
    size: Size
    via: str
    ours: Score
    peer: Score


def score(who: str, job: str, size: Size, answers: list[list[Record]], times_ms: list[float]) -> Score:
    truths = pictures(job, size, SIZES[size]).values()
    found = [
        hit for truth, answer in zip(truths, answers, strict=True) for hit in hits(job, truth, answer, size)
    ]
    return Score(who, median(times_ms), sum(found), len(found))


def files_of(job: str, size: Size) -> list[Path]:
    return list(pictures(job, size, SIZES[size]))


def native(job: str, size: Size) -> Iterator[Row]:
    """Both sides see the first picture once before they are timed."""
    files = files_of(job, size)
    ours = search(job, [files[0], *files])
    theirs = [time_peer(job, file) for file in [files[0], *files]][1:]
    library_ms = [record["timing"]["total_ms"] for record in ours.records[1:]]
    file_ms = [after - before for before, after in pairwise(ours.arrivals_ms)]
    for via, ours_ms, key in [("Rust", library_ms, "ms"), ("command line", file_ms, "file_ms")]:
        our = score("shaderlens", job, size, [record[job] for record in ours.records[1:]], ours_ms)
        peer = score(PEERS[job][0], job, size, [r["found"] for r in theirs], [r[key] for r in theirs])
        yield Row(job, size, via, our, peer)


def in_browser(job: str) -> Iterator[Row]:
    files = [file for size in SIZES for file in files_of(job, size)]
    records = run("node", "benches/browser/search.js", job, *files).records
    for size in SIZES:
        scores = []
        for who in dict.fromkeys(record["who"] for record in records):
            runs = [r for r in records if r["who"] == who and Path(r["file"]) in files_of(job, size)]
            scores.append(score(who, job, size, [r["found"] for r in runs], [r["ms"] for r in runs]))
        yield Row(job, size, "JavaScript", scores[0], min(scores[1:], key=lambda peer: peer.ms))


def curves(rows: list[Row]) -> Iterator[Curve]:
    for via, is_dashed in [("Rust", False), ("JavaScript", True)]:
        chosen = [row for row in rows if row.via == via]
        yield Curve(f"shaderlens, {via}", True, is_dashed, [row.ours.ms for row in chosen])
        yield Curve(chosen[-1].peer.who, False, is_dashed, [row.peer.ms for row in chosen])


def section() -> str:
    rows = {
        job: [*(row for size in SIZES for row in native(job, size)), *in_browser(job)] for job in ARGUMENTS
    }
    ticks = {name: width * height for (width, height), name in NAMES.items()}
    (ROOT / "docs/performance.svg").write_text(plot({job: list(curves(rows[job])) for job in rows}, ticks))

    def cells(row: Row) -> list[object]:
        ours, peer = row.ours, row.peer
        found = f"{ours.found}" if ours.found >= peer.found else f"**{ours.found}**"
        times = [ours.ms, peer.who, peer.ms, speedup(ours.ms, peer.ms)]
        return [row.job, NAMES[row.size], row.via, *times, f"{found} and {peer.found} of {ours.total}"]

    header = [
        "job",
        "size",
        "through",
        "our ms",
        "peer",
        "peer's ms",
        "times faster",
        "found, ours and peer's",
    ]
    in_order = (row for job in rows for size in SIZES for row in rows[job] if row.size == size)
    return table(header, map(cells, in_order))
