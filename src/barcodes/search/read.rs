//! Hands an attempt to its reader, and completes what that reads.

use crate::barcodes::attempt::{Method, Outcome};
use crate::barcodes::{Barcode, Options, Region, linear, matrix};
use crate::frame::Pyramid;
use crate::geometry::Quad;

/// What `method` reads in `region`, beside the `known` codes, with add-ons and the 2D components of composites.
pub fn read(
    pyramid: &Pyramid,
    region: &Region,
    method: Method,
    options: &Options,
    known: &[Quad],
    strips: &mut linear::Strips,
) -> Outcome {
    let mut attempt = |region: &Region, method| match method {
        Method::Bars(method) => linear::attempt(pyramid, region, method, options, known, strips),
        Method::Grid(method) => matrix::attempt(pyramid, region, method, options, known),
    };
    let mut outcome = attempt(region, method);
    let (barcodes, completion) = (&mut outcome.barcodes, outcome.completion);
    // A read from the wider outline replaces the first, unless it has lost an add-on.
    for again in completion.into_iter().flat_map(|(region, method)| attempt(&region, method).barcodes) {
        let is_same = |first: &Barcode| first.agrees_with(&again) && first.corners.coincides(&again.corners);
        barcodes.retain(|first| !is_same(first) || first.extras() > again.extras());
        barcodes.push(again);
    }
    let components = barcodes.iter().filter_map(|code| matrix::component_of(pyramid, code, region));
    barcodes.extend(components.collect::<Vec<_>>());
    outcome
}
