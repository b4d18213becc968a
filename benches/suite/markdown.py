"""Tables."""

from collections.abc import Iterable, Sequence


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
