//! Reads 1D barcodes from the localizer's regions.
//!
//! The GPU averages each region into a strip of profiles. The strip is straightened (`strip`), the band
//! that the bars fill is found (`band`), and its profile is read: by measuring the bars when they are
//! sharp (`sharp`), and by fitting a blurred picture of them when they are not (`model`).

mod band;
mod databar;
mod line;
mod model;
mod profile;
mod runs;
mod scan;
mod sharp;
mod snap;
mod strip;
mod symbology;
mod text;

use glam::Vec2;

use self::scan::{Finding, Scan};
use self::strip::{Sampling, Strip};
use super::{Effort, Options, Reading, Region};
use crate::filters::Frame;
use crate::gpu::Result;

/// About three columns to an EAN's module, and room for a region that fell a quarter short.
const QUICK: Sampling =
    Sampling { margin: Vec2::new(0.25, 0.3), columns: 320.0, row_height: 8.0, max_rows: 14.0 };
/// Thin rows for bent bars and stacked symbols, and room for a region that holds half of its symbol.
const THOROUGH: Sampling =
    Sampling { margin: Vec2::new(0.6, 0.4), columns: 384.0, row_height: 5.0, max_rows: 32.0 };

/// The symbols in `regions`, from one round trip to the GPU.
pub(super) async fn read(
    frame: &Frame,
    regions: &[Region],
    options: &Options,
    effort: Effort,
) -> Result<Reading> {
    if regions.is_empty() {
        return Ok(Reading::default());
    }
    let sampling = if effort == Effort::Quick { QUICK } else { THOROUGH };
    let plan = |(index, region): (usize, &Region)| {
        let (crop, area) = sampling.plan(&region.corners, region.module_px)?;
        Some((crop, (index, area)))
    };
    let (crops, areas): (Vec<_>, Vec<_>) = regions.iter().enumerate().filter_map(plan).unzip();
    let planes = frame.crops(&crops).await?;

    let mut reading = Reading::default();
    for ((plane, crop), (index, area)) in planes.iter().zip(&crops).zip(areas) {
        let strip = Strip::new(plane, crop.to_source, frame.size(), &area);
        match strip.map_or(Finding::Nothing, |strip| Scan { strip, options, effort }.read(&area)) {
            Finding::Symbols(symbols) => {
                reading.barcodes.extend(symbols.into_iter().map(|(symbol, quad)| symbol.payload.at(quad)));
            }
            Finding::Stripes => reading.hopeless.push(index),
            Finding::Unread(_) | Finding::Nothing => {}
        }
    }
    Ok(reading)
}
