//! Reads a sharp profile by snapping its measured runs to the nearest patterns.

use super::runs::Runs;
use super::symbology::{Alphabet, Element, Symbology};

/// The share of a character's own ink spread that is forgiven. The rest tells EAN's 1 from 7 and 2 from 8.
const SPREAD_FORGIVEN: f32 = 0.6;
/// Past this mean squared error, in modules, runs are not the pattern at all.
const MAX_ERROR: f32 = 0.14;
/// The module changes by less than this factor from one character to the next, even round a can.
const MAX_SCALE_STEP: f32 = 1.35;
/// The standards allow a gap between characters to be this many modules.
const MAX_GAP_MODULES: f32 = 5.3;

/// Runs that follow a symbology from one quiet zone to the next.
pub(super) struct Snapped {
    /// Their widths in modules, in the profile's order.
    pub runs: Vec<f32>,
    /// From 0 to 1: how near the least certain character came to being another.
    pub doubt: f32,
}

struct Match<'a> {
    pattern: &'a [Element],
    /// The module's width in samples.
    module: f32,
    /// How much wider the bars are, and narrower the spaces, than was expected; in modules.
    spread: f32,
    error: f32,
}

/// Snaps the runs from edge `first` on. `widths` are those of all `runs`.
pub(super) fn snap(runs: &Runs, widths: &[f32], first: usize, symbology: &Symbology) -> Option<Snapped> {
    let mut walk = Walk { widths: &widths[first..], module: None, spread: 0.0, runs: Vec::new(), doubt: 0.0 };
    let is_quiet = |margin: f32, module: f32| margin >= symbology.quiet_modules * module;
    let (start, rest) = symbology.slots.split_first()?;
    walk.take(start).filter(|&module| is_quiet(runs.margin_before(first), module))?;
    let (stop, middle) = rest.split_last()?;
    if symbology.repeats {
        loop {
            let after = first + walk.runs.len() + stop[0].len();
            let module = walk.take(&middle[0])?;
            let end = after + middle[0][0].len();
            if end <= runs.count() && is_quiet(runs.margin_after(end), module) && walk.take(stop).is_some() {
                break;
            }
        }
    } else {
        let module = rest.iter().try_fold(0.0, |_, slot| walk.take(slot))?;
        is_quiet(runs.margin_after(first + walk.runs.len()), module).then_some(())?;
    }
    Some(Snapped { runs: walk.runs, doubt: walk.doubt })
}

struct Walk<'a> {
    widths: &'a [f32],
    module: Option<f32>,
    spread: f32,
    runs: Vec<f32>,
    doubt: f32,
}

impl Walk<'_> {
    /// Consumes one pattern of `alphabet` if the next runs resemble it, and returns the module's width.
    fn take(&mut self, alphabet: &Alphabet) -> Option<f32> {
        let widths = self.widths.get(self.runs.len()..)?.get(..alphabet[0].len())?;
        let (mut best, mut runner_up) = (self.compare(widths, &alphabet[0]), f32::INFINITY);
        for pattern in &alphabet[1..] {
            let other = self.compare(widths, pattern);
            runner_up = runner_up.min(other.error.max(best.error));
            if other.error < best.error {
                best = other;
            }
        }
        let step = best.module / self.module.unwrap_or(best.module);
        if !(best.error < MAX_ERROR && (1.0 / MAX_SCALE_STEP..MAX_SCALE_STEP).contains(&step)) {
            return None;
        }
        self.doubt = self.doubt.max(best.error / runner_up).max(best.error / MAX_ERROR / 2.0);
        self.module = Some(best.module);
        self.spread += best.spread / 2.0;
        self.runs.extend(best.pattern.iter().map(|element| element.modules));
        self.module
    }

    fn compare<'a>(&self, widths: &[f32], pattern: &'a [Element]) -> Match<'a> {
        // Sums over the elements, of the measured width `w`, the expected `m`, and +1 or -1 for bar or space.
        let [mut count, mut w, mut m, mut ww, mut wm, mut mm, mut signed_w, mut signed_m] = [0.0_f32; 8];
        let (mut sign, mut gap) = (if self.runs.len() % 2 == 0 { 1.0 } else { -1.0 }, 0.0);
        for (&width, element) in widths.iter().zip(pattern) {
            let expected = element.modules + sign * self.spread;
            if element.is_gap {
                gap = width;
            } else {
                (count, w, m) = (count + 1.0, w + width, m + expected);
                (ww, wm, mm) = (ww + width * width, wm + width * expected, mm + expected * expected);
                (signed_w, signed_m) = (signed_w + sign * width, signed_m + sign * expected);
            }
            sign = -sign;
        }
        let scale = m / w;
        let spread = (signed_w * scale - signed_m) / count;
        let error = (ww * scale * scale - 2.0 * wm * scale + mm) / count - SPREAD_FORGIVEN * spread * spread;
        let error = if gap * scale > MAX_GAP_MODULES { f32::INFINITY } else { error };
        Match { pattern, module: 1.0 / scale, spread, error }
    }
}
