"""Tables."""

from collections.abc import Iterable, Sequence
from typing import Any


def number(value: float) -> str:
    return f"{value:.{2 if value < 1 else 1 if value < 100 else 0}f}"


def speedup(ours_ms: float, theirs_ms: float) -> str:
    """How many times faster we are; bold where we lose."""
    ratio = theirs_ms / ours_ms
    return number(ratio) if ratio >= 1 else f"**{ratio:.2g}**"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def cell(value: object) -> str:
        return number(value) if isinstance(value, float) else str(value).replace("|", "\\|")

    return "\n".join(f"| {' | '.join(map(cell, row))} |" for row in [header, ["---"] * len(header), *rows])


def beside_peers(records: Iterable[dict[str, Any]], unit: str = "ms") -> str:
    """A row for each job, input and way in, with every peer's time, and the ratio to the fastest.

    A record has those three as `job`, `input` and `via`, then `who`, its time under `unit`, and maybe a
    `note`.
    """
    groups: dict[tuple[str, str, str], list[dict[str, Any]]] = {}
    for record in records:
        groups.setdefault((record["job"], record["input"], record["via"]), []).append(record)
    rows = []
    for key, group in groups.items():
        ours = next(record for record in group if record["who"] == "shaderlens")
        peers = sorted((record for record in group if record is not ours), key=lambda record: record[unit])
        others = ", ".join(f"{peer['who']} {number(peer[unit])}" for peer in peers)
        ratio = speedup(ours[unit], peers[0][unit]) if peers else ""
        notes = "; ".join(record["note"] for record in [ours, *peers] if "note" in record)
        rows.append([*key, float(ours[unit]), others, ratio, notes])
    header = ["job", "input", "through", f"our {unit}", f"peers' {unit}", "times faster", "note"]
    columns = len(header) if any(row[-1] for row in rows) else -1
    return table(header[:columns], (row[:columns] for row in rows))
