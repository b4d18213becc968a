//! What a search of one picture yields, and the steps that all square-module formats share.

use glam::{IVec2, Vec2};

use super::grid::Grid;
use super::lattice::{Anchor, Growth, Lattice, Shape};
use super::levels::{self, MARGIN, NARROW_RADIUS, WIDE_RADIUS};
use super::raster::Raster;
use crate::barcodes::payload::Payload;
use crate::geometry::Quad;

/// Over this [`Lattice::lock`] there is a code, even if it cannot be read from this crop.
const CERTAIN_LOCK: f32 = 0.55;

/// No symbol can be corrected with less of it in the picture.
const MIN_IN_SIGHT: f32 = 0.65;

/// A symbol that was read.
pub struct Symbol {
    pub payload: Payload,
    /// Its own top-left, top-right, bottom-right and bottom-left.
    pub corners: Quad,
}

impl Symbol {
    /// The same symbol in another picture, to which `pixel` leads.
    pub fn mapped(self, pixel: impl Fn(Vec2) -> Vec2) -> Self {
        Self { corners: self.corners.map(pixel), ..self }
    }
}

/// What a grid of modules says.
pub struct Decoded {
    pub payload: Payload,
    /// Which of the grid's corners, clockwise from its top-left, is the symbol's top-left.
    pub first_corner: usize,
}

impl Decoded {
    pub fn upright(payload: Payload) -> Self {
        Self { payload, first_corner: 0 }
    }

    /// The symbol, if its grid has these `corners`.
    pub fn at(self, corners: Quad) -> Symbol {
        Symbol { payload: self.payload, corners: corners.starting_at(self.first_corner) }
    }
}

/// A format's way from modules, positive for ink, to their payload.
pub type Decoder<'a> = &'a dyn Fn(&Grid) -> Option<Decoded>;

/// Something that looks like a code but was not read, which a wider or finer crop may help.
#[derive(Clone, Copy)]
pub struct Proposal {
    pub corners: Quad,
    pub module_px: f32,
}

impl Proposal {
    pub fn around(centre: Vec2, reach_px: f32, module_px: f32) -> Self {
        Self { corners: Quad::rectangle(centre - reach_px, centre + reach_px), module_px }
    }
}

/// What a search of one crop has found so far, and how much more it may try.
#[derive(Default)]
pub struct Findings {
    /// Codes that an earlier crop has yielded.
    pub known: Vec<Quad>,
    /// How many more modules may be tracked in vain. This bounds the cost of a picture full of near-codes.
    pub budget: i32,
    pub symbols: Vec<Symbol>,
    pub proposals: Vec<Proposal>,
    /// About how large the modules are, if the print was too fine to search well.
    pub fine_module_px: Option<f32>,
    /// Whether the print may be made of separate dots.
    pub is_dotted: bool,
    /// Up to 1: how well the edges agreed with the best grid of data that was surveyed.
    pub lock: f32,
    /// Whether the focus is full of tiles, dots or a weave.
    pub is_pattern: bool,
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
    pub fn spend(&mut self, modules: i32) {
        const MOST_MODULES: i32 = 6000;
        self.budget -= modules.min(MOST_MODULES);
    }

    pub fn has_budget(&self) -> bool {
        self.budget >= 0
    }

    /// Runs `search` on a redrawn part of the picture, from which `pixel` leads back, and keeps what it reads.
    pub fn within<T>(&mut self, pixel: impl Fn(Vec2) -> Vec2, search: impl FnOnce(&mut Self) -> T) -> T {
        let mut inner = Self { budget: self.budget, ..Self::default() };
        let result = search(&mut inner);
        self.budget = inner.budget;
        for symbol in inner.symbols.into_iter().map(|symbol| symbol.mapped(&pixel)) {
            if !self.covers(symbol.corners.center()) {
                self.symbols.push(symbol);
            }
        }
        result
    }

    /// Whether `point` is on a symbol or on a proposal.
    pub fn explains(&self, point: Vec2) -> bool {
        self.covers(point) || self.proposals.iter().any(|proposal| proposal.corners.contains(point))
    }
}

/// Where a symbol seems to lie.
pub struct Placement {
    pub size: IVec2,
    pub anchors: Vec<Anchor>,
    pub is_inverted: bool,
}

impl Placement {
    /// Tracks the grid and hands its modules to `decode`, trying harder after each failure. A grid that was
    /// clear but unreadable becomes a proposal.
    pub fn read(&self, picture: &Raster, findings: &mut Findings, decode: Decoder) -> Option<Symbol> {
        findings.has_budget().then_some(())?;
        let (all, first, mut proposal) = (&self.anchors[..], &self.anchors[..1], None);
        for (shape, is_alone) in [(Shape::Flat, false), (Shape::Bent, false), (Shape::Bent, true)] {
            // Lattices grown from several anchors can meet a module apart on a steep curve; one alone cannot.
            if is_alone && (all.len() == 1 || proposal.is_none()) {
                break;
            }
            let anchors = if is_alone { first } else { all };
            let Some(lattice) = Lattice::grow(picture, self.size, anchors, shape, Growth::Whole) else {
                findings.spend(self.size.element_product().min(Lattice::TRIAL_MODULES));
                continue;
            };
            let corners =
                Quad::rectangle(Vec2::ZERO, self.size.as_vec2()).map(|corner| lattice.pixel(corner));
            let is_cut = !corners.0.iter().all(|&corner| picture.contains(corner));
            let in_sight =
                || corners.shared_area(&Quad::rectangle(Vec2::ZERO, picture.size())) / corners.area();
            if lattice.lock() > shape.hopeless_lock()
                && (!is_cut || in_sight() > MIN_IN_SIGHT)
                && let Some(decoded) = self.decode(picture, &lattice, decode)
            {
                return Some(decoded.at(corners));
            }
            if lattice.lock() > if is_cut { Shape::Flat.hopeless_lock() } else { CERTAIN_LOCK } {
                let module_px = (corners.size() / self.size.as_vec2()).min_element();
                proposal.get_or_insert(Proposal { corners, module_px });
            }
            findings.spend(self.size.element_product());
        }
        findings.proposals.extend(proposal);
        None
    }

    /// Thresholds the modules three ways: for ordinary blur, for heavy blur, and for glare and blank patches.
    fn decode(&self, picture: &Raster, lattice: &Lattice, decode: Decoder) -> Option<Decoded> {
        let darkness =
            lattice.darkness(picture, IVec2::splat(-MARGIN), self.size + 2 * MARGIN, self.is_inverted);
        let plain = levels::without_margin(&levels::sharpened(&levels::normalized(&darkness, WIDE_RADIUS)));
        let deblurred = || levels::deblurred(&levels::normalized(&levels::clipped(&darkness), WIDE_RADIUS));
        let local = || levels::doubting_blanks(&levels::normalized(&darkness, NARROW_RADIUS), &darkness);
        decode(&plain)
            .or_else(|| (!levels::is_crisp(&plain)).then(|| decode(&levels::without_margin(&deblurred())))?)
            .or_else(|| decode(&levels::without_margin(&local())))
    }
}
