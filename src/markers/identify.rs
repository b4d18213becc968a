//! Decides which marker a candidate is, if any, and where exactly its corners are.

use super::codebook::{Match, matches};
use super::fit::Fit;
use super::{Family, Marker};
use crate::filters::Plane;
use crate::geometry::Quad;

/// The most fitting steps while the cells are unknown, and after a code has been chosen.
const READING_STEPS: usize = 6;
const SETTLING_STEPS: usize = 5;
/// A step that moves no corner farther than this is the last. Each is several times shorter than the one before.
const SETTLED_PX: f32 = 0.15;
/// A reading is clear if its cells are this close to black or white, on average.
const CLEAR: f32 = 0.1;

/// The misfit that a sharp marker may have with no evidence from its code, what each bit of evidence adds,
/// and what each cell of blur takes away. Blur hides the difference between a marker and a letter, so a
/// blurred one must fit better. These lie a fifth under the best fits to text and barcodes in 300 photos.
const BASE_MISFIT: f32 = 0.1;
const MISFIT_PER_BIT: f32 = 0.0035;
const MISFIT_PER_BLUR: f32 = 0.135;
/// The most evidence that counts: that of a flawless `apriltag_36h11`.
const MAX_EVIDENCE_BITS: f32 = 25.0;
/// Twice the logarithm of the odds by which a marker must beat every other that it resembles.
const MIN_ODDS: f32 = 40.0;

/// The marker of `cells_across` at `outline` in `crop`, with its corners in the crop's pixels.
pub fn identify(crop: &Plane, outline: &Quad, cells_across: usize, families: &[Family]) -> Option<Marker> {
    let mut fit = Fit::new(crop, outline, cells_across)?;
    let (found, rivals) = read(&mut fit, families)?;
    for _ in 0..SETTLING_STEPS {
        fit.resample();
        if fit.improve(Some(found.code))? < SETTLED_PX {
            break;
        }
    }
    let evidence = found.evidence(fit.second_reading().rounded().distance(found.code))?;
    let is_sure = fit.misfit() <= allowed_misfit(&fit, evidence)
        && rivals.iter().all(|rival| rival.code == found.code || fit.odds_against(rival.code) >= MIN_ODDS);
    is_sure.then(|| Marker::new(found.family, found.id, fit.corners().starting_at(found.turns)))
}

/// Fits with the cells free until they show a code. Returns the likeliest marker, and all that are near.
fn read(fit: &mut Fit, families: &[Family]) -> Option<(Match, Vec<Match>)> {
    for step in 1..=READING_STEPS {
        let is_last = fit.improve(None)? < SETTLED_PX || step == READING_STEPS;
        if fit.misfit() > allowed_misfit(fit, MAX_EVIDENCE_BITS) * if step == 1 { 1.2 } else { 0.9 } {
            return None;
        }
        let reading = fit.reading();
        let near = matches(families, reading.rounded());
        // Two markers of `apriltag_16h5` are in `aruco_4x4` too: the smaller family is the likelier.
        let rank = |found: &Match| (reading.distance(found.code), found.family.id_count());
        let best = near
            .iter()
            .map(|found| (rank(found), *found))
            .min_by(|a, b| a.0.0.total_cmp(&b.0.0).then(a.0.1.cmp(&b.0.1)));
        let is_clear = |(distance, _): (f32, u32), found: &Match| {
            found.code == reading.rounded() && distance < CLEAR * found.code.side().pow(2) as f32
        };
        match best {
            Some((rank, found)) if is_last || is_clear(rank, &found) => return Some((found, near)),
            _ if is_last => break,
            _ => fit.resample(),
        }
    }
    None
}

fn allowed_misfit(fit: &Fit, evidence_bits: f32) -> f32 {
    BASE_MISFIT + MISFIT_PER_BIT * evidence_bits.min(MAX_EVIDENCE_BITS) - MISFIT_PER_BLUR * fit.blur_cells()
}
