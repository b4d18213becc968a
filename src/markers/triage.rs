//! Which candidates are fitted first, and how much work those that fail may take.

use glam::UVec2;

use super::screen::Candidate;

/// Between them, the fits that fail get one step for this many of the frame's pixels. All those steps take about half
/// the time of a usual frame. Small frames get as many as 1080p.
const PIXELS_PER_STEP: u32 = 13_000;
const MIN_STEPS: u32 = 160;
/// Each marker found allows this many more, so that a board's hard markers are tried however many it has.
const STEPS_PER_MARKER: u32 = 16;
/// Up to this many candidates all get their turn, as a fit that fails takes a few steps.
const FEW_CANDIDATES: usize = 40;
/// A quarter turn changes about half of a code's cells, and none of an empty frame's. Changing more than this share
/// earns a pattern no higher rank.
const CODE_ASYMMETRY: f32 = 0.3;

/// The steps that are left for fits that fail.
pub struct Budget(u32);

impl Budget {
    pub fn for_frame(size: UVec2) -> Self {
        Self((size.element_product() / PIXELS_PER_STEP).max(MIN_STEPS))
    }

    pub fn is_spent(&self) -> bool {
        self.0 == 0
    }

    /// Notes a fit that took `steps`. Setting it up counts as one more.
    pub fn note(&mut self, steps: u32, is_marker: bool) {
        self.0 = if is_marker { self.0 + STEPS_PER_MARKER } else { self.0.saturating_sub(steps + 1) };
    }
}

/// A few candidates go largest first, which spares the shapes among a marker's cells a fit. In a crowd, those
/// that already look like a code go first, and plain frames last. Either way, the extra outlines of a thorough
/// search go after the usual ones.
pub fn in_order<'a, 'b>(candidates: &'a [Candidate<'b>]) -> Vec<&'a Candidate<'b>> {
    let is_usual = |candidate: &Candidate| candidate.has_whole_border && !candidate.outline.is_extra;
    let is_crowd = candidates.iter().filter(|candidate| candidate.has_whole_border).count() > FEW_CANDIDATES;
    let rank = |candidate: &Candidate| {
        let &Candidate { book, pattern, crispness, .. } = candidate;
        let usual = f32::from(is_usual(candidate));
        if book.is_april_grid {
            // First: few shapes pass this screening, and a board's tags would spend the budget in other layouts.
            [f32::MAX, usual, crispness]
        } else if is_crowd {
            let asymmetry =
                pattern.distance(book.layout.turned(pattern)) as f32 / book.layout.bits().len() as f32;
            [book.likeness(pattern), usual, asymmetry.min(CODE_ASYMMETRY) * crispness]
        } else {
            [usual, candidate.outline.corners.area(), crispness]
        }
    };
    let mut ranked: Vec<_> = candidates.iter().map(|candidate| (rank(candidate), candidate)).collect();
    ranked.sort_unstable_by(|(a, _), (b, _)| {
        b[0].total_cmp(&a[0]).then(b[1].total_cmp(&a[1])).then(b[2].total_cmp(&a[2]))
    });
    ranked.into_iter().map(|(_, candidate)| candidate).collect()
}
