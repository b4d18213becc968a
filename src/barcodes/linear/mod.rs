//! Reads 1D barcodes from the localizer's regions.
//!
//! A region is averaged into a strip of thin profiles. The strip is straightened (`strip`), the band that
//! the bars fill is found (`band`), and profiles of it are read: by measuring the bars when they are sharp
//! (`snap`), and by fitting a blurred picture of them when they are not (`model`). A `symbology` turns them
//! into text, `inspect` looks for what may have hidden some, and one rule says whether to believe the
//! result (`evidence`). `scan` groups these `steps` into methods.

mod add_on;
mod band;
mod bars;
mod bends;
#[cfg(test)]
mod calibration;
mod confirm;
mod databar;
mod ends;
mod evidence;
mod film_edge;
mod inspect;
mod layers;
mod model;
mod numbers;
mod outline;
mod pattern;
mod pharmacode;
mod profile;
mod rows;
mod runs;
mod scan;
mod scanline;
mod snap;
mod span;
mod steps;
mod stitch;
mod strip;
mod symbol;
mod symbology;
#[cfg(test)]
mod tests;

use glam::Vec2;

use self::bars::{Bars, Cues};
use self::scan::{Finding, scan};
use self::strip::{Sampling, Strip};
use super::attempt::{BarsMethod, Method, Outcome};
use super::{Effort, Options, Region};
use crate::frame::Pyramid;
use crate::geometry::Quad;

/// The last few strips of a picture, so that the methods that share one prepare it once.
#[derive(Default)]
pub(super) struct Strips(Vec<(Quad, Effort, Bars)>);

impl Strips {
    fn of(&mut self, pyramid: &Pyramid, region: &Region, effort: Effort) -> Option<&Bars> {
        const KEPT: usize = 6;
        let is_same = |kept: &(Quad, Effort, Bars)| (kept.0, kept.1) == (region.corners, effort);
        if !self.0.iter().any(is_same) {
            let (crop, area) = Sampling::of(effort).plan(&region.corners, region.module_px)?;
            let strip = Strip::new(&pyramid.cut(&crop), crop.to_source, pyramid.size(), area);
            self.0.truncate(KEPT - 1);
            self.0.insert(0, (region.corners, effort, Bars::new(strip, effort)));
        }
        self.0.iter().find(|kept| is_same(kept)).map(|kept| &kept.2)
    }
}

/// The strip that a method reads, and how.
fn plan(method: BarsMethod) -> (Effort, scan::Method) {
    match method {
        BarsMethod::Strip => (Effort::Quick, scan::Method::Sharp),
        BarsMethod::Blurred => (Effort::Quick, scan::Method::Blurred),
        BarsMethod::FineStrip => (Effort::Thorough, scan::Method::Sharp),
        BarsMethod::Slices => (Effort::Thorough, scan::Method::Slices),
        BarsMethod::FineBlurred => (Effort::Thorough, scan::Method::Blurred),
        BarsMethod::Uneven => (Effort::Thorough, scan::Method::Uneven),
        BarsMethod::Bold => (Effort::Thorough, scan::Method::Bold),
    }
}

/// Whether the picture shows a quiet zone's width beyond both ends of `symbol`. The boldest fits can bend the
/// first part of a symbol that runs off the picture into a whole one.
fn has_margins_in(symbol: &Quad, pyramid: &Pyramid) -> bool {
    /// An EAN-13's seven modules, as a share of its length.
    const MARGIN: f32 = 7.0 / 95.0;
    let ([a, b, c, d], picture) = (symbol.0, Quad::rectangle(Vec2::ZERO, pyramid.size().as_vec2()));
    [-MARGIN, 1.0 + MARGIN]
        .into_iter()
        .all(|share| picture.contains(a.midpoint(d).lerp(b.midpoint(c), share)))
}

/// Reads the 1D symbols in `region`.
pub(super) fn attempt(
    pyramid: &Pyramid,
    region: &Region,
    method: BarsMethod,
    options: &Options,
    strips: &mut Strips,
) -> Outcome {
    use BarsMethod::{Blurred, Bold, FineBlurred, FineStrip, Slices, Uneven};
    let (effort, way) = plan(method);
    let Some(bars) = strips.of(pyramid, region, effort) else { return Outcome::default() };
    let Finding { mut barcodes, mut tentative, outline, is_withheld } = scan(bars, way, options);
    if matches!(method, Uneven | Bold) {
        for reads in [&mut barcodes, &mut tentative] {
            reads.retain(|read| has_margins_in(&read.corners, pyramid));
        }
    }
    // An outline that is far too large was fitted to something else, and skews the corners.
    let refitted = barcodes.first().map(|read| read.corners);
    let outline =
        outline.or(refitted.filter(|own| barcodes.len() == 1 && 2.0 * own.area() < region.corners.area()));
    let outline = outline.map(|corners| (Region { corners, ..*region }, Method::Bars(FineStrip)));
    if !barcodes.is_empty() || is_withheld {
        return Outcome { barcodes, tentative, completion: outline, ..Outcome::default() };
    }
    let Cues { span_score, coherence, best_coherence, is_stripes, databar_characters } = bars.cues();
    let mut retries = match method {
        _ if is_stripes && databar_characters == 0 => Vec::new(),
        BarsMethod::Strip => vec![Blurred, FineStrip],
        FineStrip => vec![Slices, FineBlurred, Uneven, Bold],
        _ => Vec::new(),
    };
    retries.retain(|&retry| retry == FineStrip || bars.suits(plan(retry).1));
    Outcome {
        cues: [
            span_score / 6.0,
            3.0 * coherence - 2.0,
            3.0 * best_coherence - 2.0,
            (databar_characters as f32).ln_1p(),
            (!tentative.is_empty()).into(),
        ],
        retries: retries.into_iter().map(Method::Bars).collect(),
        outlines: outline.into_iter().collect(),
        is_pattern: is_stripes,
        tentative,
        ..Outcome::default()
    }
}
