//! Searches one crop for every format, the cheapest and surest way first.

use glam::Vec2;

use super::lattice::Texture;
use super::picture::Picture;
use super::survey::Survey;
use super::symbol::{Findings, Lead};
use super::targets::{self, Target};
use super::{aztec, data_matrix, maxicode, pdf417, qr};
use crate::barcodes::{Effort, Format, Options, RegionKind};
use crate::geometry::Quad;

/// Edges closer than this on average mean modules of under two pixels, too fine to search as they are.
const FINE_GAP_PX: f32 = 4.6;
/// Random modules change colour every second one.
const MODULES_PER_GAP: f32 = 2.0;

/// One crop and what is wanted from it.
pub struct Search<'a> {
    pub picture: &'a Picture,
    /// Where in the crop the code is thought to be.
    pub focus: Quad,
    pub kind: RegionKind,
    pub options: &'a Options,
    pub effort: Effort,
}

impl Search<'_> {
    pub fn run(&self) -> Findings {
        let mut findings = Findings::default();
        let mut texture = None;
        if self.kind == RegionKind::Matrix {
            self.read_targets(self.picture, &mut findings);
        }
        if !self.is_done(&findings) {
            texture = Texture::at(self.picture, self.focus.center(), self.side_px());
            self.read_textures(texture.as_ref(), &mut findings);
        }
        let is_worth_more = self.effort == Effort::Thorough || !findings.leads.is_empty();
        if self.kind == RegionKind::Matrix && is_worth_more && !self.is_done(&findings) {
            self.read_targets(&self.picture.sharpened(), &mut findings);
        }
        findings.fine_module_px = texture
            .filter(|texture| texture.gap_px < FINE_GAP_PX)
            .map(|texture| texture.gap_px / MODULES_PER_GAP);
        findings
    }

    /// Whether what was read leaves no room in the focus for another code.
    fn is_done(&self, findings: &Findings) -> bool {
        const ENOUGH: f32 = 0.55;
        let read_area: f32 = findings.symbols.iter().map(|symbol| symbol.corners.area()).sum();
        findings.covers(self.focus.center()) && read_area > ENOUGH * self.focus.area()
    }

    fn side_px(&self) -> f32 {
        self.focus.size().min_element()
    }

    /// QR codes, Aztec codes and MaxiCodes, by their rings as seen in `spotted_in`.
    fn read_targets(&self, spotted_in: &Picture, findings: &mut Findings) {
        /// About two finders' width in a small code, and no wider than light is even in a large one.
        const RADIUS_PER_SIDE: f32 = 0.15;
        const WIDEST_RADIUS_PX: f32 = 40.0;
        /// A lone finder may belong to a code that reaches this far.
        const LEAD_MODULES: f32 = 40.0;
        let (picture, wants) = (self.picture, |format| self.options.wants(format));
        let stride = if std::ptr::eq(spotted_in, picture) { 2 } else { 1 };
        let radius_px = (RADIUS_PER_SIDE * self.side_px()).min(WIDEST_RADIUS_PX);
        let targets = targets::find(picture, spotted_in, radius_px, stride);

        if wants(Format::QrCode) {
            let finders: Vec<Target> = targets.iter().copied().filter(Target::may_be_finder).collect();
            qr::read(picture, &finders, findings);
        }
        for target in &targets {
            let is_open = |findings: &Findings| !findings.covers(target.centre());
            if target.may_be_bullseye() && is_open(findings) && wants(Format::Aztec) {
                aztec::read(picture, target, findings);
            }
            if target.may_be_bullseye() && target.is_round && is_open(findings) && wants(Format::MaxiCode) {
                maxicode::read(picture, target, findings);
            }
            if target.may_be_finder() && target.is_isolated && is_open(findings) {
                qr::read_single(picture, target, wants, findings);
            }
        }
        for target in targets.iter().filter(|target| target.is_isolated && !target.is_round) {
            if !findings.explains(target.centre()) {
                findings.leads.push(Lead::around(
                    target.centre(),
                    LEAD_MODULES * target.module_px(),
                    target.module_px(),
                ));
            }
        }
    }

    /// PDF417 and Data Matrix, from the print at the centre of the focus and wherever else there is room.
    fn read_textures(&self, central: Option<&Texture>, findings: &mut Findings) {
        let mut surveyed: Vec<Quad> = Vec::new();
        if let Some(texture) = central {
            self.read_texture(texture, &mut surveyed, findings);
        }
        if self.kind == RegionKind::Linear || self.is_done(findings) {
            return;
        }
        // Codes that touch are usually of a size.
        let known_px =
            findings.symbols.iter().map(|symbol| symbol.corners.size().min_element()).reduce(f32::min);
        let guessed_px = central.map_or(self.side_px() / 3.0, |texture| texture.window_px);
        let size = self.focus.size();
        let is_oblong = size.max_element() > 1.6 * size.min_element();
        let Some(side_px) = known_px.or((self.effort == Effort::Thorough || is_oblong).then_some(guessed_px))
        else {
            return;
        };
        let most_across = if known_px.is_some() { 24.0 } else { 3.0 };
        let counts = (size / side_px * if known_px.is_some() { 1.5 } else { 1.0 })
            .round()
            .min(Vec2::splat(most_across))
            .max(Vec2::ONE);
        let [a, b, c, d] = self.focus.0;
        for (x, y) in (0..counts.y as u32).flat_map(|y| (0..counts.x as u32).map(move |x| (x, y))) {
            let share = (Vec2::new(x as f32, y as f32) + 0.5) / counts;
            let centre = a.lerp(b, share.x).lerp(d.lerp(c, share.x), share.y);
            let is_new = !findings.covers(centre)
                && !surveyed.iter().any(|area| area.contains(centre))
                && share != Vec2::splat(0.5);
            if is_new && let Some(texture) = Texture::at(self.picture, centre, side_px) {
                self.read_texture(&texture, &mut surveyed, findings);
            }
        }
    }

    fn read_texture(&self, texture: &Texture, surveyed: &mut Vec<Quad>, findings: &mut Findings) {
        if self.kind == RegionKind::Matrix
            && !findings.covers(texture.centre)
            && let Some(survey) =
                texture.lattice(self.picture).and_then(|seed| Survey::from_seed(self.picture, seed))
        {
            if self.options.wants(Format::DataMatrix) {
                data_matrix::read(self.picture, &survey, findings);
            }
            surveyed.push(survey.lead().corners);
            if !findings.explains(texture.centre) {
                findings.leads.push(survey.lead());
            }
        }
        if self.options.wants(Format::Pdf417) && !findings.covers(texture.centre) {
            let probes = if self.effort == Effort::Thorough { 4 } else { 2 };
            pdf417::read(self.picture, texture, texture.window_px, probes, findings);
        }
    }
}
