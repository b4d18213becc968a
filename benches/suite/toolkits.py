"""Tables from the filters' and the synth's own benchmarks, which print a record for each time."""

import sys

from .markdown import number, speedup, table
from .programs import Record, run


def beside_peers(records: list[Record]) -> str:
    """A row for each job and input, with every peer's time, and the ratio to the fastest."""
    groups: dict[tuple[str, str], list[Record]] = {}
    for record in records:
        groups.setdefault((record["job"], record["input"]), []).append(record)
    rows = []
    for (job, given), group in groups.items():
        ours = next((record for record in group if record["who"] == "shaderlens"), group[0])
        peers = sorted((record for record in group if record is not ours), key=lambda record: record["ms"])
        others = ", ".join(f"{peer['who']} {number(peer['ms'])}" for peer in peers)
        ratio = speedup(ours["ms"], peers[0]["ms"]) if peers else ""
        rows.append([job, given, float(ours["ms"]), others, ratio, ours.get("note", "")])
    header = ["job", "input", "our ms", "peers' ms", "times faster", "note"]
    columns = len(header) if any(row[-1] for row in rows) else -1
    return table(header[:columns], (row[:columns] for row in rows))


def filters() -> str:
    native = beside_peers(run(sys.executable, "benches/filters/run.py", "--json").records)
    browser = beside_peers(run("node", "benches/filters/browser.js", "--json").records)
    return f"In Rust:\n\n{native}\n\nIn Chromium:\n\n{browser}"


def synth() -> str:
    return beside_peers(run("node", "benches/synth.js", "--json").records)
