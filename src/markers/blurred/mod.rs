//! A second search, for markers so small that blur has merged their cells.
//!
//! Their cells cannot be read one by one, so whole codes are fitted to them. By itself that would find ids in
//! fine print. But other markers in the picture tell the family, and how much blur and noise the camera has, and
//! a letter needs more of one or the other to pass for a marker. So a picture without markers is not searched.

mod candidates;
mod peers;

use self::peers::Peers;
use super::binarize::Binaries;
use super::codebook::Codebook;
use super::crop::{self, Crop};
use super::readings::Readings;
use super::triage::Budget;
use crate::frame::Frame;
use crate::gpu;
use crate::sort::Sort;

/// The least [`candidates::prominence`] that is worth a fit. Markers under it are too faint to prove their code.
const MIN_PROMINENCE: f32 = 0.18;
/// Outlines this many times thinner than the thinnest marker found are skipped: a marker so far behind the others
/// would not share their focus.
const MAX_SHRINK: f32 = 4.0;

/// Adds the blurred markers of `frame` that are like those `found` in it so far.
pub async fn search(
    frame: &Frame,
    images: &Binaries,
    books: &[Codebook],
    found: &mut Readings,
) -> gpu::Result<()> {
    let Some(peers) = Peers::among(found.sure(), books) else { return Ok(()) };
    let across = peers.layout().across() as f32;
    let mut outlines = candidates::outlines(images, across, peers.thinnest_px / MAX_SHRINK);
    outlines.retain(|outline| !found.has_marker_at(outline));
    if outlines.is_empty() {
        return Ok(());
    }
    let windows: Vec<_> =
        outlines.iter().map(|outline| crop::with_room(outline, peers.layout(), 0.0)).collect();
    let crops = Crop::all(&windows, frame.windows(&windows, &[]).await?.0);
    let mut ranked: Vec<_> = outlines
        .iter()
        .zip(&crops)
        .filter_map(|(outline, crop)| Some((candidates::prominence(outline, crop, across)?, outline, crop)))
        .filter(|&(prominence, ..)| prominence > MIN_PROMINENCE)
        .collect();
    ranked.order_by(|a, b| b.0.total_cmp(&a.0));
    let mut budget = Budget::for_frame(frame.size());
    for (_, outline, crop) in ranked {
        if !budget.is_spent() && !found.has_marker_at(outline) {
            let mut steps = 0;
            let reading = peers
                .read(outline, crop, &mut steps)
                .filter(|reading| !found.has_marker_at(&reading.marker.corners));
            budget.note(steps, reading.is_some());
            found.add(reading);
        }
    }
    Ok(())
}
