"""Fits the weights of the 1D readers' evidence to damaged codes, and measures the error rate that follows.

    python3 scripts/calibrate_bars.py [--count 100000] [--held-out 100000] [--seed 1] [--write] [--exhaustive]

zint encodes the labels. src/barcodes/linear/calibration damages and reads them, and logs every reading that
passes its check characters, with its doubts. The rule is fitted to --count codes, and the report is on
--held-out others, from the next seed. --write stores the rule. --exhaustive also says what each step reads
that no other does. Which steps a code gets depends a little on the stored weights, so after a large change,
run it twice.
"""

import argparse
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from bar_labels import NAMED_KINDS, write_labels
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
EVIDENCE = Path("src/barcodes/linear/evidence")
RIGHT, WRONG = 1, 0
FITS = 3
# The share of pictures that a rule fitted to half of the codes may read wrongly. One fitted to all errs less.
WRONG_RATE = 2e-4
# How hard weights are drawn to 0, and a format's bits to the mean. Few wrong readings look right, and with
# less pull a weight follows one or two of them.
WEIGHT_PULL, FORMAT_PULL = 1.2, 1.5

# Any few bars of a Pharmacode are another, so by its odds none would ever be read, and a DX code is too short
# to prove much. Whoever names them gets them all the same, and the report shows what that costs.
ALLOWED_BITS = {"Pharmacode": 7, "DxFilmEdge": 2}
# Glare on blurred bars turns these into other products' numbers, too seldom for the fit to learn it.
ALLOWED_BITS |= {"Ean8": -1, "UpcE": -2}

# The doubts that each way of being wrong starts from. The fit may use any other, except in the way of
# votes: those reads have no other doubts, and too few are wrong to keep a way to themselves.
VOTES = "a character that few rows voted for"
WAYS = {
    "a mismeasured character": "Measured WorstResidual Ambiguity ScaleStep UnevenGaps",
    VOTES: "Voted Dissent FewVotes",
    "a blurred character": "Modelled Misfit HeavyBlur NearRival ValidRival Repair",
    "hidden bars": "WorstError WorstMiss LostEdges UnlikeRows Glare Fade Thin",
    "a piece of a longer symbol": "BarsNear BarsFar LostBeside MarginGlare MarginTone EndFade",
    "other print": "Short Incoherent Inverted NarrowMargin LengthError MeanResidual",
    "a measurement that nothing confirms": "Unconfirmed Unsupported Contradicted Ambiguity Outlier",
}


@dataclass
class Log:
    """Every candidate, and the codes that they came from."""

    code: NDArray[np.int64]
    step: NDArray[np.int64]
    format: NDArray[np.int64]
    verdict: Floats
    check_bits: Floats
    doubts: Floats
    damage: NDArray[np.int64]
    kind: NDArray[np.str_]
    times: Floats
    steps: list[str]
    formats: list[str]
    damages: list[str]

    def is_default(self) -> Mask:
        """For each code, whether it is read with the default formats."""
        return ~np.isin(self.kind, NAMED_KINDS)


@dataclass
class Rule:
    format_bits: Floats
    weights: Floats

    def ways(self, log: Log, rows: Mask | NDArray[np.int64]) -> Floats:
        bits: Floats = self.format_bits[log.format[rows]] - log.doubts[rows] @ self.weights
        return bits + log.check_bits[rows, None]

    def evidence(self, log: Log, rows: Mask) -> Floats:
        odds = np.exp2(-np.clip(self.ways(log, rows), -60, 60))
        bits: Floats = -np.log2(odds.sum(1))
        return bits


def doubt_names() -> list[str]:
    source = (EVIDENCE / "mod.rs").read_text()
    return re.findall(r"^    (\w+),$", source[: source.index("const TRANSIENT")], re.MULTILINE)


def still_bits() -> float:
    return float(re.findall(r"STILL_BITS: f32 = ([\d.]+)", Path("src/barcodes/evidence.rs").read_text())[0])


def load(folder: Path) -> Log:
    def table(name: str, columns: int) -> Floats:
        return np.fromfile(folder / name, np.float32).reshape(-1, columns)

    rows, codes = table("candidates", 5 + len(doubt_names())), table("codes", 2)
    code, step, format_ = rows[:, :3].T.astype(np.int64)
    lines = (folder / "labels.tsv").read_text().splitlines()
    kinds = np.array([line.split("\t")[1].split(":")[0] or "none" for line in lines])
    steps, formats, damages = (line.split("\t") for line in (folder / "names.tsv").read_text().split("\n"))
    label, damage = codes.T.astype(np.int64)
    facts = rows[:, 3], rows[:, 4], np.ascontiguousarray(rows[:, 5:])
    return Log(code, step, format_, *facts, damage, kinds[label], table("steps", 3), steps, formats, damages)


def fit(log: Log, rows: Mask, rounds: int = 2500) -> Rule:
    """Maximum likelihood by Adam, with no weight below 0. A format's bits are drawn towards the mean."""
    rng, names = np.random.default_rng(0), doubt_names()
    wrong, right = (np.flatnonzero(rows & (log.verdict == verdict)) for verdict in (WRONG, RIGHT))
    start = [[2.0 if name in doubts.split() else 0.05 for doubts in WAYS.values()] for name in names]
    values = [np.array(start, np.float32), np.full(len(WAYS), 14, np.float32)]
    values.append(np.zeros((len(log.formats), len(WAYS)), np.float32))
    is_votes = np.array([way == VOTES for way in WAYS])
    limits = np.where(is_votes & (values[0] < 1), 0, np.inf)
    moments = [[np.zeros_like(value), np.zeros_like(value)] for value in values]
    half, total = 1024, len(wrong) + len(right)
    is_wrong = np.repeat(np.array([1, 0], np.float32), half)
    shares = np.repeat(np.array([len(wrong), len(right)], np.float32) / total / half, half)
    one_hot = np.eye(len(log.formats), dtype=np.float32)
    for turn in range(1, rounds + 1):
        batch = np.concatenate([rng.choice(wrong, half), rng.choice(right, half)])
        odds = np.exp2(-np.clip(Rule(values[1] + values[2], values[0]).ways(log, batch), -40, 40))
        summed = odds.sum(1)
        by_bits = ((is_wrong - summed / (1 + summed)) * shares / summed)[:, None] * odds
        gradients = [
            (0.1 + WEIGHT_PULL * values[0] * ~is_votes) / total - log.doubts[batch].T @ by_bits,
            by_bits.sum(0),
            one_hot[log.format[batch]].T @ by_bits + FORMAT_PULL * values[2] / total,
        ]
        for value, gradient, (first, second) in zip(values, gradients, moments, strict=True):
            first += 0.1 * (gradient - first)
            second += 0.01 * (gradient**2 - second)
            value -= 0.12 * (1.02 - turn / rounds) * first / (np.sqrt(second / (1 - 0.99**turn)) + 1e-9)
        np.clip(values[0], 0, limits, out=values[0])
    allowed = np.array([[ALLOWED_BITS.get(name, 0)] for name in log.formats], np.float32)
    return Rule((values[1] + values[2] + allowed).round(1), values[0].round(1))


def bagged(log: Log, rows: Mask) -> Rule:
    """The mean odds of rules that each leave out some codes. Few wrong readings look right, so one fit can
    overlook a kind of them; in the mean of odds, the fit that doubts a reading most decides."""
    rules = [fit(log, rows & (log.code // 2 % FITS != part)) for part in range(FITS)]
    format_bits = np.hstack([rule.format_bits for rule in rules]) + np.float32(np.log2(FITS))
    return Rule(format_bits.round(1), np.hstack([rule.weights for rule in rules]))


def outcomes(log: Log, believed: Mask) -> tuple[Mask, Mask, NDArray[np.int64]]:
    """For each code, whether the first step to believe anything was right, or wrong; and that step."""
    first = np.full(len(log.damage), len(log.steps))
    np.minimum.at(first, log.code[believed], log.step[believed])
    taken = believed & (log.step == first[log.code])
    right, wrong = (
        np.bincount(log.code[taken & (log.verdict == verdict)], minlength=len(first)) > 0
        for verdict in (RIGHT, WRONG)
    )
    return right, wrong, first


def calibrated(log: Log) -> Rule:
    """The rule for all of `log`, less the bits that keep each half to WRONG_RATE under the other's rule."""
    evidence, is_odd = np.zeros(len(log.code), np.float32), log.code % 2 == 1
    for half in (is_odd, ~is_odd):
        evidence[half] = bagged(log, ~half).evidence(log, half)
    bar, is_default = still_bits(), log.is_default()
    margin = next(
        bits
        for bits in np.arange(0, 8, 0.1, dtype=np.float32)
        if outcomes(log, evidence >= bar + bits)[1][is_default].mean() <= WRONG_RATE
    )
    print(f"Fitted to {len(log.damage)} pictures, with a margin of {margin:.1f} bits.")
    rule = bagged(log, is_odd | ~is_odd)
    # The rate is that of the default formats, and so is the margin.
    rule.format_bits[np.unique(log.format[is_default[log.code]])] -= margin
    return rule


def report(log: Log, rule: Rule, is_exhaustive: bool) -> None:
    evidence, is_default, bar = rule.evidence(log, log.code >= 0), log.is_default(), still_bits()
    has_code = is_default & (log.kind != "none")
    print(f"{len(log.damage)} pictures, {(log.verdict == WRONG).sum()} wrong candidates of {len(log.code)}")
    print(f"Of the {is_default.sum()} that are read with the default formats:")
    for bits in (-99, bar - 2, bar - 1, bar, bar + 1, bar + 2, bar + 3):
        right, wrong, _ = outcomes(log, evidence >= bits)
        print(
            f"from {bits} bits: {right[has_code].mean():.2%} read,",
            f"{1e4 * wrong[is_default].mean():.2f} wrong in 10,000 ({wrong[is_default].sum()})",
        )
    right, wrong, first = outcomes(log, evidence >= bar)
    groups = {name: has_code & (log.damage == index) for index, name in enumerate(log.damages)}
    for name, group in (groups | {kind: log.kind == kind for kind in np.unique(log.kind)}).items():
        print(f"{name:>20}: {right[group].mean():.1%} of {group.sum()} read, {wrong[group].sum()} wrong")
    for index, name in enumerate(log.steps if is_exhaustive else []):
        without = outcomes(log, (evidence >= bar) & (log.step != index))[0]
        times = log.times[log.times[:, 1] == index, 2]
        reads = f"{(right & (first == index)).sum():6} first, {right.sum() - without.sum():4} alone"
        print(f"{reads}, {times.mean() if len(times) else 0:5.0f} µs: {name}")


def write(rule: Rule, log: Log) -> None:
    def rows(kind: str, names: list[str], values: Floats, used: Mask) -> str:
        lines = (
            f"    ({kind}::{names[i]}, [{', '.join(f'{v:.1f}' for v in values[i])}]),\n"
            for i in np.flatnonzero(used)
        )
        return "".join(lines)

    formats = rows("Format", log.formats, rule.format_bits, np.isin(np.arange(len(log.formats)), log.format))
    weights = rows("Doubt", doubt_names(), rule.weights, rule.weights.max(1) > 0)
    (EVIDENCE / "weights.rs").write_text(
        f"//! Written by `scripts/calibrate_bars.py` from {len(log.damage):,} damaged codes.\n\n"
        "use super::Doubt;\nuse crate::barcodes::Format;\n\n"
        "/// The ways to be wrong, in each of three fits, roughly:\n"
        + "".join(f"/// - {way}\n" for way in WAYS)
        + f"pub const WAYS: usize = {len(WAYS) * FITS};\n\n"
        "/// The bits against each way, for a read without doubts or check characters.\n"
        f"#[rustfmt::skip]\npub const FORMAT_BITS: &[(Format, [f32; WAYS])] = &[\n{formats}];\n\n"
        "/// The bits that a doubt of 1 takes from each way.\n"
        f"#[rustfmt::skip]\npub const WEIGHTS: &[(Doubt, [f32; WAYS])] = &[\n{weights}];\n"
    )


def read_codes(folder: Path, seed: int, count: int, exhaustive: bool) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_labels(folder / "labels.tsv", seed)
    settings = {"FOLDER": str(folder), "SEED": str(seed), "COUNT": str(count), "EXHAUSTIVE": str(exhaustive)}
    command = ["cargo", "test", "--lib", "log_damaged_codes", "--", "--ignored"]
    subprocess.run(command, env=os.environ | settings, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--held-out", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--folder", type=Path, default=Path("target/calibration"))
    parser.add_argument("--logged", action="store_true", help="use the logs that are in the folder")
    parser.add_argument("--exhaustive", action="store_true")
    parser.add_argument("--write", action="store_true")
    args = parser.parse_args()
    if not args.logged:
        read_codes(args.folder / "fitted", args.seed, args.count, exhaustive=False)
        read_codes(args.folder / "held-out", args.seed + 1, args.held_out, args.exhaustive)
    log = load(args.folder / "fitted")
    rule = calibrated(log)
    report(load(args.folder / "held-out"), rule, args.exhaustive)
    if args.write:
        write(rule, log)


if __name__ == "__main__":
    main()
