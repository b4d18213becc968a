"""Time against pixels, on logarithmic axes, as SVG."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil, floor, log10

import numpy as np

WIDTH, HEIGHT = 300, 330
LEFT, RIGHT, TOP, BOTTOM = 62, 280, 36, 226
OURS, THEIRS = "#08753f", "#c2570c"


@dataclass(frozen=True)
class Curve:
    name: str
    is_ours: bool
    is_dashed: bool
    ms: list[float]


def text(x: float, y: float, words: str, anchor: str = "middle", size: int = 11) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" font-size="{size}">{words}</text>'


def panel(title: str, curves: list[Curve], ticks: dict[str, int], decades: range) -> Iterator[str]:
    pixels = np.log10(list(ticks.values()))
    xs = np.interp(pixels, pixels[[0, -1]], [LEFT, RIGHT])

    def y_of(ms: float) -> float:
        return float(np.interp(log10(ms), [decades[0], decades[-1]], [BOTTOM, TOP]))

    yield text((LEFT + RIGHT) / 2, 20, title, size=14)
    for ms in (10**decade for decade in decades):
        yield f'<path d="M{LEFT} {y_of(ms):.0f}H{RIGHT}" stroke="#d9dee4"/>'
        yield text(LEFT - 8, y_of(ms) + 4, f"{ms} ms", "end")
    # The last two sizes are close together, so their names lean apart.
    for x, name, shift in zip(xs, ticks, [0] * (len(ticks) - 2) + [-6, 3], strict=True):
        yield text(x + shift, BOTTOM + 18, name)
    for index, curve in enumerate(curves):
        dashes = ' stroke-dasharray="5 4"' if curve.is_dashed else ""
        pen = f'fill="none" stroke="{OURS if curve.is_ours else THEIRS}" stroke-width="2"{dashes}'
        points = " ".join(f"{x:.0f} {y_of(ms):.0f}" for x, ms in zip(xs, curve.ms, strict=True))
        key_y = BOTTOM + 42 + 16 * index
        yield f'<path d="M{points} M{LEFT} {key_y}h24" {pen}/>'
        yield text(LEFT + 32, key_y + 4, curve.name, "start")


def plot(panels: dict[str, list[Curve]], ticks: dict[str, int]) -> str:
    times = [log10(ms) for curves in panels.values() for curve in curves for ms in curve.ms]
    decades = range(floor(min(times)), ceil(max(times)) + 1)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH * len(panels) + 10} {HEIGHT}">',
        "<title>Time for a picture against its size</title>",
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for index, (title, curves) in enumerate(panels.items()):
        lines += [f'<g transform="translate({WIDTH * index})" font-family="sans-serif">']
        lines += [*panel(title, curves, ticks, decades), "</g>"]
    return "\n".join([*lines, "</svg>\n"])
