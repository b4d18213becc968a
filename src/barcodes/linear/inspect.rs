//! Doubts about a read that come from the picture around it, whichever way it was read.
//!
//! Glare, tape or a label that hides some bars leaves others that may spell something else, and what hides
//! the end of an ITF leaves a shorter one. The readers see only the profile; these look for what hid the rest.

use std::ops::Range;

use super::band::Band;
use super::evidence::Doubt;
use super::numbers::{mean, range};
use super::profile::Profile;
use super::scanline::{Edges, Scanline};
use super::symbol::Symbol;
use super::symbology::QUIET_MODULES;
use crate::barcodes::Format;
use crate::barcodes::evidence::STRONG_CHECK_BITS;
use crate::geometry::median;

/// Any stretch of this many modules has both a bar and a space.
const STRETCH_MODULES: f32 = 12.0;
/// Rows are compared over this many modules.
const COMPARED_MODULES: usize = 5;
/// The part of a margin that is blank however blurred the symbol is, in modules from its last bar.
const BLANK_MODULES: Range<f32> = 1.5..3.5;
/// A margin ends where it has darkened by this share of the contrast.
const MARGIN_DROP: f32 = 0.2;
/// The quiet zones of two symbols side by side add up to this.
const NEAR_MODULES: f32 = 20.0;
/// How far to each side a strip should show, to tell a whole symbol from a piece.
const SEEN_MODULES: f32 = 30.0;
/// Two bars lie within this many modules, however blurred. A frame and a label's end make only three edges.
const TWO_BARS_MODULES: f32 = 20.0;

/// Adds to the doubts of `symbol`, which was read in `scanline`. That lies within `band`, of which `parts`
/// are the profiles from top to bottom. `is_read` tells the columns that any symbol is known to cover.
pub(super) fn inspect(
    symbol: &mut Symbol,
    is_read: &dyn Fn(f32) -> bool,
    scanline: &Scanline,
    band: &Band,
    parts: &[Scanline],
) {
    let profile = &scanline.profile;
    let (tones, edges) = (tones(symbol, profile), compare_rows(symbol, profile, parts));
    let beside = bars_beside(symbol, is_read, scanline, band);
    symbol.doubts.raise(&[&tones[..], &edges, &beside].concat());
    // An EAN-13 or a strongly checked symbol is never a piece of a longer one, so what lies beside it says nothing.
    if symbol.format == Format::Ean13 || symbol.decoded.check_bits >= STRONG_CHECK_BITS {
        [Doubt::LostBeside, Doubt::BarsNear, Doubt::BarsFar]
            .iter()
            .for_each(|&doubt| symbol.doubts[doubt] = 0.0);
    }
}

/// One end of a symbol.
struct Side {
    column: f32,
    /// The columns of one module outwards: negative at the left end.
    step: f32,
    /// How many modules the profile shows beyond it.
    room: f32,
}

/// The blank beside one end of a symbol.
#[derive(Clone, Copy)]
struct Margin {
    /// Its level near the symbol, and the same as a share of the way from the nearest ink to the nearest space.
    paper: f32,
    relative_paper: f32,
    brightest: f32,
    modules: f32,
}

fn sides(symbol: &Symbol, profile: &Profile) -> [Side; 2] {
    let ((from, to), module, first) = (symbol.extent(), symbol.module(), profile.first_column as f32);
    [
        Side { column: from, step: -module, room: (from - first) / module },
        Side { column: to, step: module, room: (first + profile.length() - to) / module },
    ]
}

/// What the brightness of ink, paper and margins says.
fn tones(symbol: &Symbol, profile: &Profile) -> [(Doubt, f32); 6] {
    // The darkest and the lightest level between two columns.
    let levels = |a: f32, b: f32| {
        let [from, to] = [a.min(b), a.max(b)].map(|at| (at as usize).saturating_sub(profile.first_column));
        let last = profile.samples.len() - 1;
        range(profile.samples[from.min(last)..=to.min(last)].iter().copied())
    };
    let ((from, to), count) = (symbol.extent(), (symbol.modules / STRETCH_MODULES).max(2.0) as usize);
    let border = |index: usize| from + (to - from) * index as f32 / count as f32;
    let stretches: Vec<_> = (0..count).map(|index| levels(border(index), border(index + 1))).collect();
    let contrasts: Vec<f32> = stretches.iter().map(|(dark, light)| (light - dark).max(1.0)).collect();
    let lights: Vec<f32> = stretches.iter().map(|&(_, light)| light).collect();
    let [contrast, light] = [&contrasts, &lights].map(|values| median(values.clone()).unwrap_or(1.0));
    let is_inverted = symbol.doubts[Doubt::Inverted] > 0.0;

    let margin = |(Side { column: end, step, room }, (dark, light)): (Side, (f32, f32))| {
        let (low, high) = levels(end + BLANK_MODULES.start * step, end + BLANK_MODULES.end * step);
        let (paper, ink) = if is_inverted { (low, light) } else { (high, dark) };
        let is_blank = |halves: &usize| {
            let drop = paper - profile.at_column(end + *halves as f32 / 2.0 * step);
            drop * (paper - ink).signum() < MARGIN_DROP * contrast
        };
        let blank = (4..=2 * QUIET_MODULES).take_while(is_blank).last().unwrap_or(3) as f32 / 2.0;
        let brightest = levels(end + BLANK_MODULES.start * step, end + blank * step).1;
        (room > BLANK_MODULES.start).then_some(Margin {
            paper,
            relative_paper: (paper - ink).abs() / (light - dark).max(1.0),
            brightest,
            modules: blank.min(room),
        })
    };
    let [left, right] = sides(symbol, profile);
    let margins = [(left, stretches[0]), (right, stretches[count - 1])].map(margin);
    let (mut tone, mut margin_glare, mut paper) = (0.0, 0.0, light);
    if let [Some(a), Some(b)] = margins {
        // Uneven light alone changes the first of these, and uneven blur alone the second.
        tone = ((a.paper - b.paper).abs() / contrast).min((a.relative_paper - b.relative_paper).abs());
        paper = light.max(a.brightest.min(b.brightest));
        margin_glare = (a.brightest.max(b.brightest) - paper) / contrast;
    }
    // A picture that is the symbol and nothing else lacks no margin.
    let narrowest = match margins {
        [None, None] => QUIET_MODULES as f32,
        _ => {
            range(
                margins.into_iter().map(|margin| margin.map_or(BLANK_MODULES.start, |margin| margin.modules)),
            )
            .0
        }
    };
    [
        (Doubt::Glare, 3.0 * (range(lights.into_iter()).1 - paper) / contrast),
        (Doubt::Fade, (contrast / range(contrasts.iter().copied()).0).ln()),
        (Doubt::EndFade, (contrast / contrasts[0].min(contrasts[count - 1])).ln()),
        (Doubt::MarginGlare, 3.0 * margin_glare),
        (Doubt::MarginTone, 3.0 * tone),
        (Doubt::NarrowMargin, (QUIET_MODULES as f32 / narrowest).ln()),
    ]
}

/// How the edges in `profile` differ from those in the `parts` of its band.
fn compare_rows(symbol: &Symbol, profile: &Profile, parts: &[Scanline]) -> [(Doubt, f32); 4] {
    let (module, count) = (symbol.module(), symbol.modules as usize + 2 * QUIET_MODULES);
    let first = symbol.extent().0 - (QUIET_MODULES as f32 + 0.5) * module;
    // The change of brightness from each module to the next, and its root mean square over a few.
    let slopes = |profile: &Profile| {
        let levels: Vec<f32> =
            (0..=count + 1).map(|index| profile.at_column(first + index as f32 * module)).collect();
        levels.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>()
    };
    let strengths = |slopes: &[f32]| {
        let squares: Vec<f32> = slopes.iter().map(|slope| slope * slope).collect();
        squares.windows(COMPARED_MODULES).step_by(2).map(|squares| mean(squares).sqrt()).collect::<Vec<_>>()
    };
    let own_slopes = slopes(profile);
    let own = strengths(&own_slopes);
    let (mut most, mut usual, mut unlike) = (own.clone(), vec![0.0; own.len()], vec![0.0; own.len()]);
    for part in parts {
        let (slopes, share) = (slopes(&part.profile), 1.0 / parts.len() as f32);
        let differences: Vec<f32> = slopes.iter().zip(&own_slopes).map(|(a, b)| a - b).collect();
        for (index, (strength, difference)) in
            strengths(&slopes).into_iter().zip(strengths(&differences)).enumerate()
        {
            most[index] = most[index].max(strength);
            usual[index] += share * strength;
            unlike[index] += share * difference;
        }
    }
    let (beside, scale) = (QUIET_MODULES / 2 - 2, mean(&own).max(1.0));
    let within = beside..own.len() - beside;
    let worst = |places: Range<usize>, value: &dyn Fn(usize) -> f32| range(places.map(value)).1 / scale;
    let lost = |index: usize| most[index] - own[index];
    [
        (Doubt::UnlikeRows, worst(within.clone(), &|index| unlike[index])),
        (Doubt::LostEdges, worst(within.clone(), &lost)),
        (Doubt::LostBeside, worst(0..within.start, &lost).max(worst(within.end..own.len(), &lost))),
        (
            Doubt::AddedEdges,
            worst(within, &|index| (own[index] - usual[index]) * f32::from(!parts.is_empty())),
        ),
    ]
}

/// Whether the bars go on beyond the symbol's ends.
fn bars_beside(
    symbol: &Symbol,
    is_read: &dyn Fn(f32) -> bool,
    scanline: &Scanline,
    band: &Band,
) -> [(Doubt, f32); 4] {
    let (profile, runs) = (&scanline.profile, scanline.runs(Edges::Coarse));
    let columns = runs.edges[1..runs.count()].iter().map(|edge| edge + profile.first_column as f32);
    let unread: Vec<f32> = columns.filter(|&column| !is_read(column)).collect();
    let [mut near, mut far, mut unseen, mut cut] = [0.0_f32; 4];
    for (Side { column: end, step, room }, meets_frame) in
        sides(symbol, profile).into_iter().zip(profile.meets_frame)
    {
        // Print beside the label is not as tall as the bars, or is taller.
        let bars = unread.windows(4).filter(|four| {
            (four[0] - end) / step > 0.0
                && (four[3] - four[0]) / step.abs() < TWO_BARS_MODULES
                && four.iter().any(|&column| band.has_bars_at(column))
        });
        let distance = range(bars.map(|four| ((four[0] - end) / step).min((four[3] - end) / step))).0;
        near = near.max((2.0 - 2.0 * distance / (NEAR_MODULES + QUIET_MODULES as f32)).min(1.5));
        far = far.max(f32::from(distance < f32::MAX));
        if meets_frame {
            cut = cut.max(1.0 - room / QUIET_MODULES as f32);
        } else {
            unseen = unseen.max(1.0 - room / SEEN_MODULES);
        }
    }
    [(Doubt::BarsNear, near), (Doubt::BarsFar, far), (Doubt::Unseen, unseen), (Doubt::NearEdge, cut)]
}
