"""One set of pictures through each interface, beside the peers."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import median

from .markdown import speedup
from .peers import PEERS, time_peer
from .programs import Record, by_length, script, search

HEADER = ["through", "our ms", "peer", "peer's ms", "times faster"]


@dataclass(frozen=True)
class Entry:
    """One program's median time, and what it found in each picture."""

    who: str
    ms: float
    answers: list[list[Record]]


@dataclass(frozen=True)
class Race:
    via: str
    ours: Entry
    peer: Entry

    def cells(self) -> list[object]:
        return [self.via, self.ours.ms, self.peer.who, self.peer.ms, speedup(self.ours.ms, self.peer.ms)]


def entry(who: str, records: list[Record], key: str = "ms") -> Entry:
    return Entry(who, median(record[key] for record in records), [record["found"] for record in records])


def native(job: str, files: list[Path]) -> list[Race]:
    """Both sides see the first picture once before they are timed."""
    printed = search(job, [files[0], *files])
    ours = [
        {"found": record[job], "ms": record["timing"]["total_ms"], "file_ms": after - before}
        for record, (before, after) in zip(printed.records[1:], pairwise(printed.arrivals_ms), strict=True)
    ]
    theirs = [time_peer(job, file) for file in [files[0], *files]][1:]
    return [
        Race(via, entry("shaderlens", ours, key), entry(PEERS[job][0], theirs, key))
        for via, key in [("Rust", "ms"), ("command line", "file_ms")]
    ]


def in_javascript(via: str, records: list[Record]) -> Race:
    names = dict.fromkeys(record["who"] for record in records)
    ours, *peers = (entry(who, [record for record in records if record["who"] == who]) for who in names)
    return Race(via, ours, min(peers, key=lambda peer: peer.ms))


def races(job: str, files: list[Path]) -> list[Race]:
    warm_up_ms = by_length(0, 1000, 2000)
    found = [*native(job, files), in_javascript("browser", script("search", job, warm_up_ms, *files))]
    # Node has no GPU.
    if job == "barcodes":
        found.append(in_javascript("Node", script("node-search", warm_up_ms, *files)))
    return found
