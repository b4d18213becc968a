//! What a search of one picture yields, and the steps that all square-module formats share.

use glam::{IVec2, Vec2};

use super::grid::Grid;
use super::lattice::{Anchor, Extent, Lattice, Shape};
use super::levels::{self, MARGIN, NARROW_RADIUS, WIDE_RADIUS};
use super::picture::Picture;
use crate::barcodes::Payload;
use crate::geometry::Quad;

/// Under this lock the grid is wrong, and no other threshold will help.
const HOPELESS_LOCK: f32 = 0.08;
/// A bent lattice agrees somewhat with any edges.
const HOPELESS_BENT_LOCK: f32 = 0.35;
/// Over this lock there is a code, even if it cannot be read from this crop.
const CERTAIN_LOCK: f32 = 0.55;

/// No symbol can be corrected with less of it in the picture.
const MIN_IN_SIGHT: f32 = 0.65;

/// A symbol that was read.
pub struct Symbol {
    pub payload: Payload,
    /// Its own top-left, top-right, bottom-right and bottom-left.
    pub corners: Quad,
}

/// Something that looks like a code but was not read, which a wider or finer crop may help.
#[derive(Clone, Copy)]
pub struct Lead {
    pub corners: Quad,
    pub module_px: f32,
}

impl Lead {
    pub fn around(centre: Vec2, reach_px: f32, module_px: f32) -> Self {
        Self { corners: Quad::rectangle(centre - reach_px, centre + reach_px), module_px }
    }
}

#[derive(Default)]
pub struct Findings {
    /// Codes that an earlier crop has yielded.
    pub known: Vec<Quad>,
    /// How many more modules may be tracked in vain. This bounds the cost of a picture full of near-codes.
    pub patience: i32,
    pub symbols: Vec<Symbol>,
    pub leads: Vec<Lead>,
    /// About how large the modules are, if the print was too fine to search well.
    pub fine_module_px: Option<f32>,
}

impl Findings {
    /// The outlines of the symbols that have been read, here or before.
    pub fn outlines(&self) -> impl Iterator<Item = &Quad> {
        self.known.iter().chain(self.symbols.iter().map(|symbol| &symbol.corners))
    }

    pub fn covers(&self, point: Vec2) -> bool {
        self.outlines().any(|outline| outline.contains(point))
    }

    /// Counts a failed try at `modules`. A large symbol's counts for less, so that it too gets a second one.
    pub fn wasted(&mut self, modules: i32) {
        const MOST_MODULES: i32 = 6000;
        self.patience -= modules.min(MOST_MODULES);
    }

    pub fn is_patient(&self) -> bool {
        self.patience >= 0
    }

    /// Whether `point` is on a symbol or on a lead.
    pub fn explains(&self, point: Vec2) -> bool {
        self.covers(point) || self.leads.iter().any(|lead| lead.corners.contains(point))
    }
}

/// Where a symbol seems to lie.
pub struct Placement {
    pub size: IVec2,
    pub anchors: Vec<Anchor>,
    pub is_inverted: bool,
}

impl Placement {
    /// Tracks the grid and hands its bits to `decode`, trying harder after each failure.
    ///
    /// Returns what was decoded and the grid's corners. A grid that was clear but unreadable becomes a lead.
    pub fn read<T>(
        &self,
        picture: &Picture,
        findings: &mut Findings,
        decode: impl Fn(&Grid) -> Option<T>,
    ) -> Option<(T, Quad)> {
        let decode = |levels: Grid| decode(&levels::without_margin(&levels));
        let mut lead = None;
        if !findings.is_patient() {
            return None;
        }
        // Fronts from several anchors can meet a module apart on a steep curve; one alone cannot disagree.
        let alone =
            self.anchors.get(..1).filter(|_| self.anchors.len() > 1).map(|first| (Shape::Bent, first));
        let tries =
            [(Shape::Flat, &self.anchors[..]), (Shape::Bent, &self.anchors[..])].into_iter().chain(alone);
        for (shape, anchors) in tries {
            if anchors.len() < self.anchors.len() && lead.is_none() {
                break;
            }
            let lattice = Lattice::grow(picture, self.size, anchors, shape, Extent::Whole)?;
            let lock = lattice.lock();
            let corners =
                Quad::rectangle(Vec2::ZERO, self.size.as_vec2()).map(|corner| lattice.pixel(corner));
            let is_cut = !corners.0.iter().all(|&corner| picture.contains(corner));
            if lead.is_none() && (lock > CERTAIN_LOCK || (is_cut && lock > HOPELESS_LOCK)) {
                lead =
                    Some(Lead { corners, module_px: (corners.size() / self.size.as_vec2()).min_element() });
            }
            let is_in_sight = !is_cut
                || corners.shared_area(&Quad::rectangle(Vec2::ZERO, picture.size()))
                    > MIN_IN_SIGHT * corners.area();
            let hopeless_lock = if shape == Shape::Flat { HOPELESS_LOCK } else { HOPELESS_BENT_LOCK };
            if is_in_sight && lock > hopeless_lock {
                let darkness = lattice.darkness(
                    picture,
                    IVec2::splat(-MARGIN),
                    self.size + 2 * MARGIN,
                    self.is_inverted,
                );
                let decoded = decode(levels::sharpened(&levels::normalized(&darkness, WIDE_RADIUS)))
                    .or_else(|| {
                        decode(levels::deblurred(&levels::normalized(
                            &levels::clipped(&darkness),
                            WIDE_RADIUS,
                        )))
                    })
                    .or_else(|| decode(levels::normalized(&darkness, NARROW_RADIUS)));
                if let Some(decoded) = decoded {
                    return Some((decoded, corners));
                }
            }
            findings.wasted(self.size.element_product());
        }
        findings.leads.extend(lead);
        None
    }
}
