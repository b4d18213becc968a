//! Searches one crop for every format, the cheapest and surest way first.

use std::cell::LazyCell;

use glam::{Affine2, Vec2};

use super::lattice::{Shape, Texture};
use super::raster::Raster;
use super::survey::Survey;
use super::symbol::{Findings, Proposal};
use super::targets::{self, Surroundings, Target, ThresholdMode};
use super::{aztec, data_matrix, marks, maxicode, pattern, pdf417, qr};
use crate::barcodes::format::Format;
use crate::barcodes::options::Options;
use crate::geometry::{Homography, Quad};

/// Edges closer than this on average mean modules of under two pixels, too fine to search as they are.
const FINE_GAP_PX: f32 = 4.6;
/// A code this small shows too few edges to measure, and can only be fine.
const TINY_SIDE_PX: f32 = 24.0;
/// Random modules change colour every second one, and in print that is too fine a third of the edges are lost.
const FINE_MODULES_PER_GAP: f32 = 3.0;
/// A surveyed patch whose edges agree this well is a code of some kind. Print stays under 0.65.
const SURE_LOCK: f32 = 0.68;
/// Over this, neither blur nor glare hides its modules.
const CRISP_LOCK: f32 = 0.8;
/// A broken Data Matrix border is looked for in surveys of up to this side. The work grows with its square.
const MOST_CENTRAL_MODULES: i32 = 80;

/// How much a search does without a sign of a code.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Effort {
    /// One look for targets, and one at the centre.
    Quick,
    /// Faint grids are followed as well.
    Normal,
    /// Sharpened as well, and at up to nine places.
    Thorough,
}

/// One crop and what is wanted from it.
pub struct Detector<'a> {
    pub picture: &'a Raster,
    /// Where in the crop the code is thought to be.
    pub focus: Quad,
    pub options: &'a Options,
    pub effort: Effort,
}

impl Detector<'_> {
    /// Adds to `findings`, which say what is known and how much may be tried.
    pub fn run(&self, mut findings: Findings) -> Findings {
        /// More targets than this are checked for being a pattern before they are tried.
        const FEW_TARGETS: usize = 4;
        let central = LazyCell::new(|| Texture::at(self.picture, self.focus.center(), self.side_px()));
        let is_pattern = LazyCell::new(|| central.is_some_and(|texture| self.is_pattern(&texture)));
        let (spotted, mut targets) = (self.new_targets(ThresholdMode::Plain, &[]), Vec::new());
        if spotted.len() <= FEW_TARGETS || !*is_pattern {
            self.read_targets(spotted, &mut targets, &mut findings);
        }
        if self.is_full(&findings) {
            return findings;
        }
        findings.fine_module_px = self.fine_module_px(central.as_ref());
        match &*central {
            Some(texture) if findings.symbols.is_empty() && *is_pattern => {
                return self.read_pattern(texture, findings);
            }
            Some(texture) if findings.has_budget() => self.read_centre(texture, &mut targets, &mut findings),
            _ => {}
        }
        // Other thresholds find the rest of a code's targets far more often than its first, and add nothing to the
        // search among crisp modules.
        if findings.lock < CRISP_LOCK {
            let (is_thorough, is_proposed) =
                (self.effort == Effort::Thorough, !findings.proposals.is_empty());
            if is_thorough || is_proposed || !targets.is_empty() {
                self.spot_targets(ThresholdMode::Sharpened, &mut targets, &mut findings);
            }
            if is_thorough && !findings.proposals.is_empty() {
                self.spot_targets(ThresholdMode::Narrow, &mut targets, &mut findings);
            }
        }
        for (centre, side_px) in self.other_places(central.as_ref(), &findings) {
            if findings.has_budget()
                && !findings.explains(centre)
                && let Some(texture) = Texture::at(self.picture, centre, side_px)
                && !pattern::repeats(self.picture, &texture, centre)
            {
                self.read_texture(&texture, texture.is_barred(), &mut targets, &mut findings);
            }
        }
        findings
    }

    /// Reads a code that is peened, etched or sprayed on a part, by redrawing it in plain squares.
    pub fn run_on_marks(&self, mut findings: Findings) -> Findings {
        marks::read(self.picture, &self.focus, &mut findings, |picture, seed, findings| {
            Detector { picture, ..*self }.read_drawing(seed, findings);
        });
        findings
    }

    /// Reads the one code in the middle of a picture whose grid is known to be `seed`.
    fn read_drawing(&self, seed: Affine2, findings: &mut Findings) {
        let Some(survey) = Survey::from_seed(self.picture, seed, Shape::Flat) else { return };
        if self.options.wants(Format::DataMatrix) {
            data_matrix::read_central(&survey, findings);
        }
        if self.options.wants(Format::QrCode) && findings.symbols.is_empty() {
            qr::read_central(self.picture, &survey, findings);
        }
        if findings.symbols.is_empty() {
            self.read_targets(targets::among_modules(self.picture, &survey, &[]), &mut Vec::new(), findings);
        }
    }

    /// About how large the modules are, if the print is too fine to search well.
    fn fine_module_px(&self, central: Option<&Texture>) -> Option<f32> {
        let gap_px = central.filter(|texture| !texture.is_striped()).map(|texture| texture.gap_px);
        let gap_px = gap_px.or((self.side_px() < TINY_SIDE_PX).then_some(FINE_MODULES_PER_GAP))?;
        (gap_px < FINE_GAP_PX).then_some(gap_px / FINE_MODULES_PER_GAP)
    }

    /// A long run of one character repeats like tiles, but within a border.
    fn read_pattern(&self, texture: &Texture, mut findings: Findings) -> Findings {
        let seed = texture.lattice(self.picture, false);
        if let Some(survey) = seed.and_then(|seed| Survey::from_seed(self.picture, seed, Shape::Flat)) {
            self.read_data_matrix(&survey, &mut findings);
        }
        Findings { proposals: Vec::new(), is_pattern: findings.symbols.is_empty(), ..findings }
    }

    fn read_centre(&self, texture: &Texture, targets: &mut Vec<Target>, findings: &mut Findings) {
        findings.is_dotted = texture.is_dotted && !texture.is_barred();
        self.read_texture(texture, true, targets, findings);
        let [a, b, _, d] = self.focus.0;
        let variants = texture.variants([b - a, d - a].map(|side| side.normalize().perp()));
        // Blur can make a grid look like bars, but spread ink cannot.
        for variant in variants.into_iter().take(if texture.is_barred() { 1 } else { usize::MAX }) {
            if self.takes_faint_grids() && !self.is_done(findings) && !findings.explains(texture.centre) {
                self.read_lattice(&variant, targets, findings);
            }
        }
    }

    /// Whether what was read leaves no room in the focus for another code.
    fn is_full(&self, findings: &Findings) -> bool {
        const ENOUGH: f32 = 0.55;
        let read_area: f32 = findings.outlines().map(|outline| outline.shared_area(&self.focus)).sum();
        findings.covers(self.focus.center()) && read_area > ENOUGH * self.focus.area()
    }

    fn is_done(&self, findings: &Findings) -> bool {
        !findings.has_budget() || self.is_full(findings)
    }

    /// Whether the `central` texture repeats, there and in at least two quarters of the focus. Stripes
    /// do not count: they cost little, and would drown out a thin label that is stuck on them.
    fn is_pattern(&self, central: &Texture) -> bool {
        let repeats = |at: Vec2| pattern::repeats(self.picture, central, at);
        let quarters = self.focus.0.map(|corner| corner.midpoint(central.centre));
        !central.is_barred()
            && repeats(central.centre)
            && quarters.into_iter().filter(|&at| !repeats(at)).nth(2).is_none()
    }

    /// Whether faint grids are followed. Blur hides that of a small code soonest, and there they cost least.
    fn takes_faint_grids(&self) -> bool {
        const SMALL_PIXELS: f32 = 70.0 * 70.0;
        const THIN_PX: f32 = 40.0;
        let is_small = self.focus.area() < SMALL_PIXELS || self.side_px() < THIN_PX;
        is_small || matches!(self.effort, Effort::Normal | Effort::Thorough)
    }

    fn side_px(&self) -> f32 {
        self.focus.size().min_element()
    }

    fn spot_targets(&self, mode: ThresholdMode, targets: &mut Vec<Target>, findings: &mut Findings) {
        /// Thresholding a larger crop again would cost more than the rest of a frame.
        const MOST_RETRIED_PIXELS: usize = 700 * 700;
        let is_affordable = self.picture.levels.len() <= MOST_RETRIED_PIXELS;
        if is_affordable && !self.is_done(findings) {
            self.read_targets(self.new_targets(mode, targets), targets, findings);
        }
    }

    /// The targets in the crop, apart from the `known`. Stacked codes have none.
    fn new_targets(&self, mode: ThresholdMode, known: &[Target]) -> Vec<Target> {
        if self.options.wants_grids() || self.options.wants(Format::AztecRune) {
            targets::find(self.picture, mode, self.side_px(), known)
        } else {
            Vec::new()
        }
    }

    /// QR codes, Aztec codes and MaxiCodes, by the `new` targets, which then join the `known`.
    fn read_targets(&self, new: Vec<Target>, known: &mut Vec<Target>, findings: &mut Findings) {
        /// A lone finder may belong to a code that reaches this far.
        const PROPOSAL_MODULES: f32 = 40.0;
        let (picture, wants) = (self.picture, |format| self.options.wants(format));
        known.extend(&new);
        if wants(Format::QrCode) && new.iter().any(Target::may_be_finder) {
            let finders: Vec<Target> = known.iter().copied().filter(Target::may_be_finder).collect();
            qr::read(picture, &finders, &new, findings);
        }
        for target in new.iter().filter(|target| target.is_isolated) {
            let is_open = |findings: &Findings| findings.has_budget() && !findings.covers(target.centre());
            if target.may_be_bullseye()
                && is_open(findings)
                && (wants(Format::Aztec) || wants(Format::AztecRune))
            {
                aztec::read(picture, target, wants, findings);
            }
            if target.may_be_bullseye()
                && target.is_round
                && target.is_clear()
                && is_open(findings)
                && wants(Format::MaxiCode)
            {
                maxicode::read(picture, target, findings);
            }
            if target.may_be_finder() && is_open(findings) {
                qr::read_single(picture, target, wants, findings);
            }
            if is_open(findings) {
                findings.spend(Surroundings::MODULES);
            }
        }
        for target in new.iter().filter(|target| target.is_isolated && target.is_clear()) {
            if !findings.explains(target.centre()) {
                let module_px = target.module_px();
                findings.proposals.push(Proposal::around(
                    target.centre(),
                    PROPOSAL_MODULES * module_px,
                    module_px,
                ));
            }
        }
    }

    fn read_texture(
        &self,
        texture: &Texture,
        is_likely: bool,
        targets: &mut Vec<Target>,
        findings: &mut Findings,
    ) {
        let is_thorough = self.effort == Effort::Thorough;
        if self.wants_stacked() && (is_thorough || texture.may_be_stacked()) {
            let probes = if is_thorough && is_likely { 3 } else { 1 };
            pdf417::read(self.picture, texture, &self.focus, probes, findings);
        }
        self.read_lattice(texture, targets, findings);
    }

    /// Data Matrix, and codes whose targets are too damaged to be spotted among pixels.
    fn read_lattice(&self, texture: &Texture, targets: &mut Vec<Target>, findings: &mut Findings) {
        // A survey of bars may outline a stacked code that runs off the crop.
        let is_wanted = self.options.wants_grids() || texture.is_barred();
        let is_open = is_wanted && findings.has_budget() && !findings.covers(texture.centre);
        let seed = is_open.then(|| texture.lattice(self.picture, self.takes_faint_grids()));
        let Some(seed) = seed.flatten() else { return };
        for shape in [Shape::Flat, Shape::Bent] {
            let Some(survey) = Survey::from_seed(self.picture, seed, shape) else { return };
            // A border may be that of only a part of the symbol, so its proposal does not stand for the survey's.
            let is_explained = findings.explains(texture.centre);
            self.read_data_matrix(&survey, findings);
            if findings.covers(texture.centre) {
                return;
            }
            let is_data = !pattern::modules_repeat(&survey.locked_modules());
            if is_data {
                findings.lock = findings.lock.max(survey.lattice.lock());
            }
            if is_data && findings.has_budget() {
                self.read_targets(targets::among_modules(self.picture, &survey, targets), targets, findings);
            }
            if findings.covers(texture.centre) {
                return;
            }
            findings.spend(survey.modules.size.element_product());
            if !is_data || survey.lattice.lock() <= SURE_LOCK {
                return;
            }
            if self.options.wants(Format::DataMatrix)
                && survey.modules.size.max_element() < MOST_CENTRAL_MODULES
            {
                data_matrix::read_central(&survey, findings);
                if findings.covers(texture.centre) {
                    return;
                }
            }
            if !is_explained {
                let may_be_pdf417 = texture.is_barred() && self.wants_stacked();
                findings.proposals.push(survey.proposal(self.picture, may_be_pdf417));
            }
            if !survey.lattice.has_strayed() || !findings.has_budget() {
                return;
            }
        }
    }

    /// Whether PDF417 or MicroPDF417 is wanted, for itself or as the 2D component of a GS1 Composite.
    fn wants_stacked(&self) -> bool {
        use Format::{
            Code128, DataBar, DataBarExpanded, DataBarLimited, Ean8, MicroPdf417, Pdf417, UpcA, UpcE,
        };
        let formats =
            [Pdf417, MicroPdf417, UpcA, UpcE, Ean8, Code128, DataBar, DataBarLimited, DataBarExpanded];
        formats.into_iter().any(|format| self.options.wants(format))
    }

    fn read_data_matrix(&self, survey: &Survey, findings: &mut Findings) {
        if self.options.wants(Format::DataMatrix) {
            data_matrix::read(self.picture, survey, findings);
        }
    }

    /// Where else in the focus a code without targets may be, and how large a square to look at there.
    fn other_places(&self, central: Option<&Texture>, findings: &Findings) -> Vec<(Vec2, f32)> {
        // Codes that touch are usually of a size.
        let read_px = findings
            .outlines()
            .filter(|outline| self.focus.contains(outline.center()))
            .map(|outline| outline.area().sqrt())
            .reduce(f32::min);
        let (side_px, most_across) = match (self.effort, read_px) {
            _ if self.is_done(findings) => return Vec::new(),
            (_, Some(read_px)) => (read_px, 24.0),
            (Effort::Thorough, None) => {
                (central.map_or(self.side_px() / 3.0, |texture| texture.window_px), 3.0)
            }
            (Effort::Quick | Effort::Normal, None) => return Vec::new(),
        };
        /// Squares overlap, so that one falls well inside every code.
        const OVERLAP: f32 = 1.5;
        let counts =
            (OVERLAP * self.focus.size() / side_px).floor().min(Vec2::splat(most_across)).max(Vec2::ONE);
        let Some(to_picture) = Homography::from_rectangle(counts, &self.focus) else { return Vec::new() };
        let cells = (0..counts.y as u32)
            .flat_map(|y| (0..counts.x as u32).map(move |x| Vec2::new(x as f32, y as f32) + 0.5));
        cells.filter(|&cell| cell != counts / 2.0).map(|cell| (to_picture.apply(cell), side_px)).collect()
    }
}
