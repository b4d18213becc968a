//! Reads a sharp profile by snapping its measured runs to the nearest patterns.

use super::evidence::{Doubt, Doubts};
use super::numbers::range;
use super::pattern::{Alphabet, LANES, Pattern, Widths};
use super::runs::Runs;
use super::symbol::Symbol;
use super::symbology::Symbology;
use crate::barcodes::{Format, Options};

/// The share of a character's own ink spread that is forgiven. The rest tells EAN's 1 from 7 and 2 from 8.
const SPREAD_FORGIVEN: f32 = 0.6;

// These only end a hopeless walk early. Whether a reading is believed is for its evidence to say.

/// Past this mean squared error, in modules, runs are not the pattern at all.
const MAX_ERROR: f32 = 0.14;
/// The nearest pattern's squared error, as a share of the next one's.
const MAX_AMBIGUITY: f32 = 0.75;
/// The module changes by less than this factor from one character to the next, even round a can.
const MAX_SCALE_STEP: f32 = 1.35;
/// The standards allow a gap between characters to be this many modules.
const MAX_GAP_MODULES: f32 = 5.3;

/// Runs that were matched with a pattern.
#[derive(Clone, Copy)]
pub(super) struct Character {
    /// The pattern's index in its alphabet, and its width in modules.
    pub value: u8,
    pub modules: f32,
    /// Where the runs begin and end.
    pub from: f32,
    pub to: f32,
    /// The width of a module in samples.
    module: f32,
    /// The mean squared error in modules, and the same as a share of the next pattern's.
    pub error: f32,
    pub ambiguity: f32,
    /// The width of its gap in modules, if it has one.
    gap: Option<f32>,
}

/// Runs, ready to be compared with patterns.
pub(super) struct Matcher<'a> {
    runs: &'a Runs,
    /// Their widths, and enough zeros after them to fill the lanes of any pattern.
    widths: Vec<f32>,
}

/// The characters that follow a quiet zone.
pub(super) struct Walk {
    pub characters: Vec<Character>,
    /// The edge after the last character.
    pub edge: usize,
    /// Whether they go on to a stop pattern and another quiet zone.
    pub is_whole: bool,
    /// How much wider the next run is expected than its pattern says, from ink spread; in modules.
    spread: f32,
}

impl<'a> Matcher<'a> {
    pub fn new(runs: &'a Runs) -> Self {
        let mut widths = runs.widths();
        widths.extend([0.0; LANES]);
        Self { runs, widths }
    }

    /// Follows `symbology` from edge `first` for as long as the runs resemble it.
    pub fn walk(&self, first: usize, symbology: &Symbology) -> Walk {
        let mut walk = Walk { characters: Vec::new(), edge: first, is_whole: false, spread: 0.0 };
        walk.is_whole = self.follow(&mut walk, symbology).is_some();
        walk
    }

    fn follow(&self, walk: &mut Walk, symbology: &Symbology) -> Option<()> {
        let (runs, first) = (self.runs, walk.edge);
        let is_quiet = |margin: f32, module: f32| margin >= symbology.quiet_modules * module;
        let start = &symbology.slots[0];
        // Most starts fail on their margin, which is known before any pattern is.
        let module = (runs.edges.get(first + start[0].runs())? - runs.edges[first]) / start[0].modules;
        is_quiet(runs.margin_before(first), module).then_some(())?;
        if let ([_, characters, stop], true) = (&symbology.slots[..], symbology.repeats) {
            self.take(walk, start, characters)?;
            // A Codabar's start and stop differ from its data in one width, so even stripes can resemble both.
            let ends = if symbology.is_reversed { stop } else { start };
            let ends = if symbology.format == Format::Codabar { &ends[..] } else { &[] };
            loop {
                let module = self.take(walk, characters, ends)?;
                let end = walk.edge + stop[0].runs();
                let may_stop = end <= runs.count() && is_quiet(runs.margin_after(end), module);
                if may_stop && self.take(walk, stop, characters).is_some() {
                    return Some(());
                }
            }
        }
        let module = symbology.slots.iter().try_fold(0.0, |_, slot| self.take(walk, slot, &[]))?;
        is_quiet(runs.margin_after(walk.edge), module).then_some(())
    }

    /// Consumes one pattern of `alphabet` if the next runs resemble it, and returns the module's width.
    /// They must not resemble any of `rivals` as well: runs that could be a start, data or a stop alike are stripes.
    fn take(&self, walk: &mut Walk, alphabet: &Alphabet, rivals: &[Pattern]) -> Option<f32> {
        let (widths, spread) = (self.widths[walk.edge..].first_chunk()?, walk.spread);
        let (mut layout, mut seen) = (alphabet[0].runs(), alphabet[0].counted.times(widths));
        let (mut best, mut runner_up) = (Match::new(&seen, &alphabet[0], spread), f32::INFINITY);
        for pattern in &alphabet[1..] {
            if pattern.runs() != layout {
                (layout, seen) = (pattern.runs(), pattern.counted.times(widths));
            }
            let other = Match::new(&seen, pattern, spread);
            if other.error < runner_up {
                runner_up = other.error.max(best.error);
                if other.error < best.error {
                    best = other;
                }
            }
        }
        let (pattern, module) = (best.pattern, 1.0 / best.scale);
        let step = walk.characters.last().map_or(1.0, |last| module / last.module);
        (best.error < MAX_ERROR && (1.0 / MAX_SCALE_STEP..MAX_SCALE_STEP).contains(&step)).then_some(())?;
        let (from, to) = (self.runs.edges[walk.edge], *self.runs.edges.get(walk.edge + pattern.runs())?);
        let seen = pattern.counted.times(widths);
        let rivals = rivals.iter().take_while(|rival| rival.runs() == pattern.runs());
        let runner_up =
            rivals.fold(runner_up, |least, rival| least.min(Match::new(&seen, rival, spread).error));
        let (error, gap) = (best.error.max(0.0), (to - from - seen.sum) / module);
        let ambiguity = error / runner_up;
        (ambiguity < MAX_AMBIGUITY && gap < MAX_GAP_MODULES).then_some(())?;

        let value = alphabet.element_offset(pattern)? as u8;
        let gap = (pattern.counted.sum < pattern.runs() as f32).then_some(gap);
        walk.characters.push(Character {
            value,
            modules: pattern.modules,
            from,
            to,
            module,
            error,
            ambiguity,
            gap,
        });
        walk.edge += pattern.runs();
        walk.spread =
            (spread + best.spread / 2.0) * if pattern.runs().is_multiple_of(2) { 1.0 } else { -1.0 };
        Some(module)
    }
}

/// The symbol that `characters` make from start to stop, if they pass its checks.
pub(super) fn symbol(characters: &[Character], symbology: &Symbology, options: &Options) -> Option<Symbol> {
    let decoded = symbology.decode(characters.iter().map(|character| character.value).collect(), options)?;
    let each = |value: fn(&Character) -> f32| characters.iter().map(value);
    let steps = characters.windows(2).map(|pair| (pair[1].module / pair[0].module).ln().abs());
    let (narrowest_gap, widest_gap) = range(characters.iter().filter_map(|character| character.gap));
    let residual = |error: f32| (error / MAX_ERROR).sqrt();
    let worst = residual(range(each(|c| c.error)).1);
    let mean = residual(each(|c| c.error).sum::<f32>() / characters.len() as f32);
    let doubts = Doubts::of(&[
        (Doubt::Measured, 1.0),
        (Doubt::WorstResidual, worst),
        (Doubt::MeanResidual, mean),
        (Doubt::EndResidual, residual(characters.first()?.error.max(characters.last()?.error))),
        (Doubt::Outlier, 2.0 * (worst - 1.3 * mean)),
        (Doubt::Ambiguity, range(each(|c| c.ambiguity)).1.sqrt()),
        (Doubt::ScaleStep, range(steps).1 / MAX_SCALE_STEP.ln()),
        (Doubt::UnevenGaps, (widest_gap - narrowest_gap) / 2.0),
    ]);
    let (from, to) = (characters.first()?.from, characters.last()?.to);
    let (start, end) = if symbology.is_reversed { (to, from) } else { (from, to) };
    Some(Symbol { decoded, format: symbology.format, doubts, modules: each(|c| c.modules).sum(), start, end })
}

/// How well runs match a pattern once they are scaled to its width.
struct Match<'a> {
    pattern: &'a Pattern,
    /// Modules per sample.
    scale: f32,
    /// How much wider the first, third, ... runs are than expected, and narrower the others; in modules.
    spread: f32,
    /// The mean squared difference, in modules.
    error: f32,
}

impl<'a> Match<'a> {
    /// Expects the first, third, ... runs to be `spread` wider than the pattern's and the others narrower.
    #[inline(always)]
    fn new(seen: &Widths, pattern: &'a Pattern, spread: f32) -> Self {
        let (printed, count) = (&pattern.widths, pattern.counted.sum);
        let (product, share) = (seen.dot(printed) + spread * seen.alternating_sum, 1.0 / count);
        let expected_squares =
            printed.sum_of_squares + spread * (2.0 * printed.alternating_sum + count * spread);
        let scale = (printed.sum + spread * pattern.counted.alternating_sum) * (1.0 / seen.sum);

        let more_spread = (seen.alternating_sum * scale - printed.alternating_sum) * share - spread;
        let error = (scale * (seen.sum_of_squares * scale - 2.0 * product) + expected_squares) * share;
        Self {
            pattern,
            scale,
            spread: more_spread,
            error: error - SPREAD_FORGIVEN * more_spread * more_spread,
        }
    }
}
