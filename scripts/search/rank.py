"""Fits each method's chance and cost to logged attempts, and writes them into the crate.

python3 -m search.rank [--seed N] [--rounds N] [--ablate] [FOLDER...]

Each round rebuilds the crate, logs the attempts of the present ranking, made to try much harder than usual,
and fits to all logs so far. So what one fit overrates is tried, and corrected, in the next. With --ablate
nothing is written: it prints the reads and the time at other efforts, and with each method switched off.
"""

import argparse
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from scenes import Array, add_noise, defocus, draw, upright
from scenes.canvas import similarity

from .models import Chance, fit_chance, fit_log_cost
from .photos import training_half
from .printing import log_uniform, marked_on_metal, printed, random_symbol, resized
from .product import Product
from .scenery import SIDE_PX, Scene, Scenery

FITTED = Path("src/barcodes/search/fitted.rs")
EXPLORING_EFFORT = 4
CLOSE_UP_PX = (1120, 840)
Log = dict[str, Any]


def spoilt(rng: Generator, scenery: Scenery, grey: Array) -> Array:
    """A photo made smaller, turned, and photographed again."""
    scale = log_uniform(rng, 0.45, 1) * min(1, 1200 / max(grey.shape))
    grey = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    middle = np.array(grey.shape[::-1]) / 2
    turn = upright(middle, 1, rng.normal(0, 20)) @ similarity(1, -middle)
    scene = Scene(cv2.warpAffine(grey, turn[:2], grey.shape[::-1], borderMode=cv2.BORDER_REPLICATE))
    scenery.photograph(scene)
    return scene.grey


def close_up(rng: Generator, grey: Array) -> Array:
    """A part of a photo as a video shows it before the focus has settled: large, soft and grainy."""
    zoom = log_uniform(rng, 0.5, 1) * 1600 / max(grey.shape)
    middle = np.array(grey.shape[::-1]) * rng.uniform(0.4, 0.6, 2)
    view = upright(np.array(CLOSE_UP_PX) / 2, zoom, rng.normal(0, 15)) @ similarity(1, -middle)
    frame = cv2.warpAffine(grey, view[:2], CLOSE_UP_PX, borderMode=cv2.BORDER_REPLICATE)
    soft = cv2.cvtColor(defocus(frame, log_uniform(rng, 0.5, 4)), cv2.COLOR_GRAY2BGR)
    return cv2.cvtColor(add_noise(soft, rng, rng.uniform(0.5, 3)), cv2.COLOR_BGR2GRAY)


def bare_symbol(rng: Generator) -> Array:
    """A code as generators save it, with little or no margin, or on a page."""
    symbol, module_px = random_symbol(rng), rng.choice([1, 1, 1.5, 2, 3, 5])
    module_px *= 4 if symbol.format == "maxi_code" else 1
    margins = rng.choice([0, 2, 10]) if rng.random() < 0.6 else rng.integers(80, 120, (2, 2))
    paper = np.pad(255 - resized(symbol.ink, symbol.modules * module_px), margins, constant_values=255)
    return np.ascontiguousarray(np.rot90(paper, rng.choice([0, 0, 1])))


def lone_symbol(rng: Generator, scenery: Scenery) -> Array:
    """A photo of one code, up to the largest."""
    symbol = random_symbol(rng, most_characters=900)
    module_px = min(log_uniform(rng, 1.5, 9), 600 / symbol.modules.max())
    if symbol.format == "data_matrix" and symbol.modules.max() <= 32 and rng.random() < 0.6:
        metal = marked_on_metal(rng, symbol, rng.uniform(5, 12))[0]
        return spoilt(rng, scenery, np.pad(metal, rng.integers(10, 80, (2, 2)), constant_values=90))
    ink = np.pad(printed(rng, symbol, 2 * module_px), int(2 * module_px * rng.uniform(6, 20)))
    ink = np.pad(ink, ((ink.shape[1] // 5,) * 2, (0, 0)))
    return spoilt(
        rng, scenery, cv2.resize(235 - ink // 4 * 3, None, fx=0.7, fy=0.7, interpolation=cv2.INTER_AREA)
    )


def crowded(rng: Generator, scenery: Scenery) -> Array:
    """A code or two among much print, as on a pack."""
    inks = [scenery.lookalikes[index] for index in rng.integers(len(scenery.lookalikes), size=11)]
    tiles = [230 - cv2.resize(ink, (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_AREA) // 4 * 3 for ink in inks]
    tiles.insert(rng.integers(12), scenery.draw().grey)
    scene = Scene(np.block([tiles[:4], tiles[4:8], tiles[8:]]))
    scenery.photograph(scene)
    return scene.grey


def pictures(seed: int, folders: list[Path]) -> Iterator[Array]:
    rng = np.random.default_rng(seed)
    scenery = Scenery(rng, [], stock=300)
    for grey, truth in training_half(folders):
        yield grey
        # Real photos name their source. They are few, so each is also shown in several other ways.
        if "source" in truth:
            yield from (spoilt(rng, scenery, grey) for _ in range(4 if truth.get("codes") else 1))
            yield from (close_up(rng, grey) for _ in range(12 if truth.get("codes") == [] else 2))
    for index in range(25):
        for kind, objects in (("barcodes", 12), ("blurred", 4), ("packed", 6), ("rack", 12)):
            picture, _ = draw(kind, (seed, index), (1280, 960) if kind != "rack" else (400, 300), objects)
            yield cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        yield from (lone_symbol(rng, scenery) for _ in range(36))
        yield from (crowded(rng, scenery) for _ in range(8))
    for index in range(60):
        yield cv2.cvtColor(draw("packed", (seed, 100 + index), (1600, 1600))[0], cv2.COLOR_BGR2GRAY)
    yield from (scenery.draw().grey for _ in range(1000))
    yield from (close_up(rng, crowded(rng, scenery)) for _ in range(150))
    yield from (bare_symbol(rng) for _ in range(300))


def search_all(greys: list[Array], effort: float, *left_out: str) -> list[Log]:
    product = Product("search", str(effort), *left_out)
    return [product.search(grey) for grey in greys]


def fit(logs: list[Log], seed: int) -> tuple[Chance, Array]:
    for log in logs:
        # An attempt has paid if one that it led to has.
        for attempt in reversed(log["attempts"]):
            attempt["paid"] = attempt.get("paid", False) or attempt["reads"] > 0
            if attempt["paid"] and attempt["led_by"] is not None:
                log["attempts"][attempt["led_by"]]["paid"] = True
    attempts = [attempt for log in logs for attempt in log["attempts"]]
    features, methods, paid, ms = (
        np.array([a[key] for a in attempts]) for key in ("features", "method", "paid", "ms")
    )
    names = logs[0]["methods"]
    for index, name in enumerate(names):
        own = methods == index
        print(f"{name:20} {own.sum():6} attempts, {paid[own].sum():5} paid, {ms[own].sum():7.0f} ms")
    log_cost = fit_log_cost(features[~paid], methods[~paid], len(names), ms[~paid])
    return fit_chance(features, methods, len(names), paid, seed), log_cost


def source(chance: Chance, log_cost: Array, methods: list[str]) -> str:
    def row(weights: Array) -> str:
        # A float that is a multiple of 1/64 has two zero bytes, which makes the download smaller.
        return str(((weights * 64).round() / 64 + 0).tolist())

    def model(index: int, method: str) -> str:
        fields = vars(chance) | {"log_cost": log_cost}
        names = ("direct", "hidden_biases", "of_hidden", "log_cost")
        rows = "".join(f"        {name}: {row(fields[name][index])},\n" for name in names)
        return f"    // {method}\n    Model {{\n{rows}    }},\n"

    hidden = "".join(f"    {row(weights)},\n" for weights in chance.hidden_weights)
    models = "".join(model(index, method) for index, method in enumerate(methods))
    return f"""//! Written by `scripts/search/rank.py`: the weights of the models in `ranking.rs`.
#![allow(clippy::approx_constant, reason = "they are fitted")]

use super::ranking::{{FEATURES, HIDDEN_UNITS, Model}};

#[rustfmt::skip]
pub static HIDDEN_WEIGHTS: [[f32; HIDDEN_UNITS]; FEATURES] = [
{hidden}];

#[rustfmt::skip]
pub static MODELS: [Model; {len(methods)}] = [
{models}];
"""


def rebuild() -> None:
    subprocess.run(["cargo", "build", "--quiet", "--example", "fitting"], check=True)


def ablate(greys: list[Array]) -> None:
    names = search_all(greys[:1], 1)[0]["methods"]
    for effort, *left_out in [(0.25,), (1,), (4,), *((1, name) for name in names)]:
        logs = search_all(greys, effort, *map(str, left_out))
        reads, ms = sum(len(log["barcodes"]) for log in logs), sum(log["ms"] for log in logs)
        print(f"effort {effort}, without {left_out}: {reads} reads in {ms:.0f} ms", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--ablate", action="store_true")
    args = parser.parse_args()
    greys = list(pictures(args.seed, args.folders))
    if args.ablate:
        rebuild()
        return ablate(greys)
    logs: list[Log] = []
    for _ in range(args.rounds):
        rebuild()
        logs += search_all(greys, EXPLORING_EFFORT)
        FITTED.write_text(source(*fit(logs, args.seed), logs[0]["methods"]))


if __name__ == "__main__":
    main()
