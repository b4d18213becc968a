//! Reads 1D barcodes from the localizer's regions.
//!
//! A region is averaged into a strip of thin profiles. The strip is straightened (`strip`), the band that
//! the bars fill is found (`band`), and profiles of it are read: by measuring the bars when they are sharp
//! (`snap`), and by fitting a blurred picture of them when they are not (`model`). A `symbology` turns them
//! into text, `inspect` looks for what may have hidden some, and one rule says whether to believe the
//! result (`evidence`). `scan` groups these `steps` into the methods that the search chooses among.

mod add_on;
mod band;
mod bars;
mod bends;
#[cfg(test)]
mod calibration;
mod candidate;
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

use self::bars::Bars;
use self::scan::{Finding, scan};
use self::steps::Reader;
use self::strip::{Strip, StripKind};
use super::attempt::{BarsMethod, Method, Outcome};
use super::{Options, Region};
use crate::frame::Pyramid;
use crate::geometry::Quad;

/// The last few strips of a picture, so that the methods that share one prepare it once.
#[derive(Default)]
pub(super) struct Strips(Vec<(Quad, StripKind, Bars)>);

impl Strips {
    fn of(&mut self, pyramid: &Pyramid, region: &Region, kind: StripKind) -> Option<&Bars> {
        const KEPT: usize = 6;
        let is_same = |kept: &(Quad, StripKind, Bars)| (kept.0, kept.1) == (region.corners, kind);
        if !self.0.iter().any(is_same) {
            let (crop, area) = kind.plan(&region.corners, region.module_px)?;
            let strip = Strip::new(&pyramid.cut(&crop), crop.to_source, pyramid.size(), area);
            self.0.truncate(KEPT - 1);
            self.0.insert(0, (region.corners, kind, Bars::new(strip, kind)));
        }
        self.0.iter().find(|kept| is_same(kept)).map(|kept| &kept.2)
    }
}

/// Reads the 1D symbols in `region`, which may lie beside `known` codes.
pub(super) fn attempt(
    pyramid: &Pyramid,
    region: &Region,
    method: BarsMethod,
    options: &Options,
    known: &[Quad],
    strips: &mut Strips,
) -> Outcome {
    use BarsMethod::{Blurred, DataBar, FineStrip, HeavyBlur, Slices, Uneven};
    let Some(bars) = strips.of(pyramid, region, method.strip_kind()) else { return Outcome::default() };
    // Codes further off than half the region's size hardly show in its strip.
    let centre = region.corners.center();
    let around = region.corners.map(|corner| centre + 2.0 * (corner - centre));
    let known: Vec<Quad> = known.iter().copied().filter(|code| code.shared_area(&around) > 0.0).collect();
    let Finding { barcodes, tentative, outline, is_withheld } =
        scan(&Reader { bars, options, known: &known }, method);
    // A region of over twice its symbol's area was fitted to something else and skews the corners, so the symbol
    // is read again in its own outline.
    let own = barcodes.first().map(|read| read.corners);
    let outline =
        outline.or(own.filter(|own| barcodes.len() == 1 && 2.0 * own.area() < region.corners.area()));
    let outline = outline.map(|corners| (Region { corners, ..*region }, Method::Bars(FineStrip)));
    if !barcodes.is_empty() || is_withheld {
        return Outcome { barcodes, tentative, completion: outline, ..Outcome::default() };
    }
    let (is_pattern, databar_characters) = (bars.is_pattern(), bars.databar_sample());
    let mut retries = match method {
        _ if is_pattern && databar_characters == 0 => Vec::new(),
        BarsMethod::Strip => vec![Blurred, FineStrip],
        FineStrip => vec![Slices, DataBar, Uneven, HeavyBlur],
        _ => Vec::new(),
    };
    retries.retain(|&retry| bars.suits(retry));
    Outcome {
        cues: [
            bars.span_score() / 6.0,
            3.0 * bars.coherence.lower - 2.0,
            3.0 * bars.coherence.upper - 2.0,
            (databar_characters as f32).ln_1p(),
            (!tentative.is_empty()).into(),
        ],
        retries: retries.into_iter().map(Method::Bars).collect(),
        outlines: outline.into_iter().collect(),
        is_pattern,
        tentative,
        ..Outcome::default()
    }
}
